//! YAML 1.2 with its core schema, and the merge key `<<` of 1.1.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, ScanError, StrInput};

use super::Builder;
use crate::source::Diagnostic;
use crate::value::{Distinct, Value};

/// The parser may hold every token of a document at once, so it gets this share of the size limit.
const SHARE: usize = 8;

pub fn read(builder: &mut Builder) -> Result<Value, Diagnostic> {
    let limit = builder.limits.data_bytes / SHARE;
    if builder.text.len() > limit {
        return Err(builder.too_large(limit, "bytes of YAML", limit));
    }
    let mut reader = Reader {
        events: Parser::new_from_str(builder.text),
        builder,
        anchors: FxHashMap::default(),
        cursor: (0, 0),
        warned: false,
    };
    let mut document = None;
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => return Ok(document.unwrap_or_default()),
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (event, place) => match (reader.node(event, place.clone(), 0)?, &document) {
                (Value::None, _) => {}
                (value, None) => document = Some(value),
                (_, Some(_)) => {
                    let place = reader.builder.character(place.start);
                    let message = "this file holds several YAML documents";
                    let error = reader.builder.error(place, message, "the second");
                    return Err(error.help("make them one list, or give each a file"));
                }
            },
        }
    }
}

struct Reader<'r, 'a> {
    builder: &'r mut Builder<'a>,
    events: Parser<'a, StrInput<'a>>,
    /// Each anchor's value, and how many values that counts as.
    anchors: FxHashMap<usize, (Value, usize)>,
    /// The parser counts characters. This is a recent place in characters and in bytes.
    cursor: (usize, usize),
    warned: bool,
}

impl<'a> Reader<'_, 'a> {
    fn offset(&mut self, marker: Marker) -> usize {
        let (known, byte) = self.cursor;
        let wanted = marker.index();
        let (before, after) = self.builder.text.split_at(byte);
        if wanted >= known {
            for letter in after.chars().take(wanted - known) {
                self.cursor = (self.cursor.0 + 1, self.cursor.1 + letter.len_utf8());
            }
        } else {
            let passed = before.chars().rev().take(known - wanted);
            self.cursor = (wanted, byte - passed.map(char::len_utf8).sum::<usize>());
        }
        self.cursor.1
    }

    fn next(&mut self) -> Result<(Event<'a>, Range<usize>), Diagnostic> {
        match self.events.next_event() {
            Some(Ok((event, span))) => {
                let start = self.offset(span.start);
                Ok((event, start..self.offset(span.end).max(start)))
            }
            Some(Err(error)) => Err(self.not_yaml(&error)),
            None => Ok((Event::StreamEnd, 0..0)),
        }
    }

    fn not_yaml(&mut self, error: &ScanError) -> Diagnostic {
        let at = self.offset(*error.marker());
        let text = self.builder.text;
        let line = text[text[..at].rfind('\n').map_or(0, |end| end + 1)..]
            .lines()
            .next();
        let help = match line.unwrap_or_default() {
            line if line.starts_with("```") => "remove the code fence",
            line if line.contains('\t') => "indent with spaces, not tabs",
            _ if text.contains('\u{A0}') => "the file has a non-breaking space; use ordinary ones",
            _ => "check the indentation, and put text that holds `: ` or `#` in quotes",
        };
        let place = self.builder.character(at);
        self.builder
            .error(place, "this is not YAML", error.info())
            .help(help)
    }

    fn node(
        &mut self,
        event: Event<'a>,
        place: Range<usize>,
        depth: usize,
    ) -> Result<Value, Diagnostic> {
        let before = self.builder.count;
        self.builder.spend(1, place.start)?;
        let (value, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let typed = match tag.filter(|tag| tag.is_yaml_core_schema()) {
                    Some(tag) => matches!(&*tag.suffix, "int" | "float" | "bool" | "null"),
                    None => style == ScalarStyle::Plain,
                };
                (self.scalar(text, typed, place)?, anchor)
            }
            Event::SequenceStart(anchor, _) => (Value::list(self.children(&place, depth)?), anchor),
            Event::MappingStart(anchor, _) => {
                let mut pairs = self.children(&place, depth)?;
                if pairs.iter().step_by(2).any(is_merge_key) {
                    pairs = merged(pairs);
                }
                (self.builder.map(&mut pairs)?, anchor)
            }
            Event::Alias(anchor) if self.anchors.contains_key(&anchor) => {
                let (value, size) = self.anchors[&anchor].clone();
                self.builder
                    .open(depth + usize::from(value.bulk().depth), place.start)?;
                let spent = self.builder.spend(size, place.start);
                spent.map_err(|error| error.note("an alias counts as all that it stands for"))?;
                (value, 0)
            }
            _ => {
                let error = self
                    .builder
                    .error(place, "this YAML value holds itself", "here");
                return Err(error.help("use an alias only after its anchor's value has ended"));
            }
        };
        if anchor != 0 {
            let size = self.builder.count - before;
            self.anchors.insert(anchor, (value.clone(), size));
        }
        Ok(value)
    }

    fn children(&mut self, place: &Range<usize>, depth: usize) -> Result<Vec<Value>, Diagnostic> {
        self.builder.open(depth, place.start)?;
        let mut children = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd | Event::MappingEnd, _) => return Ok(children),
                (event, place) => children.push(self.node(event, place, depth + 1)?),
            }
        }
    }

    fn scalar(
        &mut self,
        text: Cow<'a, str>,
        typed: bool,
        place: Range<usize>,
    ) -> Result<Value, Diagnostic> {
        if typed && let Some(value) = self.typed(&text, place.clone())? {
            return Ok(value);
        }
        // Text that stands in the file as it is can be shared, and its span leaves out any quotes.
        let written = &self.builder.text[place.clone()];
        let start = usize::from(written.starts_with(['"', '\'']));
        Ok(match written.get(start..start + text.len()) {
            Some(same) if same == text => {
                let start = place.start + start;
                self.builder.string(same.into(), start..start + same.len())
            }
            _ => self.builder.string(Cow::Owned(text.into_owned()), place),
        })
    }

    /// What an unquoted scalar means, unless it is a string.
    fn typed(&mut self, text: &str, place: Range<usize>) -> Result<Option<Value>, Diagnostic> {
        let in_radix = |prefix, radix| {
            let digits = text.strip_prefix(prefix)?;
            let sound = !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix));
            sound.then_some((digits, radix))
        };
        if let Some((digits, radix)) = in_radix("0x", 16).or_else(|| in_radix("0o", 8)) {
            return self.builder.in_radix(digits, radix, place).map(Some);
        }
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        Ok(match text {
            "" | "~" | "null" | "Null" | "NULL" => Some(Value::None),
            "true" | "True" | "TRUE" => Some(Value::Bool(true)),
            "false" | "False" | "FALSE" => Some(Value::Bool(false)),
            _ if is_number(unsigned) => {
                let value = self.builder.number(text, place.clone())?;
                if loses_zeros(unsigned) && !std::mem::replace(&mut self.warned, true) {
                    let message = format!("YAML reads {text} as the number {value}");
                    let warning = Diagnostic::warning("yaml-number", message)
                        .label(self.builder.span(place), "not in quotes")
                        .help(format!(
                            "write \"{text}\" for a version or an id, or {value} for a number"
                        ));
                    self.builder.warnings.push(warning);
                }
                Some(value)
            }
            _ if text.starts_with('\u{A0}')
                || text.contains(":\u{A0}")
                || text.starts_with("-\u{A0}") =>
            {
                let message = "YAML does not take a non-breaking space for a space";
                let error = self.builder.error(place, message, "there is one in here");
                return Err(error.help("use an ordinary space, or put the text in quotes"));
            }
            _ => None,
        })
    }
}

