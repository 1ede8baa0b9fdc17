//! The arithmetic of one gate, written once for vectors and for the scalars that bound them.

use crate::plan::{Gate, corner::*};
use std::ops::{Add, BitAnd};

const LEFT_DOMINO: u8 = BOTTOM_LEFT | BOTTOM_RIGHT;
const UP_DOMINO: u8 = TOP_RIGHT | BOTTOM_RIGHT;
const SQUARE: u8 = 15;

/// The gate of L-trominoes on an open board, which has a kernel with no masks left in it.
pub const OPEN_TROMINOES: Gate = Gate {
    placements: 1 << (SQUARE ^ TOP_LEFT)
        | 1 << (SQUARE ^ TOP_RIGHT)
        | 1 << (SQUARE ^ BOTTOM_LEFT)
        | 1 << (SQUARE ^ BOTTOM_RIGHT),
    retires_free: true,
};

/// All ones for each placement that the gate lays, by its corners; entry 0 is all ones if the
/// retiring cell is blocked.
#[inline(always)]
pub fn switches(gate: Gate) -> [u64; 16] {
    let flags = gate.placements | u16::from(!gate.retires_free);
    let mut switches = [0; 16];
    for (index, switch) in switches.iter_mut().enumerate() {
        *switch = u64::from(flags >> index & 1).wrapping_neg();
    }
    switches
}

/// Applies a gate to eight entries, `step` apart from `first` on. Their index bits stand for the
/// bottom left cell, the top left one, and the top right one. The top left cell retires, and the
/// bottom right one takes its bit.
#[inline(always)]
pub fn apply<T: Copy + Add<Output = T> + BitAnd<u64, Output = T>>(
    entries: &mut [T],
    first: usize,
    step: usize,
    switches: &[u64; 16],
) {
    let at = |left: usize, middle: usize, right: usize| first + step * (left + 2 * middle + 4 * right);
    let laying = |corners: u8, ways: T| ways & switches[corners as usize];
    // Ways that leave the top left cell still to be covered, and ways that are done with it.
    let open = [[entries[at(0, 0, 0)], entries[at(0, 0, 1)]], [entries[at(1, 0, 0)], entries[at(1, 0, 1)]]];
    let done = |left: usize, right: usize| entries[at(left, 1, right)] + laying(0, open[left][right]);
    let done = [[done(0, 0), done(0, 1)], [done(1, 0), done(1, 1)]];
    let leftwards = |right: usize| laying(LEFT_DOMINO, done[0][right]) + laying(LEFT_DOMINO | TOP_LEFT, open[0][right]);
    let upwards = |left: usize| laying(UP_DOMINO, done[left][0]) + laying(UP_DOMINO | TOP_LEFT, open[left][0]);
    let both_ways = laying(SQUARE ^ TOP_LEFT, done[0][0]) + laying(SQUARE, open[0][0]);
    let all_three = done[1][1] + laying(SQUARE ^ BOTTOM_RIGHT, open[0][0]);

    entries[at(0, 0, 0)] = done[0][0];
    entries[at(1, 0, 0)] = done[1][0];
    entries[at(0, 0, 1)] = done[0][1];
    entries[at(1, 0, 1)] = all_three;
    entries[at(0, 1, 0)] = laying(BOTTOM_RIGHT, done[0][0]);
    entries[at(1, 1, 0)] = laying(BOTTOM_RIGHT, done[1][0]) + leftwards(0);
    entries[at(0, 1, 1)] = laying(BOTTOM_RIGHT, done[0][1]) + upwards(0);
    entries[at(1, 1, 1)] = laying(BOTTOM_RIGHT, all_three) + leftwards(1) + upwards(1) + both_ways;
}

/// A proved bound on how much a run of gates can multiply the largest entry. Gates only add, so
/// the worst case is a table of equal entries, and this runs them on one.
///
/// That model gives each gate a fresh slot, which holds only until the gates have been round the
/// table once. So a run is bounded in pieces no longer than that, whose bounds multiply.
#[derive(Clone)]
pub struct Growth {
    /// The bound for the gates before those in `entries`.
    earlier: u64,
    entries: Vec<u64>,
    piece_slots: usize,
}

impl Growth {
    const MAX_PIECE_SLOTS: usize = 8;

    /// The bound for no gate yet, on a table of `slots` slots.
    pub fn new(slots: usize) -> Self {
        Self { earlier: 1, entries: vec![1; 4], piece_slots: slots.min(Self::MAX_PIECE_SLOTS) }
    }

    pub fn include(&mut self, gate: Gate) {
        if self.entries.len() == 1 << self.piece_slots {
            *self = Self { earlier: self.bound(), ..Self::new(self.piece_slots) };
        }
        let (step, switches) = (self.entries.len() / 4, switches(gate));
        self.entries.extend_from_within(..);
        (0..step).for_each(|first| apply(&mut self.entries, first, step, &switches));
    }

    pub fn bound(&self) -> u64 {
        self.earlier * self.entries.iter().copied().fold(1, u64::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

    #[test]
    fn the_growth_bound_holds_on_a_real_ring_of_slots() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for slots in (5..=10).cycle().take(600) {
            let (mut ring, mut growth) = (vec![1u64; 1 << slots], Growth::new(slots));
            for _ in 0..14 {
                let placements = (rng.random::<u16>() | rng.random::<u16>()) & !1;
                let gate = Gate { placements, retires_free: rng.random_bool(0.7) };
                growth.include(gate);
                (0..ring.len()).step_by(8).for_each(|first| apply(&mut ring, first, 1, &switches(gate)));
                ring =
                    (0..ring.len()).map(|state| ring[state << 1 & (ring.len() - 1) | state >> (slots - 1)]).collect();
                assert!(ring.iter().all(|&entry| entry <= growth.bound()), "{slots} slots");
            }
        }
    }
}
