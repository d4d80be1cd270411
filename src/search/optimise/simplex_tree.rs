//! Branch and bound for any form, with the dual simplex method at each node.
//!
//! The simplex works in floating point, and only proposes prices. A node is closed when their exact
//! certificate passes the ceiling, so rounding can cost time but never a cover.

use std::sync::Arc;

use super::branching::PseudoCosts;
use super::certificate::{Certificate, Scale};
use super::greedy::{greedy, trimmed};
use super::relaxation::Estimate;
use super::simplex::{Basis, Outcome, Simplex};
use super::workers::{Forest, Searched};
use crate::control::Budget;
use crate::matrix::Cost;
use crate::search::linear::{Decision, Domain, LinearForm};
use crate::search::symmetry::Branch;

/// With more open nodes than this, a tree goes depth first, which keeps memory bounded.
const MOST_OPEN: usize = 20_000;
/// It leaps to the best node if the next one's objective is above that by half of the gap, or of
/// this share of the objective. A leap needs a new basis, so only every few nodes may make one.
const WIDEST_GAP: f64 = 0.03;
const NODES_BETWEEN_LEAPS: u64 = 4;
const NODES_BETWEEN_GREEDY_COVERS: u64 = 16;
/// On a form with more items, strong branching waits for a first cover or for so many nodes.
const MOST_ITEMS_PROBED: usize = 1000;
const NODES_WITHOUT_PROBES: u64 = 200;

#[derive(Clone)]
pub struct Node {
    pub path: Vec<Decision>,
    /// No cover below it costs less.
    pub bound: Cost,
    /// How often the whole tree was halved to give it.
    depth: usize,
    /// The parent's objective, and its usage of the last option decided.
    objective: f64,
    usage: f64,
    basis: Option<Arc<Basis>>,
}

pub enum Visit {
    Closed,
    /// The budget ran out, and the node must be visited again.
    Unfinished,
    /// The node may hold a cover within the ceiling. Its domain has taken in what the certificate forces.
    Open {
        certificate: Certificate,
        settled: usize,
    },
}

/// A depth-first search, with the nodes that it has still to visit.
#[derive(Clone)]
pub struct SimplexTree {
    form: Arc<LinearForm>,
    scale: Scale,
    simplex: Simplex,
    pseudo_costs: PseudoCosts,
    pub domain: Domain,
    /// The decisions that the domain holds, each with the trail's length before it.
    entered: Vec<(Decision, usize)>,
    pub open: Vec<Node>,
    /// Whether the last open node continues from the simplex's present basis.
    is_warm: bool,
    nodes: u64,
}

impl SimplexTree {
    pub fn new(form: Arc<LinearForm>, scale: Scale) -> Self {
        let mut domain = Domain::new(&form);
        let root = Node {
            path: Vec::new(),
            bound: form.least_cost(),
            depth: 0,
            objective: f64::NEG_INFINITY,
            usage: 0.0,
            basis: None,
        };
        Self {
            open: Vec::from_iter(domain.propagate(&form).ok().map(|()| root)),
            simplex: Simplex::new(form.clone(), scale),
            pseudo_costs: PseudoCosts::new(form.option_count()),
            entered: Vec::new(),
            is_warm: true,
            nodes: 0,

            domain,
            form,
            scale,
        }
    }

    fn enter(&mut self, path: &[Decision]) -> bool {
        let common = self
            .entered
            .iter()
            .zip(path)
            .take_while(|(entered, wanted)| entered.0 == **wanted)
            .count();
        if let Some(&(_, mark)) = self.entered.get(common) {
            self.domain.undo_to(&self.form, mark);
            self.entered.truncate(common);
        }
        path[common..].iter().all(|&decision| {
            let mark = self.domain.trail().len();
            self.domain
                .attempt(&self.form, decision)
                .then(|| self.entered.push((decision, mark)))
                .is_some()
        })
    }

    /// A little above the ceiling, so that a node cut off there is cut off exactly too.
    fn cutoff(&self, ceiling: Cost) -> f64 {
        self.scale
            .round_down(ceiling.min(self.form.greatest_cost())) as f64
            + self.simplex.margin()
    }

    pub fn visit(&mut self, node: &mut Node, ceiling: Cost, budget: &mut Budget) -> Visit {
        budget.charge(500 + 20 * node.path.len());
        if node.bound > ceiling || !self.enter(&node.path) {
            return Visit::Closed;
        }
        let form = &*self.form;
        if let Some(basis) = node.basis.take().filter(|_| !self.is_warm) {
            self.simplex.set_basis(&basis, budget);
        }
        self.is_warm = true;
        self.simplex.load(&self.domain, budget);
        let mut cutoff = self.cutoff(ceiling);
        let mut pivots = 1000 + 20 * (form.item_count() + form.option_count());
        let certificate = loop {
            let outcome = self.simplex.solve(cutoff, &mut pivots, budget);
            budget.charge(3 * form.size());
            if matches!(&outcome, Outcome::Infeasible(ray) if Certificate::refutes(form, &self.domain, ray))
            {
                self.learn(node, cutoff);
                return Visit::Closed;
            }
            let certificate =
                Certificate::new(form, &self.domain, self.scale, &self.simplex.prices());
            node.bound = node.bound.max(certificate.bound());
            match outcome {
                _ if node.bound > ceiling => {
                    self.learn(node, cutoff);
                    return Visit::Closed;
                }
                Outcome::CutOff => cutoff = f64::INFINITY,
                Outcome::Unfinished if pivots > 0 => return Visit::Unfinished,
                _ => break certificate,
            }
        };
        self.learn(node, self.simplex.objective());
        let settled = self.domain.trail().len();
        let forced = certificate.forced(&self.form, &self.domain, ceiling);
        if self.domain.decide(&self.form, forced).is_err() {
            self.domain.undo_to(&self.form, settled);
            return Visit::Closed;
        }
        Visit::Open {
            certificate,
            settled,
        }
    }