fn is_number(unsigned: &str) -> bool {
    let starts_well = unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    let special = matches!(
        unsigned,
        ".inf" | ".Inf" | ".INF" | ".nan" | ".NaN" | ".NAN"
    );
    special || starts_well && unsigned.parse::<f64>().is_ok()
}

/// As `3.10` and `007` do.
fn loses_zeros(unsigned: &str) -> bool {
    let places = unsigned.split_once('.').map_or("", |(_, places)| places);
    matches!(unsigned.as_bytes(), [b'0', b'0'..=b'9', ..])
        || places.len() > 1 && places.ends_with('0') && !places.contains(['e', 'E'])
}

fn is_merge_key(key: &Value) -> bool {
    key.as_str() == Some("<<")
}

/// Puts in place of each `<<` the pairs of its maps whose keys are not there already.
fn merged(pairs: Vec<Value>) -> Vec<Value> {
    let mut taken = Distinct::default();
    for key in pairs.iter().step_by(2) {
        taken.insert(key);
    }
    let mut all = Vec::new();
    for pair in pairs.chunks_exact(2) {
        let sources = match &pair[1] {
            Value::List(list) => list,
            single => std::slice::from_ref(single),
        };
        if !is_merge_key(&pair[0]) || !sources.iter().all(|map| matches!(map, Value::Map(_))) {
            all.extend_from_slice(pair);
            continue;
        }
        for source in sources {
            if let Value::Map(map) = source {
                let fresh = map.iter().filter(|(key, _)| taken.insert(key).1);
                all.extend(fresh.flat_map(|(key, value)| [key.clone(), value.clone()]));
            }
        }
    }
    all
}
