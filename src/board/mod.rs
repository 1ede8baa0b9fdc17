//! The grid of free and blocked cells, and its text forms.

mod bits;
mod figure;
mod read;

pub(crate) use bits::Bits;
pub use figure::Figure;
pub use read::{Case, Note, ParseError, ReadError, Reader};
pub(crate) use read::{Lines, cells_option};

use crate::error::{Error, Excess, Misuse, Result};
use crate::grid::{Bounds, Cell, Extent, Grid, Point, cell_at, minus, point_at};
use std::collections::BTreeMap;
use std::fmt::{self, Write};

/// A rectangle of cells, each free (`.`, to be covered once), optional (`?`, to be covered at most
/// once) or blocked (`#`). A board of cubes is a stack of such layers.
///
/// It takes one bit per cell, and no allocation up to the judge's 20×20.
///
/// ```
/// let board: boardcover::Board = "#..\n...".parse()?;
/// assert_eq!((board.height(), board.width(), board.area()), (2, 3, 5));
/// assert!(!board.is_free(0, 0));
/// # Ok::<(), boardcover::ReadError>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Board {
    height: usize,
    width: usize,
    /// The layers of a board of cubes, whose rows `height` counts together.
    layers: Option<usize>,
    /// Optional cells are free too.
    free: Bits,
    special: Option<Box<Special>>,
}

/// The free cells that are not simply to be covered.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Special {
    optional: Option<Bits>,
    /// The letters of the tiles that are laid already.
    placed: BTreeMap<Cell, char>,
}

impl Board {
    /// The most cells, free or blocked, that a board may have.
    pub const MAX_CELLS: usize = 100_000_000;

    /// A board with no blocked cell.
    ///
    /// # Errors
    /// [`Error::Limit`] past [`Board::MAX_CELLS`].
    pub fn open(height: usize, width: usize) -> Result<Self> {
        Self::from_fn(height, width, |_, _| true)
    }

    /// A board whose free cells are those where `is_free(row, column)`.
    ///
    /// # Errors
    /// [`Error::Limit`] past [`Board::MAX_CELLS`].
    pub fn from_fn(height: usize, width: usize, is_free: impl FnMut(usize, usize) -> bool) -> Result<Self> {
        if height.max(1).saturating_mul(width.max(1)) > Self::MAX_CELLS {
            let limit = Self::MAX_CELLS;
            return Err(Error::Limit(Excess::Board(format!(
                "a board may have {limit} cells, and {height}x{width} has more"
            ))));
        }
        Ok(Self::build(height, width, is_free))
    }

    /// As [`Board::from_fn`], for sizes known to be within the limit.
    pub(crate) fn build(height: usize, width: usize, mut is_free: impl FnMut(usize, usize) -> bool) -> Self {
        let mut free = Bits::default();
        for row in 0..height {
            for column in 0..width {
                free.push(is_free(row, column).into(), 1);
            }
        }
        Self { height, width, free, ..Self::default() }
    }

    /// This board, with those free cells optional where `is_optional(row, column)`.
    ///
    /// ```
    /// let board = boardcover::Board::open(1, 3)?.with_optional(|_, column| column == 2);
    /// assert_eq!(board.to_string(), "..?\n");
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    #[must_use]
    pub fn with_optional(self, mut is_optional: impl FnMut(usize, usize) -> bool) -> Self {
        let marks = Self::build(self.height, self.width, |row, column| {
            self.is_free(row, column) && self.placed(row, column).is_none() && is_optional(row, column)
        });
        self.with_special(|special| special.optional = (marks.area() > 0).then_some(marks.free))
    }

