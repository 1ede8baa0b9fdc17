//! Packs one region by ever wider beam sweeps, each for less waste than the best so far.
//!
//! A packing is proved best in one of two ways: its waste meets a bound, or a sweep for less waste
//! sees every state and finds nothing.
//!
//! One half of the region has at most half of the waste. So that sweep runs from each end, and allows
//! only so much before the middle, which leaves far fewer states. Past the middle, it sets aside the
//! waste that the last round found to be unavoidable at the far end.

use super::bound::{most_by_colours, most_by_copies};
use crate::engine::search::{Allowance, Beam, Found, Goal, Track};
use crate::error::{Error, Excess, Result};
use crate::grid::plus;
use crate::plan::Axes;
use crate::problem::Problem;
use crate::route::Chooser;
use crate::rule::Puzzle;

/// The states of the first beam, and the factor by which they grow.
const FIRST_WIDTH: usize = 4;
const WIDENING: usize = 4;
/// From this width on, beams share the threads.
const SHARED_WIDTH: usize = 200;

/// What is known of the least waste.
struct Knowledge {
    /// The cells of the region, and those of a smallest tile, in steps of which the waste changes.
    cells: u32,
    unit: u32,
    /// No packing has more tiles.
    most_tiles: u32,
    /// None has fewer.
    fewest_tiles: u64,
    best: Option<Found>,
}

impl Knowledge {
    /// The most that a packing may waste to be of interest; `None` if there is proved to be no such packing.
    fn target(&self) -> Option<u32> {
        let least_waste = self.cells - self.unit * self.most_tiles;
        match &self.best {
            Some(best) => (best.waste > least_waste).then(|| best.waste - self.unit),
            None => {
                (self.fewest_tiles <= self.most_tiles.into()).then(|| self.cells - self.unit * self.fewest_tiles as u32)
            }
        }
    }
}

/// The sweeps of one round.
struct Sweeps<'a> {
    problem: &'a Problem,
    waste: Vec<u64>,
    forwards: Track<'a>,
    backwards: Option<Track<'a>>,
    /// For the sweep forwards and the one backwards, the waste that is unavoidable at its far end.
    far_ends: [Vec<u32>; 2],
}

/// The placements of a best packing of a region; `None` if none has every minimum of copies.
pub fn best_packing(puzzle: &Puzzle, problem: &Problem, chooser: Chooser) -> Result<Option<Vec<u32>>> {
    let cells = problem.items.iter().filter(|item| item.is_cell).count() as u32;
    let unit = puzzle.least_area() as u32;
    let fewest_tiles = puzzle.tiles.tiles().iter().fold(0u64, |sum, tile| sum.saturating_add(tile.copies().min));
    let most_tiles = most_by_copies(&puzzle.tiles).min(cells / unit);
    let mut known = Knowledge { cells, unit, most_tiles, fewest_tiles, best: None };
    let (mut sweeps, mut width) = (Sweeps::new(puzzle, problem)?, FIRST_WIDTH);
    while let Some(target) = known.target() {
        // A sweep by halves is sure to find something only if any packing meets the target, so it waits for a first.
        let by_halves = known.best.is_some() && sweeps.may_halve();
        let beams = sweeps.run(target, by_halves, width, chooser)?;
        let has_seen_all = beams.iter().all(|beam| beam.is_complete);
        let found = beams.into_iter().filter_map(|beam| beam.best).min_by_key(|found| found.waste);
        if found.is_none() && width == FIRST_WIDTH * WIDENING {
            known.most_tiles = known.most_tiles.min(most_by_colours(problem));
        }
        if found.is_none() || known.best.is_none() {
            width *= WIDENING;
        }
        known.best = found.or(known.best);
        // Each packing that meets the target was then seen by one of the sweeps, and the best of them kept.
        if has_seen_all {
            break;
        }
    }
    Ok(known.best.map(|best| best.placements))
}

impl<'a> Sweeps<'a> {
    fn new(puzzle: &Puzzle, problem: &'a Problem) -> Result<Self> {
        let forwards = track(problem, false)?;
        Ok(Self { problem, waste: puzzle.waste(), forwards, backwards: None, far_ends: Default::default() })
    }

    /// Only gaps may be waste, since a tile that lies across the middle would count in both halves.
    fn may_halve(&self) -> bool {
        self.waste[..self.waste.len() - 1].iter().all(|&waste| waste == 0) && self.problem.has_only_cells()
    }

    fn run(&mut self, target: u32, by_halves: bool, width: usize, chooser: Chooser) -> Result<Vec<Beam>> {
        // On a symmetric region a sweep is its own image. Narrow ones run both ways anyway, for their luck.
        let is_own_image = by_halves && width >= SHARED_WIDTH && is_symmetric(self.problem);
        if !by_halves || is_own_image {
            self.backwards = None;
        } else if self.backwards.is_none() {
            self.backwards = Some(track(self.problem, true)?);
        }
        let early = if by_halves { target / 2 } else { target };
        let sweep = |(track, far_end): (&Track, &Vec<u32>)| {
            let allowance = Allowance { total: target, early, unavoidable_at_end: far_end };
            let goal = Goal { waste: &self.waste, allowance, bonuses: &[], width, seed: chooser.policy.seed };
            track.sweep(goal, chooser.work)
        };
        let tracks = [&self.forwards].into_iter().chain(&self.backwards);
        chooser.work.expect(width as f64);
        let mut beams = chooser.work.pool.map(width >= SHARED_WIDTH, tracks.zip(&self.far_ends), sweep)?;
        chooser.work.advance(width as f64)?;
        if by_halves {
            // Where one sweep starts, the other ends.
            for (far_end, beam) in self.far_ends.iter_mut().zip(beams.iter_mut().rev()) {
                *far_end = std::mem::take(&mut beam.least_waste);
            }
        }
        Ok(beams)
    }
}

fn track(problem: &Problem, backwards: bool) -> Result<Track<'_>> {
    Track::new(problem, Axes::of(problem, false).order, backwards).ok_or(Error::Limit(Excess::PackingWidth))
}

/// Whether the problem looks the same after a half turn.
fn is_symmetric(problem: &Problem) -> bool {
    let items = &problem.items;
    let opposite = plus(items[0].place, items[items.len() - 1].place);
    items.iter().zip(items.iter().rev()).all(|(a, b)| plus(a.place, b.place) == opposite)
        && problem.reversal().is_some()
}
