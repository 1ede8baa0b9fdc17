//! The options that several commands share.

use crate::cli::console::Console;
use crate::cli::failure::Outcome;
use crate::cli::input::{Input, Reading};
use crate::cli::long::LongOptions;
use crate::cli::source::on_disk;
use crate::cli::values::{self, between};
use crate::{Counter, Engine, Grid, Orientations, TileReader, TileSet, Wrap};
use clap::Args;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::Path;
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
    /// Allow a tile that falls apart, in a file or on triangles
    #[arg(long)]
    disconnected: bool,
}

impl TileOptions {
    pub fn reader(&self) -> TileReader {
        let reader =
            TileReader::new().orientations(self.orientations.unwrap_or_default()).disconnected(self.disconnected);
        self.grid.map_or(reader, |grid| reader.grid(grid))
    }

    /// The tiles, for boards that may be known to have layers.
    pub fn tiles(&self, has_layers: bool, console: &Console) -> Outcome<TileSet> {
        let reader = if has_layers && self.grid.is_none() { self.reader().grid(Grid::Cube) } else { self.reader() };
        self.tiles.as_deref().map_or_else(|| Ok(reader.usual()), |spec| read_tiles(reader, spec, console))
    }

    pub fn are_given(&self) -> bool {
        self.tiles.is_some() || self.orientations.is_some() || self.grid.is_some() || self.disconnected
    }

    /// Whether the spec takes its tiles from the file at `path`.
    pub fn names_file(&self, path: &Path) -> bool {
        let is_it = |named: &str| {
            Path::new(named).canonicalize().is_ok_and(|it| on_disk(path).canonicalize().is_ok_and(|path| path == it))
        };
        self.tiles.as_deref().is_some_and(|spec| TileReader::paths(spec).into_iter().any(is_it))
    }
}

/// Parses a spec, and notes how its files were read.
pub fn read_tiles(reader: TileReader, spec: &str, console: &Console) -> Outcome<TileSet> {
    let tiles = reader.spec(spec)?;
    tiles.notes().iter().for_each(|note| console.note(note));
    Ok(tiles)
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
    pub fn counter(&self, has_layers: bool, console: &Console) -> Outcome<Counter> {
        Ok(Counter::new()
            .tiles(self.tiles.tiles(has_layers, console)?)
            .wrap(self.wrap)
            .gaps(self.gaps)
            .tatami(self.tatami))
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
        counter.budget.cover_process();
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
        Ok(self.resources.apply(self.rules.counter(self.input.has_layers(), console)?, console))
    }

    pub fn reading<'a>(&'a self, counter: &'a Counter, console: &'a Console) -> Reading<'a> {
        Reading { console, counter, tiles: &self.rules.tiles, takes_tiles: false }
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
    /// Say within a second which route would count
    #[arg(long, conflicts_with_all = ["verify", "part", "checkpoint"])]
    pub explain: bool,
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
    pub fn counter(&self, has_layers: bool, console: &Arc<Console>) -> Outcome<Counter> {
        let mut counter = self.resources.apply(self.rules.counter(has_layers, console)?, console);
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
