//! The pieces of a puzzle: the tiles that are used exactly once.

use super::{NONE, Problem};
use crate::rule::Puzzle;
use crate::tile::Copies;

#[derive(Clone)]
pub struct Pieces {
    pub count: usize,
    /// The piece that each placement lays, or `NONE`.
    pub laid: Vec<u32>,
    /// The items from this one on are no cells, but stand for the pieces.
    pub cells: u32,
    /// Whether all that is asked is to lay each piece once, and cover each cell once.
    pub is_whole_rule: bool,
}

impl Pieces {
    /// The pieces of a puzzle, if they make up over half of it.
    pub fn of(puzzle: &Puzzle, problem: &Problem) -> Option<Self> {
        let tiles = puzzle.tiles.tiles();
        let (mut numbers, mut count, mut area) = (vec![NONE; tiles.len() + 1], 0, 0);
        for (tile, number) in tiles.iter().zip(&mut numbers).filter(|(tile, _)| tile.copies() == Copies::ONE) {
            *number = count as u32;
            count += 1;
            area += tile.area();
        }
        if 2 * area <= problem.items.len() {
            return None;
        }
        let piece = |tiles: &[u32]| tiles.first().map_or(NONE, |&tile| numbers[tile as usize]);
        let laid = Vec::from_iter(problem.tiles.iter().map(piece));
        let has_other_counters = count < tiles.len() || !problem.quota.limits_only_copies(&puzzle.tiles);
        let is_whole_rule = !has_other_counters && !laid.contains(&NONE);
        Some(Self { count, laid, cells: problem.item_count(), is_whole_rule })
    }

    /// The pieces of a problem whose items from `cells` on stand for one each, if each placement has
    /// one of them, and some cell.
    pub fn from_items(problem: &Problem, cells: u32) -> Option<Self> {
        let piece = |items: &[u32]| match *items {
            [.., cell, piece] if cell < cells => piece.checked_sub(cells),
            _ => None,
        };
        let laid = problem.placements.iter().map(piece).collect::<Option<_>>()?;
        Some(Self { count: (problem.item_count() - cells) as usize, laid, cells, is_whole_rule: true })
    }
}
