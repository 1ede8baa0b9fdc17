//! Tries every board that a drawing could show under one legend.

use super::layouts::{Declared, Marks};
use crate::board::Board;
use crate::drawing::{Fault, Layout, Reading, Sketch, list_readings, pointing_as_drawn};
use crate::grid::{Grid, Wrap};

/// One way to read a drawing.
pub struct Candidate {
    pub layout: Layout,
    pub has_pointers: bool,
    sketch: Sketch,
    picked_by: String,
    /// Whether its edges are others than those that were drawn.
    is_reframed: bool,
}

impl Marks<'_> {
    /// The board that all candidates give; `None` past [`Board::MAX_CELLS`].
    pub fn the_only_board(&self) -> Result<Option<(Candidate, Board)>, Fault> {
        let mut boards = Vec::<(Candidate, Board)>::new();
        for candidate in self.candidates()? {
            let width = self.declared.map_or(1, |declared| declared.width).max(candidate.sketch.width());
            let Some(board) = self.legend.board(&candidate.sketch, width) else { return Ok(None) };
            if !boards.iter().any(|(_, other)| other.is_shifted(&board, self.style.grid)) {
                boards.push((candidate, board));
            }
        }
        if boards.len() > 1 {
            let reading =
                |(it, board): (Candidate, Board)| Reading { picked_by: it.picked_by, picture: board.drawing() };
            let readings = list_readings(&Vec::from_iter(boards.into_iter().map(reading)));
            return Err(Fault::new(0, "", format!("this drawing can be read in several ways; pick one{readings}")));
        }
        if boards[0].0.is_reframed && self.style.wrap != Wrap::None {
            let cause = match self.style.grid {
                Grid::Hex => "edges that are joined must be straight: start each row half a cell right of the last",
                _ => "where edges are joined, the first triangle of the first row must point up",
            };
            return Err(Fault::new(0, "", cause));
        }
        Ok(boards.pop())
    }

    /// The plausible layouts, and what else the grid lets each of them mean. There is at least one.
    fn candidates(&self) -> Result<Vec<Candidate>, Fault> {
        let mut candidates = Vec::new();
        for (layout, sketch) in self.fitting_layouts()? {
            let picked_by = match layout {
                Layout::Columns if self.legend.is_plain => self.option_for_dots(),
                _ => format!("--layout {layout}"),
            };
            let is_reframed = layout == Layout::Staggered && !has_full_row(&sketch);
            let mut candidate = Candidate { layout, has_pointers: false, sketch, picked_by, is_reframed };
            if self.style.grid == Grid::Triangle {
                self.point_as_drawn(&mut candidate)?;
            }
            let rival = self.rival_of(&candidate);
            candidates.push(candidate);
            candidates.extend(rival);
        }
        Ok(candidates)
    }

    fn point_as_drawn(&self, candidate: &mut Candidate) -> Result<(), Fault> {
        let pointed = pointing_as_drawn(&candidate.sketch, self.stack, |mark| self.legend.is_cell(mark))?;
        let Some(mut sketch) = pointed else { return Ok(()) };
        if self.declared.is_none() {
            sketch = sketch.without_indent(Grid::Triangle);
        }
        candidate.is_reframed = sketch.width() > candidate.sketch.width();
        candidate.has_pointers = true;
        candidate.sketch = sketch;
        Ok(())
    }

    /// What blanks may also stand for: on cubes the gaps between layers, and on triangles a mere indent.
    fn rival_of(&self, candidate: &Candidate) -> Option<Candidate> {
        let sketch = &candidate.sketch;
        let is_indented = || (0..sketch.height()).any(|row| sketch.at((row, 0)) == ' ');
        let (sketch, advice) = match self.style.grid {
            _ if self.style.layout.is_some() => return None,
            Grid::Cube if self.declared.is_none() => (sketch.runs_as_layers()?, "put `|` between the layers"),
            Grid::Triangle if !candidate.has_pointers && is_indented() => {
                (sketch.turned_over_if_tighter(|mark| self.legend.is_cell(mark))?, "draw it in `^` and `v`")
            }
            _ => return None,
        };
        Some(Candidate { sketch, picked_by: advice.into(), ..*candidate })
    }

    /// The plausible layouts that are no wider than declared. Bare ones lose the indent that all rows share.
    fn fitting_layouts(&self) -> Result<Vec<(Layout, Sketch)>, Fault> {
        let mut layouts = self.layouts()?;
        let Some(Declared { width, .. }) = self.declared else {
            let outdented = |(layout, sketch): (Layout, Sketch)| match layout {
                Layout::Sheet => (layout, sketch),
                _ => (layout, sketch.without_indent(self.style.grid)),
            };
            return Ok(layouts.into_iter().map(outdented).collect());
        };
        let long_row = |(layout, sketch): &(Layout, Sketch)| {
            // The grid's columns are slanted, so a staggered row may reach past as many as it has cells.
            let length = |row| if *layout == Layout::Staggered { sketch.row(row).count() } else { sketch.length(row) };
            (0..sketch.height()).find(|&row| length(row) > width).map(|row| self.length_fault(row, length(row), width))
        };
        let first_fault = long_row(&layouts[0]);
        layouts.retain(|layout| long_row(layout).is_none());
        match first_fault {
            Some(fault) if layouts.is_empty() => Err(fault),
            _ => Ok(layouts),
        }
    }
}

/// Whether some row reaches from the first column to the last.
fn has_full_row(sketch: &Sketch) -> bool {
    let width = sketch.width();
    (0..sketch.height()).any(|row| sketch.at((row, 0)) != ' ' && sketch.length(row) == width)
}
