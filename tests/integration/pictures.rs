//! Pieces, and pictures of them.

use crate::run::{Coverc, Output};

fn run(spec: &str, args: &[&str]) -> Output {
    Coverc::new().stdin(spec).run(&[args, &["-"]].concat())
}

#[test]
fn the_piece_functions_keep_their_claims() {
    for name in ["pieces", "polyforms"] {
        let path = format!("tests/conformance/puzzles/{name}.cover");
        let output = Coverc::new().run(&["check", &path, "--deny-warnings"]);
        output.exits(0).stdout_has(" 0 only compiled");
    }
}

#[test]
fn a_blank_line_in_a_shape_gets_one_warning() {
    let spec = |text| format!("let _ = [shape(text) for text in [\"{text}\", \"{text}#\"]]");
    let output = run(&spec(r"#\n \n#"), &["count"]).stderr_has("`solid(...)`");
    assert_eq!(output.stderr.matches("blank-line").count(), 1);
    for quiet in [r"\n\n#\n#", r"#\n.\n#", "#//#"] {
        assert_eq!(run(&spec(quiet), &["count"]).exits(0).stderr, "");
    }
}

#[test]
fn a_draw_with_no_indent_points_to_show() {
    let spec = |gap| format!("item a\noption o {{ a }}{gap}draw 1 at (0, 0)");
    let output = run(&spec("\n"), &["solve", "--format=grid"]).prints("1\n");
    output.stderr_has("unindented-draw").stderr_has("`show`");
    for gap in [" ", "\n ", "\n\t"] {
        assert_eq!(run(&spec(gap), &["solve"]).exits(0).stderr, "");
    }
    let alone = run("item a\ndraw 1 at (0, 0)", &["solve"]);
    alone.exits(2).stderr_has("write `show`");
}

#[test]
fn a_mistake_in_a_picture_statement_gets_its_fix() {
    for (spec, fix) in [
        ("picture hexagons", "`hex`"),
        ("picture \"tri\"", "`picture tri`"),
        ("picture hex\npicture tri", "a spec has one `picture`"),
    ] {
        run(spec, &["solve"]).exits(2).stderr_has(fix);
    }
}

#[test]
fn hexagons_and_triangles_have_no_headings() {
    let spec = "picture hex\nitem a\noption o { a } draw 1 at (\"x\", 0)";
    run(spec, &["solve"])
        .exits(2)
        .stderr_has("have no headings");
}

#[test]
fn bundled_puzzles_look_as_in_a_book() {
    for name in ["killer", "kakuro", "hitori", "slitherlink", "tetrahexes"] {
        // Which of the tetrahexes' solutions comes first is the search's affair.
        let engine = if name == "tetrahexes" { "dlx" } else { "auto" };
        let path = format!("specs/{name}.cover");
        let output = Coverc::new().run(&["solve", &path, "--engine", engine]);
        insta::assert_snapshot!(name, output.exits(0).stdout);
    }
}

/// A spec whose one solution draws these pieces, each with this value.
fn laid(lattice: &str, pieces: &str, value: &str) -> String {
    format!(
        "picture {lattice}\nlet pieces = {pieces}\nitem piece[0..<len(pieces)]
        option put[k] for (k, own) in enumerate(pieces) {{ piece[k] }} draw {value} at own"
    )
}

#[test]
fn a_triangle_points_as_its_position_says() {
    let drawn = |cells| run(&laid("tri", cells, "k"), &["solve"]).exits(0);
    drawn("[(0, 0)]").prints("   ·\n  ╱ ╲\n ╱ 0 ╲\n·─────·\n");
    drawn("[(-3, 2)]").prints("·─────·\n ╲ 0 ╱\n  ╲ ╱\n   ·\n");
    drawn("[[(1, 0), (1, 1)]]").prints("·─────·\n ╲ 0   ╲\n  ╲   0 ╲\n   ·─────·\n");
}

