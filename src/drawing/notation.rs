//! Tells in words how a drawing was read.

use super::Layout;
use std::fmt;

/// How a drawing was read. It displays as a list, such as "`X` marks the cells, a blank is a gap".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notation {
    /// The mark of the cells, if there is just one.
    pub mark: Option<char>,
    /// Where the marks lie.
    pub layout: Layout,
    /// The number of layers.
    pub layers: usize,
    /// Whether `^` and `v` show which way triangles point.
    pub has_pointers: bool,
    /// Whether letters are tiles.
    pub has_letters: bool,
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mark {
            _ if self.has_pointers => f.write_str("triangles point as they are drawn, ")?,
            Some(mark) => write!(f, "`{mark}` marks the cells, ")?,
            None => {}
        }
        if self.has_letters {
            f.write_str("each connected group of one letter is a tile, ")?;
        }
        f.write_str(match self.layout {
            Layout::Columns => "each character is a cell or a gap",
            Layout::Squeezed => "blanks mean nothing",
            Layout::Spaced => "the cells are spaced out",
            Layout::Staggered => "the hexagons are staggered",
            Layout::Sheet => "each field is a cell or a gap",
        })?;
        if self.layers > 1 { write!(f, ", in {} layers", self.layers) } else { Ok(()) }
    }
}
