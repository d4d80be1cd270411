//! Branch and bound, which proves a cover best.
//!
//! The open nodes hold every cover within the ceiling, so their least bound is a true one. They
//! are dealt out among forests, which threads can search apart. How many there are follows the
//! work done and not the threads, so the result is the same with any number.
//!
//! Once a tree has proved slow, symmetry is looked for. If there is some, the tree starts again from
//! branches that hold an image of every cover, at the same cost.

use super::{Blackboard, Findings, Turn, Worker};
use crate::control::{Budget, MILLISECOND, Work};
use crate::matrix::Cost;
use crate::search::optimise::relaxation::{Estimate, Relaxation};
use crate::search::optimise::{lagrangian_tree, simplex_tree};
use crate::search::parallel::in_parallel;
use crate::search::solutions::Cover;
use crate::search::symmetry::{self, Branch, Purpose};

/// The forests number the square root of the work in these units, up to a limit. Each has its
/// own simplex, so a larger form than this keeps to one.
const WORK_PER_FOREST: Work = 200 * MILLISECOND;
const MOST_FORESTS: usize = 16;
const LARGEST_SHARED: usize = 1 << 22;
/// Many cheap nodes win where the relaxation falls short by this share and the form is small.
const LOOSE: f64 = 0.004;
const MOST_CHEAP_ITEMS: usize = 1200;
const MOST_CHEAP_OPTIONS: usize = 20_000;
/// With no proof in sight it only raises the bound, and plain covers have better uses for the time.
const SHARE_PROVING: f64 = 4.0;
const SHARE_BOUNDING: f64 = 0.5;
const SHARE_BOUNDING_COVERING: f64 = 0.3;
/// Symmetry is looked for after this much work for each entry, and may take one part in so many of
/// the work so far. If that is not enough, it is tried again once the work has grown so many times.
const WORK_BEFORE_SYMMETRY: Work = 4000;
const SYMMETRY_PARTS: Work = 4;
const GROWTH_BETWEEN_FOLDS: Work = 8;
/// The first branch is by far the largest. The others count for one part in 2 to this power.
const LATER_BRANCHES_DEPTH: usize = 3;

/// Some open nodes, and a way to search them.
pub trait Forest: Clone + Send {
    type Node;

    /// The next to be searched is last.
    fn open(&mut self) -> &mut Vec<Self::Node>;

    /// The bound and the depth of each open node.
    fn outline(&self) -> impl Iterator<Item = (Cost, usize)>;

    /// Replaces its open nodes by some of another forest's.
    fn adopt(&mut self, nodes: Vec<Self::Node>) {
        *self.open() = nodes;
    }

    /// Opens a node for a branch. The tree is new, and its root has been taken out.
    fn open_branch(&mut self, root: &Self::Node, branch: &Branch, depth: usize);

    fn search(&mut self, ceiling: Cost, budget: &mut Budget) -> Searched;
}

#[derive(Default)]
pub struct Searched {
    /// The best that it found within the ceiling.
    pub cover: Option<Cover>,
    pub nodes: u64,
    /// The relaxation at the root, if that has just been solved exactly.
    pub root: Option<Estimate>,
}

#[derive(Default)]
pub struct BranchAndBound {
    simplex: Vec<simplex_tree::SimplexTree>,
    lagrangian: Vec<lagrangian_tree::LagrangianTree>,
    work: Work,
    /// The work at which to look for symmetry, if it is still to be looked for.
    fold_due: Option<Work>,
}

impl Worker for BranchAndBound {
    fn share(&self, board: &Blackboard, _: f64) -> f64 {
        match board.has_prices() {
            false => 0.0,
            true if board.is_proof_likely() => SHARE_PROVING,
            true if board.form().is_covering() => SHARE_BOUNDING_COVERING,
            true => SHARE_BOUNDING,
        }
    }

    fn step(&mut self, board: &Blackboard, turn: &mut Turn) -> Findings {
        if self.simplex.is_empty() && self.lagrangian.is_empty() {
            self.plant(board);
            let due = WORK_BEFORE_SYMMETRY * board.form().size() as Work;
            let due = if board.is_eager { 0 } else { due };
            self.fold_due = turn.settings.tuning.symmetry.then_some(due);
        }
        if self.fold_due.is_some_and(|due| self.work >= due) {
            self.fold(board, turn);
        }
        let wanted = match board.is_eager {
            true => 3,
            false if board.form().size() >= LARGEST_SHARED => 1,
            false => MOST_FORESTS.min(1 + (self.work / WORK_PER_FOREST).isqrt() as usize),
        };
        let findings = match self.simplex.is_empty() {
            true => search(&mut self.lagrangian, wanted, board, turn),
            false => search(&mut self.simplex, wanted, board, turn),
        };
        self.work += turn.budget.spent();
        findings
    }
}

