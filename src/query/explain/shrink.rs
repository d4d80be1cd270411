//! Makes a set of constraints that cannot hold together small.
//!
//! Constraints are dropped for as long as the rest have no solution. The learning engine then also
//! says which of the rest its refutation used, and all others go at once. Dropping a constraint
//! only adds solutions, so one that is shown to be needed is needed in every smaller set too.

use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::briefly;
use super::core::{Constraint, Core, Lowered, lowered_rules};
use super::rotation::Rotation;
use crate::control::{Budget, MILLISECOND, Work};
use crate::matrix::{Literal, OptionId};
use crate::model::{Model, RuleId};
use crate::search::learn::{Assumption, Outcome, Setup, Solver};
use crate::search::{Settings, any_cover};

/// The least work that a set is given before it is put off.
const FIRST_PATIENCE: Work = 20 * MILLISECOND;
const PATIENCE_GROWTH: Work = 4;
/// The learning engine is given up once the others have refuted the whole with this share of its
/// time, as they may a tiling.
const RIVALS_SHARE: Work = 8;

/// What a search says of a set of constraints.
enum Answer {
    Solution(Vec<OptionId>),
    /// These of them, in the same order, have no solution.
    Conflict(Vec<Constraint>),
    Unknown,
}

struct Shrinker<'a> {
    model: &'a Model,
    rules: &'a FxHashMap<RuleId, Lowered>,
    settings: Settings,
    /// `None` where it is no match for the other engines.
    learner: Option<Solver>,
    patience: Work,
    /// They have no solution.
    kept: Vec<Constraint>,
    needed: FxHashSet<Constraint>,
}

/// Part of `all`, which have no solution, and whether each that is left was shown to be needed.
/// Those that come first in `all` are dropped first.
pub fn shrink(model: &Model, all: Vec<Constraint>, settings: &Settings) -> (Vec<Constraint>, bool) {
    let setup = Setup {
        seed: settings.seed,
        ..Setup::default()
    };
    let rules = &lowered_rules(model);
    let can_drop = |item| Constraint::behind(model, item).is_some();
    let mut shrinker = Shrinker {
        model,
        rules,
        settings: Settings {
            threads: 1,
            ..settings.clone()
        },
        learner: Some(Solver::switchable(&model.problem, &setup, can_drop)),
        patience: FIRST_PATIENCE,
        kept: all,
        needed: FxHashSet::default(),
    };
    shrinker.refute_whole();
    let rotation = Rotation::new(model, rules);
    while !shrinker.is_minimal() && !shrinker.is_stopped() {
        shrinker.try_each(&rotation);
        shrinker.patience = shrinker.patience.saturating_mul(PATIENCE_GROWTH);
    }
    let is_minimal = shrinker.is_minimal();
    (shrinker.kept, is_minimal)
}

impl Shrinker<'_> {
    fn is_stopped(&self) -> bool {
        self.settings.control.check().is_err()
    }

    fn is_minimal(&self) -> bool {
        self.kept.iter().all(|it| self.needed.contains(it))
    }

    fn assumptions(&self, constraint: Constraint) -> Vec<Assumption> {
        let settled = |option, chosen| vec![Assumption::Option(Literal { option, chosen })];
        match constraint {
            Constraint::Given(option) => settled(option, true),
            Constraint::Forbid(option) => settled(option, false),
            Constraint::Item(item) => vec![Assumption::Item(item)],
            Constraint::Rule(rule) => {
                let Lowered { items, connections } = &self.rules[&rule];
                let connections = connections.iter().copied().map(Assumption::Connection);
                items
                    .iter()
                    .copied()
                    .map(Assumption::Item)
                    .chain(connections)
                    .collect()
            }
        }
    }

    fn ask_learner(&mut self, constraints: &[Constraint], work: Work) -> Answer {
        // The engine's cores favour the assumptions that come first.
        let assumptions = constraints
            .iter()
            .rev()
            .flat_map(|&it| self.assumptions(it));
        let assumptions = Vec::from_iter(assumptions);
        let Some(learner) = &mut self.learner else {
            return Answer::Unknown;
        };
        match learner.run(&assumptions, &mut Budget::new(work, &self.settings.control)) {
            Outcome::Cover(cover) => Answer::Solution(cover),
            Outcome::Core(core) => {
                let core = FxHashSet::from_iter(core);
                let is_used =
                    |it: &Constraint| self.assumptions(*it).iter().any(|it| core.contains(it));
                Answer::Conflict(constraints.iter().copied().filter(is_used).collect())
            }
            Outcome::Unfinished => Answer::Unknown,
        }
    }

    fn ask_others(&self, constraints: &[Constraint], work: Work) -> Answer {
        let problem = Core::from_iter(constraints.iter().copied()).alone(self.model);
        match any_cover(
            &problem,
            &briefly(&self.settings, Duration::from_nanos(work)),
        ) {
            Ok(Some(cover)) => Answer::Solution(cover),
            Ok(None) => Answer::Conflict(constraints.to_vec()),
            Err(_) => Answer::Unknown,
        }
    }

    /// Finds a first core, and so learns which engine to ask and how long to wait for it.
    fn refute_whole(&mut self) {
        let all = self.kept.clone();
        let mut turn = FIRST_PATIENCE;
        while !self.is_stopped() {
            if let Answer::Conflict(core) = self.ask_learner(&all, turn) {
                self.kept = core;
                return;
            }
            turn = turn.saturating_mul(2);
            if let Answer::Conflict(_) = self.ask_others(&all, turn / RIVALS_SHARE) {
                self.learner = None;
                self.patience = self.patience.max(turn / RIVALS_SHARE);
                return;
            }
        }
    }

    /// Tries to drop each constraint that is in doubt: more at a time while that works, and fewer
    /// while it does not.
    fn try_each(&mut self, rotation: &Rotation) {
        let mut put_off = FxHashSet::default();
        let mut size = self.kept.len().div_ceil(2);
        while !self.is_stopped() {
            let in_doubt = |it: &&Constraint| !self.needed.contains(it) && !put_off.contains(*it);
            let dropped = self.kept.iter().filter(in_doubt).take(size);
            let dropped = FxHashSet::from_iter(dropped.copied());
            let Some(&first) = dropped.iter().next() else {
                return;
            };
            let mut rest = self.kept.clone();
            rest.retain(|it| !dropped.contains(it));
            let answer = match self.learner {
                Some(_) => self.ask_learner(&rest, self.patience),
                None => self.ask_others(&rest, self.patience),
            };
            size = dropped.len().div_ceil(2);
            match answer {
                Answer::Conflict(smaller) => {
                    self.kept = smaller;
                    size = 2 * dropped.len();
                }
                Answer::Solution(cover) if dropped.len() == 1 => {
                    self.needed
                        .extend(rotation.needed(&self.kept, first, &cover));
                }
                Answer::Unknown if dropped.len() == 1 => _ = put_off.insert(first),
                Answer::Solution(_) | Answer::Unknown => {}
            }
        }
    }
}
