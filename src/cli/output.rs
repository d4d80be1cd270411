//! Where results go: standard output, or a file that is replaced only once the new one is whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use anstream::AutoStream;
use tempfile::TempPath;

use super::{Abort, terminal};
use crate::control::lock;
use crate::source::{Diagnostic, printable};

const BUFFER_BYTES: usize = 1 << 16;
/// The longest that a streamed result waits in the buffer.
const FRESHNESS: Duration = Duration::from_millis(50);

/// The new file while it is being written. It is global so that a forced exit can remove it.
static DRAFT: Mutex<Option<TempPath>> = Mutex::new(None);

type Writer = BufWriter<Box<dyn Write + Send>>;

pub struct Output {
    writer: Arc<Mutex<Writer>>,
    /// The file that the draft will replace, and another handle on the draft.
    target: Option<(PathBuf, File)>,
    colour: bool,
}

impl Output {
    /// Opens `-o FILE`, or standard output for no path or `-`.
    pub fn open(path: Option<&Path>) -> Result<Self, Abort> {
        let Some(path) = path.filter(|&path| path != "-") else {
            let colour = terminal::stdout_has_colour();
            return Ok(match io::stdout().is_terminal() {
                true => Self::new(Screen, None, colour),
                false => Self::new(io::stdout(), None, colour),
            });
        };
        Self::open_file(path).map_err(|error| cannot_write(path, &error))
    }

    fn new(
        writer: impl Write + Send + 'static,
        target: Option<(PathBuf, File)>,
        colour: bool,
    ) -> Self {
        let writer = Writer::with_capacity(BUFFER_BYTES, Box::new(writer));
        Self {
            writer: Arc::new(Mutex::new(writer)),
            target,
            colour,
        }
    }

    fn open_file(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        let is_descriptor = path.starts_with("/dev/fd") || path == "/dev/stdout";
        if is_descriptor || old.as_ref().is_some_and(|old| !old.is_file()) {
            let stream = File::options().append(true).open(path)?;
            return Ok(Self::new(stream, None, false));
        }
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        // A link stays, and the file that it leads to is replaced.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(Path::new("."));
        let mut builder = tempfile::Builder::new();
        let draft = builder
            .prefix(".coverc-")
            .make_in(folder, |path| File::create_new(path))?;
        let (file, draft) = draft.into_parts();
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        *lock(&DRAFT) = Some(draft);
        Ok(Self::new(file.try_clone()?, Some((path, file)), false))
    }

    pub fn has_colour(&self) -> bool {
        self.colour
    }

    /// Buffers the text, which reaches the reader in one piece.
    pub fn print(&self, text: &str) -> io::Result<()> {
        self.writer().write_all(text.as_bytes())
    }

    pub fn writer(&self) -> MutexGuard<'_, Writer> {
        lock(&self.writer)
    }

    /// Passes on what is buffered now and then, so that results show while the search goes on.
    pub fn keep_fresh(&self) {
        let writer = Arc::downgrade(&self.writer);
        let _ = std::thread::Builder::new().spawn(move || {
            loop {
                std::thread::sleep(FRESHNESS);
                let Some(writer) = writer.upgrade() else {
                    return;
                };
                // Any other error will meet the thread that writes, too.
                if lock(&writer).flush().is_err_and(|error| is_closed(&error)) {
                    super::end(super::Exit::Success);
                }
            }
        });
    }

    /// Ends a whole result. A closed pipe is no error here, so the answer's exit code stands.
    pub fn finish(self) -> Result<(), Abort> {
        self.flush()?;
        match &self.target {
            Some((path, file)) => keep_draft(file, path),
            None => Ok(()),
        }
    }

    /// Ends a result that was cut short. It is kept beside the file that it would have replaced.
    pub fn finish_partial(self) -> Result<(), Abort> {
        self.flush()?;
        let Some((path, file)) = &self.target else {
            return Ok(());
        };
        let partial = path.with_added_extension("partial");
        keep_draft(file, &partial)?;
        let name = partial.to_string_lossy();
        terminal::print(&format!("The results so far are in {}\n", printable(&name)));
        Ok(())
    }

    /// Ends with no result worth keeping: a file stays as it was.
    pub fn abandon(self) -> Result<(), Abort> {
        self.flush()
    }

    pub fn flush(&self) -> Result<(), Abort> {
        match self.writer().flush() {
            Err(error) if !is_closed(&error) => Err(error.into()),
            _ => Ok(()),
        }
    }
}

pub fn remove_draft() {
    lock(&DRAFT).take();
}

fn keep_draft(file: &File, path: &Path) -> Result<(), Abort> {
    let kept = file.sync_all().and_then(|()| match lock(&DRAFT).take() {
        Some(draft) => draft.persist(path).map_err(io::Error::from),
        None => Err(io::ErrorKind::Interrupted.into()),
    });
    kept.map_err(|error| cannot_write(path, &error))
}

fn cannot_write(path: &Path, error: &io::Error) -> Abort {
    let reason = match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".into(),
        kind => kind.to_string(),
    };
    let message = format!("cannot write `{}`: {reason}", path.display());
    let diagnostic = Diagnostic::error("cannot-write", message);
    diagnostic
        .help("give `-o` a file in a folder that you may write to")
        .into()
}

fn is_closed(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

/// Standard output when it shares a terminal with the progress bar.
struct Screen;

impl Write for Screen {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut stdout = AutoStream::always(io::stdout());
        terminal::above_bar(|| stdout.write_all(bytes).and_then(|()| stdout.flush()))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
