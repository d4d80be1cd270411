//! A proof of "no solution" in VeriPB's format, which checks against the model in OPB.
//!
//! Only two methods take part, because each of their steps can be justified: counting arguments,
//! as cutting planes, and the learning engine, whose clauses follow by unit propagation. They take
//! turns, and the counts start from the options that the engine has settled so far.

mod counting;
mod log;
mod pigeonhole;

use std::io::{self, Write};

use crate::control::{Budget, Control, MILLISECOND, Stop, Work};
use crate::formats::export;
use crate::formats::export::opb::{self, Encoding};
use crate::matrix::{Goal, Problem};
use crate::model::Model;
use crate::search::Settings;
use crate::search::learn::{Outcome, Setup, Solver};
use crate::search::refute;
use crate::source::Diagnostic;
use log::Log;

/// Each counting technique's first turn. It is long, because their proofs are the shortest.
const FIRST_TURN: Work = 50 * MILLISECOND;
const TURN_GROWTH: Work = 4;
/// The engine's turn is so many times as long as the count's before it.
const LEARNING_SHARE: Work = 4;
/// The engine's steps are written out this often, so that they do not pile up in memory.
const SLICE: Work = 20 * MILLISECOND;

/// Why what was written is no proof.
#[derive(Debug)]
pub enum Error {
    Failed(Diagnostic),
    Write(io::Error),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Write(error)
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        let mut error = Diagnostic::from(stop);
        let cause = match stop {
            Stop::Timeout => "time ran out",
            Stop::Memory => "memory ran out",
            Stop::Interrupted => "interrupted",
        };
        error.message = format!("{cause} before the proof was whole");
        Self::Failed(error.note("there is no solution, but no proof of that was kept"))
    }
}

pub fn require_provable(model: &Model) -> Result<(), Diagnostic> {
    let Some(rule) = export::first_connection(model) else {
        return Ok(());
    };
    let refusal = Diagnostic::error("cannot-export", "a proof's model cannot say `connected`");
    Err(refusal.label(rule, "here").help("leave out `--proof`"))
}

/// Searches for a proof, and writes it as it goes. The model is known to have no cover.
pub fn write(model: &Model, settings: &Settings, out: &mut dyn Write) -> Result<(), Error> {
    require_provable(model).map_err(Error::Failed)?;
    let problem = Problem {
        goal: Goal::Any,
        ..model.problem.clone()
    };
    let encoding = Encoding::new(&problem);
    let mut log = Log::begin(&encoding, out)?;
    refute(&problem, settings, &mut log)?;
    Ok(log.conclude(opb::has_objective(model))?)
}

/// Logs steps until unit propagation alone meets a contradiction.
fn refute(problem: &Problem, settings: &Settings, log: &mut Log) -> Result<(), Error> {
    let control = &settings.control;
    if let Some(argument) = refute::pigeonhole::of_problem(problem, control) {
        return Ok(pigeonhole::derive(&argument, log)?);
    }
    let setup = Setup {
        seed: settings.seed,
        is_traced: true,
        ..Setup::default()
    };
    let mut solver = None;
    let mut narrowed = problem.clone();
    let mut turn = FIRST_TURN;
    loop {
        if let Some(argument) = refute::within(&narrowed, control, turn) {
            return Ok(counting::derive(&narrowed, &argument, log)?);
        }
        let solver = solver.get_or_insert_with(|| Solver::new(problem, &setup));
        if learn(solver, turn.saturating_mul(LEARNING_SHARE), control, log)? {
            return Ok(());
        }
        let fixed = |value| {
            let options = problem.matrix.options();
            Vec::from_iter(options.filter(|&option| solver.fixed(option) == Some(value)))
        };
        narrowed.given = fixed(true);
        narrowed.forbidden = fixed(false);
        turn = turn.saturating_mul(TURN_GROWTH);
    }
}

/// Gives the engine a turn, and says whether it has refuted the problem.
fn learn(solver: &mut Solver, turn: Work, control: &Control, log: &mut Log) -> Result<bool, Error> {
    for _ in 0..turn.div_ceil(SLICE) {
        control.check()?;
        let outcome = solver.run(&[], &mut Budget::new(SLICE, control));
        for step in solver.take_proof() {
            log.follow(&step)?;
        }
        match outcome {
            Outcome::Cover(_) => {
                let message = "the search for a proof of \"no solution\" found a solution";
                let error = Diagnostic::error("internal-error", message);
                return Err(Error::Failed(
                    error.help("this is a bug in coverc; please report it"),
                ));
            }
            Outcome::Core(_) => return Ok(true),
            Outcome::Unfinished => {}
        }
    }
    Ok(false)
}
