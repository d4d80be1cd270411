//! Counts the covers of a presolved matrix.
//!
//! Each round goes to the tree search or to the search in a fixed order, whichever looks like ending
//! first. Either gets there, and its state can be saved. Between rounds, strategies that may end the
//! count sooner get a share of the work that seems to be left. Each gives the exact count or
//! nothing, so it does not matter which one wins.

mod frontier;
mod outlook;
mod plans;

use std::ops::ControlFlow;

pub use frontier::Sampler;
use frontier::{Rival, Sweep, Swept};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use outlook::Outlook;

use super::Settings;
use super::enumerate::{Dfs, Pool, Round, Slice, Tables, Task, rounds};
use super::ordered::Ordered;
use super::race::{Event, Learner, Standing};
use super::refute::Refuter;
use crate::control::{Stop, Work};
use crate::matrix::{Item, Matrix};

/// For each entry of the matrix: the work that the search must have done, or have left, before
/// symmetry is looked for, and the least that looking gets.
const DONE_BEFORE_SYMMETRY: f64 = 400.0;
const LEFT_BEFORE_SYMMETRY: f64 = 8000.0;
const LEAST_FOR_SYMMETRY: f64 = 2500.0;
/// Less is enough where a fixed order, whose size is known well, has that much too.
const SURELY_LEFT_BEFORE_SYMMETRY: f64 = 1500.0;
/// It may also take this share of the work that is left, up to a limit.
const SHARE_FOR_SYMMETRY: f64 = 0.1;
const MOST_FOR_SYMMETRY: f64 = 4e8;
/// For each entry: the work that the search must have left for a sweep to be worth setting up.
const LEFT_BEFORE_SWEEP: f64 = 2000.0;
/// A tree of more work waits for a sweep that stakes as if it were of just this much, before any
/// is spent on symmetry or on orders.
const LONG_SEARCH: f64 = 1e10;
/// Estimates grow as a search goes on, so one in a fixed order ends only at so many times the tree's.
const MARGIN_TO_RETURN: f64 = 3.0;
/// The end of a search in a fixed order is foreseen well, so the learner races only this part of it.
const LEARNERS_PART: f64 = 0.1;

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
    outlook: Outlook,
    refuter: Refuter<'a>,
    ordered: Ordered<'a>,
    may_fold: bool,
    may_sweep: bool,
    sweep: Option<Sweep>,
    learner: Option<Learner<'a>>,
    /// The search's work before it started again.
    earlier_work: Work,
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
        ordered: Ordered::new(matrix, start.count.clone(), start.pending.clone(), settings),
        pool: Pool::new(start.pending, None),
        count: start.count,
        outlook: Outlook::ENDLESS,
        refuter: Refuter::new(matrix),
        may_fold: is_whole && is_fresh && settings.tuning.symmetry,
        may_sweep: is_whole && settings.tuning.frontier,
        sweep: None,
        learner: Learner::new(matrix, settings).filter(|_| is_whole),
        earlier_work: 0,
    };
    let mut strategies = [
        Counter::search,
        Counter::refute,
        Counter::sweep_briefly,
        Counter::try_orders,
        Counter::fold_symmetry,
        Counter::try_orders,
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
        let is_ordered = self.is_ordered_ahead();
        (self.paused)(&|| match is_ordered {
            true => Partial {
                count: self.ordered.count(),
                pending: self.ordered.tasks(),
            },
            false => Partial {
                count: self.count.clone(),
                pending: self.pool.tasks().cloned().collect(),
            },
        });
    }

    fn is_ordered_ahead(&self) -> bool {
        let margin = match self.ordered.work() {
            0 => 1.0,
            _ => MARGIN_TO_RETURN,
        };
        self.ordered.work_left() < margin * self.outlook.generous()
    }

    /// How the search that looks like ending first stands, with the work of both.
    fn standing(&self) -> Standing {
        let (work_left, covers) = match self.is_ordered_ahead() {
            true => (self.ordered.work_left(), self.ordered.count().to_f64()),
            false => (self.outlook.likely(), self.count.to_f64()),
        };
        Standing {
            work: (self.pool.work + self.ordered.work()) as f64,
            work_left,
            covers: covers.unwrap_or(f64::MAX),
        }
    }

    fn search(&mut self, length: Work) -> Turn {
        match self.is_ordered_ahead() {
            true => self.search_in_order(length),
            false => self.search_tree(length),
        }
    }

    fn search_in_order(&mut self, length: Work) -> Turn {
        self.settings.control.progress().engine = "ordered";
        let round = self.ordered.round(length);
        if self.ordered.is_finished() {
            return Ok(Some(self.ordered.count()));
        }
        self.pause();
        let standing = self.standing();
        let mut progress = self.settings.control.progress();
        progress.solutions = standing.covers;
        progress.fraction = Some(standing.work / (standing.work + standing.work_left).max(1.0));
        round.map(|()| None)
    }

    fn try_orders(&mut self, _: Work) -> Turn {
        let tree_work = self.earlier_work + self.pool.work;
        let tree_left = self.outlook.generous();
        self.ordered.try_orders(tree_work as f64, tree_left);
        Ok(None)
    }

    fn search_tree(&mut self, length: Work) -> Turn {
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
        let guesses = self.pool.guesses_left(&mut self.dfs, self.settings, length);
        if !self.settings.tuning.eager {
            self.outlook.update(&self.pool, guesses);
        }
        Ok(None)
    }

    fn refute(&mut self, _: Work) -> Turn {
        let standing = self.standing();
        let work = standing.work as Work + self.sweep.as_ref().map_or(0, Sweep::work);
        let is_refuted =
            standing.covers == 0.0 && self.refuter.refutes(work, &self.settings.control);
        Ok(is_refuted.then_some(BigUint::ZERO))
    }

    /// Starts the search again with one branch of each orbit, once that looks like paying.
    fn fold_symmetry(&mut self, _: Work) -> Turn {
        let entries = self.matrix.entry_count() as f64;
        let Standing {
            work, work_left, ..
        } = self.standing();
        let surely_left = self.ordered.work_left().min(self.outlook.generous());
        let is_due = work > DONE_BEFORE_SYMMETRY * entries && !self.is_ordered_ahead()
            || work_left > LEFT_BEFORE_SYMMETRY * entries
            || self.ordered.work_left().is_finite()
                && surely_left > SURELY_LEFT_BEFORE_SYMMETRY * entries;
        if !is_due || !std::mem::take(&mut self.may_fold) {
            return Ok(None);
        }
        let share = (SHARE_FOR_SYMMETRY * work_left).min(MOST_FOR_SYMMETRY);
        let allowance = share.max((LEAST_FOR_SYMMETRY * entries).min(2.5 * MOST_FOR_SYMMETRY));
        let plan = plans::best(
            self.matrix,
            allowance as Work,
            work_left,
            &mut self.dfs,
            self.settings,
        );
        if let Some((tasks, guesses)) = plan {
            if !self.settings.tuning.eager {
                self.outlook.restart(guesses);
            }
            self.count = BigUint::ZERO;
            self.earlier_work = self.pool.work;
            self.ordered.offer(tasks.clone());
            self.pool = Pool::new(tasks, None);
        }
        Ok(None)
    }

    /// Counts the covers one by one, which wins where they are few and hard to find.
    fn learn(&mut self, _: Work) -> Turn {
        let mut standing = self.standing();
        if self.is_ordered_ahead() {
            standing.work = self.pool.work as f64 + LEARNERS_PART * standing.work;
        } else {
            standing.work_left = self.outlook.if_deep();
        }
        let Some(learner) = &mut self.learner else {
            return Ok(None);
        };
        let threads = self.settings.threads as f64;
        learner.keep_pace(Standing {
            work: (self.earlier_work as f64 + standing.work) / threads,
            work_left: standing.work_left / threads,
            ..standing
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

    fn sweep_briefly(&mut self, length: Work) -> Turn {
        let standing = self.standing();
        if self.sweep.is_some() || standing.work_left < LONG_SEARCH {
            return Ok(None);
        }
        self.sweep_against(standing.work, LONG_SEARCH, length)
    }

    fn sweep(&mut self, length: Work) -> Turn {
        let standing = self.standing();
        let left = (standing.work_left / self.settings.threads as f64).max(standing.work);
        self.sweep_against(standing.work, left, length)
    }

    /// Sweeps for as long as that looks like ending before a search that has done and has left so much.
    fn sweep_against(&mut self, done: f64, left: f64, length: Work) -> Turn {
        let settings = self.settings;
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
