//! JUnit XML: a suite for each file, and a case for each claim.

use std::io;

use quick_xml::Writer;
use quick_xml::events::BytesText;
use rustc_hash::FxHashMap;

use crate::check::{CheckStatus, Finding};
use crate::source::printable;

fn counts(findings: &[&Finding]) -> [(&'static str, String); 3] {
    let count = |test: fn(CheckStatus) -> bool| {
        findings
            .iter()
            .filter(|finding| test(finding.status))
            .count()
            .to_string()
    };
    [
        ("tests", count(|status| status != CheckStatus::Warning)),
        ("failures", count(|status| status == CheckStatus::Failed)),
        (
            "errors",
            count(|status| status.is_bad() && status != CheckStatus::Failed),
        ),
    ]
}

fn rendered<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> String {
    findings
        .into_iter()
        .flat_map(|finding| &finding.reports)
        .map(|report| report.render(false))
        .collect()
}

fn case(xml: &mut Writer<Vec<u8>>, finding: &Finding, name: &str) -> io::Result<()> {
    let file = printable(&finding.file);
    // Jenkins splits a class name at its last dot.
    let class = format!("coverc.{}", file.replace('.', "_"));
    let time = format!("{:.3}", finding.seconds);
    let element = xml.create_element("testcase").with_attributes([
        ("name", name),
        ("classname", &class),
        ("file", &file),
        ("time", &time),
    ]);
    let Some(first) = finding.reports.first().map(|report| report.diagnostic()) else {
        return element.write_empty().map(drop);
    };
    let problem = |xml: &mut Writer<Vec<u8>>| {
        let element = xml.create_element(if finding.status == CheckStatus::Failed {
            "failure"
        } else {
            "error"
        });
        element
            .with_attributes([("message", &*first.message), ("type", first.code)])
            .write_text_content(BytesText::new(&rendered([finding])))
            .map(drop)
    };
    element.write_inner_content(problem).map(drop)
}

pub fn write(findings: &[Finding]) -> String {
    let all = Vec::from_iter(findings);
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    let mut uses = FxHashMap::<String, u32>::default();
    let mut suite = |xml: &mut Writer<Vec<u8>>, own: &[&Finding]| {
        let totals = counts(own);
        let element = xml
            .create_element("testsuite")
            .with_attribute(("name", &*printable(&own[0].file)));
        let (warnings, results): (Vec<&Finding>, Vec<_>) = own
            .iter()
            .partition(|finding| finding.status == CheckStatus::Warning);
        let cases = |xml: &mut Writer<Vec<u8>>| {
            for finding in results {
                // GitLab drops a test whose name repeats.
                let uses = uses
                    .entry(finding.title())
                    .and_modify(|uses| *uses += 1)
                    .or_insert(1);
                case(
                    xml,
                    finding,
                    &if *uses == 1 {
                        finding.title()
                    } else {
                        format!("{} #{uses}", finding.title())
                    },
                )?;
            }
            if !warnings.is_empty() {
                xml.create_element("system-err")
                    .write_text_content(BytesText::new(&rendered(warnings)))?;
            }
            Ok(())
        };
        element
            .with_attributes(totals.iter().map(|(name, count)| (*name, &**count)))
            .write_inner_content(cases)
            .map(drop)
    };
    let totals = counts(&all);
    let root = xml
        .create_element("testsuites")
        .with_attributes(totals.iter().map(|(name, count)| (*name, &**count)));
    let written = root.write_inner_content(|xml| {
        all.chunk_by(|a, b| a.file == b.file)
            .try_for_each(|own| suite(xml, own))
    });
    written.expect("writing to memory cannot fail");
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n",
        String::from_utf8_lossy(&xml.into_inner())
    )
}
