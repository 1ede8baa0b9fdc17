//! The first tree: again and again, close the cell that leaves the smallest table.

use super::{Leaves, forks::Tree};
use crate::costs;
use crate::error::Result;
use crate::plan::estimate::{Frontier, states, weight};
use crate::problem::NONE;
use crate::work::Work;
use smallvec::SmallVec;
use std::{cmp::Reverse, collections::BinaryHeap};

/// A tree with a table of more states is given up.
const MAX_STATES: f64 = 1e24;

/// A subtree that has no parent yet.
struct Cluster {
    node: u32,
    frontier: Frontier,
}

struct Builder<'a> {
    leaves: &'a Leaves<'a>,
    tree: Tree,
    clusters: Vec<Cluster>,
    /// The clusters in which each cell is open.
    holders: Vec<SmallVec<[u32; 4]>>,
    is_taken: Vec<bool>,
    /// Scratch: the leaves laid over each cell in `touched`; zero elsewhere.
    laid: Vec<u32>,
    touched: Vec<u32>,
    cells_read: u64,
}

/// `None` if the tables grow too large, or if it takes more than about `effort` nanoseconds.
pub fn build(leaves: &Leaves, seed: u64, effort: f64, work: &Work) -> Result<Option<Tree>> {
    let cells = leaves.covering.len();
    let mut builder = Builder {
        leaves,
        tree: Tree { leaves: leaves.cells.len() as u32, forks: Vec::new(), root: NONE },
        clusters: Vec::new(),
        holders: vec![SmallVec::new(); cells],
        is_taken: vec![false; leaves.cells.len()],
        laid: vec![0; cells],
        touched: Vec::new(),
        cells_read: 0,
    };
    // Odd seeds break ties from the other end.
    let tie = |cell: u32| if seed.is_multiple_of(2) { cell } else { !cell };
    if leaves.cells.iter().map(|cells| cells.len().pow(2)).sum::<usize>() as f64 * costs::GREEDY_CELL > effort {
        return Ok(None);
    }
    let first_score = |cell| work.advance(0.0).map(|()| builder.score(cell));
    let mut scores = (0..cells as u32).map(first_score).collect::<Result<Vec<_>>>()?;
    let mut queue: BinaryHeap<_> =
        scores.iter().zip(0..).filter_map(|(&score, cell)| Some(Reverse((score?, tie(cell))))).collect();
    while let Some(Reverse((score, tied))) = queue.pop() {
        let cell = tie(tied);
        if scores[cell as usize] != Some(score) {
            continue;
        }
        if builder.cells_read as f64 * costs::GREEDY_CELL > effort {
            return Ok(None);
        }
        let Some(neighbours) = builder.close(cell) else { return Ok(None) };
        for neighbour in neighbours {
            work.advance(0.0)?;
            let score = builder.score(neighbour);
            if std::mem::replace(&mut scores[neighbour as usize], score) != score {
                queue.extend(score.map(|score| Reverse((score, tie(neighbour)))));
            }
        }
    }
    Ok(Some(builder.tree))
}

impl Builder<'_> {
    /// Sums, into the scratch, the clusters and the leaves not yet taken that hold `cell`.
    fn gather(&mut self, cell: u32) {
        let mut add = |cell: u32, count: u32| {
            if self.laid[cell as usize] == 0 {
                self.touched.push(cell);
            }
            self.laid[cell as usize] += count;
            self.cells_read += 1;
        };
        for &cluster in &self.holders[cell as usize] {
            self.clusters[cluster as usize].frontier.cells.iter().for_each(|&(cell, count)| add(cell, count));
        }
        for &leaf in self.leaves.covering[cell].iter().filter(|&&leaf| !self.is_taken[leaf as usize]) {
            self.leaves.cells[leaf].iter().for_each(|&cell| add(cell, 1));
        }
    }

    /// How much closing `cell` would widen the tables; `None` if it is closed already.
    fn score(&mut self, cell: u32) -> Option<i32> {
        self.gather(cell);
        if self.touched.is_empty() {
            return None;
        }
        let weights = self
            .touched
            .drain(..)
            .map(|cell| weight(std::mem::take(&mut self.laid[cell as usize]), self.leaves.degree(cell)));
        let after = weights.sum::<u32>() as i32;
        let before =
            self.holders[cell as usize].iter().map(|&cluster| self.clusters[cluster as usize].frontier.weight).max();
        Some(4 * after - 2 * before.unwrap_or(0) as i32)
    }

    /// Makes one cluster of all that holds `cell`, and returns the cells involved.
    fn close(&mut self, cell: u32) -> Option<Vec<u32>> {
        self.gather(cell);
        let mut touched = std::mem::take(&mut self.touched);
        touched.sort_unstable();
        let counts: Vec<_> =
            touched.iter().map(|&cell| (cell, std::mem::take(&mut self.laid[cell as usize]))).collect();
        let mut frontier = Frontier::default();
        frontier.merge(&counts, &[], |cell| self.leaves.degree(cell));
        if states(frontier.weight) > MAX_STATES {
            return None;
        }
        let mut merged = self.holders[cell as usize].clone();
        merged.sort_by_key(|&cluster| self.clusters[cluster as usize].frontier.weight);
        let leaves = self.leaves.covering[cell]
            .iter()
            .filter(|&&leaf| !std::mem::replace(&mut self.is_taken[leaf as usize], true));
        let nodes = merged.iter().map(|&cluster| self.clusters[cluster as usize].node).chain(leaves.copied());
        let node = nodes.reduce(|left, right| self.tree.fork(left, right)).expect("an open cell has a holder");
        merged.iter().for_each(|&cluster| self.clusters[cluster as usize].frontier = Frontier::default());
        touched.iter().for_each(|&cell| self.holders[cell as usize].retain(|cluster| !merged.contains(cluster)));
        let index = merged.first().copied().unwrap_or(self.clusters.len() as u32);
        frontier.cells.iter().for_each(|&(cell, _)| self.holders[cell as usize].push(index));
        if frontier.cells.is_empty() {
            self.tree.root = if self.tree.root == NONE { node } else { self.tree.fork(self.tree.root, node) };
        }
        match self.clusters.get_mut(index as usize) {
            Some(cluster) => *cluster = Cluster { node, frontier },
            None => self.clusters.push(Cluster { node, frontier }),
        }
        Some(touched)
    }
}
