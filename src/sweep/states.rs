//! A table of states that wait at the same position.

use crate::number::words::{hash, same};
use hashbrown::HashTable;

/// Distinct keys of one length, each with a value, in the order of their arrival.
pub struct States<V> {
    keys: Vec<u64>,
    pub values: Vec<V>,
    index: HashTable<u32>,
}

impl<V> Default for States<V> {
    fn default() -> Self {
        Self { keys: Vec::new(), values: Vec::new(), index: HashTable::new() }
    }
}

impl<V> States<V> {
    /// About the most bytes that a state with a key of `words` words takes, with the room for growth.
    pub fn bytes_each(words: usize) -> u64 {
        2 * (8 * words + size_of::<V>() + 6) as u64
    }

    #[inline(always)]
    pub fn key(&self, state: usize, words: usize) -> &[u64] {
        &self.keys[state * words..][..words]
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Each key, of so many `words`, with its value.
    pub fn iter(&self, words: usize) -> impl Iterator<Item = (&[u64], &V)> {
        self.keys.chunks_exact(words).zip(&self.values)
    }

    /// The value of `key`, and whether `fresh` has just made it.
    #[inline(always)]
    pub fn entry(&mut self, key: &[u64], fresh: impl FnOnce() -> V) -> (&mut V, bool) {
        let key_of = |state: &u32| &self.keys[*state as usize * key.len()..][..key.len()];
        let rehash = |state: &u32| hash(key_of(state).iter().copied(), 0);
        let next = self.values.len() as u32;
        let entry = self.index.entry(hash(key.iter().copied(), 0), |state| same(key_of(state), key), rehash);
        let state = *entry.or_insert(next).get();
        if state == next {
            self.keys.extend_from_slice(key);
            self.values.push(fresh());
        }
        (&mut self.values[state as usize], state == next)
    }

    pub fn clear(&mut self) {
        self.keys.clear();
        self.values.clear();
        self.index.clear();
    }
}
