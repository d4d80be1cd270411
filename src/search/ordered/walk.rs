//! Counts the covers below a node of a plan, and estimates the work of that.
//!
//! A plain backtracker spends most of its time on branches that the processor cannot predict. Here
//! the top of the stack is a batch of nodes, and each makes one move. Whether a node or its child is
//! kept changes only where the next is written, so nothing branches and the moves overlap.

use fastrand::Rng;
use fearless_simd::Simd;

use super::filter::{Filter, Moves, Tables};
use super::plan::Plan;
use crate::control::Budget;
use crate::search::Cpu;
use crate::search::enumerate::Decision;
use crate::search::enumerate::cpu::with_simd;

const BATCH: usize = 64;
/// An estimate of more moves than this says no more.
const VAST: f64 = 1e100;

/// A node, as the moves that lead to it. Each is a place among the moves of its step.
pub type Path = [u8];

/// A plan, with the code for its shape.
pub trait Walk: Send + Sync {
    /// The moves that can be made at a node, as bits.
    fn moves(&self, path: &Path) -> u64;

    /// What a path decides of the options.
    fn decisions(&self, path: &Path) -> Vec<Decision>;

    fn work_per_move(&self) -> usize;

    /// It may end once it has found `enough` covers. `None` if the budget ran out.
    fn count(&self, path: &Path, enough: u64, budget: &mut Budget) -> Option<u64>;

    /// The likely work of `count`. At each depth, a random `beam` of nodes stands for them all.
    fn estimate(&self, path: &Path, beam: usize, budget: &mut Budget) -> f64;
}

/// `None` if its tables would be too large.
pub fn of(plan: Plan, cpu: Cpu) -> Option<Box<dyn Walk>> {
    match plan.filters.iter().all(Filter::fits::<u16>) {
        true => with_entries::<u16>(plan, cpu),
        false => with_entries::<u64>(plan, cpu),
    }
}

fn with_entries<M: Moves>(plan: Plan, cpu: Cpu) -> Option<Box<dyn Walk>> {
    let tables = Tables::new(&Vec::from_iter(&plan.filters))?;
    Some(match plan.shape.window {
        1 => Box::new(Walker::<M, 1, 2> { plan, tables, cpu }),
        2 => Box::new(Walker::<M, 2, 3> { plan, tables, cpu }),
        3 => Box::new(Walker::<M, 3, 4> { plan, tables, cpu }),
        _ => Box::new(Walker::<M, 6, 8> { plan, tables, cpu }),
    })
}

#[derive(Clone, Copy)]
struct Node<const WORDS: usize> {
    state: [[u8; 8]; WORDS],
    /// Those not yet made.
    moves: u64,
    step: usize,
}

struct Walker<M, const WINDOW: usize, const WORDS: usize> {
    plan: Plan,
    tables: Tables<M>,
    cpu: Cpu,
}

impl<M: Moves, const WINDOW: usize, const WORDS: usize> Walker<M, WINDOW, WORDS> {
    fn is_end(&self, node: &Node<WORDS>) -> bool {
        node.step + 1 == self.plan.steps.len()
    }

    /// Slides the window to the first item that is still to be covered.
    #[inline(always)]
    fn settle(&self, mut state: [u64; WORDS], mut step: usize) -> Node<WORDS> {
        let plan = &self.plan;
        loop {
            let open = !state[0] & plan.steps[step].stops;
            let shift = (open | 1 << 63).trailing_zeros();
            for word in 0..WINDOW - 1 {
                let pair = u128::from(state[word + 1]) << 64 | u128::from(state[word]);
                state[word] = (pair >> shift) as u64;
            }
            state[WINDOW - 1] >>= shift;
            step += shift as usize;
            if open != 0 {
                break;
            }
        }
        Node {
            state: state.map(u64::to_le_bytes),
            moves: 0,
            step,
        }
    }

    #[inline(always)]
    fn moves_of(&self, node: &Node<WORDS>) -> u64 {
        let filter = self.plan.steps[node.step].filter;
        self.tables.moves(filter, node.state.as_flattened())
    }

    fn with_moves(&self, node: Node<WORDS>) -> Node<WORDS> {
        let moves = self.moves_of(&node);
        Node { moves, ..node }
    }

    fn child(&self, node: &Node<WORDS>, place: u32) -> Node<WORDS> {
        self.with_moves(self.moved(node, place))
    }

    #[inline(always)]
    fn moved(&self, node: &Node<WORDS>, place: u32) -> Node<WORDS> {
        let changes = self.plan.changes.as_chunks::<WORDS>().0;
        let change = &changes[(self.plan.steps[node.step].first_move + place) as usize];
        let state = std::array::from_fn(|word| match word < WINDOW {
            true => u64::from_le_bytes(node.state[word]) | change[word],
            false => u64::from_le_bytes(node.state[word]) + change[word],
        });
        self.settle(state, node.step)
    }

