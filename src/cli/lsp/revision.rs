//! One state of a spec and the files that it reads, and what has been learnt of it.

use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use coverc::{Analysis, Canceller, Error, Outline, Settings, Spec, Stop};

use super::buffer::Buffer;
use super::editor::Editor;
use super::overlay::Overlay;
use crate::cli::lock;

/// The most that a parse, a compile or a search of other specs may take.
pub const TIME_LIMIT: Duration = Duration::from_secs(10);
/// A compile that takes longer first shows what it has found by then.
const FIRST_LOOK: Duration = Duration::from_millis(250);
/// How long a request waits for a compile, or for the parse of an older text.
const PATIENCE: Duration = Duration::from_millis(500);

pub type Checked = Arc<Result<Analysis, Error>>;

#[derive(Default)]
struct Findings {
    latest: Option<Checked>,
    is_final: bool,
}

pub struct Revision {
    pub buffer: Arc<Buffer>,
    pub spec: Spec,
    pub files: Overlay,
    settings: Settings,
    /// Shared by the revisions of one spec, so that they are parsed one at a time.
    parsing: Arc<Mutex<()>>,
    outline: OnceLock<Result<Outline, Error>>,
    findings: Mutex<Findings>,
    has_news: Condvar,
}

impl Revision {
    /// Nothing is read yet. The revision before it is cancelled.
    pub fn new(editor: &Arc<Editor>, buffer: Arc<Buffer>, before: Option<&Self>) -> Self {
        before.inspect(|before| before.canceller().cancel());
        let files = Overlay::new(editor.clone(), buffer.clone());
        let spec = Spec::from_path(&buffer.path).files(files.clone());
        Self {
            spec: editor.folders.iter().fold(spec, Spec::allow_read),
            buffer,
            files,
            settings: Settings::new(),
            parsing: before.map(|it| it.parsing.clone()).unwrap_or_default(),
            outline: OnceLock::new(),
            findings: Mutex::default(),
            has_news: Condvar::new(),
        }
    }

    pub fn canceller(&self) -> Canceller {
        self.settings.canceller()
    }

    pub fn is_cancelled(&self) -> bool {
        self.canceller().stopped() == Some(Stop::Interrupted)
    }

    /// A request that came just before an edit is still answered, unless the spec is so large that
    /// its parses queue up.
    pub fn outline(&self) -> Result<&Outline, Error> {
        let parse = || {
            let asked = Instant::now();
            let _turn = lock(&self.parsing);
            if asked.elapsed() > PATIENCE && self.is_cancelled() {
                return Err(Stop::Interrupted.into());
            }
            self.spec.outline(&Settings::new().timeout(TIME_LIMIT))
        };
        let outline = self.outline.get_or_init(parse);
        outline.as_ref().map_err(Error::clone)
    }

    /// Compiles it, and calls `show` whenever there are new findings.
    pub fn check(&self, show: impl Fn()) {
        for time in [FIRST_LOOK, TIME_LIMIT] {
            if self.is_cancelled() {
                break;
            }
            let settings = self.settings.clone().timeout(time);
            let checked = self.outline().and_then(|it| it.analyse(&settings));
            let is_late = (checked.as_ref()).is_ok_and(|it| it.stop() == Some(Stop::Timeout));
            let is_final = !is_late || time == TIME_LIMIT;
            if !self.is_cancelled() {
                let latest = Some(checked.into());
                *lock(&self.findings) = Findings { latest, is_final };
                self.has_news.notify_all();
                show();
            }
            if is_final {
                break;
            }
        }
    }

    /// The latest findings, and whether they are the last.
    pub fn findings(&self) -> Option<(Checked, bool)> {
        let findings = lock(&self.findings);
        Some((findings.latest.clone()?, findings.is_final))
    }

    /// Waits a moment for an analysis from which `pick` gets something.
    pub fn wait_for<T>(&self, pick: impl Fn(&Analysis) -> Option<T>) -> Option<T> {
        let picked = |findings: &Findings| pick(findings.latest.as_deref()?.as_ref().ok()?);
        let is_awaited = |it: &mut Findings| !it.is_final && picked(it).is_none();
        let waited = (self.has_news).wait_timeout_while(lock(&self.findings), PATIENCE, is_awaited);
        picked(&waited.unwrap_or_else(PoisonError::into_inner).0)
    }
}
