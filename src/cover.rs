//! One cover of a board.

use crate::board::Board;
use crate::grid::{Cell, Wrap};
use crate::number::Count;
use crate::problem::Problem;
use crate::rule::Puzzle;
use crate::tile::TileSet;
use std::sync::Arc;

/// A tile in its place on the board.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Piece {
    /// Its cells, in reading order.
    pub cells: Vec<Cell>,
    /// The index of its tile in [`Cover::tiles`].
    pub tile: usize,
    /// Its index in [`Covers::pieces`](crate::Covers::pieces), or else in its cover.
    pub id: usize,
}

/// One cover of a board.
#[derive(Clone)]
pub struct Cover {
    index: Count,
    ids: Vec<u32>,
    catalogue: Arc<Catalogue>,
}

impl Cover {
    /// The cover made of some pieces of a catalogue.
    pub(crate) fn new(index: Count, mut ids: Vec<u32>, catalogue: Arc<Catalogue>) -> Self {
        ids.sort_unstable();
        Self { index, ids, catalogue }
    }

    /// The cover that is all of a catalogue.
    pub(crate) fn whole(catalogue: Catalogue) -> Self {
        Self { index: Count::default(), ids: (0..catalogue.pieces.len() as u32).collect(), catalogue: catalogue.into() }
    }

    /// The tiles that its pieces refer to: those of [`TileSet::for_sides`] on its board.
    pub fn tiles(&self) -> &TileSet {
        &self.catalogue.tiles
    }

    /// The board that it covers.
    pub fn board(&self) -> &Board {
        &self.catalogue.board
    }

    /// `board` if all its pieces lie on that, and otherwise its own.
    pub(crate) fn board_or<'a>(&'a self, board: &'a Board) -> &'a Board {
        let lies_on_it = |piece: &Piece| piece.cells.iter().all(|&(row, column)| board.is_free(row, column));
        if board.layers() == self.board().layers() && self.pieces().all(lies_on_it) { board } else { self.board() }
    }

    /// Which edges of its board are joined.
    pub fn wrap(&self) -> Wrap {
        self.catalogue.wrap
    }

    /// Its place in the order of all covers, from 0. It is 0 for a cover that a search found.
    pub fn index(&self) -> &Count {
        &self.index
    }

    /// Its pieces, in the reading order of their first cells.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = &Piece> + Clone {
        self.ids.iter().map(|&id| &self.catalogue.pieces[id as usize])
    }
}

impl std::fmt::Debug for Cover {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Cover").field("index", &self.index).field("pieces", &Vec::from_iter(self.pieces())).finish()
    }
}

/// Pieces in order, with what they are pieces of.
pub(crate) struct Catalogue {
    pub pieces: Vec<Piece>,
    pub board: Board,
    pub tiles: TileSet,
    pub wrap: Wrap,
}

impl Catalogue {
    /// Sorts the `pieces` by their first cells, and numbers them.
    pub fn new(mut pieces: Vec<Piece>, board: &Board, tiles: &TileSet, wrap: Wrap) -> Self {
        pieces.sort_by_cached_key(|piece| piece.cells.first().copied());
        pieces.iter_mut().enumerate().for_each(|(id, piece)| piece.id = id);
        Self { pieces, board: board.clone(), tiles: tiles.clone(), wrap }
    }
}

impl Piece {
    pub(crate) fn all_of(placements: Vec<u32>, problem: &Problem, puzzle: &Puzzle) -> Vec<Self> {
        placements.into_iter().filter_map(|placement| Self::of(placement, problem, puzzle)).collect()
    }

    /// The piece that a placement of the puzzle's problem lays; `None` for a filler.
    pub(crate) fn of(placement: u32, problem: &Problem, puzzle: &Puzzle) -> Option<Self> {
        let &tile = problem.tiles[placement].first().filter(|&&tile| tile != problem.gap)?;
        let items = problem.placements[placement].iter().map(|&item| problem.items[item as usize]);
        let cells = items.filter(|item| item.is_cell).map(|item| puzzle.board.cell_at(item.place)).collect();
        Some(Self { cells, tile: tile as usize, id: 0 })
    }
}
