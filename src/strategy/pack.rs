//! Finds the most tiles that fit, and proves it.
//!
//! A packing of k tiles *wastes* all but k smallest tiles' worth of the board. Narrow beams find
//! ever better packings. It is proved once it meets a bound, or once a sweep for less waste sees
//! every state and finds nothing.
//!
//! One half of the board has at most half of the waste. So that sweep runs from each end, and allows
//! only so much before the middle, which leaves far fewer states. Past the middle, it sets aside the
//! waste that the last round found to be unavoidable at the far end.

use super::Finder;
use super::race::axes;
use crate::board::Board;
use crate::cover::Piece;
use crate::engine::search::{Allowance, Found, Goal, Matching, Track};
use crate::error::{Error, Result};
use crate::grid::plus;
use crate::problem::{Placer, Problem};
use crate::rule::{Puzzle, Shortcut};

/// Boards of more cells are first searched for a cover with as few gaps as their area allows.
const LARGE_AREA: usize = 500;
/// The nanoseconds for each cell that such a search gets, and the most in all.
const CELL_EFFORT: f64 = 20_000.0;
const MAX_EFFORT: f64 = 2e9;
/// The states of the first beam, and the factor by which they grow.
const FIRST_WIDTH: usize = 4;
const WIDENING: usize = 4;
/// From this width on, beams share the threads.
const SHARED_WIDTH: usize = 200;
/// The longest period of a colouring that bounds a packing.
const MAX_PERIOD: i32 = 6;

/// The colour of a place, in a colouring with some period.
type ClassOf = fn([i32; 3], i32) -> i32;

impl Finder<'_> {
    /// A packing with the most tiles, where every cell is optional; `None` if none has every minimum of copies.
    pub fn pack(self, puzzle: &Puzzle) -> Result<Option<Vec<Piece>>> {
        let lease = self.work.budget.empty_lease();
        let placer = Placer::new(puzzle, &lease)?;
        if let Some(pieces) = self.meet_area_bound(&placer)? {
            return Ok(Some(pieces));
        }
        let problem = Problem::new(&placer, &lease, self.work)?;
        // Gaps fit any area, so only a tile that must be laid can leave no packing at all.
        let alive = vec![true; problem.placements.len()];
        let Some(regions) = problem.regions(&alive).ok().filter(|_| problem.has_needed_tiles(&alive)) else {
            return Ok(None);
        };
        let pack = |region| {
            let region = regions.extract(region);
            Ok(self
                .pack_region(puzzle, &region)?
                .map(|packing| Vec::from_iter(packing.into_iter().map(|it| region.ids[it as usize]))))
        };
        let packings = self.work.pool.map(problem.item_count() > 2000, regions.unforced().into_iter(), pack)?;
        let ids = packings.into_iter().collect::<Option<Vec<_>>>();
        let ids = ids.map(|ids| ids.into_iter().flatten().chain(regions.forced_ids()));
        Ok(ids.map(|ids| ids.filter_map(|id| Piece::of(id, &problem, puzzle)).collect()))
    }

    /// Looks for a packing that leaves less than a tile's area: by laying what fits first, and on a
    /// large board by covering it without its last few cells.
    fn meet_area_bound(self, placer: &Placer) -> Result<Option<Vec<Piece>>> {
        let (puzzle, board, least) = (placer.puzzle, &placer.puzzle.board, placer.puzzle.least_area());
        if !puzzle.allows(Shortcut::Cutting) {
            return Ok(None);
        }
        let (mut is_taken, mut pieces, mut items, mut gaps) =
            (vec![false; placer.items.len()], Vec::new(), Vec::new(), 0);
        for item in 0..placer.items.len() as u32 {
            if !is_taken[item as usize] && gaps < least {
                placer.placements_at(item, &mut items, |laid, items| {
                    if items.len() == least && items.iter().all(|&it| !is_taken[it as usize]) {
                        items.iter().for_each(|&it| is_taken[it as usize] = true);
                        let cells = items.iter().map(|&it| board.cell_at(placer.items[it as usize].place)).collect();
                        pieces.push(Piece { cells, tile: laid.tile, id: 0 });
                    }
                });
                gaps += usize::from(!is_taken[item as usize]);
            }
        }
        let is_uniform =
            puzzle.tiles.area_unit() == least && puzzle.waste().iter().rev().skip(1).all(|&waste| waste == 0);
        if gaps < least || board.area() < LARGE_AREA || !is_uniform {
            return Ok((gaps < least).then_some(pieces));
        }
        let left_out = board.cells().nth(board.area() - board.area() % least);
        let trimmed = Board::build(board.height(), board.width(), |row, column| {
            board.is_free(row, column) && left_out.is_none_or(|it| (row, column) < it)
        });
        let trimmed = board.layers().map_or(Ok(trimmed.clone()), |layers| trimmed.in_layers(layers))?;
        let verdict =
            self.puzzle(&Puzzle::plain(&trimmed, &puzzle.tiles), (CELL_EFFORT * board.area() as f64).min(MAX_EFFORT))?;
        Ok(verdict.and_then(Result::ok).map(|(pieces, _)| pieces))
    }

    fn pack_region(self, puzzle: &Puzzle, problem: &Problem) -> Result<Option<Vec<u32>>> {
        if let Some(matching) = Matching::largest(problem, self.work)? {
            return Ok(Some(matching.placements()));
        }
        let (waste, unit) = (puzzle.waste(), puzzle.least_area() as u32);
        let cells = problem.items.iter().filter(|item| item.is_cell).count() as u32;
        let too_wide =
            || Error::Limit("no packing was found that meets a bound, and the board is too wide to sweep".into());
        let track = |backwards| Track::new(problem, axes(problem, false).0, backwards).ok_or_else(too_wide);
        // A tile that lies across the middle would have its waste counted in both halves.
        let halves = waste[..waste.len() - 1].iter().all(|&waste| waste == 0) && problem.has_only_cells();
        let copies = puzzle.tiles.tiles().iter().try_fold(0u64, |sum, tile| sum.checked_add(tile.copies().max?));
        let mut least_waste = cells - unit * copies.unwrap_or(u64::MAX).min((cells / unit).into()) as u32;
        let needed = puzzle.tiles.tiles().iter().fold(0u64, |sum, tile| sum.saturating_add(tile.copies().min));
        let Some(most_waste_of_all) = u64::from(cells).checked_sub(needed.saturating_mul(unit.into())) else {
            return Ok(None);
        };
        let most_waste_of_all = most_waste_of_all as u32;
        let (mut tracks, mut best, mut width) = (vec![track(false)?], None::<(u32, Vec<u32>)>, FIRST_WIDTH);
        let mut waste_at_ends = [Vec::new(), Vec::new()];
        loop {
            let most_waste = match best {
                Some((waste, _)) if waste <= least_waste => break,
                Some((waste, _)) => waste - unit,
                None => most_waste_of_all,
            };
            let is_halved = halves && best.is_some();
            if is_halved && tracks.len() == 1 && (width < SHARED_WIDTH || !is_symmetric(problem)) {
                tracks.push(track(true)?);
            } else if tracks.len() == 2 && width >= SHARED_WIDTH && is_symmetric(problem) {
                tracks.pop();
            }
            let most_early_waste = if is_halved { most_waste / 2 } else { most_waste };
            let allowance = Allowance { total: most_waste, early: most_early_waste, unavoidable_at_end: &[] };
            let goal = Goal { waste: &waste, allowance, bonuses: &[], width, seed: self.seed };
            self.work.expect(width as f64);
            let sweep = |(track, waste_at_end): (&Track, &Vec<u32>)| {
                track.sweep(
                    Goal { allowance: Allowance { unavoidable_at_end: waste_at_end, ..allowance }, ..goal },
                    self.work,
                )
            };
            let mut beams = self.work.pool.map(width >= SHARED_WIDTH, tracks.iter().zip(&waste_at_ends), sweep)?;
            if is_halved {
                // Each end bounds the other, or its own image if there is only one track.
                waste_at_ends
                    .iter_mut()
                    .zip(beams.iter_mut().rev())
                    .for_each(|(end, beam)| *end = std::mem::take(&mut beam.least_waste));
            }
            self.work.advance(width as f64)?;
            let is_complete = beams.iter().all(|beam| beam.is_complete);
            let found = beams
                .into_iter()
                .filter_map(|beam| beam.best)
                .map(|Found { waste, placements }| (waste, placements))
                .min_by_key(|(waste, _)| *waste);
            if found.is_none() && width == FIRST_WIDTH * WIDENING {
                least_waste = least_waste.max(cells - unit * colouring_bound(problem).min(cells / unit));
            }
            width *= if found.is_some() && best.is_some() { 1 } else { WIDENING };
            best = found.or(best);
            if is_complete {
                break;
            }
        }
        Ok(best.map(|(_, placements)| placements))
    }
}