    /// This board, with tiles laid already on those free cells where `letter(row, column)` gives one.
    ///
    /// Each connected group of one letter must be a tile of the set. It uses up a copy, and is part
    /// of every cover.
    ///
    /// ```
    /// let board = boardcover::Board::open(2, 3)?.with_placed(|row, column| (row + column < 2).then_some('a'));
    /// assert_eq!(board.to_string(), "aa.\na..\n");
    /// assert_eq!(boardcover::count(&board)?, 1);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    #[must_use]
    pub fn with_placed(self, mut letter: impl FnMut(usize, usize) -> Option<char>) -> Self {
        let placed = self.cells().filter_map(|(row, column)| Some(((row, column), letter(row, column)?))).collect();
        let board = self.with_special(|special| special.placed = placed);
        let before = board.clone();
        board.with_optional(|row, column| before.is_optional(row, column))
    }

    /// Equal boards must compare equal, so one with no special cell keeps no record of them.
    fn with_special(mut self, change: impl FnOnce(&mut Special)) -> Self {
        let mut special = self.special.take().unwrap_or_default();
        change(&mut special);
        Self { special: Some(special).filter(|it| it.optional.is_some() || !it.placed.is_empty()), ..self }
    }

    /// The letter of the tile that is laid on a cell already, if one is.
    pub fn placed(&self, row: usize, column: usize) -> Option<char> {
        self.special.as_ref()?.placed.get(&(row, column)).copied()
    }

