//! Boards from files, standard input, `--rect` and `--shape`.

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::options::TileOptions;
use crate::cli::source::Source;
use crate::cli::values::{self, Sides};
use crate::error::Excess;
use crate::{
    Board, Case, Counter, Error, ExactCover, Feed, Figure, Grid, Kit, Layout, Monitor, ReadError, Reader, Subject,
};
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
    /// Take each connected group of one letter as a tile that is laid already
    #[arg(long, conflicts_with_all = ["rect", "shape"])]
    placed: bool,
    /// Where the marks of a drawing lie, if an error says that it can be read in several ways
    #[arg(long, value_enum, ignore_case = true, hide_possible_values = true, conflicts_with_all = ["rect", "shape"])]
    layout: Option<Layout>,
    /// What the files hold [default: by a name that ends in .dlx or .xmpuzzle, and otherwise boards]
    #[arg(long, value_enum, ignore_case = true, conflicts_with_all = ["rect", "shape"])]
    format: Option<Format>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// Drawings of boards
    Boards,
    /// Drawings of which the largest is the board, and the others are its pieces
    Puzzle,
    /// The problems of a file of BurrTools
    Burrtools,
    /// One exact-cover problem, in the format of Knuth's DLX1
    Dlx,
    /// One exact-cover problem, as rows of 0 and 1
    Matrix,
}

/// How boards are read.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub console: &'a Console,
    pub counter: &'a Counter,
    pub tiles: &'a TileOptions,
    /// Whether a case of BOARDCOVER2 may bring its tile.
    pub takes_tiles: bool,
}

/// One case of the input.
pub enum Given {
    Case(Case),
    Kit(Box<Kit>),
}

impl Given {
    pub fn board(&self) -> &Board {
        match self {
            Self::Case(case) => &case.board,
            Self::Kit(kit) => &kit.board,
        }
    }

    pub fn subject(&self) -> Subject<'_> {
        match self {
            Self::Case(case) => case.into(),
            Self::Kit(kit) => Subject::Kit(kit),
        }
    }
}

/// Takes a case, or the reason why it is past a limit.
type Taker<'a> = &'a mut dyn FnMut(crate::Result<Given>) -> ControlFlow<()>;

