//! A counting argument, put into words and into the user's units.

use indexmap::{IndexMap, IndexSet};
use num_bigint::BigInt;
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::board::{self, Tint};
use super::counting::Count;
use super::phrases::{
    Family, family, items, label_items, listing, options, own_items, tell_ruled_out, unsolvable,
};
use super::rules;
use crate::matrix::{ItemId, UNBOUNDED};
use crate::model::{Bounds, Model};
use crate::search::refute::{Conclusion, Measure, Term};
use crate::source::{Diagnostic, grouped, plural};
use crate::value::Number;

/// Up to so many items are named in the headline, and more are counted by family.
const MOST_IN_HEADLINE: usize = 6;
/// So many different factors are spelt out on one side.
const MOST_FACTORS: usize = 6;
/// So many bounds that differ from what the user wrote are accounted for.
const MOST_ADJUSTMENTS: usize = 3;
/// An argument is easy to follow with up to so many givens, or else with up to so many items.
const FEW_GIVENS: usize = 4;
const FEW_ITEMS: usize = 8;

pub struct Described {
    pub words: Diagnostic,
    /// Whether it is simple enough to stand in for any other reason.
    pub is_plain: bool,
}

/// A term in the user's units.
struct Share {
    item: ItemId,
    measure: Measure,
    /// What one unit of it adds to the sum. This is a whole number.
    worth: Number,
    /// The bounds that the argument uses.
    used: Bounds,
    /// The item's bounds as written, less what the givens put on it.
    written: Bounds,
}

impl Share {
    fn new(model: &Model, term: &Term, given: u64) -> Self {
        let unit = match term.measure {
            Measure::Weight => model.weight(term.item, 1),
            Measure::Options | Measure::Uncoloured => Number::ONE,
        };
        let amount = |units: u64| &Number::from(i128::from(units)) * &unit;
        let used = Bounds {
            min: amount(term.min),
            max: (term.max != UNBOUNDED).then(|| amount(term.max)),
        };
        let written = match model.bounds(term.item) {
            Some(bounds) if term.measure == Measure::Weight => Bounds {
                min: (&bounds.min - &amount(given)).max(Number::ZERO),
                max: bounds.max.map(|max| &max - &amount(given)),
            },
            _ => used.clone(),
        };
        Self {
            item: term.item,
            measure: term.measure,
            worth: &Number::from(term.factor.abs()) / &unit,
            used,
            written,
        }
    }
}

/// Reads the floor or the ceiling of some bounds.
type End = fn(&Bounds) -> &Number;

fn floor(bounds: &Bounds) -> &Number {
    &bounds.min
}

fn ceiling(bounds: &Bounds) -> &Number {
    let max = bounds.max.as_ref();
    max.expect("an argument uses only the ceilings that are there")
}

/// Shares that are added up, in a unit that the whole argument has in common.
struct Side<'a> {
    model: &'a Model,
    shares: &'a [Share],
    unit: &'a Number,
}

