//! A set of tiles.

use super::entry::{Copies, Tile};
use super::excerpt::SpecError;
use super::fitting::{Fitting, MAX_TILES};
use super::merge::{Entry, Origin, Provenance, merge};
use super::names;
use super::reader::{ListedTile, Source, TileReader};
use super::shape::{Orientations, Shape};
use super::spec::Listing;
use crate::error::{Error, Misuse, Result};
use crate::grid::{Cell, Extent, Grid, Motion};
use num_integer::Integer;
use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// The bytes of one cell of one shape.
const CELL_BYTES: u64 = (size_of::<Cell>() + size_of::<crate::grid::Point>()) as u64;

/// The tiles that covers are made of. The default is the L-tromino.
///
/// ```
/// use boardcover::{Orientations, TileSet};
///
/// let tetris = TileSet::parse("tetrominoes,T4:0-2", Orientations::OneSided)?;
/// assert_eq!(tetris.tiles().len(), 7);
/// let drawn: TileSet = "##/#.,domino:3".parse()?;
/// assert_eq!(drawn.tiles()[0].orientations().len(), 4);
/// # Ok::<(), boardcover::SpecError>(())
/// ```
#[derive(Clone)]
pub struct TileSet {
    tiles: Arc<Vec<Tile>>,
    grid: Grid,
    rule: Orientations,
    /// The families that get their members once the board is known.
    fitting: Vec<(Fitting, Copies)>,
    /// Whether some tiles came from such a family.
    is_fitted: bool,
    /// For each tile, the entries that it was made of.
    provenance: Arc<Vec<Provenance>>,
    notes: Arc<[String]>,
    /// What a set of squares was read from.
    source: Option<Arc<Source>>,
}

impl TileSet {
    /// Parses a comma-separated list of names (`L3`, `2x3`), families (`pentominoes`), drawings
    /// (`##/#.`) and files of drawings (`@FILE`), each with an optional `:N`, `:N-` or `:A-B` copies.
    /// The cells are squares, unless a family such as `hexiamonds` says otherwise. A [`TileReader`] has more options.
    ///
    /// `@FILE` reads from the file system, so do not pass on a stranger's spec unchecked.
    ///
    /// # Errors
    /// A [`SpecError`] that marks the faulty place.
    pub fn parse(spec: &str, orientations: Orientations) -> Result<Self, SpecError> {
        TileReader::new().orientations(orientations).spec(spec)
    }

    /// As [`TileSet::parse`], on any grid.
    ///
    /// # Errors
    /// Those of [`TileSet::parse`].
    pub fn parse_on(grid: Grid, spec: &str, orientations: Orientations) -> Result<Self, SpecError> {
        TileReader::new().grid(grid).orientations(orientations).spec(spec)
    }

    /// The set that the command's options describe. With no spec, it is the grid's usual tile.
    ///
    /// # Errors
    /// Those of [`TileSet::parse`].
    pub fn from_options(spec: Option<&str>, grid: Option<Grid>, orientations: Orientations) -> Result<Self, SpecError> {
        let reader = TileReader::new().orientations(orientations);
        let reader = grid.map_or(reader, |grid| reader.grid(grid));
        spec.map_or_else(|| Ok(reader.usual()), |spec| reader.spec(spec))
    }

    /// Parses the text of a tile file: drawings with blank lines between them, each under an
    /// optional line `NAME` or `NAME:COPIES`.
    ///
    /// # Errors
    /// A [`SpecError`] that marks the faulty place.
    pub fn from_drawings(text: &str, orientations: Orientations) -> Result<Self, SpecError> {
        TileReader::new().orientations(orientations).drawings(text)
    }

