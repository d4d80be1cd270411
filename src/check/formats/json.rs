//! One object, with every result and diagnostic.

use serde_json::{Value, json};

use super::Summary;
use crate::check::{CheckStatus, Finding};
use crate::source::{Report, printable};

pub fn diagnostic(report: &Report) -> Value {
    let details = report.diagnostic();
    let labels = Vec::from_iter(
        details
            .labels
            .iter()
            .zip(report.locations())
            .map(|(label, location)| json!({ "text": label.text, "location": location })),
    );
    json!({ "severity": details.severity.name(), "code": details.code, "message": details.message, "notes": details.notes, "help": details.help, "labels": labels })
}

pub fn write(findings: &[Finding], summary: &Summary) -> String {
    let (warnings, results): (Vec<_>, Vec<_>) = findings
        .iter()
        .partition(|finding| finding.status == CheckStatus::Warning);
    let result = |finding: &Finding| {
        json!({
            "file": printable(&finding.file),
            "line": finding.location.as_ref().filter(|place| place.file == finding.file).map(|place| place.line),
            "claim": printable(&finding.name),
            "record": finding.record,
            "status": finding.status.name(),
            "diagnostics": Vec::from_iter(finding.reports.iter().map(diagnostic)),
        })
    };
    let whole = json!({
        "format": 1,
        "ok": summary.is_ok(),
        "summary": summary,
        "results": Vec::from_iter(results.into_iter().map(result)),
        "warnings": Vec::from_iter(warnings.iter().flat_map(|finding| &finding.reports).map(diagnostic)),
    });
    format!("{whole:#}\n")
}
