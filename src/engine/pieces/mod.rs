//! The piece graph: the DP for puzzles in which every tile is used once.
//!
//! A plain sweep keeps a state for each frontier and each set of used pieces, and most of them are
//! dead. Here the two are taken apart:
//!
//! ```text
//! sweep the frontiers alone, and keep the moves between them as a graph
//! drop the frontiers that lead to no cover
//! carry lists of (set of pieces, ways) along the graph, from both ends
//! where they meet, pair each set with the set of all other pieces
//! ```
//!
//! It runs on one thread. The slices of a puzzle run side by side.

mod fences;
mod graph;
mod meet;
mod moves;

pub use moves::Moves;

use crate::error::Result;
use crate::work::Work;
use dashu_int::UBig;
use graph::Graph;

/// The most cells and pieces.
const MAX_CELLS: u32 = u128::BITS;
const MAX_PIECES: usize = 24;

/// The covers that have the placements `held`, which leave some piece over.
///
/// Fails with [`Error::Limit`](crate::Error::Limit) if the graph or a number outgrows its word.
pub fn count(moves: &Moves, held: &[u32], work: &Work) -> Result<UBig> {
    let start = moves.after(held);
    let graph = Graph::new(moves, start, work)?;
    meet::count(&graph, start.pieces, moves.piece_count, work).map(UBig::from)
}

/// The words that a list starts with: 1 MB, if the budget is ample. A shorter one would grow by copying,
/// to pages that are dear to touch.
fn first_capacity(work: &Work) -> usize {
    work.budget.room_for(32 << 20) as usize / 256
}
