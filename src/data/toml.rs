//! TOML. Dates and times stay as the text that was typed.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use super::Builder;
use crate::source::Diagnostic;
use crate::value::Value;

/// The parser holds the whole document in several forms, so it gets this share of the size limit.
const SHARE: usize = 16;

pub fn read(builder: &mut Builder) -> Result<Value, Diagnostic> {
    let limit = builder.limits.data_bytes / SHARE;
    if builder.text.len() > limit {
        return Err(builder.too_large(limit, "bytes of TOML", limit));
    }
    let table = DeTable::parse(builder.text).map_err(|error| {
        let place = builder.character(error.span().map_or(0, |span| span.start));
        let help = match &builder.text[place.clone()] {
            "`" => "remove the code fence",
            "“" | "”" | "‘" | "’" => "use straight quotes",
            "\u{A0}" => "this is a non-breaking space; use an ordinary one",
            _ => "TOML has `key = value` lines, with text in quotes",
        };
        builder
            .error(place, "this is not TOML", error.message())
            .help(help)
    })?;
    convert(builder, DeValue::Table(table.into_inner()), 0..0, 0)
}

fn convert<'a>(
    builder: &mut Builder<'a>,
    value: DeValue<'a>,
    place: Range<usize>,
    depth: usize,
) -> Result<Value, Diagnostic> {
    builder.spend(1, place.start)?;
    let inner = |builder: &mut Builder<'a>, value: toml::Spanned<DeValue<'a>>| {
        let place = value.span();
        convert(builder, value.into_inner(), place, depth + 1)
    };
    match value {
        DeValue::String(text) => Ok(builder.string(text, place)),
        DeValue::Boolean(flag) => Ok(Value::Bool(flag)),
        DeValue::Integer(whole) if whole.radix() == 10 => builder.number(whole.as_str(), place),
        DeValue::Integer(whole) => builder.in_radix(whole.as_str(), whole.radix(), place),
        DeValue::Float(fraction) => builder.number(fraction.as_str(), place),
        DeValue::Datetime(_) => Ok(builder.string(builder.text[place.clone()].into(), place)),
        DeValue::Array(elements) => {
            builder.open(depth, place.start)?;
            elements
                .into_iter()
                .map(|element| inner(builder, element))
                .collect()
        }
        DeValue::Table(table) => {
            builder.open(depth, place.start)?;
            let mut entries = Vec::from_iter(table);
            entries.sort_by_key(|(key, _)| key.span().start);
            let mut pairs = Vec::with_capacity(2 * entries.len());
            for (key, value) in entries {
                let place = key.span();
                pairs.push(builder.string(key.into_inner(), place));
                pairs.push(inner(builder, value)?);
            }
            builder.map(&mut pairs)
        }
    }
}
