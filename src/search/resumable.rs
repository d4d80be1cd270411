//! A count that can be stopped, stored and taken up again.
//!
//! What is left to count is a list of disjoint cubes for each component. Cubes name options of the
//! problem's own matrix and nothing of any engine, so any engine or release can go on from them.

use std::time::Duration;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::count::{self, Partial};
use super::enumerate::{self, Task};
use super::presolve::{Reduction, without_duplicate_items};
use super::product::multiply;
use super::{Question, Settings, covers};
use crate::control::Stop;
use crate::matrix::{Cost, Goal, Matrix, OptionId, Problem};

/// An engine that cannot pause gets this long for a cube, growing to a twentieth of the time so far.
const SHORTEST_TRY: Duration = Duration::from_millis(700);
const LONGEST_TRY: Duration = Duration::from_secs(60);
/// A cube that outlasts its try is cut into so many.
const PIECES: usize = 32;

/// The covers that hold every option of `taken` and none of `left`, counted `times` times.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cube {
    pub taken: Vec<OptionId>,
    pub left: Vec<OptionId>,
    pub times: u64,
}

/// One factor of a count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Factor {
    /// A component of a pure cover. Any other problem is one factor, which lists no options.
    pub options: Vec<OptionId>,
    pub counted: BigUint,
    pub pending: Vec<Cube>,
    /// Whether it stands for all the component's covers, and not for a shard of them.
    pub is_whole: bool,
}

/// The count is the product of the factors. Options that are in none and not taken are left.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CountState {
    /// Under a cost goal, in the matrix's units.
    pub optimum: Option<Cost>,
    pub taken: Vec<OptionId>,
    pub factors: Vec<Factor>,
}

/// Is offered the state now and then, and on a stop. It calls the maker only if it wants it.
pub type Saver<'a> = dyn FnMut(&dyn Fn() -> CountState) + 'a;

impl Cube {
    pub(super) fn of(task: &Task, within: &Reduction) -> Self {
        let (taken, left) = task.options();
        Self {
            taken: within.outer_ids(&taken),
            left: within.outer_ids(&left),
            times: task.times,
        }
    }

    /// `None` if it takes an option that is not open.
    fn task(&self, within: &Reduction) -> Option<Task> {
        let taken = within.project(&self.taken);
        let left = within.project(&self.left);
        (taken.len() == self.taken.len()).then(|| Task::new(&taken, &left, self.times))
    }
}

impl Factor {
    fn whole(options: Vec<OptionId>) -> Self {
        Self {
            options,
            pending: vec![Cube::of(&Task::root(), &Reduction::default())],
            is_whole: true,
            ..Self::default()
        }
    }

    fn is_zero(&self) -> bool {
        self.pending.is_empty() && self.counted == BigUint::ZERO
    }
}

impl CountState {
    /// The start of a whole count.
    pub fn start(problem: &Problem, settings: &Settings) -> Result<Self, Stop> {
        let Some(question) = Question::settle(problem, settings)? else {
            return Ok(Self::of_nothing());
        };
        if !question.is_pure_cover() {
            return Ok(Self {
                optimum: question.problem().optimum,
                taken: Vec::new(),
                factors: vec![Factor::whole(Vec::new())],
            });
        }
        let Some(product) = covers::of(question.problem(), settings)? else {
            return Ok(Self::of_nothing());
        };
        let whole = product.whole();
        let components = product.components().iter();
        Ok(Self {
            optimum: None,
            taken: whole.taken.clone(),
            factors: components
                .map(|it| Factor::whole(whole.outer_ids(it)))
                .collect(),
        })
    }

    pub(super) fn of_nothing() -> Self {
        Self {
            factors: vec![Factor::default()],
            ..Self::default()
        }
    }

    fn members(&self) -> impl Iterator<Item = usize> {
        let members = self.factors.iter().flat_map(|factor| &factor.options);
        members.chain(&self.taken).map(|&option| option as usize)
    }

    /// Whether it names only options of the matrix, and each in one factor at most.
    pub fn fits(&self, matrix: &Matrix) -> bool {
        let mut is_named = vec![false; matrix.option_count()];
        let cubes = self.factors.iter().flat_map(|factor| &factor.pending);
        let mut decided = cubes.flat_map(|cube| cube.taken.iter().chain(&cube.left));
        let is_new = |option| {
            is_named
                .get_mut(option)
                .is_some_and(|it| !std::mem::replace(it, true))
        };
        decided.all(|&option| (option as usize) < matrix.option_count())
            && self.factors.iter().all(|factor| factor.options.is_sorted())
            && self.members().all(is_new)
    }

