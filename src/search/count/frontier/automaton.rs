//! The sweep's states and moves: the partly decided items, packed into a few words.
//!
//! An item has a field only from the first step that touches it to the last, when its floor is
//! checked and the field is freed for another. So a state holds all that the later steps depend on.

use super::order::{lifetimes, stages};
use crate::matrix::{Entry, Item, Matrix, OptionId, UNBOUNDED};

pub const MOST_WORDS: usize = 4;
pub type Key<const W: usize> = [u64; W];
/// The tally of a secondary item that has an uncoloured use. Colours come after it.
const SPENT: u64 = 1;

/// Where an item's state lies while it is partly decided.
#[derive(Clone, Copy, Default)]
struct Field {
    word: usize,
    shift: u32,
    mask: u64,
}

impl Field {
    #[inline]
    fn get(self, key: &[u64]) -> u64 {
        key[self.word] >> self.shift & self.mask
    }
}

#[derive(Clone, Copy)]
enum Change {
    Add { weight: u64, min: u64, max: u64 },
    Colour(u64),
}

struct Move {
    option: OptionId,
    /// The items that it takes for itself alone.
    exclusive: Key<MOST_WORDS>,
    changes: Vec<(Field, Change)>,
}

#[derive(Default)]
struct Step {
    pivot: Option<Field>,
    moves: Vec<Move>,
    /// The fields that are done with after this step, and the least that some must hold.
    finished: Key<MOST_WORDS>,
    floors: Vec<(Field, u64)>,
}

pub struct Automaton {
    steps: Vec<Step>,
    pub words: usize,
}

impl Automaton {
    /// `None` if too many items are partly decided at once.
    pub fn new(matrix: &Matrix) -> Option<Self> {
        let stages = stages(matrix);
        let mut palettes = vec![
            indexmap::IndexSet::new();
            if matrix.is_plain() {
                0
            } else {
                matrix.item_count()
            }
        ];
        let is_coloured =
            |entry: &Entry| !matrix.item(entry.item).is_primary() && entry.colour() != 0;
        for entry in matrix
            .options()
            .flat_map(|option| matrix.entries(option))
            .filter(is_coloured)
        {
            palettes[entry.item as usize].insert(entry.colour());
        }
        let largest = |item: usize| match matrix.items()[item] {
            Item::Primary { min, max } => (if max == UNBOUNDED { min } else { max }).max(1),
            Item::Secondary => SPENT + palettes.get(item).map_or(0, |palette| palette.len() as u64),
        };
        let lifetimes = lifetimes(matrix, &stages);
        let mut arrivals = Vec::from_iter(0..matrix.item_count());
        arrivals.sort_by_key(|&item| lifetimes[item].0);
        let mut arrivals = arrivals.into_iter().peekable();
        let mut steps = Vec::from_iter(stages.iter().map(|_| Step::default()));
        let mut fields = vec![Field::default(); matrix.item_count()];
        let mut in_use = [0u64; MOST_WORDS];
        let mut words = 1;
        for (at, stage) in stages.iter().enumerate() {
            while let Some(item) = arrivals.next_if(|&item| lifetimes[item].0 == at) {
                let bits = largest(item).ilog2() + 1;
                let mask = u64::MAX >> (64 - bits);
                let mut places = (0..MOST_WORDS)
                    .flat_map(|word| (0..=64 - bits).map(move |shift| Field { word, shift, mask }));
                let field = places.find(|field| field.get(&in_use) == 0)?;
                let last = &mut steps[lifetimes[item].1];
                in_use[field.word] |= mask << field.shift;
                last.finished[field.word] |= mask << field.shift;
                if let item @ Item::Primary { min: min @ 1.., .. } = matrix.items()[item]
                    && item != Item::EXACTLY_ONCE
                {
                    last.floors.push((field, min));
                }
                fields[item] = field;
                words = words.max(field.word + 1);
            }
            let move_of = |&option: &OptionId| {
                let mut step = Move {
                    option,
                    exclusive: [0; MOST_WORDS],
                    changes: Vec::new(),
                };
                for entry in matrix.entries(option) {
                    let field = fields[entry.item as usize];
                    match matrix.item(entry.item) {
                        Item::Primary { max: 1, .. } => {
                            step.exclusive[field.word] |= 1 << field.shift
                        }
                        Item::Primary { min, max } => step.changes.push((
                            field,
                            Change::Add {
                                weight: entry.weight(),
                                min,
                                max,
                            },
                        )),
                        Item::Secondary if field.mask == 1 => {
                            step.exclusive[field.word] |= 1 << field.shift
                        }
                        Item::Secondary => {
                            let place = palettes[entry.item as usize].get_index_of(&entry.colour());
                            step.changes.push((
                                field,
                                Change::Colour(
                                    place.map_or(SPENT, |place| SPENT + 1 + place as u64),
                                ),
                            ));
                        }
                    }
                }
                step
            };
            steps[at].pivot = stage.pivot.map(|item| fields[item as usize]);
            steps[at].moves = stage.options.iter().map(move_of).collect();
            in_use
                .iter_mut()
                .zip(steps[at].finished)
                .for_each(|(word, finished)| *word &= !finished);
        }
        Some(Self { steps, words })
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Gives each state that follows from one at a step, with the step where it next has a choice
    /// and the option taken. Returns how many options and fields it tried.
    #[inline]
    pub fn successors<const W: usize>(
        &self,
        at: usize,
        key: Key<W>,
        mut found: impl FnMut(usize, Key<W>, Option<OptionId>),
    ) -> usize {
        let step = &self.steps[at];
        let mut pass_on = |key, option| {
            if let Some((next, key)) = self.leave(at, key) {
                found(next, key, option);
            }
        };
        let mut tried = step.moves.len();
        if step.pivot.is_none() {
            pass_on(key, None);
        }
        for step in step
            .moves
            .iter()
            .filter(|step| (0..W).all(|word| key[word] & step.exclusive[word] == 0))
        {
            tried += 2 * step.changes.len();
            let mut next = std::array::from_fn(|word| key[word] | step.exclusive[word]);
            if step
                .changes
                .iter()
                .all(|&(field, change)| apply(&mut next, field, change))
            {
                pass_on(next, Some(step.option));
            }
        }
        tried
    }

    /// Ends a step, and each one after it whose pivot is covered.
    #[inline]
    fn leave<const W: usize>(&self, mut at: usize, mut key: Key<W>) -> Option<(usize, Key<W>)> {
        loop {
            let step = &self.steps[at];
            step.floors
                .iter()
                .all(|&(field, min)| field.get(&key) >= min)
                .then_some(())?;
            (0..W).for_each(|word| key[word] &= !step.finished[word]);
            at += 1;
            if self
                .steps
                .get(at)
                .and_then(|next| next.pivot)
                .is_none_or(|pivot| pivot.get(&key) == 0)
            {
                return Some((at, key));
            }
        }
    }
}

#[inline]
fn apply<const W: usize>(key: &mut Key<W>, field: Field, change: Change) -> bool {
    let old = field.get(key);
    let new = match change {
        Change::Add {
            weight,
            min,
            max: UNBOUNDED,
        } => (old + weight).min(min),
        Change::Add { weight, max, .. } if old + weight <= max => old + weight,
        Change::Colour(colour) if old == 0 || old == colour && colour != SPENT => colour,
        _ => return false,
    };
    key[field.word] ^= (old ^ new) << field.shift;
    true
}
