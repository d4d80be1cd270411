//! Min-cost flow, for a form in which each option joins an item of one side to one of the other.
//!
//! Such a form is an assignment, and its relaxation has a whole optimum. Each option is an arc, and
//! each item's total flows from or to a hub. The flow starts out cheapest but unbalanced, and each
//! step sends one unit along a shortest path, with potentials that keep all reduced costs at or
//! above zero. The last potentials are prices, and their certificate proves the cover best.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Blackboard, Findings, Turn, Worker};
use crate::control::Budget;
use crate::matrix::{Lists, OptionId};
use crate::search::linear::{Domain, LinearForm};
use crate::search::optimise::certificate::Certificate;

/// Sums of such costs along any path are still exact as floating-point prices.
const DEAREST: i128 = 1 << 32;
const FAR: i64 = i64::MAX;

#[derive(Clone, Copy)]
struct Arc {
    from: u32,
    to: u32,
    cost: i64,
    flow: i64,
    least: i64,
    most: i64,
    option: Option<OptionId>,
}

/// The nodes are the items, and then the hub.
pub struct Flow {
    is_source: Vec<bool>,
    /// In the order of their first nodes, and where each node's start.
    arcs: Vec<Arc>,
    starts: Vec<usize>,
    /// For each node, the arcs into it whose flow can fall.
    returns: Vec<Vec<u32>>,
    potentials: Vec<i64>,
    excesses: Vec<i64>,
    /// No node before this one has an excess.
    next: usize,
    distances: Vec<i64>,
    /// The arc by which each node was reached.
    entrances: Vec<u32>,
    is_over: bool,
}

/// Puts the items on two sides so that no option has two of one side, if that can be done.
fn sides(items_of: &Lists, options_of: &Lists) -> Option<Vec<bool>> {
    let mut sides = vec![None; options_of.len()];
    for first in 0..sides.len() {
        let mut reached = Vec::from_iter(sides[first].is_none().then_some((first, true)));
        while let Some((item, side)) = reached.pop() {
            if let Some(known) = sides[item].replace(side) {
                (known == side).then_some(())?;
                continue;
            }
            let others = options_of
                .ids(item as u32)
                .iter()
                .flat_map(|&option| items_of.ids(option));
            let others = others
                .map(|&other| other as usize)
                .filter(|&other| other != item);
            reached.extend(
                others
                    .filter(|&other| sides[other] != Some(!side))
                    .map(|other| (other, !side)),
            );
        }
    }
    sides.into_iter().collect()
}

impl Flow {
    /// `None` unless the form is an assignment.
    pub fn new(form: &LinearForm) -> Option<Self> {
        let is_arc = |option| {
            (1..=2).contains(&form.items_of.ids(option).len()) && form.cost(option).abs() < DEAREST
        };
        (form.items_of.is_plain() && form.options().all(is_arc)).then_some(())?;
        let nodes = form.item_count() + 1;
        Some(Self {
            is_source: sides(&form.items_of, &form.options_of)?,
            arcs: Vec::new(),
            starts: Vec::new(),
            returns: vec![Vec::new(); nodes],
            potentials: vec![0; nodes],
            excesses: vec![0; nodes],
            next: 0,
            distances: vec![FAR; nodes],
            entrances: vec![0; nodes],
            is_over: false,
        })
    }

    fn add_arc(&mut self, arc: Arc) {
        self.excesses[arc.from as usize] -= arc.flow;
        self.excesses[arc.to as usize] += arc.flow;
        self.returns[arc.to as usize]
            .extend((arc.flow > arc.least).then_some(self.arcs.len() as u32));
        self.arcs.push(arc);
    }

    /// Each source takes its cheapest options, at the potential that makes just those pay.
    fn build(&mut self, form: &LinearForm) {
        let hub = form.item_count() as u32;
        let is_source = self.is_source.clone();
        let arc = |from, option: OptionId| Arc {
            from,
            to: form
                .items_of
                .ids(option)
                .iter()
                .copied()
                .find(|&it| it != from)
                .unwrap_or(hub),
            cost: form.cost(option) as i64,
            flow: 0,
            least: 0,
            most: 1,
            option: Some(option),
        };
        let total = |from, to, item, flow: i64| {
            let (least, most) = form.demand(item).range();
            Arc {
                from,
                to,
                cost: 0,
                flow: flow.clamp(least, most),
                least,
                most,
                option: None,
            }
        };
        let mut totals = Vec::new();
        for item in form.items() {
            self.starts.push(self.arcs.len());
            if !is_source[item as usize] {
                totals.push(self.arcs.len());
                self.add_arc(total(item, hub, item, 0));
                continue;
            }
            let mut arcs =
                Vec::from_iter(form.options_of.ids(item).iter().map(|&it| arc(item, it)));
            arcs.sort_by_key(|arc| arc.cost);
            let gains = arcs.partition_point(|arc| arc.cost < 0);
            let taken = total(hub, item, item, gains as i64).flow as usize;
            if taken != gains {
                self.potentials[item as usize] =
                    -arcs[if taken > gains { taken - 1 } else { taken }].cost;
            }
            arcs[..taken].iter_mut().for_each(|arc| arc.flow = 1);
            arcs.into_iter().for_each(|arc| self.add_arc(arc));
        }
        self.starts.push(self.arcs.len());
        for item in form.items() {
            if is_source[item as usize] {
                self.add_arc(total(hub, item, item, -self.excesses[item as usize]));
                continue;
            }
            for &option in form
                .options_of
                .ids(item)
                .iter()
                .filter(|&&it| form.items_of.ids(it).len() == 1)
            {
                self.add_arc(Arc {
                    flow: (form.cost(option) < 0).into(),
                    ..arc(hub, option)
                });
            }
        }
        self.starts.push(self.arcs.len());
        for at in totals {
            let Arc {
                from, flow, most, ..
            } = self.arcs[at];
            self.send(
                at as u32,
                self.excesses[from as usize].clamp(0, most - flow),
            );
        }
    }

