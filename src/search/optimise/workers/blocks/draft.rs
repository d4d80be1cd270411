//! Builds a block's diagram. It starts by allowing everything, and takes in one row at a time.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::diagram::{Diagram, Edge};
use crate::control::Budget;
use crate::matrix::{ItemId, OptionId};
use crate::search::linear::{Demand, LinearForm, Range};

/// Where a label leads that no path may take.
const NOWHERE: u32 = u32::MAX;
/// Stands for every total with which the row is sure to hold.
const SAFE: i64 = -1;
/// Rows within so many layers go in first, since they widen the diagram least.
const LONGEST_LOCAL: usize = 24;
const MOST_FOLDED_LABELS: usize = 64;
const WORK_PER_CELL: usize = 14;
const WORK_PER_LAYER: usize = 250;

struct Layer {
    /// The options that each label chooses.
    labels: Vec<Vec<OptionId>>,
    /// For each node and then each label, a node of the next layer.
    cells: Vec<u32>,
}

impl Layer {
    fn nodes(&self) -> std::slice::ChunksExact<'_, u32> {
        self.cells.chunks_exact(self.labels.len())
    }

    fn node(&self, node: u32) -> &[u32] {
        &self.cells[node as usize * self.labels.len()..][..self.labels.len()]
    }

    /// Drops the nodes that lead nowhere and merges those that are alike. Gives their new numbers.
    fn merge(&mut self) -> Vec<u32> {
        let mut numbers = FxHashMap::default();
        numbers.reserve(self.nodes().len());
        let mut cells = Vec::with_capacity(self.cells.len());
        let renumber = |node| {
            let count = numbers.len() as u32;
            match numbers.entry(node) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(_) if edges(node).next().is_none() => NOWHERE,
                Entry::Vacant(new) => {
                    cells.extend_from_slice(node);
                    *new.insert(count)
                }
            }
        };
        let renumbered = self.nodes().map(renumber).collect();
        self.cells = cells;
        renumbered
    }

    /// One layer that does the work of this and the next, if that takes fewer edges. So a helper
    /// joins the layer that settles it.
    fn folded(&self, next: &Self) -> Option<Self> {
        let mut pairs = FxHashMap::default();
        let mut steps = Vec::new();
        let apart = edges(&self.cells).count() + edges(&next.cells).count();
        for (from, node) in self.nodes().enumerate() {
            for (first, middle) in edges(node) {
                for (second, to) in edges(next.node(middle)) {
                    let count = pairs.len();
                    steps.push((from, *pairs.entry((first, second)).or_insert(count), to));
                }
            }
            if steps.len() >= apart || pairs.len() > MOST_FOLDED_LABELS {
                return None;
            }
        }
        // Later rows may make all the labels matter at every node.
        if pairs.len() > self.labels.len() + next.labels.len() - 1 {
            return None;
        }
        let mut labels = vec![Vec::new(); pairs.len()];
        for (&(first, second), &label) in &pairs {
            labels[label] = [&self.labels[first][..], &next.labels[second]].concat();
        }
        let mut cells = vec![NOWHERE; self.nodes().len() * labels.len()];
        for (from, label, to) in steps {
            cells[from * labels.len() + label] = to;
        }
        Some(Self { labels, cells })
    }
}

/// A node's labels that lead somewhere, and where.
fn edges(node: &[u32]) -> impl Iterator<Item = (usize, u32)> {
    let cells = node.iter().copied().enumerate();
    cells.filter(|&(_, to)| to != NOWHERE)
}

pub struct Draft<'a> {
    form: &'a LinearForm,
    layers: Vec<Layer>,
    layer_of: FxHashMap<OptionId, usize>,
    most_cells: usize,
}

