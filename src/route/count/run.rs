//! Runs the route of a count.

use super::{CountRoute, Term};
use crate::engine::count_plan;
use crate::engine::plain::PlainSweep;
use crate::error::Result;
use crate::grid::Symmetry;
use crate::number::{Counts, Modulus, product};
use crate::reference;
use crate::route::{Method, Taken};
use crate::rule::Puzzle;
use crate::work::Work;
use std::ops::ControlFlow::Continue;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Routes cheaper than this many nanoseconds run side by side; dearer ones take turns.
const LIGHT_COST: f64 = 2e7;
/// The reference's moves between two looks at the clock.
const MOVES_PER_CHECK: u64 = 1 << 12;

impl CountRoute<'_> {
    pub fn run(&self, modulus: Modulus, work: &Work) -> Result<Taken<Counts>> {
        match (self.attempt(modulus, work), self) {
            (Err(error), Self::OrFiner(first, slice)) => {
                Ok(slice.recover(error, modulus, work)?.after([first.method()]))
            }
            (taken, _) => taken,
        }
    }

    /// Whether it gains nothing from having all threads to itself.
    pub(super) fn is_light(&self) -> bool {
        self.is_piece_graph() || self.cost() < LIGHT_COST
    }

    pub(super) fn is_piece_graph(&self) -> bool {
        matches!(self, Self::OrFiner(first, _) if matches!(**first, Self::PieceGraph(_)))
    }

    /// Runs it with no fallback of its own.
    fn attempt(&self, modulus: Modulus, work: &Work) -> Result<Taken<Counts>> {
        let counts = match self {
            Self::Product { factors, .. } => return run_product(factors, modulus, work),
            Self::Sum { terms, divisor } => return run_sum(terms, *divisor, modulus, work),
            Self::OrFiner(first, _) => return first.run(modulus, work),
            Self::Refused(_, refusal) => return Err(refusal.clone()),
            Self::Zero(_) => Counts::default(),
            Self::Finished(finished) => finished.counts.clone(),
            Self::Plan(plan) => count_plan(plan, modulus, work)?,
            Self::Sweep(problem, line) => {
                PlainSweep::along(line, problem, modulus, work).run(work, |_| true)?.expect("nothing stops the sweep")
            }
            Self::PieceGraph(slice) => slice.count(work)?,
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
            Self::Reference(puzzle, symmetries) => run_reference(puzzle, symmetries, work)?,
        };
        Ok(Taken::by(self.method(), counts.reduced(modulus)))
    }
}

fn run_product(factors: &[CountRoute], modulus: Modulus, work: &Work) -> Result<Taken<Counts>> {
    if let [only] = factors {
        return only.run(modulus, work);
    }
    // Limits and tallies tie a board into one region, so these are plain counts.
    let taken = run_all(&Vec::from_iter(factors), modulus, work, Counts::is_zero)?;
    Ok(taken.map(|counts| product(&Vec::from_iter(counts.iter().map(Counts::total)), modulus).into()))
}

fn run_sum(terms: &[Term], divisor: u64, modulus: Modulus, work: &Work) -> Result<Taken<Counts>> {
    let routes = Vec::from_iter(terms.iter().map(|term| &term.route));
    work.expect(routes.iter().filter(|route| route.is_piece_graph()).map(|graph| graph.cost()).sum());
    // A mean needs a division, which a composite modulus does not allow.
    let taken = run_all(&routes, modulus.filter(|_| divisor == 1), work, |_| false)?;
    Ok(taken.map(|counts| {
        let weighted = counts.into_iter().zip(terms).map(|(counts, term)| counts.map(|ways| ways * term.weight));
        weighted.fold(Counts::default(), Counts::plus).map(|ways| ways / divisor).reduced(modulus)
    }))
}

fn run_reference(puzzle: &Puzzle, symmetries: &[Symmetry], work: &Work) -> Result<Counts> {
    let (mut moves, mut interruption) = (0u64, None);
    let go_on = || {
        moves += 1;
        if moves.is_multiple_of(MOVES_PER_CHECK) {
            interruption = work.advance(0.0).err();
        }
        interruption.is_none()
    };
    let counts = reference::counts(puzzle, symmetries, go_on);
    counts.ok_or_else(|| interruption.expect("nothing else stops the search"))
}

/// Runs `routes`, the cheap ones first, and gives their counts in order. One that `settles` the matter comes alone.
fn run_all(
    routes: &[&CountRoute],
    modulus: Modulus,
    work: &Work,
    settles: fn(&Counts) -> bool,
) -> Result<Taken<Vec<Counts>>> {
    let mut results = run_light_ones(routes, modulus, work)?;
    let is_settling = |result: &Option<Taken<Counts>>| result.as_ref().is_some_and(|taken| settles(&taken.answer));
    let mut settling = results.iter().position(is_settling);
    let mut rest = Vec::from_iter((0..routes.len()).filter(|&index| results[index].is_none()));
    rest.sort_by(|&a, &b| routes[a].cost().total_cmp(&routes[b].cost()));
    for index in rest {
        if settling.is_none() {
            results[index] = Some(routes[index].run(modulus, work)?);
            settling = is_settling(&results[index]).then_some(index);
        }
    }
    if let Some(taken) = settling.and_then(|index| results[index].take()) {
        return Ok(taken.map(|counts| vec![counts]));
    }
    let results = Vec::from_iter(results.into_iter().flatten());
    let method = CountRoute::dearest(routes).map_or(Method::Pruning, |index| results[index].method);
    let abandoned = Vec::from_iter(results.iter().flat_map(|taken| &taken.abandoned).copied());
    Ok(Taken::by(method, results.into_iter().map(|taken| taken.answer).collect()).after(abandoned))
}

/// Runs the light routes side by side. What does not fit beside others may fit alone, so it is left out too.
fn run_light_ones(routes: &[&CountRoute], modulus: Modulus, work: &Work) -> Result<Vec<Option<Taken<Counts>>>> {
    let is_shared = routes.iter().filter(|route| !matches!(route, CountRoute::Finished(_))).count() > 1;
    let is_crowded = AtomicBool::new(false);
    work.pool.map(is_shared, routes.iter(), |route| {
        if !is_shared || !route.is_light() || is_crowded.load(Relaxed) {
            return Ok(None);
        }
        match route.attempt(modulus, work) {
            Err(error) if error.is_shortage() => {
                is_crowded.store(true, Relaxed);
                Ok(None)
            }
            taken => taken.map(Some),
        }
    })
}
