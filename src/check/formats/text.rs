//! A line for each claim, then what went wrong, then a summary.

use anstyle::{AnsiColor, Style};

use super::Summary;
use crate::check::{Finding, Outcome};
use crate::source::plural;

fn painted(text: &str, hue: AnsiColor, colour: bool) -> String {
    let style = if colour {
        hue.on_default()
    } else {
        Style::new()
    };
    format!("{style}{text}{style:#}")
}

/// Empty for a warning, which is shown at the end.
pub fn line(finding: &Finding, colour: bool) -> String {
    let (word, hue) = match finding.outcome {
        Outcome::Held => ("ok", AnsiColor::Green),
        Outcome::OnlyCompiled => ("only compiled", AnsiColor::Yellow),
        Outcome::Failed => ("FAILED", AnsiColor::Red),
        Outcome::Error => ("ERROR", AnsiColor::Red),
        Outcome::Undecided(_) => ("UNDECIDED", AnsiColor::Yellow),
        Outcome::Warning => return String::new(),
    };
    format!(
        "check {} ... {}\n",
        finding.title(),
        painted(word, hue, colour)
    )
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
            .filter(|finding| finding.outcome.is_bad())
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
