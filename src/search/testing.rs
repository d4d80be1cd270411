//! Small random problems, and brute force to judge the engines by.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::settings::Tuning;
use super::{Cpu, Settings, count, learn, optimise};
#[cfg(test)]
use crate::matrix::{Connection, Link, Literal};
use crate::matrix::{Entry, Goal, Item, Matrix, OptionId, Problem, UNBOUNDED, Verifier};

pub const GOALS: [Goal; 4] = [Goal::Any, Goal::MinCost, Goal::MaxCost, Goal::Irredundant];

fn random_item(rng: &mut Rng, style: u8) -> Item {
    match (style, rng.u8(0..6)) {
        (0, _) | (3, 0 | 1) => Item::EXACTLY_ONCE,
        (1, _) | (3, 2) => Item::AT_LEAST_ONCE,
        _ => {
            let min = rng.u64(0..3);
            let max = [min, min + 1, min + 3, UNBOUNDED][rng.usize(0..4)];
            Item::Primary { min, max }
        }
    }
}

/// Up to 12 options. Each feature is on in some seeds and off in others.
pub fn random_problem(seed: u64, goal: Goal) -> Problem {
    let mut rng = Rng::with_seed(seed);
    let style = rng.u8(0..4);
    let heaviest = if rng.u8(0..4) == 0 { 3 } else { 1 };
    let colours = rng.u32(0..3);
    let costs = [1..=1, 1..=9, 0..=2, -3..=6][rng.usize(0..4)].clone();
    let mut items: Vec<Item> = (0..rng.u8(1..6))
        .map(|_| random_item(&mut rng, style))
        .collect();
    items.extend((0..rng.u8(0..4)).map(|_| Item::Secondary));
    rng.shuffle(&mut items);

    let mut matrix = Matrix::default();
    for &item in &items {
        matrix.add_item(item);
    }
    let density = rng.u8(20..50);
    for _ in 0..rng.u8(0..13).max(rng.u8(0..13)) {
        let mut entries = Vec::new();
        for (id, item) in (0..).zip(&items) {
            if rng.u8(0..100) < density {
                entries.push(match item {
                    Item::Secondary => Entry::coloured(id, rng.u32(0..=colours)),
                    Item::Primary { .. } => Entry::weighted(id, rng.u64(1..=heaviest)),
                });
            }
        }
        rng.shuffle(&mut entries);
        matrix.add_option(entries, rng.i128(costs.clone()));
    }

    let options = matrix.options();
    let mut settled = || -> Vec<OptionId> {
        let wanted = [0, 0, 0, 0, 0, 1, 1, 2][rng.usize(0..8)];
        (0..wanted)
            .filter_map(|_| rng.choice(options.clone()))
            .collect()
    };
    Problem {
        given: settled(),
        forbidden: settled(),
        taken: settled(),
        ..Problem::new(matrix, goal)
    }
}

#[cfg(test)]
pub fn random_literal(rng: &mut Rng, options: usize) -> Literal {
    Literal {
        option: rng.u32(..options as u32),
        chosen: rng.bool(),
    }
}

