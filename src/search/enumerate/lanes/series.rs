//! Many searches of one matrix that differ in their givens.
//!
//! What the givens leave often fits fewer and narrower lanes. Masks for those cost as much as some
//! dozens of guesses, so they are made where the last few searches were long. The tree and the work
//! that is charged are the same either way, so no answer depends on the searches before it.

use rustc_hash::FxHashMap;

use super::layout::{Layout, Rest};
use super::{Lanes, Size, Start};
use crate::matrix::{Matrix, OptionId};
use crate::search::Cpu;
use crate::search::enumerate::tree::Slice;

/// Narrowing pays where searches make more guesses than this.
const LONG_SEARCH: f32 = 32.0;
/// How far one search moves the usual number of guesses.
const LEARNING_RATE: f32 = 0.125;

pub struct Series {
    cpu: Cpu,
    layout: Layout,
    size: Size,
    engine: Box<dyn Lanes>,
    /// Each option's own id.
    options: Vec<OptionId>,
    /// The givens of the search in hand, and what they force.
    taken: Vec<OptionId>,
    usual_guesses: f32,
    live: Vec<u16>,
    rest: Rest,
    narrower: FxHashMap<Size, Box<dyn Lanes>>,
}

impl Series {
    pub fn new(matrix: &Matrix, cpu: Cpu) -> Self {
        let layout = Layout::new(matrix);
        let size = Size::of(&layout);
        let mut engine = size.engine(cpu);
        engine.load(&layout);
        Self {
            cpu,
            size,
            engine,
            options: matrix.options().collect(),
            taken: Vec::new(),
            usual_guesses: 0.0,
            live: vec![0; layout.lengths.len()],
            rest: Rest::default(),
            narrower: FxHashMap::default(),
            layout,
        }
    }

    /// Searches the covers that hold `taken` and none of `left`. Says whether it finished before
    /// the fuel ran out.
    pub fn solve(&mut self, taken: &[OptionId], left: &[OptionId], slice: &mut Slice) -> bool {
        self.taken.clear();
        self.taken.extend(taken);
        if !self.engine.settle(&self.layout, &mut self.taken, left) {
            return true;
        }
        let mut start = Start {
            lane: None,
            taken: &self.taken,
            options: &self.options,
            work_per_take: self.size.work_per_take(),
        };
        let mut engine = &mut self.engine;
        if self.usual_guesses > LONG_SEARCH {
            engine.live(&mut self.live);
            self.rest.cut_from(&self.layout, &self.live);
            let size = Size::of(&self.rest.layout);
            if size.work_per_take() < start.work_per_take {
                engine = (self.narrower.entry(size)).or_insert_with(|| size.engine(self.cpu));
                engine.load(&self.rest.layout);
                start.options = &self.rest.options;
            }
        }
        let is_finished = engine.walk(&start, slice);
        self.usual_guesses += LEARNING_RATE * (slice.guesses as f32 - self.usual_guesses);
        is_finished
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::matrix::{Entry, Goal, Item, Problem};
    use crate::search::testing::{listed, sorted};
    use crate::search::{Engine, Settings};

    /// A Latin square of this order, in which some choices colour a few more items.
    fn square(order: u32, rng: &mut Rng) -> Matrix {
        let mut matrix = Matrix::default();
        let cells = order * order;
        (0..3 * cells).for_each(|_| _ = matrix.add_item(Item::EXACTLY_ONCE));
        (0..20).for_each(|_| _ = matrix.add_item(Item::Secondary));
        for (cell, symbol) in (0..cells * order).map(|at| (at / order, at % order)) {
            let row = cells + cell / order * order + symbol;
            let column = 2 * cells + cell % order * order + symbol;
            let colour = Entry::coloured(3 * cells + rng.u32(..20), rng.u32(..3));
            let entries = [cell, row, column].map(Entry::plain).into_iter();
            matrix.add_option(entries.chain((rng.u8(..12) == 0).then_some(colour)), 1);
        }
        matrix
    }

    #[test]
    fn narrowing_changes_neither_the_covers_nor_the_work() {
        let dancing_links = Settings {
            engine: Engine::Dlx,
            ..Settings::default()
        };
        let mut narrowed = 0;
        let mut covers = 0;
        for seed in 0..24 {
            let mut rng = Rng::with_seed(seed);
            let order = rng.u32(6..12);
            let mut problem = Problem::new(square(order, &mut rng), Goal::Any);
            let cyclic = |cell: u32| cell * order + (cell / order + cell) % order;
            let options = problem.matrix.options();
            problem.given =
                rng.choose_multiple((0..order * order).map(cyclic), (order * order / 2) as usize);
            problem.forbidden =
                rng.choose_multiple(options.filter(|&it| it != cyclic(it / order)), 9);
            let cpu = [Cpu::Portable, Cpu::Avx2, Cpu::Avx512][seed as usize % 3];
            let mut series = Series::new(&problem.matrix, cpu);
            let [wide, narrow] = [0.0, f32::MAX].map(|usual_guesses| {
                let mut slice = Slice::new(u64::MAX, Some(u64::MAX));
                series.usual_guesses = usual_guesses;
                assert!(series.solve(&problem.given, &problem.forbidden, &mut slice));
                (slice.covers, slice.guesses, slice.work)
            });
            assert_eq!(wide, narrow, "seed {seed}");
            let mut found = Vec::from_iter(narrow.0.iter().map(<[_]>::to_vec));
            found.iter_mut().for_each(|cover| cover.sort_unstable());
            covers += found.len();
            narrowed += series.narrower.len();
            let expected = sorted(listed(&problem, &dancing_links, None));
            assert_eq!(sorted(found), expected, "seed {seed}");
        }
        assert!(narrowed > 8 && covers > 8, "{narrowed} {covers}");
    }
}
