//! The broken-profile DP for one cover, or for the least waste, on as many states as it may keep.
//!
//! ```text
//! for each position, and the states that wait there, the most promising first:
//!     mark the cells that nothing can cover any more as gaps, and merge equal states
//!     drop the state if it wastes too much; stop once `width` states are kept
//!     lay each placement that fits, or leave a gap
//! ```
//!
//! If it never had to stop, it has seen every state, and what it does not find does not exist.

use super::track::{Spot, Track};
use super::window::{Wide, Window};
use crate::engine::hashed::{hash, next_index};
use crate::engine::states::States;
use crate::error::Result;
use crate::problem::NONE;
use crate::work::Work;
use std::collections::VecDeque;

/// What a ragged edge costs for each step in it, and the most that chance adds, in units of a bonus.
const ROUGHNESS: i64 = 16;
const NOISE: u64 = 24;

#[derive(Clone, Copy)]
pub struct Goal<'a> {
    /// What each tile wastes, and a gap; empty if nothing counts as waste.
    pub waste: &'a [u64],
    /// The most waste in all, and before the middle of the track.
    pub most_waste: u32,
    pub most_early_waste: u32,
    /// The [`Beam::least_waste`] of a sweep from the other end, or nothing.
    pub waste_at_end: &'a [u32],
    /// For each tile, how much a state gains by having used it.
    pub bonuses: &'a [i32],
    pub width: usize,
    pub seed: u64,
}

/// What a sweep has found.
#[derive(Default)]
pub struct Beam {
    /// The least waste, with the placements that have it. Fillers are left out.
    pub best: Option<(u32, Vec<u32>)>,
    /// Whether no state was dropped for want of width.
    pub is_complete: bool,
    /// For each position, a bound below the waste of any packing up to one reach past it.
    pub least_waste: Vec<u32>,
    /// The counters of the states that got furthest.
    pub furthest: Vec<Vec<u64>>,
}

#[derive(Clone, Copy)]
struct State {
    waste: u32,
    bonus: i32,
    /// The step that it follows, and the placement that it has laid since, if any.
    parent: u32,
    placement: u32,
}

/// The track, as it looks from one position.
struct View<'t, W> {
    needed: W,
    optional: W,
    blocked: W,
    /// The patterns that start within the window: their offsets, starts and tiles.
    patterns: Vec<(&'t [u32], W, &'t [u32])>,
    /// The placements that start here, with their cells.
    moves: Vec<(u32, W)>,
}

impl<'t, W: Window> View<'t, W> {
    /// Moves on to `position`, which is 0 or the one after the last.
    fn advance(&mut self, track: &'t Track, position: u32, starts: &mut [(W, usize)], masks: &[W]) {
        let (first_new, end) = (if position == 0 { 0 } else { position + W::BITS - 1 }, position + W::BITS);
        (self.needed, self.optional, self.blocked) = (self.needed >> 1, self.optional >> 1, self.blocked >> 1);
        for at in first_new..end.min(track.spots.len() as u32) {
            let window = match track.spots[at as usize] {
                Spot::Needed => &mut self.needed,
                Spot::Optional(_) => &mut self.optional,
                Spot::Blocked => &mut self.blocked,
            };
            *window = *window | W::low(1) << (at - position);
        }
        self.patterns.clear();
        for (pattern, (window, taken)) in track.patterns.iter().zip(starts) {
            *window = *window >> 1;
            while let Some(start) = pattern.starts.get(*taken).filter(|&&start| start < end) {
                (*window, *taken) = (*window | W::low(1) << (start - position), *taken + 1);
            }
            if *window != W::ZERO {
                self.patterns.push((&pattern.offsets, *window, &track.problem.tiles[pattern.placement]));
            }
        }
        self.moves.clear();
        self.moves
            .extend(track.starting[position].iter().map(|&it| (it, masks[track.pattern_of[it as usize] as usize])));
    }

    /// The cells among `watched` that no placement can cover once `taken` are.
    #[inline(always)]
    fn dead_cells(&self, taken: W, watched: W, mut is_left: impl FnMut(&[u32]) -> bool) -> W {
        let mut dead = watched & !taken;
        for &(offsets, starts, tiles) in &self.patterns {
            let fitting = offsets.iter().fold(starts, |fitting, &offset| fitting & !(taken >> offset));
            if is_left(tiles) {
                dead = offsets.iter().fold(dead, |dead, &offset| dead & !(fitting << offset));
                if dead == W::ZERO {
                    break;
                }
            }
        }
        dead
    }
}

