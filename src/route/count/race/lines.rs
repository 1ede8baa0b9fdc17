//! The rivals of the first line: the packed table, the other direction, and a half that serves twice.

use super::{CLEAR_GAIN, PLAN_SHARE, Race, Stage};
use crate::costs;
use crate::plan::{self, Anchor, Line, Plan};

/// No machine holds a wider packed table.
const WIDEST_PACKING: usize = 42;
/// Another line is planned if the count is likely to take this many times as long as that.
const LINE_STAKES: f64 = 4.0;

impl<'r, 'a: 'r> Race<'r, 'a> {
    /// The packed plan, if it beats `line` and fits.
    pub(super) fn packed(&mut self, line: &Plan) -> Option<Plan> {
        let (chooser, problem) = (self.chooser, self.problem);
        // Covers are not walked back through degrees.
        let may_pack = chooser.policy.is_auto() && (problem.quota.is_empty() || !chooser.policy.is_reversible);
        let line_cost = line.estimate.cost * (1.0 + self.limbs / costs::DOUBLING_LIMBS);
        if !may_pack || line_cost <= self.effort(costs::LINE_INCIDENCE) {
            return None;
        }
        let packed = Plan::packed(problem, chooser.axes(problem).are_by_columns())?;
        let blocks = packed.as_packed()?;
        let is_worth_measuring = packed.estimate.cost.min(line_cost) > costs::GROWTH_PILOT;
        let bias = is_worth_measuring.then(|| plan::state_bias(blocks, line.estimate.frontier));
        if packed.estimate.cost >= CLEAR_GAIN * bias.unwrap_or(1.0) * blocks.mean_degrees() * line_cost {
            return None;
        }
        self.flat_bias = bias;
        (blocks.width <= WIDEST_PACKING && chooser.planes_fit(&packed)).then_some(packed)
    }

    pub(super) fn improve_line(&mut self, best: &mut Plan) -> Stage<'a> {
        if best.estimate.cost <= self.line_stakes() {
            return Ok(());
        }
        self.measure_trust();
        self.try_other_line(best)?;
        self.check_room(2.0 * PLAN_SHARE)?;
        let mut order = self.line.axes;
        if self.likely_cost(best) > self.line_stakes() {
            self.try_fold(self.line, best);
        }
        if let Some(other) = self.other_line.filter(|_| self.likely_cost(best) > self.line_stakes()) {
            let is_better_folded = self.try_fold(other, best);
            let is_better_whole = self.keep_cheaper(best, other.plan(self.problem, Anchor::First));
            if is_better_folded || is_better_whole {
                order = other.axes;
            }
        }
        Ok(self.try_middle_anchor(best, order)?)
    }

    fn line_stakes(&self) -> f64 {
        LINE_STAKES * self.effort(costs::LINE_INCIDENCE)
    }

    /// Tells whether the fold of `line` took the place of `best`.
    fn try_fold(&self, line: &Line, best: &mut Plan) -> bool {
        self.folded(line, Anchor::First).is_some_and(|folded| self.keep_cheaper(best, folded))
    }

    pub(super) fn folded(&self, line: &Line, anchor: Anchor) -> Option<Plan> {
        if self.chooser.policy.uses_symmetry { line.folded_plan(self.problem, anchor) } else { None }
    }
}
