//! Every engine, CPU level, thread count and switch against brute force.

mod long_runs;
mod structures;

use std::ops::ControlFlow;

use fastrand::Rng;

use rustc_hash::FxHashMap;

use super::testing::{
    GOALS, assert_solves, brute_force, connected, larger_problem, listed, random_problem,
    random_settings, side_by_side, sorted,
};
use super::{Batch, Cpu, Engine, Settings, count, optimise, sample};
use crate::control::Stop;
use crate::matrix::{Entry, Goal, Item, Literal, Matrix, Problem, Verifier};

const ENGINES: [Engine; 3] = [Engine::Auto, Engine::Dlx, Engine::Learn];

fn learning(seed: u64) -> Settings {
    Settings {
        engine: Engine::Learn,
        ..random_settings(seed)
    }
}

fn dancing_links() -> Settings {
    Settings {
        engine: Engine::Dlx,
        ..Settings::default()
    }
}

#[test]
fn every_engine_agrees_with_brute_force() {
    for (seed, goal) in (0..6000).zip(GOALS.into_iter().cycle()) {
        let problem = match seed % 7 {
            0 => connected(random_problem(seed, goal), seed),
            1 => side_by_side(seed, goal),
            _ => random_problem(seed, goal),
        };
        let expected = brute_force(&problem);
        for settings in [
            dancing_links(),
            learning(seed),
            Settings::default(),
            random_settings(seed),
        ] {
            assert_solves(&problem, &settings, &expected, seed);
        }
    }
}

#[test]
fn every_switch_agrees_with_dancing_links_on_larger_problems() {
    let mut compared = 0;
    for (seed, goal) in (0..1500).zip(
        [
            Goal::Any,
            Goal::MinCost,
            Goal::Any,
            Goal::MaxCost,
            Goal::Irredundant,
        ]
        .into_iter()
        .cycle(),
    ) {
        let problem = larger_problem(seed, goal);
        let expected = sorted(listed(&problem, &dancing_links(), Some(3000)));
        if expected.len() < 3000 {
            assert_solves(&problem, &random_settings(seed), &expected, seed);
            if seed % 3 == 0 {
                assert_solves(&problem, &learning(seed), &expected, seed);
            }
            compared += 1;
        }
    }
    assert!(compared > 1000, "{compared}");
}

#[test]
fn threads_and_cpu_levels_keep_the_order() {
    for (seed, goal) in (0..600).zip(
        [Goal::Any, Goal::MinCost, Goal::Any, Goal::Irredundant]
            .into_iter()
            .cycle(),
    ) {
        let problem = larger_problem(seed, goal);
        let settings = random_settings(seed);
        let answers = |threads, cpu| {
            let settings = Settings {
                threads,
                cpu,
                ..settings.clone()
            };
            (
                listed(&problem, &settings, Some(300)),
                goal.has_cost().then(|| optimise(&problem, &settings)),
            )
        };
        let expected = answers(1, Cpu::Portable);
        assert!(answers(2, Cpu::Avx2) == expected, "seed {seed}");
        assert!(answers(5, Cpu::Avx512) == expected, "seed {seed}");
    }
}

#[test]
fn a_batch_answers_each_problem_as_if_alone() {
    for seed in 0..600 {
        let mut problem = random_problem(seed, Goal::Any);
        let settings = random_settings(seed);
        let mut batch = Batch::default();
        let mut rng = Rng::with_seed(seed);
        problem.taken.clear();
        for _ in 0..4 {
            let mut covers = Vec::new();
            batch
                .list(&problem, &settings, None, &mut |cover| {
                    let _: () = covers.push(cover.to_vec());
                    ControlFlow::Continue(())
                })
                .unwrap();
            assert_eq!(
                batch.count(&problem, &settings),
                Ok(covers.len().into()),
                "seed {seed}"
            );
            assert_eq!(sorted(covers), brute_force(&problem), "seed {seed}");
            problem.given = (0..rng.u8(..3))
                .filter_map(|_| rng.choice(problem.matrix.options()))
                .collect();
        }
    }
}

#[test]
fn samples_are_uniform_and_repeatable() {
    let mut tried = 0;
    for (seed, goal) in (0..400).zip(
        [Goal::Any, Goal::Any, Goal::MinCost, Goal::Irredundant]
            .into_iter()
            .cycle(),
    ) {
        let problem = [random_problem, side_by_side][usize::from(seed % 3 == 0)](seed, goal);
        let covers = brute_force(&problem);
        if !(3..=30).contains(&covers.len()) {
            continue;
        }
        let draw = |threads| {
            let mut drawn = Vec::new();
            let settings = Settings {
                threads,
                ..random_settings(seed)
            };
            sample(
                &problem,
                &settings,
                200 * covers.len() as u64,
                &mut |cover| {
                    let _: () = drawn.push(cover.to_vec());
                    ControlFlow::Continue(())
                },
            )
            .unwrap();
            drawn
        };
        let drawn = draw(1);
        let mut times = FxHashMap::<_, f64>::default();
        assert_eq!(drawn, draw(3), "seed {seed}");
        drawn
            .into_iter()
            .for_each(|cover| *times.entry(cover).or_default() += 1.0);
        assert_eq!(
            sorted(times.keys().cloned().collect()),
            covers,
            "seed {seed}"
        );
        let chi_squared = times
            .values()
            .map(|times| (times - 200.0).powi(2) / 200.0)
            .sum::<f64>();
        let freedom = covers.len() as f64 - 1.0;
        assert!(
            chi_squared < freedom + 6.0 * (2.0 * freedom).sqrt() + 5.0,
            "seed {seed}: {chi_squared}"
        );
        tried += 1;
    }
    assert!(tried > 30, "{tried}");
}

