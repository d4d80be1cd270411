//! The formats of results, and where they go.

use std::io::Read;

use calamine::{Data, Reader, Xlsx};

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

#[test]
fn a_workbook_keeps_text_as_text_and_numbers_as_numbers() {
    let rows =
        r#"[("=1+1", 2.5), ("007", -3), (" 1/2 <&> _x0041_", 1), ("2027-03-04", 10 ** 17 + 1)]"#;
    let spec =
        format!("item a[0..3]\noption o[k] for (k, (text, n)) in enumerate({rows}) {{ a[k] }}");
    let coverc = Coverc::new().file("s.cover", spec);
    coverc.run(&["solve", "s.cover", "-o", "out.XLSX"]).exits(0);
    let sheet = |name| {
        let mut workbook: Xlsx<_> = calamine::open_workbook(coverc.path(name)).unwrap();
        let sheet = workbook.worksheet_range_at(0).unwrap().unwrap();
        Vec::from_iter(sheet.rows().map(<[Data]>::to_vec))
    };
    let text = |text: &str| Data::String(text.into());
    let cells = Vec::from_iter(sheet("out.XLSX").iter().map(|row| row[2..4].to_vec()));
    assert_eq!(
        cells,
        [
            [text("text"), text("n")],
            [text("=1+1"), Data::Float(2.5)],
            [text("007"), Data::Float(-3.0)],
            [text(" 1/2 <&> _x0041_"), Data::Float(1.0)],
            [text("2027-03-04"), text("100000000000000001")],
        ]
    );
    coverc
        .run(&["count", "s.cover", "-o", "count.xlsx"])
        .exits(0);
    assert_eq!(sheet("count.xlsx"), [[text("count")], [Data::Float(1.0)]]);
}

#[test]
fn text_is_not_written_under_the_name_of_another_kind_of_file() {
    let coverc = Coverc::new().file("s.cover", "item a\noption o { a }");
    for (command, name) in [
        ("solve", "a.ods"),
        ("solve", "a.png"),
        ("compile", "a.xlsx"),
        ("check", "a.xlsx"),
    ] {
        let output = coverc.run(&[command, "s.cover", "-o", name]);
        output.exits(2).stderr_has("wrong-format");
        assert!(!coverc.path(name).exists());
    }
}

#[test]
fn a_count_has_no_picture_even_when_it_is_merged() {
    let coverc = Coverc::new().file("s.cover", "item a\noption o { a }");
    coverc
        .run(&["count", "s.cover", "--shard", "1/1", "-o", "part"])
        .exits(0);
    for args in [
        ["count", "s.cover", "--format", "svg"],
        ["merge", "part", "--format", "svg"],
        ["merge", "part", "-o", "a.svg"],
    ] {
        coverc
            .run(&args)
            .exits(2)
            .prints("")
            .stderr_has("a count has no picture");
    }
}

#[test]
fn text_gives_a_decimal_beside_a_fraction() {
    let coverc = Coverc::new().stdin("item a\noption o { a } cost 126744 / 611");
    let output = coverc.run(&["solve", "-"]);
    output.stdout_has("cost 126744/611 (about 207.437), proved best");
    let answer = coverc.run(&["solve", "-", "--format", "json"]).json();
    assert_eq!(answer["cost"], "126744/611");
}
