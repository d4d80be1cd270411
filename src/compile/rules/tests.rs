//! The lowering against brute force, and the shapes that it promises.

use std::path::Path;

use num_rational::Rational64 as Ratio;

use super::testing::{Choice, RandomSpec};
use crate::compile::{Inputs, Referee, Spec};
use crate::control::Control;
use crate::matrix::{Item, OptionId, Problem, UNBOUNDED, Verifier};
use crate::model::Model;
use crate::query::Solver;
use crate::search::setting::Presence;
use crate::search::testing::{listed, random_settings};
use crate::search::{self, Engine, Settings};
use crate::source::SourceFile;
use crate::value::Number;

const ENGINES: [Engine; 3] = [Engine::Auto, Engine::Dlx, Engine::Learn];

/// How many random specs each test takes. `COVERC_SPECS` asks for more.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("COVERC_SPECS").map_or(400, |count| count.parse().unwrap())
}

fn compile(text: &str) -> Model {
    let inputs = Inputs::default();
    let spec = Spec::parse(SourceFile::new("spec", text), Path::new(""), &inputs);
    (spec.compile(&inputs)).unwrap_or_else(|failure| panic!("{text}\n{:?}", failure.diagnostics))
}

fn choice_of(model: &Model, cover: &[OptionId]) -> Choice {
    model.own(cover).iter().map(|option| 1 << option).sum()
}

/// The own options of each solution, in order and with any repeats.
fn choices(model: &Model, covers: &[Vec<OptionId>]) -> Vec<Choice> {
    let mut choices = Vec::from_iter(covers.iter().map(|cover| choice_of(model, cover)));
    choices.sort_unstable();
    choices
}

fn exact(values: Vec<Ratio>) -> Vec<Number> {
    let number = |value: Ratio| &Number::from(*value.numer()) / &Number::from(*value.denom());
    values.into_iter().map(number).collect()
}

/// The choices that meet the items and these of the rules.
fn covers(spec: &RandomSpec, is_kept: impl Fn(usize) -> bool) -> Vec<Choice> {
    let rules = (0..spec.rules.len()).filter(|&rule| is_kept(rule));
    let demands = Vec::from_iter(
        spec.basics
            .iter()
            .chain(rules.map(|rule| &spec.rules[rule])),
    );
    let meets_all = |&choice: &Choice| demands.iter().all(|demand| demand.at(choice));
    (0..1 << spec.options).filter(meets_all).collect()
}

fn solutions(spec: &RandomSpec) -> Vec<Choice> {
    let badness = |choice| {
        let values = spec.goal_values(choice).into_iter().zip(&spec.goals);
        Vec::from_iter(values.map(|(value, (is_max, _))| if *is_max { -value } else { value }))
    };
    let mut covers = covers(spec, |_| true);
    let best = covers.iter().map(|&choice| badness(choice)).min();
    covers.retain(|&choice| Some(badness(choice)) == best);
    covers
}

#[test]
fn every_engine_agrees_with_brute_force() {
    let mut solvable = 0;
    for seed in seeds() {
        let spec = RandomSpec::new(seed);
        let model = compile(&spec.text);
        let problem = &model.problem;
        let expected = solutions(&spec);
        solvable += u64::from(!expected.is_empty());
        for engine in ENGINES {
            let settings = Settings {
                engine,
                ..random_settings(seed)
            };
            let context = format!("seed {seed}, {engine:?}:\n{}", spec.text);
            assert_eq!(
                choices(&model, &listed(problem, &settings, None)),
                expected,
                "{context}"
            );
            assert_eq!(
                search::count(problem, &settings),
                Ok(expected.len().into()),
                "{context}"
            );
            if problem.goal.has_cost() {
                let best = search::optimise(problem, &settings).cover;
                let values = best.map(|cover| model.goal_values(problem.matrix.total_cost(&cover)));
                let optimum = expected
                    .first()
                    .map(|&choice| exact(spec.goal_values(choice)));
                assert_eq!(values, optimum, "{context}");
            }
        }
    }
    assert!(
        2 * solvable > seeds().end,
        "only {solvable} have a solution"
    );
}

