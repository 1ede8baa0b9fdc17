//! Covers are counted by the number of some tiles.

use super::{Laid, Limit, Puzzle, Rule, Shortcut};
use crate::error::Result;
use crate::grid::Symmetry;

/// The spec that names those tiles.
#[derive(Debug)]
pub struct Tally(pub String);

impl Rule for Tally {
    fn holds(&self, _: &Puzzle, _: &[Laid]) -> bool {
        true
    }

    fn prepare(&self, puzzle: &mut Puzzle) -> Result<()> {
        puzzle.tallied = Some(puzzle.tiles.select(&self.0)?);
        Ok(())
    }

    fn limits(&self, puzzle: &Puzzle, area: u64) -> Vec<Limit> {
        let (mut weights, mut allowed, mut most_room) = (Vec::new(), 0u64, 0);
        for (index, tile) in puzzle.tiles.tiles().iter().enumerate() {
            let room = area / tile.area() as u64;
            let most = tile.copies().max.unwrap_or(u64::MAX).min(room);
            if puzzle.tallied.as_ref().is_some_and(|tallied| tallied[index]) && most > 0 {
                weights.push((index, 1));
                allowed = allowed.saturating_add(most);
                most_room = most_room.max(room);
            }
        }
        if weights.is_empty() {
            return Vec::new();
        }
        vec![Limit { weights, min: 0, max: allowed.min(most_room), is_tally: true }]
    }

    /// Not turning, since the spec would then name other tiles.
    fn allows(&self, shortcut: Shortcut) -> bool {
        use Shortcut::*;
        matches!(shortcut, RowStrips | LayerStrips | OpenProofs | EarlyRefusal)
    }

    fn is_kept_by(&self, puzzle: &Puzzle, symmetry: Symmetry) -> bool {
        let (Some(tallied), Some(images)) = (&puzzle.tallied, puzzle.tiles.images(symmetry.motion)) else {
            return false;
        };
        images.iter().zip(tallied).all(|(&image, &is_tallied)| tallied[image] == is_tallied)
    }
}
