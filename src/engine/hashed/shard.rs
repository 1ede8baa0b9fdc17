//! Runs a pass on one shard, within the cache.
//!
//! ```text
//! put each state in the bucket of its first uncovered pivot
//! for each step:
//!     merge the equal states of its bucket
//!     for each state, and each move that fits and leaves it alive:
//!         put the new state in the bucket of its next uncovered pivot
//! merge the last bucket, and write it out
//! ```
//!
//! A state whose pivot is covered already skips the step, and so costs nothing there.

use super::Sweeper;
use super::bucket::Bucket;
use super::lookahead::{Hits, Lookahead};
use super::memo::{Batches, Memo};
use super::pass::Pass;
use super::rows::{Block, Format, Writer, next_index, specialised};
use crate::error::Result;
use crate::number::words::{hash, same};
use crate::number::{Modulus, limbs};
use crate::work::Lease;
use fearless_simd::{dispatch, prelude::*};
use hashbrown::HashTable;

/// The states whose moves are listed before any is made.
const BATCH: usize = 128;
/// A bucket of more words takes long enough to look at the clock first.
const LONG_BUCKET: usize = 1 << 18;

/// What one thread keeps during a pass.
pub struct Worker<'a> {
    pub scratch: Scratch<'a>,
    pub memo: Option<Memo<'a>>,
    pub output: Writer<'a>,
}

/// The buffers of one thread, which last from pass to pass.
pub struct Scratch<'a> {
    buckets: Vec<Bucket>,
    result: Bucket,
    batches: Batches,
    /// One index for each size, so that clearing one costs no more than filling it.
    indexes: Vec<HashTable<u32>>,
    /// The moves to make, as (state in the batch, move), and the hits of each state.
    moves: Vec<(u32, u32)>,
    hits: Vec<Hits>,
    lease: Lease<'a>,
}

impl<'a> Scratch<'a> {
    pub fn new(lease: Lease<'a>) -> Self {
        Self {
            buckets: Vec::new(),
            result: Bucket::default(),
            batches: Batches::default(),
            indexes: Vec::new(),
            moves: Vec::new(),
            hits: Vec::new(),
            lease,
        }
    }

    /// Adds up the rows with equal keys, in place, and tells whether every sum fits its limbs.
    fn merge(&mut self, bucket: &mut Bucket, format: Format, modulus: Modulus) -> Result<bool> {
        let len = bucket.filled / format.stride();
        if len < 2 {
            return Ok(true);
        }
        next_index(len)?;
        let size = len.ilog2() as usize + 1;
        while self.indexes.len() <= size {
            self.indexes.push(HashTable::new());
        }
        let index = &mut self.indexes[size];
        if index.capacity() == 0 {
            // Sparse tables probe faster, which pays while they are small.
            let capacity = (if size < 15 { 3 << size >> 1 } else { 7 << size >> 2 }) as usize;
            self.lease.grow_by(8 * capacity as u64)?;
            *index = HashTable::with_capacity(capacity);
        }
        index.clear();
        Ok(specialised!(format, merge_rows(bucket, format, index, modulus)))
    }
}

fn merge_rows<const KEY: usize, const LIMBS: usize>(
    bucket: &mut Bucket,
    format: Format,
    index: &mut HashTable<u32>,
    modulus: Modulus,
) -> bool {
    let format = format.known::<KEY, LIMBS>();
    let (stride, rows) = (format.stride(), &mut bucket.words[..bucket.filled]);
    let (mut kept, mut overflow) = (0, false);
    for row in 0..rows.len() / stride {
        let (earlier, rest) = rows.split_at_mut(row * stride);
        let (key, count) = rest[..stride].split_at(format.key);
        let hash = hash(key.iter().copied(), 0);
        let row_at = |other: &u32| *other as usize * stride..(*other as usize + 1) * stride;
        if let Some(other) = index.find(hash, |other| same(&earlier[row_at(other)][..format.key], key)) {
            overflow |= limbs::add(&mut earlier[row_at(other)][format.key..], count, modulus);
        } else {
            index.insert_unique(hash, kept as u32, |_| unreachable!("the index has room"));
            rows.copy_within(row * stride..(row + 1) * stride, kept * stride);
            kept += 1;
        }
    }
    bucket.filled = kept * stride;
    !overflow
}

impl Pass {
    /// The first step from `from` on whose pivot `key` leaves uncovered, or the number of steps.
    #[inline(always)]
    pub fn next_step(&self, key: &[u64], from: usize) -> usize {
        let word = if key.len() == 1 { key[0] } else { key.get(self.first_pivot / 64).copied().unwrap_or(0) };
        let uncovered = !(word >> (self.first_pivot % 64)) | 1 << self.steps.len();
        (uncovered & u64::MAX << from).trailing_zeros() as usize
    }
}

