//! Small problems that really have blocks, against brute force.

use std::sync::Arc;

use fastrand::Rng;

use super::diagram::Diagram;
use super::master::Master;
use super::model::{Compiler, Model};
use super::plan::Plan;
use super::proof::Proof;
use crate::control::{Budget, Control};
use crate::matrix::{Entry, Goal, Item, Matrix, OptionId, Problem, UNBOUNDED};
use crate::search::linear::{Conflict, Encoding};
use crate::search::optimise::certificate::Scale;
use crate::search::testing::{assert_solves, brute_force, random_settings};

/// A matrix written row by row.
#[derive(Default)]
struct Rows {
    matrix: Matrix,
    options: Vec<(Vec<Entry>, i128)>,
}

impl Rows {
    fn option(&mut self, cost: i128) -> usize {
        self.options.push((Vec::new(), cost));
        self.options.len() - 1
    }

    fn add(&mut self, min: u64, max: u64, entries: impl IntoIterator<Item = (usize, u64)>) {
        let item = self.matrix.add_item(Item::Primary { min, max });
        for (option, weight) in entries {
            self.options[option].0.push(Entry::weighted(item, weight));
        }
    }

    /// Declares the options in any order.
    fn shuffled(mut self, goal: Goal, rng: &mut Rng) -> Problem {
        rng.shuffle(&mut self.options);
        for (entries, cost) in self.options {
            self.matrix.add_option(entries, goal.sign() * cost);
        }
        Problem::new(self.matrix, goal)
    }
}

/// Three chains with a sum over each, joined by rows that are hard or have slack.
fn chains(seed: u64) -> Problem {
    let mut rng = Rng::with_seed(seed);
    let mut rows = Rows::default();
    let lengths = [4, rng.usize(3..5), 3];
    let chains = lengths.map(|it| Vec::from_iter((0..it).map(|_| rows.option(rng.i128(-4..6)))));
    for chain in &chains {
        for pair in chain.windows(2) {
            let (min, max) = [(0, 1), (1, UNBOUNDED), (1, UNBOUNDED)][rng.usize(..3)];
            rows.add(min, max, pair.iter().map(|&option| (option, 1)));
        }
        let min = rng.u64(..4);
        let max = min + rng.u64(1..5);
        rows.add(min, max, chain.iter().map(|&it| (it, rng.u64(1..4))));
    }
    for place in 0..3 {
        let mut entries = Vec::from_iter(chains.iter().map(|it| (it[place], rng.u64(1..3))));
        let count = if place == 0 { rng.u64(..4) } else { 0 };
        let slack = Vec::from_iter((1..=count).map(|it| (rows.option(rng.i128(-1..9)), it)));
        if count > 1 && rng.bool() {
            rows.add(rng.u64(..2), 1, slack.iter().map(|it| (it.0, 1)));
        }
        entries.extend(slack);
        let min = rng.u64(..3) + count / 2;
        rows.add(min, [min + 1, min + 2, UNBOUNDED][rng.usize(..3)], entries);
    }
    let goal = [Goal::MinCost, Goal::MaxCost][rng.usize(..2)];
    rows.shuffled(goal, &mut rng)
}

fn compiler(problem: &Problem, is_eager: bool) -> Option<Compiler> {
    let form = Arc::new(Encoding::new(&problem.matrix, problem.goal.sign()).form);
    Compiler::new(&form, is_eager, &mut Budget::unlimited(&Control::default()))
}

fn finished(mut compiler: Compiler) -> Result<(Model, Vec<Diagram>), Conflict> {
    let control = Control::default();
    let budget = &mut Budget::unlimited(&control);
    while compiler.advance(budget)? {}
    Ok(compiler.finish(budget))
}

fn compiled(problem: &Problem, is_eager: bool) -> Option<Result<(Model, Vec<Diagram>), Conflict>> {
    compiler(problem, is_eager).map(finished)
}

#[test]
fn the_optimiser_agrees_with_brute_force_on_blocks() {
    for seed in 0..100 {
        let problem = chains(seed);
        let mut settings = random_settings(seed);
        settings.tuning.eager = true;
        settings.tuning.blocks = true;
        assert_solves(&problem, &settings, &brute_force(&problem), seed);
    }
}