    /// The set of flat tiles with these cells and limits.
    ///
    /// ```
    /// use boardcover::{Copies, Grid, Orientations, TileSet};
    ///
    /// let corner = [(0, 0), (0, 1), (1, 0)];
    /// let tiles = TileSet::from_cells(Grid::Square, [(corner, Copies::ANY)], Orientations::Free)?;
    /// assert_eq!(tiles.tiles()[0].orientations().len(), 4);
    /// # Ok::<(), boardcover::SpecError>(())
    /// ```
    ///
    /// # Errors
    /// A [`SpecError`] for a tile with no cell, with a minimum of copies above its maximum, or past the limits.
    pub fn from_cells<C: IntoIterator<Item = Cell>>(
        grid: Grid,
        tiles: impl IntoIterator<Item = (C, Copies)>,
        orientations: Orientations,
    ) -> Result<Self, SpecError> {
        let listed = |(cells, copies): (C, Copies)| {
            let cells = Vec::from_iter(cells);
            let top = cells.iter().map(|cell| cell.0).min().unwrap_or(0);
            let left = cells.iter().map(|cell| cell.1).min().unwrap_or(0);
            // An even shift keeps triangles pointing the same way.
            let place = |at: usize, least: usize| i32::try_from(at - least / 2 * 2).unwrap_or(i32::MAX);
            let points = cells.iter().map(|&(row, column)| [0, place(row, top), place(column, left)]).collect();
            ListedTile { name: None, points, copies }
        };
        TileReader::new().grid(grid).orientations(orientations).listed(tiles.into_iter().map(listed).collect())
    }

    /// Fixed tiles with these names and drawings, as they are.
    #[cfg(feature = "python")]
    pub(crate) fn restored(grid: Grid, tiles: &[(String, String)]) -> Self {
        let tile = |(name, drawing): &(String, String)| {
            let tile = Tile::new((name.clone(), Shape::drawn(grid, drawing)), grid, Orientations::Fixed, Copies::ANY);
            Entry::new(tile, Origin::Named)
        };
        Self::of(tiles.iter().map(tile).collect(), grid, Orientations::Fixed)
    }

    /// The set that a spec or a file lists, unless it has too many tiles.
    pub(super) fn new(listing: Listing, grid: Grid, rule: Orientations) -> Result<Self, String> {
        let Listing { mut entries, mut fitting, notes } = listing;
        remove_members(&mut entries, &fitting);
        if fitting.iter().all(|&(_, copies)| copies == Copies::NONE) {
            fitting.clear();
        }
        let set = Self { fitting, notes: notes.into(), ..Self::of(merge(entries), grid, rule) };
        if set.tiles.len() > MAX_TILES {
            return Err(format!("a set may have {MAX_TILES} tiles, and this one has {}", set.tiles.len()));
        }
        Ok(set)
    }

    fn of(entries: Vec<Entry>, grid: Grid, rule: Orientations) -> Self {
        let (tiles, provenance) = entries.into_iter().map(|entry| (entry.tile, entry.provenance)).unzip();
        let (tiles, provenance) = (Arc::new(tiles), Arc::new(provenance));
        Self { tiles, grid, rule, fitting: Vec::new(), is_fitted: false, provenance, notes: [].into(), source: None }
    }

    pub(super) fn with_source(self, source: Source) -> Self {
        Self { source: Some(source.into()), ..self }
    }

    /// How each of its files was read that is not in the plain form.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Every tile that has a name. Mirror images with names of their own are both listed.
    pub fn named(orientations: Orientations) -> Vec<Tile> {
        let tile = |(name, drawing): (&str, _)| {
            Tile::new((name.into(), Shape::drawn(Grid::Square, drawing)), Grid::Square, orientations, Copies::ANY)
        };
        names::TILES.map(tile).into()
    }

