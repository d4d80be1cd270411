//! Lists covers by a race: the tree search, restarts, a fixed order, learning and local search.
//!
//! The order depends only on the matrix, the limit and the seed. The race's clock is the tree's
//! guesses in the order of the tree, which no thread count or CPU changes. The rivals take turns
//! at fixed marks of that clock, and a cover is visited when the first of them reaches it.
//! A proof that there is no cover counts at once, since it reads the same from any engine.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::Settings;
use super::enumerate::{
    Dfs, Forecast, Outcome, Pool, Restarts, Round, Slice, Tables, Task, rounds,
};
use super::folding::{Effort, Folding};
use super::local::Rival;
use super::ordered;
use super::race::{Event, Learner, Standing};
use super::refute::Refuter;
use super::solutions::{Cover, Visitor};
use crate::control::{MILLISECOND, Stop, Work};
use crate::matrix::{Matrix, OptionId};

/// The tree first runs alone, for about as long as setting up a rival would take.
const OPENING: Work = MILLISECOND;
const OPENING_PER_ENTRY: Work = 20;
/// Each mark is later than the last by this share of the clock.
const STRIDE: f64 = 0.1;
/// The tree is measured again each time that the clock has grown so many times, for a share of it.
const GROWTH_BETWEEN_FORECASTS: f64 = 6.0;
const FORECAST_SHARE: f64 = 0.03;
/// Restarts wait for so many guesses, and two for each item, and then get as much as the tree.
const GUESSES_BEFORE_RESTARTS: u64 = 2000;
/// No run will list a tree of more work, so only its first covers matter and restarts may pay.
const ENDLESS: f64 = 1e17;
/// Covers are remembered so that none is visited twice. Past so many options, the engine that has
/// found more goes on alone.
const MOST_REMEMBERED: usize = 1 << 19;
const OVERHEAD_OF_A_COVER: usize = 16;

const EAGER_WORK_PER_GUESS: f64 = 300.0;

/// Why the race's present round ends early.
enum Exit {
    /// Every cover has been visited, or the visitor wants no more.
    Done,
    Stopped(Stop),
    /// The tree goes on with these tasks in place of its own.
    Restarted(Vec<Task>),
    LearnerAlone,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Finder {
    Tree,
    Learner,
    LocalSearch,
}

struct Race<'a, 'v> {
    tables: &'a Tables<'a>,
    settings: &'a Settings,
    visit: &'a mut Visitor<'v>,
    wants_all: bool,
    learner: Option<Learner<'a>>,
    local: Rival<'a>,
    restarts: Option<Restarts<'a>>,
    restarts_allowance: f64,
    folding: Folding,
    ordered: ordered::Rival<'a>,
    /// The guesses of the slices that have been taken in, and the next mark among them.
    guesses: u64,
    mark: u64,
    /// The tree's standing at the last mark, with guesses turned into work by `forecast`.
    tree: Standing,
    forecast: Forecast,
    forecast_due: f64,
    visited: FxHashSet<Cover>,
    remembered: usize,
    /// How many covers the learner was first to reach.
    learner_firsts: usize,
    has_cover: bool,
    /// Whether the tree may yet reach a cover that has been visited.
    has_rivals_cover: bool,
    /// Covers that the progress does not show yet.
    unreported: f64,
}

/// Visits the covers of a presolved matrix, with their options in any order.
pub fn list(
    matrix: &Matrix,
    settings: &Settings,
    limit: Option<u64>,
    visit: &mut Visitor,
) -> Result<(), Stop> {
    let tables = Tables::new(matrix);
    let mut race = Race {
        tables: &tables,
        settings,
        visit,
        wants_all: limit.is_none(),
        learner: Learner::new(matrix, settings),
        local: Rival::new(matrix, settings, limit.is_none()),
        restarts: None,
        restarts_allowance: 0.0,
        folding: Folding::new(matrix, settings),
        ordered: ordered::Rival::new(matrix, settings),
        guesses: 0,
        mark: u64::MAX,
        tree: Standing::default(),
        forecast: Forecast::default(),
        forecast_due: 0.0,
        visited: FxHashSet::default(),
        remembered: 0,
        learner_firsts: 0,
        has_cover: false,
        has_rivals_cover: false,
        unreported: 0.0,
    };
    let wanted = Some(limit.unwrap_or(u64::MAX));
    let mut dfs = Dfs::new(&tables, settings);
    let mut pool = Pool::new(vec![Task::root()], wanted);
    let mut refuter = Refuter::new(matrix);
    let mut outcome = race.open(&mut pool, &mut dfs);
    for length in rounds() {
        outcome = match outcome {
            Err(Exit::Done) => break,
            Err(Exit::Stopped(stop)) => return Err(stop),
            Err(Exit::LearnerAlone) => race.leave_to_learner(),
            Err(Exit::Restarted(tasks)) => {
                pool = Pool::new(tasks, wanted);
                race.round(&mut pool, &mut dfs, length)
            }
            Ok(()) if !race.has_cover && refuter.refutes(pool.work, &settings.control) => break,
            Ok(()) => race.round(&mut pool, &mut dfs, length),
        };
        if outcome.is_ok() && length > OPENING && (race.wants_all || !race.has_cover) {
            pool.guesses_left(&mut dfs, settings, length);
        }
    }
    race.report();
    Ok(())
}

impl From<Stop> for Exit {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

fn unless_finished(round: Round) -> Result<(), Exit> {
    match round {
        Round::Finished => Err(Exit::Done),
        _ => Ok(()),
    }
}

impl Race<'_, '_> {
    /// The first round is on one thread, so its work repeats exactly and can set the clock.
    fn open(&mut self, pool: &mut Pool, dfs: &mut Dfs) -> Result<(), Exit> {
        if !self.settings.tuning.eager {
            self.round(pool, dfs, self.opening())?;
        }
        self.tree.work = pool.work as f64;
        self.forecast = Forecast::after(pool.work, pool.guesses, pool.tasks().count(), dfs);
        if self.settings.tuning.eager {
            self.forecast.work_per_guess = EAGER_WORK_PER_GUESS;
        }
        self.forecast_due = GROWTH_BETWEEN_FORECASTS * self.tree.work.max(OPENING as f64);
        self.mark = self.guesses + 1;
        Ok(())
    }

