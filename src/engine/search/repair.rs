//! A sweep that mends its own mistakes, for large boards with many covers.
//!
//! ```text
//! take the first uncovered cell
//! lay a random placement over it that survives its forced moves and two more choices
//! if none does: take up the tiles around it, more of them the more often that has happened there
//! ```
//!
//! It goes by diagonals. A front of rows would break up along the last one, into pockets that each
//! have the wrong area and lie too far apart to mend each other.

use super::Finding;
use crate::costs;
use crate::error::Result;
use crate::problem::{Mark, NONE, Partial, Problem};
use crate::work::Work;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};
use std::{cmp::Reverse, collections::BinaryHeap};

const LEVELS: usize = 2;

/// It can be stopped and resumed. It takes no limits on copies, and never proves that there is no cover.
pub struct Repair<'a> {
    partial: Partial<'a>,
    rng: ChaCha8Rng,
    /// The items in the order of the sweep, and the rank of each.
    order: Vec<u32>,
    ranks: Vec<u32>,
    /// The sweep has passed the ranks before `next`, and must come back to those in `reopened`.
    next: u32,
    reopened: BinaryHeap<Reverse<u32>>,
    failures: Vec<u32>,
    /// For each item, the last erasure that reached it.
    reached: Vec<u32>,
    erasures: u32,
}

impl<'a> Repair<'a> {
    pub fn new(problem: &'a Problem, seed: u64) -> Option<Self> {
        let (partial, zeros) =
            (Partial::new(problem).filter(|_| problem.quota.is_empty())?, vec![0; problem.items.len()]);
        let (rng, mut order, mut ranks) =
            (ChaCha8Rng::seed_from_u64(seed), Vec::from_iter(0..problem.item_count()), zeros.clone());
        order.sort_by_key(|&item| problem.items[item as usize].place.iter().sum::<i32>());
        order.iter().zip(0..).for_each(|(&item, rank)| ranks[item as usize] = rank);
        Some(Self {
            partial,
            rng,
            order,
            ranks,
            next: 0,
            reopened: BinaryHeap::new(),
            failures: zeros.clone(),
            reached: zeros,
            erasures: 0,
        })
    }

    /// Goes on until it has had `effort` nanoseconds in all.
    pub fn run(&mut self, effort: f64, work: &Work) -> Result<Finding> {
        let (problem, mut options) = (self.partial.problem, Vec::new());
        while costs::SEARCH_DROP * self.partial.drops as f64 + costs::SEARCH_MOVE * f64::from(self.erasures) <= effort {
            work.advance(0.0)?;
            let Some(item) = self.first_open() else {
                let owners = self.partial.owners.iter().zip(0..);
                return Ok(Finding::Cover(
                    owners.filter(|&(&owner, item)| problem.placements[owner][0] == item).map(|it| *it.0).collect(),
                ));
            };
            options.clear();
            options.extend(self.partial.live(item));
            options.shuffle(&mut self.rng);
            // Large tiles first, so that gaps and small tiles are left for what remains.
            options.sort_by_key(|&placement| Reverse(problem.placements[placement].len().min(2)));
            if !self.lay_one_of(&options, work)? {
                self.erase_around(item);
            }
        }
        Ok(Finding::Undecided)
    }

    /// Lays the first of `options` that survives, and tells whether there was one.
    fn lay_one_of(&mut self, options: &[u32], work: &Work) -> Result<bool> {
        for &placement in options {
            if self.partial.try_lay(placement, LEVELS).is_some() {
                self.partial.commit();
                return Ok(true);
            }
            self.partial.undo(Mark::default());
            work.advance(0.0)?;
        }
        Ok(false)
    }

    fn first_open(&mut self) -> Option<u32> {
        let is_open = |&rank: &u32| self.partial.is_open(self.order[rank as usize]);
        while let Some(&Reverse(rank)) = self.reopened.peek() {
            if is_open(&rank) {
                return Some(self.order[rank as usize]);
            }
            self.reopened.pop();
        }
        self.next = (self.next..self.partial.problem.item_count()).find(is_open)?;
        Some(self.order[self.next as usize])
    }

    fn erase_around(&mut self, centre: u32) {
        let problem = self.partial.problem;
        self.erasures = self.erasures.wrapping_add(1);
        self.failures[centre as usize] += 1;
        let radius = 1.5 + self.rng.random::<f64>() * (1.0 + 2.0 * f64::from(self.failures[centre as usize]).sqrt());
        let tile_area = problem.placements.total() as f64 / problem.placements.len() as f64;
        let (size, mut disc, mut next) = ((tile_area * radius * radius) as usize, vec![centre], 0);
        self.reached[centre as usize] = self.erasures;
        // Neighbours are found through placements, so that walls and seams are respected.
        while let Some(&item) = disc.get(next).filter(|_| disc.len() < size) {
            let around = problem.covering[item].iter().flat_map(|&placement| &problem.placements[placement]);
            disc.extend(around.filter(|&&other| {
                std::mem::replace(&mut self.reached[other as usize], self.erasures) != self.erasures
            }));
            next += 1;
        }
        for item in disc {
            let owner = self.partial.owners[item as usize];
            if owner != NONE {
                self.partial.lift(owner);
                let ranks = problem.placements[owner].iter().map(|&item| self.ranks[item as usize]);
                self.reopened.extend(ranks.filter(|&rank| rank < self.next).map(Reverse));
            }
        }
    }
}
