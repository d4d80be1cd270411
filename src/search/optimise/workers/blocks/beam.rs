//! A short path that also meets the rows which a block's diagram lacks.
//!
//! That is a shortest path with resources, which a beam search finds well enough. A partial path
//! is dropped once some row can no longer hold. The others are ranked with the rows at their
//! prices, so that a scarce resource is not spent on the first small gain.

use super::diagram::{Diagram, Label};
use super::model::{Block, Model};
use crate::control::Budget;

/// So many partial paths are kept in all the layers together, within these limits for each.
const STEPS_KEPT: usize = 1500;
const NARROWEST: usize = 6;
const WIDEST: usize = 40;
/// A beam that dies out is tried again with other prices, whose first change is so many stakes.
const MOST_PRICINGS: usize = 14;
const FIRST_STEP: f64 = 0.1;
/// Each resource has limits for every node. A block that may need more than this gets no beam.
const MOST_LIMITS: usize = 1 << 23;
const WORK_PER_EDGE: usize = 2;
const WORK_PER_STEP: usize = 40;

/// A row that the diagram lacks.
struct Resource {
    /// By label.
    weights: Vec<f64>,
    range: (f64, f64),
    price: f64,
    /// The last change of its price, or a first guess at one.
    step: f64,
    /// By node: the least and the most that a path may have used there. Empty for no limit.
    floors: Vec<f64>,
    ceilings: Vec<f64>,
}

/// The last step of a partial path.
#[derive(Clone, Copy, Default)]
struct Step {
    /// Its place in the layer before.
    parent: usize,
    label: Label,
    node: u32,
    length: f64,
    /// The length with the resources at their prices, and that of the shortest way on as well.
    priced: f64,
    promise: f64,
}

impl Resource {
    fn new(model: &Model, block: &Block, diagram: &Diagram, link: usize, price: f64) -> Self {
        let weight = |label| {
            let entries = block.links_of.weights(label);
            let own = entries.filter(|entry| entry.0 as usize == link);
            own.map(|entry| entry.1 as f64).sum()
        };
        let weights: Vec<f64> = (0..block.costs.len() as Label).map(weight).collect();
        let demand = model.form.demand(model.links[link].row);
        let limits = |limit: i64, sign: f64| {
            let rest = diagram.to_sink(|label| sign * weights[label as usize]);
            Vec::from_iter(rest.iter().map(|rest| limit as f64 - sign * rest))
        };
        let floors = (demand.min > 0).then(|| limits(demand.min, -1.0));
        let ceilings = demand.has_ceiling().then(|| limits(demand.max, 1.0));
        Self {
            floors: floors.unwrap_or_default(),
            ceilings: ceilings.unwrap_or_default(),
            weights,
            range: (demand.min as f64, demand.max as f64),
            price,
            step: FIRST_STEP * model.stake / model.links[link].unit,
        }
    }

    /// Moves the price towards one at which such a path would be in range, by doubling and then
    /// by halving.
    fn reprice(&mut self, path: &[Label]) {
        let used: f64 = path.iter().map(|&label| self.weights[label as usize]).sum();
        let side = f64::from(used < self.range.0) - f64::from(used > self.range.1);
        if side != 0.0 {
            self.step *= if side * self.step > 0.0 { 2.0 } else { -0.5 };
            self.price += self.step;
        }
    }

    #[inline]
    fn allows(&self, node: u32, used: f64) -> bool {
        let node = node as usize;
        self.floors.get(node).is_none_or(|&floor| used >= floor)
            && self.ceilings.get(node).is_none_or(|&top| used <= top)
    }
}

