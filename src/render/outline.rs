//! Cells as polygons, on a lattice of whole numbers that is then scaled.

use crate::grid::{Cell, Grid};
use std::collections::BTreeSet;
use std::fmt::Write;

type Vertex = (i64, i64);

/// The lattice's steps across and down, where neighbouring cells of a row are about 1 apart.
pub fn steps(grid: Grid) -> (f64, f64) {
    match grid {
        Grid::Hex => (0.5, 0.75f64.sqrt() / 3.0),
        Grid::Triangle => (0.75, 1.5 * 0.75f64.sqrt()),
        Grid::Square | Grid::Cube => (1.0, 1.0),
    }
}

/// The corners of a cell, clockwise.
fn corners(grid: Grid, (row, column): Cell) -> Vec<Vertex> {
    let (y, x) = (row as i64, column as i64);
    match grid {
        Grid::Hex => [(1, 0), (2, 1), (2, 3), (1, 4), (0, 3), (0, 1)].map(|(a, b)| (2 * x + y + a, 3 * y + b)).into(),
        Grid::Triangle if (x + y) % 2 == 0 => vec![(x + 1, y), (x + 2, y + 1), (x, y + 1)],
        Grid::Triangle => vec![(x, y), (x + 2, y), (x + 1, y + 1)],
        Grid::Square | Grid::Cube => vec![(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)],
    }
}

fn scaled(grid: Grid, (x, y): Vertex) -> (f64, f64) {
    let (across, down) = steps(grid);
    ((x as f64 * across * 1000.0).round() / 1000.0, (y as f64 * down * 1000.0).round() / 1000.0)
}

pub fn centre(grid: Grid, cell: Cell) -> (f64, f64) {
    let corners = Vec::from_iter(corners(grid, cell).into_iter().map(|corner| scaled(grid, corner)));
    let mean = |of: fn(&(f64, f64)) -> f64| corners.iter().map(of).sum::<f64>() / corners.len() as f64;
    (mean(|it| it.0), mean(|it| it.1))
}

/// The left, right and bottom of the room that some cells take.
pub fn span(grid: Grid, cells: impl Iterator<Item = Cell>) -> (f64, f64, f64) {
    let corners = cells.flat_map(|cell| corners(grid, cell)).map(|corner| scaled(grid, corner));
    corners.map(|(x, y)| (x, x, y)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1), a.2.max(b.2))).unwrap_or_default()
}

/// The path around some cells, and around any holes among them.
pub fn outline(grid: Grid, cells: impl Iterator<Item = Cell>) -> String {
    // Two cells run a shared side both ways, and it cancels.
    let mut edges = BTreeSet::new();
    for corners in cells.map(|cell| corners(grid, cell)) {
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            if !edges.remove(&(to, from)) {
                edges.insert((from, to));
            }
        }
    }
    let mut path = String::new();
    while let Some((start, mut at)) = edges.pop_first() {
        let ((x, y), mut from) = (scaled(grid, start), start);
        _ = write!(path, "M{x} {y}");
        while at != start {
            let (_, to) = *edges.range((at, (i64::MIN, 0))..).next().expect("every outline closes");
            edges.remove(&(at, to));
            let ((x, y), is_straight) =
                (scaled(grid, at), (at.0 - from.0, at.1 - from.1) == (to.0 - at.0, to.1 - at.1));
            _ = match (from.0 == at.0, from.1 == at.1) {
                _ if is_straight => Ok(()),
                (_, true) => write!(path, "H{x}"),
                (true, _) => write!(path, "V{y}"),
                _ => write!(path, "L{x} {y}"),
            };
            (from, at) = (at, to);
        }
        path.push('Z');
    }
    path
}
