//! Hostile input, and cost that follows the work.

use crate::run::{Coverc, Output};

fn compile(spec: &str) -> Output {
    Coverc::new()
        .stdin(spec)
        .run(&["compile", "-", "--limit-scale", "0.01"])
}

#[test]
fn each_blow_up_is_refused_at_its_place() {
    let doubling = String::from_iter((1..60).map(|k| format!("let a{k} = [a{0}, a{0}]\n", k - 1)));
    let calls =
        String::from_iter((1..60).map(|k| format!("let f{k}(x) = f{0}(x) + f{0}(x + 1)\n", k - 1)));
    let nesting = String::from_iter((1..1000).map(|k| format!("let a{k} = [a{}]\n", k - 1)));
    for (spec, code) in [
        (
            format!("let a = {}1{}", "(".repeat(5000), ")".repeat(5000)),
            "too-deep",
        ),
        (format!("let a = 1{}", " + 1".repeat(5000)), "too-deep"),
        (format!("let a = {}1", "-".repeat(50_000)), "too-deep"),
        (format!("let a0 = 1\n{nesting}"), "too-deep"),
        (format!("let a0 = 1\n{doubling}"), "too-large"),
        (format!("let f0(x) = x\n{calls}let a = f59(1)"), "too-large"),
        (
            "item a\noption o { a } draw 1 at (j, k) for j in 1..2000, k in 1..2000".into(),
            "too-large",
        ),
        ("let a = 9 ** 9 ** 9".into(), "number-too-large"),
        ("let a = permutations(1..30)".into(), "too-large"),
        ("let a = sum(1..10 ** 15)".into(), "too-large"),
        ("let a = [x for x in 1..10 ** 6]".into(), "too-large"),
        ("let a = str(tuples([1], 10 ** 12))".into(), "too-large"),
        ("item a[1..10 ** 4, 1..10 ** 4]".into(), "too-large"),
        (
            "item a\noption o[j, k] for j in 1..10 ** 4, k in 1..10 ** 4 { a }".into(),
            "too-large",
        ),
    ] {
        compile(&spec)
            .exits(2)
            .stderr_has(&format!("error[{code}]"))
            .stderr_has("[<stdin>:");
    }
}

#[test]
fn what_rules_expand_to_is_limited() {
    let step = |k| {
        format!(
            "let m{k} = max(m{} - count([x[{k}]]), count([x[0]]))\n",
            k - 1
        )
    };
    let nested = String::from_iter((1..2100).map(step));
    for (rules, code) in [
        ("require x[j] or x[k] for j in 0..2999, k in 0..2999".into(), "too-large"),
        ("require count(x[k..2999]) <= 9 for k in 0..2999".into(), "too-large"),
        ("let _ = [x[j] != x[k] for j in 0..2999, k in 0..99]\nlet _b = [x[j] != x[k] for j in 0..999, k in 100..199]".into(), "too-large"),
        ("penalty count(x[_]) for k in 0..2999 where x[k]".into(), "too-large"),
        ("penalty abs(count(x[k..k + 999]) - 9) for k in 0..299".into(), "too-large"),
        ("require any(x[0..10 ** 12])".into(), "too-large"),
        ("require count(x[_]) * 10 ** 12 / 7 in 0..10 ** 14".into(), "too-large"),
        ("expect solvable for k in 1..10 ** 12".into(), "too-large"),
        ("require sum(1 / (k + 1) for k in 0..99 where x[k]) < 2".into(), "too-precise"),
        (format!("goal min cost{}", " then max count(x[_])".repeat(12)), "too-precise"),
        (format!("let m0 = 9999 * count([x[0], x[1]])\n{nested}"), "too-deep"),
    ] {
        Coverc::new()
            .stdin(format!("option x[k] for k in 0..2999\n{rules}"))
            .run(&["check", "-", "--limit-scale", "0.01"])
            .exits(2)
            .stderr_has(&format!("error[{code}]"))
            .stderr_has("[<stdin>:");
    }
}

#[test]
fn aliases_count_as_what_they_stand_for() {
    let laughs =
        String::from_iter((1..30).map(|k| format!("a{k}: &a{k} [*a{0}, *a{0}, *a{0}]\n", k - 1)));
    let coverc = Coverc::new()
        .file("d.yaml", format!("a0: &a0 x\n{laughs}"))
        .file("s.cover", "let _ = load(\"d.yaml\")");
    coverc
        .run(&["compile", "s.cover"])
        .exits(2)
        .stderr_has("too-large")
        .stderr_has("[d.yaml:");
}

#[test]
fn a_spec_reads_only_below_its_folder_unless_allowed() {
    let outside = Coverc::new().file("secret.txt", "hidden");
    let secret = outside.path("secret.txt");
    let coverc = Coverc::new().file("s.cover", format!("param text = load({secret:?})"));
    coverc
        .run(&["count", "s.cover"])
        .exits(2)
        .stderr_has("read-denied");
    coverc
        .run(&[
            "count",
            "s.cover",
            "--allow-read",
            outside.path(".").to_str().unwrap(),
        ])
        .exits(0);
    coverc
        .run(&[
            "count",
            "s.cover",
            "-D",
            &format!("text=@{}", secret.display()),
        ])
        .exits(0);
}

#[test]
fn time_and_memory_hold_while_compiling() {
    let coverc = Coverc::new().stdin("item a\noption o[j, k] for j in 1..4000, k in 1..4000 { a }");
    coverc
        .run(&["count", "-", "--timeout", "0.05"])
        .exits(3)
        .prints("")
        .stderr_has("timeout");
    coverc
        .run(&["count", "-", "--memory", "40M"])
        .exits(3)
        .prints("")
        .stderr_has("memory");
}

/// Each of these would pass the limit on steps if it were done for every binding.
#[test]
fn what_a_loop_does_not_change_is_done_once() {
    compile("let a = [j for j in 1..10 ** 4, k in 1..10 ** 4 where j == 7]").exits(0);
    compile("let a = [k for k in 1..10 ** 5 where k in [2 * j for j in 1..10 ** 5]]").exits(0);
    compile("let f(k) = k in sorted(1..10 ** 4)\nlet a = [f(k) for k in 1..10 ** 5]").exits(0);
}

#[test]
fn a_solution_a_million_options_deep_is_found() {
    let spec = "let n = 10 ** 6\nitem a[1..n]\nsecondary item link[0..n]\noption o[k, side] for k in 1..n, side in 0..1 { a[k], link[k - side] }";
    for engine in ["auto", "dlx"] {
        let output = Coverc::new()
            .stdin(spec)
            .run(&["solve", "-", "--format", "grid", "--engine", engine])
            .exits(0);
        assert_eq!(output.stdout.lines().count(), 1_000_000);
    }
}
