//! Boards whose edges are joined.

use super::{Extent, Grid, Point};

/// Which edges of a board are joined.
///
/// A cover of a wrapped board is a cover of the endlessly repeated board that repeats with it. So a
/// tile may touch its own copy but not overlap it, and on a side of 2 the two ways round count apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Wrap {
    /// No edges.
    #[default]
    None,
    /// Left to right.
    Cylinder,
    /// Left to right, upside down.
    Mobius,
    /// Left to right, and top to bottom.
    Torus,
    /// Left to right, upside down, and top to bottom.
    Klein,
}

impl Wrap {
    pub(crate) fn joins_columns(self) -> bool {
        self != Self::None
    }

    pub(crate) fn joins_rows(self) -> bool {
        matches!(self, Self::Torus | Self::Klein)
    }

    pub(crate) fn is_twisted(self) -> bool {
        matches!(self, Self::Mobius | Self::Klein)
    }

    /// The cell of the board that `point` repeats, if any, and whether that copy is upside down.
    #[inline]
    pub(crate) fn fold(self, [layer, mut row, mut column]: Point, extent: Extent) -> Option<(Point, bool)> {
        let ([layers, height, width], mut is_flipped) = (extent.map(|side| side as i32), false);
        if !(0..width).contains(&column) {
            self.joins_columns().then_some(())?;
            is_flipped = self.is_twisted() && column.div_euclid(width) % 2 != 0;
            (row, column) = (if is_flipped { height - 1 - row } else { row }, column.rem_euclid(width));
        }
        if !(0..height).contains(&row) {
            row = self.joins_rows().then(|| row.rem_euclid(height))?;
        }
        (0..layers).contains(&layer).then_some(([layer, row, column], is_flipped))
    }

    /// The same for the corner at the top left of `point`, given as the cell to its bottom right.
    pub(crate) fn fold_corner(self, [layer, row, column]: Point, extent: Extent) -> Option<(Point, bool)> {
        let is_flipped = self.is_twisted() && column.div_euclid(extent[2] as i32) % 2 != 0;
        self.fold([layer, row - i32::from(is_flipped), column], extent)
    }

    /// Moves a tile to its copy whose bounds start on the board itself.
    pub(crate) fn bring_home(self, points: &mut [Point], extent: Extent) {
        let [_, height, width] = extent.map(|side| side as i32);
        let least = |points: &[Point], axis: usize| points.iter().map(|point| point[axis]).min().unwrap_or(0);
        let across = if self.joins_columns() { least(points, 2).div_euclid(width) } else { 0 };
        for [_, row, column] in &mut *points {
            *column -= across * width;
            *row = if self.is_twisted() && across % 2 != 0 { height - 1 - *row } else { *row };
        }
        let down = if self.joins_rows() { least(points, 1).div_euclid(height) } else { 0 };
        points.iter_mut().for_each(|point| point[1] -= down * height);
    }

    /// The images of `point` in the copies to the right and below.
    pub(crate) fn copies(self, [layer, row, column]: Point, extent: Extent) -> impl Iterator<Item = Point> {
        let [_, height, width] = extent.map(|side| side as i32);
        let right = [layer, if self.is_twisted() { height - 1 - row } else { row }, column + width];
        let below = [layer, row + height, column];
        self.joins_columns().then_some(right).into_iter().chain(self.joins_rows().then_some(below))
    }

    /// Why the joined edges of such a board would not fit together, if they would not.
    pub(crate) fn misfit(self, grid: Grid, [_, height, width]: Extent) -> Option<&'static str> {
        let across = if self.is_twisted() { height + width } else { width };
        match grid {
            Grid::Hex if self.is_twisted() => Some("the slanted edges of a board of hexagons do not join upside down"),
            Grid::Triangle if self.joins_rows() && height % 2 == 1 => {
                Some("the top and bottom of a board of triangles join only if its height is even")
            }
            Grid::Triangle if self.joins_columns() && across % 2 == 1 => Some(
                "the sides of a board of triangles join only if its width is even, \
                 or upside down if its height and width are both even or both odd",
            ),
            _ => None,
        }
    }
}
