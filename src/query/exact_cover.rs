//! Solves exact-cover problems, and makes them of boards.

use super::solve::{self, confirm_none, confirm_unique};
use crate::board::Board;
use crate::counter::Counter;
use crate::dlx::ExactCover;
use crate::error::{Error, Misuse, Result};
use crate::plan::{Axes, Line};
use crate::problem::{Problem, Pruning};
use crate::route::{Chooser, Verdict};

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
        self.options.check("an export", &[])?;
        if board.area() == 0 {
            let cause = "the DLX format needs an item, and this board has no free cell";
            return Err(Error::Unsupported(Misuse::Board(cause.into())));
        }
        let work = self.work();
        let (puzzle, lease) = (self.options.rules.puzzle(board, work.budget)?, work.budget.empty_lease());
        let problem = Problem::of(&puzzle, &lease, &work)?;
        ExactCover::of(&puzzle, &problem, &Line::new(&problem, Axes::of(&problem, false).order, false).ranks)
    }

    /// As [`Counter::solve`], for an exact-cover problem.
    ///
    /// # Errors
    /// Those of [`Counter::solve`].
    pub fn select(&self, source: &ExactCover) -> Result<Selection> {
        match self.selection(source) {
            Err(Error::Deadline) => Ok(Selection::Unknown),
            selection => selection,
        }
    }

    pub(super) fn selection(&self, source: &ExactCover) -> Result<Selection> {
        self.options.check_no_geometry()?;
        solve::check(&self.options)?;
        let work = self.work();
        let (chooser, lease) = (Chooser::new(&self.options, &work), work.budget.empty_lease());
        let (problem, _) = source.problem(&lease, &work)?;
        let first = match chooser.search(&problem, Pruning::Probing, f64::INFINITY)? {
            Verdict::Cover { pieces, .. } => pieces,
            Verdict::Impossible(proof) => {
                return confirm_none(chooser, source.into(), &proof).map(|()| Selection::Impossible);
            }
            Verdict::Undecided => return Ok(Selection::Unknown),
        };
        let mut second = None;
        if self.options.unique {
            match chooser.second_selection(source, &problem, &first)? {
                Some(placements) => second = Some(checked(&placements, &problem, source)?),
                None => confirm_unique(chooser, source.into())?,
            }
        }
        Ok(Selection::Covered { options: checked(&first, &problem, source)?, second })
    }
}

/// The options that `placements` stand for, once they are known to be a solution.
fn checked(placements: &[u32], problem: &Problem, source: &ExactCover) -> Result<Vec<usize>> {
    let chosen = placements.iter().filter(|&&placement| problem.lays_tile(placement));
    let mut options = Vec::from_iter(chosen.map(|&placement| problem.tiles[placement][0] as usize));
    options.sort_unstable();
    if !source.is_solved_by(&options) {
        return Err(Error::Mismatch("a search gave options that are no solution".into()));
    }
    Ok(options)
}

#[test]
fn options_that_are_no_solution_are_caught() -> Result<()> {
    let (counter, source) = (Counter::new(), "a b | c\na c\nb c\nb\n".parse::<ExactCover>().unwrap());
    let (problem, _) = source.problem(&counter.budget.empty_lease(), &counter.work())?;
    assert_eq!(checked(&[2, 0], &problem, &source), Ok(vec![0, 2]));
    for placements in [&[0][..], &[0, 1], &[0, 2, 2]] {
        assert!(matches!(checked(placements, &problem, &source), Err(Error::Mismatch(_))), "{placements:?}");
    }
    Ok(())
}
