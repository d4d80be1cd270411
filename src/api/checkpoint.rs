//! A count that survives being stopped.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use num_bigint::BigUint;

use super::{Draft, Error, Model, Settings, Stop, Tally};
use crate::control::Control;
use crate::matrix::Problem;
use crate::search::resumable::CountState;
use crate::search::shard::{Plan, Shard};
use crate::source::Access;
use crate::stored::SavedCount;
use crate::{query, search};

/// Saves grow rarer as a run goes on, from the first of these to the second.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(100);
const LONGEST_INTERVAL: Duration = Duration::from_secs(60);
/// A kill loses at most this fraction of the time so far, as its inverse.
const RUN_PER_INTERVAL: u32 = 10;
/// Likewise for the share of the time that saving takes.
const INTERVAL_PER_SAVE: u32 = 20;

/// Where a count keeps its progress. A [`PathBuf`] is one, and names a file on the disk.
///
/// ```
/// use coverc::{Settings, Spec};
///
/// # let folder = tempfile::tempdir().unwrap();
/// let mut checkpoint = folder.path().join("queens.checkpoint");
/// let model = Spec::from_path("specs/queens.cover").compile()?;
/// let tally = model.tally_with_checkpoint(&mut checkpoint, &Settings::new())?;
/// assert_eq!(tally.count()?.to_u64(), Some(92));
/// assert!(checkpoint.exists());
/// # Ok::<(), coverc::Error>(())
/// ```
pub trait Checkpoint {
    /// What messages call it.
    fn name(&self) -> String;

    /// What was saved last, or `None` for a fresh start.
    fn load(&mut self) -> Result<Option<Vec<u8>>, Error>;

    /// Replaces that, whole or not at all. If the save at a fresh start fails, the count does too.
    /// After a later failure it goes on, and tries again.
    fn save(&mut self, content: &[u8]) -> Result<(), Error>;
}

impl Checkpoint for PathBuf {
    fn name(&self) -> String {
        self.display().to_string()
    }

    fn load(&mut self) -> Result<Option<Vec<u8>>, Error> {
        Draft::sweep(self);
        match Access::default().read_named(self, usize::MAX / 2) {
            Ok(content) => Ok(Some(content)),
            Err(error) if error.code == "missing-file" => Ok(None),
            Err(error) => Err(Error::of(error)),
        }
    }

    fn save(&mut self, content: &[u8]) -> Result<(), Error> {
        let replace = || -> io::Result<()> {
            let mut draft = Draft::new(&*self)?;
            draft.write_all(content)?;
            draft.commit()
        };
        replace().map_err(|error| {
            let message = format!("cannot save the checkpoint {}: {error}", self.display());
            Error::new("cannot-write", message)
                .with_help("free some space, or name a file in a folder that you may write to")
        })
    }
}

impl Model {
    /// Counts from where the [`Checkpoint`] left off, and saves there now and then and on a stop.
    /// One that is damaged, or belongs to another count, is refused and left as it is.
    pub fn tally_with_checkpoint(
        &self,
        checkpoint: &mut dyn Checkpoint,
        settings: &Settings,
    ) -> Result<Tally, Error> {
        let call = settings.start(Some(self));
        let tally = match count(&self.0.problem, None, Some(checkpoint), &call)? {
            Ok((count, state)) => query::Tally::new(Ok(count), state.optimum),
            Err(stop) => query::Tally::new(Err(stop), None),
        };
        Ok(Tally::new(self, tally))
    }
}

/// The count of the whole or of a shard, with the state that it ended in.
pub(super) fn count(
    problem: &Problem,
    shard: Option<Shard>,
    mut checkpoint: Option<&mut dyn Checkpoint>,
    settings: &search::Settings,
) -> Result<Result<(BigUint, SavedCount), Stop>, Error> {
    let mut state = match load(checkpoint.as_deref_mut(), problem, shard)? {
        Some(state) => state,
        None => match start(problem, shard, settings) {
            Err(stop) => return Ok(Err(stop)),
            Ok(state) => {
                if let Some(checkpoint) = &mut checkpoint {
                    checkpoint.save(state.to_text().as_bytes())?;
                }
                state
            }
        },
    };
    let mut live = state.state();
    let mut pace = Pace::new(&settings.control);
    let mut save = |make: &dyn Fn() -> CountState| {
        if let Some(checkpoint) = &mut checkpoint {
            state.set_state(&make());
            let _ = checkpoint.save(state.to_text().as_bytes());
        }
    };
    let counted = live.finish(problem, settings, &mut |make| pace.when_due(|| save(make)));
    if counted.is_ok() {
        save(&|| live.clone());
    }
    Ok(counted.map(|count| (count, state)))
}

fn load(
    checkpoint: Option<&mut (dyn Checkpoint + '_)>,
    problem: &Problem,
    shard: Option<Shard>,
) -> Result<Option<SavedCount>, Error> {
    let Some(checkpoint) = checkpoint else {
        return Ok(None);
    };
    let content = checkpoint.load()?;
    let parse = |content: Vec<u8>| SavedCount::parse(&checkpoint.name(), &content, problem, shard);
    content.map_or(Ok(None), parse).map_err(Error::of)
}

fn start(
    problem: &Problem,
    shard: Option<Shard>,
    settings: &search::Settings,
) -> Result<SavedCount, Stop> {
    let Some(shard) = shard else {
        return Ok(SavedCount::new(
            problem,
            None,
            &CountState::start(problem, settings)?,
        ));
    };
    let (plan, state) = Plan::to_count(problem, shard, settings)?;
    Ok(SavedCount::new(problem, Some((shard, plan)), &state))
}

/// When to save.
struct Pace<'a> {
    control: &'a Control,
    started: Duration,
    due: Duration,
}

impl<'a> Pace<'a> {
    fn new(control: &'a Control) -> Self {
        let started = control.now();
        Self {
            control,
            started,
            due: started + SHORTEST_INTERVAL,
        }
    }

    /// A stop makes a save due at once.
    fn when_due(&mut self, save: impl FnOnce()) {
        let now = self.control.now();
        if now < self.due && self.control.check().is_ok() {
            return;
        }
        save();
        let saving = self.control.now().saturating_sub(now);
        let interval = now.saturating_sub(self.started) / RUN_PER_INTERVAL;
        let interval = interval.clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        self.due = now + interval.max(INTERVAL_PER_SAVE * saving);
    }
}