/// Whether the problem looks the same after a half turn.
fn is_symmetric(problem: &Problem) -> bool {
    let items = &problem.items;
    let opposite = plus(items[0].place, items[items.len() - 1].place);
    items.iter().zip(items.iter().rev()).all(|(a, b)| plus(a.place, b.place) == opposite)
        && problem.reversal().is_some()
}

/// Marks one cell of each block, or one diagonal in so many. If every tile covers some marks, few can fit.
fn colouring_bound(problem: &Problem) -> u32 {
    let classes: [fn([i32; 3], i32) -> i32; 3] = [
        |[_, row, column], period| row % period * period + column % period,
        |[layer, row, column], period| (layer + row + column) % period,
        |[layer, row, column], period| (layer + row - column).rem_euclid(period),
    ];
    let bound = |(period, class): (i32, ClassOf)| {
        let tally = |items: &mut dyn Iterator<Item = u32>| {
            let (mut marks, cells) =
                ([0; (MAX_PERIOD * MAX_PERIOD) as usize], items.map(|item| problem.items[item as usize]));
            cells.filter(|item| item.is_cell).for_each(|item| marks[class(item.place, period) as usize] += 1);
            marks
        };
        let mut fewest = [u32::MAX; (MAX_PERIOD * MAX_PERIOD) as usize];
        for placement in (0..problem.placement_count()).filter(|&it| problem.lays_tile(it)) {
            fewest
                .iter_mut()
                .zip(tally(&mut problem.placements[placement].iter().copied()))
                .for_each(|(fewest, marks)| *fewest = marks.min(*fewest));
            if fewest.iter().all(|&marks| marks == 0) {
                return None;
            }
        }
        tally(&mut (0..problem.item_count()))
            .into_iter()
            .zip(fewest)
            .filter_map(|(marks, each)| marks.checked_div(each))
            .min()
    };
    (2..=MAX_PERIOD).flat_map(|period| classes.map(|class| (period, class))).filter_map(bound).min().unwrap_or(u32::MAX)
}
