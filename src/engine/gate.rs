//! The arithmetic of one gate, written once for vectors and for the scalars that bound them.

use crate::plan::{Gate, corner::*};
use std::ops::{Add, BitAnd};

const LEFT_DOMINO: u8 = BOTTOM_LEFT | BOTTOM_RIGHT;
const UP_DOMINO: u8 = TOP_RIGHT | BOTTOM_RIGHT;
const SQUARE: u8 = 15;

/// Sets of shapes, as the bits of [`flags`]. Bit 0 stands for a retiring cell that is blocked.
pub const TROMINOES: u16 =
    1 << (SQUARE ^ TOP_LEFT) | 1 << (SQUARE ^ TOP_RIGHT) | 1 << (SQUARE ^ BOTTOM_LEFT) | 1 << (SQUARE ^ BOTTOM_RIGHT);
pub const DOMINOES: u16 = 1 << LEFT_DOMINO | 1 << UP_DOMINO;
pub const MONOMINO: u16 = 1 << BOTTOM_RIGHT;
pub const BLOCKED: u16 = 1;

pub fn flags(gate: Gate) -> u16 {
    gate.placements | u16::from(!gate.retires_free)
}

/// All ones for each of a gate's [`flags`] that is set.
#[inline(always)]
pub fn switches(gate: Gate) -> [u64; 16] {
    std::array::from_fn(|index| u64::from(flags(gate) >> index & 1).wrapping_neg())
}

/// How a gate weighs and adds ways of some type. `None` stands for ways that are known to be zero
/// when the kernel is compiled, which leaves no instruction.
pub trait Algebra<T> {
    /// `ways`, once the shape with these `corners` is laid.
    fn lay(&self, corners: u8, ways: T) -> Option<T>;
    fn add(&self, a: T, b: T) -> T;
    fn zero(&self, like: T) -> T;
}

/// Plain sums under [`switches`].
pub struct Switched<'a>(pub &'a [u64; 16]);

impl<T: Add<Output = T> + BitAnd<u64, Output = T>> Algebra<T> for Switched<'_> {
    #[inline(always)]
    fn lay(&self, corners: u8, ways: T) -> Option<T> {
        Some(ways & self.0[corners as usize])
    }

    #[inline(always)]
    fn add(&self, a: T, b: T) -> T {
        a + b
    }

    #[inline(always)]
    #[expect(clippy::erasing_op, reason = "a vector can only be made from another")]
    fn zero(&self, like: T) -> T {
        like & 0
    }
}

/// Applies a gate to eight entries, `step` apart from `first` on. Their index bits stand for the
/// bottom left cell, the top left one, and the top right one. The top left cell retires, and the
/// bottom right one takes its bit.
#[inline(always)]
pub fn apply<T: Copy, A: Algebra<T>>(entries: &mut [T], first: usize, step: usize, algebra: &A) {
    // These are macros because a closure is not sure to be inlined, and so to get the vector unit.
    macro_rules! entry {
        ($left:expr, $middle:expr, $right:expr) => {
            entries[first + step * ($left + 2 * $middle + 4 * $right)]
        };
    }
    macro_rules! sum {
        ($like:expr, $start:expr $(, $corners:expr => $ways:expr)*) => {{
            let mut sum = $start;
            $(if let Some(term) = algebra.lay($corners, $ways) {
                sum = Some(if let Some(sum) = sum { algebra.add(sum, term) } else { term });
            })*
            if let Some(sum) = sum { sum } else { algebra.zero($like) }
        }};
    }
    // Ways that leave the top left cell still to be covered, and ways that are done with it.
    let open = [[entry!(0, 0, 0), entry!(0, 0, 1)], [entry!(1, 0, 0), entry!(1, 0, 1)]];
    let any = open[0][0];
    let done = [
        [sum!(any, Some(entry!(0, 1, 0)), 0 => open[0][0]), sum!(any, Some(entry!(0, 1, 1)), 0 => open[0][1])],
        [sum!(any, Some(entry!(1, 1, 0)), 0 => open[1][0]), sum!(any, Some(entry!(1, 1, 1)), 0 => open[1][1])],
    ];
    let all_three = sum!(any, Some(done[1][1]), SQUARE ^ BOTTOM_RIGHT => open[0][0]);

    entry!(0, 0, 0) = done[0][0];
    entry!(1, 0, 0) = done[1][0];
    entry!(0, 0, 1) = done[0][1];
    entry!(1, 0, 1) = all_three;
    entry!(0, 1, 0) = sum!(any, None, BOTTOM_RIGHT => done[0][0]);
    entry!(1, 1, 0) =
        sum!(any, None, BOTTOM_RIGHT => done[1][0], LEFT_DOMINO => done[0][0], LEFT_DOMINO | TOP_LEFT => open[0][0]);
    entry!(0, 1, 1) =
        sum!(any, None, BOTTOM_RIGHT => done[0][1], UP_DOMINO => done[0][0], UP_DOMINO | TOP_LEFT => open[0][0]);
    entry!(1, 1, 1) = sum!(
        any, None, BOTTOM_RIGHT => all_three,
        LEFT_DOMINO => done[0][1], LEFT_DOMINO | TOP_LEFT => open[0][1],
        UP_DOMINO => done[1][0], UP_DOMINO | TOP_LEFT => open[1][0],
        SQUARE ^ TOP_LEFT => done[0][0], SQUARE => open[0][0]
    );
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
        (0..step).for_each(|first| apply(&mut self.entries, first, step, &Switched(&switches)));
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
                let gate = Gate::new(placements, rng.random_bool(0.7));
                growth.include(gate);
                (0..ring.len()).step_by(8).for_each(|first| apply(&mut ring, first, 1, &Switched(&switches(gate))));
                ring =
                    (0..ring.len()).map(|state| ring[state << 1 & (ring.len() - 1) | state >> (slots - 1)]).collect();
                assert!(ring.iter().all(|&entry| entry <= growth.bound()), "{slots} slots");
            }
        }
    }
}
