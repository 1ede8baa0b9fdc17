//! The shortest linear recurrence of a sequence modulo a prime, by Berlekamp and Massey.

use crate::number::residue::{inverse, multiply};

/// Primes stay below this, so that 2^16 products add up within 128 bits.
pub const PRIME_LIMIT: u64 = 1 << 56;

/// The shortest `c` with `terms[n] = Σ c[i] × terms[n − 1 − i]` for all `n ≥ c.len()`.
pub fn shortest_recurrence(terms: &[u64], prime: u64) -> Vec<u64> {
    // Polynomials that annihilate the terms so far: the current one, and the last shorter one.
    let (mut current, mut previous) = (vec![1], vec![1]);
    let (mut previous_inverse, mut gap) = (1, 0);
    for n in 0..terms.len() {
        gap += 1;
        let products = current.iter().zip(terms[..=n].iter().rev()).map(|(&a, &b)| u128::from(a) * u128::from(b));
        let error = (products.sum::<u128>() % u128::from(prime)) as u64;
        if error == 0 {
            continue;
        }
        let length = current.len() - 1;
        let shorter = (2 * length <= n).then(|| current.clone());
        if shorter.is_some() {
            current.resize(n + 2 - length, 0);
        }
        let scale = prime - multiply(error, previous_inverse, prime);
        for (coefficient, &other) in current.iter_mut().skip(gap).zip(&previous) {
            *coefficient = (*coefficient + multiply(scale, other, prime)) % prime;
        }
        if let Some(shorter) = shorter {
            (previous, previous_inverse, gap) = (shorter, inverse(error, prime), 0);
        }
    }
    current[1..].iter().map(|&coefficient| (prime - coefficient) % prime).collect()
}
