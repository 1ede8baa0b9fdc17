//! The plain sweep: the broken-profile DP with no plan at all.
//!
//! ```text
//! a state is the copy counters, and which items are covered from its first uncovered one on
//! for each item, and each state that waits there:
//!     for each placement that starts there and fits:
//!         add the state's ways to the successor, which waits at its own first uncovered item
//! ```
//!
//! It lists placements only where states arrive, and can be stopped and resumed, so it races the
//! planner: a problem with few states is counted before any plan for it would be ready.

use super::states::{States, skip_covered};
use crate::costs;
use crate::error::Result;
use crate::number::{Counts, Modulus};
use crate::plan::Line;
use crate::problem::{Placer, Problem, Quota};
use crate::rule::Demand;
use crate::work::{Lease, Work};
use dashu_int::UBig;
use std::collections::VecDeque;

/// Passes on the ranks and the tiles of each placement that starts at a rank, and tells its effort.
type Lister<'a> = Box<dyn Fn(u32, &mut dyn FnMut(&[u32], &[u32])) -> f64 + Send + Sync + 'a>;

pub struct PlainSweep<'a> {
    lister: Lister<'a>,
    quota: &'a Quota,
    modulus: Modulus,
    /// The words of a key: those of the counters, and then the window.
    words: usize,
    length: u32,
    /// The rank at which the first bucket waits.
    pub position: u32,
    buckets: VecDeque<States<UBig>>,
    spare: States<UBig>,
    /// How many states wait now, and the most so far.
    pub live: usize,
    pub peak: usize,
    /// The nanoseconds so far, counted in moves.
    pub spent: f64,
    lease: Lease<'a>,
}

impl<'a> PlainSweep<'a> {
    fn new(
        lister: Lister<'a>,
        length: usize,
        reach: usize,
        quota: &'a Quota,
        modulus: Modulus,
        work: &Work<'a>,
    ) -> Self {
        let (words, mut first) = (quota.guards.len() + reach / 64 + 1, States::default());
        first.entry(&vec![0; words], || UBig::ONE);
        let (buckets, spare, lease) = (VecDeque::from([first]), States::default(), work.budget.empty_lease());
        Self {
            lister,
            quota,
            modulus,
            words,
            length: length as u32,
            position: 0,
            buckets,
            spare,
            live: 1,
            peak: 1,
            spent: 0.0,
            lease,
        }
    }

    pub fn along(line: &'a Line, problem: &'a Problem, modulus: Modulus, work: &Work<'a>) -> Self {
        let starting = line.by_first_item(problem);
        let reach = problem.placements.iter().map(|items| line.span(items)).map(|(first, last)| last - first).max();
        let lister = move |rank: u32, visit: &mut dyn FnMut(&[u32], &[u32])| {
            let mut ranks = smallvec::SmallVec::<[u32; 16]>::new();
            for &placement in &starting[rank] {
                ranks.clear();
                ranks.extend(problem.placements[placement].iter().map(|&item| line.ranks[item as usize]));
                visit(&ranks, &problem.tiles[placement]);
            }
            costs::PLAIN_LISTING * starting[rank].len() as f64
        };
        Self::new(Box::new(lister), problem.items.len(), reach.unwrap_or(0) as usize, &problem.quota, modulus, work)
    }

    /// Sweeps a board in reading order, with no problem built. It must not wrap, nor have other items than cells.
    pub fn over(placer: &'a Placer<'a>, quota: &'a Quota, modulus: Modulus, work: &Work<'a>) -> Self {
        let lister = move |item: u32, visit: &mut dyn FnMut(&[u32], &[u32])| {
            placer.placements_at(item, &mut Vec::new(), |laid, items| visit(items, &[laid.tile as u32]));
            if placer.items[item as usize].demand == Demand::AtMostOnce {
                visit(&[item], &[placer.puzzle.gap()]);
            }
            costs::PLAIN_LISTING * placer.shape_count() as f64
        };
        Self::new(Box::new(lister), placer.items.len(), placer.reach().min(placer.items.len()), quota, modulus, work)
    }

