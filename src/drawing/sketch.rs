//! A drawing with one character for each cell.

use crate::grid::{Cell, Extent, Grid, Point, cell_at, point_at};
use std::ops::Range;

/// Marks on the cells of a grid, with a blank on each cell that has none.
#[derive(Clone, PartialEq, Eq)]
pub struct Sketch {
    /// The rows of all layers.
    rows: Vec<Row>,
    pub layers: usize,
}

/// A row from its first mark to its last. A slanted drawing can have far more indent than marks.
#[derive(Clone, Default, PartialEq, Eq)]
struct Row {
    indent: usize,
    marks: Vec<char>,
}

impl Row {
    fn length(&self) -> usize {
        self.indent + self.marks.len()
    }
}

impl Sketch {
    /// The sketch whose rows have these marks, each with its column, in rising order.
    pub fn new(rows: impl Iterator<Item = impl Iterator<Item = (usize, char)>>, layers: usize) -> Self {
        let mut sketch = Self { rows: Vec::new(), layers };
        for marks in rows {
            let mut row = Row::default();
            for (column, mark) in marks {
                if row.marks.is_empty() {
                    row.indent = column;
                }
                row.marks.resize(column - row.indent, ' ');
                row.marks.push(mark);
            }
            sketch.rows.push(row);
        }
        sketch
    }

    /// The number of rows, in all layers together.
    pub fn height(&self) -> usize {
        self.rows.len()
    }

    pub fn width(&self) -> usize {
        self.rows.iter().map(Row::length).max().unwrap_or(0)
    }

    /// The columns of a row, up to its last mark.
    pub fn length(&self, row: usize) -> usize {
        self.rows[row].length()
    }

    fn extent(&self) -> Extent {
        [self.layers, self.height() / self.layers, self.width()]
    }

    pub fn at(&self, (row, column): Cell) -> char {
        self.rows.get(row).and_then(|row| row.marks.get(column.checked_sub(row.indent)?)).copied().unwrap_or(' ')
    }

    /// The marks of one row, each with its column.
    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, char)> + Clone {
        (self.rows[row].indent..).zip(self.rows[row].marks.iter().copied()).filter(|&(_, mark)| mark != ' ')
    }

    /// All marks, in reading order.
    pub fn marks(&self) -> impl Iterator<Item = (Cell, char)> + Clone {
        (0..self.height()).flat_map(|row| self.row(row).map(move |(column, mark)| ((row, column), mark)))
    }

    /// The same, with the layer of each.
    pub fn points(&self) -> impl Iterator<Item = (Point, char)> {
        let extent = self.extent();
        self.marks().map(move |(cell, mark)| (point_at(cell, extent), mark))
    }

    /// The sketch with each mark in the column that `moved` gives for its cell, or else left out.
    pub fn rearranged(&self, moved: impl Fn(Cell, char) -> Option<usize>) -> Self {
        let moved = &moved;
        let row = |row| self.row(row).filter_map(move |(column, mark)| Some((moved((row, column), mark)?, mark)));
        Self::new((0..self.height()).map(row), self.layers)
    }

    /// The sketch without the blank columns at its left, as far as that keeps `grid`.
    pub fn without_indent(self, grid: Grid) -> Self {
        let indent = (0..self.height()).filter_map(|row| self.row(row).next()).map(|(column, _)| column).min();
        match indent.unwrap_or(0) / grid.period() * grid.period() {
            0 => self,
            indent => self.rearranged(|(_, column), _| Some(column - indent)),
        }
    }

    /// The sketch with no blanks, if its rows are then equally long.
    pub fn squeezed(&self) -> Option<Self> {
        let lengths = Vec::from_iter((0..self.height()).map(|row| self.row(row).count()));
        let rows = (0..self.height()).map(|row| self.row(row).map(|(_, mark)| mark).enumerate());
        lengths.iter().all(|&length| length == lengths[0]).then(|| Self::new(rows, self.layers))
    }

    /// Whether some row has two marks that are `distance` columns apart, with none between them.
    pub fn has_neighbours(&self, distance: usize, counts: impl Fn(char) -> bool) -> bool {
        (0..self.height()).any(|row| {
            let columns = self.row(row).filter(|&(_, mark)| counts(mark)).map(|(column, _)| column);
            columns.clone().zip(columns.skip(1)).any(|(left, right)| left + distance == right)
        })
    }

    /// The runs of columns that hold marks, between those that are blank all the way down.
    pub fn runs(&self) -> Vec<Range<usize>> {
        let mut is_used = vec![false; self.width()];
        self.marks().for_each(|((_, column), _)| is_used[column] = true);
        let mut runs = Vec::<Range<usize>>::new();
        for column in (0..is_used.len()).filter(|&column| is_used[column]) {
            match runs.last_mut() {
                Some(last) if last.end == column => last.end += 1,
                _ => runs.push(column..column + 1),
            }
        }
        runs
    }

    /// The runs as layers, if there are several, and they are equally wide.
    pub fn runs_as_layers(&self) -> Option<Self> {
        let runs = self.runs();
        if self.layers > 1 || runs.len() < 2 || runs.iter().any(|run| run.len() != runs[0].len()) {
            return None;
        }
        let row_of = |run: &Range<usize>, row: usize| {
            let start = run.start;
            run.clone().map(move |column| (column - start, self.at((row, column)))).filter(|&(_, mark)| mark != ' ')
        };
        let rows = runs.iter().flat_map(|run| (0..self.height()).map(move |row| row_of(run, row)));
        Some(Self::new(rows, runs.len()))
    }

    /// Whether its cells are all in one piece.
    pub fn is_connected(&self, grid: Grid, is_cell: impl Fn(char) -> bool) -> bool {
        let extent = self.extent();
        let mut unseen = self.rearranged(|(_, column), mark| is_cell(mark).then_some(column));
        let take = |point: Point| {
            let is_inside = (0..3).all(|axis| (0..extent[axis] as i32).contains(&point[axis]));
            let Some((row, column)) = is_inside.then(|| cell_at(point, extent)) else { return false };
            let Row { indent, marks } = &mut unseen.rows[row];
            let mark = column.checked_sub(*indent).and_then(|column| marks.get_mut(column));
            mark.is_some_and(|mark| std::mem::replace(mark, ' ') != ' ')
        };
        if let Some((start, _)) = self.points().find(|&(_, mark)| is_cell(mark)) {
            grid.flood(start, take);
        }
        unseen.marks().next().is_none()
    }
}
