//! Exact-cover problems with no geometry.

use super::convert::read_error;
use crate::ExactCover;
use pyo3::prelude::*;
use std::sync::Arc;

/// Any exact-cover problem, from text in the format of Knuth's DLX1.
#[pyclass(name = "ExactCover", module = "boardcover", frozen)]
pub struct PyExactCover(pub Arc<ExactCover>);

/// A matrix as its text, or as its rows.
#[derive(FromPyObject)]
enum Matrix {
    Text(String),
    Rows(Vec<Vec<f64>>),
}

#[pymethods]
impl PyExactCover {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(|problem| Self(Arc::new(problem))).map_err(read_error)
    }

    /// The problem whose options are the rows of a matrix of 0 and 1, given as text or as an array.
    #[staticmethod]
    fn from_matrix(matrix: &Bound<PyAny>) -> PyResult<Self> {
        let matrix = if matrix.hasattr("tolist")? { matrix.call_method0("tolist")? } else { matrix.clone() };
        let line = |row: &Vec<f64>| Vec::from_iter(row.iter().map(f64::to_string)).join(" ") + "\n";
        let text = match matrix.extract()? {
            Matrix::Text(text) => text,
            Matrix::Rows(rows) => rows.iter().map(line).collect(),
        };
        ExactCover::from_matrix(text.as_bytes()).map(|problem| Self(Arc::new(problem))).map_err(read_error)
    }

    fn __str__(&self, python: Python) -> String {
        python.detach(|| self.0.to_string())
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }
}
