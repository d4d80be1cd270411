//! Independent jobs on several threads.

use std::sync::Mutex;

use crate::control::lock;

/// Runs `work` on every job. Jobs share nothing, so their order makes no difference.
pub fn in_parallel<J: Send>(jobs: &mut [J], threads: usize, work: impl Fn(&mut J) + Sync) {
    let helpers = threads.min(jobs.len()).saturating_sub(1);
    let queue = Mutex::new(jobs.iter_mut());
    let next = || lock(&queue).next();
    let drain = || std::iter::from_fn(next).for_each(&work);
    std::thread::scope(|scope| {
        for _ in 0..helpers {
            // If no thread can be started, the others do its share.
            drop(std::thread::Builder::new().spawn_scoped(scope, drain));
        }
        drain();
    });
}
