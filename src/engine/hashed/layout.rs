//! Which cell each bit of a key stands for.

use crate::problem::{NONE, Problem};
use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};

/// A key, or a mask over one.
pub type Key = SmallVec<[u64; 2]>;

/// The cells of a key's slots, which follow the bits of the copy counters.
#[derive(Clone)]
pub struct Layout {
    /// `NONE` marks a slot whose cell has retired.
    cells: Vec<u32>,
    bits: HashMap<u32, u32>,
    offset: usize,
}

impl Layout {
    pub fn new(problem: &Problem, cells: Vec<u32>) -> Self {
        let offset = problem.quota.bits;
        Self { bits: cells.iter().copied().zip(offset as u32..).collect(), cells, offset }
    }

    /// The words that a key needs.
    pub fn words(&self) -> usize {
        (self.offset + self.cells.len()).div_ceil(64).max(1)
    }

    pub fn bit(&self, cell: u32) -> Option<usize> {
        self.bits.get(&cell).map(|&bit| bit as usize)
    }

    /// The cells that have not retired, each with its bit.
    pub fn slots(&self) -> impl Iterator<Item = (u32, usize)> {
        self.cells.iter().copied().zip(self.offset..).filter(|&(cell, _)| cell != NONE)
    }

    pub fn cells(&self) -> impl Iterator<Item = u32> {
        self.slots().map(|(cell, _)| cell)
    }

    pub fn open_count(&self) -> usize {
        self.bits.len()
    }

    pub fn retire(&mut self, cell: u32) {
        if let Some(bit) = self.bits.remove(&cell) {
            self.cells[bit as usize - self.offset] = NONE;
        }
    }

    /// Makes each slot stand for the image of its cell.
    pub fn relabel(&mut self, image: impl Fn(u32) -> u32) {
        self.cells.iter_mut().filter(|cell| **cell != NONE).for_each(|cell| *cell = image(*cell));
        self.bits = self.slots().map(|(cell, bit)| (cell, bit as u32)).collect();
    }

    /// The bits of those of `cells` that have a slot, in a key of `words` words.
    pub fn mask(&self, words: usize, cells: impl IntoIterator<Item = u32>) -> Key {
        let mut mask: Key = smallvec![0; words];
        cells.into_iter().filter_map(|cell| self.bit(cell)).for_each(|bit| mask[bit / 64] |= 1 << (bit % 64));
        mask
    }

    /// The bits of the counters, and of the cells that have not retired.
    pub fn live_bits(&self) -> Key {
        let mut live = self.mask(self.words(), self.cells());
        (0..self.offset).for_each(|bit| live[bit / 64] |= 1 << (bit % 64));
        live
    }

    /// The copy counters of `key`, with no cell.
    pub fn counters(&self, key: &[u64]) -> Key {
        let word = |word: usize| key[word] & u64::MAX >> (64 * word + 64).saturating_sub(self.offset);
        (0..self.offset.div_ceil(64)).map(word).collect()
    }

    /// Whether `cell` has a slot, and is covered in `key`.
    pub fn covers(&self, key: &[u64], cell: u32) -> bool {
        self.bit(cell).is_some_and(|bit| key[bit / 64] >> (bit % 64) & 1 == 1)
    }
}

/// Bits that move together.
struct Shift {
    from: usize,
    to: usize,
    rotation: u32,
    mask: u64,
}

/// Moves the bits of keys from one layout to another. In a row sweep that is a shift or two.
pub struct Renaming(SmallVec<[Shift; 4]>);

impl Renaming {
    /// Cells that have no slot in `to` are dropped.
    pub fn new(from: &Layout, to: &Layout) -> Self {
        let mut runs = SmallVec::<[Shift; 4]>::new();
        let counters = (0..from.offset).map(|bit| (bit, bit));
        for (old, new) in counters.chain(from.slots().filter_map(|(cell, bit)| Some((bit, to.bit(cell)?)))) {
            let (from, to, rotation, mask) = (old / 64, new / 64, (new.wrapping_sub(old) % 64) as u32, 1 << (old % 64));
            match runs.iter_mut().find(|run| (run.from, run.to, run.rotation) == (from, to, rotation)) {
                Some(run) => run.mask |= mask,
                None => runs.push(Shift { from, to, rotation, mask }),
            }
        }
        Self(runs)
    }

    #[inline(always)]
    pub fn apply(&self, old: &[u64], new: &mut [u64]) {
        if let ([old], [new]) = (old, &mut *new) {
            *new = self.0.iter().fold(0, |key, run| key | (old & run.mask).rotate_left(run.rotation));
        } else {
            new.fill(0);
            self.0.iter().for_each(|run| new[run.to] |= (old[run.from] & run.mask).rotate_left(run.rotation));
        }
    }
}

/// `mask` with zero words added, up to `words`.
pub fn padded(mask: &[u64], words: usize) -> Key {
    (0..words).map(|word| mask.get(word).copied().unwrap_or(0)).collect()
}
