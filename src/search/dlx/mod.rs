//! Dancing links: the plain engine for every feature and goal, and the reference for the others.
//!
//! Each node takes an option or leaves it, so the two branches share no cover and miss none. A
//! branch ends when an item can no longer be met, when a bound rules out its cost, or when a chosen
//! option has become redundant, which taking more cannot mend. Connections are checked at each cover.

mod links;

use std::ops::ControlFlow;

use links::Links;

use super::Settings;
use super::presolve::{Reduction, UnionFind};
use super::solutions::{Best, Solutions, Visitor};
use crate::control::{Control, Stop};
use crate::matrix::{Connection, Cost, Goal, Literal, Matrix, OptionId, Problem};

/// How many open items one choice looks at, which keeps a deep search linear.
const ITEMS_SCANNED: usize = 8192;
const NODES_BETWEEN_POLLS: u64 = 256;

/// A choice whose other branch is still to be tried.
struct Fork {
    option: OptionId,
    took: bool,
    mark: usize,
}

struct Search<'a> {
    matrix: &'a Matrix,
    links: Links<'a>,
    goal: Goal,
    /// The options from here on follow from the others.
    first_helper: OptionId,
    /// Under a cost goal, the most that a cover may cost. Maximising negates every cost.
    ceiling: Cost,
    /// Scratch space for `lower_bound`.
    spare_costs: Vec<Cost>,
}

impl<'a> Search<'a> {
    fn new(problem: &Problem, reduction: &'a Reduction) -> Self {
        let matrix = &reduction.inner;
        let is_own = |&option: &OptionId| !problem.matrix.is_helper(option);
        Self {
            matrix,
            links: Links::new(matrix),
            goal: problem.goal,
            first_helper: reduction.options.partition_point(is_own) as OptionId,
            ceiling: Cost::MAX,
            spare_costs: vec![0; matrix.option_count()],
        }
    }

    fn cost(&self, option: OptionId) -> Cost {
        self.goal.sign() * self.matrix.cost(option)
    }

    /// Takes every gain, then lets each open item claim the least cost that its options have spare.
    fn lower_bound(&mut self) -> Cost {
        let mut bound = self.goal.sign() * self.matrix.total_cost(&self.links.chosen);
        for option in self.links.live_options() {
            bound += self.cost(option).min(0);
            self.spare_costs[option as usize] = self.cost(option).max(0);
        }
        for item in self.links.open_items() {
            let spare = self.links.column(item);
            let claim = spare.map(|option| self.spare_costs[option as usize]).min();
            for option in self.links.column(item) {
                self.spare_costs[option as usize] -= claim.unwrap_or(0);
            }
            bound += claim.unwrap_or(0);
        }
        bound
    }

    fn is_needed(&self, option: OptionId) -> bool {
        self.matrix.entries(option).any(|entry| {
            let tally = self.links.tally(entry.item);
            tally.total - entry.weight() < tally.min
        })
    }

    fn is_hopeless(&mut self) -> bool {
        self.links.is_dead()
            || match self.goal {
                Goal::Any => false,
                Goal::MinCost | Goal::MaxCost => self.lower_bound() > self.ceiling,
                Goal::Irredundant => !self.links.chosen.iter().all(|&id| self.is_needed(id)),
            }
    }

    /// The option to decide next, and whether to try taking it first. `None` at a cover.
    ///
    /// Guesses at helpers would multiply, so one that is not forced waits until it is the first
    /// option left, when those before it have settled it.
    fn next_choice(&self) -> Option<(OptionId, bool)> {
        let is_own = |option: &OptionId| *option < self.first_helper;
        let has_own = |item| {
            self.links
                .column(item)
                .next()
                .is_some_and(|first| is_own(&first))
        };
        let mut tightest = None;
        for item in self.links.open_items().take(ITEMS_SCANNED) {
            let ways = self.links.tally(item).ways();
            if tightest.is_none_or(|(fewest, _)| ways < fewest) && (ways <= 1 || has_own(item)) {
                tightest = Some((ways, item));
                if ways <= 1 {
                    break;
                }
            }
        }
        let option = match (tightest, self.goal) {
            (Some((_, item)), Goal::Any | Goal::Irredundant) => self.links.column(item).next(),
            (Some((_, item)), _) => {
                (self.links.column(item)).min_by_key(|id| (!is_own(id), self.cost(*id)))
            }
            (None, Goal::Irredundant) => None,
            (None, _) => self.links.live_options().next(),
        }?;
        let is_gain = self.goal.has_cost() && self.cost(option) < 0;
        Some((option, tightest.is_some() || is_gain))
    }

    fn decide(&mut self, option: OptionId, take: bool) {
        if take {
            self.links.choose(option);
        } else {
            self.links.hide(option);
        }
    }

