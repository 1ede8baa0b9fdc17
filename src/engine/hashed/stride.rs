//! Chooses how many steps the next pass takes, and whether by a memo, from a sample of the table.

use super::layout::Key;
use super::{Sweeper, Table};
use crate::number::words::hash;
use crate::plan::Step;

/// The most steps in a pass over a tiny table, and over any other.
const LONG_PASS: usize = 32;
const SHORT_PASS: usize = 16;
/// The most placements in a pass, which bounds how far a table can grow unseen.
const MAX_MOVES: usize = 400;
/// The most cells by which the later steps of a pass may widen a large table.
const MAX_WIDENING: usize = 5;
/// The most placements of steps that do not retire: this many, twice as many on a small table, or two steps.
const MAX_OPTIONAL_MOVES: usize = 60;

/// Costs for each state, in plain steps: of dealing a table, and of dealing it for a memo.
const DEALING: f64 = 1.0;
const MEMO_DEALING: f64 = 1.5;
/// The same for a step that a memo knows, and for one that it has to learn.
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

impl Sweeper<'_> {
    /// How many of `steps` to run in one pass. More steps mean less dealing, but they leave fewer
    /// bits to deal by, and so larger shards.
    pub(super) fn stride(&self, table: &Table, rows: usize, steps: &[Step]) -> Stride {
        let offset = self.problem.quota.bits;
        let most = if rows < 256 { LONG_PASS } else { SHORT_PASS }.min(64 - offset % 64);
        let shard_rows = self.tuning.shard_bytes / (8 + 8 * table.limbs());
        let sample = if rows > 2 * shard_rows { table.sample((rows / 200).clamp(64, 2048)) } else { Vec::new() };
        let (mut fresh, mut first_fresh, mut moves, mut optional) = (Vec::new(), 0, 0, 0);
        let mut passive = table.layout.mask(table.layout.words(), table.layout.cells());
        let largest = steps.iter().take(most).map(|step| step.placements.len()).max().unwrap_or(0);
        let most_optional = (MAX_OPTIONAL_MOVES << usize::from(sample.is_empty())).max(2 * largest + 4);
        let live = table.layout.live_bits();
        let (mut best, mut words) = ((Stride { steps: 1, mode: PassMode::BUCKETS }, f64::INFINITY), 0);
        for (index, step) in steps.iter().enumerate().take(most) {
            for cell in self.cells_of(step) {
                match table.layout.bit(cell) {
                    Some(bit) => passive[bit / 64] &= !(1 << (bit % 64)),
                    None if fresh.contains(&cell) => {}
                    None => fresh.push(cell),
                }
            }
            moves += step.placements.len();
            let words_now = (offset + table.layout.open_count() + fresh.len()).div_ceil(64);
            let repeats = steps[..index].iter().any(|earlier| earlier.pivot == step.pivot);
            // A table must not grow far unseen: a small one is one shard, and a large one may be hopeless.
            first_fresh = if index == 0 { fresh.len() } else { first_fresh };
            let widest = (table.layout.open_count() + fresh.len()).saturating_sub(index);
            let may_swell = match sample.is_empty() {
                true => widest > 16 && rows << (fresh.len() / 2).min(20) > 1 << 16,
                false => fresh.len() > first_fresh + index + MAX_WIDENING,
            };
            // Dead states pile up behind steps that do not retire, until the pass ends.
            optional += if step.retires { 0 } else { step.placements.len() };
            if index > 0
                && (repeats
                    || optional > most_optional
                    || may_swell
                    || moves > MAX_MOVES
                    || (index >= 3 && words_now > words))
            {
                break;
            }
            words = words_now;
            let share = agreement(&sample, &passive);
            let threads = if sample.is_empty() { 1.0 } else { self.work.pool.size() as f64 };
            let idling = (3.0 * share * threads).clamp(1.0, threads);
            let missing = 1.0 + 0.15 * (share * rows as f64 / shard_rows as f64).max(1.0).log2();
            let passes = steps.len().div_ceil(index + 1) as f64 / steps.len() as f64;
            let cost = DEALING * passes + idling * missing;
            // A memo pays if many states share each pattern of active bits, and it fits the cache.
            let active: Key = live.iter().zip(&passive).map(|(live, passive)| live & !passive).collect();
            let patterns = 1.0 / agreement(&sample, &active);
            let memo_step = MEMO_STEP
                + MEMO_LEARNING * self.work.pool.size() as f64 * patterns / rows as f64
                + patterns / MEMO_PATTERNS;
            let memo_cost = if words == 1 { MEMO_DEALING * passes + idling * memo_step } else { f64::INFINITY };
            let is_memoized = self.tuning.memoize.filter(|_| words == 1).unwrap_or(memo_cost < cost);
            if cost.min(memo_cost) < best.1 {
                let memo_rows = rows as f64 * (MEMO_GROUPS * share).min(0.25 / threads);
                let shard_scale =
                    if is_memoized { (memo_rows as usize / shard_rows.max(1)).clamp(1, MAX_SHARD_SCALE) } else { 1 };
                best = (Stride { steps: index + 1, mode: PassMode { is_memoized, shard_scale } }, cost.min(memo_cost));
            }
        }
        best.0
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
