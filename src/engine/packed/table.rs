//! The planes of the packed table, and how their limbs grow.
//!
//! Between passes a limb is below 1.5 × 2^B, with B ≤ 55, and a pass multiplies it by 2^8 at most,
//! so no word overflows. A top limb that has outgrown B bits is dealt with as the next pass starts.

use super::addressing::{Addressing, HUGE_PAGE, next_subset, subsets};
use super::kernel::{Planes, Slab};
use super::schedule::{Lap, SPARE_BITS, Schedule};
use crate::engine::Tuning;
use crate::error::Result;
use crate::plan::{Blocks, Gate};
use crate::work::{Lease, Work};
use dashu_int::UBig;
use fearless_simd::{Level, dispatch};
use memmap2::MmapMut;
use std::num::NonZeroU64;

/// Smaller tables are not worth waking other threads for.
const SHARED_BYTES: u64 = 256 << 10;
/// Small slabs run on several planes at once, up to this size, to spread the cost of setting up.
const BATCH_BYTES: usize = 32 << 10;

/// What the entries of a table mean.
#[derive(Clone, Copy)]
pub enum Arithmetic {
    Exact,
    /// Numbers congruent to the counts.
    Modular(NonZeroU64),
    /// Upper bounds on the counts, in one plane, scaled by a power of two.
    Ceiling,
}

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

/// The counts of all states after some gates.
pub struct Table<'a> {
    pub addressing: Addressing,
    pub schedule: Schedule,
    pub tuning: Tuning,
    /// Each entry stands for itself times 2^`scale`.
    pub scale: usize,
    arithmetic: Arithmetic,
    /// For a modulus, the limbs of the first power of 2^B that can be folded back.
    fold: Vec<u64>,
    planes: Vec<Plane<'a>>,
    /// No limb of the top plane is larger.
    top: u64,
    work: &'a Work<'a>,
}

impl<'a> Table<'a> {
    /// The table before the first gate.
    pub fn new(blocks: &Blocks, arithmetic: Arithmetic, tuning: Tuning, work: &'a Work<'a>) -> Result<Self> {
        let addressing = Addressing::new(blocks.slots(), blocks.unit, tuning.max_lanes);
        let mut plane = Plane::zeroed(&addressing, work)?;
        bytemuck::cast_slice_mut(&mut plane.memory)[0] = 1u64;
        let fold = match arithmetic {
            Arithmetic::Modular(modulus) => foldable_power(modulus, tuning.limb_bits),
            _ => Vec::new(),
        };
        Ok(Self {
            schedule: Schedule::new(&addressing),
            addressing,
            tuning,
            scale: 0,
            arithmetic,
            fold,
            planes: vec![plane],
            top: 1,
            work,
        })
    }

    pub fn try_clone(&self) -> Result<Self> {
        let mut planes = Vec::new();
        for original in &self.planes {
            let mut plane = Plane::zeroed(&self.addressing, self.work)?;
            let pieces = plane.memory.chunks_mut(HUGE_PAGE as usize).zip(original.memory.chunks(HUGE_PAGE as usize));
            self.work.pool.map(true, pieces, |(copy, original)| {
                copy.copy_from_slice(original);
                Ok(())
            })?;
            planes.push(plane);
        }
        Ok(Self {
            addressing: self.addressing.clone(),
            schedule: self.schedule.clone(),
            fold: self.fold.clone(),
            planes,
            ..*self
        })
    }

    /// The words of each plane, lowest limb first.
    pub fn planes(&self) -> impl Iterator<Item = &[u64]> {
        self.planes.iter().map(|plane| bytemuck::cast_slice(&plane.memory))
    }

    /// The entry of the state that covers the positions where `is_covered`.
    pub fn entry(&self, is_covered: impl Fn(usize) -> bool) -> UBig {
        let (end, low_bits) = (self.schedule.position, self.addressing.low_bits);
        let window = end.saturating_sub(low_bits + self.addressing.high_bits)..end;
        let state = window
            .filter(|&position| is_covered(position))
            .fold(0u64, |state, position| state | 1 << self.schedule.bit(position));
        if self.addressing.rest_class(self.schedule.class, state) != 0 {
            return UBig::ZERO;
        }
        let word = self.addressing.offset(state >> low_bits)
            + usize::from(self.addressing.ranks[(state & ((1 << low_bits) - 1)) as usize]);
        let limbs: smallvec::SmallVec<[u64; 4]> = self.planes().map(|plane| plane[word]).collect();
        limbs.iter().rfold(UBig::ZERO, |value, &limb| (value << self.tuning.limb_bits as usize) + limb) << self.scale
    }

