//! Reads the reasons for random specs as a user would, and judges each sentence by brute force.
//!
//! Nothing here uses the matrix. Amounts are counted in halves.

mod rules;
mod sentences;

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use fastrand::Rng;

use crate::compile::{Inputs, Spec};
use crate::model::Model;
use crate::search::Settings;
use crate::source::{Diagnostic, SourceFile};

#[derive(Clone, Copy, PartialEq)]
enum Demand {
    /// No bounds are written.
    Once,
    Between(i64, i64),
    Secondary,
}

const NO_CEILING: i64 = 1000;

/// Bit sets of items and options. Items are called `i0`, `i1` and so on, and options `o0`.
#[derive(Clone, Copy, Default)]
struct Constraints {
    items: u32,
    given: u32,
    forbidden: u32,
}

#[derive(Clone)]
struct Draft {
    items: Vec<Demand>,
    /// For each option and item: a weight, or a colour, or 0 for an uncoloured use.
    options: Vec<Vec<Option<i64>>>,
    kept: Constraints,
}

impl Constraints {
    /// Each way to drop one.
    fn less_one(self) -> impl Iterator<Item = Self> {
        let less = |set: u32| members(set).map(move |dropped| set ^ 1 << dropped);
        (less(self.items).map(move |items| Self { items, ..self }))
            .chain(less(self.given).map(move |given| Self { given, ..self }))
            .chain(less(self.forbidden).map(move |forbidden| Self { forbidden, ..self }))
    }
}

fn members(set: u32) -> impl Iterator<Item = usize> + Clone {
    (0..32).filter(move |at| set >> at & 1 == 1)
}

fn random_demand(rng: &mut Rng) -> Demand {
    let min = rng.i64(0..7);
    match rng.u8(0..8) {
        0 | 1 => Demand::Secondary,
        2 => Demand::Between(min, NO_CEILING),
        3 => Demand::Between(0, min + 1),
        4 => Demand::Between(min, min + rng.i64(0..3)),
        _ => Demand::Once,
    }
}

impl Draft {
    fn random(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let items = Vec::from_iter((0..rng.u8(2..7)).map(|_| random_demand(&mut rng)));
        let weights = [&[2][..], &[2, 2, 4], &[1, 2, 3], &[4, 4, 4, 7]][rng.usize(..4)];
        let density = rng.u8(30..60);
        let mut options = vec![vec![None; items.len()]; rng.usize(3..10)];
        for entries in &mut options {
            for (entry, demand) in entries.iter_mut().zip(&items) {
                *entry = (rng.u8(..100) < density).then(|| match demand {
                    Demand::Secondary => rng.i64(0..3),
                    Demand::Once if rng.u8(..8) > 0 => 2,
                    _ => weights[rng.usize(..weights.len())],
                });
            }
        }
        let mut some = || (0..rng.u8(..3)).fold(0, |set, _| set | 1 << rng.usize(..options.len()));
        let kept = Constraints {
            items: (1 << items.len()) - 1,
            given: some(),
            forbidden: some(),
        };
        Self {
            items,
            options,
            kept,
        }
    }

    fn text(&self) -> String {
        let mut text = String::new();
        for (at, &demand) in self.items.iter().enumerate() {
            _ = match demand {
                Demand::Once => writeln!(text, "item i{at}"),
                Demand::Secondary => writeln!(text, "secondary item i{at}"),
                Demand::Between(min, NO_CEILING) => writeln!(text, "item i{at} at least {min} / 2"),
                Demand::Between(min, max) => {
                    writeln!(text, "item i{at} at least {min} / 2 at most {max} / 2")
                }
            };
        }
        for (at, entries) in self.options.iter().enumerate() {
            let entry = |(item, entry): (usize, &Option<i64>)| {
                Some(match (self.items[item], (*entry)?) {
                    (Demand::Secondary, 0) => format!("i{item}"),
                    (Demand::Secondary, colour) => format!("i{item} = {colour}"),
                    (_, weight) => format!("i{item} * {weight} / 2"),
                })
            };
            let entries = Vec::from_iter(entries.iter().enumerate().filter_map(entry));
            _ = writeln!(text, "option o{at} {{ {} }}", entries.join(", "));
        }
        for (verb, set) in [("given", self.kept.given), ("forbid", self.kept.forbidden)] {
            members(set).for_each(|option| _ = writeln!(text, "{verb} o{option}"));
        }
        text
    }

