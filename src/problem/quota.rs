//! Limits on copies, as counters in the low bits of a table's key.

use crate::number::Counts;
use crate::rule::{Limit, Puzzle};
use crate::tile::{Copies, TileSet};
use dashu_int::UBig;
use smallvec::SmallVec;

/// The counter of a limit.
#[derive(Clone, Copy, Debug)]
struct Field {
    /// Its first bit in the key. It has `width` bits, and a guard bit above them.
    offset: usize,
    width: usize,
    min: u64,
    max: u64,
}

impl Field {
    fn read(&self, key: &[u64]) -> u64 {
        key[self.offset / 64] >> (self.offset % 64) & ((2 << self.width) - 1)
    }
}

/// The counters of all limits. Adding two keys adds their counters, and a counter is past its
/// maximum exactly when adding `bias` sets one of the `guards`.
#[derive(Clone, Debug, Default)]
pub struct Quota {
    fields: Vec<Field>,
    /// For each tile, the fields that it adds to, and how much.
    charges: Vec<SmallVec<[(usize, u64); 2]>>,
    tally: Option<usize>,
    /// The key bits taken; cells come after them.
    pub bits: usize,
    pub bias: Vec<u64>,
    pub guards: Vec<u64>,
    /// The fields of the counters with just one allowed total, and those totals.
    pub exact_fields: Vec<u64>,
    pub exact_totals: Vec<u64>,
    /// The bits that alone show a counter to be full: those with a maximum of 1.
    pub single_use: Vec<u64>,
}

impl Quota {
    /// The counters for a puzzle's limits within `area` cells. Limits on the same number share one.
    pub fn of(puzzle: &Puzzle, area: u64) -> Self {
        let mut limits = Vec::<Limit>::new();
        for limit in puzzle.limits(area) {
            match limits.iter_mut().find(|other| other.weights == limit.weights) {
                Some(other) => {
                    other.min = other.min.max(limit.min);
                    other.max = other.max.min(limit.max);
                    other.is_tally |= limit.is_tally;
                }
                None => limits.push(limit),
            }
        }
        let mut quota = Self::default();
        limits.into_iter().for_each(|limit| quota.add(limit));
        // A pass keeps its pivots in one word, so they need room there.
        if quota.bits % 64 > 48 {
            quota.bits = quota.bits.next_multiple_of(64);
        }
        quota
    }