#[test]
fn possible_options_and_clues_agree_with_brute_force() {
    for (seed, engine) in seeds().step_by(3).zip(ENGINES.into_iter().cycle()) {
        let spec = RandomSpec::new(seed);
        let model = compile(&spec.text);
        let expected = solutions(&spec);
        let settings = Settings {
            engine,
            ..random_settings(seed)
        };
        let context = format!("seed {seed}, {engine:?}:\n{}", spec.text);
        let possible = Solver::default().possible(&model, &settings).unwrap();
        let choice = |presence| choice_of(&model, &Vec::from_iter(possible.options(presence)));
        let [always, sometimes] = [Presence::Always, Presence::Sometimes].map(choice);
        let shared = expected.iter().copied().reduce(|a, b| a & b);
        let seen = expected.iter().fold(0, |a, b| a | b);
        assert_eq!(always, shared.unwrap_or(0), "{context}");
        assert_eq!(always | sometimes, seen, "{context}");

        let clues = Solver::default().clues(&model, &settings).unwrap();
        let solution = clues.solution.map(|it| choice_of(&model, &it.options));
        assert_eq!(solution.is_some(), !expected.is_empty(), "{context}");
        if let Some(solution) = solution.filter(|_| model.problem.given.is_empty()) {
            let left = |clues: Choice| expected.iter().filter(move |&it| it & clues == clues);
            let all = choice_of(&model, &clues.options);
            assert!(left(all).eq([&solution]), "{context}");
            let is_needed = |clue: &OptionId| left(all ^ 1 << clue).count() > 1;
            assert!(clues.options.iter().all(is_needed), "{context}");
        }
    }
}

/// Not only the best: a search that is cut short prints a cover with its goals.
#[test]
fn each_cover_has_one_set_of_helpers_and_its_true_cost() {
    for seed in seeds() {
        let spec = RandomSpec::new(seed);
        let model = compile(&spec.text);
        let context = format!("seed {seed}:\n{}", spec.text);
        let any = Problem {
            goal: crate::matrix::Goal::Any,
            ..model.problem.clone()
        };
        let found = listed(&any, &Settings::default(), None);
        assert_eq!(
            choices(&model, &found),
            covers(&spec, |_| true),
            "{context}"
        );
        let mut referee = Referee::new(&model);
        for cover in found.iter().take(20) {
            assert_eq!(Verifier::default().verify(&any, cover), Ok(()), "{context}");
            let goals = referee.assess(cover).map(|assessment| assessment.goals);
            assert_eq!(
                goals,
                Ok(exact(spec.goal_values(choice_of(&model, cover)))),
                "{context}"
            );
        }
    }
}

#[test]
fn the_referee_finds_just_the_rules_that_a_choice_breaks() {
    for seed in seeds() {
        let spec = RandomSpec::new(seed);
        let model = compile(&spec.text);
        let choice = fastrand::Rng::with_seed(seed).u32(..1 << spec.options);
        let chosen = Vec::from_iter((0..Choice::BITS).filter(|option| choice >> option & 1 == 1));
        let broken = Referee::new(&model).broken_rules(&chosen).unwrap();
        let broken = Vec::from_iter(broken.iter().map(|rule| place_of(&spec, rule.span.start)));
        let expected = (0..spec.rules.len()).filter(|&rule| !spec.rules[rule].at(choice));
        assert_eq!(
            broken,
            Vec::from_iter(expected),
            "seed {seed}:\n{}",
            spec.text
        );
    }
}

/// Which of the spec's `require`s starts at this offset.
fn place_of(spec: &RandomSpec, offset: u32) -> usize {
    spec.text[..offset as usize].matches("require").count()
}

#[test]
fn a_separable_rule_can_be_dropped_alone() {
    let mut dropped_items = 0;
    for seed in seeds() {
        let spec = RandomSpec::new(seed);
        let whole = compile(&spec.text);
        let model = whole.separable(&Control::default()).unwrap();
        let mut matrix = (*model.problem.matrix).clone();
        if !whole.has_rules() || !matrix.connections().is_empty() {
            continue;
        }
        let dropped = seed as usize % spec.rules.len().max(1);
        for item in 0..matrix.item_count() as u32 {
            let place = model
                .rule_of(item)
                .map(|rule| place_of(&spec, model.rule(rule).span.start));
            if place == Some(dropped) {
                matrix.set_item(
                    item,
                    Item::Primary {
                        min: 0,
                        max: UNBOUNDED,
                    },
                );
                dropped_items += 1;
            }
        }
        let relaxed = Problem {
            matrix: matrix.into(),
            ..model.problem.clone()
        };
        let mut found = choices(&model, &listed(&relaxed, &Settings::default(), None));
        found.dedup();
        assert_eq!(
            found,
            covers(&spec, |rule| rule != dropped),
            "seed {seed}:\n{}",
            spec.text
        );
    }
    assert!(dropped_items > seeds().end / 4);
}

