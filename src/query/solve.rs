//! One cover of a board, or the reason why it has none.

use crate::board::Board;
use crate::counter::Counter;
use crate::cover::{Catalogue, Cover, Piece};
use crate::error::{Error, Result};
use crate::number::Counts;
use crate::problem::Proof;
use crate::reference;
use crate::route::{Chooser, Claim, Method, Options, Search, Setting, SolveRoute, Subject, Verdict};
use crate::rule::Puzzle;
use dashu_int::UBig;

/// The bytes charged for each cell of a cover, for its piece, its check and its text.
const CELL_BYTES: u64 = 100;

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

pub(super) fn check(options: &Options) -> Result<()> {
    match options.unique {
        true => {
            options.check("a search for a cover", &[Setting::Unique, Setting::Distinct, Setting::Seed, Setting::Verify])
        }
        false => options.check("a search for any one cover", &[Setting::Seed, Setting::Verify]),
    }
}

/// The cover of `board` by `pieces`, once the reference has checked it on the board's `puzzle`.
pub(super) fn checked(pieces: Vec<Piece>, board: &Board, puzzle: &Puzzle) -> Result<Cover> {
    if !reference::check::is_cover(&pieces, puzzle) {
        return Err(Error::Mismatch("a search gave tiles that are no cover".into()));
    }
    Ok(Cover::whole(Catalogue::new(pieces, board, &puzzle.tiles, puzzle.wrap)))
}

/// Under [`Counter::verify`], confirms that there is no cover: by checking the `proof`, or else by a count.
pub(super) fn confirm_none(chooser: Chooser, subject: Subject, proof: &Proof) -> Result<()> {
    if chooser.options.verify {
        let steps: &[u64] = if *proof == Proof::Forced { &[] } else { &[0] };
        let claim = Claim { counts: &Counts::default(), method: Method::of_proof(proof), proof: Some(proof), steps };
        chooser.confirm(subject, claim)?;
    }
    Ok(())
}

/// Under [`Counter::verify`], confirms by a count that there is only one.
pub(super) fn confirm_unique(chooser: Chooser, subject: Subject) -> Result<()> {
    if chooser.options.verify {
        let method = Method::Search(Search::Complete);
        chooser.confirm(subject, Claim { counts: &UBig::ONE.into(), method, proof: None, steps: &[0] })?;
    }
    Ok(())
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
    /// [`Error::Memory`], [`Error::Cancelled`], [`Error::Unsupported`] with an option that is only for
    /// counts, and the errors of [`Counter::verify`], which checks the proof of no cover or of no second.
    pub fn solve(&self, board: &Board) -> Result<Solution> {
        check(&self.options)?;
        match self.solution(board) {
            Err(Error::Deadline) => Ok(Solution::Unknown),
            solution => solution,
        }
    }

    fn solution(&self, board: &Board) -> Result<Solution> {
        let work = self.work();
        let chooser = Chooser::new(&self.options, &work);
        let puzzle = self.options.rules.puzzle(board, &self.budget)?;
        let lease = work.budget.empty_lease();
        let verdict = match self.options.quick_verdict(board) {
            Some(verdict) => verdict,
            None => {
                lease.grow_by(CELL_BYTES * board.area() as u64)?;
                SolveRoute::choose(&puzzle, f64::INFINITY).run(chooser)?.answer
            }
        };
        match verdict {
            Verdict::Cover { pieces, method } => {
                let uniqueness = match self.options.unique.then(|| uniqueness(chooser, board, &puzzle, &pieces)) {
                    Some(Err(Error::Deadline)) => Some(Uniqueness::Unknown),
                    uniqueness => uniqueness.transpose()?,
                };
                Ok(Solution::Covered { cover: checked(pieces, board, &puzzle)?, search: method, uniqueness })
            }
            Verdict::Impossible(proof) => {
                confirm_none(chooser, board.into(), &proof)?;
                Ok(Solution::Impossible(proof))
            }
            Verdict::Undecided => Ok(Solution::Unknown),
        }
    }
}

fn uniqueness(chooser: Chooser, board: &Board, puzzle: &Puzzle, first: &[Piece]) -> Result<Uniqueness> {
    match chooser.second_cover(puzzle, first)? {
        Some(second) => checked(second, board, puzzle).map(Uniqueness::Second),
        None => confirm_unique(chooser, board.into()).map(|()| Uniqueness::Unique),
    }
}

#[test]
fn a_false_cover_a_false_proof_and_a_false_only_cover_are_caught() -> Result<()> {
    let (counter, board) = (Counter::new().verify(true), Board::open(2, 3)?);
    let (work, puzzle) = (counter.work(), counter.options.rules.puzzle(&board, &counter.budget)?);
    let chooser = Chooser::new(&counter.options, &work);
    let half = vec![Piece { cells: vec![(0, 0), (0, 1), (1, 0)], tile: 0, id: 0 }];
    assert!(matches!(checked(half, &board, &puzzle), Err(Error::Mismatch(_))));
    for proof in [Proof::Stranded((0, 0)), Proof::Forced, Proof::Search] {
        assert!(matches!(confirm_none(chooser, (&board).into(), &proof), Err(Error::Mismatch(_))), "{proof}");
    }
    assert!(matches!(confirm_unique(chooser, (&board).into()), Err(Error::Mismatch(_))));
    assert_eq!(confirm_unique(chooser, (&"..\n.#".parse::<Board>().unwrap()).into()), Ok(()));
    Ok(())
}
