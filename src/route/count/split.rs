//! Splits a route into units of work that need no contact with each other.

use super::CountRoute;
use crate::engine::Tuning;
use crate::engine::determinant::Kasteleyn;
use crate::engine::packed::{self, NARROW_PRIME_BITS, Packed};
use crate::error::Result;
use crate::number::residue::primes_below;
use crate::number::{Counts, Modulus, Recipe};
use crate::work::Work;
use dashu_int::UBig;
use std::num::NonZeroU64;

/// A route with less than this share of the whole job's cost stays in one piece.
const SPLIT_SHARE: f64 = 1.0 / 16.0;
/// Residues that would take more memory than this get the narrowest words.
const WIDE_RESIDUE_BYTES: u64 = 4 << 30;
/// What a sweep for one residue costs, against the exact count: the row "27×27, modulo".
const RESIDUE_SHARE: f64 = 0.3;

pub enum Unit<'s, 'a> {
    /// A route under a modulus.
    Whole(&'s CountRoute<'a>, Modulus),
    /// A packed plan modulo a prime.
    Residue(&'s CountRoute<'a>, NonZeroU64),
    Determinant(&'s Kasteleyn, u64),
}

impl Unit<'_, '_> {
    /// Whether work of this `cost` is worth cutting into units.
    pub fn is_dear(cost: f64, job_cost: f64) -> bool {
        cost >= SPLIT_SHARE * job_cost
    }

    pub fn cost(&self) -> f64 {
        match self {
            Self::Whole(route, _) => route.cost(),
            Self::Residue(route, _) => RESIDUE_SHARE * route.cost(),
            Self::Determinant(matrix, _) => matrix.cost() / matrix.prime_count() as f64,
        }
    }

    /// Its memory, if that follows from the board.
    pub fn known_bytes(&self) -> Option<u64> {
        match *self {
            Self::Whole(route, modulus) => route.known_bytes(modulus),
            Self::Residue(route, prime) => route.known_bytes(Some(prime)),
            Self::Determinant(matrix, _) => Some(matrix.bytes()),
        }
    }

    /// Whether it uses one thread, so that several should run side by side.
    pub fn is_light(&self) -> bool {
        match self {
            Self::Whole(route, _) => route.is_piece_graph(),
            Self::Residue(..) => false,
            Self::Determinant(..) => true,
        }
    }

    pub fn run(&self, work: &Work) -> Result<Counts> {
        match *self {
            Self::Whole(route, modulus) => Ok(route.run(modulus, work)?.answer),
            Self::Residue(route, prime) => Ok(route.run(Some(prime), work)?.answer),
            Self::Determinant(matrix, prime) => Ok(UBig::from(matrix.residue(prime, work)?).into()),
        }
    }
}

impl<'a> CountRoute<'a> {
    /// Appends its units, and tells how their values make its count. `job_cost` is that of all that
    /// is asked with it. Nothing here depends on the budget or the threads.
    pub fn split<'s>(
        &'s self,
        modulus: Modulus,
        job_cost: f64,
        units: &mut Vec<Unit<'s, 'a>>,
        work: &Work,
    ) -> Result<Recipe> {
        let is_dear = Unit::is_dear(self.cost(), job_cost);
        Ok(match self {
            Self::Product { factors, .. } if is_dear && !factors.is_empty() => Recipe::Product(
                factors.iter().map(|factor| factor.split(modulus, job_cost, units, work)).collect::<Result<_>>()?,
            ),
            Self::Sum { terms, divisor } if is_dear => {
                let modulus = modulus.filter(|_| *divisor == 1);
                let terms =
                    terms.iter().map(|term| Ok((term.weight, term.route.split(modulus, job_cost, units, work)?)));
                Recipe::Sum { terms: terms.collect::<Result<_>>()?, divisor: *divisor }
            }
            Self::Determinant(matrix) if is_dear => {
                let primes = Vec::from_iter(matrix.primes().take(matrix.prime_count() + 1));
                units.extend(primes.iter().map(|&prime| Unit::Determinant(matrix, prime)));
                Recipe::Residues { primes, signed: true }
            }
            Self::Plan(plan)
                if is_dear
                    && modulus.is_none()
                    && let Some(blocks) = plan.as_packed() =>
            {
                let tuning = Tuning::default();
                let is_large = packed::residue_bytes(blocks, NARROW_PRIME_BITS[0], tuning) > WIDE_RESIDUE_BYTES;
                let bound = Packed { blocks, meets: true, cost: 0.0, tuning, work }.bound()?;
                let mut primes = packed::primes_past(&bound.max(UBig::ONE), NARROW_PRIME_BITS[usize::from(is_large)])?;
                primes.extend(primes_below(primes[primes.len() - 1]).next());
                units.extend(
                    primes.iter().filter_map(|&prime| NonZeroU64::new(prime)).map(|prime| Unit::Residue(self, prime)),
                );
                Recipe::Residues { primes, signed: false }
            }
            _ => {
                units.push(Unit::Whole(self, modulus));
                Recipe::Value
            }
        })
    }
}