/// `lengths` are by label, and `prices` by link. `None` if every beam dies out.
pub fn shortest_in_bounds(
    model: &Model,
    block: &Block,
    diagram: &Diagram,
    lengths: &[f64],
    prices: &[f64],
    budget: &mut Budget,
) -> Option<Vec<Label>> {
    (block.misfits.len() * diagram.size() <= MOST_LIMITS).then_some(())?;
    let resource = |link: usize| Resource::new(model, block, diagram, link, prices[link]);
    let mut resources = Vec::from_iter(block.misfits.clone().map(resource));
    budget.charge(WORK_PER_EDGE * resources.len() * diagram.size());
    for _ in 0..MOST_PRICINGS {
        let mut priced = lengths.to_vec();
        for resource in &resources {
            for (length, weight) in priced.iter_mut().zip(&resource.weights) {
                *length -= resource.price * weight;
            }
        }
        budget.charge(WORK_PER_EDGE * diagram.size());
        if let Some(path) = beam(block, diagram, &resources, [lengths, &priced], budget) {
            return Some(path);
        }
        budget.charge(WORK_PER_EDGE * diagram.size());
        budget.control.check().ok()?;
        let (path, _) = diagram.shortest(|label| priced[label as usize]);
        resources.iter_mut().for_each(|it| it.reprice(&path));
    }
    None
}

/// One search, with each label's length alone and with its resources priced.
fn beam(
    block: &Block,
    diagram: &Diagram,
    resources: &[Resource],
    [lengths, priced]: [&[f64]; 2],
    budget: &mut Budget,
) -> Option<Vec<Label>> {
    let to_sink = diagram.to_sink(|label| priced[label as usize]);
    let count = resources.len();
    let layer_count = block.layer_of.last().map_or(1, |last| last + 1);
    let width = (STEPS_KEPT / layer_count).clamp(NARROWEST, WIDEST);
    let mut layers = vec![vec![Step::default()]];
    // For each step of the last layer in turn, what it has used of each resource.
    let mut used = vec![0.0; count];
    let mut first = 0;
    for layer in block.layer_of.chunk_by(|a, b| a == b) {
        let labels = first..first + layer.len() as Label;
        first = labels.end;
        let parents = &layers[layers.len() - 1];
        budget.charge(WORK_PER_STEP * parents.len() * layer.len());
        let totals = |parent: usize, label: Label| {
            let before = resources.iter().zip(&used[parent * count..]);
            before.map(move |(resource, used)| used + resource.weights[label as usize])
        };
        let mut steps = Vec::new();
        for label in labels {
            let leads = diagram.leads(label);
            for (parent, before) in parents.iter().enumerate() {
                let Some(node) = leads(before.node) else {
                    continue;
                };
                let mut uses = resources.iter().zip(totals(parent, label));
                if uses.all(|(resource, total)| resource.allows(node, total)) {
                    let priced = before.priced + priced[label as usize];
                    steps.push(Step {
                        parent,
                        label,
                        node,
                        length: before.length + lengths[label as usize],
                        priced,
                        promise: priced + to_sink[node as usize],
                    });
                }
            }
        }
        (!steps.is_empty()).then_some(())?;
        steps.sort_unstable_by(|a, b| a.promise.total_cmp(&b.promise));
        // Of two steps to one node with the same totals, the longer is of no use.
        let mut kept = Vec::<Step>::with_capacity(width);
        for step in steps {
            let is_like = |other: &Step| {
                other.node == step.node
                    && totals(other.parent, other.label).eq(totals(step.parent, step.label))
            };
            if !kept.iter().any(is_like) {
                kept.push(step);
            }
            if kept.len() == width {
                break;
            }
        }
        used = Vec::from_iter(kept.iter().flat_map(|step| totals(step.parent, step.label)));
        layers.push(kept);
    }

    let ends = layers[layers.len() - 1].iter().enumerate();
    let (mut place, _) = ends.min_by(|a, b| a.1.length.total_cmp(&b.1.length))?;
    let mut path = Vec::new();
    for layer in layers[1..].iter().rev() {
        path.push(layer[place].label);
        place = layer[place].parent;
    }
    path.reverse();
    Some(path)
}
