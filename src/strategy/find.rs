//! Chooses how to find one cover.
//!
//! ```text
//! area → colouring → cutting into rectangles (cut.rs) → problem → matching
//!     → pruning → regions → for each, in rounds of doubling effort: repair, beam, complete search
//! ```

use super::race::axes;
use crate::costs;
use crate::cover::Piece;
use crate::engine::search::{CompleteSearch, Finding, Goal, Matching, Repair, Track};
use crate::error::{Error, Result};
use crate::problem::{Problem, Proof, Pruning};
use crate::rule::Puzzle;
use crate::work::Work;

/// Nanoseconds after which a search stops to look for a proof, and what that look may take.
const FIRST_ATTEMPT: f64 = 3e8;
/// Smaller regions go to the complete search first, and larger ones to the repairing sweep.
const SMALL_REGION: usize = 150;
/// Nanoseconds for each cell of each placement that those first tries get.
const FIRST_SEARCH: f64 = 100.0;
const FIRST_REPAIR: f64 = 4000.0;
/// How fast a beam learns which tiles are awkward: the bonus for a tile of which no copy was used.
const LEARNING_RATE: f64 = 14.0;
/// The beams of one round, which learn from each other.
const BEAMS_PER_ROUND: u64 = 12;

/// A method of finding a cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Search {
    /// Every placement was forced.
    Pruning,
    /// A complete search, by the fewest options first.
    Complete,
    /// The broken-profile DP, on its most promising states.
    Beam,
    /// A sweep that takes up tiles at a dead end.
    Repair,
    /// A matching, for tiles of two cells.
    Matching,
    /// Cutting the board into small rectangles.
    Cutting,
}

impl std::fmt::Display for Search {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Pruning => "pruning",
            Self::Complete => "complete search",
            Self::Beam => "beam sweep",
            Self::Repair => "repairing sweep",
            Self::Matching => "matching",
            Self::Cutting => "cutting",
        })
    }
}

/// A cover and its method, a proof that there is none, or `None` if the effort ran out.
pub type Verdict<T> = Option<Result<(Vec<T>, Search), Proof>>;

#[derive(Clone, Copy)]
pub struct Finder<'a> {
    pub seed: u64,
    pub work: &'a Work<'a>,
}

/// The nanoseconds that listing a puzzle's placements takes.
fn setup(puzzle: &Puzzle) -> f64 {
    costs::PROBLEM_INCIDENCE * puzzle.incidence_bound()
}

fn quick_proof(puzzle: &Puzzle) -> Option<Proof> {
    let is_small = puzzle.board.area() <= SMALL_REGION && !puzzle.tiles.has_limits();
    let colouring = || puzzle.colouring((setup(puzzle) / 4.0).min(FIRST_ATTEMPT / 50.0)).map(Proof::Colouring);
    puzzle.area_proof().or_else(|| if is_small { None } else { colouring() })
}