    /// The share of the items that it has passed.
    pub fn progress(&self) -> f64 {
        f64::from(self.position) / f64::from(self.length)
    }

    /// Sweeps on for as long as `go_on` holds, and gives the counts if that is to the end.
    pub fn run(&mut self, work: &Work, go_on: impl Fn(&Self) -> bool) -> Result<Option<Counts>> {
        while self.position < self.length && self.live > 0 {
            if !go_on(self) {
                return Ok(None);
            }
            let mut states = self.buckets.pop_front().unwrap_or_default();
            if !states.values.is_empty() {
                work.advance(0.0)?;
                match (self.quota.guards.len(), self.words) {
                    (0, 1) => self.expand(0, 1, &mut states)?,
                    (1, 2) => self.expand(1, 2, &mut states)?,
                    (counters, words) => self.expand(counters, words, &mut states)?,
                }
                self.live -= states.values.len();
                states.clear();
                self.spare = states;
            }
            self.position += 1;
        }
        let last = self.buckets.pop_front().unwrap_or_default();
        let finished = last.values.iter().enumerate().map(|(state, ways)| (last.key(state, self.words), ways.clone()));
        Ok(Some(self.quota.counts(finished).reduced(self.modulus)))
    }

    /// For each placement that starts here, what it adds to a key.
    fn moves(&mut self) -> Vec<u64> {
        let (mut moves, counters) = (Vec::new(), self.quota.guards.len());
        self.spent += (self.lister)(self.position, &mut |ranks, tiles| {
            let start = moves.len();
            moves.resize(start + self.words, 0);
            for bit in ranks.iter().map(|rank| (rank - self.position) as usize) {
                moves[start + counters + bit / 64] |= 1 << (bit % 64);
            }
            if !self.quota.charge(tiles, &mut moves[start..]) {
                moves.truncate(start);
            }
        });
        moves
    }

    #[inline(always)]
    fn expand(&mut self, counters: usize, words: usize, states: &mut States<UBig>) -> Result<()> {
        let (moves, quota, mut successor) = (self.moves(), self.quota, vec![0; words]);
        let (successor, mut made) = (&mut successor[..words], 0);
        let mut longest = 0;
        for state in 0..states.values.len() {
            let mut ways = std::mem::take(&mut states.values[state]);
            ways = if self.modulus.is_some() { crate::number::reduce(ways, self.modulus) } else { ways };
            longest = longest.max(ways.as_words().len());
            let key = states.key(state, words);
            for addition in moves.chunks_exact(words) {
                let is_past_limit =
                    |word: usize| (key[word] + addition[word]).wrapping_add(quota.bias[word]) & quota.guards[word] != 0;
                if (counters..words).any(|word| key[word] & addition[word] != 0) || (0..counters).any(is_past_limit) {
                    continue;
                }
                (0..words).for_each(|word| successor[word] = key[word] + addition[word]);
                let skipped = skip_covered(&mut successor[counters..]);
                while self.buckets.len() < skipped {
                    self.buckets.push_back(std::mem::take(&mut self.spare));
                }
                let (sum, is_new) = self.buckets[skipped - 1].entry(successor, UBig::default);
                *sum += &ways;
                self.live += usize::from(is_new);
                made += 1;
            }
            self.lease.grow_to(
                self.live.next_multiple_of(64) as u64 * (States::<UBig>::bytes_each(words) + 8 * longest as u64),
            )?;
        }
        let tries = states.values.len() * moves.len() / words;
        self.spent +=
            costs::PLAIN_TRY * tries as f64 + (costs::PLAIN_MOVE + (2 * words + longest) as f64) * f64::from(made);
        self.peak = self.peak.max(self.live);
        Ok(())
    }
}
