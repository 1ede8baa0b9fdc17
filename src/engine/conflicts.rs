//! Tests one key against many masks at once.

use fearless_simd::{prelude::*, u64x8};

/// A list of masks, kept as one array for each word of a key, and padded for vector loads.
pub struct Conflicts(Vec<Vec<u64>>);

impl Conflicts {
    /// `masks` holds one mask after the other, of so many `words` each.
    pub fn new(masks: &[u64], words: usize) -> Self {
        let column = |word| masks.iter().skip(word).step_by(words).copied().chain([0; 8]).collect();
        Self((0..words).map(column).collect())
    }

    /// Which of `count` masks from `first` on share no bit with `key`. `count` is from 1 to 64.
    #[inline(always)]
    pub fn fitting<S: Simd>(&self, simd: S, key: &[u64], first: usize, count: usize) -> u64 {
        let (mut fitting, columns) = (0, &self.0[..key.len()]);
        for eighth in 0..count.div_ceil(8) {
            let mut clashes = u64x8::splat(simd, 0);
            for (&key, column) in key.iter().zip(columns) {
                clashes |= u64x8::from_slice(simd, &column[first + 8 * eighth..][..8]) & key;
            }
            fitting |= clashes.simd_eq(0).to_bitmask() << (8 * eighth);
        }
        fitting & u64::MAX >> (64 - count)
    }
}
