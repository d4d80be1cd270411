//! The engine against brute force, on problems that use every feature.

use fastrand::Rng;

use super::{Assumption, Outcome, Setup, Solver, Symmetry, Tuning};
use crate::control::{Budget, Control, Stop};
use crate::matrix::{
    Connection, Entry, Fault, Goal, Item, ItemId, Link, Literal, MAX_TOTAL_COST, Matrix, OptionId,
    Problem, UNBOUNDED, Verifier,
};

const SEEDS: u64 = 1500;

type Cover = Vec<OptionId>;

fn hurried(seed: u64) -> Setup {
    Setup {
        seed,
        tuning: Tuning::hurried(seed),
        is_traced: false,
    }
}

fn random_literal(rng: &mut Rng, options: usize) -> Literal {
    Literal {
        option: rng.u32(..options as u32),
        chosen: rng.bool(),
    }
}

fn random_connection(rng: &mut Rng, options: usize) -> Connection {
    let size = rng.u32(1..8);
    let [open_nodes, open_links] = [(); 2].map(|()| [0, 5, 10][rng.usize(..3)]);
    let when =
        |rng: &mut Rng, tenths| (rng.u8(..10) < tenths).then(|| random_literal(rng, options));
    let link = |rng: &mut Rng| Link {
        ends: [rng.u32(..size), rng.u32(..size)],
        when: when(rng, open_links),
    };
    Connection {
        guard: when(rng, 3),
        nodes: (0..size).map(|_| when(rng, open_nodes)).collect(),
        links: (0..rng.u32(size..3 * size)).map(|_| link(rng)).collect(),
    }
}

/// An item and its entries, each with the option in the place of the item.
fn random_column(rng: &mut Rng, options: &[OptionId], home: &[OptionId]) -> (Item, Vec<Entry>) {
    let mut users = rng.choose_multiple(options.iter().copied(), 2 + options.len() / 4);
    if rng.bool() {
        users.truncate(rng.usize(..3));
        users.extend(&home[rng.usize(..2).min(home.len())..]);
        users.sort_unstable();
        users.dedup();
    }
    let users = users.into_iter();
    match rng.u8(..8) {
        0 => (
            Item::EXACTLY_ONCE,
            users.take(2).map(Entry::plain).collect(),
        ),
        1 => (Item::AT_LEAST_ONCE, users.map(Entry::plain).collect()),
        2..=4 => {
            let colours = [0..=0, 0..=2, 1..=3][rng.usize(..3)].clone();
            let entries = users.map(|user| Entry::coloured(user, rng.u32(colours.clone())));
            (Item::Secondary, entries.collect())
        }
        _ => {
            let heaviest = [1, 3, 9][rng.usize(..3)];
            let min = rng.u64(0..=heaviest + 1);
            let max = [min, min + heaviest, 2 * heaviest, UNBOUNDED][rng.usize(..4)];
            let entries = users.map(|user| Entry::weighted(user, rng.u64(1..=heaviest)));
            (Item::Primary { min, max }, entries.collect())
        }
    }
}

/// Runs of options that each share an item, and more items across them.
fn random_problem(seed: u64, options: usize, goal: Goal) -> Problem {
    let mut rng = Rng::with_seed(seed);
    let all = Vec::from_iter(0..options as OptionId);
    let homes = Vec::from_iter(all.chunks(rng.usize(1..6)));
    let mut columns = Vec::new();
    for home in &homes {
        let max = [1, 1, UNBOUNDED][rng.usize(..3)];
        let min = u64::from(home.len() > 1 && rng.u8(..4) > 0);
        let entries = home.iter().copied().map(Entry::plain);
        if rng.u8(..12) > 0 {
            columns.push((Item::Primary { min, max }, entries.collect()));
        }
    }
    for _ in 0..rng.usize(..=options / 2) {
        let home = homes[rng.usize(..homes.len())];
        columns.push(random_column(&mut rng, &all, home));
    }
    let mut matrix = Matrix::default();
    let mut rows = vec![Vec::new(); options];
    for (item, entries) in columns {
        let item = matrix.add_item(item);
        for entry in entries {
            rows[entry.item as usize].push(entry.on(item));
        }
    }
    let unit = [1, 1, MAX_TOTAL_COST / 512][rng.usize(..3)];
    for row in rows {
        matrix.add_option(row, unit * rng.i128(-4..=9));
    }
    for _ in 0..[0, 0, 1, 2][rng.usize(..4)] {
        matrix.add_connection(random_connection(&mut rng, options));
    }
    let mut settled = || {
        let wanted = [0, 0, 0, 0, 1, 2][rng.usize(..6)];
        rng.choose_multiple(all.iter().copied(), wanted)
    };
    Problem {
        given: settled(),
        forbidden: settled(),
        taken: settled(),
        ..Problem::new(matrix, goal)
    }
}

fn small_problem(seed: u64, goal: Goal) -> Problem {
    random_problem(seed, 4 + seed as usize % 7, goal)
}

fn subsets(problem: &Problem) -> impl Iterator<Item = Cover> + '_ {
    let options = problem.matrix.options();
    (0..1u32 << options.len())
        .map(move |bits| Vec::from_iter(options.clone().filter(|option| bits >> option & 1 == 1)))
}

