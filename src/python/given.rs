//! What a question is about, in each form that Python gives it.

use super::board::PyBoard;
use super::convert::{input_error, is_set, points, read_error};
use super::exact_cover::PyExactCover;
use super::options::{Drawing, Options};
use super::puzzle::PyPuzzle;
use crate::{Board, Case, Counter, ExactCover, Feed, Grid, Kit, Subject};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

pub enum Given {
    Case(Case),
    Open(Vec<u64>),
    ExactCover(Arc<ExactCover>),
    Kit(Arc<Kit>),
}

impl Given {
    /// The board and the options, each of which may say something of the other.
    pub fn with_options(board: &Bound<PyAny>, keywords: &Bound<PyDict>) -> PyResult<(Self, Options)> {
        let mut options = Options::new(keywords, PyBoard::own_grid(board))?;
        let given = Self::new(board, &options)?;
        if let Self::Kit(kit) = &given {
            options.counter = options.counter.tiles(kit.tiles.clone());
        }
        Ok((given, options))
    }

    pub fn new(board: &Bound<PyAny>, options: &Options) -> PyResult<Self> {
        if let Ok(text) = board.cast::<PyString>() {
            return of_text(text.to_str()?, &options.drawing, &options.counter).map(Self::Case);
        } else if let Ok(board) = board.cast::<PyBoard>() {
            return Ok(Self::Case(board.get().case.clone()));
        } else if let Ok(problem) = board.cast::<PyExactCover>() {
            return Ok(Self::ExactCover(problem.get().0.clone()));
        } else if let Ok(puzzle) = board.cast::<PyPuzzle>() {
            if options.names_tiles {
                return Err(input_error("a puzzle has its own pieces, so the options for tiles do not apply"));
            }
            return Ok(Self::Kit(puzzle.get().kit.clone()));
        } else if let (true, Ok(sides)) = (board.is_instance_of::<PyTuple>(), board.extract::<Vec<u64>>()) {
            return Ok(Self::Open(sides));
        } else if is_set(board)? {
            return of_cells(board).map(|board| Self::Case(board.into()));
        }
        let rows = if board.hasattr("tolist")? { board.call_method0("tolist")? } else { board.clone() };
        of_rows(&rows, options).map(Self::Case)
    }

    pub fn subject(&self) -> PyResult<Subject<'_>> {
        match self {
            Self::Case(Case { tile: Some(_), .. }) => {
                Err(input_error("this is a case of BOARDCOVER2, which only `pack` takes"))
            }
            Self::Case(case) => Ok(Subject::Board(&case.board)),
            Self::Open(sides) => Ok(Subject::Open(sides)),
            Self::ExactCover(problem) => Ok(Subject::ExactCover(problem)),
            Self::Kit(kit) => Ok(Subject::Kit(kit)),
        }
    }

    pub fn into_board(self) -> PyResult<Board> {
        match self {
            Self::Case(Case { board, tile: None }) => Ok(board),
            _ => Ok(self.subject()?.board()?.into_owned()),
        }
    }

    pub fn into_case(self) -> PyResult<Case> {
        if let Self::Case(case) = self { Ok(case) } else { self.into_board().map(Case::from) }
    }

    /// What a batch takes of it. With `takes_tile`, that may be a case of BOARDCOVER2.
    pub fn into_entry(self, takes_tile: bool) -> PyResult<Entry> {
        match self {
            Self::Kit(kit) => Ok(Entry::Kit(kit)),
            _ if takes_tile => self.into_case().map(Entry::Case),
            _ => self.into_board().map(|board| Entry::Case(board.into())),
        }
    }
}

/// One board of a batch.
pub enum Entry {
    Case(Case),
    Kit(Arc<Kit>),
}

impl Entry {
    pub fn push_to(self, feed: &Feed) -> ControlFlow<()> {
        match self {
            Self::Case(case) => feed.push_case(Ok(case)),
            Self::Kit(kit) => feed.push_kit(Arc::unwrap_or_clone(kit)),
        }
    }
}

fn of_text(text: &str, drawing: &Drawing, counter: &Counter) -> PyResult<Case> {
    let mut reader = drawing.reader(text, counter);
    let first = reader.next_case().transpose().map_err(read_error)?;
    match (first, reader.next_case().transpose().map_err(read_error)?) {
        (Some(case), None) => Ok(case),
        _ => Err(input_error("expected exactly one board; `read` gives all boards of a text")),
    }
}

fn of_rows(rows: &Bound<PyAny>, options: &Options) -> PyResult<Case> {
    let Options { drawing, counter, .. } = options;
    if let Ok(lines) = rows.extract::<Vec<String>>() {
        return of_text(&text_of_lines(&lines), drawing, counter);
    } else if let Some(array) = Array::<Number>::of(rows) {
        return array.board(rows, drawing).map(Case::from);
    } else if let Some(array) = Array::<char>::of(rows) {
        let counter = if array.layers.is_some() { &Counter::new() } else { counter };
        array.check_rows()?;
        return of_text(&array.text(), drawing, counter);
    }
    Err(PyTypeError::new_err(
        "a board is text, a list of rows, an array of characters or of 0 and 1, a set of cells, or a tuple of sides",
    ))
}

