//! The plain sweep's side of the race.

use super::{End, FAIR_POWER, GROWN, LARGE, Race, STAKES, Stage};
use crate::engine::plain::PlainSweep;
use crate::number::Counts;
use crate::plan::{Anchor, Plan};
use crate::problem::Proof;
use crate::route::count::describe::steps_along;
use crate::route::count::{CountRoute, Finished};
use crate::route::{Engine, Method};

/// Below this trust, the plain sweep keeps up with the planner, for up to so many nanoseconds at a time.
const DOUBTFUL: f64 = 0.6;
const MOST_KEEPING_UP: f64 = 1e8;
/// The nanoseconds that the plain sweep gets before its pace is judged.
const HEAD_START: f64 = 5e6;
/// A sweep is clearly ahead of another if it has come this many times as far.
const CLEAR_LEAD: f64 = 1.2;

impl<'r, 'a: 'r> Race<'r, 'a> {
    /// Lets the plain sweep go on until it has had `effort` in all, or has `most_states`. A long one
    /// also stops once it falls behind the pace that would finish in that time. If it finishes, it wins.
    pub(super) fn sweep(&mut self, effort: f64, most_states: usize) -> Stage<'a> {
        let Some(plain) = &mut self.plain else { return Ok(()) };
        let head_start = (effort / STAKES).max(HEAD_START);
        let keeps_pace = |it: &PlainSweep| it.spent < effort.min(head_start + effort * it.progress());
        let outcome = plain.run(self.chooser.work, |it| keeps_pace(it) && it.peak < most_states);
        let cost = plain.spent;
        match self.chooser.policy.if_it_fits(outcome)? {
            Some(Some(counts)) => return Err(End::Chosen(self.finished(counts, cost))),
            Some(None) => {}
            None => self.plain = None,
        }
        Ok(())
    }

    /// Where the estimates have proved far too high, the plain sweep may be nearly done, whatever its
    /// states. So it gets as much more `effort` as the planner is about to take.
    pub(super) fn keep_up(&mut self, effort: f64) -> Stage<'a> {
        if let Some(plain) = self.plain.as_ref().filter(|_| self.trust < DOUBTFUL) {
            self.sweep(plain.spent + effort.min(MOST_KEEPING_UP), LARGE)?;
            self.measure_trust();
        }
        Ok(())
    }

    /// Estimates are blind to limits on copies, and misjudge long tiles. So the other direction gets a
    /// plain sweep of like effort, and a clear lead settles the matter. On a ragged board the first
    /// lines say too little for that.
    pub(super) fn try_other_line(&mut self, best: &mut Plan) -> Stage<'a> {
        let is_telling = !self.problem.quota.is_empty() || self.problem.fills_its_bounds();
        let (Some(line), Some(first), true) = (self.other_line, &self.plain, is_telling) else { return Ok(()) };
        let mut other =
            Race { limbs: self.limbs, flat_bias: self.flat_bias, ..Race::new(self.chooser, self.problem, line) };
        other.sweep(2.0 * first.spent, first.peak.max(GROWN))?;
        let lead = other.plain.as_ref().map_or(0.0, |second| second.progress() / first.progress());
        // An estimate can be far too high in one direction and right in the other, so each has its own trust.
        other.trust = self.trust;
        other.measure_trust();
        let plan = line.plan(self.problem, Anchor::First);
        if lead > 2.0 * CLEAR_LEAD {
            *best = plan;
            *self = other;
        } else if lead * CLEAR_LEAD < 1.0 || other.likely_cost(&plan) > 2.0 * self.likely_cost(best) {
            self.other_line = None;
        }
        Ok(())
    }

    fn finished(&self, counts: Counts, cost: f64) -> CountRoute<'a> {
        let policy = self.chooser.policy;
        if policy.is_reversible && counts.is_zero() {
            CountRoute::Zero(Proof::Search)
        } else if policy.is_reversible || policy.engine == Engine::Hashed {
            self.chooser.planned(self.line.plan(self.problem, Anchor::First), None)
        } else {
            let steps = steps_along(self.line, self.problem, policy.takes_other_steps);
            CountRoute::Finished(Finished { counts, method: Method::Plain, steps, cost })
        }
    }

    pub(super) fn measure_trust(&mut self) {
        if let Some(plain) = &self.plain {
            let estimated = self.line.estimated_states(self.problem, plain.position()).max(2.0);
            self.trust = (libm::log(4.0 * plain.peak as f64) / libm::log(estimated) / FAIR_POWER).min(1.0);
        }
    }
}
