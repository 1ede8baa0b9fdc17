//! The planes of the packed table, and how their limbs grow.
//!
//! Between laps a limb is below 1.5 × 2^B, with B ≤ 55, and a lap multiplies it by 2^8 at most,
//! so no word overflows. A top limb that has outgrown B bits is dealt with as the next lap starts.
//! A modulus of up to 31 or 15 bits gets one plane of narrow words instead, which are always reduced.

use super::addressing::{Addressing, HUGE_PAGE, next_subset, subsets};
use super::kernel::{Planes, Slab};
use super::schedule::{Lap, SPARE_BITS, Schedule};
use super::word::with_word;
use crate::engine::Tuning;
use crate::error::Result;
use crate::number::Modulus;
use crate::plan::{Blocks, Gate};
use crate::work::{Lease, Work};
use dashu_int::UBig;
use fearless_simd::{Level, dispatch};
use memmap2::MmapMut;
use std::num::NonZeroU64;

/// Smaller tables are not worth waking other threads for.
const SHARED_BYTES: u64 = 256 << 10;
/// Slabs shrink to keep this many degrees in the cache together.
const MOST_CACHED_DEGREES: usize = 16;
/// Small slabs run on several planes at once, up to this size, to spread the cost of setting up.
const BATCH_BYTES: usize = 32 << 10;

struct Plane<'a> {
    memory: MmapMut,
    _lease: Lease<'a>,
}

