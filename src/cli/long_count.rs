//! A count with `--checkpoint` or `--shard`.

use std::path::Path;
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::{Abort, terminal};
use crate::control::Stop;
use crate::matrix::Problem;
use crate::search::ledger::Ledger;
use crate::search::shard::{Plan, Shard};
use crate::search::{self, Settings};
use crate::source::{Diagnostic, Sources, printable};
use crate::stored::{Checkpoint, matrix_hash, plan_hash};

/// Saves grow rarer as a run goes on, from the first of these to the second.
const INTERVALS: (Duration, Duration) = (Duration::from_millis(100), Duration::from_secs(60));

fn start(problem: &Problem, shard: Option<Shard>, settings: &Settings) -> Result<Checkpoint, Stop> {
    let (matrix, known) = (
        matrix_hash(problem),
        search::with_optimum(problem, settings)?,
    );
    let (plan, ledger) = match (&known, shard) {
        (None, _) => (Plan::default(), Ledger::of_nothing()),
        (Some(known), None) => (Plan::default(), Ledger::new(known, settings)?),
        (Some(known), Some(shard)) => Plan::to_count(known, shard, settings)?,
    };
    Ok(Checkpoint {
        matrix,
        shard,
        plan: shard.map(|_| plan_hash(&plan)),
        optimum: known.and_then(|known| known.optimum),
        ledger,
    })
}

fn cannot_save(path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::error(
        "cannot-write",
        format!("cannot save the checkpoint {}: {error}", path.display()),
    )
    .help("free some space, or name a file in a folder that you may write to")
}

/// The count, and the state that it started from. It resumes from `path`, and saves there.
pub fn count(
    problem: &Problem,
    shard: Option<Shard>,
    path: Option<&Path>,
    settings: &Settings,
) -> Result<Result<(BigUint, Checkpoint), Stop>, Abort> {
    let state = match path
        .map(|path| Checkpoint::read(path, problem, shard))
        .transpose()?
        .flatten()
    {
        Some(state) => state,
        None => match start(problem, shard, settings) {
            Ok(state) => path
                .map_or(Ok(()), |path| {
                    state.write(path).map_err(|error| cannot_save(path, &error))
                })
                .map(|()| state)?,
            Err(stop) => return Ok(Err(stop)),
        },
    };
    let (started, mut due, mut is_saved) = (Instant::now(), Instant::now() + INTERVALS.0, true);
    let mut save = |ledger: &dyn Fn() -> Ledger, is_last: bool| {
        let now = Instant::now();
        let Some(path) =
            path.filter(|_| is_last || now >= due || settings.control.check().is_err())
        else {
            return;
        };
        let saved = Checkpoint {
            ledger: ledger(),
            matrix: state.matrix.clone(),
            plan: state.plan.clone(),
            ..state
        }
        .write(path);
        if let (Err(error), true) = (&saved, is_saved) {
            let mut warning = cannot_save(path, error)
                .note("the count goes on, and the last good checkpoint stays");
            warning.severity = crate::source::Severity::Warning;
            terminal::report(&warning, &Sources::default());
        }
        is_saved = saved.is_ok();
        due = now
            + (started.elapsed() / 10)
                .clamp(INTERVALS.0, INTERVALS.1)
                .max(20 * now.elapsed());
    };
    let mut ledger = state.ledger.clone();
    let counted = ledger.finish(
        &Problem {
            optimum: state.optimum,
            ..problem.clone()
        },
        settings,
        &mut |ledger| save(ledger, false),
    );
    if counted.is_ok() {
        save(&|| ledger.clone(), true);
    }
    if let Some(path) = path.filter(|_| counted.is_err() && is_saved) {
        terminal::print(&format!(
            "Progress is saved in {}; the same command goes on from there.\n",
            printable(&path.to_string_lossy())
        ));
    }
    Ok(counted.map(|count| (count, state)))
}
