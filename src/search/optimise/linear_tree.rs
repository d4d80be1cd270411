//! Branch and bound. The simplex method proposes, and only an exact certificate prunes.

use std::sync::Arc;

use super::branching::Brancher;
use super::certificate::{Certificate, Scale};
use super::construct::{greedy, trimmed};
use super::domain::{Decision, Domain};
use super::meter::Meter;
use super::program::Program;
use super::relax::Estimate;
use super::simplex::{Basis, Outcome, Simplex};
use crate::matrix::{Cost, OptionId};

/// With more open nodes than this, a lane goes depth first, which keeps memory bounded.
const MOST_OPEN: usize = 20_000;

#[derive(Clone)]
pub struct Node {
    pub path: Vec<Decision>,
    /// No cover below it costs less.
    pub bound: Cost,
    /// The parent's objective, and its usage of the last option decided.
    objective: f64,
    usage: f64,
    basis: Option<Arc<Basis>>,
}

pub enum Visit {
    Closed,
    /// The meter ran out, and the node must be visited again.
    Unfinished,
    /// The node may hold a cover within the ceiling. Its domain has taken in what the certificate forces.
    Open {
        certificate: Certificate,
        settled: usize,
    },
}

/// One depth-first worker, with the nodes that it has still to visit.
#[derive(Clone)]
pub struct Lane {
    program: Arc<Program>,
    scale: Scale,
    simplex: Simplex,
    brancher: Brancher,
    pub domain: Domain,
    /// The decisions that the domain holds, each with the trail's length before it.
    entered: Vec<(Decision, usize)>,
    pub open: Vec<Node>,
    /// Whether the last open node continues from the simplex's present basis.
    is_warm: bool,
    nodes: u64,
    /// The relaxation at the root, once it is solved.
    pub root: Option<Estimate>,
}

impl Lane {
    pub fn new(program: Arc<Program>, scale: Scale) -> Self {
        let mut domain = Domain::new(&program);
        let root = Node {
            path: Vec::new(),
            bound: program.least_cost(),
            objective: f64::NEG_INFINITY,
            usage: 0.0,
            basis: None,
        };
        Self {
            open: Vec::from_iter(domain.propagate(&program).ok().map(|()| root)),
            simplex: Simplex::new(program.clone(), scale),
            brancher: Brancher::new(program.option_count()),
            entered: Vec::new(),
            is_warm: true,
            nodes: 0,

            root: None,
            domain,
            program,
            scale,
        }
    }

    /// Takes over nodes that another lane opened.
    pub fn adopt(&mut self, open: Vec<Node>) {
        (self.open, self.is_warm) = (open, false);
    }

    fn enter(&mut self, path: &[Decision]) -> bool {
        let common = self
            .entered
            .iter()
            .zip(path)
            .take_while(|(entered, wanted)| entered.0 == **wanted)
            .count();
        if let Some(&(_, mark)) = self.entered.get(common) {
            self.domain.undo_to(&self.program, mark);
            self.entered.truncate(common);
        }
        path[common..].iter().all(|&decision| {
            let mark = self.domain.trail().len();
            self.domain
                .attempt(&self.program, decision)
                .then(|| self.entered.push((decision, mark)))
                .is_some()
        })
    }

    /// A little above the ceiling, so that a node cut off there is cut off exactly too.
    fn cutoff(&self, ceiling: Cost) -> f64 {
        self.scale
            .round_down(ceiling.min(self.program.greatest_cost())) as f64
            + self.simplex.margin()
    }