impl<'a> Plane<'a> {
    fn zeroed(addressing: &Addressing, work: &Work<'a>) -> Result<Self> {
        let length = addressing.mapped_bytes();
        let lease = work.budget.lease(length)?;
        let memory = usize::try_from(length).ok().and_then(|length| MmapMut::map_anon(length).ok());
        let memory = memory.ok_or_else(|| work.budget.refusal(work.budget.used()))?;
        // This is only advice: without huge pages the table is slower, but as right.
        #[cfg(target_os = "linux")]
        memory.advise(memmap2::Advice::HugePage).ok();
        Ok(Self { memory, _lease: lease })
    }
}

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
        Ok(Self { schedule, addressing, tuning, modulus, fold, planes, max_degree, counted_area, top: 1, work })
    }

    pub fn try_clone(&self) -> Result<Self> {
        let copy = |original: &Plane| {
            let mut plane = Plane::zeroed(&self.addressing, self.work)?;
            let pieces = plane.memory.chunks_mut(HUGE_PAGE as usize).zip(original.memory.chunks(HUGE_PAGE as usize));
            self.work.pool.map(true, pieces, |(copy, original)| {
                copy.copy_from_slice(original);
                Ok(())
            })?;
            Ok(plane)
        };
        let planes = self.planes.iter().map(|limbs| limbs.iter().map(copy).collect()).collect::<Result<_>>()?;
        Ok(Self {
            addressing: self.addressing.clone(),
            schedule: self.schedule.clone(),
            fold: self.fold.clone(),
            planes,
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

    /// The words of each plane of a degree, lowest limb first.
    pub fn limbs<W: bytemuck::Pod>(&self, degree: usize) -> impl DoubleEndedIterator<Item = &[W]> {
        self.planes[degree].iter().map(|plane| bytemuck::cast_slice(&plane.memory))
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
        let word = self.addressing.offset(state >> low_bits)
            + usize::from(self.addressing.ranks[(state & ((1 << low_bits) - 1)) as usize]);
        with_word!(self.addressing.word_bytes, W => {
            self.limbs::<W>(degree).rfold(UBig::ZERO, |value, plane| (value << self.tuning.limb_bits as usize) + plane[word])
        })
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
    /// if the top limb is full, add a plane
    /// for each slab, on any thread:
    ///     carry into the new plane; run the gates on each limb; carry
    /// ```
    fn lap(&mut self, gates: &[Gate]) -> Result<usize> {
        let (limb_bits, has_limbs) = (self.tuning.limb_bits, self.addressing.word_bytes == 8);
        let is_top_full = has_limbs && self.top >> limb_bits != 0 && self.planes[0].len() != self.fold.len();
        let degrees = self.planes.len();
        let is_shared = self.addressing.plane_bytes() * (degrees * self.planes[0].len().isqrt()) as u64 >= SHARED_BYTES;
        let rows = (self.tuning.slab_bytes / self.addressing.row_bytes() / degrees.min(MOST_CACHED_DEGREES)).max(1);
        // Threads need several slabs each.
        let spare = if is_shared { self.work.pool.size().next_power_of_two().ilog2() + 1 } else { 0 };
        let slab_bits = rows.ilog2().min((self.addressing.high_bits as u32).saturating_sub(spare));
        let lap = self.schedule.next_lap(&self.addressing, gates, slab_bits, self.max_degree == 0);
        self.make_room(is_top_full)?;

        // While one plane surely has room, there is nothing to carry or to measure.
        let (limbs, bound) = (self.planes[0].len(), self.top.saturating_mul(lap.growth));
        let carries = has_limbs && (limbs > 1 || bound >> limb_bits != 0);
        let fold = (limbs == self.fold.len()).then_some(&self.fold[..]);
        let limbs_at_once = ((BATCH_BYTES / self.addressing.row_bytes()) >> lap.slab.count_ones()).max(1);
        let memory = self.planes.iter_mut().flatten().map(|plane| &mut plane.memory[..]);
        let planes = Planes::new(memory, limbs, &self.addressing, self.modulus.map_or(0, u64::from), self.counted_area);
        let job =
            Job { lap: &lap, planes: &planes, has_new_limb: is_top_full, limbs_at_once, limb_bits, fold, carries };
        let top = job.run_all(self.tuning.level, is_shared, spare, self.work)?;
        self.top = if carries { top } else { bound };
        Ok(lap.gates)
    }
}

/// What a lap does to each slab.
struct Job<'a> {
    lap: &'a Lap,
    planes: &'a Planes<'a>,
    has_new_limb: bool,
    limbs_at_once: usize,
    limb_bits: u32,
    fold: Option<&'a [u64]>,
    carries: bool,
}

impl Job<'_> {
    /// Returns the union of the top limbs, if it carried. There are 2^`spare` slabs for the threads to share.
    fn run_all(&self, level: Level, is_shared: bool, spare: u32, work: &Work) -> Result<u64> {
        // A thread takes a run of slabs, so that it knows which to fetch next.
        let outer_bits = self.lap.live & !self.lap.slab;
        let run_bit_count = outer_bits.count_ones().saturating_sub(spare + 3).min(5);
        let run_bits = outer_bits ^ (0..run_bit_count).fold(outer_bits, |rest, _| rest & (rest - 1));
        // Runs in work at once must lie far apart, or their threads prefetch each other's rows.
        let runs = subsets((outer_bits ^ run_bits).reverse_bits()).map(u64::reverse_bits);
        let run_slabs = |top: &mut u64, run: u64| {
            for place in subsets(run_bits) {
                #[allow(unsafe_code)]
                // SAFETY: each subset comes once, and slabs with different outer bits share no row.
                let mut slab = unsafe { self.planes.slab(run | place, self.lap.slab) };
                *top |= self.run(level, &mut slab, run | next_subset(place, run_bits));
            }
            work.advance(0.0)
        };
        Ok(work.pool.share(is_shared, runs, || 1, run_slabs)?.into_iter().fold(1, |all, top| all | top))
    }

    fn run(&self, level: Level, slab: &mut Slab, next_outer: u64) -> u64 {
        let carry = |slab: &mut Slab, fold| {
            let of_degree =
                |degree| dispatch!(level, simd => slab.carry(simd, degree, self.lap.live, self.limb_bits, fold));
            (0..self.planes.degrees()).map(of_degree).fold(0, |all, top| all | top)
        };
        if self.has_new_limb {
            carry(slab, None);
        }
        let limbs = self.planes.limbs;
        for first in (0..limbs).step_by(self.limbs_at_once) {
            let end = limbs.min(first + self.limbs_at_once);
            slab.fetch_ahead(end % limbs, (end == limbs).then_some(next_outer));
            for operation in &self.lap.operations {
                slab.run(level, first..end, operation);
            }
        }
        if self.carries { carry(slab, self.fold) } else { 0 }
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
