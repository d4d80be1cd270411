//! Subtrees of a plan. One that looks small is counted whole, and any other is cut into its
//! children, so threads can share a search and little is lost when it is saved.

use std::sync::Arc;

use super::plan::Plan;
use super::walk::{self, Walk};
use crate::control::{Budget, MILLISECOND, Work};
use crate::matrix::{ItemId, Matrix, OptionId};
use crate::search::Settings;
use crate::search::enumerate::{Decision, Task, each_bit};
use crate::search::presolve::Reduction;

/// A piece is counted whole if it looks no larger than this, and is given up at the second figure.
const SMALL: f64 = 4.0 * MILLISECOND as f64;
const LONGEST_TRY: Work = 400 * MILLISECOND;
const EAGER_SMALL: f64 = 100.0;
const EAGER_TRY: Work = 60;
/// A child's estimate has a node in its beam for so much of its likely work.
const WORK_PER_BEAM_NODE: f64 = 2e5;
const NARROWEST_BEAM: usize = 32;
const WIDEST_BEAM: usize = 1024;

/// A task, planned in some order.
struct Root {
    task: Task,
    /// The task's id for each of the plan's options.
    options: Vec<OptionId>,
    walk: Box<dyn Walk>,
}

pub struct Piece {
    root: Arc<Root>,
    path: Vec<u8>,
    /// The likely work of counting it.
    pub size: f64,
}

/// The order does not suit some task.
pub struct Unsuited;

pub enum Worked {
    Counted(u64),
    /// The first to search is last.
    Cut(Vec<Piece>),
}

impl Piece {
    /// The whole of a task, estimated with this beam. `None` if it plainly has no cover.
    pub fn plan(
        matrix: &Matrix,
        task: Task,
        order: &[ItemId],
        beam: usize,
        settings: &Settings,
    ) -> Result<Option<Self>, Unsuited> {
        let (taken, left) = task.options();
        let Some(rest) = Reduction::of(matrix, &taken, &left) else {
            return Ok(None);
        };
        let mut ids = vec![None; matrix.item_count()];
        for (&outer, inner) in rest.items.iter().zip(0..) {
            ids[outer as usize] = Some(inner);
        }
        let order = Vec::from_iter(order.iter().filter_map(|&item| ids[item as usize]));
        let plan = Plan::new(&rest.inner, &order).ok_or(Unsuited)?;
        let walk = walk::of(plan, settings.cpu).ok_or(Unsuited)?;
        let options = rest.options;
        Ok(Some(Self {
            size: walk.estimate(&[], beam, &mut Budget::unlimited(&settings.control)),
            path: Vec::new(),
            root: Arc::new(Root {
                task,
                options,
                walk,
            }),
        }))
    }

    pub fn task(&self) -> Task {
        let Root { task, options, .. } = &*self.root;
        let (mut taken, mut left) = task.options();
        let (takes, leaves) = Decision::sides(&self.root.walk.decisions(&self.path));
        taken.extend(takes.iter().map(|&option| options[option as usize]));
        left.extend(leaves.iter().map(|&option| options[option as usize]));
        Task::new(&taken, &left, task.times)
    }

    /// How many covers so many of its own stand for.
    pub fn weigh(&self, count: u64) -> u128 {
        u128::from(count) * u128::from(self.root.task.times)
    }

    pub fn is_leaf(&self) -> bool {
        self.root.walk.moves(&self.path) == 0
    }

    /// Counting may end once it has found `enough` covers.
    pub fn work(&self, enough: u64, budget: &mut Budget, settings: &Settings) -> Worked {
        let (small, longest) = match settings.tuning.eager {
            true => (EAGER_SMALL, EAGER_TRY),
            false => (SMALL, LONGEST_TRY),
        };
        if self.size <= small {
            let mut own = Budget::new(longest, budget.control);
            let count = self.root.walk.count(&self.path, enough, &mut own);
            budget.charge(own.spent() as usize);
            let mut progress = budget.control.progress();
            progress.nodes += own.spent() / self.root.walk.work_per_move() as Work;
            if let Some(count) = count {
                return Worked::Counted(count);
            }
        }
        Worked::Cut(self.children(budget))
    }

    /// The first is last.
    pub fn children(&self, budget: &mut Budget) -> Vec<Self> {
        let walk = &self.root.walk;
        let moves = walk.moves(&self.path);
        let each = self.size / f64::from(moves.count_ones());
        let beam = ((each / WORK_PER_BEAM_NODE) as usize).clamp(NARROWEST_BEAM, WIDEST_BEAM);
        let mut children = Vec::new();
        each_bit(&[moves], |place| {
            let path = [&self.path[..], &[place as u8]].concat();
            let size = walk.estimate(&path, beam, budget);
            let root = self.root.clone();
            children.push(Self { root, path, size });
        });
        children.reverse();
        children
    }
}
