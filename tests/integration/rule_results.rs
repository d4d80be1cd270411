//! What users see of a spec with rules: penalties, goals, evidence, starts and pictures.

use serde_json::json;

use crate::run::Coverc;

const WISHES: &str = r#"let staff = ["Ann", "Bob"]
item day[1..2]
option work[p, d] for p in staff, d in 1..2 { day[d] } cost 0.5
require any(work[p, _]) for p in staff
penalty 10 * d for d in 1..2 where not (work["Ann", d] and work["Bob", d])
penalty 1 where work["Ann", 1] != work["Ann", 2]
goal min cost then max sum(d for d in 1..2 where work["Ann", d])
"#;

#[test]
fn a_solution_lists_its_penalties_and_goals() {
    let coverc = Coverc::new().stdin(WISHES);
    insta::assert_snapshot!(coverc.run(&["solve", "-"]).exits(0).stdout);
    let answer = coverc.run(&["solve", "-", "--format", "json"]).json();
    assert_eq!(
        (&answer["cost"], &answer["bound"]),
        (&json!(32), &json!(32))
    );
    assert_eq!(
        answer["goals"][0],
        json!({"text": "min cost", "value": 32, "bound": 32})
    );
    assert_eq!(answer["goals"][1]["value"], 2);
    let penalties = json!([
        {"line": 5, "vars": {"d": 2}, "amount": 20},
        {"line": 5, "vars": {"d": 1}, "amount": 10},
        {"line": 6, "vars": {}, "amount": 1},
    ]);
    assert_eq!(answer["solutions"][0]["penalties"], penalties);

    let model = coverc::Spec::from_text(WISHES).compile().unwrap();
    let mut own = json!(model.solve(&coverc::Settings::new()).unwrap());
    own["format"] = 1.into();
    assert_eq!(own, answer);
}

#[test]
fn many_penalties_are_summed_by_statement() {
    let spec = "option x[k] for k in 1..30\nforbid x[_]\npenalty k for k in 1..30 where not x[k]";
    let output = Coverc::new().stdin(spec).run(&["solve", "-"]);
    output.stdout_has(
        "465  line 3: penalty k for k in 1..30 where not x[k], 30 times, at most 30 when k = 30",
    );
}

#[test]
fn no_format_shows_a_helper() {
    let coverc = Coverc::new().stdin(format!("{WISHES}expect unique\nexpect unsolvable"));
    for format in ["text", "json", "csv", "grid", "line", "svg"] {
        let output = coverc
            .run(&["solve", "-", "--all", "--goal", "any", "--format", format])
            .exits(0);
        assert!(
            !output.stdout.contains("_helper") && !output.stdout.contains("_rule"),
            "{}",
            output.stdout
        );
    }
    let evidence = coverc.run(&["check", "-", "--goal", "any"]).exits(1).stderr;
    assert!(!evidence.contains("_helper"), "{evidence}");
    coverc.run(&["solve", "-", "--format", "csv"]).prints(
        "option,p,d,cost\n\"work[\"\"Ann\"\",2]\",Ann,2,0.5\n\"work[\"\"Bob\"\",1]\",Bob,1,0.5\n",
    );
}

