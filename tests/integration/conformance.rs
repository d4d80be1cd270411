//! The specs in tests/conformance, and the bundled ones.

use crate::run::{Coverc, repo_path};

pub fn specs_in(folder: &str) -> Vec<String> {
    let names = repo_path(folder)
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut paths: Vec<_> = names
        .filter(|name| name.ends_with(".cover"))
        .map(|name| format!("{folder}/{name}"))
        .collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

#[test]
fn every_claim_holds() {
    for path in specs_in("tests/conformance") {
        Coverc::new()
            .run(&["check", &path, "--deny-warnings"])
            .exits(0)
            .stdout_has(" 0 only compiled");
    }
}

#[test]
fn every_edge_holds_on_both_engines() {
    for engine in ["auto", "dlx"] {
        Coverc::new()
            .run(&["check", "tests/conformance/edges", "--engine", engine])
            .exits(0)
            .stdout_has("2 warnings");
    }
}

/// Checks that the error is on the line that `# error:` marks. Gives the spec's name and the error.
pub fn assert_shown_on_its_line(path: &str) -> (&str, String) {
    let text = std::fs::read_to_string(repo_path(path)).unwrap();
    let marked = text.lines().position(|line| line.contains("# error:"));
    let output = Coverc::new()
        .run(&["check", path])
        .exits(2)
        .stderr_has(&format!("[{path}:{}:", marked.unwrap() + 1));
    let name = path.rsplit('/').next().unwrap();
    (name.trim_end_matches(".cover"), output.stderr)
}

#[test]
fn each_mistake_is_shown_on_its_line() {
    for path in specs_in("tests/conformance/errors") {
        let (name, shown) = assert_shown_on_its_line(&path);
        insta::assert_snapshot!(name, shown);
    }
}

#[test]
fn every_bundled_spec_is_carried_and_holds() {
    let listed = Coverc::new().run(&["example"]).exits(0).stdout;
    assert_eq!(listed.lines().count(), specs_in("specs").len());
    for name in listed.lines().map(|line| line.split(' ').next().unwrap()) {
        let text = Coverc::new().run(&["example", name]).exits(0).stdout;
        Coverc::new()
            .file("unrelated", "")
            .stdin(text)
            .run(&["check", "-", "--deny-warnings"])
            .exits(0)
            .stdout_has(" 0 only compiled");
    }
}

#[test]
fn a_spec_is_a_test_in_one_line() {
    coverc::assert_holds(repo_path("specs/rota.cover"));
}

#[test]
#[should_panic(expected = "did you mean `digits`?")]
fn a_failing_spec_panics_with_its_diagnostic() {
    coverc::assert_holds(repo_path("tests/conformance/errors/misspelt-name.cover"));
}
