//! A digest of all that the values of a job's units depend on.

use super::digest::Digester;
use crate::counter::Counter;
use crate::error::{Error, Result};
use crate::route::{Options, Subject};
use crate::rule::Tally;
use hashbrown::HashSet;
use std::hash::Hash;

impl Counter {
    /// `owners` has the part of each unit.
    pub(super) fn problem_digest(&self, subjects: &[Subject], owners: &[usize]) -> Result<String> {
        let mut digester = Digester::default();
        // Each field is named, so that a new one does not compile until it is dealt with here.
        let Options {
            rules,
            modulus,
            engine,
            distinct,
            verify: _,
            unique: _,
            ways: _,
            seed: _,
            time_limit: _,
            small: _,
        } = &self.options;
        (env!("CARGO_PKG_VERSION"), rules, modulus, engine, distinct, subjects).hash(&mut digester);
        owners.iter().for_each(|owner| owner.hash(&mut digester));

        // A name or a file means what it does on the board, so that is taken in too.
        let mut seen = HashSet::new();
        for &subject in subjects {
            let counter = self.for_subject(subject)?;
            let rules = &counter.options.rules;
            let sides = match subject.sides() {
                Some(sides) if rules.tiles.depends_on_board() && rules.has_tally() => sides,
                Some(sides) => sides.iter().map(|_| 1).collect(),
                None => continue,
            };
            if matches!(subject, Subject::Kit(_) | Subject::Case(_)) || seen.insert(sides.clone()) {
                let tiles = match rules.tiles_for(&sides, &self.budget) {
                    Err(error @ Error::Memory { .. }) => return Err(error),
                    // With any other fault the subject gets no count, on any machine.
                    tiles => tiles.ok(),
                };
                let tallied = tiles.as_ref().zip(rules.get()).and_then(|(tiles, Tally(by))| tiles.select(by).ok());
                (tiles, tallied).hash(&mut digester);
            }
        }
        Ok(digester.into_hex())
    }
}
