//! The tatami rule as items: no four tiles meet at a point.
//!
//! A point between four free cells has a *claim* for each of them, which a tile covers if it has an
//! outer corner there. A filler covers the point's own item and any one or more of its claims, so
//! each cover has exactly one filler there, unless all four claims are taken.

use super::rules::Puzzle;
use crate::grid::{Point, cell_at, minus, plus};

/// The point's own item, and its claims.
pub const ITEMS_PER_POINT: usize = 5;

/// The cells around the point at the top left of a cell.
pub const SIDES: [Point; 4] = [[0, -1, -1], [0, -1, 0], [0, 0, -1], [0, 0, 0]];

pub fn side_in_copy(side: usize, is_flipped: bool) -> usize {
    if is_flipped { side ^ 2 } else { side }
}

pub fn is_inner_point(puzzle: &Puzzle, corner: Point) -> bool {
    let extent = puzzle.board.extent();
    let cell = |side| puzzle.wrap.fold(plus(corner, side), extent).map(|(point, _)| cell_at(point, extent));
    SIDES.into_iter().all(|side| cell(side).is_some_and(|(row, column)| puzzle.board.is_free(row, column)))
}

/// The points at which a tile has just one of the four cells, each with that cell's side.
pub fn outer_corners(tile: &[Point]) -> Vec<(Point, usize)> {
    let corners = tile.iter().flat_map(|&cell| (0..4).map(move |side| (minus(cell, SIDES[side]), side)));
    let held = |corner| SIDES.into_iter().filter(|&side| tile.binary_search(&plus(corner, side)).is_ok()).count();
    corners.filter(|&(corner, _)| held(corner) == 1).collect()
}

/// The fillers of the point whose own item is `point`.
pub fn fillers(point: u32) -> impl Iterator<Item = impl Iterator<Item = u32>> {
    (1..16)
        .map(move |claims| (0..5).filter(move |item| (claims << 1 | 1) >> item & 1 == 1).map(move |item| point + item))
}