    fn with(&self, kept: Constraints) -> Self {
        Self {
            kept,
            ..self.clone()
        }
    }

    fn uses(&self, item: usize, chosen: u32) -> impl Iterator<Item = i64> + Clone {
        members(chosen).filter_map(move |option| self.options[option][item])
    }

    /// `None` for a secondary item.
    fn bounds(&self, item: usize) -> Option<(i64, i64)> {
        match self.items[item] {
            Demand::Once => Some((2, 2)),
            Demand::Between(min, max) => Some((min, max)),
            Demand::Secondary => None,
        }
    }

    fn fits(&self, item: usize, chosen: u32) -> bool {
        let mut uses = self.uses(item, chosen);
        match self.bounds(item) {
            Some((_, max)) => uses.sum::<i64>() <= max,
            None => uses
                .next()
                .is_none_or(|first| uses.all(|it| it == first && it != 0)),
        }
    }

    fn holds(&self, item: usize, chosen: u32) -> bool {
        let is_met = |(min, _)| self.uses(item, chosen).sum::<i64>() >= min;
        self.fits(item, chosen) && self.bounds(item).is_none_or(is_met)
    }

    fn all_options(&self) -> u32 {
        (1 << self.options.len()) - 1
    }

    /// The options that are neither given nor ruled out by what is kept.
    fn open(&self) -> u32 {
        let Constraints {
            items,
            given,
            forbidden,
        } = self.kept;
        let fits = |option: &usize| members(items).all(|it| self.fits(it, given | 1 << option));
        let open = members(self.all_options() & !given & !forbidden).filter(fits);
        open.fold(0, |set, option| set | 1 << option)
    }

    fn covers(&self) -> impl Iterator<Item = u32> {
        let kept = self.kept;
        (0..=self.all_options())
            .filter(move |chosen| chosen & kept.given == kept.given && chosen & kept.forbidden == 0)
            .filter(move |&chosen| members(kept.items).all(|item| self.holds(item, chosen)))
    }

    fn is_solvable(&self) -> bool {
        self.covers().next().is_some()
    }

    fn without_floors(&self, items: u32) -> Self {
        let mut draft = self.clone();
        for item in members(items) {
            if let Some((_, max)) = draft.bounds(item) {
                draft.items[item] = Demand::Between(0, max);
            }
        }
        draft
    }

    fn in_repeat_mode(&self) -> Self {
        let mut draft = self.clone();
        for demand in draft.items.iter_mut().filter(|it| **it == Demand::Once) {
            *demand = Demand::Between(2, NO_CEILING);
        }
        draft
    }
}

fn compile(text: &str) -> Model {
    let inputs = Inputs::default();
    let spec = Spec::parse(SourceFile::new("spec", text), Path::new(""), &inputs);
    spec.compile(&inputs).unwrap()
}

fn reason(model: &Model) -> Diagnostic {
    super::explain(model, &Settings::default(), Duration::from_secs(600))
}

#[test]
fn what_a_reason_names_is_unsolvable_alone_and_each_sentence_is_true() {
    let mut seen = vec![0; sentences::KINDS.len()];
    for seed in 0..4000 {
        let draft = Draft::random(seed);
        if draft.is_solvable() {
            continue;
        }
        let text = draft.text();
        let reason = reason(&compile(&text));
        let message = reason.message.strip_prefix("no solution: ").unwrap();
        let mut said = vec![message];
        said.extend(reason.notes.iter().map(String::as_str));
        for kind in sentences::judge(&draft, &said).unwrap_or_else(|fault| {
            panic!("seed {seed}: {fault}\n{text}\n{}", said.join("\n"));
        }) {
            seen[kind] += 1;
        }
    }
    for (kind, count) in sentences::KINDS.iter().zip(seen) {
        assert!(count > 0, "no reason said {:?}", kind.0);
    }
}
