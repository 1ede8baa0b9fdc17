//! What a plan is likely to cost. Estimates choose between plans; they never change a count.
//!
//! An open cell with a share `f` of its placements laid multiplies the states by about
//! `(√f + √(1 − f))²`. That is 2 for a cell cut evenly, and it matches the measured growth per
//! column of trominoes and tetrominoes to within a tenth of a bit. `libm` keeps the figures, and
//! so the plans, the same on every machine.

use super::{Kind, Plan};
use crate::costs;
use crate::problem::Problem;
use smallvec::SmallVec;
use std::{ops::Range, sync::LazyLock};

/// Weights are in 1/256 of a bit, so that their sums are exact.
const UNIT: u32 = 256;
const SHARES: u32 = 256;

static WEIGHTS: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let weight = |share: u32| {
        let share = f64::from(share) / f64::from(SHARES);
        (libm::log2(1.0 + 2.0 * libm::sqrt(share * (1.0 - share))) * f64::from(UNIT)) as u32
    };
    (0..=SHARES).map(weight).collect()
});

#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    /// Nanoseconds on one core.
    pub cost: f64,
    /// The states of the largest hashed table.
    pub states: f64,
    /// The most cells open at once.
    pub frontier: usize,
}

/// The weight of a cell with `laid` of its `all` placements laid; zero unless it is open.
#[inline]
pub fn weight(laid: u32, all: u32) -> u32 {
    // Cells with few placements decide each other, so each adds less.
    WEIGHTS[(laid.min(all - laid) * SHARES).div_ceil(all) as usize] * (all + 1) / (all + 2)
}

/// The states of a table of some weight.
#[inline]
pub fn states(weight: u32) -> f64 {
    libm::exp2(f64::from(weight.min(400 * UNIT)) / f64::from(UNIT))
}

/// The cost of joining two tables into a third, given the states of each.
#[inline]
pub fn join_cost(left: f64, right: f64, out: f64) -> f64 {
    costs::JOIN_PAIR * libm::sqrt(left * right) * libm::sqrt(out) + costs::JOIN_STATE * (left + right + out)
}

/// About how many bits the problem's count has, from the Bethe approximation.
pub fn count_bits(problem: &Problem) -> f64 {
    let cells = f64::from(problem.item_count());
    let options = (problem.covering.total() as f64 / cells).max(1.001);
    let size = problem.placements.total() as f64 / f64::from(problem.placement_count());
    let share = 1.0 / options;
    let entropy = -share * libm::log2(share) - (1.0 - share) * libm::log2(1.0 - share);
    (1.25 * (libm::log2(options) - (size - 1.0) / size * options * entropy)).max(0.1) * cells
}

/// The open cells of a table, each with the number of its placements laid, in rising order.
#[derive(Clone, Default)]
pub struct Frontier {
    pub cells: SmallVec<[(u32, u32); 8]>,
    pub weight: u32,
}

impl Frontier {
    /// Makes this the frontier of `a` and `b` together, where `all` counts each cell's placements.
    #[inline]
    pub fn merge(&mut self, a: &[(u32, u32)], b: &[(u32, u32)], all: impl Fn(u32) -> u32) {
        self.cells.clear();
        self.weight = 0;
        let (mut i, mut j) = (0, 0);
        while i < a.len() || j < b.len() {
            let [left, right] = [a.get(i), b.get(j)].map(|entry| entry.copied().unwrap_or((u32::MAX, 0)));
            let cell = left.0.min(right.0);
            let laid = left.1 * u32::from(left.0 == cell) + right.1 * u32::from(right.0 == cell);
            (i, j) = (i + usize::from(left.0 == cell), j + usize::from(right.0 == cell));
            if laid < all(cell) {
                self.cells.push((cell, laid));
                self.weight += weight(laid, all(cell));
            }
        }
    }
}

