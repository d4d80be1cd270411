//! Independent jobs on several threads.

use std::sync::Mutex;

use crate::control::{Control, Work, lock};

/// Less work than this does not pay for starting a thread.
const WORK_PER_THREAD: Work = 400_000;

/// Runs `work` on every job. Jobs share nothing, so their order makes no difference.
pub fn in_parallel<J: Send>(
    jobs: &mut [J],
    threads: usize,
    control: &Control,
    work: impl Fn(&mut J) + Sync,
) {
    let helpers = threads.min(jobs.len()).saturating_sub(1);
    let queue = Mutex::new(jobs.iter_mut());
    let next = || lock(&queue).next();
    let drain = || std::iter::from_fn(next).for_each(&work);
    control.host().beside(helpers, &drain, &mut || drain());
}

/// How many of `threads` are worth starting for so much work.
pub fn threads_for(work: Work, threads: usize) -> usize {
    threads.min((work / WORK_PER_THREAD) as usize).max(1)
}