impl<'a> Draft<'a> {
    /// Each layer chooses one option of its group, or none.
    pub fn new(form: &'a LinearForm, groups: &[&[OptionId]], most_cells: usize) -> Self {
        let layer = |group: &&[OptionId]| {
            let labels = group.iter().map(|&option| vec![option]);
            Layer {
                labels: labels.chain([Vec::new()]).collect(),
                cells: vec![0; group.len() + 1],
            }
        };
        let mut layer_of = FxHashMap::default();
        for (place, group) in groups.iter().enumerate() {
            layer_of.extend(group.iter().map(|&option| (option, place)));
        }
        Self {
            form,
            layers: groups.iter().map(layer).collect(),
            layer_of,
            most_cells,
        }
    }

    /// Whether the rows so far leave no path.
    pub fn is_empty(&self) -> bool {
        self.layers[0].cells.is_empty()
    }

    /// Takes in the rows that fit, and gives the others.
    pub fn take_in(&mut self, rows: &[ItemId], budget: &mut Budget) -> Vec<ItemId> {
        let (mut local, mut long): (Vec<ItemId>, Vec<ItemId>) = rows.iter().partition(|&&row| {
            let (first, last) = self.extent(row);
            last - first < LONGEST_LOCAL
        });
        local.sort_by_cached_key(|&row| {
            let (first, last) = self.extent(row);
            (last, last - first)
        });
        long.sort_by_key(|&row| {
            let demand = self.form.demand(row);
            let is_two_sided = demand.min > 0 && demand.has_ceiling();
            let limit = demand.max.min(demand.supply - demand.min);
            (!is_two_sided, limit / demand.heaviest)
        });
        let mut misfits = self.take_in_order(local, budget);
        if !self.is_empty() {
            self.fold(budget);
        }
        misfits.extend(self.take_in_order(long, budget));
        misfits
    }

    /// After a row that does not fit, none is tried: a small diagram then serves better than a full one.
    fn take_in_order(&mut self, mut rows: Vec<ItemId>, budget: &mut Budget) -> Vec<ItemId> {
        let mut is_full = false;
        rows.retain(|&row| {
            let (first, last) = self.extent(row);
            let is_tried =
                (!is_full || first == last) && !self.is_empty() && budget.control.check().is_ok();
            let fits = is_tried && self.intersect(row, budget).is_some();
            is_full |= !fits;
            !fits
        });
        rows
    }

    /// The first and the last layer of a row.
    fn extent(&self, row: ItemId) -> (usize, usize) {
        let layers = self.form.options_of.ids(row).iter();
        let layers = layers.map(|option| self.layer_of[option]);
        layers.fold((usize::MAX, 0), |(first, last), layer| {
            (first.min(layer), last.max(layer))
        })
    }

    fn fold(&mut self, budget: &mut Budget) {
        let mut places = Vec::new();
        for layer in std::mem::take(&mut self.layers) {
            budget.charge(WORK_PER_LAYER + WORK_PER_CELL * layer.cells.len());
            match self.layers.last().and_then(|last| last.folded(&layer)) {
                Some(both) => self.layers[places[places.len() - 1]] = both,
                None => self.layers.push(layer),
            }
            places.push(self.layers.len() - 1);
        }
        (self.layer_of.values_mut()).for_each(|layer| *layer = places[*layer]);
    }

    /// Leaves just the paths that meet the row. `None`, with no change, if that takes too many cells.
    fn intersect(&mut self, row: ItemId, budget: &mut Budget) -> Option<()> {
        let (first, last) = self.extent(row);
        let window = &self.layers[first..=last];
        let weight_of = FxHashMap::from_iter(self.form.options_of.weights(row));
        let weigh = |label: &Vec<OptionId>| label.iter().filter_map(|it| weight_of.get(it)).sum();
        let weights = window
            .iter()
            .map(|it| it.labels.iter().map(weigh).collect());
        let weights: Vec<Vec<i64>> = weights.collect();
        let cell_count = |layers: &[Layer]| layers.iter().map(|it| it.cells.len()).sum::<usize>();
        let spare = self.most_cells.saturating_sub(cell_count(&self.layers));
        let room = cell_count(window) + spare;
        budget.charge(WORK_PER_LAYER * window.len() + cell_count(window));
        let split = split(window, &weights, self.form.demand(row), room, budget)?;
        for (layer, cells) in self.layers[first..].iter_mut().zip(split) {
            layer.cells = cells;
        }
        for place in (0..=last).rev() {
            let renumbered = self.layers[place].merge();
            let is_same = self.layers[place].nodes().len() == renumbered.len();
            if place == 0 || is_same && place <= first {
                break;
            }
            let cells = self.layers[place - 1].cells.iter_mut();
            (cells.filter(|to| **to != NOWHERE)).for_each(|to| *to = renumbered[*to as usize]);
        }
        Some(())
    }

