//! Hexagons that are drawn where they lie, rather than in the grid's slanted rows and columns.

use super::{Layout, Sketch};
use crate::grid::Grid;

/// The layouts that a drawing of hexagons could have, given its `columns`, and the `others` that it
/// could have on any grid.
pub fn with_staggered(
    mut others: Vec<(Layout, Sketch)>,
    columns: &Sketch,
    is_cell: impl Fn(char) -> bool + Copy,
) -> Vec<(Layout, Sketch)> {
    let between_blanks = columns.staggered(|_| true);
    let is_plain_to_see = between_blanks.is_some() && columns.has_neighbours(2, |_| true);
    let Some(staggered) = between_blanks.or_else(|| columns.staggered(is_cell)) else {
        others.extend(columns.with_half_indents().map(|sketch| (Layout::Staggered, sketch)));
        return others;
    };
    let is_whole = staggered.is_connected(Grid::Hex, is_cell);
    if is_plain_to_see || is_whole {
        others.retain(|(_, other)| !is_plain_to_see && other.is_connected(Grid::Hex, is_cell));
    }
    others.push((Layout::Staggered, staggered));
    others
}

impl Sketch {
    /// The marks that `count`, if each stands between the places of two in the row above.
    pub fn staggered(&self, counts: impl Fn(char) -> bool) -> Option<Self> {
        let slanted = |(row, column)| column + self.height() - row;
        let places = self.marks().filter(|&(_, mark)| counts(mark)).map(|(cell, _)| slanted(cell));
        let origin = places.clone().min()?;
        if places.into_iter().any(|place| (place - origin) % 2 == 1) {
            return None;
        }
        Some(self.rearranged(|cell, mark| counts(mark).then(|| (slanted(cell) - origin) / 2)))
    }

    /// Rows with no blanks between their cells, in which each blank of an indent is half a cell.
    pub fn with_half_indents(&self) -> Option<Self> {
        let indents = (0..self.height()).map(|row| Some(self.row(row).next()?.0)).collect::<Option<Vec<_>>>()?;
        let is_unbroken = |row: usize| indents[row] + self.row(row).count() == self.length(row);
        let spaced = self.rearranged(|(row, column), _| Some(2 * column - indents[row]));
        (0..self.height()).all(is_unbroken).then(|| spaced.staggered(|_| true)).flatten()
    }
}
