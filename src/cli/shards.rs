//! `--shard`, and `coverc merge`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use serde::{Deserialize, Serialize};

use super::args::{LimitArgs, OutputArgs, QueryArgs};
use super::batch::Question;
use super::input::{SpecArgs, SpecPath};
use super::run::Run;
use super::{Abort, Activity, Exit, count, long_count, solve};
use crate::control::Stop;
use crate::matrix::{Problem, Verifier};
use crate::model::Model;
use crate::query::{Solver, Tally, Wanted, show_all};
use crate::search::shard::{Plan, Shard};
use crate::search::{self, Best, Settings};
use crate::source::{Access, Archive, Diagnostic};
use crate::stored::{Answer, ShardResult, join, matrix_hash, plan_hash};

/// The command line's inputs and the files that they led to, so that `merge` needs nothing else.
#[derive(Serialize, Deserialize)]
struct Recipe {
    path: SpecPath,
    spec: SpecArgs,
    archive: Archive,
}

#[derive(Args)]
pub struct MergeArgs {
    /// The result of every shard
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(
    mut run: Run,
    args: &QueryArgs,
    shard: Shard,
    question: Question,
    checkpoint: Option<&Path>,
) -> Result<Exit, Abort> {
    let access = Access::recording();
    let model = args.path.load(
        &args.inputs_through(access.clone(), &run.watch)?,
        &run.watch,
    )?;
    run.stats.compiled(model);
    run.watch.show(Activity::Searching(model));
    run.watch.allow_time_to_save();
    let (problem, settings) = (&model.problem, args.search.settings(&run.watch));
    let found = match question {
        Question::Count => {
            long_count::count(problem, Some(shard), checkpoint, &settings)?.map(|(count, state)| {
                (
                    state.plan.unwrap_or_default(),
                    state.optimum,
                    Answer::Count(count),
                )
            })
        }
        Question::Solve(wanted) => solutions(problem, shard, wanted, &settings),
    };
    run.watch.finish();
    run.stats.searched(&settings.control);
    let stop = found.as_ref().err().copied();
    let (plan, optimum, answer) = found.unwrap_or((String::new(), None, Answer::Unfinished));
    let needs_names =
        shard.index == 1 && (problem.goal.has_cost() || !matches!(question, Question::Count));
    let recipe = needs_names.then(|| Recipe {
        path: args.path.clone(),
        spec: args.spec.clone(),
        archive: access.archive(),
    });
    // An unfinished result tells `merge` what happened, but replaces no file.
    if stop.is_none()
        || !args
            .output
            .output
            .as_ref()
            .is_some_and(|path| path.exists())
    {
        run.output.print(
            &ShardResult {
                matrix: matrix_hash(problem),
                shard,
                plan,
                optimum,
                answer,
                recipe,
            }
            .to_text(),
        )?;
        run.output.finish()?;
    }
    run.stats.print("search");
    stop.map_or(Ok(Exit::Success), |stop| Err(stop.into()))
}

fn solutions(
    problem: &Problem,
    shard: Shard,
    wanted: Wanted,
    settings: &Settings,
) -> Result<(String, Option<i128>, Answer), Stop> {
    let plan = Plan::new(problem, shard.of, settings)?;
    if problem.goal.has_cost() && wanted == Wanted::ONE {
        return Ok((
            plan_hash(&plan),
            None,
            Answer::Best(Vec::from_iter(plan.best(problem, shard, settings)?)),
        ));
    }
    let limit = if let Wanted::First(limit) = wanted {
        Some(limit)
    } else {
        None
    };
    let (known, mut covers) = (search::with_optimum(problem, settings)?, Vec::new());
    if let Some(known) = &known {
        plan.list(known, shard, settings, limit, &mut |place, cover| {
            covers.push((place, cover.to_vec()))
        })?;
    }
    Ok((
        plan_hash(&plan),
        known.and_then(|known| known.optimum),
        Answer::List { limit, covers },
    ))
}

pub fn merge(args: &MergeArgs) -> Result<Exit, Abort> {
    super::run::spare_inputs(
        args.output.output.as_deref(),
        &Default::default(),
        args.files.iter().map(PathBuf::as_path),
    )?;
    let run = Run::start(&LimitArgs::default(), &args.output)?;
    let whole = join::<Recipe>(&args.files)?;
    let model = whole
        .recipe
        .map(|recipe| {
            recipe.path.load(
                &recipe
                    .spec
                    .inputs_through(Access::replaying(recipe.archive), &run.watch)?,
                &run.watch,
            )
        })
        .transpose()?;
    let named = || -> Result<&Model, Diagnostic> {
        let error = Diagnostic::error(
            "foreign-file",
            "the spec in the first shard does not give the matrix that the shards solved",
        );
        model
            .filter(|model| matrix_hash(&model.problem) == whole.matrix)
            .ok_or(error.help("merge with the release that wrote them"))
    };
    let settings = Settings {
        control: run.watch.control.clone(),
        ..Settings::default()
    };
    match whole.answer {
        Answer::Count(total) => {
            count::print_count(run, model, &Tally::new(Ok(total), whole.optimum))
        }
        Answer::List { limit, mut covers } => {
            let model = named()?;
            covers.sort_by_key(|(place, _)| *place);
            covers.truncate(limit.map_or(usize::MAX, |limit| limit as usize));
            let problem = Problem {
                optimum: whole.optimum,
                ..model.problem.clone()
            };
            solve::print_solutions(run, model, &settings, limit != Some(1), |view| {
                let replay = |visit: &mut search::Visitor| {
                    let _: ControlFlow<()> = covers.iter().try_for_each(|(_, cover)| visit(cover));
                    Ok(())
                };
                show_all(&mut Verifier::default(), &problem, replay, view)
            })
        }
        Answer::Best(covers) => {
            let (model, problem) = named().map(|model| (model, &model.problem))?;
            let best = covers.into_iter().min_by_key(|(place, cover)| {
                (
                    problem.goal.sign() * problem.matrix.total_cost(cover),
                    *place,
                )
            });
            let best = Best {
                cover: best.map(|(_, cover)| cover),
                ..Best::default()
            };
            solve::print_solutions(run, model, &settings, false, |view| {
                Solver::default().show_best(problem, best, view)
            })
        }
        Answer::Unfinished => unreachable!("joining refuses it"),
    }
}
