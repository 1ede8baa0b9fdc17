//! What makes a cover, beyond tiles that do not overlap. Each rule is one file.
//!
//! A rule says what it means, in [`Rule::holds`], which only the reference reads. It brings that
//! about by vetoing placements, or by adding items or counters, which all engines obey. And it may
//! allow [`Shortcut`]s. A rule that declares nothing is slow, but never ignored.

mod gaps;
mod limits;
mod placed;
mod puzzle;
mod set;
mod tally;
mod tatami;
#[cfg(test)]
mod tests;
mod waste;
mod wrapping;

pub use gaps::Gaps;
#[cfg(feature = "cli")]
pub use placed::Misplaced;
pub use puzzle::Puzzle;
pub use set::Rules;
pub use tally::Tally;
pub use tatami::Tatami;
pub use waste::MostWaste;
pub use wrapping::Wrapping;

use crate::error::Result;
use crate::grid::{Point, Symmetry, plus};
use std::any::Any;
use std::fmt::Debug;

/// A part's fingerprint takes in its `Debug` text, so derive that.
pub trait Rule: Any + Debug + Send + Sync {
    /// Whether a cover keeps the rule, told as plainly as can be.
    fn holds(&self, puzzle: &Puzzle, cover: &[Laid]) -> bool;

    /// Changes the puzzle before anything is laid, or refuses it.
    fn prepare(&self, _puzzle: &mut Puzzle) -> Result<()> {
        Ok(())
    }

    /// Whether a tile may lie there, whatever else does.
    fn admits(&self, _puzzle: &Puzzle, _laid: Laid) -> bool {
        true
    }

    /// The limits that can bind within `area` cells.
    fn limits(&self, _puzzle: &Puzzle, _area: u64) -> Vec<Limit> {
        Vec::new()
    }

    fn items(&self) -> Option<&dyn Items> {
        None
    }

    fn allows(&self, _shortcut: Shortcut) -> bool {
        false
    }

    /// Whether it means the same after a symmetry of the board and the tiles.
    fn is_kept_by(&self, _puzzle: &Puzzle, _symmetry: Symmetry) -> bool {
        false
    }
}

/// A way to save work that is right only under some rules. It is off unless every rule allows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
    /// Turning the board and the tiles together, so that a sweep crosses the narrow side.
    Turning,
    /// Counting all lengths of a rectangle by repeating one row. Nothing may depend on the far end.
    RowStrips,
    /// The same for a box, and one layer.
    LayerStrips,
    /// Proving a recurrence for such a strip, which must have one count, and finitely many states.
    Recurrences,
    /// Judging a rectangle's area and colours by those of a small one, without building it.
    OpenProofs,
    /// Laying covers of parts of the board side by side, with no regard to the rule.
    Cutting,
    /// Refusing a board because a sweep of its largest open square, without the rule, could not fit.
    EarlyRefusal,
}

/// A tile in its place.
#[derive(Clone, Copy)]
pub struct Laid<'a> {
    pub tile: usize,
    /// Its cells in reading order, before the shift.
    pub shape: &'a [Point],
    pub shift: Point,
}

impl<'a> Laid<'a> {
    /// Its cells on the endless grid. On a wrapped board they may lie past the edge.
    pub fn points(self) -> impl ExactSizeIterator<Item = Point> + Clone + 'a {
        self.shape.iter().map(move |&point| plus(point, self.shift))
    }
}

/// Bounds on a weighted number of tiles.
pub struct Limit {
    /// Tiles in rising order, each with what one copy adds. [`Puzzle::gap`] is one too.
    pub weights: Vec<(usize, u64)>,
    pub min: u64,
    pub max: u64,
    /// Whether covers are counted by this number.
    pub is_tally: bool,
}

/// How often an item is covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    Once,
    AtMostOnce,
}

/// An item of a rule: one of those that a free cell hosts. A sweep meets it just after that cell.
#[derive(Clone, Copy)]
pub struct Slot {
    /// A cell on the board itself.
    pub host: Point,
    pub index: usize,
}

/// The items that a rule adds to the cells.
pub trait Items: Sync {
    fn hosted_by(&self, puzzle: &Puzzle, cell: Point) -> &[Demand];

    /// Passes `claim` those that a tile covers. One that claims an item twice cannot lie there.
    fn claims(&self, puzzle: &Puzzle, laid: Laid, claim: &mut dyn FnMut(Slot));

    /// Passes `fill` the placements of no tile that belong to a host. Each cover must leave
    /// exactly one way to lay them, or it would be counted twice.
    fn fillers(&self, _host: Point, _fill: &mut dyn FnMut(&[Slot])) {}

    /// Where a symmetry takes an item. It is asked only if the rule [is kept by](Rule::is_kept_by) that.
    fn image(&self, _puzzle: &Puzzle, _slot: Slot, _symmetry: Symmetry) -> Slot {
        unreachable!("a rule with items that keeps a symmetry must say where that takes them")
    }
}
