//! Primes, and the Chinese remainder theorem.

use dashu_int::{IBig, UBig};
use num_modular::{ModularCoreOps, ModularUnaryOps};

/// The primes below `limit`, largest first.
pub fn primes_below(limit: u64) -> impl Iterator<Item = u64> {
    (2..limit).rev().filter(|&candidate| primal_check::miller_rabin(candidate))
}

pub fn multiply(a: u64, b: u64, modulus: u64) -> u64 {
    a.mulm(b, &modulus)
}

/// The inverse of `value`, which must share no factor with `modulus`.
pub fn inverse(value: u64, modulus: u64) -> u64 {
    value.invm(&modulus).expect("they share no factor")
}

/// An integer known modulo a growing product of distinct primes.
#[derive(Clone)]
pub struct Crt {
    pub value: UBig,
    pub modulus: UBig,
}

impl Default for Crt {
    fn default() -> Self {
        Self { value: UBig::ZERO, modulus: UBig::ONE }
    }
}

impl Crt {
    pub fn include(&mut self, residue: u64, prime: u64) {
        let gap = (residue + prime - &self.value % prime) % prime;
        self.value += &self.modulus * multiply(gap, inverse(&self.modulus % prime, prime), prime);
        self.modulus *= prime;
    }

    /// The representative nearest to zero.
    pub fn signed(&self) -> IBig {
        let value = IBig::from(self.value.clone());
        if &self.value << 1 > self.modulus { value - &self.modulus } else { value }
    }
}
