//! What the marks of a drawn board stand for.

use super::style::Style;
use crate::board::Board;
use crate::drawing::{Sketch, has_pointers, is_pointer};
use crate::grid::Grid;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The most marks that an error offers as the cells.
const MOST_OFFERED: usize = 3;

/// How often each mark occurs in a drawing.
pub type Tally = BTreeMap<char, usize>;

#[derive(Clone)]
pub struct Legend {
    /// The marks of the free cells. If `?` is among them, it is an optional one.
    free: String,
    /// Whether these are the plain form's marks, among which a blank is seldom a blocked cell.
    pub is_plain: bool,
    /// Whether any other letter is part of a tile that is laid already.
    pub has_placed: bool,
}

impl Legend {
    /// The one legend that a drawing with these marks can have, if there is just one.
    pub fn of(tally: &Tally, style: &Style) -> Option<Self> {
        if let Some(cells) = &style.cells {
            return Some(Self::named(cells, style.has_placed));
        }
        let has_pointers = style.grid == Grid::Triangle && has_pointers(tally.keys().copied());
        let is_settled =
            |mark: char| (has_pointers && is_pointer(mark)) || (style.has_placed && mark.is_alphanumeric());
        let open = Vec::from_iter(tally.keys().copied().filter(|&mark| mark != '?' && !is_settled(mark)));
        let free = match open[..] {
            [] | [_] if has_pointers => tally.keys().copied().filter(|&mark| is_pointer(mark)).collect(),
            _ if has_pointers => return None,
            [] | ['#'] | ['.'] | ['#', '.'] => ".".to_owned(),
            [only] => only.to_string(),
            _ => return None,
        };
        let legend = Self { is_plain: free == ".", free: free + "?", has_placed: style.has_placed };
        // The boards of one file share their mark.
        style.mark.is_none_or(|mark| has_pointers || legend.mark() == Some(mark)).then_some(legend)
    }

    pub fn named(cells: &str, has_placed: bool) -> Self {
        Self { free: cells.into(), is_plain: false, has_placed }
    }

    /// The legends that a drawing with these marks might have, each with the option that picks it.
    pub fn offers(tally: &Tally, style: &Style) -> Vec<(String, Self)> {
        let mut marks = Vec::from_iter(tally.keys().copied().filter(|&mark| mark != '?'));
        marks.extend(style.mark.filter(|mark| !tally.contains_key(mark)));
        marks.sort_by_key(|&mark| (mark != '.', mark == '#', Reverse(tally.get(&mark))));
        let letters = String::from_iter(marks.iter().filter(|&&mark| mark.is_alphabetic() || is_pointer(mark)));
        let mut choices = Vec::from_iter(marks.iter().take(MOST_OFFERED).map(char::to_string));
        choices.extend((letters.chars().count() > 1).then_some(letters.clone()));
        let optional = if tally.contains_key(&'?') { "?" } else { "" };
        let offer = |cells: String| (cells_option(&cells), Self::named(&cells, style.has_placed));
        let mut offers = Vec::from_iter(choices.into_iter().map(|cells| offer(cells + optional)));
        if !letters.is_empty() && !style.has_placed {
            offers.push(("--placed, if the letters are tiles that are laid already".into(), Self::named(".?", true)));
        }
        offers
    }

    /// The mark of the cells to cover, if there is just one.
    pub fn mark(&self) -> Option<char> {
        let mut marks = self.free.chars().filter(|&mark| mark != '?');
        marks.next().filter(|_| marks.next().is_none())
    }

    pub fn is_placed(&self, mark: char) -> bool {
        self.has_placed && mark.is_alphanumeric() && !self.free.contains(mark)
    }

    /// Whether a mark is a cell of the board, covered or not.
    pub fn is_cell(&self, mark: char) -> bool {
        (mark != ' ' && self.free.contains(mark)) || self.is_placed(mark)
    }

    /// The board of `width` columns that a sketch shows; `None` past [`Board::MAX_CELLS`].
    pub fn board(&self, sketch: &Sketch, width: usize) -> Option<Board> {
        let at = |row, column| sketch.at((row, column));
        let board = Board::from_fn(sketch.height(), width, |row, column| self.is_cell(at(row, column))).ok()?;
        let mut board = board.with_optional(|row, column| at(row, column) == '?');
        if self.has_placed {
            board = board.with_placed(|row, column| Some(at(row, column)).filter(|&mark| self.is_placed(mark)));
        }
        Some(Board { layers: (sketch.layers > 1).then_some(sketch.layers), ..board })
    }
}

/// The option that names `cells`, as a shell reads it.
pub fn cells_option(cells: &str) -> String {
    format!("--cells '{}'", cells.replace('\'', r"'\''"))
}
