//! Boards, in each form that Python gives them.

use super::convert::{cells, input_error, name_of, named};
use super::options::Options;
use crate::render::{self, Picture};
use crate::{Board, Case, Error, ExactCover, Figure, Grid, ReadError, Reader, Subject, judge};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFrozenSet, PySet, PyString, PyTuple};
use std::collections::BTreeSet;
use std::sync::Arc;

/// What a question is about, owned.
pub enum Given {
    Case(Case),
    Open(Vec<u64>),
    ExactCover(Arc<ExactCover>),
}

fn read_error(error: ReadError) -> PyErr {
    if let ReadError::TooLarge { .. } = error { Error::Limit(error.to_string()).into() } else { input_error(error) }
}

fn reader<'a>(text: &'a str, cells: Option<&str>, grid: Grid) -> Reader<&'a [u8]> {
    let reader = Reader::new(text.as_bytes()).grid(grid);
    if let Some(cells) = cells { reader.cells(cells) } else { reader }
}

impl Given {
    /// The board and the options, each of which may say something of the other.
    pub fn with_options(board: &Bound<PyAny>, keywords: &Bound<PyDict>) -> PyResult<(Self, Options)> {
        let options = Options::new(keywords, PyBoard::own_grid(board))?;
        Ok((Self::new(board, options.cells.as_deref(), options.grid())?, options))
    }

    pub fn new(board: &Bound<PyAny>, cells: Option<&str>, grid: Grid) -> PyResult<Self> {
        let of_text = |text: &str| {
            let mut reader = reader(text, cells, grid);
            match (
                reader.next_case().transpose().map_err(read_error)?,
                reader.next_case().transpose().map_err(read_error)?,
            ) {
                (Some(case), None) => Ok(Self::Case(case)),
                _ => Err(input_error("expected exactly one board; `read` gives all boards of a text")),
            }
        };
        if let Ok(text) = board.cast::<PyString>() {
            return of_text(text.to_str()?);
        } else if let Ok(board) = board.cast::<PyBoard>() {
            return Ok(Self::Case(board.get().case.clone()));
        } else if let Ok(problem) = board.cast::<PyExactCover>() {
            return Ok(Self::ExactCover(problem.get().0.clone()));
        } else if board.is_instance_of::<PySet>() || board.is_instance_of::<PyFrozenSet>() {
            return of_cells(board.try_iter()?.map(|cell| cell?.extract()).collect::<PyResult<_>>()?)
                .map(|it| Self::Case(it.into()));
        } else if let (true, Ok(sides)) = (board.is_instance_of::<PyTuple>(), board.extract::<Vec<u64>>()) {
            return Ok(Self::Open(sides));
        }
        let rows = if board.hasattr("tolist")? { board.call_method0("tolist")? } else { board.clone() };
        if let Ok(rows) = rows.extract::<Vec<String>>() {
            of_text(&rows.join("\n"))
        } else if let Ok(rows) = rows.extract::<Vec<Vec<bool>>>() {
            Ok(Self::Case(of_rows(&rows)?.into()))
        } else if let Ok(layers) = rows.extract::<Vec<Vec<Vec<bool>>>>()
            && layers.iter().all(|it| it.len() == layers[0].len())
        {
            Ok(Self::Case(of_rows(&layers.concat())?.in_layers(layers.len())?.into()))
        } else {
            Err(PyTypeError::new_err(
                "a board is text, a list of rows, an array of booleans, a set of cells, or a tuple of sides",
            ))
        }
    }

