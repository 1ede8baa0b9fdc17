//! Eight words that load as one vector.

use fearless_simd::{prelude::*, u64x8};

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Vector(pub [u64; 8]);

impl Vector {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u64x8<S> {
        u64x8::load_array_ref(simd, &self.0)
    }
}
