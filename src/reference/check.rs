//! Checks covers, and proofs of no cover, with none of the code that found them.

use super::backtrack::{index_of, moves_over};
use crate::cover::Piece;
use crate::grid::{Cell, Point, Wrap, minus, point_at};
use crate::problem::{Colouring, Proof};
use crate::rule::{Laid, Puzzle};
use crate::tile::{Copies, TileSet};
use std::collections::BTreeSet;

/// Whether `pieces` are a cover, under all rules.
pub fn is_cover(pieces: &[Piece], puzzle: &Puzzle) -> bool {
    let board = &puzzle.board;
    let mut is_covered = vec![false; board.height() * board.width()];
    for &(row, column) in pieces.iter().flat_map(|piece| &piece.cells) {
        if !board.is_free(row, column) || std::mem::replace(&mut is_covered[row * board.width() + column], true) {
            return false;
        }
    }
    if !board.cells().all(|(row, column)| is_covered[row * board.width() + column] || board.is_optional(row, column)) {
        return false;
    }
    let (mut tiles, mut is_ambiguous) = (Vec::with_capacity(pieces.len()), false);
    for piece in pieces {
        let mut ways = ways_to_lay(piece, puzzle);
        let Some(laid) = ways.next() else { return false };
        tiles.push(laid);
        // On a short joined side, its cells do not tell which way round a tile lies, nor so which items it claims.
        is_ambiguous |= puzzle.wrap != Wrap::None && ways.next().is_some();
    }
    let mut rules = puzzle.rules.iter().filter(|rule| !(is_ambiguous && rule.items().is_some()));
    rules.all(|rule| rule.holds(puzzle, &tiles))
}

/// Each orientation of a piece's tile, with each shift that puts it on exactly the piece's cells.
fn ways_to_lay<'a>(piece: &'a Piece, puzzle: &'a Puzzle) -> impl Iterator<Item = Laid<'a>> {
    let tile = puzzle.tiles.tiles().get(piece.tile).filter(|tile| tile.copies().max != Some(0));
    let shapes = tile.filter(|tile| tile.area() == piece.cells.len()).into_iter().flat_map(|tile| tile.orientations());
    let extent = puzzle.board.extent();
    let first = point_at(piece.cells.first().copied().unwrap_or_default(), extent);
    let ways = shapes.map(|shape| shape.points()).flat_map(move |shape| {
        let handles = if puzzle.wrap == Wrap::None { &shape[..1] } else { shape };
        handles.iter().map(move |&handle| Laid { tile: piece.tile, shape, shift: minus(first, handle) })
    });
    let has_its_cells = move |laid: &Laid| {
        if puzzle.wrap == Wrap::None {
            return laid.points().zip(&piece.cells).all(|(point, &cell)| point == point_at(cell, extent));
        }
        let cells = laid.points().map(|point| puzzle.cell_under(point));
        cells.clone().all(|cell| cell.is_some_and(|cell| piece.cells.binary_search(&cell).is_ok()))
            && BTreeSet::from_iter(cells).len() == piece.cells.len()
    };
    ways.filter(move |laid| puzzle.grid().phase(laid.shift) == 0 && has_its_cells(laid) && puzzle.admits(*laid))
}

/// Whether `proof` holds; `None` if it is of a kind that only another search can confirm.
pub fn holds(proof: &Proof, puzzle: &Puzzle) -> Option<bool> {
    let point = |&cell: &Cell| point_at(cell, puzzle.board.extent());
    let home = |point| puzzle.wrap.fold(point, puzzle.board.extent()).map(|(point, _)| point);
    let is_free = |&(row, column): &Cell| puzzle.board.is_free(row, column);
    Some(match proof {
        Proof::Area { .. } => {
            let (needed, free) = areas(puzzle);
            area_proof_holds(proof, &puzzle.tiles, needed, free)
        }
        Proof::Stranded(cell) => is_free(cell) && moves_over(puzzle, point(cell), false).is_empty(),
        Proof::Misfit { tile, .. } => {
            let fits_over = |point| moves_over(puzzle, point, true).iter().any(|laid| laid.tile == Some(*tile));
            puzzle.tiles.tiles()[*tile].copies().min > 0 && !puzzle.board.points().any(fits_over)
        }
        Proof::Pocket { cell, .. } if !is_free(cell) => false,
        Proof::Pocket { cell, area, unit } => {
            let (mut pocket, mut stack) = (BTreeSet::from([point(cell)]), vec![point(cell)]);
            while let Some(next) = stack.pop() {
                for laid in moves_over(puzzle, next, false) {
                    if !laid.points.len().is_multiple_of(*unit) {
                        return Some(false);
                    }
                    stack.extend(laid.points.into_iter().filter_map(home).filter(|&it| pocket.insert(it)));
                }
            }
            pocket.len() == *area && !area.is_multiple_of(*unit)
        }
        Proof::Colouring(colouring) => colouring_holds(colouring, puzzle),
        Proof::Matching { cells, .. } if !cells.iter().all(is_free) => false,
        Proof::Matching { cells, partners } => {
            let [cells, partners] = [cells, partners].map(|cells| BTreeSet::from_iter(cells.iter().map(point)));
            let needs_a_partner = |&cell: &Point| {
                let takes_one = |points: &[Point]| {
                    let points = points.iter().copied().filter_map(home);
                    points.clone().any(|it| partners.contains(&it))
                        && points.filter(|it| cells.contains(it)).count() == 1
                };
                moves_over(puzzle, cell, false).iter().all(|laid| takes_one(&laid.points))
            };
            partners.len() < cells.len() && cells.iter().all(needs_a_partner)
        }
        Proof::Forced | Proof::Search => return None,
    })
}

