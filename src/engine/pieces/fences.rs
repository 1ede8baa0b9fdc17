//! Spots frontiers that fence in a pocket, with no geometry to go by.
//!
//! A *fence* of a cell is a set of others, of which every placement over the cell needs one: on a
//! board, mostly the cells around a small pocket. A cell whose fence is all covered stays uncovered.

use super::MAX_CELLS;
use crate::engine::conflicts::Conflicts;
use fearless_simd::prelude::*;

/// The cells from a frontier's first uncovered one on that are looked at, and the most fences among them.
const WINDOW: u32 = 32;
const WATCHED: usize = 64;

/// For each position, the nearest fences: in the low half of a word the fence, in the high half its cell.
pub struct Fences(Conflicts);

impl Fences {
    /// `covering` has the placements over each cell.
    pub fn new(covering: &[Vec<u128>]) -> Self {
        let mut fences = Vec::new();
        for (placements, cell) in covering.iter().zip(0..) {
            let tight = completed(0, 1 << cell, placements);
            // Each later cell of that fence makes a pocket of two.
            let wide = |other: u32| completed(tight ^ 1 << other, 1 << cell | 1 << other, placements);
            let others = (cell + 1..MAX_CELLS).filter(|other| tight >> other & 1 == 1);
            fences.extend(others.map(wide).chain([tight]).map(|fence| (cell, fence)));
        }
        fences.sort_by_key(|&(cell, fence)| (fence | 1 << cell).ilog2());
        let at = |position: u32| {
            let is_near =
                move |&&(cell, fence): &&(u32, u128)| cell > position && (fence | 1 << cell) >> position >> WINDOW == 0;
            let mask = move |&(cell, fence): &(u32, u128)| (fence >> position) as u64 | 1 << (WINDOW + cell - position);
            fences.iter().filter(is_near).map(mask).chain(std::iter::repeat(u64::MAX)).take(WATCHED)
        };
        Self(Conflicts::new(&Vec::from_iter((0..covering.len() as u32).flat_map(at)), 1))
    }

    /// Whether `covered`, which has all cells up to `position`, fences in a cell.
    #[inline(always)]
    pub fn trap<S: Simd>(&self, simd: S, covered: u128, position: usize) -> bool {
        let window = (covered >> position) as u32;
        self.0.fitting(simd, &[u64::from(!window) | u64::from(window) << WINDOW], position * WATCHED, WATCHED) != 0
    }
}

/// Adds to `fence` the cell outside `pocket` that most `placements` have, until it meets them all.
/// If one lies inside the pocket, the pocket itself is added, and the fence then never closes.
fn completed(mut fence: u128, pocket: u128, placements: &[u128]) -> u128 {
    loop {
        let mut uses = [0u32; MAX_CELLS as usize];
        let mut candidates = 0;
        for placement in placements.iter().filter(|&placement| placement & fence == 0) {
            if placement & !pocket == 0 {
                return fence | pocket;
            }
            candidates |= placement & !pocket;
            cells(placement & !pocket).for_each(|cell| uses[cell] += 1);
        }
        let Some(best) = cells(candidates).max_by_key(|&cell| uses[cell]) else { return fence };
        fence |= 1 << best;
    }
}

fn cells(mut mask: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        cell
    })
}
