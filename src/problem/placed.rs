//! Tiles that are laid already. Their cells stay on the board, with no other placement over them.

use super::Puzzle;
use crate::error::Error;
use crate::grid::{Cell, Point, Wrap, minus, plus, point_at};
use crate::tile::Shape;
use hashbrown::HashMap;

/// The connected groups of one letter on a board.
#[derive(Default)]
pub struct Placed {
    /// The cells of each group, in reading order.
    pub groups: Vec<Vec<Cell>>,
    owners: HashMap<Cell, usize>,
    /// For each tile, whether the groups take all its copies.
    is_used_up: Vec<bool>,
}

/// A group of letters that cannot be laid.
pub struct Misplaced {
    pub cell: Cell,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "the command marks it in the file"))]
    pub letter: char,
    pub cause: String,
}

impl Misplaced {
    pub fn error(self) -> Error {
        Error::Unsupported(format!("at row {}, column {}, {}", self.cell.0, self.cell.1, self.cause))
    }
}

impl Placed {
    /// Whether `tile` may lie on `cells`: on exactly one group, or else on none.
    pub fn allows(&self, tile: usize, mut cells: impl ExactSizeIterator<Item = Cell>) -> bool {
        let area = cells.len();
        let owner = cells.next().and_then(|first| self.owners.get(&first));
        let is_free_to_lay = owner.map_or(!self.is_used_up[tile], |&group| self.groups[group].len() == area);
        is_free_to_lay && cells.all(|cell| self.owners.get(&cell) == owner)
    }

    /// Whether `cells` are those of one group.
    pub fn is_group(&self, mut cells: Vec<Cell>) -> bool {
        cells.sort_unstable();
        self.owners.get(&cells[0]).is_some_and(|&group| self.groups[group] == cells)
    }
}

impl Puzzle<'_> {
    /// The tiles that are laid already; `None` if there are none.
    pub fn placed(&self) -> Result<Option<Placed>, Misplaced> {
        if !self.board.has_placed() {
            return Ok(None);
        }
        let tiles = self.tiles.tiles();
        let (mut placed, mut copies) = (Placed::default(), vec![0; tiles.len()]);
        for (cell, letter) in self.board.placed_cells() {
            if placed.owners.contains_key(&cell) {
                continue;
            }
            let group = self.claim_group(cell, letter, &mut placed);
            let misplaced = |cause| Err(Misplaced { cell, letter, cause });
            // On a short joined side, several tiles can cover the same cells.
            let mut fitting = (0..tiles.len()).filter(|&tile| tiles[tile].area() == group.len());
            let mut next = || fitting.find(|&tile| tiles[tile].orientations().iter().any(|it| self.covers(it, &group)));
            match (next(), next()) {
                (None, _) => {
                    return misplaced(format!("the {} cells of this `{letter}` are no tile of the set", group.len()));
                }
                (Some(tile), None) if tiles[tile].copies().max == Some(copies[tile]) => {
                    return misplaced(format!("this `{letter}` is a {}, of which no copy is left", tiles[tile].name()));
                }
                (Some(tile), None) => copies[tile] += 1,
                _ => {}
            }
            placed.groups.push(group);
        }
        placed.is_used_up = tiles.iter().zip(copies).map(|(tile, copies)| tile.copies().max == Some(copies)).collect();
        Ok(Some(placed))
    }

    /// The cell of the board that a point of the endless grid repeats.
    pub(super) fn cell_under(&self, point: Point) -> Option<Cell> {
        self.wrap.fold(point, self.board.extent()).map(|(point, _)| self.board.cell_at(point))
    }

    /// Gives the cells of `letter` that hang together with `start` to the next group, and returns them.
    fn claim_group(&self, start: Cell, letter: char, placed: &mut Placed) -> Vec<Cell> {
        let mut group = Vec::new();
        self.grid().flood(point_at(start, self.board.extent()), |point| {
            let Some(cell) = self.cell_under(point) else { return false };
            let is_new = self.board.placed(cell.0, cell.1) == Some(letter)
                && placed.owners.insert(cell, placed.groups.len()).is_none();
            group.extend(is_new.then_some(cell));
            is_new
        });
        group.sort_unstable();
        group
    }

    /// Whether some shift puts `shape` on exactly the cells of `group`.
    fn covers(&self, shape: &Shape, group: &[Cell]) -> bool {
        let (first, points) = (point_at(group[0], self.board.extent()), shape.points());
        let handles = if self.wrap == Wrap::None { &points[..1] } else { points };
        let mut shifts = handles.iter().map(|&handle| minus(first, handle)).filter(|&it| self.grid().phase(it) == 0);
        shifts.any(|shift| {
            let mut cells = Vec::from_iter(points.iter().map_while(|&point| self.cell_under(plus(point, shift))));
            cells.sort_unstable();
            cells == group
        })
    }
}
