//! Groups, forms and conjugacy classes against brute force, and against known orders.

use std::collections::BTreeSet;

use fastrand::Rng;
use num_bigint::BigUint;

use super::testing::{class_of, symmetric_problem, symmetries, with_identical_pieces};
use super::{Branch, Conjugacy, Graph, Group, Images, Purpose, branches, by_subsets, canonical};
use crate::control::{Budget, Control};
use crate::matrix::{Entry, Goal, Item, Matrix, Problem};
use crate::search::enumerate::Task;
use crate::search::presolve::Reduction;
use crate::search::testing::{assert_solves, brute_force, random_settings, sorted};

fn graph_and_group(problem: &Problem, budget: &mut Budget) -> (Graph, Group) {
    let graph = Graph::of_problem(problem, budget);
    let group = Group::of(&graph, budget).expect("the budget suffices");
    (graph, group)
}

fn commute(one: &Images, other: &Images) -> bool {
    (one.iter().zip(other)).all(|(&a, &b)| other[a as usize] == one[b as usize])
}

#[test]
fn groups_forms_and_classes_agree_with_brute_force() {
    let control = Control::default();
    let budget = &mut Budget::unlimited(&control);
    let mut symmetric = 0;
    for seed in 0..400 {
        let problem = symmetric_problem(seed, Goal::Any);
        let Some(expected) = symmetries(&problem, 200) else {
            continue;
        };
        symmetric += usize::from(expected.len() > 2);
        let (graph, group) = graph_and_group(&problem, budget);
        assert_eq!(group.order(), expected.len().into(), "seed {seed}");
        let elements = group.elements(graph.option_count);
        assert_eq!(sorted(elements), sorted(expected.clone()), "seed {seed}");

        let mut rng = Rng::with_seed(seed);
        let size = rng.usize(1..5);
        let sets = [(); 8].map(|()| rng.choose_multiple(problem.matrix.options(), size));
        let forms = (sets.each_ref()).map(|set| canonical(&graph, set, budget).unwrap().0);
        let classes = sets.each_ref().map(|set| class_of(set, &expected));
        for (one, other) in (0..sets.len()).flat_map(|one| (0..one).map(move |it| (one, it))) {
            let is_alike = classes[one] == classes[other];
            assert_eq!(forms[one] == forms[other], is_alike, "seed {seed}");
        }

        let mut conjugacy = Conjugacy::new(&graph, &group);
        while !conjugacy.is_complete() {
            conjugacy.draw(budget).unwrap();
        }
        let centraliser = |one| expected.iter().filter(|it| commute(one, it)).count();
        let pairs: usize = expected.iter().map(centraliser).sum();
        assert_eq!(
            conjugacy.classes.len(),
            pairs / expected.len(),
            "seed {seed}"
        );
    }
    assert!(symmetric > 100, "{symmetric}");
}

fn factorial(n: u32) -> BigUint {
    (1..=n).product()
}

fn problem_of(rows: impl IntoIterator<Item = Vec<u32>>) -> Problem {
    let mut matrix = Matrix::default();
    for row in rows {
        while row.iter().any(|&item| item as usize >= matrix.item_count()) {
            matrix.add_item(Item::AT_LEAST_ONCE);
        }
        matrix.add_option(row.into_iter().map(Entry::plain), 1);
    }
    Problem::new(matrix, Goal::Any)
}

/// The edges of a graph on a torus of side 4, which joins each point to those so far away.
fn torus(copy: u32, steps: &[(u32, u32)]) -> Vec<Vec<u32>> {
    let point = |row: u32, column: u32| 16 * copy + row % 4 * 4 + column % 4;
    let edge = |at, (down, across)| vec![point(at / 4, at), point(at / 4 + down, at + across)];
    let edges = (0..16).flat_map(|at| steps.iter().map(move |&step| edge(at, step)));
    edges.filter(|edge| edge[0] < edge[1]).collect()
}

