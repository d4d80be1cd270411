//! Rules, penalties and goals, and the specs in tests/conformance/rules.

use crate::conformance::{assert_shown_on_its_line, specs_in};
use crate::run::{Coverc, Output};

const OPTIONS: &str =
    "option x[k] for k in 1..3\nlet n = count(x[_])\nlet _on = [k for k in 1..3 where x[k]]\n";

fn run(spec: &str, args: &[&str]) -> Output {
    Coverc::new().stdin(spec).run(args)
}

fn count(spec: &str) -> Output {
    run(spec, &["count", "-"])
}

#[test]
fn every_claim_holds() {
    for path in specs_in("tests/conformance/rules") {
        Coverc::new()
            .run(&["check", &path, "--deny-warnings"])
            .exits(0)
            .stdout_has(" 0 only compiled");
    }
}

#[test]
fn every_edge_holds_on_every_engine() {
    for engine in ["auto", "dlx", "learn"] {
        Coverc::new()
            .run(&["check", "tests/conformance/rules/edges", "--engine", engine])
            .exits(0)
            .stdout_has(" 0 only compiled; 2 warnings")
            .stderr_has("did you mean \"late\"?")
            .stderr_has("with no braces it is a switch");
    }
}

#[test]
fn each_mistake_is_shown_on_its_line_and_alone() {
    for path in specs_in("tests/conformance/rules/errors") {
        let (name, shown) = assert_shown_on_its_line(&path);
        assert_eq!(shown.matches("error[").count(), 1, "{shown}");
        insta::assert_snapshot!(name, shown);
    }
}

#[test]
fn whatever_must_be_known_names_the_option_that_is_not() {
    for statement in [
        "param p = n",
        "assert n > 0, \"none\"",
        "item a[n]",
        "item a for k in _on",
        "item a\noption o { a * n }",
        "item a\noption o { a where x[1] }",
        "secondary item a\noption o { a = n }",
        "option o[n]",
        "option o draw n at (0, 0)",
        "option o draw 1 at (0, n)",
        "forbid x[n]",
        "let _ = {n: 1}",
        "let _ = {k: 1 for k in _on}",
        "let _ = group((n, k) for k in 1..2)",
        "let _ = group([(n, 1)])",
        "let _ = get({1: 2}, n, 0)",
        "let _ = {1: 2}[n]",
        "let _ = _on[0]",
        "let _ = 1..n",
        "let _ = 1 / n",
        "let _ = n ** 2",
        "let _ = floor(n)",
        "let _ = str([x[1]])",
        "let _ = sorted([n, 1])",
        "let _ = unique(x[_])",
        "let _ = reversed(_on)",
        "let _ = flatten([_on])",
        "let _ = x[_] == x[_]",
        "let _ = x[_] - [true]",
        "let _ = true in x[_]",
        "let _ = 1 in _on",
        "let _ = connected([n], [])",
    ] {
        count(&format!("{OPTIONS}{statement}"))
            .exits(2)
            .stderr_has("error[open-value]")
            .stderr_has("x[1]");
    }
    for claim in [
        "solutions == n",
        "solvable where x[1]",
        "never x[k] for k in _on",
    ] {
        run(&format!("{OPTIONS}expect {claim}"), &["check", "-"])
            .exits(2)
            .stderr_has("depends on the option x[1]");
    }
}

#[test]
fn each_kind_of_mistake_in_a_rule_has_a_fix() {
    for (statement, fix) in [
        ("require n", "compare it"),
        ("require x", "`x[_]` is all of them"),
        ("require x(1)", "square brackets"),
        ("require any(y[_])", "declare it above"),
        ("require count(x[1]) == 1", "holds a list or `_`"),
        ("require count(_on) == 1", "`len` counts"),
        ("require n in [\"1\"]", "text is never taken for a number"),
        ("require x[1] implies x[2]", "`require B where A`"),
        ("require x[1], \"needed\"", "join conditions with `and`"),
        ("require not connected(_on, [])", "where CONDITION"),
        ("require connected(_on, [(1, 2, 3)])", "`adjacent(board)`"),
        ("penalty x[1]", "use `where x[1]`"),
        ("goal min cost + n", "add to it with `penalty`"),
        ("goal min n, max cost", "goal min cost then max"),
        ("goal max cost\npenalty n", "add `min cost`"),
        ("given x[_]", "`forbid` or `never`"),
        ("option y cost 1 { a }", "option big { a b } cost 2"),
        ("option y[k] cost k for k in 1..2", "for k in 1..n cost k"),
        (
            "option y[k] for k in 1..2 cost len(y[_])",
            "above the first use",
        ),
        ("mode repeat\npenalty n\noption y cost 2", "add `cost 0`"),
        ("show nope at (0, 0)", "declare it above"),
    ] {
        count(&format!("{OPTIONS}{statement}"))
            .exits(2)
            .stderr_has(fix);
    }
}

