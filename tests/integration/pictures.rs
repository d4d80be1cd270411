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
