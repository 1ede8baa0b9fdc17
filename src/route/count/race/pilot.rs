//! Finds out whether laying tiles at their middle cells saves states, which no estimate foresees.
//!
//! Both ways are run on a narrow window of the board. States grow exponentially with the width, and
//! so does the ratio between the two.

use super::Race;
use crate::engine::peak_states;
use crate::error::Result;
use crate::plan::{Anchor, Plan};
use crate::problem::Problem;
use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

/// A count of fewer nanoseconds cannot pay for the pilot, and one of more is past saving.
const WORTHWHILE_COSTS: Range<f64> = 6e7..1e15;
/// The window has an estimated state for so many nanoseconds of the count, within these bounds, and at
/// most this share of the board's width.
const STAKES_PER_STATE: f64 = 50_000.0;
const WINDOW_STATES: Range<f64> = 1e4..3e5;
const WIDEST_SHARE: f64 = 0.75;
/// The pilot is given up at this many times those states, as on a board whose ends are joined.
const LEEWAY: f64 = 2.0;
/// The window has this many lines more than a tile spans.
const SPARE_LINES: usize = 3;
/// A window with fewer states, or more placements, is too poor or too dear a guide.
const FEWEST_STATES: usize = 200;
const MOST_PLACEMENTS: usize = 10_000;
/// What a state costs with tiles laid at their middles, against their first cells: "pentominoes 15×8".
const MIDDLE_STATE_COST: f64 = 1.7;

impl Race<'_, '_> {
    /// Replaces `best`, a sweep along `axes`, if laying at the middle beats it.
    pub(super) fn try_middle_anchor(&self, best: &mut Plan, axes: [usize; 3]) -> Result<()> {
        let (chooser, problem, stakes) = (self.chooser, self.problem, self.likely_cost(best));
        let has_middles = problem.placements.total() > 2 * problem.placements.len();
        if chooser.policy.is_reversible || !has_middles || !WORTHWHILE_COSTS.contains(&stakes) {
            return Ok(());
        }
        let states = (stakes / STAKES_PER_STATE).clamp(WINDOW_STATES.start, WINDOW_STATES.end);
        let share = (libm::log2(states) / libm::log2(best.estimate.states)).min(WIDEST_SHARE);
        let Some((window, share)) = window(problem, axes, share) else { return Ok(()) };
        let line = chooser.line(&window, axes);
        let measure =
            |anchor| peak_states(&line.plan(&window, anchor), (LEEWAY * states) as usize, chooser.work.budget);
        let peaks = chooser.work.pool.map(true, [Anchor::First, Anchor::Middle].into_iter(), measure);
        let Some(&[Some(first), Some(middle)]) = chooser.policy.if_it_fits(peaks)?.as_deref() else { return Ok(()) };
        let cost = MIDDLE_STATE_COST * libm::pow(middle as f64 / first as f64, 1.0 / share);
        if first >= FEWEST_STATES && cost < 1.0 {
            let line = chooser.line(problem, axes);
            let mut plan = self.folded(&line, Anchor::Middle).unwrap_or_else(|| line.plan(problem, Anchor::Middle));
            plan.scale_estimate(cost * best.estimate.cost / plan.estimate.cost);
            *best = plan;
        }
        Ok(())
    }
}

/// A few lines from the middle of a problem, cut down to about `share` of their width, and the true
/// share. Limits on copies are dropped.
fn window(problem: &Problem, [along, first, second]: [usize; 3], share: f64) -> Option<(Problem, f64)> {
    let line_of = |item: u32| problem.items[item as usize].place[along];
    let section_of = |item: u32| [first, second].map(|axis| problem.items[item as usize].place[axis]);
    let span = |items: &[u32]| {
        let lines = items.iter().map(|&item| line_of(item));
        lines.clone().max().unwrap_or(0).abs_diff(lines.min().unwrap_or(0)) as usize + 1
    };
    let all = 0..problem.item_count();
    let length = problem.placements.iter().map(span).max()? + SPARE_LINES;
    let (lines, _) = middle_of(all.clone().map(line_of), |_| length)?;
    let on_lines = all.filter(|&item| lines.contains(&line_of(item)));
    let (section, share) = middle_of(on_lines.map(section_of), |width| (share * width as f64).round() as usize)?;
    let window = problem.within(|item| lines.contains(&line_of(item)) && section.contains(&section_of(item)));
    (1..=MOST_PLACEMENTS).contains(&window.placements.len()).then_some((window, share))
}

/// The range of the middle ones of the distinct `values`, as many as `wanted` of them all, and their share.
fn middle_of<T: Ord + Copy>(
    values: impl Iterator<Item = T>,
    wanted: impl Fn(usize) -> usize,
) -> Option<(RangeInclusive<T>, f64)> {
    let values = Vec::from_iter(BTreeSet::from_iter(values));
    let count = wanted(values.len()).min(values.len());
    let middle = &values[(values.len() - count) / 2..][..count];
    Some((*middle.first()?..=*middle.last()?, count as f64 / values.len() as f64))
}

#[cfg(test)]
mod tests {
    use crate::board::Board;
    use crate::counter::Counter;
    use crate::route::{Chooser, CountRoute};

    /// Whether the chosen plan lays most placements in steps that leave their pivot open.
    fn lays_at_middles(spec: &str, height: usize, width: usize) -> bool {
        let counter = Counter::new().tiles(spec.parse().unwrap());
        let work = counter.work();
        let choice = Chooser::new(&counter.options, &work).board(&Board::open(height, width).unwrap()).unwrap();
        let [CountRoute::Plan(plan)] = choice.route.leaves()[..] else { panic!("one plan is chosen") };
        let laid =
            |retires| plan.steps.iter().filter(|it| it.retires == retires).map(|it| it.placements.len()).sum::<usize>();
        laid(false) > 2 * laid(true)
    }

    #[test]
    fn rich_tile_sets_are_laid_at_their_middles_and_rigid_ones_are_not() {
        assert!(lays_at_middles("pentominoes", 15, 8));
        assert!(!lays_at_middles("L4", 16, 14));
    }
}
