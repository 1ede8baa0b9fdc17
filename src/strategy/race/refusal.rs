//! Refuses what cannot fit: at once where that is known, and on an estimate only by a wide margin.

use super::{FAIR_POWER, LARGE, Race};
use crate::engine::{Tuning, packed};
use crate::error::{Error, Result};
use crate::plan::Plan;
use crate::strategy::{Chooser, Purpose, Strategy};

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
}

impl<'r, 'a: 'r> Race<'r, 'a> {
    /// Refuses a plan that is hopeless by a wide margin, once the plain sweep has shown real growth.
    pub(super) fn judge(mut self, mut best: Plan, flat_states: Option<f64>) -> Result<Strategy<'a>> {
        let (chooser, budget) = (self.chooser, self.chooser.work.budget);
        let (bias, margin) = flat_states
            .filter(|_| best.nodes.len() <= 3)
            .map_or((1.0, ROUGH_MARGIN), |bias| (bias.min(1.0), FLAT_MARGIN));
        let bytes = |trust: f64| libm::pow(bias * best.estimate.states, trust) * STATE_BYTES;
        // Parts must be cut in the same way whatever this machine holds. One that does not fit says so when it runs.
        let is_split = chooser.purpose == Purpose::Split;
        let fits = |bytes: f64| if is_split { bytes < LARGEST_MACHINE } else { budget.allows(bytes as u64) };
        let is_hopeless = |trust: f64| !fits(bytes(trust) / margin);
        let mut refusal = chooser.planes_refusal(&best).filter(|_| !is_split);
        if refusal.is_none() && best.as_packed().is_none() && is_hopeless(self.trust) {
            if let Some(strategy) = self.sweep(f64::INFINITY, LARGE)? {
                return Ok(strategy);
            }
            self.measure_trust();
            let trust = if margin == FLAT_MARGIN && self.trust == 1.0 { 1.0 } else { self.trust * FAIR_POWER };
            refusal = (self.plain.is_some() && is_hopeless(trust)).then(|| budget.refusal(bytes(trust) as u64));
        }
        best.scale_estimate(self.likely_cost(&best) / best.estimate.cost);
        Ok(chooser.planned(best, refusal))
    }
}
