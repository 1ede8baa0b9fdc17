//! Edges of the board are joined. The geometry of that is [`Wrap`]'s, and a puzzle has it from the start.

use super::{Laid, Puzzle, Rule, Shortcut};
use crate::error::{Error, Misuse, Result};
use crate::grid::{Motion, Symmetry, Wrap};

#[derive(Debug)]
pub struct Wrapping(pub Wrap);

impl Rule for Wrapping {
    fn holds(&self, _: &Puzzle, _: &[Laid]) -> bool {
        true
    }

    fn prepare(&self, puzzle: &mut Puzzle) -> Result<()> {
        if let Some(cause) = self.0.misfit(puzzle.grid(), puzzle.board.extent()) {
            return Err(Error::Unsupported(Misuse::Rule(cause)));
        }
        let each_tile_flips = || {
            let images = puzzle.tiles.images(Motion::upside_down(puzzle.grid()));
            images.is_some_and(|images| images.iter().copied().eq(0..images.len()))
        };
        if self.0.is_twisted() && !each_tile_flips() {
            let cause = "a tile that goes round this board comes back mirrored, so each tile must be allowed to flip";
            return Err(Error::Unsupported(Misuse::Rule(cause)));
        }
        Ok(())
    }

    fn allows(&self, shortcut: Shortcut) -> bool {
        use Shortcut::*;
        match shortcut {
            // Any other wrap ties the first row to the last.
            RowStrips => self.0 == Wrap::Cylinder,
            _ => matches!(shortcut, LayerStrips | Recurrences | OpenProofs | Cutting | EarlyRefusal),
        }
    }

    /// Whether copies of a lopsided tile go to copies of one tile.
    fn is_kept_by(&self, puzzle: &Puzzle, symmetry: Symmetry) -> bool {
        let extent = puzzle.board.extent();
        let copy = |index| Symmetry::PROBE.map(|point| self.0.copies(point, extent).nth(index).unwrap_or(point));
        let image = |probe| symmetry.moved_probe(probe, self.0, extent);
        image(copy(0)) == image(Symmetry::PROBE) && image(copy(1)) == image(Symmetry::PROBE)
    }
}
