//! Each item as two inequalities, its floor and its ceiling, in one form: these weighted signals
//! reach a degree. A ceiling on options is a floor on their negations.
//!
//! The nodes here are variables. Two options that share an exactly-once item with no other are one
//! variable, which has the first one's number.

use super::{Node, Signal};
use crate::matrix::{Item, ItemId, Lists, Matrix, OptionId, Tag};

pub type InequalityId = u32;

pub struct Inequalities<'a> {
    matrix: &'a Matrix,
    columns: Lists,
    /// For each option, the signal that is true when it is chosen.
    pub options: Vec<Signal>,
    /// For each option, the other of its variable, or else itself.
    partners: Vec<OptionId>,
    /// 0 for one that always holds.
    degrees: Vec<i64>,
    spares_one: Vec<bool>,
}

impl<'a> Inequalities<'a> {
    /// `None` for a matrix with colours, connections, or an option that cannot be chosen.
    pub fn new(matrix: &'a Matrix) -> Option<Self> {
        let is_open = |option| matrix.has_primary_item(option);
        (matrix.connections().is_empty() && matrix.options().all(is_open)).then_some(())?;
        let mut this = Self {
            matrix,
            columns: matrix.columns(),
            options: matrix.options().map(|it| Signal::new(it, true)).collect(),
            partners: matrix.options().collect(),
            degrees: Vec::with_capacity(2 * matrix.item_count()),
            spares_one: Vec::with_capacity(2 * matrix.item_count()),
        };
        for (item, &kind) in (0..).zip(matrix.items()) {
            let is_plain = |(_, tag): (_, Tag)| tag == Tag::PLAIN;
            match kind {
                Item::Primary { min, max } => this.add(item, min, max),
                Item::Secondary if this.columns.tagged(item).all(is_plain) => this.add(item, 0, 1),
                Item::Secondary => return None,
            }
        }
        Some(this)
    }

    fn add(&mut self, item: ItemId, min: u64, max: u64) {
        let len = self.columns.ids(item).len() as i64;
        let total: i64 = self.columns.weights(item).map(|(_, weight)| weight).sum();
        let mut degrees = [min as i64, (total as u64).saturating_sub(max) as i64];
        if let [first, second] = *self.columns.ids(item)
            && (min, max, total) == (1, 1, 2)
            && self.partners[first as usize] == first
            && self.partners[second as usize] == second
        {
            self.partners.swap(first as usize, second as usize);
            self.options[second as usize] = Signal::new(first, false);
            degrees = [0, 0];
        }
        self.degrees.extend(degrees);
        let spares_one = |degree| degree > 0 && total == len && degree == len - 1;
        self.spares_one.extend(degrees.map(spares_one));
    }

    pub fn floor(item: ItemId) -> InequalityId {
        2 * item
    }

    pub fn ids(&self) -> std::ops::Range<InequalityId> {
        0..self.degrees.len() as InequalityId
    }

    pub fn variables(&self) -> impl DoubleEndedIterator<Item = Node> + '_ {
        let options = self.matrix.options();
        options.filter(|&option| self.options[option as usize].is_positive())
    }

    #[inline]
    pub fn degree(&self, id: InequalityId) -> i64 {
        self.degrees[id as usize]
    }

    #[inline]
    pub fn term_count(&self, id: InequalityId) -> usize {
        self.columns.ids(id / 2).len()
    }

    /// Whether it has no weights, and just one of its signals may be false.
    #[inline]
    pub fn spares_one(&self, id: InequalityId) -> bool {
        self.spares_one[id as usize]
    }

    /// Whether the item allows one option at most, and asks for no more.
    pub fn is_at_most_one(&self, item: ItemId) -> bool {
        let floor = Self::floor(item);
        self.spares_one(floor + 1) && self.degree(floor) <= 1
    }

    pub fn has_distinct_variables(&self, item: ItemId) -> bool {
        let options = self.columns.ids(item);
        options.iter().all(|&option| {
            let partner = self.partners[option as usize];
            partner == option || options.binary_search(&partner).is_err()
        })
    }

    pub fn members(&self, item: ItemId) -> impl Iterator<Item = Signal> + Clone + '_ {
        self.terms(Self::floor(item)).map(|(signal, _)| signal)
    }

    #[inline]
    pub fn terms(&self, id: InequalityId) -> impl Iterator<Item = (Signal, i64)> + Clone + '_ {
        let terms = self.columns.weights(id / 2);
        terms.map(move |(option, weight)| (self.signal(option, id), weight))
    }

    #[inline]
    fn signal(&self, option: OptionId, id: InequalityId) -> Signal {
        self.options[option as usize].negated_if(id % 2 == 1)
    }

    /// Lists the variable's terms in the inequalities that `is_wanted`, in their order.
    pub fn list_uses(
        &self,
        variable: Node,
        is_wanted: impl Fn(InequalityId) -> bool,
        uses: &mut Vec<Use>,
    ) {
        uses.clear();
        let partner = self.partners[variable as usize];
        let options = std::iter::once(variable).chain((partner != variable).then_some(partner));
        for option in options {
            for (item, weight) in self.matrix.rows().weights(option) {
                let floor = Self::floor(item);
                for inequality in [floor, floor + 1] {
                    if is_wanted(inequality) && self.degree(inequality) > 0 {
                        uses.push(Use {
                            inequality,
                            signal: self.signal(option, inequality),
                            suffices: weight >= self.degree(inequality),
                        });
                    }
                }
            }
        }
        uses.sort_by_key(|own| own.inequality);
    }
}

/// A variable's term in an inequality.
#[derive(Clone, Copy)]
pub struct Use {
    pub inequality: InequalityId,
    pub signal: Signal,
    /// Whether this term alone meets it.
    pub suffices: bool,
}
