//! Answers a stream of records on several threads, and delivers the answers in input order.
//!
//! Each thread takes a short run of records, answers them into a parcel, and hands the parcel in.
//! Whoever hands in the parcel that is next delivers it and those waiting behind it. Only so many
//! may wait, so memory does not grow with the input.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::Duration;

use crate::compile::on_deep_stack;
use crate::control::{Control, lock};
use crate::search::Settings;

/// A run of records grows or shrinks to take about this long.
const RUN_TIME: Duration = Duration::from_millis(2);
const LONGEST_RUN: usize = 256;
const WAITING_PER_THREAD: usize = 8;

/// Where records come from.
pub trait Feed: Iterator + Send {
    /// Whether the next record can be had without waiting for whoever writes the input.
    fn is_ready(&mut self) -> bool;
}

/// Takes each parcel in order. The flag says that the input has paused, so answers should show now.
pub type Deliver<'a, P> = dyn FnMut(P, bool) -> ControlFlow<()> + Send + 'a;

/// One thread's answers to its current run of records.
pub struct Desk<'a, 'b, P> {
    pub parcel: P,
    turn: u64,
    queue: &'a Queue<'b, P>,
}

impl<P: Default> Desk<'_, '_, P> {
    /// Waits for all earlier records, and delivers the parcel so far. For an answer too large to hold.
    pub fn deliver_now(&mut self) -> ControlFlow<()> {
        let mut state = self.queue.wait_until(|state| state.next == self.turn)?;
        let flow = (state.deliver)(std::mem::take(&mut self.parcel), false);
        if flow.is_break() {
            self.queue.close(&mut state);
        }
        flow
    }
}

/// Gives every record, with its number from 1, to the `answerer` of some thread.
///
/// An answerer or `deliver` may break, and then nothing later is delivered.
pub fn each<F, P, A>(
    feed: F,
    settings: &Settings,
    answerer: impl Fn() -> A + Sync,
    deliver: &mut Deliver<P>,
) where
    F: Feed,
    P: Default + Send,
    A: FnMut(u64, F::Item, &mut Desk<P>) -> ControlFlow<()>,
{
    let dealer = Mutex::new(Dealer {
        feed: Some(feed),
        turns: 0,
        records: 0,
    });
    let queue = Queue {
        state: Mutex::new(State {
            next: 0,
            waiting: BTreeMap::new(),
            deliver,
            is_closed: false,
        }),
        changed: Condvar::new(),
        room: settings.threads * WAITING_PER_THREAD,
    };
    let work = || {
        let _guard = CloseOnPanic(&queue);
        let _ = on_deep_stack(|| work(&dealer, &queue, &answerer, &settings.control));
    };
    let host = settings.control.host();
    host.beside(settings.threads - 1, &work, &mut || work());
}

fn work<F, P, A>(
    dealer: &Mutex<Dealer<F>>,
    queue: &Queue<P>,
    answerer: impl Fn() -> A,
    control: &Control,
) -> ControlFlow<()>
where
    F: Feed,
    P: Default,
    A: FnMut(u64, F::Item, &mut Desk<P>) -> ControlFlow<()>,
{
    let mut answer = None;
    let mut records = Vec::new();
    let mut run_length = 1;
    loop {
        let (turn, first, is_pause) = lock(dealer).deal(run_length, &mut records)?;
        let answer = answer.get_or_insert_with(&answerer);
        let started = control.now();
        let mut desk = Desk {
            parcel: P::default(),
            turn,
            queue,
        };
        let mut numbered = records.drain(..).zip(first..);
        let flow = numbered.try_for_each(|(record, number)| answer(number, record, &mut desk));
        run_length = match control.now() < started + RUN_TIME {
            true => (run_length * 2).min(LONGEST_RUN),
            false => run_length.div_ceil(2),
        };
        let finished = Finished {
            parcel: desk.parcel,
            is_pause,
            is_last: flow.is_break(),
        };
        queue.hand_in(turn, finished)?;
        flow?;
    }
}

struct Dealer<F> {
    /// Gone once it has ended: a terminal would wait for more after Ctrl-D.
    feed: Option<F>,
    turns: u64,
    records: u64,
}

