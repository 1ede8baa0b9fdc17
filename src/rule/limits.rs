//! Some tiles have a least or a greatest number of copies.

use super::{Laid, Limit, Puzzle, Rule, Shortcut};
use crate::grid::Symmetry;
use crate::tile::{Tile, TileSet};

#[derive(Debug)]
pub struct Limits {
    /// Whether the copies of some tile must be counted, with no maximum to stop at.
    has_endless_counter: bool,
}

impl Limits {
    pub fn of(tiles: &TileSet) -> Option<Self> {
        let is_endless = |tile: &Tile| tile.copies().min > 0 && tile.copies().max.is_none();
        tiles.has_limits().then(|| Self { has_endless_counter: tiles.tiles().iter().any(is_endless) })
    }
}

impl Rule for Limits {
    fn holds(&self, puzzle: &Puzzle, cover: &[Laid]) -> bool {
        let mut copies = vec![0; puzzle.tiles.tiles().len()];
        cover.iter().for_each(|laid| copies[laid.tile] += 1);
        puzzle.tiles.tiles().iter().zip(copies).all(|(tile, copies)| tile.copies().allows(copies))
    }

    fn limits(&self, puzzle: &Puzzle, area: u64) -> Vec<Limit> {
        let limit = |(index, tile): (usize, &Tile)| {
            let (min, room) = (tile.copies().min, area / tile.area() as u64);
            let max = tile.copies().max.unwrap_or(u64::MAX).min(room.max(min));
            let can_bind = max > 0 && (min > 0 || max < room);
            can_bind.then(|| Limit { weights: vec![(index, 1)], min, max, is_tally: false })
        };
        puzzle.tiles.tiles().iter().enumerate().filter_map(limit).collect()
    }

    fn allows(&self, shortcut: Shortcut) -> bool {
        use Shortcut::*;
        match shortcut {
            Recurrences => !self.has_endless_counter,
            _ => matches!(shortcut, Turning | RowStrips | LayerStrips | OpenProofs | EarlyRefusal),
        }
    }

    /// A symmetry of the tiles takes each to one with the same limits.
    fn is_kept_by(&self, _: &Puzzle, _: Symmetry) -> bool {
        true
    }
}
