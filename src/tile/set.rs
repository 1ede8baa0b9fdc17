//! A set of tiles.

use super::entry::{Copies, Tile, merge};
use super::excerpt::{Excerpt, SpecError};
use super::names::{self, Fitting};
use super::shape::{Orientations, Shape};
use super::{file, spec};
use crate::error::{Error, Result};
use crate::grid::{Bounds, Cell, Extent, Grid, Motion};
use num_integer::Integer;
use std::borrow::Cow;

const MAX_TILES: usize = 10_000;
/// The most cells in all tiles that `squares` or `rectangles` stand for.
const MAX_FITTING_CELLS: usize = 5_000_000;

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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TileSet {
    tiles: Vec<Tile>,
    grid: Grid,
    rule: Orientations,
    /// The families that get their members once the board is known.
    fitting: Vec<(Fitting, Copies)>,
    /// Whether some tiles came from such a family.
    is_fitted: bool,
}

impl TileSet {
    /// Parses a comma-separated list of names (`L3`, `2x3`), families (`pentominoes`), drawings
    /// (`##/#.`) and files of drawings (`@FILE`), each with an optional `:N`, `:N-` or `:A-B` copies.
    /// The cells are squares, unless a family such as `hexiamonds` says otherwise.
    ///
    /// `@FILE` reads from the file system, so do not pass on a stranger's spec unchecked.
    ///
    /// # Errors
    /// A [`SpecError`] that marks the faulty place.
    pub fn parse(spec: &str, orientations: Orientations) -> Result<Self, SpecError> {
        Self::parse_on(spec::implied_grid(spec), spec, orientations)
    }

    /// As [`TileSet::parse`], on any grid.
    ///
    /// # Errors
    /// Those of [`TileSet::parse`].
    pub fn parse_on(grid: Grid, spec: &str, orientations: Orientations) -> Result<Self, SpecError> {
        let grid = if (grid, spec::implied_grid(spec)) == (Grid::Square, Grid::Cube) { Grid::Cube } else { grid };
        let spec::Items { entries, fitting } = spec::parse(spec, grid, orientations)?;
        Self { tiles: merge(entries), grid, rule: orientations, fitting, is_fitted: false }
            .checked(Excerpt::whole(spec, 1))
    }

    /// The set that the command's options describe. With no spec, it is the grid's usual tile.
    ///
    /// # Errors
    /// Those of [`TileSet::parse`].
    pub fn from_options(spec: Option<&str>, grid: Option<Grid>, orientations: Orientations) -> Result<Self, SpecError> {
        let spec = spec.unwrap_or(match grid {
            Some(Grid::Hex) => "dihex",
            Some(Grid::Triangle) => "lozenge",
            _ => "L3",
        });
        Self::parse_on(grid.unwrap_or_else(|| spec::implied_grid(spec)), spec, orientations)
    }

