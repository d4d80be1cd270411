//! A family's options in a box with an axis for each part of the index, so that finding one takes
//! a few multiplications.
//!
//! It answers only what is plainly there. Anything else is left to the family, which can say why.

use smallvec::SmallVec;

use crate::value::open::Form;
use crate::value::{Distinct, Kind, Value};

const ABSENT: u32 = u32::MAX;
/// A table has at most so many cells for each option, and a small one may have more.
const CELLS_PER_OPTION: usize = 8;
const SPARE_CELLS_PER_OPTION: usize = 56;
const MOST_SPARE_CELLS: usize = 1 << 20;
/// One REF looks through no more cells than this.
const WIDEST_SPREAD: usize = 256;

#[derive(Debug)]
pub struct Table {
    axes: Vec<Axis>,
    cells: Vec<u32>,
}

#[derive(Debug)]
struct Axis {
    labels: Labels,
    len: usize,
    stride: usize,
}

#[derive(Debug)]
enum Labels {
    /// Consecutive numbers from this one.
    From(i64),
    Listed(Distinct),
}

/// Where the parts of an index so far have led.
#[derive(Clone, Debug, Default)]
pub struct Cursor {
    axis: usize,
    cell: usize,
    /// After a list or `_`: how far beyond `cell` each of the cells lies.
    spread: SmallVec<[u32; 16]>,
    /// The first axis that a blank has passed over, and the one after its last.
    gap: Option<(usize, usize)>,
}

pub enum Reached {
    One(u32),
    Several,
    /// One option for each value that fills the cursor's gap.
    Gap,
}

impl Axis {
    fn new(values: impl ExactSizeIterator<Item = Value> + Clone) -> Self {
        let widen = |(least, most): (i64, i64), value: Value| {
            (value.as_int()).map(|number| (least.min(number), most.max(number)))
        };
        let (labels, len) = match values.clone().try_fold((i64::MAX, i64::MIN), widen) {
            Some((least, most)) if most.abs_diff(least) < values.len() as u64 => {
                (Labels::From(least), most.abs_diff(least) as usize + 1)
            }
            _ => {
                let mut listed = Distinct::default();
                values.for_each(|value| _ = listed.insert(&value));
                let len = listed.len();
                (Labels::Listed(listed), len)
            }
        };
        Self {
            labels,
            len,
            stride: 1,
        }
    }

    #[inline(always)]
    fn offset(&self, value: &Value) -> Option<usize> {
        let place = match &self.labels {
            Labels::From(first) => {
                let place = usize::try_from(value.as_int()?.checked_sub(*first)?).ok()?;
                (place < self.len).then_some(place)?
            }
            Labels::Listed(listed) => listed.position(value)?,
        };
        Some(place * self.stride)
    }
}

