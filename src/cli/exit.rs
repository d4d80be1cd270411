//! How a command ends.

use std::io;

use super::terminal;
use crate::compile::Failure;
use crate::control::Stop;
use crate::source::{Diagnostic, Sources};

/// The exit codes. Where a run has several results, the highest stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    #[default]
    Success = 0,
    /// No solution exists, or a check failed.
    Failed = 1,
    BadInput = 2,
    Limit = 3,
    Interrupted = 130,
}

impl From<Stop> for Exit {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Timeout | Stop::Memory => Self::Limit,
            Stop::Interrupted => Self::Interrupted,
        }
    }
}

impl Exit {
    /// The code for a run that ended with this failure.
    pub fn of_failure(failure: &Failure) -> Self {
        failure.stop().map_or(Self::BadInput, Self::from)
    }
}

/// Why a command gave up.
pub enum Abort {
    Failure(Failure),
    /// Nobody is reading the results any more.
    ClosedPipe,
}

impl Abort {
    pub fn report(&self) -> Exit {
        let Self::Failure(failure) = self else {
            return Exit::Success;
        };
        for diagnostic in &failure.diagnostics {
            terminal::report(diagnostic, &failure.sources);
        }
        Exit::of_failure(failure)
    }

    pub fn stop(&self) -> Option<Stop> {
        match self {
            Self::Failure(failure) => failure.stop(),
            Self::ClosedPipe => None,
        }
    }

    /// A diagnostic whose labels point into `sources`.
    pub fn at(diagnostic: Diagnostic, sources: &Sources) -> Self {
        Self::Failure(Failure::new(diagnostic, sources))
    }
}

impl From<Failure> for Abort {
    fn from(failure: Failure) -> Self {
        Self::Failure(failure)
    }
}

/// For a diagnostic with no label.
impl From<Diagnostic> for Abort {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::at(diagnostic, &Sources::default())
    }
}

impl From<Stop> for Abort {
    fn from(stop: Stop) -> Self {
        Diagnostic::from(stop).into()
    }
}

/// For an error in writing the results.
impl From<io::Error> for Abort {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            return Self::ClosedPipe;
        }
        Diagnostic::error("cannot-write", format!("cannot write the results: {error}")).into()
    }
}