#[test]
fn rules_take_no_needless_item_or_helper() {
    let options = "
        item one[0..1]
        item some[0..2] at most 1
        option d[k, v] for k in 0..1, v in 1..4 { one[k] }
        option w[k, s] for k in 0..2, s in 1..3 { some[k] }
        item spare[0..9] at most 1
        option x[k] for k in 0..9 { spare[k] }
        let digit(k) = sum(v for v in 1..4 where d[k, v])
    ";
    for (rules, items, helpers) in [
        ("require count(x[_]) in 2..5", 1, 0),
        ("require count(x[_]) >= 2 and count(x[_]) <= 5", 1, 0),
        ("require sum(k / 2 for k in 0..9 where x[k]) <= 7.5", 1, 0),
        ("require count(not c for c in x[_]) >= 3", 1, 0),
        ("require abs(count(x[_]) - 5) <= 2", 1, 0),
        ("require x[0] or x[1] or x[k] for k in 2..3", 2, 0),
        ("require not all(x[0..3])", 1, 0),
        ("require not any(x[0..3])", 1, 0),
        ("require x[0] != x[1]", 1, 0),
        ("require not any(w[1, _]) where x[0]", 1, 0),
        ("require count(x[1..9]) <= 3 where x[0]", 1, 0),
        ("require count(any(w[k, _]) for k in 0..2) <= 1", 1, 0),
        ("require digit(0) < digit(1)", 4, 0),
        ("require digit(0) + digit(1) == 5", 1, 0),
        ("require max(count(x[0..4]), count(x[5..9])) <= 2", 2, 0),
        ("require count(x[0..3]) in [0, 2]", 1, 1),
        ("require x[1] where x[0]", 2, 1),
        ("penalty 2 where any(w[0, _])", 0, 0),
        ("penalty abs(digit(0) - 2)", 1, 1),
        (
            "penalty 1 where x[0] and x[1]\npenalty 2 where x[1] and x[0]",
            4,
            2,
        ),
        (
            "penalty abs(count(x[0..3]) - 1) + max(0, count(x[0..3]) - 2)",
            2,
            5,
        ),
        (
            "goal min max(sum(1000 + k for k in r..r + 4 where x[k]) for r in [0, 5])",
            8,
            18,
        ),
    ] {
        let model = compile(&format!("{options}\n{rules}"));
        let matrix = &model.problem.matrix;
        let added_items = matrix.item_count() - model.own_items();
        let added_options = matrix.option_count() - model.own_options();
        assert!(
            added_items <= items && added_options <= helpers,
            "{rules}: {added_items} items and {added_options} helpers"
        );
    }
}

const TWO_FAMILIES: &str = r#"
    option x[k, s] for k in 0..7, s in ["a"]
    option y[s] for s in ["a", "b"]
    let both(k, ss) = all(x[k, s] for s in ss)
"#;

/// The choices that a rule allows.
fn allowed(rule: &str) -> Vec<Choice> {
    let model = compile(&format!("{TWO_FAMILIES}\nrequire {rule}"));
    choices(&model, &listed(&model.problem, &Settings::default(), None))
}

/// A long loop may be run once with a blank, and a list that is written out never is.
#[test]
fn a_loop_says_what_its_elements_say() {
    let bodies = [
        r#"x[@, "a"] and not y["a"]"#,
        r#"both(@, ["a"]) != x[3, "a"]"#,
        r#"x[(@, "a")] and x[3, "a"] or y["b"]"#,
        r#"if x[@, "a"] then y["a"] else x[7, "a"]"#,
        r#"x[@, "a"] and any(s == "b" for s in ["a", "b"]) and @ != none"#,
        r#"all(y[s] for s in ["a", "b"] where x[@, "a"])"#,
        r#"x[@, "a"] != x[(@ + 1) % 8, "a"]"#,
        r#"@ == 4 or any(x[@, _])"#,
        r#"count([x[@, "a"], y["a"], y["b"]]) == 2"#,
    ];
    for (body, form) in bodies.into_iter().zip(
        ["any(#)", "count(#) == 3", "not all(#)"]
            .into_iter()
            .cycle(),
    ) {
        let elements = Vec::from_iter((0..8).map(|k| body.replace('@', &k.to_string())));
        let written = allowed(&form.replace('#', &format!("[{}]", elements.join(", "))));
        let looped = format!("({}) for k in 0..7", body.replace('@', "k"));
        assert_eq!(allowed(&form.replace('#', &looped)), written, "{body}");
    }
    let guarded = r#"count(t for k in 0..7 where x[k, "a"] for t in [true, false, true]) == 4"#;
    assert_eq!(allowed(guarded), allowed("count(x[_, _]) == 2"));
    let mixed = r#"count(t for k in 0..7 for t in [true, x[k, "a"]]) == 10"#;
    assert_eq!(allowed(mixed), allowed("count(x[_, _]) == 2"));
}

#[test]
fn a_long_loop_still_names_the_element_that_fails() {
    let inputs = Inputs::default();
    let text = format!("{TWO_FAMILIES}\nrequire any(both(k, [\"a\"]) and false for k in 0..9)");
    let spec = Spec::parse(SourceFile::new("spec", text), Path::new(""), &inputs);
    let error = &spec.compile(&inputs).unwrap_err().diagnostics[0];
    assert_eq!(error.code, "unknown-option");
    assert!(error.notes[0].contains("k = 8"), "{:?}", error.notes);
}
