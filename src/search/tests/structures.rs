//! Problems with the structure that some part of the optimiser looks for.

use fastrand::Rng;

use super::dancing_links;
use crate::matrix::{Cost, Entry, Goal, Item, Matrix, Problem, Rank, UNBOUNDED};
use crate::search::testing::{assert_solves, brute_force, random_problem, random_settings};
use crate::search::{Settings, optimise};

fn assignment(rng: &mut Rng, sides: [u32; 2], goal: Goal) -> Problem {
    let mut matrix = Matrix::default();
    for _ in 0..sides[0] + sides[1] {
        let min = rng.u64(0..3);
        let max = [min.max(1), min + 1, UNBOUNDED][rng.usize(..3)];
        matrix.add_item(Item::Primary { min, max });
    }
    for left in 0..sides[0] {
        for right in sides[0]..sides[0] + sides[1] {
            let shapes: [&[u32]; 4] = [&[left, right], &[right, left], &[left], &[right]];
            let items = shapes[rng.usize(..6) % 4];
            matrix.add_option(items.iter().copied().map(Entry::plain), rng.i128(-9..20));
        }
    }
    Problem::new(matrix, goal)
}

#[test]
fn assignments_have_the_optimum_of_dancing_links() {
    let mut solvable = 0;
    for (seed, goal) in (0..400).zip([Goal::MinCost, Goal::MaxCost].into_iter().cycle()) {
        let mut rng = Rng::with_seed(seed);
        let sides = [rng.u32(1..5), rng.u32(2..6)];
        let problem = assignment(&mut rng, sides, goal);
        let expected = optimise(&problem, &dancing_links()).bound;
        assert_eq!(
            optimise(&problem, &random_settings(seed)).bound,
            expected,
            "seed {seed}"
        );
        solvable += usize::from(expected.is_some());
    }
    assert!(solvable > 200, "{solvable}");
}

#[test]
fn a_large_assignment_is_proved_without_branching() {
    for seed in 0..10 {
        let problem = assignment(&mut Rng::with_seed(seed), [60, 50], Goal::MaxCost);
        let settings = Settings::default();
        let best = optimise(&problem, &settings);
        assert_eq!(settings.control.progress().nodes, 0, "seed {seed}");
        let mut without = Settings::default();
        without.tuning.flow = false;
        assert_eq!(
            best.bound,
            optimise(&problem, &without).bound,
            "seed {seed}"
        );
        assert_eq!(
            best.bound,
            best.cover.map(|cover| problem.matrix.total_cost(&cover))
        );
    }
}

#[test]
fn ranked_goals_have_the_best_covers_of_their_combined_cost() {
    for (seed, goal) in (0..800).zip([Goal::MinCost, Goal::MaxCost].into_iter().cycle()) {
        let mut rng = Rng::with_seed(seed);
        let mut problem = random_problem(seed, goal);
        let matrix = std::sync::Arc::make_mut(&mut problem.matrix);
        // One more option, which is in every cover, carries the constants.
        let item = matrix.add_item(Item::EXACTLY_ONCE);
        let carrier = matrix.add_option([Entry::plain(item)], 0) as usize;
        let mut totals = vec![0; matrix.option_count()];
        let mut ranks = Vec::new();
        let mut multiplier = 1;
        for _ in 0..rng.u8(2..4) {
            let costs = Vec::from_iter(matrix.options().map(|_| rng.i128(-2..3)));
            let constant = -costs.iter().map(|&cost| cost.min(0)).sum::<Cost>();
            totals
                .iter_mut()
                .zip(&costs)
                .for_each(|(total, cost)| *total += goal.sign() * multiplier * cost);
            totals[carrier] += goal.sign() * multiplier * constant;
            let range = costs.iter().map(|cost| cost.abs()).sum::<Cost>();
            ranks.insert(
                0,
                Rank {
                    multiplier,
                    constant,
                    costs,
                },
            );
            multiplier *= range + 1;
        }
        matrix.set_costs(totals);
        matrix.set_ranks(ranks);
        assert_solves(
            &problem,
            &random_settings(seed),
            &brute_force(&problem),
            seed,
        );
    }
}