    /// The tiles, no two of which share an orientation. Families such as `squares` add theirs only
    /// in [`TileSet::for_sides`].
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The kind of cell that the tiles are made of.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The set as it is used on a board with these [`sides`](crate::Board::sides). Squares become
    /// cubes if there are three, and families such as `squares` get their members.
    ///
    /// # Errors
    /// [`Error::Unsupported`] for layers of hexagons or triangles, or a file that is at fault on cubes, and [`Error::Limit`] if the
    /// members would be too many.
    pub fn for_sides(&self, sides: &[usize]) -> Result<Cow<'_, Self>> {
        let set = self.on_grid_of(sides)?;
        if !set.depends_on_board() {
            return Ok(set);
        }
        let known = set.tiles.iter().cloned().zip(set.provenance.iter().cloned());
        let mut entries = Vec::from_iter(known.map(|(tile, provenance)| Entry { tile, provenance }));
        for (extent, copies) in set.fitting_members(sides)? {
            entries.push(Entry::new(Tile::new(names::brick(extent), set.grid, set.rule, copies), Origin::Fitting));
        }
        remove_members(&mut entries, &set.fitting);
        Ok(Cow::Owned(Self { is_fitted: true, ..Self::of(merge(entries), set.grid, set.rule) }))
    }

    /// At most how many bytes [`TileSet::for_sides`] takes.
    pub(crate) fn bytes_for_sides(&self, sides: &[usize]) -> Result<u64> {
        let shapes = |[a, b, c]: Extent| if a == b && b == c { 2 } else { 1 + [2, 6][usize::from(sides.len() == 3)] };
        let members = self.on_grid_of(sides)?.fitting_members(sides)?;
        Ok(members
            .iter()
            .map(|&(extent, _)| shapes(extent) * CELL_BYTES * extent.iter().product::<usize>() as u64)
            .sum())
    }

    fn on_grid_of(&self, sides: &[usize]) -> Result<Cow<'_, Self>> {
        match (self.grid, sides.len(), &self.source) {
            (Grid::Square, 3, Some(source)) => source.in_cubes().map(Cow::Borrowed),
            (Grid::Square, 3, None) => {
                let in_cubes =
                    |it: &Tile| Tile::new((it.name.clone(), it.shape.clone()), Grid::Cube, self.rule, it.copies);
                let entries = self.tiles.iter().map(|tile| Entry::new(in_cubes(tile), Origin::Named)).collect();
                Ok(Cow::Owned(Self::of(merge(entries), Grid::Cube, self.rule)))
            }
            (Grid::Hex | Grid::Triangle, 3, _) => {
                Err(Error::Unsupported(Misuse::Tiles("only cubes come in layers".into())))
            }
            _ => Ok(Cow::Borrowed(self)),
        }
    }

    /// The extents and limits of the tiles that its families have on a board with these `sides`.
    fn fitting_members(&self, sides: &[usize]) -> Result<Vec<(Extent, Copies)>> {
        let mut members = Vec::new();
        for &(family, copies) in self.fitting.iter().filter(|(_, copies)| *copies != Copies::NONE) {
            let extents = family.members(sides, self.rule != Orientations::Fixed)?;
            members.extend(extents.into_iter().map(|extent| (extent, copies)));
        }
        Ok(members)
    }

    /// Whether it has a family such as `squares`, whose members are not known yet.
    pub fn depends_on_board(&self) -> bool {
        !self.fitting.is_empty()
    }

    pub(super) fn fitting(&self) -> &[(Fitting, Copies)] {
        &self.fitting
    }

    pub(super) fn is_fitted(&self) -> bool {
        self.is_fitted
    }

    pub(super) fn orientations(&self) -> Orientations {
        self.rule
    }

    /// The name of a tile, and those of the equal ones that it took in.
    pub(super) fn names_of(&self, tile: usize) -> impl Iterator<Item = &str> {
        [self.tiles[tile].name()].into_iter().chain(self.provenance[tile].other_names.iter().map(String::as_str))
    }

    /// Whether boards of one width and any length have tiles that a square of that width has too.
    pub(crate) fn is_settled_by_width(&self) -> bool {
        let is_settled = |&(family, copies): &(Fitting, Copies)| {
            copies == Copies::NONE || (family.is_settled_by_width() && copies.min == 0)
        };
        self.fitting.iter().all(is_settled)
    }

    /// The orientations that may be laid, each with the index of its tile.
    pub(crate) fn shapes(&self) -> impl Iterator<Item = (usize, &Shape)> {
        let usable = self.tiles.iter().enumerate().filter(|(_, tile)| tile.copies.max != Some(0));
        usable.flat_map(|(index, tile)| tile.orientations.iter().map(move |shape| (index, shape)))
    }

    pub(crate) fn has_limits(&self) -> bool {
        self.tiles.iter().any(|tile| tile.copies != Copies::ANY && tile.copies.max != Some(0))
    }

    /// Whether every tile has two cells.
    pub(crate) fn are_all_pairs(&self) -> bool {
        self.shapes().all(|(_, shape)| shape.cells().len() == 2)
    }

    /// The number that divides the area of everything that the tiles can cover.
    pub(crate) fn area_unit(&self) -> usize {
        self.shapes().fold(0, |unit, (_, shape)| unit.gcd(&shape.cells().len()))
    }

    /// The most layers, rows and columns that a tile spans.
    pub(crate) fn reach(&self) -> Extent {
        [0, 1, 2].map(|axis| self.shapes().map(|(_, shape)| shape.extent()[axis]).max().unwrap_or(1))
    }

    /// For each tile, the one that `motion` makes of it; `None` unless each has one, with equal limits.
    pub(crate) fn images(&self, motion: Motion) -> Option<Vec<usize>> {
        let owners: hashbrown::HashMap<_, _> = self.shapes().map(|(tile, shape)| (shape, tile)).collect();
        let mut images = Vec::from_iter(0..self.tiles.len());
        for (tile, shape) in self.shapes() {
            images[tile] = *owners.get(&shape.image(self.grid, motion))?;
        }
        images.iter().zip(self.tiles()).all(|(&image, tile)| self.tiles[image].copies == tile.copies).then_some(images)
    }

    /// The set for boards that are moved by `motion`.
    pub(crate) fn moved(&self, motion: Motion) -> Self {
        let mut set = Self { source: None, ..self.clone() };
        for tile in Arc::make_mut(&mut set.tiles) {
            let shapes = tile.orientations.iter_mut().chain([&mut tile.shape]);
            shapes.for_each(|shape| *shape = shape.image(self.grid, motion));
            tile.orientations.sort_unstable();
        }
        set
    }
}

