//! The one place where a route is chosen.
//!
//! ```text
//! area → quick sweep → plain sweep of the board → colouring → problem
//!     → symmetries → pruning → regions → for each, a race (race.rs)
//! ```
//!
//! Each stage costs about as much as all before it, so an easy board never waits for a hard one's tools.

use super::{Engine, Finished, Method, Options, Strategy};
use crate::board::Board;
use crate::dlx::ExactCover;
use crate::engine::plain::PlainSweep;
use crate::engine::quick::Quick;
use crate::error::{Error, Result};
use crate::grid::{Grid, Symmetry, Wrap};
use crate::number::{Counts, Modulus};
use crate::problem::{Placer, Problem, Proof, Pruning, Quota};
use crate::rule::{Puzzle, Shortcut};
use crate::work::{Lease, Work};
use crate::{costs, reference};

/// The share of a count's cost that a proof by colouring may take first, and the most nanoseconds.
const COLOURING_SHARE: f64 = 0.003;
const THOROUGH_COLOURING: f64 = 2e8;
/// The most nanoseconds for a colouring before the cost of the count is known.
const FIRST_COLOURING: f64 = 1e7;
/// Nanoseconds that the plain sweep of a board gets in any case.
const LEAST_EFFORT: f64 = 100_000.0;
/// A board of more cells is judged by its largest open square before its placements are listed.
const VAST_AREA: usize = 250_000;
/// The most covers that the reference compares with their images.
const FEW_COVERS: u64 = 200;

/// What a strategy is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Count,
    /// A second route: other steps, with no probing, no colouring and no symmetry as a shortcut.
    Check,
    /// The same with no pruning at all, where pruning was the whole of the first route.
    CheckUnpruned,
    /// Plans that can be walked backwards, and that depend on neither the budget nor the threads.
    List,
    /// A count whose strategy depends on neither, so that parts of it can run anywhere.
    Split,
}

impl Purpose {
    pub fn is_portable(self) -> bool {
        matches!(self, Self::List | Self::Split)
    }

    pub fn takes_shortcuts(self) -> bool {
        matches!(self, Self::Count | Self::Split)
    }
}

#[derive(Clone, Copy)]
pub struct Chooser<'a> {
    pub options: &'a Options,
    pub purpose: Purpose,
    pub engine: Engine,
    pub modulus: Modulus,
    pub work: &'a Work<'a>,
}

/// A strategy, with what it rests on.
pub struct Choice<'a> {
    pub strategy: Strategy<'a>,
    /// For [`Purpose::List`], the problem that the ids of placements refer to.
    pub problem: Option<Problem>,
    pub lease: Lease<'a>,
}

impl Options {
    /// The count of a board that takes microseconds, and needs no allocation.
    #[inline]
    pub fn quick_count(&self, board: &Board) -> Option<u64> {
        if self.engine != Engine::Auto || !self.rules.are_only_tiles() || !board.is_plain() {
            return None;
        }
        let count = self.quick.get_or_init(|| Quick::new(&self.rules.tiles)).as_ref()?.count(board)?;
        let is_symmetric = || Puzzle::plain(board, &self.rules.tiles).is_symmetric();
        (!self.distinct || count < 2 || !is_symmetric()).then(|| self.modulus.map_or(count, |modulus| count % modulus))
    }
}

impl<'a> Chooser<'a> {
    pub fn new(options: &'a Options, work: &'a Work<'a>) -> Self {
        Self { options, purpose: Purpose::Count, engine: options.engine, modulus: options.modulus, work }
    }

    pub fn is_check(self) -> bool {
        matches!(self.purpose, Purpose::Check | Purpose::CheckUnpruned)
    }

    pub fn settled(self, strategy: Strategy<'a>) -> Choice<'a> {
        Choice { strategy, problem: None, lease: self.work.budget.empty_lease() }
    }

    pub fn board(self, board: &Board) -> Result<Choice<'a>> {
        match self.purpose.takes_shortcuts().then(|| self.options.quick_count(board)).flatten() {
            Some(count) => {
                let counts = Counts::from(dashu_int::UBig::from(count));
                Ok(self.settled(Strategy::Finished(Finished { counts, method: Method::Quick, steps: 0, cost: 2000.0 })))
            }
            None => self.puzzle(&self.options.rules.puzzle(board, self.work.budget)?),
        }
    }