    /// Calls `found` at each cover, with the ceiling to lower.
    fn run(
        &mut self,
        control: &Control,
        mut found: impl FnMut(&[OptionId], &mut Cost) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        control.progress().engine = "dlx";
        let mut forks: Vec<Fork> = Vec::new();
        let mut nodes = 0;
        let mut covers = 0.0;
        let outcome = loop {
            nodes += 1;
            if nodes == NODES_BETWEEN_POLLS {
                control.progress().nodes += std::mem::take(&mut nodes);
                control.progress().solutions += std::mem::take(&mut covers);
                if let Err(stop) = control.check() {
                    break Err(stop);
                }
            }
            if !self.is_hopeless() {
                if let Some((option, took)) = self.next_choice() {
                    let mark = self.links.mark();
                    forks.push(Fork { option, took, mark });
                    self.decide(option, took);
                    continue;
                }
                covers += f64::from(!self.goal.has_cost());
                if found(&self.links.chosen, &mut self.ceiling).is_break() {
                    break Ok(());
                }
            }
            let Some(fork) = forks.pop() else {
                break Ok(());
            };
            self.links.undo_to(fork.mark);
            self.decide(fork.option, !fork.took);
        };
        control.progress().nodes += nodes;
        outcome
    }
}

/// Whether a cover, in increasing order, keeps the connection.
fn keeps(cover: &[OptionId], connection: &Connection) -> bool {
    let holds = |condition: Option<Literal>| {
        condition.is_none_or(|it| cover.binary_search(&it.option).is_ok() == it.chosen)
    };
    let is_present = |node: &u32| holds(connection.nodes[*node as usize]);
    let mut sets = UnionFind::new(connection.nodes.len());
    for link in &connection.links {
        if holds(link.when) && link.ends.iter().all(is_present) {
            sets.join(link.ends[0], link.ends[1]);
        }
    }
    let present = (0..connection.nodes.len() as u32).filter(is_present);
    !holds(connection.guard) || present.filter(|&node| sets.find(node) == node).count() <= 1
}

fn is_connected(matrix: &Matrix, cover: &[OptionId]) -> bool {
    matrix.connections().iter().all(|it| keeps(cover, it))
}

/// Visits the solutions. Under a cost goal the problem's optimum is known.
pub fn list(problem: &Problem, control: &Control, visit: &mut Visitor) -> Result<(), Stop> {
    let Some((reduction, needed)) = Reduction::with_needed(problem) else {
        return Ok(());
    };
    let mut search = Search::new(problem, &reduction);
    for option in needed {
        if !search.links.live_options().any(|live| live == option) {
            return Ok(());
        }
        search.links.choose(option);
    }
    if let Some(optimum) = problem.optimum {
        let settled_cost = problem.matrix.total_cost(&reduction.taken);
        search.ceiling = problem.goal.sign() * (optimum - settled_cost);
    }
    let mut cover = Vec::new();
    search.run(control, |chosen, _| {
        reduction.lift_into(chosen.iter().copied(), &mut cover);
        match is_connected(&problem.matrix, &cover) {
            true => visit(&cover),
            false => ControlFlow::Continue(()),
        }
    })
}

pub fn solutions(problem: Problem) -> Box<dyn Solutions> {
    Box::new(DancingLinks(problem))
}

struct DancingLinks(Problem);

impl Solutions for DancingLinks {
    fn list(&self, settings: &Settings, _: Option<u64>, visit: &mut Visitor) -> Result<(), Stop> {
        list(&self.0, &settings.control, visit)
    }
}

/// Branch and bound.
pub fn optimise(problem: &Problem, control: &Control) -> Best {
    let Some(reduction) = Reduction::new(problem) else {
        return Best::default();
    };
    let matrix = &problem.matrix;
    let sign = problem.goal.sign();
    let mut search = Search::new(problem, &reduction);
    let root_bound = sign * search.lower_bound() + matrix.total_cost(&reduction.taken);
    control.progress().bound = Some(root_bound);
    let mut cover = None;
    let outcome = search.run(control, |chosen, ceiling| {
        let lifted = reduction.lift(chosen);
        if is_connected(matrix, &lifted) {
            *ceiling = sign * reduction.inner.total_cost(chosen) - 1;
            control.progress().best = Some(matrix.total_cost(&lifted));
            cover = Some(lifted);
        }
        ControlFlow::Continue(())
    });
    let bound = match outcome {
        Ok(()) => cover.as_ref().map(|cover| matrix.total_cost(cover)),
        Err(_) => Some(root_bound),
    };
    let stop = outcome.err();
    Best { cover, bound, stop }
}
