//! Finds a second cover, or proves that there is none.

use super::Verdict;
use crate::cover::Piece;
use crate::dlx::ExactCover;
use crate::engine::search::{CompleteSearch, Finding};
use crate::error::{Error, Result};
use crate::grid::{Symmetry, point_at};
use crate::problem::{Mover, Placer, Problem, Pruning};
use crate::route::{Choice, Chooser, Policy, Subject};
use crate::rule::Puzzle;
use hashbrown::HashSet;

/// Nanoseconds for each cell of each placement that the first round gets.
const FIRST_EFFORT: f64 = 300.0;
/// After this many nanoseconds, a count is the likelier way to a proof.
const COUNTING_EFFORT: f64 = 5e7;

/// The first cover, and the symmetries under which others count as the same.
struct FirstCover<'a> {
    problem: &'a Problem,
    /// The placements of its tiles.
    tiles: HashSet<u32>,
    images: Option<(Mover<'a>, Vec<Symmetry>)>,
}

impl<'a> FirstCover<'a> {
    fn new(problem: &'a Problem, placements: &[u32]) -> Self {
        let tiles = placements.iter().copied().filter(|&placement| problem.lays_tile(placement)).collect();
        Self { problem, tiles, images: None }
    }

    /// The tiles among some placements, unless they are this cover's or an image of them.
    fn other(&self, mut tiles: Vec<u32>, chooser: Chooser) -> Result<Option<Vec<u32>>> {
        tiles.retain(|&placement| self.problem.lays_tile(placement));
        if tiles.len() != self.tiles.len() {
            return Ok(Some(tiles));
        }
        let Some((mover, symmetries)) = &self.images else {
            return Ok(tiles.iter().any(|tile| !self.tiles.contains(tile)).then_some(tiles));
        };
        for &symmetry in symmetries {
            chooser.work.advance(0.0)?;
            match tiles.iter().position(|&tile| !self.tiles.contains(&mover.tile_image(tile, symmetry))) {
                // A tile that tells the covers apart once is likely to do so again.
                Some(odd_one) => tiles[..=odd_one].rotate_right(1),
                None => return Ok(None),
            }
        }
        Ok(Some(tiles))
    }
}

impl<'a> Chooser<'a> {
    /// A cover that differs from `first`, and from its images if the options say so.
    pub fn second_cover(self, puzzle: &Puzzle, first: &[Piece]) -> Result<Option<Vec<Piece>>> {
        self.work.advance(0.0)?;
        let lease = self.work.budget.empty_lease();
        let placer = Placer::new(puzzle, &lease)?;
        let problem = Problem::new(&placer, &lease, self.work)?;
        let placements = self.placements_of(first, &placer, &problem)?;
        let mut first = FirstCover::new(&problem, &placements);
        if self.options.distinct {
            first.images = Some((Mover::new(&placer, &problem, self.work)?, puzzle.symmetries(self.work)?));
        }
        let second = self.second(&first, &placements, || self.puzzle(puzzle))?;
        Ok(second.map(|placements| Piece::all_of(placements, &problem, puzzle)))
    }

    /// The same for the `problem` of an exact-cover file, in placements.
    pub fn second_selection(self, source: &ExactCover, problem: &Problem, first: &[u32]) -> Result<Option<Vec<u32>>> {
        self.second(&FirstCover::new(problem, first), first, || self.count(Subject::ExactCover(source)))
    }

    /// Searches in rounds of doubling effort, and once that is long, tries the route of a `count`.
    fn second(
        self,
        first: &FirstCover,
        placements: &[u32],
        count: impl Fn() -> Result<Choice<'a>>,
    ) -> Result<Option<Vec<u32>>> {
        let (problem, seed) = (first.problem, self.policy.seed);
        // Led by the first cover, the search walks straight to it, and then varies its last tiles.
        let mut nearby = CompleteSearch::new(problem, placements, seed);
        let (mut effort, mut is_counted) = (FIRST_EFFORT * (1 + problem.placements.total()) as f64, false);
        let mut round = 0;
        loop {
            match nearby.next(effort, self.work)? {
                Finding::Cover(cover) => match first.other(cover, self)? {
                    None => continue,
                    second => return Ok(second),
                },
                Finding::None => return Ok(None),
                Finding::Undecided => round += 1,
            }
            let afresh = self.under(|policy| Policy { seed: seed.wrapping_add(round), ..policy });
            if let Verdict::Cover { pieces, .. } = afresh.search(problem, Pruning::Probing, effort)?
                && let Some(second) = first.other(pieces, self)?
            {
                return Ok(Some(second));
            }
            if effort > COUNTING_EFFORT && !std::mem::replace(&mut is_counted, true) {
                let counted = count().and_then(|choice| choice.route.run(None, self.work));
                if self.policy.if_it_fits(counted)?.is_some_and(|taken| taken.answer.total().is_one()) {
                    return Ok(None);
                }
            }
            effort *= 2.0;
        }
    }

    /// The placements that lay a cover's pieces.
    fn placements_of(self, pieces: &[Piece], placer: &Placer, problem: &Problem) -> Result<Vec<u32>> {
        let puzzle = placer.puzzle;
        let ways_to_lay = |piece: &Piece| {
            self.work.advance(0.0)?;
            let first =
                placer.item_at(point_at(piece.cells[0], puzzle.board.extent())).expect("a piece lies on free cells");
            let lays_it = |&id: &u32| {
                problem.placements[id].iter().find(|&&item| problem.items[item as usize].is_cell) == Some(&first)
                    && Piece::of(id, problem, puzzle).is_some_and(|it| it.tile == piece.tile && it.cells == piece.cells)
            };
            Ok(Vec::from_iter(problem.covering[first].iter().copied().filter(lays_it)))
        };
        let ways = pieces.iter().map(ways_to_lay).collect::<Result<Vec<_>>>()?;
        if puzzle.has_only_cells() || ways.iter().all(|ids| ids.len() == 1) {
            return Ok(ways.iter().map(|ids| ids[0]).collect());
        }
        // On a short joined side a piece can lie either way round, and the rules may allow only one.
        let ways = ways.concat();
        let mut search = CompleteSearch::new(problem, &ways, self.policy.seed);
        while let Finding::Cover(mut ids) = search.next(f64::INFINITY, self.work)? {
            ids.retain(|&id| problem.lays_tile(id));
            if ids.len() == pieces.len() && ids.iter().all(|id| ways.contains(id)) {
                return Ok(ids);
            }
        }
        Err(Error::Mismatch("a search gave tiles that are no cover".into()))
    }
}
