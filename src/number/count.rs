//! The number that users get.

use dashu_int::UBig;
use std::{fmt, ops, str::FromStr};

/// A natural number of any size: a count of covers, or the index of one.
///
/// Values below 2^128 need no allocation. It has `+`, `-`, `*`, `/` and `%`, which panic below zero
/// and on a division by zero.
///
/// ```
/// use boardcover::Count;
///
/// let count: Count = "458324092996867592192".parse()?;
/// assert_eq!(count.to_u64(), None);
/// assert!(count > Count::from(u64::MAX));
/// assert_eq!(&count * &count % Count::from(1000), 864);
/// assert_eq!(Count::from_le_bytes(&count.to_le_bytes()).to_u128(), Some(458324092996867592192));
/// # Ok::<(), boardcover::ParseCountError>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(crate) UBig);

/// The text was not a natural number in decimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a whole number in decimal digits")]
pub struct ParseCountError;

impl Count {
    /// Whether this is 0.
    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    /// The value, if it is below 2^64.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }

    /// The value, if it is below 2^128.
    pub fn to_u128(&self) -> Option<u128> {
        u128::try_from(&self.0).ok()
    }

    /// The nearest float, or infinity.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().value()
    }

    /// The number with these bytes, lowest first.
    pub fn from_le_bytes(bytes: &[u8]) -> Self {
        Self(UBig::from_le_bytes(bytes))
    }

    /// The value's bytes, lowest first, which any big-integer crate can read.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        self.0.to_le_bytes().into_vec()
    }
}

impl From<u64> for Count {
    fn from(value: u64) -> Self {
        Self(value.into())
    }
}

/// Implements an operator for counts, by value and by reference.
macro_rules! operator {
    ($($trait:ident $method:ident),*) => {$(
        impl ops::$trait for Count {
            type Output = Count;
            fn $method(self, other: Self) -> Count {
                Count(self.0.$method(other.0))
            }
        }

        impl ops::$trait for &Count {
            type Output = Count;
            fn $method(self, other: Self) -> Count {
                Count((&self.0).$method(&other.0))
            }
        }
    )*};
}

operator!(Add add, Sub sub, Mul mul, Div div, Rem rem);

impl std::iter::Sum for Count {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        Self(counts.map(|count| count.0).sum())
    }
}

impl std::iter::Product for Count {
    fn product<I: Iterator<Item = Self>>(counts: I) -> Self {
        Self(super::product(&Vec::from_iter(counts.map(|count| count.0)), None))
    }
}

impl PartialEq<u64> for Count {
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl FromStr for Count {
    type Err = ParseCountError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self).map_err(|_| ParseCountError)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_u64() {
            Some(small) => small.fmt(f),
            None => self.0.fmt(f),
        }
    }
}

impl fmt::Debug for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
