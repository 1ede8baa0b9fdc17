//! Finds and proves the shortest linear recurrence of a strip.
//!
//! If `D` states can occur at the lengths in question, each term is `u Mⁿ v` for a `D × D` matrix,
//! and so is what any recurrence leaves over. If that is zero `D` times in a row, it is zero for
//! ever. The recurrence is guessed modulo primes, and then checked that often over the integers.
//! No shorter one exists, since it would be shorter modulo those primes too.

use super::berlekamp::{PRIME_LIMIT, shortest_recurrence};
use super::formula::{Recurrence, left_over};
use crate::engine::Strip;
use crate::error::{Error, Excess, Result};
use crate::number::Modulus;
use crate::number::residue::{Crt, primes_below};
use crate::work::Work;
use dashu_int::{UBig, ops::BitTest, ops::UnsignedAbs};
use hashbrown::HashSet;
use std::num::NonZeroU64;
use std::ops::ControlFlow::{Break, Continue};

/// The most states for which a recurrence is sought. The work grows with their cube.
pub const MAX_STATES: usize = 30_000;
/// The packed table reduces by a prime just below this within one plane.
const ONE_PLANE_LIMIT: u64 = 1 << 55;
/// A guess is checked once its coefficients are this many bits shorter than their modulus.
const SETTLED_BITS: usize = 32;

/// The lengths `offset + step × n` of a strip.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Lengths {
    pub step: u64,
    pub offset: u64,
}

impl Lengths {
    /// The rows for `n`, if a proof may sweep so many.
    fn rows(self, n: usize) -> Result<u64> {
        let rows = self.step.saturating_mul(n as u64).saturating_add(self.offset);
        if rows >= 1 << 32 {
            return Err(Error::Limit(Excess::Rows("the proof would need a strip of more than 2^32 rows".into())));
        }
        Ok(rows)
    }
}

impl Strip<'_> {
    /// A bound on the states that ever occur at `lengths`; `None` if it is above `limit`.
    pub fn count_states(&self, lengths: Lengths, limit: usize, work: &Work) -> Result<Option<usize>> {
        // It takes two steps to see that no new state comes.
        lengths.rows(2)?;
        let (mut seen, mut rows, mut is_past_limit) = (HashSet::new(), 0, false);
        // A state stays in the hashed table even where its residue is zero.
        self.sweep_hashed(Some(NonZeroU64::MAX), work, |row| {
            rows += 1;
            work.advance(0.0)?;
            let before = seen.len();
            is_past_limit = row.state_count() > limit.saturating_mul(4);
            if rows % lengths.step != lengths.offset && !is_past_limit {
                return Ok(Continue(()));
            }
            seen.extend(row.states().take(limit + 1));
            is_past_limit |= seen.len() > limit;
            // The successors of states seen before have been seen, so no new one can follow.
            Ok(if is_past_limit || seen.len() == before { Break(()) } else { Continue(()) })
        })?;
        // One more stands for the empty board.
        Ok((!is_past_limit).then_some(seen.len() + 1))
    }

    pub fn prove(&self, lengths: Lengths, states: usize, work: &Work) -> Result<Recurrence> {
        // Exact terms are dear, so residues first tell how many the proof is likely to need.
        let prime = primes_below(ONE_PLANE_LIMIT).next().expect("there are primes");
        let residues = self.terms(lengths, 2 * states, NonZeroU64::new(prime), work)?;
        self.prove_within(modular_recurrence(&residues, prime).len(), lengths, states, work)
    }

    /// The first `count` terms, and at least one more.
    fn terms(&self, lengths: Lengths, count: usize, modulus: Modulus, work: &Work) -> Result<Vec<UBig>> {
        let Lengths { step, offset } = lengths;
        let mut terms = Vec::from_iter((offset == 0).then(|| self.empty_count.clone()));
        self.sweep(lengths.rows(count)?, modulus, work, |row, count| {
            terms.extend((row % step == offset).then(|| count.total()));
            Continue(())
        })?;
        Ok(terms)
    }

    /// Sweeps far enough to prove a recurrence of this `length`, and starts again if it is longer.
    fn prove_within(&self, length: usize, lengths: Lengths, states: usize, work: &Work) -> Result<Recurrence> {
        let mut terms = self.terms(lengths, length + states, None, work)?;
        let (mut guess, mut primes) = (Vec::<Crt>::new(), primes_below(PRIME_LIMIT));
        loop {
            let some_primes = Vec::from_iter(primes.by_ref().take(work.pool.size()));
            let found = work.pool.map(states > 100, some_primes.into_iter(), |prime| {
                work.advance(0.0)?;
                Ok((prime, modular_recurrence(&terms, prime)))
            })?;
            for (prime, residues) in found {
                // A prime that gives a shorter recurrence than another is an unlucky one.
                if residues.len() > guess.len() {
                    guess = vec![Crt::default(); residues.len()];
                }
                if residues.len() == guess.len() {
                    guess
                        .iter_mut()
                        .zip(residues)
                        .for_each(|(coefficient, residue)| coefficient.include(residue, prime));
                }
            }
            if guess.len() > length {
                return self.prove_within(guess.len(), lengths, states, work);
            }
            if guess.iter().all(|it| it.signed().unsigned_abs().bit_len() + SETTLED_BITS < it.modulus.bit_len()) {
                let mut coefficients: Vec<_> = guess.iter().map(Crt::signed).collect();
                let holds = |n: usize| work.advance(0.0).map(|()| left_over(&coefficients, &terms[..=n]).is_zero());
                if work.pool.map(states > 100, guess.len()..guess.len() + states, holds)?.into_iter().all(|holds| holds)
                {
                    terms.truncate(guess.len());
                    coefficients.truncate(coefficients.iter().rposition(|it| !it.is_zero()).map_or(0, |last| last + 1));
                    return Ok(Recurrence { coefficients, initial: terms, states });
                }
            }
        }
    }
}

fn modular_recurrence(terms: &[UBig], prime: u64) -> Vec<u64> {
    shortest_recurrence(&Vec::from_iter(terms.iter().map(|term| term % prime)), prime)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unlucky_first_prime_changes_nothing() -> Result<()> {
        let (budget, pool, lengths) = (Default::default(), Default::default(), Lengths { step: 1, offset: 0 });
        let work = Work::new(&budget, &pool, None, 1);
        let strip = Strip::new(&[6], &Default::default(), u64::MAX, &work)?;
        let states = strip.count_states(lengths, MAX_STATES, &work)?.unwrap();
        let expected = strip.prove(lengths, states, &work)?;
        assert_eq!(expected.order(), 11);
        for too_short in [0, 5, 10] {
            assert_eq!(strip.prove_within(too_short, lengths, states, &work)?, expected);
        }
        Ok(())
    }
}
