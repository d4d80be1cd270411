//! The formats of results, and where they go.

use std::io::Read;

use crate::run::Coverc;

const HOSTILE: &str = "item a[1..2]\noption o[n] for (k, n) in [(1, \"=1+1\"), (2, \"<東京>\u{1b}[2J\")] { a[k] } draw n at (n, \"x\")";

#[test]
fn pictures_and_lists_for_people() {
    for spec in ["sudoku", "calendar", "soma", "rota", "test-selection"] {
        insta::assert_snapshot!(
            spec,
            Coverc::new()
                .run(&["solve", &format!("specs/{spec}.cover")])
                .exits(0)
                .stdout
        );
    }
}

#[test]
fn users_text_stays_text_in_every_format() {
    let solve = |format| {
        Coverc::new()
            .stdin(HOSTILE)
            .run(&["solve", "-", "--format", format])
            .exits(0)
    };
    for format in ["text", "json", "csv", "grid", "line", "svg"] {
        assert!(!solve(format).stdout.contains('\u{1b}'), "{format}");
    }
    solve("csv").stdout_has(",1,'=1+1,");
    assert_eq!(
        solve("json").json()["solutions"][0]["options"][1]["vars"]["n"],
        "<東京>\u{1b}[2J"
    );
    assert!(
        roxmltree::Document::parse(&solve("svg").stdout)
            .unwrap()
            .descendants()
            .any(|node| node.text() == Some("=1+1"))
    );
    let widths = std::collections::BTreeSet::from_iter(
        solve("text")
            .stdout
            .lines()
            .map(unicode_width::UnicodeWidthStr::width),
    );
    assert_eq!(widths.len(), 1);
}

#[test]
fn json_says_what_is_known() {
    let answer = Coverc::new()
        .run(&["solve", "specs/test-selection.cover", "--format", "json"])
        .exits(0)
        .json();
    assert_eq!(
        (&answer["status"], &answer["cost"], &answer["bound"]),
        (&"optimal".into(), &4.95.into(), &4.95.into())
    );
    let count = Coverc::new()
        .run(&[
            "count",
            "specs/dominoes.cover",
            "-Dn=16",
            "--format",
            "json",
        ])
        .exits(0)
        .json();
    assert_eq!(count["count"], "2444888770250892795802079170816");
    let stopped = Coverc::new()
        .run(&[
            "count",
            "specs/queens.cover",
            "-Dn=26",
            "--timeout",
            "0.2",
            "--format",
            "json",
        ])
        .exits(3)
        .json();
    assert!(stopped["status"] == "unknown" && stopped["count"].is_null());
}

#[test]
fn a_cover_that_is_not_proved_best_says_so() {
    let answer = Coverc::new()
        .run(&[
            "solve",
            "specs/domination.cover",
            "-Dn=24",
            "--timeout",
            "3",
            "--format",
            "json",
        ])
        .exits(0)
        .json();
    assert!(
        answer["status"] == "feasible" && answer["bound"].as_u64() < answer["cost"].as_u64(),
        "{answer}"
    );
}

#[test]
fn the_order_is_the_same_on_any_threads_and_cpu() {
    let list = |flags: &[&str]| {
        Coverc::new()
            .run(
                &[
                    &[
                        "solve",
                        "specs/queens.cover",
                        "-Dn=11",
                        "--all",
                        "--format",
                        "line",
                    ],
                    flags,
                ]
                .concat(),
            )
            .exits(0)
            .stdout
    };
    let expected = list(&["-j1", "--cpu", "portable"]);
    assert_eq!(expected.lines().count(), 2680);
    assert_eq!(list(&["-j3"]), expected);
}

#[test]
fn a_seed_repeats_its_sample() {
    let sample = |seed| {
        Coverc::new()
            .run(&[
                "sample",
                "specs/dominoes.cover",
                "-Dn=12",
                "-n3",
                "--seed",
                seed,
            ])
            .exits(0)
            .stdout
    };
    assert_eq!(sample("1"), sample("1"));
    assert_ne!(sample("1"), sample("2"));
}

#[test]
fn a_file_is_replaced_only_by_a_whole_result() {
    let coverc = Coverc::new()
        .file("out.txt", "old")
        .file("good.cover", "item a\noption o { a }")
        .file("bad.cover", "item");
    let content = || std::fs::read_to_string(coverc.path("out.txt")).unwrap();
    coverc
        .run(&["solve", "bad.cover", "-o", "out.txt"])
        .exits(2);
    coverc
        .run(&["solve", "good.cover", "-o", "good.cover"])
        .exits(2);
    assert_eq!(content(), "old");
    coverc
        .run(&["solve", "good.cover", "-o", "out.txt"])
        .exits(0);
    assert_eq!(
        (content(), coverc.path(".").read_dir().unwrap().count()),
        ("o\n".into(), 3)
    );
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = Coverc::new()
        .command(&["solve", "specs/queens.cover", "-Dn=20", "--all"])
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 100])
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn completions_and_the_manual_name_the_commands() {
    Coverc::new()
        .run(&["completions", "bash"])
        .exits(0)
        .stdout_has("--checkpoint");
    Coverc::new()
        .run(&["man"])
        .exits(0)
        .stdout_has("COVERC EXPLAIN");
}

#[test]
fn stats_name_the_vector_level_in_use() {
    Coverc::new()
        .run(&["count", "specs/queens.cover", "--stats", "--cpu=portable"])
        .exits(0)
        .stderr_has("cpu        portable");
}
