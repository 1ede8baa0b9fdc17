//! A board of cubes seen from a corner, with its layers drawn apart so that each one shows.

use super::mosaic::Mosaic;
use crate::grid::{Extent, Point, point_at};
use std::io::{self, Write};

const ACROSS: f64 = 0.6;
const DOWN: f64 = 0.3;
const UP: f64 = 0.7;
/// The faces that show, each with its corners and its share of the light.
const FACES: [([Point; 4], f64); 3] = [
    ([[0, 0, 0], [0, 0, 1], [0, 1, 1], [0, 1, 0]], 1.0),
    ([[0, 1, 0], [0, 1, 1], [1, 1, 1], [1, 1, 0]], 0.8),
    ([[0, 0, 1], [0, 1, 1], [1, 1, 1], [1, 0, 1]], 0.62),
];

fn layer_pitch([_, rows, columns]: Extent) -> f64 {
    UP + DOWN * (rows + columns) as f64 / 2.0
}

/// Its width and height.
pub fn size(extent: Extent) -> (f64, f64) {
    let [layers, rows, columns] = extent.map(|side| side as f64);
    (ACROSS * (rows + columns), (layers - 1.0) * layer_pitch(extent) + DOWN * (rows + columns) + UP)
}

pub fn write(mosaic: &Mosaic, left: f64, out: &mut impl Write) -> io::Result<()> {
    let extent = mosaic.board.extent();
    let mut cubes =
        Vec::from_iter(mosaic.board.cells().filter_map(|cell| Some((point_at(cell, extent), mosaic.owner(cell)?))));
    cubes.sort_by_key(|&([layer, row, column], _)| (-layer, row + column));
    for (([layer, row, column], piece), (corners, light)) in
        cubes.into_iter().flat_map(|cube| FACES.map(|face| (cube, face)))
    {
        let corner = |[down, forward, right]: Point| {
            let (row, column) = (f64::from(row + forward), f64::from(column + right));
            let y = f64::from(layer) * layer_pitch(extent) + DOWN * (row + column) + UP * f64::from(down);
            format!("{:.2},{y:.2}", left + ACROSS * (extent[1] as f64 + column - row))
        };
        let [red, green, blue] = mosaic.colour(piece).map(|part| (f64::from(part) * light) as u8);
        let points = corners.map(corner).join(" ");
        writeln!(out, r##"<polygon points="{points}" fill="#{red:02x}{green:02x}{blue:02x}" stroke-width="0.02"/>"##)?;
    }
    Ok(())
}
