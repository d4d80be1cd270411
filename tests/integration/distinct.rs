//! Solutions up to symmetry: `--distinct` and `expect distinct solutions`.

use std::ops::ControlFlow;

use coverc::{Settings, Spec, Wanted};

use crate::run::{Coverc, Output};

const QUEENS: &str = "specs/queens.cover";

fn run(spec: &str, args: &[&str]) -> Output {
    Coverc::new().stdin(spec).run(&[args, &["-"]].concat())
}

#[test]
fn the_published_counts_hold() {
    for name in [
        "broken-symmetry",
        "hexiamonds",
        "latin-squares",
        "necklaces",
        "pentominoes",
        "queens",
        "soma",
        "triple-systems",
    ] {
        let path = format!("tests/conformance/puzzles/{name}.cover");
        let output = Coverc::new().run(&["check", &path, "--deny-warnings"]);
        output.exits(0).stdout_has(" 0 only compiled");
    }
}

#[test]
fn the_order_of_the_group_goes_to_stderr_and_into_json() {
    let count = Coverc::new().run(&["count", QUEENS, "--distinct"]);
    assert_eq!(
        count.exits(0).prints("12\n").stderr,
        "note: up to 8 symmetries\n"
    );
    let json = |args: &[&str]| {
        Coverc::new()
            .run(&[args, &[QUEENS, "--format", "json"]].concat())
            .json()
    };
    let count = json(&["count", "--distinct"]);
    assert_eq!([&count["count"], &count["symmetries"]], ["12", "8"]);
    assert_eq!(json(&["count"]).get("symmetries"), None);
    for (args, solutions) in [
        ("--all", 12),
        ("--limit=5", 5),
        ("--seed=1", 1),
        ("-Dn=3", 0),
    ] {
        let answer = json(&["solve", "--distinct", args]);
        assert_eq!(answer["symmetries"], "8");
        assert_eq!(answer["solutions"].as_array().unwrap().len(), solutions);
    }
}

#[test]
fn each_record_has_its_own_group() {
    let each = |args: &[&str]| {
        Coverc::new().run(&[args, &[QUEENS, "--distinct", "--each", "n=[1, 7]"]].concat())
    };
    let counts = each(&["count", "--format", "csv"]).exits(0);
    assert!(counts.stdout.ends_with(",6\n"), "{}", counts.stdout);
    counts
        .stderr_has("record 1 is up to 1 symmetry")
        .stderr_has("record 2 is up to 8 symmetries");
    let lists = each(&["solve", "--all", "--format", "json"]).exits(0);
    let last: serde_json::Value =
        serde_json::from_str(lists.stdout.lines().last().unwrap()).unwrap();
    assert_eq!(last["symmetries"], "8");
    assert_eq!(last["solutions"].as_array().unwrap().len(), 6);
}

#[test]
fn a_plain_matrix_has_classes_under_each_goal() {
    let square = "a b c d\na b\nb c\nc d\nd a\n";
    for (goal, classes) in [("any", "3\n"), ("min", "1\n"), ("irredundant", "1\n")] {
        let args = [
            "count",
            "--distinct",
            "--from",
            "dlx",
            "--mode",
            "repeat",
            "--goal",
            goal,
        ];
        run(square, &args)
            .exits(0)
            .prints(classes)
            .stderr_has("8 symmetries");
    }
}

#[test]
fn classes_are_counted_where_they_are_too_many_to_list() {
    // Graphs on 12 points (OEIS A000088).
    let graphs = "item point[1..12] at least 0
        option edge[e] for e in combinations(1..12, 2) { point[list(e)] }";
    let counted = run(graphs, &["count", "--distinct", "--goal", "any"]);
    counted
        .prints("165091172592\n")
        .stderr_has("479001600 symmetries");
    // Tilings of a chessboard, with 32 identical dominoes.
    let tilings = "let board = box(8, 8)\nitem piece[1..32], cell[board]
        option put for k in 1..32, spot in placements(shape(\"##\"), board) { piece[k], cell[spot] }";
    run(tilings, &["count", "--distinct"]).prints("1629189\n");
}

#[test]
fn a_false_claim_gives_the_count_and_the_group() {
    let spec = "item a\noption o[k] for k in 1..3 { a }\nexpect distinct solutions == 3";
    let output = run(spec, &["check"]).exits(1);
    output
        .stderr_has("the number of distinct solutions is 1")
        .stderr_has("6 symmetries");
    let named = "let distinct = 1\nitem a\noption o { a }\nexpect distinct solutions >= distinct";
    run(named, &["check"]).exits(0);
}

#[test]
fn what_it_cannot_go_with_is_an_error() {
    let ruled = "item a\noption o[k] for k in 1..3 { a }\nrequire not o[1]";
    for args in [&["count"][..], &["solve"], &["count", "--each", "n=1..2"]] {
        let spec = format!("param n = 1\nlet _ = n\n{ruled}");
        let output = run(&spec, &[args, &["--distinct"]].concat())
            .exits(2)
            .prints("");
        output.stderr_has("not defined for a spec with a rule");
    }
    for [command, other] in [
        ["count", "--shard=1/2"],
        ["count", "--checkpoint=unused"],
        ["solve", "--shard=1/2"],
        ["solve", "--least=n=1..5"],
        ["solve", "--random"],
    ] {
        let output = Coverc::new().run(&[command, QUEENS, "--distinct", other]);
        output.exits(2).stderr_has("cannot be used with");
    }
    let settings = Settings::new();
    let distinct = Spec::from_path(QUEENS)
        .compile()
        .unwrap()
        .distinct(&settings)
        .unwrap();
    let drawn = distinct.search(
        Wanted::Random(1),
        &settings,
        &mut |_| ControlFlow::Break(()),
    );
    assert!(drawn.unwrap_err().to_string().contains("at random"));
}

#[test]
fn a_limit_leaves_the_count_unknown() {
    let args = ["count", QUEENS, "--distinct", "-Dn=30", "--timeout", "0.3"];
    Coverc::new().run(&args).exits(3).prints("");
}
