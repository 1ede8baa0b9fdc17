//! Runs a strategy.

use super::Strategy;
use crate::engine::count_plan;
use crate::error::{Error, Result};
use crate::number::{Counts, Modulus, product};
use crate::reference;
use crate::work::Work;
use std::ops::ControlFlow::Continue;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Strategies cheaper than this many nanoseconds run side by side; dearer ones take turns.
const LIGHT_COST: f64 = 2e7;

impl Strategy<'_> {
    pub fn run(&self, modulus: Modulus, work: &Work) -> Result<Counts> {
        match (self.attempt(modulus, work), self) {
            (Err(error), Self::PieceGraph(slice) | Self::Slice(_, slice)) => slice.recover(error, modulus, work),
            (counts, _) => counts,
        }
    }

    /// Whether it gains nothing from having all threads to itself.
    pub(super) fn is_light(&self) -> bool {
        matches!(self, Self::PieceGraph(_)) || self.cost() < LIGHT_COST
    }

    fn attempt(&self, modulus: Modulus, work: &Work) -> Result<Counts> {
        let counts = match self {
            Self::Zero(_) => Counts::default(),
            Self::Finished(finished) => finished.counts.clone(),
            Self::Product { factors, .. } => match &factors[..] {
                [only] => only.run(modulus, work)?,
                // Limits and tallies tie a board into one region, so these are plain counts.
                _ => {
                    let counts = run_all(&Vec::from_iter(factors), modulus, work, Counts::is_zero)?;
                    product(&Vec::from_iter(counts.iter().map(Counts::total)), modulus).into()
                }
            },
            Self::Sum { terms, divisor } => {
                let strategies = Vec::from_iter(terms.iter().map(|(_, strategy)| strategy));
                let graphs = strategies.iter().filter(|it| matches!(it, Self::PieceGraph(_)));
                work.expect(graphs.map(|graph| graph.cost()).sum());
                let counts = run_all(&strategies, modulus.filter(|_| *divisor == 1), work, |_| false)?;
                let weighted =
                    counts.into_iter().zip(terms).map(|(counts, (weight, _))| counts.map(|ways| ways * weight));
                weighted.fold(Counts::default(), Counts::plus).map(|ways| ways / divisor)
            }
            Self::Plan(_, Some(refusal)) => return Err(refusal.clone()),
            Self::Plan(plan, None) => count_plan(plan, modulus, work)?,
            Self::PieceGraph(slice) => slice.count(work)?,
            Self::Slice(strategy, _) => strategy.run(modulus, work)?,
            Self::Determinant(matrix) => matrix.count(work)?.into(),
            Self::Strip(strip, rows) => {
                let mut last = Counts::default();
                strip.sweep(*rows, modulus, work, |_, counts| {
                    last = counts;
                    Continue(())
                })?;
                last
            }
            Self::Recurrence { strip, lengths, states, n } => {
                strip.prove(*lengths, *states, work)?.far_term(*n, modulus, work)?.into()
            }
            Self::Reference(puzzle, symmetries) => {
                let (mut moves, mut interruption) = (0u64, None);
                let go_on = || {
                    moves += 1;
                    if moves.is_multiple_of(1 << 14) {
                        interruption = work.advance(0.0).err();
                    }
                    interruption.is_none()
                };
                let counts = reference::counts(puzzle, symmetries, go_on);
                counts.ok_or_else(|| interruption.expect("nothing else stops the search"))?
            }
        };
        Ok(counts.reduced(modulus))
    }
}

/// Runs strategies, the cheap ones first. A result that `settles` the matter is returned alone.
fn run_all(
    strategies: &[&Strategy],
    modulus: Modulus,
    work: &Work,
    settles: fn(&Counts) -> bool,
) -> Result<Vec<Counts>> {
    let is_shared = strategies.iter().filter(|it| !matches!(it, Strategy::Finished(_))).count() > 1;
    let is_crowded = AtomicBool::new(false);
    let mut results = work.pool.map(is_shared, strategies.iter(), |strategy| {
        let has_company = is_shared && strategy.is_light() && !is_crowded.load(Relaxed);
        match has_company.then(|| strategy.attempt(modulus, work)) {
            // What does not fit beside others may fit alone.
            Some(Err(Error::Memory { .. } | Error::Limit(_))) => {
                is_crowded.store(true, Relaxed);
                Ok(None)
            }
            counts => counts.transpose(),
        }
    })?;
    let mut rest = Vec::from_iter((0..results.len()).filter(|&index| results[index].is_none()));
    rest.sort_by(|&a, &b| strategies[a].cost().total_cmp(&strategies[b].cost()));
    let mut settled = results.iter().flatten().find(|counts| settles(counts)).cloned();
    for index in rest {
        if settled.is_none() {
            settled =
                Some(&*results[index].insert(strategies[index].run(modulus, work)?)).filter(|it| settles(it)).cloned();
        }
    }
    Ok(settled.map_or_else(|| results.into_iter().flatten().collect(), |counts| vec![counts]))
}
