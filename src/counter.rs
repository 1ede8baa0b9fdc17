//! The options of a count, and nothing else. Each question that it answers is a file of `query/`.

use crate::board::Reader;
use crate::grid::Wrap;
use crate::rule::{Gaps, Tally, Tatami, Wrapping};
use crate::strategy::{Engine, Options};
use crate::tile::TileSet;
use crate::work::{Budget, Lease, Monitor, Pool, Work};
use std::io::Read;
use std::num::{NonZeroU64, NonZeroUsize};
use std::sync::Arc;

/// The options of a count. Keep one for many boards: it owns the threads and the memory budget,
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
    pub(crate) verify: bool,
    pub(crate) pool: Arc<Pool>,
    pub(crate) budget: Arc<Budget>,
    monitor: Option<Arc<dyn Monitor>>,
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

    /// Counts again by another [`Route`](crate::Route), and fails unless the two agree.
    pub fn verify(self, verify: bool) -> Self {
        Self { verify, ..self }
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
    pub fn reserve(&self, bytes: u64) -> crate::error::Result<Reservation<'_>> {
        self.budget.lease(bytes).map(|lease| Reservation { _lease: lease })
    }

    pub(crate) fn work(&self, case: u64) -> Work<'_> {
        Work::new(&self.budget, &self.pool, self.monitor.as_deref(), case)
    }
}

impl std::fmt::Debug for Counter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Options { rules, modulus, engine, distinct, .. } = &self.options;
        (f.debug_struct("Counter").field("rules", rules).field("modulus", modulus).field("engine", engine))
            .field("distinct", distinct)
            .field("verify", &self.verify)
            .finish_non_exhaustive()
    }
}
