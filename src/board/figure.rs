//! Boards that have a name and a size.

use super::Board;
use crate::error::{Error, Misuse, Result};
use crate::grid::Grid;

/// A family of boards with one size N, as `--shape` names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Figure {
    /// N by N squares.
    Square,
    /// N by N by N cubes.
    Cube,
    /// The Aztec diamond of order N.
    Aztec,
    /// Rows of 1 to N squares.
    Staircase,
    /// A triangle of side N, in hexagons or triangles.
    Triangle,
    /// A regular hexagon of side N, in hexagons or triangles.
    Hexagon,
    /// A rhombus of side N, in hexagons or triangles.
    Rhombus,
}

impl Figure {
    /// The board of size `n` on `grid`.
    ///
    /// ```
    /// use boardcover::{Figure, Grid};
    ///
    /// assert_eq!(Figure::Hexagon.board(Grid::Triangle, 2)?.area(), 24);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Unsupported`] if the grid has no such figure, and [`Error::Limit`] past [`Board::MAX_CELLS`].
    pub fn board(self, grid: Grid, n: u64) -> Result<Board> {
        let n = n.min(Board::MAX_CELLS as u64) as usize;
        // The first row of triangles starts with one that points up, so at an even column.
        let indent = n / 2 * 2;
        match (self, grid) {
            (Self::Square, Grid::Square | Grid::Cube) | (Self::Rhombus, Grid::Hex) => Board::open(n, n),
            (Self::Cube, Grid::Square | Grid::Cube) => Board::open(n.saturating_mul(n), n)?.in_layers(n.max(1)),
            (Self::Aztec, Grid::Square | Grid::Cube) => {
                let from_centre = |at: usize| (2 * at + 1).abs_diff(2 * n);
                Board::from_fn(2 * n, 2 * n, |row, column| from_centre(row) + from_centre(column) <= 2 * n)
            }
            (Self::Staircase, Grid::Square | Grid::Cube) => Board::from_fn(n, n, |row, column| column <= row),
            (Self::Triangle, Grid::Hex) => Board::from_fn(n, n, |row, column| row + column < n),
            (Self::Hexagon, Grid::Hex) => {
                let side = (2 * n).saturating_sub(1);
                Board::from_fn(side, side, |row, column| (row + column).abs_diff(side - 1) < n)
            }
            (Self::Triangle, Grid::Triangle) => {
                Board::from_fn(n, indent + n, |row, column| column.abs_diff(indent) <= row)
            }
            (Self::Hexagon, Grid::Triangle) => Board::from_fn(2 * n, indent + 3 * n, |row, column| {
                column.abs_diff(indent + n) <= n + row.min(2 * n - 1 - row)
            }),
            (Self::Rhombus, Grid::Triangle) => {
                Board::from_fn(n, indent + 2 * n, |row, column| (indent..indent + 2 * n).contains(&(column + row)))
            }
            _ => {
                let grids = if matches!(grid, Grid::Square | Grid::Cube) {
                    "`--grid hex` or `--grid triangle`"
                } else {
                    "the square grid"
                };
                Err(Error::Unsupported(Misuse::Board(format!(
                    "the shape `{}` needs {grids}",
                    format!("{self:?}").to_lowercase()
                ))))
            }
        }
    }
}
