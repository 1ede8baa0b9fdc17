//! The planes of the packed table, and how their limbs grow.
//!
//! Between laps a limb is below 1.5 × 2^B, with B ≤ 55, and a lap multiplies it by 2^8 at most,
//! so no word overflows. A top limb that has outgrown B bits is dealt with as the next lap starts.
//! An exact count that is nearly done gets a *crown* for its last bits: a top plane of 32-bit words.
//! A modulus of up to 31 or 15 bits gets one plane of narrow words instead, which are always reduced.

use super::addressing::{Addressing, row_number};
use super::job::Job;
use super::kernel::Planes;
use super::plane::Plane;
use super::schedule::{SPARE_BITS, Schedule};
use super::word::with_word;
use crate::engine::Tuning;
use crate::error::Result;
use crate::number::Modulus;
use crate::plan::{Blocks, Gate};
use crate::work::Work;
use dashu_int::UBig;
use std::num::NonZeroU64;

/// The bits of a crown's limb between laps.
const CROWN_BITS: u32 = 31 - SPARE_BITS;
/// Smaller tables are not worth waking other threads for.
const SHARED_BYTES: u64 = 256 << 10;
/// Slabs shrink to keep this many degrees in the cache together.
const MOST_CACHED_DEGREES: usize = 16;
/// Small slabs run on several planes at once, up to this size, to spread the cost of setting up.
const BATCH_BYTES: usize = 32 << 10;

/// Where a table for counts modulo `modulus` keeps its entries.
pub fn addressing(blocks: &Blocks, modulus: Modulus, tuning: Tuning) -> Addressing {
    let word_bytes = match modulus.filter(|_| blocks.slots() >= tuning.narrow_slots).map(u64::from) {
        Some(..=0x8000) => 2,
        Some(..=0x8000_0000) => 4,
        _ => 8,
    };
    Addressing::new(blocks.slots(), blocks.unit, word_bytes, tuning.row_bytes)
}

/// The counts of all states after some gates, or numbers congruent to them.
pub struct Table<'a> {
    pub addressing: Addressing,
    pub schedule: Schedule,
    pub tuning: Tuning,
    modulus: Modulus,
    /// For a modulus, the limbs of the first power of 2^B that can be folded back.
    fold: Vec<u64>,
    /// The limbs of each degree, lowest first.
    planes: Vec<Vec<Plane<'a>>>,
    crown: Option<Plane<'a>>,
    max_degree: usize,
    counted_area: usize,
    /// No limb of a top plane is larger.
    top: u64,
    work: &'a Work<'a>,
}

impl<'a> Table<'a> {
    /// The table before the first gate.
    pub fn new(blocks: &Blocks, modulus: Modulus, tuning: Tuning, work: &'a Work<'a>) -> Result<Self> {
        let (addressing, &Blocks { max_degree, counted_area, .. }) = (addressing(blocks, modulus, tuning), blocks);
        let mut plane = Plane::zeroed(&addressing, work)?;
        with_word!(addressing.word_bytes, W => bytemuck::cast_slice_mut::<_, W>(&mut plane.memory)[0] = 1);
        let fold = modulus.map_or(Vec::new(), |modulus| foldable_power(modulus, tuning.limb_bits));
        let (schedule, planes) = (Schedule::new(&addressing), vec![vec![plane]]);
        Ok(Self {
            schedule,
            addressing,
            tuning,
            modulus,
            fold,
            planes,
            crown: None,
            max_degree,
            counted_area,
            top: 1,
            work,
        })
    }

    pub fn try_clone(&self) -> Result<Self> {
        let copy = |plane: &Plane<'a>| plane.copy(&self.addressing.with_word_bytes(plane.word_bytes), self.work);
        let planes = self.planes.iter().map(|limbs| limbs.iter().map(copy).collect()).collect::<Result<_>>()?;
        Ok(Self {
            addressing: self.addressing.clone(),
            schedule: self.schedule.clone(),
            fold: self.fold.clone(),
            planes,
            crown: self.crown.as_ref().map(copy).transpose()?,
            ..*self
        })
    }

    pub fn degrees(&self) -> usize {
        self.planes.len()
    }

    /// The number of covered slots in the states of a degree, modulo the unit.
    pub fn class(&self, degree: usize) -> usize {
        self.schedule.class + degree * self.counted_area
    }

