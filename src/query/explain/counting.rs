//! A counting argument, together with everything that it takes for granted.
//!
//! The argument is found among the options that are left open. So it also rests on whatever rules
//! out the options that would break it. It is then worked out afresh with all else dropped, which
//! both checks the core and gives numbers that follow from the core alone.

use indexmap::IndexSet;
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::core::Core;
use super::settled::{Cause, Settled};
use crate::control::{MILLISECOND, Work};
use crate::matrix::{ItemId, OptionId};
use crate::model::Model;
use crate::search::Settings;
use crate::search::refute::{self, Argument, Conclusion, Measure, Term};
use crate::value::Number;

/// For each technique.
const WORK: Work = 100 * MILLISECOND;
/// No family is counted in finer parts of its unit than this.
const FINEST_UNIT: i128 = 1 << 20;

pub struct Count<'a> {
    pub argument: Argument,
    pub core: Core,
    /// The options that would break the argument, with what stops them.
    pub ruled_out: Vec<(OptionId, Cause<'a>)>,
}

/// Which settled options on the argument's items are taken to matter. The last always suffices.
#[derive(Clone, Copy)]
enum Suspects {
    /// Those that would upset the sum.
    Sum,
    /// Also those on an item with weights, whose bounds may have been rounded without them.
    Rounding,
    All,
}

pub fn find<'a>(model: &Model, settled: &'a Settled, settings: &Settings) -> Option<Count<'a>> {
    let places = families(model);
    let place = |item: ItemId| places[item as usize];
    let argument = refute::plainest(settled.problem, &settings.control, WORK, &place)?;
    let circles = [Suspects::Sum, Suspects::Rounding, Suspects::All];
    circles
        .into_iter()
        .find_map(|suspects| isolate(model, settled, &argument, suspects))
}

/// The core of a count that may run through helpers, and so cannot be told.
pub fn core_with_helpers(model: &Model, settings: &Settings) -> Option<Core> {
    let settled = Settled::new(&model.problem).ok()?;
    Some(find(model, &settled, settings)?.core)
}

/// Each item's family, and the factor that puts its weights in the finest unit of that family.
fn families(model: &Model) -> Vec<(usize, i64)> {
    let mut names = IndexSet::new();
    let mut finest = Vec::new();
    let mut members = Vec::new();
    for item in 0..model.problem.matrix.item_count() as ItemId {
        let (family, _) = names.insert_full(super::phrases::family(model, item));
        let parts = (&Number::ONE / &model.weight(item, 1)).to_i128();
        let parts = parts.unwrap_or(1).min(FINEST_UNIT);
        finest.resize(names.len(), 1);
        finest[family] = parts.lcm(&finest[family]).min(FINEST_UNIT);
        members.push((family, parts));
    }
    let place = |(family, parts): (usize, i128)| (family, (finest[family] / parts) as i64);
    members.into_iter().map(place).collect()
}

/// The argument within the core that these suspects make, if it holds there.
fn isolate<'a>(
    model: &Model,
    settled: &'a Settled,
    argument: &Argument,
    suspects: Suspects,
) -> Option<Count<'a>> {
    let matrix = &*settled.problem.matrix;
    let mut terms_on = FxHashMap::<ItemId, Vec<&Term>>::default();
    for term in &argument.terms {
        terms_on.entry(term.item).or_default().push(term);
    }
    let matters = |&option: &OptionId| {
        let mut uses = matrix.entries(option).flat_map(|entry| {
            let terms = terms_on.get(&entry.item).into_iter().flatten();
            terms.map(move |term| (term, term.amount(matrix, entry)))
        });
        let gains = uses.clone();
        let gain: i128 = gains
            .map(|(term, amount)| i128::from(term.factor) * i128::from(amount))
            .sum();
        let upsets_sum = match argument.conclusion {
            Conclusion::Shortage { .. } if settled.given.contains(&option) => gain != 0,
            Conclusion::Shortage { .. } => gain > 0,
            Conclusion::Remainder { modulus } => !gain.unsigned_abs().is_multiple_of(modulus),
        };
        upsets_sum
            || uses.any(|(term, amount)| match suspects {
                Suspects::Sum => false,
                Suspects::Rounding => {
                    term.measure == Measure::Options || !amount.is_multiple_of(term.divisor)
                }
                Suspects::All => true,
            })
    };
    let mut core = Core {
        items: argument.terms.iter().map(|term| term.item).collect(),
        given: settled.given.iter().copied().filter(matters).collect(),
        ..Core::default()
    };
    let ruled_out = matrix.options().filter(|&it| settled.is_ruled_out(it));
    let ruled_out = settled.blame(ruled_out.filter(matters), &mut core);
    Some(Count {
        argument: refute::rework(&core.alone(model), argument)?,
        core,
        ruled_out,
    })
}
