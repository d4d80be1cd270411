//! Reasons for "no solution".

use crate::conformance::specs_in;
use crate::run::{Coverc, Output, repo_path};

#[test]
fn each_reason_names_the_guilty_and_spares_the_rest() {
    let with_rules = specs_in("tests/conformance/rules/unsolvable");
    for path in specs_in("tests/conformance/unsolvable")
        .into_iter()
        .chain(with_rules)
    {
        let mut reason = Coverc::new()
            .run(&["explain", &path, "--format", "json"])
            .exits(1)
            .json()["reason"]
            .clone();
        let labels = reason["labels"].take();
        let texts = labels
            .as_array()
            .unwrap()
            .iter()
            .map(|label| &label["text"])
            .chain(reason["notes"].as_array().unwrap())
            .chain([&reason["message"]]);
        let words: String = texts.map(|text| text.as_str().unwrap()).collect();
        for line in std::fs::read_to_string(repo_path(&path)).unwrap().lines() {
            for (mark, is_named) in [("# blames:", true), ("# spares:", false)] {
                for name in line.strip_prefix(mark).unwrap_or("").split_whitespace() {
                    assert_eq!(words.contains(name), is_named, "{path}: {name} in {words}");
                }
            }
        }
        Coverc::new()
            .run(&["solve", &path])
            .exits(1)
            .prints("no solution\n")
            .stderr_has("no solution: ");
        for goal in ["any", "min", "irredundant"]
            .into_iter()
            .filter(|&goal| goal != "irredundant" || !path.contains("rules"))
        {
            Coverc::new()
                .run(&["count", &path, "--goal", goal])
                .exits(0)
                .prints("0\n");
        }
    }
}

#[test]
fn a_count_tries_counting_arguments_before_a_long_sweep() {
    let spec = "let board = box(60, 60) - [(0, 0), (59, 59)]\nitem cell[board]\noption for spot in placements(shape(\"##\"), board) { cell[spot] }";
    Coverc::new()
        .stdin(spec)
        .run(&["count", "-", "--stats"])
        .exits(0)
        .prints("0\n")
        .stderr_has("counting argument");
}

#[test]
fn a_solvable_spec_has_nothing_to_explain() {
    Coverc::new()
        .run(&["explain", "specs/queens.cover"])
        .exits(0)
        .stdout_has("is solvable");
}

#[test]
fn clashing_clues_are_labelled_in_the_puzzle() {
    let coverc = Coverc::new().stdin("....\n3..3\n....\n....\n");
    let reason = coverc
        .run(&[
            "explain",
            "specs/sudoku.cover",
            "-Dpuzzle=@-",
            "--format",
            "json",
        ])
        .exits(1)
        .json()["reason"]
        .clone();
    let place = |at: usize| {
        ["file", "line", "column"]
            .map(|key| reason["labels"][at]["location"][key].to_string())
            .join(":")
    };
    assert_eq!([place(0), place(1)], ["\"<stdin>\":2:1", "\"<stdin>\":2:4"]);
}

#[test]
fn a_leave_entry_is_labelled_on_its_cell() {
    let staff =
        "name,level,rate,away\nA,senior,30,mon\nB,senior,30,fri mon\nC,junior,20,\nD,junior,20,\n";
    let coverc = Coverc::new().file("staff.csv", staff);
    let output = coverc
        .run(&[
            "explain",
            repo_path("specs/rota.cover").to_str().unwrap(),
            "-Dstaff=@staff.csv",
        ])
        .exits(1);
    output
        .stdout_has("covers senior[\"mon\"] is ruled out")
        .stdout_has("[staff.csv:2:13]")
        .stdout_has("this forbids work[\"B\",\"mon\"]");
}

#[test]
fn hours_needed_are_set_against_hours_available() {
    let spec = "item duty[1..10]\nitem hours[1..3] at most 22.5\noption work[p, d] for p in 1..3, d in 1..10 { duty[d], hours[p] * 7.5 }";
    Coverc::new()
        .stdin(spec)
        .run(&["explain", "-"])
        .exits(1)
        .stdout_has("need 75 in all")
        .stdout_has("room for only 67.5");
}

#[test]
fn a_conflict_that_counting_misses_is_made_minimal() {
    let spec = "let edges = combinations(1..3, 2) + [(3, 4)]\nitem vertex[1..4]\nsecondary item edge[edges]\n\
        option paint[v, k] for v in 1..4, k in 1..2 {\n vertex[v]\n edge[e] = (k + if v == e[0] then 1 else 0) % 2 for e in edges where v in e\n}";
    let output = Coverc::new()
        .stdin(spec)
        .run(&["explain", "-"])
        .exits(1)
        .stdout_has("6 items cannot all hold")
        .stdout_has("is minimal");
    assert!(!output.stdout.contains("vertex[4]"), "{}", output.stdout);
}

