//! Counts one board, or says how it would be counted.

use super::{Report, Subject};
use crate::board::Board;
use crate::counter::Counter;
use crate::error::Result;
use crate::number::Count;
use crate::strategy::{Chooser, Explanation, Method, Purpose, Strategy};
use crate::work::Work;
use std::sync::LazyLock;

/// Counts the covers of `board` by L-trominoes, as [`Counter::count`] does by default.
///
/// # Errors
/// [`Error::Memory`](crate::Error::Memory) if the board is too hard for this machine.
pub fn count(board: &Board) -> Result<Count> {
    static DEFAULT: LazyLock<Counter> = LazyLock::new(Counter::new);
    DEFAULT.count(board)
}

impl Counter {
    /// The number of covers. A board with no free cell has one, the empty one.
    ///
    /// Time is linear in the area, and exponential in the widest cut that the planner cannot avoid.
    ///
    /// # Errors
    /// [`Error::Memory`](crate::Error::Memory) or [`Error::Limit`](crate::Error::Limit) if the board is too
    /// hard, [`Error::Unsupported`](crate::Error::Unsupported) if a forced engine cannot take it, and the
    /// errors of [`Counter::verify`] and [`Counter::monitor`].
    pub fn count(&self, board: &Board) -> Result<Count> {
        self.report(board).map(|report| report.count)
    }

    /// As [`Counter::count`], with the method that was used.
    ///
    /// # Errors
    /// Those of [`Counter::count`].
    pub fn report(&self, board: &Board) -> Result<Report> {
        self.quick_report(board).map_or_else(|| self.report_on(board.into()), Ok)
    }

    /// Counts an open rectangle. One side may be as long as 2^64 − 1, given a modulus: time then
    /// grows with its logarithm. An exact count takes time close to linear in its digits.
    ///
    /// ```
    /// let counter = boardcover::Counter::new().modulo(1000.try_into()?);
    /// assert_eq!(counter.rectangle(2, 3_000_000_000_000)?.count, 376); // 2^(10^12)
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Counter::count`], and [`Error::Limit`](crate::Error::Limit) for an exact count too long to hold.
    pub fn rectangle(&self, height: u64, width: u64) -> Result<Report> {
        self.report_on(Subject::Open(&[height, width]))
    }

    /// As [`Counter::report`], for any subject.
    ///
    /// ```
    /// use boardcover::{Counter, Subject};
    ///
    /// assert_eq!(Counter::new().report_on(Subject::Open(&[3, 3, 3]))?.count, 5328);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Counter::rectangle`].
    pub fn report_on(&self, subject: Subject) -> Result<Report> {
        self.for_subject(subject).report_with(subject, &self.work(1))
    }

    /// The report of a board that takes microseconds and needs no plan.
    #[inline]
    pub(crate) fn quick_report(&self, board: &Board) -> Option<Report> {
        let count = if self.verify { None } else { self.options.quick_count(board) };
        count.map(|count| Report::plain(count.into(), Method::Quick))
    }

    pub(super) fn report_with(&self, subject: Subject, work: &Work) -> Result<Report> {
        let (choice, modulus) = (subject.choose(Chooser::new(&self.options, work))?, self.options.modulus);
        let counts = choice.strategy.run(modulus, work)?;
        let mut report = Report::new(&counts, choice.strategy.method(), &self.options);
        if let Strategy::Zero(proof) = &choice.strategy {
            report.proof = Some(proof.clone().into());
        }
        if self.verify {
            let steps = choice.strategy.steps(modulus);
            drop(choice);
            report.confirmed_by = Some(self.confirm(subject, &report, &counts, &steps, work)?);
        }
        Ok(report)
    }

    /// Chooses the strategy for `board`, as [`Counter::count`] would, and describes it.
    ///
    /// ```
    /// use boardcover::{Board, Counter, Method};
    ///
    /// let plan = Counter::new().explain(&Board::open(24, 24)?)?;
    /// assert_eq!((plan.method, plan.frontier), (Method::Packed, 25));
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Counter::count`], if even the plan is past a limit.
    pub fn explain(&self, board: &Board) -> Result<Explanation> {
        self.explain_on(board.into())
    }

    /// As [`Counter::explain`], for what [`Counter::rectangle`] would do.
    ///
    /// # Errors
    /// Those of [`Counter::explain`].
    pub fn explain_rectangle(&self, height: u64, width: u64) -> Result<Explanation> {
        self.explain_on(Subject::Open(&[height, width]))
    }

    /// As [`Counter::explain`], for any subject.
    ///
    /// # Errors
    /// Those of [`Counter::explain`].
    pub fn explain_on(&self, subject: Subject) -> Result<Explanation> {
        let (counter, work) = (self.for_subject(subject), self.work(1));
        let choice = subject.choose(Chooser::new(&counter.options, &work))?;
        let (strategy, modulus, mut units) = (&choice.strategy, self.options.modulus, Vec::new());
        // What this machine refuses, the parts of a larger one may hold.
        let portable = Chooser { purpose: Purpose::Split, ..Chooser::new(&counter.options, &work) };
        let elsewhere = strategy.is_refused().then(|| subject.choose(portable).ok()).flatten();
        let whole = elsewhere.as_ref().map_or(strategy, |choice| &choice.strategy);
        whole.split(modulus, whole.cost(), &mut units, &work)?;
        Ok(strategy.explanation(modulus, &units, work.pool.size()))
    }
}