    /// Parses the text of a tile file: drawings with blank lines between them, each under an
    /// optional line `NAME` or `NAME:COPIES`.
    ///
    /// # Errors
    /// A [`SpecError`] that marks the faulty place.
    pub fn from_drawings(text: &str, orientations: Orientations) -> Result<Self, SpecError> {
        let tiles = file::parse(text, Grid::Square, orientations, Copies::ANY)?;
        Self::of(tiles, Grid::Square, orientations).checked(Excerpt::whole("", 1))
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
    /// A [`SpecError`] for a tile with no cell, or past the limits.
    pub fn from_cells<C: IntoIterator<Item = Cell>>(
        grid: Grid,
        tiles: impl IntoIterator<Item = (C, Copies)>,
        orientations: Orientations,
    ) -> Result<Self, SpecError> {
        let nowhere = Excerpt::whole("", 1);
        let tile = |(cells, copies): (C, Copies)| {
            let cells = Vec::from_iter(cells);
            let bounds = Bounds::around(cells.iter().copied());
            nowhere.check_sides(&[bounds.height, bounds.width])?;
            // An even shift keeps triangles pointing the same way.
            let point =
                |(row, column): Cell| [0, (row - bounds.top / 2 * 2) as i32, (column - bounds.left / 2 * 2) as i32];
            let shape = nowhere.checked(Shape::new(grid, cells.iter().copied().map(point)))?;
            Ok(Tile::new((shape.to_string(), shape), grid, orientations, copies))
        };
        Self::of(tiles.into_iter().map(tile).collect::<Result<_, _>>()?, grid, orientations).checked(nowhere)
    }

    /// Fixed tiles with these names and drawings, as they are.
    #[cfg(feature = "python")]
    pub(crate) fn restored(grid: Grid, tiles: &[(String, String)]) -> Self {
        let tile = |(name, drawing): &(String, String)| {
            Tile::new((name.clone(), Shape::drawn(grid, drawing)), grid, Orientations::Fixed, Copies::ANY)
        };
        Self { tiles: tiles.iter().map(tile).collect(), ..Self::of(Vec::new(), grid, Orientations::Fixed) }
    }

    fn of(tiles: Vec<Tile>, grid: Grid, rule: Orientations) -> Self {
        Self {
            tiles: merge(tiles.into_iter().map(|tile| (tile, false))),
            grid,
            rule,
            fitting: Vec::new(),
            is_fitted: false,
        }
    }

    fn checked(self, source: Excerpt) -> Result<Self, SpecError> {
        let has_layers = self.tiles.iter().any(|tile| tile.shape.layers() > 1);
        match self.grid {
            _ if self.tiles.len() > MAX_TILES => {
                Err(source.fault(format!("a set may have {MAX_TILES} tiles, and this one has {}", self.tiles.len())))
            }
            Grid::Square if has_layers => Ok(self.in_cubes()),
            Grid::Hex | Grid::Triangle if has_layers => Err(source.fault("only cubes come in layers")),
            _ => Ok(self),
        }
    }

    fn in_cubes(&self) -> Self {
        let tile = |tile: &Tile| Tile::new((tile.name.clone(), tile.shape.clone()), Grid::Cube, self.rule, tile.copies);
        Self { fitting: self.fitting.clone(), ..Self::of(self.tiles.iter().map(tile).collect(), Grid::Cube, self.rule) }
    }

    /// Every tile that has a name. Mirror images with names of their own are both listed.
    pub fn named(orientations: Orientations) -> Vec<Tile> {
        let tile = |(name, drawing): (&str, _)| {
            Tile::new((name.into(), Shape::drawn(Grid::Square, drawing)), Grid::Square, orientations, Copies::ANY)
        };
        names::TILES.map(tile).into()
    }

    /// The tiles, no two of which share an orientation. `squares` and `rectangles` add theirs only
    /// in [`TileSet::for_sides`].
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The kind of cell that the tiles are made of.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The set as it is used on a board with these [`sides`](crate::Board::sides). Squares become
    /// cubes if there are three, and `squares` and `rectangles` get their members.
    ///
    /// # Errors
    /// [`Error::Unsupported`] for layers of hexagons or triangles, and [`Error::Limit`] if the
    /// members would be too many.
    pub fn for_sides(&self, sides: &[usize]) -> Result<Cow<'_, Self>> {
        let mut set = match (self.grid, sides.len()) {
            (Grid::Square, 3) => Cow::Owned(self.in_cubes()),
            (Grid::Hex | Grid::Triangle, 3) => return Err(Error::Unsupported("only cubes come in layers".into())),
            _ => Cow::Borrowed(self),
        };
        if self.depends_on_board() {
            let set = set.to_mut();
            let mut entries = Vec::from_iter(set.tiles.drain(..).map(|tile| (tile, false)));
            for (family, copies) in std::mem::take(&mut set.fitting) {
                let members = set.fitting_sides(family, sides)?.into_iter().map(|(a, b)| names::rectangle(a, b));
                entries.extend(members.map(|member| (Tile::new(member, set.grid, set.rule, copies), true)));
            }
            (set.tiles, set.is_fitted) = (merge(entries), true);
        }
        Ok(set)
    }

    /// The heights and widths of the members of `family` that fit a board, each tile once.
    fn fitting_sides(&self, family: Fitting, sides: &[usize]) -> Result<Vec<(usize, usize)>> {
        let (mut sides, turns) = (sides.to_vec(), self.rule != Orientations::Fixed);
        if turns {
            sides.sort_unstable();
        }
        let [.., height, width] = sides[..] else { return Ok(Vec::new()) };
        let (mut members, mut cells) = (Vec::new(), 0usize);
        for a in 1..=height {
            let widths =
                if family == Fitting::Squares { a..=a.min(width) } else { (if turns { a } else { 1 })..=width };
            for b in widths {
                members.push((a, b));
                cells += a * b;
                if members.len() > MAX_TILES || cells > MAX_FITTING_CELLS {
                    let cause = format!(
                        "the tiles that fit a board may number {MAX_TILES}, with {MAX_FITTING_CELLS} cells in all"
                    );
                    return Err(Error::Limit(cause));
                }
            }
        }
        Ok(members)
    }

