//! Finds the specs in files, folders and Markdown.

use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::compile::{Failure, Inputs, Spec};
use crate::source::{Diagnostic, SourceFile, decode, read_file, unreadable};

pub enum Target {
    File(PathBuf),
    /// A text that has been read, and the folder that its paths start from.
    Text(SourceFile, PathBuf),
    Unreadable(PathBuf, Diagnostic),
}

impl Target {
    pub fn name(&self) -> std::sync::Arc<str> {
        match self {
            Self::File(path) | Self::Unreadable(path, _) => path.to_string_lossy().into(),
            Self::Text(file, _) => file.name.clone(),
        }
    }

    pub fn open(&self, inputs: &Inputs) -> Result<Spec, Failure> {
        match self {
            Self::File(path) => Spec::open(path, inputs),
            Self::Text(file, folder) => Ok(Spec::parse(file.clone(), folder, inputs)),
            Self::Unreadable(_, error) => Err(error.clone().into()),
        }
    }
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|ending| {
        endings
            .iter()
            .any(|wanted| ending.eq_ignore_ascii_case(wanted))
    })
}

/// The specs at a path, in order of name. In a folder, links and what git ignores are passed over.
pub fn discover(path: &Path, inputs: &Inputs) -> Vec<Target> {
    let in_file = |path: &Path| match has_ending(path, &["md", "markdown"]) {
        true => read_file(path, inputs.limits.source_bytes)
            .and_then(|bytes| fences(path, &bytes))
            .unwrap_or_else(|error| vec![Target::Unreadable(path.into(), error)]),
        false => vec![Target::File(path.into())],
    };
    if !path.is_dir() {
        return in_file(path);
    }
    let mut walk = ignore::WalkBuilder::new(path);
    walk.hidden(false)
        .require_git(false)
        .filter_entry(|entry| entry.file_name() != ".git")
        .sort_by_file_name(Ord::cmp);
    let in_entry = |entry: Result<ignore::DirEntry, ignore::Error>| match entry {
        Ok(entry)
            if entry.file_type().is_some_and(|kind| kind.is_file())
                && has_ending(entry.path(), &["cover", "md", "markdown"]) =>
        {
            in_file(entry.path().strip_prefix("./").unwrap_or(entry.path()))
        }
        Ok(_) => Vec::new(),
        Err(error) => vec![Target::Unreadable(
            path.into(),
            unreadable(path, &std::io::Error::other(error)),
        )],
    };
    walk.build().flat_map(in_entry).collect()
}

/// The `cover` fences of a Markdown file, but for those marked `cover ignore`.
fn fences(path: &Path, bytes: &[u8]) -> Result<Vec<Target>, Diagnostic> {
    let file = decode(&path.to_string_lossy(), bytes)?;
    let (lines, mut targets, mut open) = (Vec::from_iter(file.text.lines()), Vec::new(), None);
    let (mut line, mut counted) = (0, 0);
    for (event, range) in Parser::new(&file.text).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                line += file.text[std::mem::replace(&mut counted, range.start)..range.start]
                    .matches('\n')
                    .count();
                let mut words = info.split([' ', ',']);
                open = (words.next() == Some("cover") && !words.any(|word| word == "ignore"))
                    .then(String::new);
            }
            Event::Text(text) => open.iter_mut().for_each(|body| body.push_str(&text)),
            Event::End(TagEnd::CodeBlock) => {
                let Some(body) = open.take() else { continue };
                // A list's indent or a quote's marks become spaces, so that columns stay true.
                let padded = body.lines().zip(&lines[line + 1..]).map(|(own, raw)| {
                    format!("{}{own}\n", " ".repeat(raw.len().saturating_sub(own.len())))
                });
                let fence = SourceFile {
                    first_line: line + 2,
                    ..SourceFile::new(file.name.clone(), String::from_iter(padded))
                };
                targets.push(Target::Text(fence, path.parent().unwrap_or(path).into()));
            }
            _ => {}
        }
    }
    Ok(targets)
}
