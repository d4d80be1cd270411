//! `--each` over lists, `--least` and `--greatest`, and the covering arrays that they serve.

use std::collections::BTreeSet;

use serde_json::json;

use crate::run::{Coverc, Output};

/// It has `a * b` solutions.
const PRODUCT: &str = "param a = 1\nparam b = 1\nitem x\noption pick[k] for k in 1..a * b { x }\n";

fn on(spec: &str, command: &str) -> Output {
    let mut args = Vec::from_iter(command.split(' '));
    args.insert(1, "a.cover");
    let files = Coverc::new().file("a.cover", spec).file("2..3", "7\n");
    files.run(&args)
}

fn bundled(spec: &str, command: &str) -> Output {
    let path = format!("specs/{spec}.cover");
    let mut args = Vec::from_iter(command.split(' '));
    args.insert(1, &path);
    Coverc::new().run(&args)
}

#[test]
fn each_answer_says_its_values() {
    bundled("queens", "count --each n=4..6").prints("n = 4: 2\nn = 5: 10\nn = 6: 4\n");
    bundled("queens", "count --each n=4..6 --format line").prints("2\n10\n4\n");
    let csv = on(PRODUCT, "solve --each a=[1,0] --format csv").exits(1);
    csv.prints("record,a,option,k,cost\n1,1,pick[1],1,1\n");
    on(PRODUCT, "solve --each a=[1,0]").prints("a = 1\npick[1]\n\na = 0\nno solution\n");
    let answer = on(PRODUCT, "count --each a=[5] --format json").json();
    assert_eq!(answer["params"], json!({"a": 5}));
}

#[test]
fn a_column_is_kept_for_options_that_the_first_value_lacks() {
    let csv = on(PRODUCT, "solve --each a=0..1 --format csv").exits(1);
    csv.prints("record,a,option,k,cost\n2,1,pick[1],1,1\n");
}

#[test]
fn a_range_may_be_longer_than_memory() {
    let endless = on(PRODUCT, "count --each a=1..1000000000000 --timeout 0.5");
    endless.exits(3).stderr_has("the answers end at record");
}

#[test]
fn the_last_of_several_varies_fastest_on_any_threads() {
    for threads in [1, 3] {
        let command = format!("count --each a=1..2 --each b=[3,5] --format csv -j {threads}");
        on(PRODUCT, &command).prints("record,a,b,count\n1,1,3,3\n2,1,5,5\n3,2,3,6\n4,2,5,10\n");
    }
}

#[test]
fn a_file_comes_before_a_list_of_its_name() {
    on(PRODUCT, "count --each a=2..3").prints("7\n");
    on(PRODUCT, "count --each b=1..2 --each a=2..3 --format line").prints("7\n14\n");
}

#[test]
fn check_judges_each_value() {
    let spec = format!("{PRODUCT}expect solutions < 6\n");
    on(&spec, "check --each a=1..2 --each b=1..2").exits(0);
    let failed = on(&spec, "check --each a=1..2 --each b=1..3").exits(1);
    assert!((failed.stdout + &failed.stderr).contains("with a = 2, b = 3"));
}

#[test]
fn mistakes_in_a_sweep_are_named() {
    for (command, words) in [
        ("count --each a=sizes.txt", "there is no file sizes.txt"),
        ("count --each a=[]", "needs a list of values"),
        ("count --each a=1..2 --each a=4..5", "given values twice"),
        (
            "count --each a=1..2 --each b=1..a",
            "cannot depend on another",
        ),
        ("solve --least a=4", "needs a list of values"),
        ("solve --least c=1..4", "`c`"),
        ("solve --greatest a=[\"x\"]", "with a = \"x\""),
    ] {
        on(PRODUCT, command).exits(2).stderr_has(words);
    }
}

#[test]
fn the_extreme_value_is_found_where_solvability_is_not_monotone() {
    // Langford pairings exist just when n is 0 or 3, modulo 4.
    for (sweep, value) in [("--least n=[9,5,8,6,7]", 7), ("--greatest n=1..6", 4)] {
        let run =
            |flags: &str| bundled("langford", &format!("solve {sweep} --format json {flags}"));
        let plain = run("-j 1").exits(0);
        assert_eq!(plain.json()["params"], json!({"n": value}));
        run("-j 3").prints(&plain.stdout);
        run("--timeout 1000").prints(&plain.stdout);
    }
    let none = bundled("langford", "solve --least n=5..6").exits(1);
    none.prints("no solution\n").stderr_has("any n in 5..6");
}

#[test]
fn under_a_cost_goal_the_value_gets_its_best_cover() {
    let spec = "param n = 0\nitem x\noption pick[k] for k in 3..2 * n { x } cost 10 - k\n";
    let answer = on(spec, "solve --least n=0..9 --format json")
        .exits(0)
        .json();
    assert_eq!(answer["params"], json!({"n": 2}));
    assert_eq!(answer["status"], "optimal");
    assert_eq!(answer["cost"], 6);
}

#[test]
fn a_timeout_leaves_the_best_value_and_names_the_undecided() {
    // Ten axes of three values need 14 rows, and ruling out 13 is far beyond any search.
    let axes = Vec::from_iter((1..=10).map(|axis| format!("\"{axis}\":1..3"))).join(",");
    let command =
        format!("solve -Daxes={{{axes}}} --least rows=[13,20] --timeout 10 --format json");
    let answer = bundled("covering-array", &command).exits(0).json();
    assert_eq!(answer["params"], json!({"rows": 20}));
    assert_eq!(answer["undecided"], json!([13]));
    assert_eq!(answer["stopped"], "timeout");
}

#[test]
fn the_guides_array_has_a_row_for_each_job() {
    let data = "-Daxes=@examples/ci/axes.yml -Dexcluded=@examples/ci/excluded.yml -Drows=23";
    let answer = bundled("covering-array", &format!("solve {data} --format json"))
        .exits(0)
        .json();
    let jobs = answer["solutions"][0]["rows"].as_array().unwrap();
    let pairs = |a: &str, b: &str| {
        BTreeSet::from_iter(jobs.iter().map(|job| (job[a].as_str(), job[b].as_str())))
    };
    assert_eq!(jobs.len(), 23);
    assert_eq!(pairs("python", "db").len(), 20);
    assert_eq!(pairs("os", "browser").len(), 13);
    assert!(!pairs("os", "browser").contains(&(Some("windows"), Some("safari"))));

    let csv = bundled("covering-array", "solve --format csv")
        .exits(0)
        .stdout;
    assert_eq!(csv.lines().next(), Some("os,browser,arch,debug"));
    assert_eq!(csv.lines().count(), 1 + 9);
}

#[test]
fn too_few_rows_are_ruled_out_by_counting() {
    let command = r#"explain -Daxes={"a":1..5,"b":1..4,"c":1..3} -Drows=19 --timeout 100"#;
    let reason = bundled("covering-array", command).exits(1);
    let words = reason.stdout + &reason.stderr;
    assert!(words.contains("20 rules cannot all hold"), "{words}");
    assert!(words.contains("19 such choices"), "{words}");
}
