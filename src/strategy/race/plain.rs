//! The plain sweep's side of the race.

use super::{FAIR_POWER, GROWN, LARGE, Race, STAKES};
use crate::engine::plain::PlainSweep;
use crate::error::{Error, Result};
use crate::number::Counts;
use crate::plan::{Anchor, Plan};
use crate::problem::Proof;
use crate::strategy::describe::fingerprint;
use crate::strategy::{Engine, Finished, Method, Purpose, Strategy};

/// Below this trust, the plain sweep keeps up with the planner, for up to so many nanoseconds at a time.
const DOUBTFUL: f64 = 0.6;
const MOST_KEEPING_UP: f64 = 1e8;
/// The nanoseconds that the plain sweep gets before its pace is judged.
const HEAD_START: f64 = 5e6;
/// A sweep is clearly ahead of another if it has come this many times as far.
const CLEAR_LEAD: f64 = 1.2;

impl<'r, 'a: 'r> Race<'r, 'a> {
    /// Lets the plain sweep go on until it has had `effort` in all, or has `most_states`. A long one
    /// also stops once it falls behind the pace that would finish in that time.
    pub(super) fn sweep(&mut self, effort: f64, most_states: usize) -> Result<Option<Strategy<'a>>> {
        let Some(plain) = &mut self.plain else { return Ok(None) };
        let head_start = (effort / STAKES).max(HEAD_START);
        let keeps_pace = |it: &PlainSweep| it.spent < effort.min(head_start + effort * it.progress());
        let counts = match plain.run(self.chooser.work, |it| keeps_pace(it) && it.peak < most_states) {
            Err(Error::Memory { .. })
                if self.chooser.engine != Engine::Plain && !self.chooser.purpose.is_portable() =>
            {
                self.plain = None;
                return Ok(None);
            }
            counts => counts?,
        };
        let cost = plain.spent;
        Ok(counts.map(|counts| self.finished(counts, cost)))
    }

    /// Where the estimates have proved far too high, the plain sweep may be nearly done, whatever its
    /// states. So it gets as much more `effort` as the planner is about to take.
    pub(super) fn keep_up(&mut self, effort: f64) -> Result<Option<Strategy<'a>>> {
        let Some(plain) = self.plain.as_ref().filter(|_| self.trust < DOUBTFUL) else { return Ok(None) };
        let strategy = self.sweep(plain.spent + effort.min(MOST_KEEPING_UP), LARGE)?;
        self.measure_trust();
        Ok(strategy)
    }

    /// Estimates are blind to limits on copies, and misjudge long tiles. So the other direction gets a
    /// plain sweep of like effort, and a clear lead settles the matter. On a ragged board the first
    /// lines say too little for that.
    pub(super) fn try_other_line(&mut self, best: &mut Plan) -> Result<Option<Strategy<'a>>> {
        let is_telling = !self.problem.quota.is_empty() || self.problem.fills_its_bounds();
        let (Some(line), Some(first), true) = (self.other_line, &self.plain, is_telling) else {
            return Ok(None);
        };
        let plain = Some(PlainSweep::along(line, self.problem, self.chooser.modulus, self.chooser.work));
        let mut other = Race { line, other_line: None, plain, ..*self };
        let strategy = other.sweep(2.0 * first.spent, first.peak.max(GROWN))?;
        let lead = other.plain.as_ref().map_or(0.0, |second| second.progress() / first.progress());
        if strategy.is_some() {
            return Ok(strategy);
        }
        // An estimate can be far too high in one direction and right in the other, so each has its own trust.
        other.measure_trust();
        let plan = line.plan(self.problem, Anchor::First);
        if lead > 2.0 * CLEAR_LEAD {
            (*best, *self) = (plan, other);
        } else if lead * CLEAR_LEAD < 1.0 || other.likely_cost(&plan) > 2.0 * self.likely_cost(best) {
            self.other_line = None;
        }
        Ok(None)
    }

    fn finished(&self, counts: Counts, cost: f64) -> Strategy<'a> {
        match (self.chooser.purpose, self.chooser.engine) {
            (Purpose::List, _) if counts.is_zero() => Strategy::Zero(Proof::Search),
            (Purpose::List, _) | (_, Engine::Hashed) => {
                self.chooser.planned(self.line.plan(self.problem, Anchor::First), None)
            }
            _ => {
                let mut order =
                    Vec::from_iter(self.line.ranks.iter().zip(self.problem.items.iter().map(|item| item.place)));
                order.sort_unstable();
                // One item has no order to vary, and is settled by listing its placements.
                let is_reversed = order.len() < 2 && self.chooser.is_check();
                Strategy::Finished(Finished {
                    counts,
                    method: Method::Plain,
                    steps: fingerprint(&(order, is_reversed)),
                    cost,
                })
            }
        }
    }

    pub(super) fn measure_trust(&mut self) {
        if let Some(plain) = &self.plain {
            let estimated = self.line.estimated_states(self.problem, plain.position()).max(2.0);
            self.trust = (libm::log(4.0 * plain.peak as f64) / libm::log(estimated) / FAIR_POWER).min(1.0);
        }
    }
}
