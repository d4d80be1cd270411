//! Every sentence that a reason can say, with what makes it true.

use super::{Constraints, Draft, NO_CEILING, members};

/// What a reader has to hand.
pub struct Reading<'a> {
    whole: &'a Draft,
    /// Only what the reason names.
    core: Draft,
    said: &'a [&'a str],
}

/// Takes the words that stand for each `{}`.
type Test = fn(&Reading, &[&str]) -> bool;

/// The first that fits a sentence is the one that judges it.
pub const KINDS: &[(&str, Test)] = &[
    ("{} is both given and forbidden", |it, words| {
        options(words[0]) & it.whole.kept.given & it.whole.kept.forbidden != 0
    }),
    ("the given {} is too much for {}", givens_clash),
    ("the givens {} clash on {}", givens_clash),
    ("{} takes {}, and {} put{} {} on it", |it, words| {
        let load: i64 = it.core.uses(item(words[0]), it.core.kept.given).sum();
        it.has_bounds(item(words[0]), words[1]) && load == halves(words[4])
    }),
    ("they give it the colours {} and {}", |it, words| {
        let mut colours = it.core.uses(item(it.said[0]), it.core.kept.given);
        words[0] != words[1] && colours.all(|colour| words.contains(&&*colour.to_string()))
    }),
    (
        "an option that uses it with no colour shares it with no other",
        |it, _| {
            let mut colours = it.core.uses(item(it.said[0]), it.core.kept.given);
            colours.any(|colour| colour == 0)
        },
    ),
    ("no option covers {}", |it, words| {
        it.core.uses(item(words[0]), it.core.all_options()).count() == 0
    }),
    ("every option that covers {} is ruled out", |it, words| {
        supply(&it.core, item(words[0])) == 0
    }),
    (
        "{} needs {}, and its options can give only {}",
        |it, words| {
            it.has_bounds(item(words[0]), words[1])
                && supply(&it.core, item(words[0])) == halves(words[2])
        },
    ),
    ("also short of options: {}", |it, words| {
        members(items(words[0]))
            .all(|item| supply(it.whole, item) < it.whole.bounds(item).unwrap().0)
    }),
    ("forbidden: {}", |it, words| {
        options(words[0]) & !it.whole.kept.forbidden == 0
    }),
    ("given: {}", are_given),
    ("the counts are of what these givens leave: {}", are_given),
    ("{} is too much for {}", |it, words| {
        !it.core.fits(item(words[1]), options(words[0]))
    }),
    ("{} clashes with the given{} {} on {}", |it, words| {
        are_given(it, &words[2..])
            && !it
                .core
                .fits(item(words[3]), options(words[0]) | options(words[2]))
    }),
    (
        "{} need{} {} in all, and {} leave{} room for only {}",
        |it, words| it.is_short(words[2], words[5]) && it.surplus() == 0.0,
    ),
    (
        "{} need{} {} in all, and within {} the options can give only {}",
        |it, words| it.is_short(words[2], words[4]),
    ),
    ("needed by {}", |it, words| {
        items(words[0]) & !items(it.said[0]) == 0
    }),
    ("room in {}", |it, words| {
        items(words[0]) & !items(it.said[0]) == 0
    }),
    ("adding {}", |it, words| {
        items(words[0]) == items(it.said[0])
    }),
    (
        "every option{} takes at least as much of that room as it meets of the need, but for {} in all, which adds to the room of {}",
        |it, words| {
            it.surplus() == number(words[1])
                && it.total("room in ", End::Ceiling) == number(words[2])
        },
    ),
    (
        "every option{} takes at least as much of that room as it meets of the need",
        |it, words| {
            let excess = |option| it.count("needed by ", option) - it.count("room in ", option);
            members(it.every_option(words[0])).all(|option| excess(option) <= 0.0)
        },
    ),
    (
        "every option{} adds a multiple of {} to {}, which must add up to {}",
        |it, words| {
            let step = number(words[1]);
            let ends = fill("between {} and {}", words[3]).unwrap_or(vec![words[3]; 2]);
            members(it.every_option(words[0]))
                .all(|option| it.count("adding ", option) % step == 0.0)
                && it.total("adding ", End::Floor) == number(ends[0])
                && it.total("adding ", End::Ceiling) == number(ends[1])
                && (number(ends[0]) / step).ceil() * step > number(ends[1])
        },
    ),
    (
        "{} counts as {}, since its weights cannot add up to {}",
        |it, words| {
            let used = halves(words[1]);
            let written = halves(words[2]);
            let gap = if used < written {
                used + 1..=written
            } else {
                written..=used - 1
            };
            it.choices()
                .all(|chosen| !gap.contains(&it.core.uses(item(words[0]), chosen).sum()))
        },
    ),
    (
        "by their weights, the options on {} number at {} {}",
        |it, words| {
            let item = item(words[0]);
            let mut good = it
                .choices()
                .filter(|chosen| it.core.holds(item, chosen | it.core.kept.given));
            good.all(|chosen| {
                let count = it.core.uses(item, chosen).count() as f64;
                if words[1] == "most" {
                    count <= number(words[2])
                } else {
                    count >= number(words[2])
                }
            })
        },
    ),
    ("{} cannot{} hold", |it, words| {
        let Constraints {
            items,
            given,
            forbidden,
        } = it.core.kept;
        let counts = [items, given, forbidden].map(u32::count_ones);
        let said = words[0]
            .split(' ')
            .filter_map(|word| word.parse::<u32>().ok());
        said.eq(counts.into_iter().filter(|&count| count > 0))
    }),
    ("items: {}", |it, words| {
        items(words[0]) == it.core.kept.items
    }),
    ("no choice of options meets it", |it, _| {
        it.core.kept.less_one().count() == 1
    }),
    ("this set is minimal: {}", |it, _| {
        it.core
            .kept
            .less_one()
            .all(|rest| it.core.with(rest).is_solvable())
    }),
    (
        "nearest fix: leave {} item{} uncovered, and no fewer will do: {}",
        |it, words| {
            let left = items(words[2]);
            let mut fewer =
                (0..=it.whole.kept.items).filter(|set| set.count_ones() < left.count_ones());
            f64::from(left.count_ones()) == number(words[0])
                && it.whole.without_floors(left).is_solvable()
                && !fewer.any(|set| it.whole.without_floors(set).is_solvable())
        },
    ),
    ("repeat mode would not help", |it, _| {
        !it.whole.in_repeat_mode().is_solvable()
    }),
    ("repeat mode, {} would solve it: {}", |it, _| {
        it.whole.in_repeat_mode().is_solvable()
    }),
];

