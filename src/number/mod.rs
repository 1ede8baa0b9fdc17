//! Numbers: the public [`Count`], the flat limbs that tables hold, and residues.

mod count;
mod counts;
pub(crate) mod decimal;
pub(crate) mod limbs;
mod recipe;
pub(crate) mod residue;
pub(crate) mod words;

pub use count::{Count, ParseCountError};
pub(crate) use counts::Counts;
pub(crate) use recipe::Recipe;

use dashu_int::UBig;
use std::num::NonZeroU64;

/// The modulus of a count, or `None` where it is exact.
pub(crate) type Modulus = Option<NonZeroU64>;

pub(crate) fn reduce(value: UBig, modulus: Modulus) -> UBig {
    match modulus {
        Some(modulus) => UBig::from(value % modulus.get()),
        None => value,
    }
}

/// Multiplies in a balanced order, which keeps many factors close to linear time.
pub(crate) fn product(factors: &[UBig], modulus: Modulus) -> UBig {
    let value = match factors {
        [] => UBig::ONE,
        [factor] => factor.clone(),
        _ => {
            let (left, right) = factors.split_at(factors.len() / 2);
            product(left, modulus) * product(right, modulus)
        }
    };
    reduce(value, modulus)
}
