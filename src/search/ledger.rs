//! A count that can be stopped, stored and taken up again.
//!
//! Its state names options of the problem's own matrix, and nothing of any engine.

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::exact::{self, Counted, Task};
use super::residual::Residual;
use super::{Engine, Settings, parts};
use crate::control::Stop;
use crate::matrix::{Goal, Matrix, OptionId, Problem};

/// The covers that hold every option of `taken` and none of `left`, counted `times` times.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subproblem {
    pub taken: Vec<OptionId>,
    pub left: Vec<OptionId>,
    pub times: u64,
}

/// Options that share no open item with those of another part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub options: Vec<OptionId>,
    #[serde(with = "digits")]
    pub counted: BigUint,
    pub pending: Vec<Subproblem>,
    /// Whether it stands for all the part's covers, and not for a shard of them.
    pub is_whole: bool,
}

/// The count is the product of the parts' counts. Options that are in no part and not taken are left.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ledger {
    pub taken: Vec<OptionId>,
    pub parts: Vec<Part>,
}

/// Big numbers as strings of digits.
pub mod digits {
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<T: std::fmt::Display, S: Serializer>(
        number: &T,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    pub fn deserialize<'de, T: std::str::FromStr, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<T, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(|_| de::Error::custom("expected digits"))
    }
}

/// Is offered the state now and then, and on a stop. It calls the maker only if it wants it.
pub type Saver<'a> = dyn FnMut(&dyn Fn() -> Ledger) + 'a;

impl Subproblem {
    pub fn of(task: &Task, origin: &[OptionId]) -> Self {
        let (taken, left) = task.options();
        let [taken, left] = [taken, left].map(|options| {
            options
                .iter()
                .map(|&option| origin[option as usize])
                .collect()
        });
        Self {
            taken,
            left,
            times: task.times,
        }
    }

    /// `None` if it takes an option that is not open.
    fn task(&self, part: &Residual) -> Option<Task> {
        let taken: Vec<_> = self
            .taken
            .iter()
            .map(|&option| part.find(option))
            .collect::<Option<_>>()?;
        Some(Task::new(
            &taken,
            &Vec::from_iter(self.left.iter().filter_map(|&option| part.find(option))),
            self.times,
        ))
    }

    pub fn narrow(&self, problem: &Problem) -> Problem {
        let mut narrowed = problem.clone();
        narrowed.taken.extend(&self.taken);
        narrowed.forbidden.extend(&self.left);
        narrowed
    }
}

impl Ledger {
    /// The start of a whole count. Under a cost goal the optimum is known.
    pub fn new(problem: &Problem, settings: &Settings) -> Result<Self, Stop> {
        Self::with_presolved(problem, settings).map(|(ledger, _)| ledger)
    }

    /// As `new`, with the presolved problem if its parts came from one.
    pub(super) fn with_presolved(
        problem: &Problem,
        settings: &Settings,
    ) -> Result<(Self, Option<Residual>), Stop> {
        let whole = |options| Part {
            options,
            counted: BigUint::ZERO,
            pending: vec![Subproblem {
                taken: Vec::new(),
                left: Vec::new(),
                times: 1,
            }],
            is_whole: true,
        };
        if problem.goal != Goal::Any {
            let ledger = Self {
                taken: Vec::new(),
                parts: vec![whole(Vec::new())],
            };
            return Ok((ledger, None));
        }
        let Some(residual) = exact::presolved(problem, settings)? else {
            return Ok((Self::of_nothing(), None));
        };
        let groups = if settings.tuning.parts {
            parts::groups(&residual.matrix)
        } else {
            vec![residual.matrix.options().collect()]
        };
        let parts = groups.iter().map(|group| {
            whole(
                group
                    .iter()
                    .map(|&option| residual.origin[option as usize])
                    .collect(),
            )
        });
        let ledger = Self {
            parts: parts.collect(),
            taken: residual.fixed.clone(),
        };
        Ok((ledger, Some(residual)))
    }

    pub fn of_nothing() -> Self {
        Self {
            parts: vec![Part {
                options: Vec::new(),
                counted: BigUint::ZERO,
                pending: Vec::new(),
                is_whole: true,
            }],
            ..Self::default()
        }
    }

    /// Whether it names only options of the matrix, and each in one part at most.
    pub fn fits(&self, matrix: &Matrix) -> bool {
        let mut is_named = vec![false; matrix.option_count()];
        let mut pending = self
            .parts
            .iter()
            .flat_map(|part| &part.pending)
            .flat_map(|task| task.taken.iter().chain(&task.left));
        let mut members = self
            .parts
            .iter()
            .flat_map(|part| &part.options)
            .chain(&self.taken);
        pending.all(|&option| (option as usize) < is_named.len())
            && self.parts.iter().all(|part| part.options.is_sorted())
            && members.all(|&option| {
                is_named
                    .get_mut(option as usize)
                    .is_some_and(|is_named| !std::mem::replace(is_named, true))
            })
    }

