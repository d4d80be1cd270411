//! Finds the specs in a folder, passing over only what git ignores.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use coverc::Error;
use ignore::WalkBuilder;

use super::files;

/// The specs and Markdown files at a path, in order of name. In a folder, links are passed over.
pub fn specs_at(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut found = BTreeSet::new();
    walk(path, &mut found).map_err(|error| Error::unreadable(path, &io::Error::other(error)))?;
    let is_spec = |path: &&PathBuf| is_cover(path) || is_markdown(path);
    let plain = |path: &PathBuf| match path.strip_prefix(".") {
        Ok(rest) => rest.into(),
        Err(_) => path.clone(),
    };
    Ok(found.iter().filter(is_spec).map(plain).collect())
}

pub fn is_cover(path: &Path) -> bool {
    has_ending(path, "cover")
}

pub fn is_markdown(path: &Path) -> bool {
    has_ending(path, "md") || has_ending(path, "markdown")
}

fn has_ending(path: &Path, ending: &str) -> bool {
    (path.extension()).is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// Inside a repository the rules are git's, which stop at its root. Outside one, only the
/// `.gitignore` files of this folder and those below it count.
fn walk(folder: &Path, found: &mut BTreeSet<PathBuf>) -> Result<(), ignore::Error> {
    let is_in_repository = folder.canonicalize()?.ancestors().any(is_repository);
    let walker = WalkBuilder::new(folder)
        .hidden(false)
        .ignore(false)
        .require_git(is_in_repository)
        .parents(is_in_repository)
        .git_global(is_in_repository)
        // A repository further down has rules of its own.
        .filter_entry(|entry| {
            let is_in_other = entry.depth() > 1 && entry.path().parent().is_some_and(is_repository);
            entry.file_name() != ".git" && !is_in_other
        })
        .build();
    for entry in walker {
        let entry = entry?;
        let kind = entry.file_type();
        if kind.is_some_and(|kind| kind.is_file()) {
            if entry.file_name() == ".gitignore" {
                files::note_input(entry.path());
            }
            found.insert(entry.into_path());
        } else if kind.is_some_and(|kind| kind.is_dir())
            && entry.depth() > 0
            && is_repository(entry.path())
        {
            walk(entry.path(), found)?;
        }
    }
    if is_in_repository {
        found.extend(tracked_in(folder));
    }
    Ok(())
}

fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// Git ignores no file that it tracks, whatever the rules say, and only git can list those.
fn tracked_in(folder: &Path) -> Vec<PathBuf> {
    let listing = Command::new("git")
        // That setting would have a repository's own configuration name a program to run.
        .args(["-c", "core.fsmonitor=false", "ls-files", "-z"])
        .current_dir(folder)
        .stdin(Stdio::null())
        .output();
    let listing = listing.map(|output| output.stdout).unwrap_or_default();
    let names = listing
        .split(|&byte| byte == 0)
        .filter_map(|name| str::from_utf8(name).ok());
    let paths = names.map(|name| folder.join(name));
    Vec::from_iter(paths.filter(|path| path.symlink_metadata().is_ok_and(|file| file.is_file())))
}