    /// The cells on which tiles are laid already, with their letters, in reading order.
    pub(crate) fn placed_cells(&self) -> impl Iterator<Item = (Cell, char)> + '_ {
        self.special.iter().flat_map(|special| &special.placed).map(|(&cell, &letter)| (cell, letter))
    }

    pub(crate) fn has_placed(&self) -> bool {
        self.special.as_ref().is_some_and(|special| !special.placed.is_empty())
    }

    fn optional(&self) -> Option<&Bits> {
        self.special.as_ref()?.optional.as_ref()
    }

    /// This board as one of cubes, with its rows cut into `layers` equal layers.
    ///
    /// ```
    /// let cube = boardcover::Board::open(9, 3)?.in_layers(3)?;
    /// assert_eq!(cube.sides(), [3, 3, 3]);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Unsupported`] unless `layers` divides the rows.
    pub fn in_layers(self, layers: usize) -> Result<Self> {
        if layers == 0 || !self.height.is_multiple_of(layers) {
            return Err(Error::Unsupported(Misuse::Board(format!(
                "{} rows do not make {layers} equal layers",
                self.height
            ))));
        }
        Ok(Self { layers: Some(layers), ..self })
    }

    /// The number of layers, if it is a board of cubes.
    pub fn layers(&self) -> Option<usize> {
        self.layers
    }

    /// Its height and width, after the number of its layers if it has any.
    pub fn sides(&self) -> Vec<usize> {
        self.extent()[usize::from(self.layers.is_none())..].to_vec()
    }

    #[inline]
    pub(crate) fn extent(&self) -> Extent {
        self.layers.map_or([1, self.height, self.width], |layers| [layers, self.height / layers, self.width])
    }

    /// The number of rows, in all layers together.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of free cells, optional ones and those of tiles that are laid already included.
    pub fn area(&self) -> usize {
        self.free.count_ones()
    }

    pub(crate) fn optional_area(&self) -> usize {
        self.optional().map_or(0, Bits::count_ones)
    }

    /// Whether it has no layers, and only cells that are to be covered or blocked.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.layers.is_none() && self.special.is_none()
    }

    /// Whether the cell may stay uncovered.
    pub fn is_optional(&self, row: usize, column: usize) -> bool {
        self.optional().is_some_and(|optional| self.is_free(row, column) && optional.get(row * self.width + column))
    }

    /// Where the free cells lie, in reading order.
    pub(crate) fn points(&self) -> impl Iterator<Item = Point> + '_ {
        let extent = self.extent();
        self.cells().map(move |cell| point_at(cell, extent))
    }

    #[inline]
    pub(crate) fn cell_at(&self, point: Point) -> Cell {
        cell_at(point, self.extent())
    }

    /// Whether the cell is free. Cells outside the board are not.
    #[inline]
    pub fn is_free(&self, row: usize, column: usize) -> bool {
        row < self.height && column < self.width && self.free.get(row * self.width + column)
    }

    /// The free cells, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.free.ones().map(|index| (index / self.width, index % self.width))
    }

    /// The free cells of a row, column 0 in the lowest bit. The width must be 1 to 64.
    #[inline]
    pub(crate) fn row_bits(&self, row: usize) -> u64 {
        self.free.window(row * self.width) & (u64::MAX >> (64 - self.width))
    }

    /// The board without its wholly blocked outer rows and columns.
    pub(crate) fn cropped(&self) -> Self {
        self.part(Bounds::around(self.cells()))
    }

    /// The cells within `bounds`, as a flat board.
    pub(crate) fn part(&self, Bounds { top, left, height, width }: Bounds) -> Self {
        self.remapped(height, width, |row, column| (top + row, left + column))
    }

    /// The flat board, mirrored in its main diagonal.
    pub(crate) fn transposed(&self) -> Self {
        self.remapped(self.width, self.height, |row, column| (column, row))
    }

    /// The flat board each of whose cells is like the cell `source(row, column)` of this one.
    fn remapped(&self, height: usize, width: usize, source: impl Fn(usize, usize) -> Cell) -> Self {
        let mark = |row, column| self.mark(source(row, column));
        let is_free = |row, column| {
            let (row, column) = source(row, column);
            self.is_free(row, column)
        };
        let board = Self::build(height, width, is_free);
        if self.special.is_none() {
            return board;
        }
        let placed = |row, column| {
            let (row, column) = source(row, column);
            self.placed(row, column)
        };
        board.with_placed(placed).with_optional(|row, column| mark(row, column) == '?')
    }

    /// The character that stands for a cell in the plain form.
    pub(crate) fn mark(&self, (row, column): Cell) -> char {
        match self.placed(row, column) {
            Some(letter) => letter,
            None if self.is_optional(row, column) => '?',
            None if self.is_free(row, column) => '.',
            None => '#',
        }
    }

    /// As much of it as a message can show, in the plain form, with `|` between layers.
    pub(crate) fn drawing(&self) -> String {
        let ([layers, rows, columns], height) = (self.extent().map(|side| side.min(100)), self.extent()[1]);
        let row_of =
            |layer, row| String::from_iter((0..columns).map(|column| self.mark((layer * height + row, column))));
        (0..rows).map(|row| Vec::from_iter((0..layers).map(|layer| row_of(layer, row))).join("|") + "\n").collect()
    }

    /// Whether a shift of `grid` makes `other` of it, but for blocked cells around them.
    pub(crate) fn is_shifted(&self, other: &Self, grid: Grid) -> bool {
        let shift = self.points().zip(other.points()).next().map_or([0; 3], |(own, others)| minus(others, own));
        let is_image = |(own, others): (Point, Point)| {
            minus(others, own) == shift && self.mark(self.cell_at(own)) == other.mark(other.cell_at(others))
        };
        self.area() == other.area() && grid.phase(shift) == 0 && self.points().zip(other.points()).all(is_image)
    }

    /// The largest square of free cells with no tile on them.
    pub(crate) fn largest_open_square(&self) -> Bounds {
        let (mut sides, mut best) = (vec![0; self.width() + 1], Bounds::default());
        for row in 0..self.height() {
            let mut diagonal = 0;
            for column in 0..self.width() {
                let is_open = self.is_free(row, column) && self.placed(row, column).is_none();
                let side = if is_open { 1 + sides[column].min(sides[column + 1]).min(diagonal) } else { 0 };
                diagonal = std::mem::replace(&mut sides[column + 1], side);
                if side > best.width {
                    best = Bounds { top: row + 1 - side, left: column + 1 - side, height: side, width: side };
                }
            }
        }
        best
    }
}

/// The rows of the board, each ending in a newline.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in 0..self.height {
            for column in 0..self.width {
                f.write_char(self.mark((row, column)))?;
            }
            f.write_char('\n')?;
        }
        Ok(())
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides = Vec::from_iter(self.sides().iter().map(usize::to_string));
        write!(f, "{}\n{self}", sides.join(" "))
    }
}