    /// Counts what is pending, and gives the total.
    pub fn finish(
        &mut self,
        problem: &Problem,
        settings: &Settings,
        save: &mut Saver,
    ) -> Result<BigUint, Stop> {
        let is_zero = |part: &Part| part.pending.is_empty() && part.counted == BigUint::ZERO;
        if self.parts.iter().any(is_zero) {
            return Ok(BigUint::ZERO);
        }
        let mut is_left = vec![true; problem.matrix.option_count()];
        self.parts
            .iter()
            .flat_map(|part| &part.options)
            .chain(&self.taken)
            .for_each(|&option| is_left[option as usize] = false);
        let left = Vec::from_iter(
            problem
                .matrix
                .options()
                .filter(|&option| is_left[option as usize]),
        );
        let residual = match problem.goal {
            Goal::Any => Residual::of(&problem.matrix, &self.taken, &left),
            _ => Residual::new(problem),
        };
        let Some(residual) = residual else {
            return Ok(BigUint::ZERO);
        };
        let mut twins = FxHashMap::<Matrix, BigUint>::default();
        for at in 0..self.parts.len() {
            if self.parts[at].pending.is_empty() {
                continue;
            }
            let own = self.parts[at]
                .options
                .iter()
                .filter_map(|&option| residual.find(option));
            let part = match problem.goal {
                Goal::Any => residual.then_open(exact::without_duplicate_items(parts::extract(
                    &residual.matrix,
                    own.collect(),
                ))),
                _ => residual.clone(),
            };
            if let Some(count) = twins.get(&part.matrix).filter(|_| self.parts[at].is_whole) {
                self.parts[at].counted = count.clone();
            } else if problem.goal != Goal::Any {
                self.count_in_slices(at, problem, &part, settings, save)?;
            } else if settings.engine == Engine::Dlx {
                self.count_in_slices(
                    at,
                    &Problem::new(part.matrix.clone(), Goal::Any),
                    &part,
                    settings,
                    save,
                )?;
            } else {
                self.count_exactly(at, &part, settings, save)?;
            }
            self.parts[at].pending.clear();
            if is_zero(&self.parts[at]) {
                return Ok(BigUint::ZERO);
            }
            if self.parts[at].is_whole && at + 1 < self.parts.len() {
                twins.insert(part.matrix, self.parts[at].counted.clone());
            }
        }
        Ok(product(&self.parts))
    }

    fn count_exactly(
        &mut self,
        at: usize,
        part: &Residual,
        settings: &Settings,
        save: &mut Saver,
    ) -> Result<(), Stop> {
        let start = Counted {
            count: self.parts[at].counted.clone(),
            pending: self.parts[at]
                .pending
                .iter()
                .filter_map(|task| task.task(part))
                .collect(),
        };
        self.parts[at].counted = exact::count_tasks(
            &part.matrix,
            start,
            self.parts[at].is_whole,
            settings,
            &mut |state| {
                save(&|| {
                    let (Counted { count, pending }, mut ledger) = (state(), self.clone());
                    ledger.parts[at].counted = count;
                    ledger.parts[at].pending = pending
                        .iter()
                        .map(|task| Subproblem::of(task, &part.origin))
                        .collect();
                    ledger
                })
            },
        )?;
        Ok(())
    }

    /// For engines that cannot pause: a subproblem that outlasts its slice of time is cut up.
    fn count_in_slices(
        &mut self,
        at: usize,
        problem: &Problem,
        part: &Residual,
        settings: &Settings,
        save: &mut Saver,
    ) -> Result<(), Stop> {
        let (started, own_ids) = (Instant::now(), Vec::from_iter(part.matrix.options()));
        while let Some(next) = self.parts[at].pending.last() {
            let task = next.task(part);
            let narrowed = match (&task, problem.goal) {
                (Some(task), Goal::Any) => Subproblem::of(task, &own_ids).narrow(problem),
                _ => next.narrow(problem),
            };
            let slice =
                (started.elapsed() / 20).clamp(Duration::from_millis(700), Duration::from_secs(60));
            let sliced = Settings {
                control: settings.control.within(slice),
                ..settings.clone()
            };
            let (counted, pieces) = match (
                task.as_ref()
                    .map_or(Ok(BigUint::ZERO), |_| super::count(&narrowed, &sliced)),
                task,
            ) {
                (Ok(count), _) => (count * next.times, Vec::new()),
                (Err(_), Some(task)) if settings.control.check().is_ok() => (
                    BigUint::ZERO,
                    exact::split(&part.matrix, task, 32, false, settings)?,
                ),
                (Err(stop), _) => {
                    save(&|| self.clone());
                    return Err(stop);
                }
            };
            let own = &mut self.parts[at];
            own.pending.pop();
            own.pending.extend(
                pieces
                    .iter()
                    .map(|(task, _)| Subproblem::of(task, &part.origin)),
            );
            own.counted += counted;
            save(&|| self.clone());
        }
        Ok(())
    }
}

/// Multiplies by halves, which keeps a million parts from taking quadratic time.
fn product(parts: &[Part]) -> BigUint {
    match parts {
        [] => 1u8.into(),
        [only] => only.counted.clone(),
        _ => product(&parts[..parts.len() / 2]) * product(&parts[parts.len() / 2..]),
    }
}