#[test]
fn a_claimed_cover_is_judged_by_the_rules_as_written() {
    let check = |claim: &str| {
        Coverc::new()
            .stdin(format!("{WISHES}expect covers {claim}"))
            .run(&["check", "-"])
    };
    check(r#"work["Ann", 1], work["Bob", 2]"#).exits(0);
    check(r#"work["Ann", 1]"#)
        .exits(1)
        .stderr_has("missed: day[2]")
        .stderr_has(r#"they break line 4: require any(work[p, _]) for p in staff, when p = "Bob""#)
        .stderr_has(r#"add 1 option, the fewest that complete it: work["Bob",2]"#);
}

#[test]
fn a_start_changes_no_optimum_and_may_be_out_of_date() {
    let coverc = Coverc::new()
        .file("now.cover", WISHES)
        .file("then.cover", WISHES.replace("Bob", "=Cy"))
        .file("words.csv", "name\nAnn\n");
    for start in ["old.csv", "old.json", "old.xlsx"] {
        coverc
            .run(&["solve", "then.cover", "--goal", "any", "--all", "-o", start])
            .exits(0);
        coverc
            .run(&["solve", "now.cover", "--start", start])
            .exits(0)
            .stdout_has("min cost: 32")
            .stderr_has(&format!(
                "note: passed over 1 option of {start} that the spec no longer has"
            ));
        let same = coverc
            .run(&["solve", "then.cover", "--start", start])
            .exits(0);
        assert_eq!(same.stderr, "");
        coverc
            .run(&["solve", "now.cover", "--start", start, "-o", start])
            .exits(2);
    }
    let coverc = coverc.file("bare.csv", "option,cost\n");
    let bare = coverc.run(&["solve", "now.cover", "--start", "bare.csv"]);
    bare.exits(0).stderr_has("bare.csv names no options");
    let refused = coverc.run(&["solve", "now.cover", "--start", "words.csv"]);
    refused.exits(2).stderr_has("words.csv is not a solution");
}

#[test]
fn of_equally_good_covers_the_start_stands() {
    let coverc = Coverc::new()
        .file(
            "s.cover",
            "item a[1..3]\noption o[k, j] for k in 1..3, j in 1..9 { a[k] } cost 1",
        )
        .file(
            "start.csv",
            "Our plan\n\noption;k\n\"o[1,4]\";1\n\"o[2,7]\";2\n\"o[3,5]\";3\n",
        );
    let output = coverc.run(&[
        "solve",
        "s.cover",
        "--start",
        "start.csv",
        "--format",
        "line",
    ]);
    output.exits(0).prints("o[1,4] o[2,7] o[3,5]\n");
}

const MARKS: &str = r##"item cell[box(3, 3)]
option put[p] for p in box(3, 3) - [(0, 2), (2, 0)] { cell[p] } draw p[0] + p[1] at p
option wall[p] for p in [(0, 2), (2, 0)] { cell[p] } draw "#" at p as shade
show 12 at (0, 0) as note
show "thermo" at [(1, 0), (1, 1), (2, 2)] as line
show count(put[_, _]) at (3, 2)
"##;

const LOOP: &str = r#"let dots = box(2, 3)
option edge[e] for e in adjacent(dots) draw "" at [e[0], e[1]] as line
require count(edge[p, _, _] + edge[_, _, p]) == 2 for p in dots
"#;

#[test]
fn notes_shades_lines_and_shows_are_drawn() {
    let solve = |spec, format| {
        Coverc::new()
            .stdin(spec)
            .run(&["solve", "-", "--format", format])
            .exits(0)
    };
    insta::assert_snapshot!(
        [MARKS, LOOP]
            .map(|spec| solve(spec, "text").stdout)
            .join("\n")
    );
    solve(MARKS, "grid").prints("01#\n123\n#34\n..7\n");
    solve(LOOP, "grid").prints("┌─┐\n└─┘\n");
    let svg = solve(MARKS, "svg")
        .stdout_has("M25 75h0L75 75L125 125")
        .stdout;
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts = Vec::from_iter(document.descendants().filter_map(|node| node.text()));
    assert!(
        ["12", "7", "thermo"]
            .iter()
            .all(|text| texts.contains(text)),
        "{texts:?}"
    );
}

#[test]
fn a_show_that_fails_is_an_error_at_its_place() {
    let coverc = Coverc::new().stdin("item a\noption o { a }\nshow [1][count([o])] at (0, 0)");
    coverc
        .run(&["solve", "-"])
        .exits(2)
        .stderr_has("[<stdin>:3:");
    coverc.run(&["count", "-"]).exits(0);
}

#[test]
fn loads_that_can_be_even_are_proved_so() {
    let spec = "let seconds(j) = 50 + j * j * j % 1009
        item job[1..90]
        option run[j, s] for j in 1..90, s in 1..9 { job[j] }
        let load(s) = sum(seconds(j) for j in 1..90 where run[j, s])";
    let total: u64 = (1..=90).map(|j| 50 + j * j * j % 1009).sum();
    for (goal, best) in [("min max", total.div_ceil(9)), ("max min", total / 9)] {
        let coverc = Coverc::new().stdin(format!("{spec}\ngoal {goal}(load(s) for s in 1..9)"));
        let output = coverc.run(&["solve", "-", "--format", "json", "--timeout", "100"]);
        let answer = output.exits(0).json();
        assert_eq!(answer["status"], "optimal", "{goal}");
        assert_eq!(answer["cost"], best, "{goal}");
    }
}

#[test]
fn a_spread_of_one_and_a_count_of_bins_are_proved() {
    let spread = "item duty[1..100]
        option on[p, d] for p in 1..9, d in 1..100 { duty[d] }
        let load(p) = sum(2 + d % 3 for d in 1..100 where on[p, d])
        goal min max(load(p) for p in 1..9) - min(load(p) for p in 1..9)";
    let bins = "item thing[1..40]
        option put[j, b] for j in 1..40, b in 1..14 { thing[j] }
        require sum(j for j in 1..40 where put[j, b]) <= 100 for b in 1..14
        goal min count(any(put[_, b]) for b in 1..14)";
    // The loads add up to 300, which 9 does not divide, and the things to 820.
    for (spec, best) in [(spread, 1), (bins, 9)] {
        let coverc = Coverc::new().stdin(spec);
        let output = coverc.run(&["solve", "-", "--format", "json", "--timeout", "100"]);
        let answer = output.exits(0).json();
        assert_eq!(answer["status"], "optimal", "{spec}");
        assert_eq!(answer["cost"], best, "{spec}");
    }
}
