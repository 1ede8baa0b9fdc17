//! The most tiles that fit a board.

use super::solve::checked;
use crate::board::Board;
use crate::counter::Counter;
use crate::cover::Cover;
use crate::error::{Error, Result};
use crate::number::Count;
use crate::route::{Chooser, Method, Options, PackRoute, Policy, Setting};
use crate::rule::{Gaps, MostWaste, Puzzle, Rules};

/// A packing with the most tiles.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Packing {
    /// How many tiles it has.
    pub tiles: usize,
    /// One such packing, which has been checked; `None` if the tiles' minimum copies do not fit.
    pub cover: Option<Cover>,
    /// How many packings have that many tiles, if that was asked.
    pub ways: Option<Count>,
    /// The method that found it.
    pub method: Method,
}

pub(super) fn check(options: &Options) -> Result<()> {
    match options.ways {
        true => options.check(
            "a packing",
            &[Setting::Ways, Setting::Modulus, Setting::Distinct, Setting::Engine, Setting::Verify],
        ),
        false => options.check("a packing whose ways are not counted", &[Setting::Verify]),
    }
}

/// The rules of the `options`, with every cell optional.
pub(super) fn rules(options: &Options) -> Rules {
    let mut rules = options.rules.clone();
    rules.set(Some(Gaps));
    rules
}

impl Counter {
    /// The most tiles that fit a board with no overlap, within their limits. Every cell is optional.
    /// The answer is proved, and under [`Counter::verify`] a count confirms that no packing has more.
    ///
    /// ```
    /// let counter = boardcover::Counter::new().tiles("T4".parse()?);
    /// assert_eq!(counter.pack(&boardcover::Board::open(7, 7)?)?.tiles, 11);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Counter::count`].
    pub fn pack(&self, board: &Board) -> Result<Packing> {
        check(&self.options)?;
        let (work, rules) = (self.work(), rules(&self.options));
        let (chooser, puzzle) = (Chooser::new(&self.options, &work), rules.puzzle(board, &self.budget)?);
        let taken = match self.options.quick_packing(board) {
            Some(taken) => taken.map(Some),
            None => PackRoute::choose(&puzzle).run(chooser)?,
        };
        let cover = taken.answer.map(|pieces| checked(pieces, board, &puzzle)).transpose()?;
        let tiles = cover.as_ref().map_or(0, |cover| cover.pieces().len());
        let ways = self.options.ways.then(|| count_with_at_least(tiles, &puzzle, chooser)).transpose()?;
        let packing = Packing { tiles, cover, ways, method: taken.method };
        if self.options.verify {
            confirm(&packing, &puzzle, chooser)?;
        }
        Ok(packing)
    }
}

fn count_with_at_least(tiles: usize, puzzle: &Puzzle, chooser: Chooser) -> Result<Count> {
    let Some(waste) = puzzle.board.area().checked_sub(tiles * puzzle.least_area()) else {
        return Ok(Count::default());
    };
    let choice = chooser.puzzle(&puzzle.clone().with(MostWaste(waste as u64)))?;
    Ok(Count(choice.route.run(chooser.policy.modulus, chooser.work)?.answer.total()))
}

/// Confirms that no packing has more tiles, and the number of ways.
fn confirm(packing: &Packing, puzzle: &Puzzle, chooser: Chooser) -> Result<()> {
    let &Packing { tiles, ref cover, ref ways, .. } = packing;
    let count = |tiles_at_least, chooser| {
        count_with_at_least(tiles_at_least, puzzle, chooser).map_err(|error| match error.is_interruption() {
            true => error,
            false => Error::Unverified(format!("{tiles} tiles fit, but no second route does: {error}")),
        })
    };
    let exactly = Options::default();
    let better = count(tiles + usize::from(cover.is_some()), Chooser::new(&exactly, chooser.work))?;
    let again = ways.is_some().then(|| count(tiles, chooser.under(Policy::independent))).transpose()?;
    if !better.is_zero() || again != *ways {
        return Err(Error::Mismatch(format!("a count disagrees with the packing of {tiles} tiles")));
    }
    Ok(())
}

#[test]
fn a_packing_that_is_not_the_best_or_has_other_ways_is_caught() -> Result<()> {
    let (counter, board) = (Counter::new().ways(true), Board::open(3, 3)?);
    let (work, rules, best) = (counter.work(), rules(&counter.options), counter.pack(&board)?);
    let puzzle = rules.puzzle(&board, work.budget)?;
    let confirm = |packing| confirm(&packing, &puzzle, Chooser::new(&counter.options, &work));
    assert_eq!(confirm(best.clone()), Ok(()));
    let too_few = Packing { tiles: 1, ways: None, ..best.clone() };
    let none_at_all = Packing { tiles: 2, cover: None, ways: None, ..best.clone() };
    for wrong in [too_few, none_at_all, Packing { ways: Some(1u64.into()), ..best }] {
        assert!(matches!(confirm(wrong), Err(Error::Mismatch(_))));
    }
    Ok(())
}
