//! Branch and bound for plain covers, with a few subgradient steps at each node.
//!
//! Each node is a repacked form of its own. Prices are integers, so its bounds are exact.

use super::workers::{Forest, Searched};
use crate::control::Budget;
use crate::matrix::{Cost, OptionId};
use crate::search::linear::LinearForm;
use crate::search::symmetry::Branch;

const DROPPED: u16 = u16::MAX;

/// A step goes this share of the way to its target, and less after each that fails.
const FIRST_PACE: f32 = 0.3;
const SLOWING: f32 = 0.93;
const MOMENTUM: f32 = 0.7;
const STEPS: usize = 30;
const STEPS_ON_TRIAL: usize = 10;
const USAGE_MEMORY: f32 = 0.9;

#[derive(Clone, Copy)]
struct Column {
    option: OptionId,
    /// In fine units, like the prices.
    cost: i32,
    end: u32,
}

#[derive(Clone, Default)]
pub struct Node {
    columns: Vec<Column>,
    items: Vec<u16>,
    prices: Vec<i32>,
    taken: Vec<OptionId>,
    /// The cost of `taken`, and a bound on the whole, in fine units.
    spent: i64,
    bound: i64,
    depth: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Open,
    Taken,
    Left,
}

impl Node {
    #[inline]
    fn each(&self) -> impl Iterator<Item = (Column, &[u16])> {
        let mut start = 0;
        self.columns.iter().map(move |&column| {
            (
                column,
                &self.items
                    [std::mem::replace(&mut start, column.end as usize)..column.end as usize],
            )
        })
    }

    /// The node that is left once the fates hold, and any item's last option is taken too.
    fn child(&self, fates: &mut [Fate]) -> Option<Self> {
        let mut supplies = vec![0u32; self.prices.len()];
        for ((_, items), _) in self
            .each()
            .zip(&*fates)
            .filter(|(_, fate)| **fate != Fate::Left)
        {
            items
                .iter()
                .for_each(|&item| supplies[usize::from(item)] += 1);
        }
        let mut child = Self {
            taken: self.taken.clone(),
            spent: self.spent,
            bound: self.bound,
            depth: self.depth + 1,
            ..Self::default()
        };
        let mut places = vec![0; supplies.len()];
        let has_lone = supplies.contains(&1);
        (!supplies.contains(&0)).then_some(())?;
        for ((column, items), fate) in self.each().zip(&mut *fates) {
            if *fate == Fate::Taken
                || has_lone
                    && *fate == Fate::Open
                    && items.iter().any(|&item| supplies[usize::from(item)] == 1)
            {
                *fate = Fate::Taken;
                child.spent += i64::from(column.cost);
                child.taken.push(column.option);
                items
                    .iter()
                    .for_each(|&item| places[usize::from(item)] = DROPPED);
            }
        }
        for (place, &price) in places
            .iter_mut()
            .zip(&self.prices)
            .filter(|(place, _)| **place != DROPPED)
        {
            *place = child.prices.len() as u16;
            child.prices.push(price);
        }
        child.items.resize(self.items.len() + 1, 0);
        let mut end = 0;
        for ((column, items), _) in self
            .each()
            .zip(&*fates)
            .filter(|(_, fate)| **fate == Fate::Open)
        {
            let start = end;
            for &item in items {
                child.items[end] = places[usize::from(item)];
                end += usize::from(places[usize::from(item)] != DROPPED);
            }
            child.columns.extend((end > start).then_some(Column {
                end: end as u32,
                ..column
            }));
        }
        child.items.truncate(end);
        Some(child)
    }
}

#[derive(Clone)]
pub struct LagrangianTree {
    /// Fine units in the granule that divides all costs.
    fineness: i64,
    granule: Cost,
    dearest: i32,
    open: Vec<Node>,
}

/// What the steps at one node have found.
struct Priced {
    value: i64,
    reduced: Vec<i32>,
    /// How often each option had a negative reduced cost lately.
    usage: Vec<f32>,
}

impl LagrangianTree {
    /// `None` unless the form is a plain cover whose costs fit the integers.
    pub fn new(form: &LinearForm, granule: Cost, prices: &[f64]) -> Option<Self> {
        (form.is_covering()
            && form.demands.iter().all(|demand| demand.min == 1)
            && form.item_count() < DROPPED.into())
        .then_some(())?;
        let longest = form
            .options()
            .map(|option| form.items_of.ids(option).len())
            .max()?;
        let dearest = form.costs.iter().max()? / granule;
        let fineness = Some((1 << 30) / dearest.checked_mul(longest as Cost + 1)?)
            .filter(|&fineness| fineness >= 1)?
            .min(1 << 20);
        (dearest * fineness > 1 << 12).then_some(())?;
        let dearest = (dearest * fineness) as i32;
        let mut root = Node::default();
        root.prices.extend(
            prices
                .iter()
                .map(|price| ((price * fineness as f64 / granule as f64) as i32).clamp(0, dearest)),
        );
        for option in form.options() {
            root.items
                .extend(form.items_of.ids(option).iter().map(|&item| item as u16));
            root.columns.push(Column {
                option,
                cost: (form.cost(option) / granule * fineness) as i32,
                end: root.items.len() as u32,
            });
        }
        Some(Self {
            fineness: fineness as i64,
            granule,
            dearest,
            open: vec![root],
        })
    }

