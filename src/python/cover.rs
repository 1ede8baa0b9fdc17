//! One cover, and all covers of a board.

use super::board::{PyBoard, svg};
use super::convert::{cells, count_of, input_error, int, name_of, named};
use super::given::Given;
use super::options::Options;
use crate::cover::Catalogue;
use crate::render::{self, Picture};
use crate::{Cell, Cover, Covers, Piece, TileSet};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use std::hash::{DefaultHasher, Hash, Hasher};

type Cells<'py> = Vec<Bound<'py, PyTuple>>;

/// One cover of a board. It draws itself in Jupyter, and prints as the command draws it.
#[pyclass(name = "Cover", module = "boardcover", frozen)]
pub struct PyCover {
    pub cover: Cover,
}

/// A cover's wrap, the names and drawings of its tiles, and its pieces.
type Stored = (String, Vec<(String, String)>, Vec<(usize, Vec<Cell>)>);

#[pymethods]
impl PyCover {
    /// A list of (name, cells), in the reading order of the first cells.
    #[getter]
    fn tiles<'py>(&self, python: Python<'py>) -> PyResult<Vec<(&str, Cells<'py>)>> {
        let (tiles, rows) = (
            self.cover.tiles().tiles(),
            self.cover.board().layers().map(|layers| self.cover.board().height() / layers),
        );
        self.cover.pieces().map(|piece| Ok((tiles[piece.tile].name(), cells(python, &piece.cells, rows)?))).collect()
    }

    /// The board that it covers.
    #[getter]
    fn board(&self) -> PyBoard {
        PyBoard { case: self.cover.board().clone().into(), grid: self.cover.tiles().grid() }
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.cover.board() == other.cover.board()
            && self.cover.pieces().map(|it| &it.cells).eq(other.cover.pieces().map(|it| &it.cells))
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.cover.pieces().for_each(|piece| piece.cells.hash(&mut hasher));
        hasher.finish()
    }

    /// Nested lists in the shape of the board: for each cell the index of its tile in `tiles`, or -1.
    #[getter]
    fn array<'py>(&self, python: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let mut rows = vec![vec![-1; self.cover.board().width()]; self.cover.board().height()];
        for (piece, index) in self.cover.pieces().zip(0i64..) {
            piece.cells.iter().for_each(|&(row, column)| rows[row][column] = index);
        }
        match self.cover.board().layers() {
            Some(layers) => Vec::from_iter(rows.chunks((rows.len() / layers).max(1))).into_bound_py_any(python),
            None => rows.into_bound_py_any(python),
        }
    }

    #[pyo3(signature = (dtype = None, copy = None))]
    fn __array__<'py>(
        &self,
        python: Python<'py>,
        dtype: Option<Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if copy == Some(false) {
            return Err(input_error("the array of a cover is always a copy"));
        }
        python.import("numpy")?.call_method1("array", (self.array(python)?, dtype))
    }

    fn __str__(&self) -> String {
        render::text(self.cover.board(), &self.cover, false)
    }

    fn __repr__(&self) -> String {
        format!("<Cover of {} tiles>", self.cover.pieces().len())
    }

    fn _repr_svg_(&self) -> String {
        svg(Picture::Cover(self.cover.board(), &self.cover))
    }

    fn __reduce__<'py>(&self, python: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (PyBoard, Stored))> {
        let tiles =
            self.cover.tiles().tiles().iter().map(|tile| (tile.name().into(), tile.shape().to_string())).collect();
        let pieces = self.cover.pieces().map(|piece| (piece.tile, piece.cells.clone())).collect();
        let restore = python.import("boardcover._native")?.getattr("restore_cover")?;
        Ok((restore, (self.board(), (name_of(&self.cover.wrap()), tiles, pieces))))
    }
}

/// Unpickles a cover.
#[pyfunction]
pub fn restore_cover(board: &PyBoard, stored: Stored) -> PyResult<PyCover> {
    let ((wrap, tiles, pieces), grid, board) = (stored, board.grid, board.case.board.clone());
    if pieces
        .iter()
        .any(|(tile, cells)| *tile >= tiles.len() || cells.iter().any(|&(row, column)| !board.is_free(row, column)))
    {
        return Err(input_error("these pieces do not lie on this board"));
    }
    let (tiles, pieces) =
        (TileSet::restored(grid, &tiles), pieces.into_iter().map(|(tile, cells)| Piece { cells, tile, id: 0 }));
    let cover = Cover::whole(Catalogue::new(pieces.collect(), &board, &tiles, named(&wrap)?));
    Ok(PyCover { cover })
}

self_cell::self_cell!(
    struct Listing {
        owner: Options,
        #[not_covariant]
        dependent: Covers,
    }
);

/// The covers of a board, in batches.
#[pyclass(name = "Listing", module = "boardcover._native", frozen)]
pub struct PyCovers {
    listing: Listing,
}

impl PyCovers {
    fn gather(
        &self,
        python: Python,
        pick: impl FnOnce(&Covers) -> crate::Result<Vec<Cover>> + Send,
    ) -> PyResult<Vec<PyCover>> {
        let covers = self.listing.with_dependent(|options, covers| options.watch.run(python, || pick(covers)))??;
        Ok(covers.into_iter().map(|cover| PyCover { cover }).collect())
    }
}

#[pymethods]
impl PyCovers {
    #[new]
    fn new(python: Python, board: &Bound<PyAny>, keywords: &Bound<PyDict>) -> PyResult<Self> {
        let (given, options) = Given::with_options(board, keywords)?;
        let board = given.into_board()?;
        let listing =
            Listing::try_new(options, |it| PyResult::Ok(it.watch.run(python, || it.counter.covers(&board))??))?;
        Ok(Self { listing })
    }

    fn count<'py>(&self, python: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.listing.with_dependent(|_, covers| int(python, covers.count()))
    }

    fn starting_at(&self, python: Python, index: &Bound<PyAny>, amount: usize) -> PyResult<Vec<PyCover>> {
        let index = count_of(index)?;
        self.gather(python, |covers| covers.starting_at(&index, amount).take(amount).collect())
    }

    fn sample(&self, python: Python, amount: usize, seed: u64) -> PyResult<Vec<PyCover>> {
        self.gather(python, |covers| covers.sample(amount, seed).collect())
    }
}
