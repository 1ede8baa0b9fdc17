//! The general sweep for one cover, or for the least waste, on as many states as it may keep.
//!
//! ```text
//! for each position, and the states that wait there, the most promising first:
//!     mark the cells that nothing can cover any more as gaps, and merge equal states
//!     drop the state if it wastes more than is allowed; stop once `width` states are kept
//!     lay each placement that fits, or leave a gap
//! ```
//!
//! If it never had to stop, it has seen every state, and what it does not find does not exist.
//! Which states are promising is a mere guess, in `promise.rs`. What is proved is in `waste.rs`.

mod promise;
mod track;
mod trail;
mod view;
mod waste;
mod window;

pub use track::Track;
pub use waste::Allowance;

use crate::error::Result;
use crate::sweep::{Moves, Shape, States, Sweep};
use crate::work::Work;
use trail::{Best, Trails};
use view::View;
use window::{Wide, Window};

/// How many of the states that got furthest are told of.
const FURTHEST_KEPT: usize = 16;

#[derive(Clone, Copy)]
pub struct Goal<'a> {
    /// What each tile wastes, and a gap; empty if nothing counts as waste.
    pub waste: &'a [u64],
    pub allowance: Allowance<'a>,
    /// For each tile, how much a state gains by having used it.
    pub bonuses: &'a [i32],
    pub width: usize,
    pub seed: u64,
}

impl Goal<'_> {
    pub fn any_cover(width: usize, seed: u64) -> Self {
        Self { waste: &[], allowance: Allowance::of(0), bonuses: &[], width, seed }
    }

    fn gap_waste(&self) -> u32 {
        self.waste.last().map_or(0, |&waste| waste as u32)
    }
}

/// Some placements, of which gaps are left out.
pub struct Found {
    pub waste: u32,
    pub placements: Vec<u32>,
}

/// What a sweep has come to.
pub struct Beam {
    /// The cover with the least waste.
    pub best: Option<Found>,
    /// Whether no state was dropped for want of width.
    pub is_complete: bool,
    /// For each position, a bound below the waste of any packing up to one reach past it.
    pub least_waste: Vec<u32>,
    /// The counters of some states that got furthest.
    pub furthest: Vec<Vec<u64>>,
}

impl Track<'_> {
    pub fn sweep(&self, goal: Goal, work: &Work) -> Result<Beam> {
        match self.reach {
            ..64 => Search::<u64>::new(self, goal).run(work),
            64..128 => Search::<u128>::new(self, goal).run(work),
            128..256 => Search::<Wide<4>>::new(self, goal).run(work),
            256..512 => Search::<Wide<8>>::new(self, goal).run(work),
            _ => Search::<Wide<32>>::new(self, goal).run(work),
        }
    }
}

struct Search<'a, W> {
    track: &'a Track<'a>,
    goal: Goal<'a>,
    shape: Shape,
    view: View<'a, W>,
    trails: Trails<'a>,
    is_complete: bool,
    /// Scratch space: the order of the states, a key, and counters.
    ranking: Vec<promise::Rank>,
    key: Vec<u64>,
    counters: Vec<u64>,
}

impl<'a, W: Window> Search<'a, W> {
    fn new(track: &'a Track<'a>, goal: Goal<'a>) -> Self {
        let quota = &track.problem.quota;
        let shape = Shape { window: W::WORDS, ..Shape::sliding(quota, 0) };
        let (view, trails) = (View::new(track), Trails::new(track, goal, W::BITS));
        let (key, counters) = (vec![0; shape.words()], quota.start());
        Self { track, goal, shape, view, trails, is_complete: true, ranking: Vec::new(), key, counters }
    }

    fn run(mut self, work: &Work) -> Result<Beam> {
        let (track, quota, words) = (self.track, &*self.track.problem.quota, self.shape.words());
        let (mut sweep, mut moves) = (Sweep::new(quota, self.shape, Best::START, work), Moves::new(quota, self.shape));
        let (mut kept, mut furthest) = (States::default(), Vec::new());
        while sweep.position() < track.length() && sweep.live() > 0 {
            let position = sweep.position();
            let Some(allowed) = self.goal.allowance.at(position, track) else { break };
            self.trails.enter(position, allowed);
            self.view.move_to(position);
            self.view.list_moves(&mut moves);

            let mut waiting = sweep.take_waiting();
            self.keep_best(&waiting, &mut kept, position, allowed);
            self.trails.record(&mut kept.values)?;
            if self.shape.counters > 0 && !kept.is_empty() {
                let counters = kept.iter(words).map(|(key, _)| key[..self.shape.counters].to_vec());
                furthest = counters.take(FURTHEST_KEPT).collect();
            }
            waiting.clear();
            sweep.advance(std::mem::replace(&mut kept, waiting), &moves, &mut self.trails, work)?;
        }
        let last = if sweep.position() == track.length() { sweep.take_waiting() } else { States::default() };
        let finished = last.iter(words).filter(|(key, _)| quota.is_met(key)).map(|(_, best)| best);
        let best = finished.min_by_key(|best| best.waste).map(|best| self.trails.found(best));
        Ok(Beam { best, is_complete: self.is_complete, least_waste: self.trails.bounds.into_least(), furthest })
    }

    /// Fills `kept` with the most promising of the states that are `waiting`, once their dead cells are gaps.
    fn keep_best(&mut self, waiting: &States<Best>, kept: &mut States<Best>, position: u32, allowed: u32) {
        let (track, counters, view) = (self.track, self.shape.counters, &self.view);
        let watched = view.items() & W::low(self.goal.allowance.horizon(position, track));
        let blocked = view.blocked & W::low(track.reach + 1);
        promise::rank(waiting, self.shape, view, self.goal, &mut self.ranking);
        for rank in &self.ranking {
            let (old_key, mut best) = (waiting.key(rank.state, self.shape.words()), waiting.values[rank.state]);
            let taken = W::load(&old_key[counters..]);
            let is_left = |tiles: &[u32]| {
                self.counters.copy_from_slice(&old_key[..counters]);
                counters == 0 || track.problem.quota.charge(tiles, &mut self.counters)
            };
            let dead = view.dead_cells(taken, watched, is_left);
            best.waste += self.goal.gap_waste() * dead.count();
            if dead & view.needed != W::ZERO || best.waste > allowed {
                continue;
            }
            if kept.len() == self.goal.width {
                // The ranking is by waste first, so no state that follows has less.
                self.trails.bounds.note_dropped(rank.waste);
                self.is_complete = false;
                return;
            }
            self.key[..counters].copy_from_slice(&old_key[..counters]);
            (taken | dead | blocked).store(&mut self.key[counters..]);
            kept.entry(&self.key, || best).0.keep_better(best);
        }
    }
}
