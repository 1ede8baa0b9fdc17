//! The most tiles that fit a board.

use super::batch::Question;
use super::solve::checked;
use super::{Answer, Feed};
use crate::board::{Board, Case};
use crate::counter::Counter;
use crate::cover::Cover;
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::number::Count;
use crate::rule::{Gaps, MostWaste};
use crate::strategy::{Chooser, Finder, Options, Purpose};
use crate::tile::{Copies, Orientations, TileSet};
use crate::work::Work;
use std::ops::ControlFlow;

/// Up to this area, boards of a batch share a thread.
const SMALL_AREA: usize = 100;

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
}

impl Counter {
    /// The most tiles that fit `board` with no overlap, within their limits. Every cell is optional.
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
        self.pack_case(&board.clone().into(), false)
    }

    /// As [`Counter::pack`], with the case's own tile if it has one, which turns but does not flip.
    /// With `ways` the best packings are counted, under the counter's modulus and symmetries.
    ///
    /// # Errors
    /// Those of [`Counter::count`].
    pub fn pack_case(&self, case: &Case, ways: bool) -> Result<Packing> {
        self.pack_with(case, ways, &self.work(1))
    }

    /// As [`Counter::batch`], for [`Counter::pack_case`]. Each packing comes with its board.
    pub fn pack_batch<T>(
        &self,
        ways: bool,
        source: impl FnOnce(&Feed) -> T,
        sink: impl FnMut(&[Answer<(Board, Packing)>]) -> ControlFlow<()> + Send,
    ) -> T {
        let full =
            |counter: &Self, case: &Case, work: &Work| Ok((case.board.clone(), counter.pack_with(case, ways, work)?));
        let quick =
            |case: &Case, number| (case.board.area() <= SMALL_AREA).then(|| full(self, case, &self.work(number)));
        self.ask(Question { quick: &quick, full: &full }, source, sink)
    }

    fn pack_with(&self, Case { board, tile }: &Case, ways: bool, work: &Work) -> Result<Packing> {
        if self.options.rules.has_tally() {
            return Err(Error::Unsupported("a packing has no counts by a tile".into()));
        }
        let own =
            |tile: &Board| TileSet::from_cells(Grid::Square, [(tile.cells(), Copies::ANY)], Orientations::OneSided);
        let tiles = tile.as_deref().map(own).transpose().map_err(|error| Error::Unsupported(error.fault.cause))?;
        let mut rules = self.options.rules.with_tiles(tiles.unwrap_or_else(|| self.tile_set().clone()));
        rules.set(Some(Gaps));
        let puzzle = rules.puzzle(board, &self.budget)?;
        let pieces = Finder { seed: 0, work }.pack(&puzzle)?;
        let tiles = pieces.as_ref().map_or(0, Vec::len);
        let with_at_least = |tiles: usize, options: &Options, purpose| {
            let Some(waste) = board.area().checked_sub(tiles * puzzle.least_area()) else {
                return Ok(Count::default());
            };
            let thrifty = puzzle.clone().with(MostWaste(waste as u64));
            let choice = Chooser { purpose, ..Chooser::new(options, work) }.puzzle(&thrifty)?;
            choice.strategy.run(options.modulus, work).map(|counts| Count(counts.total()))
        };
        let ways = ways.then(|| with_at_least(tiles, &self.options, Purpose::Count)).transpose()?;
        if self.verify {
            let unverified = |error| match error {
                Error::Cancelled => error,
                _ => Error::Unverified(format!("{tiles} tiles fit, but no second route does: {error}")),
            };
            let better = with_at_least(tiles + usize::from(pieces.is_some()), &Options::default(), Purpose::Count)
                .map_err(unverified)?;
            let again = ways
                .as_ref()
                .map(|_| with_at_least(tiles, &self.options, Purpose::Check))
                .transpose()
                .map_err(unverified)?;
            if !better.is_zero() || again != ways {
                return Err(Error::Mismatch(format!("a count disagrees with the packing of {tiles} tiles")));
            }
        }
        Ok(Packing { tiles, cover: pieces.map(|pieces| checked(pieces, &puzzle)).transpose()?, ways })
    }
}
