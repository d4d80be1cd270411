//! Makes the values of one file, within the limits and sharing what repeats.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::number;
use crate::control::Control;
use crate::source::{Diagnostic, FileId, Limits, Span, compose};
use crate::value::{Distinct, List, Map, Value};

/// How deep lists and maps may nest.
const DEEPEST: usize = 100;
/// A string this short is stored in its value, so sharing it saves nothing.
const INLINE: usize = 10;
/// How many different strings are remembered for sharing.
const SHARED: usize = 1 << 17;
/// After as many with no repeat, one in so many is looked for.
const SAMPLED: usize = 61;

pub struct Builder<'a> {
    pub text: &'a str,
    pub limits: &'a Limits,
    pub warnings: &'a mut Vec<Diagnostic>,
    /// Values so far, counting an alias as all that it stands for.
    pub count: usize,
    file: FileId,
    control: &'a Control,
    strings: FxHashMap<&'a str, Value>,
    new_in_a_row: usize,
    /// The keys of the last map of each small size, which the next one tends to repeat.
    recent_keys: [Option<Arc<List>>; 32],
}

impl<'a> Builder<'a> {
    pub fn new(
        file: FileId,
        text: &'a str,
        limits: &'a Limits,
        control: &'a Control,
        warnings: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Self {
            text,
            limits,
            warnings,
            count: 0,
            file,
            control,
            strings: FxHashMap::default(),
            new_in_a_row: 0,
            recent_keys: Default::default(),
        }
    }

    pub fn span(&self, place: Range<usize>) -> Span {
        Span::new(self.file, place)
    }

    /// The character at an offset, or the last one that shows if the text ends there.
    pub fn character(&self, at: usize) -> Range<usize> {
        let last = self.text.trim_end().len().saturating_sub(1);
        let start = self.text.floor_char_boundary(at.min(last));
        start..self.text.ceil_char_boundary(start + 1)
    }

    pub fn error(
        &self,
        place: Range<usize>,
        message: impl Into<String>,
        label: &str,
    ) -> Diagnostic {
        Diagnostic::error("bad-data", message).label(self.span(place), label)
    }

    /// Counts values against the limit. `at` is where the reader stands.
    #[inline]
    pub fn spend(&mut self, values: usize, at: usize) -> Result<(), Diagnostic> {
        let before = self.count;
        self.count = before.saturating_add(values);
        if self.count > self.limits.data_values {
            return Err(self.too_large(self.limits.data_values, "values", at));
        }
        if before >> 14 != self.count >> 14 {
            self.control.check()?;
        }
        Ok(())
    }

    #[cold]
    pub fn too_large(&self, limit: usize, units: &str, at: usize) -> Diagnostic {
        let place = self.span(self.character(at));
        Limits::exceeded("this file", limit, units).label(place, "the limit is passed here")
    }

    /// Counts a list or a map that opens at `at`, inside `depth` others.
    pub fn open(&mut self, depth: usize, at: usize) -> Result<(), Diagnostic> {
        if depth >= DEEPEST {
            let message = format!("this data is nested more than {DEEPEST} deep");
            let error = Diagnostic::error("too-deep", message);
            let place = self.span(self.character(at));
            return Err(error.label(place, "here").help("flatten the data"));
        }
        // A list or a map takes the memory of several plain values.
        self.spend(3, at)
    }

    /// An owned text has been unescaped, which may have left accents apart.
    #[inline]
    pub fn string(&mut self, text: Cow<'a, str>, place: Range<usize>) -> Value {
        let value = match text {
            Cow::Owned(text) => Value::from(&*compose(&text)),
            Cow::Borrowed(text) if text.len() <= INLINE => text.into(),
            Cow::Borrowed(text) => self.shared(text),
        };
        value.at(self.span(place))
    }

    /// Each look misses the cache, so once strings have long stopped repeating, few are looked for.
    fn shared(&mut self, text: &'a str) -> Value {
        let is_sought = self.new_in_a_row < SHARED || self.new_in_a_row.is_multiple_of(SAMPLED);
        if is_sought && let Some(known) = self.strings.get(text) {
            self.new_in_a_row = 0;
            return known.clone();
        }
        let value = Value::from(text);
        self.new_in_a_row += 1;
        self.count += 3;
        if self.strings.len() < SHARED {
            self.strings.insert(text, value.clone());
        }
        value
    }

    /// A number in a programmer's spelling, with a point and perhaps an exponent.
    #[inline]
    pub fn number(&mut self, text: &str, place: Range<usize>) -> Result<Value, Diagnostic> {
        match text.parse() {
            Ok(whole) => Ok(Value::Int(whole, Some(self.span(place)))),
            Err(_) => self.exact(number::decimal(text), place),
        }
    }

    pub fn in_radix(
        &mut self,
        digits: &str,
        radix: u32,
        place: Range<usize>,
    ) -> Result<Value, Diagnostic> {
        self.exact(number::in_radix(digits, radix), place)
    }

    fn exact(&mut self, read: Option<Value>, place: Range<usize>) -> Result<Value, Diagnostic> {
        let Some(value) = read else {
            let label = "infinite, too long, or not a number";
            let error = self.error(place, "this cannot be held as an exact number", label);
            return Err(error.help("write a finite number, or put it in quotes to keep it as text"));
        };
        self.count += value.bulk().size as usize - 1;
        Ok(value.at(self.span(place)))
    }

    /// A map of the keys and values that alternate in `pairs`. A repeated key is an error.
    pub fn map(&mut self, pairs: &mut [Value]) -> Result<Value, Diagnostic> {
        let size = pairs.len() / 2;
        let keys = || pairs.iter().step_by(2);
        let recent = self.recent_keys.get_mut(size);
        let keys = match recent {
            Some(Some(known)) if keys().eq(known.iter()) => known.clone(),
            _ => {
                let fresh = Arc::new(List::from(distinct(keys())?));
                if let Some(recent) = recent {
                    *recent = Some(fresh.clone());
                }
                fresh
            }
        };
        let values = pairs.iter_mut().skip(1).step_by(2).map(std::mem::take);
        Ok(Value::Map(Map::new(keys, values.collect())))
    }
}

pub fn distinct<'v>(keys: impl Iterator<Item = &'v Value>) -> Result<Distinct, Diagnostic> {
    let mut known = Distinct::default();
    for key in keys {
        if let (first, false) = known.insert(key) {
            let message = format!("{} stands twice in the data", key.brief());
            let mut error = Diagnostic::error("repeated-key", message);
            for (place, label) in [(key.origin(), "again"), (known[first].origin(), "first")] {
                if let Some(place) = place {
                    error = error.label(place, label);
                }
            }
            return Err(error.help("rename or remove one of them"));
        }
    }
    Ok(known)
}