impl<'a> Sweeper<'a> {
    /// Runs `pass` on a shard and writes the result, with more limbs if the counts need them.
    pub(super) fn run_shard(&self, pass: &Pass, mut shard: Vec<Block<'a>>, worker: &mut Worker<'a>) -> Result<()> {
        let Some(mut format) = shard.first().map(|block| block.format) else { return Ok(()) };
        let Worker { scratch, memo, output } = worker;
        loop {
            scratch.buckets.resize_with(scratch.buckets.len().max(pass.steps.len() + 1), Bucket::default);
            scratch.buckets.iter_mut().for_each(|bucket| bucket.filled = 0);
            scratch.result.filled = 0;
            let fits = match memo {
                // An earlier shard needed more limbs, and the memo keeps them.
                Some(memo) if memo.limbs() > format.limbs => false,
                _ if pass.is_memoized => self.try_memo(pass, format, &shard, scratch, memo)?,
                _ => self.try_buckets(pass, format, &shard, scratch)?,
            };
            if fits {
                break;
            }
            format.limbs += 1;
            let mut wider = Writer::new(self.store);
            wider.append(format, shard)?;
            shard = wider.blocks;
        }
        drop(shard);
        if let Some(lookahead) = &pass.last_look {
            let result = &mut scratch.result;
            dispatch!(self.tuning.level, simd => specialised!(format, drop_dead<_>(simd, lookahead, format, result)));
        }
        output.extend(format, scratch.result.rows())
    }

