//! The options of a question, and nothing else. Each question that it answers is a file of `query/`.

use crate::board::Reader;
use crate::error::Result;
use crate::grid::Wrap;
use crate::route::{Engine, Options, Subject};
use crate::rule::{Gaps, Tally, Tatami, Wrapping};
use crate::tile::TileSet;
use crate::work::{Budget, Lease, Monitor, Pool, Work};
use std::borrow::Cow;
use std::io::Read;
use std::num::{NonZeroU64, NonZeroUsize};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The options of a question. One that does not apply to the question is an error. Keep one for many boards: it owns the threads and the memory budget,
/// and its clones share both.
///
/// ```
/// use boardcover::{Board, Counter};
///
/// let counter = Counter::new().tiles("domino".parse()?).modulo(1000.try_into()?);
/// assert_eq!(counter.count(&Board::open(8, 8)?)?, 816); // of 12,988,816
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Counter {
    pub(crate) options: Options,
    pub(crate) pool: Arc<Pool>,
    pub(crate) budget: Arc<Budget>,
    monitor: Option<Arc<dyn Monitor>>,
    /// The boards of its batch that come before the one that it is asked about.
    pub(crate) earlier_cases: u64,
    /// When all its work ends, whatever the time limit of each question.
    deadline: Option<Instant>,
}

/// A share of a counter's memory budget, given back when it is dropped.
#[must_use]
pub struct Reservation<'a> {
    _lease: Lease<'a>,
}

impl Counter {
    /// Exact counts of L-tromino covers, on all cores, in most of the available memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Covers with these tiles.
    pub fn tiles(self, tiles: TileSet) -> Self {
        Self { options: self.options.with_tiles(tiles), ..self }
    }

    /// Counts modulo any number, prime or not.
    pub fn modulo(mut self, modulus: NonZeroU64) -> Self {
        self.options.modulus = Some(modulus);
        self
    }

