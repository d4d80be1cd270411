use super::*;
use crate::control::{Control, MILLISECOND};
use crate::matrix::{Goal, Verifier};
use crate::search::circuit::tests::{all_pairs, circuit_of, random_gates};
use crate::search::testing::{GOALS, assert_solves, brute_force, listed, random_settings, sorted};
use crate::search::{Settings, count};

#[test]
fn it_reaches_the_optimum_of_small_problems() {
    let control = Control::default();
    let mut missed = 0;
    for seed in 0..200 {
        let problem = random_gates(seed, Goal::MinCost);
        let matrix = &*problem.matrix;
        let costs = Vec::from_iter(matrix.options().map(|option| matrix.cost(option)));
        let circuit = circuit_of(matrix).unwrap();
        let mut search = LocalSearch::with_costs(circuit, &costs, seed).unwrap();
        let mut best = None;
        while let Some(cover) = search.run(&mut Budget::new(MILLISECOND / 5, &control)) {
            assert_eq!(Verifier::default().verify(&problem, &cover), Ok(()));
            let cost = matrix.total_cost(&cover);
            assert!(best.is_none_or(|best| cost < best), "seed {seed}");
            search.bound_cost(*best.insert(cost) - 1);
        }
        let optimum = brute_force(&problem).pop();
        missed += usize::from(best != optimum.map(|cover| matrix.total_cost(&cover)));
    }
    assert!(missed < 10, "{missed} missed");
}

#[test]
fn every_goal_agrees_with_brute_force() {
    for seed in 0..200 {
        let problem = random_gates(seed, GOALS[seed as usize % GOALS.len()]);
        let mut settings = random_settings(seed);
        settings.tuning.local_search = true;
        assert_solves(&problem, &settings, &brute_force(&problem), seed);
    }
}

#[test]
fn tight_covers_are_the_same_on_any_number_of_threads() {
    let problem = all_pairs(7, &[2; 12], 2);
    let on = |threads| {
        let settings = Settings {
            threads,
            ..Settings::default()
        };
        listed(&problem, &settings, Some(3))
    };
    let covers = on(1);
    assert_eq!(covers, on(3));
    for cover in &covers {
        assert_eq!(Verifier::default().verify(&problem, cover), Ok(()));
    }
    let mut distinct = sorted(covers);
    distinct.dedup();
    assert_eq!(distinct.len(), 3);
}

#[test]
fn too_few_holes_end_a_list_and_a_count() {
    let problem = all_pairs(19, &[5, 4], 2);
    let settings = Settings::default();
    assert!(listed(&problem, &settings, Some(1)).is_empty());
    assert_eq!(count(&problem, &settings), Ok(0u8.into()));
}