    fn round(&mut self, pool: &mut Pool, dfs: &mut Dfs, length: Work) -> Result<(), Exit> {
        if let Some(learner) = self.learner.as_mut().filter(|it| it.runs_beside()) {
            let mut slices = Vec::new();
            let round =
                learner.run_beside(pool, dfs, length, &mut |slice| slices.push(slice.clone()))?;
            if learner.has_refuted() {
                self.settings.control.progress().engine = "learn";
                return Err(Exit::Done);
            }
            slices.iter().try_for_each(|slice| self.take_in(slice))?;
            unless_finished(round)?;
            // The tree may run ahead of the marks for as long as it finds nothing.
            while self.learner.as_ref().is_some_and(Learner::has_caught_up)
                && self.mark <= self.guesses
            {
                self.take_turns()?;
            }
            return Ok(());
        }
        let mut outcome = Ok(());
        let round = pool.round(dfs, self.settings, length, &mut |slice| {
            outcome = self
                .take_in(slice)
                .and_then(|()| self.catch_up(self.guesses));
            outcome
                .as_ref()
                .map_or(ControlFlow::Break(()), |()| ControlFlow::Continue(()))
        })?;
        outcome.and_then(|()| unless_finished(round))
    }

    fn take_in(&mut self, slice: &Slice) -> Result<(), Exit> {
        let control = &self.settings.control;
        let start = self.guesses;
        self.guesses += slice.guesses;
        self.report();
        let branches = self.folding.branches();
        for (cover, guesses) in slice.covers.iter().zip(&slice.found_at) {
            self.catch_up(start + guesses)?;
            let mut offer = |cover: &[OptionId]| {
                self.tree.covers += 1.0;
                self.offer(cover, Finder::Tree)
            };
            match branches.get(slice.place) {
                None => offer(cover)?,
                Some(branch) => branch.each_image(cover, &mut |image| {
                    control.check()?;
                    offer(image)
                })?,
            }
        }
        Ok(())
    }

    fn catch_up(&mut self, guesses: u64) -> Result<(), Exit> {
        while self.mark <= guesses {
            self.take_turns()?;
        }
        Ok(())
    }

    /// Moves the clock to the next mark, and gives the rivals their turns there.
    fn take_turns(&mut self) -> Result<(), Exit> {
        if self.learner.is_none() && self.local.has_retired() && self.has_cover {
            self.mark = u64::MAX;
            return Ok(());
        }
        if self.tree.work > self.forecast_due && !self.settings.tuning.eager {
            let fuel = self.opening() + (FORECAST_SHARE * self.tree.work) as Work;
            let latest = Forecast::new(self.tables, fuel, self.settings);
            // Estimates of a tree's size tend to fall short, so the larger is the better.
            let folded = self.folding.guesses(self.tables, fuel, self.settings);
            let guesses = folded.unwrap_or(latest.guesses).max(self.forecast.guesses);
            self.forecast = Forecast { guesses, ..latest };
            self.forecast_due *= GROWTH_BETWEEN_FORECASTS;
        }
        let stride = (STRIDE * self.tree.work / self.forecast.work_per_guess)
            .ceil()
            .max(1.0);
        let step = stride * self.forecast.work_per_guess;
        self.mark += stride as u64;
        self.tree.work += step;
        self.tree.work_left = self.forecast.work() - self.tree.work;
        self.ordered_turn(step)?;
        self.local_turn(step)?;
        self.learner_turn()?;
        self.restarts_turn(step)?;
        self.symmetry_turn()
    }

