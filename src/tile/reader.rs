//! Makes tile sets of specs, of drawings and of lists of cells.

use super::entry::{Copies, Tile};
use super::excerpt::{Excerpt, MAX_TILE_SIDE, SpecError};
use super::file::{self, Drawn, File, Settings};
use super::merge::{Entry, Origin};
use super::set::TileSet;
use super::shape::{Orientations, Shape};
use super::spec::{self, Files, Listing, Spec};
use crate::error::{Error, Misuse, Result};
use crate::grid::{Grid, Point};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, Read};
use std::sync::OnceLock;

const MAX_FILE_BYTES: u64 = 1_000_000;

/// Reads tile sets, with all the options for that.
///
/// ```
/// use boardcover::{Grid, TileReader};
///
/// let reader = TileReader::new().grid(Grid::Cube);
/// let tiles = reader.drawings("screw\n## #.\n.# ..")?;
/// assert_eq!(tiles.tiles()[0].shape().layers(), 2);
/// assert!(reader.drawings("#.#").is_err() && reader.disconnected(true).drawings("#.#").is_ok());
/// # Ok::<(), boardcover::SpecError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct TileReader {
    grid: Option<Grid>,
    orientations: Orientations,
    allows_disconnected: bool,
}

/// What a set was read from. Squares become cubes on a board with layers, where other tiles are
/// equal and drawings mean other things, so the set is then read again.
pub(super) struct Source {
    reader: TileReader,
    text: Text,
    in_cubes: OnceLock<Result<TileSet>>,
}

/// A tile that is given by its cells.
pub(crate) struct ListedTile {
    /// With none, it goes by its drawing.
    pub name: Option<String>,
    pub points: Vec<Point>,
    pub copies: Copies,
}

enum Text {
    Spec(String, Files),
    Drawings(String),
    Shapes(Vec<Drawn>),
}

impl TileReader {
    /// A reader of tiles that turn and flip, on the grid that they call for.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads tiles on this grid. Squares still become cubes if some tile has layers.
    pub fn grid(self, grid: Grid) -> Self {
        Self { grid: Some(grid), ..self }
    }

    /// Lets tiles lie in these ways.
    pub fn orientations(self, orientations: Orientations) -> Self {
        Self { orientations, ..self }
    }

    /// Allows a tile that falls apart, in a file or on triangles. Its parts move as one.
    pub fn disconnected(self, allowed: bool) -> Self {
        Self { allows_disconnected: allowed, ..self }
    }

    /// The grid's usual tile: the L-tromino, the dihex or the lozenge.
    pub fn usual(self) -> TileSet {
        let spec = match self.grid {
            Some(Grid::Hex) => "dihex",
            Some(Grid::Triangle) => "lozenge",
            _ => "L3",
        };
        self.spec(spec).expect("each is a name on its grid")
    }

    /// Parses a spec, as [`TileSet::parse`] describes it.
    ///
    /// # Errors
    /// A [`SpecError`] that marks the faulty place.
    pub fn spec(self, spec: &str) -> Result<TileSet, SpecError> {
        let mut files = Files::new();
        for item in spec::items(spec)? {
            if let Some(path) = item.path() {
                let text = std::fs::File::open(path).and_then(read_text);
                files.insert(
                    path.into(),
                    text.map_err(|error| item.body.fault(format!("cannot read {path}: {error}")))?,
                );
            }
        }
        self.read(Text::Spec(spec.into(), files))
    }

    /// The paths of the files that a spec names.
    pub fn paths(spec: &str) -> Vec<&str> {
        spec::items(spec).unwrap_or_default().iter().filter_map(spec::Item::path).collect()
    }

    /// Parses the text of a tile file.
    ///
    /// # Errors
    /// A [`SpecError`] that marks the faulty place.
    pub fn drawings(self, text: &str) -> Result<TileSet, SpecError> {
        self.read(Text::Drawings(text.into()))
    }