    /// The planes of a degree, lowest limb first.
    pub(super) fn limbs(&self, degree: usize) -> impl DoubleEndedIterator<Item = &Plane<'a>> {
        self.planes[degree].iter().chain(&self.crown)
    }

    /// The entry of the state of a degree that covers the positions where `is_covered`.
    pub fn entry(&self, degree: usize, is_covered: impl Fn(usize) -> bool) -> UBig {
        let (end, low_bits) = (self.schedule.position, self.addressing.low_bits);
        let window = end.saturating_sub(low_bits + self.addressing.high_bits)..end;
        let state = window
            .filter(|&position| is_covered(position))
            .fold(0u64, |state, position| state | 1 << self.schedule.bit(position));
        if self.addressing.rest_class(self.class(degree), state) != 0 {
            return UBig::ZERO;
        }
        let (row, lane) =
            (row_number(state >> low_bits), self.addressing.ranks[(state & ((1 << low_bits) - 1)) as usize]);
        let limbs = self.limbs(degree).map(|plane| plane.word(row, lane.into()));
        limbs.rfold(UBig::ZERO, |value, limb| (value << self.tuning.limb_bits as usize) + limb)
    }

    /// Runs `gates`, and reports `cost` as it goes.
    pub fn advance(&mut self, gates: &[Gate], cost: f64) -> Result<()> {
        let mut rest = gates;
        while !rest.is_empty() {
            let done = self.lap(rest)?;
            self.work.advance(cost * done as f64 / gates.len() as f64)?;
            rest = &rest[done..];
        }
        Ok(())
    }

    /// Whether a crown is likely to hold what so many more `gates` add to the counts.
    fn suits_a_crown(&self, gates: usize) -> bool {
        let bits = self.planes[0].len() * self.tuning.limb_bits as usize;
        let is_large = self.addressing.low_bits + self.addressing.high_bits >= self.tuning.narrow_slots;
        is_large
            && self.modulus.is_none()
            && self.max_degree == 0
            && bits * gates <= CROWN_BITS as usize * self.schedule.position
    }

    /// Adds the planes that the gates scheduled so far can reach.
    fn make_room(&mut self, is_top_full: bool) -> Result<()> {
        let limbs = self.planes[0].len() + usize::from(is_top_full);
        let reachable = self.schedule.position.checked_div(self.counted_area).unwrap_or(0);
        self.planes.resize_with(self.planes.len().max(1 + reachable.min(self.max_degree)), Vec::new);
        for planes in &mut self.planes {
            while planes.len() < limbs {
                planes.push(Plane::zeroed(&self.addressing, self.work)?);
            }
        }
        Ok(())
    }

    /// Runs one lap over memory, and returns how many gates it took in.
    ///
    /// ```text
    /// choose the high bits of a slab, and the gates that touch no others
    /// if the top limb is full, widen the crown or add a plane
    /// for each slab, on any thread:
    ///     carry into the new plane; run the gates on each limb; carry
    /// ```
    fn lap(&mut self, gates: &[Gate]) -> Result<usize> {
        let (limb_bits, has_limbs) = (self.tuning.limb_bits, self.addressing.word_bytes == 8);
        if let Some(crown) = self.crown.take_if(|_| self.top >> CROWN_BITS.min(limb_bits) != 0) {
            self.planes[0].push(crown.copy(&self.addressing, self.work)?);
        }
        let is_top_full = has_limbs && self.top >> limb_bits != 0 && self.planes[0].len() != self.fold.len();
        let degrees = self.planes.len();
        let is_shared = self.addressing.plane_bytes() * (degrees * self.planes[0].len().isqrt()) as u64 >= SHARED_BYTES;
        // The long rows of 32-bit words have one more low bit, and an exchange of them all would fill a lap.
        let slab_bytes = self.tuning.slab_bytes << usize::from(self.addressing.word_bytes == 4);
        let rows = (slab_bytes / self.addressing.row_bytes() / degrees.min(MOST_CACHED_DEGREES)).max(1);
        // Threads need several slabs each.
        let spare = if is_shared { self.work.pool.size().next_power_of_two().ilog2() + 1 } else { 0 };
        let slab_bits = rows.ilog2().min((self.addressing.high_bits as u32).saturating_sub(spare));
        let lap = self.schedule.next_lap(&self.addressing, gates, slab_bits, self.max_degree == 0);
        let narrow = (self.crown.is_some() || (is_top_full && self.suits_a_crown(gates.len())))
            .then(|| self.addressing.with_word_bytes(4));
        if let Some(narrow) = narrow.as_ref().filter(|_| is_top_full) {
            self.crown = Some(Plane::zeroed(narrow, self.work)?);
        }
        self.make_room(is_top_full && narrow.is_none())?;

        // While one plane surely has room, there is nothing to carry or to measure.
        let (limbs, bound) = (self.planes[0].len(), self.top.saturating_mul(lap.growth));
        let carries = has_limbs && (limbs > 1 || narrow.is_some() || bound >> limb_bits != 0);
        let fold = (limbs == self.fold.len()).then_some(&self.fold[..]);
        let limbs_at_once = ((BATCH_BYTES / self.addressing.row_bytes()) >> lap.slab.count_ones()).max(1);
        let memory = self.planes.iter_mut().flatten().map(|plane| &mut plane.memory[..]);
        let planes = Planes::new(memory, limbs, &self.addressing, self.modulus.map_or(0, u64::from), self.counted_area);
        let crown = self.crown.as_mut().zip(narrow.as_ref());
        let crown = crown.map(|(crown, narrow)| Planes::new([&mut crown.memory[..]].into_iter(), 1, narrow, 0, 0));
        let (crown, level) = (crown.as_ref(), self.tuning.level);
        let job = Job {
            lap: &lap,
            planes: &planes,
            crown,
            has_new_limb: is_top_full,
            limbs_at_once,
            limb_bits,
            fold,
            carries,
            level,
        };
        let top = job.run_all(is_shared, spare, self.work)?;
        self.top = if carries { top } else { bound };
        Ok(lap.gates)
    }
}

/// The limbs of 2^(bits × planes) modulo `modulus`, for the fewest planes that leave its top limb
/// so small that folding an overflow back adds less than half a limb.
fn foldable_power(modulus: NonZeroU64, bits: u32) -> Vec<u64> {
    let mut power = 1u128;
    let limbs = (1..).map(|planes| {
        power = (power << bits) % u128::from(modulus.get());
        let limb = |plane: u32| power.checked_shr(bits * plane).unwrap_or(0) as u64;
        Vec::from_iter((0..planes - 1).map(|plane| limb(plane) & ((1 << bits) - 1)).chain([limb(planes - 1)]))
    });
    limbs
        .into_iter()
        .find(|limbs| limbs[limbs.len() - 1] >> (bits - SPARE_BITS - 2) == 0)
        .expect("enough planes leave a top limb of zero")
}
