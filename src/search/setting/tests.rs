//! Each of the setter's questions against brute force, on every engine and goal.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::clues::Puzzle;
use super::{Presence, Role, list_varied, optimise_varied, presences, set_puzzle};
use crate::control::Stop;
use crate::matrix::{Goal, OptionId, Problem};
use crate::search::solutions::Cover;
use crate::search::testing::{
    GOALS, brute_force, connected, larger_problem, listed, random_problem, random_settings,
    side_by_side, sorted,
};
use crate::search::{Batch, Cpu, Engine, Settings, with_optimum};

/// Problems with their optimum and their solutions, of which each has some.
fn solvable(seeds: u64) -> impl Iterator<Item = (u64, Problem, Vec<Cover>)> {
    let seeds = (0..seeds).zip(GOALS.into_iter().cycle());
    seeds.filter_map(|(seed, goal)| {
        let mut problem = match seed % 7 {
            0 if goal != Goal::Irredundant => connected(random_problem(seed, goal), seed),
            1 => side_by_side(seed, goal),
            _ => random_problem(seed, goal),
        };
        problem.taken.clear();
        let solutions = brute_force(&problem);
        let cost = problem.matrix.total_cost(solutions.first()?);
        problem.optimum = goal.has_cost().then_some(cost);
        Some((seed, problem, solutions))
    })
}

fn every_engine(seed: u64) -> [Settings; 4] {
    let on = |engine| Settings {
        engine,
        ..random_settings(seed)
    };
    let usual = Settings {
        seed,
        ..Settings::default()
    };
    [usual, on(Engine::Auto), on(Engine::Learn), on(Engine::Dlx)]
}

fn presences_among(solutions: &[Cover], problem: &Problem) -> Vec<Presence> {
    let presence = |option| match solutions.iter().filter(|it| it.contains(&option)).count() {
        0 => Presence::Never,
        count if count == solutions.len() => Presence::Always,
        _ => Presence::Sometimes,
    };
    problem.matrix.options().map(presence).collect()
}

fn assert_presences(problem: &Problem, solutions: &[Cover], settings: &Settings) {
    let seed = settings.seed;
    let known = &solutions[seed as usize % solutions.len()];
    let mut found = vec![Presence::Undecided; problem.matrix.option_count()];
    let mut visits = 0;
    let mut visit = |cover: &[OptionId]| {
        assert!(solutions.iter().any(|it| it == cover), "seed {seed}");
        visits += 1;
        ControlFlow::Continue(())
    };
    let batch = &mut Batch::default();
    presences(problem, known, settings, batch, &mut found, &mut visit).unwrap();
    assert_eq!(found, presences_among(solutions, problem), "seed {seed}");
    assert!(visits <= found.len(), "seed {seed}");
}

fn puzzle(problem: &Problem, solution: &Cover, settings: &Settings) -> Result<Puzzle, Stop> {
    let role = |option| match problem.matrix.has_primary_item(option) {
        true if option % 3 == 0 => Role::Hidden,
        true => Role::Shown,
        false => Role::Idle,
    };
    let batch = &mut Batch::default();
    set_puzzle(problem, solution.clone(), &role, settings, batch)
}

fn varied(problem: &Problem, settings: &Settings, limit: u64) -> Vec<Cover> {
    let mut covers = Vec::new();
    let mut keep = |cover: &[OptionId]| {
        covers.push(cover.to_vec());
        ControlFlow::Continue(())
    };
    list_varied(problem, settings, limit, &mut keep).unwrap();
    covers
}

#[test]
fn presences_agree_with_brute_force() {
    for (seed, problem, solutions) in solvable(600) {
        for settings in every_engine(seed) {
            assert_presences(&problem, &solutions, &settings);
        }
    }
}

#[test]
fn presences_agree_with_listing_on_larger_problems() {
    let mut compared = 0;
    for (seed, goal) in (0..120).zip(GOALS.into_iter().cycle()) {
        let settings = random_settings(seed);
        let Ok(Some(problem)) = with_optimum(&larger_problem(seed, goal), &settings) else {
            continue;
        };
        let solutions = listed(&problem, &Settings::default(), Some(500));
        if (1..500).contains(&solutions.len()) {
            assert_presences(&problem, &solutions, &settings);
            compared += 1;
        }
    }
    assert!(compared > 30, "{compared}");
}