impl BranchAndBound {
    fn fold(&mut self, board: &Blackboard, turn: &mut Turn) {
        let form = board.form();
        let allowance = match board.is_eager {
            true => MILLISECOND,
            false => self.work / SYMMETRY_PARTS,
        };
        let mut budget = Budget::new(allowance, turn.budget.control);
        let takes_most = (board.guide()).is_some_and(|it| 2 * it.len() > form.option_count());
        let purpose = Purpose::Optimising { takes_most };
        let branches = symmetry::branches(&form.to_matrix(), purpose, f64::INFINITY, &mut budget);
        self.fold_due = (budget.is_spent()).then_some(GROWTH_BETWEEN_FOLDS * (self.work + 1));
        turn.budget.charge(budget.spent() as usize);
        if let Some(branches) = branches {
            self.simplex.clear();
            self.lagrangian.clear();
            self.plant(board);
            (self.simplex.iter_mut()).for_each(|tree| graft(tree, &branches));
            (self.lagrangian.iter_mut()).for_each(|tree| graft(tree, &branches));
        }
    }

    fn plant(&mut self, board: &Blackboard) {
        let form = board.form();
        let relaxation = &board.relaxation;
        if board.ceiling() as f64 + 1.0 - relaxation.value > LOOSE * relaxation.value
            && form.item_count() <= MOST_CHEAP_ITEMS
            && form.option_count() <= MOST_CHEAP_OPTIONS
        {
            let granule = board.scale.granule;
            self.lagrangian.extend(lagrangian_tree::LagrangianTree::new(
                form,
                granule,
                &relaxation.best_prices,
            ));
        }
        if self.lagrangian.is_empty() {
            self.simplex
                .push(simplex_tree::SimplexTree::new(form.clone(), board.scale));
        }
    }
}

/// Puts branches in place of a new tree's root.
fn graft(tree: &mut impl Forest, branches: &[Branch]) {
    let Some(root) = tree.open().pop() else {
        return;
    };
    let later = LATER_BRANCHES_DEPTH + branches.len().max(1).ilog2() as usize;
    for (place, branch) in branches.iter().enumerate().rev() {
        tree.open_branch(&root, branch, if place == 0 { 0 } else { later });
    }
}

/// Adds a forest if one is wanted, and gives each idle one every other node of the busiest.
fn deal<F: Forest>(forests: &mut Vec<F>, wanted: usize) {
    let sort = |forests: &mut Vec<F>| forests.sort_by_cached_key(|it| it.outline().count());
    sort(forests);
    if let Some(busiest) = forests
        .last()
        .filter(|it| forests.len() < wanted && it.outline().count() > 2)
    {
        let mut idle = busiest.clone();
        idle.open().clear();
        forests.insert(0, idle);
    }
    while let [idle, .., busy] = &mut forests[..]
        && idle.open().is_empty()
        && let next @ 1.. = busy.open().len().saturating_sub(1)
    {
        let mut turns = [true, false].into_iter().cycle();
        idle.adopt(
            busy.open()
                .extract_if(..next, |_| turns.next() == Some(true))
                .collect(),
        );
        sort(forests);
    }
}

fn search<F: Forest>(
    forests: &mut Vec<F>,
    wanted: usize,
    board: &Blackboard,
    turn: &mut Turn,
) -> Findings {
    deal(forests, wanted);
    let control = turn.budget.control;
    let busy = forests
        .iter_mut()
        .filter(|it| it.outline().next().is_some());
    let mut jobs = Vec::from_iter(busy.map(|forest| (forest, Searched::default(), 0)));
    let allowance = turn.budget.left().div_ceil(jobs.len().max(1) as Work);
    in_parallel(
        &mut jobs,
        turn.threads,
        control,
        |(forest, searched, work)| {
            let mut budget = Budget::new(allowance, control);
            *searched = forest.search(board.ceiling(), &mut budget);
            *work = budget.spent();
        },
    );
    let covers = jobs
        .iter_mut()
        .filter_map(|(_, searched, _)| searched.cover.take());
    let mut findings = board.found(covers.min_by_key(|cover| board.form().total_cost(cover)));
    for (_, searched, work) in jobs {
        turn.budget.charge(work as usize);
        findings.nodes += searched.nodes;
        if let Some(root) = searched.root {
            let relaxation = Relaxation::new(board.form(), root, &mut turn.budget);
            findings.relaxation.insert(relaxation).is_settled = true;
        }
    }
    let open = || forests.iter().flat_map(F::outline);
    findings.bound = open().map(|(bound, _)| bound).min();
    findings.is_exhausted = findings.bound.is_none();
    findings.undone = Some(open().map(|(_, depth)| 0.5f64.powi(depth as i32)).sum());
    findings
}
