//! Where covers go: to the terminal, to JSON, or onto one SVG sheet.

use crate::cli::console::{Console, Printer};
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::values;
use crate::render::{self, Picture};
use crate::{Board, Cell, Colouring, Counter, Cover, Piece, Reservation};
use serde_json::json;
use std::fmt::{Arguments, Write as _};
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;

/// The most cells on one sheet.
const MAX_SHEET_CELLS: usize = 10_000_000;
/// The bytes charged for a picture until the sheet is written, and for each cell of it.
const PICTURE_BYTES: usize = 200;
const CELL_BYTES: usize = 8;
/// The same for each cell of a board, whose pieces the pictures share.
const BOARD_CELL_BYTES: usize = 500;

#[derive(clap::Args)]
pub struct OutputOptions {
    /// Write the pictures to this file as one SVG sheet
    #[arg(long, value_name = "NAME.svg", conflicts_with = "json", value_parser = values::svg_path)]
    pub output: Option<PathBuf>,
    /// Write one JSON object per line
    #[arg(long)]
    pub json: bool,
}

/// Writes cells as a JSON list. With the `rows` of a layer, each starts with its layer.
pub fn cells_json(cells: &[Cell], rows: Option<usize>, text: &mut String) {
    let mut digits = itoa::Buffer::new();
    text.push('[');
    for (index, &(row, column)) in cells.iter().enumerate() {
        text.push_str(if index == 0 { "[" } else { ",[" });
        for number in rows.map(|rows| row / rows).into_iter().chain([rows.map_or(row, |rows| row % rows)]) {
            text.push_str(digits.format(number));
            text.push(',');
        }
        text.push_str(digits.format(column));
        text.push(']');
    }
    text.push(']');
}

/// Writes the tiles of covers of one board as JSON.
pub struct TilesJson {
    /// The start of each tile's object.
    openings: Vec<String>,
    rows: Option<usize>,
    /// Each piece's object, if pieces recur in many covers.
    known: Vec<Option<String>>,
}

impl TilesJson {
    pub fn new(board: &Board, cover: &Cover, recurring_pieces: usize) -> Self {
        let openings =
            cover.tiles().tiles().iter().map(|tile| format!(r#"{{"tile":{},"cells":"#, json!(tile.name()))).collect();
        Self {
            openings,
            rows: board.layers().map(|layers| board.height() / layers),
            known: vec![None; recurring_pieces],
        }
    }

    pub fn write(&mut self, cover: &Cover, text: &mut String) {
        let write = |piece: &Piece, text: &mut String| {
            text.push_str(&self.openings[piece.tile]);
            cells_json(&piece.cells, self.rows, text);
            text.push('}');
        };
        text.push('[');
        for (position, piece) in cover.pieces().enumerate() {
            text.extend((position > 0).then_some(','));
            match self.known.get_mut(piece.id) {
                Some(Some(object)) => text.push_str(object),
                Some(unknown) => {
                    write(piece, unknown.insert(String::new()));
                    text.push_str(unknown.as_deref().unwrap_or_default());
                }
                None => write(piece, text),
            }
        }
        text.push(']');
    }
}

pub enum Exhibit {
    Cover(Cover),
    Colouring(Colouring),
}

/// The pictures of a sheet, which are held until all are there.
pub struct Sheet<'a> {
    counter: &'a Counter,
    pictures: Vec<(Arc<Board>, Exhibit)>,
    cells: usize,
    reservations: Vec<Reservation<'a>>,
}

impl<'a> Sheet<'a> {
    pub fn new(counter: &'a Counter) -> Self {
        Self { counter, pictures: Vec::new(), cells: 0, reservations: Vec::new() }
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
        let board = Arc::new(board.clone());
        exhibits
            .take(amount)
            .try_for_each(|exhibit| exhibit.map(|exhibit| self.pictures.push((board.clone(), exhibit))))?;
        Ok(())
    }

    /// Writes the sheet, if it is wanted and has a picture.
    pub fn write(&self, options: &OutputOptions) -> Outcome {
        let Some(path) = options.output.as_ref().filter(|_| !self.pictures.is_empty()) else { return Ok(()) };
        let pictures = Vec::from_iter(self.pictures.iter().map(|(board, exhibit)| match exhibit {
            Exhibit::Cover(cover) => Picture::Cover(board, cover),
            Exhibit::Colouring(colouring) => Picture::Colouring(board, self.counter.tile_set().grid(), colouring),
        }));
        let write = || {
            let mut file = BufWriter::new(std::fs::File::create(path)?);
            render::sheet(&pictures, &mut file)?;
            file.flush()
        };
        write().map_err(|error| Failure::writing(&path.display().to_string(), &error))
    }
}

/// Writes answers that have words and pictures, in the form that the options ask for.
pub struct Gallery<'a> {
    pub printer: Printer<'a>,
    options: &'a OutputOptions,
    sheet: Sheet<'a>,
    has_colour: bool,
}

impl<'a> Gallery<'a> {
    pub fn new(options: &'a OutputOptions, counter: &'a Counter, console: &'a Console) -> Self {
        Self { printer: Printer::new(console), options, sheet: Sheet::new(counter), has_colour: console.has_colour() }
    }

    /// Writes a `line`, or else some `json`.
    pub fn say(&mut self, line: Arguments, json: Arguments) {
        _ = if self.options.json { self.printer.text.write_fmt(json) } else { writeln!(self.printer.text, "{line}") };
    }

    pub fn end_object(&mut self) {
        self.printer.text += if self.options.json { "}\n" } else { "" };
    }

    pub fn draw(&mut self, board: &Board, exhibit: Exhibit) -> Outcome {
        let (text, grid) = (&mut self.printer.text, self.sheet.counter.tile_set().grid());
        match (&exhibit, self.options.json) {
            _ if self.options.output.is_some() => return self.sheet.add(board, 1, [Ok(exhibit)].into_iter()),
            (Exhibit::Cover(cover), true) => TilesJson::new(board, cover, 0).write(cover, text),
            (Exhibit::Cover(cover), false) => *text += &render::text(board, cover, self.has_colour),
            (Exhibit::Colouring(_), true) => {}
            (Exhibit::Colouring(colouring), false) => {
                *text += &render::colouring(board, grid, colouring, self.has_colour)
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Outcome {
        self.sheet.write(self.options)
    }
}
