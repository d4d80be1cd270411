//! The results of a check, in each format.

mod github;
mod json;
mod junit;
mod paths;
mod sarif;
pub mod text;

pub use json::diagnostic as diagnostic_json;
use paths::Paths;

use super::{CheckStatus, Finding};
use crate::source::{FileSystem, Report};

/// How the results of a check are written. [`Check`](crate::Check) has an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// One object
    Json,
    /// JUnit XML, for GitLab and Jenkins
    Junit,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Summary {
    pub passed: u64,
    pub failed: u64,
    pub errors: u64,
    pub undecided: u64,
    pub compiled: u64,
    pub warnings: u64,
}

impl Summary {
    pub fn add(&mut self, status: CheckStatus) {
        *match status {
            CheckStatus::Passed => &mut self.passed,
            CheckStatus::Failed => &mut self.failed,
            CheckStatus::Error => &mut self.errors,
            CheckStatus::Undecided(_) => &mut self.undecided,
            CheckStatus::OnlyCompiled => &mut self.compiled,
            CheckStatus::Warning => &mut self.warnings,
        } += 1;
    }

    pub fn is_ok(&self) -> bool {
        self.failed + self.errors + self.undecided == 0
    }
}

/// The whole report. In text, that is all but the line for each finding.
pub fn write(
    format: Format,
    findings: &[Finding],
    summary: &Summary,
    colour: bool,
    files: &dyn FileSystem,
) -> String {
    match format {
        Format::Text => text::ending(findings, summary, colour),
        Format::Json => json::write(findings, summary),
        Format::Junit => junit::write(findings),
        Format::Github => github::write(findings, summary, &mut Paths::new(files)),
        Format::Sarif => sarif::write(findings, &mut Paths::new(files)),
    }
}

fn all_reports(findings: &[Finding]) -> Vec<(&Finding, &Report)> {
    let mut reports = Vec::new();
    for finding in findings {
        reports.extend(finding.reports.iter().map(|report| (finding, report)));
    }
    reports
}

/// The same for a reader that shows only so many.
fn worst_first(findings: &[Finding]) -> Vec<(&Finding, &Report)> {
    let mut reports = all_reports(findings);
    reports.sort_by_key(|(finding, _)| match finding.status {
        CheckStatus::Error => 0,
        CheckStatus::Failed => 1,
        CheckStatus::Undecided(_) => 2,
        _ => 3,
    });
    reports
}

/// The message, the notes and the help, with no excerpt.
fn prose(report: &Report) -> String {
    report
        .diagnostic()
        .help
        .iter()
        .fold(report.to_string(), |text, help| {
            format!("{text}\nhelp: {help}")
        })
}