    /// Raises the node's prices towards a value above `room`, and keeps the best.
    fn price(&self, node: &mut Node, room: i64, budget: &mut Budget) -> Priced {
        let items = node.prices.len();
        let options = node.columns.len();
        let mut best = Priced {
            value: i64::MIN,
            reduced: vec![0; options],
            usage: vec![0.0; options],
        };
        let mut prices = node.prices.clone();
        let mut reduced = vec![0; options];
        let mut slacks = vec![0i32; items];
        let mut direction = vec![0f32; items];
        let target = room + self.fineness * 3 / 10 + room / 500;
        let mut pace = FIRST_PACE;
        let mut first = 0;
        for step in 0..STEPS {
            let mut value: i64 = prices.iter().map(|&price| i64::from(price)).sum();
            slacks.fill(1);
            for (((column, items), reduced), usage) in
                node.each().zip(&mut reduced).zip(&mut best.usage)
            {
                *reduced = items
                    .iter()
                    .fold(column.cost, |rest, &item| rest - prices[usize::from(item)]);
                *usage *= USAGE_MEMORY;
                if *reduced < 0 {
                    value += i64::from(*reduced);
                    *usage += 1.0;
                    items
                        .iter()
                        .for_each(|&item| slacks[usize::from(item)] -= 1);
                }
            }
            budget.charge(node.items.len() / 2 + 4 * options + 2 * items + 40);
            if value > best.value {
                best.value = value;
                best.reduced.clone_from(&reduced);
                node.prices.clone_from(&prices);
            } else {
                pace *= SLOWING;
            }
            first = if step == 0 { value } else { first };
            // Where the gap is closing too slowly, more steps would be wasted.
            if value > room || step == STEPS_ON_TRIAL && (best.value - first) * 8 < room - first {
                break;
            }
            let mut length = 1e-3;
            let keep = if step == 0 { 0.0 } else { MOMENTUM };
            for ((direction, &slack), &price) in direction.iter_mut().zip(&slacks).zip(&prices) {
                *direction = keep * *direction + (1.0 - keep) * slack as f32;
                *direction = if price == 0 {
                    direction.max(0.0)
                } else {
                    *direction
                };
                length += (*direction * *direction) as f64;
            }
            let stride = pace * (target - best.value) as f32 / length as f32;
            for (price, direction) in prices.iter_mut().zip(&direction) {
                *price =
                    (*price as f32 + stride * direction).clamp(0.0, self.dearest as f32) as i32;
            }
        }
        best
    }
}

impl Forest for LagrangianTree {
    type Node = Node;

    fn open(&mut self) -> &mut Vec<Node> {
        &mut self.open
    }

    fn outline(&self) -> impl Iterator<Item = (Cost, usize)> {
        let granules = |node: &Node| (node.bound + self.fineness - 1).div_euclid(self.fineness);
        self.open
            .iter()
            .map(move |node| (Cost::from(granules(node)) * self.granule, node.depth))
    }

    fn open_branch(&mut self, root: &Node, branch: &Branch, depth: usize) {
        let mut fates = vec![Fate::Open; root.columns.len()];
        for (options, fate) in [(&branch.taken, Fate::Taken), (&branch.left, Fate::Left)] {
            options.iter().for_each(|&it| fates[it as usize] = fate);
        }
        let child = root.child(&mut fates);
        self.open.extend(child.map(|node| Node { depth, ..node }));
    }

    fn search(&mut self, ceiling: Cost, budget: &mut Budget) -> Searched {
        let mut searched = Searched::default();
        let mut ceiling =
            ceiling.div_euclid(self.granule).clamp(-1, 1 << 40) as i64 * self.fineness;
        while !budget.is_spent()
            && let Some(mut node) = self.open.pop()
        {
            searched.nodes += 1;
            budget.charge(600 + 5 * node.items.len());
            let room = ceiling - node.spent;
            if node.bound > ceiling || room < 0 {
                continue;
            }
            if node.prices.is_empty() {
                ceiling = node.spent - self.fineness;
                searched.cover = Some(node.taken);
                continue;
            }
            let Priced {
                value,
                reduced,
                usage,
            } = self.price(&mut node, room, budget);
            if value > room {
                continue;
            }
            node.bound = node.bound.max(node.spent + value);
            let fate = |&reduced: &i32| match i64::from(reduced) {
                reduced if reduced > room - value => Fate::Left,
                reduced if -reduced > room - value => Fate::Taken,
                _ => Fate::Open,
            };
            let mut fates = Vec::from_iter(reduced.iter().map(fate));
            let most = usage.iter().fold(5f32, |most, &usage| most.max(usage));

            let merit = |at: usize| {
                let share = usage[at] / most;
                (
                    (share * (1.0 - share) + 1e-3) * node.columns[at].cost as f32,
                    at,
                )
            };
            let chosen = (0..fates.len())
                .filter(|&at| fates[at] == Fate::Open)
                .map(merit)
                .max_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((_, at)) = chosen {
                let mut without = fates.clone();
                without[at] = Fate::Left;
                fates[at] = Fate::Taken;
                self.open.extend(node.child(&mut without));
            }
            self.open.extend(node.child(&mut fates));
        }
        searched
    }
}
