//! Numbers, names and errors, between Rust and Python.

use crate::grid::Point;
use crate::{Cell, Count, Error, Grid, ReadError, Report};
use clap::ValueEnum;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyInt, PyTuple};
use pyo3::{IntoPyObjectExt, import_exception};

import_exception!(boardcover.errors, InputError);
import_exception!(boardcover.errors, LimitError);
import_exception!(boardcover.errors, MemoryLimitError);
import_exception!(boardcover.errors, TimeLimitError);
import_exception!(boardcover.errors, VerificationError);

pub fn input_error(cause: impl std::fmt::Display) -> PyErr {
    InputError::new_err(cause.to_string())
}

pub fn read_error(error: ReadError) -> PyErr {
    if error.is_past_limit() { LimitError::new_err(error.to_string()) } else { input_error(error) }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Memory { .. } => MemoryLimitError::new_err(error.to_string()),
            Error::Mismatch(_) | Error::Unverified(_) => VerificationError::new_err(error.to_string()),
            Error::Deadline => TimeLimitError::new_err(error.to_string()),
            Error::Unsupported(_) => input_error(error),
            Error::Limit(_) | Error::Cancelled => LimitError::new_err(error.to_string()),
        }
    }
}

/// Goes by bytes, which takes linear time, and is not held to Python's limit on digits.
pub fn int<'py>(python: Python<'py>, count: &Count) -> PyResult<Bound<'py, PyAny>> {
    match count.to_u64() {
        Some(small) => small.into_bound_py_any(python),
        None => python
            .get_type::<PyInt>()
            .call_method1("from_bytes", (PyBytes::new(python, &count.to_le_bytes()), "little")),
    }
}

pub fn count_of(int: &Bound<PyAny>) -> PyResult<Count> {
    let bytes = int.call_method0("bit_length")?.extract::<usize>()?.div_ceil(8);
    Ok(Count::from_le_bytes(int.call_method1("to_bytes", (bytes, "little"))?.extract()?))
}

/// An int, or a list of them where covers are counted by a tile.
pub fn answer<'py>(python: Python<'py>, report: &Report) -> PyResult<Bound<'py, PyAny>> {
    match &report.counts {
        Some(counts) => {
            counts.iter().map(|count| int(python, count)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(python)
        }
        None => int(python, &report.count),
    }
}

/// Cells as tuples. With the `rows` of a layer, each starts with its layer.
pub fn cells<'py>(python: Python<'py>, cells: &[Cell], rows: Option<usize>) -> PyResult<Vec<Bound<'py, PyTuple>>> {
    let tuple = |&(row, column): &Cell| match rows {
        Some(rows) => PyTuple::new(python, [row / rows, row % rows, column]),
        None => PyTuple::new(python, [row, column]),
    };
    cells.iter().map(tuple).collect()
}

pub fn is_set(value: &Bound<PyAny>) -> PyResult<bool> {
    value.is_instance(&value.py().import("collections.abc")?.getattr("Set")?)
}

/// Cells as points, and the grid of squares or cubes that their coordinates call for.
pub fn points(cells: &Bound<PyAny>) -> PyResult<(Vec<Point>, Grid)> {
    let cells = cells.try_iter()?.map(|cell| cell?.extract()).collect::<PyResult<Vec<Vec<i32>>>>()?;
    let grid = if cells.first().is_some_and(|cell| cell.len() == 3) { Grid::Cube } else { Grid::Square };
    let point = |cell: &Vec<i32>| match (&cell[..], grid) {
        (&[row, column], Grid::Square) => Ok([0, row, column]),
        (&[layer, row, column], Grid::Cube) => Ok([layer, row, column]),
        _ => Err(input_error("cells are all (row, column), or all (layer, row, column)")),
    };
    Ok((cells.iter().map(point).collect::<PyResult<_>>()?, grid))
}

/// A number as the command would get it. A float such as `1e9+7` is taken only where no rounding can have changed it.
pub fn number_text(value: &Bound<PyAny>) -> PyResult<String> {
    const EXACT_FLOATS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    match value.cast::<PyFloat>().map(|float| float.value()) {
        Ok(float) if float >= EXACT_FLOATS => {
            Err(input_error(format!("the float {value} may have been rounded; give an int, such as 10**18 + 9")))
        }
        Ok(float) => Ok(float.to_string()),
        Err(_) => Ok(value.to_string()),
    }
}

/// The value of an option that the command takes by name.
pub fn named<T: ValueEnum>(name: &str) -> PyResult<T> {
    let names = || Vec::from_iter(T::value_variants().iter().map(name_of)).join(", ");
    T::from_str(name, true)
        .map_err(|_| input_error(format!("invalid value {name:?}; the possible values are {}", names())))
}

pub fn name_of(value: &impl ValueEnum) -> String {
    value.to_possible_value().map_or(String::new(), |value| value.get_name().into())
}
