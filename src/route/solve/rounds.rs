//! Searches a problem region by region. Three searches take turns on each, with doubling effort.

use super::Verdict;
use crate::costs;
use crate::engine::search::{CompleteSearch, Finding, Goal, Repair, Track};
use crate::error::Result;
use crate::plan::Axes;
use crate::problem::{Problem, Proof, Pruning};
use crate::route::count::SHARED_ITEMS;
use crate::route::{Chooser, Search};

pub const WORDS: &str = "a repairing sweep, a beam sweep and a complete search in turns";

/// Smaller regions go to the complete search first, and larger ones to the repairing sweep.
pub const SMALL_REGION: usize = 150;
/// Nanoseconds for each cell of each placement that those first tries get.
const FIRST_SEARCH: f64 = 100.0;
pub const FIRST_REPAIR: f64 = 4000.0;
/// The nanoseconds of a region's short turn.
const SHORT_TURN: f64 = 3e6;
/// From this many nanoseconds on, the searches of a round share the threads.
const SHARED_EFFORT: f64 = 1e6;
/// How fast a beam learns which tiles are awkward: the bonus for a tile of which no copy was used.
const LEARNING_RATE: f64 = 14.0;
/// The beams of one round, which learn from each other.
const BEAMS_PER_ROUND: u64 = 12;

impl Chooser<'_> {
    /// Gives each region about `effort` nanoseconds. A cover has the ids of its placements, and may leave out gaps.
    pub fn search(self, problem: &Problem, pruning: Pruning, effort: f64) -> Result<Verdict<u32>> {
        let Some(regions) = problem.split(pruning, self.work)? else { return Ok(Verdict::Impossible(Proof::Forced)) };
        let (mut pieces, mut hardest, mut open) = (regions.forced_ids(), Search::Pruning, regions.unforced());
        // An easy region with no cover must not wait for a hard one, so each first gets a short turn.
        let short_turn = (open.len() > 1).then(|| effort.min(SHORT_TURN));
        for effort in short_turn.into_iter().chain([effort]) {
            let search = |&region: &u32| {
                self.work.advance(0.0)?;
                self.search_region(&regions.extract(region), effort)
            };
            let verdicts = self.work.pool.map(problem.item_count() > SHARED_ITEMS, open.iter(), search)?;
            for (region, verdict) in std::mem::take(&mut open).into_iter().zip(verdicts) {
                match verdict {
                    Verdict::Cover { pieces: more, method } => {
                        pieces.extend(more);
                        hardest = hardest.max(method);
                    }
                    Verdict::Impossible(_) => return Ok(verdict),
                    Verdict::Undecided => open.push(region),
                }
            }
        }
        Ok(if open.is_empty() { Verdict::Cover { pieces, method: hardest } } else { Verdict::Undecided })
    }

    fn search_region(self, problem: &Problem, most_effort: f64) -> Result<Verdict<u32>> {
        let size = problem.placements.total() as f64;
        let repair = if problem.items.len() > SMALL_REGION { Repair::new(problem, self.policy.seed) } else { None };
        let first_effort = size * if repair.is_some() { FIRST_REPAIR } else { FIRST_SEARCH };
        let mut entrants = Vec::from_iter(repair.map(Entrant::Repair));
        entrants.push(Entrant::Complete(CompleteSearch::new(problem, &[], self.policy.seed)));
        let verdict = entrants[0].run(first_effort.min(most_effort), problem, self)?;
        if !matches!(verdict, Verdict::Undecided) || first_effort >= most_effort {
            return Ok(verdict);
        }

        if let Some(track) = Track::new(problem, Axes::of(problem, false).order, false) {
            entrants.insert(0, Entrant::Beams(Beams::new(track)));
        }
        let mut effort = FIRST_SEARCH * size;
        while effort < most_effort {
            effort *= 2.0;
            self.work.expect(effort);
            let run = |entrant: &mut Entrant| {
                let head_start = if matches!(entrant, Entrant::Repair(_)) { first_effort } else { 0.0 };
                entrant.run(head_start + effort, problem, self)
            };
            let verdicts = self.work.pool.map(effort > SHARED_EFFORT, entrants.iter_mut(), run)?;
            if let Some(verdict) = verdicts.into_iter().find(|verdict| !matches!(verdict, Verdict::Undecided)) {
                return Ok(verdict);
            }
            self.work.advance(effort)?;
        }
        Ok(Verdict::Undecided)
    }
}

