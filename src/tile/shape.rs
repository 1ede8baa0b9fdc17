//! One orientation of a tile, and its turns and flips.

use crate::grid::{Cell, Extent, Grid, Motion, Point, cell_at, minus};
use std::collections::BTreeSet;

/// Which images of a tile may be laid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Orientations {
    /// Turn and flip; for cubes, the 24 turns in space.
    #[default]
    Free,
    /// Turn only.
    OneSided,
    /// Neither turn nor flip.
    Fixed,
    /// For cubes, the turns and their mirror images; otherwise as free.
    Mirrored,
}

/// One orientation of a tile: its cells in reading order, touching row 0 and column 0. A shape of
/// triangles starts at column 1 where that keeps them pointing the right way.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape {
    points: Vec<Point>,
    cells: Vec<Cell>,
    extent: Extent,
}

impl Shape {
    pub(crate) fn new(grid: Grid, points: impl IntoIterator<Item = Point>) -> Self {
        let mut points: Vec<_> = points.into_iter().collect();
        let corner = grid.corner(points.iter().copied());
        points.iter_mut().for_each(|point| *point = minus(*point, corner));
        points.sort_unstable();
        points.dedup();
        let extent = [0, 1, 2].map(|axis| points.iter().map(|point| point[axis] as usize + 1).max().unwrap_or(0));
        Self { cells: points.iter().map(|&point| cell_at(point, extent)).collect(), points, extent }
    }

    /// The shape of the `#` marks in layers separated by `|`, and rows separated by `/`.
    pub(super) fn drawn(grid: Grid, drawing: &str) -> Self {
        let rows =
            drawing.split('|').zip(0..).flat_map(|(rows, layer)| rows.split('/').zip(0..).map(move |row| (layer, row)));
        Self::new(
            grid,
            rows.flat_map(|(layer, (marks, row))| {
                marks.match_indices('#').map(move |(column, _)| [layer, row, column as i32])
            }),
        )
    }

    pub(super) fn rectangle(height: usize, width: usize) -> Self {
        Self::new(Grid::Square, (0..height * width).map(|cell| [0, (cell / width) as i32, (cell % width) as i32]))
    }

    /// The cells as (row, column), in reading order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The number of layers, which is 1 unless it is made of cubes.
    pub fn layers(&self) -> usize {
        self.extent[0]
    }

    /// The number of rows, in all layers together.
    pub fn height(&self) -> usize {
        self.extent[0] * self.extent[1]
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.extent[2]
    }

    pub(crate) fn points(&self) -> &[Point] {
        &self.points
    }

    pub(crate) fn extent(&self) -> Extent {
        self.extent
    }

    pub(crate) fn image(&self, grid: Grid, motion: Motion) -> Self {
        Self::new(grid, self.points.iter().map(|&point| motion.apply(point)))
    }

    /// The distinct images under a rule, sorted, so that equal tiles give equal lists.
    pub(super) fn images(&self, grid: Grid, rule: Orientations) -> Vec<Self> {
        let mut motions = Motion::all(grid);
        match rule {
            Orientations::Fixed => motions.truncate(1),
            Orientations::Free if grid != Grid::Cube => {}
            Orientations::Mirrored => {}
            Orientations::Free | Orientations::OneSided => motions.retain(|motion| motion.is_turn()),
        }
        BTreeSet::from_iter(motions.into_iter().map(|motion| self.image(grid, motion))).into_iter().collect()
    }

    pub(crate) fn is_connected(&self, grid: Grid) -> bool {
        let mut unseen: BTreeSet<_> = self.points.iter().copied().collect();
        let mut stack = Vec::from_iter(unseen.pop_first());
        while let Some(point) = stack.pop() {
            stack.extend(grid.neighbours(point).filter(|next| unseen.remove(next)));
        }
        unseen.is_empty()
    }

    /// Every connected shape of `area` cells.
    pub(super) fn all(grid: Grid, area: usize) -> BTreeSet<Self> {
        let mut shapes = BTreeSet::from([0, 1].map(|column| Self::new(grid, [[0, 0, column]])));
        for _ in 1..area {
            for Self { points, .. } in std::mem::take(&mut shapes) {
                let extras = points.iter().flat_map(|&point| grid.neighbours(point)).filter(|it| !points.contains(it));
                shapes.extend(extras.map(|extra| Self::new(grid, points.iter().copied().chain([extra]))));
            }
        }
        shapes
    }
}

/// The shape as a spec draws it, such as `#./##`.
impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut rows = vec![vec!['.'; self.width()]; self.height()];
        self.cells.iter().for_each(|&(row, column)| rows[row][column] = '#');
        let rows = Vec::from_iter(rows.iter().map(String::from_iter));
        f.write_str(&Vec::from_iter(rows.chunks(self.extent[1].max(1)).map(|layer| layer.join("/"))).join("|"))
    }
}
