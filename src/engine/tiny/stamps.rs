//! A tile set, prepared for tiny boards.

use crate::grid::{Grid, Motion, Point, minus};
use crate::tile::TileSet;
use hashbrown::HashMap;

pub struct Stamps {
    /// In the order of their cells.
    pub(super) stamps: Vec<Stamp>,
    /// How many rows or columns a tile reaches past its first cell.
    pub(super) reach: usize,
    /// The turns and flips that keep the set, but for the identity.
    pub(super) motions: Vec<Motion>,
    /// The area of the smallest tile.
    pub(super) least_area: u32,
    /// Whether some colouring might show more than the area does.
    pub may_have_colourings: bool,
}

/// One orientation of a tile.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stamp {
    /// The rows and columns from its first cell to each other one.
    pub offsets: Vec<[isize; 2]>,
    pub tile: u32,
}

impl Stamps {
    /// The tiles must be of squares, and have no limits.
    pub fn new(tiles: &TileSet) -> Self {
        let stamp = |tile: usize, points: &[Point]| {
            let offsets = points[1..].iter().map(|&point| minus(point, points[0]));
            Stamp {
                offsets: offsets.map(|[_, down, across]| [down as isize, across as isize]).collect(),
                tile: tile as u32,
            }
        };
        let mut stamps = Vec::from_iter(tiles.shapes().map(|(tile, shape)| stamp(tile, shape.points())));
        stamps.sort_unstable();
        let mut motions = Motion::all(Grid::Square).split_off(1);
        motions.retain(|&motion| tiles.images(motion).is_some());
        let least_area = stamps.iter().map(|stamp| stamp.offsets.len() as u32 + 1).min().unwrap_or(1);
        let reach = tiles.reach().into_iter().max().unwrap_or(1) - 1;
        Self { stamps, reach, motions, least_area, may_have_colourings: !forces_one_colour(tiles) }
    }
}

/// Whether moving one cell of a tile by one step can give a tile again, both across and down. If all
/// placements are to have one sum, neighbours must then have one colour.
fn forces_one_colour(tiles: &TileSet) -> bool {
    // For each tile less one cell, where that cell may be.
    let mut completions = HashMap::<Vec<Point>, Vec<Point>>::new();
    for points in tiles.shapes().map(|(_, shape)| shape.points()) {
        for &left_out in points {
            let rest = points.iter().copied().filter(|&point| point != left_out);
            let Some(origin) = rest.clone().next() else { return true };
            completions
                .entry(rest.map(|point| minus(point, origin)).collect())
                .or_default()
                .push(minus(left_out, origin));
        }
    }
    let can_move_by =
        |step: Point| completions.values().any(|cells| cells.iter().any(|&cell| cells.contains(&minus(cell, step))));
    can_move_by([0, 0, 1]) && can_move_by([0, 1, 0])
}

#[test]
fn only_tiles_that_can_shift_a_cell_have_no_colourings() {
    for (spec, expected) in [("L3", true), ("monomino", true), ("tetrominoes", true), ("domino", false), ("T4", false)]
    {
        assert_eq!(forces_one_colour(&spec.parse().unwrap()), expected, "{spec}");
    }
}
