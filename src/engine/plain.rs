//! The plain sweep: a count on the general sweep, with no plan at all.
//!
//! It lists placements only where states arrive, and can be stopped and resumed, so it races the
//! planner: a problem with few states is counted before any plan for it would be ready.

use crate::costs;
use crate::error::Result;
use crate::number::{Counts, Modulus, reduce};
use crate::plan::Line;
use crate::problem::{Lists, Placer, Problem, Quota};
use crate::rule::Demand;
use crate::sweep::{Cargo, Moves, Shape, Step, Sweep};
use crate::work::Work;
use dashu_int::UBig;

/// Where the placements come from.
enum Source<'a> {
    /// A problem, with the placements that start at each rank of a line.
    Line { problem: &'a Problem, line: &'a Line, starting: Lists },
    /// A board in reading order, with no problem built.
    Board(&'a Placer<'a>),
}

/// The number of ways to reach each state.
struct Ways {
    /// The most words of any number so far.
    longest: usize,
}

impl Cargo for Ways {
    type Value = UBig;

    fn empty(&mut self) -> UBig {
        UBig::ZERO
    }

    #[inline(always)]
    fn carry(&mut self, from: &UBig, _: Step, into: &mut UBig) {
        *into += from;
    }

    fn bytes(&self, states: usize) -> usize {
        states * size_of::<u64>() * self.longest
    }
}

pub struct PlainSweep<'a> {
    source: Source<'a>,
    quota: &'a Quota,
    shape: Shape,
    sweep: Sweep<'a, UBig>,
    moves: Moves<'a>,
    modulus: Modulus,
    length: u32,
    /// The most states that have waited at once.
    pub peak: usize,
    /// The nanoseconds so far, counted in moves.
    pub spent: f64,
}

impl<'a> PlainSweep<'a> {
    pub fn along(line: &'a Line, problem: &'a Problem, modulus: Modulus, work: &Work<'a>) -> Self {
        let reach = problem.placements.iter().map(|items| line.span(items)).map(|(first, last)| last - first).max();
        let source = Source::Line { problem, line, starting: line.by_first_item(problem) };
        Self::new(source, &problem.quota, reach.unwrap_or(0) as usize, modulus, work)
    }

    /// Sweeps a board itself. It must not wrap, nor have other items than cells.
    pub fn over(placer: &'a Placer<'a>, quota: &'a Quota, modulus: Modulus, work: &Work<'a>) -> Self {
        Self::new(Source::Board(placer), quota, placer.reach().min(placer.items.len()), modulus, work)
    }

    fn new(source: Source<'a>, quota: &'a Quota, reach: usize, modulus: Modulus, work: &Work<'a>) -> Self {
        let length = match &source {
            Source::Line { problem, .. } => problem.item_count(),
            Source::Board(placer) => placer.items.len() as u32,
        };
        let shape = Shape::sliding(quota, reach);
        let (sweep, moves) = (Sweep::new(quota, shape, UBig::ONE, work), Moves::new(quota, shape));
        Self { source, quota, shape, sweep, moves, modulus, length, peak: 1, spent: 0.0 }
    }

    /// The number of items that it has passed.
    pub fn position(&self) -> u32 {
        self.sweep.position()
    }

    /// The share of the items that it has passed.
    pub fn progress(&self) -> f64 {
        f64::from(self.position()) / f64::from(self.length)
    }

    /// How many states wait now.
    pub fn live(&self) -> usize {
        self.sweep.live()
    }

    /// Sweeps on for as long as `go_on` holds, and gives the counts if that is to the end.
    pub fn run(&mut self, work: &Work, go_on: impl Fn(&Self) -> bool) -> Result<Option<Counts>> {
        while self.position() < self.length && self.live() > 0 {
            if !go_on(self) {
                return Ok(None);
            }
            self.step(work)?;
        }
        let last = self.sweep.take_waiting();
        let finished = last.iter(self.shape.words()).map(|(key, ways)| (key, ways.clone()));
        Ok(Some(self.quota.counts(finished).reduced(self.modulus)))
    }

    fn step(&mut self, work: &Work) -> Result<()> {
        let (mut states, mut cargo) = (self.sweep.take_waiting(), Ways { longest: 0 });
        self.moves.clear();
        if !states.is_empty() {
            self.spent += self.list_moves();
        }
        for ways in &mut states.values {
            if self.modulus.is_some() {
                *ways = reduce(std::mem::take(ways), self.modulus);
            }
            cargo.longest = cargo.longest.max(ways.as_words().len());
        }
        let (waiting, tries) = (states.len(), states.len() * self.moves.len());
        let made = self.sweep.advance(states, &self.moves, &mut cargo, work)?;
        let move_cost = costs::PLAIN_MOVE + (2 * self.shape.words() + cargo.longest) as f64;
        self.spent += costs::PLAIN_TRY * tries as f64 + move_cost * made as f64;
        self.peak = self.peak.max(self.live() + waiting);
        Ok(())
    }

    /// Lists the placements that start here, and tells the nanoseconds that this takes.
    fn list_moves(&mut self) -> f64 {
        let (position, moves) = (self.sweep.position(), &mut self.moves);
        match &self.source {
            Source::Line { problem, line, starting } => {
                for &placement in &starting[position] {
                    let ranks = problem.placements[placement].iter().map(|&item| line.ranks[item as usize]);
                    moves.push(placement, &problem.tiles[placement], ranks.map(|rank| (rank - position) as usize));
                }
                costs::PLAIN_LISTING * starting[position].len() as f64
            }
            Source::Board(placer) => {
                placer.placements_at(position, &mut Vec::new(), |laid, items| {
                    let tile = laid.tile as u32;
                    moves.push(tile, &[tile], items.iter().map(|&item| (item - position) as usize));
                });
                if placer.items[position as usize].demand == Demand::AtMostOnce {
                    let gap = placer.puzzle.gap();
                    moves.push(gap, &[gap], [0]);
                }
                costs::PLAIN_LISTING * placer.shape_count() as f64
            }
        }
    }
}
