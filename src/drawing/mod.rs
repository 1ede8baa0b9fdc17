//! Drawings in text, as boards and tiles share them.
//!
//! ```text
//! lines → Stack (the rows of each layer) → a Sketch for each Layout that they could have
//! ```
//!
//! Nothing is guessed. A reader lists every [`Reading`] that is plausible, and goes on only if they
//! all mean the same. Otherwise its error draws each one, beside what would pick it.

mod hexagons;
mod layout;
mod notation;
mod reading;
mod sketch;
mod stack;
mod triangles;

pub use hexagons::with_staggered;
pub use layout::{Layout, Sheet};
pub use notation::Notation;
pub use reading::{Reading, excerpt, list_readings};
pub use sketch::Sketch;
pub use stack::Stack;
pub use triangles::{has_pointers, is_pointer, pointing_as_drawn};

use std::ops::Range;

/// What is wrong with a drawing, before it is known where in a file that stands.
pub struct Fault {
    /// The index of the line among those of the drawing.
    pub line: usize,
    pub place: Place,
    pub cause: String,
}

/// The part of a line that is at fault.
pub enum Place {
    /// The first of this text, or the whole line if it is empty.
    Text(String),
    /// All that follows so many marks.
    After(usize),
}

impl Fault {
    pub fn new(line: usize, text: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { line, place: Place::Text(text.into()), cause: cause.into() }
    }

    /// The faulty bytes of its `line`.
    pub fn span(&self, line: &str) -> Range<usize> {
        let end = line.trim_end().len();
        match &self.place {
            Place::Text(text) => line.find(text).filter(|_| !text.is_empty()).map_or(0..end, |at| at..at + text.len()),
            Place::After(count) => {
                let mut marks = line.char_indices().filter(|&(_, mark)| !is_blank(mark) && !",;".contains(mark));
                marks.nth(*count).map_or(end, |(at, _)| at)..end
            }
        }
    }
}

/// Whether a character is mere spacing. A byte-order mark inside a text comes from joining files.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || has_no_width(character)
}

fn has_no_width(character: char) -> bool {
    matches!(character, '\u{feff}' | '\u{200b}')
}

/// The characters of a line that are no blanks, each with its column.
pub fn marks(line: &str) -> impl Iterator<Item = (usize, char)> + Clone {
    line.chars().filter(|&it| !has_no_width(it)).enumerate().filter(|&(_, mark)| !is_blank(mark))
}

/// Whether a line only wraps the content: a Markdown fence, or the `sep=;` that Excel reads.
#[inline]
pub fn is_wrapping(line: &[u8]) -> bool {
    line.starts_with(b"```") || matches!(line, b"sep=," | b"sep=;" | b"sep=\t")
}
