//! Single covers: listed, picked by index, or drawn at random.

mod planned;
mod tiny;

use crate::board::Board;
use crate::counter::Counter;
use crate::cover::{Cover, Piece};
use crate::error::{Error, Result};
use crate::number::Count;
use crate::route::{Chooser, Method, Options, Outline, Policy, Setting};
use dashu_int::{UBig, ops::BitTest};
use planned::PlannedCovers;
use rand::{Rng, SeedableRng, rngs::ChaCha8Rng};
use tiny::TinyCovers;

/// Covers are worked out in batches of about this many bytes.
const BATCH_BYTES: u64 = 32 << 20;
/// The bytes charged for each cover of a batch, beside those of its cells.
const COVER_BYTES: u64 = 600;

/// All covers of a board, in an order that depends only on the board and the tile set.
///
/// A batch of covers costs a few times the count, so ask the iterators for many rather than
/// calling [`Covers::get`] for each.
pub struct Covers<'a> {
    counter: &'a Counter,
    count: Count,
    source: Source<'a>,
}

enum Source<'a> {
    Tiny(TinyCovers<'a>),
    Planned(PlannedCovers<'a>),
}

fn check(options: &Options) -> Result<()> {
    options.check("covers, which are listed one by one", &[Setting::Verify])
}

pub(super) fn outline(chooser: Chooser, board: &Board) -> Result<Outline> {
    check(chooser.options)?;
    if TinyCovers::count(chooser.options, board).is_some() {
        return Ok(Outline::of_small(Method::Quick));
    }
    let choice =
        chooser.under(Policy::reversible).puzzle(&chooser.options.rules.puzzle(board, chooser.work.budget)?)?;
    Ok(choice.route.outline(None).under("a count that is then walked backwards"))
}

impl Counter {
    /// Counts the covers of a board, ready to list, index and sample them.
    ///
    /// ```
    /// use boardcover::{Board, Counter};
    ///
    /// let counter = Counter::new();
    /// let covers = counter.covers(&Board::open(4, 6)?)?;
    /// assert_eq!(covers.iter().count(), 18);
    /// let random = covers.sample(1, 42).next().unwrap()?;
    /// assert_eq!(random.pieces().len(), 8);
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Counter::count`], and [`Error::Unsupported`] with a modulus, an engine, [`Counter::by`] or
    /// [`Counter::distinct`].
    pub fn covers(&self, board: &Board) -> Result<Covers<'_>> {
        check(&self.options)?;
        let (count, source) = match TinyCovers::count(&self.options, board) {
            Some(count) => (count.into(), Source::Tiny(TinyCovers::new(&self.options, board.clone()))),
            None => {
                let planned = PlannedCovers::new(board, &self.options, &self.work())?;
                (planned.count(), Source::Planned(planned))
            }
        };
        if self.options.verify {
            let verified = self.count(board)?;
            if verified != count {
                return Err(Error::Mismatch(format!(
                    "{count} covers are listed, but the verified count is {verified}"
                )));
            }
        }
        Ok(Covers { counter: self, count, source })
    }
}

impl Covers<'_> {
    /// How many there are.
    pub fn count(&self) -> &Count {
        &self.count
    }

    /// Every piece that a cover might use.
    pub fn pieces(&self) -> &[Piece] {
        match &self.source {
            Source::Tiny(tiny) => &tiny.catalogue().pieces,
            Source::Planned(planned) => &planned.catalogue.pieces,
        }
    }

    /// The cover at `index`, from 0, or `None` past the last.
    ///
    /// # Errors
    /// [`Error::Memory`] or [`Error::Cancelled`].
    pub fn get(&self, index: &Count) -> Result<Option<Cover>> {
        self.stream((*index < self.count).then(|| index.0.clone()).into_iter(), 1).next().transpose()
    }

    /// All covers in order. Memory does not grow with their number.
    pub fn iter(&self) -> impl Iterator<Item = Result<Cover>> + '_ {
        self.starting_at(&Count::default(), 64)
    }

    /// The covers from `index` on, of which about `expected` are worked out at first.
    pub fn starting_at(&self, index: &Count, expected: usize) -> impl Iterator<Item = Result<Cover>> + use<'_> {
        let indices = std::iter::successors(Some(index.0.clone()), |index| Some(index + 1u8));
        self.stream(indices.take_while(|index| *index < self.count.0), expected.max(1))
    }

    /// `amount` independent and exactly uniform covers, or none if there are none. A seed gives
    /// the same covers on every machine.
    pub fn sample(&self, amount: usize, seed: u64) -> impl Iterator<Item = Result<Cover>> + '_ {
        let (mut rng, bits) = (ChaCha8Rng::seed_from_u64(seed), self.count.0.bit_len());
        let draws = std::iter::repeat_with(move || {
            let mut bytes = vec![0; bits.div_ceil(8)];
            rng.fill_bytes(&mut bytes);
            UBig::from_le_bytes(&bytes) >> (8 * bytes.len() - bits)
        });
        self.stream(draws.filter(|index| *index < self.count.0).take(if bits == 0 { 0 } else { amount }), 1024)
    }

    /// The covers at `indices`, in batches that grow from `size`. It ends after an error.
    fn stream<'s>(
        &'s self,
        mut indices: impl Iterator<Item = UBig> + 's,
        mut size: usize,
    ) -> impl Iterator<Item = Result<Cover>> + 's {
        let batches = std::iter::from_fn(move || {
            let room = self.counter.budget.room_for(4 * BATCH_BYTES) / 4;
            let some: Vec<_> = indices.by_ref().take(size.min((room / self.cover_bytes()).max(1) as usize)).collect();
            let covers = (!some.is_empty()).then(|| self.covers_at(some))?;
            size = if covers.is_ok() { size.saturating_mul(16) } else { 0 };
            Some(covers)
        });
        batches.flat_map(|covers| {
            let error = covers.as_ref().err().cloned().map(Err);
            covers.into_iter().flatten().map(Ok).chain(error)
        })
    }

    fn cover_bytes(&self) -> u64 {
        match &self.source {
            Source::Tiny(_) => COVER_BYTES,
            Source::Planned(planned) => COVER_BYTES + planned.cover_bytes,
        }
    }

    fn covers_at(&self, indices: Vec<UBig>) -> Result<Vec<Cover>> {
        let work = self.counter.work();
        work.advance(0.0)?;
        match &self.source {
            Source::Tiny(tiny) => Ok(tiny.covers_at(indices)),
            Source::Planned(planned) => {
                let _lease = work.budget.lease(self.cover_bytes() * indices.len() as u64)?;
                planned.covers_at(indices, &work)
            }
        }
    }
}
