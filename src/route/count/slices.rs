//! Chooses for puzzles of many pieces, which are counted in slices.
//!
//! A slice holds one piece to one placement. Of the placements that the puzzle's symmetries map onto
//! each other, one stands for all. A slice that does not fit the budget is sliced again by another piece.

use super::describe::fingerprint;
use super::race::ROUGH_MARGIN;
use super::{CountRoute, Term};
use crate::costs;
use crate::engine::pieces::{self, Moves};
use crate::error::{Error, Result};
use crate::number::{Counts, Modulus};
use crate::plan::{Anchor, Line};
use crate::problem::{NONE, Permutation, Pieces, Problem, Proof, Pruning};
use crate::route::{Chooser, Method, Taken};
use crate::work::{Lease, Work};
use std::sync::Arc;

/// Puzzles of fewer pieces are quick without slices.
const FEWEST_PIECES: usize = 9;
/// A second route keeps to the hashed table with fewer than these, as that shares less with the first.
const FEWEST_CHECKED_PIECES: usize = 14;
/// The most pieces that a slice holds. A puzzle that needs more would never finish.
const MOST_HELD: usize = 3;
/// A piece graph of fewer nanoseconds is not sliced, since its slices would repeat each other's frontiers.
const LEAST_SLICED_COST: f64 = 5e7;
/// With slices dearer than this, the planner judges the puzzle, and is likely to refuse it.
const MOST_SLICE_COST: f64 = 1e13;
/// Frontiers are shared by many sets of pieces if there are fewer than this many, to the power of the pieces.
const FRONTIERS_PER_PIECE: f64 = 7.0;
/// The finer slices that are planned at once, where memory is short.
const PLANNED_AT_ONCE: usize = 8;

/// What all slices of a puzzle share.
struct Slicer<'a> {
    chooser: Chooser<'a>,
    problem: Problem,
    pieces: Pieces,
    /// Present if the piece graph is to count the slices.
    moves: Option<Moves>,
    /// The estimated states at the widest cut of the whole puzzle, were its pieces free to repeat.
    frontiers: f64,
    line: Line,
    _lease: Lease<'a>,
}

/// The covers that have the placements `held`.
pub struct Slice<'a> {
    slicer: Arc<Slicer<'a>>,
    held: Vec<u32>,
    lease: Lease<'a>,
}

impl<'a> Chooser<'a> {
    /// Chooses for a problem that may have `pieces`. `symmetries` is asked only if they are of use.
    pub(super) fn sliced(
        self,
        problem: &Problem,
        pieces: Option<Pieces>,
        symmetries: impl FnOnce() -> Result<Vec<Permutation>>,
    ) -> Result<CountRoute<'a>> {
        let fewest = if self.policy.takes_other_steps { FEWEST_CHECKED_PIECES } else { FEWEST_PIECES };
        let may_slice = self.policy.is_auto() && !self.policy.is_reversible;
        let Some(pieces) = pieces.filter(|pieces| may_slice && pieces.count >= fewest) else {
            return self.problem(problem);
        };
        let slicer = Slicer::new(self, problem, pieces)?;
        if slicer.cost(1) > MOST_SLICE_COST {
            return self.problem(problem);
        }
        let is_graph = slicer.moves.is_some();
        let whole = Slice { slicer: slicer.into(), held: Vec::new(), lease: self.work.budget.empty_lease() };
        if is_graph && whole.cost() < LEAST_SLICED_COST {
            return whole.route();
        }
        let group = if self.policy.uses_symmetry { symmetries()? } else { Vec::new() };
        if !is_graph && group.len() < 2 && !self.policy.is_for_parts {
            return whole.route();
        }
        let group = Vec::from_iter(&group);
        whole.sum(&whole.orbits(&group), &group)
    }
}

