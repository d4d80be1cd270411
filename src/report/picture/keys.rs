//! Letters that stand for texts which have no room in a cell.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthChar;

/// As many different letters as a picture has cells.
pub fn letters() -> impl Iterator<Item = char> {
    let others = ('À'..).filter(|letter| letter.is_alphabetic() && letter.width() > Some(0));
    ('a'..='z').chain('A'..='Z').chain('0'..='9').chain(others)
}

#[derive(Default)]
pub struct Keys(IndexMap<String, String>);

impl Keys {
    /// Each of the `long` texts gets a letter that none of the `short` is: one of its own, if it can.
    pub fn new(mut long: Vec<&str>, short: Vec<&str>) -> Self {
        long.sort_unstable();
        long.dedup();
        let mut taken = FxHashSet::from_iter(short.into_iter().map(String::from));
        let mut spare = letters().map(String::from);
        let mut keys = IndexMap::new();
        for text in long {
            let own = text.chars().filter(char::is_ascii_alphanumeric);
            let own = own.map(|letter| letter.to_ascii_uppercase().to_string());
            if let Some(key) = own.chain(&mut spare).find(|key| !taken.contains(key)) {
                taken.insert(key.clone());
                keys.insert(text.into(), key);
            }
        }
        Self(keys)
    }

    /// A text's key, or else the text.
    pub fn shorten<'a>(&'a self, text: &'a str) -> &'a str {
        self.0.get(text).map_or(text, String::as_str)
    }

    pub fn legend(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(text, key)| format!("{key}: {text}"))
    }
}
