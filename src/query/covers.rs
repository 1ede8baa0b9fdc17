//! Single covers: listed, picked by index, or drawn at random.

use crate::board::Board;
use crate::counter::Counter;
use crate::cover::{Catalogue, Cover, Piece};
use crate::engine::{count_plan, unrank};
use crate::error::{Error, Result};
use crate::number::{Count, product};
use crate::plan::Plan;
use crate::problem::{NONE, Problem};
use crate::rule::Puzzle;
use crate::strategy::{Chooser, Engine, Purpose, Strategy};
use crate::work::{Lease, Work};
use dashu_int::{UBig, ops::BitTest, ops::DivRem};
use rand::{Rng, SeedableRng, rngs::ChaCha8Rng};
use std::sync::Arc;

/// Covers are worked out in batches of about this many bytes.
const BATCH_BYTES: u64 = 32 << 20;
/// The bytes charged for each cover of a batch, for each of its cells, and for each of its regions.
const COVER_BYTES: usize = 600;
const CELL_BYTES: usize = 8;
const REGION_BYTES: usize = 64;

/// A region that leaves a choice.
struct Region {
    plan: Plan,
    count: UBig,
}

/// All covers of a board, in an order that depends only on the board and the tile set.
///
/// A batch of covers costs a few times the count, so ask the iterators for many rather than
/// calling [`Covers::get`] for each.
pub struct Covers<'a> {
    counter: &'a Counter,
    count: Count,
    regions: Vec<Region>,
    /// The ids of the placements that every cover has.
    forced: Vec<u32>,
    catalogue: Arc<Catalogue>,
    /// For the id of each placement, its piece in the catalogue, or `NONE`.
    pieces: Vec<u32>,
    cover_bytes: u64,
    _lease: Lease<'a>,
}

impl Counter {
    /// Counts the covers of `board`, ready to list, index and sample them.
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
    /// Those of [`Counter::count`], and [`Error::Unsupported`] with a modulus, [`Counter::by`] or
    /// [`Counter::distinct`].
    pub fn covers(&self, board: &Board) -> Result<Covers<'_>> {
        let (options, work) = (&self.options, self.work(1));
        if options.modulus.is_some() || options.distinct || options.rules.has_tally() {
            return Err(Error::Unsupported(
                "covers are listed one by one: not modulo a number, by a tile, or up to symmetry".into(),
            ));
        }
        let covers = self.covers_of(&options.rules.puzzle(board, &self.budget)?, &work)?;
        if self.verify {
            let verified = self.report(board)?.count;
            if verified != covers.count {
                return Err(Error::Mismatch(format!(
                    "{} covers are listed, but the verified count is {verified}",
                    covers.count
                )));
            }
        }
        Ok(covers)
    }

    pub(super) fn covers_of(&self, puzzle: &Puzzle, work: &Work) -> Result<Covers<'_>> {
        // The order follows from the plans, so they must not depend on the engine.
        let choice = Chooser {
            purpose: Purpose::List,
            engine: Engine::Auto,
            modulus: None,
            ..Chooser::new(&self.options, work)
        }
        .puzzle(puzzle)?;
        let (mut plans, mut forced) = (Vec::new(), Vec::new());
        let has_cover = gather(choice.strategy, &mut plans, &mut forced)?;
        let regions = work.pool.map(true, plans.into_iter().filter(|_| has_cover), |plan| {
            Ok(Region { count: count_plan(&plan, None, work)?.total(), plan })
        })?;
        let count = Count(
            product(&Vec::from_iter(regions.iter().map(|region| region.count.clone())), None) * u8::from(has_cover),
        );

        let problem = choice.problem.unwrap_or_default();
        drop(choice.lease);
        let lease = self.work(1).budget.lease(Problem::bytes(&problem.placements) * 3 / 2)?;
        let ids = regions.iter().flat_map(|region| &region.plan.problem.ids).chain(&forced);
        let mut listed = Vec::from_iter(ids.filter_map(|&id| Some((Piece::of(id, &problem, puzzle)?, id))));
        listed.sort_unstable();
        let mut pieces = vec![NONE; problem.placements.len()];
        listed.iter().zip(0..).for_each(|(&(_, id), piece)| pieces[id as usize] = piece);
        let catalogue = Catalogue::new(listed.into_iter().map(|(piece, _)| piece).collect(), puzzle).into();
        let cover_bytes = (COVER_BYTES + CELL_BYTES * problem.items.len() + REGION_BYTES * regions.len()) as u64;
        Ok(Covers { counter: self, count, regions, forced, catalogue, pieces, cover_bytes, _lease: lease })
    }
}

