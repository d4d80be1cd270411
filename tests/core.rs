//! The library with no disk, no clock and no threads. These tests also run as WebAssembly.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use coverc::{
    Check, CheckFormat, CheckReport, Engine, Example, Format, Host, MemoryFiles, Printer, Settings,
    Spec, Status, Stop, Value, Wanted,
};

/// Has one thread, and a clock that moves a millisecond each time it is read.
#[derive(Default)]
struct Bare(AtomicU64);

impl Host for Bare {
    fn now(&self) -> Duration {
        Duration::from_millis(self.0.fetch_add(1, Ordering::Relaxed))
    }
}

fn bare() -> Settings {
    Settings::with_host(Bare::default())
}

fn example(name: &str) -> Spec {
    Spec::from_text(Example::named(name).unwrap().text()).files(MemoryFiles::new())
}

#[test]
fn every_question_is_answered_on_a_host_that_gives_no_threads() {
    let queens = example("queens").compile().unwrap();
    for settings in [
        Settings::new(),
        bare().threads(3),
        bare().engine(Engine::Dlx),
    ] {
        assert_eq!(queens.count(&settings).unwrap().to_u64(), Some(92));
        assert_eq!(queens.sample(5, &settings).flatten().count(), 5);
    }
    let all = |settings| Vec::from_iter(queens.solutions(&settings).map(Result::unwrap));
    assert_eq!(all(bare()).len(), 92);
    assert_eq!(all(bare()), all(Settings::new()));

    let tests = example("test-selection").compile().unwrap();
    let answer = tests.solve(&bare()).unwrap();
    assert_eq!(answer.status(), Status::Optimal);
    assert_eq!(answer.cost().unwrap().to_string(), "4.95");

    let three = example("queens").param("n", 3).compile().unwrap();
    assert!(three.explain(&Settings::new()).unwrap().is_some());
}

/// What a way of counting weights costs grows with the options, and must not wrap at 32 bits.
#[test]
fn weights_are_added_up_among_many_options() {
    let model = example("thermo-sudoku").compile().unwrap();
    assert_eq!(model.count(&bare()).unwrap().to_u64(), Some(1));
}

#[test]
fn a_list_that_never_ends_gives_its_first_solutions() {
    let model = example("dominoes").param("n", 12).compile().unwrap();
    assert_eq!(model.solutions(&bare()).take(9).flatten().count(), 9);
}

#[test]
fn the_hosts_clock_times_a_call_out_and_paces_its_progress() {
    let reports = Arc::new(AtomicU64::new(0));
    let heard = reports.clone();
    let settings = bare()
        .timeout(Duration::from_millis(400))
        .on_progress(move |_| _ = heard.fetch_add(1, Ordering::Relaxed));
    let model = example("queens").param("n", 24).compile().unwrap();
    assert_eq!(
        model.count(&settings).unwrap_err().stop(),
        Some(Stop::Timeout)
    );
    assert!(
        (2..=12).contains(&reports.load(Ordering::Relaxed)),
        "{reports:?}"
    );
}

#[test]
fn imports_loads_and_records_come_from_the_callers_files() {
    let files = MemoryFiles::new()
        .file("specs/s.cover", "import \"names.cover\"\nparam n = 1\nitem a exactly n\noption o[p] for p in names { a }")
        .file("specs/names.cover", "let names = [row.name for row in load(\"../data/staff.csv\")]")
        .file("data/staff.csv", "name\nAnn\nBob\nCy\n")
        .file("records", "1\n3\n");
    let spec = Spec::from_path("specs/s.cover").files(files.clone());
    let mut lines = Vec::new();
    let printer = Printer::new(Format::Line, &mut lines);
    let settings = bare().threads(2);
    let batch = spec.each("n", "records", &settings).unwrap();
    let summary = batch.solve(Wanted::All, &settings, printer, &mut |error| {
        panic!("{error}")
    });
    assert_eq!(summary.unwrap().records, 2);
    assert_eq!(String::from_utf8(lines).unwrap().lines().count(), 4);

    let error = Spec::from_path("data/staf.csv")
        .files(files)
        .compile()
        .unwrap_err();
    assert!(error.render(false).contains("did you mean `staff.csv`?"));
}

#[test]
fn claims_are_judged_and_pictures_drawn() {
    let mut report = CheckReport::new(CheckFormat::Sarif);
    let check = Check::new([
        example("sudoku"),
        Spec::from_text("item a\nexpect solvable"),
    ]);
    check
        .run(&bare(), &mut |checked| report.add(checked))
        .unwrap();
    assert_eq!(report.render().matches("\"ruleId\"").count(), 1);

    let answer = example("sudoku").compile().unwrap().solve(&bare()).unwrap();
    let render = |format| answer.solution().unwrap().render(format).unwrap();
    assert!(render(Format::Line).starts_with(b"534678912"));
    assert!(render(Format::Svg).starts_with(b"<svg"));
    assert!(render(Format::Xlsx).starts_with(b"PK"));
}

#[test]
fn a_typed_param_is_never_read_as_an_expression() {
    let spec = Spec::from_text("param names = [1]\nitem a\noption for p in names { a }");
    let names = vec![
        Value::from("1 + 1"),
        Value::Tuple(vec![2.into(), true.into()]),
    ];
    let model = spec.param_value("names", names.clone()).compile().unwrap();
    let indices = Vec::from_iter(model.options().map(|option| option.vars()[0].1.clone()));
    assert_eq!(indices, names);

    let rows = vec![
        vec![1, 2, 3, 4],
        vec![3, 4, 1, 2],
        vec![2, 1, 4, 3],
        vec![0; 4],
    ];
    let model = example("sudoku")
        .param_value("puzzle", rows)
        .compile()
        .unwrap();
    assert_eq!(model.count(&bare()).unwrap().to_u64(), Some(1));
}

#[test]
fn a_deep_expression_is_refused_and_does_not_overflow_the_stack() {
    let text = format!("let a = {}1{}", "(".repeat(5000), ")".repeat(5000));
    assert_eq!(
        Spec::from_text(text).compile().unwrap_err().code(),
        "too-deep"
    );
}
