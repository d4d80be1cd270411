//! The engine against brute force, on problems that use every feature.

mod problems;

use fastrand::Rng;

use super::{Assumption, Outcome, Setup, Solver, Symmetry, Tuning};
use crate::control::{Budget, Control, Stop};
use crate::matrix::{Cost, Fault, Goal, ItemId, Literal, OptionId, Problem, Verifier};
use crate::search::testing::{self, random_literal};
use problems::{balancing, colourings, random_problem, small_problem, toroidal_queens, tours};

const SEEDS: u64 = 1000;

type Cover = Vec<OptionId>;

fn hurried(seed: u64) -> Setup {
    Setup {
        seed,
        tuning: Tuning::hurried(seed),
        is_traced: false,
    }
}

fn subsets(problem: &Problem) -> impl Iterator<Item = Cover> + '_ {
    let options = problem.matrix.options();
    (0..1u32 << options.len())
        .map(move |bits| Vec::from_iter(options.clone().filter(|option| bits >> option & 1 == 1)))
}

/// Every cover, whatever the goal.
fn brute_force(problem: &Problem) -> Vec<Cover> {
    testing::brute_force(&with_goal(problem, Goal::Any))
}

fn with_goal(problem: &Problem, goal: Goal) -> Problem {
    Problem {
        goal,
        ..problem.clone()
    }
}

fn decide(solver: &mut Solver, assumptions: &[Assumption]) -> Result<Cover, Vec<Assumption>> {
    match solver.run(assumptions, &mut Budget::unlimited(&Control::default())) {
        Outcome::Cover(cover) => Ok(cover),
        Outcome::Core(core) => Err(core),
        Outcome::Unfinished => panic!("the budget has no limit"),
    }
}

/// Finds and excludes covers until none is left, and sorts them.
fn drain(solver: &mut Solver, assumptions: &[Assumption]) -> Vec<Cover> {
    let mut covers = Vec::new();
    while let Ok(cover) = decide(solver, assumptions) {
        covers.push(cover);
        solver.exclude_cover();
    }
    covers.sort();
    covers
}

/// Demands a better cover until there is none, and checks each.
fn optimise(solver: &mut Solver, problem: &Problem) -> Option<Cost> {
    let sign = problem.goal.sign();
    let mut best = None;
    while let Ok(cover) = decide(solver, &[]) {
        assert_eq!(Verifier::default().verify(problem, &cover), Ok(()));
        let cost = problem.matrix.total_cost(&cover);
        assert!(best.is_none_or(|best| sign * cost < sign * best));
        best = Some(cost);
        solver.prefer(&cover);
        solver.bound_cost(cost - sign);
    }
    best
}

/// A solver without ladders, merged pairs and symmetry, since a proof cannot have them.
fn plain(problem: &Problem) -> Solver {
    let setup = Setup {
        is_traced: true,
        ..Setup::default()
    };
    Solver::new(problem, &setup)
}

fn holds(literal: Literal, cover: &[OptionId]) -> bool {
    cover.contains(&literal.option) == literal.chosen
}

#[test]
fn breaking_symmetry_loses_no_count_and_no_optimum() {
    let mut broken = [0; 2];
    for seed in 0..90 {
        let problem = colourings(seed, 12, 3 + seed as u32 % 2, Goal::Any);
        let expected = drain(&mut plain(&problem), &[]);
        let costs = expected
            .iter()
            .map(|cover| problem.matrix.total_cost(cover));
        let optimum = costs.min();
        for (goal, broken) in [Goal::Any, Goal::MinCost].into_iter().zip(&mut broken) {
            let problem = with_goal(&problem, goal);
            let mut solver = Solver::new(&problem, &hurried(seed));
            match goal {
                Goal::Any => assert_eq!(decide(&mut solver, &[]).is_ok(), optimum.is_some()),
                _ => assert_eq!(optimise(&mut solver, &problem), optimum, "seed {seed}"),
            }
            let symmetry = &solver.symmetry;
            *broken += u32::from(matches!(symmetry, Symmetry::Broken(lits) if !lits.is_empty()));
            if goal == Goal::Any {
                assert_eq!(drain(&mut solver, &[]), expected, "seed {seed}");
            }
        }
    }
    assert!(broken.iter().all(|&times| times > 10), "{broken:?}");
}