/// Follows the frontiers of a plan's tables.
struct Walk<'a> {
    problem: &'a Problem,
    /// For the open cells of the table being swept; zero elsewhere.
    laid: Vec<u32>,
    estimate: Estimate,
}

impl Walk<'_> {
    fn note(&mut self, weight: u32, open: usize) -> f64 {
        let states = states(weight);
        self.estimate.states = self.estimate.states.max(states);
        self.estimate.frontier = self.estimate.frontier.max(open);
        states
    }

    /// Lays each range of placements in turn, and passes `after` the weight and the open cells.
    fn sweep(
        &mut self,
        table: &mut Frontier,
        ranges: impl Iterator<Item = Range<u32>>,
        mut after: impl FnMut(&mut Self, u32, usize),
    ) {
        let problem = self.problem;
        table.cells.iter().for_each(|&(cell, laid)| self.laid[cell as usize] = laid);
        let mut open = table.cells.len();
        for range in ranges {
            for &cell in range.flat_map(|placement| &problem.placements[placement]) {
                let (laid, all) = (&mut self.laid[cell as usize], problem.covering[cell].len() as u32);
                if *laid == 0 {
                    table.cells.push((cell, 0));
                }
                table.weight = table.weight + weight(*laid + 1, all) - weight(*laid, all);
                open = open + usize::from(*laid == 0) - usize::from(*laid + 1 == all);
                *laid += 1;
            }
            after(self, table.weight, open);
        }
        table.cells.retain(|(cell, laid)| {
            *laid = std::mem::take(&mut self.laid[*cell as usize]);
            *laid < problem.covering[*cell].len() as u32
        });
        table.cells.sort_unstable();
    }
}

/// The most states that the estimate gives a table while it lays `placements`, from nothing.
pub fn peak_states(problem: &Problem, placements: impl Iterator<Item = u32>) -> f64 {
    let mut walk = Walk { problem, laid: vec![0; problem.item_count() as usize], estimate: Estimate::default() };
    let mut heaviest = 0;
    walk.sweep(&mut Frontier::default(), placements.map(|it| it..it + 1), |_, weight, _| {
        heaviest = weight.max(heaviest)
    });
    states(heaviest)
}

/// Fills in the cost of each node, and the plan's estimate.
pub fn annotate(plan: &mut Plan) {
    let problem = &plan.problem;
    let mut walk = Walk { problem, laid: vec![0; problem.item_count() as usize], estimate: Estimate::default() };
    let mut stack: Vec<Frontier> = Vec::new();
    for node in &mut plan.nodes {
        let mut table = Frontier::default();
        match &node.kind {
            Kind::Start => {}
            Kind::Sweep(steps) | Kind::Fold(steps) => {
                table = stack.pop().expect("a table to sweep");
                if let Kind::Fold(_) = node.kind {
                    node.cost += 2.0 * costs::JOIN_STATE * states(table.weight);
                }
                let ranges = plan.steps[steps.clone()].iter().map(|step| step.placements.clone());
                walk.sweep(&mut table, ranges, |walk, weight, open| {
                    node.cost += costs::STATE_STEP * walk.note(weight, open) + costs::STEP
                });
            }
            Kind::Join => {
                let (right, left) = stack.pop().zip(stack.pop()).expect("two tables to join");
                table.merge(&left.cells, &right.cells, |cell| problem.covering[cell].len() as u32);
                let out = walk.note(table.weight, table.cells.len());
                node.cost = join_cost(states(left.weight), states(right.weight), out) + costs::JOIN;
            }
            Kind::Packed(blocks) => {
                walk.sweep(&mut table, std::iter::once(node.placements.clone()), |_, _, _| ());
                walk.note(table.weight, blocks.slots());
                let bits = count_bits(problem) * node.placements.len() as f64 / f64::from(problem.placement_count());
                node.cost = blocks.cost(bits, table.cells.len());
            }
        }
        walk.estimate.cost += node.cost;
        stack.push(table);
    }
    plan.estimate = walk.estimate;
}
