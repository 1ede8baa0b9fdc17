//! The engines. Each runs one leaf of a route, and chooses nothing. They know masks and numbers,
//! and no tile by name.

mod conflicts;
pub mod determinant;
mod gate;
pub mod hashed;
pub mod packed;
pub mod pieces;
pub mod plain;
pub mod quick;
pub mod recurrence;
mod run;
pub mod search;
mod strip;
#[cfg(test)]
mod tests;
pub mod tiny;
pub mod unrank;

pub use run::{Runner, count_plan, peak_states};
pub use strip::Strip;

use fearless_simd::Level;
use std::sync::LazyLock;

/// The widest vectors of the processor, unless the variable `BOARDCOVER_VECTORS` is `avx2`.
static LEVEL: LazyLock<Level> = LazyLock::new(|| {
    #[cfg(target_arch = "x86_64")]
    if let (Ok("avx2"), Some(avx2)) = (std::env::var("BOARDCOVER_VECTORS").as_deref(), Level::new().as_avx2()) {
        return fearless_simd::Simd::level(avx2);
    }
    Level::new()
});

/// Sizes that change the speed of a count, but never its value. Tests make them tiny.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub level: Level,
    /// Hashed: the input of one shard. Its buckets take a few times as much.
    pub shard_bytes: usize,
    /// Hashed: the tries of a move in a pass from which dead states are looked for.
    pub lookahead_work: usize,
    /// Hashed: overrules the choice of whether to run passes by a memo.
    pub memoize: Option<bool>,
    /// Packed: the part of one plane that a thread keeps in the cache during a pass.
    pub slab_bytes: usize,
    /// Packed: the longest row.
    pub row_bytes: usize,
    /// Packed: the fewest slots at which small moduli get narrow words.
    pub narrow_slots: usize,
    /// Packed: the bits of a limb, from 13 to 55.
    pub limb_bits: u32,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            level: *LEVEL,
            shard_bytes: 192 << 10,
            lookahead_work: 16_384,
            slab_bytes: 1 << 20,
            row_bytes: 704,
            narrow_slots: 15,
            memoize: None,
            limb_bits: 55,
        }
    }
}
