//! Errors and warnings beyond the conformance specs.

use crate::run::{Coverc, Output};

fn compile(spec: &str) -> Output {
    Coverc::new().stdin(spec).run(&["compile", "-"])
}

#[test]
fn independent_errors_are_all_reported_and_dependent_ones_are_not() {
    let output = compile("let a = 1 / 0\nlet b = a + 1\nlet c = [1 2]\nitem x[c], y[b]\nlet d = nope\noption o { x[1] }\n").exits(2);
    let codes: Vec<_> = output
        .stderr
        .lines()
        .filter(|line| line.starts_with("error["))
        .collect();
    assert_eq!(
        codes,
        [
            "error[division-by-zero]",
            "error[foreign-syntax]",
            "error[unknown-name]"
        ]
    );
}

#[test]
fn each_kind_of_mistake_has_its_code_and_a_fix() {
    for (spec, code) in [
        ("let a = 1\nlet a = 2", "declared-twice"),
        ("item a\nitem a at most 2", "declared-twice"),
        ("mode exact\nmode repeat", "declared-twice"),
        ("item a\noption o[1] for _ in 1..2 { a }", "declared-twice"),
        ("item a[1], a[1, 2]", "index-length"),
        ("item a at least 3 at most 2", "bad-bounds"),
        ("item a\noption o { a * -1 }", "out-of-range"),
        (
            "secondary item s\noption o { s * 2 }",
            "weight-on-secondary",
        ),
        (
            "item a\noption o for _ in 1..2 { a }\ngiven o",
            "ambiguous-option",
        ),
        ("item a\noption o[[1]] { a }", "wrong-kind"),
        (
            "item a\noption o { a } draw 1 at (0, 0) draw 1 at (0, \"x\")",
            "bad-position",
        ),
        ("let f(x) = f(x)", "unknown-function"),
        ("let a = if false then nope else 1", "unknown-name"),
        ("let a = len(1, 2)", "argument-count"),
        ("let a = [x for (x, y) in [1]]", "pattern-mismatch"),
        ("let a = if 1 then 2 else 3", "not-a-condition"),
        ("let a = true < false", "no-order"),
        ("let a = sorted([1, \"a\"])", "kind-mismatch"),
        ("let a = (1, 2) == (1, \"2\")", "kind-mismatch"),
        ("let a = get({1: 2}, \"1\", 0)", "kind-mismatch"),
        ("let a = {\"name\": 1}.nmae", "missing-key"),
        ("let a = max([])", "empty-list"),
        ("let a = 1 < 2 < 3", "chained-comparison"),
        ("let a = “text”", "stray-character"),
        ("let\u{a0}a = 1", "stray-character"),
        ("item a\nexpect unique with n = 1", "unknown-param"),
        (
            "item a\noption o[k] for k in 1..99 { a } cost 1 / k",
            "too-precise",
        ),
    ] {
        compile(spec)
            .exits(2)
            .stderr_has(&format!("error[{code}]"))
            .stderr_has("help: ");
    }
}

#[test]
fn what_is_suspect_draws_a_warning() {
    let spec = "param unused = 1\nlet _kept = 2\nitem a\nsecondary item s, t\noption o for _ in 1..2 { a }\noption p { t }\n";
    let output = compile(spec).exits(0);
    let codes: Vec<_> = output
        .stderr
        .lines()
        .filter(|line| line.starts_with("warning["))
        .collect();
    assert_eq!(
        codes,
        [
            "warning[unused-name]",
            "warning[unused-item]",
            "warning[identical-options]",
            "warning[no-primary-item]"
        ]
    );
}

#[test]
fn an_import_gives_only_its_own_lets_and_no_cycle() {
    let coverc = Coverc::new()
        .file(
            "main.cover",
            "import \"lib/a.cover\"\nimport \"lib/a.cover\"\nassert a == 3, \"\"",
        )
        .file("leak.cover", "import \"lib/a.cover\"\nlet c = b")
        .file(
            "lib/a.cover",
            "import \"b.cover\"\nparam step = 1\nlet a = b + step\nitem ignored",
        )
        .file("lib/b.cover", "let b = 2")
        .file("loop.cover", "import \"loop.cover\"");
    coverc.run(&["count", "main.cover"]).exits(0).prints("1\n");
    coverc
        .run(&["count", "leak.cover"])
        .exits(2)
        .stderr_has("`b` is not declared");
    coverc
        .run(&["count", "loop.cover"])
        .exits(2)
        .stderr_has("import-cycle");
}

