//! Spots dead states: those with an uncovered cell over which no placement to come still fits.
//!
//! Each watched cell has a group of bits, one for each least set of slots that some placement over
//! it needs clear, and a guard bit above them. A key *hits* the sets that it meets, and the guards
//! of the cells that it covers. Adding 1 to a group carries into the guard exactly if every set is
//! hit, so a few vector operations judge all cells at once.

use super::layout::Layout;
use super::vector::Vector;
use crate::problem::Problem;
use fearless_simd::{prelude::*, u64x8};
use std::ops::Range;

/// 512 bits of groups.
pub type Hits = Vector;

/// The most vectors of groups; further cells go unwatched.
const MAX_VECTORS: usize = 4;

pub struct Lookahead {
    pub vectors: usize,
    lows: [Hits; MAX_VECTORS],
    guards: [Hits; MAX_VECTORS],
    /// The bytes of a key that matter, and for each vector and byte the hits of its 256 values.
    bytes: Range<usize>,
    table: Vec<Hits>,
}

impl Lookahead {
    /// Watches the cells whose fate the slots in `active` can change, for a table that has laid
    /// the placements `laid`. `None` if there are none, or the keys are very wide. Unless it
    /// `sees_all` slots, keys may lack their other bits, and those cells go unwatched.
    pub fn new(problem: &Problem, layout: &Layout, laid: &Range<u32>, active: &[u64], sees_all: bool) -> Option<Self> {
        if layout.words() > 2 {
            return None;
        }
        let active = active.iter().rfold(0u128, |mask, &word| mask << 64 | u128::from(word));
        let watched = layout
            .slots()
            .filter(|&(_, bit)| sees_all || active >> bit & 1 == 1)
            .filter_map(|(cell, bit)| Some((bit, least_sets(problem, layout, laid, cell)?)));
        let mut watched: Vec<_> = watched.filter(|(_, sets)| sets.iter().any(|set| set & active != 0)).collect();
        watched.sort_by_key(|(_, sets)| std::cmp::Reverse(sets.len()));
        let (mut filled, mut lows, mut guards) = ([0; 8 * MAX_VECTORS], [0; 8 * MAX_VECTORS], [0; 8 * MAX_VECTORS]);
        let (mut by_bit, mut used) = (vec![[0; 8 * MAX_VECTORS]; 128], 0u128);
        for (bit, sets) in watched {
            let Some(word) = filled.iter().position(|filled| filled + sets.len() < 64) else { continue };
            lows[word] |= 1 << filled[word];
            guards[word] |= 1 << (filled[word] + sets.len());
            for mut set in sets.into_iter().chain([1 << bit]) {
                used |= set;
                while set != 0 {
                    by_bit[set.trailing_zeros() as usize][word] |= 1u64 << filled[word];
                    set &= set - 1;
                }
                filled[word] += 1;
            }
        }
        let vectors = filled.iter().rposition(|&filled| filled > 0)? / 8 + 1;
        let bytes = used.trailing_zeros() as usize / 8..used.ilog2() as usize / 8 + 1;
        let mut table = vec![Hits::default(); bytes.len() * 256 * vectors];
        for (index, table) in table.chunks_mut(256).enumerate() {
            let (vector, byte) = (index / bytes.len(), bytes.start + index % bytes.len());
            for value in 1..256usize {
                let (others, lowest) =
                    (table[value & (value - 1)], &by_bit[8 * byte + value.trailing_zeros() as usize]);
                table[value] = Vector(std::array::from_fn(|word| others.0[word] | lowest[8 * vector + word]));
            }
        }
        let split = |words: &[u64]| std::array::from_fn(|vector| Vector(words.as_chunks().0[vector]));
        Some(Self { vectors, lows: split(&lows), guards: split(&guards), bytes, table })
    }

    /// Writes the hits of `key`. Those of a union of keys are the union of theirs.
    #[inline(always)]
    pub fn hits<S: Simd>(&self, simd: S, key: &[u64], hits: &mut [Hits]) {
        for (vector, hits) in hits[..self.vectors].iter_mut().enumerate() {
            let mut all = u64x8::splat(simd, 0);
            for (table, byte) in
                self.table.as_chunks::<256>().0[vector * self.bytes.len()..].iter().zip(self.bytes.clone())
            {
                let word = if key.len() == 1 { key[0] } else { key[byte / 8] };
                all |= table[usize::from((word >> (byte % 8 * 8)) as u8)].load(simd);
            }
            all.store_array(&mut hits.0);
        }
    }

    /// Whether the state with the hits `a` and `b` together is dead.
    #[inline(always)]
    pub fn is_dead<S: Simd>(&self, simd: S, a: &[Hits], b: &[Hits]) -> bool {
        let mut stranded = self.stranded(simd, a, b, 0);
        for vector in 1..self.vectors {
            stranded |= self.stranded(simd, a, b, vector);
        }
        stranded.simd_eq(0).any_false()
    }

    #[inline(always)]
    fn stranded<S: Simd>(&self, simd: S, a: &[Hits], b: &[Hits], vector: usize) -> u64x8<S> {
        let hits = a[vector].load(simd) | b[vector].load(simd);
        let guards = self.guards[vector].load(simd);
        ((hits & !guards) + self.lows[vector].load(simd)) & guards & !hits
    }

    #[inline(always)]
    pub fn is_key_dead<S: Simd>(&self, simd: S, key: &[u64]) -> bool {
        let mut hits = [Hits::default(); MAX_VECTORS];
        self.hits(simd, key, &mut hits);
        self.is_dead(simd, &hits, &hits)
    }
}

/// The least sets of other slots that the placements to come over `cell` need clear. `None` if one
/// needs none, or none is to come.
fn least_sets(problem: &Problem, layout: &Layout, laid: &Range<u32>, cell: u32) -> Option<Vec<u128>> {
    let mut sets = Vec::new();
    for &placement in problem.covering[cell].iter().rev().filter(|placement| !laid.contains(placement)) {
        let others = problem.placements[placement].iter().filter(|&&other| other != cell);
        sets.push(
            Some(others.filter_map(|&other| layout.bit(other)).fold(0u128, |set, bit| set | 1 << bit))
                .filter(|&set| set != 0)?,
        );
    }
    sets.sort_unstable_by_key(|set| set.count_ones());
    let mut least: Vec<u128> = Vec::new();
    for set in sets {
        if least.iter().all(|smaller| smaller & !set != 0) {
            least.push(set);
        }
    }
    (!least.is_empty()).then_some(least)
}