impl<'a> Slicer<'a> {
    fn new(chooser: Chooser<'a>, problem: &Problem, pieces: Pieces) -> Result<Self> {
        let lease = chooser.work.budget.lease(Problem::bytes(&problem.placements))?;
        let straight = Line::new(problem, chooser.axes(problem).order, false);
        let diagonals = problem.is_flat().then(|| Line::diagonals(problem)).into_iter().flatten();
        let lines = [straight].into_iter().chain(diagonals);
        let mut line = lines.min_by_key(|line| line.spread(problem)).expect("there is a straight line");
        if chooser.policy.takes_other_steps {
            line.ranks[..pieces.cells as usize].iter_mut().for_each(|rank| *rank = pieces.cells - 1 - *rank);
        }
        // An item that stands for a piece doubles the estimate.
        let piece_items = problem.item_count() - pieces.cells;
        let frontiers = line.estimated_states(problem, pieces.cells) / libm::exp2(piece_items.into());
        let mut slicer =
            Self { chooser, problem: problem.clone(), pieces, moves: None, frontiers, line, _lease: lease };
        if slicer.shares_frontiers() {
            slicer.moves = Moves::new(problem, &slicer.pieces, &slicer.line);
        }
        Ok(slicer)
    }

    fn shares_frontiers(&self) -> bool {
        self.frontiers < libm::pow(FRONTIERS_PER_PIECE, self.pieces.count as f64)
    }

    /// Whether it is a pure puzzle whose frontiers seldom recur, as in a thick box.
    fn is_thick(&self) -> bool {
        self.pieces.is_whole_rule && !self.shares_frontiers()
    }

    fn cost(&self, held: usize) -> f64 {
        let whole =
            costs::PUZZLE * libm::sqrt(self.frontiers) * libm::pow(costs::PUZZLE_PIECE, self.pieces.count as f64);
        whole / libm::pow(costs::HELD_PIECE, held as f64)
    }
}

