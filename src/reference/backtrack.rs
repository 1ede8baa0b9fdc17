//! The search itself, under all rules.

use crate::grid::{Point, Wrap, minus, plus};
use crate::number::Counts;
use crate::problem::{Puzzle, Symmetry};
use dashu_int::UBig;
use smallvec::{SmallVec, smallvec};
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

/// A way to deal with a cell: a tile over it, or none.
pub struct Move {
    pub tile: Option<usize>,
    /// The cells on the endless grid, and their indices on the board.
    pub points: SmallVec<[Point; 4]>,
    pub cells: SmallVec<[usize; 4]>,
}

/// The index of the free cell that `point` repeats.
#[inline]
pub fn index_of(puzzle: &Puzzle, point: Point) -> Option<usize> {
    let (row, column) = puzzle.board.cell_at(puzzle.wrap.fold(point, puzzle.board.extent())?.0);
    puzzle.board.is_free(row, column).then_some(row * puzzle.board.width() + column)
}

/// Every tile that can lie over `point`. With `is_first`, only those that start there, unless the board wraps.
pub fn moves_over(puzzle: &Puzzle, point: Point, is_first: bool) -> Vec<Move> {
    moves_within(puzzle, point, is_first, |_, _| true)
}

/// The same, with each tile only on the cells for which `may_cover(tile, index)`.
pub fn moves_within(
    puzzle: &Puzzle,
    point: Point,
    is_first: bool,
    may_cover: impl Fn(usize, usize) -> bool,
) -> Vec<Move> {
    let mut moves = Vec::new();
    for (tile, shape) in puzzle.tiles.shapes() {
        let handles = if is_first && puzzle.wrap == Wrap::None { &shape.points()[..1] } else { shape.points() };
        for shift in handles.iter().map(|&handle| minus(point, handle)).filter(|&it| puzzle.grid().phase(it) == 0) {
            let points = shape.points().iter().map(|&cell| plus(cell, shift));
            let mut cells = SmallVec::new();
            let index = |point| index_of(puzzle, point).filter(|&index| may_cover(tile, index));
            points.clone().map_while(index).for_each(|cell| cells.push(cell));
            if cells.len() < points.len() || !suits_letters(puzzle, points.clone()) {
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

/// Whether a tile on these points has no letter under it, or exactly one connected group of one.
fn suits_letters(puzzle: &Puzzle, points: impl Iterator<Item = Point> + Clone) -> bool {
    let board = &puzzle.board;
    let letter = |point| index_of(puzzle, point).and_then(|it| board.placed(it / board.width(), it % board.width()));
    let Some(start) = points.clone().find(|&point| board.has_placed() && letter(point).is_some()) else { return true };
    let mut group = BTreeSet::new();
    puzzle.grid().flood(start, |point| letter(point) == letter(start) && group.insert(index_of(puzzle, point)));
    group == BTreeSet::from_iter(points.map(|point| index_of(puzzle, point)))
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
        } else if tiles.iter().zip(&used).all(|(tile, &used)| tile.copies().allows(used)) && keeps_rules(puzzle, &made)
        {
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
    let tiles = || cover.iter().filter(|it| it.tile.is_some()).count();
    let is_thrifty =
        puzzle.most_waste.is_none_or(|most| (puzzle.board.area() - tiles() * puzzle.least_area()) as u64 <= most);
    is_thrifty && !(puzzle.tatami && four_tiles_meet(puzzle, cover))
}

/// Four tiles meet at a point if each that touches it has one cell there, and there are four.
pub fn four_tiles_meet(puzzle: &Puzzle, cover: &[&Move]) -> bool {
    let mut touching = BTreeMap::new();
    for laid in cover.iter().filter(|it| it.tile.is_some()) {
        let corners =
            laid.points.iter().flat_map(|&cell| [[0, 0, 0], [0, 0, 1], [0, 1, 0], [0, 1, 1]].map(|it| plus(cell, it)));
        for corner in BTreeSet::from_iter(corners) {
            if let Some((corner, _)) = puzzle.wrap.fold_corner(corner, puzzle.board.extent()) {
                *touching.entry(corner).or_insert(0) += 1;
            }
        }
    }
    touching.values().any(|&tiles| tiles == 4)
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
