//! SARIF 2.1.0, as GitHub's code scanning reads it.

use std::path::Path;

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::prose;
use crate::check::Finding;
use crate::source::{Location, Report};

/// A path from the working directory, with what a URI cannot hold escaped.
fn uri(file: &str) -> String {
    let (path, here) = (Path::new(file), std::env::current_dir().unwrap_or_default());
    let relative = path
        .strip_prefix(here)
        .or(path.strip_prefix("."))
        .unwrap_or(path)
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    relative
        .bytes()
        .map(|byte| {
            if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
                char::from(byte).into()
            } else {
                format!("%{byte:02X}")
            }
        })
        .collect()
}

fn physical(place: &Location) -> Value {
    let region = json!({ "startLine": place.line, "startColumn": place.column, "endLine": place.end_line, "endColumn": place.end_column });
    json!({ "artifactLocation": { "uri": uri(&place.file) }, "region": region })
}

/// Square brackets make links in a message, and braces make placeholders.
fn message(text: &str) -> Value {
    json!({ "text": text.replace("](", "] (").replace('{', "{{").replace('}', "}}") })
}

pub fn write(findings: &[Finding]) -> String {
    let mut codes = IndexSet::new();
    let mut result = |finding: &Finding, report: &Report| {
        let details = report.diagnostic();
        let whole_file = Location {
            file: finding.file.clone(),
            line: 1,
            column: 1,
            end_line: 1,
            end_column: 1,
        };
        let related = report
            .locations()
            .iter()
            .zip(&details.labels)
            .enumerate()
            .skip(1);
        let related = related.map(|(id, (place, label))| json!({ "id": id, "physicalLocation": physical(place), "message": message(&label.text) }));
        json!({
            "ruleId": details.code,
            "ruleIndex": codes.insert_full(details.code).0,
            "level": details.severity.name(),
            "message": message(&prose(report)),
            "locations": [{ "physicalLocation": physical(report.locations().first().unwrap_or(&whole_file)) }],
            "relatedLocations": Vec::from_iter(related),
        })
    };
    let reports = findings
        .iter()
        .flat_map(|finding| finding.reports.iter().map(move |report| (finding, report)));
    let results = Vec::from_iter(reports.map(|(finding, report)| result(finding, report)));
    let rule = |code: &str| {
        json!({
            "id": code,
            "shortDescription": { "text": code.replace('-', " ") },
            "fullDescription": { "text": format!("coverc reports `{code}` for this spec or its data.") },
            "help": { "text": "Each result says what to change. Run `coverc check` on the file to see it with its source." },
        })
    };
    let driver = json!({ "name": "coverc", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(codes.into_iter().map(rule)) });
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results }],
    });
    format!("{log:#}\n")
}