pub fn has_stranded_cell(puzzle: &Puzzle) -> bool {
    // A cell with free cells all around it is as good as any other in the open.
    let board = &puzzle.board;
    let is_inland = |row: usize, column: usize| {
        let is_clear = |row| (0..3).all(|step| board.is_free(row, (column + step).wrapping_sub(1)));
        board.layers().is_none() && (0..3).all(|step| is_clear((row + step).wrapping_sub(1)))
    };
    let mut edge = board.cells().filter(|&(row, column)| !is_inland(row, column));
    edge.any(|cell| moves_over(puzzle, point_at(cell, board.extent()), false).is_empty())
}

/// The cells that must be covered, and those that may be.
fn areas(puzzle: &Puzzle) -> (u128, u128) {
    let free = puzzle.board.area();
    ((free - puzzle.board.optional_area()) as u128, free as u128)
}

pub fn area_rules_out(puzzle: &Puzzle) -> bool {
    let (needed, free) = areas(puzzle);
    let tiles = TileAreas::of(&puzzle.tiles);
    let smallest = tiles.varying.iter().copied().min().unwrap_or(1);
    (1..=smallest).any(|unit| tiles.miss(needed, free, unit))
}

/// Whether `proof` gives the true areas of the board and the tiles, and those leave no cover.
pub fn area_proof_holds(proof: &Proof, tiles: &TileSet, needed: u128, free: u128) -> bool {
    let (tiles, &Proof::Area { unit, .. }) = (TileAreas::of(tiles), proof) else { return false };
    *proof == Proof::Area { needed, free, least: tiles.least, most: tiles.most, unit } && tiles.miss(needed, free, unit)
}

/// The areas that tiles can have together.
struct TileAreas {
    least: u128,
    most: Option<u128>,
    /// The area of each tile whose copies may vary.
    varying: Vec<u128>,
}

impl TileAreas {
    fn of(tiles: &TileSet) -> Self {
        let mut areas = Self { least: 0, most: Some(0), varying: Vec::new() };
        for tile in tiles.tiles() {
            let (area, Copies { min, max }) = (tile.area() as u128, tile.copies());
            areas.least += area * u128::from(min);
            areas.most = areas.most.zip(max).map(|(most, max)| most + area * u128::from(max));
            areas.varying.extend((max != Some(min)).then_some(area));
        }
        areas
    }

    /// Whether none is from `needed` to `free`: by the bounds, or as all go up in steps of `unit`.
    fn miss(&self, needed: u128, free: u128, unit: u128) -> bool {
        if self.least > free || self.most.is_some_and(|most| most < needed) {
            return true;
        }
        self.varying.iter().all(|area| area.is_multiple_of(unit))
            && (needed.max(self.least)..=free).all(|area| !(area - self.least).is_multiple_of(unit))
    }
}

fn colouring_holds(colouring: &Colouring, puzzle: &Puzzle) -> bool {
    let (modulus, width) = (colouring.modulus(), puzzle.board.width());
    let number = |point: Point| {
        let index = index_of(puzzle, point).expect("the cell is free");
        let [layer, row, column] =
            point_at((index / width, index % width), puzzle.board.extent()).map(|it| it as usize);
        colouring.number(layer, row, column)
    };
    let keeps_sums = |point| {
        let sum = |points: &[Point]| points.iter().copied().map(number).sum::<u64>() % modulus;
        moves_over(puzzle, point, true)
            .iter()
            .all(|laid| sum(&laid.points) == laid.tile.map_or(0, |it| colouring.tile_sums()[it]))
    };
    let mut tiles_sum = 0;
    for (tile, &sum) in puzzle.tiles.tiles().iter().zip(colouring.tile_sums()) {
        if sum != 0 && tile.copies().max != Some(tile.copies().min) {
            return false;
        }
        tiles_sum += tile.copies().min % modulus * sum;
    }
    puzzle.board.points().all(keeps_sums)
        && puzzle.board.points().map(number).sum::<u64>() % modulus != tiles_sum % modulus
}
