//! Exact numbers and counts.

use std::fmt::{self, Display};

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use serde::{Serialize, Serializer};

use crate::value;

/// An exact number. It serialises as a number where a double or an integer shows the same digits,
/// and otherwise as a string such as `"1/3"`.
///
/// ```
/// # use coverc::{Settings, Spec};
/// let model = Spec::from_text("item a\noption only { a } cost 5 / 2").compile()?;
/// let answer = model.solve(&Settings::new())?;
/// let cost = answer.cost().unwrap();
/// assert_eq!(Some(cost), coverc::Number::from_f64(2.5).as_ref());
/// assert_eq!((cost.to_string(), cost.to_f64(), cost.to_i64()), ("2.5".into(), 2.5, None));
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Number(pub(super) value::Number);

impl Number {
    /// The nearest double.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64()
    }

    /// `None` for a fraction, or if it does not fit.
    pub fn to_i64(&self) -> Option<i64> {
        self.0.to_i128()?.try_into().ok()
    }

    /// The exact value.
    pub fn to_ratio(&self) -> BigRational {
        self.0.ratio().into_owned()
    }

    /// The decimal that the double displays as, so that `0.1` is a tenth. `None` unless it is finite.
    pub fn from_f64(double: f64) -> Option<Self> {
        let text = double.to_string();
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        let digits = format!("{whole}{fraction}").parse().ok()?;
        let unit = BigInt::from(10).pow(fraction.len() as u32);
        Some(BigRational::new(digits, unit).into())
    }
}

impl From<BigRational> for Number {
    fn from(ratio: BigRational) -> Self {
        Self(ratio.into())
    }
}

impl From<i64> for Number {
    fn from(whole: i64) -> Self {
        Self(whole.into())
    }
}

impl Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.to_i64() {
            Some(whole) => serializer.serialize_i64(whole),
            None if self.to_f64().to_string() == self.to_string() => {
                serializer.serialize_f64(self.to_f64())
            }
            None => serializer.collect_str(self),
        }
    }
}

/// An exact count of any size. It serialises as a string of digits.
///
/// ```
/// # use coverc::{Settings, Spec};
/// let model = Spec::from_text("item a[1..70]\noption pick[k, j] for k in 1..70, j in 1..2 { a[k] }").compile()?;
/// let count = model.count(&Settings::new())?;
/// assert_eq!(count.to_big(), coverc::BigUint::from(2u8).pow(70));
/// assert_eq!((count.to_string(), count.to_u64()), ((1u128 << 70).to_string(), None));
/// # Ok::<(), coverc::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(super) BigUint);

impl Count {
    /// `None` if it does not fit.
    pub fn to_u64(&self) -> Option<u64> {
        (&self.0).try_into().ok()
    }

    /// The exact value.
    pub fn to_big(&self) -> BigUint {
        self.0.clone()
    }
}

impl Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