/// The words in place of each `{}`, if the sentence fits the template.
fn fill<'a>(template: &str, sentence: &'a str) -> Option<Vec<&'a str>> {
    let Some((before, template)) = template.split_once("{}") else {
        return (template == sentence).then(Vec::new);
    };
    let rest = sentence.strip_prefix(before)?;
    (0..=rest.len())
        .find_map(|cut| Some([vec![&rest[..cut]], fill(template, &rest[cut..])?].concat()))
}

fn named(prefix: char, words: &str) -> u32 {
    let numbers = words
        .split([' ', ',', ';'])
        .filter_map(|word| word.strip_prefix(prefix)?.parse::<u32>().ok());
    numbers.fold(0, |set, number| set | 1 << number)
}

pub fn items(words: &str) -> u32 {
    named('i', words)
}

fn item(words: &str) -> usize {
    items(words).trailing_zeros() as usize
}

pub fn options(words: &str) -> u32 {
    named('o', words)
}

/// Every number in a reason must be a decimal. Those of these specs are exact in a float.
fn number(word: &str) -> f64 {
    word.parse()
        .unwrap_or_else(|_| panic!("{word:?} is no decimal"))
}

fn halves(word: &str) -> i64 {
    (number(word) * 2.0) as i64
}

fn supply(draft: &Draft, item: usize) -> i64 {
    draft.uses(item, draft.open() | draft.kept.given).sum()
}

fn are_given(it: &Reading, words: &[&str]) -> bool {
    options(words[0]) & !it.whole.kept.given == 0
}

fn givens_clash(it: &Reading, words: &[&str]) -> bool {
    are_given(it, words) && !it.core.fits(item(words[1]), options(words[0]))
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Floor,
    Ceiling,
}

/// An item's part in a sum.
struct Part {
    item: usize,
    times: f64,
    counts_options: bool,
    skips_colours: bool,
}

