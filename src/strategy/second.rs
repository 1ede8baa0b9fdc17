//! Finds a second cover, or proves that there is none.

use super::{Chooser, Finder, Options};
use crate::cover::Piece;
use crate::engine::search::{CompleteSearch, Finding};
use crate::error::{Error, Result};
use crate::grid::{Symmetry, point_at};
use crate::problem::{Mover, Placer, Problem, Pruning};
use crate::rule::Puzzle;
use crate::work::Work;
use hashbrown::HashSet;

/// Nanoseconds for each cell of each placement that the first round gets.
const FIRST_EFFORT: f64 = 300.0;
/// After this many nanoseconds, a count is the likelier way to a proof.
const COUNTING_EFFORT: f64 = 5e7;

/// The first cover, and the symmetries under which others count as the same.
struct KnownCover<'a> {
    /// The placements of its tiles.
    tiles: HashSet<u32>,
    images: Option<(Mover<'a>, Vec<Symmetry>)>,
}

impl KnownCover<'_> {
    fn is_like(&self, mut tiles: Vec<u32>, work: &Work) -> Result<bool> {
        if tiles.len() != self.tiles.len() {
            return Ok(false);
        }
        let Some((mover, symmetries)) = &self.images else {
            return Ok(tiles.iter().all(|tile| self.tiles.contains(tile)));
        };
        for &symmetry in symmetries {
            work.advance(0.0)?;
            match tiles.iter().position(|&tile| !self.tiles.contains(&mover.tile_image(tile, symmetry))) {
                // A tile that tells the covers apart once is likely to do so again.
                Some(odd_one) => tiles[..=odd_one].rotate_right(1),
                None => return Ok(true),
            }
        }
        Ok(false)
    }
}

impl Finder<'_> {
    /// A cover that differs from `first`, and from its images if the options say so.
    pub fn second(self, puzzle: &Puzzle, first: &[Piece], options: &Options) -> Result<Option<Vec<Piece>>> {
        self.work.advance(0.0)?;
        let lease = self.work.budget.empty_lease();
        let placer = Placer::new(puzzle, &lease)?;
        let problem = Problem::new(&placer, &lease, self.work)?;
        let first = self.placements_of(first, &placer, &problem, puzzle)?;
        let lays_tile = |id: u32| problem.lays_tile(id);
        let mut known = KnownCover { tiles: first.iter().copied().collect(), images: None };
        known.tiles.retain(|&id| lays_tile(id));
        if options.distinct {
            known.images = Some((Mover::new(&placer, &problem, self.work)?, puzzle.symmetries(self.work)?));
        }
        let as_new = |mut ids: Vec<u32>| -> Result<Option<Vec<Piece>>> {
            ids.retain(|&id| lays_tile(id));
            if known.is_like(ids.clone(), self.work)? {
                return Ok(None);
            }
            ids.sort_unstable();
            Ok(Some(ids.into_iter().filter_map(|id| Piece::of(id, &problem, puzzle)).collect()))
        };

        // Led by the first cover, the search walks straight to it, and then varies its last tiles.
        let (mut search, mut effort) =
            (CompleteSearch::new(&problem, &first, self.seed), FIRST_EFFORT * (1 + problem.placements.total()) as f64);
        let mut is_counted = false;
        for round in 1.. {
            loop {
                match search.next(effort, self.work)? {
                    Finding::Cover(ids) => {
                        if let Some(second) = as_new(ids)? {
                            return Ok(Some(second));
                        }
                    }
                    Finding::None => return Ok(None),
                    Finding::Undecided => break,
                }
            }
            let anew =
                Self { seed: self.seed.wrapping_add(round), ..self }.problem(&problem, Pruning::Probing, effort)?;
            if let Some(Ok((ids, _))) = anew
                && let Some(second) = as_new(ids)?
            {
                return Ok(Some(second));
            }
            if effort > COUNTING_EFFORT && !std::mem::replace(&mut is_counted, true) {
                match Chooser::new(options, self.work)
                    .puzzle(puzzle)
                    .and_then(|choice| choice.strategy.run(None, self.work))
                {
                    Ok(counts) if counts.total().is_one() => break,
                    Ok(_) | Err(Error::Memory { .. }) => {}
                    Err(error) => return Err(error),
                }
            }
            effort *= 2.0;
        }
        Ok(None)
    }

    /// The placements that lay a cover's pieces.
    fn placements_of(self, pieces: &[Piece], placer: &Placer, problem: &Problem, puzzle: &Puzzle) -> Result<Vec<u32>> {
        let ways_to_lay = |piece: &Piece| {
            self.work.advance(0.0)?;
            let item =
                placer.item_at(point_at(piece.cells[0], puzzle.board.extent())).expect("a piece lies on free cells");
            let lays_it = |&id: &u32| {
                problem.placements[id].iter().find(|&&it| problem.items[it as usize].is_cell) == Some(&item)
                    && Piece::of(id, problem, puzzle).is_some_and(|it| it.tile == piece.tile && it.cells == piece.cells)
            };
            Ok(Vec::from_iter(problem.covering[item].iter().copied().filter(lays_it)))
        };
        let ways = pieces.iter().map(ways_to_lay).collect::<Result<Vec<_>>>()?;
        if puzzle.has_only_cells() || ways.iter().all(|ids| ids.len() == 1) {
            return Ok(ways.iter().map(|ids| ids[0]).collect());
        }
        // On a short joined side a piece can lie either way round, and the rules may allow only one.
        let ways = ways.concat();
        let mut search = CompleteSearch::new(problem, &ways, self.seed);
        while let Finding::Cover(mut ids) = search.next(f64::INFINITY, self.work)? {
            ids.retain(|&id| Piece::of(id, problem, puzzle).is_some());
            if ids.len() == pieces.len() && ids.iter().all(|id| ways.contains(id)) {
                return Ok(ids);
            }
        }
        Err(Error::Mismatch("a search gave tiles that are no cover".into()))
    }
}
