//! Chooses for one region, by racing the plain sweep against the planner.
//!
//! Estimates are good for flat tiles, and off by orders of magnitude for tall ones. So the plain
//! sweep gets as much effort as the planner does. Either it finishes, or the states that it meets
//! show how far to *trust* the estimates, and so how much more planning can pay.

mod pilot;
mod plain;
mod refusal;

pub use refusal::{FLAT_MARGIN, ROUGH_MARGIN, STATE_BYTES};

use super::{Chooser, Engine, Purpose, Strategy};
use crate::costs;
use crate::engine::determinant::Kasteleyn;
use crate::engine::plain::PlainSweep;
use crate::error::{Error, Result};
use crate::plan::{self, Anchor, Line, Plan, TreeSearch};
use crate::problem::{Problem, Proof, Pruning};

/// With more states than this, the plain sweep is slower than the same sweep on the hashed table.
pub const GROWN: usize = 6000;
/// A refusal on an estimate rests on a sweep that has reached this many states.
const LARGE: usize = 300_000;
/// Measured states are this power of the estimate even where that is right, as small tables fall short of it.
const FAIR_POWER: f64 = 0.8;
/// A later plan must cost less than this share of an earlier one.
const CLEAR_GAIN: f64 = 0.95;
/// Planning goes on while the count is likely to take this many times as long as the next round.
const STAKES: f64 = 8.0;
/// The same for a first tree on an open board, where it seldom wins.
const LONG_SHOT_STAKES: f64 = 50.0;
/// What a tree must gain over a sweep. Counters multiply the pairs of a join, which the estimate does not see.
const TREE_HANDICAP: f64 = 1.5;
const LIMITED_TREE_HANDICAP: f64 = 64.0;
/// A fold has about the states of its line if the board has this many cells for each one at the cut.
const FOLD_SLENDERNESS: usize = 4;
/// No machine holds a wider packed table.
const WIDEST_PACKING: usize = 42;
/// The memory that making a line's plan takes, and a tree's, against what the problem is charged.
const PLAN_SHARE: f64 = 0.35;
const TREE_SHARE: f64 = 0.8;

struct Race<'r, 'a> {
    chooser: Chooser<'a>,
    problem: &'r Problem,
    line: &'r Line,
    /// The sweep in the other direction, while that may be the better.
    other_line: Option<&'r Line>,
    /// `None` once it is out of the race.
    plain: Option<PlainSweep<'r>>,
    /// The power that turns the estimated states of a sweep into the measured ones, up to 1.
    trust: f64,
}

/// The axes by falling length, so that a sweep crosses the narrowest section. A joined axis counts
/// half, since a cut across it opens the board twice. A second route crosses a square the other way.
pub fn axes(problem: &Problem, is_check: bool) -> ([usize; 3], [i32; 3]) {
    let length = |axis: usize| {
        let places = problem.items.iter().map(|item| item.place[axis]);
        let is_joined = [false, problem.wrap.joins_rows(), problem.wrap.joins_columns()][axis];
        (1 + places.clone().max().unwrap_or(0) - places.min().unwrap_or(0)) * if is_joined { 1 } else { 2 }
    };
    let (lengths, mut axes) = ([0, 1, 2].map(length), if is_check { [2, 1, 0] } else { [0, 1, 2] });
    axes.sort_by_key(|&axis| -lengths[axis]);
    (axes, axes.map(|axis| lengths[axis]))
}

fn is_by_columns(axes: [usize; 3]) -> bool {
    axes.iter().position(|&axis| axis == 2) < axes.iter().position(|&axis| axis == 1)
}

impl<'a> Chooser<'a> {
    /// One plain sweep of a whole problem, whatever its items.
    pub(super) fn unpruned(self, problem: &Problem) -> Result<Strategy<'a>> {
        if problem.covering.iter().all(|placements| !placements.is_empty()) && !problem.items.is_empty() {
            return self.race(problem, Pruning::Forced);
        }
        Self { engine: Engine::Plain, ..self }.race(problem, Pruning::Forced)
    }

    pub(super) fn race(self, problem: &Problem, pruning: Pruning) -> Result<Strategy<'a>> {
        let (axes, lengths) = axes(problem, self.is_check());
        if self.engine == Engine::Packed {
            let plan = Plan::packed(problem, is_by_columns(axes)).ok_or_else(Engine::unfit_for_packing)?;
            let refusal = self.planes_refusal(&plan);
            return Ok(self.planned(plan, refusal));
        }
        let line = Line::new(problem, axes, self.is_check());
        let plain = Some(PlainSweep::along(&line, problem, self.modulus, self.work));
        let mut race = Race { chooser: self, problem, line: &line, other_line: None, plain, trust: 1.0 };
        let first_effort =
            if self.engine == Engine::Plain { f64::INFINITY } else { race.effort(costs::LINE_INCIDENCE) + 2e4 };
        if let Some(strategy) =
            race.sweep(first_effort, if self.engine == Engine::Plain { usize::MAX } else { GROWN })?
        {
            return Ok(strategy);
        }
        let other_axes = (lengths[0] < 4 * lengths[1]).then_some([axes[1], axes[0], axes[2]]);
        let other_line = other_axes.map(|axes| Line::new(problem, axes, self.is_check()));
        Race { other_line: other_line.as_ref(), ..race }.run(pruning)
    }

    fn planned(self, plan: Plan, refusal: Option<Error>) -> Strategy<'a> {
        Strategy::Plan(Plan { meets: !self.is_check(), ..plan }.into(), refusal)
    }
}

