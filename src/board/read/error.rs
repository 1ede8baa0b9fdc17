//! What the reader has to say about its input.

use crate::drawing::Notation;
use std::{fmt, ops::Range};

/// How many characters an excerpt keeps on each side of the fault.
const CONTEXT: usize = 60;

/// Why boards could not be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The source failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The text is malformed.
    #[error(transparent)]
    Parse(#[from] Box<ParseError>),
    /// A board has more than [`Board::MAX_CELLS`](crate::Board::MAX_CELLS) cells. The reader goes on
    /// with the next board.
    #[error("line {line}: a board may have {} cells, and this one has more", crate::board::Board::MAX_CELLS)]
    TooLarge {
        /// The line on which the limit was passed.
        line: u64,
    },
}

impl ReadError {
    /// Whether a board was passed over for its size, and the reader goes on with the next.
    pub fn is_past_limit(&self) -> bool {
        match self {
            Self::Io(error) => error.kind() == std::io::ErrorKind::OutOfMemory,
            Self::Parse(_) => false,
            Self::TooLarge { .. } => true,
        }
    }
}

/// A fault at a known place in a text: a file of boards, or a tile spec.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseError {
    /// What is wrong.
    pub cause: String,
    /// The line, from 1.
    pub line: u64,
    /// The column in characters, from 1.
    pub column: usize,
    /// The number within the file of the board being read, from 1.
    pub case: Option<u64>,
    /// The line's text around the fault.
    pub excerpt: String,
    /// The faulty bytes of `excerpt`.
    pub span: Range<usize>,
}

impl ParseError {
    /// A fault at the bytes `span` of the line `text`.
    pub(crate) fn new(cause: String, line: u64, text: &[u8], span: Range<usize>) -> Self {
        let start = span.start.min(text.len());
        let end = span.end.clamp(start, text.len());
        let head = |bytes: &[u8]| -> String {
            String::from_utf8_lossy(&bytes[..bytes.len().min(4 * CONTEXT)]).chars().take(CONTEXT).collect()
        };
        let before = String::from_utf8_lossy(&text[..start]);
        let column = before.chars().count() + 1;
        let before: String = before.chars().skip(column.saturating_sub(CONTEXT + 1)).collect();
        let marked = head(&text[start..end]);
        let span = before.len()..before.len() + marked.len();
        Self { cause, line, column, case: None, excerpt: before + &marked + &head(&text[end..]), span }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)?;
        if let Some(case) = self.case {
            write!(f, ", case {case}")?;
        }
        write!(f, ": {}", self.cause)
    }
}

impl std::error::Error for ParseError {}

/// Text that the reader passed over, or that may have been meant otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// A title, starting at this line, stood above the first numbers.
    Title(u64),
    /// Other text, starting at this line, followed the last case.
    Trailer(u64),
    /// A Markdown fence or Excel's `sep=`, first at this line, was passed over.
    Wrapping(u64),
    /// The boards are not in the plain form, and the first such one was read in this way.
    Notation(Notation),
    /// The input declares no cases.
    NoCases,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Title(line) => write!(f, "line {line} is taken as a title"),
            Self::Trailer(line) => write!(f, "the text from line {line} on follows the last case and is ignored"),
            Self::Wrapping(line) => write!(f, "line {line} only wraps the drawing"),
            Self::Notation(notation) => notation.fmt(f),
            Self::NoCases => write!(f, "the input declares 0 cases; if it is a board of one cell, add --cells 0"),
        }
    }
}