    /// Runs `gates`, and reports `cost` as it goes.
    pub fn advance(&mut self, gates: &[Gate], cost: f64) -> Result<()> {
        let mut rest = gates;
        while !rest.is_empty() {
            let done = self.pass(rest)?;
            self.work.advance(cost * done as f64 / gates.len() as f64)?;
            rest = &rest[done..];
        }
        Ok(())
    }

    /// Runs one pass over memory, and returns how many gates it took in.
    fn pass(&mut self, gates: &[Gate]) -> Result<usize> {
        let limb_bits = self.tuning.limb_bits;
        let excess = (self.top.ilog2() + 1).saturating_sub(limb_bits);
        let opening = match self.arithmetic {
            _ if excess == 0 || self.planes.len() == self.fold.len() => Opening::Nothing,
            Arithmetic::Ceiling => {
                self.scale += excess as usize;
                Opening::Shrink(excess)
            }
            _ => {
                self.planes.push(Plane::zeroed(&self.addressing, self.work)?);
                Opening::Carry
            }
        };
        let planes = self.planes.len();
        let is_shared = self.addressing.plane_bytes() * planes.isqrt() as u64 >= SHARED_BYTES;
        let rows = (self.tuning.slab_bytes / (8 * self.addressing.lanes)).max(1);
        // Threads need several slabs each.
        let spare = if is_shared { self.work.pool.size().next_power_of_two().ilog2() + 1 } else { 0 };
        let slab_bits = rows.ilog2().min((self.addressing.high_bits as u32).saturating_sub(spare));
        let pass = self.schedule.next_pass(&self.addressing, gates, slab_bits);
        // While one plane surely has room, there is nothing to carry or to measure.
        let bound = self.top.saturating_mul(pass.growth);
        let may_skip_carry = planes == 1 && bound >> limb_bits == 0;
        let fold = (planes == self.fold.len()).then_some(&self.fold[..]);
        let planes_at_once = ((BATCH_BYTES / (8 * self.addressing.lanes)) >> pass.slab.count_ones()).max(1);
        let job = Job { pass: &pass, opening, planes, planes_at_once, limb_bits, fold, carries: !may_skip_carry };

        let view = Planes::new(
            self.planes.iter_mut().map(|plane| bytemuck::cast_slice_mut(&mut plane.memory)),
            &self.addressing,
        );
        // A thread takes a run of slabs, so that it knows which to fetch next.
        let outer_bits = pass.live & !pass.slab;
        let run_bit_count = outer_bits.count_ones().saturating_sub(spare + 3).min(5);
        let run_bits = outer_bits ^ (0..run_bit_count).fold(outer_bits, |rest, _| rest & (rest - 1));
        // Runs in work at once must lie far apart, or their threads prefetch each other's rows.
        let runs = subsets((outer_bits ^ run_bits).reverse_bits()).map(u64::reverse_bits);
        let tops = self.work.pool.share(
            is_shared,
            runs,
            || 1,
            |top, run| {
                for place in subsets(run_bits) {
                    #[allow(unsafe_code)]
                    // SAFETY: each subset comes once, and slabs with different outer bits share no row.
                    let mut slab = unsafe { view.slab(run | place, pass.slab) };
                    *top |= job.run(self.tuning.level, &mut slab, run | next_subset(place, run_bits));
                }
                self.work.advance(0.0)
            },
        )?;
        self.top = if may_skip_carry { bound } else { tops.into_iter().fold(1, |all, top| all | top) };
        Ok(pass.gates)
    }
}

/// What a pass does first, to make room in the top plane.
#[derive(Clone, Copy)]
enum Opening {
    Nothing,
    Carry,
    Shrink(u32),
}

/// What a pass does to each slab.
struct Job<'a> {
    pass: &'a Lap,
    opening: Opening,
    planes: usize,
    planes_at_once: usize,
    limb_bits: u32,
    fold: Option<&'a [u64]>,
    carries: bool,
}

impl Job<'_> {
    /// Returns the union of the slab's top limbs, if it carried.
    fn run(&self, level: Level, slab: &mut Slab, next_outer: u64) -> u64 {
        let carry =
            |slab: &mut Slab, fold| dispatch!(level, simd => slab.carry(simd, self.pass.live, self.limb_bits, fold));
        match self.opening {
            Opening::Nothing => {}
            Opening::Carry => _ = carry(slab, None),
            Opening::Shrink(shift) => dispatch!(level, simd => slab.shrink(simd, self.pass.live, shift)),
        }
        for first in (0..self.planes).step_by(self.planes_at_once) {
            let end = self.planes.min(first + self.planes_at_once);
            slab.fetch_ahead(end % self.planes, (end == self.planes).then_some(next_outer));
            for operation in &self.pass.operations {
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