/// A search that takes part in the rounds.
#[expect(clippy::large_enum_variant, reason = "there are three at most")]
enum Entrant<'a> {
    Repair(Repair<'a>),
    Complete(CompleteSearch<'a>),
    Beams(Beams<'a>),
}

impl Entrant<'_> {
    fn run(&mut self, effort: f64, problem: &Problem, chooser: Chooser) -> Result<Verdict<u32>> {
        let (finding, method) = match self {
            Self::Repair(repair) => (repair.run(effort, chooser.work)?, Search::Repair),
            Self::Complete(search) => (search.next(effort / 2.0, chooser.work)?, Search::Complete),
            // If the beams do not fit, the others go on, since they need little memory.
            Self::Beams(beams) => {
                (chooser.policy.if_it_fits(beams.run(effort, chooser))?.unwrap_or(Finding::Undecided), Search::Beam)
            }
        };
        Ok(match finding {
            Finding::Cover(placements) => {
                Verdict::Cover { pieces: placements.iter().map(|&it| problem.ids[it as usize]).collect(), method }
            }
            Finding::None => Verdict::Impossible(Proof::Search),
            Finding::Undecided => Verdict::Undecided,
        })
    }
}

/// Beam sweeps that learn: tiles that are left over at a dead end are used earlier the next time.
struct Beams<'a> {
    track: Track<'a>,
    /// For each tile, if any is limited: its area, and how often it was left over.
    areas: Vec<f64>,
    awkwardness: Vec<f64>,
}

impl<'a> Beams<'a> {
    fn new(track: Track<'a>) -> Self {
        let (problem, mut areas) = (track.problem, Vec::new());
        for (items, tiles) in problem.placements.iter().zip(problem.tiles.iter()).filter(|_| !problem.quota.is_empty())
        {
            for &tile in tiles {
                areas.resize(areas.len().max(tile as usize + 1), 0.0);
                areas[tile as usize] = items.len() as f64;
            }
        }
        Self { track, awkwardness: vec![0.0; areas.len()], areas }
    }

    fn run(&mut self, effort: f64, chooser: Chooser) -> Result<Finding> {
        let problem = self.track.problem;
        let sweeps = if problem.quota.is_empty() { 1 } else { BEAMS_PER_ROUND };
        let cost_per_width =
            costs::BEAM_STATE * problem.items.len() as f64 + costs::BEAM_TRY * problem.placements.len() as f64;
        let width = (effort / sweeps as f64 / cost_per_width).ceil() as usize;
        for sweep in 0..sweeps {
            let seed = chooser.policy.seed.wrapping_add(width as u64 * sweeps + sweep);
            let goal = Goal { bonuses: &self.bonuses(), ..Goal::any_cover(width, seed) };
            let beam = self.track.sweep(goal, chooser.work)?;
            match beam.best {
                Some(found) => return Ok(Finding::Cover(found.placements)),
                None if beam.is_complete => return Ok(Finding::None),
                None => self.learn(&beam.furthest),
            }
        }
        Ok(Finding::Undecided)
    }

    /// A state must not gain merely by having covered more cells, so the mean for each cell is taken off.
    fn bonuses(&self) -> Vec<i32> {
        let per_cell = self.awkwardness.iter().sum::<f64>() / self.areas.iter().sum::<f64>();
        self.awkwardness
            .iter()
            .zip(&self.areas)
            .map(|(awkwardness, area)| (awkwardness - per_cell * area) as i32)
            .collect()
    }

    /// `dead_ends` are the counters of the states that got furthest.
    fn learn(&mut self, dead_ends: &[Vec<u64>]) {
        let quota = &self.track.problem.quota;
        for (awkwardness, tile) in self.awkwardness.iter_mut().zip(0..) {
            let left_over: f64 = dead_ends.iter().map(|counters| quota.share_lacking(tile, counters).sqrt()).sum();
            *awkwardness += LEARNING_RATE * left_over / dead_ends.len().max(1) as f64;
        }
    }
}