impl Table {
    /// `part` gives a part of a member's index. `None` if the box would be mostly empty.
    pub fn new(
        options: &[u32],
        width: usize,
        part: impl Fn(usize, usize) -> Value,
    ) -> Option<Self> {
        (width > 0 && !options.is_empty()).then_some(())?;
        let spare = options.len().saturating_mul(SPARE_CELLS_PER_OPTION);
        let most = options.len().saturating_mul(CELLS_PER_OPTION);
        let most = most.saturating_add(spare.min(MOST_SPARE_CELLS));
        let mut axes = Vec::with_capacity(width);
        let mut volume: usize = 1;
        for axis in (0..width).rev() {
            let mut axis = Axis::new((0..options.len()).map(|member| part(member, axis)));
            axis.stride = volume;
            volume = volume.checked_mul(axis.len)?;
            (volume <= most.min(ABSENT as usize)).then_some(())?;
            axes.push(axis);
        }
        axes.reverse();
        let mut cells = vec![ABSENT; volume];
        for (member, &option) in options.iter().enumerate() {
            let offsets = axes.iter().enumerate();
            let offsets = offsets.map(|(at, axis)| axis.offset(&part(member, at)));
            cells[offsets.sum::<Option<usize>>()?] = option;
        }
        Some(Self { axes, cells })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.cells[..])
    }

    /// Moves the cursor by the next part of an index, if the table can follow it.
    #[inline(always)]
    pub fn step(&self, cursor: &mut Cursor, part: &Value) -> Option<()> {
        let (Value::Int(..) | Value::Text(_) | Value::Bool(_)) = part else {
            return self.step_by_several(cursor, part);
        };
        cursor.cell += self.axes.get(cursor.axis)?.offset(part)?;
        cursor.axis += 1;
        Some(())
    }

    fn step_by_several(&self, cursor: &mut Cursor, part: &Value) -> Option<()> {
        (part.bulk().size as usize <= WIDEST_SPREAD).then_some(())?;
        if part.kind() == Kind::Tuple {
            return (part.as_seq()?.iter()).try_for_each(|part| self.step(cursor, &part));
        }
        if let Value::Open(open) = part
            && let (Form::Blank(width), None) = (&open.form, cursor.gap)
        {
            let first = cursor.axis;
            cursor.axis += *width as usize;
            cursor.gap = Some((first, cursor.axis));
            return Some(());
        }
        let axis = self.axes.get(cursor.axis)?;
        let mut offsets = SmallVec::<[usize; 16]>::new();
        let mut end = cursor.axis + 1;
        match part {
            Value::Wildcard if axis.len <= WIDEST_SPREAD => {
                offsets.extend((0..axis.len).map(|place| place * axis.stride));
            }
            Value::Range(..) => {
                offsets.extend((part.as_seq()?.iter()).filter_map(|number| axis.offset(&number)));
            }
            Value::List(elements) => {
                for element in elements.iter() {
                    let mut own = Cursor {
                        axis: cursor.axis,
                        ..Cursor::default()
                    };
                    self.step(&mut own, element)?;
                    let is_alike = offsets.is_empty() || own.axis == end;
                    (is_alike && own.spread.is_empty() && own.gap.is_none()).then_some(())?;
                    offsets.push(own.cell);
                    end = own.axis;
                }
            }
            _ => return None,
        }
        cursor.axis = end;
        cursor.spread_by(&offsets)
    }

    /// What a whole index names. `found` gets the options if it has a list.
    #[inline(always)]
    pub fn reach(&self, cursor: &Cursor, found: &mut Vec<u32>) -> Option<Reached> {
        (cursor.axis == self.axes.len()).then_some(())?;
        match (cursor.spread.is_empty(), cursor.gap) {
            (true, None) => self.option(cursor.cell).map(Reached::One),
            (true, Some(_)) => Some(Reached::Gap),
            (false, None) => self.list(cursor, found),
            (false, Some(_)) => None,
        }
    }

    #[inline]
    fn option(&self, cell: usize) -> Option<u32> {
        Some(self.cells[cell]).filter(|&option| option != ABSENT)
    }

    fn list(&self, cursor: &Cursor, found: &mut Vec<u32>) -> Option<Reached> {
        let cells = (cursor.spread.iter()).map(|&offset| cursor.cell + offset as usize);
        found.clear();
        found.extend(cells.filter_map(|cell| self.option(cell)));
        found.sort_unstable();
        found.dedup();
        (!found.is_empty()).then_some(Reached::Several)
    }

    /// The option that a whole index names with this number, string or position in its gap.
    #[inline]
    pub fn filled(&self, cursor: &Cursor, value: &Value) -> Option<u32> {
        let (first, end) = cursor.gap?;
        let offset = match (&self.axes[first..end], value) {
            (axes, Value::Point(point)) if axes.len() == point.coordinates().len() => {
                let parts = axes.iter().zip(point.coordinates());
                (parts.map(|(axis, &part)| axis.offset(&Value::int(part.into())))).sum()
            }
            ([axis], _) => axis.offset(value),
            _ => None,
        };
        self.option(cursor.cell + offset?)
    }
}

impl Cursor {
    pub fn cell_count(&self) -> usize {
        self.spread.len().max(1)
    }

    fn spread_by(&mut self, offsets: &[usize]) -> Option<()> {
        if self.spread.is_empty() {
            self.spread.push(0);
        }
        let count = self.spread.len() * offsets.len();
        (1..=WIDEST_SPREAD).contains(&count).then_some(())?;
        for earlier in std::mem::take(&mut self.spread) {
            (self.spread).extend(offsets.iter().map(|&offset| earlier + offset as u32));
        }
        Some(())
    }
}
