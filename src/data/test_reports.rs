//! What test runners write: JUnit reports of times, and LCOV traces of coverage.

use std::sync::Arc;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use super::grid::Piece;
use super::number::{self, Evidence};
use crate::source::{Diagnostic, Limits, Sources, compose};
use crate::value::{Distinct, Evaluated, Map, Number, Value};

fn refuse(place: Piece, message: impl Into<String>, help: &str) -> Diagnostic {
    place.blame(Diagnostic::error("bad-data", message).help(help), "here")
}

/// A map from each test, as `classname::name`, to its seconds. One that ran twice takes both times.
pub fn junit(report: Piece, sources: &Sources) -> Evaluated {
    let cases = test_cases(report)?;
    // Surefire writes numbers as its locale does, so `1,234` needs the others to explain it.
    let mark = cases
        .iter()
        .find_map(|(_, time)| match number::evidence(time.as_str()?) {
            Evidence::Mark(b',') => Some(","),
            Evidence::Mark(_) => Some("."),
            _ => None,
        });
    let mut tests = Distinct::default();
    let mut seconds = Vec::new();
    for (test, time) in &cases {
        let mark = mark.filter(|_| number::evidence(&time.to_text()) == Evidence::Ambiguous);
        let time = number::number(time, mark, sources)?;
        match tests.insert(test) {
            (_, true) => seconds.push(time),
            (at, false) => {
                let amount = |time: &Value| time.as_number().unwrap_or(Number::ZERO);
                seconds[at] = Value::from(&amount(&seconds[at]) + &amount(&time)).at(time.origin());
            }
        }
    }
    Ok(Value::Map(Map::new(Arc::new(tests.into()), seconds)))
}

/// The name and the time of each `testcase`, as text. Several reports may follow each other.
fn test_cases(report: Piece) -> Evaluated<Vec<(Value, Value)>> {
    const AGAIN: &str = "the file may be cut short; have the test runner write it again";
    let text = report.text;
    let mut reader = quick_xml::Reader::from_str(text);
    let mut cases = Vec::new();
    let mut open = Vec::new();
    let mut has_suite = false;
    loop {
        let offset = |reader: &quick_xml::Reader<_>| {
            text.floor_char_boundary(reader.buffer_position() as usize)
        };
        let start = offset(&reader);
        let event = reader.read_event();
        let place = report.part(
            text[start..offset(&reader)]
                .lines()
                .next()
                .unwrap_or(&text[start..start]),
        );
        let malformed = |error| refuse(place, format!("this is not XML: {error}"), AGAIN);
        let event = event.map_err(malformed)?;
        match &event {
            Event::Start(_) => open.push(place),
            Event::End(_) => _ = open.pop(),
            Event::Eof => break,
            _ => {}
        }
        if let Event::Start(tag) | Event::Empty(tag) = &event {
            match tag.local_name().as_ref() {
                "testsuite" | "testsuites" => has_suite = true,
                "testcase" => {
                    let [class, name, time] = attributes(tag).map_err(malformed)?;
                    let test = if class.is_empty() {
                        name
                    } else {
                        format!("{class}::{name}")
                    };
                    let time = if time.trim().is_empty() { "0" } else { &time };
                    cases.push((
                        Value::from(&*compose(&test)).at(place.span),
                        Value::from(time).at(place.span),
                    ));
                }
                _ => {}
            }
        }
    }
    match open.pop() {
        Some(tag) => Err(refuse(tag, "this tag is never closed", AGAIN)),
        None if has_suite || !cases.is_empty() => Ok(cases),
        None => Err(refuse(
            report.lines().next().unwrap_or(report),
            "this is not a JUnit report: it has no `testsuite`",
            "give the report's text, as in `junit(load(\"report.xml\"))`",
        )),
    }
}

/// The `classname`, `name` and `time` of a tag. One that is missing is empty.
fn attributes(tag: &BytesStart) -> Result<[String; 3], quick_xml::Error> {
    let mut found = [const { String::new() }; 3];
    for attribute in tag.attributes() {
        let attribute = attribute?;
        let wanted = ["classname", "name", "time"];
        if let Some(at) = wanted.iter().position(|&key| key == attribute.key.as_ref()) {
            found[at] = attribute.normalized_value(XmlVersion::Implicit1_0)?.into();
        }
    }
    Ok(found)
}

/// A map from each test to the `"file:line"`s that it hit. A trace that names none has the test `""`.
pub fn lcov(trace: Piece, limits: &Limits) -> Evaluated {
    const FORMAT: &str = "give an LCOV trace's text, as in `lcov(load(\"coverage.info\"))`";
    const AGAIN: &str = "the file may be cut short; have the coverage tool write it again";
    let mut tests = Distinct::default();
    let mut hits: Vec<Distinct> = Vec::new();
    let mut test = Value::from("");
    // The `SF` line of the open record, and its test's place.
    let mut record: Option<(Piece, &str, usize)> = None;
    let mut bytes = 0_usize;
    for line in trace.lines() {
        // Traces that were joined keep their byte order marks.
        let text = line.text.trim().trim_start_matches('\u{FEFF}');
        let mut place_of = |test: &Value| {
            let (at, is_new) = tests.insert(test);
            hits.extend(is_new.then(Distinct::default));
            at
        };
        match (text.split_once(':').unwrap_or((text, "")), record) {
            (("TN", name), None) => {
                test = Value::from(name.trim()).at(line.span);
                if !name.trim().is_empty() {
                    place_of(&test);
                }
            }
            (("SF" | "KF", file), None) => record = Some((line, file.trim(), place_of(&test))),
            (("TN" | "SF" | "KF", _), Some(_)) => break,
            (("end_of_record", ""), _) => record = None,
            (("DA", data), Some((_, file, at))) => {
                let mut fields = data.split(',').map(str::trim);
                let number = fields.next().and_then(|number| number.parse::<u64>().ok());
                let count = fields.next().and_then(|count| count.parse::<f64>().ok());
                let (Some(number), Some(count)) = (number, count) else {
                    return Err(refuse(line, "this should be `DA:LINE,COUNT`", AGAIN));
                };
                if count > 0.0 {
                    bytes += file.len() + size_of::<Value>();
                    if bytes > limits.data_bytes {
                        let error =
                            Limits::exceeded("this trace", limits.data_bytes, "bytes of lines");
                        return Err(line.blame(error, "the limit is passed here"));
                    }
                    hits[at].insert(&Value::from(format!("{file}:{number}")).at(line.span));
                }
            }
            (("DA", _), None) => {
                return Err(refuse(line, "no `SF:` names this line's file", FORMAT));
            }
            // Comments, and what a trace says of functions, branches and totals.
            ((tag, _), _)
                if tag.starts_with('#') || tag.bytes().all(|b| b.is_ascii_uppercase()) => {}
            _ => return Err(refuse(line, "this is not a line of an LCOV trace", FORMAT)),
        }
    }
    if let Some((line, ..)) = record {
        return Err(refuse(line, "this record has no `end_of_record`", AGAIN));
    }
    if tests.is_empty() {
        return Err(refuse(trace, "this LCOV trace is empty", AGAIN));
    }
    let lists = hits
        .into_iter()
        .map(|lines| Value::List(Arc::new(lines.into())));
    Ok(Value::Map(Map::new(
        Arc::new(tests.into()),
        lists.collect(),
    )))
}
