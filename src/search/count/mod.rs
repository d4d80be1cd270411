//! Counts the covers of a presolved matrix.
//!
//! The tree search always gets there, and its state can be saved. Between its rounds, strategies
//! that may end the count sooner get a share of the work that it seems to have left. Each gives
//! the exact count or nothing, so it does not matter which one wins.

mod frontier;
mod plans;

use std::ops::ControlFlow;

pub use frontier::Sampler;
use frontier::{Rival, Sweep, Swept};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Settings;
use super::enumerate::{
    Dfs, Pool, Round, Slice, Tables, Task, guesses_by_depth, rounds, work_per_guess,
};
use super::race::{Event, Learner, Standing};
use super::refute::Refuter;
use crate::control::{Stop, Work};
use crate::matrix::{Item, Matrix};

/// For each entry of the matrix: the work that the search must have done, or have left, before
/// symmetry is looked for, and the least that looking gets.
const DONE_BEFORE_SYMMETRY: f64 = 400.0;
const LEFT_BEFORE_SYMMETRY: f64 = 8000.0;
const LEAST_FOR_SYMMETRY: f64 = 2500.0;
/// It may also take this share of the work that is left, up to a limit.
const SHARE_FOR_SYMMETRY: f64 = 0.1;
const MOST_FOR_SYMMETRY: f64 = 4e8;
/// For each entry: the work that the search must have left for a sweep to be worth setting up.
const LEFT_BEFORE_SWEEP: f64 = 2000.0;
/// A search is overdue at so many times its first estimate, and is then taken to have so many
/// times its work left.
const OVERDUE: f64 = 2.0;
const LEFT_WHEN_OVERDUE: f64 = 4.0;

/// The learner keeps a clause for each cover that it has found.
const MOST_LEARNT_COVERS: u64 = 1 << 21;

/// A count in progress: the covers so far, and the tasks that hold the others.
pub struct Partial {
    pub count: BigUint,
    pub pending: Vec<Task>,
}

/// Sees the state now and then, and on a stop.
type Paused<'a> = dyn FnMut(&dyn Fn() -> Partial) + 'a;

struct Counter<'a> {
    matrix: &'a Matrix,
    settings: &'a Settings,
    paused: &'a mut Paused<'a>,
    dfs: Dfs<'a>,
    pool: Pool,
    count: BigUint,
    /// What the search is estimated to have left.
    work_left: f64,
    refuter: Refuter<'a>,
    may_fold: bool,
    may_sweep: bool,
    sweep: Option<Sweep>,
    learner: Option<Learner<'a>>,
    /// The search's work before it started again.
    earlier_work: Work,
    /// How many choices the first round left open.
    depth: Option<usize>,
    /// The work that the whole search then looked like taking.
    first_estimate: Option<f64>,
}

pub fn whole(matrix: &Matrix, settings: &Settings) -> Result<BigUint, Stop> {
    let start = Partial {
        count: BigUint::ZERO,
        pending: vec![Task::root()],
    };
    resume(matrix, start, true, settings, &mut |_| {})
}

/// Works until nothing is pending.
///
/// If `is_whole`, the state stands for all the matrix's covers, so any way to count those will do.
pub fn resume(
    matrix: &Matrix,
    start: Partial,
    is_whole: bool,
    settings: &Settings,
    paused: &mut Paused,
) -> Result<BigUint, Stop> {
    if is_whole && let Some(count) = by_binomials(matrix, settings) {
        return count;
    }
    let tables = Tables::new(matrix);
    let is_fresh = matches!(&start.pending[..], [only] if only.is_root());
    let mut counter = Counter {
        matrix,
        settings,
        paused: &mut |state| paused(state),
        dfs: Dfs::new(&tables, settings),
        pool: Pool::new(start.pending, None),
        count: start.count,
        work_left: f64::INFINITY,
        refuter: Refuter::new(matrix),
        may_fold: is_whole && is_fresh && settings.tuning.symmetry,
        may_sweep: is_whole && settings.tuning.frontier,
        sweep: None,
        learner: Learner::new(matrix, settings).filter(|_| is_whole),
        earlier_work: 0,
        depth: None,
        first_estimate: None,
    };
    let mut strategies = [
        Counter::search,
        Counter::refute,
        Counter::fold_symmetry,
        Counter::sweep,
        Counter::learn,
    ];
    if settings.tuning.eager {
        strategies.rotate_left(1);
    }
    for (length, strategy) in rounds().flat_map(|length| strategies.map(|it| (length, it))) {
        if let Some(count) = strategy(&mut counter, length)? {
            return Ok(count);
        }
    }
    unreachable!("the rounds never end")
}

/// Where one item counts all the options alike, the covers are the subsets of the allowed sizes.
fn by_binomials(matrix: &Matrix, settings: &Settings) -> Option<Result<BigUint, Stop>> {
    let (&[Item::Primary { min, max }], true) = (matrix.items(), matrix.is_plain()) else {
        return None;
    };
    let options = matrix.option_count() as u64;
    let mut subsets = BigUint::from(1u8);
    let mut sizes = 0..=max.min(options);
    Some(sizes.try_fold(BigUint::ZERO, |mut count, size| {
        settings.control.check()?;
        if size >= min {
            count += &subsets;
        }
        subsets *= options - size;
        subsets /= size + 1;
        Ok(count)
    }))
}

