//! Chooses how many steps the next pass takes, and whether by a memo, from a sample of the table.
//!
//! A pass deals the states into shards by their *passive* bits, which none of its steps touches. More
//! steps mean less dealing, but they leave fewer bits to deal by, and so fewer and larger shards. Each
//! length up to the first that is unsafe is costed, and the cheapest is taken.

use super::layout::{Key, Layout};
use super::{Sweeper, Table};
use crate::number::words::hash;
use crate::plan::Step;

/// The most steps in a pass over a tiny table, and over any other.
const LONG_PASS: usize = 32;
const SHORT_PASS: usize = 16;
/// A table of fewer rows is tiny.
const TINY_ROWS: usize = 256;
/// From this many steps on, a pass does not go on into another word of key.
const STEPS_BEFORE_WIDER_KEY: usize = 3;
/// A small table may swell freely up to this many open cells, or to about this many rows.
const HARMLESS_WIDTH: usize = 16;
const HARMLESS_ROWS: usize = 1 << 16;
/// The most placements in a pass, which bounds how far a table can grow unseen.
const MAX_MOVES: usize = 400;
/// The most cells by which the later steps of a pass may widen a large table.
const MAX_WIDENING: usize = 5;
/// The most placements of steps that do not retire: this many, twice as many on a small table, or two steps.
const MAX_OPTIONAL_MOVES: usize = 60;

/// Costs for each state, in plain steps: of dealing a table, and of dealing it for a memo.
const DEALING: f64 = 1.0;
const MEMO_DEALING: f64 = 1.5;
/// What each doubling of a shard past the cache adds to a step.
const CACHE_MISSES: f64 = 0.15;
/// Threads are kept busy by this many shards each.
const SHARDS_PER_THREAD: f64 = 3.0;
/// A step that a memo knows, and one that it has to learn.
const MEMO_STEP: f64 = 0.1;
const MEMO_LEARNING: f64 = 3.0;
/// A memo of this many patterns loses a whole step's time to cache misses.
const MEMO_PATTERNS: f64 = 80_000.0;
/// A memo's shard holds about this many groups, unless that is too many times the usual size.
const MEMO_GROUPS: f64 = 96.0;
const MAX_SHARD_SCALE: usize = 64;

/// How far the next pass goes, and by which mode.
pub struct Stride {
    pub steps: usize,
    pub mode: PassMode,
}

#[derive(Clone, Copy)]
pub struct PassMode {
    pub is_memoized: bool,
    /// How many times the usual size a shard is. A memo needs many groups in each to fill its lanes.
    pub shard_scale: usize,
}

impl PassMode {
    pub const BUCKETS: Self = Self { is_memoized: false, shard_scale: 1 };
}

/// The table that a pass starts from.
struct Start<'t> {
    layout: &'t Layout,
    rows: usize,
    /// The rows of a shard that fits the cache.
    shard_rows: usize,
    /// Empty if the table is small: no more than two such shards.
    sample: Vec<&'t [u64]>,
    /// The bits of a key that come before those of the cells.
    counter_bits: usize,
    /// The bits of a key that are in use.
    live: Key,
}

/// The first steps, as a pass.
struct Candidate {
    steps: usize,
    passive: Key,
    /// The cells that they open, and how many of those the first step does.
    opened: Vec<u32>,
    opened_by_first: usize,
    moves: usize,
    /// The moves of the steps that retire no cell.
    optional_moves: usize,
}

impl Candidate {
    fn extend(&mut self, step: &Step, cells: impl Iterator<Item = u32>, layout: &Layout) {
        for cell in cells {
            match layout.bit(cell) {
                Some(bit) => self.passive[bit / 64] &= !(1 << (bit % 64)),
                None if self.opened.contains(&cell) => {}
                None => self.opened.push(cell),
            }
        }
        if self.steps == 0 {
            self.opened_by_first = self.opened.len();
        }
        self.steps += 1;
        self.moves += step.placements.len();
        self.optional_moves += if step.retires { 0 } else { step.placements.len() };
    }

    fn key_words(&self, start: &Start) -> usize {
        (start.counter_bits + start.layout.open_count() + self.opened.len()).div_ceil(64)
    }

    /// A table must not grow far unseen: a small one is one shard, and a large one may be hopeless.
    fn may_swell(&self, start: &Start) -> bool {
        let (opened, later_steps) = (self.opened.len(), self.steps - 1);
        if !start.sample.is_empty() {
            return opened > self.opened_by_first + later_steps + MAX_WIDENING;
        }
        let width = (start.layout.open_count() + opened).saturating_sub(later_steps);
        let likely_rows = start.rows << (opened / 2).min(20);
        width > HARMLESS_WIDTH && likely_rows > HARMLESS_ROWS
    }
}

