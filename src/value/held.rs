//! Counts the memory that values hold, so that a compile can be limited with no help from the
//! system, and whatever else the process is doing.

use std::cell::Cell;
use std::ops::Deref;
use std::sync::Arc;

use super::Value;

thread_local! {
    static BALANCE: Cell<isize> = const { Cell::new(0) };
}

#[inline]
fn record(bytes: isize) {
    BALANCE.set(BALANCE.get().wrapping_add(bytes));
}

/// Bytes that count toward the thread's balance until this is dropped.
#[derive(Debug, Default)]
pub struct Held(usize);

impl Held {
    #[inline]
    pub fn new(bytes: usize) -> Self {
        record(bytes as isize);
        Self(bytes)
    }

    /// Room for these values, and for the large numbers that only they refer to.
    pub fn of(values: &[Value]) -> Self {
        let own = |value: &Value| match value {
            Value::Big(ratio, _) if Arc::strong_count(ratio) == 1 => value.bulk().size as usize,
            _ => 1,
        };
        Self::new(values.iter().map(own).sum::<usize>() * size_of::<Value>())
    }

    /// Makes room for so many more values.
    #[inline]
    pub fn grow(&mut self, values: usize) {
        let bytes = values * size_of::<Value>();
        record(bytes as isize);
        self.0 += bytes;
    }

    /// What this thread has taken, less what it has freed. Only a difference means anything,
    /// since a value may be freed by another thread than the one that made it.
    pub fn balance() -> isize {
        BALANCE.get()
    }
}

impl Drop for Held {
    #[inline]
    fn drop(&mut self) {
        record(-(self.0 as isize));
    }
}

impl Clone for Held {
    fn clone(&self) -> Self {
        Self::new(self.0)
    }
}

/// It plays no part in the equality of whatever has it.
impl PartialEq for Held {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Held {}

/// The parts of a tuple. They count themselves, since a value has no room for a `Held`.
#[derive(Clone, Debug)]
pub struct Parts(Arc<[Value]>);

impl Parts {
    pub(super) fn new(values: &[Value]) -> Self {
        let parts = Self(values.into());
        record(parts.bytes());
        parts
    }

    fn bytes(&self) -> isize {
        (size_of_val(&*self.0) + size_of::<Value>()) as isize
    }

    /// Whether both are one stored tuple.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Drop for Parts {
    #[inline]
    fn drop(&mut self) {
        if Arc::strong_count(&self.0) == 1 {
            record(-self.bytes());
        }
    }
}

impl Deref for Parts {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_counts_once_and_only_while_it_lives() {
        let start = Held::balance();
        let pair = Value::tuple(&["a text that is stored apart".into(), true.into()]);
        let one_pair = Held::balance() - start;
        assert!(one_pair > 64);
        let list = Value::list(vec![pair; 1000]);
        let stored = Held::balance() - start - one_pair;
        assert!((32_000..33_000).contains(&stored), "{stored}");
        drop(list);
        assert_eq!(Held::balance(), start);
    }
}
