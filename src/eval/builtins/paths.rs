//! Functions that match paths against patterns.

use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

use super::Call;
use crate::eval::Evaluated;
use crate::source::Diagnostic;

/// How many compiled patterns are kept, at some kilobytes each.
const PATTERNS_KEPT: usize = 1 << 14;
/// What it costs to compile one byte of a pattern.
const STEPS_TO_COMPILE: usize = 500;
/// In bytes. No file system has a longer path.
const LONGEST_PATTERN: usize = 4096;

/// The git patterns compiled so far, since a spec tries each on every path.
#[derive(Clone, Debug, Default)]
pub struct Patterns(FxHashMap<String, Arc<Gitignore>>);

pub fn gitmatch(call: &mut Call) -> Evaluated {
    let path = call.text(0)?;
    let pattern = call.text(1)?.trim_end_matches(['\r', '\n']);
    let matcher = compiled(call, pattern)?;
    let path = path.trim_start_matches("./").trim_start_matches('/');
    call.spend(path.len().saturating_mul(path.matches('/').count() + 1) / 4)?;
    let matches = |path: &str, is_folder| !matcher.matched(path, is_folder).is_none();
    // What matches a folder matches all below it, but `docs/*` stops at that folder's own entries.
    let reaches_below = !pattern.trim_end().ends_with("/*");
    let mut folders = path.match_indices('/').map(|(at, _)| &path[..at]);
    let own = path.trim_end_matches('/');
    let is_match = !own.is_empty() && matches(own, own != path)
        || reaches_below && folders.any(|folder| matches(folder, true));
    Ok(is_match.into())
}

fn compiled(call: &mut Call, pattern: &str) -> Evaluated<Arc<Gitignore>> {
    if let Some(known) = call.machine.patterns.0.get(pattern) {
        return Ok(known.clone());
    }
    let refuse = |cause: String| {
        let message = format!("{} is not a git pattern: {cause}", call.values[1].brief());
        let error =
            Diagnostic::error("bad-pattern", message).label(call.nodes[1].span, "this pattern");
        call.values[1].traced(error.help("write `\\` before a mark that stands for itself"))
    };
    if pattern.len() > LONGEST_PATTERN {
        return Err(refuse(format!("it has over {LONGEST_PATTERN} bytes")));
    }
    let mut builder = GitignoreBuilder::new(".");
    let built = builder
        .add_line(None, &with_plain_braces(pattern))
        .and_then(|builder| builder.build());
    let matcher = Arc::new(built.map_err(|error| refuse(error.to_string()))?);
    call.spend(STEPS_TO_COMPILE * pattern.len())?;
    let kept = &mut call.machine.patterns.0;
    if kept.len() == PATTERNS_KEPT {
        kept.clear();
    }
    kept.insert(pattern.into(), matcher.clone());
    Ok(matcher)
}

/// To git a brace is a letter, where the matcher would take `{a,b}` for a choice.
fn with_plain_braces(pattern: &str) -> String {
    let mut plain = String::new();
    let mut is_escaped = false;
    for letter in pattern.chars() {
        plain.extend((!is_escaped && matches!(letter, '{' | '}')).then_some('\\'));
        plain.push(letter);
        is_escaped = !is_escaped && letter == '\\';
    }
    plain
}

pub fn glob(call: &mut Call) -> Evaluated {
    let path = call.text(0)?;
    let pattern = call.text(1)?;
    call.spend(path.len().saturating_mul(pattern.len()) / 8)?;
    Ok(matches_glob(path.as_bytes(), pattern.as_bytes()).into())
}

/// Tracks every prefix of the path that the pattern so far can match, so nothing backtracks.
fn matches_glob(path: &[u8], mut pattern: &[u8]) -> bool {
    let mut reached = vec![false; path.len() + 1];
    reached[0] = true;
    loop {
        let first = reached.iter().position(|&is_reached| is_reached);
        pattern = match (pattern, first) {
            (_, None) => return false,
            ([], _) => return reached[path.len()],
            (b"**", _) => return true,
            ([b'*', b'*', b'/', rest @ ..], Some(first)) => {
                (first..path.len()).for_each(|at| reached[at + 1] |= path[at] == b'/');
                rest
            }
            ([b'*', rest @ ..], Some(first)) => {
                (first..path.len())
                    .for_each(|at| reached[at + 1] |= reached[at] && path[at] != b'/');
                rest
            }
            ([byte, rest @ ..], _) => {
                (0..path.len())
                    .rev()
                    .for_each(|at| reached[at + 1] = reached[at] && path[at] == *byte);
                reached[0] = false;
                rest
            }
        };
    }
}