/// Collects the plans and the forced placements of a strategy for listing; false if there is no cover.
fn gather(strategy: Strategy, plans: &mut Vec<Plan>, all_forced: &mut Vec<u32>) -> Result<bool> {
    match strategy {
        Strategy::Product { factors, forced } => {
            all_forced.extend(forced);
            let outcomes = Vec::from_iter(factors.into_iter().map(|factor| gather(factor, plans, all_forced)));
            if outcomes.contains(&Ok(false)) {
                Ok(false)
            } else {
                outcomes.into_iter().find(Result::is_err).unwrap_or(Ok(true))
            }
        }
        Strategy::Plan(_, Some(refusal)) => Err(refusal),
        Strategy::Plan(plan, None) => {
            plans.push(*plan);
            Ok(true)
        }
        Strategy::Zero(_) => Ok(false),
        _ => unreachable!("covers are listed from plans alone"),
    }
}

impl Covers<'_> {
    /// How many there are.
    pub fn count(&self) -> &Count {
        &self.count
    }

    /// Every piece that a cover might use.
    pub fn pieces(&self) -> &[Piece] {
        &self.catalogue.pieces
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
            let room = self.counter.work(1).budget.room_for(4 * BATCH_BYTES) / 4;
            let some: Vec<_> = indices.by_ref().take(size.min((room / self.cover_bytes).max(1) as usize)).collect();
            let covers = (!some.is_empty()).then(|| self.covers_at(some))?;
            size = if covers.is_ok() { size.saturating_mul(16) } else { 0 };
            Some(covers)
        });
        batches.flat_map(|covers| {
            let error = covers.as_ref().err().cloned().map(Err);
            covers.into_iter().flatten().map(Ok).chain(error)
        })
    }

    fn covers_at(&self, indices: Vec<UBig>) -> Result<Vec<Cover>> {
        let work = self.counter.work(1);
        let _lease = work.budget.lease(self.cover_bytes * indices.len() as u64)?;
        // An index has one digit for each region, in the base of that region's count.
        let mut rests = indices.clone();
        let digits = self.regions.iter().map(|region| {
            let digit = |rest: &mut UBig| {
                let digit;
                (*rest, digit) = std::mem::take(rest).div_rem(&region.count);
                digit
            };
            (region, Vec::from_iter(rests.iter_mut().map(digit)))
        });
        let mut chosen = work.pool.map(true, digits, |(region, digits)| {
            let mut placements = unrank::placements_at(&region.plan, digits, &work)?;
            placements
                .iter_mut()
                .flatten()
                .for_each(|placement| *placement = region.plan.problem.ids[*placement as usize]);
            Ok(placements)
        })?;
        let cover = |(sample, index)| {
            let mut lists =
                chosen.iter_mut().map(|region: &mut Vec<Vec<u32>>| std::mem::take(&mut region[sample as usize]));
            let mut ids = lists.next().unwrap_or_default();
            ids.extend(lists.flatten().chain(self.forced.iter().copied()));
            ids.iter_mut().for_each(|id| *id = self.pieces[*id as usize]);
            ids.retain(|&piece| piece != NONE);
            Cover::new(Count(index), ids, self.catalogue.clone())
        };
        Ok((0u32..).zip(indices).map(cover).collect())
    }
}
