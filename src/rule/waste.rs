//! A cover wastes at most so many cells, as [`Puzzle::waste`] counts them.

use super::{Laid, Limit, Puzzle, Rule, Shortcut};
use crate::grid::Symmetry;

#[derive(Debug)]
pub struct MostWaste(pub u64);

impl Rule for MostWaste {
    fn holds(&self, puzzle: &Puzzle, cover: &[Laid]) -> bool {
        (puzzle.board.area() - cover.len() * puzzle.least_area()) as u64 <= self.0
    }

    fn limits(&self, puzzle: &Puzzle, _: u64) -> Vec<Limit> {
        let weights = puzzle.waste().into_iter().enumerate().filter(|&(_, waste)| waste > 0).collect();
        vec![Limit { weights, min: 0, max: self.0, is_tally: false }]
    }

    fn allows(&self, shortcut: Shortcut) -> bool {
        matches!(shortcut, Shortcut::Turning | Shortcut::EarlyRefusal)
    }

    fn is_kept_by(&self, _: &Puzzle, _: Symmetry) -> bool {
        true
    }
}