    /// Leaves the result in the scratch, unless a count overflows.
    fn try_buckets(&self, pass: &Pass, format: Format, shard: &[Block], scratch: &mut Scratch) -> Result<bool> {
        for block in shard {
            specialised!(format, scratch.load(pass, block))?;
        }
        for step in 0..=pass.steps.len() {
            let mut bucket = std::mem::take(&mut scratch.buckets[step]);
            if bucket.filled > LONG_BUCKET {
                self.work.advance(0.0)?;
            }
            let are_distinct = step == 0 && !pass.steps.is_empty();
            let fits = are_distinct || scratch.merge(&mut bucket, format, self.modulus)?;
            if step == pass.steps.len() {
                std::mem::swap(&mut bucket, &mut scratch.result);
            } else if fits {
                self.expand(pass, format, step, bucket.rows(), scratch)?;
            }
            scratch.buckets[step] = bucket;
            if !fits {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The same by the memo, which learns moves by expanding rows with a tag in place of a count.
    fn try_memo(
        &self,
        pass: &Pass,
        format: Format,
        shard: &[Block],
        scratch: &mut Scratch,
        memo: &mut Option<Memo<'a>>,
    ) -> Result<bool> {
        memo.take_if(|memo| memo.limbs() != format.limbs || memo.is_bloated());
        let memo = memo.get_or_insert_with(|| Memo::new(pass, format.limbs, self.work.budget));
        specialised!(format, scratch.batches.fill(pass, shard, format, &mut memo.graph, &scratch.lease))?;
        let (batches, mut result) = (std::mem::take(&mut scratch.batches), std::mem::take(&mut scratch.result));
        let lease = scratch.lease.sibling();
        let mut explore = |rows: &[u64], step: usize, found: &mut dyn FnMut(usize, &[u64]) -> Result<()>| {
            self.expand(pass, Format { key: 1, limbs: 1 }, step, rows, scratch)?;
            for (step, bucket) in scratch.buckets.iter_mut().enumerate() {
                found(step, bucket.rows())?;
                bucket.filled = 0;
            }
            Ok(())
        };
        let fits = dispatch!(self.tuning.level, simd => {
            specialised!(format, memo.run<_>(simd, &batches, self.modulus, &mut explore, &mut result, &lease))
        });
        scratch.batches = batches;
        scratch.result = result;
        scratch.lease.absorb(lease);
        fits
    }

    fn expand(&self, pass: &Pass, format: Format, step: usize, rows: &[u64], scratch: &mut Scratch) -> Result<()> {
        dispatch!(self.tuning.level, simd => specialised!(format, scratch.expand<_>(simd, pass, format, step, rows)))
    }
}

#[inline(always)]
fn drop_dead<const KEY: usize, const LIMBS: usize, S: Simd>(
    simd: S,
    lookahead: &Lookahead,
    format: Format,
    bucket: &mut Bucket,
) {
    let format = format.known::<KEY, LIMBS>();
    let (stride, mut kept) = (format.stride(), 0);
    let (mut seen, mut dead) = (0, 0);
    for row in bucket.rows().chunks_exact(stride).step_by(61) {
        seen += 1;
        dead += usize::from(lookahead.is_key_dead(simd, &row[..format.key]));
    }
    // A few dead states cost less to keep than to find.
    if seen > 16 && 64 * dead < seen {
        return;
    }
    for row in 0..bucket.filled / stride {
        let is_alive = !lookahead.is_key_dead(simd, &bucket.words[row * stride..][..format.key]);
        bucket.words.copy_within(row * stride..(row + 1) * stride, kept);
        kept += stride * usize::from(is_alive);
    }
    bucket.filled = kept;
}

impl Scratch<'_> {
    fn load<const KEY: usize, const LIMBS: usize>(&mut self, pass: &Pass, block: &Block) -> Result<()> {
        let format = block.format.known::<KEY, LIMBS>();
        for row in block.words.chunks_exact(format.stride()) {
            self.buckets[pass.next_step(&row[..format.key], 0)].push_row(row.len(), &self.lease)?.copy_from_slice(row);
        }
        Ok(())
    }

    /// Puts the successors of `rows` under one step into the later buckets. Listing the moves of a
    /// batch first, and making them afterwards, leaves no branch that is hard to predict.
    #[inline(always)]
    fn expand<const KEY: usize, const LIMBS: usize, S: Simd>(
        &mut self,
        simd: S,
        pass: &Pass,
        format: Format,
        step: usize,
        rows: &[u64],
    ) -> Result<()> {
        let format = format.known::<KEY, LIMBS>();
        let ((moves, retires), stride) = (&pass.steps[step], format.stride());
        let (bias, guards) = (&pass.bias[..format.key], &pass.guards[..format.key]);
        let (batch, vectors) =
            (BATCH.min(rows.len() / stride), pass.lookahead.as_ref().map_or(0, |(it, _)| it.vectors));
        self.moves.resize(self.moves.len().max(batch * moves.len() + 4), (0, 0));
        self.hits.resize(self.hits.len().max(batch * vectors), Hits::default());
        let (buckets, listed, hits) = (&mut self.buckets[..], &mut self.moves[..], &mut self.hits[..]);
        let mut wide_key = pass.bias.clone();
        for rows in rows.chunks(BATCH * stride) {
            let mut count = 0;
            for (row, state) in rows.chunks_exact(stride).zip(0..) {
                let key = &row[..format.key];
                if !retires {
                    buckets[pass.next_step(key, step + 1)].push_row(stride, &self.lease)?.copy_from_slice(row);
                }
                if let Some((lookahead, _)) = &pass.lookahead {
                    lookahead.hits(simd, key, &mut hits[state as usize * vectors..]);
                }
                let mut first = moves.start;
                while first < moves.end {
                    let mut fitting = pass.conflicts.fitting(simd, key, first, (moves.end - first).min(64));
                    let end = count + fitting.count_ones() as usize;
                    // Four at a time, whether there are as many or not.
                    loop {
                        for entry in &mut listed[count..count + 4] {
                            *entry = (state, first as u32 + fitting.trailing_zeros());
                            fitting &= fitting.wrapping_sub(1);
                        }
                        count += 4;
                        if fitting == 0 {
                            break;
                        }
                    }
                    (count, first) = (end, first + 64);
                }
            }
            for &(state, chosen) in &listed[..count] {
                let (state, chosen, mut short_key) = (state as usize, chosen as usize, [0; 2]);
                let successor = if format.key <= 2 { &mut short_key[..format.key] } else { &mut wide_key[..] };
                let (key, ways) = rows[state * stride..(state + 1) * stride].split_at(format.key);
                let addition = &pass.additions[chosen * format.key..(chosen + 1) * format.key];
                let mut excess = 0;
                for word in 0..format.key {
                    successor[word] = key[word] + addition[word];
                    excess |= successor[word].wrapping_add(bias[word]) & guards[word];
                }
                let mut is_dead = excess != 0;
                if let Some((lookahead, move_hits)) = &pass.lookahead {
                    is_dead |= lookahead.is_dead(simd, &hits[state * vectors..], &move_hits[chosen * vectors..]);
                }
                let bucket = &mut buckets[pass.next_step(successor, step + 1)];
                let (new_key, new_ways) = bucket.next_row(stride, &self.lease)?.split_at_mut(format.key);
                new_key.copy_from_slice(successor);
                new_ways.copy_from_slice(ways);
                bucket.filled += stride * usize::from(!is_dead);
            }
        }
        Ok(())
    }
}
