//! All that knows geometry: the kinds of cell, their neighbours, their turns and flips, and wrapping.

mod motion;
mod symmetry;
mod wrap;

pub(crate) use motion::Motion;
pub(crate) use symmetry::{Probe, Symmetry};
pub use wrap::Wrap;

/// A cell as (row, column), both from 0. The layers of a board of cubes lie one below the other,
/// so its rows run on from layer to layer.
pub type Cell = (usize, usize);

/// A cell of the endless grid, as its layer, row and column.
pub(crate) type Point = [i32; 3];

/// The layers, rows and columns of a box.
pub(crate) type Extent = [usize; 3];

/// The kind of cell that boards and tiles are made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Grid {
    /// Squares, which become cubes on a board with layers.
    #[default]
    Square,
    /// Hexagons; each row lies half a cell to the right of the one above.
    Hex,
    /// Triangles that point up where row + column is even, and down elsewhere.
    Triangle,
    /// Cubes, even on a board of one layer.
    Cube,
}

impl Grid {
    /// The cells that share a side with `point`.
    pub(crate) fn neighbours(self, point: Point) -> impl Iterator<Item = Point> {
        let steps: &[Point] = match self {
            Self::Square => &[[0, -1, 0], [0, 1, 0]],
            Self::Hex => &[[0, -1, 0], [0, 1, 0], [0, -1, 1], [0, 1, -1]],
            Self::Triangle if self.phase(point) == 0 => &[[0, 1, 0]],
            Self::Triangle => &[[0, -1, 0]],
            Self::Cube => &[[0, -1, 0], [0, 1, 0], [-1, 0, 0], [1, 0, 0]],
        };
        [[0, 0, -1], [0, 0, 1]].iter().chain(steps).map(move |&step| plus(point, step))
    }

    /// Offers `take` the cell `start`, and the neighbours of each cell that it takes. It must take
    /// none twice.
    pub(crate) fn flood(self, start: Point, mut take: impl FnMut(Point) -> bool) {
        let mut taken = Vec::from_iter(take(start).then_some(start));
        while let Some(point) = taken.pop() {
            taken.extend(self.neighbours(point).filter(|&next| take(next)));
        }
    }

    /// Which way a cell points. A shift keeps the grid if its own phase is 0.
    pub(crate) fn phase(self, [_, row, column]: Point) -> i32 {
        if self == Self::Triangle { (row + column) & 1 } else { 0 }
    }

    /// After how many rows, or columns, the grid repeats.
    pub(crate) fn period(self) -> usize {
        if self == Self::Triangle { 2 } else { 1 }
    }

    /// The shift that would bring `points` up against the origin, as near as the grid allows.
    pub(crate) fn corner(self, points: impl IntoIterator<Item = Point>) -> Point {
        let least = points.into_iter().reduce(|a, b| [0, 1, 2].map(|axis| a[axis].min(b[axis]))).unwrap_or_default();
        minus(least, [0, 0, self.phase(least)])
    }
}

impl std::fmt::Display for Grid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[inline]
pub(crate) fn plus(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

#[inline]
pub(crate) fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

/// The cell at `point` of a box.
#[inline]
pub(crate) fn cell_at([layer, row, column]: Point, extent: Extent) -> Cell {
    (layer as usize * extent[1] + row as usize, column as usize)
}

/// Where a cell of a box lies.
#[inline]
pub(crate) fn point_at((row, column): Cell, extent: Extent) -> Point {
    let (layer, row) = if extent[0] == 1 { (0, row) } else { (row / extent[1], row % extent[1]) };
    [layer as i32, row as i32, column as i32]
}

/// The smallest rectangle around some cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub top: usize,
    pub left: usize,
    pub height: usize,
    pub width: usize,
}

impl Bounds {
    pub fn around(cells: impl IntoIterator<Item = Cell>) -> Self {
        let (mut top, mut left, mut bottom, mut right) = (usize::MAX, usize::MAX, 0, 0);
        for (row, column) in cells {
            (top, left) = (top.min(row), left.min(column));
            (bottom, right) = (bottom.max(row + 1), right.max(column + 1));
        }
        if bottom == 0 { Self::default() } else { Self { top, left, height: bottom - top, width: right - left } }
    }

    pub fn contains(&self, (row, column): Cell) -> bool {
        row.wrapping_sub(self.top) < self.height && column.wrapping_sub(self.left) < self.width
    }
}