    fn node(&self, path: &Path) -> Node<WORDS> {
        let root = self.with_moves(self.settle([0; WORDS], 0));
        (path.iter()).fold(root, |node, &place| self.child(&node, place.into()))
    }

    /// Makes one move of each node at the top of the stack, and keeps the nodes that have moves
    /// left, with the children on top. Gives the new height, and how many covers were reached.
    #[inline(always)]
    fn advance(&self, stack: &mut [Node<WORDS>], height: usize) -> (usize, u64) {
        let first = height.saturating_sub(BATCH);
        let batch = height - first;
        let nodes = &mut stack[first..first + 2 * BATCH];
        let mut kept = 0;
        for at in 0..batch.min(BATCH) {
            let mut node = nodes[at];
            nodes[BATCH + at] = self.moved(&node, node.moves.trailing_zeros());
            node.moves &= node.moves - 1;
            nodes[kept % BATCH] = node;
            kept += usize::from(node.moves != 0);
        }
        let mut covers = 0;
        for at in BATCH..BATCH + batch.min(BATCH) {
            let moves = self.moves_of(&nodes[at]);
            let child = Node { moves, ..nodes[at] };
            let is_end = self.is_end(&child);
            nodes[kept % (2 * BATCH)] = child;
            kept += usize::from((moves != 0) & !is_end);
            covers += moves & u64::from(is_end);
        }
        (first + kept, covers)
    }

    #[inline(always)]
    fn count_below(&self, root: Node<WORDS>, enough: u64, budget: &mut Budget) -> Option<u64> {
        let mut stack = vec![root];
        let mut height = 1;
        let mut covers = 0;
        while height > 0 && covers < enough {
            budget.spend(height.min(BATCH) * self.work_per_move())?;
            if stack.len() < height + 2 * BATCH {
                stack.resize(height + 2 * BATCH, root);
            }
            let reached;
            (height, reached) = self.advance(&mut stack, height);
            covers += reached;
        }
        Some(covers)
    }
}

impl<M: Moves, const WINDOW: usize, const WORDS: usize> Walk for Walker<M, WINDOW, WORDS> {
    fn moves(&self, path: &Path) -> u64 {
        let node = self.node(path);
        if self.is_end(&node) { 0 } else { node.moves }
    }

    fn decisions(&self, path: &Path) -> Vec<Decision> {
        let mut node = self.node(&[]);
        let mut decisions = Vec::new();
        for &place in path {
            let options = &self.plan.options[self.plan.steps[node.step].first_move as usize..];
            let passed = options[..place.into()].iter().flatten();
            match options[usize::from(place)] {
                Some(option) => decisions.push(Decision::Take(option)),
                None => decisions.extend(passed.copied().map(Decision::Leave)),
            }
            node = self.child(&node, place.into());
        }
        decisions
    }

    fn work_per_move(&self) -> usize {
        2 + WORDS + 2 * self.tables.groups_each
    }

    fn count(&self, path: &Path, enough: u64, budget: &mut Budget) -> Option<u64> {
        let root = self.node(path);
        if self.is_end(&root) || root.moves == 0 {
            return Some(root.moves);
        }
        with_simd!(self.cpu, simd => simd.vectorize(
            #[inline(always)]
            || self.count_below(root, enough, budget),
        ))
    }

    fn estimate(&self, path: &Path, beam: usize, budget: &mut Budget) -> f64 {
        let mut rng = Rng::with_seed(path.len() as u64);
        let goes_on = |node: &Node<WORDS>| node.moves != 0 && !self.is_end(node);
        let mut level = Vec::from_iter(Some(self.node(path)).filter(goes_on));
        let mut next = Vec::new();
        let mut weight = 1.0;
        let mut total = 0.0;
        while !level.is_empty() && total < VAST {
            // Evenly spaced moves are made, from a random start.
            let moves: u32 = level.iter().map(|node| node.moves.count_ones()).sum();
            let gap = (f64::from(moves) / beam as f64).max(1.0);
            let mut skip = rng.f64() * gap;
            for node in level.drain(..) {
                let own = f64::from(node.moves.count_ones());
                while skip < own {
                    let later = (0..skip as u32).fold(node.moves, |it, _| it & (it - 1));
                    next.push(self.child(&node, later.trailing_zeros()));
                    skip += gap;
                }
                skip -= own;
            }
            budget.charge(next.len() * (20 + self.work_per_move()));
            total += weight * f64::from(moves);
            weight *= gap;
            level.extend(next.drain(..).filter(goes_on));
        }
        total.min(VAST) * self.work_per_move() as f64
    }
}
