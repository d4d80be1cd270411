//! Exact numbers.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive};

/// Made by `From`, which keeps `Big` for what `Small` cannot hold.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    Small(i64),
    Big(Arc<BigRational>),
}

impl Number {
    pub const ZERO: Self = Self::Small(0);
    pub const ONE: Self = Self::Small(1);
    /// The most bits in a numerator or a denominator.
    pub const MAX_BITS: u64 = 8192;

    pub fn ratio(&self) -> Cow<'_, BigRational> {
        match self {
            Self::Small(n) => Cow::Owned(BigRational::from_integer((*n).into())),
            Self::Big(ratio) => Cow::Borrowed(ratio),
        }
    }

    pub fn is_whole(&self) -> bool {
        match self {
            Self::Small(_) => true,
            Self::Big(ratio) => ratio.is_integer(),
        }
    }

    /// The length of the numerator or the denominator, whichever is longer.
    pub fn bits(&self) -> u64 {
        match self {
            Self::Small(n) => (64 - n.unsigned_abs().leading_zeros()).into(),
            Self::Big(ratio) => ratio.numer().bits().max(ratio.denom().bits()),
        }
    }

    pub fn floor(&self) -> Self {
        match self {
            Self::Small(_) => self.clone(),
            Self::Big(ratio) => ratio.floor().into(),
        }
    }

    pub fn ceil(&self) -> Self {
        -&(-self).floor()
    }

    /// `None` for a fraction, or if it does not fit.
    pub fn to_i128(&self) -> Option<i128> {
        match self {
            Self::Small(n) => Some((*n).into()),
            Self::Big(ratio) => ratio.numer().to_i128().filter(|_| ratio.is_integer()),
        }
    }

    /// For display only.
    pub fn to_f64(&self) -> f64 {
        self.ratio().to_f64().unwrap_or(f64::NAN)
    }

    /// How many decimal places write this number exactly, if any number of them does.
    pub fn decimal_places(&self) -> Option<usize> {
        let ratio = self.ratio();
        let twos = ratio.denom().trailing_zeros().unwrap_or(0) as usize;
        let mut rest = ratio.denom() >> twos;
        let mut fives = 0;
        let five = BigInt::from(5);
        while rest.is_multiple_of(&five) {
            rest /= &five;
            fives += 1;
        }
        rest.is_one().then_some(twos.max(fives))
    }

    /// The numerator and denominator, if both are small.
    fn parts(&self) -> Option<(i128, i128)> {
        match self {
            Self::Small(n) => Some(((*n).into(), 1)),
            Self::Big(ratio) => {
                let part = |n: &BigInt| n.to_i64().map(i128::from);
                Some((part(ratio.numer())?, part(ratio.denom())?))
            }
        }
    }

    /// The denominator is not zero. Machine integers reduce far faster than `BigRational` does.
    fn fraction(above: i128, below: i128) -> Self {
        if below == 1 {
            return above.into();
        }
        let common = above.gcd(&below) * below.signum();
        match (above / common, below / common) {
            (whole, 1) => whole.into(),
            (above, below) => BigRational::new_raw(above.into(), below.into()).into(),
        }
    }
}

impl From<i64> for Number {
    fn from(n: i64) -> Self {
        Self::Small(n)
    }
}

impl From<i128> for Number {
    fn from(n: i128) -> Self {
        i64::try_from(n).map_or_else(|_| BigInt::from(n).into(), Self::Small)
    }
}

impl From<BigInt> for Number {
    fn from(n: BigInt) -> Self {
        BigRational::from_integer(n).into()
    }
}

impl From<BigRational> for Number {
    fn from(ratio: BigRational) -> Self {
        match ratio.numer().to_i64() {
            Some(n) if ratio.is_integer() => Self::Small(n),
            _ => Self::Big(Arc::new(ratio)),
        }
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $whole:expr, $small:expr) => {
        impl $trait for &Number {
            type Output = Number;

            #[inline]
            fn $method(self, other: Self) -> Number {
                #[inline(never)]
                fn exact(left: &Number, right: &Number) -> Number {
                    match (left.parts(), right.parts()) {
                        (Some((a, b)), Some((c, d))) => {
                            let (above, below) = $small(a, b, c, d);
                            Number::fraction(above, below)
                        }
                        _ => (&*left.ratio()).$method(&*right.ratio()).into(),
                    }
                }
                match (self, other) {
                    (&Number::Small(a), &Number::Small(b)) if let Some(whole) = $whole(a, b) => {
                        Number::Small(whole)
                    }
                    _ => exact(self, other),
                }
            }
        }
    };
}

operator!(Add, add, i64::checked_add, |a, b, c, d| (
    a * d + c * b,
    b * d
));
operator!(Sub, sub, i64::checked_sub, |a, b, c, d| (
    a * d - c * b,
    b * d
));
operator!(Mul, mul, i64::checked_mul, |a, b, c, d| (a * c, b * d));
operator!(Div, div, whole_quotient, |a, b, c, d| (a * d, b * c));

#[inline]
fn whole_quotient(above: i64, below: i64) -> Option<i64> {
    (above.checked_rem(below)? == 0).then(|| above / below)
}

impl Neg for &Number {
    type Output = Number;

    fn neg(self) -> Number {
        &Number::ZERO - self
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Small(a), Self::Small(b)) => a.cmp(b),
            _ => self.cmp_exactly(other),
        }
    }
}

impl Number {
    fn cmp_exactly(&self, other: &Self) -> Ordering {
        match (self.parts(), other.parts()) {
            (Some((a, b)), Some((c, d))) => (a * d).cmp(&(c * b)),
            // `BigRational`'s own comparison recurses once for each term of a continued fraction.
            _ => {
                let a = self.ratio();
                let b = other.ratio();
                (a.numer() * b.denom()).cmp(&(b.numer() * a.denom()))
            }
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// `12`, `2.5`, or `1/3` where no decimal is exact.
impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ratio = match self {
            Self::Small(n) => return write!(out, "{n}"),
            Self::Big(ratio) => ratio,
        };
        match self.decimal_places() {
            None | Some(0) => write!(out, "{ratio}"),
            Some(places) => {
                let scaled = ratio.numer().abs() * BigInt::from(10).pow(places as u32);
                let digits = format!("{:01$}", scaled / ratio.denom(), places + 1);
                let (whole, fraction) = digits.split_at(digits.len() - places);
                let sign = if ratio.is_negative() { "-" } else { "" };
                write!(out, "{sign}{whole}.{fraction}")
            }
        }
    }
}
