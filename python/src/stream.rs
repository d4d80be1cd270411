//! Solutions as a Python iterator. The library's own cannot be waited on with a time limit.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};

use coverc::{Error, Outcome, Settings, Status, Stop};
use pyo3::prelude::*;

use crate::call::Call;
use crate::errors::raise;
use crate::results::Solution;

/// How many solutions are found before they are asked for. They are handed over in batches of up
/// to so many, so that the two threads seldom wake each other.
const LOOKAHEAD: usize = 1024;

/// A solution, or the end of the list, or what cut the list short.
type Message = Result<Option<coverc::Solution>, Error>;

/// The search ends when this is dropped. A list that was cut short raises at every later step, so
/// that it never seems to have ended.
#[pyclass(module = "coverc._native")]
pub struct Stream {
    call: Py<Call>,
    /// The lock is only there to make it `Sync`.
    receiver: Mutex<Receiver<Message>>,
    batch: VecDeque<Message>,
}

type Visit<'a> = &'a mut dyn FnMut(coverc::Solution) -> ControlFlow<()>;

impl Stream {
    pub fn start(
        call: Py<Call>,
        search: impl FnOnce(&Settings, Visit) -> Result<Outcome, Error> + Send + 'static,
    ) -> PyResult<Self> {
        let (sender, receiver) = mpsc::sync_channel(LOOKAHEAD);
        call.get().start(move |settings| {
            let outcome = search(settings, &mut |solution| {
                // A cover that is only the best so far is not a solution.
                let is_solution = solution.status() != Status::Feasible;
                match is_solution && sender.send(Ok(Some(solution))).is_ok() {
                    true => ControlFlow::Continue(()),
                    false => ControlFlow::Break(()),
                }
            });
            let end = |outcome: Outcome| outcome.stop().map_or(Ok(None), |stop| Err(stop.into()));
            drop(sender.send(outcome.and_then(end)));
        })?;
        Ok(Self {
            call,
            receiver: receiver.into(),
            batch: VecDeque::new(),
        })
    }

    fn fetch_batch(&mut self, py: Python) -> PyResult<()> {
        let receiver = self.receiver.get_mut();
        let receiver = receiver.unwrap_or_else(PoisonError::into_inner);
        match self.call.get().receive(py, receiver) {
            Ok(first) => {
                self.batch.push_back(first);
                self.batch.extend(receiver.try_iter().take(LOOKAHEAD));
                Ok(())
            }
            Err(exception) => {
                self.batch.push_back(Err(Stop::Interrupted.into()));
                // A search that waits for room in the channel ends when the channel does.
                *receiver = mpsc::channel().1;
                Err(exception)
            }
        }
    }
}

#[pymethods]
impl Stream {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&mut self, py: Python) -> PyResult<Option<Solution>> {
        if self.batch.is_empty() {
            self.fetch_batch(py)?;
        }
        // The last message stays, for any later step.
        let next = self.batch.pop_front_if(|it| matches!(it, Ok(Some(_))));
        let message = next.unwrap_or_else(|| self.batch[0].clone());
        Ok(message.map_err(raise)?.map(Solution))
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.call.get().cancel();
    }
}
