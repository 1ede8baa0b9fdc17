//! Corrects the estimate of a hashed sweep for tiles that fit 2×2, where it competes with the
//! packed table. The estimate takes cells as independent, but squares cover them only in pairs.

use super::estimate::{states, weight};
use super::{Blocks, Gate, corner::*};
use crate::sweep::{Moves, Shape, Sweep};
use crate::work::Work;

/// The widths of the two strips whose states are counted, and their rows.
const WIDTHS: [usize; 2] = [4, 8];
const ROWS: usize = 4;

/// About how many times more states than estimated there are on a `frontier` of open cells.
pub fn state_bias(blocks: &Blocks, frontier: usize) -> f64 {
    let gate = blocks.open_gate();
    let [narrow, wide] = WIDTHS.map(|width| most_states(gate, width) as f64);
    let measured = libm::pow(wide / narrow, 1.0 / (WIDTHS[1] - WIDTHS[0]) as f64).clamp(1.0, 2.0);
    let from_above = gate.masks().filter(|mask| mask & (TOP_LEFT | TOP_RIGHT) != 0);
    let laid = from_above.map(|mask| (mask & (BOTTOM_LEFT | BOTTOM_RIGHT)).count_ones()).sum();
    let estimated = states(weight(laid, gate.masks().map(u8::count_ones).sum()));
    libm::pow(measured / estimated, frontier as f64) / blocks.unit as f64
}

/// The most states at the end of any row, in a sweep of an open strip with this gate's tiles.
fn most_states(gate: Gate, width: usize) -> usize {
    let (quota, budget, pool) = Default::default();
    let (work, shape) = (Work::new(&budget, &pool, None, 1), Shape::sliding(&quota, width + 1));
    let (mut sweep, mut moves, mut most) = (Sweep::new(&quota, shape, (), &work), Moves::new(&quota, shape), 1);
    for _ in 0..ROWS {
        for column in 0..width {
            moves.clear();
            for mask in gate.masks() {
                let corners = (0..4).filter(|corner| mask >> corner & 1 == 1);
                let first = mask.trailing_zeros() as usize;
                let offset = |corner: usize| corner / 2 * width + corner % 2;
                if corners.clone().all(|corner| (column + corner % 2).wrapping_sub(first % 2) < width) {
                    moves.push(mask.into(), &[], corners.map(|corner| offset(corner) - offset(first)));
                }
            }
            let states = sweep.take_waiting();
            sweep.advance(states, &moves, &mut (), &work).expect("so few states fit any budget");
        }
        most = most.max(sweep.live());
    }
    most
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gate(masks: &[u8]) -> Gate {
        Gate::new(masks.iter().map(|mask| 1 << mask).sum(), true)
    }

    #[test]
    fn squares_and_monominoes_reach_few_states_and_upright_dominoes_all() {
        assert_eq!(most_states(gate(&[BOTTOM_RIGHT, 15]), 8), 34);
        assert_eq!(most_states(gate(&[BOTTOM_RIGHT, TOP_RIGHT | BOTTOM_RIGHT]), 8), 256);
    }
}
