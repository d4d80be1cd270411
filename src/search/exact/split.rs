//! Cuts a search into many tasks and shares them out, the same way on every machine.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;

use super::sparse::Tables;
use super::symmetry;
use super::tree::{MILLISECOND, Task, Work};
use super::walker::Walker;
use crate::control::Stop;
use crate::matrix::Matrix;
use crate::search::Settings;

const PROBES: usize = 3;
/// Cutting stops after this much work, however few tasks there are.
const MOST_WORK: Work = 3000 * MILLISECOND;

struct Piece {
    task: Option<Task>,
    size: u64,
    children: std::ops::Range<usize>,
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
    let (mut walker, mut rng) = (Walker::new(&tables, settings), Rng::with_seed(0));
    let mut measure = |walker: &mut Walker, task: Task| {
        let size = (0..PROBES)
            .map(|_| walker.probe(&task, &mut rng))
            .sum::<f64>();
        Piece {
            task: Some(task),
            size: (size.min(1e18) as u64) + PROBES as u64,
            children: 0..0,
        }
    };
    let symmetric = use_symmetry
        .then(|| symmetry::representatives(matrix, 20 * MILLISECOND, 1e10, &Default::default()))
        .flatten();
    let mut pieces = Vec::from_iter(
        symmetric
            .unwrap_or(vec![root])
            .into_iter()
            .map(|task| measure(&mut walker, task)),
    );
    let mut largest = BinaryHeap::from_iter(
        pieces
            .iter()
            .enumerate()
            .map(|(at, piece)| (piece.size, Reverse(at))),
    );
    let roots = pieces.len();
    while largest.len() < wanted
        && walker.state.work < MOST_WORK
        && let Some((size, Reverse(at))) = largest.pop()
    {
        settings.control.check()?;
        let Some(children) = pieces[at]
            .task
            .as_ref()
            .and_then(|task| walker.children(task))
        else {
            continue;
        };
        let (first, share) = (pieces.len(), size / children.len().max(1) as u64);
        pieces.extend(children.into_iter().map(|task| measure(&mut walker, task)));
        // A few probes can miss most of a subtree, so its parent's estimate has a say.
        pieces[first..]
            .iter_mut()
            .for_each(|child| child.size = child.size / 2 + share / 2 + 1);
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
