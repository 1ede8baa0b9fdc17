//! Drops placements that lie in no cover.
//!
//! An item with one placement left forces it, which rules out all that overlap it. Probing assumes
//! a placement, follows what that forces, and drops it if an item is left with nothing.

use super::partial::{Mark, Partial};
use super::{Permutation, Problem};
use crate::error::{Error, Result};
use crate::work::Work;

/// Placements with more rivals cost much to probe, and rarely strand an item.
const MAX_RIVALS: u32 = 120;
/// Up to this many placements, probing goes on until it finds nothing; above, until it finds little.
const THOROUGH: usize = 100_000;
/// Findings can creep along a strip a few cells a round, which would take quadratic time.
const MAX_ROUNDS: usize = 12;
/// The further choices that deep probing looks through, and its rounds.
const DEEP_LEVELS: usize = 4;
const DEEP_ROUNDS: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Pruning {
    Forced,
    Probing,
    Deep,
}

/// Why pruning ends early.
enum Halt {
    NoCover,
    Failed(Error),
}

impl Problem {
    /// Which placements survive, or `None` if the problem proves to have no cover.
    pub fn prune(&self, pruning: Pruning, work: &Work) -> Result<Option<Vec<bool>>> {
        match self.survivors(pruning, work) {
            Ok(alive) => Ok(Some(alive)),
            Err(Halt::NoCover) => Ok(None),
            Err(Halt::Failed(error)) => Err(error),
        }
    }

    fn survivors(&self, pruning: Pruning, work: &Work) -> Result<Vec<bool>, Halt> {
        let mut partial = Partial::new(self).ok_or(Halt::NoCover)?;
        partial.follow(usize::MAX).ok_or(Halt::NoCover)?;
        let (rounds, levels) = match pruning {
            Pruning::Forced => (0, 0),
            Pruning::Probing => (MAX_ROUNDS, 0),
            Pruning::Deep => (DEEP_ROUNDS, DEEP_LEVELS),
        };
        // Deep probing has a sense of direction, and must not cost a problem its half turn.
        let reversal = (levels > 0).then(|| self.reversal()).flatten();
        for _ in 0..rounds {
            if probe_all(&mut partial, levels, reversal.as_ref(), work)? <= self.placements.len() / THOROUGH * 2000 {
                break;
            }
        }
        Ok(partial.alive)
    }

    /// The problem with only the placements that survive.
    pub fn pruned(&self, pruning: Pruning, work: &Work) -> Result<Option<Self>> {
        let select = |alive: Vec<bool>| self.select((0..self.placement_count()).filter(|&it| alive[it as usize]));
        Ok(self.prune(pruning, work)?.map(select))
    }
}

/// Probes each placement once, and returns how many that dropped.
fn probe_all(partial: &mut Partial, levels: usize, reversal: Option<&Permutation>, work: &Work) -> Result<usize, Halt> {
    let in_the_open = partial.options.iter().copied().max().unwrap_or(0);
    let mut failures = 0;
    // A placement that a successful probe forced would pass a probe of its own.
    let mut passed = vec![false; partial.alive.len()];
    for (items, placement) in partial.problem.placements.iter().zip(0..) {
        if placement % 64 == 63 {
            work.advance(0.0).map_err(Halt::Failed)?;
        }
        if !partial.alive[placement as usize] || passed[placement as usize] || !partial.is_open(items[0]) {
            continue;
        }
        let rivals: u32 = items.iter().map(|&item| partial.options[item as usize]).sum();
        if rivals > MAX_RIVALS << levels.min(2) || (in_the_open > 8 && rivals == in_the_open * items.len() as u32) {
            continue;
        }
        partial.commit();
        let survives = partial.try_lay(placement, levels).is_some();
        if survives && levels == 0 {
            partial.laid.iter().for_each(|&forced| passed[forced as usize] = true);
        }
        partial.undo(Mark::default());
        if !survives {
            failures += 1;
            partial.drop_placement(placement).ok_or(Halt::NoCover)?;
            let image = reversal.map(|reversal| reversal.placements[placement as usize]);
            if let Some(image) = image.filter(|&image| partial.alive[image as usize]) {
                partial.drop_placement(image).ok_or(Halt::NoCover)?;
            }
            partial.follow(usize::MAX).ok_or(Halt::NoCover)?;
        }
    }
    Ok(failures)
}
