//! Improves a tree by simulated annealing over rotations: `((a b) c)` becomes `((a c) b)`.
//!
//! A rotation changes just one table, so it is cheap to judge. The cheapest forks are
//! not visited. The method is that of Kalachev, Panteleev and Yung for tensor
//! networks (arXiv:2108.05665).

use super::{Leaves, forks::Tree};
use crate::costs;
use crate::error::Result;
use crate::plan::estimate::{Frontier, join_cost, states};
use crate::work::Work;
use rand::{Rng, SeedableRng, rngs::ChaCha8Rng};

/// At heat `h`, a rotation that multiplies its two forks' cost by `1 + h` passes one time in `e`.
const FIRST_HEAT: f64 = 1.1;
/// Cheaper forks are left alone.
const NEGLIGIBLE_COST: f64 = 2500.0;

pub struct Annealer<'a> {
    leaves: &'a Leaves<'a>,
    tree: Tree,
    frontiers: Vec<Frontier>,
    states: Vec<f64>,
    spare: Frontier,
    rng: ChaCha8Rng,
    spent: f64,
}

impl<'a> Annealer<'a> {
    pub fn new(leaves: &'a Leaves, tree: Tree, seed: u64) -> Self {
        let mut frontiers = vec![Frontier::default(); tree.leaves as usize + tree.forks.len()];
        for node in tree.bottom_up() {
            let mut frontier = Frontier::default();
            let degree = |cell| leaves.degree(cell);
            match tree.children(node) {
                Some([a, b]) => frontier.merge(&frontiers[a as usize].cells, &frontiers[b as usize].cells, degree),
                None => frontier = leaves.frontier(node),
            }
            frontiers[node as usize] = frontier;
        }
        let states = frontiers.iter().map(|frontier| states(frontier.weight)).collect();
        Self {
            leaves,
            tree,
            frontiers,
            states,
            spare: Frontier::default(),
            rng: ChaCha8Rng::seed_from_u64(seed),
            spent: 0.0,
        }
    }

    /// Anneals for about `effort` nanoseconds, counted in moves rather than read off a clock.
    pub fn run(mut self, effort: f64, work: &Work) -> Result<Tree> {
        while self.spent < effort {
            work.advance(0.0)?;
            let forks = self.tree.leaves..self.states.len() as u32;
            let costly: Vec<_> = forks.filter(|&fork| self.cost(fork) > NEGLIGIBLE_COST).collect();
            self.spent += 10.0 * self.states.len() as f64;
            for _ in 0..8 {
                if self.spent > 2.0 * effort {
                    break;
                }
                let heat = FIRST_HEAT * (1.0 - self.spent / effort).max(0.0);
                costly.iter().for_each(|&fork| self.try_rotation(fork, heat));
            }
        }
        Ok(self.tree)
    }

    #[cfg(test)]
    pub fn shuffled(mut self) -> Tree {
        for _ in 0..5 {
            (self.tree.leaves..self.states.len() as u32).for_each(|fork| self.try_rotation(fork, 1.0));
        }
        self.tree
    }

    fn cost(&self, fork: u32) -> f64 {
        let [a, b] = self.tree.forks[(fork - self.tree.leaves) as usize];
        join_cost(self.states[a as usize], self.states[b as usize], self.states[fork as usize])
    }

    fn try_rotation(&mut self, fork: u32, heat: f64) {
        let dice = self.rng.next_u32();
        let pick = |[a, b]: [u32; 2], first: bool| if first { [a, b] } else { [b, a] };
        let children = self.tree.forks[(fork - self.tree.leaves) as usize];
        let [inner, c] =
            pick(children, children[1] < self.tree.leaves || (children[0] >= self.tree.leaves && dice & 1 == 0));
        let Some([a, b]) = self.tree.children(inner).map(|children| pick(children, dice & 2 == 0)) else { return };
        let [cells_a, cells_c] = [a, c].map(|node| &self.frontiers[node as usize].cells);
        self.spent += costs::ROTATION + costs::ROTATION_CELL * (cells_a.len() + cells_c.len()) as f64;
        self.spare.merge(cells_a, cells_c, |cell| self.leaves.degree(cell));
        let rotated = states(self.spare.weight);
        let [size_a, size_b, size_c, out] = [a, b, c, fork].map(|node| self.states[node as usize]);
        let after = join_cost(size_a, size_c, rotated) + join_cost(rotated, size_b, out);
        let luck = f64::from(dice >> 2 | 1) / f64::from(1 << 30);
        if after <= (self.cost(inner) + self.cost(fork)) * (1.0 - heat * libm::log(luck)) {
            self.tree.forks[(inner - self.tree.leaves) as usize] = [a, c];
            self.tree.forks[(fork - self.tree.leaves) as usize] = [inner, b];
            self.states[inner as usize] = rotated;
            std::mem::swap(&mut self.frontiers[inner as usize], &mut self.spare);
        }
    }
}