impl Track<'_> {
    pub fn sweep(&self, goal: Goal, work: &Work) -> Result<Beam> {
        match self.reach {
            ..64 => self.sweep_with::<u64>(goal, work),
            64..128 => self.sweep_with::<u128>(goal, work),
            128..256 => self.sweep_with::<Wide<4>>(goal, work),
            256..512 => self.sweep_with::<Wide<8>>(goal, work),
            _ => self.sweep_with::<Wide<32>>(goal, work),
        }
    }

    fn sweep_with<W: Window>(&self, goal: Goal, work: &Work) -> Result<Beam> {
        let (problem, quota) = (self.problem, &*self.problem.quota);
        let (counters, words) = (quota.guards.len(), quota.guards.len() + W::WORDS);
        let masks = Vec::from_iter(self.patterns.iter().map(|pattern| W::of(pattern.offsets.iter().copied())));
        let mut starts = vec![(W::ZERO, 0); masks.len()];
        let mut view =
            View { needed: W::ZERO, optional: W::ZERO, blocked: W::ZERO, patterns: Vec::new(), moves: Vec::new() };
        let (mut buckets, mut kept, mut key) = (VecDeque::from([States::default()]), States::default(), vec![0; words]);
        buckets[0].entry(&key, || State { waste: 0, bonus: 0, parent: NONE, placement: NONE });
        // Each kept state that has laid a placement: its own parent, and that placement.
        let (mut steps, mut order, mut trial) = (Vec::<(u32, u32)>::new(), Vec::new(), quota.start());
        let (mut beam, mut lease) = (Beam { is_complete: true, ..Beam::default() }, work.budget.empty_lease());
        let gap_waste = goal.waste.last().map_or(0, |&waste| waste as u32);
        // The least waste of the states that were dropped, and of those that have arrived at each position.
        let (mut dropped, mut arrivals) = (u32::MAX, vec![u32::MAX; self.spots.len() + W::BITS as usize + 1]);
        arrivals[0] = 0;
        for position in 0..self.spots.len() as u32 {
            view.advance(self, position, &mut starts, &masks);
            let Some(mut waiting) = buckets.pop_front() else { return Ok(beam) };
            let is_early = position < self.middle && goal.most_early_waste < goal.most_waste;
            let beyond = self.spots.len().checked_sub((position + 2 * (self.reach + 1)) as usize);
            let to_come =
                beyond.and_then(|beyond| goal.waste_at_end.get(beyond).or(goal.waste_at_end.last())).unwrap_or(&0);
            let Some(most_waste) = goal.most_waste.checked_sub(*to_come) else { return Ok(beam) };
            let most_waste = if is_early { most_waste.min(goal.most_early_waste) } else { most_waste };
            if gap_waste > 0 {
                beam.least_waste.push(
                    arrivals[position as usize..].iter().take(self.reach as usize + 2).fold(dropped, |a, &b| a.min(b)),
                );
                dropped = dropped.min(most_waste + 1);
            }
            let near = W::low(if is_early { self.middle - position } else { W::BITS }.min(self.reach + 1));
            let watched = (view.needed | view.optional) & near;

            order.clear();
            order.extend((0..waiting.values.len()).map(|state| (0, 0, state as u32)));
            if order.len() > goal.width {
                for (waste, rank, state) in &mut order {
                    let (value, key) = (waiting.values[*state as usize], waiting.key(*state as usize, words));
                    let noise = (hash(key.iter().copied(), goal.seed) % NOISE) as i64;
                    *rank = ROUGHNESS * self.roughness(W::load(&key[counters..]) | view.blocked)
                        - i64::from(value.bonus)
                        + noise;
                    *waste = value.waste;
                }
                order.sort_unstable();
            }
            kept.clear();
            for &(_, _, state) in &order {
                let mut value = waiting.values[state as usize];
                key.copy_from_slice(waiting.key(state as usize, words));
                let taken = W::load(&key[counters..]);
                let dead = view.dead_cells(taken, watched, |tiles| {
                    counters == 0 || {
                        trial.copy_from_slice(&key[..counters]);
                        quota.charge(tiles, &mut trial)
                    }
                });
                value.waste += gap_waste * dead.count();
                if dead & view.needed != W::ZERO || value.waste > most_waste {
                    continue;
                } else if kept.values.len() == goal.width {
                    (beam.is_complete, dropped) = (false, dropped.min(waiting.values[state as usize].waste));
                    break;
                }
                (taken | dead | view.blocked & W::low(self.reach + 1)).store(&mut key[counters..]);
                keep_better(&mut kept, &key, value);
            }
            waiting.clear();
            let mut spare = Some(waiting);

            for state in 0..kept.values.len() {
                let (mut value, old) = (kept.values[state], kept.key(state, words));
                if value.placement != NONE {
                    steps.push((value.parent, value.placement));
                    (value.parent, value.placement) = (steps.len() as u32 - 1, NONE);
                }
                let taken = W::load(&old[counters..]);
                let mut arrive = |key: &mut [u64], taken: W, value: State| {
                    let skipped = taken.first_clear();
                    (if skipped < W::BITS { taken >> skipped } else { W::ZERO }).store(&mut key[counters..]);
                    while buckets.len() < skipped as usize {
                        buckets.push_back(spare.take().unwrap_or_default());
                    }
                    let least = &mut arrivals[(position + skipped) as usize];
                    *least = value.waste.min(*least);
                    keep_better(&mut buckets[skipped as usize - 1], key, value);
                };
                let is_done = taken.first_clear() > 0;
                let waste = value.waste + if is_done { 0 } else { gap_waste };
                if is_done || (matches!(self.spots[position as usize], Spot::Optional(_)) && waste <= most_waste) {
                    key[..counters].copy_from_slice(&old[..counters]);
                    arrive(&mut key, taken | W::low(1), State { waste, ..value });
                }
                for &(placement, cells) in view.moves.iter().filter(|(_, cells)| *cells & taken == W::ZERO) {
                    let tiles = &problem.tiles[placement];
                    let of_tile = |tile: &u32| (goal.waste.get(*tile as usize), goal.bonuses.get(*tile as usize));
                    let (waste, bonus) = tiles.first().map(of_tile).unwrap_or_default();
                    let (waste, bonus) =
                        (value.waste + waste.map_or(0, |&it| it as u32), value.bonus + bonus.unwrap_or(&0));
                    key[..counters].copy_from_slice(&old[..counters]);
                    if waste <= most_waste && (counters == 0 || quota.charge(tiles, &mut key)) {
                        arrive(&mut key, taken | cells, State { waste, bonus, placement, ..value });
                    }
                }
                if state % 1024 == 0 {
                    let live =
                        kept.values.len() + order.len() + buckets.iter().map(|it| it.values.len()).sum::<usize>();
                    lease.grow_to(live as u64 * (States::<State>::bytes_each(words) + 24) + 16 * steps.len() as u64)?;
                    next_index(steps.len() + 1024)?;
                    work.advance(0.0)?;
                }
            }
            if counters > 0 && !kept.values.is_empty() {
                beam.furthest =
                    (0..kept.values.len().min(16)).map(|state| kept.key(state, words)[..counters].to_vec()).collect();
            }
        }
        let finished = buckets
            .iter()
            .flat_map(|last| last.values.iter().enumerate().filter(|(state, _)| quota.is_met(last.key(*state, words))));
        beam.best = finished.map(|(_, value)| value).min_by_key(|value| value.waste).map(|last| {
            let earlier = |&(parent, _): &(u32, u32)| steps.get(parent as usize).copied();
            let placements =
                std::iter::successors(Some((last.parent, last.placement)), earlier).map(|(_, placement)| placement);
            (last.waste, placements.filter(|&placement| placement != NONE).collect())
        });
        Ok(beam)
    }

    /// The length of the edge between the covered cells and the others.
    #[inline(always)]
    fn roughness<W: Window>(&self, taken: W) -> i64 {
        let changes = |step: u32| (taken & !(taken >> step) | !taken & taken >> step).count();
        i64::from(changes(1) + 2 * (!taken & taken >> self.line_length).count())
    }
}

#[inline(always)]
fn keep_better(states: &mut States<State>, key: &[u64], value: State) {
    let (known, _) = states.entry(key, || value);
    if value.waste < known.waste {
        *known = value;
    }
}
