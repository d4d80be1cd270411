//! Work counted in ticks rather than by the clock, so that every run takes the same turns.

use crate::control::Control;

const TICKS_BETWEEN_POLLS: u64 = 100_000;

/// Less work than this does not pay for starting a thread.
const TICKS_PER_THREAD: u64 = 400_000;

/// An allowance of work. A tick is about a nanosecond.
pub struct Meter<'a> {
    pub control: &'a Control,
    allowance: u64,
    spent: u64,
    next_poll: u64,
}

impl<'a> Meter<'a> {
    pub fn new(allowance: u64, control: &'a Control) -> Self {
        Self {
            control,
            allowance,
            spent: 0,
            next_poll: 0,
        }
    }

    #[inline]
    pub fn charge(&mut self, ticks: usize) {
        self.spent += ticks as u64;
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Whether the allowance is used up or the run was stopped.
    #[inline]
    pub fn is_spent(&mut self) -> bool {
        if self.spent >= self.next_poll {
            self.next_poll = self.spent + TICKS_BETWEEN_POLLS;
            if self.control.check().is_err() {
                self.allowance = 0;
            }
        }
        self.spent >= self.allowance
    }
}

/// How many of `threads` are worth starting for so much work.
pub fn threads_for(ticks: u64, threads: usize) -> usize {
    threads.min((ticks / TICKS_PER_THREAD) as usize).max(1)
}
