//! Cuts a search into many tasks and shares them out, the same way on every machine.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{Range, RangeInclusive};

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::sparse::Tables;
use super::symmetry;
use super::tree::{MILLISECOND, Task, Work};
use super::walker::Walker;
use crate::control::{Control, Stop};
use crate::matrix::Matrix;
use crate::search::Settings;

/// Probes for each task. The first tasks get most, as a wrong guess there costs most.
const PROBES: RangeInclusive<usize> = 3..=64;
/// Cutting stops after this much work, however few tasks there are.
const MOST_WORK: Work = 3000 * MILLISECOND;
/// Sizes are kept in sixteenths of a guess.
const UNIT: f64 = 16.0;

struct Piece {
    task: Option<Task>,
    size: u64,
    children: Range<usize>,
}

/// Estimates the sizes of tasks.
struct Surveyor<'a> {
    walker: Walker<'a>,
    rng: Rng,
    control: &'a Control,
    /// By the number of live options, roughly: the guesses that probes met, and how many probes.
    alike: FxHashMap<u32, (f64, f64)>,
}

impl Surveyor<'_> {
    /// A few probes can miss most of a subtree, so a task's own are only half of its estimate. The
    /// other half comes from all tasks with about as many live options.
    fn measure(&mut self, tasks: Vec<Task>, probes: usize) -> Result<Vec<Piece>, Stop> {
        let mut surveys = Vec::new();
        for task in &tasks {
            self.control.check()?;
            let class = (self.walker.breadth(task) as u128 + 1)
                .saturating_pow(4)
                .ilog2();
            let probes = if self.has_time() { probes } else { 0 };
            let guesses: f64 = (0..probes)
                .map(|_| self.walker.probe(task, &mut self.rng))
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
        self.walker.state.work < MOST_WORK
    }
}

/// Cuts the largest task until there are `wanted`. Gives them in the order of the tree, each with
/// its estimated size. With `use_symmetry` they are good only for counting.
pub fn split(
    matrix: &Matrix,
    root: Task,
    wanted: usize,
    use_symmetry: bool,
    settings: &Settings,
) -> Result<Vec<(Task, u64)>, Stop> {
    let tables = Tables::new(matrix);
    let mut surveyor = Surveyor {
        walker: Walker::new(&tables, settings),
        rng: Rng::with_seed(0),
        control: &settings.control,
        alike: FxHashMap::default(),
    };
    let probes = |tasks: usize| (wanted / 4 / tasks.max(1)).clamp(*PROBES.start(), *PROBES.end());
    let tops = use_symmetry
        .then(|| symmetry::representatives(matrix, 20 * MILLISECOND, 1e10, &Default::default()))
        .flatten()
        .unwrap_or(vec![root]);
    let roots = tops.len();
    let mut pieces = surveyor.measure(tops, probes(roots))?;
    let mut largest = BinaryHeap::from_iter((0..roots).map(|at| (pieces[at].size, Reverse(at))));
    while largest.len() < wanted
        && surveyor.has_time()
        && let Some((_, Reverse(at))) = largest.pop()
    {
        let Some(children) = pieces[at]
            .task
            .as_ref()
            .and_then(|task| surveyor.walker.children(task))
        else {
            continue;
        };
        let (first, each) = (pieces.len(), probes(pieces.len() + children.len()));
        pieces.extend(surveyor.measure(children, each)?);
        largest.extend((first..pieces.len()).map(|child| (pieces[child].size, Reverse(child))));
        (pieces[at].task, pieces[at].children) = (None, first..pieces.len());
    }
    let (mut pending, mut tasks) = (Vec::from_iter((0..roots).rev()), Vec::new());
    while let Some(at) = pending.pop() {
        pending.extend(pieces[at].children.clone().rev());
        tasks.extend(pieces[at].task.take().map(|task| (task, pieces[at].size)));
    }
    Ok(tasks)
}

/// A shard for each task: the largest go first, each to the shard that has least.
pub fn balance(sizes: &[u64], shards: usize) -> Vec<usize> {
    let mut order = Vec::from_iter(0..sizes.len());
    order.sort_by_key(|&task| Reverse(sizes[task]));
    let mut loads =
        BinaryHeap::from_iter((0..shards.min(sizes.len())).map(|shard| Reverse((0u128, shard))));
    let mut owners = vec![0; sizes.len()];
    for task in order {
        if let Some(mut lightest) = loads.peek_mut() {
            owners[task] = lightest.0.1;
            lightest.0.0 += u128::from(sizes[task]);
        }
    }
    owners
}
