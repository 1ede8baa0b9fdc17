//! What the user asks of a count.

use crate::engine::quick::Quick;
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::number::Modulus;
use crate::rule::Rules;
use crate::tile::TileSet;
use std::sync::{Arc, OnceLock};

/// The method of counting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Engine {
    /// The cheapest method for each region.
    #[default]
    Auto,
    /// Hash tables of the states that occur.
    Hashed,
    /// An array of all states, for tiles that fit 2x2, of which one at most is limited.
    Packed,
    /// The plain reference backtracker.
    Backtrack,
    /// One sweep by the first uncovered cell, with no plan.
    Plain,
}

impl Engine {
    /// Checks that this engine can count with `tiles`.
    ///
    /// # Errors
    /// [`Error::Unsupported`], with the reason.
    pub fn check(self, tiles: &TileSet) -> Result<()> {
        let is_small = tiles.shapes().all(|(_, shape)| shape.height() <= 2 && shape.width() <= 2);
        let limited =
            tiles.tiles().iter().filter(|tile| tile.copies().max.map_or(tile.copies().min > 0, |max| max > 0));
        let fits = is_small && limited.count() <= 1 && tiles.grid() != Grid::Cube;
        if self == Self::Packed && !fits { Err(Self::unfit_for_packing()) } else { Ok(()) }
    }

    pub(crate) fn unfit_for_packing() -> Error {
        Error::Unsupported("the packed engine takes only tiles that fit 2x2, on a flat board, with at most one number of copies to keep".into())
    }
}

#[derive(Clone, Default)]
pub struct Options {
    pub rules: Rules,
    pub modulus: Modulus,
    pub engine: Engine,
    pub distinct: bool,
    /// The tiles, prepared for small boards.
    pub quick: Arc<OnceLock<Option<Quick>>>,
}

impl Options {
    /// Fails if an option needs a board, which an exact-cover problem does not have.
    pub fn check_no_geometry(&self) -> Result<()> {
        if self.distinct || !self.rules.are_only_tiles() || matches!(self.engine, Engine::Backtrack | Engine::Packed) {
            let cause = "an exact-cover problem has no geometry, so no symmetries, wraps, gaps, tatami rule or tallies, \
                         and neither the packed table nor the backtracker";
            return Err(Error::Unsupported(cause.into()));
        }
        Ok(())
    }

    pub fn with_tiles(&self, tiles: TileSet) -> Self {
        Self { rules: self.rules.with_tiles(tiles), quick: Arc::default(), ..self.clone() }
    }
}