#[test]
fn a_goal_from_the_caller_is_held_to_the_same_terms() {
    let spec =
        "option x[k] for k in 1..3\npenalty -1 where x[1]\ngoal max count(x[_]) then min cost";
    count(spec).prints("1\n");
    run(spec, &["count", "-", "--goal", "min"]).prints("4\n");
    run(spec, &["count", "-", "--goal", "any"]).prints("8\n");
    for goal in ["max", "irredundant"] {
        run(spec, &["count", "-", "--goal", goal])
            .exits(2)
            .stderr_has("unsuited-goal");
    }
}

#[test]
fn items_and_options_may_depend_on_how_many_options_there_are() {
    let spec = "
        item seat[1]
        option x[k] for k in 1..3 where k != 2
        let size = len(x[_])
        assert size == 2, \"two\"
        item seat[k] for k in 2..size
        option sit[k, j] for k in 1..size, j in 1..3 { seat[k] }
        given sit[size, 1]
    ";
    count(spec).exits(0).prints("12\n");
}

#[test]
fn an_option_with_no_primary_item_stays_unchosen_in_a_rule() {
    let spec = "param fixed = false\noption a {}\noption b\nrequire a or b\ngiven a where fixed";
    count(spec).prints("1\n");
    run(spec, &["count", "-", "-D", "fixed=true"]).prints("2\n");
}

#[test]
fn each_record_gets_its_own_rules_and_givens() {
    let rules = "param k = 0\noption x[j] for j in 1..4\nlet n = count(x[_])\nrequire n == k";
    let givens = "param k = 0\noption x[j] for j in 1..4\nrequire count(x[_]) == 2\ngiven x[1..k]";
    for (spec, records, counts) in [
        (rules, "1\n2\n3\n9\n1\n", "4\n6\n4\n0\n4\n"),
        (givens, "1\n2\n3\n2\n1\n", "3\n1\n0\n1\n3\n"),
    ] {
        Coverc::new()
            .file("s.cover", spec)
            .stdin(records)
            .run(&["count", "s.cover", "--each", "k=-", "--threads", "1"])
            .prints(counts);
    }
}

#[test]
fn a_claim_with_loops_fails_binding_by_binding_and_with_none() {
    let spec = "option x\nexpect solutions == k for k in 1..2\nexpect solvable for k in []";
    run(spec, &["check", "-"])
        .exits(1)
        .stdout_has("when k = 1 ... FAILED")
        .stdout_has("when k = 2 ... ok")
        .stdout_has("1 passed; 2 failed")
        .stderr_has("no binding");
}

#[test]
fn a_tuple_of_costs_orders_as_tuples_do() {
    let goal = "option x[k] for k in 1..3 cost k\nrequire count(x[_]) <= 2\ngoal max count(x[_]) then min cost\n";
    let claims =
        "expect cost == (2, 3)\nexpect cost < (2, 4)\nexpect cost > (2, 2)\nexpect cost > (1, 9)";
    run(&format!("{goal}{claims}"), &["check", "-"]).exits(0);
    run(&format!("{goal}expect cost <= (2, 2)"), &["check", "-"])
        .exits(1)
        .stderr_has("(2, 3)");
    run(&format!("{goal}expect cost == (2, 3, 0)"), &["check", "-"])
        .exits(2)
        .stderr_has("2 goals");
}

#[test]
fn sizes_are_given_for_each_rule() {
    let sizes = Coverc::new().run(&["compile", "tests/conformance/rules/wishes.cover"]);
    insta::assert_snapshot!(sizes.exits(0).stdout);
}
