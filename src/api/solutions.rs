//! Solutions as an iterator.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use super::{Canceller, Error, Model, Settings, Solution, Wanted};

/// How many solutions are found before they are asked for.
const LOOKAHEAD: usize = 64;

type Found = Result<Solution, Error>;

/// Solutions from a search on other threads, which ends when this is dropped. If the search is
/// stopped or fails, the last element is an error.
///
/// ```
/// use coverc::{Settings, Spec};
///
/// let model = Spec::from_path("specs/queens.cover").compile()?;
/// assert_eq!(model.solutions(&Settings::new()).count(), 92);
/// for solution in model.sample(3, &Settings::new().seed(1)) {
///     assert_eq!(solution?.options().len(), 8);
/// }
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Debug)]
pub struct Solutions {
    source: Source,
    canceller: Canceller,
}

#[derive(Debug)]
enum Source {
    Thread(mpsc::Receiver<Found>),
    Rounds(Box<Rounds>),
}

#[derive(Clone, Debug)]
struct Search {
    model: Model,
    wanted: Wanted,
    settings: Settings,
}

/// For a host with no threads. A search cannot pause, so each round runs it again and goes twice
/// as far. The order is fixed, and the rounds cost a small multiple of the last.
#[derive(Debug)]
struct Rounds {
    /// `None` once it has run to its end.
    search: Option<Search>,
    given: usize,
    waiting: VecDeque<Found>,
}

impl Solutions {
    pub(super) fn new(model: &Model, wanted: Wanted, settings: &Settings) -> Self {
        let search = Search {
            model: model.clone(),
            wanted,
            settings: settings.for_one_call(),
        };
        let canceller = search.settings.canceller();
        let (sender, receiver) = mpsc::sync_channel(LOOKAHEAD);
        let own = search.clone();
        let job = move || own.run(&mut |found| sender.send(found).is_ok());
        let source = match settings.control.host().detach(Box::new(job)) {
            true => Source::Thread(receiver),
            false => Source::Rounds(Box::new(Rounds {
                search: Some(search),
                given: 0,
                waiting: VecDeque::new(),
            })),
        };
        Self { source, canceller }
    }
}

impl Search {
    /// Gives `take` each solution for as long as it says true, and then any error.
    fn run(&self, take: &mut dyn FnMut(Found) -> bool) {
        let mut visit = |solution: Solution| {
            // A cover that is only the best so far is not a solution.
            let is_solution = solution.found.verdict.cost == solution.found.verdict.bound;
            match is_solution && take(Ok(solution)) {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        };
        let search = || self.model.search(self.wanted, &self.settings, &mut visit);
        let error = match catch_unwind(AssertUnwindSafe(search)) {
            Ok(Ok(outcome)) => outcome.stop().map(Error::from),
            Ok(Err(error)) => Some(error),
            Err(panic) => Some(panicked(&*panic)),
        };
        if let Some(error) = error {
            take(Err(error));
        }
    }
}

fn panicked(panic: &dyn std::any::Any) -> Error {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    let message = owned.or(panic.downcast_ref::<&str>().copied());
    Error::new(
        "internal-error",
        "the search panicked, so the list is not complete",
    )
    .with_note(message.unwrap_or("it left no message"))
}

impl Rounds {
    fn next(&mut self) -> Option<Found> {
        if self.waiting.is_empty() {
            let search = self.search.take()?;
            let room = self.given.max(1);
            let mut seen = 0;
            search.run(&mut |found| {
                seen += 1;
                if seen > self.given || found.is_err() {
                    self.waiting.push_back(found);
                }
                self.waiting.len() < room
            });
            let may_have_more = self.waiting.len() == room && self.waiting[room - 1].is_ok();
            self.search = may_have_more.then_some(search);
        }
        self.given += 1;
        self.waiting.pop_front()
    }
}

impl Iterator for Solutions {
    type Item = Result<Solution, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.source {
            Source::Thread(receiver) => receiver.recv().ok(),
            Source::Rounds(rounds) => rounds.next(),
        }
    }
}

impl Drop for Solutions {
    fn drop(&mut self) {
        self.canceller.cancel();
    }
}
