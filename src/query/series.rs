//! Boards in bulk: series, whole tables, and recurrences.

use super::{Report, count};
use crate::board::Figure;
use crate::counter::Counter;
use crate::engine::recurrence::Recurrence;
use crate::error::{Error, Result};
use crate::grid::{Grid, Motion};
use crate::number::Count;
use crate::route::{Chooser, Claim, Method, Outline, RecurrenceRoute, Setting, SharedSweep, Subject};
use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Continue};

/// A family of boards, one for each n.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Series {
    /// Open boards of `step × n` rows, or layers.
    Strip {
        /// The width; or, for cubes, the height and the width.
        section: Vec<u64>,
        /// The rows or layers for each n.
        step: u64,
    },
    /// The figure of size n.
    Figure(Figure),
}

impl Series {
    /// Passes `ask` its board `n`.
    fn with_board<T>(&self, n: u64, grid: Grid, ask: impl FnOnce(Subject) -> T) -> T {
        match self {
            Self::Strip { section, step } => ask(Subject::Open(&[&[step.saturating_mul(n)], &section[..]].concat())),
            Self::Figure(figure) => ask(Subject::Figure(*figure, grid, n)),
        }
    }
}

/// The sides across a strip: its width or, for a box of cubes, a slice of its height and its width.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section(Vec<u64>);

impl From<u64> for Section {
    fn from(width: u64) -> Self {
        Self(vec![width])
    }
}

impl From<&[u64]> for Section {
    fn from(sides: &[u64]) -> Self {
        Self(sides.into())
    }
}

