//! Dancing links: the plain engine for every feature and goal, and the reference for the others.

mod links;

use std::ops::ControlFlow;

use links::Links;

use super::residual::Residual;
use super::{Best, Visitor};
use crate::control::{Control, Stop};
use crate::matrix::{Cost, Goal, Matrix, OptionId, Problem};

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
    /// Under a cost goal, the most that a cover may cost. Maximising negates every cost.
    ceiling: Cost,
    /// Scratch space for `lower_bound`.
    spare_costs: Vec<Cost>,
}

impl<'a> Search<'a> {
    fn new(residual: &'a Residual, goal: Goal) -> Self {
        Self {
            matrix: &residual.matrix,
            links: Links::new(&residual.matrix),
            goal,
            ceiling: Cost::MAX,
            spare_costs: vec![0; residual.matrix.option_count()],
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
    fn next_choice(&self) -> Option<(OptionId, bool)> {
        let mut tightest = None;
        for item in self.links.open_items().take(ITEMS_SCANNED) {
            let ways = self.links.tally(item).ways();
            if tightest.is_none_or(|(fewest, _)| ways < fewest) {
                tightest = Some((ways, item));
                if ways <= 1 {
                    break;
                }
            }
        }
        let option = match (tightest, self.goal) {
            (Some((_, item)), Goal::Any | Goal::Irredundant) => self.links.column(item).next(),
            (Some((_, item)), _) => self.links.column(item).min_by_key(|&id| self.cost(id)),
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
        let outcome = loop {
            nodes += 1;
            if nodes == NODES_BETWEEN_POLLS {
                control.progress().nodes += std::mem::take(&mut nodes);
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

/// Visits the solutions. Under a cost goal the problem's optimum is known.
pub fn list(problem: &Problem, control: &Control, visit: &mut Visitor) -> Result<(), Stop> {
    let Some(residual) = Residual::new(problem) else {
        return Ok(());
    };
    let mut search = Search::new(&residual, problem.goal);
    for &option in &residual.required {
        if !search.links.live_options().any(|live| live == option) {
            return Ok(());
        }
        search.links.choose(option);
    }
    if let Some(optimum) = problem.optimum {
        let fixed_cost = problem.matrix.total_cost(&residual.fixed);
        search.ceiling = problem.goal.sign() * (optimum - fixed_cost);
    }
    let mut cover = Vec::new();
    search.run(control, |chosen, _| {
        residual.lift_into(chosen, &mut cover);
        visit(&cover)
    })
}

/// Counts by listing.
pub fn count(problem: &Problem, control: &Control) -> Result<u128, Stop> {
    const REPORTED: u128 = 64;
    let mut count = 0u128;
    list(problem, control, &mut |_| {
        count += 1;
        if count.is_multiple_of(REPORTED) {
            control.progress().solutions += REPORTED as f64;
        }
        ControlFlow::Continue(())
    })?;
    Ok(count)
}

/// Branch and bound.
pub fn optimise(problem: &Problem, control: &Control) -> Best {
    let Some(residual) = Residual::new(problem) else {
        return Best::default();
    };
    let (matrix, sign) = (&problem.matrix, problem.goal.sign());
    let mut search = Search::new(&residual, problem.goal);
    let root_bound = sign * search.lower_bound() + matrix.total_cost(&residual.fixed);
    control.progress().bound = Some(root_bound);
    let mut cover = None;
    let outcome = search.run(control, |chosen, ceiling| {
        *ceiling = sign * residual.matrix.total_cost(chosen) - 1;
        let lifted = cover.insert(residual.lift(chosen));
        control.progress().best = Some(matrix.total_cost(lifted));
        ControlFlow::Continue(())
    });
    let bound = match outcome {
        Ok(()) => cover.as_ref().map(|cover| matrix.total_cost(cover)),
        Err(_) => Some(root_bound),
    };
    let stop = outcome.err();
    Best { cover, bound, stop }
}
