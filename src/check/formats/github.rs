//! Annotations for GitHub Actions. Each is one line, so no text of a user's can start a command.

use super::{Paths, Summary, prose, text, worst_first};
use crate::check::{CheckStatus, Finding};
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

fn annotation(finding: &Finding, report: &Report, paths: &mut Paths) -> String {
    let place = match report.locations().first() {
        Some(place) if place.line == place.end_line => format!(
            "file={},line={},col={},endColumn={}",
            property(paths.plain(&place.file)),
            place.line,
            place.column,
            place.end_column
        ),
        Some(place) => format!(
            "file={},line={},endLine={}",
            property(paths.plain(&place.file)),
            place.line,
            place.end_line
        ),
        None => format!("file={}", property(paths.plain(&finding.file))),
    };
    let level = if finding.status == CheckStatus::Warning {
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
pub fn write(findings: &[Finding], summary: &Summary, paths: &mut Paths) -> String {
    let reports = worst_first(findings).into_iter();
    let lines = reports.map(|(finding, report)| annotation(finding, report, paths));
    lines.chain([text::result(summary, false)]).collect()
}
