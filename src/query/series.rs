//! Boards in bulk: series, whole tables, and recurrences.

use super::{Report, Subject};
use crate::board::Figure;
use crate::counter::Counter;
use crate::engine::recurrence::{Lengths, MAX_STATES, Recurrence, too_many_states};
use crate::error::{Error, Result};
use crate::grid::Motion;
use crate::number::Count;
use crate::rule::Shortcut;
use crate::strategy::{Chooser, Engine, Method};
use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Continue};

/// From this step on, a series may be quicker by the far terms of a recurrence.
const LONG_STEP: u64 = 1000;
const SECTION_SIDES: &str = "a strip has one side across, and a box has two";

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

/// One sweep that counts the rectangles of a table with one width.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SharedSweep {
    width: u64,
    /// Whether the tiles must be transposed for it.
    is_transposed: bool,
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
        let mut swept = None;
        if let Series::Strip { section, step } = series {
            if !(1..=2).contains(&section.len()) {
                return Err(Error::Unsupported(SECTION_SIDES.into()));
            }
            let rows =
                step.checked_mul(length).ok_or_else(|| Error::Limit("a strip may have fewer than 2^64 rows".into()))?;
            // Boards that are wider than long are better swept the other way, one by one.
            let is_long = section.iter().all(|&side| rows >= side);
            let has_far_terms = || {
                self.explain_on(Subject::Open(&[&[*step], &section[..]].concat()))
                    .is_ok_and(|it| it.method == Method::Recurrence)
            };
            swept = (is_long && self.shares_sweeps(section) && !(*step >= LONG_STEP && has_far_terms()))
                .then_some((section, *step, rows));
        }
        let mut next = 0;
        if let Some((section, step, rows)) = swept {
            if visit(0, self.term(series, 0)?).is_break() {
                return Ok(());
            }
            next = 1;
            let outcome = self.sweep(section, None, rows, |row, report| {
                next = row / step + 1;
                if row.is_multiple_of(step) { visit(row / step, report) } else { Continue(()) }
            });
            // A proof or a plan may still settle a board whose strip does not fit.
            if !matches!(outcome, Err(Error::Memory { .. })) {
                return outcome;
            }
        }
        for n in next..=length {
            if visit(n, self.term(series, n)?).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The report of board `n` of a series.
    ///
    /// # Errors
    /// Those of [`Counter::rectangle`].
    pub fn term(&self, series: &Series, n: u64) -> Result<Report> {
        match series {
            Series::Strip { section, step } => {
                self.report_on(Subject::Open(&[&[step.saturating_mul(n)], &section[..]].concat()))
            }
            Series::Figure(figure) => self.report(&figure.board(self.tile_set().grid(), n)?),
        }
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
        let is_symmetric = self.tile_set().images(Motion::TRANSPOSE).is_some();
        let mut pending = BTreeMap::<SharedSweep, Vec<u64>>::new();
        for (sweep, rows) in sizes.iter().filter_map(|&size| self.place_in_sweep(size, is_symmetric)) {
            pending.entry(sweep).or_default().push(rows);
        }
        let mut swept = BTreeMap::new();
        sizes.iter().map(move |&(height, width)| {
            let place = self.place_in_sweep((height, width), is_symmetric);
            if let Some((sweep, _)) = place
                && let Some(wanted) = pending.remove(&sweep)
            {
                swept.insert(sweep, self.reports_of(sweep, wanted));
            }
            let report = place.and_then(|(sweep, rows)| swept.get(&sweep)?.get(&rows).cloned());
            report.map_or_else(|| self.rectangle(height, width), Ok)
        })
    }

    /// The sweep that passes a rectangle, and after how many rows.
    fn place_in_sweep(&self, (height, width): (u64, u64), is_symmetric: bool) -> Option<(SharedSweep, u64)> {
        let work = self.work(1);
        let chooser = Chooser::new(&self.options, &work);
        let (motion, sides) = chooser.longest_first(&[height, width]);
        let is_shared = height > 0 && self.shares_sweeps(&sides[1..]);
        let sweep = SharedSweep { width: sides[1], is_transposed: motion.is_some() && !is_symmetric };
        (is_shared && matches!(chooser.open_proof(&[height, width], false), Ok(None))).then_some((sweep, sides[0]))
    }

    /// The reports for the `wanted` numbers of rows. One that is left out is counted, or refused, on its own.
    fn reports_of(&self, sweep: SharedSweep, mut wanted: Vec<u64>) -> BTreeMap<u64, Report> {
        wanted.sort_unstable();
        wanted.dedup();
        let mut reports = BTreeMap::new();
        // A board with a sweep to itself can meet in the middle instead.
        if let [_, .., most] = wanted[..] {
            _ = self.sweep(&[sweep.width], sweep.is_transposed.then_some(Motion::TRANSPOSE), most, |rows, report| {
                if wanted.binary_search(&rows).is_ok() {
                    reports.insert(rows, report);
                }
                Continue(())
            });
        }
        reports
    }

    /// Whether one sweep is the way to the counts of all lengths.
    fn shares_sweeps(&self, section: &[u64]) -> bool {
        let work = self.work(1);
        let chooser = Chooser::new(&self.options, &work);
        !self.verify && chooser.has_strip(section) && !chooser.prefers_determinants(section)
    }

    fn sweep(
        &self,
        section: &[u64],
        motion: Option<Motion>,
        rows: u64,
        mut visit: impl FnMut(u64, Report) -> ControlFlow<()>,
    ) -> Result<()> {
        let work = self.work(1);
        let area = Subject::Open(&[&[rows], section].concat()).area();
        let strip = Chooser::new(&self.options, &work).strip(section, motion, area)?;
        strip.sweep(rows, self.options.modulus, &work, |row, counts| {
            visit(row, Report::new(&counts, Method::Strip, &self.options))
        })
    }

    /// The shortest recurrence for the counts of `step × n` rows of `width` columns.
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
    /// [`Counter::distinct`], with the backtracker, or if `width` or `step` is 0.
    pub fn recurrence(&self, width: u64, step: u64) -> Result<Recurrence> {
        self.recurrence_across(&[width], step)
    }

    /// As [`Counter::recurrence`], for a strip or a box with the sides `section` across.
    ///
    /// # Errors
    /// Those of [`Counter::recurrence`].
    pub fn recurrence_across(&self, section: &[u64], step: u64) -> Result<Recurrence> {
        let (options, work) = (&self.options, self.work(1));
        let (chooser, tiles) = (Chooser::new(options, &work), &options.rules.tiles);
        let obstacles = [
            (!(1..=2).contains(&section.len()), SECTION_SIDES),
            (options.modulus.is_some(), "a recurrence is found over the integers, so it takes no modulus"),
            (
                options.distinct,
                "distinct counts come from no single transfer matrix, so no recurrence can be proved for them",
            ),
            (matches!(options.engine, Engine::Backtrack | Engine::Plain), "this engine cannot prove a recurrence"),
            (
                !options.rules.allow(Shortcut::Recurrences),
                "no recurrence can be proved under these rules: it takes whole counts, a strip that repeats, \
                 and a maximum for each tile that has a minimum",
            ),
            (section.contains(&0) || step == 0, "a recurrence needs a width and a step of at least 1"),
            (
                !step.is_multiple_of(tiles.grid().period() as u64),
                "triangles repeat every two rows, so a recurrence needs an even step",
            ),
            (
                !chooser.has_strip(section),
                "a recurrence needs a strip with two plain ends, a fixed set of tiles, and no tatami rule",
            ),
        ];
        if let Some((_, cause)) = obstacles.into_iter().find(|(is_there, _)| *is_there) {
            return Err(Error::Unsupported(cause.into()));
        }
        let (strip, lengths) = (chooser.strip(section, None, u128::MAX)?, Lengths { step, offset: 0 });
        let states = strip.count_states(lengths, MAX_STATES, &work)?.ok_or_else(too_many_states)?;
        let recurrence = strip.prove(lengths, states, &work)?;
        if self.verify {
            // A term past those that the proof used, from a sweep of the board itself.
            let n = 2 * states as u64 + 1;
            let (predicted, sides) = (recurrence.far_term(n, None, &work)?.into(), [&[step * n], section].concat());
            let report = Report::new(&predicted, Method::Recurrence, options);
            self.confirm((&*Subject::Open(&sides).board()?).into(), &report, &predicted, &[0], &work)?;
        }
        Ok(recurrence)
    }
}
