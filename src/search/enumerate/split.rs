//! Cuts a search into many tasks of like size, the same way on every machine.
//!
//! The task that looks largest is replaced by its children, again and again. Children share no cover
//! and miss none, so a poor estimate makes the tasks uneven but never wrong.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{Range, RangeInclusive};

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::dfs::Dfs;
use super::sparse::Tables;
use super::tree::Task;
use crate::control::{Control, MILLISECOND, Stop, Work};
use crate::matrix::Matrix;
use crate::search::Settings;

/// Probes for each task. The first tasks get most, as a wrong guess there costs most.
const PROBES: RangeInclusive<usize> = 3..=64;
/// Cutting stops, however few tasks there are, once it has cost about what searching them would.
const WORK_PER_GUESS: u64 = 60;
const LEAST_WORK: Work = 20 * MILLISECOND;
const MOST_WORK: Work = 3000 * MILLISECOND;
/// Sizes are kept in sixteenths of a guess.
const UNIT: f64 = 16.0;

struct Piece {
    task: Option<Task>,
    size: u64,
    children: Range<usize>,
}

/// Estimates the sizes of tasks.
struct Estimator<'a> {
    dfs: Dfs<'a>,
    rng: Rng,
    control: &'a Control,
    allowance: Work,
    /// By the number of live options, roughly: the guesses that probes met, and how many probes.
    alike: FxHashMap<u32, (f64, f64)>,
}

impl Estimator<'_> {
    /// A few probes can miss most of a subtree, so a task's own are only half of its estimate. The
    /// other half comes from all tasks with about as many live options.
    fn measure(&mut self, tasks: Vec<Task>, probes: usize) -> Result<Vec<Piece>, Stop> {
        let mut surveys = Vec::new();
        for task in &tasks {
            self.control.check()?;
            let class = (self.dfs.breadth(task) as u128 + 1)
                .saturating_pow(4)
                .ilog2();
            let probes = if self.has_time() { probes } else { 0 };
            let guesses: f64 = (0..probes)
                .map(|_| self.dfs.probe(task, &mut self.rng))
                .sum();
            let alike = self.alike.entry(class).or_default();
            *alike = (alike.0 + guesses, alike.1 + probes as f64);
            surveys.push((class, (probes > 0).then(|| guesses / probes as f64)));
        }
        let piece = |(task, (class, own)): (Task, (u32, Option<f64>))| {
            let usual = self.alike[&class].0 / self.alike[&class].1.max(1.0);
            let guesses = own.unwrap_or(usual).midpoint(usual);
            Piece {
                task: Some(task),
                size: (UNIT * (1.0 + guesses)).min(1e18) as u64,
                children: 0..0,
            }
        };
        Ok(tasks.into_iter().zip(surveys).map(piece).collect())
    }

    fn has_time(&self) -> bool {
        self.dfs.state.work < self.allowance
    }
}

/// Cuts the largest task until there are `wanted`. Gives them in the order of the tree, each with
/// its estimated size.
pub fn split(
    matrix: &Matrix,
    tops: Vec<Task>,
    wanted: usize,

    settings: &Settings,
) -> Result<Vec<(Task, u64)>, Stop> {
    let tables = Tables::new(matrix);
    let mut estimator = Estimator {
        dfs: Dfs::new(&tables, settings),
        rng: Rng::with_seed(0),
        control: &settings.control,
        allowance: MOST_WORK,
        alike: FxHashMap::default(),
    };
    let probes = |tasks: usize| (wanted / 4 / tasks.max(1)).clamp(*PROBES.start(), *PROBES.end());
    let roots = tops.len();
    let mut pieces = estimator.measure(tops, probes(roots))?;
    let size = pieces
        .iter()
        .fold(0u64, |sum, piece| sum.saturating_add(piece.size));
    estimator.allowance = (size / UNIT as u64)
        .saturating_mul(WORK_PER_GUESS)
        .clamp(LEAST_WORK, MOST_WORK);
    let mut largest = BinaryHeap::from_iter((0..roots).map(|at| (pieces[at].size, Reverse(at))));
    while largest.len() < wanted
        && estimator.has_time()
        && let Some((_, Reverse(at))) = largest.pop()
    {
        let Some(children) = pieces[at]
            .task
            .as_ref()
            .and_then(|task| estimator.dfs.children(task))
        else {
            continue;
        };
        let first = pieces.len();
        let each = probes(pieces.len() + children.len());
        pieces.extend(estimator.measure(children, each)?);
        largest.extend((first..pieces.len()).map(|child| (pieces[child].size, Reverse(child))));
        pieces[at].task = None;
        pieces[at].children = first..pieces.len();
    }
    let mut pending = Vec::from_iter((0..roots).rev());
    let mut tasks = Vec::new();
    while let Some(at) = pending.pop() {
        pending.extend(pieces[at].children.clone().rev());
        tasks.extend(pieces[at].task.take().map(|task| (task, pieces[at].size)));
    }
    Ok(tasks)
}
