//! Open values: those that depend on which options are chosen.
//!
//! They refer to the gates of a graph that the evaluator builds.

use std::ops::Not;
use std::sync::Arc;

use super::{Bulk, Held, Kind, List, Number, Value};

/// An option, or a gate of the graph. As a number, a condition is 1 if it holds and 0 if not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(pub u32);

impl Term {
    /// How many options there can be, and how many gates.
    pub const MOST: usize = 1 << 30;

    pub const fn option(option: u32) -> Self {
        Self(option)
    }

    pub const fn gate(gate: u32) -> Self {
        Self(gate + Self::MOST as u32)
    }

    #[inline]
    pub fn as_option(self) -> Option<u32> {
        (self.0 < Self::MOST as u32).then_some(self.0)
    }

    #[inline]
    pub fn as_gate(self) -> Option<usize> {
        (self.0 as usize).checked_sub(Self::MOST)
    }

    pub const fn holds(self) -> Condition {
        Condition(self.0 << 1)
    }
}

/// A term or its negation. The two sort side by side, and options sort before gates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Condition(pub u32);

impl Condition {
    /// The first gate is the conjunction of nothing.
    pub const TRUE: Self = Term::gate(0).holds();
    pub const FALSE: Self = Self(Self::TRUE.0 ^ 1);

    pub fn known(holds: bool) -> Self {
        Self::TRUE.negated_if(!holds)
    }

    #[inline]
    pub fn term(self) -> Term {
        Term(self.0 >> 1)
    }

    #[inline]
    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    pub fn negated_if(self, is_wanted: bool) -> Self {
        Self(self.0 ^ u32::from(is_wanted))
    }
}

impl Not for Condition {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self.negated_if(true)
    }
}

/// A constant plus multiples of terms.
#[derive(Clone, Debug)]
pub struct Sum {
    pub constant: Number,
    /// Once it is `tidied`: in order, each term once, and no factor 0.
    pub terms: Vec<(Term, Number)>,
    held: Held,
}

impl From<Number> for Sum {
    fn from(constant: Number) -> Self {
        Self {
            constant,
            terms: Vec::new(),
            held: Held::default(),
        }
    }
}

impl Default for Sum {
    fn default() -> Self {
        Number::ZERO.into()
    }
}

impl Sum {
    /// Adds an amount that counts only where the condition holds.
    #[inline]
    pub fn add_when(&mut self, condition: Condition, amount: Number) {
        match condition {
            Condition::FALSE => {}
            Condition::TRUE => self.constant = &self.constant + &amount,
            _ if condition.is_negated() => {
                self.constant = &self.constant + &amount;
                self.terms.push((condition.term(), -&amount));
            }
            _ => self.terms.push((condition.term(), amount)),
        }
    }

    pub fn add(&mut self, other: &Self, factor: &Number) {
        self.constant = &self.constant + &(&other.constant * factor);
        let terms = other.terms.iter();
        (self.terms).extend(terms.map(|(term, own)| (*term, own * factor)));
    }

    pub fn times(&self, factor: &Number) -> Self {
        let mut product = Self::default();
        product.add(self, factor);
        product.tidied()
    }

    pub fn minus(&self, other: &Self) -> Self {
        let mut difference = self.clone();
        difference.add(other, &Number::Small(-1));
        difference.tidied()
    }

    pub fn tidied(mut self) -> Self {
        if !self.terms.is_sorted_by(|a, b| a.0 < b.0) {
            self.terms.sort_by_key(|(term, _)| *term);
            self.terms.dedup_by(|(term, factor), (kept, total)| {
                if term == kept {
                    *total = &*total + &*factor;
                }
                term == kept
            });
        }
        (self.terms).retain(|(_, factor)| !matches!(factor, Number::Small(0)));
        self.held = Held::new(self.terms.capacity() * size_of::<(Term, Number)>());
        self
    }
}

/// A list whose elements are each there only if a condition holds.
#[derive(Debug)]
pub struct OpenList {
    pub values: List,
    /// One for each value.
    pub guards: Vec<Condition>,
}

#[derive(Clone, Debug)]
pub enum Form {
    Condition(Condition),
    Number(Arc<Sum>),
    List(Arc<OpenList>),
    /// `connected` of these nodes and links.
    Connected(Arc<[OpenList; 2]>),
    /// Stands for each value of a loop variable, which is so many parts of an index.
    Blank(u32),
}

/// An option that makes a value open, for the error if it has to be known.
#[derive(Clone, Copy, Debug)]
pub struct Witness {
    pub option: u32,
    /// The number of the REF that named it.
    pub site: u32,
}

#[derive(Clone, Debug)]
pub struct Open {
    pub form: Form,
    pub witness: Witness,
}

impl Open {
    pub(super) fn kind(&self) -> Kind {
        match self.form {
            Form::Condition(_) | Form::Connected(_) => Kind::Condition,
            Form::Number(_) => Kind::OpenNumber,
            Form::List(_) => Kind::OpenList,
            // No operation takes it.
            Form::Blank(_) => Kind::None,
        }
    }

    pub(super) fn bulk(&self) -> Bulk {
        let bulk = match &self.form {
            Form::List(list) => list.values.bulk(),
            _ => Bulk::leaf(1),
        };
        Bulk {
            is_open: true,
            ..bulk
        }
    }
}

impl Witness {
    /// A value that is open because of this option.
    #[inline]
    pub fn opens(self, form: Form) -> Value {
        let witness = self;
        Value::Open(Open { form, witness })
    }
}

impl Value {
    /// Whether it is open, or holds an open value at any depth.
    #[inline]
    pub fn holds_open(&self) -> bool {
        match self {
            Self::Open(_) => true,
            Self::Tuple(..) | Self::List(_) | Self::Map(_) => self.bulk().is_open,
            _ => false,
        }
    }

    /// That of the first open value in it.
    pub fn witness(&self) -> Option<Witness> {
        match self {
            Self::Open(open) => Some(open.witness),
            _ if !self.holds_open() => None,
            Self::Tuple(parts, _) => parts.iter().find_map(Self::witness),
            Self::List(list) => list.iter().find_map(Self::witness),
            Self::Map(map) => map.values().iter().find_map(Self::witness),
            _ => None,
        }
    }
}