impl Side<'_> {
    fn items(&self) -> Vec<ItemId> {
        let items = IndexSet::<ItemId>::from_iter(self.shares.iter().map(|share| share.item));
        items.into_iter().collect()
    }

    /// The ending of a verb of which the side is the subject.
    fn ending(&self) -> &'static str {
        let all = self.items();
        let subjects = match own_items(self.model, &all).len() {
            0 => rules::behind(self.model, &all).len(),
            items => items,
        };
        if subjects == 1 { "s" } else { "" }
    }

    fn total(&self, amount: impl Fn(&Share) -> &Number) -> Number {
        let add = |sum: Number, share: &Share| &sum + &(&share.worth * amount(share));
        &self.shares.iter().fold(Number::ZERO, add) / self.unit
    }

    /// A few items by name, many as "31 `guest` items", and rules by their number.
    fn subject(&self) -> String {
        let all = self.items();
        let ids = own_items(self.model, &all);
        let rules = rules::behind(self.model, &all).len() as u64;
        let named = match ids.len() {
            0 => return plural(rules, "rule"),
            1..=MOST_IN_HEADLINE => items(self.model, &ids),
            _ => format!("{} items", self.families(&ids)),
        };
        match rules {
            0 => named,
            _ => format!("{named}, with {},", plural(rules, "rule")),
        }
    }

    fn families(&self, ids: &[ItemId]) -> String {
        let mut families = IndexMap::<Family, u64>::new();
        for &item in ids {
            *families.entry(family(self.model, item)).or_default() += 1;
        }
        let counted = families.into_iter().map(|(family, count)| match family {
            Family::Items(name) if !name.is_empty() => format!("{} `{name}`", grouped(count)),
            _ => grouped(count),
        });
        listing(counted, MOST_IN_HEADLINE)
    }

    /// The items, with what each counts for.
    fn breakdown(&self) -> String {
        let mut alike = IndexMap::<(Number, Measure), Vec<ItemId>>::new();
        for share in self.shares {
            let key = (&share.worth / self.unit, share.measure);
            alike.entry(key).or_default().push(share.item);
        }
        let rest = alike.split_off(alike.len().min(MOST_FACTORS));
        let spell = |((times, measure), ids): ((Number, Measure), Vec<ItemId>)| {
            let what = match measure {
                Measure::Weight => "",
                Measure::Options => "the number of options on ",
                Measure::Uncoloured => "the uncoloured uses of ",
            };
            let names = items(self.model, &ids);
            match ids.len() {
                _ if times == Number::ONE => format!("{what}{names}"),
                1 => format!("{what}{names}, counted {times} times"),
                _ => format!("{what}{names}, each counted {times} times"),
            }
        };
        let mut parts = Vec::from_iter(alike.into_iter().map(spell));
        if !rest.is_empty() {
            let rest = Vec::from_iter(rest.into_values().flatten());
            parts.push(format!("with other factors, {}", items(self.model, &rest)));
        }
        parts.join("; ")
    }

    fn tints(&self, is_room: bool) -> impl Iterator<Item = (ItemId, Tint)> {
        self.shares.iter().map(move |share| {
            let times = &share.worth / self.unit;
            (share.item, Tint { is_room, times })
        })
    }

    /// Why some of the bounds at this end are not the ones that the user wrote.
    fn adjustments(&self, end: End, limit: &str) -> impl Iterator<Item = String> {
        let note = move |share: &Share| {
            let name = self.model.item_name(share.item);
            let used = end(&share.used);
            let written = end(&share.written);
            match share.measure {
                Measure::Options => Some(format!(
                    "by their weights, the options on {name} number {limit} {used}"
                )),
                _ => (used != written).then(|| {
                    format!("{name} counts as {used}, since its weights cannot add up to {written}")
                }),
            }
        };
        self.shares.iter().filter_map(note).take(MOST_ADJUSTMENTS)
    }
}

/// The worth that all the shares have, if they are counted alike.
fn common_worth(shares: &[Share]) -> Option<&Number> {
    let first = shares.first()?;
    let is_alike = |share: &Share| share.worth == first.worth && share.measure == first.measure;
    shares.iter().all(is_alike).then_some(&first.worth)
}

/// The largest unit in which every share is counted a whole number of times.
fn whole_unit<'a>(shares: impl IntoIterator<Item = &'a Share>) -> Number {
    let divide = |unit: BigInt, share: &Share| unit.gcd(share.worth.ratio().numer());
    shares.into_iter().fold(BigInt::ZERO, divide).into()
}

/// `None` for a count of one rule alone, which says no more than the rule does.
pub fn describe(model: &Model, count: &Count) -> Option<Described> {
    let matrix = &*model.problem.matrix;
    let terms = &count.argument.terms;
    if matches!(terms[..], [only] if model.rule_of(only.item).is_some()) {
        return None;
    }
    let mut given = FxHashMap::<ItemId, u64>::default();
    for entry in count.core.given.iter().flat_map(|&it| matrix.entries(it)) {
        *given.entry(entry.item).or_default() += entry.weight();
    }
    let shares = |sign: i64| -> Vec<Share> {
        let side = terms.iter().filter(|term| term.factor.signum() == sign);
        side.map(|term| Share::new(model, term, given.get(&term.item).copied().unwrap_or(0)))
            .collect()
    };
    let added = shares(1);
    let subtracted = shares(-1);
    let every_option = match count.ruled_out.is_empty() && count.core.given.is_empty() {
        true => "every option",
        false => "every option that is left",
    };
    let Described {
        mut words,
        is_plain,
    } = match count.argument.conclusion {
        Conclusion::Shortage { surplus } => {
            shortage(model, &added, &subtracted, surplus, every_option)
        }
        Conclusion::Remainder { modulus } => remainder(model, &added, modulus, every_option),
    };
    if !count.core.given.is_empty() {
        let givens = Vec::from_iter(count.core.given.iter().copied());
        let givens = options(model, &givens);
        words = words.note(format!(
            "the counts are of what these givens leave: {givens}"
        ));
    }
    words = tell_ruled_out(words, model, &count.core, &count.ruled_out);
    for side in [&added, &subtracted] {
        let items = IndexSet::<ItemId>::from_iter(side.iter().map(|share| share.item));
        words = label_items(words, model, &Vec::from_iter(items));
    }
    let is_plain = is_plain && (count.core.given.len() <= FEW_GIVENS || terms.len() <= FEW_ITEMS);
    Some(Described { words, is_plain })
}

