//! Counts one board.

use super::Report;
use crate::board::Board;
use crate::counter::Counter;
use crate::error::Result;
use crate::number::Count;
use crate::route::{Chooser, Claim, CountRoute, Method, Options, Setting, Subject};
use std::sync::LazyLock;

/// Counts the covers of `board` by L-trominoes, as [`Counter::count`] does by default.
///
/// # Errors
/// [`Error::Memory`](crate::Error::Memory) if the board is too hard for this machine.
pub fn count(board: &Board) -> Result<Count> {
    static DEFAULT: LazyLock<Counter> = LazyLock::new(Counter::new);
    DEFAULT.count(board)
}

#[inline]
pub(super) fn check(options: &Options) -> Result<()> {
    options.check("a count", Setting::OF_COUNTS)
}

impl Counter {
    /// The number of covers. A board with no free cell has one, the empty one.
    ///
    /// Time is linear in the area, and exponential in the widest cut that the planner cannot avoid.
    ///
    /// # Errors
    /// [`Error::Memory`](crate::Error::Memory) or [`Error::Limit`](crate::Error::Limit) if the board is too
    /// hard, [`Error::Unsupported`](crate::Error::Unsupported) if an option does not apply, and the errors of
    /// [`Counter::verify`], [`Counter::time_limit`] and [`Counter::monitor`].
    pub fn count(&self, board: &Board) -> Result<Count> {
        self.report_on(board).map(|report| report.count)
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

    /// As [`Counter::count`], for any [`Subject`], and with the route that was taken.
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
    pub fn report_on<'s>(&self, subject: impl Into<Subject<'s>>) -> Result<Report> {
        let subject = subject.into();
        self.quick_report(subject).map_or_else(|| self.for_subject(subject)?.full_report(subject), Ok)
    }

    /// The report of a board that takes microseconds and needs no plan.
    #[inline]
    pub(crate) fn quick_report(&self, subject: Subject) -> Option<Report> {
        let Subject::Board(board) = subject else { return None };
        if self.options.verify || check(&self.options).is_err() {
            return None;
        }
        Some(Report::plain(self.options.quick_count(board)?.into(), Method::Quick))
    }

    fn full_report(&self, subject: Subject) -> Result<Report> {
        check(&self.options)?;
        let (work, modulus) = (self.work(), self.options.modulus);
        let chooser = Chooser::new(&self.options, &work);
        let choice = chooser.count(subject)?;
        let taken = choice.route.run(modulus, &work)?;
        let mut report = Report::new(&taken.answer, taken.method, &self.options);
        report.abandoned = taken.abandoned;
        if let CountRoute::Zero(proof) = &choice.route {
            report.proof = Some(proof.clone().into());
        }
        if self.options.verify {
            let steps = choice.route.steps(modulus);
            drop(choice);
            let claim =
                Claim { counts: &taken.answer, method: taken.method, proof: report.proof.as_deref(), steps: &steps };
            report.confirmed_by = Some(chooser.confirm(subject, claim)?);
        }
        Ok(report)
    }
}
