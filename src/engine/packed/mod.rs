//! The packed table: an array with an entry for every state, for tiles that fit 2×2.

mod addressing;
#[allow(unsafe_code)]
mod kernel;
mod middle;
mod schedule;
mod table;

pub use table::{Arithmetic, Table};

use super::Tuning;
use crate::error::{Error, Result};
use crate::number::residue::{Crt, primes_below};
use crate::number::{Modulus, reduce};
use crate::plan::Blocks;
use crate::work::Work;
use addressing::Addressing;
use dashu_int::{UBig, ops::BitTest};

/// The bytes of one plane, which is the least memory that can count `blocks`.
pub fn plane_bytes(blocks: &Blocks, tuning: Tuning) -> u64 {
    Addressing::new(blocks.slots(), blocks.unit, tuning.max_lanes).mapped_bytes()
}

pub fn least_bytes(blocks: &Blocks, tuning: Tuning) -> u64 {
    plane_bytes(blocks, tuning)
}

/// About how many planes the count of `blocks` holds at once, if it has `bits` bits.
pub fn likely_planes(blocks: &Blocks, bits: f64, tuning: Tuning) -> u64 {
    let tables = if blocks.first_half().0 == blocks.reversed().first_half().0 { 1 } else { 2 };
    tables * (bits / 2.0 / f64::from(tuning.limb_bits)).ceil().max(1.0) as u64
}

/// One count on the packed table.
pub struct Packed<'a> {
    pub blocks: &'a Blocks,
    /// Whether to meet in the middle, rather than sweep from end to end.
    pub meets: bool,
    /// The progress to report for one sweep.
    pub cost: f64,
    pub tuning: Tuning,
    pub work: &'a Work<'a>,
}

impl Packed<'_> {
    pub fn count(&self, modulus: Modulus) -> Result<UBig> {
        let area = (0..self.blocks.cells.len()).filter(|&position| self.blocks.is_free(position)).count();
        if !area.is_multiple_of(self.blocks.unit) {
            return Ok(UBig::ZERO);
        }
        let count = match self.sweep(modulus.map_or(Arithmetic::Exact, Arithmetic::Modular)) {
            Err(Error::Memory { .. }) if self.work.budget.allows(plane_bytes(self.blocks, self.tuning)) => {
                self.count_in_one_plane(modulus)
            }
            count => count,
        };
        Ok(reduce(count?, modulus))
    }

    /// Bounds the count from above, and takes residues until their moduli pass that bound.
    fn count_in_one_plane(&self, modulus: Modulus) -> Result<UBig> {
        let sweep = |arithmetic| match self.sweep(arithmetic) {
            Err(Error::Memory { .. }) if self.meets => Self { meets: false, ..*self }.sweep(arithmetic),
            count => count,
        };
        if let Some(modulus) = modulus {
            match sweep(Arithmetic::Modular(modulus)) {
                Err(Error::Memory { .. }) => {}
                residue => return residue,
            }
        }
        let (bound, mut count) = (sweep(Arithmetic::Ceiling)?, Crt::default());
        self.work.expect(self.cost * (1 + bound.bit_len() / self.tuning.limb_bits as usize) as f64);
        let mut primes = primes_below(1 << self.tuning.limb_bits);
        while count.modulus <= bound {
            let prime =
                primes.next().and_then(std::num::NonZeroU64::new).expect("there are more primes than any count needs");
            count.include(sweep(Arithmetic::Modular(prime))? % prime.get(), prime.get());
        }
        Ok(count.value)
    }

    fn sweep(&self, arithmetic: Arithmetic) -> Result<UBig> {
        let run = |gates: &[_], cost| {
            let mut table = Table::new(self.blocks, arithmetic, self.tuning, self.work)?;
            table.advance(gates, cost)?;
            Ok(table)
        };
        if !self.meets {
            return Ok(run(&self.blocks.gates(), self.cost)?.entry(|position| self.blocks.is_free(position)));
        }
        let ((gates, middle), (other_gates, _)) = (self.blocks.first_half(), self.blocks.reversed().first_half());
        if gates == other_gates {
            let half = run(&gates, self.cost)?;
            return middle::meet(self.blocks, &middle, &half, &half, self.work);
        }
        // Both halves must fit before the first one is worth starting.
        drop(self.work.budget.lease(plane_bytes(self.blocks, self.tuning).saturating_mul(2))?);
        let (forward, backward) = (run(&gates, self.cost / 2.0)?, run(&other_gates, self.cost / 2.0)?);
        middle::meet(self.blocks, &middle, &forward, &backward, self.work)
    }
}
