//! The packed table: an array with an entry for every state, for tiles that fit 2×2.

mod addressing;
mod job;
#[allow(unsafe_code)]
mod kernel;
mod middle;
mod plane;
mod schedule;
mod table;
mod word;

pub use table::Table;

use super::Tuning;
use crate::error::{Error, Excess, Result};
use crate::number::residue::{Crt, primes_below};
use crate::number::{Counts, Modulus};
use crate::plan::Blocks;
use crate::work::Work;
use dashu_int::{UBig, ops::BitTest};
use std::num::NonZeroU64;

/// The bits of the primes for words of 32 and of 16 bits.
pub const NARROW_PRIME_BITS: [u32; 2] = [31, 15];
/// The widest band whose count goes into a bound.
const WIDEST_BAND: usize = 17;
/// Up to this many planes, an exact count is tried without first bounding its length.
const USUAL_PLANES: u64 = 8;

/// The bytes of one plane.
pub fn plane_bytes(blocks: &Blocks, modulus: Modulus, tuning: Tuning) -> u64 {
    table::addressing(blocks, modulus, tuning).mapped_bytes()
}

/// The least memory that takes residues modulo primes of so many bits.
pub fn residue_bytes(blocks: &Blocks, bits: u32, tuning: Tuning) -> u64 {
    plane_bytes(blocks, NonZeroU64::new((1 << bits) - 1), tuning).saturating_mul(1 + blocks.max_degree as u64)
}

/// The least memory that can count `blocks`.
pub fn least_bytes(blocks: &Blocks, tuning: Tuning) -> u64 {
    residue_bytes(blocks, NARROW_PRIME_BITS[1], tuning)
}

/// About how much memory the count of `blocks` takes at full speed, if it has `bits` bits.
pub fn likely_bytes(blocks: &Blocks, modulus: Modulus, bits: f64, tuning: Tuning) -> u64 {
    let tables = if blocks.first_half().0 == blocks.reversed().first_half().0 { 1 } else { 2 };
    let limbs = modulus.map_or(bits / 2.0, |modulus| f64::from(modulus.ilog2())) / f64::from(tuning.limb_bits);
    let degrees = (1 + blocks.max_degree as u64).min(2 * blocks.mean_degrees() as u64);
    plane_bytes(blocks, modulus, tuning).saturating_mul(tables * degrees * limbs.ceil().max(1.0) as u64)
}

/// Primes of so many bits whose product passes `bound`.
pub fn primes_past(bound: &UBig, bits: u32) -> Result<Vec<u64>> {
    let (mut primes, mut product, mut candidates) = (Vec::new(), UBig::ONE, primes_below(1 << bits));
    while product <= *bound {
        let prime = candidates
            .next()
            .ok_or_else(|| Error::Limit(Excess::Digits(format!("the count is too long for primes of {bits} bits"))))?;
        primes.push(prime);
        product *= prime;
    }
    Ok(primes)
}

/// One count on the packed table. It gives a term for each degree.
#[derive(Clone, Copy)]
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
    pub fn count(&self, modulus: Modulus) -> Result<Counts> {
        let (blocks, budget) = (self.blocks, self.work.budget);
        if !(0..=blocks.max_degree).any(|degree| blocks.allows_degree(degree)) {
            return Ok(Counts::default());
        } else if !budget.allows(least_bytes(blocks, self.tuning)) {
            return Err(budget.refusal(least_bytes(blocks, self.tuning)));
        }
        // Planes that cannot all fit are not worth filling.
        let is_tight =
            modulus.is_none() && !budget.allows(plane_bytes(blocks, None, self.tuning).saturating_mul(USUAL_PLANES));
        let bound = is_tight.then(|| self.bound()).transpose()?;
        if bound
            .as_ref()
            .is_none_or(|bound| budget.allows(likely_bytes(blocks, None, 0.85 * bound.bit_len() as f64, self.tuning)))
        {
            match if modulus.is_some() { self.residue(modulus) } else { self.sweep(None) } {
                Err(Error::Memory { .. }) => {}
                counts => return counts,
            }
        }
        Ok(self.count_by_residues(&bound.map_or_else(|| self.bound(), Ok)?)?.reduced(modulus))
    }

    /// A proved bound on the sum of the terms, from narrow bands that take next to no time or memory.
    pub fn bound(&self) -> Result<UBig> {
        let count =
            |blocks: &Blocks| Packed { blocks, meets: false, cost: 0.0, ..*self }.sweep(None).map(|it| it.total());
        self.blocks.loose_bands(WIDEST_BAND).iter().map(count).product()
    }

    fn count_by_residues(&self, bound: &UBig) -> Result<Counts> {
        let fits = |&bits: &u32| self.work.budget.allows(residue_bytes(self.blocks, bits, self.tuning));
        let bits = [self.tuning.limb_bits, NARROW_PRIME_BITS[0].min(self.tuning.limb_bits)].into_iter().find(fits);
        let (primes, mut terms) = (
            primes_past(bound, bits.unwrap_or(NARROW_PRIME_BITS[1]))?,
            vec![Crt::default(); 1 + self.blocks.max_degree],
        );
        self.work.expect(self.cost * primes.len().saturating_sub(1) as f64);
        for prime in primes {
            let residues = self.residue(NonZeroU64::new(prime))?;
            terms.iter_mut().enumerate().for_each(|(degree, term)| {
                term.include(residues.terms().get(degree).map_or(0, |it| it % prime), prime)
            });
        }
        Ok(terms.into_iter().map(|term| term.value).collect())
    }

    /// One sweep, from end to end if two halves do not fit.
    fn residue(&self, modulus: Modulus) -> Result<Counts> {
        match self.sweep(modulus) {
            Err(Error::Memory { .. }) if self.meets => Self { meets: false, ..*self }.sweep(modulus),
            counts => counts,
        }
    }

    fn sweep(&self, modulus: Modulus) -> Result<Counts> {
        let run = |gates: &[_], cost| {
            let mut table = Table::new(self.blocks, modulus, self.tuning, self.work)?;
            table.advance(gates, cost)?;
            Ok(table)
        };
        if !self.meets {
            let table = run(&self.blocks.gates(), self.cost)?;
            let entry = |degree| table.entry(degree, |position| self.blocks.is_free(position));
            return Ok(Counts::from_iter((0..table.degrees()).map(entry)).reduced(modulus));
        }
        let ((gates, middle), (other_gates, _)) = (self.blocks.first_half(), self.blocks.reversed().first_half());
        let counts = if gates == other_gates {
            let half = run(&gates, self.cost)?;
            middle::meet(self.blocks, &middle, &half, &half, self.work)?
        } else {
            // Both halves must fit before the first one is worth starting.
            drop(self.work.budget.lease(plane_bytes(self.blocks, modulus, self.tuning).saturating_mul(2))?);
            let (forward, backward) = (run(&gates, self.cost / 2.0)?, run(&other_gates, self.cost / 2.0)?);
            middle::meet(self.blocks, &middle, &forward, &backward, self.work)?
        };
        Ok(counts.reduced(modulus))
    }
}
