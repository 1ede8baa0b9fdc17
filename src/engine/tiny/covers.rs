//! Finds and counts the covers of a tiny board. They are in the order of their moves, from the first open cell on.

use super::{Tiny, TooHard};
use crate::number::words::hash;
use hashbrown::HashTable;

/// A search gives up past this many states.
const MOST_STATES: usize = 20_000;

/// A number for each set of open cells that a search has met.
#[derive(Default)]
pub struct Memo {
    numbers: HashTable<(u64, u64)>,
    most_states: usize,
}

impl Memo {
    /// Clearing takes time for all the room that a hard board has left.
    pub fn clear(&mut self) {
        const KEPT_ROOM: usize = 2000;
        if self.numbers.capacity() > KEPT_ROOM {
            self.numbers = HashTable::new()
        } else {
            self.numbers.clear()
        }
        self.most_states = MOST_STATES;
    }

    #[inline(always)]
    pub fn get(&self, open: u64) -> Option<u64> {
        self.numbers.find(hash([open], 1), |&(key, _)| key == open).map(|&(_, value)| value)
    }

    #[inline(always)]
    pub fn set(&mut self, open: u64, value: u64) -> Result<(), TooHard> {
        self.numbers.entry(hash([open], 1), |&(key, _)| key == open, |&(key, _)| hash([key], 1)).insert((open, value));
        if self.numbers.len() > self.most_states { Err(TooHard) } else { Ok(()) }
    }
}

impl Tiny {
    /// Adds the placements of the first cover to `chosen`, and tells whether there is one.
    pub fn first_cover(&self, chosen: &mut Vec<u32>) -> Result<bool, TooHard> {
        let memo = &mut *self.memo.borrow_mut();
        memo.clear();
        self.cover(self.all(), memo, chosen)
    }

    /// The memo has the sets that cannot be covered.
    fn cover(&self, open: u64, memo: &mut Memo, chosen: &mut Vec<u32>) -> Result<bool, TooHard> {
        if open == 0 {
            return Ok(true);
        }
        let mut moves = self.moves_in(open).peekable();
        if moves.peek().is_none() || memo.get(open).is_some() {
            return Ok(false);
        }
        for next in moves {
            if self.cover(open ^ next.cells, memo, chosen)? {
                chosen.push(next.placement);
                return Ok(true);
            }
        }
        memo.set(open, 0).map(|()| false)
    }

    /// The placements of the cover at each of `indices`, which are below the count. The quick sweep
    /// has counted the board, so its states are few enough, and no number overflows.
    pub fn covers_at(&self, indices: &[u64]) -> Vec<Vec<u32>> {
        let mut first = Vec::with_capacity(self.cells.len());
        if indices == [0] && self.first_cover(&mut first).is_ok() {
            return vec![first];
        }
        let memo = &mut *self.memo.borrow_mut();
        memo.clear();
        memo.most_states = usize::MAX;
        indices.iter().map(|&index| self.cover_at(index, memo).unwrap_or_else(|TooHard| unreachable!())).collect()
    }

    fn cover_at(&self, mut index: u64, memo: &mut Memo) -> Result<Vec<u32>, TooHard> {
        let (mut open, mut chosen) = (self.all(), Vec::new());
        while open != 0 {
            for next in self.moves_in(open) {
                let ways = self.ways(open ^ next.cells, memo, &Some)?;
                if index < ways {
                    chosen.push(next.placement);
                    open ^= next.cells;
                    break;
                }
                index -= ways;
            }
        }
        Ok(chosen)
    }

    /// The number of covers in which each move brings along others: `spread` gives all their cells, or refuses the move.
    pub(super) fn count_with(&self, spread: impl Fn(u64) -> Option<u64>) -> Result<u64, TooHard> {
        let memo = &mut *self.memo.borrow_mut();
        memo.clear();
        self.ways(self.all(), memo, &spread)
    }

    fn ways(&self, open: u64, memo: &mut Memo, spread: &impl Fn(u64) -> Option<u64>) -> Result<u64, TooHard> {
        if open == 0 {
            return Ok(1);
        } else if let Some(ways) = memo.get(open) {
            return Ok(ways);
        }
        let mut ways = 0u64;
        for cells in self.moves_in(open).filter_map(|next| spread(next.cells)) {
            ways = ways.checked_add(self.ways(open ^ cells, memo, spread)?).ok_or(TooHard)?;
        }
        memo.set(open, ways).map(|()| ways)
    }
}
