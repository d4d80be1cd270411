//! The formats that list numbers: `scp`, `rail`, `spp`, `steiner` and `hgr`.

use super::Reader;
use crate::data;
use crate::matrix::{Entry, ItemId};
use crate::value::{Evaluated, Number};

/// The words of a text, one by one.
struct Words<'a> {
    rest: &'a str,
    last: &'a str,
}

impl<'a> Words<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            rest: text,
            last: &text[..0],
        }
    }

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let rest = self.rest.trim_ascii_start();
        let end = rest
            .bytes()
            .position(|byte| byte.is_ascii_whitespace())
            .unwrap_or(rest.len());
        (self.last, self.rest) = (end > 0).then(|| rest.split_at(end))?;
        Some(self.last)
    }
}

/// The options of each item, as a file gives them.
struct ByItem {
    /// An option and an item, in the order of the items.
    uses: Vec<(u32, ItemId)>,
    last_item: Vec<ItemId>,
}

impl<'a> Reader<'a> {
    #[inline]
    fn word(&self, words: &mut Words<'a>, wanted: &str) -> Evaluated<&'a str> {
        words.next().ok_or_else(|| {
            self.error(
                words.last,
                format!("the text ends where {wanted} should follow"),
                "the file may be cut short, or of another format; check `--from`",
            )
        })
    }

    #[inline]
    fn whole(&self, words: &mut Words<'a>, wanted: &str) -> Evaluated<usize> {
        let word = self.word(words, wanted)?;
        word.parse().map_err(|_| {
            self.error(
                word,
                format!("this should be {wanted}"),
                "write a whole number, or check `--from`",
            )
        })
    }

    /// Reads a number from 1 to `count`, and gives it from 0.
    #[inline]
    fn index(&self, words: &mut Words<'a>, wanted: &str, count: usize) -> Evaluated<u32> {
        match self.whole(words, wanted)? {
            number if (1..=count).contains(&number) => Ok(number as u32 - 1),
            number => Err(self.error(
                words.last,
                format!("{number} is not {wanted}: they run from 1 to {count}"),
                "numbers count from 1; check the sizes on the first line, and `--from`",
            )),
        }
    }

    fn cost(&mut self, words: &mut Words<'a>) -> Evaluated<()> {
        let word = self.word(words, "a cost")?;
        let cost = word
            .parse::<i64>()
            .ok()
            .map(Number::from)
            .or_else(|| data::decimal(word)?.as_number());
        self.costs.push(cost.ok_or_else(|| {
            self.error(
                word,
                "this should be a cost",
                "write a number, or check `--from`",
            )
        })?);
        Ok(())
    }

    fn item_count(&mut self, words: &mut Words<'a>) -> Evaluated<usize> {
        let count = self.whole(words, "the number of items")?;
        self.within(count, self.inputs.limits.items, "items", words.last)?;
        (0..count).for_each(|_| _ = self.matrix.add_item(self.usual));
        Ok(count)
    }

    fn option_count(&self, words: &mut Words<'a>) -> Evaluated<usize> {
        let count = self.whole(words, "the number of options")?;
        self.within(count, self.inputs.limits.options, "options", words.last)
            .map(|()| count)
    }

    fn end(&self, mut words: Words<'a>) -> Evaluated<()> {
        words.next().map_or(Ok(()), |word| {
            Err(self.error(
                word,
                "there is more here than the sizes allow for",
                "check the sizes on the first line, and `--from`",
            ))
        })
    }

    /// A repeat cannot matter to an item that may be covered twice.
    fn repeated(&self, word: &str) -> Evaluated<()> {
        match self.usual == crate::matrix::Item::AT_LEAST_ONCE {
            true => Ok(()),
            false => Err(self.error(
                word,
                format!("{word} is listed twice"),
                "remove one of them",
            )),
        }
    }

    #[inline]
    fn add_use(&self, by_item: &mut ByItem, words: &mut Words<'a>, item: ItemId) -> Evaluated<()> {
        let option = self.index(words, "an option", by_item.last_item.len())?;
        if std::mem::replace(&mut by_item.last_item[option as usize], item + 1) == item + 1 {
            return self.repeated(words.last);
        }
        by_item.uses.push((option, item));
        self.within(
            by_item.uses.len(),
            self.inputs.limits.entries,
            "entries",
            words.last,
        )
    }

    /// Reads the options of each item with `read_item`, and then turns them into rows.
    fn by_item(
        &mut self,
        options: usize,
        mut read_item: impl FnMut(&Self, &mut ByItem, ItemId) -> Evaluated<&'a str>,
    ) -> Evaluated<()> {
        let mut by_item = ByItem {
            uses: Vec::new(),
            last_item: vec![0; options],
        };
        for item in 0..self.matrix.item_count() as ItemId {
            let place = read_item(self, &mut by_item, item)?;
            self.names.item_spans.push(self.span(place));
            if item.is_multiple_of(1 << 10) {
                self.inputs.control.check()?;
            }
        }
        let mut ends = vec![0; options + 1];
        by_item
            .uses
            .iter()
            .for_each(|&(option, _)| ends[option as usize + 1] += 1);
        (1..=options).for_each(|option| ends[option] += ends[option - 1]);
        let mut items = vec![0; by_item.uses.len()];
        for (option, item) in by_item.uses {
            items[ends[option as usize]] = item;
            ends[option as usize] += 1;
        }
        let mut start = 0;
        for &end in &ends[..options] {
            self.matrix.add_option(
                items[std::mem::replace(&mut start, end)..end]
                    .iter()
                    .copied()
                    .map(Entry::plain),
                1,
            );
        }
        Ok(())
    }

    pub(super) fn scp(&mut self) -> Evaluated<()> {
        let mut words = Words::new(self.text);
        self.item_count(&mut words)?;
        let options = self.option_count(&mut words)?;
        (0..options).try_for_each(|_| self.cost(&mut words))?;
        self.by_item(options, |reader, by_item, item| {
            let count = reader.whole(&mut words, "an item's number of options")?;
            let place = words.last;
            (0..count)
                .try_for_each(|_| reader.add_use(by_item, &mut words, item))
                .map(|()| place)
        })?;
        self.end(words)
    }

    pub(super) fn steiner(&mut self) -> Evaluated<()> {
        let mut words = Words::new(self.text);
        let options = self.option_count(&mut words)?;
        self.item_count(&mut words)?;
        self.by_item(options, |reader, by_item, item| {
            (0..3)
                .try_for_each(|_| reader.add_use(by_item, &mut words, item))
                .map(|()| words.last)
        })?;
        self.end(words)
    }

    pub(super) fn hgr(&mut self) -> Evaluated<()> {
        let mut lines = self
            .text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('c'));
        let mut last = lines.next().unwrap_or(&self.text[..0]);
        let mut words = Words::new(last);
        if (words.next(), words.next()) != (Some("p"), Some("hs")) {
            return Err(self.error(
                last,
                "this should be the header",
                "start with `p hs OPTIONS ITEMS`, or check `--from`",
            ));
        }
        let options = self.option_count(&mut words)?;
        self.item_count(&mut words)?;
        self.end(words)?;
        self.by_item(options, |reader, by_item, item| {
            last = lines.next().ok_or_else(|| {
                reader.error(
                    last,
                    format!("the text ends where item {} should follow", item + 1),
                    "the file may be cut short",
                )
            })?;
            let mut words = Words::new(last);
            while !words.rest.is_empty() {
                reader.add_use(by_item, &mut words, item)?;
            }
            Ok(last)
        })?;
        lines.try_for_each(|line| self.end(Words::new(line)))
    }

    pub(super) fn rail(&mut self) -> Evaluated<()> {
        let mut words = Words::new(self.text);
        let items = self.item_count(&mut words)?;
        let mut entries = Vec::new();
        let mut last_user = vec![0; items];
        for option in 1..=self.option_count(&mut words)? {
            self.cost(&mut words)?;
            let place = words.last;
            entries.clear();
            for _ in 0..self.whole(&mut words, "an option's number of items")? {
                let item = self.index(&mut words, "an item", items)?;
                match std::mem::replace(&mut last_user[item as usize], option) == option {
                    true => self.repeated(words.last)?,
                    false => entries.push(Entry::plain(item)),
                }
            }
            self.add_option(&entries, place)?;
        }
        self.end(words)
    }
}
