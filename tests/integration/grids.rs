//! Puzzles as people save them.

use crate::run::{Coverc, Output};

pub const PUZZLE: &str =
    "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
pub const ANSWER: &str =
    "534678912672195348198342567859761423426853791713924856961537284287419635345286179";

/// The rows, with `gap` between cells and `band` between blocks.
pub fn rows(puzzle: &str, gap: &str, band: &str) -> Vec<String> {
    let block = |cells: &[u8]| {
        Vec::from_iter(cells.iter().map(|&cell| char::from(cell).to_string())).join(gap)
    };
    puzzle
        .as_bytes()
        .chunks(9)
        .map(|row| Vec::from_iter(row.chunks(3).map(block)).join(band))
        .collect()
}

fn solve(text: &str, flags: &[&str]) -> Output {
    Coverc::new().stdin(text).run(
        &[
            &[
                "solve",
                "specs/sudoku.cover",
                "-Dpuzzle=@-",
                "--format",
                "line",
            ],
            flags,
        ]
        .concat(),
    )
}

#[test]
fn every_layout_gives_the_same_answer() {
    let plain = rows(PUZZLE, "", "").join("\n");
    let ruled = |gap, band, rule: &str| {
        Vec::from_iter(
            rows(PUZZLE, gap, band)
                .chunks(3)
                .map(|band| band.join("\n")),
        )
        .join(rule)
    };
    let table = |gap, blank| rows(PUZZLE, gap, gap).join("\n").replace('.', blank);
    let mut layouts = vec![
        PUZZLE.into(),
        format!("# mine\n{PUZZLE} ED=1.2 easy\n"),
        format!("Daily Sudoku 12\nLevel: easy\n\n{plain}\n\nGood luck\n"),
        format!("[Puzzle]\r\n{plain}\r\n[State]\n{plain}"),
        format!("#Asomeone\n{plain}"),
        format!("9\n{plain}"),
        ruled("", "|", "\n-----------\n"),
        format!(
            "*-----------*\n{}\n*-----------*",
            ruled("", "|", "\n---+---+---\n")
        ),
        ruled(" ", " │ ", "\n──────┼───────┼──────\n"),
        ruled("", " ", "\n\n").replace('.', "0"),
        table("\t", ""),
        table(";", ""),
        format!(
            "My puzzle;;;;;;;;;\n{};\n",
            table(";", "").replace('\n', ";\n")
        ),
        table(", ", "0"),
        table(",", "0").replace(',', ".0,").replace('\n', ".0\n") + ".0",
        table(" ", "-"),
        format!("| {} |", table(" | ", " ").replace('\n', " |\n| ")),
        format!("[[{}]]", table(", ", "0").replace('\n', "],\n [")),
        format!(
            "{{\"puzzle\": [[{}]]}}",
            table(",", "null").replace('\n', "],[")
        ),
        format!("[\"{}\"]", plain.replace('\n', "\", \"")),
        format!(
            "board = [\n[{}],\n]",
            table(", ", "0").replace('\n', "],  # row\n[")
        ),
        format!("[[{}]]", table(", ", "-1").replace('\n', "],\n [")),
        format!("(({}))", table(", ", "None").replace('\n', "),\n (")),
        format!(
            "int g[9][9] = {{{{{}}}}};",
            table(",", "0").replace('\n', "},\n {")
        ),
        format!(
            "array([[{}.]])",
            table(", ", "0").replace(',', ".,").replace('\n', ".],\n [")
        ),
        format!("[[{}]]", table(" ", "0").replace('\n', "]\n [")),
        format!("A = [{}];", table(" ", "0").replace('\n', ";\n")),
        format!("[['{}']]", table("','", ".").replace('\n', "'],['")),
        format!("rows = [\n'{}',\n]", plain.replace('\n', "',\n'")),
        format!("board = [\n{}\n]", table(", ", "0").replace('\n', ",\n")),
        format!("puzzle = '{PUZZLE}'"),
        format!("puzzle = \"\"\"\n{plain}\n\"\"\""),
        format!("\"{}\"", plain.replace('\n', "\",\n\"")),
        ruled("", "!", "\n---!---!---\n"),
        ruled(" ", " ! ", "\n------+-------+------\n"),
        ruled(" ", " : ", "\n"),
    ];
    layouts.extend(["0", "?", "_", "*", "x", "-"].map(|blank| plain.replace('.', blank)));
    for layout in layouts {
        let output = solve(&layout, &[]);
        assert_eq!(output.stdout.trim(), ANSWER, "{layout}\n{}", output.stderr);
    }
}

#[test]
fn each_size_and_alphabet_is_told_from_the_clues() {
    for (alphabet, gap) in [
        ("1234", ""),
        ("ABCD", ""),
        ("123456", ""),
        ("0123456789ABCDEF", ""),
        ("123456789ABCDEFG", " "),
        ("abcdefghijklmnopqrstuvwxy", ""),
    ] {
        let side = alphabet.len();
        let row = |cells: &str| Vec::from_iter(cells.chars().map(String::from)).join(gap) + "\n";
        let answer = solve(
            &(row(alphabet) + &row(&".".repeat(side)).repeat(side - 1)),
            &[],
        )
        .exits(0)
        .stdout;
        assert!(
            answer.starts_with(alphabet)
                && answer.trim().len() == side * side
                && answer
                    .trim()
                    .chars()
                    .all(|symbol| alphabet.contains(symbol)),
            "{answer}"
        );
    }
    solve(
        &format!(
            "16 10 {}\n{}",
            "0 ".repeat(14),
            ("0 ".repeat(16) + "\n").repeat(15)
        ),
        &[],
    )
    .exits(0)
    .stdout_has("16 10 ");
}

#[test]
fn an_alphabet_that_cannot_be_told_is_asked_for() {
    let puzzle = format!("1A{}", ".".repeat(254));
    solve(&puzzle, &[]).exits(2).stderr_has("-D alphabet=");
    solve(&puzzle, &["-Dalphabet=0123456789ABCDEF"])
        .exits(0)
        .stdout_has("1A0");
}

#[test]
fn pencil_marks_are_refused_as_what_they_are() {
    let spaced = rows(PUZZLE, " ", " | ").join("\n");
    let nine_a_cell = PUZZLE.replace(|_| true, "12.4.....");
    for marks in ["124", "{1,2}", "[12]", "1,2,4"].map(|marks| spaced.replace('.', marks)) {
        solve(&marks, &[]).exits(2).stderr_has("pencil marks");
    }
    solve(&nine_a_cell, &[]).exits(2).stderr_has("pencil marks");
}

#[test]
fn a_damaged_puzzle_is_refused_at_its_place() {
    let plain = rows(PUZZLE, "", "").join("\n");
    solve(&plain.replace("4..8", "4.8"), &[])
        .exits(2)
        .stderr_has("[<stdin>:5:1]");
    solve(&plain.replace("4..8", "4.Z8"), &[])
        .exits(2)
        .stderr_has("\"Z\" is not one of")
        .stderr_has("[<stdin>:5:3]");
    solve(&format!("{PUZZLE}\n{PUZZLE}\n"), &[])
        .exits(2)
        .stderr_has("--each");
}
