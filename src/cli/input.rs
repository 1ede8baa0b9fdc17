//! Boards from files, standard input, `--rect` and `--shape`.

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::values::{self, Sides};
use crate::{Case, Error, ExactCover, Feed, Figure, Grid, ReadError, Reader, Subject};
use std::fs::File;
use std::io::{self, Read};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "Boards")]
pub struct Input {
    /// Files of boards; none, or `-`, is standard input
    #[arg(value_name = "FILE", conflicts_with_all = ["rect", "shape"])]
    pub files: Vec<PathBuf>,
    /// Take an open board instead: HEIGHTxWIDTH, or LAYERSxHEIGHTxWIDTH for cubes
    #[arg(long, value_name = "SIDES", value_parser = values::rect, conflicts_with = "shape")]
    pub rect: Option<Sides>,
    /// Take a named board instead: square, cube, aztec, staircase; on the other grids triangle, hexagon, rhombus
    #[arg(long, value_name = "NAME:N", value_parser = values::shape)]
    shape: Option<(Figure, u64)>,
    /// The characters that are the cells to cover; all others, and blanks, are blocked
    #[arg(long, value_name = "CHARS", conflicts_with_all = ["rect", "shape"], allow_hyphen_values = true, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    cells: Option<String>,
    /// What the files hold [default: dlx for a name that ends in .dlx]
    #[arg(long, value_enum, ignore_case = true, conflicts_with_all = ["rect", "shape"])]
    format: Option<Format>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// Drawings of boards
    Boards,
    /// One exact-cover problem, in the format of Knuth's DLX1
    Dlx,
}

/// How boards are read.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub console: &'a Console,
    pub grid: Grid,
    /// Whether a case may have a tile of its own.
    pub takes_tiles: bool,
}

/// Takes a board, or the reason why it is past a limit.
type Taker<'a> = &'a mut dyn FnMut(crate::Result<Case>) -> ControlFlow<()>;

/// A source that warns before each read, since a read may wait, and that measures progress.
struct Source<'a> {
    inner: Box<dyn Read>,
    before_read: &'a dyn Fn(),
    console: &'a Console,
    /// The length of a regular file.
    length: Option<u64>,
    done: u64,
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (self.before_read)();
        let count = self.inner.read(buffer)?;
        self.done += count as u64;
        if let Some(length) = self.length {
            self.console.progress.task("input", self.done as f64 / length.max(1) as f64);
        }
        Ok(count)
    }
}

impl Input {
    fn is_dlx(&self, path: &Path) -> bool {
        self.format
            .map_or(path.extension().is_some_and(|it| it.eq_ignore_ascii_case("dlx")), |format| format == Format::Dlx)
    }

    /// The exact-cover problems of the files, if that is what they hold. A faulty file is reported, and left out.
    pub fn exact_covers(&self, has_tile_options: bool, console: &Console) -> Outcome<Option<Vec<ExactCover>>> {
        let paths = self.paths();
        if !paths.iter().all(|path| self.is_dlx(path)) {
            return Ok(None);
        } else if has_tile_options || self.cells.is_some() {
            return Err(Failure::usage("a DLX file lists its own options, so those for tiles and cells do not apply"));
        }
        let read = |path: &PathBuf| {
            open(path).and_then(|(name, file)| ExactCover::read(file).map_err(|error| Failure::reading(&name, error)))
        };
        Ok(Some(paths.iter().filter_map(|path| read(path).map_err(|failure| console.fail(failure)).ok()).collect()))
    }

    fn paths(&self) -> Vec<PathBuf> {
        if self.files.is_empty() { vec!["-".into()] } else { self.files.clone() }
    }

    pub fn feed(&self, reading: Reading, feed: &Feed) {
        let mut take =
            |case| if crate::Monitor::is_cancelled(reading.console) { Break(()) } else { feed.push_case(case) };
        self.read(reading, &|| _ = feed.flush(), &mut take);
    }

    /// Passes `take` the boards of each file in turn, until it breaks. A fault ends only its own file.
    /// `before_pause` is called before waiting for input, and before any message.
    pub fn read(&self, reading: Reading, before_pause: &dyn Fn(), take: Taker) {
        if let Some(Sides(sides)) = &self.rect {
            _ = take(Subject::Open(sides).board().map(|board| board.into_owned().into()));
        } else if let Some((figure, size)) = self.shape {
            _ = take(figure.board(reading.grid, size).map(Case::from));
        } else {
            _ = self.paths().iter().try_for_each(|path| {
                self.read_file(path, reading, before_pause, take).unwrap_or_else(|failure| {
                    before_pause();
                    reading.console.fail(failure);
                    Continue(())
                })
            });
        }
    }

    fn read_file(
        &self,
        path: &Path,
        reading: Reading,
        before_read: &dyn Fn(),
        take: Taker,
    ) -> Outcome<ControlFlow<()>> {
        let (Reading { console, grid, takes_tiles }, (name, inner)) = (reading, open(path)?);
        if self.is_dlx(path) {
            return Err(Failure::usage(format!(
                "{name}: only `count` and `solve` read DLX files, and not together with boards"
            )));
        }
        let metadata = if path == Path::new("-") { Path::new("/dev/stdin") } else { path }.metadata();
        let length = metadata.ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        let mut reader =
            Reader::new(Source { inner, before_read, console, length, done: 0 }).eager(length.is_none()).grid(grid);
        if let Some(cells) = &self.cells {
            reader = reader.cells(cells);
        }
        let next = || if takes_tiles { reader.next_case() } else { reader.next().map(|board| board.map(Case::from)) };
        let flow = std::iter::from_fn(next).try_for_each(|case| match case {
            Ok(case) => take(Ok(case)).map_break(|()| None),
            Err(error @ ReadError::TooLarge { .. }) => {
                take(Err(Error::Limit(format!("{name}: {error}")))).map_break(|()| None)
            }
            Err(error) => Break(Some(error)),
        });
        reader.notes().iter().for_each(|note| console.note(format_args!("{name}: {note}")));
        match flow {
            Break(Some(error)) => Err(Failure::reading(&name, error)),
            flow => Ok(flow.map_break(|_| ())),
        }
    }
}

/// A file or standard input, with its name for messages.
pub fn open(path: &Path) -> Outcome<(String, Box<dyn Read>)> {
    if path == Path::new("-") {
        return Ok(("standard input".into(), Box::new(io::stdin().lock())));
    }
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| Failure::reading(&name, error.into()))?;
    Ok((name, Box::new(file)))
}
