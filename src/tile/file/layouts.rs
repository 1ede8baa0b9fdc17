//! The layouts that the drawing of some tiles could have.

use super::blocks::Drawing;
use super::heading::Heading;
use crate::drawing::{Fault, Layout, Sketch, Stack, with_staggered};
use crate::grid::Grid;

pub fn is_cell(mark: char) -> bool {
    mark != '.' && mark != ' '
}

impl Drawing<'_> {
    /// Its rows in layers. One line with `/` between its rows is a whole drawing.
    pub fn stack(&self) -> Result<Stack, Fault> {
        match self.lines[..] {
            [line] if line.text.contains('/') => {
                let layers = Vec::from_iter(line.text.split('|').map(|layer| Vec::from_iter(layer.split('/'))));
                let height = layers.iter().map(Vec::len).fold(1, usize::max);
                let rows = layers.iter().flat_map(|rows| (0..height).map(|row| rows.get(row).copied().unwrap_or("")));
                let rows = Vec::from_iter(rows.map(|row| row.trim().to_owned()));
                Ok(Stack { lines: vec![0; rows.len()], rows, layers: layers.len() })
            }
            _ => Stack::in_layers(&Vec::from_iter(self.lines.iter().map(|line| line.line.to_owned()))),
        }
    }

    /// Every plausible layout of its `stack`. `marks_touch` if they do anywhere in its file.
    pub fn layouts(&self, stack: &Stack, grid: Grid, marks_touch: bool) -> Result<Vec<(Layout, Sketch)>, Fault> {
        let sheet = stack.sheet("")?.map(|sheet| sheet.sketch);
        let columns = sheet.clone().unwrap_or_else(|| stack.columns());
        let layouts = match sheet {
            Some(sheet) => Ok(vec![(Layout::Sheet, sheet)]),
            None => self.layouts_on_any_grid(stack, &columns, marks_touch),
        };
        match layouts {
            _ if grid != Grid::Hex => layouts,
            Err(_) if columns.staggered(|_| true).is_some() => Ok(with_staggered(Vec::new(), &columns, is_cell)),
            layouts => Ok(with_staggered(layouts?, &columns, is_cell)),
        }
    }

    fn layouts_on_any_grid(
        &self,
        stack: &Stack,
        columns: &Sketch,
        marks_touch: bool,
    ) -> Result<Vec<(Layout, Sketch)>, Fault> {
        let has_dots = columns.marks().any(|(_, mark)| mark == '.');
        let is_unbroken = |row: &String| !row.trim().contains(char::is_whitespace);
        // Where full rows have `.` for their gaps, an indent means nothing.
        if let Some(squeezed) = columns.squeezed().filter(|_| has_dots && stack.rows.iter().all(is_unbroken)) {
            let layout = if squeezed == *columns { Layout::Columns } else { Layout::Squeezed };
            return Ok(vec![(layout, squeezed)]);
        }
        stack.check_tabs("write `.` for each gap")?;
        let as_they_stand = (Layout::Columns, columns.clone());
        let names_each_column = Heading(self.heading).parts(columns.runs().len());
        let is_sparse = !columns.has_neighbours(1, |_| true) && columns.has_neighbours(2, |_| true);
        Ok(match (columns.pitch(), names_each_column) {
            (_, Some((_, true))) => vec![as_they_stand],
            (Some(pitch), _) if has_dots => vec![(Layout::Spaced, columns.unspaced(pitch))],
            (Some(2), _) if marks_touch => vec![(Layout::Spaced, columns.unspaced(2)), as_they_stand],
            (Some(2), _) => vec![(Layout::Spaced, columns.unspaced(2))],
            (None, None) if is_sparse => {
                let cause = "the blanks between these marks are uneven, so they might be gaps or mean nothing: \
                             write `.` for each gap, and no blank";
                return Err(Fault::new(0, "", cause));
            }
            _ => vec![as_they_stand],
        })
    }
}
