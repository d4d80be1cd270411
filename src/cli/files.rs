//! The one place that knows every file that the run reads or writes, so that no output replaces
//! an input, however their paths are spelt.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use coverc::{Disk, Draft, Error, FileSystem};
use same_file::Handle;

use super::lock;

/// The path that stands for standard input, and its name in messages.
const STDIN: &str = "<stdin>";

static INPUTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
/// Each with the flag that named it.
static OUTPUTS: Mutex<Vec<(&str, PathBuf)>> = Mutex::new(Vec::new());
/// What has come from standard input, if several specs may each want it as a param.
static STDIN_COPY: Mutex<Option<Vec<u8>>> = Mutex::new(None);

/// The disk and standard input, with a note taken of each file that is opened.
#[derive(Clone, Copy)]
pub struct Files;

impl FileSystem for Files {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        note_input(path);
        match is_stdin(path) {
            true => Ok(Box::new(Stdin { position: 0 })),
            false => Disk.open(path),
        }
    }

    fn file_size(&self, path: &Path) -> io::Result<Option<u64>> {
        Disk.file_size(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Disk.real_path(path)
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        Disk.names_in(folder)
    }
}

/// The path to read for a file that is named on the command line, where `-` is standard input.
/// It counts as an input from now on, even if a mistake keeps the run from reading it.
pub fn input(named: impl AsRef<Path>) -> Result<PathBuf, Error> {
    let named = named.as_ref();
    if named != "-" {
        note_input(named);
        return Ok(named.into());
    }
    if lock(&INPUTS).insert(STDIN.into()) {
        return Ok(STDIN.into());
    }
    let message = "standard input is named twice, and can be read only once";
    Err(Error::new("stdin-twice", message).with_help("put one of the two in a file"))
}

/// The whole of such a file.
pub fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let mut content = Vec::new();
    let read = Files
        .open(path)
        .and_then(|mut file| file.read_to_end(&mut content));
    read.map_err(|error| Error::unreadable(path, &error))?;
    Ok(content)
}

pub fn note_input(path: &Path) {
    lock(&INPUTS).insert(path.into());
}

pub fn is_stdin(path: &Path) -> bool {
    path == STDIN
}

pub fn reads_stdin() -> bool {
    lock(&INPUTS).contains(Path::new(STDIN))
}

/// Lets standard input be opened any number of times.
pub fn keep_copy_of_stdin() {
    lock(&STDIN_COPY).get_or_insert_default();
}

/// Notes a file that the run will replace.
pub fn note_output(flag: &'static str, path: &Path) -> Result<(), Error> {
    let mut outputs = lock(&OUTPUTS);
    if let Some((other, _)) = outputs.iter().find(|(_, own)| is_same(path, own)) {
        let message = format!("`{other}` and `{flag}` both name {}", path.display());
        return Err(Error::new("output-is-input", message).with_help("give them a file each"));
    }
    outputs.push((flag, path.into()));
    Ok(())
}

/// Refuses to go on if an output is one of the inputs so far. Every writer asks before it
/// replaces a file, and a run asks once it has compiled, so as not to search in vain.
pub fn spare_inputs() -> Result<(), Error> {
    for (flag, output) in &*lock(&OUTPUTS) {
        if let Some(input) = input_at(output) {
            let message = format!(
                "`{flag}` would replace {}, which this run reads",
                input.display()
            );
            return Err(Error::new("output-is-input", message).with_help("write to another file"));
        }
    }
    Ok(())
}

/// Whether the run reads or writes this file.
pub fn is_in_use(path: &Path) -> bool {
    input_at(path).is_some() || lock(&OUTPUTS).iter().any(|(_, own)| is_same(path, own))
}

fn input_at(output: &Path) -> Option<PathBuf> {
    let output = identity(output)?;
    let inputs = lock(&INPUTS);
    let mut inputs = inputs.iter();
    inputs
        .find(|input| identity(input).as_ref() == Some(&output))
        .cloned()
}

/// What all the names and hard links of a regular file share. Opening a pipe could wait for ever.
fn identity(path: &Path) -> Option<Handle> {
    match is_stdin(path) {
        true => Handle::stdin().ok(),
        false => path.is_file().then(|| Handle::from_path(path).ok())?,
    }
}

/// For outputs, which may not exist yet.
fn is_same(one: &Path, other: &Path) -> bool {
    let destination = |path| Draft::destination(path).ok();
    destination(one).is_some_and(|one| Some(one) == destination(other))
        || identity(one).is_some_and(|one| Some(one) == identity(other))
}

struct Stdin {
    /// In the copy, if one is kept.
    position: usize,
}

impl Read for Stdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(copy) = &mut *lock(&STDIN_COPY) else {
            return io::stdin().read(buffer);
        };
        if self.position == copy.len() {
            let count = io::stdin().read(buffer)?;
            copy.extend_from_slice(&buffer[..count]);
        }
        let count = (&copy[self.position..]).read(buffer)?;
        self.position += count;
        Ok(count)
    }
}
