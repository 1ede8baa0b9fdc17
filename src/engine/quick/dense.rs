//! The quick sweep for compact boards and tiles that fit 2×2: the packed table's gates, on an array
//! of a few hundred entries. An index has the oldest cell in its top bit and the newest in bit 0.

use crate::engine::gate;
use crate::plan::{Gate, corner::*};
use crate::tile::TileSet;
use fearless_simd::prelude::*;

/// Shorter lines are padded to fill a vector, and longer ones are for the packed table.
const MIN_LENGTH: usize = 5;
const MAX_LENGTH: usize = 9;

#[repr(align(64))]
pub struct Array([u64; 2 << MAX_LENGTH]);

impl Default for Array {
    fn default() -> Self {
        Self([0; 2 << MAX_LENGTH])
    }
}

pub struct Dense {
    /// The switches of the gate for each set of free corners; 16 more for a free retiring cell.
    switches: Vec<[u64; 16]>,
    /// Up to this area, no count can overflow.
    max_area: usize,
}

impl Dense {
    pub fn new(tiles: &TileSet) -> Option<Self> {
        let mut masks = Vec::new();
        for (_, shape) in tiles.shapes() {
            let (above, left) = (2usize.checked_sub(shape.height())?, 2usize.checked_sub(shape.width())?);
            masks.push(
                shape.cells().iter().fold(0u16, |mask, (row, column)| mask | 1 << (2 * (row + above) + column + left)),
            );
        }
        let gate = |index: u16| {
            let placements = masks.iter().filter(|&&mask| mask & !index == 0).fold(0, |all, mask| all | 1 << mask);
            gate::switches(Gate::new(placements, index >= 16))
        };
        // A cover is a sequence of shapes, each laid on the first cell that is still uncovered.
        let max_tiles = u64::MAX.ilog(masks.len().max(2) as u64);
        let smallest = masks.iter().map(|mask| mask.count_ones()).min()?;
        Some(Self { switches: (0..32).map(gate).collect(), max_area: (max_tiles * smallest) as usize })
    }

    /// Whether this beats the sparse sweep, whose time falls fast with each blocked cell.
    pub fn suits(&self, lines: usize, length: usize, area: usize) -> bool {
        length <= MAX_LENGTH && (5 * length..=self.max_area).contains(&area) && 4 * area >= 3 * lines * length
    }

    #[inline(always)]
    pub fn count<S: Simd>(&self, simd: S, lines: &[u64], length: usize, arrays: &mut [Array; 2]) -> u64 {
        let length = length.max(MIN_LENGTH);
        let [mut old, mut new] = arrays.each_mut().map(|array| &mut array.0[..2 << length]);
        old.fill(0);
        old[0] = 1;
        // Bit `k` tells whether the cell `k` back is free.
        let mut history = 0usize;
        for line in lines {
            for column in 0..length {
                history = history << 1 | (line >> column & 1) as usize;
                let corner = |back: usize, corner: u8| (history >> back & 1) * usize::from(corner);
                let left = if column == 0 { 0 } else { corner(length + 1, TOP_LEFT) | corner(1, BOTTOM_LEFT) };
                let index = left | corner(length, TOP_RIGHT) | corner(0, BOTTOM_RIGHT) | corner(length + 1, 16);
                shift(simd, old, new, &self.switches[index]);
                (old, new) = (new, old);
            }
        }
        old[history & ((2 << length) - 1)]
    }
}

/// Applies a gate, drops the top bit of the index, and brings in the new cell as bit 0.
#[inline(always)]
fn shift<S: Simd>(simd: S, old: &[u64], new: &mut [u64], switches: &[u64; 16]) {
    let (width, quarter) = (S::u64s::LEN, old.len() / 4);
    for start in (0..quarter).step_by(2 * width) {
        let mut entries = [S::u64s::splat(simd, 0); 8];
        for top in 0..4 {
            let (top_left, top_right) = (top / 2, top % 2);
            let (first, second) = old[top * quarter + start..][..2 * width].split_at(width);
            let at = 2 * top_left + 4 * top_right;
            (entries[at], entries[at + 1]) =
                S::u64s::from_slice(simd, first).deinterleave(S::u64s::from_slice(simd, second));
        }
        gate::apply(&mut entries, 0, 1, &gate::Switched(switches));
        for top_right in 0..2 {
            let at = 4 * top_right;
            let (clear, covered) =
                (entries[at].interleave(entries[at + 1]), entries[at + 2].interleave(entries[at + 3]));
            let (low, high) = (clear.0.interleave(covered.0), clear.1.interleave(covered.1));
            let target = &mut new[2 * (top_right * quarter + start)..][..4 * width];
            low.0.store_slice(&mut target[..width]);
            low.1.store_slice(&mut target[width..2 * width]);
            high.0.store_slice(&mut target[2 * width..3 * width]);
            high.1.store_slice(&mut target[3 * width..]);
        }
    }
}