#[test]
fn lists_every_cover_once() {
    let mut solvable = 0;
    for seed in 0..SEEDS {
        let problem = small_problem(seed, Goal::Any);
        let expected = brute_force(&problem);
        let mut solver = Solver::new(&problem, &hurried(seed));
        assert_eq!(drain(&mut solver, &[]), expected, "seed {seed}");
        solvable += u64::from(!expected.is_empty());
    }
    assert!((SEEDS / 4..SEEDS * 3 / 4).contains(&solvable));
}

#[test]
fn known_counts_come_out_through_restarts_and_reductions() {
    // OEIS A051906 and A003763.
    let known = [
        (toroidal_queens(7), 28),
        (toroidal_queens(8), 0),
        (tours(5), 0),
        (tours(6), 1072),
    ];
    for (problem, count) in known {
        for seed in 0..2 {
            let mut solver = Solver::new(&problem, &hurried(seed));
            let mut covers = drain(&mut solver, &[]);
            assert_eq!(covers.len(), count, "seed {seed}");
            covers.dedup();
            assert_eq!(covers.len(), count, "seed {seed}");
            assert!(solver.conflicts() > 5);
        }
    }
}

#[test]
fn a_tightening_bound_ends_at_the_optimum() {
    for seed in 0..SEEDS {
        let goal = [Goal::MinCost, Goal::MaxCost][seed as usize % 2];
        let mut problem = small_problem(seed, goal);
        let matrix = problem.matrix.clone();
        let mut covers = brute_force(&problem);
        let costs = covers.iter().map(|cover| matrix.total_cost(cover));
        let optimum = costs.min_by_key(|cost| goal.sign() * cost);
        let mut solver = Solver::new(&problem, &hurried(seed));
        assert_eq!(optimise(&mut solver, &problem), optimum, "seed {seed}");

        problem.optimum = optimum;
        covers.retain(|cover| Some(matrix.total_cost(cover)) == optimum);
        let mut solver = Solver::new(&problem, &hurried(seed));
        assert_eq!(drain(&mut solver, &[]), covers, "seed {seed}");
    }
}

#[test]
fn larger_problems_have_the_optimum_that_a_plain_solver_finds() {
    let mut conflicts = 0;
    for seed in 0..SEEDS {
        let problem = random_problem(seed, 20 + seed as usize % 20, Goal::MinCost);
        let mut solver = Solver::new(&problem, &hurried(seed));
        let optimum = optimise(&mut plain(&problem), &problem);
        assert_eq!(optimise(&mut solver, &problem), optimum, "seed {seed}");
        conflicts += solver.conflicts();
    }
    assert!(conflicts > SEEDS / 2, "{conflicts}");
}

#[test]
fn a_maximum_in_bits_is_minimised() {
    for seed in 0..100 {
        let (problem, optimum) = balancing(seed);
        let mut solver = Solver::new(&problem, &hurried(seed));
        assert_eq!(solver.objective.as_ref().unwrap().bits.len(), 18);
        assert_eq!(
            optimise(&mut solver, &problem),
            Some(optimum),
            "seed {seed}"
        );
    }
}

#[test]
fn assumptions_clauses_and_exclusions_mix() {
    for seed in 0..SEEDS {
        let problem = small_problem(seed, Goal::Any);
        let options = problem.matrix.option_count();
        let mut left = brute_force(&problem);
        let mut solver = Solver::new(&problem, &hurried(seed));
        let mut rng = Rng::with_seed(seed);
        for _ in 0..8 {
            let literals = (0..rng.u8(1..4)).map(|_| random_literal(&mut rng, options));
            let literals = Vec::from_iter(literals);
            if rng.u8(..4) == 0 {
                solver.add_clause(literals.iter().copied());
                left.retain(|cover| literals.iter().any(|&each| holds(each, cover)));
                continue;
            }
            let assumptions = Vec::from_iter(literals.iter().copied().map(Assumption::Option));
            let meets = |assumptions: &[Assumption], cover: &Cover| {
                let is_assumed =
                    |&&each: &&Literal| assumptions.contains(&Assumption::Option(each));
                let mut assumed = literals.iter().filter(is_assumed);
                assumed.all(|&each| holds(each, cover))
            };
            match decide(&mut solver, &assumptions) {
                Ok(cover) => {
                    assert!(left.contains(&cover) && meets(&assumptions, &cover));
                    solver.exclude_cover();
                    left.retain(|other| *other != cover);
                }
                Err(core) => {
                    assert!(core.iter().all(|each| assumptions.contains(each)));
                    assert!(!left.iter().any(|cover| meets(&core, cover)), "seed {seed}");
                }
            }
            for option in problem.matrix.options() {
                if let Some(chosen) = solver.fixed(option) {
                    let literal = Literal { option, chosen };
                    assert!(left.iter().all(|cover| holds(literal, cover)));
                }
            }
        }
        assert_eq!(drain(&mut solver, &[]), left, "seed {seed}");
    }
}