impl Reading<'_> {
    fn has_bounds(&self, item: usize, words: &str) -> bool {
        let said = if let Some(ends) = fill("at least {} at most {}", words) {
            (halves(ends[0]), halves(ends[1]))
        } else {
            match words.rsplit_once(' ').unwrap() {
                ("exactly", amount) => (halves(amount), halves(amount)),
                ("at most", amount) => (0, halves(amount)),
                (_, amount) => (halves(amount), NO_CEILING),
            }
        };
        self.core.bounds(item) == Some(said)
    }

    /// Every set of the options that are left.
    fn choices(&self) -> impl Iterator<Item = u32> {
        let open = self.core.open();
        (0..=open).filter(move |chosen| chosen & !open == 0)
    }

    fn every_option(&self, qualifier: &str) -> u32 {
        match qualifier {
            "" => self.core.all_options(),
            _ => self.core.open(),
        }
    }

    /// The parts of the sum in the note that starts with `title`.
    fn parts(&self, title: &str) -> Vec<Part> {
        let note = self.said.iter().find_map(|note| note.strip_prefix(title));
        let mut parts = Vec::new();
        for words in note.unwrap_or("").split("; ") {
            let times = fill("{} counted {} times", words).map_or(1.0, |words| number(words[1]));
            assert!(times.fract() == 0.0 || self.has_fractions(), "{words}");
            parts.extend(members(items(words)).map(|item| Part {
                item,
                times,
                counts_options: words.starts_with("the number of options"),
                skips_colours: words.starts_with("the uncoloured uses"),
            }));
        }
        parts
    }

    fn has_fractions(&self) -> bool {
        let all = self.core.all_options();
        let mut primary =
            members(self.core.kept.items).filter(|&it| self.core.bounds(it).is_some());
        primary.any(|item| self.core.uses(item, all).any(|weight| weight % 2 == 1))
    }

    /// What the option adds to a sum.
    fn count(&self, title: &str, option: usize) -> f64 {
        let amount = |part: Part| {
            let amount = match (
                self.core.options[option][part.item],
                self.core.bounds(part.item),
            ) {
                (None, _) => 0.0,
                (Some(colour), None) => f64::from(colour == 0 || !part.skips_colours),
                _ if part.counts_options => 1.0,
                (Some(weight), _) => weight as f64 / 2.0,
            };
            amount * part.times
        };
        self.parts(title).into_iter().map(amount).sum()
    }

    /// One end of a part's bounds: as written and less the givens, unless a note says otherwise.
    fn end(&self, part: &Part, end: End) -> f64 {
        let item = part.item;
        let noted = |template: String| self.said.iter().find_map(|note| fill(&template, note));
        if part.counts_options {
            let limit = if end == End::Floor { "least" } else { "most" };
            let template =
                format!("by their weights, the options on i{item} number at {limit} {{}}");
            return number(noted(template).unwrap()[0]);
        }
        let Some((min, max)) = self.core.bounds(item) else {
            return f64::from(end == End::Ceiling);
        };
        let given: i64 = self.core.uses(item, self.core.kept.given).sum();
        let written = if end == End::Floor {
            min - given
        } else {
            max - given
        };
        let written = written.max(0) as f64 / 2.0;
        let rounded =
            format!("i{item} counts as {{}}, since its weights cannot add up to {written}");
        let rounded = noted(rounded).map(|words| number(words[0]));
        let is_inward = |rounded: &f64| (*rounded > written) == (end == End::Floor);
        rounded.filter(is_inward).unwrap_or(written)
    }

    fn total(&self, title: &str, end: End) -> f64 {
        let parts = self.parts(title);
        parts
            .iter()
            .map(|part| part.times * self.end(part, end))
            .sum()
    }

    fn surplus(&self) -> f64 {
        let excess = |option| self.count("needed by ", option) - self.count("room in ", option);
        members(self.core.open())
            .map(|option| excess(option).max(0.0))
            .sum()
    }

    fn is_short(&self, need: &str, most: &str) -> bool {
        self.total("needed by ", End::Floor) == number(need)
            && self.total("room in ", End::Ceiling) + self.surplus() == number(most)
            && number(most) < number(need)
    }
}

/// The items, givens and forbids that the reason blames. Its asides and fixes do not count.
pub fn blamed(whole: &Draft, said: &[&str]) -> Constraints {
    let mut blamed = Constraints::default();
    let is_aside = |note: &str| note.starts_with("also short") || note.starts_with("nearest fix");
    for sentence in said.iter().filter(|sentence| !is_aside(sentence)) {
        blamed.items |= items(sentence);
        if sentence.contains("given") {
            blamed.given |= options(sentence) & whole.kept.given;
        }
        if sentence.contains("forbidden") {
            blamed.forbidden |= options(sentence) & whole.kept.forbidden;
        }
    }
    blamed
}

/// The kind of each sentence, or what is wrong with the reason.
pub fn judge(whole: &Draft, said: &[&str]) -> Result<Vec<usize>, String> {
    let core = whole.with(blamed(whole, said));
    if core.is_solvable() {
        return Err("what it names has a solution".into());
    }
    let reading = Reading { whole, core, said };
    let judge = |sentence: &&str| {
        let mut kinds = KINDS.iter().enumerate();
        let fit = kinds.find_map(|(at, kind)| Some((at, kind.1, fill(kind.0, sentence)?)));
        match fit {
            Some((at, is_true, words)) if is_true(&reading, &words) => Ok(at),
            Some(_) => Err(format!("untrue: {sentence}")),
            None => Err(format!("unknown: {sentence}")),
        }
    };
    said.iter().map(judge).collect()
}
