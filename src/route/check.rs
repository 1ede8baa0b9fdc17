//! Confirms an answer by a route that shares no steps with the first.
//!
//! ```text
//! a proof that can be checked as it is printed → the reference → a count by other steps
//! ```

use super::{Chooser, Method, Policy, Subject};
use crate::error::{Error, Result};
use crate::number::{Counts, Modulus, residue::primes_below};
use crate::problem::Proof;
use crate::reference::{self, check};
use crate::rule::{Gaps, Shortcut};
use hashbrown::HashSet;
use rand::{TryRng, rngs::SysRng};
use std::fmt;
use std::num::NonZeroU64;

/// The reference is tried on boards of up to this area and count, for this many moves.
const REFERENCE_AREA: u128 = 100;
const REFERENCE_COUNT: u64 = 5000;
const REFERENCE_MOVES: u64 = 3_000_000;

/// What a first route has found.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub counts: &'a Counts,
    pub method: Method,
    /// Why there is no cover, if that is what it says.
    pub proof: Option<&'a Proof>,
    /// A number for each computation that it made. With none, it rests on pruning alone.
    pub steps: &'a [u64],
}

/// The second way by which an answer was confirmed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    /// Its method. Sweeps take other steps, with no symmetry shortcut and no probing.
    pub method: Method,
    /// The freshly drawn prime modulo which the two were compared, if one was.
    pub prime: Option<u64>,
}

impl Chooser<'_> {
    /// The route that confirms `claim`.
    pub fn confirm(self, subject: Subject, claim: Claim) -> Result<Route> {
        if let Some(proof) = claim.proof
            && let Some(holds) = self.check_proof(subject, proof)?
        {
            return match holds {
                true => Ok(Route { method: Method::of_proof(proof), prime: None }),
                false => Err(Error::Mismatch(format!("this proof of no cover does not hold: {proof}"))),
            };
        }
        let (route, second) = match self.by_reference(subject, claim)? {
            Some(second) => (Route { method: Method::Backtracking, prime: None }, second),
            None => self.by_other_steps(subject, claim)?,
        };
        if claim.counts.clone().reduced(route.prime.and_then(NonZeroU64::new)) != second {
            return Err(Error::Mismatch(format!("the count is {}, but {route} gives {second}", claim.counts)));
        }
        Ok(route)
    }

    /// `None` if only another count can confirm it.
    fn check_proof(self, subject: Subject, proof: &Proof) -> Result<Option<bool>> {
        let rules = &self.options.rules;
        // A rectangle may be too long to build.
        if let (Subject::Open([_, _]), Proof::Area { .. }) = (subject, proof)
            && rules.allow(Shortcut::OpenProofs)
            && !rules.tiles.depends_on_board()
        {
            let needed = if rules.get::<Gaps>().is_some() { 0 } else { subject.area() };
            return Ok(Some(check::area_proof_holds(proof, &rules.tiles, needed, subject.area())));
        }
        let Ok(board) = subject.board() else { return Ok(None) };
        Ok(check::holds(proof, &rules.puzzle(&board, self.work.budget)?))
    }

    fn by_reference(self, subject: Subject, claim: Claim) -> Result<Option<Counts>> {
        let is_small = subject.area() <= REFERENCE_AREA && claim.counts.total() <= REFERENCE_COUNT.into();
        if !is_small || claim.method == Method::Backtracking {
            return Ok(None);
        }
        let board = subject.board()?;
        let puzzle = self.options.rules.puzzle(&board, self.work.budget)?;
        // The area alone spares the textbook solution its search, too.
        if check::area_rules_out(&puzzle) {
            return Ok(Some(Counts::default()));
        }
        let symmetries = if self.options.distinct { puzzle.symmetries(self.work)? } else { Vec::new() };
        let mut moves = 0..REFERENCE_MOVES;
        let counts = reference::counts(&puzzle, &symmetries, || moves.next().is_some());
        self.work.advance(0.0)?;
        Ok(counts.map(|counts| counts.reduced(self.policy.modulus)))
    }

    fn by_other_steps(self, subject: Subject, claim: Claim) -> Result<(Route, Counts)> {
        let unverified = |cause: &dyn fmt::Display| {
            Error::Unverified(format!("the count is {}, but no second route fits: {cause}", claim.counts))
        };
        let failed = |error: Error| if error.is_interruption() { error } else { unverified(&error) };
        let prime = if self.policy.modulus.is_none() { fresh_prime()? } else { None };
        let policy = self.policy.independent();
        let pruning = policy.pruning.filter(|_| !claim.steps.is_empty());
        let policy = Policy { modulus: policy.modulus.or(prime), pruning, ..policy };

        let choice = Self { policy, ..self }.count(subject).map_err(failed)?;
        let first_steps = HashSet::<_>::from_iter(claim.steps);
        if choice.route.steps(policy.modulus).iter().any(|step| first_steps.contains(step)) {
            return Err(unverified(&"the only one would repeat the steps of the first"));
        }
        let second = choice.route.run(policy.modulus, self.work).map_err(failed)?;
        Ok((Route { method: second.method, prime: prime.map(u64::from) }, second.answer))
    }
}