impl Finder<'_> {
    /// Searches for about `effort` nanoseconds on each region.
    pub fn puzzle(self, puzzle: &Puzzle, effort: f64) -> Result<Verdict<Piece>> {
        if let Some(proof) = quick_proof(puzzle) {
            return Ok(Some(Err(proof)));
        }
        match self.cut(puzzle)? {
            Some(pieces) => Ok(Some(Ok((pieces, Search::Cutting)))),
            None => self.by_problem(puzzle, effort),
        }
    }

    /// The same, with no cutting.
    pub(super) fn whole(self, puzzle: &Puzzle, effort: f64) -> Result<Verdict<Piece>> {
        quick_proof(puzzle).map_or_else(|| self.by_problem(puzzle, effort), |proof| Ok(Some(Err(proof))))
    }

    fn by_problem(self, puzzle: &Puzzle, effort: f64) -> Result<Verdict<Piece>> {
        let colouring = |effort| puzzle.colouring(effort).map(Proof::Colouring);
        let lease = self.work.budget.empty_lease();
        let problem = Problem::of(puzzle, &lease, self.work)?;
        self.work.advance(0.0)?;
        let first_effort = FIRST_ATTEMPT + 10.0 * FIRST_REPAIR * problem.placements.total() as f64;
        let mut verdict = match self.by_matching(puzzle, &problem)? {
            None => self.problem(&problem, Pruning::Probing, effort.min(first_effort))?,
            verdict => verdict,
        };
        if verdict.is_none() && effort > first_effort {
            verdict = match colouring(FIRST_ATTEMPT) {
                None => self.problem(&problem, Pruning::Deep, effort)?,
                proof => proof.map(Err),
            };
        }
        // A reason that a person can check beats the word of a search.
        let explain = |proof| {
            Ok(match (puzzle.diagnose(&problem, self.work)?, proof) {
                (Proof::Forced, proof @ (Proof::Forced | Proof::Search)) => colouring(setup(puzzle)).unwrap_or(proof),
                (Proof::Forced, proof) | (proof, _) => proof,
            })
        };
        let pieces = |ids: Vec<u32>| ids.into_iter().filter_map(|id| Piece::of(id, &problem, puzzle)).collect();
        Ok(match verdict {
            Some(Ok((ids, search))) => Some(Ok((pieces(ids), search))),
            Some(Err(proof)) => Some(Err(explain(proof)?)),
            None => None,
        })
    }

    fn by_matching(self, puzzle: &Puzzle, problem: &Problem) -> Result<Verdict<u32>> {
        let Some(matching) = Matching::largest(problem, self.work)? else { return Ok(None) };
        let cells = |items: Vec<u32>| {
            items.into_iter().map(|it| puzzle.board.cell_at(problem.items[it as usize].place)).collect()
        };
        Ok(match matching.shortage().map(|lists| lists.map(cells)) {
            None => Some(Ok((matching.placements(), Search::Matching))),
            Some(_) if puzzle.board.optional_area() > 0 => None,
            Some([cells, partners]) => Some(Err(Proof::Matching { cells, partners })),
        })
    }

    /// The ids of the placements of a cover. Those that are gaps may be left out.
    pub fn problem(self, problem: &Problem, pruning: Pruning, effort: f64) -> Result<Verdict<u32>> {
        let Some(regions) = problem.split(pruning, self.work)? else { return Ok(Some(Err(Proof::Forced))) };
        let (mut ids, mut hardest, mut open) = (regions.forced_ids(), Search::Pruning, regions.unforced());
        // An easy region with no cover must not wait for a hard one, so each first gets a short turn.
        for is_first_turn in [true, false] {
            let search = |&region: &u32| {
                self.work.advance(0.0)?;
                let region = regions.extract(region);
                self.work.advance(0.0)?;
                let effort = if is_first_turn && open.len() > 1 { effort.min(FIRST_ATTEMPT / 100.0) } else { effort };
                Ok(match self.region(&region, effort)? {
                    (Finding::Cover(cover), search) => {
                        (Finding::Cover(cover.iter().map(|&it| region.ids[it as usize]).collect()), search)
                    }
                    other => other,
                })
            };
            let findings = self.work.pool.map(problem.item_count() > 2000, open.iter(), search)?;
            let was_alone = open.len() == 1;
            for (region, (finding, search)) in std::mem::take(&mut open).into_iter().zip(findings) {
                match finding {
                    Finding::Cover(cover) => {
                        ids.extend(cover);
                        hardest = hardest.max(search);
                    }
                    Finding::None => return Ok(Some(Err(Proof::Search))),
                    Finding::Undecided if was_alone => return Ok(None),
                    Finding::Undecided => open.push(region),
                }
            }
        }
        Ok(open.is_empty().then_some(Ok((ids, hardest))))
    }

    fn region(self, problem: &Problem, most_effort: f64) -> Result<(Finding, Search)> {
        let (work, size) = (self.work, problem.placements.total() as f64);
        let mut effort = FIRST_SEARCH * size;
        let mut entrants = Vec::from_iter(
            Repair::new(problem, self.seed).filter(|_| problem.items.len() > SMALL_REGION).map(Entrant::Repair),
        );
        let first_effort = if entrants.is_empty() { effort } else { FIRST_REPAIR * size };
        entrants.push(Entrant::Complete(CompleteSearch::new(problem, &[], self.seed)));
        let mut findings = vec![entrants[0].run(first_effort.min(most_effort), self)?];
        let undecided =
            |findings: &[(Finding, Search)]| findings.iter().all(|(finding, _)| *finding == Finding::Undecided);
        if undecided(&findings) && first_effort < most_effort {
            let track = Track::new(problem, axes(problem, false).0, false);
            entrants.splice(0..0, track.map(|track| Entrant::Beam(track, Vec::new())));
        }
        while undecided(&findings) && effort < most_effort && first_effort < most_effort {
            effort *= 2.0;
            work.expect(effort);
            let run = |entrant: &mut Entrant| {
                entrant.run(if let Entrant::Repair(_) = entrant { first_effort + effort } else { effort }, self)
            };
            findings = work.pool.map(effort > 1e6, entrants.iter_mut(), run)?;
            work.advance(effort)?;
        }
        Ok(findings
            .into_iter()
            .find(|(finding, _)| *finding != Finding::Undecided)
            .unwrap_or((Finding::Undecided, Search::Complete)))
    }
}

