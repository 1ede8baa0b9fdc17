//! Makes the answers of a job from its parts, with no planning.

use super::error::PartError;
use super::part::{Outcome, Part, Run};
use crate::error::{Error, Excess, Result};
use crate::number::Counts;
use crate::query::Report;
use dashu_int::UBig;
use std::collections::{BTreeMap, BTreeSet};

const MOST_NAMED: usize = 100;

/// The report for each subject of the job. A repeated part counts once. An answer whose values fail
/// a check is an [`Error::Mismatch`], and one with a refused unit an [`Error::Limit`].
///
/// # Errors
/// A [`PartError`] if a part is missing, or does not belong with the others.
pub fn merge(parts: &[Part]) -> Result<Vec<Result<Report>>, PartError> {
    // The odd one out is the one with the fewer companions.
    let mut companions = BTreeMap::new();
    parts.iter().for_each(|part| *companions.entry(&part.fingerprint).or_insert(0) += 1);
    let usual = parts.iter().rev().max_by_key(|part| companions[&part.fingerprint]);
    let Part { job, fingerprint, .. } = usual.ok_or(PartError::Missing { missing: vec![1], of: 1 })?;
    let mut values = BTreeMap::<usize, &Outcome>::new();
    for (index, part) in parts.iter().enumerate() {
        if part.fingerprint != *fingerprint {
            return Err(PartError::Foreign(index));
        }
        for (&unit, outcome) in &part.values {
            match (values.get(&unit), outcome) {
                (Some(known @ Outcome::Counts(_)), Outcome::Counts(_)) if *known != outcome => {
                    return Err(PartError::Conflicting(index));
                }
                (Some(Outcome::Counts(_)), _) => {}
                _ => _ = values.insert(unit, outcome),
            }
        }
    }
    let present = BTreeSet::from_iter(parts.iter().map(Part::number));
    let missing = Vec::from_iter((1..=job.parts).filter(|number| !present.contains(number)).take(MOST_NAMED));
    if !missing.is_empty() {
        return Err(PartError::Missing { missing, of: job.parts });
    }
    let repeats = job.answers.iter().fold(0usize, |sum, run| sum.saturating_add(run.times.saturating_sub(1)));
    if repeats > values.len() {
        return Err(PartError::Altered);
    }
    let mut units = 0..;
    let report = |Run { method, recipe, .. }: &Run| {
        let own = Vec::from_iter(units.by_ref().take(recipe.units()).map(|unit| counts_of(values.get(&unit).copied())));
        let mut own = own.into_iter().collect::<Result<Vec<_>>>()?.into_iter();
        let counts = recipe.cook(&mut own).map_err(|cause| Error::Mismatch(cause.into()))?;
        Ok(Report::of(&counts.reduced(job.modulus), *method, job.modulus, job.by))
    };
    Ok(job.each_answer().map(report).collect())
}

fn counts_of(outcome: Option<&Outcome>) -> Result<Counts> {
    let unreadable = || Error::Mismatch("the parts do not hold all of its values".into());
    match outcome.ok_or_else(unreadable)? {
        Outcome::Counts(terms) => terms.iter().map(|term| term.parse::<UBig>().map_err(|_| unreadable())).collect(),
        Outcome::Refused(cause) => Err(Error::Limit(Excess::InPart(cause.clone()))),
    }
}