    fn learn(&mut self, node: &Node, objective: f64) {
        self.nodes += 1;
        if let Some(&(option, take)) = node.path.last() {
            self.pseudo_costs
                .learn(option, take, node.usage, objective - node.objective);
        }
    }

    /// Opens the two children of the node just visited, which has a free option.
    pub fn branch(&mut self, node: &Node, ceiling: Cost, budget: &mut Budget) {
        let mut usage = self.simplex.usage();
        let objective = self.simplex.objective();
        self.domain
            .trail()
            .iter()
            .for_each(|&(option, take)| usage[option as usize] = take.into());
        let cutoff = self.cutoff(ceiling);
        let has_cover = ceiling < self.form.greatest_cost();
        let is_dear = self.nodes < NODES_WITHOUT_PROBES
            && !has_cover
            && self.form.item_count() > MOST_ITEMS_PROBED;
        let chosen = self
            .pseudo_costs
            .choose(&mut self.simplex, &usage, cutoff, !is_dear, budget);
        let free = self
            .form
            .options()
            .filter(|&option| self.domain.is_free(option));
        let Some(option) = chosen.or_else(|| {
            free.max_by(|&a, &b| {
                usage[a as usize]
                    .total_cmp(&usage[b as usize])
                    .then(b.cmp(&a))
            })
        }) else {
            return;
        };
        let basis = Some(Arc::new(self.simplex.basis()));
        for take in [false, true] {
            let path = [&node.path[..], &[(option, take)]].concat();
            self.open.push(Node {
                path,
                bound: node.bound,
                depth: node.depth + 1,
                objective,
                usage: usage[option as usize],
                basis: basis.clone(),
            });
        }
    }

    /// Moves the most promising node to the top, unless the one there is nearly as good.
    fn leap(&mut self, ceiling: Cost, budget: &mut Budget) {
        let Some(top) = self.open.last().filter(|_| self.open.len() < MOST_OPEN) else {
            return;
        };
        budget.charge(2 * self.open.len());
        let best = (0..self.open.len())
            .min_by(|&a, &b| self.open[a].objective.total_cmp(&self.open[b].objective))
            .unwrap_or(0);
        let least = self.open[best].objective;
        let room = (ceiling as f64 - least).min(WIDEST_GAP * least.abs());
        if top.objective > least + 0.5 * room
            && self.nodes.is_multiple_of(NODES_BETWEEN_LEAPS)
            && ceiling < self.form.greatest_cost()
        {
            let node = self.open.remove(best);
            self.open.push(node);
            self.is_warm = false;
        }
    }
}

impl Forest for SimplexTree {
    type Node = Node;

    fn open(&mut self) -> &mut Vec<Node> {
        &mut self.open
    }

    fn outline(&self) -> impl Iterator<Item = (Cost, usize)> {
        self.open.iter().map(|node| (node.bound, node.depth))
    }

    fn adopt(&mut self, nodes: Vec<Node>) {
        self.open = nodes;
        self.is_warm = false;
    }

    fn open_branch(&mut self, root: &Node, branch: &Branch, depth: usize) {
        let taken = branch.taken.iter().map(|&option| (option, true));
        let left = branch.left.iter().map(|&option| (option, false));
        self.open.push(Node {
            path: taken.chain(left).collect(),
            depth,
            ..root.clone()
        });
    }

    fn search(&mut self, mut ceiling: Cost, budget: &mut Budget) -> Searched {
        let mut searched = Searched::default();
        let before = self.nodes;
        while !budget.is_spent()
            && let Some(mut node) = self.open.pop()
        {
            match self.visit(&mut node, ceiling, budget) {
                Visit::Unfinished => self.open.push(node),
                Visit::Closed => self.leap(ceiling, budget),
                Visit::Open { .. } => {
                    let estimate = Estimate {
                        usage: self.simplex.usage(),
                        prices: if self.nodes % NODES_BETWEEN_GREEDY_COVERS == 1
                            || node.path.is_empty()
                        {
                            self.simplex.prices()
                        } else {
                            Vec::new()
                        },
                    };
                    let cover = match self.domain.free_count() {
                        0 => Some(self.domain.taken().collect()),
                        _ if estimate.prices.is_empty() => Some(estimate.rounded())
                            .filter(|cover| self.form.is_cover(cover))
                            .map(|cover| trimmed(&self.form, cover)),
                        _ => greedy(&self.form, &estimate, budget),
                    };
                    if let Some(cover) =
                        cover.filter(|cover| self.form.total_cost(cover) <= ceiling)
                    {
                        ceiling = self.form.total_cost(&cover) - 1;
                        searched.cover = Some(cover);
                    }
                    if node.bound <= ceiling && self.domain.free_count() > 0 {
                        self.branch(&node, ceiling, budget);
                    }
                    if node.path.is_empty() {
                        // The portfolio may start again on a smaller form, now that it has prices.
                        searched.root = Some(estimate);
                        break;
                    }
                }
            }
        }
        searched.nodes = self.nodes - before;
        searched
    }
}
