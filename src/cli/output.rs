//! Where results go: a stream, or a file that is replaced only once the new one is whole.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anstream::AutoStream;
use coverc::{Draft, Error};

use super::{Exit, files, lock, terminal};

const BUFFER_BYTES: usize = 1 << 16;
/// The longest that a streamed result waits in the buffer.
const FRESHNESS: Duration = Duration::from_millis(50);
/// As many links as Linux follows in one path.
const MOST_LINKS: usize = 40;
/// Endings that promise a kind of file that is not text.
const BINARY_ENDINGS: [&str; 9] = [
    "xlsx", "xlsm", "xlsb", "xls", "ods", "docx", "pdf", "png", "jpg",
];

/// The new files while they are being written, by the paths that they will replace. They are
/// global so that any thread that ends the process can remove them.
static DRAFTS: Mutex<BTreeMap<PathBuf, Draft>> = Mutex::new(BTreeMap::new());

pub struct Output {
    writer: Arc<Mutex<BufWriter<Box<dyn Write + Send>>>>,
    /// The file to replace, unless this is a stream.
    target: Option<PathBuf>,
    is_terminal: bool,
    colour: bool,
}

impl Output {
    pub fn stdout() -> Self {
        let is_terminal = io::stdout().is_terminal();
        let output = match is_terminal {
            true => Self::stream(Screen),
            false => Self::stream(io::stdout()),
        };
        Self {
            is_terminal,
            colour: terminal::stdout_has_colour(),
            ..output
        }
    }

    /// Opens the file that the flag names, or standard output for no path or `-`.
    pub fn open(flag: &'static str, path: Option<&Path>) -> Result<Self, Error> {
        let Some(path) = path.filter(|&path| path != "-") else {
            return Ok(Self::stdout());
        };
        let refusal = |error| cannot_write(path, &error);
        let is_special = fs::metadata(path).is_ok_and(|old| !old.is_file());
        match descriptor(path) {
            Some(1) => return Ok(Self::stream(io::stdout())),
            Some(2) => return Ok(Self::stream(io::stderr())),
            None if !is_special => {}
            _ => {
                let stream = File::options().append(true).open(path);
                return stream.map(Self::stream).map_err(refusal);
            }
        }
        files::note_output(flag, path)?;
        // This draft only tries the folder. The real one waits for the first result, so that a
        // search which is killed outright leaves nothing.
        Draft::new(path).map_err(refusal)?;
        Ok(Self {
            target: Some(path.into()),
            ..Self::new(Drafting(path.into()))
        })
    }

    fn stream(stream: impl Write + Send + 'static) -> Self {
        Self::new(terminal::Stallable(stream))
    }

    fn new(writer: impl Write + Send + 'static) -> Self {
        let writer: Box<dyn Write + Send> = Box::new(writer);
        Self {
            writer: Arc::new(Mutex::new(BufWriter::with_capacity(BUFFER_BYTES, writer))),
            target: None,
            is_terminal: false,
            colour: false,
        }
    }

    pub fn has_colour(&self) -> bool {
        self.colour
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Buffers the text, which reaches the reader in one piece.
    pub fn print(mut self: &Self, text: &str) -> io::Result<()> {
        self.write_all(text.as_bytes())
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
                    terminal::remove_bar();
                    Exit::Success.now();
                }
            }
        });
    }

    /// Passes on what is buffered. A closed pipe is no error here, so the answer's exit code stands.
    /// If nothing follows, a file stays as it was.
    pub fn pass_on(&self) -> Result<(), Error> {
        match lock(&self.writer).flush() {
            Err(error) if !is_closed(&error) => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// Ends a whole result.
    pub fn finish(&self) -> Result<(), Error> {
        self.pass_on()?;
        let Some(target) = &self.target else {
            return Ok(());
        };
        files::spare_inputs()?;
        commit(target, Draft::commit).map_err(|error| cannot_write(target, &error))
    }

    /// Ends a result that was cut short. It is kept beside the file that it would have replaced.
    pub fn finish_partial(&self) -> Result<(), Error> {
        self.pass_on()?;
        let Some(target) = &self.target else {
            return Ok(());
        };
        let refusal = |error| cannot_write(target, &error);
        let mut partial = Draft::destination(target).map_err(refusal)?;
        partial.add_extension("partial");
        while files::is_in_use(&partial) {
            partial.add_extension("partial");
        }
        commit(target, |draft| draft.commit_as(&partial)).map_err(refusal)?;
        let name = terminal::printable(&partial);
        terminal::print(&format!("The results so far are in {name}\n"));
        Ok(())
    }
}

impl Write for &Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&self.writer).write_all(bytes)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        lock(&self.writer).flush()
    }
}

/// Refuses to put text in a file whose name says that it is something else.
pub fn refuse_binary_ending(path: Option<&Path>, help: &str) -> Result<(), Error> {
    let ending = path.and_then(Path::extension).unwrap_or_default();
    match BINARY_ENDINGS
        .iter()
        .find(|own| ending.eq_ignore_ascii_case(own))
    {
        None => Ok(()),
        Some(ending) => {
            let message = format!("this command cannot write a `.{ending}` file");
            Err(Error::new("wrong-format", message).with_help(help))
        }
    }
}

/// Removes the drafts. No other can be started while the result is held.
pub fn remove_drafts() -> impl Sized {
    let mut drafts = lock(&DRAFTS);
    drafts.clear();
    drafts
}

/// The number of the open file that a path such as `/dev/stderr` or `/proc/self/fd/3` stands for.
/// Behind it may lie a regular file, which whoever opened it does not expect to be replaced.
fn descriptor(path: &Path) -> Option<u32> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let folder = Path::new(".").join(path.parent()?).canonicalize().ok()?;
        if folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd") {
            return path.file_name()?.to_str()?.parse().ok();
        }
        path = folder.join(fs::read_link(&path).ok()?);
    }
    None
}

fn commit(target: &Path, commit: impl FnOnce(Draft) -> io::Result<()>) -> io::Result<()> {
    let mut drafts = lock(&DRAFTS);
    commit(
        drafts
            .remove(target)
            .map_or_else(|| Draft::new(target), Ok)?,
    )
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Error {
    let reason = match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".into(),
        io::ErrorKind::Other => error.to_string(),
        kind => kind.to_string(),
    };
    Error::new(
        "cannot-write",
        format!("cannot write `{}`: {reason}", path.display()),
    )
    .with_help("name a file in a folder that you may write to")
}

fn is_closed(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

/// Writes to the draft of this file.
struct Drafting(PathBuf);

impl Write for Drafting {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut drafts = lock(&DRAFTS);
        match drafts.get_mut(&self.0) {
            Some(draft) => draft.write(bytes),
            None => drafts
                .entry(self.0.clone())
                .or_insert(Draft::new(&self.0)?)
                .write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Drafting {
    fn drop(&mut self) {
        lock(&DRAFTS).remove(&self.0);
    }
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
