//! What a compile measures and keeps.

use std::path::Path;

use super::{Failure, Inputs, Spec};
use crate::model::Model;
use crate::source::{Limits, SourceFile};
use crate::value::Value;

fn compile_within(mebibytes: usize, text: &str) -> Result<Model, Failure> {
    let inputs = Inputs {
        limits: Limits {
            compile_bytes: mebibytes << 20,
            ..Limits::default()
        },
        ..Inputs::default()
    };
    Spec::parse(SourceFile::new("spec", text), Path::new(""), &inputs).compile(&inputs)
}

#[test]
fn the_memory_limit_counts_whatever_a_compile_holds() {
    for text in [
        "let a = [k for k in 1..10 ** 6]",
        "let a = [(k, \"a\", k, k, k, k, k, k) for k in 1..10 ** 5]",
        "let s = join([\"a\" for _ in 1..999], \"\")\nlet a = [s + str(k) for k in 1..50_000]",
        "let a = {k: k for k in 1..10 ** 6}",
        "item a[1..10 ** 6]",
        "item a\noption o[k] for k in 1..10 ** 6 { a }",
        "option x[k] for k in 1..1000\nrequire x[j] or x[k] for j in 1..1000, k in 1..1000",
    ] {
        let failure = compile_within(8, text).expect_err(text);
        assert!(
            failure.diagnostics[0].message.contains("8 MiB in memory"),
            "{text}"
        );
    }
}

#[test]
fn the_memory_limit_counts_nothing_else() {
    let passing = "let a = [len([j + k for j in 1..1000]) for k in 1..600]";
    let shared =
        "let a = [k for k in 1..10 ** 5]\nlet b = [a for _ in 1..100]\nlet c = sum(1..10 ** 6)";
    let _earlier = Value::list(vec![Value::None; 1 << 20]);
    std::thread::scope(|scope| {
        let compiles =
            scope.spawn(|| [passing, shared].map(|text| compile_within(8, text).is_ok()));
        let mut other_work = Vec::new();
        while !compiles.is_finished() && other_work.len() < 64 {
            other_work.push(Value::list(vec![Value::None; 1 << 15]));
        }
        assert_eq!(compiles.join().unwrap(), [true; 2]);
    });
    assert!(compile_within(8, passing).is_ok());
}

#[test]
fn a_record_gives_its_plain_fields_as_loop_values() {
    let text = r#"
        let bids = [{"paper": "P1", "day": 1, "tags": []}]
        let rooms = [{"paper": "A4", "floor": 2}]
        item a
        option o[day] for b in bids, r in rooms, day in 7..7 { a }
    "#;
    let model = compile_within(8, text).unwrap();
    let names = ["b.paper", "b.day", "r.paper", "floor", "day"];
    let values: [Value; 5] = ["P1".into(), 1.into(), "A4".into(), 2.into(), 7.into()];
    assert_eq!(model.var_names(), names);
    assert_eq!(
        model.option_vars(0),
        Vec::from_iter(names.into_iter().zip(values))
    );
}
