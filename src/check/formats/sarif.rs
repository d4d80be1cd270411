//! SARIF 2.1.0, as GitHub's code scanning reads it.

use std::fmt::Write;

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::{Paths, all_reports, prose, worst_first};
use crate::check::Finding;
use crate::source::{Location, Report, grouped};

/// GitHub refuses a run with more.
const MOST_RESULTS: usize = 25_000;

/// The path with what a URI cannot hold escaped.
fn uri(path: &str) -> String {
    let mut uri = String::new();
    for byte in path.bytes() {
        match byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            true => uri.push(byte.into()),
            false => _ = write!(uri, "%{byte:02X}"),
        }
    }
    uri
}

fn physical(place: &Location, paths: &mut Paths) -> Value {
    json!({
        "artifactLocation": { "uri": uri(paths.plain(&place.file)) },
        "region": {
            "startLine": place.line,
            "startColumn": place.column,
            "endLine": place.end_line,
            "endColumn": place.end_column,
        },
    })
}

/// Square brackets make links in a message, and braces make placeholders.
fn message(text: &str) -> Value {
    json!({ "text": text.replace("](", "] (").replace('{', "{{").replace('}', "}}") })
}

fn result(finding: &Finding, report: &Report, paths: &mut Paths) -> Value {
    let details = report.diagnostic();
    let whole_file = Location {
        file: finding.file.clone(),
        line: 1,
        column: 1,
        end_line: 1,
        end_column: 1,
    };
    let main = physical(report.locations().first().unwrap_or(&whole_file), paths);
    let labels = report.locations().iter().zip(&details.labels);
    let related = labels.enumerate().skip(1).map(|(id, (place, label))| {
        json!({
            "id": id,
            "physicalLocation": physical(place, paths),
            "message": message(&label.text),
        })
    });
    json!({
        "ruleId": details.code,
        "level": details.severity.name(),
        "message": message(&prose(report)),
        "locations": [{ "physicalLocation": main }],
        "relatedLocations": Vec::from_iter(related),
    })
}

fn rule(code: &str) -> Value {
    json!({
        "id": code,
        "shortDescription": { "text": code.replace('-', " ") },
        "fullDescription": { "text": format!("coverc reports `{code}` for this spec or its data.") },
        "help": { "text": "Each result says what to change. Run `coverc check` on the file to see it with its source." },
    })
}

pub fn write(findings: &[Finding], paths: &mut Paths) -> String {
    let mut reports = all_reports(findings);
    let total = reports.len();
    if total > MOST_RESULTS {
        reports = worst_first(findings);
        reports.truncate(MOST_RESULTS);
    }
    let mut results = Vec::new();
    let mut codes = IndexSet::new();
    for (finding, report) in reports {
        let mut result = result(finding, report, paths);
        let mut code = report.diagnostic().code;
        // The last place goes to a result that tells of the rest.
        if total > MOST_RESULTS && results.len() + 1 == MOST_RESULTS {
            code = "too-many-results";
            result["ruleId"] = code.into();
            result["relatedLocations"] = json!([]);
            result["message"] = message(&format!(
                "This list is capped at {} results, and {} more are left out, starting here. `--format json` has them all.",
                grouped(MOST_RESULTS as u64),
                grouped((total - results.len()) as u64)
            ));
        }
        result["ruleIndex"] = codes.insert_full(code).0.into();
        results.push(result);
    }
    let driver = json!({
        "name": "coverc",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": Vec::from_iter(codes.into_iter().map(rule)),
    });
    let mut log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints" }],
    });
    log["runs"][0]["results"] = results.into();
    format!("{log:#}\n")
}