    fn send(&mut self, at: u32, amount: i64) {
        let arc = &mut self.arcs[at as usize];
        let returns = &mut self.returns[arc.to as usize];
        returns.retain(|&other| other != at);
        arc.flow += amount;
        debug_assert!((arc.least..=arc.most).contains(&arc.flow));
        returns.extend((arc.flow > arc.least).then_some(at));
        self.excesses[arc.from as usize] -= amount;
        self.excesses[arc.to as usize] += amount;
    }

    /// Sends a unit from `start` to the nearest node that is short. False if there is none.
    fn augment(&mut self, start: usize, budget: &mut Budget) -> bool {
        let mut heap = BinaryHeap::from([Reverse((0, true, start))]);
        let mut reached = vec![start];
        self.distances[start] = 0;
        // Nothing further than the nearest short node that has been seen matters.
        let mut horizon = FAR;
        let end = loop {
            let Some(Reverse((distance, is_full, node))) = heap.pop() else {
                return false;
            };
            if !is_full {
                break node;
            }
            if distance > self.distances[node] {
                continue;
            }
            let mut out = self.starts[node]..self.starts[node + 1];
            if self.is_source.get(node) == Some(&true) {
                // Its arcs are in order of cost, and lead to nodes whose potentials are at most 0.
                let base = distance + self.potentials[node];
                out.end = out.start
                    + self.arcs[out.clone()].partition_point(|arc| base + arc.cost < horizon);
            }
            budget.charge(100 + 4 * (out.len() + self.returns[node].len()));
            let forward = out
                .clone()
                .zip(&self.arcs[out])
                .filter(|(_, arc)| arc.flow < arc.most);
            let forward = forward.map(|(at, arc)| (at as u32, arc.to, arc.cost));
            let back = |&at: &u32| {
                (
                    at,
                    self.arcs[at as usize].from,
                    -self.arcs[at as usize].cost,
                )
            };
            forward
                .chain(self.returns[node].iter().map(back))
                .for_each(|(at, other, cost)| {
                    let other = other as usize;
                    let further = distance + cost + self.potentials[node] - self.potentials[other];
                    debug_assert!(further >= distance, "no reduced cost is negative");
                    if further < self.distances[other].min(horizon) {
                        reached.extend((self.distances[other] == FAR).then_some(other));
                        self.distances[other] = further;
                        self.entrances[other] = at;
                        let is_full = self.excesses[other] >= 0;
                        horizon = if is_full { horizon } else { further };
                        heap.push(Reverse((further, is_full, other)));
                    }
                });
        };
        budget.charge(30 * reached.len());
        for node in reached {
            let distance = std::mem::replace(&mut self.distances[node], FAR);
            self.potentials[node] += (distance - horizon).min(0);
        }
        let mut node = end;
        while node != start {
            let at = self.entrances[node];
            let Arc { from, to, .. } = self.arcs[at as usize];
            let is_forward = to as usize == node;
            self.send(at, if is_forward { 1 } else { -1 });
            node = if is_forward { from } else { to } as usize;
        }
        true
    }

    fn prices(&self) -> Vec<f64> {
        let hub = self.potentials[self.is_source.len()];
        let items = self.potentials.iter().zip(&self.is_source);
        items
            .map(|(own, &is_source)| if is_source { hub - own } else { own - hub } as f64)
            .collect()
    }
}

impl Worker for Flow {
    fn share(&self, _: &Blackboard, _: f64) -> f64 {
        if self.is_over { 0.0 } else { f64::INFINITY }
    }

    fn step(&mut self, board: &Blackboard, turn: &mut Turn) -> Findings {
        let form = board.form();
        if self.arcs.is_empty() {
            self.build(form);
            turn.budget.charge(20 * form.size());
        }
        while !self.is_over && !turn.budget.is_spent() {
            match self.excesses.get(self.next) {
                // With no path there is no cover, which the counting arguments will show.
                Some(1..) => self.is_over = !self.augment(self.next, &mut turn.budget),
                Some(_) => self.next += 1,
                None => {
                    self.is_over = true;
                    let used = self.arcs.iter().filter(|arc| arc.flow > 0);
                    let certificate =
                        Certificate::new(form, &Domain::new(form), board.scale, &self.prices());
                    return Findings {
                        bound: Some(certificate.bound()),
                        ..board.found(Some(used.filter_map(|arc| arc.option).collect()))
                    };
                }
            }
        }
        Findings::default()
    }
}