/// Takes the members of each family with `:0` out of the other families and files.
fn remove_members(entries: &mut [Entry], fitting: &[(Fitting, Copies)]) {
    for (family, _) in fitting.iter().filter(|(_, copies)| *copies == Copies::NONE) {
        for entry in
            entries.iter_mut().filter(|it| it.provenance.origin < Origin::Removal && family.contains(&it.tile.shape))
        {
            entry.tile.copies = Copies::NONE;
            entry.provenance.origin = Origin::Removal;
        }
    }
}

/// Sets are equal if they have the same tiles, however those were written.
impl PartialEq for TileSet {
    fn eq(&self, other: &Self) -> bool {
        (&self.tiles, self.grid, self.rule, &self.fitting) == (&other.tiles, other.grid, other.rule, &other.fitting)
    }
}

impl Eq for TileSet {}

impl Hash for TileSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.tiles, self.grid, self.rule, &self.fitting).hash(state);
    }
}

impl std::fmt::Debug for TileSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut set = f.debug_struct("TileSet");
        set.field("tiles", &self.tiles)
            .field("grid", &self.grid)
            .field("fitting", &self.fitting)
            .finish_non_exhaustive()
    }
}

impl Default for TileSet {
    fn default() -> Self {
        TileReader::new().usual()
    }
}

/// Parses a spec with [`Orientations::Free`].
impl std::str::FromStr for TileSet {
    type Err = SpecError;

    fn from_str(spec: &str) -> Result<Self, SpecError> {
        Self::parse(spec, Orientations::Free)
    }
}
