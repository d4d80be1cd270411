//! A fixed part of a search, and joining the parts' results.

use std::fmt::{self, Display};
use std::ops::ControlFlow;

use super::spec::Origin;
use super::{
    Checkpoint, Error, Model, Outcome, Settings, Solution, Spec, Stop, Tally, Wanted, checkpoint,
};
use crate::matrix::{Cost, OptionId, Problem, Verifier};
use crate::query::{self, Solver, Viewer, refereed, show_all};
use crate::search::shard::Plan;
use crate::search::{self, Best};
use crate::source::Access;
use crate::stored::{self, Answer, Recipe, matrix_hash, plan_hash};

/// One of several parts of a search, which need no contact with each other.
///
/// ```
/// use coverc::{Merged, Settings, ShardResult, Spec};
///
/// let spec = Spec::from_path("specs/queens.cover");
/// let settings = Settings::new();
/// let mut results = Vec::new();
/// for index in 1..=3 {
///     let text = spec.shard(index, 3, &settings)?.count(None, &settings)?.to_string();
///     results.push(ShardResult::parse(&format!("part {index}"), text.as_bytes())?);
/// }
/// let merged = Merged::new(results, &settings)?;
/// assert_eq!(merged.tally().unwrap().count()?.to_u64(), Some(92));
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shard {
    model: Model,
    part: search::shard::Shard,
    /// Only the first shard has it.
    recipe: Option<Recipe>,
}

/// What a shard found. It displays as the text to store, which every later release reads.
#[derive(Clone, Debug)]
pub struct ShardResult {
    /// What messages call it.
    name: String,
    stored: stored::ShardResult,
    stop: Option<Stop>,
}

/// The results of all the shards of one run, as one. [`Shard`] has an example.
#[derive(Clone, Debug)]
pub struct Merged {
    whole: stored::ShardResult,
    /// A plain count needs none.
    model: Option<Model>,
}

impl Spec {
    /// Compiles it for part `index` of `of`, counting from 1.
    pub fn shard(&self, index: usize, of: usize, settings: &Settings) -> Result<Shard, Error> {
        if !(1..=of).contains(&index) {
            let error = Error::new("bad-shard", format!("there is no shard {index} of {of}"));
            return Err(error.with_help("shards count from 1"));
        }
        let mut spec = self.clone();
        if index == 1 {
            spec.inputs.access.start_recording();
        }
        Ok(Shard {
            model: spec.compile_with(settings)?,
            part: search::shard::Shard { index, of },
            recipe: (index == 1).then(|| spec.recipe()),
        })
    }

    /// What it takes to compile it again anywhere, once its files have been recorded.
    fn recipe(&self) -> Recipe {
        let mut recipe = Recipe::new(&self.inputs, self.matrix, self.limit_scale);
        recipe.spec.encoding = self.encoding.clone();
        match &self.origin {
            Origin::Path(path) => recipe.path.path = path.to_string_lossy().into(),
            Origin::Text(text) => recipe.path.text = Some(text.clone()),
        }
        recipe
    }

    fn from_recipe(recipe: Recipe) -> Result<Self, Error> {
        let mut spec = match &recipe.path.text {
            Some(text) => Self::from_text(text),
            None => Self::from_path(&recipe.path.path),
        };
        spec.matrix = recipe.matrix_format();
        spec.inputs = recipe.inputs();
        spec.inputs.access = Access::replaying(recipe.archive.into());
        match &recipe.spec.encoding {
            Some(label) => spec.encoding(label),
            None => Ok(spec),
        }
    }
}

impl Shard {
    /// The whole problem.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Counts this part's solutions, with a checkpoint if one is given.
    pub fn count(
        &self,
        checkpoint: Option<&mut dyn Checkpoint>,
        settings: &Settings,
    ) -> Result<ShardResult, Error> {
        let problem = &self.model.0.problem;
        let call = settings.start(Some(&self.model));
        let counted = checkpoint::count(problem, Some(self.part), checkpoint, &call)?;
        let found = counted.map(|(count, state)| Found {
            plan: state.plan.unwrap_or_default(),
            optimum: state.optimum,
            answer: Answer::Count(count),
        });
        Ok(self.result(found, problem.goal.has_cost() || self.model.0.has_rules()))
    }

    /// Finds this part's solutions: all of them, or enough for the first `limit` of the whole.
    pub fn solve(&self, limit: Option<u64>, settings: &Settings) -> ShardResult {
        let call = settings.start(Some(&self.model));
        self.result(self.solutions(limit, &call), true)
    }

    fn solutions(&self, limit: Option<u64>, settings: &search::Settings) -> Result<Found, Stop> {
        let problem = &self.model.0.problem;
        let plan = Plan::new(problem, self.part.of, limit, settings)?;
        if problem.goal.has_cost() && limit == Some(1) {
            return Ok(Found {
                plan: plan_hash(&plan),
                optimum: None,
                answer: Answer::Best(Vec::from_iter(plan.best(problem, self.part, settings)?)),
            });
        }
        let known = search::with_optimum(problem, settings)?;
        let mut covers = Vec::new();
        if let Some(known) = known.as_ref().filter(|_| limit != Some(0)) {
            plan.list(known, self.part, settings, limit, &mut |place, cover| {
                covers.push((place, cover.to_vec()))
            })?;
        }
        Ok(Found {
            plan: plan_hash(&plan),
            optimum: known.and_then(|known| known.optimum),
            answer: Answer::List { limit, covers },
        })
    }