impl<'r, 'a: 'r> Race<'r, 'a> {
    fn effort(&self, per_incidence: f64) -> f64 {
        per_incidence * self.problem.placements.total() as f64
    }

    /// The estimated cost of a plan, as the plain sweep corrects it. Only a plain line is known to
    /// fall so far short of its estimate, so joins get half the correction.
    fn likely_cost(&self, plan: &Plan) -> f64 {
        let power = match plan.nodes.len() {
            _ if plan.as_packed().is_some() => 1.0,
            ..=2 => self.trust,
            3 if plan.estimate.frontier * FOLD_SLENDERNESS <= plan.problem.items.len() => self.trust,
            _ => self.trust.midpoint(1.0),
        };
        plan.estimate.cost * libm::pow(plan.estimate.states.max(1.0), power - 1.0)
    }

    /// Planning does not look at the budget as it goes, so its room is checked first, as a share of the problem's.
    fn check_room(&self, share: f64) -> Result<()> {
        self.chooser.work.budget.check_process((share * Problem::bytes(&self.problem.placements) as f64) as u64)
    }

    /// Whether a count that fits the budget could take so many nanoseconds. If not, no planning can save that much.
    fn could_cost(&self, cost: f64) -> bool {
        let states = cost / (costs::STATE_STEP * self.problem.placements.len() as f64);
        self.chooser.purpose.is_portable() || self.chooser.work.budget.allows((states * STATE_BYTES) as u64)
    }

    /// Tells whether `other` took the place of `best`.
    fn keep_cheaper(&self, best: &mut Plan, other: Option<Plan>, handicap: f64) -> bool {
        let cheaper = other.filter(|other| handicap * self.likely_cost(other) < CLEAR_GAIN * self.likely_cost(best));
        cheaper.map(|other| *best = other).is_some()
    }

    fn run(mut self, pruning: Pruning) -> Result<Strategy<'a>> {
        let (chooser, problem) = (self.chooser, self.problem);
        let is_free = chooser.engine == Engine::Auto;
        let mut determinant = (is_free && chooser.purpose != Purpose::List)
            .then(|| Kasteleyn::new(problem, is_by_columns(axes(problem, false).0) != chooser.is_check()))
            .flatten();
        if let Some(matrix) = determinant.take_if(|it| it.cost() < self.effort(costs::TREE_INCIDENCE)) {
            return Ok(Strategy::Determinant(matrix.into()));
        }
        self.check_room(PLAN_SHARE)?;
        let mut best = self.line.plan(problem, Anchor::First);
        let limbs = if chooser.modulus.is_none() { plan::count_bits(problem) / 64.0 } else { 0.0 };
        if plan::is_long(limbs, &best) {
            return Ok(chooser.planned(plan::in_pieces(&best.problem, limbs), None));
        }
        // Covers are not walked back through degrees.
        let may_pack = is_free && (problem.quota.is_empty() || chooser.purpose != Purpose::List);
        let (packed, flat_states) = if may_pack { self.packed(&best, limbs) } else { (None, None) };
        let rival = packed.as_ref().map_or(best.estimate.cost, |packed| packed.estimate.cost);
        if let Some(matrix) = determinant.filter(|matrix| matrix.cost() < rival) {
            return Ok(Strategy::Determinant(matrix.into()));
        }
        if let Some(packed) = packed {
            // Limits on copies can leave the packed table nearly empty.
            if let Some(strategy) = self.sweep(rival / STAKES, GROWN)? {
                return Ok(strategy);
            }
            (best, self.plain) = (packed, None);
        } else if let Some(strategy) = self.sweep(self.effort(costs::TREE_INCIDENCE).min(rival / STAKES), GROWN)? {
            return Ok(strategy);
        } else if rival > self.effort(4.0 * costs::LINE_INCIDENCE) {
            self.measure_trust();
            if let Some(strategy) = self.try_other_line(&mut best)? {
                return Ok(strategy);
            }
            self.check_room(2.0 * PLAN_SHARE)?;
            let line = self.improve_line(&mut best);
            self.try_middle_anchor(&mut best, line.axes)?;
        }
        if let Some(strategy) = self.search_trees(&mut best, limbs)? {
            return Ok(strategy);
        }
        let deep_effort = self.effort(costs::DEEP_INCIDENCE);
        if pruning == Pruning::Probing
            && best.as_packed().is_none()
            && deep_effort < self.likely_cost(&best).min(2e10) / STAKES
        {
            if let Some(strategy) = self.keep_up(deep_effort / STAKES)? {
                return Ok(strategy);
            }
            let Some(pruned) = problem.pruned(Pruning::Deep, chooser.work)? else {
                return Ok(Strategy::Zero(Proof::Forced));
            };
            if 50 * pruned.placements.len() < 49 * problem.placements.len() {
                drop((best, self));
                return chooser.regions(&pruned, Pruning::Forced);
            }
        }
        self.judge(best, flat_states)
    }

    /// The packed plan if it beats `line` and fits; and, for tiles that fit 2×2, the likely states
    /// of a hashed sweep for each one estimated.
    fn packed(&self, line: &Plan, limbs: f64) -> (Option<Plan>, Option<f64>) {
        let by_columns = is_by_columns(self.line.axes);
        let line_cost = line.estimate.cost * (1.0 + limbs / costs::DOUBLING_LIMBS);
        let Some(packed) =
            (line_cost > self.effort(costs::LINE_INCIDENCE)).then(|| Plan::packed(self.problem, by_columns)).flatten()
        else {
            return (None, None);
        };
        let blocks = packed.as_packed().filter(|_| packed.estimate.cost.min(line_cost) > costs::GROWTH_PILOT);
        let bias = blocks.map(|blocks| plan::state_bias(blocks, line.estimate.frontier));
        let degrees = packed.as_packed().map_or(1.0, |blocks| blocks.mean_degrees());
        let is_better = packed.estimate.cost < CLEAR_GAIN * bias.unwrap_or(1.0) * degrees * line_cost;
        let fits = self.chooser.purpose.is_portable() || self.chooser.planes_refusal(&packed).is_none();
        let is_sane = packed.as_packed().is_some_and(|blocks| blocks.width <= WIDEST_PACKING);
        ((is_better && fits && is_sane).then_some(packed), bias.filter(|_| is_better))
    }

    /// Tries the other direction, and letting a half serve twice. Returns the line that is best.
    fn improve_line(&self, best: &mut Plan) -> &'r Line {
        let is_worth_it = |best: &Plan| self.likely_cost(best) > self.effort(4.0 * costs::LINE_INCIDENCE);
        let may_fold = self.chooser.purpose.takes_shortcuts();
        let folded = |line: &Line| may_fold.then(|| line.folded_plan(self.problem, Anchor::First)).flatten();
        if is_worth_it(best) {
            self.keep_cheaper(best, folded(self.line), 1.0);
        }
        let Some(other) = self.other_line.filter(|_| is_worth_it(best)) else { return self.line };
        let plans = [folded(other), Some(other.plan(self.problem, Anchor::First))];
        if plans.map(|plan| self.keep_cheaper(best, plan, 1.0)).contains(&true) { other } else { self.line }
    }

    /// Plans trees in rounds of doubling effort, and gives the plain sweep as much.
    fn search_trees(&mut self, best: &mut Plan, limbs: f64) -> Result<Option<Strategy<'a>>> {
        let (chooser, mut effort) = (self.chooser, self.effort(costs::TREE_INCIDENCE));
        // While the plain sweep has few states, it is the likeliest to finish first.
        while self.plain.as_ref().is_some_and(|it| it.peak < GROWN) && STAKES * effort < best.estimate.cost {
            effort *= 4.0;
            if let Some(strategy) = self.sweep(effort.min(best.estimate.cost / STAKES), GROWN)? {
                return Ok(Some(strategy));
            }
            self.measure_trust();
        }
        let handicap = if self.problem.quota.is_empty() { TREE_HANDICAP } else { LIMITED_TREE_HANDICAP };
        let (stakes, first_tree) = (self.likely_cost(best), self.effort(costs::TREE_INCIDENCE));
        if stakes < first_tree || (stakes < first_tree * LONG_SHOT_STAKES && self.problem.fills_its_bounds()) {
            return Ok(None);
        }
        if let Some(strategy) = self.keep_up(first_tree)? {
            return Ok(Some(strategy));
        }
        self.check_room(TREE_SHARE)?;
        let has_rooms = chooser.engine == Engine::Auto;
        let Some(mut search) =
            TreeSearch::new(self.problem, has_rooms, chooser.is_check().into(), limbs, stakes / STAKES)
        else {
            return Ok(None);
        };
        while STAKES * search.next_effort() < self.likely_cost(&search.plan).min(stakes / handicap)
            && self.could_cost(STAKES * search.next_effort())
            && search.may_overtake(search.plan.estimate.cost * stakes / handicap / self.likely_cost(&search.plan))
        {
            search.improve(chooser.work)?;
        }
        let handicap = if search.is_balanced() { 0.0 } else { handicap * CLEAR_GAIN };
        let fits = chooser.purpose.is_portable() || chooser.planes_refusal(&search.plan).is_none();
        self.keep_cheaper(best, fits.then_some(search.plan), handicap);
        Ok(None)
    }
}
