//! Covers as JSON.

use crate::{Cell, Cover, Piece};
use serde_json::json;

/// Writes cells as a JSON list. With the `rows` of a layer, each starts with its layer.
pub fn cells_json(cells: &[Cell], rows: Option<usize>, text: &mut String) {
    let mut digits = itoa::Buffer::new();
    text.push('[');
    for (index, &(row, column)) in cells.iter().enumerate() {
        text.push_str(if index == 0 { "[" } else { ",[" });
        if let Some(rows) = rows {
            text.push_str(digits.format(row / rows));
            text.push(',');
        }
        text.push_str(digits.format(rows.map_or(row, |rows| row % rows)));
        text.push(',');
        text.push_str(digits.format(column));
        text.push(']');
    }
    text.push(']');
}

/// Writes the tiles of covers of one board.
#[derive(Default)]
pub struct TilesJson {
    /// The start of each tile's object, once a cover has been written.
    openings: Vec<String>,
    /// Each piece's object, since pieces recur from the second cover on.
    known: Vec<String>,
}

impl TilesJson {
    pub fn write(&mut self, cover: &Cover, text: &mut String) {
        let (board, is_first) = (cover.board(), self.openings.is_empty());
        if is_first {
            let tiles = cover.tiles().tiles().iter();
            self.openings.extend(tiles.map(|tile| format!(r#"{{"tile":{},"cells":"#, json!(tile.name()))));
        }
        let rows = board.layers().map(|layers| board.height() / layers);
        let write = |piece: &Piece, text: &mut String| {
            text.push_str(&self.openings[piece.tile]);
            cells_json(&piece.cells, rows, text);
            text.push('}');
        };
        text.push('[');
        for (position, piece) in cover.pieces().enumerate() {
            text.extend((position > 0).then_some(','));
            if is_first {
                write(piece, text);
                continue;
            }
            self.known.resize(self.known.len().max(piece.id + 1), String::new());
            if self.known[piece.id].is_empty() {
                write(piece, &mut self.known[piece.id]);
            }
            text.push_str(&self.known[piece.id]);
        }
        text.push(']');
    }
}
