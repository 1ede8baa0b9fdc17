//! The search itself, under all rules.

use crate::grid::{Point, Symmetry, Wrap, minus, plus};
use crate::number::Counts;
use crate::rule::{Laid, Puzzle};
use dashu_int::UBig;
use smallvec::{SmallVec, smallvec};
use std::cell::OnceCell;
use std::collections::BTreeSet;

/// A way to deal with a cell: a tile over it, or none.
pub struct Move {
    pub tile: Option<usize>,
    /// The cells on the endless grid, and their indices on the board.
    pub points: SmallVec<[Point; 4]>,
    pub cells: SmallVec<[usize; 4]>,
}

impl Move {
    pub fn laid(&self) -> Option<Laid<'_>> {
        Some(Laid { tile: self.tile?, shape: &self.points, shift: [0; 3] })
    }
}

/// The index of the free cell that `point` repeats.
#[inline]
pub fn index_of(puzzle: &Puzzle, point: Point) -> Option<usize> {
    let (row, column) = puzzle.board.cell_at(puzzle.wrap.fold(point, puzzle.board.extent())?.0);
    puzzle.board.is_free(row, column).then_some(row * puzzle.board.width() + column)
}

/// Every tile that can lie over `point`. With `is_first`, only those that start there, unless the board wraps.
pub fn moves_over(puzzle: &Puzzle, point: Point, is_first: bool) -> Vec<Move> {
    let mut moves = Vec::new();
    for (tile, shape) in puzzle.tiles.shapes() {
        let handles = if is_first && puzzle.wrap == Wrap::None { &shape.points()[..1] } else { shape.points() };
        for shift in handles.iter().map(|&handle| minus(point, handle)).filter(|&it| puzzle.grid().phase(it) == 0) {
            let points = shape.points().iter().map(|&cell| plus(cell, shift));
            let mut cells = SmallVec::new();
            points.clone().map_while(|point| index_of(puzzle, point)).for_each(|cell| cells.push(cell));
            if cells.len() < points.len() || !puzzle.admits(Laid { tile, shape: shape.points(), shift }) {
                continue;
            }
            if puzzle.wrap == Wrap::None || BTreeSet::from_iter(&cells).len() == cells.len() {
                moves.push(Move { tile: Some(tile), points: points.collect(), cells });
            }
        }
    }
    let (row, column) = puzzle.board.cell_at(point);
    if puzzle.board.is_optional(row, column) {
        moves.push(Move { tile: None, points: smallvec![point], cells: index_of(puzzle, point).into_iter().collect() });
    }
    moves
}

/// Passes `visit` every cover, and asks `go_on` before every move. Tells whether it finished.
pub fn search(puzzle: &Puzzle, mut visit: impl FnMut(&[&Move]), mut go_on: impl FnMut() -> bool) -> bool {
    let (board, tiles) = (&puzzle.board, puzzle.tiles.tiles());
    let mut cells = Vec::with_capacity(board.area());
    cells.extend(board.points().filter_map(|point| Some((point, index_of(puzzle, point)?, OnceCell::new()))));
    let (mut covered, mut used) = (vec![false; board.height() * board.width()], vec![0; tiles.len()]);
    let most = Vec::from_iter(tiles.iter().map(|tile| tile.copies().max.unwrap_or(u64::MAX)));
    // An explicit stack, so that no board is too long: the moves made, and where each was chosen.
    let (mut made, mut choices) = (Vec::<&Move>::with_capacity(64), Vec::with_capacity(64));
    let (mut position, mut choice) = (0, 0);
    while go_on() {
        while cells.get(position).is_some_and(|&(_, index, _)| covered[index]) {
            position += 1;
        }
        if let Some((point, _, moves)) = cells.get(position) {
            let moves = moves.get_or_init(|| moves_over(puzzle, *point, true));
            // Reading all its cells is quicker than a branch for each.
            let is_clear = |it: &Move| it.cells.iter().fold(true, |is_clear, &cell| is_clear & !covered[cell]);
            let fits = |it: &Move| is_clear(it) && it.tile.is_none_or(|tile| used[tile] < most[tile]);
            if let Some(next) = (choice..moves.len()).find(|&next| fits(&moves[next])) {
                moves[next].cells.iter().for_each(|&cell| covered[cell] = true);
                moves[next].tile.inspect(|&tile| used[tile] += 1);
                made.push(&moves[next]);
                choices.push((position, next + 1));
                (position, choice) = (position + 1, 0);
                continue;
            }
        } else if keeps_rules(puzzle, &made) {
            visit(&made);
        }
        let Some((last, next)) = made.pop().zip(choices.pop()) else { return true };
        last.cells.iter().for_each(|&cell| covered[cell] = false);
        last.tile.inspect(|&tile| used[tile] -= 1);
        (position, choice) = next;
    }
    false
}

fn keeps_rules(puzzle: &Puzzle, cover: &[&Move]) -> bool {
    puzzle.rules.is_empty() || {
        let tiles = Vec::from_iter(cover.iter().filter_map(|it| it.laid()));
        puzzle.rules.iter().all(|rule| rule.holds(puzzle, &tiles))
    }
}

/// The counts up to `symmetries`, or `None` if `go_on` stopped the search. A cover is counted if
/// it comes before all its images.
pub fn counts(puzzle: &Puzzle, symmetries: &[Symmetry], go_on: impl FnMut() -> bool) -> Option<Counts> {
    let mut counts = Vec::<u64>::new();
    let visit = |cover: &[&Move]| {
        let tiles = cover.iter().filter(|it| it.tile.is_some());
        let image = |&symmetry| {
            BTreeSet::from_iter(tiles.clone().map(|it| puzzle.image_of(it.points.iter().copied(), symmetry)))
        };
        if let [identity, others @ ..] = symmetries
            && !others.is_empty()
        {
            let itself = image(identity);
            if others.iter().any(|other| image(other) < itself) {
                return;
            }
        }
        let tally = puzzle
            .tallied
            .as_ref()
            .map_or(0, |tallied| cover.iter().filter(|it| it.tile.is_some_and(|tile| tallied[tile])).count());
        counts.resize(counts.len().max(tally + 1), 0);
        counts[tally] += 1;
    };
    search(puzzle, visit, go_on).then(|| counts.into_iter().map(UBig::from).collect())
}
