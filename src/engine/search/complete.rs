//! A complete search: always cover the needed item with the fewest options.

use super::Finding;
use crate::costs;
use crate::error::Result;
use crate::number::words::hash;
use crate::problem::{Lists, Mark, Partial, Problem};
use crate::rule::Demand;
use crate::work::Work;

/// The open items, from the first on, among which the tightest is taken.
const LOOKED_AT: usize = 300;

/// A choice, with the options still to be tried.
struct Branch {
    options: Vec<u32>,
    mark: Mark,
    first_open: u32,
    counters: Vec<u64>,
}

/// It can be stopped and resumed, and goes on to the next cover after each one.
pub struct CompleteSearch<'a> {
    /// `None` once it has ended.
    partial: Option<Partial<'a>>,
    /// The placements of each tile, if any tile is limited.
    by_tile: Lists,
    /// The placements to try before their rivals.
    favoured: Vec<bool>,
    seed: u64,
    branches: Vec<Branch>,
    has_begun: bool,
    moves: u64,
}

impl<'a> CompleteSearch<'a> {
    pub fn new(problem: &'a Problem, favourites: &[u32], seed: u64) -> Self {
        let tiles = problem.tiles.iter().flatten().max().map_or(0, |&tile| tile as usize + 1);
        let by_tile = if problem.quota.is_empty() { Lists::default() } else { problem.tiles.inverse(tiles) };
        let mut favoured = vec![false; problem.placements.len()];
        favourites.iter().for_each(|&placement| favoured[placement as usize] = true);
        Self {
            partial: Partial::new(problem),
            by_tile,
            favoured,
            seed,
            branches: Vec::new(),
            has_begun: false,
            moves: 0,
        }
    }

    /// The next cover, if it comes before the search has had `effort` nanoseconds in all.
    pub fn next(&mut self, effort: f64, work: &Work) -> Result<Finding> {
        let Some(partial) = &mut self.partial else { return Ok(Finding::None) };
        let (problem, quota) = (partial.problem, &*partial.problem.quota);
        while costs::SEARCH_DROP * partial.drops as f64 + costs::SEARCH_MOVE * (self.moves as f64) < effort {
            self.moves += 1;
            if self.moves.is_multiple_of(8) {
                work.advance(0.0)?;
            }
            let (mut first_open, mut counters) = (0, quota.start());
            if std::mem::replace(&mut self.has_begun, true) {
                let Some(branch) = self.branches.last_mut() else { return Ok(Finding::None) };
                partial.undo(branch.mark);
                let Some(placement) = branch.options.pop() else {
                    self.branches.pop();
                    continue;
                };
                first_open = branch.first_open;
                counters.clone_from(&branch.counters);
                if !quota.charge(&problem.tiles[placement], &mut counters)
                    || lay(partial, placement, &counters, &self.by_tile).is_none()
                {
                    continue;
                }
            }
            let mut open = (first_open..problem.item_count()).filter(|&item| partial.is_open(item)).peekable();
            let Some(&first_open) = open.peek() else {
                if quota.is_met(&counters) {
                    return Ok(Finding::Cover(partial.laid.clone()));
                }
                continue;
            };
            // An optional item can always be left out, so deciding on it proves little.
            let tightness = |&item: &u32| {
                (problem.items[item as usize].demand == Demand::AtMostOnce, partial.options[item as usize])
            };
            let tightest = open.take(LOOKED_AT).min_by_key(tightness).unwrap_or(first_open);
            let mut options = Vec::from_iter(partial.live(tightest));
            // The last is tried first.
            options.sort_by_cached_key(|&placement| {
                let is_wanted = problem.tiles[placement].iter().any(|&tile| quota.share_lacking(tile, &counters) > 0.0);
                (
                    self.favoured[placement as usize],
                    is_wanted,
                    problem.placements[placement].len(),
                    hash([placement.into()], self.seed ^ 1),
                )
            });
            self.branches.push(Branch { options, mark: partial.mark(), first_open, counters });
        }
        Ok(Finding::Undecided)
    }
}

/// Lays a placement, and drops the others of a tile that is now used up.
fn lay(partial: &mut Partial, placement: u32, counters: &[u64], by_tile: &Lists) -> Option<()> {
    let problem = partial.problem;
    partial.lay(placement)?;
    for &tile in problem.tiles[placement].iter().filter(|&&tile| !problem.quota.charge(&[tile], &mut counters.to_vec()))
    {
        for &other in &by_tile[tile] {
            if partial.alive[other as usize] && partial.is_open(problem.placements[other][0]) {
                partial.drop_placement(other)?;
            }
        }
    }
    // The tightest item is taken next, so forced placements need no following.
    partial.follow(0)
}
