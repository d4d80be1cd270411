//! Which piece of the user's data a `given` or a `forbid` stems from.

use crate::source::Span;
use crate::value::Value;

/// Why an option is given or forbidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The REF that named it.
    pub reference: Span,
    /// The data that singled it out, such as a puzzle's or a table's cell.
    pub data: Option<Span>,
}

impl Origin {
    /// Of the index's values, prefers one that the options' own declaration did not read, since
    /// the list of all shifts does not say why one is forbidden. Then it prefers the file that
    /// gave the most values, and then the last value.
    #[inline]
    pub fn new(statement: Span, reference: Span, index: &[Value], declared: &Extents) -> Self {
        let read = index.iter().enumerate().filter_map(|(axis, value)| {
            let origin = value.origin().filter(|&origin| !statement.holds(origin))?;
            Some((axis, origin))
        });
        let rank = |&(axis, origin): &(usize, Span)| {
            let in_its_file = read.clone().filter(|(_, other)| other.file == origin.file);
            (!declared.holds(axis, origin), in_its_file.count())
        };
        let data = read.clone().max_by_key(rank).map(|(_, origin)| origin);
        Self { reference, data }
    }
}

/// For each place in a family's index, the stretch of text that its values were read from.
#[derive(Clone, Debug, Default)]
pub struct Extents(Vec<Option<Span>>);

impl Extents {
    #[inline]
    pub fn include(&mut self, index: &[Value]) {
        self.0.resize(index.len(), None);
        for (extent, value) in self.0.iter_mut().zip(index) {
            let Some(origin) = value.origin() else {
                continue;
            };
            let extent = extent.get_or_insert(origin);
            if extent.file == origin.file {
                extent.start = extent.start.min(origin.start);
                extent.end = extent.end.max(origin.end);
            }
        }
    }

    fn holds(&self, axis: usize, origin: Span) -> bool {
        matches!(self.0.get(axis), Some(Some(extent)) if extent.holds(origin))
    }
}
