//! Triangles that are drawn pointing up and down.

use super::{Fault, Sketch, Stack};
use crate::grid::{Cell, Grid};

const UP: &str = "^△▲";
const DOWN: &str = "vV▽▼";

/// Whether a mark shows which way a triangle points.
pub fn is_pointer(mark: char) -> bool {
    UP.contains(mark) || DOWN.contains(mark)
}

/// Whether these marks draw triangles as they point. A `v` alone is a letter like any other.
pub fn has_pointers(mut marks: impl Iterator<Item = char>) -> bool {
    marks.any(|mark| is_pointer(mark) && !mark.is_alphabetic())
}

/// The sketch of `stack`, moved by a column if its cells then point as they are drawn; `None` if
/// they do not show that.
pub fn pointing_as_drawn(
    sketch: &Sketch,
    stack: &Stack,
    is_cell: impl Fn(char) -> bool,
) -> Result<Option<Sketch>, Fault> {
    let mut pointers = sketch.marks().filter(|&(_, mark)| is_cell(mark) && is_pointer(mark));
    if !has_pointers(pointers.clone().map(|(_, mark)| mark)) {
        return Ok(None);
    }
    let shift_for = |((row, column), mark): (Cell, char)| (row + column + usize::from(DOWN.contains(mark))) % 2;
    let shift = pointers.next().map_or(0, shift_for);
    if let Some(((row, _), _)) = pointers.find(|&pointer| shift_for(pointer) != shift) {
        let cause = "the triangles of this row do not point up and down in turn with their neighbours";
        return Err(Fault::new(stack.lines[row], "", cause));
    }
    Ok(Some(sketch.rearranged(|(_, column), _| Some(column + shift))))
}

impl Sketch {
    /// The sketch with each triangle pointing the other way, if they then share more sides.
    pub fn turned_over_if_tighter(&self, is_cell: impl Fn(char) -> bool) -> Option<Self> {
        // The cells that have another below them, by the way that they point.
        let mut stacked = [0usize; 2];
        for ((row, column), _) in self.marks().filter(|&(_, mark)| is_cell(mark)) {
            let phase = Grid::Triangle.phase([0, row as i32, column as i32]) as usize;
            stacked[phase] += usize::from(is_cell(self.at((row + 1, column))));
        }
        (stacked[1] > stacked[0]).then(|| self.rearranged(|(_, column), _| Some(column + 1)))
    }
}
