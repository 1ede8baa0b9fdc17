//! The native half of the Python package. It converts, and has no logic of its own.

mod board;
mod convert;
mod cover;
mod exact_cover;
mod given;
mod options;
mod puzzle;
mod questions;
mod tiles;
mod watch;

use crate::cli::CountingAllocator;
use pyo3::prelude::*;
use std::alloc::System;

/// For the command that the package installs.
#[global_allocator]
static ALLOCATOR: CountingAllocator<System> = CountingAllocator(System);

/// Runs the command, and returns its exit code.
#[pyfunction]
fn run(python: Python, arguments: Vec<std::ffi::OsString>) -> u8 {
    python.detach(|| crate::cli::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        board::{PyBoard, generate, read},
        cover::{PyCover, PyCovers, restore_cover},
        exact_cover::PyExactCover,
        puzzle::{PyPuzzle, read_puzzle, read_puzzles},
        questions::{
            count, count_in_parts, count_many, explain, export, list_tiles, merge, pack_many, recurrence, select,
            series, solve_many, table,
        },
        run,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
