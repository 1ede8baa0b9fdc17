//! What a route may do, and what it must.

use super::{Engine, Options};
use crate::error::{Error, Result};
use crate::number::Modulus;
use crate::problem::Pruning;

#[derive(Clone, Copy)]
pub struct Policy {
    pub engine: Engine,
    pub modulus: Modulus,
    /// Another seed makes a search try its choices in another order.
    pub seed: u64,
    /// How placements are dropped before anything is counted, if they are.
    pub pruning: Option<Pruning>,
    /// Whether an area or a colouring may settle that there is no cover.
    pub takes_proofs: bool,
    /// Whether a symmetry may save work, as when one half of a board serves twice.
    pub uses_symmetry: bool,
    /// Whether each choice between equal ways goes the other way: direction, order and step.
    pub takes_other_steps: bool,
    /// Whether the route must be the same on every machine, whatever its budget and threads.
    pub is_portable: bool,
    /// Whether it must be made of plans that can be walked backwards.
    pub is_reversible: bool,
    /// Whether it is to be cut into parts, which may run on larger machines than this one.
    pub is_for_parts: bool,
}

impl Policy {
    pub fn new(options: &Options) -> Self {
        Self {
            engine: options.engine,
            modulus: options.modulus,
            seed: options.seed.unwrap_or(0),
            pruning: Some(Pruning::Probing),
            takes_proofs: true,
            uses_symmetry: true,
            takes_other_steps: false,
            is_portable: false,
            is_reversible: false,
            is_for_parts: false,
        }
    }

    /// For a second route, which shares as little as it can with the first.
    pub fn independent(self) -> Self {
        let pruning = Some(Pruning::Forced);
        Self {
            engine: Engine::Auto,
            pruning,
            takes_proofs: false,
            uses_symmetry: false,
            takes_other_steps: true,
            ..self
        }
    }

    /// For listing covers, whose order follows from the plans.
    pub fn reversible(self) -> Self {
        Self { uses_symmetry: false, is_portable: true, is_reversible: true, ..self }
    }

    pub fn in_parts(self) -> Self {
        Self { is_portable: true, is_for_parts: true, ..self }
    }

    pub fn exact(self) -> Self {
        Self { modulus: None, ..self }
    }

    pub fn is_auto(self) -> bool {
        self.engine == Engine::Auto
    }

    /// Whether the board may be counted as it stands, with no problem and no plan.
    pub fn sweeps_boards(self) -> bool {
        !self.takes_other_steps && !self.is_reversible
    }

    /// The result of an attempt that the route can do without, or `None` if that does not fit the
    /// budget. A portable route must not depend on what fits, so it fails instead.
    pub fn if_it_fits<T>(self, attempt: Result<T>) -> Result<Option<T>> {
        match attempt {
            Err(Error::Memory { .. }) if !self.is_portable => Ok(None),
            attempt => attempt.map(Some),
        }
    }
}