impl Counter {
    /// Passes `visit` each `n` from 0 to `length`, with the count of `step × n` rows of `width`
    /// columns, until it breaks. All terms come from one sweep.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let mut terms = Vec::new();
    /// boardcover::Counter::new().series(4, 3, 4, |_, count| {
    ///     terms.push(count);
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(terms, [1, 4, 18, 88, 468]);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Counter::count`]. The terms before the error have been passed on.
    pub fn series(
        &self,
        width: u64,
        step: u64,
        length: u64,
        mut visit: impl FnMut(u64, Count) -> ControlFlow<()>,
    ) -> Result<()> {
        self.terms(&Series::Strip { section: vec![width], step }, length, |n, report| visit(n, report.count))
    }

    /// As [`Counter::series`], for any series, and with whole reports.
    ///
    /// # Errors
    /// Those of [`Counter::series`].
    pub fn terms(
        &self,
        series: &Series,
        length: u64,
        mut visit: impl FnMut(u64, Report) -> ControlFlow<()>,
    ) -> Result<()> {
        count::check(&self.options)?;
        let (work, mut next) = (self.work(), 0);
        let term = |n| series.with_board(n, self.tile_set().grid(), |board| self.report_on(board));
        if let &Series::Strip { ref section, step } = series
            && let Some(strip) = Chooser::new(&self.options, &work).series(section, step, length)?
        {
            if visit(0, term(0)?).is_break() {
                return Ok(());
            }
            next = 1;
            let swept = strip.sweep(step * length, self.options.modulus, &work, |row, counts| {
                next = row / step + 1;
                if !row.is_multiple_of(step) {
                    return Continue(());
                }
                visit(row / step, Report::new(&counts, Method::Strip, &self.options))
            });
            // A proof or a plan may still settle a board whose strip does not fit.
            if !matches!(swept, Err(Error::Memory { .. })) {
                return swept;
            }
        }
        for n in next..=length {
            work.advance(0.0)?;
            if visit(n, term(n)?).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Counts open rectangles, given as (height, width), with one sweep for each narrow side. The
    /// iterator does each sweep when it first needs it.
    ///
    /// ```
    /// let counter = boardcover::Counter::new();
    /// let counts: Result<Vec<_>, _> = counter.rectangles(&[(6, 6), (9, 6), (6, 2)]).collect();
    /// assert_eq!(counts?, [162, 4312, 4]);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    pub fn rectangles<'a>(&'a self, sizes: &'a [(u64, u64)]) -> impl Iterator<Item = Result<Count>> + 'a {
        self.table(sizes).map(|report| report.map(|report| report.count))
    }

    /// As [`Counter::rectangles`], with whole reports.
    pub fn table<'a>(&'a self, sizes: &'a [(u64, u64)]) -> impl Iterator<Item = Result<Report>> + 'a {
        let (work, is_symmetric) = (self.work(), self.tile_set().images(Motion::TRANSPOSE).is_some());
        let mut pending = sweeps_of(Chooser::new(&self.options, &work), sizes);
        let mut swept = BTreeMap::new();
        sizes.iter().map(move |&(height, width)| {
            count::check(&self.options)?;
            work.advance(0.0)?;
            let chooser = Chooser::new(&self.options, &work);
            let place = chooser.place_in_sweep((height, width), is_symmetric);
            if let Some((sweep, _)) = place
                && let Some(wanted) = pending.as_mut().map_err(|error| error.clone())?.remove(&sweep)
            {
                swept.insert(sweep, reports_of(chooser, sweep, &wanted));
            }
            let report = place.and_then(|(sweep, rows)| swept.get(&sweep)?.get(&rows).cloned());
            report.map_or_else(|| self.rectangle(height, width), Ok)
        })
    }

    /// The shortest recurrence for the counts of `step × n` rows of a strip. Its `section` is most often a width.
    ///
    /// Time grows with the cube of the states across the strip: about 8-fold for each further
    /// column of L-trominoes.
    ///
    /// ```
    /// let recurrence = boardcover::Counter::new().recurrence(4, 3)?;
    /// assert_eq!(recurrence.to_string(), "a(n) = 10*a(n-1) - 22*a(n-2) - 4*a(n-3)");
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Limit`] past 30,000 states. [`Error::Unsupported`] with a modulus, with
    /// [`Counter::distinct`], with the backtracker, or if a side or `step` is 0.
    pub fn recurrence(&self, section: impl Into<Section>, step: u64) -> Result<Recurrence> {
        let (section, work) = (section.into(), self.work());
        let chooser = Chooser::new(&self.options, &work);
        let route = recurrence_route(chooser, &section, step)?;
        let recurrence = route.run(&work)?;
        if self.options.verify {
            // A term past those that the proof used, from a sweep of the board itself.
            let n = 2 * route.states as u64 + 1;
            let (predicted, sides) =
                (recurrence.far_term(n, None, &work)?.into(), [&[step * n], &section.0[..]].concat());
            let claim = Claim { counts: &predicted, method: Method::Recurrence, proof: None, steps: &[0] };
            chooser.confirm(Subject::Board(&*Subject::Open(&sides).board()?), claim)?;
        }
        Ok(recurrence)
    }
}

pub(super) fn recurrence_route<'a>(chooser: Chooser<'a>, section: &Section, step: u64) -> Result<RecurrenceRoute<'a>> {
    chooser
        .options
        .check("a recurrence, which is of plain counts over the integers", &[Setting::Engine, Setting::Verify])?;
    chooser.recurrence(&section.0, step)
}

/// The sweeps that pass several of the `sizes`, each with those numbers of rows in order. A board
/// with a sweep to itself can meet in the middle instead.
fn sweeps_of(chooser: Chooser, sizes: &[(u64, u64)]) -> Result<BTreeMap<SharedSweep, Vec<u64>>> {
    let is_symmetric = chooser.options.rules.tiles.images(Motion::TRANSPOSE).is_some();
    let mut sweeps = BTreeMap::<SharedSweep, Vec<u64>>::new();
    for &size in sizes {
        chooser.work.advance(0.0)?;
        if let Some((sweep, rows)) = chooser.place_in_sweep(size, is_symmetric) {
            sweeps.entry(sweep).or_default().push(rows);
        }
    }
    sweeps.retain(|_, wanted| {
        wanted.sort_unstable();
        wanted.dedup();
        wanted.len() > 1
    });
    Ok(sweeps)
}

/// The reports for the `wanted` numbers of rows. One that is left out is counted, or refused, on its own.
fn reports_of(chooser: Chooser, sweep: SharedSweep, wanted: &[u64]) -> BTreeMap<u64, Report> {
    let (mut reports, most) = (BTreeMap::new(), wanted[wanted.len() - 1]);
    let keep = |rows, counts| {
        if wanted.binary_search(&rows).is_ok() {
            reports.insert(rows, Report::new(&counts, Method::Strip, chooser.options));
        }
        Continue(())
    };
    _ = chooser.shared_strip(sweep, most).and_then(|it| it.sweep(most, chooser.options.modulus, chooser.work, keep));
    reports
}

pub(super) fn outline_of_terms(chooser: Chooser, series: &Series, length: u64) -> Result<Outline> {
    count::check(chooser.options)?;
    if let &Series::Strip { ref section, step } = series
        && let Some(strip) = chooser.series(section, step, length)?
    {
        return Ok(Outline::of_sweep(&strip, step * length));
    }
    series.with_board(length, chooser.options.rules.tiles.grid(), |last| outline_apart(chooser, last))
}

pub(super) fn outline_of_table(chooser: Chooser, sizes: &[(u64, u64)]) -> Result<Outline> {
    count::check(chooser.options)?;
    let sweeps = sweeps_of(chooser, sizes)?.len();
    let narrow_side_first = |&&(height, width): &&(u64, u64)| (height.min(width), height.max(width));
    match sizes.iter().max_by_key(narrow_side_first) {
        Some(&(height, width)) if sweeps == 0 => outline_apart(chooser, Subject::Open(&[height, width])),
        _ => Ok(Outline::of(Method::Strip, &format!("{sweeps} strip sweeps, and each board that none passes apart"))),
    }
}

fn outline_apart(chooser: Chooser, largest: Subject) -> Result<Outline> {
    let outline = chooser.count(largest)?.route.outline(chooser.options.modulus);
    Ok(outline.under("each board apart, and the largest by"))
}
