//! One tile of a set, with its limits.

use super::shape::{Orientations, Shape};
use crate::grid::Grid;
use hashbrown::HashMap;

/// How many copies of a tile a cover may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Copies {
    /// The fewest.
    pub min: u64,
    /// The most, if there is a limit.
    pub max: Option<u64>,
}

impl Copies {
    /// Any number, none included.
    pub const ANY: Self = Self { min: 0, max: None };

    /// Whether `used` copies are within the limits.
    pub fn allows(self, used: u64) -> bool {
        self.min <= used && self.max.is_none_or(|max| used <= max)
    }
}

/// A tile of a [`TileSet`](super::TileSet).
#[derive(Clone, Debug, PartialEq, Eq)]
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

/// A tile, and whether it came as a member of a family.
pub type Entry = (Tile, bool);

/// Makes one tile of equal shapes: limits add, except that a named tile overrides its family.
pub fn merge(entries: impl IntoIterator<Item = Entry>) -> Vec<Tile> {
    let (mut merged, mut positions) = (Vec::<Entry>::new(), HashMap::new());
    for (tile, in_family) in entries {
        let position = *positions.entry(tile.orientations[0].clone()).or_insert(merged.len());
        match merged.get_mut(position) {
            None => merged.push((tile, in_family)),
            Some((known, known_in_family)) if *known_in_family == in_family => {
                let (a, b) = (known.copies, tile.copies);
                let max = a.max.zip(b.max).map(|(a, b)| a.saturating_add(b));
                known.copies = Copies { min: a.min.saturating_add(b.min), max };
            }
            Some(known) if !in_family => *known = (tile, false),
            Some(_) => {}
        }
    }
    merged.into_iter().map(|(tile, _)| tile).collect()
}
