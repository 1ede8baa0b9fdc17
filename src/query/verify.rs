//! Confirms a count by a strategy that shares no steps with the first.

use super::{Report, Route, Subject};
use crate::counter::Counter;
use crate::error::{Error, Result};
use crate::number::{Counts, Modulus, residue::primes_below};
use crate::problem::Proof;
use crate::reference::{self, check};
use crate::rule::Gaps;
use crate::strategy::{Chooser, Engine, Method, Purpose};
use crate::work::Work;
use rand::{TryRng, rngs::SysRng};

/// The reference is tried on boards of up to this area and count, for this many moves.
const REFERENCE_AREA: u128 = 100;
const REFERENCE_COUNT: u64 = 5000;
const REFERENCE_MOVES: u64 = 3_000_000;

impl Counter {
    /// The route that confirms `counts`, which a strategy with these `steps` gave.
    pub(super) fn confirm(
        &self,
        subject: Subject,
        report: &Report,
        counts: &Counts,
        steps: &[u64],
        work: &Work,
    ) -> Result<Route> {
        let route = |method, prime: Modulus| Route { method, prime: prime.map(u64::from) };
        let disagreement = |route, second: &Counts| {
            Error::Mismatch(format!(
                "the count is {report}, but {route} gives {}",
                Report::new(second, report.method, &self.options)
            ))
        };
        let (route, second, prime) = if let Some(second) = self.by_reference(subject, report, work)? {
            (route(Method::Backtracking, None), second, None)
        } else if let Some(holds) = report.proof.as_ref().and_then(|proof| self.check_proof(subject, proof)) {
            return if holds {
                Ok(route(report.method, None))
            } else {
                Err(Error::Mismatch("the proof of no cover does not hold".into()))
            };
        } else {
            let prime = if self.options.modulus.is_none() { fresh_prime()? } else { None };
            let (second, method) = self.by_other_steps(subject, steps, self.options.modulus.or(prime), work).map_err(
                |error| match error {
                    Error::Cancelled => error,
                    _ => Error::Unverified(format!("the count is {report}, but no second route fits: {error}")),
                },
            )?;
            (route(method, prime), second, prime)
        };
        if counts.clone().reduced(prime) == second { Ok(route) } else { Err(disagreement(route, &second)) }
    }

    fn by_reference(&self, subject: Subject, report: &Report, work: &Work) -> Result<Option<Counts>> {
        if subject.area() > REFERENCE_AREA
            || report.count > REFERENCE_COUNT.into()
            || report.method == Method::Backtracking
        {
            return Ok(None);
        }
        let (board, mut moves) = (subject.board()?, REFERENCE_MOVES);
        let puzzle = self.options.rules.puzzle(&board, &self.budget)?;
        // The area alone spares the textbook solution its search, too.
        if matches!(report.proof.as_deref(), None | Some(Proof::Area { .. })) && check::area_rules_out_puzzle(&puzzle) {
            return Ok(Some(Counts::default()));
        }
        let go_on = || {
            moves -= 1;
            moves > 0
        };
        let symmetries = if self.options.distinct { puzzle.symmetries(work)? } else { Vec::new() };
        let counts = reference::counts(&puzzle, &symmetries, go_on);
        work.advance(0.0).map(|()| counts.map(|counts| counts.reduced(self.options.modulus)))
    }

    /// `None` if only another count can confirm it.
    fn check_proof(&self, subject: Subject, proof: &Proof) -> Option<bool> {
        let rules = &self.options.rules;
        if let (Subject::Open([_, _]), Proof::Area { .. }, false) = (subject, proof, rules.tiles.depends_on_board()) {
            return Some(check::area_rules_out(
                &rules.tiles,
                if rules.get::<Gaps>().is_some() { 0 } else { subject.area() },
                subject.area(),
            ));
        }
        check::holds(proof, &rules.puzzle(&*subject.board().ok()?, &self.budget).ok()?)
    }

    fn by_other_steps(
        &self,
        subject: Subject,
        steps: &[u64],
        modulus: Modulus,
        work: &Work,
    ) -> Result<(Counts, Method)> {
        let purpose = if steps.is_empty() { Purpose::CheckUnpruned } else { Purpose::Check };
        let chooser = Chooser { options: &self.options, purpose, engine: Engine::Auto, modulus, work };
        let (strategy, steps) = (subject.choose(chooser)?, hashbrown::HashSet::<&u64>::from_iter(steps));
        let (strategy, _lease) = (strategy.strategy, strategy.lease);
        if strategy.steps(modulus).iter().any(|step| steps.contains(step)) {
            return Err(Error::Limit("the only route that fits would repeat the steps of the first".into()));
        }
        Ok((strategy.run(modulus, work)?, strategy.method()))
    }
}

/// A random prime just below 2^55, which the packed table can reduce by within one plane.
fn fresh_prime() -> Result<Modulus> {
    let random =
        SysRng.try_next_u64().map_err(|error| Error::Unverified(format!("no random prime can be drawn: {error}")))?;
    Ok(primes_below((1 << 55) - (random >> 20)).next().and_then(std::num::NonZeroU64::new))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;

    /// Confirms the count of an open 12×12 board by a route that sees `board` instead.
    fn confirm_by(counter: &Counter, board: &Board) -> Result<Route> {
        let first = counter.report(&Board::open(12, 12)?)?;
        counter.confirm(board.into(), &first, &first.count.0.clone().into(), &[0], &counter.work(1))
    }

    #[test]
    fn a_faulty_route_is_caught_and_a_sound_one_is_not() -> Result<()> {
        let loses_a_corner = Board::from_fn(12, 12, |row, column| row + column > 1)?;
        for counter in [Counter::new(), Counter::new().modulo(1_000_000.try_into().unwrap())] {
            assert!(matches!(confirm_by(&counter, &loses_a_corner), Err(Error::Mismatch(_))));
            assert!(confirm_by(&counter, &Board::open(12, 12)?).is_ok());
        }
        Ok(())
    }

    #[test]
    fn a_route_that_does_not_fit_is_a_failure() -> Result<()> {
        let failure = confirm_by(&Counter::new(), &Board::open(120, 120)?);
        assert!(matches!(failure, Err(Error::Unverified(cause)) if cause.contains("no second route")));
        Ok(())
    }

    #[test]
    fn the_same_steps_are_never_accepted_and_are_not_taken() -> Result<()> {
        for (seed, spec) in (0..60).zip(["L3", "domino", "trominoes", "L3,monomino:0-2"].into_iter().cycle()) {
            let counter = Counter::new().tiles(spec.parse().unwrap());
            let board =
                Board::from_fn(6 + seed % 7, 12, |row, column| row + 1 < 6 + seed % 7 || column >= seed % 3 * 6)?;
            let (work, subject) = (counter.work(1), Subject::Board(&board));
            let first = Chooser::new(&counter.options, &work);
            let [first, second] = [first, Chooser { purpose: Purpose::Check, ..first }]
                .map(|it| it.board(&board).unwrap().strategy.steps(None));
            assert!(!first.is_empty() && first.iter().all(|step| !second.contains(step)), "{spec}\n{board}");
            assert!(matches!(counter.by_other_steps(subject, &second, None, &work), Err(Error::Limit(_))));
        }
        Ok(())
    }
}