    fn result(&self, found: Result<Found, Stop>, needs_names: bool) -> ShardResult {
        let stop = found.as_ref().err().copied();
        let found = found.unwrap_or(Found {
            plan: String::new(),
            optimum: None,
            answer: Answer::Unfinished,
        });
        let stored = stored::ShardResult {
            matrix: matrix_hash(&self.model.0.problem),
            goal: Some(self.model.0.problem.goal.name().into()),
            shard: self.part.into(),
            plan: found.plan,
            optimum: found.optimum,
            answer: found.answer,
            recipe: self.recipe.clone().filter(|_| needs_names),
        };
        let name = format!("the result of shard {}", self.part.index);
        ShardResult { name, stored, stop }
    }
}

struct Found {
    plan: String,
    optimum: Option<Cost>,
    answer: Answer,
}

impl ShardResult {
    /// Reads a stored result. `name` is what messages call it.
    pub fn parse(name: &str, content: &[u8]) -> Result<Self, Error> {
        Ok(Self {
            name: name.into(),
            stored: stored::ShardResult::parse(name, content).map_err(Error::of)?,
            stop: None,
        })
    }

    /// What stopped the shard that has just given this. Merging refuses such a result.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }
}

impl Display for ShardResult {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.stored.to_text())
    }
}

impl Merged {
    /// Refuses missing, repeated, unfinished and foreign results. It reads no file: the first
    /// shard carries the spec and its data.
    pub fn new(results: Vec<ShardResult>, settings: &Settings) -> Result<Self, Error> {
        let named = results
            .into_iter()
            .map(|result| (result.name, result.stored));
        let mut whole = stored::join(named.collect()).map_err(Error::of)?;
        let spec = whole.recipe.take().map(Spec::from_recipe).transpose()?;
        let model = spec.map(|spec| spec.compile_with(settings)).transpose()?;
        let is_sound = match &model {
            Some(model) => {
                matrix_hash(&model.0.problem) == whole.matrix && whole.fits(&model.0.problem)
            }
            None => matches!(whole.answer, Answer::Count(_)),
        };
        if !is_sound {
            let message =
                "the spec in the first shard does not give the matrix that the shards solved";
            let error = Error::new("foreign-file", message);
            return Err(error.with_help("merge with the release that wrote them"));
        }
        if model.is_none() && whole.goal.is_none() {
            settings.note(
                "these results are in format 1, which does not record the goal and could \
                 overcount under `goal irredundant`; if that was the goal, run the shards again",
            );
        }
        if let Answer::List { limit, covers } = &mut whole.answer {
            covers.sort_by_key(|(place, _)| *place);
            covers.truncate(limit.map_or(usize::MAX, |limit| limit as usize));
        }
        Ok(Self { whole, model })
    }

    /// The whole problem, unless the shards counted a spec with no cost goal and no rules.
    pub fn model(&self) -> Option<&Model> {
        self.model.as_ref()
    }

    /// The whole count, if the shards counted.
    pub fn tally(&self) -> Option<Tally> {
        let Answer::Count(total) = &self.whole.answer else {
            return None;
        };
        Some(Tally {
            model: self.model.clone(),
            inner: query::Tally::new(Ok(total.clone()), self.whole.optimum),
        })
    }

    /// What the shards were asked for, if they looked for solutions.
    pub fn wanted(&self) -> Option<Wanted> {
        match self.whole.answer {
            Answer::List { limit, .. } => Some(limit.map_or(Wanted::All, Wanted::First)),
            Answer::Best(_) => Some(Wanted::ONE),
            Answer::Count(_) | Answer::Unfinished => None,
        }
    }

    /// Verifies those solutions and gives each to `visit`, as [`Model::search`] would have.
    pub fn search(
        &self,
        visit: &mut dyn FnMut(Solution) -> ControlFlow<()>,
    ) -> Result<Outcome, Error> {
        let (Some(model), Some(wanted)) = (&self.model, self.wanted()) else {
            return Err(Error::new(
                "no-solutions",
                "these shards counted, and kept no solution",
            ));
        };
        let is_list = wanted.is_several();
        let problem = Problem {
            optimum: self.whole.optimum,
            ..model.0.problem.clone()
        };
        let covers = self.whole.answer.covers();
        let mut replay = |view: &mut Viewer| match self.whole.answer {
            Answer::Best(_) => {
                let rank =
                    |cover: &[OptionId]| problem.goal.sign() * problem.matrix.total_cost(cover);
                let best = covers
                    .iter()
                    .min_by_key(|(place, cover)| (rank(cover), *place));
                let best = Best {
                    cover: best.map(|(_, cover)| cover.clone()),
                    ..Best::default()
                };
                Solver::default().show_best(&problem, best, view)
            }
            _ => {
                let list = |visit: &mut search::Visitor| {
                    let _ = covers.iter().try_for_each(|(_, cover)| visit(cover));
                    Ok(())
                };
                show_all(&mut Verifier::default(), &problem, list, view)
            }
        };
        let outcome = refereed(&model.0, &mut replay, &mut |found| {
            visit(Solution::new(model, found, is_list))
        });
        Ok(Outcome::new(model, outcome.map_err(Error::of)?, is_list))
    }
}
