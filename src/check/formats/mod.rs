//! The results of a check, in each format.

mod github;
mod json;
mod junit;
mod sarif;
pub mod text;

pub use json::diagnostic as diagnostic_json;

use super::{Finding, Outcome};
use crate::source::Report;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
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
    pub fn add(&mut self, outcome: Outcome) {
        *match outcome {
            Outcome::Held => &mut self.passed,
            Outcome::Failed => &mut self.failed,
            Outcome::Error => &mut self.errors,
            Outcome::Undecided(_) => &mut self.undecided,
            Outcome::OnlyCompiled => &mut self.compiled,
            Outcome::Warning => &mut self.warnings,
        } += 1;
    }

    pub fn is_ok(&self) -> bool {
        self.failed + self.errors + self.undecided == 0
    }
}

/// The whole report. In text, that is all but the line for each finding.
pub fn write(format: Format, findings: &[Finding], summary: &Summary, colour: bool) -> String {
    match format {
        Format::Text => text::ending(findings, summary, colour),
        Format::Json => json::write(findings, summary),
        Format::Junit => junit::write(findings),
        Format::Github => github::write(findings, summary),
        Format::Sarif => sarif::write(findings),
    }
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
