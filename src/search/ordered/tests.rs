//! Matrices that fill wide windows and long buckets, which the small random ones never do.

use fastrand::Rng;
use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use super::Ordered;
use super::layout::Layout;
use crate::control::{MILLISECOND, Work};
use crate::matrix::{Entry, Goal, Item, ItemId, Matrix, Problem, UNBOUNDED, Verifier};
use crate::search::enumerate::{Outcome, Task};
use crate::search::presolve::Reduction;
use crate::search::{Cpu, Engine, Settings, count};

/// Blocks of cells on a board of a few broad columns, with bounds and colours beside them.
fn board(rng: &mut Rng) -> Matrix {
    let mut matrix = Matrix::default();
    let breadth = [1, 5, 14, 24, 40][rng.usize(..5)];
    let rows = rng.u32(2..4);
    let cells = rows * 3 * breadth;
    (0..cells).for_each(|_| _ = matrix.add_item(Item::EXACTLY_ONCE));
    let kinds = [(0, 1), (0, 3), (1, 1), (2, 5), (1, UNBOUNDED)];
    let kinds = kinds.map(|(min, max)| matrix.add_item(Item::Primary { min, max }));
    let shared = [(); 3].map(|()| matrix.add_item(Item::Secondary));
    let crowded = rng.u32(..rows * 3);
    for corner in 0..rows * 3 {
        for _ in 0..if corner == crowded {
            rng.u32(3..140)
        } else {
            3
        } {
            let high = rng.u32(1..=rows - corner / 3);
            let wide = rng.u32(1..=3 - corner % 3);
            let block = (0..high * wide).map(|at| corner + at / wide * 3 + at % wide);
            let cells = block.flat_map(|place| place * breadth..(place + 1) * breadth);
            let kind = Entry::weighted(kinds[rng.usize(..5)], 1 + u64::from(rng.u8(..5) == 0));
            let colour = Entry::coloured(shared[rng.usize(..3)], rng.u32(..3));
            let others = [kind, colour].into_iter().filter(|_| rng.u8(..3) > 0);
            matrix.add_option(cells.map(Entry::plain).chain(others), 1);
        }
    }
    matrix
}

fn by_dancing_links(matrix: &Matrix, task: &Task) -> BigUint {
    let (taken, forbidden) = task.options();
    let problem = Problem {
        taken,
        forbidden,
        ..Problem::new(matrix.clone(), Goal::Any)
    };
    let settings = Settings {
        engine: Engine::Dlx,
        ..Settings::default()
    };
    count(&problem, &settings).unwrap() * task.times
}

#[test]
fn every_shape_agrees_with_dancing_links() {
    let mut windows = FxHashSet::default();
    let mut solvable = 0;
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let Some(rest) = Reduction::of(&board(&mut rng), &[], &[]) else {
            continue;
        };
        let matrix = &rest.inner;
        let expected = by_dancing_links(matrix, &Task::root());
        let mut settings = Settings {
            cpu: [Cpu::Portable, Cpu::Avx2, Cpu::Avx512][seed as usize % 3],
            threads: rng.usize(1..3),
            ..Settings::default()
        };
        settings.tuning.eager = rng.bool();
        let planned = || {
            let mut ordered = Ordered::new(matrix, BigUint::ZERO, vec![Task::root()], &settings);
            while ordered.best.is_none() {
                ordered.try_orders(1e8, 1e8);
            }
            ordered
        };
        let declared = Vec::from_iter(0..matrix.item_count() as ItemId);
        let Some(layout) = Layout::new(matrix, &matrix.columns(), &declared) else {
            continue;
        };
        windows.insert(layout.shape.window);

        let mut ordered = planned();
        ordered.round(1).unwrap();
        let pending = ordered.tasks().into_iter();
        let pending: BigUint = pending.map(|task| by_dancing_links(matrix, &task)).sum();
        assert_eq!(ordered.count() + pending, expected, "seed {seed}");
        while !ordered.is_finished() {
            ordered.round(MILLISECOND).unwrap();
        }
        assert_eq!(ordered.count(), expected, "seed {seed}");

        match planned().find(Work::MAX) {
            Outcome::Found(tasks) => {
                let problem = Problem::new(matrix.clone(), Goal::Any);
                let verdict = Verifier::default().verify(&problem, &tasks[0].options().0);
                assert_eq!(verdict, Ok(()), "seed {seed}");
                solvable += 1;
            }
            _ => assert_eq!(expected, BigUint::ZERO, "seed {seed}"),
        }
    }
    assert!(
        windows.len() == 4 && solvable > 10,
        "{windows:?} {solvable}"
    );
}
