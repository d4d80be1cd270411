//! `coverc eval`, and the params that a spec declares.

use coverc::{Example, Param, Settings, Spec};

use crate::run::{Coverc, Output};

const SPEC: &str = r#"
param n = 3
param side = n + 1
param board = grid("""
  ab
  .d
""")
let double(x) = 2 * x
let broken = [1][5]
assert n > 100, "too small"
item cell[1..n]
option pick[k] for k in 1..n { cell[k] }
"#;

fn eval(spec: &str, args: &[&str]) -> Output {
    Coverc::new()
        .stdin(spec)
        .run(&[&["eval", "-"], args].concat())
}

#[test]
fn a_value_is_printed_as_it_would_be_typed() {
    for (expression, value) in [
        ("double(side)", "8"),
        ("-n", "-3"),
        ("n / 9", "1/3"),
        ("2 ** 70", "1180591620717411303424"),
        ("1..n", "[1, 2, 3]"),
        (r#""é\n\"""#, r#""é\n\"""#),
        (
            "{k: (k, none) for k in 1..2}",
            "{1: (1, none), 2: (2, none)}",
        ),
        ("board", r#"[["a", "b"], [none, "d"]]"#),
    ] {
        eval(SPEC, &[expression])
            .exits(0)
            .prints(&format!("{value}\n"));
    }
}

#[test]
fn params_are_replaced_and_may_read_the_names_above() {
    eval(SPEC, &["side", "-D", "n=9"]).exits(0).prints("10\n");
    eval(SPEC, &["side", "-D", "side=n*n"])
        .exits(0)
        .prints("9\n");
    eval(SPEC, &["n", "-D", "m=1"])
        .exits(2)
        .stderr_has("there is no param `m`");
}

#[test]
fn a_wide_table_has_a_line_for_each_record_and_json_is_compact() {
    let coverc = Coverc::new()
        .file("team/rota.cover", "param staff = load(\"staff.csv\")")
        .file(
            "team/staff.csv",
            b"name,hours\r\nRen\xe9e Smith,7.5\r\nBo,8\r\nCy,9\r\n",
        );
    let table = "[\n  {\"name\": \"Renée Smith\", \"hours\": \"7.5\"},\n  {\"name\": \"Bo\", \"hours\": \"8\"},\n  {\"name\": \"Cy\", \"hours\": \"9\"},\n]\n";
    let output = coverc.run(&["eval", "team/rota.cover", "staff"]);
    output.exits(0).prints(table).stderr_has("1252");
    let output = coverc.run(&[
        "eval",
        "team/rota.cover",
        "load(\"staff.csv\")[1]",
        "--format=json",
    ]);
    output
        .exits(0)
        .prints("{\"name\":\"Bo\",\"hours\":\"8\"}\n");
}

#[test]
fn mistakes_are_shown_where_they_are() {
    eval(SPEC, &["sied"])
        .exits(2)
        .stderr_has("did you mean `side`?");
    eval(SPEC, &["n +"]).exits(2).stderr_has("EXPR");
    eval(SPEC, &[""]).exits(2).stderr_has("EXPR");
    eval(SPEC, &["broken"])
        .exits(2)
        .stderr_has("let broken = [1][5]");
    eval(SPEC, &["[(0..10 ** 12)]"])
        .exits(2)
        .stderr_has("too-large");
    eval("let a = (", &["1"]).exits(2).stderr_has("let a = (");
}

#[test]
fn options_can_be_counted_but_have_no_value() {
    let spec = "item cell[1..3]\noption pick[k] for k in 1..3 { cell[k] }";
    eval(spec, &["len(pick[_])"]).exits(0).prints("3\n");
    eval(spec, &["pick[1]"])
        .exits(2)
        .stderr_has("must be known");
    eval(SPEC, &["len(pick[_])"])
        .exits(2)
        .stderr_has("too small");
}

#[test]
fn a_param_has_the_comment_that_is_its_own() {
    let text = "# The spec.\nparam a = 1 # Own.\n# Two\n# lines.\nparam b = 2\n# Apart.\n\nparam c = (\nparam d = 4";
    let params = Spec::from_text(text).params().unwrap();
    let found = Vec::from_iter(params.iter().map(|param| (param.name(), param.comment())));
    assert_eq!(found, [("a", "Own."), ("b", "Two\nlines."), ("d", "")]);
    let params = Spec::from_text("# The spec.\nparam a = 1")
        .params()
        .unwrap();
    assert_eq!(params[0].comment(), "");
}

#[test]
fn giving_each_bundled_param_its_argument_changes_nothing() {
    let values = |spec: &Spec| {
        let value = |param: &Param| spec.eval(param.name(), &Settings::new()).unwrap();
        Vec::from_iter(spec.params().unwrap().iter().map(value))
    };
    for example in Example::all() {
        let spec = Spec::from_text(example.text());
        let given = (spec.params().unwrap().iter()).fold(spec.clone(), |spec, param| {
            spec.param(param.name(), param.argument())
        });
        assert_eq!(values(&spec), values(&given), "{}", example.name());
    }
}
