//! Files that hold a board together with its pieces.

mod burrtools;
mod drawn;

use crate::board::{Board, ParseError, ReadError};
use crate::tile::TileSet;

/// A board with tiles of its own, which take the place of a [`Counter`](crate::Counter)'s.
///
/// ```
/// use boardcover::{Counter, Kit, Subject, TileReader};
///
/// let kit = Kit::from_drawings("XXX\nXXX\n\nXX\nX\n\nXX\n X".as_bytes(), TileReader::new(), None)?;
/// assert_eq!(Counter::new().report_on(Subject::Kit(&kit))?.count, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Kit {
    /// The board.
    pub board: Board,
    /// Its pieces.
    pub tiles: TileSet,
    /// How its file was read, where the format leaves a choice.
    pub note: Option<String>,
}

/// A fault of a whole line, which is given by its number and its text.
fn fault(cause: impl Into<String>, line: u64, text: &str) -> ReadError {
    Box::new(ParseError::new(cause.into(), line, text.as_bytes(), 0..text.len())).into()
}