#[cfg(test)]
pub fn random_connection(rng: &mut Rng, options: usize) -> Connection {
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

/// The same problem, with a random connection if it has any options.
#[cfg(test)]
pub fn connected(mut problem: Problem, seed: u64) -> Problem {
    let options = problem.matrix.option_count();
    if options > 0 {
        let connection = random_connection(&mut Rng::with_seed(seed), options);
        std::sync::Arc::make_mut(&mut problem.matrix).add_connection(connection);
    }
    problem
}

/// Two or three small components, which are sometimes alike.
#[cfg(test)]
pub fn side_by_side(seed: u64, goal: Goal) -> Problem {
    let mut rng = Rng::with_seed(seed);
    let mut matrix = Matrix::default();
    let style = rng.u8(..4);
    for _ in 0..rng.u8(2..4) {
        let items = [(); 2].map(|()| matrix.add_item(random_item(&mut rng, style)));
        let uses = [0..1, 1..2, 0..2, 0..2];
        for uses in &uses[rng.usize(..2)..] {
            matrix.add_option(
                items[uses.clone()].iter().copied().map(Entry::plain),
                rng.i128(1..3),
            );
        }
    }
    Problem::new(matrix, goal)
}

/// The goal's solutions, sorted, found by trying every subset of the options.
pub fn brute_force(problem: &Problem) -> Vec<Vec<OptionId>> {
    let matrix = &problem.matrix;
    let mut verifier = Verifier::default();
    let mut covers = Vec::new();
    let mut subset = Vec::new();
    for bits in 0..1u32 << matrix.option_count() {
        subset.clear();
        subset.extend(matrix.options().filter(|option| bits >> option & 1 == 1));
        if verifier.verify(problem, &subset).is_ok() {
            covers.push(subset.clone());
        }
    }
    let costs = covers.iter().map(|cover| matrix.total_cost(cover));
    let optimum = match problem.goal {
        Goal::MinCost => costs.min(),
        Goal::MaxCost => costs.max(),
        Goal::Any | Goal::Irredundant => None,
    };
    covers.retain(|cover| optimum.is_none_or(|cost| matrix.total_cost(cover) == cost));
    covers.sort();
    covers
}

/// What `search::list` visits, in its order.
pub fn listed(problem: &Problem, settings: &Settings, limit: Option<u64>) -> Vec<Vec<OptionId>> {
    let mut covers = Vec::new();
    let mut collect = |cover: &[OptionId]| {
        covers.push(cover.to_vec());
        ControlFlow::Continue(())
    };
    super::list(problem, settings, limit, &mut collect).unwrap();
    covers
}

pub fn sorted(mut covers: Vec<Vec<OptionId>>) -> Vec<Vec<OptionId>> {
    covers.sort();
    covers
}

/// Too large for brute force, with pieces that slide round a ring, so that it is often symmetric.
pub fn larger_problem(seed: u64, goal: Goal) -> Problem {
    let mut rng = Rng::with_seed(seed);
    let mut matrix = Matrix::default();
    let ring = rng.u32(4..12);
    let style = [0, 0, 0, 1, 2, 3][rng.usize(..6)];
    let heaviest = if rng.u8(..5) == 0 { 3 } else { 1 };
    let colours = rng.u32(..3);
    let mut kinds = vec![random_item(&mut rng, style)];
    kinds.extend(
        [Item::Secondary, random_item(&mut rng, style)]
            .into_iter()
            .filter(|_| rng.bool()),
    );
    for &kind in &kinds {
        (0..ring).for_each(|_| _ = matrix.add_item(kind));
    }
    let items = matrix.item_count() as u32;
    let costs = [1..=1, 1..=20, -3..=6][rng.usize(..3)].clone();
    let is_ragged = rng.bool();
    let options = if style == 0 && heaviest == 1 { 60 } else { 22 };
    for _ in 0..options / ring {
        let mut piece = Vec::from_iter((0..rng.u8(1..5)).map(|_| rng.u32(..items)));
        piece.sort_unstable();
        piece.dedup();
        let entry = |item| match matrix.item(item) {
            Item::Secondary => Entry::coloured(item, rng.u32(..=colours)),
            _ => Entry::weighted(item, rng.u64(1..=heaviest)),
        };
        let piece = Vec::from_iter(piece.into_iter().map(entry));
        for slide in 0..ring {
            if !is_ragged || rng.u8(..8) > 0 {
                let slid = piece
                    .iter()
                    .map(|entry| entry.on(entry.item / ring * ring + (entry.item + slide) % ring));
                matrix.add_option(slid, rng.i128(costs.clone()));
            }
        }
    }
    let given = Vec::from_iter(
        rng.choice(matrix.options())
            .filter(|_| seed.is_multiple_of(7)),
    );
    Problem {
        given,
        ..Problem::new(matrix, goal)
    }
}

/// Each technique is on or off by the seed.
pub fn random_settings(seed: u64) -> Settings {
    let mut rng = Rng::with_seed(!seed);
    Settings {
        tuning: Tuning {
            learner: learn::Tuning::hurried(seed),
            ..Tuning::new(rng.u8(..8) < 7, || rng.u8(..9) < 5)
        },
        cpu: [Cpu::Portable, Cpu::Avx2, Cpu::Avx512][rng.usize(..3)],
        threads: [1, 1, 2, 3][rng.usize(..4)],
        seed,
        ..Settings::default()
    }
}

/// Checks listing, counting and optimising against the sorted solutions.
pub fn assert_solves(problem: &Problem, settings: &Settings, expected: &[Vec<u32>], seed: u64) {
    assert_eq!(
        sorted(listed(problem, settings, None)),
        expected,
        "seed {seed}"
    );
    assert_eq!(
        count(problem, settings),
        Ok(expected.len().into()),
        "seed {seed}"
    );
    let mut first = sorted(listed(problem, settings, Some(3)));
    first.dedup();
    assert_eq!(first.len(), expected.len().min(3), "seed {seed}");
    assert!(
        first.iter().all(|cover| expected.contains(cover)),
        "seed {seed}"
    );
    if problem.goal.has_cost() {
        let best = optimise(problem, settings);
        assert_eq!(
            best.bound,
            expected
                .first()
                .map(|cover| problem.matrix.total_cost(cover)),
            "seed {seed}"
        );
        assert!(
            best.cover
                .map_or(expected.is_empty(), |cover| expected.contains(&cover)),
            "seed {seed}"
        );
    }
}