/// Lines may keep their ends, as `readlines` leaves them. Single characters with line ends among them are a text.
fn text_of_lines(lines: &[String]) -> String {
    if lines.iter().all(|line| line.chars().count() == 1) && lines.iter().any(|line| line == "\n") {
        return lines.concat();
    }
    Vec::from_iter(lines.iter().map(|line| line.strip_suffix('\n').unwrap_or(line))).join("\n")
}

#[derive(Clone, Copy, FromPyObject)]
enum Number {
    Bool(bool),
    Other(f64),
}

/// Nested lists of two levels, or of three, whose layers are then stacked.
struct Array<T> {
    rows: Vec<Vec<T>>,
    layers: Option<usize>,
}

impl<T: Clone + for<'py> FromPyObjectOwned<'py>> Array<T> {
    fn of(lists: &Bound<PyAny>) -> Option<Self> {
        if let Ok(rows) = lists.extract() {
            return Some(Self { rows, layers: None });
        }
        let layers: Vec<Vec<Vec<T>>> = lists.extract().ok()?;
        let are_alike = layers.iter().all(|layer| layer.len() == layers[0].len());
        are_alike.then(|| Self { rows: layers.concat(), layers: Some(layers.len()) })
    }

    fn width(&self) -> usize {
        self.rows.first().map_or(0, Vec::len)
    }

    fn check_rows(&self) -> PyResult<()> {
        if self.rows.iter().any(|row| row.len() != self.width()) {
            return Err(input_error("the rows differ in length"));
        }
        Ok(())
    }
}

impl Array<char> {
    fn text(&self) -> String {
        let layers = self.layers.unwrap_or(1);
        let height = self.rows.len() / layers;
        let line = |row| {
            let of_layer = |layer: usize| String::from_iter(&self.rows[layer * height + row]);
            Vec::from_iter((0..layers).map(of_layer)).join("|")
        };
        text_of_lines(&Vec::from_iter((0..height).map(line)))
    }
}

impl Array<Number> {
    /// The cells are the true entries, or the ones, unless `cells` names other digits.
    fn board(&self, lists: &Bound<PyAny>, drawing: &Drawing) -> PyResult<Board> {
        self.check_rows()?;
        let has_numbers = self.rows.iter().flatten().any(|entry| matches!(entry, Number::Other(_)));
        if has_numbers && (2..=3).contains(&self.width()) && lists.get_item(0)?.is_instance_of::<PyTuple>() {
            return Err(input_error("these tuples could be cells or rows: give cells as a set, and rows as lists"));
        }
        let is_free = |entry: &Number| match (*entry, &drawing.cells) {
            (Number::Bool(is_free), _) => Ok(is_free),
            (Number::Other(digit), Some(cells)) if (0.0..10.0).contains(&digit) && digit.fract() == 0.0 => {
                Ok(cells.contains(char::from(b'0' + digit as u8)))
            }
            (Number::Other(bit @ (0.0 | 1.0)), _) => Ok(bit == 1.0),
            (Number::Other(other), _) => Err(input_error(format!(
                "an array has 1 for a cell and 0 for none, and this one has {other}; cells are given as a set"
            ))),
        };
        let free = self.rows.iter().flatten().map(is_free).collect::<PyResult<Vec<_>>>()?;
        let board = Board::from_fn(self.rows.len(), self.width(), |row, column| free[row * self.width() + column])?;
        Ok(if let Some(layers) = self.layers { board.in_layers(layers)? } else { board })
    }
}

/// Cells keep their coordinates, unless some are negative. They then move by an even amount.
fn of_cells(cells: &Bound<PyAny>) -> PyResult<Board> {
    let (points, grid) = points(cells)?;
    let along = |axis: usize| points.iter().map(move |point| i64::from(point[axis]));
    let origin = [0, 1, 2].map(|axis| along(axis).min().unwrap_or(0).min(0) & !1);
    let [layers, rows, columns] = [0, 1, 2].map(|axis| (along(axis).max().unwrap_or(-1) + 1 - origin[axis]) as usize);
    let cell = |point: &[i32; 3]| {
        let [layer, row, column] = [0, 1, 2].map(|axis| (i64::from(point[axis]) - origin[axis]) as usize);
        (layer.saturating_mul(rows).saturating_add(row), column)
    };
    let free = BTreeSet::from_iter(points.iter().map(cell));
    let board = Board::from_fn(layers.saturating_mul(rows), columns, |row, column| free.contains(&(row, column)))?;
    Ok(if grid == Grid::Cube { board.in_layers(layers)? } else { board })
}
