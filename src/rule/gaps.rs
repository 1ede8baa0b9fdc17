//! Every cell is optional.

use super::{Laid, Puzzle, Rule, Shortcut};
use crate::error::Result;
use crate::grid::Symmetry;
use std::borrow::Cow;

#[derive(Debug)]
pub struct Gaps;

impl Rule for Gaps {
    fn holds(&self, _: &Puzzle, _: &[Laid]) -> bool {
        true
    }

    fn prepare(&self, puzzle: &mut Puzzle) -> Result<()> {
        puzzle.board = Cow::Owned(puzzle.board.clone().into_owned().with_optional(|_, _| true));
        Ok(())
    }

    fn allows(&self, shortcut: Shortcut) -> bool {
        use Shortcut::*;
        matches!(shortcut, Turning | RowStrips | LayerStrips | Recurrences | OpenProofs | Cutting | EarlyRefusal)
    }

    fn is_kept_by(&self, _: &Puzzle, _: Symmetry) -> bool {
        true
    }
}
