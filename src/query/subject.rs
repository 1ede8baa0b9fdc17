//! What a question is about.

use crate::board::{Board, Figure};
use crate::counter::Counter;
use crate::dlx::ExactCover;
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::kit::Kit;
use crate::strategy::{Choice, Chooser, open_board};
use std::borrow::Cow;

/// What a question is about.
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
    /// The figure of some size on a grid, which is built only while it is needed.
    Figure(Figure, Grid, u64),
}

impl Counter {
    /// This counter, with the subject's own tiles if it has any.
    pub(crate) fn for_subject(&self, subject: Subject) -> Cow<'_, Self> {
        match subject {
            Subject::Kit(kit) => Cow::Owned(self.clone().tiles(kit.tiles.clone())),
            _ => Cow::Borrowed(self),
        }
    }
}

impl<'s> Subject<'s> {
    /// The `chooser` must be that of [`Counter::for_subject`].
    pub(crate) fn choose<'a>(self, chooser: Chooser<'a>) -> Result<Choice<'a>> {
        match self {
            Self::Board(board) | Self::Kit(Kit { board, .. }) => chooser.board(board),
            Self::Open(sides) => chooser.open(sides),
            Self::ExactCover(problem) => chooser.exact_cover(problem),
            Self::Figure(figure, grid, size) => chooser.board(&figure.board(grid, size)?),
        }
    }

    /// The subject as a board.
    ///
    /// # Errors
    /// [`Error::Limit`] past [`Board::MAX_CELLS`], and [`Error::Unsupported`] for an exact-cover problem.
    pub fn board(self) -> Result<Cow<'s, Board>> {
        match self {
            Self::Board(board) | Self::Kit(Kit { board, .. }) => Ok(Cow::Borrowed(board)),
            Self::Open(sides) => open_board(sides).map(Cow::Owned),
            Self::Figure(figure, grid, size) => figure.board(grid, size).map(Cow::Owned),
            Self::ExactCover(_) => Err(Error::Unsupported("an exact-cover problem has no board".into())),
        }
    }

    pub(crate) fn area(self) -> u128 {
        match self {
            Self::Board(board) | Self::Kit(Kit { board, .. }) => board.area() as u128,
            Self::Open(sides) => sides.iter().fold(1, |area, &side| area.saturating_mul(side.into())),
            Self::Figure(..) => self.board().map_or(u128::MAX, |board| board.area() as u128),
            Self::ExactCover(_) => u128::MAX,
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

impl<'a> From<&'a Board> for Subject<'a> {
    fn from(board: &'a Board) -> Self {
        Self::Board(board)
    }
}
