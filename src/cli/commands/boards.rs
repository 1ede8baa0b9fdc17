//! `boardcover boards`

use super::tiles;
use crate::cli::console::{Console, Printer};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::input::Given;
use crate::cli::lines::{plural, sides, sides_json};
use crate::cli::options::BoardOptions;
use crate::{Counter, Grid, Tile, render};
use serde_json::json;
use std::fmt::Write;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  boardcover boards sheet.csv --cells 1\n  boardcover boards puzzle.txt --format puzzle"
)]
pub struct Args {
    /// Write one JSON object per board
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    boards: BoardOptions,
}

impl Args {
    pub fn run(self, console: &Arc<Console>) -> Outcome {
        let counter = self.boards.counter(console)?;
        let (mut printer, mut case, mut printed) = (Printer::new(console), 0, Ok(()));
        self.boards.input.read(self.boards.reading(&counter, console), &|| (), &mut |given| {
            case += 1;
            match given.map_err(Failure::from).and_then(|given| self.describe(case, &given, &counter, console)) {
                Ok(text) => printer.text += &text,
                Err(failure) => console.fail(failure.about(format_args!("case {case}"))),
            }
            printed = printer.spill();
            if printed.is_ok() { Continue(()) } else { Break(()) }
        });
        printed.and_then(|()| printer.flush())
    }

    fn describe(&self, case: u64, given: &Given, counter: &Counter, console: &Console) -> Outcome<String> {
        let (board, counter) = (given.board(), counter.for_subject(given.subject())?);
        let grid = if board.layers().is_some() { Grid::Cube } else { counter.tile_set().grid() };
        let _reservation = counter.reserve(render::text_bytes(board, grid))?;
        let sides = sides(board);
        let pieces: &[Tile] = if let Given::Kit(kit) = given { kit.tiles.tiles() } else { &[] };
        if self.json {
            let mut keys = format!(r#""grid":"{grid}"{},"area":{}"#, sides_json(&sides), board.area());
            _ = write!(keys, r#","rows":{}"#, json!(Vec::from_iter(board.to_string().lines())));
            if !pieces.is_empty() {
                _ = write!(
                    keys,
                    r#","tiles":{}"#,
                    json!(Vec::from_iter(pieces.iter().map(|it| tiles::object(it, grid))))
                );
            }
            return Ok(format!("{{\"case\":{case},{keys}}}\n"));
        }
        let sides = Vec::from_iter(sides.iter().map(u64::to_string)).join("x");
        let mut text = format!("case {case}: {grid} grid, {sides}, {}", plural(board.area(), "cell"));
        for (cells, kind) in [(board.optional_area(), "optional"), (board.placed_cells().count(), "under tiles")] {
            text.extend((cells > 0).then(|| format!(", {cells} {kind}")));
        }
        _ = write!(text, "\n{}", render::board(board, grid));
        text.extend(pieces.iter().map(|tile| tiles::picture(tile, grid, console.has_colour())));
        Ok(text)
    }
}
