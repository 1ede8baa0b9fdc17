//! The options that several commands share.

use crate::cli::console::Console;
use crate::cli::failure::Outcome;
use crate::cli::input::Input;
use crate::cli::long::LongOptions;
use crate::cli::values::{self, between};
use crate::{Counter, Engine, Grid, Orientations, TileSet, Wrap};
use clap::Args;
use std::num::{NonZeroU64, NonZeroUsize};
use std::sync::Arc;

const MAX_THREADS: u64 = 1024;

#[derive(Args)]
#[command(next_help_heading = "Tiles")]
pub struct TileOptions {
    /// Names, families, drawings or @FILE, each with optional copies: L3,O4 or pentominoes:1 or '##/#.:2-5'
    /// [default: L3; on the other grids, dihex or lozenge]
    #[arg(long, value_name = "SPEC")]
    pub tiles: Option<String>,
    /// How tiles may be laid [default: free]
    #[arg(long, value_enum, ignore_case = true)]
    pub orientations: Option<Orientations>,
    /// The kind of cell [default: that of the tiles]
    #[arg(long, value_enum, ignore_case = true)]
    pub grid: Option<Grid>,
}

impl TileOptions {
    pub fn tiles(&self) -> Outcome<TileSet> {
        Ok(TileSet::from_options(self.tiles.as_deref(), self.grid, self.orientations.unwrap_or_default())?)
    }

    pub fn are_given(&self) -> bool {
        self.tiles.is_some() || self.orientations.is_some() || self.grid.is_some()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub struct RuleOptions {
    /// Join edges of the board
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    wrap: Wrap,
    /// Make every cell optional
    #[arg(long)]
    gaps: bool,
    /// Allow no four tiles to meet at a point
    #[arg(long)]
    tatami: bool,
    #[command(flatten)]
    pub tiles: TileOptions,
}

impl RuleOptions {
    pub fn counter(&self) -> Outcome<Counter> {
        Ok(Counter::new().tiles(self.tiles.tiles()?).wrap(self.wrap).gaps(self.gaps).tatami(self.tatami))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Resources")]
pub struct ResourceOptions {
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = between(1, MAX_THREADS))]
    threads: Option<usize>,
    /// The memory budget, like 200M or 4G [default: most of what is available]
    #[arg(long, value_name = "SIZE", value_parser = values::memory)]
    memory: Option<u64>,
}

impl ResourceOptions {
    pub fn apply(&self, counter: Counter, console: &Arc<Console>) -> Counter {
        let mut counter = counter.monitor(console.clone());
        if let Some(threads) = self.threads.and_then(NonZeroUsize::new) {
            counter = counter.threads(threads);
        }
        if let Some(memory) = self.memory {
            counter = counter.memory(memory);
        }
        counter
    }
}

/// The boards, their rules and the resources, for the commands that do not count.
#[derive(Args)]
pub struct BoardOptions {
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub rules: RuleOptions,
    #[command(flatten)]
    resources: ResourceOptions,
}

impl BoardOptions {
    pub fn counter(&self, console: &Arc<Console>) -> Outcome<Counter> {
        Ok(self.resources.apply(self.rules.counter()?, console))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Counting")]
pub struct CountOptions {
    /// Write one JSON object per line
    #[arg(long)]
    pub json: bool,
    /// Count modulo M, from 1 to 2^64 - 1, like 998244353, 1e9+7 or 2^61-1
    #[arg(long = "mod", value_name = "M", value_parser = values::modulus)]
    pub modulus: Option<NonZeroU64>,
    /// Count covers up to the symmetries that the board and the tiles share
    #[arg(long)]
    distinct: bool,
    /// Give the counts with 0, 1, 2, ... copies of these tiles in all, or of `all` tiles
    #[arg(long, value_name = "TILES")]
    by: Option<String>,
    /// Count again by another route, and fail unless the two agree
    #[arg(long)]
    pub verify: bool,
    /// Force a method, for comparison
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    engine: Engine,
    #[command(flatten)]
    pub rules: RuleOptions,
    #[command(flatten)]
    resources: ResourceOptions,
    #[command(flatten)]
    pub long: LongOptions,
}

impl CountOptions {
    pub fn counter(&self, console: &Arc<Console>) -> Outcome<Counter> {
        let mut counter = self.resources.apply(self.rules.counter()?, console);
        self.engine.check(counter.tile_set())?;
        if let Some(modulus) = self.modulus {
            counter = counter.modulo(modulus);
        }
        if let Some(tiles) = &self.by {
            counter = counter.by(tiles);
        }
        Ok(counter.engine(self.engine).distinct(self.distinct).verify(self.verify))
    }

    /// Names the routes, for commands whose results carry none of their own.
    pub fn note_verification(&self, console: &Console) {
        if self.verify {
            console.note("each count given was verified: by the reference, by checking a proof, or by other steps");
        }
    }
}

/// The given seed, or a fresh one that is noted so that the run can be repeated.
pub fn seed(given: Option<u64>, console: &Console) -> u64 {
    use std::hash::{BuildHasher, RandomState};
    given.unwrap_or_else(|| {
        let seed = RandomState::new().hash_one(()) % 1_000_000_000;
        console.note(format_args!("using --seed {seed}"));
        seed
    })
}
