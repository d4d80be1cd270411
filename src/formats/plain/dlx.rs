//! Knuth's format.

use rustc_hash::FxHashMap;

use super::Reader;
use crate::data;
use crate::matrix::{Entry, Item, ItemId, MAX_TOTAL_WEIGHT};
use crate::source::{Diagnostic, closest};
use crate::value::{Evaluated, Number};

/// Sets apart the `|` before the secondary items, where it touches a name. That of a bound stays.
fn bar_apart(token: &str) -> impl Iterator<Item = &str> {
    let is_bound = |(before, after): (&str, &str)| {
        before.starts_with(|letter: char| letter.is_ascii_digit()) && !after.is_empty()
            || before.contains(':')
    };
    let parts = match token.find('|') {
        Some(at) if !is_bound((&token[..at], &token[at + 1..])) => {
            [&token[..at], &token[at..=at], &token[at + 1..]]
        }
        _ => [token, "", ""],
    };
    parts.into_iter().filter(|part| !part.is_empty())
}

impl<'a> Reader<'a> {
    pub(super) fn dlx(&mut self) -> Evaluated<()> {
        let mut lines = self
            .text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('|'));
        let header = lines.next().ok_or_else(|| {
            self.error(
                &self.text[..0],
                "this file names no items",
                "the first line names the items, and each later line is an option",
            )
        })?;
        let ids = self.dlx_items(header)?;
        let mut colours = FxHashMap::<&str, u32>::default();
        let mut entries = Vec::new();
        let mut last_user = vec![usize::MAX; ids.len()];
        for (option, line) in lines.enumerate() {
            entries.clear();
            for token in line.split_whitespace() {
                if let Some(cost) = token.strip_prefix('|') {
                    let cost = data::decimal(cost).and_then(|cost| cost.as_number());
                    let cost = cost.ok_or_else(|| {
                        self.error(
                            token,
                            "this is not a cost",
                            "write `|` and a number, as in `|7`; a comment has a line of its own",
                        )
                    })?;
                    self.costs.resize(option + 1, Number::ZERO);
                    self.costs[option] = &self.costs[option] + &cost;
                    continue;
                }
                let (name, colour) = token
                    .split_once(':')
                    .map_or((token, None), |(name, colour)| (name, Some(colour)));
                let &item = ids.get(name).ok_or_else(|| {
                    let help = closest(name, &self.names.items)
                        .map_or("name it on the first line".into(), |meant| {
                            format!("did you mean `{meant}`?")
                        });
                    self.error(name, format!("`{name}` is not an item"), help)
                })?;
                if std::mem::replace(&mut last_user[item as usize], option) == option {
                    return Err(self.error(
                        token,
                        format!("`{name}` is named twice in one option"),
                        "remove one of them",
                    ));
                }
                entries.push(match colour {
                    None => Entry::plain(item),
                    Some(_) if self.matrix.item(item).is_primary() => {
                        return Err(self.error(
                            token,
                            "only a secondary item takes a colour",
                            "name the item after the `|` of the first line",
                        ));
                    }
                    Some("") => {
                        return Err(self.error(
                            token,
                            "this colour is empty",
                            "write a colour after the `:`, as in `x:R`",
                        ));
                    }
                    Some(colour) => Entry::coloured(
                        item,
                        *colours.entry(colour).or_insert_with(|| {
                            self.names.colours.push(colour.into());
                            self.names.colours.len() as u32
                        }),
                    ),
                });
            }
            self.add_option(&entries, line)?;
        }
        if !self.costs.is_empty() {
            self.costs.resize(self.matrix.option_count(), Number::ZERO);
        }
        self.warn_of_leading_cost(&ids);
        Ok(())
    }

    /// An option that is written with its cost first is a comment.
    fn warn_of_leading_cost(&mut self, ids: &FxHashMap<&str, ItemId>) {
        let is_item = |token: &str| ids.contains_key(token.split(':').next().unwrap_or(token));
        let is_option = |line: &&str| {
            let parts = line.strip_prefix('|').and_then(|rest| rest.split_once(' '));
            parts.is_some_and(|(cost, items)| {
                data::decimal(cost).is_some() && items.split_whitespace().all(is_item)
            })
        };
        if let Some(line) = self.text.lines().map(str::trim).find(is_option) {
            let warning = Diagnostic::warning("leading-cost", "this line is a comment")
                .label(self.span(line), "it starts with `|`")
                .help("if it is an option, write its cost last");
            self.warnings.push(warning);
        }
    }

    fn dlx_items(&mut self, header: &'a str) -> Evaluated<FxHashMap<&'a str, ItemId>> {
        let mut ids = FxHashMap::default();
        let mut is_secondary = false;
        for token in header.split_whitespace().flat_map(bar_apart) {
            let (item, name) = match token.split_once('|') {
                Some(("", "")) if !is_secondary => {
                    is_secondary = true;
                    continue;
                }
                Some(_) if is_secondary => {
                    return Err(self.error(
                        token,
                        "a secondary item has no `|`",
                        "one `|` comes before the secondary items, and they take no bounds",
                    ));
                }
                Some((bounds, name)) => {
                    self.names.bounded.push(self.matrix.item_count() as u32);
                    (self.dlx_bounds(bounds, token)?, name)
                }
                None => (
                    if is_secondary {
                        Item::Secondary
                    } else {
                        self.usual
                    },
                    token,
                ),
            };
            if name.is_empty() || name.contains([':', '|']) {
                return Err(self.error(
                    token,
                    "this is not an item's name",
                    "a name has no `:` or `|`; the first line names the items",
                ));
            }
            self.within(ids.len() + 1, self.inputs.limits.items, "items", token)?;
            if let Some(first) = ids.insert(name, self.matrix.add_item(item)) {
                return Err(self
                    .error(
                        name,
                        format!("`{name}` is declared twice"),
                        "remove one of them",
                    )
                    .label(self.names.item_spans[first as usize], "first here"));
            }
            self.names.items.push(name.into());
            self.names.item_spans.push(self.span(token));
        }
        Ok(ids)
    }

    fn dlx_bounds(&self, bounds: &str, token: &str) -> Evaluated<Item> {
        let (least, most) = bounds.split_once(':').unwrap_or((bounds, bounds));
        match (least.parse(), most.parse()) {
            (Ok(min), Ok(max)) if min <= max && max < MAX_TOTAL_WEIGHT => {
                Ok(Item::Primary { min, max })
            }
            _ => Err(self.error(
                token,
                "these are not bounds",
                "write `2|a` or `1:3|a`, the lesser first",
            )),
        }
    }
}