impl<'a> Slice<'a> {
    fn route(self) -> Result<CountRoute<'a>> {
        let first = match self.slicer.moves {
            Some(_) => CountRoute::PieceGraph(self.holding(self.held.clone())),
            None => self.swept()?,
        };
        Ok(CountRoute::OrFiner(first.into(), self))
    }

    /// The slice of the same puzzle that has the placements `held`.
    fn holding(&self, held: Vec<u32>) -> Self {
        Self { slicer: self.slicer.clone(), held, lease: self.lease.sibling() }
    }

    /// The route that takes no notice of the pieces.
    fn swept(&self) -> Result<CountRoute<'a>> {
        let problem = self.slicer.problem.select(self.held.iter().copied().chain(self.open_placements()));
        self.lease.grow_by(Problem::bytes(&problem.placements) / 2)?;
        if !self.slicer.is_thick() || self.slicer.chooser.policy.takes_other_steps {
            return self.slicer.chooser.problem(&problem);
        }
        // There are hundreds of such slices, and a race for each would find the same line.
        let plan = |pruned: Problem| CountRoute::Plan(self.slicer.line.plan(&pruned, Anchor::First).into());
        Ok(problem.pruned(Pruning::Probing, self.slicer.chooser.work)?.map_or(CountRoute::Zero(Proof::Forced), plan))
    }

    fn holds(&self, piece: u32) -> bool {
        self.held.iter().any(|&held| self.slicer.pieces.laid[held as usize] == piece)
    }

    /// The placements that can lie beside the held ones.
    fn open_placements(&self) -> impl Iterator<Item = u32> {
        let Slicer { problem, pieces, .. } = &*self.slicer;
        let mut is_open = Vec::from_iter(pieces.laid.iter().map(|&piece| !self.holds(piece)));
        for &item in self.held.iter().flat_map(|&held| &problem.placements[held]) {
            problem.covering[item].iter().for_each(|&rival| is_open[rival as usize] = false);
        }
        (0..problem.placement_count()).filter(move |&placement| is_open[placement as usize])
    }

    /// For the free piece that has the fewest orbits under `group`: the first placement of each, and its size.
    fn orbits(&self, group: &[&Permutation]) -> Vec<(u32, u64)> {
        let Slicer { problem, pieces, line, .. } = &*self.slicer;
        let laid = |placement: u32| pieces.laid[placement as usize];
        // The sooner a sweep meets the held piece, the more that prunes.
        let lateness = |&placement: &u32| {
            let ranks = problem.placements[placement].iter().map(|&item| line.ranks[item as usize]);
            (ranks.sum::<u32>(), placement)
        };
        let mut by_piece = vec![Vec::new(); pieces.count];
        for placement in self.open_placements().filter(|&placement| laid(placement) != NONE) {
            // A mirror may swap two one-sided pieces, and is then of no use for either.
            let images = group.iter().map(|symmetry| symmetry.placements[placement as usize]);
            let mut orbit = Vec::from_iter(images.filter(|&image| laid(image) == laid(placement)).chain([placement]));
            orbit.sort_unstable_by_key(lateness);
            orbit.dedup();
            if orbit[0] == placement {
                by_piece[laid(placement) as usize].push((placement, orbit.len() as u64));
            }
        }
        let free = by_piece.into_iter().zip(0..).filter(|&(_, piece)| !self.holds(piece));
        free.map(|(orbits, _)| orbits).min_by_key(Vec::len).expect("a piece is free")
    }

    /// The slices that also hold a placement of `orbits`, each weighed by the orbit's size.
    fn sum(&self, orbits: &[(u32, u64)], group: &[&Permutation]) -> Result<CountRoute<'a>> {
        let slicer = &self.slicer;
        // Where sweeps have little to merge, a second piece costs nothing, and takes up what symmetry is left.
        let may_hold_two = self.held.is_empty() && slicer.is_thick();
        let terms = slicer.chooser.work.pool.map(slicer.moves.is_none(), orbits.iter(), |&(placement, size)| {
            let slice = self.holding([&self.held[..], &[placement]].concat());
            let kept =
                Vec::from_iter(group.iter().copied().filter(|it| it.placements[placement as usize] == placement));
            let route =
                if may_hold_two && kept.len() > 1 { slice.sum(&slice.orbits(&kept), &kept) } else { slice.route() };
            Ok(Term { weight: size, route: route? })
        })?;
        Ok(CountRoute::Sum { terms, divisor: 1 })
    }

    /// Counts on the piece graph.
    pub(super) fn count(&self, work: &Work) -> Result<Counts> {
        let moves = self.slicer.moves.as_ref().expect("the piece graph was chosen");
        let count = pieces::count(moves, &self.held, work)?;
        work.advance(self.cost())?;
        Ok(count.into())
    }

    /// Counts by other means, after the slice's own route has failed with `error`.
    pub(super) fn recover(&self, error: Error, modulus: Modulus, work: &Work) -> Result<Taken<Counts>> {
        match error {
            // A refusal that comes from an estimate misses the budget by more than slices could gain.
            Error::Memory { needed, budget }
                if self.held.len() < MOST_HELD && (needed as f64) < ROUGH_MARGIN * budget as f64 =>
            {
                let mut all = Taken::by(Method::Pruning, Counts::default());
                for orbits in self.orbits(&[]).chunks(PLANNED_AT_ONCE) {
                    let some = self.sum(orbits, &[])?.run(modulus, work)?;
                    all = some.after(all.abandoned).map(|counts| counts.plus(all.answer).reduced(modulus));
                }
                Ok(all)
            }
            Error::Limit(_) if self.slicer.moves.is_some() => self.swept()?.run(modulus, work),
            error => Err(error),
        }
    }

    /// The estimated nanoseconds. A plan's own estimate lets pieces repeat, and so can be far higher.
    pub(super) fn cost(&self) -> f64 {
        if self.slicer.pieces.is_whole_rule { self.slicer.cost(self.held.len()) } else { f64::INFINITY }
    }

    pub(super) fn frontier(&self) -> usize {
        self.slicer.moves.as_ref().map_or(0, Moves::reach)
    }

    pub(super) fn steps(&self) -> u64 {
        fingerprint(&(&self.slicer.line.ranks, &self.held))
    }
}