    /// The diagram, and for each of its labels the layer and the options.
    pub fn finish(self) -> (Diagram, Vec<(usize, Vec<OptionId>)>) {
        let mut diagram = Diagram::default();
        let mut labels = Vec::new();
        let mut start = 0;
        for (place, layer) in self.layers.iter().enumerate() {
            let end = start + layer.nodes().len() as u32;
            for (label, options) in layer.labels.iter().enumerate() {
                let nodes = (start..).zip(layer.nodes());
                let nodes = nodes.filter(|(_, node)| node[label] != NOWHERE);
                diagram.add_label(nodes.map(|(from, node)| Edge {
                    from,
                    to: end + node[label],
                }));
                labels.push((place, options.clone()));
            }
            start = end;
        }
        (diagram.filtered(|_, _| true), labels)
    }
}

/// For each layer and each of its nodes, the least and the most weight on the way to the end.
fn completions(window: &[Layer], weights: &[Vec<i64>]) -> Vec<Vec<Range>> {
    let mut completions = vec![Vec::new(); window.len()];
    for (place, layer) in window.iter().enumerate().rev() {
        let of_node = |node| {
            edges(node).fold((i64::MAX, 0), |(least, most): Range, (label, to)| {
                let rest = completion(&completions, place + 1, to);
                let weight = weights[place][label];
                (least.min(weight + rest.0), most.max(weight + rest.1))
            })
        };
        completions[place] = layer.nodes().map(of_node).collect();
    }
    completions
}

#[inline]
fn completion(completions: &[Vec<Range>], place: usize, node: u32) -> Range {
    let layer = completions.get(place);
    layer.map_or((0, 0), |layer| layer[node as usize])
}

/// The window's cells once each node is split by the row's total so far, if there is room. The
/// nodes at either end keep their numbers.
fn split(
    window: &[Layer],
    weights: &[Vec<i64>],
    demand: &Demand,
    mut room: usize,
    budget: &mut Budget,
) -> Option<Vec<Vec<u32>>> {
    let completions = completions(window, weights);
    let mut states = Vec::from_iter((0..window[0].nodes().len() as u32).map(|node| (node, 0)));
    let mut numbers = FxHashMap::default();
    let mut split = Vec::new();
    for (place, layer) in window.iter().enumerate() {
        let size = states.len() * layer.labels.len();
        room = room.checked_sub(size)?;
        budget.charge(WORK_PER_CELL * size);
        let mut cells = vec![NOWHERE; size];
        numbers.clear();
        let nodes = cells.chunks_exact_mut(layer.labels.len());
        for ((node, before), new) in std::mem::take(&mut states).into_iter().zip(nodes) {
            for (label, to) in edges(layer.node(node)) {
                let total = before + weights[place][label];
                let (least, most) = completion(&completions, place + 1, to);
                let is_safe = total + least >= demand.min && total + most <= demand.max;
                let state = if before == SAFE || is_safe {
                    (to, SAFE)
                } else if total + most < demand.min || total + least > demand.max {
                    continue;
                } else {
                    (to, total)
                };
                new[label] = match place + 1 == window.len() {
                    true => to,
                    false => *numbers.entry(state).or_insert_with(|| {
                        states.push(state);
                        states.len() as u32 - 1
                    }),
                };
            }
        }
        split.push(cells);
    }
    Some(split)
}