fn brute_force(problem: &Problem) -> Vec<Cover> {
    let mut verifier = Verifier::default();
    let is_cover = |subset: &Cover| verifier.cover_faults(problem, subset).is_empty();
    let mut covers = Vec::from_iter(subsets(problem).filter(is_cover));
    covers.sort();
    covers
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

fn holds(literal: Literal, cover: &[OptionId]) -> bool {
    cover.contains(&literal.option) == literal.chosen
}

/// Queens on a board whose edges wrap round. There is a cover only if `n` is prime to 6.
fn toroidal_queens(n: u32) -> Problem {
    let mut matrix = Matrix::default();
    for _ in 0..4 * n {
        matrix.add_item(Item::EXACTLY_ONCE);
    }
    for square in 0..n * n {
        let row = square / n;
        let column = square % n;
        let lines = (0..).zip([row, column, row + column, n + row - column]);
        matrix.add_option(lines.map(|(kind, at)| Entry::plain(kind * n + at % n)), 1);
    }
    Problem::new(matrix, Goal::Any)
}

/// The closed tours of a square board: each cell has two steps, and they hang together.
fn tours(side: u32) -> Problem {
    let mut matrix = Matrix::default();
    let mut connection = Connection::default();
    for _ in 0..side * side {
        matrix.add_item(Item::Primary { min: 2, max: 2 });
        connection.nodes.push(None);
    }
    for cell in 0..side * side {
        let right = (cell % side + 1 < side).then_some(cell + 1);
        let below = (cell / side + 1 < side).then_some(cell + side);
        for ends in right.into_iter().chain(below).map(|other| [cell, other]) {
            let option = matrix.add_option(ends.map(Entry::plain), 1);
            let chosen = true;
            let when = Some(Literal { option, chosen });
            connection.links.push(Link { ends, when });
        }
    }
    matrix.add_connection(connection);
    Problem::new(matrix, Goal::Any)
}

/// The colourings of a random graph. Each vertex has its own price for any colour but the first.
fn colourings(seed: u64, vertices: u32, colours: u32, goal: Goal) -> Problem {
    let mut rng = Rng::with_seed(seed);
    let mut matrix = Matrix::default();
    let mut rows = Vec::new();
    for _ in 0..vertices {
        let entry = Entry::plain(matrix.add_item(Item::EXACTLY_ONCE));
        rows.extend((0..colours).map(|_| vec![entry]));
    }
    for _ in 0..vertices * (2 * colours - 1) / 2 {
        let ends = rng.choose_multiple(0..vertices, 2);
        for colour in 0..colours {
            let entry = Entry::plain(matrix.add_item(Item::Secondary));
            for end in &ends {
                rows[(end * colours + colour) as usize].push(entry);
            }
        }
    }
    for alike in rows.chunks(colours as usize) {
        let price = rng.i128(-3..=5);
        for (colour, row) in alike.iter().enumerate() {
            matrix.add_option(row.iter().copied(), if colour == 0 { 0 } else { price });
        }
    }
    let forbidden = rng.choose_multiple(matrix.options(), (seed % 3 / 2) as usize);
    Problem {
        forbidden,
        ..Problem::new(matrix, goal)
    }
}

#[test]
fn breaking_symmetry_loses_no_count_and_no_optimum() {
    let mut broken = [0; 2];
    for seed in 0..120 {
        let problem = colourings(seed, 12, 3 + seed as u32 % 2, Goal::Any);
        let plain = Setup {
            is_traced: true,
            ..Setup::default()
        };
        let expected = drain(&mut Solver::new(&problem, &plain), &[]);
        let costs = expected
            .iter()
            .map(|cover| problem.matrix.total_cost(cover));
        let optimum = costs.min();
        for (goal, broken) in [Goal::Any, Goal::MinCost].into_iter().zip(&mut broken) {
            let problem = Problem {
                goal,
                ..problem.clone()
            };
            let mut solver = Solver::new(&problem, &hurried(seed));
            let mut cover = decide(&mut solver, &[]).ok();
            let mut best = None;
            while let Some(found) = cover.take_if(|_| goal.has_cost()) {
                solver.bound_cost(*best.insert(problem.matrix.total_cost(&found)) - 1);
                cover = decide(&mut solver, &[]).ok();
            }
            let symmetry = &solver.symmetry;
            *broken += u32::from(matches!(symmetry, Symmetry::Broken(lits) if !lits.is_empty()));
            match goal {
                Goal::Any => assert_eq!(drain(&mut solver, &[]), expected, "seed {seed}"),
                _ => assert_eq!(best, optimum, "seed {seed}"),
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
        for seed in 0..4 {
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
        let mut best = None;
        while let Ok(cover) = decide(&mut solver, &[]) {
            assert!(covers.contains(&cover), "seed {seed}");
            let cost = matrix.total_cost(&cover);
            assert!(best.is_none_or(|best| goal.sign() * cost < goal.sign() * best));
            best = Some(cost);
            solver.prefer(&cover);
            solver.bound_cost(cost - goal.sign());
        }
        assert_eq!(best, optimum, "seed {seed}");

        problem.optimum = optimum;
        covers.retain(|cover| Some(matrix.total_cost(cover)) == optimum);
        let mut solver = Solver::new(&problem, &hurried(seed));
        assert_eq!(drain(&mut solver, &[]), covers, "seed {seed}");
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
