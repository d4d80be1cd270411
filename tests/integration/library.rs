//! What the library promises beyond its answers.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;

use coverc::{
    Answer, Builder, Canceller, Checked, Choice, Count, Error, Host, Merged, Model, Number,
    Settings, ShardResult, Solution, Spec, Value,
};

use crate::run::repo_path;

struct NoThreads;

impl Host for NoThreads {
    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

#[test]
fn a_panic_in_the_search_ends_the_solutions_with_an_error() {
    let model = Spec::from_path(repo_path("specs/queens.cover"))
        .compile()
        .unwrap();
    for settings in [Settings::new(), Settings::with_host(NoThreads)] {
        let settings = settings.on_progress(|_| panic!("on purpose"));
        let error = model.solutions(&settings).last().unwrap().unwrap_err();
        assert_eq!(error.code(), "internal-error");
    }
}

#[test]
fn a_canceller_reaches_a_list_that_is_under_way() {
    let spec = Spec::from_path(repo_path("specs/dominoes.cover")).param("n", 12);
    let settings = Settings::new();
    let mut solutions = spec.compile().unwrap().solutions(&settings);
    assert!(solutions.next().unwrap().is_ok());
    settings.canceller().cancel();
    assert!(solutions.last().unwrap().unwrap_err().is_stopped());
}

#[test]
fn shards_carry_a_spec_that_has_no_file_and_its_typed_params() {
    let third = Number::from(coverc::BigRational::new(1.into(), 3.into()));
    let costs = vec![
        ("@x".into(), third.into()),
        (Value::Tuple(vec![1.into()]), 2.into()),
    ];
    let spec =
        Spec::from_text("param costs = {}\nitem a\noption o[k] for k in costs { a } cost costs[k]")
            .param_value("costs", Value::Map(costs));
    let settings = Settings::new();
    let result = |index| {
        let shard = spec.shard(index, 2, &settings).unwrap();
        let text = shard.count(None, &settings).unwrap().to_string();
        ShardResult::parse("part", text.as_bytes()).unwrap()
    };
    let merged = Merged::new(vec![result(2), result(1)], &settings).unwrap();
    assert_eq!(merged.tally().unwrap().cost().unwrap().to_string(), "1/3");
    assert_eq!(spec.shard(0, 2, &settings).unwrap_err().code(), "bad-shard");
}

#[test]
fn values_may_cross_threads_and_panics() {
    fn is_safe<T: Send + Sync + UnwindSafe + RefUnwindSafe>() {}
    is_safe::<(Spec, Builder, Model, Settings, Canceller, Error)>();
    is_safe::<(Answer, Solution, Choice, Checked, Count, Number)>();
}
