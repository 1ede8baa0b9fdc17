//! The plain backtracker that every fast path is tested against.
//!
//! It shares no search logic with the rest: take the first uncovered cell, try every way to lay a
//! tile over it, and go on. Its time is at least the number of covers.
//!
//! ```
//! use boardcover::{Board, TileSet, reference};
//!
//! assert_eq!(reference::count(&Board::open(6, 6)?, &TileSet::default()), 162);
//! # Ok::<(), boardcover::Error>(())
//! ```

mod backtrack;
pub(crate) mod check;
#[cfg(test)]
mod tests;

pub(crate) use backtrack::counts;

use crate::board::Board;
use crate::grid::Cell;
use crate::rule::Puzzle;
use crate::tile::TileSet;

/// A tile on the board: its index in the set, and its cells in reading order.
pub type Laid = (usize, Vec<Cell>);

/// Counts the covers of `board` one by one.
///
/// # Panics
/// If [`TileSet::for_sides`] fails for the board.
pub fn count(board: &Board, tiles: &TileSet) -> u64 {
    let mut covers = 0;
    for_each_cover(board, tiles, |_| covers += 1);
    covers
}

/// Calls `visit` with every cover, its tiles in the reading order of their first cells.
///
/// # Panics
/// If [`TileSet::for_sides`] fails for the board.
pub fn for_each_cover(board: &Board, tiles: &TileSet, mut visit: impl FnMut(&[Laid])) {
    let tiles = tiles.for_sides(&board.sides()).expect("the tiles suit the board");
    let laid = |it: &&backtrack::Move| Some((it.tile?, it.points.iter().map(|&point| board.cell_at(point)).collect()));
    backtrack::search(
        &Puzzle::plain(board, &tiles),
        |cover| visit(&Vec::from_iter(cover.iter().filter_map(laid))),
        || true,
    );
}
