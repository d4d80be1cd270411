//! Values written as JSON, with every digit kept.

use super::{Number, Value};
use crate::source::is_hidden;

pub fn array(elements: impl Iterator<Item = String>) -> String {
    format!("[{}]", elements.collect::<Vec<_>>().join(", "))
}

pub fn value(held: &Value) -> String {
    match (held, held.as_number(), held.as_seq()) {
        (Value::None, ..) => "null".into(),
        (Value::Bool(flag), ..) => flag.to_string(),
        (_, Some(amount), _) => number(&amount),
        (_, _, Some(parts)) => array(parts.iter().map(|part| value(&part))),
        _ => string(&held.to_text()),
    }
}

/// A fraction that no decimal can write is a string, such as `"1/3"`.
pub fn number(number: &Number) -> String {
    match number.is_whole() || number.decimal_places().is_some() {
        true => number.to_string(),
        false => format!("\"{number}\""),
    }
}

/// Escapes more than JSON asks for, since the text may reach a terminal.
pub fn string(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => quoted.extend(['\\', letter]),
            '\n' => quoted.push_str("\\n"),
            _ if is_hidden(letter) => quoted += &format!("\\u{:04x}", u32::from(letter)),
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}
