//! Plans: in what order to lay the placements, and on which table.
//!
//! A plan is a tree in postfix order, run on a stack of tables. Its placements are numbered in
//! that order, so the table of any node has laid one range of them. A cell is *open* in a table
//! if placements both inside and outside that range cover it. A key has a bit for each open cell.

mod axes;
mod blocks;
mod draft;
mod estimate;
mod growth;
mod line;
mod rooms;
mod tree;
#[cfg(test)]
mod validate;

pub use axes::Axes;
pub use blocks::{Blocks, Gate, corner};
pub use estimate::{Estimate, count_bits};
pub use growth::state_bias;
pub use line::{Anchor, Line};
#[cfg(test)]
pub use tree::random_plan;
pub use tree::{TreeSearch, in_pieces, is_long};

use crate::problem::Problem;
use std::ops::Range;

pub struct Plan {
    pub problem: Problem,
    pub nodes: Vec<Node>,
    pub steps: Vec<Step>,
    pub estimate: Estimate,
    /// Whether packed areas meet in the middle, rather than being swept from end to end.
    pub meets: bool,
}

pub struct Node {
    pub kind: Kind,
    /// The placements that its table has laid, those of its inputs included.
    pub placements: Range<u32>,
    /// The first node of its subtree.
    pub first: usize,
    /// Its own estimated cost, in nanoseconds on one core.
    pub cost: f64,
}

pub enum Kind {
    /// Pushes the table of the empty cover.
    Start,
    /// Runs steps on the top table.
    Sweep(Range<usize>),
    /// Combines the top two tables on the cells that they share.
    Join,
    /// Runs the middle steps on the top table, and joins it with its own half-turned image, in
    /// which cell `c` of `n` stands for cell `n − 1 − c`.
    Fold(Range<usize>),
    /// Pushes the table of an area counted on the packed table.
    Packed(Box<Blocks>),
}

/// Lays at most one of some placements, which all cover one cell, the pivot.
#[derive(Clone, Debug)]
pub struct Step {
    pub pivot: u32,
    pub placements: Range<u32>,
    /// Whether the pivot has no placements to come, and so must be covered now.
    pub retires: bool,
}

impl Plan {
    /// The plan that counts all of `problem` on the packed table, if its placements suit that.
    pub fn packed(problem: &Problem, by_columns: bool) -> Option<Self> {
        let (blocks, order) = Blocks::new(problem, &Vec::from_iter(0..problem.placement_count()), by_columns)?;
        let mut draft = draft::Draft::default();
        draft.packed(blocks, &order);
        Some(draft.finish(problem))
    }

    /// Corrects the estimate by what a sweep has measured.
    pub fn scale_estimate(&mut self, factor: f64) {
        self.nodes.iter_mut().for_each(|node| node.cost *= factor);
        self.estimate.cost *= factor;
        self.estimate.states *= factor;
    }

    /// The open cells of a table that has laid `placements`, in rising order.
    pub fn open_cells(&self, placements: &Range<u32>) -> Vec<u32> {
        let touched = placements.clone().flat_map(|placement| &self.problem.placements[placement]);
        let mut cells: Vec<_> = touched.copied().filter(|&cell| !self.problem.is_closed(cell, placements)).collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// Whether it is a start and a sweep, or a packed area.
    pub fn is_one_sweep(&self) -> bool {
        self.nodes.len() <= 2
    }

    /// Whether it is that, or a sweep of one half and a fold.
    pub fn has_no_tree(&self) -> bool {
        self.nodes.len() <= 3
    }

    /// The whole plan as one packed area, if that is what it is.
    pub fn as_packed(&self) -> Option<&Blocks> {
        match &self.nodes[..] {
            [Node { kind: Kind::Packed(blocks), .. }] => Some(blocks),
            _ => None,
        }
    }

    pub fn packed_areas(&self) -> impl Iterator<Item = &Blocks> {
        self.nodes.iter().filter_map(|node| if let Kind::Packed(blocks) = &node.kind { Some(&**blocks) } else { None })
    }
}
