//! Functions on strings.

use super::Call;
use crate::eval::Evaluated;
use crate::source::{Diagnostic, Span};
use crate::value::Value;

pub fn str(call: &mut Call) -> Evaluated {
    let value = &call.values[0];
    if value.as_str().is_none() {
        call.machine
            .allow_text(value.bulk().size as usize * 24, call.span)?;
    }
    Ok(Value::from(&*value.to_text()).at(value.origin()))
}

/// Parts of the first argument, each with its own place in the file where that can be told.
fn parts<'t>(
    call: &mut Call,
    whole: &str,
    parts: impl Iterator<Item = &'t str>,
) -> Evaluated<Vec<Value>> {
    let origin = call.values[0].origin();
    let exact = origin.filter(|span| span.range().len() == whole.len());
    let mut values = Vec::new();
    for part in parts {
        call.machine.check_length(values.len() + 1, call.span)?;
        call.spend(2)?;
        let place = exact.map(|span| {
            let start = span.start as usize + (part.as_ptr().addr() - whole.as_ptr().addr());
            Span::new(span.file, start..start + part.len())
        });
        values.push(Value::from(part).at(place.or(origin)));
    }
    Ok(values)
}

pub fn split(call: &mut Call) -> Evaluated {
    let text = call.text(0)?;
    let separator = call.text(1)?;
    if separator.is_empty() {
        return Err(
            Diagnostic::error("empty-separator", "`split` needs a separator")
                .help("`list(text)` gives the characters"),
        );
    }
    parts(call, text, text.split(separator)).map(Value::list)
}

pub fn lines(call: &mut Call) -> Evaluated {
    let text = call.text(0)?;
    parts(call, text, text.lines()).map(Value::list)
}

pub fn words(call: &mut Call) -> Evaluated {
    let text = call.text(0)?;
    parts(call, text, text.split_whitespace()).map(Value::list)
}

pub fn trim(call: &mut Call) -> Evaluated {
    let text = call.text(0)?;
    Ok(parts(call, text, std::iter::once(text.trim()))?.swap_remove(0))
}

pub fn join(call: &mut Call) -> Evaluated {
    let elements = call.elements(0)?;
    let separator = call.text(1)?;
    let mut bytes = separator.len().saturating_mul(elements.seq().len());
    for element in elements.iter() {
        bytes = bytes.saturating_add(
            element
                .as_str()
                .ok_or_else(|| call.refuse("strings", &element, 0))?
                .len(),
        );
    }
    call.machine.allow_text(bytes, call.span)?;
    let mut joined = String::with_capacity(bytes);
    for (place, element) in elements.iter().enumerate() {
        joined.extend([if place > 0 { separator } else { "" }, &element.to_text()]);
    }
    Ok(joined.into())
}

fn recased(call: &mut Call, ascii: impl Fn(&u8) -> u8, any: fn(&str) -> String) -> Evaluated {
    if let Value::Text(text) = &call.values[0]
        && let Some(changed) = text.map_ascii(ascii)
    {
        return Ok(Value::Text(changed));
    }
    Ok(Value::from(any(call.text(0)?)).at(call.values[0].origin()))
}

pub fn lower(call: &mut Call) -> Evaluated {
    recased(call, u8::to_ascii_lowercase, str::to_lowercase)
}

pub fn upper(call: &mut Call) -> Evaluated {
    recased(call, u8::to_ascii_uppercase, str::to_uppercase)
}

pub fn contains(call: &mut Call) -> Evaluated {
    Ok(call.text(0)?.contains(call.text(1)?).into())
}

pub fn starts_with(call: &mut Call) -> Evaluated {
    Ok(call.text(0)?.starts_with(call.text(1)?).into())
}

pub fn ends_with(call: &mut Call) -> Evaluated {
    Ok(call.text(0)?.ends_with(call.text(1)?).into())
}

pub fn replace(call: &mut Call) -> Evaluated {
    let text = call.text(0)?;
    let old = call.text(1)?;
    let new = call.text(2)?;
    if old.is_empty() {
        let error = Diagnostic::error("empty-separator", "`replace` needs a text to look for");
        return Err(error.help("`join(list(text), new)` puts a text between the characters"));
    }
    let found = text.matches(old).count();
    let bytes = found
        .saturating_mul(new.len())
        .saturating_add(text.len() - found * old.len());
    call.spend(found)?;
    call.machine.allow_text(bytes, call.span)?;
    Ok(Value::from(text.replace(old, new)).at(call.values[0].origin()))
}