#[test]
fn a_param_is_read_as_the_kind_of_its_default() {
    let spec = "let twice(x) = 2 * x\nparam n = 1\nparam id = \"\"\nparam list = words(load(\"absent.txt\"))\nassert (n, id, list) == (6, \"007\", [\"a\", \"b\"]), \"wrong\"";
    let coverc = Coverc::new().file("s.cover", spec).file("w.txt", "a\nb\n");
    coverc
        .run(&[
            "count",
            "s.cover",
            "-Dn=twice(3)",
            "-Did=007",
            "-Dlist=@w.txt",
        ])
        .exits(0);
    coverc
        .run(&[
            "count",
            "s.cover",
            "-Dn=6",
            "-Did=007",
            "-Dlist=[\"a\", \"b\"]",
        ])
        .exits(0);
    coverc
        .run(&["count", "s.cover", "-Dlst=1"])
        .exits(2)
        .stderr_has("did you mean `list`?");
}

#[test]
fn an_early_condition_keeps_its_guards() {
    let spec = "let a = [(x, y) for x in 0..2, y in 1..x where 6 / x > 3]\nassert a == [(1, 1)], \"wrong\"";
    compile(spec).exits(0);
}

#[test]
fn a_shortened_text_shows_where_it_differs_from_the_suggestion() {
    let long = "tests/integration/test_accounts.py::TestPasswordReset::test_expired_token";
    for spec in [
        format!("let s = {{\"{long}[a]\": 1}}\nlet _ = s[\"{long}[b]\"]"),
        format!("item t[\"{long}[a]\"]\noption o {{ t[\"{long}[b]\"] }}"),
    ] {
        compile(&spec)
            .exits(2)
            .stderr_has("did you mean \"…:test_expired_token[a]\"?");
    }
}

#[test]
fn help_fits_what_was_given_as_a_colour() {
    for (colour, help) in [
        ("none", "drop the `=`"),
        ("[1]", "`tuple(...)`"),
        ("{1: 2}", "one of its fields"),
        ("(1, none)", "each of its parts"),
    ] {
        compile(&format!(
            "item a\nsecondary item s\noption o {{ a, s = {colour} }}"
        ))
        .exits(2)
        .stderr_has(help);
    }
}

#[test]
fn a_list_given_for_a_number_is_blamed() {
    for usage in [
        "item a[1..n]",
        "item a[n + 1]",
        "item a at most n",
        "item a[box(n, 2)]",
    ] {
        Coverc::new()
            .stdin(format!("param n = 4\n{usage}"))
            .run(&["count", "-", "-D", "n=1..8"])
            .exits(2)
            .stderr_has("`n` was given as the list 1..8")
            .stderr_has("--each n=");
    }
}

#[test]
fn a_claim_is_named_without_its_comments() {
    Coverc::new()
        .stdin("expect solutions  # all of them\n  == len(\"#  a\") - 3 # one")
        .run(&["check", "-"])
        .exits(0)
        .stdout_has(": solutions == len(\"#  a\") - 3 ... ok");
}

#[test]
fn an_exclusion_of_a_value_on_several_axes_must_name_one() {
    let axes = r#"axes={"tls": ["on", "off"], "cache": ["on", "off"]}"#;
    let solve = |excluded| {
        let args = ["solve", "specs/pairwise.cover", "-D", axes, "-D", excluded];
        Coverc::new().run(&args)
    };
    solve(r#"excluded=[("on", "off")]"#)
        .exits(2)
        .stderr_has("several axes");
    solve(r#"excluded=[{"ssl": "on"}]"#)
        .exits(2)
        .stderr_has("no such axis");
    for named in [
        r#"excluded=[{"tls": "on", "cache": "off"}]"#,
        r#"excluded=[(("tls", "on"), ("cache", "off"))]"#,
    ] {
        let jobs = solve(named)
            .exits(0)
            .stdout_has("cost 3")
            .stdout_has(r#"run["off", "on"]"#);
        assert!(!jobs.stdout.contains(r#"run["on", "off"]"#));
    }
}
