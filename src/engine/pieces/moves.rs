//! A puzzle's placements as masks, listed by their first cell.

use super::fences::Fences;
use super::{MAX_CELLS, MAX_PIECES};
use crate::engine::conflicts::Conflicts;
use crate::plan::Line;
use crate::problem::{Pieces, Problem};
use fearless_simd::prelude::*;

/// Some cells, in the order of the sweep, and some pieces.
#[derive(Clone, Copy, Default)]
pub struct Taken {
    pub cells: u128,
    pub pieces: u32,
}

pub struct Moves {
    pub cell_count: usize,
    pub piece_count: usize,
    pub least_area: usize,
    by_placement: Vec<Taken>,
    by_first_cell: Vec<Taken>,
    conflicts: Conflicts,
    /// Where the moves of each first cell start, and where the last ones end.
    starts: Vec<usize>,
    fences: Fences,
}

pub fn words(cells: u128) -> [u64; 2] {
    [cells as u64, (cells >> 64) as u64]
}

impl Moves {
    /// `None` if the puzzle is too large for the masks, or has other rules. `line` must meet the cells first.
    pub fn new(problem: &Problem, pieces: &Pieces, line: &Line) -> Option<Self> {
        if !pieces.is_whole_rule || pieces.cells > MAX_CELLS || pieces.count > MAX_PIECES {
            return None;
        }
        let taken = |(items, piece): (&[u32], &u32)| {
            let cells = items.iter().filter(|&&item| item < pieces.cells);
            Taken { cells: cells.map(|&cell| 1 << line.ranks[cell as usize]).sum(), pieces: 1 << piece }
        };
        let by_placement = Vec::from_iter(problem.placements.iter().zip(&pieces.laid).map(taken));
        let mut by_first_cell = by_placement.clone();
        by_first_cell.sort_by_key(|taken| taken.cells.trailing_zeros());
        let start = |cell| by_first_cell.partition_point(|taken| taken.cells.trailing_zeros() < cell);
        let masks = by_first_cell.iter().flat_map(|taken| words(taken.cells).into_iter().chain([taken.pieces.into()]));
        let mut covering = vec![Vec::new(); pieces.cells as usize];
        for (placements, &rank) in problem.covering.iter().zip(&line.ranks).take(covering.len()) {
            covering[rank as usize].extend(placements.iter().map(|&placement| by_placement[placement as usize].cells));
        }
        Some(Self {
            cell_count: pieces.cells as usize,
            piece_count: pieces.count,
            least_area: by_placement.iter().map(|taken| taken.cells.count_ones() as usize).min().unwrap_or(1),
            conflicts: Conflicts::new(&Vec::from_iter(masks), 3),
            starts: (0..=pieces.cells).map(start).collect(),
            fences: Fences::new(&covering),
            by_placement,
            by_first_cell,
        })
    }

    /// What some placements take together.
    pub fn after(&self, placements: &[u32]) -> Taken {
        let each = placements.iter().map(|&placement| self.by_placement[placement as usize]);
        Taken { cells: each.clone().map(|taken| taken.cells).sum(), pieces: each.map(|taken| taken.pieces).sum() }
    }

    /// Passes `visit` each move that fits at the first cell left by `taken`, and whether it is
    /// hopeful: it fences in no cell.
    #[inline(always)]
    pub fn for_each<S: Simd>(&self, simd: S, taken: Taken, mut visit: impl FnMut(Taken, bool)) {
        let (position, [low, high]) = (taken.cells.trailing_ones() as usize, words(taken.cells));
        let end = self.starts[position + 1];
        for first in (self.starts[position]..end).step_by(64) {
            let key = [low, high, taken.pieces.into()];
            let mut fitting = self.conflicts.fitting(simd, &key, first, (end - first).min(64));
            while fitting != 0 {
                let next = self.by_first_cell[first + fitting.trailing_zeros() as usize];
                visit(next, !self.fences.trap(simd, taken.cells | next.cells, position));
                fitting &= fitting - 1;
            }
        }
    }

    /// The most cells from the first of a move to its last.
    pub fn reach(&self) -> usize {
        let reach = |taken: &Taken| (taken.cells.ilog2() - taken.cells.trailing_zeros()) as usize;
        self.by_placement.iter().map(reach).max().unwrap_or(0)
    }

    /// The most moves at one cell.
    pub fn most_at_once(&self) -> usize {
        self.starts.windows(2).map(|ends| ends[1] - ends[0]).max().unwrap_or(0)
    }
}
