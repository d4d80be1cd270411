//! Tests all the moves of a step at once.
//!
//! Whether an option fits depends on a few bytes of the state. Each such byte has a table of the
//! moves that its values allow, so a few look-ups test a whole bucket. Steps that test alike share
//! their tables, as most do on a regular board.

/// Bytes are looked up so many at a time.
const GROUP: usize = 4;
const MOST_TABLE_BYTES: usize = 16 << 20;

/// That the value of some bits of the state lies in a range.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Test {
    bit: u16,
    width: u8,
    least: u16,
    most: u8,
}

impl Test {
    pub fn clear(bit: usize) -> Self {
        Self::within(bit, 1, 0, 0)
    }

    pub fn within(bit: usize, width: usize, least: u64, most: u64) -> Self {
        Self {
            bit: bit as u16,
            width: width as u8,
            least: least.min(256) as u16,
            most: most as u8,
        }
    }
}

/// A step's moves, and for each test those that must pass it.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct Filter {
    moves: u64,
    tests: Vec<(Test, u64)>,
}

impl Filter {
    pub fn new(moves: u64, mut tests: Vec<(Test, u64)>) -> Self {
        tests.sort_unstable();
        Self { moves, tests }
    }

    pub fn fits<M: Moves>(&self) -> bool {
        M::low_bits(self.moves).into() == self.moves
    }

    /// The tests of each byte that has any.
    fn by_byte(&self) -> impl Iterator<Item = &[(Test, u64)]> {
        self.tests.chunk_by(|a, b| a.0.bit / 8 == b.0.bit / 8)
    }

    /// The moves that each value of a byte allows. It is filled in from the lowest bit up.
    fn table<M: Moves>(&self, tests: &[(Test, u64)]) -> [M; 256] {
        let mut table = [self.moves; 256];
        let mut filled = 1;
        let mut fill = |table: &mut [u64], length: usize| {
            while filled < length {
                table.copy_within(..filled, filled);
                filled *= 2;
            }
        };
        for &(test, moves) in tests {
            let run = 1 << (test.bit % 8);
            fill(&mut table, run << test.width);
            for (value, entries) in (0..).zip(table[..run << test.width].chunks_mut(run)) {
                if !(test.least..=test.most.into()).contains(&value) {
                    entries.iter_mut().for_each(|entry| *entry &= !moves);
                }
            }
        }
        fill(&mut table, 256);
        table.map(M::low_bits)
    }
}

/// An entry of a table. A narrow one keeps more of them in the cache.
pub trait Moves: Copy + Into<u64> + Send + Sync + 'static {
    fn low_bits(moves: u64) -> Self;
}

impl Moves for u16 {
    fn low_bits(moves: u64) -> Self {
        moves as u16
    }
}

impl Moves for u64 {
    fn low_bits(moves: u64) -> Self {
        moves
    }
}

/// Some bytes of the state, and their tables.
struct Group<M> {
    bytes: [u8; GROUP],
    tables: [[M; 256]; GROUP],
}

pub struct Tables<M> {
    /// Every filter has as many, so that the end of its loop can be predicted.
    pub groups_each: usize,
    groups: Vec<Group<M>>,
}

impl<M: Moves> Tables<M> {
    /// `None` if they would be too large.
    pub fn new(filters: &[&Filter]) -> Option<Self> {
        let most_bytes = filters.iter().map(|it| it.by_byte().count()).max()?;
        let groups_each = most_bytes.div_ceil(GROUP).max(1);
        if groups_each * filters.len() * size_of::<Group<M>>() > MOST_TABLE_BYTES {
            return None;
        }
        let mut groups = Vec::with_capacity(groups_each * filters.len());
        for filter in filters {
            let mut by_byte = filter.by_byte();
            for _ in 0..groups_each {
                let tests = [(); GROUP].map(|()| by_byte.next().unwrap_or_default());
                groups.push(Group {
                    bytes: tests.map(|it| it.first().map_or(0, |(test, _)| (test.bit / 8) as u8)),
                    tables: tests.map(|it| filter.table(it)),
                });
            }
        }
        Some(Self {
            groups_each,
            groups,
        })
    }

    /// The moves that a filter allows in a state.
    #[inline(always)]
    pub fn moves(&self, filter: u32, state: &[u8]) -> u64 {
        let first = filter as usize * self.groups_each;
        let mut moves = u64::MAX;
        for group in &self.groups[first..first + self.groups_each] {
            for (&byte, table) in group.bytes.iter().zip(&group.tables) {
                moves &= table[usize::from(state[usize::from(byte)])].into();
            }
        }
        moves
    }
}