#[test]
fn clues_leave_one_solution_and_each_is_needed() {
    let mut needed = 0;
    for (seed, problem, solutions) in solvable(500) {
        let start = &solutions[seed as usize % solutions.len()];
        let [first, others @ ..] =
            every_engine(seed).map(|it| puzzle(&problem, start, &it).unwrap());
        for other in others {
            assert_eq!(other.problem, first.problem, "seed {seed}");
        }
        let clues = &first.problem.given;
        let solutions_with = |given: Vec<OptionId>| {
            brute_force(&Problem {
                given,
                optimum: None,
                ..problem.clone()
            })
        };
        let only = [first.solution.clone()];
        assert_eq!(solutions_with(clues.clone()), only, "seed {seed}");
        for clue in clues {
            let others = |options: &[OptionId]| {
                Vec::from_iter(options.iter().copied().filter(|other| other != clue))
            };
            let same = match problem.matrix.has_primary_item(*clue) {
                true => first.solution.clone(),
                false => others(&first.solution),
            };
            assert_ne!(solutions_with(others(clues)), [same], "seed {seed}");
            needed += 1;
        }
        let adds_nothing = clues.iter().all(|clue| problem.given.contains(clue));
        assert!(adds_nothing || solutions.len() > 1, "seed {seed}");
    }
    assert!(needed > 120, "{needed}");
}

#[test]
fn varied_lists_hold_each_solution_once() {
    for (seed, problem, solutions) in solvable(160) {
        for settings in every_engine(seed) {
            let all = varied(&problem, &settings, u64::MAX);
            assert_eq!(sorted(all), solutions, "seed {seed}");
            let some = BTreeSet::from_iter(varied(&problem, &settings, 3));
            assert_eq!(some.len(), solutions.len().min(3), "seed {seed}");
            if problem.goal.has_cost() {
                let mut open = problem.clone();
                open.optimum = None;
                let best = optimise_varied(&open, &settings);
                assert_eq!(best.bound, problem.optimum, "seed {seed}");
                assert!(solutions.contains(&best.cover.unwrap()), "seed {seed}");
            }
        }
    }
}

#[test]
fn some_seed_gives_each_solution() {
    let few = solvable(160).filter(|(.., solutions)| (2..=4).contains(&solutions.len()));
    for (seed, problem, solutions) in few {
        let mut missed = solutions;
        for seed in 0..300 {
            let settings = Settings {
                seed,
                ..Settings::default()
            };
            let drawn = varied(&problem, &settings, 1);
            missed.retain(|cover| !drawn.contains(cover));
            if missed.is_empty() {
                break;
            }
        }
        assert!(missed.is_empty(), "seed {seed}: {missed:?}");
    }
}

#[test]
fn threads_and_cpu_levels_change_no_draw() {
    for (seed, goal) in (0..40).zip(GOALS.into_iter().cycle()) {
        let settings = random_settings(seed);
        let Ok(Some(problem)) = with_optimum(&larger_problem(seed, goal), &settings) else {
            continue;
        };
        let draws = |threads, cpu| {
            let mut settings = settings.clone();
            settings.threads = threads;
            settings.cpu = cpu;
            varied(&problem, &settings, 4)
        };
        assert_eq!(
            draws(1, Cpu::Portable),
            draws(3, Cpu::Avx512),
            "seed {seed}"
        );
    }
}

#[test]
fn a_stopped_run_claims_only_what_is_true() {
    for (seed, problem, solutions) in solvable(200) {
        let settings = random_settings(seed);
        let expected = presences_among(&solutions, &problem);
        let mut found = vec![Presence::Undecided; expected.len()];
        let mut stop = |_: &[OptionId]| {
            settings.control.stop(Stop::Timeout);
            ControlFlow::Continue(())
        };
        let batch = &mut Batch::default();
        let known = &solutions[0];
        let ended = presences(&problem, known, &settings, batch, &mut found, &mut stop);
        for (found, expected) in found.into_iter().zip(expected) {
            let is_excused = found == Presence::Undecided && ended.is_err();
            assert!(found == expected || is_excused, "seed {seed}");
        }
        if let Ok(mut puzzle) = puzzle(&problem, known, &settings) {
            puzzle.problem.optimum = None;
            let only = [puzzle.solution];
            assert_eq!(brute_force(&puzzle.problem), only, "seed {seed}");
        }
    }
}