/// A random prime just below 2^55, which the packed table can reduce by within one plane.
fn fresh_prime() -> Result<Modulus> {
    let random =
        SysRng.try_next_u64().map_err(|error| Error::Unverified(format!("no random prime can be drawn: {error}")))?;
    Ok(primes_below((1 << 55) - (random >> 20)).next().and_then(NonZeroU64::new))
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.method {
            Method::Backtracking => f.write_str("the reference backtracker")?,
            Method::Pruning => f.write_str("areas and placements, checked anew")?,
            Method::Colouring => f.write_str("a check of the colouring on every placement")?,
            Method::Search(super::Search::Matching) => f.write_str("a check of the cells that lack partners")?,
            Method::Determinant => f.write_str("a determinant taken the other way, modulo other primes")?,
            Method::Recurrence => f.write_str("a recurrence for another step")?,
            method => write!(f, "a second route ({method}, no symmetry, no probing)")?,
        }
        self.prime.map_or(Ok(()), |prime| write!(f, " modulo {prime}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;
    use crate::counter::Counter;
    use dashu_int::UBig;

    fn confirm(counter: &Counter, subject: Subject, claim: Claim) -> Result<Route> {
        Chooser::new(&counter.options, &counter.work()).confirm(subject, claim)
    }

    fn claim(counts: &Counts) -> Claim<'_> {
        Claim { counts, method: Method::Hashed, proof: None, steps: &[0] }
    }

    #[test]
    fn a_wrong_count_is_caught_and_the_right_one_is_not() -> Result<()> {
        for counter in [Counter::new(), Counter::new().modulo(1_000_000.try_into().unwrap())] {
            for (side, by_reference) in [(6, true), (12, false)] {
                let board = Board::open(side, side)?;
                let right = Counts::from(counter.count(&board)?.0);
                let route = confirm(&counter, (&board).into(), claim(&right))?;
                assert_eq!(route.method == Method::Backtracking, by_reference);
                assert_eq!(route.prime.is_some(), !by_reference && counter.options.modulus.is_none());
                let wrong = right.map(|ways| ways + 1u8);
                assert!(matches!(confirm(&counter, (&board).into(), claim(&wrong)), Err(Error::Mismatch(_))));
            }
        }
        Ok(())
    }

    #[test]
    fn a_long_count_is_compared_modulo_the_prime() -> Result<()> {
        let (counter, subject) = (Counter::new().tiles("domino".parse().unwrap()), Subject::Open(&[14, 14]));
        let right = Counts::from(counter.report_on(subject)?.count.0);
        let prime = confirm(&counter, subject, claim(&right))?.prime.unwrap();
        assert!((1 << 54..1 << 55).contains(&prime) && right.total() > prime.into());
        Ok(())
    }

    #[test]
    fn pruning_never_confirms_itself() -> Result<()> {
        let forced = Board::from_fn(2, 150, |row, column| row + column % 3 < 2)?;
        let (counter, one) = (Counter::new(), UBig::ONE.into());
        let method =
            |steps| confirm(&counter, (&forced).into(), Claim { steps, ..claim(&one) }).map(|route| route.method);
        assert_eq!(method(&[0])?, Method::Pruning);
        assert_eq!(method(&[])?, Method::Plain);
        Ok(())
    }

    #[test]
    fn the_reference_never_confirms_itself() -> Result<()> {
        let counts = Counts::from(UBig::from(162u8));
        let by_reference = Claim { method: Method::Backtracking, ..claim(&counts) };
        assert_ne!(confirm(&Counter::new(), Subject::Open(&[6, 6]), by_reference)?.method, Method::Backtracking);
        Ok(())
    }

    #[test]
    fn a_false_proof_is_caught_even_where_the_count_is_zero() {
        let (counter, zero) = (Counter::new(), Counts::default());
        let confirm =
            |sides, proof| confirm(&counter, Subject::Open(sides), Claim { proof: Some(proof), ..claim(&zero) });
        assert!(matches!(confirm(&[3, 3], &Proof::Stranded((0, 0))), Err(Error::Mismatch(_))));
        assert!(confirm(&[3, 3], &Proof::Search).is_ok());
        assert!(matches!(confirm(&[3, 4], &Proof::Search), Err(Error::Mismatch(_))));
        let cells = 4_000_000_000_000;
        let by_area = Proof::Area { needed: cells, free: cells, least: 0, most: None, unit: 3 };
        assert_eq!(confirm(&[4, 1_000_000_000_000], &by_area).map(|route| route.method), Ok(Method::Pruning));
        assert!(matches!(confirm(&[3, 1_000_000_000_000], &by_area), Err(Error::Mismatch(_))));
    }

    #[test]
    fn a_route_that_does_not_fit_is_a_failure() {
        let failure = confirm(&Counter::new(), Subject::Open(&[120, 120]), claim(&UBig::ONE.into()));
        assert!(matches!(failure, Err(Error::Unverified(cause)) if cause.contains("no second route")));
    }

    #[test]
    fn the_same_steps_are_never_accepted_and_are_not_taken() -> Result<()> {
        for (seed, spec) in (0..60).zip(["L3", "domino", "trominoes", "L3,monomino:0-2"].into_iter().cycle()) {
            let counter = Counter::new().tiles(spec.parse().unwrap());
            let board =
                Board::from_fn(6 + seed % 7, 12, |row, column| row + 1 < 6 + seed % 7 || column >= seed % 3 * 6)?;
            let (work, subject) = (counter.work(), Subject::Board(&board));
            let chooser = Chooser::new(&counter.options, &work);
            let [first, second] =
                [chooser, chooser.under(Policy::independent)].map(|it| it.count(subject).unwrap().route.steps(None));
            assert!(!first.is_empty() && first.iter().all(|step| !second.contains(step)), "{spec}\n{board}");
            let repeated = chooser.by_other_steps(subject, Claim { steps: &second, ..claim(&Counts::default()) });
            assert!(matches!(repeated, Err(Error::Unverified(cause)) if cause.contains("repeat")));
        }
        Ok(())
    }
}
