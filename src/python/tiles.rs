//! Tiles as lists of cells, both ways.

use super::convert::{cells, input_error, points};
use crate::tile::{Excerpt, ListedTile};
use crate::{Copies, Grid, Tile, TileReader, TileSet};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

pub type NamedCells<'py> = (String, Vec<Bound<'py, PyTuple>>);

pub fn list<'py>(python: Python<'py>, set: &TileSet) -> PyResult<Vec<NamedCells<'py>>> {
    let named_cells = |tile: &Tile| {
        let rows = (set.grid() == Grid::Cube).then(|| tile.shape().height() / tile.shape().layers());
        Ok((tile.name().into(), cells(python, tile.shape().cells(), rows)?))
    };
    set.tiles().iter().map(named_cells).collect()
}

/// Reads the cells of one tile, or a collection of tiles, or a dict of them by name.
pub fn of_cells(tiles: &Bound<PyAny>, reader: TileReader) -> PyResult<TileSet> {
    let entries = match tiles.cast::<PyDict>() {
        Ok(by_name) => by_name.items().iter().collect(),
        Err(_) => tiles.try_iter()?.collect::<PyResult<Vec<_>>>()?,
    };
    let is_one_tile = entries.first().is_some_and(|first| first.extract::<Vec<i32>>().is_ok());
    let entries = if is_one_tile { vec![PyTuple::new(tiles.py(), entries)?.into_any()] } else { entries };
    reader.listed(entries.iter().map(listed).collect::<PyResult<_>>()?).map_err(input_error)
}

/// A tile is its cells, or a heading such as `A` or `A:1` and its cells.
fn listed(entry: &Bound<PyAny>) -> PyResult<ListedTile> {
    let (heading, cells) = entry.extract().unwrap_or_else(|_| (String::new(), entry.clone()));
    let (name, copies) = Excerpt::whole(&heading, 1).split_copies().map_err(input_error)?;
    let name = (!name.text.is_empty()).then(|| name.text.into());
    Ok(ListedTile { name, points: points(&cells)?.0, copies: copies.unwrap_or(Copies::ANY) })
}
