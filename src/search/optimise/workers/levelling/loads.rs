//! Finds the loads of a min-max or max-min goal, and the jobs that can move between them.

use crate::matrix::{Cost, ItemId, OptionId};
use crate::search::linear::LinearForm;

/// A cost with more options than this is no number in binary.
const MOST_BITS: usize = 64;

/// One way to do a job: an option that adds to one load.
#[derive(Clone, Copy)]
pub struct Place {
    pub option: OptionId,
    pub load: usize,
    /// Negative where the least load is to be large.
    pub weight: i64,
}

pub struct Loads {
    /// The options that spell the cost, each with whether it is better taken. The dearest is first.
    pub bits: Vec<(OptionId, bool)>,
    pub items: Vec<ItemId>,
    /// 1 if the loads have ceilings, and -1 if they have floors.
    pub sign: i64,
    /// The places of each exactly-once item whose options all add to loads, in order of load.
    pub jobs: Vec<Vec<Place>>,
    /// The rows that have bits, which can be met again once the jobs are placed.
    pub has_bits: Vec<bool>,
}

impl Loads {
    pub fn new(form: &LinearForm) -> Option<Self> {
        let costed = form.costs.iter().filter(|&&cost| cost != 0);
        (costed.count() <= MOST_BITS).then_some(())?;
        let pressures = pressures(form);
        let pressure = |option: OptionId| pressures[option as usize];
        let mut bits = Vec::from_iter(form.options().filter(|&option| pressure(option) != 0));
        bits.sort_by_key(|&option| -pressure(option).abs());

        let mut has_bits = vec![false; form.item_count()];
        let mut ceilings = Vec::new();
        let mut floors = Vec::new();
        for &bit in &bits {
            for &item in form.items_of.ids(bit) {
                if is_choice(form, item) || std::mem::replace(&mut has_bits[item as usize], true) {
                    continue;
                }
                match pressure(bit) < 0 {
                    true if form.demand(item).has_ceiling() => ceilings.push(item),
                    false if form.demand(item).min > 0 => floors.push(item),
                    _ => {}
                }
            }
        }
        let (sign, mut loads) = match ceilings.len() >= floors.len() {
            true => (1, ceilings),
            false => (-1, floors),
        };
        loads.sort_unstable();
        let jobs = Self::jobs(form, &loads, sign, &pressures);
        (!jobs.is_empty()).then(|| Self {
            bits: Vec::from_iter(bits.iter().map(|&bit| (bit, pressure(bit) < 0))),
            items: loads,
            sign,
            jobs,
            has_bits,
        })
    }

    /// No option is in two jobs.
    fn jobs(form: &LinearForm, loads: &[ItemId], sign: i64, pressures: &[Cost]) -> Vec<Vec<Place>> {
        let mut is_free = Vec::from_iter(pressures.iter().map(|&pressure| pressure == 0));
        let mut jobs = Vec::new();
        for item in form.items().filter(|&item| is_choice(form, item)) {
            let place = |&option: &OptionId| {
                let mut places = form.items_of.weights(option).filter_map(|(item, weight)| {
                    Some(Place {
                        option,
                        load: loads.binary_search(&item).ok()?,
                        weight: sign * weight,
                    })
                });
                let first = places.next();
                first.filter(|_| is_free[option as usize] && places.next().is_none())
            };
            let places: Option<Vec<Place>> = form.options_of.ids(item).iter().map(place).collect();
            let Some(mut places) = places else { continue };
            places.sort_by_key(|place| place.load);
            if places.chunk_by(|a, b| a.load == b.load).count() > 1 {
                for place in &places {
                    is_free[place.option as usize] = false;
                }
                jobs.push(places);
            }
        }
        jobs
    }
}

/// How much more each option costs than going without it, which may mean taking its complement.
fn pressures(form: &LinearForm) -> Vec<Cost> {
    let mut pressures = form.costs.clone();
    for item in form.items().filter(|&item| is_choice(form, item)) {
        if let [one, other] = *form.options_of.ids(item) {
            pressures[one as usize] = form.cost(one) - form.cost(other);
            pressures[other as usize] = form.cost(other) - form.cost(one);
        }
    }
    pressures
}

fn is_choice(form: &LinearForm, item: ItemId) -> bool {
    let demand = form.demand(item);
    demand.range() == (1, 1) && demand.heaviest == 1
}