/// The paths of an SVG that are filled, by their colours.
fn fills(spec: &str) -> Vec<(String, String)> {
    let svg = run(spec, &["solve", "--format=svg"]).exits(0).stdout;
    let document = roxmltree::Document::parse(&svg).unwrap();
    let paths = document.descendants().filter_map(|node| {
        let fill = node.attribute("fill").filter(|&fill| fill != "none")?;
        Some((fill.into(), node.attribute("d")?.into()))
    });
    paths.collect()
}

#[test]
fn printed_cells_are_regular() {
    for (lattice, corners) in [("hex", 6), ("tri", 3)] {
        let filled = fills(&laid(lattice, "[[(0, 0), (0, 1), (1, 0)]]", "k"));
        let cells = Vec::from_iter(filled[0].1.split_terminator('z'));
        assert_eq!(cells.len(), 3);
        for cell in cells {
            let numbers = cell[1..].split([' ', 'L']);
            let numbers = Vec::from_iter(numbers.map(|number| number.parse::<f64>().unwrap()));
            assert_eq!(numbers.len(), 2 * corners);
            let step = |at: usize| numbers[(at + 2) % numbers.len()] - numbers[at];
            let side = |corner: usize| step(2 * corner).hypot(step(2 * corner + 1));
            assert!((1..corners).all(|corner| (side(corner) - side(0)).abs() < 0.5));
        }
    }
}

/// Pieces are scattered, so that each touches far more others than the palette has colours.
#[test]
fn pieces_that_touch_never_share_a_colour() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (lattice, layers, count) in [
        ("square", 1, 16),
        ("hex", 1, 20),
        ("tri", 1, 14),
        ("square", 2, 90),
    ] {
        const SIDE: usize = 14;
        let mut owners = Vec::from_iter((0..layers * SIDE * SIDE).map(|at| at % count));
        rng.shuffle(&mut owners);
        let pieces = format!("values(group(zip({owners:?}, box({layers}, {SIDE}, {SIDE}))))");
        let grid = run(&laid(lattice, &pieces, "\"\""), &["solve", "--format=line"]).exits(0);
        // The grid has a letter for each colour.
        let letters = Vec::from_iter(grid.stdout.trim_end().chars());
        assert_eq!(letters.len(), owners.len());
        for at in 0..owners.len() {
            let row = at / SIDE % SIDE;
            let column = at % SIDE;
            let has_below = row + 1 < SIDE;
            let touching = [
                (column + 1 < SIDE, 1),
                (
                    has_below && (lattice != "tri" || (row + column).is_multiple_of(2)),
                    SIDE,
                ),
                (has_below && lattice == "hex" && column > 0, SIDE - 1),
                (at + SIDE * SIDE < owners.len(), SIDE * SIDE),
            ];
            for (_, step) in touching.into_iter().filter(|&(touches, _)| touches) {
                let is_one_piece = owners[at] == owners[at + step];
                assert_eq!(letters[at] == letters[at + step], is_one_piece, "{lattice}");
            }
        }
    }
}

#[test]
fn a_piece_of_a_solid_can_be_followed() {
    let posts = |count| format!("[[(0, 0, c), (1, 0, c)] for c in 0..<{count}]");
    for (value, row) in [
        ("\"\"", "│ 1 │ 2 │"),
        ("\"N\"", "│ N1 │ N2 │"),
        ("k", "│ 0 │ 1 │"),
    ] {
        let text = run(&laid("square", &posts(2), value), &["solve"]).stdout;
        assert_eq!(text.matches(row).count(), 2, "{text}");
    }
    let filled = fills(&laid("square", &posts(40), "\"\""));
    let (lower, upper) = filled.split_at(40);
    assert_eq!(lower, upper);
}