    fn symmetry_turn(&mut self) -> Result<(), Exit> {
        // The tree would reach its covers again, and they are remembered only beside the learner.
        if self.has_cover && self.learner.is_none() {
            return Ok(());
        }
        let rivals =
            self.restarts_allowance + self.learner.as_ref().map_or(0.0, Learner::allowance);
        let effort = Effort {
            work: self.tree.work + rivals,
            forecast: self.forecast.work(),
            covers: self.visited.len() as f64,
        };
        let Some(tasks) = self.folding.look(self.tables.matrix, effort, self.settings) else {
            return Ok(());
        };
        let guesses = self
            .folding
            .guesses(self.tables, self.opening(), self.settings);
        self.forecast.guesses = guesses.unwrap_or(0.0);
        self.has_rivals_cover |= self.has_cover;
        Err(self.restart(tasks))
    }

    fn restart(&mut self, tasks: Vec<Task>) -> Exit {
        self.guesses = 0;
        self.mark = 1;
        Exit::Restarted(tasks)
    }

    fn ordered_turn(&mut self, step: f64) -> Result<(), Exit> {
        if self.has_cover {
            return Ok(());
        }
        let outcome = self.ordered.take_turn(self.tree, step);
        self.tree.work_left = self.tree.work_left.min(self.ordered.work_left());
        self.follow(outcome, "ordered")
    }

    fn local_turn(&mut self, step: f64) -> Result<(), Exit> {
        self.local.keep_pace(step);
        while let Some(cover) = self.local.next()? {
            self.settings.control.progress().engine = "local search";
            self.offer(&cover, Finder::LocalSearch)?;
        }
        Ok(())
    }

    fn learner_turn(&mut self) -> Result<(), Exit> {
        if let Some(learner) = &mut self.learner {
            learner.keep_pace(self.tree);
        }
        while let Some(learner) = &mut self.learner
            && let Some(event) = learner.next()?
        {
            self.settings.control.progress().engine = "learn";
            match event {
                Event::End => return Err(Exit::Done),
                Event::Cover(cover) => self.offer(&cover, Finder::Learner)?,
            }
        }
        Ok(())
    }

    fn restarts_turn(&mut self, step: f64) -> Result<(), Exit> {
        let settings = self.settings;
        let head_start = GUESSES_BEFORE_RESTARTS + 2 * self.tables.matrix.item_count() as u64;
        let may_pay = !self.wants_all || self.forecast.work() > ENDLESS;
        let is_due = settings.tuning.eager || may_pay && self.mark > head_start;
        if self.has_cover || !settings.tuning.restarts || !is_due {
            return Ok(());
        }
        self.restarts_allowance += step;
        let restarts = self
            .restarts
            .get_or_insert_with(|| Restarts::new(self.tables, settings.seed));
        let outcome = restarts.search(self.restarts_allowance as Work, &settings.control);
        self.follow(outcome, "restarts")
    }

    /// Acts on what a search for a first cover has found.
    fn follow(&mut self, outcome: Outcome, engine: &'static str) -> Result<(), Exit> {
        let exit = match outcome {
            Outcome::Open => return Ok(self.settings.control.check()?),
            Outcome::Exhausted => Exit::Done,
            Outcome::Found(tasks) => {
                self.has_cover = true;
                self.folding.give_up();
                self.restart(tasks)
            }
        };
        self.settings.control.progress().engine = engine;
        Err(exit)
    }

    /// Visits a cover unless that has been done.
    fn offer(&mut self, cover: &[OptionId], finder: Finder) -> Result<(), Exit> {
        let mut sorted = Vec::new();
        let has_rival = self.learner.is_some() || finder == Finder::LocalSearch;
        if has_rival || self.has_rivals_cover {
            sorted.extend(cover);
            sorted.sort_unstable();
            if self.visited.contains(&sorted) {
                return Ok(());
            }
        }
        self.has_cover = true;
        self.has_rivals_cover |= finder != Finder::Tree;
        self.learner_firsts += usize::from(finder == Finder::Learner);
        self.local.note_cover(finder == Finder::LocalSearch);
        self.unreported += 1.0;
        if (self.visit)(cover).is_break() {
            return Err(Exit::Done);
        }
        if !has_rival {
            return Ok(());
        }
        self.remembered += sorted.len() + OVERHEAD_OF_A_COVER;
        self.visited.insert(sorted);
        if self.remembered > MOST_REMEMBERED {
            self.local.retire();
            if self.learner.is_some() && 2 * self.learner_firsts > self.visited.len() {
                return Err(Exit::LearnerAlone);
            }
            self.learner = None;
        }
        Ok(())
    }

    fn leave_to_learner(&mut self) -> Result<(), Exit> {
        let Some(mut learner) = self.learner.take() else {
            unreachable!("it has found most of the covers");
        };
        learner.lift_limits();
        while let Some(Event::Cover(cover)) = learner.next()? {
            self.offer(&cover, Finder::Learner)?;
            self.report();
        }
        Err(Exit::Done)
    }

    fn report(&mut self) {
        self.settings.control.progress().solutions += std::mem::take(&mut self.unreported);
    }

    fn opening(&self) -> Work {
        OPENING + OPENING_PER_ENTRY * self.tables.matrix.entry_count() as Work
    }
}
