//! Rows of key words and count limbs, in blocks that are reused rather than freed.

use crate::error::{Error, Excess, Result};
use crate::work::{Budget, Lease};
use std::sync::Mutex;

const BLOCK_WORDS: usize = 2048;

/// The words of a row: the key, then the count.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Format {
    pub key: usize,
    pub limbs: usize,
}

impl Format {
    #[inline(always)]
    pub fn stride(self) -> usize {
        self.key + self.limbs
    }

    /// The same format, taken from the constants that are not zero.
    #[inline(always)]
    pub fn known<const KEY: usize, const LIMBS: usize>(self) -> Self {
        Self { key: if KEY == 0 { self.key } else { KEY }, limbs: if LIMBS == 0 { self.limbs } else { LIMBS } }
    }
}

/// Calls a function whose first const parameters are the words of a key and of a count, or zero
/// for any number. For the common formats, loops over a row then compile to straight code.
macro_rules! specialised {
    ($format:expr, $($path:ident).+ $(<$($more:ty),*>)? ($($argument:expr),*)) => {
        match ($format.key, $format.limbs) {
            (1, 1) => $($path).+::<1, 1, $($($more),*)?>($($argument),*),
            (1, 2) => $($path).+::<1, 2, $($($more),*)?>($($argument),*),
            (1, 3) => $($path).+::<1, 3, $($($more),*)?>($($argument),*),
            (1, _) => $($path).+::<1, 0, $($($more),*)?>($($argument),*),
            (2, 1) => $($path).+::<2, 1, $($($more),*)?>($($argument),*),
            _ => $($path).+::<0, 0, $($($more),*)?>($($argument),*),
        }
    };
}
pub(super) use specialised;

/// The number of the next entry of a list that is indexed by 32 bits.
#[inline(always)]
pub fn next_index(len: usize) -> Result<u32> {
    let index = u32::try_from(len).ok().filter(|&index| index < u32::MAX);
    index.ok_or(Error::Limit(Excess::Table("one shard of the table has 2^32 entries or more")))
}

/// The blocks of one run. Touching a fresh page costs more than filling it, so they are kept.
pub struct Store<'a> {
    spare: Mutex<Vec<Vec<u64>>>,
    lease: Lease<'a>,
}

impl<'a> Store<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { spare: Mutex::default(), lease: budget.empty_lease() }
    }

    fn block(&'a self, format: Format) -> Result<Block<'a>> {
        let mut words = self.spare.lock().expect("no holder panics").pop().unwrap_or_default();
        let size = BLOCK_WORDS.max(format.stride().next_power_of_two());
        if words.capacity() < size {
            self.lease.grow_by(8 * (size - words.capacity()) as u64 + 128)?;
            words.reserve_exact(size);
        }
        Ok(Block { store: self, format, words })
    }
}

pub struct Block<'a> {
    store: &'a Store<'a>,
    pub format: Format,
    pub words: Vec<u64>,
}

impl Block<'_> {
    pub fn len(&self) -> usize {
        self.words.len() / self.format.stride()
    }

    /// Each row's key and count.
    pub fn rows(&self) -> impl Iterator<Item = (&[u64], &[u64])> {
        self.words.chunks_exact(self.format.stride()).map(|row| row.split_at(self.format.key))
    }
}

impl Drop for Block<'_> {
    fn drop(&mut self) {
        self.words.clear();
        if let Ok(mut spare) = self.store.spare.lock() {
            spare.push(std::mem::take(&mut self.words));
        }
    }
}

/// A list of blocks that grows at its end.
pub struct Writer<'a> {
    store: &'a Store<'a>,
    pub blocks: Vec<Block<'a>>,
}

impl<'a> Writer<'a> {
    pub fn new(store: &'a Store<'a>) -> Self {
        Self { store, blocks: Vec::new() }
    }

    /// The words of a block with room for another row.
    #[inline(always)]
    pub fn room(&mut self, format: Format) -> Result<&mut Vec<u64>> {
        let fits =
            |block: &Block| block.format == format && block.words.capacity() - block.words.len() >= format.stride();
        if !self.blocks.last().is_some_and(fits) {
            self.open_block(format)?;
        }
        Ok(&mut self.blocks.last_mut().expect("a block is open").words)
    }

    #[cold]
    fn open_block(&mut self, format: Format) -> Result<()> {
        self.blocks.push(self.store.block(format)?);
        Ok(())
    }

    /// Appends whole rows.
    pub fn extend(&mut self, format: Format, mut rows: &[u64]) -> Result<()> {
        while !rows.is_empty() {
            let words = self.room(format)?;
            let room = (words.capacity() - words.len()) / format.stride() * format.stride();
            let (some, rest) = rows.split_at(room.min(rows.len()));
            words.extend_from_slice(some);
            rows = rest;
        }
        Ok(())
    }

    /// Appends a row, with zero words added to or dropped from its key and its count.
    pub fn push(&mut self, format: Format, key: &[u64], count: &[u64]) -> Result<()> {
        let words = self.room(format)?;
        for (part, len) in [(key, format.key), (count, format.limbs)] {
            words.extend((0..len).map(|word| part.get(word).copied().unwrap_or(0)));
        }
        Ok(())
    }

    /// Appends blocks, rewriting those in another format.
    pub fn append(&mut self, format: Format, blocks: Vec<Block<'a>>) -> Result<()> {
        for block in blocks {
            if block.format == format {
                self.blocks.push(block);
            } else {
                block.rows().try_for_each(|(key, count)| self.push(format, key, count))?;
            }
        }
        Ok(())
    }
}

#[test]
fn an_index_never_wraps() {
    assert_eq!(next_index(u32::MAX as usize - 1), Ok(u32::MAX - 1));
    assert!(next_index(u32::MAX as usize).is_err() && next_index(usize::MAX).is_err());
}
