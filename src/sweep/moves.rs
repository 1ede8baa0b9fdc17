//! The words of a key, and the moves of one position as what they add to it.

use crate::number::words::set_bit;
use crate::problem::Quota;

/// How many words each part of a key has, in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub counters: usize,
    /// A bit for each item that stays where it is.
    pub standing: usize,
    /// A bit for each item from the position on. With no window, every move leads to the next position.
    pub window: usize,
}

impl Shape {
    /// For moves whose last item comes at most `reach` after their first.
    pub fn sliding(quota: &Quota, reach: usize) -> Self {
        Self { counters: quota.guards.len(), standing: 0, window: reach / 64 + 1 }
    }

    /// For so many `items` that all stay.
    pub fn standing(quota: &Quota, items: usize) -> Self {
        Self { counters: quota.guards.len(), standing: items / 64 + 1, window: 0 }
    }

    #[inline(always)]
    pub fn window_start(self) -> usize {
        self.counters + self.standing
    }

    #[inline(always)]
    pub fn words(self) -> usize {
        self.counters + self.standing + self.window
    }
}

pub struct Moves<'a> {
    quota: &'a Quota,
    shape: Shape,
    /// One key after the other.
    pub(super) additions: Vec<u64>,
    pub(super) labels: Vec<u32>,
    /// The standing items that must be covered after this position, as a key.
    pub(super) due: Vec<u64>,
}

impl<'a> Moves<'a> {
    pub fn new(quota: &'a Quota, shape: Shape) -> Self {
        Self { quota, shape, additions: Vec::new(), labels: Vec::new(), due: vec![0; shape.words()] }
    }

    pub fn len(&self) -> usize {
        self.labels.len()
    }

    pub fn clear(&mut self) {
        self.additions.clear();
        self.labels.clear();
        self.due[self.shape.counters..self.shape.window_start()].fill(0);
    }

    /// Adds the move that lays `tiles` on the items with these `bits`, counted from the end of the counters.
    #[inline]
    pub fn push(&mut self, label: u32, tiles: &[u32], bits: impl IntoIterator<Item = usize>) {
        self.push_with(label, tiles, |items| bits.into_iter().for_each(|bit| set_bit(items, bit)));
    }

    /// The same, with the bits set by `cover`.
    #[inline]
    pub fn push_with(&mut self, label: u32, tiles: &[u32], cover: impl FnOnce(&mut [u64])) {
        let start = self.additions.len();
        self.additions.resize(start + self.shape.words(), 0);
        let (counters, items) = self.additions[start..].split_at_mut(self.shape.counters);
        if counters.is_empty() || self.quota.charge(tiles, counters) {
            cover(items);
            self.labels.push(label);
        } else {
            self.additions.truncate(start);
        }
    }

    /// Makes a standing item due.
    pub fn require(&mut self, bit: usize) {
        set_bit(&mut self.due[self.shape.counters..], bit);
    }
}