    pub(crate) fn listed(self, tiles: Vec<ListedTile>) -> Result<TileSet, SpecError> {
        let (nowhere, grid) = (Excerpt::whole("", 1), self.grid.unwrap_or_default());
        let drawn = |ListedTile { name, points, copies }| {
            let span = |axis: usize| {
                let places = points.iter().map(|point| point[axis]);
                places.clone().max().unwrap_or(0).abs_diff(places.min().unwrap_or(0)) as usize + 1
            };
            nowhere.check_sides(&[0, 1, 2].map(span))?;
            let shape = nowhere.checked(Shape::new(grid, points))?;
            let copies = Some(nowhere.checked_copies(copies)?);
            Ok(Drawn { name: name.unwrap_or_else(|| shape.to_string()), shape, copies })
        };
        self.shapes(tiles.into_iter().map(drawn).collect::<Result<_, _>>()?)
    }

    pub(crate) fn shapes(self, tiles: Vec<Drawn>) -> Result<TileSet, SpecError> {
        self.read(Text::Shapes(tiles))
    }

    /// The settings for a text that calls for the grid `implied`.
    pub(crate) fn settings(self, implied: Option<Grid>) -> Settings {
        let grid = match (self.grid, implied) {
            (Some(Grid::Square), Some(Grid::Cube)) => Grid::Cube,
            (grid, implied) => grid.or(implied).unwrap_or_default(),
        };
        Settings { grid, allows_disconnected: self.allows_disconnected, longest_side: MAX_TILE_SIDE }
    }

    fn read(self, text: Text) -> Result<TileSet, SpecError> {
        let set = self.parse(&text)?;
        let source = Source { reader: self, text, in_cubes: OnceLock::new() };
        Ok(if set.grid() == Grid::Square { set.with_source(source) } else { set })
    }

    fn parse(self, text: &Text) -> Result<TileSet, SpecError> {
        let nowhere = Excerpt::whole("", 1);
        let (listing, settings, whole) = match text {
            Text::Spec(spec, files) => {
                let parsed = Spec::new(spec, files)?;
                let settings = self.settings(parsed.implied_grid());
                (parsed.list(settings, self.orientations)?, settings, Excerpt::whole(spec, 1))
            }
            Text::Drawings(text) => {
                let file = File::new(&file::lines(text))?;
                let settings = self.settings(file.implied_grid());
                let contents = file.read(settings)?;
                let notes = Vec::from_iter(contents.note);
                (Listing { notes, ..self.listing(&contents.tiles, settings.grid) }, settings, nowhere)
            }
            Text::Shapes(tiles) => {
                tiles.iter().try_for_each(|tile| nowhere.check_sides(&tile.shape.extent()))?;
                let has_layers = tiles.iter().any(|tile| tile.shape.layers() > 1);
                let settings = self.settings(has_layers.then_some(Grid::Cube));
                if has_layers && settings.grid != Grid::Cube {
                    return Err(nowhere.fault("only cubes come in layers"));
                }
                (self.listing(tiles, settings.grid), settings, nowhere)
            }
        };
        TileSet::new(listing, settings.grid, self.orientations).map_err(|cause| whole.fault(cause))
    }

    fn listing(self, tiles: &[Drawn], grid: Grid) -> Listing {
        let entry = |Drawn { name, shape, copies }: Drawn| {
            Entry::new(Tile::new((name, shape), grid, self.orientations, copies.unwrap_or(Copies::ANY)), Origin::File)
        };
        Listing { entries: tiles.iter().cloned().map(entry).collect(), ..Listing::default() }
    }
}

impl Source {
    /// The same tiles, as they are read on cubes.
    pub fn in_cubes(&self) -> Result<&TileSet> {
        let read = || {
            let set = self.reader.grid(Grid::Cube).parse(&self.text);
            set.map_err(|error| {
                Error::Unsupported(Misuse::Tiles(format!("on a board of cubes, the tiles are at fault: {error}")))
            })
        };
        self.in_cubes.get_or_init(read).as_ref().map_err(Clone::clone)
    }
}

/// The text of a file of drawings.
pub(crate) fn read_text(source: impl Read) -> io::Result<String> {
    let decoder = DecodeReaderBytesBuilder::new().build(source);
    let mut bytes = Vec::new();
    if decoder.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("a tile file may have {MAX_FILE_BYTES} bytes")));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
