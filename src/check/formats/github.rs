//! Annotations for GitHub Actions. Each is one line, so no text of a user's can start a command.

use super::{Summary, prose, text};
use crate::check::{Finding, Outcome};
use crate::source::{Report, printable};

fn data(text: &str) -> String {
    // The runner also takes `##[name]` for a command, anywhere in a line.
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
        .replace("##[", "## [")
}

fn property(text: &str) -> String {
    data(&printable(text))
        .replace(':', "%3A")
        .replace(',', "%2C")
}

fn annotation(finding: &Finding, report: &Report) -> String {
    let place = match report.locations().first() {
        Some(place) if place.line == place.end_line => format!(
            "file={},line={},col={},endColumn={}",
            property(&place.file),
            place.line,
            place.column,
            place.end_column
        ),
        Some(place) => format!(
            "file={},line={},endLine={}",
            property(&place.file),
            place.line,
            place.end_line
        ),
        None => format!("file={}", property(&finding.file)),
    };
    let level = if finding.outcome == Outcome::Warning {
        "warning"
    } else {
        "error"
    };
    format!(
        "::{level} {place},title={}::{}\n",
        property(&format!("coverc: {}", finding.name)),
        data(&prose(report))
    )
}

/// GitHub shows only ten of each level, so the worst come first.
pub fn write(findings: &[Finding], summary: &Summary) -> String {
    let mut findings = Vec::from_iter(findings);
    findings.sort_by_key(|finding| {
        [Outcome::Error, Outcome::Failed]
            .iter()
            .position(|&outcome| outcome == finding.outcome)
            .unwrap_or(2 + usize::from(!finding.outcome.is_bad()))
    });
    let lines = findings.into_iter().flat_map(|finding| {
        finding
            .reports
            .iter()
            .map(|report| annotation(finding, report))
    });
    lines.chain([text::result(summary, false)]).collect()
}
