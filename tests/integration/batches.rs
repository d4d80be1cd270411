//! `--each`.

use crate::grids::{ANSWER, PUZZLE, rows};
use crate::run::{Coverc, Output};

fn solve(text: &str, flags: &[&str]) -> Output {
    Coverc::new().stdin(text).run(
        &[
            &["solve", "specs/sudoku.cover", "--each", "puzzle=-"],
            flags,
        ]
        .concat(),
    )
}

#[test]
fn every_layout_gives_the_same_answers() {
    let block = rows(PUZZLE, "", "").join("\n");
    let banded = Vec::from_iter(
        rows(PUZZLE, " ", " | ")
            .chunks(3)
            .map(|band| band.join("\n")),
    )
    .join("\n------+-------+------\n");
    for text in [
        format!("# From here\n#\n{PUZZLE}\n\n{PUZZLE}"),
        format!(
            "id,solution,puzzle\n1,{},{PUZZLE}\n2,,{PUZZLE}\n",
            "1".repeat(81)
        ),
        format!("Export,\n,\nID,PUZZLE\n1,{PUZZLE}\n,\n2,{PUZZLE}\n"),
        format!("00a1b2c3 {PUZZLE}  7.0\n00a1b2c4 {PUZZLE}  7.1\n"),
        format!("{block}\n\n{block}\n"),
        format!("{block}\n{block}\n"),
        format!("Grid 01\n{block}\nGrid 02\n{block}").replace('.', "0"),
        format!("{banded}\n\n{banded}\n"),
        format!("{{\"puzzle\": \"{PUZZLE}\"}}\n{{\"puzzle\": \"{PUZZLE}\"}}\n"),
    ] {
        let output = solve(&text, &["--format", "line"]);
        assert_eq!(
            (output.code, output.stdout),
            (0, format!("{ANSWER}\n{ANSWER}\n")),
            "{text}\n{}",
            output.stderr
        );
    }
}

#[test]
fn a_judges_file_works_as_it_is() {
    let [puzzle, clash, answer] = [PUZZLE, &PUZZLE.replacen('.', "5", 1), ANSWER]
        .map(|cells| rows(cells, "", "").join("\n").replace('.', "?"));
    solve(
        &format!("2\n{clash}\n---\n{puzzle}\n"),
        &["--format", "grid"],
    )
    .exits(1)
    .prints(&format!("impossible\n---\n{answer}\n"));
}

#[test]
fn a_bad_record_keeps_its_place_and_the_rest_run() {
    let output = solve(
        &format!("{PUZZLE}\n{}\nnot a puzzle\n{PUZZLE}\n", &PUZZLE[1..]),
        &["--format", "line"],
    );
    output
        .exits(2)
        .prints(&format!("{ANSWER}\nerror\nerror\n{ANSWER}\n"))
        .stderr_has("in record 2, at line 2");
}

#[test]
fn threads_and_cpu_levels_change_nothing() {
    let text = String::from_iter(
        (0..400).map(|at| format!("{}{}\n", ".".repeat(at % 40), &PUZZLE[at % 40..])),
    );
    let expected = solve(&text, &["--format", "json", "-j1", "--cpu", "portable"])
        .exits(0)
        .stdout;
    assert_eq!(expected.lines().count(), 400);
    solve(&text, &["--format", "json", "-j4"]).prints(&expected);
}

#[test]
fn any_kind_of_param_takes_records() {
    Coverc::new()
        .stdin("4\n# a note\n3\n2 * 3\n4\n")
        .run(&["count", "specs/queens.cover", "--each", "n=-"])
        .exits(0)
        .prints("2\n0\n4\n2\n");
    let spec = "param board = grid(\"##.\\n###\")\nlet open = cells(board, [\"#\"])\nitem cell[open]\noption for s in placements(shape(\"##\"), open) { cell[s] }";
    let coverc = Coverc::new()
        .file("s.cover", spec)
        .stdin("###\n###\n\n##\n##\n##\n##\n---\n#.#\n###\n");
    coverc
        .run(&["count", "s.cover", "--each", "board=-"])
        .exits(0)
        .prints("3\n5\n0\n");
}

#[test]
fn a_record_sees_no_equal_value_of_an_earlier_one() {
    for (first, second, drawn) in [
        ("[1, 2]", "1..2", "1..2"),
        ("1..2", "[1, 2]", "[1, 2]"),
        ("([1, 2], 0)", "(1..2, 0)", "(1..2, 0)"),
        ("{1: 0, 2: 0}", "{2: 0, 1: 0}", "{2: 0, 1: 0}"),
    ] {
        let spec = format!(
            "param k = 0\nlet v = if k == 0 then {first} else {second}\nitem a\noption o {{ a }} draw str(v) at (0, 0)"
        );
        Coverc::new()
            .file("s.cover", spec)
            .stdin("0\n1\n")
            .run(&["solve", "s.cover", "--each", "k=-", "--threads", "1"])
            .exits(0)
            .stdout_has(drawn);
    }
}
