//! Cuts a run of gates into laps over memory, and tracks which slot each bit holds.
//!
//! The cell at position `p` has slot `p mod slots`. Gate `i` touches the slots `i − 1`, `i` and
//! `i + 1`. When it nears the low bits, they are exchanged with the slots that it has just left.

use super::addressing::{Addressing, subsets};
use crate::engine::gate::Growth;
use crate::plan::{Gate, corner};
use smallvec::SmallVec;
use std::ops::Range;

/// A lap may multiply the largest limb by 2^SPARE_BITS at most.
pub const SPARE_BITS: u32 = 8;
/// How many gates run together in registers. Three need 32 vectors, and spill.
const MAX_FUSED: usize = 2;
/// The bits of a round. The rows of six take 45 kB.
const ROUND_BITS: u32 = 6;

/// One sweep over a slab. It visits the rows that `bits` pick out, for each subset of `others`.
pub struct Operation {
    pub action: Action,
    pub bits: SmallVec<[u64; 9]>,
    pub others: u64,
}

impl Operation {
    pub fn mask(&self) -> u64 {
        self.bits.iter().fold(0, |mask, bit| mask | bit)
    }

    /// Each of `planes` with each subset of `others`.
    #[inline(always)]
    pub fn row_sets(&self, planes: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
        planes.flat_map(|plane| subsets(self.others).map(move |others| (plane, others)))
    }
}

pub enum Action {
    Gates(SmallVec<[Gate; MAX_FUSED]>),
    /// Trades the low bits for `bits`, where all bits together have this class.
    Exchange(usize),
}

/// Operations that all run on a few rows while those are in the nearest cache, for each subset of `others`.
pub struct Round {
    pub operations: Range<usize>,
    pub others: u64,
}

/// Operations that touch only the high bits in `slab`.
pub struct Lap {
    pub operations: Vec<Operation>,
    pub rounds: Vec<Round>,
    pub slab: u64,
    /// The high bits that may be set at some time during the lap.
    pub live: u64,
    pub gates: usize,
    pub growth: u64,
}

#[derive(Clone)]
pub struct Schedule {
    /// The bit of a state that holds each slot; the low ones come first.
    bits: Vec<usize>,
    /// The slots that may be covered. Where one is not, half the table is zero and is skipped.
    live: u64,
    /// The number of covered slots, modulo the unit.
    pub class: usize,
    /// The position of the next gate.
    pub position: usize,
}

impl Schedule {
    pub fn new(addressing: &Addressing) -> Self {
        let slots = addressing.low_bits + addressing.high_bits;
        // The low bits start as far ahead of the first gate as they can.
        Self {
            bits: (0..slots).map(|slot| (slot + addressing.low_bits + 1) % slots).collect(),
            live: 0,
            class: 0,
            position: 0,
        }
    }

    /// The bit that holds the slot of a position.
    pub fn bit(&self, position: usize) -> usize {
        self.bits[position % self.bits.len()]
    }

    /// The bits of a state that may be set.
    pub fn live_bits(&self) -> u64 {
        self.bits.iter().enumerate().fold(0, |live, (slot, bit)| live | (self.live >> slot & 1) << bit)
    }

    /// Schedules as many of `gates` as fit a slab of `slab_bits` high bits and the spare bits.
    pub fn next_lap(&mut self, addressing: &Addressing, gates: &[Gate], slab_bits: u32, may_fuse: bool) -> Lap {
        let (slots, low) = (self.bits.len(), addressing.low_bits);
        let mut lap = Lap {
            operations: Vec::new(),
            rounds: Vec::new(),
            slab: 0,
            live: self.live_bits() >> low,
            gates: 0,
            growth: 1,
        };
        let mut growth = Growth::new(slots);
        while let Some(&gate) = gates.get(lap.gates) {
            let (left, live) = (self.position + slots - 1, self.live_bits() >> low);
            let must_exchange = self.bit(left + 2) < low;
            let touched = if must_exchange { left + slots - low..left + slots } else { left..left + 3 };
            let bits: SmallVec<[u64; 9]> = touched.clone().map(|position| 1 << (self.bit(position) - low)).collect();
            let slab = bits.iter().fold(lap.slab, |slab, bit| slab | bit);
            if !must_exchange && addressing.word_bytes == 8 {
                growth.include(gate);
            }
            if lap.slab != 0 && (slab.count_ones() > slab_bits || growth.bound() > 1 << SPARE_BITS) {
                break;
            }
            (lap.slab, lap.growth) = (slab, growth.bound());
            if must_exchange {
                touched
                    .enumerate()
                    .for_each(|(index, position)| self.bits.swap(position % slots, (left + 2 + index) % slots));
                lap.operations.push(Operation { action: Action::Exchange(self.class), bits, others: live });
            } else {
                lap.push_gate(gate, bits, live, may_fuse);
                self.advance(gate, addressing.unit);
            }
            lap.live |= self.live_bits() >> low;
        }
        for operation in &mut lap.operations {
            operation.others &= lap.slab & !operation.mask();
        }
        lap.cut_into_rounds();
        lap
    }

    fn advance(&mut self, gate: Gate, unit: usize) {
        let slots = self.bits.len();
        let covered = gate.masks().fold(0, |covered, mask| covered | mask);
        self.live &= !(1 << (self.position % slots));
        for (ahead, corner) in [corner::BOTTOM_LEFT, corner::BOTTOM_RIGHT, corner::TOP_RIGHT].into_iter().enumerate() {
            self.live |= u64::from(covered & corner != 0) << ((self.position + slots - 1 + ahead) % slots);
        }
        self.class = (self.class + unit - usize::from(gate.retires_free)) % unit;
        self.position += 1;
    }
}

impl Lap {
    /// Cuts the operations into rounds, each as long as its bits allow.
    fn cut_into_rounds(&mut self) {
        let mut first = 0;
        while first < self.operations.len() {
            let (mut bits, mut end) = (self.operations[first].mask(), first + 1);
            while let Some(next) = self.operations.get(end).filter(|it| (bits | it.mask()).count_ones() <= ROUND_BITS) {
                (bits, end) = (bits | next.mask(), end + 1);
            }
            let mut others = 0;
            for operation in self.operations[first..end].iter_mut().filter(|_| end > first + 1) {
                others |= operation.others & !bits;
                operation.others &= bits;
            }
            self.rounds.push(Round { operations: first..end, others });
            first = end;
        }
    }

    fn push_gate(&mut self, gate: Gate, bits: SmallVec<[u64; 9]>, live: u64, may_fuse: bool) {
        self.gates += 1;
        match self.operations.last_mut() {
            Some(Operation { action: Action::Gates(gates), bits: fused, .. })
                if may_fuse && gates.len() < MAX_FUSED && !fused.contains(&bits[2]) =>
            {
                gates.push(gate);
                fused.push(bits[2]);
            }
            _ => {
                self.operations.push(Operation { action: Action::Gates(smallvec::smallvec![gate]), bits, others: live })
            }
        }
    }
}
