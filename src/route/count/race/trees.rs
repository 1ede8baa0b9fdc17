//! Plans join trees in rounds of doubling effort, and gives the plain sweep as much.

use super::{GROWN, Race, STAKES, STATE_BYTES, Stage};
use crate::costs;
use crate::plan::{Plan, TreeSearch};

/// The stakes for a first tree on an open board, where it seldom wins.
const LONG_SHOT_STAKES: f64 = 50.0;
/// What a tree must gain over a sweep. Counters multiply the pairs of a join, which the estimate does not see.
const HANDICAP: f64 = 1.5;
const LIMITED_HANDICAP: f64 = 64.0;
/// The memory that making a tree takes, against what the problem is charged.
const TREE_SHARE: f64 = 0.8;

impl<'r, 'a: 'r> Race<'r, 'a> {
    pub(super) fn search_trees(&mut self, best: &mut Plan) -> Stage<'a> {
        let (chooser, first_effort) = (self.chooser, self.effort(costs::TREE_INCIDENCE));
        self.sweep_while_small(first_effort, best.estimate.cost)?;
        let stakes = self.likely_cost(best);
        let is_long_shot = self.problem.fills_its_bounds() && stakes < LONG_SHOT_STAKES * first_effort;
        if stakes < first_effort || is_long_shot {
            return Ok(());
        }
        self.keep_up(first_effort)?;
        self.check_room(TREE_SHARE)?;
        let (has_rooms, seed) = (chooser.policy.is_auto(), chooser.policy.takes_other_steps.into());
        let search = TreeSearch::new(self.problem, has_rooms, seed, self.limbs, stakes / STAKES, chooser.work)?;
        let Some(mut search) = search else { return Ok(()) };

        let cost_to_beat = stakes / if self.problem.quota.is_empty() { HANDICAP } else { LIMITED_HANDICAP };
        while self.is_worth_a_round(&search, cost_to_beat) {
            search.improve(chooser.work)?;
        }
        // The estimate gives no credit for joins that are arranged for a long count.
        let is_better = search.is_balanced() || self.likely_cost(&search.plan) < cost_to_beat;
        if is_better && chooser.planes_fit(&search.plan) {
            *best = search.plan;
        }
        Ok(())
    }

    /// While the plain sweep has few states, it is the likeliest to finish first.
    fn sweep_while_small(&mut self, mut effort: f64, rival_cost: f64) -> Stage<'a> {
        while self.plain.as_ref().is_some_and(|plain| plain.peak < GROWN) && STAKES * effort < rival_cost {
            effort *= 4.0;
            self.sweep(effort.min(rival_cost / STAKES), GROWN)?;
            self.measure_trust();
        }
        Ok(())
    }

    fn is_worth_a_round(&self, search: &TreeSearch, cost_to_beat: f64) -> bool {
        let (least_stakes, likely_cost) = (STAKES * search.next_effort(), self.likely_cost(&search.plan));
        let estimate_to_beat = cost_to_beat * search.plan.estimate.cost / likely_cost;
        least_stakes < likely_cost.min(cost_to_beat)
            && self.could_cost(least_stakes)
            && search.may_overtake(estimate_to_beat)
    }

    /// Whether a count that fits the budget could take so many nanoseconds. If not, no planning can save that much.
    fn could_cost(&self, cost: f64) -> bool {
        let states = cost / (costs::STATE_STEP * self.problem.placements.len() as f64);
        self.chooser.policy.is_portable || self.chooser.work.budget.allows((states * STATE_BYTES) as u64)
    }
}