impl Input {
    fn format_of(&self, path: &Path) -> Format {
        let ends_in = |extension| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension));
        match self.format {
            Some(format) => format,
            None if ends_in("dlx") => Format::Dlx,
            None if ends_in("xmpuzzle") => Format::Burrtools,
            None => Format::Boards,
        }
    }

    /// Whether the board is known to be of cubes before it is read.
    pub fn has_layers(&self) -> bool {
        self.rect.as_ref().is_some_and(|Sides(sides)| sides.len() == 3) || matches!(self.shape, Some((Figure::Cube, _)))
    }

    fn paths(&self) -> Vec<PathBuf> {
        if self.files.is_empty() { vec!["-".into()] } else { self.files.clone() }
    }

    /// Fails if an option for drawings is given for a file of the `kind` that has none.
    fn check_nothing_is_drawn(&self, kind: &str) -> Outcome {
        if self.cells.is_some() || self.placed || self.layout.is_some() {
            return Err(Failure::usage(format!(
                "{kind} holds no drawing, so --cells, --placed and --layout do not apply"
            )));
        }
        Ok(())
    }

    /// The exact-cover problems of the files, if that is what they hold. A faulty file is reported, and left out.
    pub fn exact_covers(&self, reading: Reading) -> Outcome<Option<Vec<ExactCover>>> {
        let paths = self.paths();
        if !paths.iter().all(|path| matches!(self.format_of(path), Format::Dlx | Format::Matrix)) {
            return Ok(None);
        } else if reading.tiles.are_given() {
            return Err(Failure::usage("a DLX file lists its own options, so those for tiles do not apply"));
        }
        self.check_nothing_is_drawn("an exact-cover file")?;
        let read = |path: &PathBuf| {
            let source = Source::open(path, reading.console)?.within_budget(reading.counter);
            let name = source.name.clone();
            let read = if self.format_of(path) == Format::Matrix { ExactCover::from_matrix } else { ExactCover::read };
            read(source).map_err(|error| Failure::reading(&name, error))
        };
        let reported = |path| read(path).map_err(|failure| reading.console.fail(failure)).ok();
        Ok(Some(paths.iter().filter_map(reported).collect()))
    }

    pub fn feed(&self, reading: Reading, feed: &Feed) {
        let mut take = |given| match given {
            _ if reading.console.is_cancelled() => Break(()),
            Ok(Given::Case(case)) => feed.push_case(Ok(case)),
            Ok(Given::Kit(kit)) => feed.push_kit(*kit),
            Err(error) => feed.push_case(Err(error)),
        };
        self.read(reading, &|| _ = feed.flush(), &mut take);
    }

    /// Passes `take` the cases of each file in turn, until it breaks. A fault ends only its own file.
    /// `before_pause` is called before waiting for input, and before any message.
    pub fn read(&self, reading: Reading, before_pause: &dyn Fn(), take: Taker) {
        let given = |board: Board| Given::Case(board.into());
        if let Some(Sides(sides)) = &self.rect {
            _ = take(Subject::Open(sides).board().map(|board| given(board.into_owned())));
        } else if let Some((figure, size)) = self.shape {
            _ = take(figure.board(reading.counter.tile_set().grid(), size).map(given));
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
        let source = Source::open(path, reading.console)?.warning(before_read);
        let name = source.name.clone();
        let kits = match self.format_of(path) {
            Format::Boards if reading.tiles.names_file(path) => {
                let cause =
                    "it is given for both boards and tiles; if it draws a board and its pieces, use --format puzzle";
                return Err(Failure::usage(format!("{name}: {cause}")));
            }
            Format::Boards => return self.read_boards(source, reading, take),
            Format::Dlx | Format::Matrix => {
                let cause = "only `count` and `solve` read exact-cover files, and not together with boards";
                return Err(Failure::usage(format!("{name}: {cause}")));
            }
            _ if reading.tiles.tiles.is_some() => {
                return Err(Failure::usage(format!("{name} has its own pieces, so --tiles does not apply")));
            }
            Format::Puzzle if self.placed || self.layout.is_some() => {
                let cause = "--placed and --layout are for a file of boards; give the pieces by --tiles @FILE";
                return Err(Failure::usage(cause));
            }
            Format::Puzzle => {
                Kit::from_drawings(source, reading.tiles.reader(), self.cells.as_deref()).map(|it| vec![it])
            }
            Format::Burrtools if reading.tiles.grid.is_some_and(|grid| grid != Grid::Cube) => {
                return Err(Failure::usage(format!("{name} is read on cubes, so another --grid does not apply")));
            }
            Format::Burrtools => {
                self.check_nothing_is_drawn("a file of BurrTools")?;
                Kit::from_burrtools(source, reading.tiles.reader(), reading.counter.memory_limit())
            }
        };
        Ok(kits.map_err(|error| Failure::reading(&name, error))?.into_iter().try_for_each(|kit| {
            kit.note.iter().for_each(|note| reading.console.note(format_args!("{name}: {note}")));
            take(Ok(Given::Kit(kit.into())))
        }))
    }

    fn read_boards(&self, source: Source, reading: Reading, take: Taker) -> Outcome<ControlFlow<()>> {
        let (Reading { console, counter, takes_tiles, .. }, name) = (reading, source.name.clone());
        let is_stream = source.is_stream();
        let mut reader = counter.reader(source).eager(is_stream).placed(self.placed);
        if let Some(cells) = &self.cells {
            reader = reader.cells(cells);
        }
        if let Some(layout) = self.layout {
            reader = reader.layout(layout);
        }
        let next = || {
            let case = if takes_tiles { reader.next_case()? } else { reader.next()?.map(Case::from) };
            Some(case.and_then(|case| check_placed(case, counter, &reader)))
        };
        let flow = std::iter::from_fn(next).try_for_each(|case| match case {
            Ok(case) => take(Ok(Given::Case(case))).map_break(|()| None),
            Err(error) if error.is_past_limit() => {
                take(Err(Error::Limit(Excess::Board(format!("{name}: {error}"))))).map_break(|()| None)
            }
            Err(error) => Break(Some(error)),
        });
        if !reader.notes().is_empty() {
            let notes = Vec::from_iter(reader.notes().iter().map(ToString::to_string));
            console.note(format_args!("{name}: {}", notes.join("; ")));
        }
        match flow {
            Break(Some(error)) => Err(Failure::reading(&name, error)),
            flow => Ok(flow.map_break(|_| ())),
        }
    }
}

/// Names the line of a tile that cannot be laid, which counting could only do by its row.
fn check_placed(case: Case, counter: &Counter, reader: &Reader<Source>) -> Result<Case, ReadError> {
    match counter.misplaced(&case) {
        Some(misplaced) => Err(reader.fault_at_letter(misplaced.cell, misplaced.letter, misplaced.cause)),
        None => Ok(case),
    }
}
