//! Which way a sweep runs.

use crate::problem::Problem;

/// A sweep along the second longest axis is worth a try if the longest is less than this many times as long.
const SLENDERNESS: i32 = 4;

/// The axes by falling length, so that a sweep crosses the narrowest section.
#[derive(Clone, Copy)]
pub struct Axes {
    pub order: [usize; 3],
    lengths: [i32; 3],
}

impl Axes {
    /// A joined axis counts half, since a cut across it opens the board twice. Equal ones come in
    /// reading order, or with `ties_reversed` the other way round.
    pub fn of(problem: &Problem, ties_reversed: bool) -> Self {
        let length = |axis: usize| {
            let places = problem.items.iter().map(|item| item.place[axis]);
            let span = 1 + places.clone().max().unwrap_or(0) - places.min().unwrap_or(0);
            let is_joined = [false, problem.wrap.joins_rows(), problem.wrap.joins_columns()][axis];
            if is_joined { span } else { 2 * span }
        };
        let lengths = [0, 1, 2].map(length);
        let mut order = if ties_reversed { [2, 1, 0] } else { [0, 1, 2] };
        order.sort_by_key(|&axis| -lengths[axis]);
        Self { order, lengths: order.map(|axis| lengths[axis]) }
    }

    /// Whether the sweep goes from column to column, rather than from row to row.
    pub fn are_by_columns(self) -> bool {
        let place = |axis| self.order.iter().position(|&other| other == axis);
        place(2) < place(1)
    }

    /// The order with the first two axes swapped, unless that is surely worse.
    pub fn crosswise(self) -> Option<[usize; 3]> {
        let [longest, second, shortest] = self.order;
        (self.lengths[0] < SLENDERNESS * self.lengths[1]).then_some([second, longest, shortest])
    }
}