#[test]
fn a_stopped_search_claims_nothing() {
    for (seed, goal) in (0..400).zip(GOALS.into_iter().cycle()) {
        let problem = random_problem(seed, goal);
        let settings = random_settings(seed);
        let expected = brute_force(&problem);
        settings.control.stop(Stop::Timeout);
        assert!(
            count(&problem, &settings).is_err()
                || count(&problem, &settings) == Ok(expected.len().into()),
            "seed {seed}"
        );
        if goal.has_cost() {
            let best = optimise(&problem, &settings);
            assert!(
                best.stop.is_some()
                    || best
                        .cover
                        .as_ref()
                        .map_or(expected.is_empty(), |cover| expected.contains(cover)),
                "seed {seed}"
            );
            assert!(
                best.cover
                    .is_none_or(|cover| Verifier::default().verify(&problem, &cover).is_ok()),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_start_changes_no_answer_and_is_kept_if_it_is_one() {
    let mut kept = 0;
    for (seed, goal) in (0..1500).zip(GOALS.into_iter().cycle()) {
        let problem = random_problem(seed, goal);
        let expected = brute_force(&problem);
        let mut rng = Rng::with_seed(seed);
        let solution = rng.choice(&expected).filter(|_| seed % 3 > 0);
        let literal = |option| Literal {
            option,
            chosen: solution.map_or(rng.bool(), |cover| cover.contains(&option)),
        };
        let settings = Settings {
            engine: ENGINES[seed as usize % 5 % 3],
            start: problem.matrix.options().map(literal).collect(),
            ..random_settings(seed)
        };
        assert_solves(&problem, &settings, &expected, seed);
        if solution.is_some() && goal != Goal::Irredundant {
            let first = match goal {
                Goal::Any => listed(&problem, &settings, Some(1)).pop(),
                _ => optimise(&problem, &settings).cover,
            };
            assert_eq!(first.as_ref(), solution, "seed {seed}");
            kept += 1;
        }
    }
    assert!(kept > 100, "{kept}");
}

/// Each would take hours, or gigabytes, if covers were drawn by listing them.
#[test]
fn ties_and_long_chains_are_sampled_without_listing() {
    for (goal, items, second_length) in [(Goal::MinCost, 60, 1), (Goal::Any, 20_000, 2)] {
        let mut matrix = Matrix::default();
        (0..items).for_each(|_| _ = matrix.add_item(Item::EXACTLY_ONCE));
        for (first, length) in (0..items).flat_map(|first| [(first, 1), (first, second_length)]) {
            matrix.add_option((first..items.min(first + length)).map(Entry::plain), 1);
        }
        let problem = Problem::new(matrix, goal);
        let mut drawn = Vec::new();
        let mut keep = |cover: &[u32]| {
            assert_eq!(Verifier::default().verify(&problem, cover), Ok(()));
            drawn.push(cover.to_vec());
            ControlFlow::Continue(())
        };
        sample(&problem, &Settings::default(), 2, &mut keep).unwrap();
        assert_ne!(drawn[0], drawn[1]);
    }
}

/// Small problems never fill more than a word of options or a vector of items.
#[test]
fn wide_matrices_agree_with_dancing_links() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut matrix = Matrix::default();
        let slots = rng.u32(3..5);
        let length = [2, 9, 20, 40, 100][rng.usize(..5)];
        let options = rng.u32(100..400);
        (0..slots * length).for_each(|_| _ = matrix.add_item(Item::EXACTLY_ONCE));
        let shared = Vec::from_iter((0..8).map(|_| matrix.add_item(Item::Secondary)));
        for _ in 0..slots * options {
            let first = length * rng.u32(..slots);
            let uses = rng
                .choose_multiple(shared.iter(), 6)
                .into_iter()
                .map(|&item| Entry::coloured(item, rng.u32(1..4)));
            matrix.add_option((first..first + length).map(Entry::plain).chain(uses), 1);
        }
        let problem = Problem::new(matrix, Goal::Any);
        let expected = count(&problem, &dancing_links());
        for cpu in [Cpu::Portable, Cpu::Avx2, Cpu::Avx512] {
            let mut settings = Settings {
                cpu,
                ..Settings::default()
            };
            settings.tuning.frontier = false;
            settings.tuning.presolve = false;
            assert_eq!(
                Ok(listed(&problem, &settings, None).len().into()),
                expected,
                "seed {seed}"
            );
            assert_eq!(count(&problem, &settings), expected, "seed {seed}");
        }
    }
}
