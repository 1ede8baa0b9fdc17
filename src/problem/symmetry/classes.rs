//! Sorts symmetries into classes whose members leave equally many covers unchanged.
//!
//! Conjugate symmetries do, and so do two that are powers of each other.

use super::{PROBE, Products, SYMMETRY_BYTES};
use crate::error::Result;
use crate::grid::{Probe, Symmetry};
use crate::rule::Puzzle;
use crate::work::Work;
use hashbrown::HashMap;
use num_integer::Integer;

pub struct Class {
    pub member: Symmetry,
    pub size: u64,
}

impl Puzzle<'_> {
    /// The classes of a whole `group`, in the order of their first members.
    pub fn classes(&self, group: &[Symmetry], work: &Work) -> Result<Vec<Class>> {
        let _lease = work.budget.lease(SYMMETRY_BYTES * group.len() as u64)?;
        let conjugations = self.generators(group, work)?.into_iter().map(|by| self.conjugation(group, by, work));
        let conjugations = conjugations.collect::<Result<Vec<_>>>()?;
        let indices = self.indices_after(PROBE, group);
        let (mut classes, mut is_sorted) = (Vec::new(), vec![false; group.len()]);
        for (index, &member) in group.iter().enumerate() {
            if is_sorted[index] {
                continue;
            }
            let mut pending = Vec::from_iter(self.like_powers(member).iter().map(|power| indices[power]));
            let mut size = 0;
            while let Some(next) = pending.pop() {
                if !std::mem::replace(&mut is_sorted[next], true) {
                    size += 1;
                    pending.extend(conjugations.iter().map(|conjugates| conjugates[next]));
                }
            }
            classes.push(Class { member, size });
            work.advance(0.0)?;
        }
        Ok(classes)
    }

    fn generators(&self, group: &[Symmetry], work: &Work) -> Result<Vec<Symmetry>> {
        let mut products = Products::new();
        for &symmetry in group {
            if !products.contains(symmetry, self) {
                products.add(symmetry, self, work)?;
            }
        }
        Ok(products.generators)
    }

    /// The index of each symmetry, by where it takes `probe`.
    fn indices_after(&self, probe: Probe, group: &[Symmetry]) -> HashMap<Probe, usize> {
        group.iter().map(|&symmetry| self.moved_probe(probe, symmetry)).zip(0..).collect()
    }

    /// For each symmetry g, the index of the g' for which "g, then `by`" is "`by`, then g'".
    fn conjugation(&self, group: &[Symmetry], by: Symmetry, work: &Work) -> Result<Vec<usize>> {
        work.advance(0.0)?;
        let indices = self.indices_after(self.moved_probe(PROBE, by), group);
        let conjugate = |&symmetry: &Symmetry| indices[&self.moved_probe(self.moved_probe(PROBE, symmetry), by)];
        Ok(group.iter().map(conjugate).collect())
    }

    /// The powers of `symmetry` of which it is a power in turn.
    fn like_powers(&self, symmetry: Symmetry) -> Vec<Probe> {
        let next = |&power: &Probe| Some(self.moved_probe(power, symmetry)).filter(|&next| next != PROBE);
        let powers = Vec::from_iter(std::iter::successors(Some(PROBE), next));
        let order = powers.len();
        (0..order).filter(|exponent| exponent.gcd(&order) == 1).map(|exponent| powers[exponent]).collect()
    }
}
