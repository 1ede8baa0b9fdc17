//! The native half of the Python package. It converts, and has no logic of its own.

mod board;
mod convert;
mod cover;
mod options;
mod questions;
mod watch;

use pyo3::prelude::*;

/// Runs the command, and returns its exit code.
#[pyfunction]
fn run(python: Python, arguments: Vec<std::ffi::OsString>) -> u8 {
    python.detach(|| crate::cli::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        board::{PyBoard, PyExactCover, generate, read},
        cover::{PyCover, PyCovers, restore_cover},
        questions::{
            count, count_in_parts, count_many, explain, export, merge, pack_many, recurrence, select, series,
            solve_many, table, tiles,
        },
        run,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
