//! What a beam's states carry: the least waste that reaches each, and the way there.

use super::waste::Bounds;
use super::{Found, Goal, Track};
use crate::engine::hashed::next_index;
use crate::error::Result;
use crate::problem::NONE;
use crate::sweep::{Cargo, Step};

/// The bytes that a state takes in a ranking.
const RANK_BYTES: usize = 24;

/// The best way to a state.
#[derive(Clone, Copy)]
pub struct Best {
    pub waste: u32,
    pub bonus: i32,
    last: Link,
}

/// A placement, or `NONE`, and the number of the link before it.
#[derive(Clone, Copy)]
struct Link {
    placement: u32,
    earlier: u32,
}

impl Best {
    pub const START: Self = Self { waste: 0, bonus: 0, last: Link { placement: NONE, earlier: NONE } };

    #[inline(always)]
    pub fn keep_better(&mut self, other: Self) {
        if other.waste < self.waste {
            *self = other;
        }
    }
}

pub struct Trails<'a> {
    track: &'a Track<'a>,
    goal: Goal<'a>,
    /// The most waste at this position.
    allowed: u32,
    /// The last links of all states that were kept.
    links: Vec<Link>,
    pub bounds: Bounds,
}

impl<'a> Trails<'a> {
    pub fn new(track: &'a Track<'a>, goal: Goal<'a>, window: u32) -> Self {
        Self { track, goal, allowed: 0, links: Vec::new(), bounds: Bounds::new(track.length() + window) }
    }

    pub fn enter(&mut self, position: u32, allowed: u32) {
        self.allowed = allowed;
        if self.goal.gap_waste() > 0 {
            self.bounds.enter(position, self.track.reach, allowed);
        }
    }

    /// Stores the last placement of each kept state. Most states are not kept, and never take that room.
    pub fn record(&mut self, kept: &mut [Best]) -> Result<()> {
        for best in kept.iter_mut().filter(|best| best.last.placement != NONE) {
            let number = next_index(self.links.len())?;
            self.links.push(std::mem::replace(&mut best.last, Link { placement: NONE, earlier: number }));
        }
        Ok(())
    }

    pub fn found(&self, best: &Best) -> Found {
        let links = std::iter::successors(Some(best.last), |link| self.links.get(link.earlier as usize).copied());
        Found { waste: best.waste, placements: links.map(|link| link.placement).filter(|&it| it != NONE).collect() }
    }

    /// The tile that a move lays, or the gap.
    #[inline(always)]
    fn tile(&self, label: u32) -> Option<usize> {
        if label == NONE { None } else { self.track.problem.tiles[label].first().map(|&tile| tile as usize) }
    }

    #[inline(always)]
    fn waste(&self, tile: Option<usize>) -> u32 {
        tile.and_then(|tile| self.goal.waste.get(tile)).map_or(0, |&waste| waste as u32)
    }
}

impl Cargo for Trails<'_> {
    type Value = Best;

    fn empty(&mut self) -> Best {
        Best { waste: u32::MAX, ..Best::START }
    }

    #[inline(always)]
    fn takes(&self, from: &Best, label: u32) -> bool {
        from.waste + self.waste(self.tile(label)) <= self.allowed
    }

    #[inline(always)]
    fn carry(&mut self, from: &Best, Step { label, target }: Step, into: &mut Best) {
        let tile = self.tile(label);
        let mut best = Best { waste: from.waste + self.waste(tile), ..*from };
        if tile != Some(self.track.problem.gap as usize) {
            best.bonus += tile.and_then(|tile| self.goal.bonuses.get(tile)).unwrap_or(&0);
            best.last.placement = label;
        }
        self.bounds.note_arrival(target, best.waste);
        into.keep_better(best);
    }

    fn bytes(&self, states: usize) -> usize {
        RANK_BYTES * states + 2 * size_of_val(&self.links[..])
    }
}
