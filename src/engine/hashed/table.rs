//! A table of states and their counts.

use super::Sweeper;
use super::layout::{Key, Layout};
use super::rows::{Block, Format, Writer};
use crate::error::Result;
use crate::number::words::hash;
use crate::number::{Counts, limbs, reduce};
use dashu_int::UBig;

/// Distinct keys with their counts, in no order. Blocks may differ in format.
pub struct Table<'a> {
    pub layout: Layout,
    pub(super) blocks: Vec<Block<'a>>,
}

impl Table<'_> {
    pub fn len(&self) -> usize {
        self.blocks.iter().map(Block::len).sum()
    }

    /// Each state's key and the limbs of its count.
    pub fn rows(&self) -> impl Iterator<Item = (&[u64], &[u64])> {
        self.blocks.iter().flat_map(Block::rows)
    }

    pub(super) fn limbs(&self) -> usize {
        self.blocks.iter().map(|block| block.format.limbs).max().unwrap_or(1)
    }

    /// About `count` keys, spread over the table.
    pub(super) fn sample(&self, count: usize) -> Vec<&[u64]> {
        let mut places: Vec<_> = (0..count as u64)
            .map(|draw| {
                let block = hash([hash([draw], 0)], 1) as usize % self.blocks.len();
                (block, hash([hash([draw], 0)], 2) as usize % self.blocks[block].len())
            })
            .collect();
        places.sort_unstable();
        places.dedup();
        let key = |(block, row): (usize, usize)| {
            let Block { format, words, .. } = &self.blocks[block];
            &words[row * format.stride()..][..format.key]
        };
        places.into_iter().map(key).collect()
    }
}

impl<'a> Sweeper<'a> {
    /// The table with these keys and counts.
    pub fn table(&self, layout: Layout, entries: &[(Key, UBig)]) -> Result<Table<'a>> {
        let mut writer = Writer::new(self.store);
        for (key, count) in entries.iter().filter(|(_, count)| !count.is_zero()) {
            let count = limbs::from_big(count);
            writer.push(Format { key: layout.words(), limbs: count.len() }, key, &count)?;
        }
        Ok(Table { layout, blocks: writer.blocks })
    }

    /// The table of the empty cover.
    pub fn start(&self) -> Result<Table<'a>> {
        self.table(Layout::new(self.problem, Vec::new()), &[(Key::new(), reduce(UBig::ONE, self.modulus))])
    }

    pub fn copy(&self, table: &Table) -> Result<Table<'a>> {
        let copy = |writer: &mut Writer<'a>, block: &Block| writer.extend(block.format, &block.words);
        let writers =
            self.work.pool.share(table.blocks.len() > 64, table.blocks.iter(), || Writer::new(self.store), copy)?;
        Ok(Table {
            layout: table.layout.clone(),
            blocks: writers.into_iter().flat_map(|writer| writer.blocks).collect(),
        })
    }

    /// The sum over the states that cover no open cell and meet every minimum of copies.
    pub fn finished_covers(&self, table: &Table) -> Counts {
        let open = table.layout.mask(table.layout.words(), table.layout.cells());
        let finished = table.rows().filter(|(key, _)| key.iter().zip(&open).all(|(key, open)| key & open == 0));
        self.problem.quota.counts(finished.map(|(key, count)| (key, limbs::to_big(count)))).reduced(self.modulus)
    }
}
