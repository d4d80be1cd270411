//! The steps of a search in a fixed order: what each move tests of the state, and what it changes.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::earlier::Earlier;
use super::filter::{Filter, Test};
use super::layout::{Field, Layout, OPTIONS_PER_STEP, Shape};
use crate::matrix::{ItemId, Matrix, OptionId};

/// A bit of the tape, as a place where the search may stand.
#[derive(Clone, Copy, Default)]
pub struct Step {
    /// The bits from here on at which the search stops if they are clear.
    pub stops: u64,
    pub first_move: u32,
    pub filter: u32,
}

pub struct Plan {
    pub shape: Shape,
    /// The last is the end, which has a move if every floor is met.
    pub steps: Vec<Step>,
    /// For each move, the words that it sets in the window and adds to the tallies.
    pub changes: Vec<u64>,
    /// Each move's option, or `None` where it passes over those of its step.
    pub options: Vec<Option<OptionId>>,
    /// No two are the same.
    pub filters: IndexSet<Filter, FxBuildHasher>,
}

struct Planner<'a> {
    matrix: &'a Matrix,
    layout: &'a Layout,
    plan: Plan,
    /// Those of the step that is being planned.
    tests: FxHashMap<Test, u64>,
    /// Kept only where the window is wide.
    earlier: Option<Earlier>,
}

impl Plan {
    /// For a matrix whose options all fit under its ceilings. `None` if the order does not suit.
    pub fn new(matrix: &Matrix, order: &[ItemId]) -> Option<Self> {
        let layout = Layout::new(matrix, &matrix.columns(), order)?;
        let mut steps = vec![Step::default(); layout.stops.len() + 1];
        let mut stops = 0;
        for (bit, step) in steps.iter_mut().enumerate().rev() {
            stops = stops << 1 | u64::from(*layout.stops.get(bit).unwrap_or(&true));
            step.stops = stops;
        }
        let mut planner = Planner {
            matrix,
            layout: &layout,
            plan: Self {
                shape: layout.shape,
                steps,
                changes: Vec::new(),
                options: Vec::new(),
                filters: IndexSet::from_iter([Filter::default()]),
            },
            tests: FxHashMap::default(),
            earlier: (layout.shape.window > 1).then(|| Earlier::new(matrix)),
        };
        (0..layout.buckets.len()).for_each(|bucket| planner.add_bucket(bucket));
        planner.end_step(layout.stops.len(), 1, usize::MAX);
        Some(planner.plan)
    }
}

impl Planner<'_> {
    fn add_bucket(&mut self, index: usize) {
        let bucket = &self.layout.buckets[index];
        let shares = bucket.options.chunks(OPTIONS_PER_STEP);
        let end = bucket.bit + shares.len();
        for (start, options) in (bucket.bit..).zip(shares) {
            self.plan.steps[start].first_move = self.plan.options.len() as u32;
            for (place, &option) in options.iter().enumerate() {
                self.add_move(option, start, 1 << place);
            }
            let passes = start + 1 < end;
            if passes {
                self.plan.options.push(None);
                self.plan.changes.push(1);
                self.plan
                    .changes
                    .extend((1..self.plan.shape.words).map(|_| 0));
            }
            let moves = options.len() + usize::from(passes);
            self.end_step(start, u64::MAX >> (64 - moves), index);
        }
        if let Some(earlier) = &mut self.earlier {
            earlier.add(self.matrix, &bucket.options);
        }
    }

    /// Adds an option to the step at `start`, where it is the move `own`.
    fn add_move(&mut self, option: OptionId, start: usize, own: u64) {
        let fields = &self.layout.fields;
        let at = self.plan.changes.len();
        self.plan.changes.resize(at + self.plan.shape.words, 0);
        self.plan.options.push(Some(option));
        let change = &mut self.plan.changes[at..];
        let mut put = |bit: usize, value: u64| change[bit / 64] |= value << (bit % 64);
        let mut test = |test| *self.tests.entry(test).or_default() |= own;
        for entry in self.matrix.entries(option) {
            let item = entry.item;
            match &fields[item as usize] {
                &Field::Flag { bit, width } => {
                    (bit.max(start)..bit + width).for_each(|bit| put(bit - start, 1));
                    match &mut self.earlier {
                        Some(earlier) => earlier.flags.push((bit, item)),
                        None if bit > start => test(Test::clear(bit - start)),
                        None => {}
                    }
                }
                Field::Colours { bit, palette } => {
                    for (bit, &colour) in (bit - start..).zip(palette) {
                        put(bit, u64::from(colour == entry.colour()));
                        if colour != entry.colour() || colour == 0 {
                            test(Test::clear(bit));
                        }
                    }
                }
                Field::Tally(tally) => {
                    put(tally.bit, entry.weight());
                    test(Test::within(
                        tally.bit,
                        tally.width,
                        0,
                        tally.max - entry.weight(),
                    ));
                }
            }
        }
        if let Some(earlier) = &mut self.earlier {
            let bits = earlier.telling_flags().filter(|&bit| bit > start);
            bits.for_each(|bit| test(Test::clear(bit - start)));
        }
    }

    /// A step of this bucket also tests the floors that it is too late to meet.
    fn end_step(&mut self, start: usize, moves: u64, bucket: usize) {
        for field in &self.layout.fields {
            if let Field::Tally(tally) = field
                && tally.min > 0
                && tally.last < bucket
            {
                let floor = Test::within(tally.bit, tally.width, tally.min, tally.max);
                self.tests.insert(floor, moves);
            }
        }
        let filter = Filter::new(moves, self.tests.drain().collect());
        let (filter, _) = self.plan.filters.insert_full(filter);
        self.plan.steps[start].filter = filter as u32;
    }
}