    /// Whether it has `squares` or `rectangles`, whose members are not known yet.
    pub fn depends_on_board(&self) -> bool {
        !self.fitting.is_empty()
    }

    pub(crate) fn fitting(&self) -> &[(Fitting, Copies)] {
        &self.fitting
    }

    /// Whether boards of one width and any length have tiles that a square of that width has too.
    pub(crate) fn is_settled_by_width(&self) -> bool {
        self.fitting.iter().all(|&(family, copies)| family == Fitting::Squares && copies.min == 0)
    }

    /// Which tiles `spec` names: `all`, or a list of tiles, families and names in this set.
    pub(crate) fn select(&self, spec: &str, sides: &[usize]) -> Result<Vec<bool>> {
        let mut chosen = vec![false; self.tiles.len()];
        for item in spec.split(',').map(str::trim) {
            let mut matches =
                Vec::from_iter(self.tiles.iter().map(|it| item.eq_ignore_ascii_case("all") || it.name == item));
            if !matches.contains(&true) && !item.eq_ignore_ascii_case("all") {
                let named =
                    Self::parse_on(self.grid, item, self.rule).map_err(|it| Error::Unsupported(it.fault.cause))?;
                let is_open = named.depends_on_board();
                let named = named.for_sides(sides)?;
                matches = self
                    .tiles
                    .iter()
                    .map(|it| named.tiles.iter().any(|other| other.orientations == it.orientations))
                    .collect();
                // A tile too large for the board is not among its `squares`, and has no copies.
                if !matches.contains(&true) && !is_open && !self.is_fitted {
                    return Err(Error::Unsupported(format!("cannot count by {item:?}: it is not among the tiles")));
                }
            }
            chosen.iter_mut().zip(matches).for_each(|(chosen, is_match)| *chosen |= is_match);
        }
        Ok(chosen)
    }

    /// The orientations that may be laid, each with the index of its tile.
    pub(crate) fn shapes(&self) -> impl Iterator<Item = (usize, &Shape)> {
        let usable = self.tiles.iter().enumerate().filter(|(_, tile)| tile.copies.max != Some(0));
        usable.flat_map(|(index, tile)| tile.orientations.iter().map(move |shape| (index, shape)))
    }

    pub(crate) fn has_limits(&self) -> bool {
        self.tiles.iter().any(|tile| tile.copies != Copies::ANY && tile.copies.max != Some(0))
    }

    /// Whether the copies of some tile must be counted, with no maximum to stop at.
    pub(crate) fn has_endless_counter(&self) -> bool {
        self.tiles.iter().any(|tile| tile.copies.min > 0 && tile.copies.max.is_none())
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
        images.iter().zip(&self.tiles).all(|(&image, tile)| self.tiles[image].copies == tile.copies).then_some(images)
    }

    /// The same tiles in the same order. Those that may be laid at all may be laid as often as wanted.
    pub(crate) fn without_limits(&self) -> Self {
        let mut set = self.clone();
        set.tiles.iter_mut().filter(|tile| tile.copies.max != Some(0)).for_each(|tile| tile.copies = Copies::ANY);
        set
    }

    /// The set for boards that are moved by `motion`.
    pub(crate) fn moved(&self, motion: Motion) -> Self {
        let mut set = self.clone();
        for tile in &mut set.tiles {
            let shapes = tile.orientations.iter_mut().chain([&mut tile.shape]);
            shapes.for_each(|shape| *shape = shape.image(self.grid, motion));
            tile.orientations.sort_unstable();
        }
        set
    }
}

impl Default for TileSet {
    fn default() -> Self {
        "L3".parse().expect("L3 is a known name")
    }
}

/// Parses a spec with [`Orientations::Free`].
impl std::str::FromStr for TileSet {
    type Err = SpecError;

    fn from_str(spec: &str) -> Result<Self, SpecError> {
        Self::parse(spec, Orientations::Free)
    }
}
