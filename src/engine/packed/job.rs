//! Runs one lap over the slabs of a table, on all threads.

use super::addressing::{next_subset, subsets};
use super::kernel::{Planes, Slab};
use super::schedule::Lap;
use crate::error::Result;
use crate::work::Work;
use fearless_simd::{Level, dispatch};
use std::ops::Range;

/// What a lap does to each slab.
pub struct Job<'a> {
    pub lap: &'a Lap,
    pub planes: &'a Planes<'a>,
    /// The narrow plane above them, if there is one.
    pub crown: Option<&'a Planes<'a>>,
    pub has_new_limb: bool,
    pub limbs_at_once: usize,
    pub limb_bits: u32,
    pub fold: Option<&'a [u64]>,
    pub carries: bool,
    pub level: Level,
}

impl Job<'_> {
    /// Returns the union of the top limbs, if it carried. There are 2^`spare` slabs for the threads to share.
    pub fn run_all(&self, is_shared: bool, spare: u32, work: &Work) -> Result<u64> {
        // A thread takes a run of slabs, so that it knows which to fetch next.
        let outer_bits = self.lap.live & !self.lap.slab;
        let run_bit_count = outer_bits.count_ones().saturating_sub(spare + 3).min(5);
        let run_bits = outer_bits ^ (0..run_bit_count).fold(outer_bits, |rest, _| rest & (rest - 1));
        // Runs in work at once must lie far apart, or their threads prefetch each other's rows.
        let runs = subsets((outer_bits ^ run_bits).reverse_bits()).map(u64::reverse_bits);
        let run_slabs = |top: &mut u64, run: u64| {
            for place in subsets(run_bits) {
                let (outer, bits) = (run | place, self.lap.slab);
                #[allow(unsafe_code)]
                // SAFETY: each subset comes once, and slabs with different outer bits share no row.
                let (slab, crown) =
                    unsafe { (self.planes.slab(outer, bits), self.crown.map(|it| it.slab(outer, bits))) };
                *top |= self.run(slab, crown, run | next_subset(place, run_bits));
            }
            work.advance(0.0)
        };
        Ok(work.pool.share(is_shared, runs, || 1, run_slabs)?.into_iter().fold(1, |all, top| all | top))
    }

    fn run(&self, mut slab: Slab, mut crown: Option<Slab>, next_outer: u64) -> u64 {
        if self.has_new_limb {
            self.carry(&mut slab, crown.as_mut(), None);
        }
        let limbs = self.planes.limbs;
        for first in (0..limbs).step_by(self.limbs_at_once) {
            let end = limbs.min(first + self.limbs_at_once);
            slab.fetch_ahead(end % limbs, (end == limbs).then_some(next_outer));
            self.run_operations(&mut slab, first..end);
        }
        if let Some(crown) = &mut crown {
            crown.fetch_ahead(0, Some(next_outer));
            self.run_operations(crown, 0..1);
        }
        if self.carries { self.carry(&mut slab, crown.as_mut(), self.fold) } else { 0 }
    }

    fn run_operations(&self, slab: &mut Slab, limbs: Range<usize>) {
        for round in &self.lap.rounds {
            for base in subsets(round.others) {
                let operations = self.lap.operations[round.operations.clone()].iter();
                operations.for_each(|operation| slab.run(self.level, limbs.clone(), operation, base));
            }
        }
    }

    fn carry(&self, slab: &mut Slab, mut crown: Option<&mut Slab>, fold: Option<&[u64]>) -> u64 {
        let of_degree = |degree| {
            let crown = crown.as_deref_mut();
            dispatch!(self.level, simd => slab.carry(simd, degree, self.lap.live, self.limb_bits, fold, crown))
        };
        (0..self.planes.degrees()).map(of_degree).fold(0, |all, top| all | top)
    }
}