    fn add(&mut self, Limit { weights, min, max, is_tally }: Limit) {
        let max = max.min(1 << 61);
        let width = max.max(1).ilog2() as usize + 1;
        if self.bits % 64 + width + 1 > 64 {
            self.bits = self.bits.next_multiple_of(64);
        }
        let (word, shift, full) = (self.bits / 64, self.bits % 64, (1 << width) - 1);
        for (mask, value) in [
            (&mut self.bias, full - max),
            (&mut self.guards, full + 1),
            (&mut self.exact_fields, if min == max { full } else { 0 }),
            (&mut self.exact_totals, if min == max { max } else { 0 }),
            (&mut self.single_use, u64::from(max == 1)),
        ] {
            mask.resize(word + 1, 0);
            mask[word] |= value << shift;
        }
        for (tile, weight) in weights {
            self.charges.resize(self.charges.len().max(tile + 1), SmallVec::new());
            self.charges[tile].push((self.fields.len(), weight));
        }
        self.tally = self.tally.or(is_tally.then_some(self.fields.len()));
        self.fields.push(Field { offset: self.bits, width, min, max });
        self.bits += width + 1;
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    pub fn has_tally(&self) -> bool {
        self.tally.is_some()
    }

    /// Whether `tile` adds to any counter.
    pub fn charges(&self, tile: u32) -> bool {
        self.charges_of(&[tile]).next().is_some()
    }

    /// Whether one copy of `tile` passes no maximum.
    pub fn has_room_for(&self, tile: u32) -> bool {
        self.charges_of(&[tile]).all(|(field, weight)| weight <= field.max)
    }

    /// A key with every counter at zero.
    pub fn start(&self) -> Vec<u64> {
        vec![0; self.guards.len()]
    }

    /// Whether each counter is that of one tile's own copies, as the tile set limits them.
    pub fn limits_only_copies(&self, tiles: &TileSet) -> bool {
        let mut fields =
            self.charges.iter().zip(0..).flat_map(|(charges, tile)| charges.iter().map(move |it| (tile, it)));
        let is_own = |(tile, &(field, weight)): (usize, &(usize, u64))| {
            let Field { min, max, .. } = self.fields[field];
            weight == 1 && tiles.tiles().get(tile).is_some_and(|tile| tile.copies() == Copies { min, max: Some(max) })
        };
        !self.has_tally() && fields.clone().count() == self.fields.len() && fields.all(is_own)
    }

    /// The maximum of the only counter, if there is just one.
    pub fn lone_maximum(&self) -> Option<u64> {
        if let [only] = self.fields[..] { Some(only.max) } else { None }
    }

    /// Counts one more copy of each of `tiles` in `key`; false, with `key` spoilt, if that passes a maximum.
    pub fn charge(&self, tiles: &[u32], key: &mut [u64]) -> bool {
        self.charges_of(tiles).all(|(field, weight)| {
            let fits = field.read(key) + weight <= field.max;
            key[field.offset / 64] += (u64::from(fits) * weight) << (field.offset % 64);
            fits
        })
    }

    /// Makes each counter of `key` tell how far it is from its maximum.
    pub fn complement(&self, key: &mut [u64]) {
        for field in &self.fields {
            let used = field.read(key);
            key[field.offset / 64] ^= (used ^ (field.max - used)) << (field.offset % 64);
        }
    }

    /// Takes the counters of `part` off those of `key`; false if one would fall below zero.
    pub fn subtract(&self, key: &mut [u64], part: &[u64]) -> bool {
        self.fields.iter().all(|field| {
            let is_enough = field.read(key) >= field.read(part);
            key[field.offset / 64] -= (u64::from(is_enough) * field.read(part)) << (field.offset % 64);
            is_enough
        })
    }

    fn charges_of(&self, tiles: &[u32]) -> impl Iterator<Item = (&Field, u64)> {
        let charges = tiles.iter().filter_map(|&tile| self.charges.get(tile as usize)).flatten();
        charges.map(|&(field, weight)| (&self.fields[field], weight))
    }

    /// The share of the minimum for `tile` that `key` is still short of.
    pub fn share_lacking(&self, tile: u32, key: &[u64]) -> f64 {
        let share =
            |(field, _): (&Field, u64)| field.min.saturating_sub(field.read(key)) as f64 / field.min.max(1) as f64;
        self.charges_of(&[tile]).map(share).fold(0.0, f64::max)
    }

    /// Whether a finished cover with these counters has every minimum.
    pub fn is_met(&self, key: &[u64]) -> bool {
        self.fields.iter().all(|field| field.read(key) >= field.min)
    }

    /// Whether each counter with a minimum is charged by one of these lists of tiles.
    pub fn can_be_met_by<'t>(&self, laid: impl Iterator<Item = &'t [u32]>) -> bool {
        let mut is_lacking = Vec::from_iter(self.fields.iter().map(|field| field.min > 0));
        if is_lacking.contains(&true) {
            let charges = laid.flatten().filter_map(|&tile| self.charges.get(tile as usize)).flatten();
            charges.for_each(|&(field, _)| is_lacking[field] = false);
        }
        !is_lacking.contains(&true)
    }

    /// Adds up finished covers, given by their counters, that have every minimum.
    pub fn counts<K: AsRef<[u64]>>(&self, finished: impl IntoIterator<Item = (K, UBig)>) -> Counts {
        let mut counts = Counts::default();
        for (key, ways) in finished.into_iter().filter(|(key, _)| self.is_met(key.as_ref())) {
            counts.add(self.tally.map_or(0, |tally| self.fields[tally].read(key.as_ref()) as usize), ways);
        }
        counts
    }
}
