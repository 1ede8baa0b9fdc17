//! Solves exact-cover problems, and makes them of boards.

use super::SolveOptions;
use crate::board::Board;
use crate::counter::Counter;
use crate::dlx::ExactCover;
use crate::engine::search::{CompleteSearch, Finding};
use crate::error::{Error, Result};
use crate::plan::Line;
use crate::problem::{Problem, Pruning};
use crate::strategy::{Finder, axes};

/// What solving an exact-cover problem comes to. Options are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selection {
    /// It has a solution.
    #[non_exhaustive]
    Covered {
        /// The options of one, which has been checked.
        options: Vec<usize>,
        /// Those of another, if that was asked and there is one.
        second: Option<Vec<usize>>,
    },
    /// A complete search has found none.
    Impossible,
    /// The time limit passed.
    Unknown,
}

impl Counter {
    /// The board and the tiles as an exact-cover problem with the same count.
    ///
    /// ```
    /// let counter = boardcover::Counter::new().tiles("domino".parse()?);
    /// assert_eq!(counter.export(&"..".parse()?)?.to_string(), "0,0 0,1\n0,0 0,1\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Unsupported`] for a board with no free cell, or limits other than 1 or 0 to 1 copies.
    pub fn export(&self, board: &Board) -> Result<ExactCover> {
        if board.area() == 0 {
            return Err(Error::Unsupported("the DLX format needs an item, and this board has no free cell".into()));
        }
        let (puzzle, work) = (self.options.rules.puzzle(board, &self.budget)?, self.work(1));
        let lease = work.budget.empty_lease();
        let problem = Problem::of(&puzzle, &lease, &work)?;
        ExactCover::of(&puzzle, &problem, &Line::new(&problem, axes(&problem, false).0, false).ranks)
    }

    /// As [`Counter::solve_with`], for an exact-cover problem.
    ///
    /// # Errors
    /// Those of [`Counter::solve`].
    pub fn select(&self, source: &ExactCover, options: SolveOptions) -> Result<Selection> {
        self.options.check_no_geometry()?;
        let work = self.search_work(options, 1)?;
        let lease = work.budget.empty_lease();
        let (problem, _) = match source.problem(&lease, &work) {
            Err(Error::Cancelled) if work.is_late() => return Ok(Selection::Unknown),
            problem => problem?,
        };
        let checked = |ids: &[u32]| {
            let mut chosen = Vec::from_iter(
                ids.iter().map(|&id| problem.tiles[id][0] as usize).filter(|&it| it < source.option_count()),
            );
            chosen.sort_unstable();
            source
                .is_solved_by(&chosen)
                .then_some(chosen)
                .ok_or_else(|| Error::Mismatch("a search gave options that are no solution".into()))
        };
        let select = || {
            let finder = Finder { seed: options.seed, work: &work };
            let Some(Ok((ids, _))) = finder.problem(&problem, Pruning::Probing, f64::INFINITY)? else {
                return Ok(Selection::Impossible);
            };
            let (first, mut second, mut search) =
                (checked(&ids)?, None, CompleteSearch::new(&problem, &ids, options.seed));
            while options.unique
                && second.is_none()
                && let Finding::Cover(ids) = search.next(f64::INFINITY, &work)?
            {
                second = Some(checked(&ids)?).filter(|other| *other != first);
            }
            Ok(Selection::Covered { options: first, second })
        };
        select().or_else(
            |error| if error == Error::Cancelled && work.is_late() { Ok(Selection::Unknown) } else { Err(error) },
        )
    }
}
