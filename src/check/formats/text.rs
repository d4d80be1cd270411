//! A line for each claim, then what went wrong, then a summary.

use anstyle::{AnsiColor, Style};

use super::Summary;
use crate::check::{CheckStatus, Finding};
use crate::source::plural;

fn painted(text: &str, hue: AnsiColor, colour: bool) -> String {
    let style = if colour {
        hue.on_default()
    } else {
        Style::new()
    };
    format!("{style}{text}{style:#}")
}

/// `None` for a warning. Of a long batch, people see only the records that went wrong.
pub fn line(finding: &Finding, colour: bool) -> Option<String> {
    if finding.record.is_some() && !finding.status.is_bad() {
        return None;
    }
    let (word, hue) = match finding.status {
        CheckStatus::Passed => ("ok", AnsiColor::Green),
        CheckStatus::OnlyCompiled => ("only compiled", AnsiColor::Yellow),
        CheckStatus::Failed => ("FAILED", AnsiColor::Red),
        CheckStatus::Error => ("ERROR", AnsiColor::Red),
        CheckStatus::Undecided(_) => ("UNDECIDED", AnsiColor::Yellow),
        CheckStatus::Warning => return None,
    };
    let word = painted(word, hue, colour);
    Some(format!("check {} ... {word}\n", finding.title()))
}

pub fn result(summary: &Summary, colour: bool) -> String {
    let word = if summary.is_ok() {
        painted("ok", AnsiColor::Green, colour)
    } else {
        painted("FAILED", AnsiColor::Red, colour)
    };
    let Summary {
        passed,
        failed,
        errors,
        undecided,
        compiled,
        warnings,
    } = *summary;
    format!(
        "check result: {word}. {passed} passed; {failed} failed; {}; {undecided} undecided; {compiled} only compiled; {}\n",
        plural(errors, "error"),
        plural(warnings, "warning")
    )
}

pub fn ending(findings: &[Finding], summary: &Summary, colour: bool) -> String {
    let failures = Vec::from_iter(
        findings
            .iter()
            .filter(|finding| finding.status.is_bad())
            .map(|finding| format!("    {}\n", finding.title())),
    );
    let heading = if failures.is_empty() {
        ""
    } else {
        "\nfailures:\n"
    };
    format!(
        "{heading}{}\n{}",
        failures.concat(),
        result(summary, colour)
    )
}
