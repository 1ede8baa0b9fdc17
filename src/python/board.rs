//! Boards as Python objects.

use super::convert::{cells, name_of, named, read_error};
use super::given::Given;
use super::options::Options;
use crate::render::{self, Picture};
use crate::{Case, Figure, Grid, Monitor, judge};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};

pub fn svg(picture: Picture) -> String {
    let mut bytes = Vec::new();
    render::sheet(&[picture], &mut bytes).expect("a vector takes any bytes");
    String::from_utf8(bytes).expect("SVG is text")
}

/// A board, from any of its forms. It draws itself in Jupyter.
#[pyclass(name = "Board", module = "boardcover", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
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
    #[pyo3(signature = (board, cells = None, grid = "square", *, layout = None, placed = false))]
    fn new(
        board: &Bound<PyAny>,
        cells: Option<&str>,
        grid: &str,
        layout: Option<&str>,
        placed: bool,
    ) -> PyResult<Self> {
        let grid = Self::own_grid(board).map_or_else(|| named(grid), Ok)?;
        let options = Options::new(&drawing_keywords(board.py(), cells, layout, placed)?, Some(grid))?;
        Ok(Self { case: Given::new(board, &options)?.into_case()?, grid })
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
        let layout = self.layout().map_or(String::new(), |layout| format!(", layout={layout:?}"));
        let placed = if self.case.board.has_placed() { ", placed=True" } else { "" };
        format!("Board({:?}, grid={:?}{layout}{placed})", self.text(), name_of(&self.grid))
    }

    fn _repr_svg_(&self) -> String {
        svg(Picture::Board(&self.case.board, self.grid))
    }

    fn __getnewargs_ex__<'py>(&self, python: Python<'py>) -> PyResult<((Bound<'py, PyAny>,), Bound<'py, PyDict>)> {
        // Text has no form for a board with no rows.
        let board = match self.case.board.height() * self.case.board.width() {
            0 => PyTuple::new(python, [0, 0])?.into_any(),
            _ => PyString::new(python, &self.text()).into_any(),
        };
        let keywords = drawing_keywords(python, None, self.layout(), self.case.board.has_placed())?;
        keywords.set_item("grid", name_of(&self.grid))?;
        Ok(((board,), keywords))
    }
}

impl PyBoard {
    fn text(&self) -> String {
        judge::input_with_tiles(std::slice::from_ref(&self.case))
    }

    /// The layout of its text, where that could have another.
    fn layout(&self) -> Option<&'static str> {
        (self.grid == Grid::Hex).then_some("columns")
    }
}

fn drawing_keywords<'py>(
    python: Python<'py>,
    cells: Option<&str>,
    layout: Option<&str>,
    placed: bool,
) -> PyResult<Bound<'py, PyDict>> {
    let keywords = PyDict::new(python);
    keywords.set_item("cells", cells)?;
    keywords.set_item("layout", layout)?;
    keywords.set_item("placed", placed)?;
    Ok(keywords)
}

/// All boards of a text, in any form that the command reads.
#[pyfunction]
#[pyo3(signature = (text, cells = None, grid = "square", *, layout = None, placed = false))]
pub fn read(
    python: Python,
    text: &str,
    cells: Option<&str>,
    grid: &str,
    layout: Option<&str>,
    placed: bool,
) -> PyResult<Vec<PyBoard>> {
    let grid = named(grid)?;
    let options = Options::new(&drawing_keywords(python, cells, layout, placed)?, Some(grid))?;
    let mut reader = options.drawing.reader(text, &options.counter);
    std::iter::from_fn(|| reader.next_case())
        .map(|case| Ok(PyBoard { case: case.map_err(read_error)?, grid }))
        .collect()
}

#[pyfunction]
pub fn generate(
    python: Python,
    cases: usize,
    seed: u64,
    limits: (usize, usize, usize),
    keywords: &Bound<PyDict>,
) -> PyResult<Vec<PyBoard>> {
    let (options, (height, width, free)) = (Options::new(keywords, None)?, limits);
    let boards = judge::Limits { height, width, free }.boards_for(options.counter.tile_set(), seed);
    let boards = boards.take(cases).take_while(|_| !options.watch.is_cancelled());
    options.watch.run(python, || boards.map(|board| PyBoard { case: board.into(), grid: options.grid() }).collect())
}