/// The whole count, if a strategy has found it.
type Turn = Result<Option<BigUint>, Stop>;

impl Counter<'_> {
    fn pause(&mut self) {
        (self.paused)(&|| Partial {
            count: self.count.clone(),
            pending: self.pool.tasks().cloned().collect(),
        });
    }

    fn search(&mut self, length: Work) -> Turn {
        let mut add = |slice: &Slice| {
            self.count += u128::from(slice.count) * u128::from(slice.times);
            self.settings.control.progress().solutions = self.count.to_f64().unwrap_or(f64::MAX);
        };
        let round = match self.learner.as_mut().filter(|it| it.runs_beside()) {
            Some(learner) => learner.run_beside(&mut self.pool, &mut self.dfs, length, &mut add),
            None => self
                .pool
                .round(&mut self.dfs, self.settings, length, &mut |slice| {
                    add(slice);
                    ControlFlow::Continue(())
                }),
        };
        if round == Ok(Round::Finished) {
            return Ok(Some(std::mem::take(&mut self.count)));
        }
        self.pause();
        round?;
        self.depth.get_or_insert_with(|| self.pool.tasks().count());
        let guesses = self.pool.guesses_left(&mut self.dfs, self.settings, length);
        if !self.settings.tuning.eager {
            self.work_left = guesses * work_per_guess(self.pool.work, self.pool.guesses);
        }
        self.first_estimate
            .get_or_insert(self.pool.work as f64 + self.work_left);
        Ok(None)
    }

    fn refute(&mut self, _: Work) -> Turn {
        let work = self.pool.work + self.sweep.as_ref().map_or(0, Sweep::work);
        let is_refuted =
            self.count == BigUint::ZERO && self.refuter.refutes(work, &self.settings.control);
        Ok(is_refuted.then_some(BigUint::ZERO))
    }

    /// Starts the search again with one branch of each orbit, once that looks like paying.
    fn fold_symmetry(&mut self, _: Work) -> Turn {
        let entries = self.matrix.entry_count() as f64;
        let is_due = self.pool.work as f64 > DONE_BEFORE_SYMMETRY * entries
            || self.work_left > LEFT_BEFORE_SYMMETRY * entries;
        if !is_due || !std::mem::take(&mut self.may_fold) {
            return Ok(None);
        }
        let share = (SHARE_FOR_SYMMETRY * self.work_left).min(MOST_FOR_SYMMETRY);
        let allowance = share.max((LEAST_FOR_SYMMETRY * entries).min(2.5 * MOST_FOR_SYMMETRY));
        let plan = plans::best(
            self.matrix,
            allowance as Work,
            self.work_left,
            &mut self.dfs,
            self.settings,
        );
        if let Some((tasks, guesses)) = plan {
            if !self.settings.tuning.eager {
                self.work_left = guesses * work_per_guess(self.pool.work, self.pool.guesses);
            }
            self.count = BigUint::ZERO;
            self.earlier_work = self.pool.work;
            self.pool = Pool::new(tasks, None);
        }
        Ok(None)
    }

    /// Counts the covers one by one, which wins where they are few and hard to find.
    fn learn(&mut self, _: Work) -> Turn {
        let Some(learner) = &mut self.learner else {
            return Ok(None);
        };
        let threads = self.settings.threads as f64;
        let depth = self.depth.unwrap_or(0);
        let by_depth = guesses_by_depth(depth) * work_per_guess(self.pool.work, self.pool.guesses);
        let work_left = self.work_left.max(by_depth);
        learner.keep_pace(Standing {
            work: (self.earlier_work + self.pool.work) as f64 / threads,
            work_left: work_left / threads,
            covers: self.count.to_f64().unwrap_or(f64::MAX),
        });
        learner.allow_work_done();
        // The next search reports a stop, once it has saved the state.
        while let Ok(Some(event)) = learner.next() {
            if let Event::End = event {
                self.settings.control.progress().engine = "learn";
                return Ok(Some(learner.covers.into()));
            }
        }
        self.learner
            .take_if(|learner| learner.covers > MOST_LEARNT_COVERS);
        Ok(None)
    }

    /// Sweeps for as long as that looks like ending before the search.
    fn sweep(&mut self, length: Work) -> Turn {
        let settings = self.settings;
        let done = self.pool.work as f64;
        // A tree that has outlasted its first estimate will probably outlast the latest one too.
        let is_overdue = done > OVERDUE * self.first_estimate.unwrap_or(done);
        let least_left = if is_overdue {
            LEFT_WHEN_OVERDUE * done
        } else {
            done
        };
        let left = (self.work_left / settings.threads as f64).max(least_left);
        while self.may_sweep && left > LEFT_BEFORE_SWEEP * self.matrix.entry_count() as f64 {
            let start = || Sweep::new(self.matrix, settings.cache_bytes);
            match self
                .sweep
                .get_or_insert_with(start)
                .advance(Rival { done, left }, &settings.control)
            {
                Swept::Done(count) => {
                    settings.control.progress().engine = "frontier";
                    return Ok(Some(count));
                }
                Swept::Busy => self.pause(),
                Swept::Outrun => break,
                Swept::TooWide => {
                    self.may_sweep = false;
                    self.sweep = None;
                }
            }
            if let zero @ Some(_) = self.refute(length)? {
                return Ok(zero);
            }
            if settings.control.check().is_err() {
                break;
            }
        }
        Ok(None)
    }
}
