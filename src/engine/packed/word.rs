//! The words that entries are kept in, and the arithmetic of gates on vectors of them.

use crate::engine::gate::Algebra;
use fearless_simd::{SimdIntElement, prelude::*};

/// A limb of 64 bits, whose carries wait; or a word of 16 or 32, which is reduced at each sum unless
/// its modulus is 0.
pub trait Word: SimdIntElement + bytemuck::Pod + Into<u64> + Sync {
    type Vector<S: Simd>: SimdInt<S, Element = Self>;
    const IS_RESIDUE: bool = size_of::<Self>() < 8;

    fn truncate(value: u64) -> Self;
}

pub fn widen(word: impl Word) -> u64 {
    word.into()
}

macro_rules! word {
    ($($type:ty: $vector:ident),*) => {$(
        impl Word for $type {
            type Vector<S: Simd> = S::$vector;

            #[inline(always)]
            fn truncate(value: u64) -> Self {
                value as Self
            }
        }
    )*};
}

word!(u16: u16s, u32: u32s, u64: u64s);

/// Evaluates `$body` with `$word` as the word of so many bytes.
macro_rules! with_word {
    ($bytes:expr, $word:ident => $body:expr) => {
        match $bytes {
            2 => {
                type $word = u16;
                $body
            }
            4 => {
                type $word = u32;
                $body
            }
            _ => {
                type $word = u64;
                $body
            }
        }
    };
}
pub(super) use with_word;

/// A gate on vectors. It may lay the `SHAPES`, and surely lays them all unless it `IS_MASKED`.
#[derive(Clone, Copy)]
pub struct Lanes<W: Word, S: Simd, const SHAPES: u16, const IS_MASKED: bool> {
    switches: [W::Vector<S>; 16],
    modulus: W::Vector<S>,
    zero: W::Vector<S>,
}

impl<W: Word, S: Simd, const SHAPES: u16, const IS_MASKED: bool> Lanes<W, S, SHAPES, IS_MASKED> {
    #[inline(always)]
    pub fn new(simd: S, flags: u16, modulus: u64) -> Self {
        let zero = W::Vector::splat(simd, W::truncate(0));
        let mut switches = [zero; 16];
        for (index, switch) in switches.iter_mut().enumerate() {
            *switch = W::Vector::splat(simd, W::truncate(u64::from(flags >> index & 1).wrapping_neg()));
        }
        Self { switches, modulus: W::Vector::splat(simd, W::truncate(modulus)), zero }
    }
}

impl<W: Word, S: Simd, const SHAPES: u16, const IS_MASKED: bool> Algebra<W::Vector<S>>
    for Lanes<W, S, SHAPES, IS_MASKED>
{
    #[inline(always)]
    fn lay(&self, corners: u8, ways: W::Vector<S>) -> Option<W::Vector<S>> {
        match (SHAPES >> corners & 1 == 1, IS_MASKED) {
            (false, _) => None,
            (true, false) => Some(ways),
            (true, true) => Some(ways & self.switches[corners as usize]),
        }
    }

    #[inline(always)]
    fn add(&self, a: W::Vector<S>, b: W::Vector<S>) -> W::Vector<S> {
        // Below the modulus, the difference wraps round and is the larger.
        if W::IS_RESIDUE { (a + b).min(a + b - self.modulus) } else { a + b }
    }

    #[inline(always)]
    fn zero(&self, _: W::Vector<S>) -> W::Vector<S> {
        self.zero
    }
}

/// A gate on the entries of one degree and of the two below it, which is as far as a gate can
/// raise one. Only the first of the three is right afterwards.
pub struct Graded<P, C> {
    pub plain: P,
    pub counted: C,
}

impl<P, C> Graded<P, C> {
    #[inline(always)]
    fn either<T: Copy + std::ops::BitOr<Output = T>>(&self, corners: u8, same: T, lower: T) -> Option<T>
    where
        P: Algebra<T>,
        C: Algebra<T>,
    {
        match (self.plain.lay(corners, same), self.counted.lay(corners, lower)) {
            (Some(plain), Some(counted)) => Some(plain | counted),
            (None, only) | (only, None) => only,
        }
    }
}

impl<T: Copy + std::ops::BitOr<Output = T>, P: Algebra<T>, C: Algebra<T>> Algebra<[T; 3]> for Graded<P, C> {
    #[inline(always)]
    fn lay(&self, corners: u8, [a, b, c]: [T; 3]) -> Option<[T; 3]> {
        Some([self.either(corners, a, b)?, self.either(corners, b, c)?, c])
    }

    #[inline(always)]
    fn add(&self, a: [T; 3], b: [T; 3]) -> [T; 3] {
        [self.plain.add(a[0], b[0]), self.plain.add(a[1], b[1]), a[2]]
    }

    #[inline(always)]
    fn zero(&self, like: [T; 3]) -> [T; 3] {
        [self.plain.zero(like[0]); 3]
    }
}
