//! The route to a packing with the most tiles, and to its proof: stages that are tried in turn.
//!
//! A packing of k tiles *wastes* all but k smallest tiles' worth of the board. The first two stages
//! look only for one that wastes less than a tile, which needs no other proof.

mod beams;
mod bound;

use super::count::SHARED_ITEMS;
use super::{Chooser, Method, Outline, Search, SolveRoute, Taken, Verdict};
use crate::board::Board;
use crate::cover::Piece;
use crate::engine::search::Matching;
use crate::error::Result;
use crate::problem::{Placer, Problem};
use crate::rule::{Puzzle, Shortcut};

/// Boards of more cells are searched for a cover with as few gaps as their area allows.
const LARGE_AREA: usize = 500;
/// The nanoseconds for each cell that such a search gets, and the most in all.
const CELL_EFFORT: f64 = 20_000.0;
const MAX_EFFORT: f64 = 2e9;

#[derive(Clone, Copy)]
enum Stage {
    /// Lays whatever fits first.
    Greedy,
    /// Covers the board without its last few cells.
    Trimmed,
}

/// For a puzzle in which every cell is optional. After its stages, each region is packed by itself.
pub struct PackRoute<'p> {
    puzzle: &'p Puzzle<'p>,
    stages: Vec<Stage>,
}

impl<'p> PackRoute<'p> {
    pub fn choose(puzzle: &'p Puzzle<'p>) -> Self {
        let (mut stages, least) = (Vec::new(), puzzle.least_area());
        if puzzle.allows(Shortcut::Cutting) {
            stages.push(Stage::Greedy);
            if puzzle.board.area() >= LARGE_AREA && puzzle.tiles.shapes().all(|(_, shape)| shape.cells().len() == least)
            {
                stages.push(Stage::Trimmed);
            }
        }
        Self { puzzle, stages }
    }

    pub fn outline(&self) -> Outline {
        let words = |&stage: &Stage| match stage {
            Stage::Greedy => (stage.method(), "laying whatever fits first".into()),
            Stage::Trimmed => (stage.method(), "a cover of all but the last few cells".into()),
        };
        let last = if self.puzzle.tiles.are_all_pairs() { "a matching, or else " } else { "" };
        let last = (Method::Search(Search::Beam), format!("for each region, {last}ever wider beam sweeps"));
        Outline::in_turn(self.stages.iter().map(words).chain([last]))
    }

    /// The answer is `None` if no packing has every minimum of copies.
    pub fn run(&self, chooser: Chooser) -> Result<Taken<Option<Vec<Piece>>>> {
        let lease = chooser.work.budget.empty_lease();
        let (placer, mut abandoned) = (Placer::new(self.puzzle, &lease)?, Vec::new());
        for &stage in &self.stages {
            let verdict = match stage {
                Stage::Greedy => greedy(&placer),
                Stage::Trimmed => self.cover_trimmed(chooser)?,
            };
            match verdict {
                Verdict::Cover { pieces, method } => {
                    return Ok(Taken::by(Method::Search(method), Some(pieces)).after(abandoned));
                }
                _ => abandoned.push(stage.method()),
            }
        }
        let problem = Problem::new(&placer, &lease, chooser.work)?;
        let taken = pack_regions(self.puzzle, &problem, chooser)?.after(abandoned);
        Ok(taken.map(|ids| ids.map(|ids| Piece::all_of(ids, &problem, self.puzzle))))
    }

    fn cover_trimmed(&self, chooser: Chooser) -> Result<Verdict<Piece>> {
        let board = &self.puzzle.board;
        let first_left_out = board.cells().nth(board.area() - board.area() % self.puzzle.least_area());
        let is_kept = |row, column| board.is_free(row, column) && first_left_out.is_none_or(|it| (row, column) < it);
        let mut trimmed = Board::build(board.height(), board.width(), is_kept);
        if let Some(layers) = board.layers() {
            trimmed = trimmed.in_layers(layers)?;
        }
        let effort = (CELL_EFFORT * board.area() as f64).min(MAX_EFFORT);
        Ok(SolveRoute::choose(&Puzzle::plain(&trimmed, &self.puzzle.tiles), effort).run(chooser)?.answer)
    }
}

impl Stage {
    fn method(self) -> Method {
        Method::Search(match self {
            Self::Greedy => Search::Greedy,
            Self::Trimmed => Search::Cutting,
        })
    }
}

/// Gives up once it has left a smallest tile's area uncovered.
fn greedy(placer: &Placer) -> Verdict<Piece> {
    let (board, least) = (&placer.puzzle.board, placer.puzzle.least_area());
    let (mut is_taken, mut scratch) = (vec![false; placer.items.len()], Vec::new());
    let (mut pieces, mut gaps) = (Vec::new(), 0);
    for item in 0..placer.items.len() {
        if is_taken[item] {
            continue;
        }
        placer.placements_at(item as u32, &mut scratch, |laid, items| {
            if items.len() == least && items.iter().all(|&it| !is_taken[it as usize]) {
                items.iter().for_each(|&it| is_taken[it as usize] = true);
                let cells = items.iter().map(|&it| board.cell_at(placer.items[it as usize].place)).collect();
                pieces.push(Piece { cells, tile: laid.tile, id: 0 });
            }
        });
        gaps += usize::from(!is_taken[item]);
        if gaps >= least {
            return Verdict::Undecided;
        }
    }
    Verdict::Cover { pieces, method: Search::Greedy }
}

/// The ids of the placements of a best packing.
fn pack_regions(puzzle: &Puzzle, problem: &Problem, chooser: Chooser) -> Result<Taken<Option<Vec<u32>>>> {
    // Gaps fit any area, so only a tile that must be laid can leave no packing at all.
    let alive = vec![true; problem.placements.len()];
    let Some(regions) = problem.regions(&alive).ok().filter(|_| problem.has_needed_tiles(&alive)) else {
        return Ok(Taken::by(Method::Pruning, None));
    };
    let pack = |region| {
        let region = regions.extract(region);
        let (search, placements) = match Matching::largest(&region, chooser.work)? {
            Some(matching) => (Search::Matching, Some(matching.placements())),
            None => (Search::Beam, beams::best_packing(puzzle, &region, chooser)?),
        };
        Ok((search, placements.map(|placements| Vec::from_iter(placements.iter().map(|&it| region.ids[it as usize])))))
    };
    let packings = chooser.work.pool.map(problem.item_count() > SHARED_ITEMS, regions.unforced().into_iter(), pack)?;
    let has_beams = packings.iter().any(|&(search, _)| search == Search::Beam);
    let search = if has_beams { Search::Beam } else { packings.first().map_or(Search::Pruning, |&(search, _)| search) };
    let ids = packings.into_iter().map(|(_, ids)| ids).chain([Some(regions.forced_ids())]).collect::<Option<Vec<_>>>();
    Ok(Taken::by(Method::Search(search), ids.map(|ids| ids.concat())))
}
