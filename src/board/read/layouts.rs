//! The layouts that the drawing of a board could have.

use super::legend::{Legend, cells_option};
use super::style::Style;
use crate::drawing::{Fault, Layout, Place, Sheet, Sketch, Stack, with_staggered};
use crate::grid::Grid;

/// The width that a line of sizes declares.
#[derive(Clone, Copy)]
pub struct Declared {
    pub width: usize,
    pub line: u64,
}

/// A drawing, with what is known of it before its layout is.
pub struct Marks<'a> {
    pub stack: &'a Stack,
    pub sheet: Option<&'a Sheet>,
    /// The marks as they stand: in their fields if this is a sheet, and otherwise in their columns.
    pub columns: &'a Sketch,
    pub declared: Option<Declared>,
    /// The number of the drawing's first line.
    pub first_line: u64,
    pub legend: &'a Legend,
    pub style: &'a Style,
}

impl Marks<'_> {
    /// Every plausible layout, the likeliest first.
    pub fn layouts(&self) -> Result<Vec<(Layout, Sketch)>, Fault> {
        if let Some(layout) = self.style.layout {
            return Ok(vec![(layout, self.laid_out(layout)?)]);
        }
        let on_any_grid = self.layouts_on_any_grid();
        if self.style.grid != Grid::Hex {
            return on_any_grid;
        }
        let is_cell = |mark| self.legend.is_cell(mark);
        let is_staggered = self.columns.staggered(|_| true).is_some() && self.columns.has_neighbours(2, |_| true);
        match on_any_grid {
            _ if is_staggered => Ok(with_staggered(Vec::new(), self.columns, is_cell)),
            // The plain form says where each cell is. `Reader::check_stagger` looks at it once more.
            Ok(layouts) if self.legend.is_plain && (self.declared.is_some() || !self.has_blanks()) => Ok(layouts),
            layouts => Ok(with_staggered(layouts?, self.columns, is_cell)),
        }
    }

    fn has_blanks(&self) -> bool {
        (0..self.columns.height()).any(|row| self.columns.row(row).count() < self.columns.length(row))
    }

    /// The layout that the user named.
    fn laid_out(&self, layout: Layout) -> Result<Sketch, Fault> {
        let misfit = || Fault::new(0, "", format!("this drawing does not have the layout `{layout}`"));
        let is_cell = |mark| self.legend.is_cell(mark);
        match layout {
            Layout::Columns if self.sheet.is_none() => self.as_they_stand(),
            Layout::Sheet if self.sheet.is_some() => self.as_they_stand(),
            Layout::Squeezed => self.columns.squeezed().ok_or_else(|| self.wrong_length()),
            Layout::Spaced => self.columns.pitch().map(|pitch| self.columns.unspaced(pitch)).ok_or_else(misfit),
            Layout::Staggered if self.style.grid == Grid::Hex => {
                let staggered = self.columns.staggered(|_| true).or_else(|| self.columns.staggered(is_cell));
                staggered.or_else(|| self.columns.with_half_indents()).ok_or_else(misfit)
            }
            _ => Err(misfit()),
        }
    }

    fn as_they_stand(&self) -> Result<Sketch, Fault> {
        if self.sheet.is_none() {
            self.stack.check_tabs("draw with blanks, or put one cell in each field")?;
        }
        Ok(self.columns.clone())
    }

    fn layouts_on_any_grid(&self) -> Result<Vec<(Layout, Sketch)>, Fault> {
        let (columns, is_plain) = (self.columns, self.legend.is_plain);
        let squeezed =
            columns.squeezed().filter(|it| self.declared.is_none_or(|declared| it.width() == declared.width));
        if let Some(sheet) = self.sheet {
            return match (squeezed, self.declared) {
                (Some(squeezed), Some(_)) => Ok(vec![(Layout::Sheet, squeezed)]),
                (None, _) if is_plain && sheet.ragged_row.is_some() => Err(self.wrong_length()),
                _ => Ok(vec![(Layout::Sheet, columns.clone())]),
            };
        }
        let mut layouts = Vec::new();
        match squeezed {
            Some(squeezed) if squeezed == *columns => return Ok(vec![(Layout::Columns, squeezed)]),
            Some(squeezed) if self.declared.is_some() => return Ok(vec![(Layout::Squeezed, squeezed)]),
            None if is_plain => return Err(self.wrong_length()),
            Some(squeezed) if is_plain => layouts.push((Layout::Squeezed, squeezed)),
            _ => {}
        }
        let pitch = columns.pitch();
        layouts.splice(0..0, pitch.map(|pitch| (Layout::Spaced, columns.unspaced(pitch))));
        let is_surely_spaced = pitch.is_some_and(|pitch| {
            let fills_width = self.declared.is_some_and(|declared| columns.width() == declared.width);
            let marks_its_gaps = columns.marks().any(|(_, mark)| !self.legend.is_cell(mark));
            is_plain || marks_its_gaps || (pitch == 2 && !self.style.marks_touch && !fills_width)
        });
        match self.as_they_stand() {
            _ if is_surely_spaced => {}
            Ok(sketch) => layouts.push((Layout::Columns, sketch)),
            Err(fault) if layouts.is_empty() => return Err(fault),
            Err(_) => {}
        }
        Ok(layouts)
    }

    /// The fault of the first row that has another number of marks than it should.
    fn wrong_length(&self) -> Fault {
        let cells = |row| self.columns.row(row).count();
        let width = self.declared.map_or(cells(0), |declared| declared.width);
        let row = (0..self.columns.height()).find(|&row| cells(row) != width).unwrap_or(0);
        self.length_fault(row, cells(row), width)
    }

    pub fn length_fault(&self, row: usize, cells: usize, width: usize) -> Fault {
        let source = match self.declared {
            Some(declared) => format!("line {} declares", declared.line),
            None => format!("line {} has", self.first_line),
        };
        let length = if cells < width { "short" } else { "long" };
        let mut cause = format!("this row is too {length}: it has {cells} cells, but {source} {width}");
        if self.columns.marks().all(|(_, mark)| mark == '#') && self.legend.is_plain {
            cause += &format!("; if `#` marks the cells, add {}", cells_option("#"));
        } else if self.legend.is_plain && (self.declared.is_none() || cells < width) {
            cause += &format!("; if blank and missing cells are blocked, add {}", self.option_for_dots());
        }
        Fault { line: self.stack.lines[row], place: Place::After(width), cause }
    }

    /// The option under which blanks among dots are blocked cells.
    pub fn option_for_dots(&self) -> String {
        cells_option(if self.columns.marks().any(|(_, mark)| mark == '?') { ".?" } else { "." })
    }
}