    pub fn visit(&mut self, node: &mut Node, ceiling: Cost, meter: &mut Meter) -> Visit {
        meter.charge(500 + 20 * node.path.len());
        if node.bound > ceiling || !self.enter(&node.path) {
            return Visit::Closed;
        }
        let program = &*self.program;
        if let Some(basis) = node.basis.take().filter(|_| !self.is_warm) {
            self.simplex.set_basis(&basis, meter);
        }
        self.is_warm = true;
        self.simplex.load(&self.domain, meter);
        let (mut cutoff, mut pivots) = (
            self.cutoff(ceiling),
            1000 + 20 * (program.item_count() + program.option_count()),
        );
        let certificate = loop {
            let outcome = self.simplex.solve(cutoff, &mut pivots, meter);
            meter.charge(3 * program.size());
            if matches!(&outcome, Outcome::Infeasible(ray) if Certificate::refutes(program, &self.domain, ray))
            {
                self.learn(node, cutoff);
                return Visit::Closed;
            }
            let certificate =
                Certificate::new(program, &self.domain, self.scale, &self.simplex.prices());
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
        let forced = certificate.forced(&self.program, &self.domain, ceiling);
        if self.domain.decide(&self.program, forced).is_err() {
            self.domain.undo_to(&self.program, settled);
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
            self.brancher
                .learn(option, take, node.usage, objective - node.objective);
        }
    }

    /// Opens the two children of the node just visited, which has a free option.
    pub fn branch(&mut self, node: &Node, ceiling: Cost, meter: &mut Meter) {
        let (mut usage, objective) = (self.simplex.usage(), self.simplex.objective());
        self.domain
            .trail()
            .iter()
            .for_each(|&(option, take)| usage[option as usize] = take.into());
        let (cutoff, has_cover) = (self.cutoff(ceiling), ceiling < self.program.greatest_cost());
        let is_dear = self.nodes < 200 && !has_cover && self.program.item_count() > 1000;
        let chosen = self
            .brancher
            .choose(&mut self.simplex, &usage, cutoff, !is_dear, meter);
        let free = self
            .program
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
                objective,
                usage: usage[option as usize],
                basis: basis.clone(),
            });
        }
    }

    /// Moves the most promising node to the top, unless the one there is nearly as good.
    fn leap(&mut self, ceiling: Cost, meter: &mut Meter) {
        let Some(top) = self.open.last().filter(|_| self.open.len() < MOST_OPEN) else {
            return;
        };
        meter.charge(2 * self.open.len());
        let best = (0..self.open.len())
            .min_by(|&a, &b| self.open[a].objective.total_cmp(&self.open[b].objective))
            .unwrap_or(0);
        let least = self.open[best].objective;
        let room = (ceiling as f64 - least).min(0.03 * least.abs());
        if top.objective > least + 0.5 * room
            && self.nodes.is_multiple_of(4)
            && ceiling < self.program.greatest_cost()
        {
            let node = self.open.remove(best);
            self.open.push(node);
            self.is_warm = false;
        }
    }

    /// Gives the best cover that it finds within `ceiling`, and how many nodes it visited.
    pub fn run(&mut self, mut ceiling: Cost, meter: &mut Meter) -> (Option<Vec<OptionId>>, u64) {
        let (mut found, before) = (None, self.nodes);
        while !meter.is_spent()
            && let Some(mut node) = self.open.pop()
        {
            match self.visit(&mut node, ceiling, meter) {
                Visit::Unfinished => self.open.push(node),
                Visit::Closed => self.leap(ceiling, meter),
                Visit::Open { .. } => {
                    let estimate = Estimate {
                        usage: self.simplex.usage(),
                        prices: if self.nodes % 16 == 1 || node.path.is_empty() {
                            self.simplex.prices()
                        } else {
                            Vec::new()
                        },
                    };
                    let cover = match self.domain.free_count() {
                        0 => Some(self.domain.taken().collect()),
                        _ if estimate.prices.is_empty() => Some(estimate.rounded())
                            .filter(|cover| self.program.is_cover(cover))
                            .map(|cover| trimmed(&self.program, cover)),
                        _ => greedy(&self.program, &estimate, meter),
                    };
                    if let Some(cover) =
                        cover.filter(|cover| self.program.total_cost(cover) <= ceiling)
                    {
                        ceiling = self.program.total_cost(&cover) - 1;
                        found = Some(cover);
                    }
                    if node.bound <= ceiling && self.domain.free_count() > 0 {
                        self.branch(&node, ceiling, meter);
                    }
                    if node.path.is_empty() {
                        // The contest may start again on a smaller program, now that it has prices.
                        self.root = Some(estimate);
                        break;
                    }
                }
            }
        }
        (found, self.nodes - before)
    }
}
