//! Chooses the route of a count.
//!
//! ```text
//! quick sweep → area → plain sweep of the board → colouring → problem
//!     → symmetries → slices → pruning → regions → for each, a race
//! ```
//!
//! Each stage costs about as much as all before it, so an easy board never waits for a hard one's tools.

use super::race::GROWN;
use super::{Choice, CountRoute, Finished};
use crate::board::Board;
use crate::dlx::ExactCover;
use crate::engine::plain::PlainSweep;
use crate::error::{Error, Result};
use crate::grid::{Grid, Symmetry, Wrap};
use crate::number::Counts;
use crate::problem::{Placer, Problem, Proof, Pruning, Quota};
use crate::route::{Chooser, Engine, Method, Subject};
use crate::rule::{Puzzle, Shortcut};
use crate::{costs, reference};
use dashu_int::UBig;

/// The share of a count's cost that a proof by colouring may take first, and the most nanoseconds.
const COLOURING_SHARE: f64 = 0.003;
const THOROUGH_COLOURING: f64 = 2e8;
/// The most nanoseconds for a colouring before the cost of the count is known.
const FIRST_COLOURING: f64 = 1e7;
/// A colouring is looked for again if it may take this many times as long as before.
const WORTH_A_RETRY: f64 = 4.0;
/// Nanoseconds that the plain sweep of a board gets in any case, and the share of its effort that it may lag behind.
const LEAST_EFFORT: f64 = 100_000.0;
const HEAD_START: f64 = 0.125;
/// A board of more cells is judged by its largest open square before its placements are listed.
const VAST_AREA: usize = 250_000;
/// The most covers that the reference compares with their images.
const FEW_COVERS: u64 = 200;
/// Regions share the threads in a problem of more items than this.
pub const SHARED_ITEMS: u32 = 2000;

