//! Knuth's estimate of a tree's size: along a random path, multiply the numbers of children.
//!
//! Its mean is the true size, but it scatters widely and is most often too low. So it steers how
//! work is shared, and never decides an answer.

use fastrand::Rng;

use super::dfs::Dfs;
use super::sparse::Tables;
use super::tree::{Slice, Task};
use crate::control::{MILLISECOND, Work};
use crate::matrix::Matrix;
use crate::search::Settings;

/// What a probe costs beyond the engine's own work.
const WORK_PER_PROBE: Work = 200;
/// A forecast probes for one part in so many of the work that it has seen.
const PROBING_PARTS: Work = 5;
const DEEPEST: usize = 200;
/// The first guesses are the dearest, so a short search is taken to speed up: to this much work
/// for a guess, and a share of all its work so far.
const CHEAP_GUESS: f64 = 60.0;
const SHARE_OF_WORK: f64 = 5e-5;

/// Estimates the guesses in `tasks`. Where the budget cannot reach them all, a sample stands in.
pub fn guesses_in<'a>(
    tasks: impl IntoIterator<Item = &'a Task>,
    dfs: &mut Dfs,
    budget: Work,
    seed: u64,
) -> f64 {
    let mut rng = Rng::with_seed(seed);
    let mut order = Vec::from_iter(tasks);
    rng.shuffle(&mut order);
    let mut total = 0.0;
    let mut probes = 0;
    let mut spent = 0;
    for task in order.iter().cycle() {
        total += dfs.probe(task, &mut rng);
        probes += 1;
        spent += WORK_PER_PROBE + std::mem::take(&mut dfs.state.work);
        let ends_a_pass = probes % order.len() == 0;
        if spent >= budget && (ends_a_pass || spent >= 2 * budget) {
            break;
        }
    }
    total * order.len() as f64 / probes.max(1) as f64
}

/// Random paths through a deep tree die early, and miss most of it. A search that has so many
/// choices open on its own path has seen further.
pub fn guesses_by_depth(open: usize) -> f64 {
    (open.min(DEEPEST) as f64).exp2()
}

/// What later guesses are likely to cost, after a search has done so much.
pub fn work_per_guess(work: Work, guesses: u64) -> f64 {
    (work as f64 / guesses.max(1) as f64).min(CHEAP_GUESS + SHARE_OF_WORK * work as f64)
}

/// The likely size of a whole tree. It is the same on every machine.
#[derive(Clone, Copy, Default)]
pub struct Forecast {
    pub guesses: f64,
    /// As it was over the first guesses.
    pub work_per_guess: f64,
}

impl Forecast {
    /// Searches for so long, and probes for a while.
    pub fn new(tables: &Tables, fuel: Work, settings: &Settings) -> Self {
        let mut dfs = Dfs::new(tables, settings);
        let mut slice = Slice::new(fuel, None);
        let open = dfs.run(&Task::root(), &mut slice).len();
        let forecast = Self::after(slice.work, slice.guesses, open, &mut dfs);
        match open == 0 {
            true => Self {
                guesses: slice.guesses as f64,
                ..forecast
            },
            false => forecast,
        }
    }

    /// For a search that has just done so much on one thread, and has so many tasks open.
    pub fn after(work: Work, guesses: u64, open: usize, dfs: &mut Dfs) -> Self {
        Self {
            guesses: guesses_in([&Task::root()], dfs, work / PROBING_PARTS, work)
                .max(guesses_by_depth(open)),
            work_per_guess: (work as f64 / guesses.max(1) as f64).max(1.0),
        }
    }

    /// A moment's look at a matrix.
    pub fn of(matrix: &Matrix, settings: &Settings) -> Self {
        Self::new(&Tables::new(matrix), 2 * MILLISECOND, settings)
    }

    pub fn work(&self) -> f64 {
        self.guesses * self.work_per_guess
    }
}
