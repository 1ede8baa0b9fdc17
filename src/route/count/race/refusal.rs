//! Refuses what cannot fit: at once where that is known, and on an estimate only by a wide margin.

use super::{FAIR_POWER, LARGE, Race, Stage};
use crate::engine::{Tuning, packed};
use crate::error::Error;
use crate::plan::Plan;
use crate::route::{Chooser, CountRoute};

/// The bytes that a part of a count may hope for.
const LARGEST_MACHINE: f64 = 1e12;
/// The least that a state takes: a key and one limb.
pub const STATE_BYTES: f64 = 16.0;
/// By how much an estimate must miss the budget: a rough one, and one from the growth of tiles that fit 2×2.
pub const ROUGH_MARGIN: f64 = 1000.0;
pub const FLAT_MARGIN: f64 = 4.0;

impl Chooser<'_> {
    /// The refusal of a plan with a packed area that cannot fit, which is known exactly.
    pub(super) fn planes_refusal(self, plan: &Plan) -> Option<Error> {
        let needed = plan.packed_areas().map(|blocks| packed::least_bytes(blocks, Tuning::default())).max()?;
        (!self.work.budget.allows(needed)).then(|| self.work.budget.refusal(needed))
    }

    /// Whether a plan may be chosen, as far as its packed areas go.
    pub(super) fn planes_fit(self, plan: &Plan) -> bool {
        self.policy.is_portable || self.planes_refusal(plan).is_none()
    }

    /// Parts must be cut in the same way whatever this machine holds. One that does not fit says so when it runs.
    fn may_hold(self, bytes: f64) -> bool {
        if self.policy.is_for_parts { bytes < LARGEST_MACHINE } else { self.work.budget.allows(bytes as u64) }
    }
}

impl<'r, 'a: 'r> Race<'r, 'a> {
    /// The route of the best plan, which may be a refusal.
    pub(super) fn judge(mut self, mut best: Plan) -> Stage<'a, CountRoute<'a>> {
        let mut refusal = if self.chooser.policy.is_for_parts { None } else { self.chooser.planes_refusal(&best) };
        if refusal.is_none() && best.as_packed().is_none() {
            refusal = self.refusal_by_estimate(&best)?;
        }
        best.scale_estimate(self.likely_cost(&best) / best.estimate.cost);
        Ok(self.chooser.planned(best, refusal))
    }

    /// Refuses a plan that is hopeless by a wide margin, once the plain sweep has shown real growth.
    fn refusal_by_estimate(&mut self, plan: &Plan) -> Stage<'a, Option<Error>> {
        let chooser = self.chooser;
        let measured_bias = self.flat_bias.filter(|_| plan.has_no_tree());
        let margin = if measured_bias.is_some() { FLAT_MARGIN } else { ROUGH_MARGIN };
        let states = measured_bias.unwrap_or(1.0).min(1.0) * plan.estimate.states;
        let bytes = |trust: f64| libm::pow(states, trust) * STATE_BYTES;
        if chooser.may_hold(bytes(self.trust) / margin) {
            return Ok(None);
        }
        self.sweep(f64::INFINITY, LARGE)?;
        self.measure_trust();
        let is_borne_out = measured_bias.is_some() && self.trust == 1.0;
        let needed = bytes(if is_borne_out { 1.0 } else { self.trust * FAIR_POWER });
        let is_hopeless = self.plain.is_some() && !chooser.may_hold(needed / margin);
        Ok(is_hopeless.then(|| chooser.work.budget.refusal(needed as u64)))
    }
}
