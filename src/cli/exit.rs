//! How a command ends.

use coverc::{Error, Stop};

use super::{output, terminal};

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
            Stop::Interrupted => Self::Interrupted,
            _ => Self::Limit,
        }
    }
}

impl Exit {
    /// Prints the error that a command gave up with, unless nobody is reading its results any more.
    pub fn report(error: &Error) -> Self {
        if is_closed_pipe(error) {
            return Self::Success;
        }
        terminal::report(error);
        error.stop().map_or(Self::BadInput, Self::from)
    }

    /// Ends the process from any thread, without waiting for the others or freeing memory.
    pub fn now(self) -> ! {
        let _no_drafts = output::remove_drafts();
        std::process::exit(self as i32)
    }
}

pub fn is_closed_pipe(error: &Error) -> bool {
    error.code() == "closed-pipe"
}