    /// What the factors are cut from. `None` if that has no cover.
    pub(super) fn reduction(&self, question: &Question) -> Option<Reduction> {
        let matrix = &question.problem().matrix;
        if !question.is_pure_cover() {
            return Reduction::new(question.problem());
        }
        let mut is_left = vec![true; matrix.option_count()];
        self.members().for_each(|option| is_left[option] = false);
        let left = Vec::from_iter(matrix.options().filter(|&it| is_left[it as usize]));
        Reduction::of(matrix, &self.taken, &left)
    }

    /// Counts what is pending, and gives the total.
    pub fn finish(
        &mut self,
        problem: &Problem,
        settings: &Settings,
        save: &mut Saver,
    ) -> Result<BigUint, Stop> {
        let question = Question::with_optimum(problem, self.optimum);
        let Some(whole) = self.reduction(&question) else {
            return Ok(BigUint::ZERO);
        };
        let mut known = FxHashMap::<Matrix, BigUint>::default();
        let mut is_zero = self.factors.iter().any(Factor::is_zero);
        for at in 0..self.factors.len() {
            if is_zero || self.factors[at].pending.is_empty() {
                continue;
            }
            let is_whole = self.factors[at].is_whole;
            let part = match question.is_pure_cover() {
                true => component(&whole, &self.factors[at].options),
                false => whole.clone(),
            };
            if let Some(count) = known.get(&part.inner).filter(|_| is_whole) {
                self.factors[at].counted = count.clone();
            } else if question.is_enumerated(settings) {
                self.count_with_pauses(at, &part, settings, save)?;
            } else {
                self.count_in_tries(at, &question, &part, settings, save)?;
            }
            self.factors[at].pending.clear();
            is_zero = self.factors[at].is_zero();
            if is_whole {
                known.insert(part.inner, self.factors[at].counted.clone());
            }
        }
        let counts = self.factors.iter().map(|factor| factor.counted.clone());
        Ok(multiply(&Vec::from_iter(counts)))
    }

    fn count_with_pauses(
        &mut self,
        at: usize,
        part: &Reduction,
        settings: &Settings,
        save: &mut Saver,
    ) -> Result<(), Stop> {
        let factor = &self.factors[at];
        let start = Partial {
            count: factor.counted.clone(),
            pending: factor
                .pending
                .iter()
                .filter_map(|cube| cube.task(part))
                .collect(),
        };
        let state = |Partial { count, pending }| {
            let mut state = self.clone();
            state.factors[at].counted = count;
            state.factors[at].pending = pending.iter().map(|task| Cube::of(task, part)).collect();
            state
        };
        let mut paused = |partial: &dyn Fn() -> Partial| save(&|| state(partial()));
        let count = count::resume(&part.inner, start, factor.is_whole, settings, &mut paused)?;
        self.factors[at].counted = count;
        Ok(())
    }

    /// For engines that cannot pause: a cube that outlasts its try is cut up.
    fn count_in_tries(
        &mut self,
        at: usize,
        question: &Question,
        part: &Reduction,
        settings: &Settings,
        save: &mut Saver,
    ) -> Result<(), Stop> {
        let control = &settings.control;
        let started = control.now();
        let alone = Question::with_optimum(&Problem::new(part.inner.clone(), Goal::Any), None);
        while let Some(cube) = self.factors[at].pending.pop() {
            let Some(task) = cube.task(part) else {
                continue;
            };
            let (taken, left) = task.options();
            let narrowed = match question.is_pure_cover() {
                true => alone.narrowed(&taken, &left),
                false => question.narrowed(&cube.taken, &cube.left),
            };
            let time =
                (control.now().saturating_sub(started) / 20).clamp(SHORTEST_TRY, LONGEST_TRY);
            let mut briefly = settings.clone();
            briefly.control = control.within(time);
            let factor = &mut self.factors[at];
            let counted = narrowed
                .count(&briefly)
                .map(|count| factor.counted += count * cube.times);
            let outcome = counted.or_else(|_| {
                control.check()?;
                let pieces = enumerate::split(&part.inner, vec![task], PIECES, settings)?;
                factor
                    .pending
                    .extend(pieces.iter().map(|(task, _)| Cube::of(task, part)));
                Ok(())
            });
            factor.pending.extend(outcome.is_err().then_some(cube));
            save(&|| self.clone());
            outcome?;
        }
        Ok(())
    }
}

/// The component of `whole` that holds these outer options.
pub(super) fn component(whole: &Reduction, options: &[OptionId]) -> Reduction {
    let part = Reduction::of_components(&whole.inner, &whole.project(options));
    let options = whole.outer_ids(&part.options);
    without_duplicate_items(Reduction { options, ..part })
}