impl<F: Feed> Dealer<F> {
    /// Gives the run's turn, the number of its first record, and whether the input paused after it.
    fn deal(
        &mut self,
        most: usize,
        records: &mut Vec<F::Item>,
    ) -> ControlFlow<(), (u64, u64, bool)> {
        let mut is_pause = false;
        while let Some(feed) = self
            .feed
            .as_mut()
            .filter(|_| records.len() < most && !is_pause)
        {
            match feed.next() {
                Some(record) => {
                    records.push(record);
                    is_pause = !feed.is_ready();
                }
                None => self.feed = None,
            }
        }
        if records.is_empty() {
            return ControlFlow::Break(());
        }
        let dealt = (self.turns, self.records + 1, is_pause);
        self.turns += 1;
        self.records += records.len() as u64;
        ControlFlow::Continue(dealt)
    }
}

struct Finished<P> {
    parcel: P,
    is_pause: bool,
    is_last: bool,
}

struct State<'a, P> {
    /// The turn of the next parcel to deliver.
    next: u64,
    waiting: BTreeMap<u64, Finished<P>>,
    deliver: &'a mut Deliver<'a, P>,
    is_closed: bool,
}

struct Queue<'a, P> {
    state: Mutex<State<'a, P>>,
    changed: Condvar,
    room: usize,
}

impl<'a, P> Queue<'a, P> {
    fn wait_until(
        &self,
        holds: impl Fn(&State<P>) -> bool,
    ) -> ControlFlow<(), MutexGuard<'_, State<'a, P>>> {
        let must_wait = |state: &mut State<P>| !state.is_closed && !holds(state);
        match self.changed.wait_while(lock(&self.state), must_wait) {
            Ok(state) if !state.is_closed => ControlFlow::Continue(state),
            _ => ControlFlow::Break(()),
        }
    }

    fn hand_in(&self, turn: u64, finished: Finished<P>) -> ControlFlow<()> {
        let has_room = |state: &State<P>| state.next == turn || state.waiting.len() < self.room;
        let state = &mut *self.wait_until(has_room)?;
        state.waiting.insert(turn, finished);
        while let Some(finished) = state.waiting.remove(&state.next) {
            state.next += 1;
            if (state.deliver)(finished.parcel, finished.is_pause).is_break() || finished.is_last {
                self.close(state);
                return ControlFlow::Break(());
            }
        }
        self.changed.notify_all();
        ControlFlow::Continue(())
    }

    fn close(&self, state: &mut State<P>) {
        state.is_closed = true;
        self.changed.notify_all();
    }
}

/// Keeps the other threads from waiting for a parcel that will never come.
struct CloseOnPanic<'a, 'b, P>(&'a Queue<'b, P>);

impl<P> Drop for CloseOnPanic<'_, '_, P> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.close(&mut lock(&self.0.state));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    impl Feed for Range<u64> {
        fn is_ready(&mut self) -> bool {
            !self.start.is_multiple_of(37)
        }
    }

    /// Echoes each record, slowly for some, and stops at `last`.
    fn echo(records: Range<u64>, threads: usize, last: u64) -> Vec<u64> {
        let answer = |number: u64, record: u64, desk: &mut Desk<Vec<u64>>| {
            assert_eq!(number, record);
            if record.is_multiple_of(500) {
                std::thread::sleep(Duration::from_millis(3));
            }
            desk.parcel.push(record);
            if record.is_multiple_of(91) {
                desk.deliver_now()?;
            }
            match record == last {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        };
        let mut all = Vec::new();
        let settings = Settings {
            threads,
            ..Settings::default()
        };
        each(records, &settings, || answer, &mut |parcel, _| {
            all.extend(parcel);
            ControlFlow::Continue(())
        });
        all
    }

    #[test]
    fn answers_come_in_input_order() {
        for threads in [1, 2, 7] {
            assert_eq!(echo(1..3000, threads, 0), Vec::from_iter(1..3000));
        }
    }

    #[test]
    fn nothing_follows_a_break() {
        for threads in [1, 2, 7] {
            assert_eq!(echo(1..u64::MAX, threads, 1234), Vec::from_iter(1..=1234));
        }
    }
}
