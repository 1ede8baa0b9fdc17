//! The pictures of `--output`, which are held until all are there.

use crate::cli::failure::{Failure, Outcome, Status};
use crate::render::{self, Picture};
use crate::{Board, Colouring, Counter, Cover, Grid, Reservation};
use std::io::{BufWriter, Write};
use std::path::Path;

/// The most cells on one sheet.
const MAX_SHEET_CELLS: usize = 10_000_000;
/// The bytes charged for a picture until the sheet is written, and for each cell of it.
const PICTURE_BYTES: usize = 200;
const CELL_BYTES: usize = 8;
/// The same for each cell of a board, whose pieces the pictures share.
const BOARD_CELL_BYTES: usize = 500;

#[derive(Clone)]
pub enum Exhibit {
    Cover(Cover),
    Colouring(Box<Board>, Grid, Colouring),
}

impl Exhibit {
    pub fn board(&self) -> &Board {
        match self {
            Self::Cover(cover) => cover.board(),
            Self::Colouring(board, ..) => board,
        }
    }

    fn picture(&self) -> Picture<'_> {
        match self {
            Self::Cover(cover) => Picture::Cover(cover.board(), cover),
            Self::Colouring(board, grid, colouring) => Picture::Colouring(board, *grid, colouring),
        }
    }
}

pub struct Sheet<'a> {
    counter: &'a Counter,
    exhibits: Vec<Exhibit>,
    cells: usize,
    reservations: Vec<Reservation<'a>>,
}

impl<'a> Sheet<'a> {
    pub fn new(counter: &'a Counter) -> Self {
        Self { counter, exhibits: Vec::new(), cells: 0, reservations: Vec::new() }
    }

    /// Adds `amount` pictures of one board.
    pub fn add(
        &mut self,
        board: &Board,
        amount: usize,
        exhibits: impl Iterator<Item = crate::Result<Exhibit>>,
    ) -> Outcome {
        let area = board.height() * board.width();
        let cells = amount.saturating_mul(area).saturating_add(self.cells);
        if cells > MAX_SHEET_CELLS {
            let cause = format!("a sheet may have {MAX_SHEET_CELLS} cells; ask for fewer covers, or for --json");
            return Err(Failure::Plain(Status::PastLimit, cause));
        }
        let bytes =
            amount.saturating_mul(PICTURE_BYTES + CELL_BYTES * area).saturating_add(BOARD_CELL_BYTES * board.area());
        self.reservations.push(self.counter.reserve(bytes as u64)?);
        self.cells = cells;
        for exhibit in exhibits.take(amount) {
            self.exhibits.push(exhibit?);
        }
        Ok(())
    }

    /// Writes the sheet, if it is wanted and has a picture.
    pub fn write(&self, path: Option<&Path>) -> Outcome {
        let Some(path) = path.filter(|_| !self.exhibits.is_empty()) else { return Ok(()) };
        let write = || {
            let mut file = BufWriter::new(std::fs::File::create(path)?);
            render::sheet(&Vec::from_iter(self.exhibits.iter().map(Exhibit::picture)), &mut file)?;
            file.flush()
        };
        write().map_err(|error| Failure::writing(&path.display().to_string(), &error))
    }
}
