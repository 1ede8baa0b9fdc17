//! Deals a table's rows into parts, by a hash of some of their bits.

use super::layout::{Key, Layout, Renaming};
use super::rows::{Block, Format, Store, Writer, specialised};
use super::{Sweeper, Table};
use crate::error::Result;
use crate::number::words::hash;

/// More streams than this would push each other out of the cache.
const MAX_FANOUT: usize = 512;
/// The words that gather for a part before they are written to it.
const TRAY_WORDS: usize = 96;

/// How rows are dealt: by the bits `mask` of `base − key`, or of the key itself with no base.
#[derive(Clone)]
pub struct Deal {
    pub format: Format,
    pub mask: Key,
    pub base: Option<Key>,
}

impl Deal {
    /// Its rule for keys of so many `words`, in a form that a loop can keep in registers.
    #[inline(always)]
    pub fn rule(&self, words: usize) -> Rule<'_> {
        Rule { mask: &self.mask[..words], base: self.base.as_ref().map(|base| &base[..words]) }
    }
}

#[derive(Clone, Copy)]
pub struct Rule<'d> {
    mask: &'d [u64],
    base: Option<&'d [u64]>,
}

impl Rule<'_> {
    /// One of the words that decide where `key` goes.
    #[inline(always)]
    fn word(self, key: &[u64], word: usize) -> u64 {
        let bits = key[word] & self.mask[word];
        self.base.map_or(bits, |base| base[word] - bits)
    }

    #[inline(always)]
    pub fn hash(self, key: &[u64]) -> u64 {
        hash((0..self.mask.len()).map(|word| self.word(key, word)), 0)
    }

    /// Whether `key` has the deciding words that `other_key` has under the `other` rule.
    #[inline(always)]
    pub fn agrees(self, key: &[u64], other: Self, other_key: &[u64]) -> bool {
        (0..self.mask.len()).all(|word| self.word(key, word) == other.word(other_key, word))
    }

    /// Which of `parts` takes `key`, at some `level` of dealing.
    #[inline(always)]
    pub fn part(self, key: &[u64], parts: usize, level: u64) -> usize {
        // A second round makes the parts independent of the hash used within them.
        (((hash([self.hash(key)], level) >> 32) * parts as u64) >> 32) as usize
    }
}

impl<'a> Sweeper<'a> {
    /// How many parts bring `rows` rows of a format down to shards that stay in the cache.
    pub(super) fn fanout(&self, rows: usize, format: Format) -> usize {
        (8 * rows * format.stride() / self.tuning.shard_bytes).clamp(1, MAX_FANOUT)
    }

    /// Renames a table's keys to `layout`, and deals its rows into `parts` on all threads.
    pub(super) fn deal(
        &self,
        table: Table<'a>,
        layout: &Layout,
        deal: &Deal,
        parts: usize,
    ) -> Result<Vec<Vec<Block<'a>>>> {
        let renaming = Renaming::new(&table.layout, layout);
        let start = || Dealer::new(self.store, deal, parts, 1);
        let take = |dealer: &mut Dealer, block| dealer.take(&block, Some(&renaming));
        let dealers = self.work.pool.share(parts > 1, table.blocks.into_iter(), start, take)?;
        let mut shards = Vec::from_iter((0..parts).map(|_| Vec::new()));
        dealers.into_iter().try_for_each(|dealer| dealer.finish(&mut shards))?;
        Ok(shards)
    }

    /// Deals one part further, on this thread.
    pub(super) fn redeal(&self, blocks: Vec<Block<'a>>, deal: &Deal, parts: usize) -> Result<Vec<Vec<Block<'a>>>> {
        if parts == 1 {
            return Ok(vec![blocks]);
        }
        let mut dealer = Dealer::new(self.store, deal, parts, 2);
        blocks.into_iter().try_for_each(|block| dealer.take(&block, None))?;
        let mut shards = Vec::from_iter((0..parts).map(|_| Vec::new()));
        dealer.finish(&mut shards)?;
        Ok(shards)
    }

    /// How many ways to [`Sweeper::redeal`] a part: one, unless it is far too large for a shard.
    pub(super) fn refanout(&self, blocks: &[Block], format: Format, shard_scale: usize) -> usize {
        let rows: usize = blocks.iter().map(Block::len).sum();
        Some(self.fanout(rows / shard_scale, format)).filter(|&parts| parts >= 4).unwrap_or(1)
    }
}

/// One thread's share of a deal. Rows gather in small trays that stay in the cache.
struct Dealer<'a, 'd> {
    deal: &'d Deal,
    level: u64,
    tray_words: usize,
    trays: Vec<u64>,
    filled: Vec<usize>,
    writers: Vec<Writer<'a>>,
}

impl<'a, 'd> Dealer<'a, 'd> {
    fn new(store: &'a Store<'a>, deal: &'d Deal, parts: usize, level: u64) -> Self {
        let tray_words = TRAY_WORDS.next_multiple_of(deal.format.stride());
        let writers = Vec::from_iter((0..parts).map(|_| Writer::new(store)));
        Self { deal, level, tray_words, trays: vec![0; parts * tray_words], filled: vec![0; parts], writers }
    }

    fn take(&mut self, block: &Block, renaming: Option<&Renaming>) -> Result<()> {
        if block.format == self.deal.format {
            specialised!(block.format, self.take_rows(block, renaming))
        } else {
            self.take_rows::<0, 0>(block, renaming)
        }
    }

    fn take_rows<const KEY: usize, const LIMBS: usize>(
        &mut self,
        block: &Block,
        renaming: Option<&Renaming>,
    ) -> Result<()> {
        let (old, new) = (block.format.known::<KEY, LIMBS>(), self.deal.format.known::<KEY, LIMBS>());
        let (trays, filled, parts) = (&mut self.trays[..], &mut self.filled[..], self.writers.len());
        let (rule, level, tray_words) = (self.deal.rule(new.key), self.level, self.tray_words);
        let mut wide_key: Key = smallvec::smallvec![0; new.key];
        for row in block.words.chunks_exact(old.stride()) {
            let mut short_key = [0; KEY];
            let key = if KEY > 0 { &mut short_key[..] } else { &mut wide_key[..] };
            match renaming {
                Some(renaming) => renaming.apply(&row[..old.key], key),
                None => key.copy_from_slice(&row[..old.key]),
            }
            let part = rule.part(key, parts, level);
            let (tray, filled) = (&mut trays[part * tray_words..][..tray_words], &mut filled[part]);
            let (new_key, count) = tray[*filled..*filled + new.stride()].split_at_mut(new.key);
            new_key.copy_from_slice(key);
            count[..old.limbs].copy_from_slice(&row[old.key..]);
            count[old.limbs..].fill(0);
            *filled += new.stride();
            if *filled == tray.len() {
                self.writers[part].extend(new, tray)?;
                *filled = 0;
            }
        }
        Ok(())
    }

    /// Adds the blocks of each part to those in `parts`.
    fn finish(self, parts: &mut [Vec<Block<'a>>]) -> Result<()> {
        let trays = self.trays.chunks(self.tray_words).zip(self.filled);
        for ((mut writer, (tray, filled)), part) in self.writers.into_iter().zip(trays).zip(parts) {
            writer.extend(self.deal.format, &tray[..filled])?;
            part.extend(writer.blocks);
        }
        Ok(())
    }
}