impl<'a> Chooser<'a> {
    /// The options must have the subject's own tiles, if it has any.
    pub fn count(self, subject: Subject) -> Result<Choice<'a>> {
        match subject {
            Subject::Open(sides) => self.open(sides),
            Subject::ExactCover(problem) => self.exact_cover(problem),
            _ => self.board(&*subject.board()?),
        }
    }

    pub(super) fn settled(self, route: CountRoute<'a>) -> Choice<'a> {
        Choice { route, problem: None, lease: self.work.budget.empty_lease() }
    }

    pub(super) fn board(self, board: &Board) -> Result<Choice<'a>> {
        if self.policy.sweeps_boards()
            && let Some(count) = self.options.quick_count(board)
        {
            let counts = UBig::from(count).into();
            let finished = Finished { counts, method: Method::Quick, steps: 0, cost: costs::QUICK_BOARD };
            return Ok(self.settled(CountRoute::Finished(finished)));
        }
        self.puzzle(&self.options.rules.puzzle(board, self.work.budget)?)
    }

    pub fn puzzle(self, puzzle: &Puzzle) -> Result<Choice<'a>> {
        if self.policy.takes_proofs
            && let Some(proof) = puzzle.area_proof()
        {
            return Ok(self.settled(CountRoute::Zero(proof)));
        }
        let mut symmetries = Vec::new();
        if self.options.distinct {
            // Finding them takes seconds on a vast board.
            if let Err(refusal) = self.refuse_vast_opening(puzzle) {
                return self.by_colouring(puzzle, THOROUGH_COLOURING).ok_or(refusal);
            }
            symmetries = puzzle.symmetries(self.work)?;
        }
        if self.policy.engine == Engine::Backtrack {
            return Ok(self.settled(CountRoute::Reference(puzzle.clone().into_owned().into(), symmetries)));
        }
        let effort = costs::PROBLEM_INCIDENCE * puzzle.incidence_bound() + LEAST_EFFORT;
        if let Some(finished) = self.sweep_board(puzzle, &symmetries, effort)? {
            return Ok(self.settled(CountRoute::Finished(finished)));
        }
        let first_effort = (effort / 4.0).min(FIRST_COLOURING);
        if let Some(choice) = self.by_colouring(puzzle, first_effort) {
            return Ok(choice);
        }
        let choice = self.refuse_vast_opening(puzzle).and_then(|()| self.by_problem(puzzle, &symmetries));
        let stakes = match &choice {
            Ok(choice) => choice.route.cost(),
            Err(Error::Memory { .. }) => f64::INFINITY,
            Err(_) => 0.0,
        };
        let thorough_effort = (stakes * COLOURING_SHARE).min(THOROUGH_COLOURING);
        if thorough_effort > WORTH_A_RETRY * first_effort
            && let Some(choice) = self.by_colouring(puzzle, thorough_effort)
        {
            return Ok(choice);
        }
        choice
    }

    fn by_colouring(self, puzzle: &Puzzle, effort: f64) -> Option<Choice<'a>> {
        if !self.policy.is_auto() || !self.policy.takes_proofs {
            return None;
        }
        Some(self.settled(CountRoute::Zero(Proof::Colouring(puzzle.colouring(effort)?))))
    }

    fn exact_cover(self, source: &ExactCover) -> Result<Choice<'a>> {
        self.options.check_no_geometry()?;
        let lease = self.work.budget.empty_lease();
        let (problem, pieces) = source.problem(&lease, self.work)?;
        let cells = pieces.as_ref().map_or(0, |pieces| pieces.cells);
        let route = self.sliced(&problem, pieces, || problem.automorphisms(cells, &lease))?;
        Ok(Choice { route, problem: None, lease })
    }

    /// Sweeps the board itself, for as long as that keeps pace with finishing in `effort` nanoseconds.
    fn sweep_board(self, puzzle: &Puzzle, symmetries: &[Symmetry], effort: f64) -> Result<Option<Finished>> {
        let is_simple = puzzle.wrap == Wrap::None && puzzle.has_only_cells();
        if !is_simple || !self.policy.sweeps_boards() || !self.policy.is_auto() {
            return Ok(None);
        }
        let (board, is_symmetric) = (&puzzle.board, symmetries.len() > 1);
        let is_wide = matches!(puzzle.grid(), Grid::Square | Grid::Hex) && board.height() < board.width();
        let turned = (is_wide && puzzle.allows(Shortcut::Turning)).then(|| puzzle.transposed());
        let lease = self.work.budget.empty_lease();
        let placer = Placer::new(turned.as_ref().unwrap_or(puzzle), &lease)?;
        let quota = Quota::of(puzzle, board.area() as u64);

        // On a symmetric board the count of all covers only tells whether there are few, so it is exact.
        let modulus = if is_symmetric { None } else { self.policy.modulus };
        let mut sweep = PlainSweep::over(&placer, &quota, modulus, self.work);
        let keeps_pace = |it: &PlainSweep| it.spent < effort * (HEAD_START + it.progress()) && it.live() < GROWN;
        let Some(counts) = self.policy.if_it_fits(sweep.run(self.work, keeps_pace))?.flatten() else { return Ok(None) };
        let finished = |counts: Counts, method| Finished {
            counts: counts.reduced(self.policy.modulus),
            method,
            steps: 0,
            cost: sweep.spent,
        };
        if !is_symmetric || counts.total() < 2u8.into() {
            return Ok(Some(finished(counts, Method::Plain)));
        } else if counts.total() > FEW_COVERS.into() {
            return Ok(None);
        }
        let mut moves = 0..(effort / costs::REFERENCE_TRY / (8 + placer.shape_count()) as f64) as u64;
        let distinct = reference::counts(puzzle, symmetries, || moves.next().is_some());
        Ok(distinct.map(|counts| finished(counts, Method::Backtracking)))
    }

    fn refuse_vast_opening(self, puzzle: &Puzzle) -> Result<()> {
        let is_vast = puzzle.board.area() > VAST_AREA && puzzle.board.layers().is_none();
        if !is_vast || puzzle.tiles.are_all_pairs() || !puzzle.allows(Shortcut::EarlyRefusal) {
            return Ok(());
        }
        match self.refuse_wide_strip(puzzle.board.largest_open_square().width, &puzzle.tiles) {
            // A cell that no tile fits makes the count 0, however open the rest is.
            Err(Error::Memory { .. }) if reference::check::has_stranded_cell(puzzle) => Ok(()),
            outcome => outcome,
        }
    }

    fn by_problem(self, puzzle: &Puzzle, symmetries: &[Symmetry]) -> Result<Choice<'a>> {
        let lease = self.work.budget.empty_lease();
        let placer = Placer::new(puzzle, &lease)?;
        let problem = Problem::new(&placer, &lease, self.work)?;
        let route = match self.with_symmetries(&placer, &problem, symmetries, &lease)? {
            CountRoute::Zero(Proof::Forced) => CountRoute::Zero(puzzle.diagnose(&problem, self.work)?),
            route => route,
        };
        Ok(Choice { route, problem: self.policy.is_reversible.then_some(problem), lease })
    }

    /// Prunes a problem, and chooses for each of its regions.
    pub fn problem(self, problem: &Problem) -> Result<CountRoute<'a>> {
        match self.policy.pruning {
            Some(pruning) => self.regions(problem, pruning),
            None => self.unpruned(problem),
        }
    }

    pub(super) fn regions(self, problem: &Problem, pruning: Pruning) -> Result<CountRoute<'a>> {
        let Some(regions) = problem.split(pruning, self.work)? else { return Ok(CountRoute::Zero(Proof::Forced)) };
        let race = |region| self.race(&regions.extract(region), pruning);
        let factors = self.work.pool.map(problem.item_count() > SHARED_ITEMS, regions.unforced().into_iter(), race)?;
        let forced = if self.policy.is_reversible { regions.forced_ids() } else { Vec::new() };
        Ok(CountRoute::Product { factors, forced })
    }
}
