//! The random judge input that `generate` writes and `stress` tries.

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::options::TileOptions;
use crate::cli::values::between;
use crate::judge::Limits;
use crate::{Case, Grid, TileSet};

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Judge {
    /// Count the covers
    #[default]
    Boardcover,
    /// Pack the most copies of each case's tile
    Boardcover2,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Boards")]
pub struct TrialInput {
    /// The judge's problem
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub problem: Judge,
    /// The most rows [default: 20, or 10 for boardcover2]
    #[arg(long, value_name = "N", value_parser = between(1, 1000))]
    height: Option<usize>,
    /// The most columns [default: 20, or 10 for boardcover2]
    #[arg(long, value_name = "N", value_parser = between(1, 1000))]
    width: Option<usize>,
    /// The most free cells [default: 50, or 100 for boardcover2]
    #[arg(long, value_name = "N", value_parser = between(1, 1_000_000))]
    free: Option<usize>,
    #[command(flatten)]
    tiles: TileOptions,
}

impl TrialInput {
    pub fn limits(&self) -> Limits {
        let usual = if self.problem == Judge::Boardcover {
            Limits::default()
        } else {
            Limits { height: 10, width: 10, free: 100 }
        };
        Limits {
            height: self.height.unwrap_or(usual.height),
            width: self.width.unwrap_or(usual.width),
            free: self.free.unwrap_or(usual.free),
        }
    }

    pub fn tiles(&self, console: &Console) -> Outcome<TileSet> {
        let tiles = self.tiles.tiles(false, console)?;
        if self.problem == Judge::Boardcover2 && self.tiles.are_given() {
            return Err(Failure::usage(
                "each case of boardcover2 draws its own tile, so the options for tiles do not apply",
            ));
        } else if tiles.grid() == Grid::Cube {
            return Err(Failure::usage("the judge's boards are flat, so they take no cubes"));
        }
        Ok(tiles)
    }

    pub fn cases(&self, limits: Limits, tiles: &TileSet, seed: u64) -> Box<dyn Iterator<Item = Case>> {
        match self.problem {
            Judge::Boardcover => Box::new(limits.boards_for(tiles, seed).map(Case::from)),
            Judge::Boardcover2 => Box::new(limits.packing_cases(seed)),
        }
    }
}
