//! The bits of the cells just ahead of a sweep, in as few registers as hold them.

use std::ops::{BitAnd, BitOr, Not, Shl, Shr};

pub trait Window:
    Copy
    + PartialEq
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const WORDS: usize;
    const BITS: u32 = 64 * Self::WORDS as u32;
    const ZERO: Self;

    fn load(words: &[u64]) -> Self;
    fn store(self, words: &mut [u64]);
    fn count(self) -> u32;

    /// The lowest `count` bits.
    fn low(count: u32) -> Self {
        if count >= Self::BITS { !Self::ZERO } else { !(!Self::ZERO << count) }
    }

    fn of(bits: impl Iterator<Item = u32>) -> Self {
        bits.fold(Self::ZERO, |window, bit| window | Self::low(1) << bit)
    }
}

macro_rules! primitive {
    ($($type:ty),*) => {$(
        impl Window for $type {
            const WORDS: usize = size_of::<Self>() / 8;
            const ZERO: Self = 0;

            #[inline(always)]
            fn load(words: &[u64]) -> Self {
                (0..Self::WORDS).fold(0, |bits, word| bits | Self::from(words[word]) << (64 * word))
            }

            #[inline(always)]
            fn store(self, words: &mut [u64]) {
                (0..Self::WORDS).for_each(|word| words[word] = (self >> (64 * word)) as u64);
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }
        }
    )*};
}

primitive!(u64, u128);

#[derive(Clone, Copy, PartialEq)]
pub struct Wide<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Wide<WORDS> {
    /// The 64 bits from `start` on, with zeros outside the window.
    #[inline(always)]
    fn bits_from(&self, start: isize) -> u64 {
        let word = |index: isize| u128::from(self.0.get(index as usize).copied().unwrap_or(0));
        ((word(start >> 6) | word((start >> 6) + 1) << 64) >> (start & 63)) as u64
    }
}

impl<const WORDS: usize> Window for Wide<WORDS> {
    const WORDS: usize = WORDS;
    const ZERO: Self = Self([0; WORDS]);

    fn load(words: &[u64]) -> Self {
        Self(std::array::from_fn(|word| words[word]))
    }

    fn store(self, words: &mut [u64]) {
        words[..WORDS].copy_from_slice(&self.0);
    }

    fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
}

/// Implements an operator by what it gives for each word.
macro_rules! by_word {
    ($trait:ident $(<$type:ty>)?, $method:ident($window:ident $(, $other:ident: $other_type:ty)?), $word:ident => $value:expr) => {
        impl<const WORDS: usize> $trait$(<$type>)? for Wide<WORDS> {
            type Output = Self;

            #[inline(always)]
            fn $method(self $(, $other: $other_type)?) -> Self {
                let $window = self;
                Self(std::array::from_fn(|$word| $value))
            }
        }
    };
}

by_word!(BitAnd, bitand(window, other: Self), word => window.0[word] & other.0[word]);
by_word!(BitOr, bitor(window, other: Self), word => window.0[word] | other.0[word]);
by_word!(Not, not(window), word => !window.0[word]);
by_word!(Shl<u32>, shl(window, bits: u32), word => window.bits_from(64 * word as isize - bits as isize));
by_word!(Shr<u32>, shr(window, bits: u32), word => window.bits_from(64 * word as isize + bits as isize));
