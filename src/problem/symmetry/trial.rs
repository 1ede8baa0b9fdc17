//! Checks one candidate for a symmetry against the board and the tiles.

use super::{PROBE, Symmetry};
use crate::grid::{Cell, Motion, Point, point_at};
use crate::problem::Puzzle;
use crate::problem::placed::Placed;
use std::collections::VecDeque;

const MOST_WITNESSES: usize = 16;

pub struct Trial<'a> {
    puzzle: &'a Puzzle<'a>,
    placed: Option<Placed>,
    /// Cells at which earlier candidates failed. A flaw in a pattern fails most of the others too.
    witnesses: VecDeque<Point>,
    /// The last motion that was tried on the tiles, and whether it keeps them.
    last_motion: Option<(Motion, bool)>,
}

#[derive(PartialEq)]
enum CellKind {
    Blocked,
    Needed,
    Optional,
    UnderTile,
}

impl<'a> Trial<'a> {
    pub fn new(puzzle: &'a Puzzle<'a>) -> Self {
        Self { puzzle, placed: puzzle.placed().ok().flatten(), witnesses: VecDeque::new(), last_motion: None }
    }

    pub fn passes(&mut self, symmetry: Symmetry) -> bool {
        self.last_motion != Some((symmetry.motion, false))
            && self.keeps_wrapping(symmetry)
            && self.keeps_cells(symmetry)
            && self.keeps_placed_tiles(symmetry)
            && self.keeps_tiles(symmetry.motion)
    }

    /// Whether copies of a lopsided tile go to copies of one tile.
    fn keeps_wrapping(&self, symmetry: Symmetry) -> bool {
        let (wrap, extent) = (self.puzzle.wrap, self.puzzle.board.extent());
        let copy = |index| PROBE.map(|point| wrap.copies(point, extent).nth(index).unwrap_or(point));
        let image = |probe| self.puzzle.moved_probe(probe, symmetry);
        image(copy(0)) == image(PROBE) && image(copy(1)) == image(PROBE)
    }

    fn keeps_cells(&mut self, symmetry: Symmetry) -> bool {
        let fails = |point: &Point| self.kind(symmetry.apply(*point)) != self.kind(*point);
        if self.witnesses.iter().any(fails) {
            return false;
        }
        let Some(witness) = self.puzzle.board.points().find(fails) else { return true };
        // The flaw may be at either end of the move.
        self.witnesses.push_front(witness);
        self.witnesses.push_front(symmetry.apply(witness));
        self.witnesses.truncate(MOST_WITNESSES);
        false
    }

    fn kind(&self, point: Point) -> CellKind {
        let board = &self.puzzle.board;
        let Some((home, _)) = self.puzzle.wrap.fold(point, board.extent()) else { return CellKind::Blocked };
        let (row, column) = board.cell_at(home);
        if !board.is_free(row, column) {
            CellKind::Blocked
        } else if board.placed(row, column).is_some() {
            CellKind::UnderTile
        } else if board.is_optional(row, column) {
            CellKind::Optional
        } else {
            CellKind::Needed
        }
    }

    fn keeps_placed_tiles(&self, symmetry: Symmetry) -> bool {
        let Some(placed) = &self.placed else { return true };
        let image = |&cell: &Cell| self.puzzle.cell_under(symmetry.apply(point_at(cell, self.puzzle.board.extent())));
        let moved = |group: &Vec<Cell>| group.iter().map(image).collect::<Option<_>>();
        placed.groups.iter().all(|group| moved(group).is_some_and(|cells| placed.is_group(cells)))
    }

    fn keeps_tiles(&mut self, motion: Motion) -> bool {
        if self.last_motion == Some((motion, true)) {
            return true;
        }
        let keeps_tally = |images: Vec<usize>| match &self.puzzle.tallied {
            Some(tallied) => images.iter().zip(tallied).all(|(&image, &is_tallied)| tallied[image] == is_tallied),
            None => true,
        };
        let keeps = self.puzzle.tiles.images(motion).is_some_and(keeps_tally);
        self.last_motion = Some((motion, keeps));
        keeps
    }
}
