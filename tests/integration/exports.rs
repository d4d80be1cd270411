//! `compile --to`. tests/round_trip.py gives the LP and CNF files to other solvers.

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
