//! `boardcover tiles`

use crate::cli::console::Console;
use crate::cli::cover_json::cells_json;
use crate::cli::failure::Outcome;
use crate::cli::lines::plural;
use crate::cli::options::{TileOptions, read_tiles};
use crate::{Copies, Grid, Tile, TileSet, render};
use serde_json::json;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  boardcover tiles\n  boardcover tiles tetrominoes --orientations one-sided")]
pub struct Args {
    /// A tile spec [default: every named tile]
    #[arg(conflicts_with = "tiles")]
    spec: Option<String>,
    /// Write one JSON object per tile
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: TileOptions,
}

impl Args {
    pub fn run(self, console: &Console) -> Outcome {
        let (spec, rule) =
            (self.spec.as_deref().or(self.options.tiles.as_deref()), self.options.orientations.unwrap_or_default());
        let families = self.options.grid.map(|grid| match grid {
            Grid::Hex => "dihex,trihexes,tetrahexes",
            Grid::Triangle => "lozenge,triamond,tetriamonds,pentiamonds",
            _ => "tricubes,tetracubes",
        });
        let (tiles, grid) = match spec.or(families.filter(|_| self.options.grid != Some(Grid::Square))) {
            Some(spec) => {
                let set = read_tiles(self.options.reader(), spec, console)?;
                let sides: &[usize] = if set.grid() == Grid::Cube { &[4; 3] } else { &[4; 2] };
                if set.depends_on_board() {
                    console.note("a family such as `squares` is all that fit the board; these fit sides of 4");
                }
                (set.for_sides(sides)?.tiles().to_vec(), set.grid())
            }
            None => (TileSet::named(rule), Grid::Square),
        };
        let entries = tiles.iter().map(|tile| {
            if self.json { format!("{}\n", object(tile, grid)) } else { picture(tile, grid, console.has_colour()) }
        });
        console.print(Vec::from_iter(entries).join(if self.json { "" } else { "\n" }))
    }
}

pub fn object(tile: &Tile, grid: Grid) -> serde_json::Value {
    let (shape, mut cells) = (tile.shape(), String::new());
    cells_json(shape.cells(), (grid == Grid::Cube).then(|| shape.height() / shape.layers()), &mut cells);
    let cells: serde_json::Value = cells.parse().expect("it was just written");
    json!({
        "tile": tile.name(), "cells": cells, "orientations": tile.orientations().len(),
        "min_copies": tile.copies().min, "max_copies": tile.copies().max,
    })
}

pub fn picture(tile: &Tile, grid: Grid, colour: bool) -> String {
    let copies = match tile.copies() {
        Copies::ANY => String::new(),
        Copies { min, max: None } => format!(", copies: {min} or more"),
        Copies { min, max: Some(max) } if min == max => format!(", copies: {min}"),
        Copies { min, max: Some(max) } => format!(", copies: {min} to {max}"),
    };
    let name = tile.name().replace(char::is_control, "\u{fffd}");
    format!(
        "{name}: {}{copies}\n{}",
        plural(tile.orientations().len(), "orientation"),
        render::shape_on(grid, tile.shape(), colour)
    )
}
