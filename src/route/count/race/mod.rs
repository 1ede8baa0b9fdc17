//! Chooses for one region, by racing the plain sweep against the planner.
//!
//! Estimates are good for flat tiles, and off by orders of magnitude for tall ones. So the plain
//! sweep gets as much effort as the planner does. Either it finishes, or the states that it meets
//! show how far to *trust* the estimates, and so how much more planning can pay.
//!
//! ```text
//! plain sweep → determinant → one line → packed table, or a better line → trees → deep pruning → refusal
//! ```

mod lines;
mod pilot;
mod plain;
mod refusal;
mod trees;

pub use refusal::{FLAT_MARGIN, ROUGH_MARGIN, STATE_BYTES};

use super::CountRoute;
use crate::costs;
use crate::engine::determinant::Kasteleyn;
use crate::engine::plain::PlainSweep;
use crate::error::{Error, Result};
use crate::plan::{self, Anchor, Axes, Line, Plan};
use crate::problem::{Problem, Proof, Pruning};
use crate::route::{Chooser, Engine};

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
/// The nanoseconds that the plain sweep gets before any plan, beside those of planning a line.
const FIRST_EFFORT: f64 = 2e4;
/// Deep pruning may take a share of at most so many nanoseconds, and must drop this share of the placements.
const MOST_DEEP_STAKES: f64 = 2e10;
const WORTHWHILE_PRUNING: f64 = 0.02;
/// A fold has about the states of its line if the board has this many cells for each one at the cut.
const FOLD_SLENDERNESS: usize = 4;
/// The memory that making a line's plan takes, against what the problem is charged.
const PLAN_SHARE: f64 = 0.35;

/// Why a stage ends the race.
enum End<'a> {
    Chosen(CountRoute<'a>),
    Failed(Error),
}

impl From<Error> for End<'_> {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// What a stage gives if the race goes on.
type Stage<'a, T = ()> = std::result::Result<T, End<'a>>;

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
    /// About how many words the count has, or 0 under a modulus.
    limbs: f64,
    /// Where the packed table would be best: the likely states of a hashed sweep for each one estimated.
    flat_bias: Option<f64>,
}

impl<'a> Chooser<'a> {
    /// Chooses for a whole problem, whatever its items.
    pub(super) fn unpruned(self, problem: &Problem) -> Result<CountRoute<'a>> {
        // A plan needs a placement over every item.
        if problem.items.is_empty() || problem.covering.iter().any(<[u32]>::is_empty) {
            return Ok(CountRoute::Sweep(problem.clone().into(), self.line(problem, self.axes(problem).order)));
        }
        self.race(problem, Pruning::Forced)
    }

    pub(super) fn race(self, problem: &Problem, pruning: Pruning) -> Result<CountRoute<'a>> {
        let axes = self.axes(problem);
        if self.policy.engine == Engine::Packed {
            let plan = Plan::packed(problem, axes.are_by_columns()).ok_or_else(Engine::unfit_for_packing)?;
            let refusal = self.planes_refusal(&plan);
            return Ok(self.planned(plan, refusal));
        }
        let line = self.line(problem, axes.order);
        if self.policy.engine == Engine::Plain {
            return Ok(CountRoute::Sweep(problem.clone().into(), line));
        }
        let other_line = std::cell::OnceCell::new();
        let mut race = Race::new(self, problem, &line);
        let end = race.sweep(race.effort(costs::LINE_INCIDENCE) + FIRST_EFFORT, GROWN).and_then(|()| {
            race.other_line = axes.crosswise().map(|order| other_line.get_or_init(|| self.line(problem, order)));
            race.run(pruning)
        });
        match end {
            Ok(route) | Err(End::Chosen(route)) => Ok(route),
            Err(End::Failed(error)) => Err(error),
        }
    }

    pub(super) fn axes(self, problem: &Problem) -> Axes {
        Axes::of(problem, self.policy.takes_other_steps)
    }

    fn line(self, problem: &Problem, order: [usize; 3]) -> Line {
        Line::new(problem, order, self.policy.takes_other_steps)
    }

    fn planned(self, plan: Plan, refusal: Option<Error>) -> CountRoute<'a> {
        let plan = Plan { meets: !self.policy.takes_other_steps, ..plan }.into();
        match refusal {
            Some(refusal) => CountRoute::Refused(plan, refusal),
            None => CountRoute::Plan(plan),
        }
    }
}