#[test]
fn a_counting_argument_shades_its_board() {
    let explain = |board: &str, rest: &str| {
        let spec = format!(
            "let board = {board}\nitem cell[board]
            option put for s in placements(shape(\"##\"), board) {{ cell[s] }} {rest}"
        );
        run(&spec, &["explain"]).exits(1)
    };
    let mutilated = "box(4, 4) - [(0, 0), (3, 3)]";
    for rest in ["", "draw 1 at s"] {
        explain(mutilated, rest).stdout_has("(██ needed, ░░ room):\n  │   ██░░██\n  │ ██░░██░░\n");
    }
    // These indices are not where the options draw.
    let elsewhere = explain(mutilated, "draw 1 at (9, 9)");
    assert!(!elsewhere.stdout.contains('█'));
}

#[test]
fn a_blank_puzzle_has_its_walls_and_clues_and_no_answer() {
    let blank = |name: &str, format| {
        let path = format!("specs/{name}.cover");
        let output = Coverc::new().run(&["solve", &path, "--blank", "--format", format]);
        output.exits(0)
    };
    let drawn = ["sudoku", "killer", "slitherlink", "hexiamonds"];
    insta::assert_snapshot!(drawn.map(|name| blank(name, "text").stdout).join("\n"));
    blank("sudoku", "line").stdout_has("53..7....6..195....98....6.8");
    let svg = blank("killer", "svg").stdout;
    let totals = svg.matches("</text>").count();
    assert_eq!((totals, svg.matches("stroke-dasharray").count()), (29, 1));
}

#[test]
fn a_blank_puzzle_shows_just_the_marks_that_are_not_open() {
    let spec = r#"item one
        option pick[k] for k in 0..2 { one } draw k at (0, k)
        given pick[1]
        require false
        let total = count(pick[_])
        let label(k) = if k == 0 then "a" else str(total)
        show label(k) at (1, k) for k in 0..2
        show "b" at (2, k) for k in 0..2 where k == 2 or pick[k]
        show total at (3, 0)
        show "c" at (3, 1) region pick[0]
        show len(pick[_]) at (3, 2)"#;
    let output = run(spec, &["solve", "--blank", "--format=grid"]);
    output.exits(0).prints(".1.\na..\n..b\n..3\n");
}

#[test]
fn a_book_of_blank_puzzles_follows_its_records() {
    let spec =
        "param at = 0\nitem a\noption o[k] for k in 0..2 { a } draw 7 at (0, k)\ngiven o[at]";
    let book = |format| run(spec, &["solve", "--blank", "--each=at=[2, 5, 0]", format]);
    book("--format=line").exits(2).prints("..7\nerror\n7..\n");
    book("--format=svg")
        .stdout_has(">at = 2<")
        .stdout_has(">at = 0<");
    book("--format=csv").exits(2).prints("");
}

#[test]
fn a_blank_puzzle_needs_a_picture() {
    let drawn = "item a\noption o { a } draw 1 at (0, 0)";
    for (spec, flag, words) in [
        ("item a\noption o { a }", "--format=text", "nothing to draw"),
        (
            &format!("{drawn} draw 2 at (9999, 9999)"),
            "--format=svg",
            "too many cells",
        ),
        (
            &format!("{drawn}\nshow 1 // 0 at (0, 1)"),
            "--format=text",
            "<stdin>:3:",
        ),
        (drawn, "--format=json", "wrong-format"),
        (drawn, "--all", "cannot be used with"),
    ] {
        let output = run(spec, &["solve", "--blank", flag]);
        output.exits(2).prints("").stderr_has(words);
    }
}

#[test]
fn candidate_lines_are_dashed_and_long_names_get_keys() {
    let lines = "item a, b
        option sure { a } draw \"\" at [(0, 0), (0, 1)] as line
        option way[r] for r in 0..1 { b } draw \"\" at [(0, 1), (r, 2 - r)] as line";
    run(lines, &["possible"]).stdout_has("  ╺━━━┭╌╌╌╴\n      ╎\n");
    let svg = run(lines, &["possible", "--format=svg"]).stdout;
    assert_eq!(svg.matches("stroke-width=\"2\"").count(), 1);

    let names = "item a\noption o[n] for n in [\"bar\", \"bee\", \"B\"] { a } draw n at (0, 0)";
    run(names, &["possible"]).stdout_has("│ ABE │\n└─────┘\nA: bar\nE: bee\n");
    run(names, &["possible", "--format=svg"]).stdout_has(">E: bee<");
    run(names, &["possible", "--format=line"]).prints("B,bar,bee\n");
}
