//! What a question is about.

use crate::board::{Board, Case, Figure};
use crate::dlx::ExactCover;
use crate::error::{Error, Misuse, Result};
use crate::grid::Grid;
use crate::kit::Kit;
use crate::tile::{Copies, Orientations, TileSet};
use std::borrow::Cow;

/// What a question is about. A reference to a board, a kit, a case or an exact-cover problem converts to one.
#[derive(Clone, Copy, Debug, Hash)]
#[non_exhaustive]
pub enum Subject<'a> {
    /// A board.
    Board(&'a Board),
    /// An open rectangle or box with these sides, which may be far too long to build.
    Open(&'a [u64]),
    /// Any exact-cover problem. The counter's tiles play no part.
    ExactCover(&'a ExactCover),
    /// A board with its own tiles, which take the place of the counter's.
    Kit(&'a Kit),
    /// A case of BOARDCOVER2. Its own tile, which turns but does not flip, takes the place of the counter's.
    Case(&'a Case),
    /// The figure of some size on a grid, which is built only while it is needed.
    Figure(Figure, Grid, u64),
}

impl<'s> Subject<'s> {
    /// The subject as a board.
    ///
    /// # Errors
    /// [`Error::Limit`] past [`Board::MAX_CELLS`], and [`Error::Unsupported`] for an exact-cover problem.
    #[inline]
    pub fn board(self) -> Result<Cow<'s, Board>> {
        match self {
            Self::Board(board) | Self::Kit(Kit { board, .. }) | Self::Case(Case { board, .. }) => {
                Ok(Cow::Borrowed(board))
            }
            Self::Open(sides) => open_board(sides).map(Cow::Owned),
            Self::Figure(figure, grid, size) => figure.board(grid, size).map(Cow::Owned),
            Self::ExactCover(_) => Err(Error::Unsupported(Misuse::Board("an exact-cover problem has no board".into()))),
        }
    }

    /// The tiles that it brings, if any.
    #[inline]
    pub(crate) fn own_tiles(self) -> Result<Option<TileSet>> {
        match self {
            Self::Kit(kit) => Ok(Some(kit.tiles.clone())),
            Self::Case(Case { tile: Some(tile), .. }) => {
                let tiles = TileSet::from_cells(Grid::Square, [(tile.cells(), Copies::ANY)], Orientations::OneSided);
                tiles.map(Some).map_err(|error| Error::Unsupported(Misuse::Tiles(error.fault.cause)))
            }
            _ => Ok(None),
        }
    }

    /// Its free cells; `u128::MAX` if it has no board.
    pub(crate) fn area(self) -> u128 {
        match self {
            Self::Open(sides) => sides.iter().fold(1, |area, &side| area.saturating_mul(side.into())),
            _ => self.board().map_or(u128::MAX, |board| board.area() as u128),
        }
    }

    /// The sides of its board, if it has one.
    pub(crate) fn sides(self) -> Option<Vec<usize>> {
        match self {
            Self::Open(sides) => Some(sides.iter().map(|&side| side.try_into().unwrap_or(usize::MAX)).collect()),
            _ => Some(self.board().ok()?.sides()),
        }
    }
}

/// The open board with two sides, or three.
fn open_board(sides: &[u64]) -> Result<Board> {
    let side = |index: usize| usize::try_from(sides[index]).unwrap_or(usize::MAX);
    match sides.len() {
        2 | 3 if sides.contains(&0) => Ok(Board::default()),
        2 => Board::open(side(0), side(1)),
        3 => Board::open(side(0).saturating_mul(side(1)), side(2))?.in_layers(side(0)),
        _ => Err(Error::Unsupported(Misuse::Board("an open board has two sides, or three".into()))),
    }
}

impl<'a> From<&'a Board> for Subject<'a> {
    fn from(board: &'a Board) -> Self {
        Self::Board(board)
    }
}

impl<'a> From<&'a Kit> for Subject<'a> {
    fn from(kit: &'a Kit) -> Self {
        Self::Kit(kit)
    }
}

impl<'a> From<&'a Case> for Subject<'a> {
    fn from(case: &'a Case) -> Self {
        if case.tile.is_some() { Self::Case(case) } else { Self::Board(&case.board) }
    }
}

impl<'a> From<&'a ExactCover> for Subject<'a> {
    fn from(problem: &'a ExactCover) -> Self {
        Self::ExactCover(problem)
    }
}
