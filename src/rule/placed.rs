//! Tiles that are laid already. Their cells stay on the board, with no other placement over them.

use super::{Laid, Puzzle, Rule, Shortcut};
use crate::error::{Error, Misuse};
use crate::grid::{Cell, Symmetry, Wrap, minus, plus, point_at};
use crate::tile::Shape;
use hashbrown::HashMap;
use std::collections::BTreeSet;

/// The connected groups of one letter on a board.
#[derive(Debug, Default)]
pub struct Placed {
    /// The cells of each group, in reading order.
    groups: Vec<Vec<Cell>>,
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
        Error::Unsupported(Misuse::Misplaced { row: self.cell.0, column: self.cell.1, cause: self.cause })
    }
}

impl Rule for Placed {
    /// Each tile has no letter under it, or exactly one connected group of one.
    fn holds(&self, puzzle: &Puzzle, cover: &[Laid]) -> bool {
        let letter = |point| puzzle.cell_under(point).and_then(|(row, column)| puzzle.board.placed(row, column));
        cover.iter().all(|laid| {
            let Some(start) = laid.points().find(|&point| letter(point).is_some()) else { return true };
            let mut group = BTreeSet::new();
            puzzle
                .grid()
                .flood(start, |point| letter(point) == letter(start) && group.insert(puzzle.cell_under(point)));
            group == BTreeSet::from_iter(laid.points().map(|point| puzzle.cell_under(point)))
        })
    }

    fn admits(&self, puzzle: &Puzzle, laid: Laid) -> bool {
        let mut owners = laid.points().map(|point| self.owners.get(&puzzle.cell_under(point)?));
        let first = owners.next().flatten();
        let may_be_laid = match first {
            Some(&group) => self.groups[group].len() == laid.shape.len(),
            None => !self.is_used_up[laid.tile],
        };
        may_be_laid && owners.all(|owner| owner == first)
    }

    fn allows(&self, shortcut: Shortcut) -> bool {
        shortcut == Shortcut::EarlyRefusal
    }

    fn is_kept_by(&self, puzzle: &Puzzle, symmetry: Symmetry) -> bool {
        let owner_of_image =
            |&cell: &Cell| self.owners.get(&puzzle.cell_under(symmetry.apply(point_at(cell, puzzle.board.extent())))?);
        self.groups.iter().all(|group| {
            let image = owner_of_image(&group[0]);
            image.is_some_and(|&image| self.groups[image].len() == group.len())
                && group.iter().all(|cell| owner_of_image(cell) == image)
        })
    }
}

impl Placed {
    /// The tiles that are laid already; `None` if there are none.
    pub fn on(puzzle: &Puzzle) -> Result<Option<Self>, Misplaced> {
        if !puzzle.board.has_placed() {
            return Ok(None);
        }
        let tiles = puzzle.tiles.tiles();
        let (mut placed, mut copies) = (Self::default(), vec![0; tiles.len()]);
        for (cell, letter) in puzzle.board.placed_cells() {
            if placed.owners.contains_key(&cell) {
                continue;
            }
            let group = placed.add_group(puzzle, cell, letter);
            let misplaced = |cause| Err(Misplaced { cell, letter, cause });
            let is_it = |&tile: &usize| {
                tiles[tile].area() == group.len()
                    && tiles[tile].orientations().iter().any(|it| covers(puzzle, it, group))
            };
            match Vec::from_iter((0..tiles.len()).filter(is_it))[..] {
                [] => return misplaced(format!("the {} cells of this `{letter}` are no tile of the set", group.len())),
                [tile] if tiles[tile].copies().max == Some(copies[tile]) => {
                    return misplaced(format!("this `{letter}` is a {}, of which no copy is left", tiles[tile].name()));
                }
                [tile] => copies[tile] += 1,
                // On a short joined side, several tiles can cover the same cells.
                _ => {}
            }
        }
        placed.is_used_up = tiles.iter().zip(copies).map(|(tile, copies)| tile.copies().max == Some(copies)).collect();
        Ok(Some(placed))
    }

    /// Makes a group of the cells of `letter` that hang together with `start`.
    fn add_group(&mut self, puzzle: &Puzzle, start: Cell, letter: char) -> &[Cell] {
        let (mut group, number) = (Vec::new(), self.groups.len());
        puzzle.grid().flood(point_at(start, puzzle.board.extent()), |point| {
            let Some(cell) = puzzle.cell_under(point) else { return false };
            let is_new =
                puzzle.board.placed(cell.0, cell.1) == Some(letter) && self.owners.insert(cell, number).is_none();
            group.extend(is_new.then_some(cell));
            is_new
        });
        group.sort_unstable();
        self.groups.push(group);
        &self.groups[number]
    }
}

/// Whether some shift puts `shape` on exactly the cells of `group`.
fn covers(puzzle: &Puzzle, shape: &Shape, group: &[Cell]) -> bool {
    let (first, points) = (point_at(group[0], puzzle.board.extent()), shape.points());
    let handles = if puzzle.wrap == Wrap::None { &points[..1] } else { points };
    let mut shifts = handles.iter().map(|&handle| minus(first, handle)).filter(|&it| puzzle.grid().phase(it) == 0);
    shifts.any(|shift| {
        let mut cells = Vec::from_iter(points.iter().map_while(|&point| puzzle.cell_under(plus(point, shift))));
        cells.sort_unstable();
        cells == group
    })
}