/// Whether a set of options is a cover once all that is switchable and not assumed is off.
fn meets(problem: &Problem, on: &[Assumption], fixed_items: ItemId, subset: &[OptionId]) -> bool {
    let is_on = |assumption| on.contains(&assumption);
    let is_settled = |option, chosen| is_on(Assumption::Option(Literal { option, chosen }));
    let mut verifier = Verifier::default();
    let mut faults = verifier.cover_faults(problem, subset).iter();
    !faults.any(|&fault| match fault {
        Fault::GivenMissing(option) => is_settled(option, true) || problem.taken.contains(&option),
        Fault::Forbidden(option) => is_settled(option, false),
        Fault::TooLittle { item, .. } | Fault::TooMuch { item, .. } | Fault::Clash { item } => {
            item < fixed_items || is_on(Assumption::Item(item))
        }
        Fault::Disconnected(place) => is_on(Assumption::Connection(place)),
        _ => true,
    })
}

#[test]
fn cores_name_items_connections_givens_and_forbids() {
    for seed in 0..SEEDS {
        let problem = random_problem(seed, 4 + seed as usize % 5, Goal::Any);
        let mut rng = Rng::with_seed(seed);
        let fixed_items = rng.u32(..3);
        let items = fixed_items..problem.matrix.item_count() as ItemId;
        let mut all = Vec::from_iter(items.map(Assumption::Item));
        all.extend((0..problem.matrix.connections().len()).map(Assumption::Connection));
        for (options, chosen) in [(&problem.given, true), (&problem.forbidden, false)] {
            let literals = options.iter().map(|&option| Literal { option, chosen });
            all.extend(literals.map(Assumption::Option));
        }
        let mut solver = Solver::switchable(&problem, &hurried(seed), |item| item >= fixed_items);
        for _ in 0..4 {
            rng.shuffle(&mut all);
            let on = &all[rng.usize(..3).min(all.len())..];
            match decide(&mut solver, on) {
                Ok(cover) => assert!(meets(&problem, on, fixed_items, &cover), "seed {seed}"),
                Err(core) => {
                    assert!(core.iter().all(|each| on.contains(each)));
                    let survives = |subset: Cover| meets(&problem, &core, fixed_items, &subset);
                    assert!(!subsets(&problem).any(survives), "seed {seed}");
                }
            }
        }
    }
}

#[test]
fn the_course_does_not_depend_on_how_the_work_is_cut() {
    let problem = toroidal_queens(11);
    let mut whole = Solver::new(&problem, &hurried(1));
    let mut cut = Solver::new(&problem, &hurried(1));
    let mut pauses = 0;
    for _ in 0..5 {
        let cover = decide(&mut whole, &[]).unwrap();
        let outcome = loop {
            match cut.run(&[], &mut Budget::new(100, &Control::default())) {
                Outcome::Unfinished => pauses += 1,
                outcome => break outcome,
            }
        };
        assert_eq!(outcome, Outcome::Cover(cover));
        assert_eq!(cut.ticks(), whole.ticks());
        whole.exclude_cover();
        cut.exclude_cover();
    }
    assert!(pauses > 100);
}

#[test]
fn a_preferred_cover_is_found_without_a_conflict() {
    let problem = toroidal_queens(13);
    let cover = Vec::from_iter((0..13).map(|row| 13 * row + 5 * row % 13));
    let mut solver = Solver::new(&problem, &Setup::default());
    solver.prefer(&cover);
    assert_eq!(decide(&mut solver, &[]), Ok(cover));
    assert_eq!(solver.conflicts(), 0);
}

#[test]
fn a_stop_is_no_answer_and_another_thread_can_go_on() {
    let mut solver = Solver::new(&toroidal_queens(6), &Setup::default());
    let control = Control::default();
    control.stop(Stop::Interrupted);
    let outcome = solver.run(&[], &mut Budget::unlimited(&control));
    assert_eq!(outcome, Outcome::Unfinished);
    let thread = std::thread::spawn(move || decide(&mut solver, &[]));
    assert_eq!(thread.join().unwrap(), Err(Vec::new()));
}
