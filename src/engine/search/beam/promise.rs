//! Guesses which states are likely to lead to a cover. No answer rests on this.

use super::Goal;
use super::trail::Best;
use super::view::View;
use super::window::Window;
use crate::number::words::hash;
use crate::sweep::{Shape, States};

/// What a ragged edge costs for each step in it, and the most that chance adds, in units of a bonus.
const ROUGHNESS: i64 = 16;
const NOISE: u64 = 24;

/// The lower, the more promising.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub waste: u32,
    penalty: i64,
    pub state: usize,
}

/// Fills `ranking` with all `states`: the most promising first, if there are more than the goal's width.
pub fn rank<W: Window>(states: &States<Best>, shape: Shape, view: &View<W>, goal: Goal, ranking: &mut Vec<Rank>) {
    let is_crowded = states.len() > goal.width;
    let penalty = |key: &[u64], best: &Best| {
        let covered = W::load(&key[shape.counters..]) | view.blocked;
        let noise = (hash(key.iter().copied(), goal.seed) % NOISE) as i64;
        ROUGHNESS * roughness(covered, view.track.line_length) - i64::from(best.bonus) + noise
    };
    ranking.clear();
    for (state, (key, best)) in states.iter(shape.words()).enumerate() {
        ranking.push(Rank { waste: best.waste, penalty: if is_crowded { penalty(key, best) } else { 0 }, state });
    }
    if is_crowded {
        ranking.sort_unstable();
    }
}

/// The length of the edge between the covered cells and the others.
#[inline(always)]
fn roughness<W: Window>(covered: W, line_length: u32) -> i64 {
    let changes_along_line = (covered & !(covered >> 1) | !covered & covered >> 1).count();
    let overhangs = (!covered & covered >> line_length).count();
    i64::from(changes_along_line + 2 * overhangs)
}