/// Counts in the user's own weights where one side has them, such as hours, so that a shift may
/// count 7.5 times. Otherwise every item counts a whole number of times.
fn shortage_unit(model: &Model, needed: &[Share], offered: &[Share]) -> Number {
    let all = || needed.iter().chain(offered);
    let has_fractions = |share: &Share| {
        share.measure == Measure::Weight && model.weight(share.item, 1) != Number::ONE
    };
    let own_unit = |side: &[Share]| {
        let unit = common_worth(side).filter(|_| side.iter().any(has_fractions))?;
        let is_decimal = |share: &Share| (&share.worth / unit).decimal_places().is_some();
        all().all(is_decimal).then(|| unit.clone())
    };
    (own_unit(offered).or_else(|| own_unit(needed))).unwrap_or_else(|| whole_unit(all()))
}

fn shortage(
    model: &Model,
    needed: &[Share],
    offered: &[Share],
    surplus: i128,
    every_option: &str,
) -> Described {
    let is_plain = common_worth(offered).is_some() || common_worth(needed).is_some();
    let unit = &shortage_unit(model, needed, offered);
    let [demand, supply] = [needed, offered].map(|shares| Side {
        model,
        shares,
        unit,
    });
    let need = demand.total(|share| floor(&share.used));
    let room = supply.total(|share| ceiling(&share.used));
    let surplus = &Number::from(surplus) / unit;
    let most = &room + &surplus;
    let limit = if offered.is_empty() {
        format!("the options can give only {most}")
    } else if surplus == Number::ZERO {
        format!(
            "{} leave{} room for only {room}",
            supply.subject(),
            supply.ending()
        )
    } else {
        format!(
            "within {} the options can give only {most}",
            supply.subject()
        )
    };
    let subject = demand.subject();
    let mut words = unsolvable(format!(
        "{subject} need{} {need} in all, and {limit}",
        demand.ending()
    ))
    .note(format!("needed by {}", demand.breakdown()));
    if !offered.is_empty() {
        let exception = match surplus == Number::ZERO {
            true => String::new(),
            false => format!(", but for {surplus} in all, which adds to the room of {room}"),
        };
        words = words.note(format!("room in {}", supply.breakdown())).note(format!(
            "{every_option} takes at least as much of that room as it meets of the need{exception}"
        ));
    }
    words.notes.extend(demand.adjustments(floor, "at least"));
    words.notes.extend(supply.adjustments(ceiling, "at most"));
    let tints = Vec::from_iter(demand.tints(false).chain(supply.tints(true)));
    words.notes.extend(board::map(model, &tints, "needed"));
    let help = format!(
        "make room for {} more, or ask for that much less",
        &need - &most
    );
    Described {
        words: words.help(help),
        is_plain,
    }
}

fn remainder(model: &Model, shares: &[Share], modulus: u128, every_option: &str) -> Described {
    let is_plain = common_worth(shares).is_some() && shares[0].measure == Measure::Weight;
    let unit = &whole_unit(shares);
    let sum = Side {
        model,
        shares,
        unit,
    };
    let step = &Number::from(BigInt::from(modulus)) / unit;
    let mut least = sum.total(|share| floor(&share.written));
    let mut most = sum.total(|share| ceiling(&share.written));
    let needs_rounding = &(&least / &step).ceil() * &step <= most;
    if needs_rounding {
        least = sum.total(|share| floor(&share.used));
        most = sum.total(|share| ceiling(&share.used));
    }
    let total = match least == most {
        true => least.to_string(),
        false => format!("between {least} and {most}"),
    };
    let mut words = unsolvable(format!(
        "{every_option} adds a multiple of {step} to {}{}, which must add up to {total}",
        sum.subject(),
        if is_plain { "" } else { ", counted as below" }
    ))
    .note(format!("adding {}", sum.breakdown()));
    if needs_rounding || shares.iter().any(|it| it.measure == Measure::Options) {
        words.notes.extend(sum.adjustments(floor, "at least"));
        words.notes.extend(sum.adjustments(ceiling, "at most"));
    }
    let tints = Vec::from_iter(sum.tints(false));
    words.notes.extend(board::map(model, &tints, "added"));
    Described {
        words: words
            .help("change the number of items or their bounds, or add an option of another size"),
        is_plain,
    }
}
