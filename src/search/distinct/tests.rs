//! Classes against brute force, on symmetric and nearly symmetric problems.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Symmetries;
use crate::control::Stop;
use crate::matrix::{Goal, OptionId, Problem};
use crate::search::symmetry::testing::{
    class_of, symmetric_problem, symmetries, with_identical_pieces,
};
use crate::search::testing::{
    GOALS, brute_force, larger_problem, random_settings, side_by_side, sorted,
};
use crate::search::{Cpu, Engine, Settings, with_optimum};

fn listed(
    found: &Symmetries,
    problem: &Problem,
    settings: &Settings,
    limit: Option<u64>,
) -> Vec<Vec<OptionId>> {
    let mut covers = Vec::new();
    let mut collect = |cover: &[OptionId]| {
        covers.push(cover.to_vec());
        ControlFlow::Continue(())
    };
    found.list(problem, settings, limit, &mut collect).unwrap();
    covers
}

#[test]
fn classes_agree_with_brute_force() {
    let mut telling = 0;
    for (seed, goal) in (0..400).zip(GOALS.into_iter().cycle()) {
        let problem = match seed % 7 {
            0 => side_by_side(seed, goal),
            1 | 2 => with_identical_pieces(seed, goal),
            _ => symmetric_problem(seed, goal),
        };
        let Some(elements) = symmetries(&problem, 200) else {
            continue;
        };
        let solutions = brute_force(&problem);
        let classes = |covers: &[Vec<OptionId>]| {
            sorted(covers.iter().map(|it| class_of(it, &elements)).collect())
        };
        let mut expected = classes(&solutions);
        expected.dedup();
        telling += usize::from((2..solutions.len()).contains(&expected.len()));
        let switched = Settings {
            engine: [
                Engine::Auto,
                Engine::Auto,
                Engine::Auto,
                Engine::Dlx,
                Engine::Learn,
            ][seed as usize % 5],
            ..random_settings(seed)
        };
        let found = Symmetries::of(&problem, &switched.control).unwrap();
        assert_eq!(found.order(), elements.len().into(), "seed {seed}");
        let Some(problem) = with_optimum(&problem, &switched).unwrap() else {
            continue;
        };
        for settings in [Settings::default(), switched] {
            let count = found.count(&problem, &settings);
            assert_eq!(count, Ok(expected.len().into()), "seed {seed}");
            let covers = listed(&found, &problem, &settings, None);
            assert!(
                covers.iter().all(|it| solutions.contains(it)),
                "seed {seed}"
            );
            assert_eq!(classes(&covers), expected, "seed {seed}");
            let elsewhere = Settings {
                threads: 4 - settings.threads,
                cpu: Cpu::Portable,
                ..settings
            };
            assert_eq!(
                listed(&found, &problem, &elsewhere, None),
                covers,
                "seed {seed}"
            );
            let mut first = classes(&listed(&found, &problem, &elsewhere, Some(3)));
            first.dedup();
            assert_eq!(first.len(), expected.len().min(3), "seed {seed}");
        }
    }
    assert!(telling > 60, "{telling}");
}

/// A count of a small group's classes is Burnside's, which shares no search with the list.
#[test]
fn the_count_is_the_length_of_the_list_on_larger_problems() {
    let mut compared = 0;
    for (seed, goal) in (0..120).zip([Goal::Any, Goal::Any, Goal::MinCost].into_iter().cycle()) {
        let mut problem = larger_problem(seed, goal);
        Arc::make_mut(&mut problem.matrix).set_costs(Vec::new());
        let settings = Settings::default();
        let Some(problem) = with_optimum(&problem, &settings).unwrap() else {
            continue;
        };
        let found = Symmetries::of(&problem, &settings.control).unwrap();
        let count = found.count(&problem, &settings).unwrap();
        if found.order() > 1u8.into() && (1..100).any(|few: u8| count == few.into()) {
            let covers = listed(&found, &problem, &random_settings(seed), None);
            assert_eq!(count, covers.len().into(), "seed {seed}");
            compared += 1;
        }
    }
    assert!(compared > 20, "{compared}");
}

#[test]
fn a_stopped_count_of_classes_claims_nothing() {
    let mut stopped = 0;
    for (seed, goal) in (0..200).zip(GOALS.into_iter().cycle()) {
        let settings = random_settings(seed);
        let Some(problem) = with_optimum(&symmetric_problem(seed, goal), &settings).unwrap() else {
            continue;
        };
        let found = Symmetries::of(&problem, &settings.control).unwrap();
        let count = found.count(&problem, &settings);
        settings.control.stop(Stop::Timeout);
        let again = found.count(&problem, &settings);
        assert!(again == count || again == Err(Stop::Timeout), "seed {seed}");
        stopped += usize::from(again.is_err());
    }
    assert!(stopped > 50, "{stopped}");
}