#[test]
fn large_groups_have_their_known_orders_within_little_work() {
    let twins = (0..3000).map(|_| vec![0]);
    let triangle =
        |at: u32| [[0, 1], [1, 2], [0, 2]].map(|it| vec![3 * at + it[0], 3 * at + it[1]]);
    let rooks = (0..400).map(|at| vec![at / 20, 20 + at % 20]);
    // The lines of the projective plane of order 11, from a difference set.
    let differences = [0, 1, 3, 12, 20, 34, 38, 81, 88, 94, 104, 109];
    let plane = (0..133).map(|shift| differences.map(|it| (it + shift) % 133).to_vec());
    // Refinement cannot tell the rook's graph from Shrikhande's.
    let rook = [(0, 1), (0, 2), (0, 3), (1, 0), (2, 0), (3, 0)];
    let shrikhande = [(0, 1), (0, 3), (1, 0), (3, 0), (1, 1), (3, 3)];
    let lookalikes = (0..8).flat_map(|at| torus(at, [&rook, &shrikhande][at as usize % 2]));
    for (problem, order) in [
        (problem_of(twins), factorial(3000)),
        (
            problem_of((0..1000).flat_map(triangle)),
            factorial(1000) * BigUint::from(6u8).pow(1000),
        ),
        (problem_of(rooks), factorial(20).pow(2) * 2u8),
        (problem_of(plane), 212_427_600u32.into()),
        (
            problem_of(lookalikes),
            BigUint::from(1152u32 * 192).pow(4) * factorial(4).pow(2),
        ),
    ] {
        let control = Control::default();
        let mut budget = Budget::new(300_000_000, &control);
        assert_eq!(graph_and_group(&problem, &mut budget).1.order(), order);
    }
}

#[test]
fn searches_that_use_symmetry_agree_with_brute_force() {
    for (seed, goal) in (0..450).zip(
        [Goal::Any, Goal::MinCost, Goal::MaxCost]
            .into_iter()
            .cycle(),
    ) {
        let problem = match seed % 5 {
            0 => with_identical_pieces(seed, goal),
            _ => symmetric_problem(seed, goal),
        };
        let mut settings = random_settings(seed);
        settings.tuning.symmetry = true;
        assert_solves(&problem, &settings, &brute_force(&problem), seed);
    }
}

fn agrees(cover: &[u32], taken: &[u32], left: &[u32]) -> bool {
    let has = |option| cover.contains(option);
    taken.iter().all(has) && !left.iter().any(has)
}

#[test]
fn branches_hold_each_cover_once_and_a_cheapest_one() {
    let control = Control::default();
    let mut folded = 0;
    for seed in 0..600 {
        let Some(rest) = Reduction::new(&symmetric_problem(seed, Goal::Any)) else {
            continue;
        };
        let problem = Problem::new(rest.inner, Goal::Any);
        let covers = brute_force(&problem);
        let fold = |purpose| {
            let mut budget = Budget::new(20_000 << (seed % 8), &control);
            branches(&problem.matrix, purpose, f64::INFINITY, &mut budget)
        };
        let holds = |branch: &Branch, cover: &[u32]| agrees(cover, &branch.taken, &branch.left);
        if let Some(branches) = fold(Purpose::Listing {
            has_costs: seed % 2 == 0,
        }) {
            let mut images = Vec::new();
            for branch in &branches {
                for cover in covers.iter().filter(|cover| holds(branch, cover)) {
                    let _ = branch.each_image::<()>(cover, &mut |image| {
                        images.push(image.to_vec());
                        Ok(())
                    });
                }
            }
            images.iter_mut().for_each(|image| image.sort_unstable());
            assert_eq!(sorted(images), covers, "seed {seed}");
            folded += 1;
        }
        for plan in by_subsets(&problem.matrix, 2, &mut Budget::unlimited(&control)) {
            let count = |task: &Task| {
                let (taken, left) = task.options();
                let held = covers.iter().filter(|cover| agrees(cover, &taken, &left));
                task.times as usize * held.count()
            };
            assert_eq!(
                plan.iter().map(count).sum::<usize>(),
                covers.len(),
                "seed {seed}"
            );
        }
        let takes_most = seed % 3 == 0;
        if let Some(branches) = fold(Purpose::Optimising { takes_most }) {
            let cost = |cover: &Vec<u32>| problem.matrix.total_cost(cover);
            let kept = covers
                .iter()
                .filter(|cover| branches.iter().any(|it| holds(it, cover)));
            let all = BTreeSet::from_iter(covers.iter().map(cost));
            assert_eq!(BTreeSet::from_iter(kept.map(cost)), all, "seed {seed}");
        }
    }
    assert!(folded > 150, "{folded}");
}
