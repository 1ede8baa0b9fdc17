//! Finds the open rooms of a ragged board.

use super::Blocks;
use crate::board::Board;
use crate::grid::Bounds;
use crate::problem::Problem;
use std::collections::BTreeMap;

/// Smaller rooms are as quick on the hashed table.
const MIN_SIDE: usize = 13;
/// A room is counted once for each state of its doors, so it may have only this many door cells.
const MAX_DOORS: usize = 10;

/// The most cells that all searches for a room read together.
const MAX_SEARCHED_CELLS: usize = 4_000_000;

/// An area for the packed table, inside a larger plan.
pub struct Room {
    pub blocks: Blocks,
    pub placements: Vec<u32>,
    /// Its cells that placements outside it also cover, in rising order.
    pub doors: Vec<u32>,
}

/// The rooms that are wide, have few doors, and share no placement.
pub fn find(problem: &Problem) -> Vec<Room> {
    let bounds = problem.bounds(0..problem.item_count());
    if !problem.is_flat() || !problem.quota.is_empty() || bounds.height * bounds.width > MAX_SEARCHED_CELLS {
        return Vec::new();
    }
    let mut free = vec![false; bounds.height * bounds.width];
    let inside = |cell| {
        let (row, column) = problem.place(cell);
        (row - bounds.top, column - bounds.left)
    };
    (0..problem.item_count()).map(inside).for_each(|(row, column)| free[row * bounds.width + column] = true);
    let (mut rooms, mut taken) = (Vec::new(), vec![false; problem.placements.len()]);
    // Each search reads the whole board, so their number is bounded.
    for _ in 0..(MAX_SEARCHED_CELLS / free.len()).min(64) {
        let board = Board::build(bounds.height, bounds.width, |row, column| free[row * bounds.width + column]);
        let seed = board.largest_open_square();
        if seed.width < MIN_SIDE / 2 {
            break;
        }
        let area = grow(&board, seed);
        (area.top..area.top + area.height)
            .for_each(|row| free[row * bounds.width + area.left..][..area.width].fill(false));
        if area.height.min(area.width) < MIN_SIDE {
            continue;
        }
        let touches = |&placement: &u32| problem.placements[placement].iter().any(|&cell| area.contains(inside(cell)));
        let placements: Vec<_> =
            (0..problem.placement_count()).filter(|&it| !taken[it as usize]).filter(touches).collect();
        if let Some(room) = room(problem, &placements) {
            placements.iter().for_each(|&placement| taken[placement as usize] = true);
            rooms.push(room);
        }
    }
    rooms
}

/// Moves each side outwards for as long as the line that it takes in is mostly free.
fn grow(board: &Board, mut area: Bounds) -> Bounds {
    loop {
        let Bounds { top, left, height, width } = area;
        let row_is_free = |row| 2 * (left..left + width).filter(|&column| board.is_free(row, column)).count() > width;
        let column_is_free =
            |column| 2 * (top..top + height).filter(|&row| board.is_free(row, column)).count() > height;
        area = if row_is_free(top.wrapping_sub(1)) {
            Bounds { top: top - 1, height: height + 1, ..area }
        } else if column_is_free(left.wrapping_sub(1)) {
            Bounds { left: left - 1, width: width + 1, ..area }
        } else if row_is_free(top + height) {
            Bounds { height: height + 1, ..area }
        } else if column_is_free(left + width) {
            Bounds { width: width + 1, ..area }
        } else {
            return area;
        };
    }
}

fn room(problem: &Problem, placements: &[u32]) -> Option<Room> {
    let mut laid = BTreeMap::new();
    placements.iter().flat_map(|&it| &problem.placements[it]).for_each(|&cell| *laid.entry(cell).or_insert(0) += 1);
    let bounds = problem.bounds(laid.keys().copied());
    let doors: Vec<_> =
        laid.into_iter().filter(|&(cell, laid)| laid < problem.covering[cell].len()).map(|(cell, _)| cell).collect();
    if doors.is_empty() || doors.len() > MAX_DOORS {
        return None;
    }
    let (blocks, placements) = Blocks::new(problem, placements, bounds.height < bounds.width)?;
    Some(Room { blocks, placements, doors })
}