    pub fn subject(&self) -> PyResult<Subject<'_>> {
        match self {
            Self::Case(Case { tile: Some(_), .. }) => {
                Err(input_error("this is a case of BOARDCOVER2, which only `pack` takes"))
            }
            Self::Case(case) => Ok(Subject::Board(&case.board)),
            Self::Open(sides) => Ok(Subject::Open(sides)),
            Self::ExactCover(problem) => Ok(Subject::ExactCover(problem)),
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
}

fn of_rows(rows: &[Vec<bool>]) -> PyResult<Board> {
    let width = rows.first().map_or(0, Vec::len);
    if rows.iter().any(|row| row.len() != width) {
        return Err(input_error("the rows differ in length"));
    }
    Ok(Board::from_fn(rows.len(), width, |row, column| rows[row][column])?)
}

/// Cells keep their coordinates, unless some are negative. They then move by an even amount.
fn of_cells(cells: BTreeSet<Vec<i32>>) -> PyResult<Board> {
    let axes = cells.first().map_or(2, Vec::len);
    if !(2..=3).contains(&axes) || cells.iter().any(|cell| cell.len() != axes) {
        return Err(input_error("cells are all (row, column), or all (layer, row, column)"));
    }
    let along =
        |axis: usize| cells.iter().map(move |cell| i64::from(if axis + axes < 3 { 0 } else { cell[axis + axes - 3] }));
    let origin = [0, 1, 2].map(|axis| along(axis).min().unwrap_or(0).min(0) & !1);
    let [layers, rows, columns] = [0, 1, 2].map(|axis| (along(axis).max().unwrap_or(-1) + 1 - origin[axis]) as usize);
    let places = along(0).zip(along(1)).zip(along(2));
    let free = BTreeSet::from_iter(
        places
            .map(|((a, b), c)| ((a - origin[0]) as usize * rows + (b - origin[1]) as usize, (c - origin[2]) as usize)),
    );
    let board = Board::from_fn(layers.saturating_mul(rows), columns, |row, column| free.contains(&(row, column)))?;
    Ok(if axes == 3 { board.in_layers(layers)? } else { board })
}

pub fn svg(picture: Picture) -> String {
    let mut bytes = Vec::new();
    render::sheet(&[picture], &mut bytes).expect("a vector takes any bytes");
    String::from_utf8(bytes).expect("SVG is text")
}

/// A board, from any of its forms. It draws itself in Jupyter.
#[pyclass(name = "Board", module = "boardcover", frozen, eq)]
#[derive(PartialEq)]
pub struct PyBoard {
    pub case: Case,
    pub grid: Grid,
}

impl PyBoard {
    /// The grid of a `Board` that is not of squares.
    pub fn own_grid(board: &Bound<PyAny>) -> Option<Grid> {
        board.cast::<Self>().ok().map(|board| board.get().grid).filter(|&grid| grid != Grid::Square)
    }
}

#[pymethods]
impl PyBoard {
    #[new]
    #[pyo3(signature = (board, cells = None, grid = "square"))]
    fn new(board: &Bound<PyAny>, cells: Option<&str>, grid: &str) -> PyResult<Self> {
        let grid = Self::own_grid(board).map_or_else(|| named(grid), Ok)?;
        Ok(Self { case: Given::new(board, cells, grid)?.into_case()?, grid })
    }

    /// The named board of size `n`, as `--shape` gives it.
    #[staticmethod]
    #[pyo3(signature = (name, n, grid = "square"))]
    fn shape(name: &str, n: u64, grid: &str) -> PyResult<Self> {
        let grid = named(grid)?;
        Ok(Self { case: named::<Figure>(name)?.board(grid, n)?.into(), grid })
    }

    /// Its height and width, after the number of its layers if it has any.
    #[getter]
    fn sides<'py>(&self, python: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(python, self.case.board.sides())
    }

    /// Its free cells, in reading order.
    #[getter]
    fn cells<'py>(&self, python: Python<'py>) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        let board = &self.case.board;
        cells(python, &Vec::from_iter(board.cells()), board.layers().map(|layers| board.height() / layers))
    }

    fn __str__(&self) -> String {
        self.case.board.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Board({:?}, grid={:?})", self.text(), name_of(&self.grid))
    }

    fn _repr_svg_(&self) -> String {
        svg(Picture::Board(&self.case.board, self.grid))
    }

    fn __getnewargs__<'py>(&self, python: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Option<String>, String)> {
        // Text has no form for a board with no rows.
        let board = match self.case.board.height() * self.case.board.width() {
            0 => PyTuple::new(python, [0, 0])?.into_any(),
            _ => PyString::new(python, &self.text()).into_any(),
        };
        Ok((board, None, name_of(&self.grid)))
    }
}

impl PyBoard {
    fn text(&self) -> String {
        judge::input_with_tiles(std::slice::from_ref(&self.case))
    }
}

/// Any exact-cover problem, from text in the format of Knuth's DLX1.
#[pyclass(name = "ExactCover", module = "boardcover", frozen)]
pub struct PyExactCover(pub Arc<ExactCover>);

#[pymethods]
impl PyExactCover {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(|problem| Self(Arc::new(problem))).map_err(read_error)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }
}

/// All boards of a text, in any form that the command reads.
#[pyfunction]
#[pyo3(signature = (text, cells = None, grid = "square"))]
pub fn read(text: &str, cells: Option<&str>, grid: &str) -> PyResult<Vec<PyBoard>> {
    let grid = named(grid)?;
    let mut reader = reader(text, cells, grid);
    std::iter::from_fn(|| reader.next_case())
        .map(|case| Ok(PyBoard { case: case.map_err(read_error)?, grid }))
        .collect()
}

#[pyfunction]
pub fn generate(
    cases: usize,
    seed: u64,
    limits: (usize, usize, usize),
    keywords: &Bound<PyDict>,
) -> PyResult<Vec<PyBoard>> {
    let (options, (height, width, free)) = (Options::new(keywords, None)?, limits);
    let boards = judge::Limits { height, width, free }.boards_for(options.counter.tile_set(), seed);
    Ok(boards.take(cases).map(|board| PyBoard { case: board.into(), grid: options.grid() }).collect())
}
