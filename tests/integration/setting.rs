//! `solve --random`, `possible` and `clues`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::run::{Coverc, Output};

/// `a` is in both solutions, each `b` in one, and `c` in none.
const SMALL: &str = "param n = 2\nitem x, y\noption a { x }\noption b[k] for k in 1..n { y }
option c { x, y }\nforbid c\n";
const SOLVED: &str =
    "534678912672195348198342567859761423426853791713924856961537284287419635345286179";

fn on(spec: &str, command: &str) -> Output {
    let mut args = Vec::from_iter(command.split(' '));
    args.insert(1, "a.cover");
    Coverc::new().file("a.cover", spec).run(&args)
}

fn sudoku(puzzle: &str, command: &str) -> Output {
    let mut args = Vec::from_iter(command.split(' '));
    args.extend(["specs/sudoku.cover", "-D", "puzzle=@-"]);
    Coverc::new().stdin(puzzle).run(&args)
}

fn blank(side: usize) -> String {
    (".".repeat(side) + "\n").repeat(side)
}

fn names(options: &Value) -> Vec<String> {
    let name = |option: &Value| format!("{}{}", option["name"].as_str().unwrap(), option["index"]);
    options.as_array().unwrap().iter().map(name).collect()
}

#[test]
fn a_random_solution_varies_with_the_seed_alone() {
    let grid = |flags: &str| sudoku(&blank(9), &format!("solve --random --format line {flags}"));
    let grids = BTreeSet::from_iter((0..4).map(|seed| grid(&format!("--seed {seed}")).stdout));
    assert_eq!(grids.len(), 4);
    assert!(grids.contains(&grid("--seed 3 -j 3 --cpu portable").stdout));
    assert_eq!(BTreeSet::from_iter(grid("-n 5").stdout.lines()).len(), 5);
}

#[test]
fn switches_and_ties_vary_too() {
    let switches = "option s[k] for k in 1..12\nrequire not (s[1] and s[2])";
    let ties = "option s[k] for k in 1..12\nrequire count(s[_]) >= 6\ngoal min cost";
    for spec in [switches, ties] {
        let draw = |seed| on(spec, &format!("solve --random --seed {seed}")).exits(0);
        assert!(BTreeSet::from_iter((0..5).map(|seed| draw(seed).stdout)).len() > 3);
    }
}

#[test]
fn possible_sorts_the_options_in_each_format() {
    let answer = on(SMALL, "possible --format json").exits(0).json();
    assert_eq!(answer["status"], "solved");
    assert_eq!(names(&answer["always"]), ["a[]"]);
    assert_eq!(names(&answer["sometimes"]), ["b[1]", "b[2]"]);
    assert_eq!(names(&answer["never"]), ["c[]"]);
    on(SMALL, "possible").prints(
        "a        always\nb[1]  sometimes\nb[2]  sometimes\nc         never\n\n\
         1 option in every solution, 2 in some, 1 in none\n",
    );
    on(SMALL, "possible --format line").prints("a b[1]? b[2]?\n");
    on(SMALL, "possible --format csv").prints(
        "option,k,cost,possible\na,,1,always\nb[1],1,1,sometimes\nb[2],2,1,sometimes\nc,,1,never\n",
    );
    on(SMALL, "possible --format svg").stdout_has(">sometimes</text>");
}

#[test]
fn each_value_gets_its_answer() {
    let each = |command| on(SMALL, &format!("{command} --each n=[0,1,2] --format line")).exits(1);
    each("possible").prints("impossible\na b[1]\na b[1]? b[2]?\n");
    each("clues").stdout_has("impossible\n\nb[");
    each("solve --random").stdout_has("impossible\na b[1]\na b[");
    let table = on(SMALL, "possible --each n=[1] --format csv");
    table.stdout_has("record,n,option,k,cost,possible\n1,1,a,,1,always\n");
}

#[test]
fn no_solution_comes_with_its_reason() {
    for command in ["possible", "clues"] {
        let answer = on(SMALL, &format!("{command} -D n=0 --format json")).exits(1);
        let answer = answer.stderr_has("covers y").json();
        assert_eq!(answer["status"], "unsolvable");
    }
}

#[test]
fn only_the_best_covers_count() {
    let spec = "item x\noption p[k] for k in 1..4 { x } cost k // 3";
    let answer = on(spec, "possible --format json").json();
    assert_eq!(
        [&answer["status"], &answer["cost"]],
        [&json!("optimal"), &json!(0)]
    );
    assert_eq!(names(&answer["never"]), ["p[3]", "p[4]"]);
}

#[test]
fn clues_read_back_as_a_minimal_puzzle() {
    for (side, format) in [(4, "line"), (6, "grid"), (9, "line")] {
        let puzzle = sudoku(&blank(side), &format!("clues --format {format}")).stdout;
        sudoku(&puzzle, "count").prints("1\n");
        sudoku(&puzzle, &format!("clues --format {format} --seed 1")).prints(&puzzle);
    }
}

#[test]
fn clues_keep_the_solution_that_the_givens_leave() {
    let puzzle = sudoku(SOLVED, "clues --format line").stdout;
    assert!(puzzle.matches('.').count() > 45, "{puzzle}");
    sudoku(&puzzle, "solve --all --format line").prints(&format!("{SOLVED}\n"));
    assert_ne!(
        sudoku(SOLVED, "clues --format line --seed 1").stdout,
        puzzle
    );
}

#[test]
fn clues_pin_a_solution_that_no_other_holds() {
    let spec = "option s[k] for k in 1..3\nrequire count(s[_]) <= 2";
    let answer = on(spec, "clues --format json").exits(0).json();
    assert_eq!(names(&answer["clues"]).len(), 2);
    assert_eq!(answer["clues"], answer["solutions"][0]["options"]);
}

#[test]
fn an_option_that_is_only_a_clue_can_be_dropped() {
    let spec = "item x\noption p[k] for k in 1..3 { x }\noption hint[k] for k in 1..3 {}
        require not p[1] where hint[1] or hint[2]\nrequire not p[2] where hint[3]\ngiven hint[1..3]";
    let answer = on(spec, "clues --format json").exits(0).json();
    let clues = names(&answer["clues"]);
    assert!(clues.len() == 2 && clues[1] == "hint[3]", "{clues:?}");
}

#[test]
fn a_stopped_run_is_no_final_answer() {
    let pigeons = "item p[1..3]\noption o[k] for k in 1..3 { p[k] }";
    for command in ["possible", "clues", "solve --random"] {
        let stopped = on(
            pigeons,
            &format!("{command} --timeout 0.000001 --format json"),
        );
        let answer = stopped.exits(3).json();
        assert_eq!(
            [&answer["status"], &answer["stopped"]],
            ["unknown", "timeout"]
        );
    }
}
