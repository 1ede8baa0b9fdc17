//! Joins two tables.
//!
//! Two states fit if they cover no cell twice, and together cover each cell that closes here. So
//! one state fixes the other's bits on the closing cells, and finds its partners by hashing them.

use super::deal::Deal;
use super::layout::{Key, Layout, padded};
use super::lookahead::Lookahead;
use super::rows::{Block, Format, Writer, next_index, specialised};
use super::stride::PassMode;
use super::{Sweeper, Table};
use crate::error::Result;
use crate::number::limbs;
use crate::number::words::{hash, same};
use crate::work::Lease;
use fearless_simd::dispatch;
use hashbrown::HashTable;
use std::ops::Range;

/// With this many cells of its own, a side splits the output finely enough to share it out.
const SPLITTING_CELLS: usize = 10;
/// The estimated nanoseconds of work for each part.
const PART_COST: f64 = 200_000.0;

struct Join<'a, 'j> {
    sweeper: &'j Sweeper<'a>,
    /// The bits that a left row wants of its partners, and those that a right row offers.
    wanted: Deal,
    offered: Deal,
    cells: Key,
    bias: Key,
    guards: Key,
    lookahead: Option<Lookahead>,
}

/// Right rows, grouped by what they offer.
struct Partners<'a> {
    words: Vec<u64>,
    /// The first row of each group, and the row past its last.
    groups: HashTable<[u32; 2]>,
    _lease: Lease<'a>,
}

/// Output rows being added up.
struct Sums<'a> {
    words: Vec<u64>,
    index: HashTable<u32>,
    lease: Lease<'a>,
    output: Writer<'a>,
}

impl<'a> Sweeper<'a> {
    /// Joins two tables that together have laid the placements `laid`, at an estimated `cost`.
    pub fn join(&self, left: Table<'a>, right: Table<'a>, laid: &Range<u32>, cost: f64) -> Result<Table<'a>> {
        let (problem, quota) = (self.problem, &*self.problem.quota);
        let own = |table: &Table, other: &Table| {
            Vec::from_iter(table.layout.cells().filter(|&cell| other.layout.bit(cell).is_none()))
        };
        let (left, right) =
            if own(&left, &right).len() < own(&right, &left).len() { (right, left) } else { (left, right) };
        let left_own = own(&left, &right);
        let mut layout = Layout::new(problem, left_own.iter().copied().chain(right.layout.cells()).collect());
        let closing: Vec<_> = layout.cells().filter(|&cell| problem.is_closed(cell, laid)).collect();
        let words = layout.words();
        let mut mask = layout.mask(words, closing.iter().copied());
        let mut base = mask.clone();
        if laid.len() == problem.placements.len() {
            // At the root, a counter with one allowed total is fixed by its partner too.
            mask.iter_mut().zip(&quota.exact_fields).for_each(|(mask, fields)| *mask |= fields);
            base.iter_mut().zip(&quota.exact_totals).for_each(|(base, totals)| *base |= totals);
        }
        let (left_rows, right_rows) = (left.len(), right.len());
        let cells = layout.mask(words, layout.cells());
        let is_worth_a_look = self.is_worth_a_look((cost / 4.0) as usize, &layout);
        let join = Join {
            sweeper: self,
            wanted: Deal { format: Format { key: words, limbs: left.limbs() }, mask: mask.clone(), base: Some(base) },
            offered: Deal { format: Format { key: words, limbs: right.limbs() }, mask, base: None },
            lookahead: is_worth_a_look.then(|| Lookahead::new(problem, &layout, laid, &cells, true)).flatten(),
            bias: padded(&quota.bias, words),
            guards: padded(&quota.guards, words),
            cells,
        };
        let products = (left.limbs() * right.limbs()) as f64;
        let parts = ((cost * products.sqrt() / PART_COST) as usize).min(left_rows / 8).min(256);
        let parts = parts.max(self.fanout(left_rows.max(right_rows), join.wanted.format));
        let is_split = parts > 1 && left_own.len() >= SPLITTING_CELLS;
        let sums = if is_split {
            let by_own_cells = Deal { mask: layout.mask(words, left_own), base: None, ..join.wanted.clone() };
            let left = self.deal(left, &layout, &by_own_cells, parts)?;
            join.split_by_output(
                left,
                self.deal(right, &layout, &join.offered, self.fanout(right_rows, join.offered.format))?,
            )?
        } else {
            join.split_by_partners(
                self.deal(left, &layout, &join.wanted, parts)?,
                self.deal(right, &layout, &join.offered, parts)?,
            )?
        };
        closing.into_iter().for_each(|cell| layout.retire(cell));
        let may_repeat = !is_split && sums.len() > 1;
        let table = Table { layout, blocks: sums.into_iter().flat_map(|sums| sums.output.blocks).collect() };
        // A pass of no steps merges what several threads found.
        if may_repeat { self.pass(table, &[], PassMode::BUCKETS, laid) } else { Ok(table) }
    }
}

