//! One orientation of a tile, and its turns and flips.

use crate::board::Board;
use crate::grid::{Cell, Extent, Grid, Motion, Point, cell_at, minus, point_at};
use std::collections::BTreeSet;

/// Which images of a tile may be laid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

    /// All the cells of a box.
    pub(super) fn brick(extent: Extent) -> Self {
        let cells =
            Vec::from_iter((0..extent[0] * extent[1]).flat_map(|row| (0..extent[2]).map(move |column| (row, column))));
        Self { points: cells.iter().map(|&cell| point_at(cell, extent)).collect(), cells, extent }
    }

    pub(super) fn is_brick(&self) -> bool {
        self.points.len() == self.extent.iter().product::<usize>()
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

    /// The board that it covers.
    pub(crate) fn board(&self) -> Board {
        let board =
            Board::build(self.height(), self.width(), |row, column| self.cells.binary_search(&(row, column)).is_ok());
        if self.layers() > 1 { board.in_layers(self.layers()).expect("a shape has equal layers") } else { board }
    }

    pub(crate) fn points(&self) -> &[Point] {
        &self.points
    }

    pub(crate) fn extent(&self) -> Extent {
        self.extent
    }

    pub(crate) fn image(&self, grid: Grid, motion: Motion) -> Self {
        if matches!(grid, Grid::Square | Grid::Cube) && self.is_brick() {
            return Self::brick(self.extent_after(motion));
        }
        Self::new(grid, self.points.iter().map(|&point| motion.apply(point)))
    }

    /// Its extent after a motion of squares or cubes.
    fn extent_after(&self, motion: Motion) -> Extent {
        motion.apply(self.extent.map(|side| side as i32)).map(|side| side.unsigned_abs() as usize)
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
        if matches!(grid, Grid::Square | Grid::Cube) && self.is_brick() {
            motions.sort_by_key(|&motion| self.extent_after(motion));
            motions.dedup_by_key(|motion| self.extent_after(*motion));
        }
        BTreeSet::from_iter(motions.into_iter().map(|motion| self.image(grid, motion))).into_iter().collect()
    }

    pub(crate) fn is_connected(&self, grid: Grid) -> bool {
        let mut unseen: BTreeSet<_> = self.points.iter().copied().collect();
        self.points.first().inspect(|&&start| grid.flood(start, |point| unseen.remove(&point)));
        unseen.is_empty()
    }

    /// Its rows for a message, with layers side by side, hexagons staggered and triangles pointing.
    pub(super) fn picture(&self, grid: Grid) -> String {
        let [layers, rows, columns] = self.extent.map(|side| side as i32);
        let mark = |point: Point| match (self.points.binary_search(&point), grid) {
            (Err(_), _) => ".",
            (Ok(_), Grid::Triangle) => ["^", "v"][grid.phase(point) as usize],
            (Ok(_), _) => "#",
        };
        let gap = if grid == Grid::Hex { " " } else { "" };
        let row_of = |layer, row| Vec::from_iter((0..columns).map(|column| mark([layer, row, column]))).join(gap);
        let line =
            |row| gap.repeat(row as usize) + &Vec::from_iter((0..layers).map(|it| row_of(it, row))).join("|") + "\n";
        (0..rows).map(line).collect()
    }

    /// Every connected shape of `area` cells.
    pub(super) fn all(grid: Grid, area: usize) -> BTreeSet<Self> {
        let mut shapes = BTreeSet::new();
        for first in (0..grid.period() as i32).map(|column| [0, 0, column]) {
            Self::grow(grid, area, &mut Vec::new(), &mut vec![first], 0, &mut shapes);
        }
        shapes
    }

    /// Redelmeier's method: each shape that adds some of the `offered` cells, from `next` on, to those
    /// `taken`. A cell is offered once, and only if it comes after the first, so each shape is met once.
    fn grow(
        grid: Grid,
        area: usize,
        taken: &mut Vec<Point>,
        offered: &mut Vec<Point>,
        next: usize,
        shapes: &mut BTreeSet<Self>,
    ) {
        if taken.len() == area {
            shapes.insert(Self::new(grid, taken.iter().copied()));
            return;
        }
        let known = offered.len();
        for index in next..known {
            taken.push(offered[index]);
            for neighbour in grid.neighbours(offered[index]) {
                if neighbour > offered[0] && !offered.contains(&neighbour) {
                    offered.push(neighbour);
                }
            }
            Self::grow(grid, area, taken, offered, index + 1, shapes);
            offered.truncate(known);
            taken.pop();
        }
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
