//! What is known of how a file draws its boards: from the user, and from its boards so far.

use crate::drawing::{Layout, Notation, marks};
use crate::grid::{Grid, Wrap};

#[derive(Default)]
pub struct Style {
    /// The characters that the user named as the cells.
    pub cells: Option<String>,
    /// The layout that the user named.
    pub layout: Option<Layout>,
    pub grid: Grid,
    pub wrap: Wrap,
    /// Whether letters are tiles that are laid already.
    pub has_placed: bool,
    /// The mark of a free cell, once a board has shown it.
    pub mark: Option<char>,
    /// Every mark seen so far.
    pub seen: Vec<char>,
    /// Whether some drawing has had two marks with no blank between them.
    pub marks_touch: bool,
    /// How the first board was read that is not in the plain form.
    pub notation: Option<Notation>,
}

impl Style {
    pub fn named_cells(&self) -> &str {
        self.cells.as_deref().unwrap_or("")
    }

    /// Whether rows of `.` and `#` mean what they do in the plain form.
    #[inline]
    pub fn takes_plain_rows(&self) -> bool {
        self.cells.is_none() && self.layout.is_none() && self.mark.is_none_or(|mark| mark == '.')
    }

    /// Whether a line is made of marks that the boards so far have used.
    pub fn is_like_a_row(&self, line: &[u8]) -> bool {
        let is_known = |mark| self.seen.contains(&mark) || ".#?,;".contains(mark) || self.named_cells().contains(mark);
        marks(&String::from_utf8_lossy(line)).all(|(_, mark)| is_known(mark))
    }
}
