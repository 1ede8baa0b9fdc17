//! What the user asks for, beside the question and its subject.

use super::small::SmallKernels;
use crate::error::{Error, Misuse, Result};
use crate::grid::Grid;
use crate::number::Modulus;
use crate::rule::Rules;
use crate::tile::TileSet;
use std::sync::Arc;
use std::time::Duration;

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
        Error::Unsupported(Misuse::Engine(
            "the packed engine takes only tiles that fit 2x2, on a flat board, with at most one number of copies to keep",
        ))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub rules: Rules,
    pub modulus: Modulus,
    pub engine: Engine,
    pub distinct: bool,
    pub verify: bool,
    pub unique: bool,
    pub ways: bool,
    pub seed: Option<u64>,
    pub time_limit: Option<Duration>,
    /// The tiles, prepared for small boards when they are first needed.
    pub small: Arc<SmallKernels>,
}

/// An option that only some questions take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Modulus,
    Tally,
    Engine,
    Distinct,
    Verify,
    Unique,
    Ways,
    Seed,
}

impl Setting {
    /// Those of every kind of count.
    pub const OF_COUNTS: &[Self] = &[Self::Modulus, Self::Tally, Self::Engine, Self::Distinct, Self::Verify];
}

impl Options {
    /// Fails if an option is set that the `question` does not take. It takes those in `taken`, and every rule.
    #[inline]
    pub fn check(&self, question: &'static str, taken: &[Setting]) -> Result<()> {
        // Each field is named, so that a new one does not compile until it is dealt with here.
        let Self { rules, modulus, engine, distinct, verify, unique, ways, seed, time_limit: _, small: _ } = self;
        let settings = [
            (Setting::Modulus, "mod", modulus.is_some()),
            (Setting::Tally, "by", rules.has_tally()),
            (Setting::Engine, "engine", *engine != Engine::Auto),
            (Setting::Distinct, "distinct", *distinct),
            (Setting::Verify, "verify", *verify),
            (Setting::Unique, "unique", *unique),
            (Setting::Ways, "ways", *ways),
            (Setting::Seed, "seed", seed.is_some()),
        ];
        match settings.into_iter().find(|(setting, _, is_set)| *is_set && !taken.contains(setting)) {
            Some((_, option, _)) => Err(Error::inapplicable(option, question)),
            None => Ok(()),
        }
    }

    /// Fails if an option needs a board, which an exact-cover problem does not have.
    pub fn check_no_geometry(&self) -> Result<()> {
        let question = "an exact-cover problem, which has no geometry";
        let misuse = if self.distinct {
            Misuse::Inapplicable { option: "distinct", question }
        } else if matches!(self.engine, Engine::Backtrack | Engine::Packed) {
            Misuse::Engine("an exact-cover problem has no geometry, which the packed table and the backtracker need")
        } else if !self.rules.are_only_tiles() {
            Misuse::Rule("an exact-cover problem has no geometry, so no rule for boards and tiles applies to it")
        } else {
            return Ok(());
        };
        Err(Error::Unsupported(misuse))
    }

    pub fn with_tiles(&self, tiles: TileSet) -> Self {
        Self { rules: self.rules.with_tiles(tiles), small: Arc::default(), ..self.clone() }
    }
}
