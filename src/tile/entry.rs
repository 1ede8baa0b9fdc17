//! One tile of a set, with its limits.

use super::shape::{Orientations, Shape};
use crate::grid::Grid;

/// How many copies of a tile a cover may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Copies {
    /// The fewest.
    pub min: u64,
    /// The most, if there is a limit.
    pub max: Option<u64>,
}

impl Copies {
    /// Any number, none included.
    pub const ANY: Self = Self { min: 0, max: None };

    /// No copy at all.
    pub(crate) const NONE: Self = Self { min: 0, max: Some(0) };

    /// Exactly one.
    pub(crate) const ONE: Self = Self { min: 1, max: Some(1) };

    /// Whether `used` copies are within the limits.
    pub fn allows(self, used: u64) -> bool {
        self.min <= used && self.max.is_none_or(|max| used <= max)
    }
}

/// A tile of a [`TileSet`](super::TileSet).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    pub(super) name: String,
    pub(super) shape: Shape,
    pub(super) orientations: Vec<Shape>,
    pub(super) copies: Copies,
}

impl Tile {
    pub(super) fn new((name, shape): (String, Shape), grid: Grid, rule: Orientations, copies: Copies) -> Self {
        Self { name, orientations: shape.images(grid, rule), shape, copies }
    }

    /// Its name, or its drawing where it has none.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The shape as it was named or drawn.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The distinct ways in which it may lie.
    pub fn orientations(&self) -> &[Shape] {
        &self.orientations
    }

    /// How many copies a cover may use.
    pub fn copies(&self) -> Copies {
        self.copies
    }

    /// The number of its cells.
    pub fn area(&self) -> usize {
        self.shape.cells().len()
    }
}
