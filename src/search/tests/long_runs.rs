//! Saved states and shards, under every goal and engine.

use num_bigint::BigUint;

use super::ENGINES;
use crate::matrix::{Goal, Problem};
use crate::search::resumable::CountState;
use crate::search::shard::{Plan, Shard};
use crate::search::testing::{
    GOALS, brute_force, connected, larger_problem, listed, random_problem, random_settings,
    side_by_side, sorted,
};
use crate::search::{Engine, Settings, with_optimum};

fn settings(seed: u64) -> Settings {
    Settings {
        engine: ENGINES[seed as usize % 4 % 3],
        ..random_settings(seed)
    }
}

/// Small enough for brute force, and often with several components or a connection.
fn problems(count: u64) -> impl Iterator<Item = (u64, Problem)> {
    (0..count)
        .zip(GOALS.into_iter().cycle())
        .map(|(seed, goal)| match seed % 5 {
            0 => (seed, connected(random_problem(seed, goal), seed)),
            1 => (seed, random_problem(seed, goal)),
            _ => (seed, side_by_side(seed, goal)),
        })
}

/// Finishes a count, and then again from each state that it passed, with other settings.
fn finish_from_every_state(start: CountState, problem: &Problem, seed: u64) -> BigUint {
    let mut states = vec![start.clone()];
    let total = start
        .clone()
        .finish(problem, &settings(seed), &mut |state| states.push(state()));
    for (other, mut state) in (seed + 1..).zip(states).take(12) {
        assert!(state.fits(&problem.matrix), "seed {seed}");
        assert_eq!(
            state.finish(problem, &settings(other), &mut |_| {}),
            total,
            "seed {seed}"
        );
    }
    total.unwrap()
}

#[test]
fn every_saved_state_ends_in_the_count_of_brute_force() {
    let mut factored = 0;
    for (seed, problem) in problems(1200) {
        let start = CountState::start(&problem, &settings(seed)).unwrap();
        factored += usize::from(start.factors.len() > 1 && problem.goal == Goal::Irredundant);
        let total = finish_from_every_state(start, &problem, seed);
        assert_eq!(total, brute_force(&problem).len().into(), "seed {seed}");
    }
    assert!(factored > 3, "{factored}");
}

#[test]
fn every_saved_state_of_a_larger_count_ends_in_the_same_total() {
    let dancing_links = Settings {
        engine: Engine::Dlx,
        ..Settings::default()
    };
    let mut compared = 0;
    for seed in 0..150 {
        let problem = larger_problem(seed, Goal::Any);
        let expected = listed(&problem, &dancing_links, Some(3000)).len();
        if expected < 3000 {
            let start = CountState::start(&problem, &settings(seed)).unwrap();
            assert_eq!(
                finish_from_every_state(start, &problem, seed),
                expected.into(),
                "seed {seed}"
            );
            compared += 1;
        }
    }
    assert!(compared > 75, "{compared}");
}

#[test]
fn shards_share_out_the_solutions_of_brute_force() {
    for (seed, problem) in problems(800) {
        let expected = brute_force(&problem);
        let settings = settings(seed);
        let of = 1 + seed as usize % 3;
        let plan = Plan::new(&problem, of, None, &settings).unwrap();
        let known = with_optimum(&problem, &settings).unwrap();
        let mut total = BigUint::ZERO;
        let mut covers = Vec::new();
        let mut bests = Vec::new();
        for shard in (1..=of).map(|index| Shard { index, of }) {
            let (_, mut state) = Plan::to_count(&problem, shard, &settings).unwrap();
            total += state.finish(&problem, &settings, &mut |_| {}).unwrap();
            if let Some(known) = &known {
                plan.list(known, shard, &settings, None, &mut |_, cover| {
                    covers.push(cover.to_vec())
                })
                .unwrap();
            }
            if problem.goal.has_cost() {
                bests.extend(plan.best(&problem, shard, &settings).unwrap());
            }
        }
        assert_eq!(total, expected.len().into(), "seed {seed}");
        assert_eq!(sorted(covers), expected, "seed {seed}");
        let rank = |(_, cover): &&(usize, Vec<u32>)| {
            problem.goal.sign() * problem.matrix.total_cost(cover)
        };
        let best = bests.iter().min_by_key(rank);
        let is_right = best.map_or(expected.is_empty(), |(_, cover)| expected.contains(cover));
        assert!(is_right || !problem.goal.has_cost(), "seed {seed}");
    }
}
