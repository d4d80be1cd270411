//! `coverc check`, and the evidence of failed claims.

use crate::run::{Coverc, Output};

const PICKS: &str =
    "item a, b\noption pick[k] for k in 1..3 { a } cost k % 2\noption other { b } cost 2\n";

fn claim(claim: &str, goal: &str) -> Output {
    Coverc::new()
        .stdin(format!("{PICKS}expect {claim}"))
        .run(&["check", "-", "--goal", goal])
}

#[test]
fn a_failed_claim_shows_its_evidence() {
    for (text, goal, evidence) in [
        ("unique", "any", "only in the second: pick[2]"),
        ("unsolvable", "any", "for example: pick[1] and other"),
        ("always pick[1]", "any", "a solution without pick[1]"),
        ("never pick[3]", "any", "a solution with pick[3]"),
        ("never pick[3]", "max", "a solution with pick[3]"),
        ("always pick[[]]", "any", "names no option"),
        (
            "covers pick[1]",
            "any",
            "add 1 option, the fewest that complete it: other",
        ),
        (
            "covers pick[1..2]",
            "any",
            "covered too often: a (has 2, takes exactly 1)",
        ),
        ("solutions < 2", "any", "the number of solutions is 3"),
        ("cost == 3", "min", "the best cost is 2"),
        ("cost <= 2.5", "max", "the best cost is 3"),
    ] {
        claim(text, goal)
            .exits(1)
            .stdout_has("1 failed")
            .stderr_has(evidence);
    }
}

#[test]
fn claims_range_over_the_goals_solutions() {
    claim("always pick[2]", "min").exits(0);
    claim("never pick[2]", "max").exits(0);
    claim("cost == 2", "any")
        .exits(2)
        .stderr_has("no-cost-goal");
}

#[test]
fn a_claim_does_only_the_work_that_decides_it() {
    let queens = std::fs::read_to_string(crate::run::repo_path("specs/queens.cover"))
        .unwrap()
        .replace("expect", "# ");
    let check = |claim: &str, timeout| {
        Coverc::new()
            .stdin(format!("{queens}expect {claim}"))
            .run(&["check", "-", "-Dn=26", "--timeout", timeout])
    };
    check("solutions > 100", "600").exits(0);
    check("unique", "600").exits(1);
    check("solutions == 22317699616364044", "0.3")
        .exits(3)
        .stdout_has("1 undecided");
}

#[test]
fn folders_fences_and_ignored_files() {
    let coverc = Coverc::new()
        .file(".gitignore", "build/\n")
        .file("build/broken.cover", "item")
        .file("plain.cover", "item a\nlet idle = 1")
        .file("docs/guide.md", "Text\n\n- a list\n\n  ```cover\n  item a\n  expect solvable\n  ```\n\n```cover ignore\nitem\n```\n")
        .file("empty/readme.md", "nothing");
    coverc
        .run(&["check", "."])
        .exits(1)
        .stdout_has("plain.cover: no claims ... only compiled")
        .stderr_has("[docs/guide.md:7:3]");
    coverc
        .run(&["check", "plain.cover"])
        .exits(0)
        .stdout_has("1 warning");
    coverc
        .run(&["check", "plain.cover", "--deny-warnings"])
        .exits(1);
    coverc
        .run(&["check", "empty"])
        .exits(2)
        .stderr_has("no-specs");
    coverc
        .run(&["check", "absent.cover", "plain.cover"])
        .exits(2)
        .stdout_has("1 only compiled");
    coverc
        .run(&["check", "plain.cover", "-Dn=1"])
        .exits(2)
        .stderr_has("unknown-param");
}

#[test]
fn each_record_is_judged() {
    let output = Coverc::new()
        .stdin("12343412214343..\n................\n12343412214343..\n")
        .run(&["check", "specs/sudoku.cover", "--each", "puzzle=-"]);
    output
        .exits(1)
        .stdout_has("2 passed; 1 failed")
        .stderr_has("in record 2, at line 2 of <stdin>");
}

#[test]
fn only_what_git_ignores_is_skipped() {
    let coverc = Coverc::new()
        .file(".gitignore", "specs/\n*.cover\n")
        .file("repo/.gitignore", "build/\n")
        .file("repo/.ignore", "a.cover\n")
        .file("repo/specs/a.cover", "expect solvable")
        .file("repo/build/forced.cover", "expect solvable")
        .file("repo/build/broken.cover", "item");
    let git = |args: &[&str]| {
        let mut git = std::process::Command::new("git");
        git.args(args)
            .current_dir(coverc.path("repo"))
            .env_remove("GIT_DIR")
            .env_remove("GIT_INDEX_FILE");
        git.output().is_ok_and(|output| output.status.success())
    };
    // Where there is no git, nothing is tracked.
    let has_git = git(&["init"]) && git(&["add", "--force", "build/forced.cover"]);
    std::fs::create_dir_all(coverc.path("repo/.git")).unwrap();
    let passed = format!("{} passed", 1 + u8::from(has_git));
    for path in ["repo", "."] {
        coverc.run(&["check", path]).exits(0).stdout_has(&passed);
    }
    coverc
        .run(&["check", "repo/specs"])
        .exits(0)
        .stdout_has("1 passed");
}

#[test]
fn standard_input_serves_every_spec_that_has_the_param() {
    let spec = "param n = 1\nitem a\noption o[k] for k in 1..n { a }\nexpect solutions == 3";
    let coverc = Coverc::new()
        .file("a.cover", spec)
        .file("b.cover", spec)
        .stdin("3\n");
    for flag in ["--define=n=@-", "--each=n=-"] {
        coverc
            .run(&["check", ".", flag])
            .exits(0)
            .stdout_has("2 passed");
    }
    coverc
        .run(&["check", "-", "-Dn=@-"])
        .exits(2)
        .stderr_has("stdin-twice");
}

#[test]
fn a_spec_whose_checks_are_all_asserts_says_that_they_held() {
    let coverc =
        Coverc::new().stdin("assert 1 < 2, \"order\"\nassert k > 0, \"sign\" for k in 1..3");
    let output = coverc.run(&["check", "-"]).exits(0);
    output
        .stdout_has("2 asserts held ... ok")
        .stdout_has("1 passed");
}

#[test]
fn many_claims_are_settled_together_and_each_failure_still_shows() {
    let spec = "item a[1..20]
        option o[k, j] for k in 1..20, j in 0..2 { a[k] } cost if j == 0 or (k, j) == (7, 1) then 0 else 1
        expect solutions == n for n in [2 for _ in 1..20] + [3]
        expect cost <= n for n in -1..20
        expect solvable\n";
    let each = (1..=20).map(|k| format!("expect always o[{k}, 0]\nexpect never o[{k}, 1..2]\n"));
    let coverc = Coverc::new().stdin(format!("{spec}{}", String::from_iter(each)));
    coverc
        .run(&["check", "-"])
        .exits(1)
        .stdout_has("80 passed; 4 failed")
        .stderr_has("a solution without o[7,0]")
        .stderr_has("a solution with o[7,1]");
}