    pub fn puzzle(self, puzzle: &Puzzle) -> Result<Choice<'a>> {
        if let Some(proof) = puzzle.area_proof().filter(|_| !self.is_check()) {
            return Ok(self.settled(Strategy::Zero(proof)));
        }
        let colouring = |effort| {
            let colouring =
                (self.engine == Engine::Auto && !self.is_check()).then(|| puzzle.colouring(effort)).flatten();
            colouring.map(|colouring| self.settled(Strategy::Zero(Proof::Colouring(colouring))))
        };
        let mut symmetries = Vec::new();
        if self.options.distinct {
            // Finding them takes seconds on a vast board.
            if let Err(refusal) = self.refuse_vast_opening(puzzle) {
                return colouring(THOROUGH_COLOURING).ok_or(refusal);
            }
            symmetries = puzzle.symmetries(self.work)?;
        }
        if self.engine == Engine::Backtrack {
            let puzzle = puzzle.clone().into_owned();
            return Ok(self.settled(Strategy::Reference(puzzle.into(), symmetries)));
        }
        let effort = costs::PROBLEM_INCIDENCE * puzzle.incidence_bound() + LEAST_EFFORT;
        if let Some(finished) = self.sweep_board(puzzle, &symmetries, effort)? {
            return Ok(self.settled(Strategy::Finished(finished)));
        }
        let first = (effort / 4.0).min(FIRST_COLOURING);
        if let Some(choice) = colouring(first) {
            return Ok(choice);
        }
        let choice = self.refuse_vast_opening(puzzle).and_then(|()| self.by_problem(puzzle, &symmetries));
        let cost = match &choice {
            Ok(choice) => choice.strategy.cost(),
            Err(Error::Memory { .. }) => f64::INFINITY,
            Err(_) => 0.0,
        };
        let thorough = (cost * COLOURING_SHARE).min(THOROUGH_COLOURING);
        (thorough > 4.0 * first).then(|| colouring(thorough)).flatten().map_or(choice, Ok)
    }

    pub fn exact_cover(self, source: &ExactCover) -> Result<Choice<'a>> {
        self.options.check_no_geometry()?;
        let lease = self.work.budget.empty_lease();
        let (problem, pieces) = source.problem(&lease, self.work)?;
        let cells = pieces.as_ref().map_or(0, |pieces| pieces.cells);
        let strategy = self.sliced(&problem, pieces, || problem.automorphisms(cells, &lease))?;
        Ok(Choice { strategy, problem: None, lease })
    }

    /// Sweeps the board itself, for as long as that keeps pace with finishing in `effort` nanoseconds.
    fn sweep_board(self, puzzle: &Puzzle, symmetries: &[Symmetry], effort: f64) -> Result<Option<Finished>> {
        let is_simple = puzzle.wrap == Wrap::None && puzzle.has_only_cells();
        let is_forced = self.engine == Engine::Plain && symmetries.len() < 2;
        if !is_simple || !self.purpose.takes_shortcuts() || !(self.engine == Engine::Auto || is_forced) {
            return Ok(None);
        }
        let (board, lease) = (&puzzle.board, self.work.budget.empty_lease());
        let is_wide = matches!(puzzle.grid(), Grid::Square | Grid::Hex) && board.height() < board.width();
        let turned = (is_wide && puzzle.allows(Shortcut::Turning)).then(|| puzzle.transposed());
        let (placer, quota) =
            (Placer::new(turned.as_ref().unwrap_or(puzzle), &lease)?, Quota::of(puzzle, board.area() as u64));
        let modulus = self.modulus.filter(|_| symmetries.len() < 2);
        let mut sweep = PlainSweep::over(&placer, &quota, modulus, self.work);
        let keeps_pace = |it: &PlainSweep| it.spent < effort * (0.125 + it.progress());
        let counts = match sweep.run(self.work, |it| is_forced || (keeps_pace(it) && it.live() < super::race::GROWN)) {
            Err(Error::Memory { .. }) if !is_forced && !self.purpose.is_portable() => None,
            counts => counts?,
        };
        let finished = |counts: Counts, method| Finished {
            counts: counts.reduced(self.modulus),
            method,
            steps: 0,
            cost: sweep.spent,
        };
        Ok(match counts {
            Some(counts) if symmetries.len() < 2 || counts.total() < 2u8.into() => {
                Some(finished(counts, Method::Plain))
            }
            Some(counts) if counts.total() <= FEW_COVERS.into() => {
                let mut moves = effort / costs::REFERENCE_TRY / (8 + placer.shape_count()) as f64;
                let go_on = || {
                    moves -= 1.0;
                    moves > 0.0
                };
                reference::counts(puzzle, symmetries, go_on).map(|counts| finished(counts, Method::Backtracking))
            }
            _ => None,
        })
    }

    fn refuse_vast_opening(self, puzzle: &Puzzle) -> Result<()> {
        let is_domino = puzzle.tiles.shapes().all(|(_, shape)| shape.cells().len() == 2);
        if puzzle.board.area() <= VAST_AREA
            || puzzle.board.layers().is_some()
            || is_domino
            || !puzzle.allows(Shortcut::EarlyRefusal)
        {
            return Ok(());
        }
        let refusal = self.refuse_wide_strip(puzzle.board.largest_open_square().width, &puzzle.tiles);
        // A cell that no tile fits makes the count 0, however open the rest is.
        refusal.or_else(|error| if reference::check::has_stranded_cell(puzzle) { Ok(()) } else { Err(error) })
    }

    fn by_problem(self, puzzle: &Puzzle, symmetries: &[Symmetry]) -> Result<Choice<'a>> {
        let lease = self.work.budget.empty_lease();
        let placer = Placer::new(puzzle, &lease)?;
        let problem = Problem::new(&placer, &lease, self.work)?;
        let strategy = match self.with_symmetries(&placer, &problem, symmetries, &lease)? {
            Strategy::Zero(Proof::Forced) => Strategy::Zero(puzzle.diagnose(&problem, self.work)?),
            strategy => strategy,
        };
        Ok(Choice { strategy, problem: (self.purpose == Purpose::List).then_some(problem), lease })
    }

    /// Prunes a problem, and chooses for each of its regions.
    pub fn problem(self, problem: &Problem) -> Result<Strategy<'a>> {
        match self.purpose {
            Purpose::CheckUnpruned => self.unpruned(problem),
            Purpose::Check => self.regions(problem, Pruning::Forced),
            _ => self.regions(problem, Pruning::Probing),
        }
    }

    pub(super) fn regions(self, problem: &Problem, pruning: Pruning) -> Result<Strategy<'a>> {
        let Some(regions) = problem.split(pruning, self.work)? else { return Ok(Strategy::Zero(Proof::Forced)) };
        let race = |region| self.race(&regions.extract(region), pruning);
        let factors = self.work.pool.map(problem.item_count() > 2000, regions.unforced().into_iter(), race)?;
        let forced = if self.purpose == Purpose::List { regions.forced_ids() } else { Vec::new() };
        Ok(Strategy::Product { factors, forced })
    }
}