impl<'a> Join<'a, '_> {
    /// Left parts that differ in their own cells share no output, so each is finished on its own.
    fn split_by_output(&self, left: Vec<Vec<Block<'a>>>, right: Vec<Vec<Block<'a>>>) -> Result<Vec<Sums<'a>>> {
        let pool = self.sweeper.work.pool;
        let partners = pool.map(true, right.into_iter(), |part| self.partners(&part))?;
        pool.share(
            true,
            left.into_iter(),
            || self.sums(),
            |sums, part| {
                self.multiply(&part, &partners, sums)?;
                self.flush(sums)
            },
        )
    }

    /// Parts dealt by the closing cells meet only their own counterparts.
    fn split_by_partners(&self, left: Vec<Vec<Block<'a>>>, right: Vec<Vec<Block<'a>>>) -> Result<Vec<Sums<'a>>> {
        let sweeper = self.sweeper;
        let mut sums = sweeper.work.pool.share(
            true,
            left.into_iter().zip(right),
            || self.sums(),
            |sums, (left, right)| {
                let parts = sweeper.refanout(&right, self.offered.format, 1);
                let pairs = sweeper.redeal(left, &self.wanted, parts)?.into_iter().zip(sweeper.redeal(
                    right,
                    &self.offered,
                    parts,
                )?);
                pairs.into_iter().try_for_each(|(left, right)| self.multiply(&left, &[self.partners(&right)?], sums))
            },
        )?;
        sums.iter_mut().try_for_each(|sums| self.flush(sums))?;
        Ok(sums)
    }

    fn sums(&self) -> Sums<'a> {
        let lease = self.sweeper.work.budget.empty_lease();
        Sums { words: Vec::new(), index: HashTable::new(), lease, output: Writer::new(self.sweeper.store) }
    }

    fn sum_limbs(&self) -> usize {
        if self.sweeper.modulus.is_some() { 1 } else { self.wanted.format.limbs + self.offered.format.limbs + 1 }
    }

    fn partners(&self, blocks: &[Block]) -> Result<Partners<'a>> {
        specialised!(self.offered.format, self.group(blocks))
    }

    fn group<const KEY: usize, const LIMBS: usize>(&self, blocks: &[Block]) -> Result<Partners<'a>> {
        let format = self.offered.format.known::<KEY, LIMBS>();
        let (rule, stride, len) = (self.offered.rule(format.key), format.stride(), blocks.iter().map(Block::len).sum());
        let lease = self.sweeper.work.budget.lease((len * (16 * stride + 28)) as u64)?;
        let mut rows = Vec::with_capacity(len * stride);
        blocks.iter().for_each(|block| rows.extend_from_slice(&block.words));
        let row_at = |row: u32| &rows[row as usize * stride..][..stride];
        // Chains each group's rows, from its last back to its first. Its range has its size already.
        let (mut groups, mut earlier) = (HashTable::<[u32; 2]>::with_capacity(len), Vec::with_capacity(len));
        for row in 0..next_index(len)? {
            let hash = rule.hash(row_at(row));
            if let Some([last, end]) = groups.find_mut(hash, |&[last, _]| rule.agrees(row_at(last), rule, row_at(row)))
            {
                earlier.push(*last);
                (*last, *end) = (row, row + (*end - *last) + 1);
            } else {
                groups.insert_unique(hash, [row, row + 1], |_| unreachable!("there is room"));
                earlier.push(row);
            }
        }
        // At the root, each row is a group of its own, and so is in its place already.
        if groups.len() == len {
            return Ok(Partners { words: rows, groups, _lease: lease });
        }
        let (mut words, mut filled) = (Vec::with_capacity(rows.len()), 0);
        for group in &mut groups {
            let (mut row, size) = (group[0], group[1] - group[0]);
            for _ in 0..size {
                words.extend_from_slice(row_at(row));
                row = earlier[row as usize];
            }
            *group = [filled, filled + size];
            filled += size;
        }
        Ok(Partners { words, groups, _lease: lease })
    }

    fn multiply(&self, left: &[Block], partners: &[Partners], sums: &mut Sums) -> Result<()> {
        let (words, left_limbs, right_limbs) = (self.cells.len(), self.wanted.format.limbs, self.offered.format.limbs);
        for block in left {
            self.sweeper.work.advance(0.0)?;
            match (words, left_limbs, right_limbs) {
                (1, 1, 1) => self.multiply_rows(1, 1, 1, &block.words, partners, sums)?,
                (1, ..) => self.multiply_rows(1, left_limbs, right_limbs, &block.words, partners, sums)?,
                _ => self.multiply_rows(words, left_limbs, right_limbs, &block.words, partners, sums)?,
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn multiply_rows(
        &self,
        words: usize,
        left_limbs: usize,
        right_limbs: usize,
        rows: &[u64],
        partners: &[Partners],
        sums: &mut Sums,
    ) -> Result<()> {
        let (right_stride, sum_limbs) = (words + right_limbs, self.sum_limbs());
        let (cells, bias, guards) = (&self.cells[..words], &self.bias[..words], &self.guards[..words]);
        let (mut joined, mut fitting) = (self.cells.clone(), Vec::new());
        let (joined, wanted, offered) = (&mut joined[..words], self.wanted.rule(words), self.offered.rule(words));
        for row in rows.chunks_exact(words + left_limbs) {
            let (key, count) = row.split_at(words);
            let partners = &partners[if partners.len() == 1 { 0 } else { wanted.part(key, partners.len(), 1) }];
            let offers_it = |&[first, _]: &[u32; 2]| {
                wanted.agrees(key, offered, &partners.words[first as usize * right_stride..][..words])
            };
            let Some(&[first, end]) = partners.groups.find(wanted.hash(key), offers_it) else { continue };
            let group = &partners.words[first as usize * right_stride..end as usize * right_stride];
            // Sifting first, with no branch, keeps the costly loop predictable.
            fitting.resize(fitting.len().max((end - first) as usize + 1), 0);
            let mut found = 0;
            for (index, partner) in group.chunks_exact(right_stride).enumerate() {
                let clash = |word: usize| {
                    key[word] & partner[word] & cells[word]
                        | key[word].wrapping_add(partner[word]).wrapping_add(bias[word]) & guards[word]
                };
                fitting[found] = index;
                found += usize::from((0..words).fold(0, |clashes, word| clashes | clash(word)) == 0);
            }
            for &index in &fitting[..found] {
                let (other_key, other_count) = group[index * right_stride..][..right_stride].split_at(words);
                (0..words).for_each(|word| joined[word] = key[word] + other_key[word]);
                limbs::add_product(sums.entry(joined, sum_limbs)?, count, other_count, self.sweeper.modulus);
            }
        }
        Ok(())
    }

    /// Writes out the sums that are alive, with no more limbs than they need.
    fn flush(&self, sums: &mut Sums<'a>) -> Result<()> {
        let words = self.cells.len();
        let rows = sums.words.chunks_exact(words + self.sum_limbs()).map(|row| row.split_at(words));
        let limbs = rows.clone().map(|(_, count)| limbs::significant(count)).max().unwrap_or(0).max(1);
        dispatch!(self.sweeper.tuning.level, simd => {
            for (key, count) in rows {
                if !self.lookahead.as_ref().is_some_and(|lookahead| lookahead.is_key_dead(simd, key)) {
                    sums.output.push(Format { key: words, limbs }, key, count)?;
                }
            }
            Ok::<_, crate::error::Error>(())
        })?;
        sums.words.clear();
        sums.index.clear();
        Ok(())
    }
}

impl Sums<'_> {
    /// The count of `key`, which starts at zero.
    #[inline(always)]
    fn entry(&mut self, key: &[u64], limbs: usize) -> Result<&mut [u64]> {
        let stride = key.len() + limbs;
        let key_of = |row: u32| &self.words[row as usize * stride..][..key.len()];
        let next = next_index(self.index.len())?;
        let entry = self.index.entry(
            hash(key.iter().copied(), 0),
            |&row| same(key_of(row), key),
            |&row| hash(key_of(row).iter().copied(), 0),
        );
        let row = *entry.or_insert(next).get();
        if row == next {
            if self.words.len() + stride > self.words.capacity() {
                let rows = (2 * next as usize).max(16);
                self.lease.grow_to((rows * (8 * stride + 16)) as u64)?;
                self.words.reserve_exact(rows * stride - self.words.len());
            }
            self.words.extend_from_slice(key);
            self.words.resize(self.words.len() + limbs, 0);
        }
        Ok(&mut self.words[row as usize * stride + key.len()..][..limbs])
    }
}
