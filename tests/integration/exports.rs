//! `compile --to`. tests/round_trip.py gives the LP, OPB and CNF files to other solvers.

use crate::run::Coverc;

#[test]
fn a_dlx_file_has_the_same_count_within_knuths_rules() {
    for spec in [
        "queens",
        "word-square",
        "sudoku",
        "langford",
        "pairwise",
        "code-owners",
    ] {
        let path = format!("specs/{spec}.cover");
        let text = Coverc::new()
            .run(&["compile", &path, "--to", "dlx", "--goal", "any"])
            .exits(0)
            .stdout;
        let names = text
            .lines()
            .next()
            .unwrap()
            .split(' ')
            .map(|token| token.rsplit('|').next().unwrap());
        assert!(
            names.clone().all(|name| name.len() <= 8) && text.ends_with('\n'),
            "{spec}"
        );
        let count = Coverc::new()
            .run(&["count", &path, "--goal", "any"])
            .exits(0)
            .stdout;
        Coverc::new()
            .stdin(text)
            .run(&["count", "-", "--from", "dlx"])
            .prints(&count);
    }
}

#[test]
fn what_a_format_cannot_say_is_an_error() {
    for (spec, format, what) in [
        ("rota", "dlx", "cannot say"),
        ("pairwise", "dlx", "together with costs"),
        ("rota", "cnf", "a cost goal"),
        ("hitting-sets", "lp", "irredundant"),
    ] {
        Coverc::new()
            .run(&["compile", &format!("specs/{spec}.cover"), "--to", format])
            .exits(2)
            .prints("")
            .stderr_has(what);
    }
}

#[test]
fn json_keeps_names_and_exact_numbers() {
    let matrix = Coverc::new()
        .run(&["compile", "specs/rota.cover", "--to", "json"])
        .exits(0)
        .json();
    let option = &matrix["options"][2];
    assert_eq!(
        (
            &option["index"],
            &option["cost"],
            &option["entries"][1]["weight"]
        ),
        (&serde_json::json!(["A", "wed"]), &225.into(), &7.5.into())
    );
    assert_eq!(matrix["options"][0]["forbidden"], true);
}

#[test]
fn sizes_are_given_statement_by_statement() {
    insta::assert_snapshot!(
        Coverc::new()
            .run(&["compile", "specs/queens.cover"])
            .exits(0)
            .stdout
    );
}

#[test]
fn opb_has_a_variable_for_each_option_and_each_shared_colour() {
    let spec = "item a at least 1 at most 1.5\nsecondary item s
        option red[k] for k in 1..2 { a, s = \"red\" } cost k / 4
        option blue { a * 0.5, s = \"blue\" } cost -1
        forbid red[2]";
    Coverc::new()
        .stdin(spec)
        .run(&["compile", "-", "--to", "opb", "--goal", "max"])
        .exits(0)
        .prints(
            "* #variable= 4 #constraint= 6
* x1 is red[1]
* x2 is red[2]
* x3 is blue
* a cover costs -0.25 times the objective
min: -1 x1 -2 x2 +4 x3 ;
+2 x1 +2 x2 +1 x3 >= 2 ;
-2 x1 -2 x2 -1 x3 >= -3 ;
-1 x3 -1 x4 >= -1 ;
-1 x1 -1 x2 +2 x4 >= 0 ;
+1 x1 +1 x2 -1 x4 >= 0 ;
-1 x2 >= 0 ;
",
        );
}

#[test]
fn an_lp_row_of_fine_weights_is_split_into_digits() {
    let spec = "item hours at least 8
        option a { hours * 7.3333333 } cost 1\noption b { hours * 0.6666666 } cost 1";
    Coverc::new()
        .stdin(spec)
        .run(&["compile", "-", "--to", "lp"])
        .exits(0)
        .stdout_has("least1_digit0: + 3333 x1 + 6666 x2 - 10000 least1_carry1 >= 0")
        .stdout_has("least1_digit1: + 7333 x1 + 666 x2 + 1 least1_carry1 >= 8000")
        .stdout_has("least1_carry1 >= -1\nGeneral\n least1_carry1\n");
}

const PATH: &str = "option open[k] for k in 1..3
    require connected([k for k in 1..3 where open[k]], [(1, 2), (2, 3)])";

#[test]
fn connections_and_ranked_goals_are_refused_where_they_cannot_be_said() {
    let ranked = "option a\noption b\ngoal max count([a, b]) then min count([a])";
    for format in ["dlx", "lp", "opb", "cnf"] {
        for (spec, what) in [(PATH, "cannot say `connected`"), (ranked, "ranked")] {
            let output = Coverc::new()
                .stdin(spec)
                .run(&["compile", "-", "--to", format]);
            output.exits(2).prints("").stderr_has(what);
        }
    }
    Coverc::new()
        .file("path.cover", PATH)
        .run(&["solve", "path.cover", "--proof", "proof"])
        .exits(2)
        .prints("")
        .stderr_has("cannot say `connected`");
}

#[test]
fn json_marks_helpers_and_holds_connections() {
    let spec = format!("{PATH}\nrequire (open[1] and open[2]) != (open[2] or open[3])");
    let matrix = Coverc::new()
        .stdin(spec)
        .run(&["compile", "-", "--to", "json"])
        .exits(0)
        .json();
    let options = matrix["options"].as_array().unwrap();
    assert!(options.len() > 3);
    for (place, option) in options.iter().enumerate() {
        assert_eq!(option["name"] == "open", place < 3);
        assert_eq!(option["helper"] == true, place >= 3);
    }
    let connection = &matrix["connections"][0];
    assert_eq!(
        connection["nodes"][2],
        serde_json::json!({"option": 2, "chosen": true})
    );
    assert_eq!(
        connection["links"][1],
        serde_json::json!({"ends": [1, 2], "when": true})
    );
}
