//! What holds of every spec: comments and tokens are kept, so is the meaning, and once is enough.

use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use coverc::{Disk, ExportFormat, FileSystem, Spec};
use fastrand::Rng;

use super::{format, generate};
use crate::run::{Coverc, repo_path};

/// Each spec of the repository, with its text.
fn repository() -> Vec<(PathBuf, String)> {
    let mut paths =
        Vec::from(["specs", "examples", "benches/specs", "tests/conformance"].map(repo_path));
    let mut specs = Vec::new();
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension() == Some("cover".as_ref()) {
            specs.push((path.clone(), std::fs::read_to_string(path).unwrap()));
        }
    }
    assert!(specs.len() > 150);
    specs.sort();
    specs
}

/// The disk, with one file replaced.
struct Edited(PathBuf, String);

impl FileSystem for Edited {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        match path == self.0 {
            true => Ok(Box::new(Cursor::new(self.1.clone()))),
            false => Disk.open(path),
        }
    }

    fn file_size(&self, path: &Path) -> io::Result<Option<u64>> {
        Disk.file_size(path)
    }
}

/// The matrix and the warnings of the spec at `path` if it had this text, or its kind of mistake.
fn meaning(path: &Path, text: &str) -> Result<(Vec<u8>, Vec<String>), String> {
    let spec = Spec::from_path(path).files(Edited(path.into(), text.into()));
    let model = spec.compile().map_err(|error| error.code().to_owned())?;
    let mut matrix = Vec::new();
    // No format can say ranked goals or a connection, and there the sizes stand in.
    if model.export(ExportFormat::Json, &mut matrix).is_err() {
        let size = model.size();
        matrix = format!("{} {} {}", size.items(), size.options(), size.entries()).into();
    }
    let warnings = model.warnings();
    let warnings = warnings.iter().map(|warning| warning.code().to_owned());
    Ok((matrix, warnings.collect()))
}

/// The comments, and then the tokens.
fn content(text: &str) -> (Vec<&str>, Vec<&str>) {
    let pieces = generate::pieces(text).into_iter().map(|(_, piece)| piece);
    pieces.partition(|piece| piece.starts_with('#'))
}

/// Formats a text, and checks all but its meaning.
#[track_caller]
fn format_checked(text: &str) -> String {
    let formatted = format(text);
    assert_eq!(content(&formatted), content(text), "{text}");
    let again = format(&formatted);
    assert!(again == formatted, "{text}\n=>\n{formatted}\n=>\n{again}");
    for (space, _) in generate::pieces(&formatted) {
        let flaw = ["\t", " \n", "\n\n\n"]
            .iter()
            .find(|&flaw| space.contains(flaw));
        assert_eq!(flaw, None, "{formatted}");
    }
    formatted
}

#[test]
fn every_spec_of_the_repository_keeps_its_meaning_however_it_is_laid_out() {
    for (seed, (path, text)) in (0..).zip(repository()) {
        if let Err(error) = Spec::from_text(&text).format() {
            assert!(path.parent().unwrap().ends_with("errors"), "{error:?}");
            assert_eq!(meaning(&path, &text), Err(error.code().into()));
            continue;
        }
        let scrambled = generate::scramble(&text, &mut Rng::with_seed(seed));
        for text in [text, scrambled] {
            let formatted = format_checked(&text);
            let is_same = formatted == text || meaning(&path, &formatted) == meaning(&path, &text);
            assert!(is_same, "{}\n{formatted}", path.display());
        }
    }
}

/// Set `COVERC_FMT_SEEDS` for a longer run.
#[test]
fn generated_specs_keep_their_tokens_and_comments_and_settle_at_once() {
    let seeds = std::env::var("COVERC_FMT_SEEDS").map_or(200, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        let formatted = format_checked(&generate::spec(&mut rng));
        format_checked(&generate::scramble(&formatted, &mut rng));
    }
}

#[test]
fn the_bundled_specs_are_formatted() {
    let run = Coverc::new().run(&["fmt", "--check", "specs", "examples", "benches"]);
    run.exits(0).prints("");
}

#[test]
fn deep_and_long_statements_are_formatted_or_refused() {
    let nested = |depth| format!("let a = {}1{}", "[xs, ".repeat(depth), "]".repeat(depth));
    format_checked(&nested(200));
    let error = Spec::from_text(nested(100_000)).format().unwrap_err();
    assert_eq!(error.code(), "too-deep");

    let chain = format!("let a = 1{}", " + 1".repeat(1900));
    let list = format!("let a = [{}]", "(1, 20), ".repeat(2000));
    for text in [chain, list] {
        assert!(format_checked(&text).lines().all(|line| line.len() <= 120));
    }
}
