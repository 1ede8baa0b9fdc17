//! The quick sweep for any tiles, over the states that occur.
//!
//! The board is one string of bits, with a blocked bit after each line. A state is the next 64 bits
//! from its first uncovered cell, and waits in that cell's bucket.

use crate::board::Bits;
use crate::tile::TileSet;
use std::hint::select_unpredictable;

/// Past this many tries of a shape, a plan is likely to be faster.
const MAX_TRIES: usize = 40_000;
/// The most states in a bucket, and the room that keeps buckets out of each other's cache sets.
const BUCKET: usize = 512;
const PADDING: usize = 20;
const PLACE_BITS: u32 = 12;

/// The shapes as masks from their first cell, on lines of `length`; `None` if one is too long.
pub fn masks(tiles: &TileSet, length: usize) -> Option<Vec<u64>> {
    let mask = |cells: &[(usize, usize)]| {
        let offsets = cells.iter().map(|&(row, column)| row * (length + 1) + column - cells[0].1);
        offsets.map(|offset| (offset < 63).then(|| 1 << offset)).sum()
    };
    tiles.shapes().filter(|(_, shape)| shape.width() <= length).map(|(_, shape)| mask(shape.cells())).collect()
}

/// A state: the covered cells from its first uncovered one on, and the ways to reach it.
type State = [u64; 2];

pub struct Buffers {
    /// A ring with a bucket for each of the next 64 cells.
    buckets: Box<[[State; BUCKET + PADDING]; 64]>,
    /// Where a state with some hash was last put in its bucket. An entry may be stale, and two
    /// states may share one; equal states then merely stay apart.
    places: Box<[u16; 1 << PLACE_BITS]>,
    fitting: Vec<u64>,
    successors: Vec<State>,
}

impl Default for Buffers {
    fn default() -> Self {
        let buckets = vec![[[0; 2]; BUCKET + PADDING]; 64].try_into().expect("the lengths agree");
        Self { buckets, places: Box::new([0; 1 << PLACE_BITS]), fitting: Vec::new(), successors: Vec::new() }
    }
}

impl Buffers {
    /// The count, or `None` if the board proves too large.
    ///
    /// The inner loops write first and decide afterwards, since no branch in them could be predicted.
    #[inline(always)]
    pub fn sweep(&mut self, lines: &[u64], length: usize, masks: &[u64]) -> Option<u64> {
        let (mut free, end) = (Bits::default(), lines.len() * (length + 1));
        lines.iter().for_each(|&line| free.push(line, length + 1));
        self.fitting.resize(masks.len() + 1, 0);
        let mut filled = [0; 64];
        (self.buckets[0][0], filled[0]) = ([0, 1], 1);
        // Bit `i` of `waiting` is set if the bucket `i` cells ahead holds a state.
        let (mut position, mut waiting, mut tries, mut total) = (0, 1u64, 0, 0u64);
        while waiting != 0 {
            let ahead = waiting.trailing_zeros() as usize;
            (position, waiting) = (position + ahead, waiting >> ahead & !1);
            let states = self.buckets[position % 64][..BUCKET].get(..std::mem::take(&mut filled[position % 64]))?;
            if position >= end {
                total = states.iter().try_fold(total, |total, [_, ways]| total.checked_add(*ways))?;
                continue;
            }
            let (window, mut fitting) = (free.window(position), 0);
            for &mask in masks {
                self.fitting[fitting] = mask;
                fitting += usize::from(mask & !window == 0);
            }
            // A blocked cell is covered by nothing; this is how a long gap is crossed.
            let moves = if window & 1 == 0 { &[0][..] } else { &self.fitting[..fitting] };
            tries += states.len() * moves.len();
            if tries > MAX_TRIES {
                return None;
            } else if self.successors.len() <= states.len() * moves.len() {
                self.successors.resize(states.len() * moves.len() + 1, [0; 2]);
            }
            let (successors, mut count) = (&mut self.successors[..], 0);
            for &[covered, ways] in states {
                for &mask in moves {
                    successors[count] = [covered | mask, ways];
                    count += usize::from(covered & mask == 0);
                }
            }
            let (buckets, places) = (&mut *self.buckets, &mut *self.places);
            for &[covered, ways] in &successors[..count] {
                let skip = (window & !covered | 1 << 63).trailing_zeros() as usize;
                let (covered, ring) = (covered >> skip, (position + skip) % 64);
                let hash = (covered ^ (ring as u64) << 40).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - PLACE_BITS);
                let (bucket, place) = (&mut buckets[ring], &mut places[hash as usize]);
                let last = usize::from(*place) % BUCKET;
                let [last_covered, last_ways] = bucket[last];
                let is_known = (last < filled[ring]) & (last_covered == covered);
                let index = select_unpredictable(is_known, last, filled[ring]);
                bucket[index % BUCKET] = [covered, ways.checked_add(select_unpredictable(is_known, last_ways, 0))?];
                *place = index as u16;
                filled[ring] += usize::from(!is_known);
                waiting |= 1 << skip;
            }
        }
        Some(total)
    }
}