/// A search that takes part in the rounds.
#[expect(clippy::large_enum_variant, reason = "there are three at most")]
enum Entrant<'a> {
    Repair(Repair<'a>),
    Complete(CompleteSearch<'a>),
    /// With what it has learnt of each tile: how often it was left over.
    Beam(Track<'a>, Vec<f64>),
}

impl Entrant<'_> {
    fn run(&mut self, effort: f64, finder: Finder) -> Result<(Finding, Search)> {
        Ok(match self {
            Self::Repair(repair) => (repair.run(effort, finder.work)?, Search::Repair),
            Self::Complete(search) => (search.next(effort / 2.0, finder.work)?, Search::Complete),
            Self::Beam(track, awkwardness) => match beams(track, awkwardness, effort, finder) {
                // The others need little memory, and go on.
                Err(Error::Memory { .. }) => (Finding::Undecided, Search::Beam),
                finding => (finding?, Search::Beam),
            },
        })
    }
}

/// Sweeps a few times. Tiles that are left over at a dead end are used earlier the next time.
fn beams(track: &Track, awkwardness: &mut Vec<f64>, effort: f64, finder: Finder) -> Result<Finding> {
    let (problem, quota) = (track.problem, &*track.problem.quota);
    let mut areas = Vec::new();
    for (placement, tiles) in problem.tiles.iter().enumerate().filter(|_| !quota.is_empty()) {
        for &tile in tiles {
            areas.resize(areas.len().max(tile as usize + 1), 0.0);
            areas[tile as usize] = problem.placements[placement as u32].len() as f64;
        }
    }
    awkwardness.resize(areas.len(), 0.0);
    let sweeps = if quota.is_empty() { 1 } else { BEAMS_PER_ROUND };
    let per_width = costs::BEAM_STATE * problem.items.len() as f64 + costs::BEAM_TRY * problem.placements.len() as f64;
    let width = (effort / sweeps as f64 / per_width).ceil() as usize;
    for sweep in 0..sweeps {
        // A state must not gain merely by having covered more cells.
        let per_cell = awkwardness.iter().sum::<f64>() / areas.iter().sum::<f64>();
        let bonuses = Vec::from_iter(awkwardness.iter().zip(&areas).map(|(it, area)| (it - per_cell * area) as i32));
        let seed = finder.seed.wrapping_add(width as u64 * sweeps + sweep);
        let beam = track.sweep(Goal { bonuses: &bonuses, ..Goal::any_cover(width, seed) }, finder.work)?;
        match beam.best {
            Some(found) => return Ok(Finding::Cover(found.placements)),
            None if beam.is_complete => return Ok(Finding::None),
            None => {}
        }
        for (tile, awkwardness) in (0..).zip(&mut *awkwardness) {
            let left_over: f64 = beam.furthest.iter().map(|counters| quota.share_lacking(tile, counters).sqrt()).sum();
            *awkwardness += LEARNING_RATE * left_over / beam.furthest.len().max(1) as f64;
        }
    }
    Ok(Finding::Undecided)
}