impl Sweeper<'_> {
    /// How many of `steps` to run in one pass.
    pub(super) fn stride(&self, table: &Table, rows: usize, steps: &[Step]) -> Stride {
        let (layout, counter_bits) = (&table.layout, self.problem.quota.bits);
        let shard_rows = self.tuning.shard_bytes / (8 + 8 * table.limbs());
        let sample = if rows > 2 * shard_rows { table.sample((rows / 200).clamp(64, 2048)) } else { Vec::new() };
        let start = Start { layout, rows, shard_rows, sample, counter_bits, live: layout.live_bits() };

        let most_steps = if rows < TINY_ROWS { LONG_PASS } else { SHORT_PASS }.min(64 - counter_bits % 64);
        let next_steps = &steps[..most_steps.min(steps.len())];
        // Dead states pile up behind steps that do not retire, until the pass ends.
        let two_steps = 2 * next_steps.iter().map(|step| step.placements.len()).max().unwrap_or(0) + 4;
        let most_optional =
            two_steps.max(if start.sample.is_empty() { 2 * MAX_OPTIONAL_MOVES } else { MAX_OPTIONAL_MOVES });

        let passive = layout.mask(layout.words(), layout.cells());
        let mut pass =
            Candidate { steps: 0, passive, opened: Vec::new(), opened_by_first: 0, moves: 0, optional_moves: 0 };
        let (mut best, mut least_cost) = (Stride { steps: 1, mode: PassMode::BUCKETS }, f64::INFINITY);
        for (index, step) in next_steps.iter().enumerate() {
            let words_before = pass.key_words(&start);
            pass.extend(step, self.cells_of(step), layout);
            let repeats_pivot = steps[..index].iter().any(|earlier| earlier.pivot == step.pivot);
            let widens_key = index >= STEPS_BEFORE_WIDER_KEY && pass.key_words(&start) > words_before;
            let is_too_long = pass.moves > MAX_MOVES || pass.optional_moves > most_optional || pass.may_swell(&start);
            if index > 0 && (repeats_pivot || widens_key || is_too_long) {
                break;
            }
            let (mode, cost) = self.cheaper_mode(&pass, &start, steps.len());
            if cost < least_cost {
                (best, least_cost) = (Stride { steps: pass.steps, mode }, cost);
            }
        }
        best
    }

    /// The mode for passes like `pass` over `all_steps`, and their cost for each state and step.
    fn cheaper_mode(&self, pass: &Candidate, start: &Start, all_steps: usize) -> (PassMode, f64) {
        let (rows, pool_size) = (start.rows as f64, self.work.pool.size() as f64);
        let threads = if start.sample.is_empty() { 1.0 } else { pool_size };
        let share_in_a_group = agreement(&start.sample, &pass.passive);
        let idling = (SHARDS_PER_THREAD * share_in_a_group * threads).clamp(1.0, threads);
        let passes_per_step = all_steps.div_ceil(pass.steps) as f64 / all_steps as f64;
        let doublings_past_cache = (share_in_a_group * rows / start.shard_rows as f64).max(1.0).log2();
        let bucket_cost = DEALING * passes_per_step + idling * (1.0 + CACHE_MISSES * doublings_past_cache);
        if pass.key_words(start) != 1 {
            return (PassMode::BUCKETS, bucket_cost);
        }

        // A memo pays if many states share each pattern of active bits, and it fits the cache.
        let active: Key = start.live.iter().zip(&pass.passive).map(|(live, passive)| live & !passive).collect();
        let patterns = 1.0 / agreement(&start.sample, &active);
        let memo_step = MEMO_STEP + MEMO_LEARNING * pool_size * patterns / rows + patterns / MEMO_PATTERNS;
        let memo_cost = MEMO_DEALING * passes_per_step + idling * memo_step;
        let mut mode = PassMode::BUCKETS;
        if self.tuning.memoize.unwrap_or(memo_cost < bucket_cost) {
            let memo_rows = rows * (MEMO_GROUPS * share_in_a_group).min(0.25 / threads);
            let shard_scale = (memo_rows as usize / start.shard_rows.max(1)).clamp(1, MAX_SHARD_SCALE);
            mode = PassMode { is_memoized: true, shard_scale };
        }
        (mode, bucket_cost.min(memo_cost))
    }
}

/// The chance that two states agree on the bits `mask`.
fn agreement(sample: &[&[u64]], mask: &[u64]) -> f64 {
    let shard = |key: &&[u64]| hash(key.iter().zip(mask).map(|(key, mask)| key & mask), 0);
    let mut shards: Vec<_> = sample.iter().map(shard).collect();
    shards.sort_unstable();
    let pairs = |count: usize| count * count.saturating_sub(1);
    shards.chunk_by(|a, b| a == b).map(|equal| pairs(equal.len())).sum::<usize>() as f64
        / pairs(sample.len()).max(1) as f64
}