    /// Forces a method, for comparison.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.options.engine = engine;
        self
    }

    /// Counts covers up to the symmetries that the board and the tile set share.
    pub fn distinct(mut self, distinct: bool) -> Self {
        self.options.distinct = distinct;
        self
    }

    /// Confirms each answer by another [`Route`](crate::Route), and fails unless the two agree.
    pub fn verify(mut self, verify: bool) -> Self {
        self.options.verify = verify;
        self
    }

    /// Has [`Counter::solve`] also find a second cover, or prove that there is none. Under
    /// [`Counter::distinct`], turned and flipped covers are the same.
    pub fn unique(mut self, unique: bool) -> Self {
        self.options.unique = unique;
        self
    }

    /// Has [`Counter::solve`] search in another order. The same seed gives the same cover on every machine.
    pub fn seed(mut self, seed: u64) -> Self {
        self.options.seed = (seed != 0).then_some(seed);
        self
    }

    /// Has [`Counter::pack`] also count the best packings, under the modulus and the symmetries.
    pub fn ways(mut self, ways: bool) -> Self {
        self.options.ways = ways;
        self
    }

    /// Gives a question up after this long, with [`Error::Deadline`](crate::Error::Deadline). A search
    /// for a cover answers [`Solution::Unknown`](crate::Solution::Unknown) instead.
    pub fn time_limit(mut self, limit: impl Into<Option<Duration>>) -> Self {
        self.options.time_limit = limit.into();
        self
    }

    /// Works on this many threads.
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { pool: Arc::new(Pool::with_size(threads.get())), ..self }
    }

    /// Keeps tables and plans within this many bytes, or within the available memory if that is less.
    pub fn memory(self, bytes: u64) -> Self {
        Self { budget: Arc::new(Budget::with_limit(bytes)), ..self }
    }

    /// Reports progress to `monitor`, and lets it cancel.
    pub fn monitor(self, monitor: Arc<dyn Monitor>) -> Self {
        Self { monitor: Some(monitor), ..self }
    }

    /// Joins edges of every board.
    pub fn wrap(mut self, wrap: Wrap) -> Self {
        self.options.rules.set((wrap != Wrap::None).then_some(Wrapping(wrap)));
        self
    }

    /// Makes every cell optional.
    pub fn gaps(mut self, gaps: bool) -> Self {
        self.options.rules.set(gaps.then_some(Gaps));
        self
    }

    /// Allows no four tiles to meet at a point.
    pub fn tatami(mut self, tatami: bool) -> Self {
        self.options.rules.set(tatami.then_some(Tatami));
        self
    }

    /// Counts by the number of these tiles: `all`, or a list of tiles and families of the set.
    /// [`Report::counts`](crate::Report::counts) then has the terms.
    ///
    /// ```
    /// let counter = boardcover::Counter::new().tiles("domino,monomino".parse()?).by("domino");
    /// assert_eq!(counter.rectangle(2, 2)?.counts.unwrap(), [1, 4, 2]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn by(mut self, tiles: &str) -> Self {
        self.options.rules.set(Some(Tally(tiles.into())));
        self
    }

    /// The tiles that it covers with.
    pub fn tile_set(&self) -> &TileSet {
        &self.options.rules.tiles
    }

    /// A reader of boards for this counter: on the grid of its tiles, for its wrap, and within its budget.
    pub fn reader<R: Read>(&self, source: R) -> Reader<R> {
        let memory = self.budget.stated_limit().unwrap_or(u64::MAX);
        Reader::new(source).grid(self.tile_set().grid()).wrap(self.options.rules.wrap()).memory(memory)
    }

    /// The first tile on a board that cannot be laid. A case with its own tile is judged when it is packed.
    #[inline]
    #[cfg(feature = "cli")]
    pub(crate) fn misplaced(&self, case: &crate::Case) -> Option<crate::rule::Misplaced> {
        (case.board.has_placed() && case.tile.is_none())
            .then(|| self.options.rules.misplaced(&case.board, &self.budget))?
    }

    /// The bytes of its budget.
    pub fn memory_limit(&self) -> u64 {
        self.budget.limit()
    }

    /// The most bytes of its budget that it and its clones have held at once.
    pub fn peak_memory(&self) -> u64 {
        self.budget.peak()
    }

    /// Takes `bytes` of the budget for the caller's own use.
    ///
    /// # Errors
    /// [`Error::Memory`](crate::Error::Memory) if they do not fit.
    pub fn reserve(&self, bytes: u64) -> Result<Reservation<'_>> {
        self.budget.lease(bytes).map(|lease| Reservation { _lease: lease })
    }

    /// This counter, with the own tiles of a [`Kit`](crate::Kit) or a [`Case`](crate::Case).
    ///
    /// # Errors
    /// [`Error::Unsupported`](crate::Error::Unsupported) if a case's tile is no tile.
    #[inline]
    pub fn for_subject<'s>(&self, subject: impl Into<Subject<'s>>) -> Result<Cow<'_, Self>> {
        Ok(subject.into().own_tiles()?.map_or(Cow::Borrowed(self), |tiles| Cow::Owned(self.clone().tiles(tiles))))
    }

    pub(crate) fn until(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// A clone whose [`Counter::peak_memory`] is that of its own work.
    pub(crate) fn with_own_peak(&self) -> Self {
        Self { budget: Arc::new(self.budget.unused_copy()), ..self.clone() }
    }

    /// The surroundings of one question, whose time starts now.
    pub(crate) fn work(&self) -> Work<'_> {
        let mut work = Work::new(&self.budget, &self.pool, self.monitor.as_deref(), self.earlier_cases + 1);
        let end_of_limit = self.options.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        work.deadline = self.deadline.or(end_of_limit);
        work
    }
}

impl std::fmt::Debug for Counter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Counter").field("options", &self.options).finish_non_exhaustive()
    }
}