#[test]
fn a_forbid_is_labelled_on_the_data_that_singles_it_out() {
    let declarations = "let shifts = [r.shift for r in load(\"shifts.csv\")]
        let off = load(\"off.csv\")
        item minutes[[\"B\"]] at least 1440
        option work[\"B\", d, s] for d in 0..2, s in shifts { minutes[\"B\"] * 480 }\n";
    for forbid in [
        "forbid work[r.name, number(r.day), shifts] for r in off",
        "forbid work[r.name, number(r.day), s] for s in shifts, r in off",
        "forbid work[r.name, 1, s] for r in off, s in shifts",
    ] {
        let output = Coverc::new()
            .file("shifts.csv", "shift,mins\nE,480\n")
            .file("off.csv", "name,day\nB,1\n")
            .file("rota.cover", format!("{declarations}{forbid}"))
            .run(&["explain", "rota.cover", "--format", "json"])
            .exits(1);
        let labels = &output.json()["reason"]["labels"];
        assert_eq!(labels[0]["location"]["file"], "off.csv", "{forbid}");
        assert_eq!(labels[0]["location"]["line"], 2, "{forbid}");
        assert!(!labels.to_string().contains("shifts.csv"), "{forbid}");
    }
}

fn explain(spec: &str) -> Output {
    Coverc::new().stdin(spec).run(&["explain", "-"]).exits(1)
}

#[test]
fn a_count_names_what_rules_out_the_options_that_would_break_it() {
    explain(
        "item a, b, c\nitem hours at most 5\noption ab { a, b }\noption bc { b, c }
        option ca { c, a }\noption solo { a, hours * 6 }",
    )
    .stdout_has("every option that is left adds a multiple of 2 to a, b and c")
    .stdout_has("solo is too much for hours")
    .stdout_has("hours: at most 5");
}

#[test]
fn counts_are_whole_numbers_in_the_users_units() {
    explain(
        "item cell[box(2, 2)], domino
        option for spot in placements(shape(\"##\"), box(2, 2)) { cell[spot], domino }",
    )
    .stdout_has("need 4 in all, and domino leaves room for only 2")
    .stdout_has("room in domino, counted 2 times");
    explain(
        "item day[1..2] at most 1\nitem minutes at least 1440
        option work[d, s] for d in 1..2, s in 1..2 { day[d], minutes * 480 }",
    )
    .stdout_has("minutes needs 1440 in all, and day[1] and day[2] leave room for only 960")
    .stdout_has("each counted 480 times");
}

#[test]
fn solve_gives_its_verdict_first_and_a_fix_only_if_it_is_small() {
    let spec = "item guest[1..9]\nsecondary item seat[1..2]
        option sit[g, s] for g in 1..9, s in 1..2 { guest[g], seat[s] }";
    explain(spec).stdout_has("nearest fix: leave 7 items uncovered");

    let coverc = Coverc::new().file("seats.cover", spec);
    let log = std::fs::File::create(coverc.path("log")).unwrap();
    let mut command = coverc.command(&["solve", "seats.cover"]);
    command.stdout(log.try_clone().unwrap()).stderr(log);
    assert_eq!(command.status().unwrap().code(), Some(1));
    let log = std::fs::read_to_string(coverc.path("log")).unwrap();
    assert!(log.starts_with("no solution\nerror[unsolvable]"), "{log}");
    assert!(!log.contains("nearest fix"), "{log}");
}

#[test]
fn a_count_names_rules_as_it_names_items() {
    explain(
        "item guest[1..31]\noption sit[g, s] for g in 1..31, s in 1..30 { guest[g] }
        require count(sit[_, s]) <= 1 for s in 1..30",
    )
    .stdout_has("31 `guest` items need 31 in all, and 30 rules leave room for only 30")
    .stdout_has("room in `require count(sit[_, s]) <= 1 …` for s = 1, s = 2,");
}

#[test]
fn a_count_with_weights_in_rules_gives_those_rules() {
    explain(
        "option sit[g, s] for g in 1..13, s in 1..12
        option spare[k] for k in 1..3
        require any(spare[_])
        require any(sit[g, _]) for g in 1..13
        require sum(2 + g % 2 for g in 1..13 where sit[g, s]) <= 3 for s in 1..12",
    )
    .stdout_has("25 rules");
}

#[test]
fn a_connection_is_blamed_with_what_cuts_it() {
    explain(
        "option open[k] for k in 1..5\ngiven open[1], open[5]\nrequire not open[3]
        require open[2] or open[4]
        require connected([k for k in 1..5 where open[k]], [(k, k + 1) for k in 1..4])",
    )
    .stdout_has("2 rules and 2 givens cannot all hold")
    .stdout_has("rule: `require not open[3]`")
    .stdout_has("rule: `require connected(");
}

#[test]
fn repeat_mode_is_advised_only_for_items_that_it_would_change() {
    for (items, advice) in [("a b c", "would solve it"), ("a 1|b c", "would not help")] {
        Coverc::new()
            .stdin(format!("{items}\na b\nb c\n"))
            .run(&["explain", "-", "--from", "dlx"])
            .exits(1)
            .stdout_has(advice);
    }
}

#[test]
fn a_reason_in_one_persons_rules_names_nobody_else() {
    // With two days off in a row barred, Kim cannot keep to 14 days after the three that she must work.
    let spec = r#"let staff = ["p" + str(k) for k in 1..40] + ["Kim"]
        option work[p, d] for p in staff, d in 1..28
        require work[p, d] or work[p, d + 1] for p in staff, d in 1..27
        require count(work[p, _]) <= 14 for p in staff
        penalty abs(20 - count(work[_, d])) for d in 1..28
        given work["Kim", d] for d in 9..11"#;
    let output = Coverc::new()
        .stdin(spec)
        .run(&["explain", "-", "--timeout", "600"]);
    let text = output.exits(1).stdout;
    assert!(text.contains("p = \"Kim\""), "{text}");
    assert!(!text.contains("p = \"p"), "{text}");
}