impl<'r, 'a: 'r> Race<'r, 'a> {
    fn new(chooser: Chooser<'a>, problem: &'r Problem, line: &'r Line) -> Self {
        let plain = Some(PlainSweep::along(line, problem, chooser.policy.modulus, chooser.work));
        Self { chooser, problem, line, other_line: None, plain, trust: 1.0, limbs: 0.0, flat_bias: None }
    }

    fn run(mut self, pruning: Pruning) -> Stage<'a, CountRoute<'a>> {
        let mut determinant = self.determinant();
        if let Some(matrix) = determinant.take_if(|matrix| matrix.cost() < self.effort(costs::TREE_INCIDENCE)) {
            return Ok(CountRoute::Determinant(matrix.into()));
        }
        let mut best = self.first_line()?;
        let packed = self.packed(&best);
        let rival_cost = packed.as_ref().unwrap_or(&best).estimate.cost;
        if let Some(matrix) = determinant.filter(|matrix| matrix.cost() < rival_cost) {
            return Ok(CountRoute::Determinant(matrix.into()));
        }
        if let Some(packed) = packed {
            // Limits on copies can leave the packed table nearly empty.
            self.sweep(rival_cost / STAKES, GROWN)?;
            best = packed;
            self.plain = None;
        } else {
            self.sweep(self.effort(costs::TREE_INCIDENCE).min(rival_cost / STAKES), GROWN)?;
            self.improve_line(&mut best)?;
        }
        self.search_trees(&mut best)?;
        if pruning == Pruning::Probing
            && let Some(pruned) = self.prune_deeply(&best)?
        {
            let chooser = self.chooser;
            drop((best, self));
            return Ok(chooser.regions(&pruned, Pruning::Forced)?);
        }
        self.judge(best)
    }

    fn determinant(&self) -> Option<Kasteleyn> {
        let policy = self.chooser.policy;
        if !policy.is_auto() || policy.is_reversible {
            return None;
        }
        Kasteleyn::new(self.problem, Axes::of(self.problem, false).are_by_columns() != policy.takes_other_steps)
    }

    /// The plan of the first line. A chain with a very long count is cut into pieces instead.
    fn first_line(&mut self) -> Stage<'a, Plan> {
        self.check_room(PLAN_SHARE)?;
        let plan = self.line.plan(self.problem, Anchor::First);
        if self.chooser.policy.modulus.is_none() {
            self.limbs = plan::count_bits(self.problem) / 64.0;
        }
        if plan::is_long(self.limbs, &plan) {
            return Err(End::Chosen(self.chooser.planned(plan::in_pieces(&plan.problem, self.limbs), None)));
        }
        Ok(plan)
    }

    /// The problem after deep pruning, if that is affordable and drops enough to plan anew.
    fn prune_deeply(&mut self, best: &Plan) -> Stage<'a, Option<Problem>> {
        let effort = self.effort(costs::DEEP_INCIDENCE);
        if best.as_packed().is_some() || STAKES * effort >= self.likely_cost(best).min(MOST_DEEP_STAKES) {
            return Ok(None);
        }
        self.keep_up(effort / STAKES)?;
        let pruned = self.problem.pruned(Pruning::Deep, self.chooser.work)?;
        let pruned = pruned.ok_or(End::Chosen(CountRoute::Zero(Proof::Forced)))?;
        let dropped = 1.0 - pruned.placements.len() as f64 / self.problem.placements.len() as f64;
        Ok((dropped > WORTHWHILE_PRUNING).then_some(pruned))
    }

    /// The nanoseconds of something that takes so many for each cell of each placement.
    fn effort(&self, per_incidence: f64) -> f64 {
        per_incidence * self.problem.placements.total() as f64
    }

    /// The estimated cost of a plan, as the plain sweep corrects it. Only a plain line is known to
    /// fall so far short of its estimate, so joins get half the correction.
    fn likely_cost(&self, plan: &Plan) -> f64 {
        let is_slender = plan.estimate.frontier * FOLD_SLENDERNESS <= plan.problem.items.len();
        let power = if plan.as_packed().is_some() {
            1.0
        } else if plan.is_one_sweep() || (plan.has_no_tree() && is_slender) {
            self.trust
        } else {
            self.trust.midpoint(1.0)
        };
        plan.estimate.cost * libm::pow(plan.estimate.states.max(1.0), power - 1.0)
    }

    /// Puts `other` in the place of `best` if it is clearly cheaper, and tells whether it did.
    fn keep_cheaper(&self, best: &mut Plan, other: Plan) -> bool {
        let is_cheaper = self.likely_cost(&other) < CLEAR_GAIN * self.likely_cost(best);
        if is_cheaper {
            *best = other;
        }
        is_cheaper
    }

    /// Planning does not look at the budget or the clock as it goes. So they are checked first, with
    /// room for a share of what the problem is charged.
    fn check_room(&self, share: f64) -> Result<()> {
        self.chooser.work.advance(0.0)?;
        self.chooser.work.budget.check_process((share * Problem::bytes(&self.problem.placements) as f64) as u64)
    }
}