#[test]
fn bounds_hold_and_pruning_keeps_every_best_cover() {
    let control = Control::default();
    let budget = &mut Budget::unlimited(&control);
    let [mut relaxed, mut tight, mut pruned, mut refuted] = [0; 4];
    for seed in 0..400 {
        let problem = chains(seed);
        let best = brute_force(&problem);
        let Some(compiled) = compiled(&problem, seed % 2 == 0) else {
            continue;
        };
        let Ok((model, diagrams)) = compiled else {
            assert!(best.is_empty(), "seed {seed}");
            refuted += 1;
            continue;
        };
        let Some(optimum) = best.first().map(|cover| model.form.total_cost(cover)) else {
            continue;
        };
        let size = |master: &Master| master.diagrams.iter().map(|it| it.size()).sum::<usize>();
        let mut master = Master::new(&model, diagrams, budget);
        let unpruned = size(&master);
        (0..40).for_each(|_| master.round(&model, budget));
        let proof = Proof::new(&model, &master, Scale::new(&model.form), budget);
        assert!(proof.bound() <= optimum, "seed {seed}");
        assert!(proof.bound() as f64 > master.bound - 1e-6, "seed {seed}");
        assert!(proof.prune(&model, &mut master, optimum, budget).is_ok());
        for cover in &best {
            let plan = Plan::nearest(&model, &master.diagrams, cover, budget);
            let mut kept = model.blocks.iter().zip(&plan.paths).map(|(block, path)| {
                let options = path.labels.iter().flat_map(|&it| block.options_of.ids(it));
                let is_chosen = |option: &&OptionId| cover.contains(option);
                let wanted = block.options.iter().filter(is_chosen).count();
                options.clone().count() == wanted && options.filter(is_chosen).count() == wanted
            });
            assert!(kept.all(|is_kept| is_kept), "seed {seed}");
        }
        relaxed += usize::from(model.blocks.len() == 3 && model.links.len() > 3);
        tight += usize::from(proof.bound() == optimum);
        pruned += usize::from(size(&master) < unpruned);
    }
    let counts = [relaxed, tight, pruned, refuted];
    assert!(
        relaxed > 20 && tight > 50 && pruned > 50 && refuted > 0,
        "{counts:?}"
    );
}

#[test]
fn blocks_and_their_order_are_found_however_options_are_declared() {
    const BLOCKS: usize = 8;
    const LENGTH: usize = 40;
    for seed in 0..5 {
        let mut rows = Rows::default();
        let grid = [(); BLOCKS].map(|()| [(); LENGTH].map(|()| rows.option(1)));
        for chain in &grid {
            for run in chain.windows(3) {
                rows.add(1, 2, run.iter().map(|&option| (option, 1)));
            }
        }
        for place in 0..LENGTH {
            rows.add(4, UNBOUNDED, grid.iter().map(|chain| (chain[place], 1)));
        }
        let problem = rows.shuffled(Goal::MinCost, &mut Rng::with_seed(seed));
        let (model, diagrams) = compiled(&problem, false).unwrap().unwrap();
        assert_eq!((model.blocks.len(), model.links.len()), (BLOCKS, LENGTH));
        let largest = diagrams.iter().map(Diagram::size).max().unwrap();
        assert!(largest < 50 * LENGTH, "seed {seed}: {largest}");
    }
}

/// Chains of `length` options, each with a sum over all of it and a limit on every third.
fn long_chains(blocks: usize, length: usize, rng: &mut Rng) -> Problem {
    let mut rows = Rows::default();
    let mut chain = || Vec::from_iter((0..length).map(|_| rows.option(rng.i128(-5..5))));
    let grid = Vec::from_iter((0..blocks).map(|_| chain()));
    for chain in &grid {
        // No short row crosses the middle of a chain.
        for half in chain.chunks(length / 2) {
            for pair in half.windows(2) {
                rows.add(1, 2, pair.iter().map(|&option| (option, 1)));
            }
        }
        let total = 2 * length as u64 / 3;
        rows.add(total, total, chain.iter().map(|&option| (option, 1)));
        rows.add(0, total / 4, chain.iter().step_by(3).map(|&it| (it, 1)));
    }
    rows.shuffled(Goal::MinCost, rng)
}

#[test]
fn a_block_is_not_cut_across_its_long_sums() {
    let problem = long_chains(10, 300, &mut Rng::with_seed(0));
    let (model, _) = compiled(&problem, true).unwrap().unwrap();
    assert_eq!(model.blocks.len(), 10);
}

#[test]
fn polishing_meets_the_rows_that_diagrams_lack() {
    let control = Control::default();
    let budget = &mut Budget::unlimited(&control);
    for seed in 0..10 {
        let problem = long_chains(3, 60, &mut Rng::with_seed(seed));
        let mut compiler = compiler(&problem, false).unwrap();
        compiler.most_cells_each = 400;
        let (model, diagrams) = finished(compiler).unwrap();
        assert!(model.blocks.iter().all(|block| block.misfits.len() == 2));
        let root = Master::new(&model, diagrams, budget);
        let mut plan = Plan::rounded(&model, &root);
        assert!(plan.cover(&model, budget).is_none(), "seed {seed}");
        plan.polish(&model, &root, 1, budget);
        assert!(plan.cover(&model, budget).is_some(), "seed {seed}");
    }
}

#[test]
fn an_assignment_has_no_blocks() {
    let mut rows = Rows::default();
    let grid = [(); 6].map(|()| [(); 6].map(|()| rows.option(1)));
    for line in 0..6 {
        rows.add(1, 1, grid[line].map(|option| (option, 1)));
        rows.add(1, 1, grid.map(|row| (row[line], 1)));
    }
    let problem = rows.shuffled(Goal::MinCost, &mut Rng::with_seed(0));
    assert!(compiled(&problem, false).is_none());
}
