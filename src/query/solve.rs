//! One cover of a board, or the reason why it has none.

use super::batch::Question;
use super::{Answer, Feed};
use crate::board::{Board, Case};
use crate::counter::Counter;
use crate::cover::{Catalogue, Cover, Piece};
use crate::error::{Error, Result};
use crate::problem::Proof;
use crate::reference::check;
use crate::rule::Puzzle;
use crate::strategy::{Engine, Finder, Search};
use crate::work::Work;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

/// Up to this area, boards of a batch share a thread.
const SMALL_AREA: usize = 64;
/// The bytes charged for each cell of a cover, for its piece, its check and its text.
const CELL_BYTES: u64 = 100;

/// What [`Counter::solve_with`] takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SolveOptions {
    /// Also find a second cover, or prove that there is none. Under [`Counter::distinct`], turned
    /// and flipped covers are the same.
    pub unique: bool,
    /// The same seed gives the same cover on every machine.
    pub seed: u64,
    /// The time after which a board is given up.
    pub time_limit: Option<Duration>,
}

/// What solving a board comes to.
#[derive(Clone, Debug)]
pub enum Solution {
    /// It has a cover.
    #[non_exhaustive]
    Covered {
        /// The cover, which has been checked.
        cover: Cover,
        /// The method that found it.
        search: Search,
        /// Whether it is the only one, if that was asked.
        uniqueness: Option<Uniqueness>,
    },
    /// It has none.
    Impossible(Proof),
    /// The time limit passed.
    Unknown,
}

/// Whether a cover is the only one.
#[derive(Clone, Debug)]
pub enum Uniqueness {
    /// It is, by a proof.
    Unique,
    /// Here is another.
    Second(Cover),
    /// The time limit passed.
    Unknown,
}

impl Solution {
    /// The cover, if one was found.
    pub fn cover(&self) -> Option<&Cover> {
        if let Self::Covered { cover, .. } = self { Some(cover) } else { None }
    }
}

/// The cover of `pieces`, once the reference has checked it.
pub(super) fn checked(pieces: Vec<Piece>, puzzle: &Puzzle) -> Result<Cover> {
    if !check::is_cover(&pieces, puzzle) {
        return Err(Error::Mismatch("a search gave tiles that are no cover".into()));
    }
    Ok(Cover::whole(Catalogue::new(pieces, puzzle)))
}

impl Counter {
    /// Finds any one cover of `board`, or proves that there is none. Unlike a count, this takes time
    /// about linear in the area wherever covers are plentiful.
    ///
    /// ```
    /// use boardcover::{Board, Counter, Solution};
    ///
    /// let deficient = Board::from_fn(64, 64, |row, column| (row, column) != (20, 30))?;
    /// assert_eq!(Counter::new().solve(&deficient)?.cover().unwrap().pieces().len(), 1365);
    /// assert!(matches!(Counter::new().solve(&Board::open(3, 3)?)?, Solution::Impossible(_)));
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Memory`], [`Error::Cancelled`], and [`Error::Unsupported`] with an option that is only for counts.
    pub fn solve(&self, board: &Board) -> Result<Solution> {
        self.solve_with(board, SolveOptions::default())
    }

    /// As [`Counter::solve`], with options.
    ///
    /// # Errors
    /// Those of [`Counter::solve`].
    pub fn solve_with(&self, board: &Board, options: SolveOptions) -> Result<Solution> {
        self.solve_case(board, options, 1)
    }

    /// As [`Counter::batch`], for [`Counter::solve_with`]. Each solution comes with its board.
    pub fn solve_batch<T>(
        &self,
        options: SolveOptions,
        source: impl FnOnce(&Feed) -> T,
        sink: impl FnMut(&[Answer<(Board, Solution)>]) -> ControlFlow<()> + Send,
    ) -> T {
        let solve = |counter: &Self, case: &Case, number| {
            Ok((case.board.clone(), counter.solve_case(&case.board, options, number)?))
        };
        let quick = |case: &Case, number| (case.board.area() <= SMALL_AREA).then(|| solve(self, case, number));
        self.ask(Question { quick: &quick, full: &|counter, case, work| solve(counter, case, work.case) }, source, sink)
    }

    /// The surroundings of a search, which takes none of the options that are only for counts.
    pub(super) fn search_work(&self, options: SolveOptions, case: u64) -> Result<Work<'_>> {
        if self.options.modulus.is_some() || self.options.rules.has_tally() || self.options.engine != Engine::Auto {
            return Err(Error::Unsupported(
                "one cover is found with no modulus, no tally and no choice of engine".into(),
            ));
        }
        let mut work = self.work(case);
        work.deadline = options.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Ok(work)
    }

    fn solve_case(&self, board: &Board, options: SolveOptions, case: u64) -> Result<Solution> {
        let (work, puzzle) = (self.search_work(options, case)?, self.options.rules.puzzle(board, &self.budget)?);
        let (finder, _lease) =
            (Finder { seed: options.seed, work: &work }, work.budget.lease(CELL_BYTES * board.area() as u64)?);
        let (pieces, search) = match finder.puzzle(&puzzle, f64::INFINITY) {
            Ok(Some(Ok(found))) => found,
            Ok(Some(Err(proof))) => {
                return match self.verify.then(|| self.report_with(board.into(), &work)) {
                    Some(Err(Error::Cancelled)) if work.is_late() => Ok(Solution::Unknown),
                    Some(Err(error)) => Err(error),
                    Some(Ok(report)) if !report.count.is_zero() => {
                        Err(Error::Mismatch("the board has a cover after all".into()))
                    }
                    _ => Ok(Solution::Impossible(proof)),
                };
            }
            Err(error) if !(error == Error::Cancelled && work.is_late()) => return Err(error),
            _ => return Ok(Solution::Unknown),
        };
        let uniqueness = match options.unique.then(|| finder.second(&puzzle, &pieces, &self.options)) {
            None => None,
            Some(Ok(None)) => Some(Uniqueness::Unique),
            Some(Ok(Some(second))) => Some(Uniqueness::Second(checked(second, &puzzle)?)),
            Some(Err(Error::Cancelled)) if work.is_late() => Some(Uniqueness::Unknown),
            Some(Err(error)) => return Err(error),
        };
        Ok(Solution::Covered { cover: checked(pieces, &puzzle)?, search, uniqueness })
    }
}
