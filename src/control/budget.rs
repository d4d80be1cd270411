//! Effort that is counted and not timed, so that every run takes the same turns.

use super::Control;

/// An amount of effort, in ticks of about a nanosecond.
pub type Work = u64;

pub const MILLISECOND: Work = 1_000_000;

/// Looking for a stop may read the clock, which costs some tens of ticks.
const WORK_BETWEEN_POLLS: Work = 100_000;

/// An allowance of work, which a stop of the run cuts short.
pub struct Budget<'a> {
    pub control: &'a Control,
    allowance: Work,
    spent: Work,
    next_poll: Work,
}

impl<'a> Budget<'a> {
    pub fn new(allowance: Work, control: &'a Control) -> Self {
        Self {
            control,
            allowance,
            spent: 0,
            next_poll: 0,
        }
    }

    /// One that only a stop ends.
    pub fn unlimited(control: &'a Control) -> Self {
        Self::new(Work::MAX, control)
    }

    #[inline]
    pub fn charge(&mut self, ticks: usize) {
        self.spent += ticks as Work;
    }

    /// Charges for a step ahead of it, and gives `None` if it cannot be afforded.
    pub fn spend(&mut self, ticks: usize) -> Option<()> {
        self.charge(ticks);
        (!self.is_spent()).then_some(())
    }

    pub fn spent(&self) -> Work {
        self.spent
    }

    pub fn left(&self) -> Work {
        self.allowance.saturating_sub(self.spent)
    }

    /// Whether the allowance is used up or the run was stopped.
    #[inline]
    pub fn is_spent(&mut self) -> bool {
        if self.spent >= self.next_poll {
            self.next_poll = self.spent + WORK_BETWEEN_POLLS;
            if self.control.check().is_err() {
                self.allowance = 0;
            }
        }
        self.spent >= self.allowance
    }
}
