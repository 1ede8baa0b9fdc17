//! Checks one candidate for a symmetry against the board, the tiles and the rules.

use crate::grid::{Motion, Point, Symmetry};
use crate::rule::Puzzle;
use std::collections::VecDeque;

const MOST_WITNESSES: usize = 16;

pub struct Trial<'a> {
    puzzle: &'a Puzzle<'a>,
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
        Self { puzzle, witnesses: VecDeque::new(), last_motion: None }
    }

    /// The cheap ways to fail come first.
    pub fn passes(&mut self, symmetry: Symmetry) -> bool {
        let puzzle = self.puzzle;
        self.last_motion != Some((symmetry.motion, false))
            && !self.witnesses.iter().any(|&witness| self.fails_at(witness, symmetry))
            && puzzle.rules.iter().all(|rule| rule.is_kept_by(puzzle, symmetry))
            && self.keeps_cells(symmetry)
            && self.keeps_tiles(symmetry.motion)
    }

    fn keeps_cells(&mut self, symmetry: Symmetry) -> bool {
        let Some(witness) = self.puzzle.board.points().find(|&point| self.fails_at(point, symmetry)) else {
            return true;
        };
        // The flaw may be at either end of the move.
        self.witnesses.push_front(witness);
        self.witnesses.push_front(symmetry.apply(witness));
        self.witnesses.truncate(MOST_WITNESSES);
        false
    }

    fn fails_at(&self, point: Point, symmetry: Symmetry) -> bool {
        self.kind(symmetry.apply(point)) != self.kind(point)
    }

    fn kind(&self, point: Point) -> CellKind {
        let board = &self.puzzle.board;
        let Some((row, column)) = self.puzzle.cell_under(point) else { return CellKind::Blocked };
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

    fn keeps_tiles(&mut self, motion: Motion) -> bool {
        let keeps = self.last_motion == Some((motion, true)) || self.puzzle.tiles.images(motion).is_some();
        self.last_motion = Some((motion, keeps));
        keeps
    }
}
