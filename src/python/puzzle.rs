//! Boards that come with their own pieces.

use super::board::PyBoard;
use super::convert::{input_error, read_error};
use super::options::Options;
use super::tiles::{NamedCells, list};
use crate::Kit;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use std::sync::Arc;

/// A board with its own pieces, as `read_puzzles` gives it.
#[pyclass(name = "Puzzle", module = "boardcover", frozen)]
pub struct PyPuzzle {
    pub kit: Arc<Kit>,
    /// The arguments of `read_puzzle` that give it again.
    source: Py<PyTuple>,
}

#[pymethods]
impl PyPuzzle {
    /// The board.
    #[getter]
    fn board(&self) -> PyBoard {
        PyBoard { case: self.kit.board.clone().into(), grid: self.kit.tiles.grid() }
    }

    /// The name and the cells of each piece.
    #[getter]
    fn tiles<'py>(&self, python: Python<'py>) -> PyResult<Vec<NamedCells<'py>>> {
        list(python, &self.kit.tiles)
    }

    fn __repr__(&self) -> String {
        format!("<Puzzle of {} cells>", self.kit.board.area())
    }

    fn __reduce__<'py>(&self, python: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Py<PyTuple>)> {
        Ok((python.import("boardcover._native")?.getattr("read_puzzle")?, self.source.clone_ref(python)))
    }
}

#[pyfunction]
pub fn read_puzzles(data: &Bound<PyAny>, format: &str, keywords: &Bound<PyDict>) -> PyResult<Vec<PyPuzzle>> {
    let (python, bytes, options) = (data.py(), data.extract::<&[u8]>()?, Options::new(keywords, None)?);
    let kits = python.detach(|| match format {
        "puzzle" => {
            Some(Kit::from_drawings(bytes, options.tile_reader, options.drawing.cells.as_deref()).map(|it| vec![it]))
        }
        "burrtools" => Some(Kit::from_burrtools(bytes, options.tile_reader, options.counter.memory_limit())),
        _ => None,
    });
    let kits = kits.ok_or_else(|| input_error("the format of a puzzle is `puzzle` or `burrtools`"))?;
    let puzzle = |(index, kit): (usize, Kit)| {
        Ok(PyPuzzle { kit: kit.into(), source: (data, format, keywords, index).into_pyobject(python)?.unbind() })
    };
    kits.map_err(read_error)?.into_iter().enumerate().map(puzzle).collect()
}

/// Unpickles a puzzle.
#[pyfunction]
pub fn read_puzzle(data: &Bound<PyAny>, format: &str, keywords: &Bound<PyDict>, index: usize) -> PyResult<PyPuzzle> {
    read_puzzles(data, format, keywords)?.into_iter().nth(index).ok_or_else(|| input_error("there is no such puzzle"))
}
