//! No four tiles meet at a point.
//!
//! A point between four free cells has a *claim* for each of them, which a tile covers if it has an
//! outer corner there. A filler covers the point's own item and any one or more of its claims, so
//! each cover has exactly one filler there, unless all four claims are taken. The cell to the bottom
//! right of a point hosts these items.

use super::{Demand, Items, Laid, Puzzle, Rule, Shortcut, Slot};
use crate::error::{Error, Misuse, Result};
use crate::grid::{Grid, Point, Symmetry, minus, plus};
use smallvec::SmallVec;
use std::collections::{BTreeMap, BTreeSet};

/// The cells around the point at the top left of a cell. Claim `n` has the index `n + 1`.
const SIDES: [Point; 4] = [[0, -1, -1], [0, -1, 0], [0, 0, -1], [0, 0, 0]];
const OWN_ITEM: usize = 0;

#[derive(Debug)]
pub struct Tatami;

impl Rule for Tatami {
    /// Four tiles meet at a point if each that touches it has one cell there, and there are four.
    fn holds(&self, puzzle: &Puzzle, cover: &[Laid]) -> bool {
        let mut touching = BTreeMap::new();
        for laid in cover {
            let corners = laid.points().flat_map(|cell| SIDES.map(|side| minus(cell, side)));
            for corner in BTreeSet::from_iter(corners) {
                if let Some((corner, _)) = puzzle.wrap.fold_corner(corner, puzzle.board.extent()) {
                    *touching.entry(corner).or_insert(0) += 1;
                }
            }
        }
        touching.values().all(|&tiles| tiles != 4)
    }

    fn prepare(&self, puzzle: &mut Puzzle) -> Result<()> {
        if puzzle.grid() != Grid::Square {
            let cause = "the tatami rule is for flat boards of squares, where four tiles can meet at a point";
            return Err(Error::Unsupported(Misuse::Rule(cause)));
        }
        Ok(())
    }

    fn items(&self) -> Option<&dyn Items> {
        Some(self)
    }

    fn allows(&self, shortcut: Shortcut) -> bool {
        matches!(shortcut, Shortcut::Turning | Shortcut::OpenProofs | Shortcut::EarlyRefusal)
    }

    fn is_kept_by(&self, _: &Puzzle, _: Symmetry) -> bool {
        true
    }
}

impl Items for Tatami {
    fn hosted_by(&self, puzzle: &Puzzle, cell: Point) -> &[Demand] {
        if is_inner(puzzle, cell) { &[Demand::Once; 1 + SIDES.len()] } else { &[] }
    }

    fn claims(&self, puzzle: &Puzzle, laid: Laid, claim: &mut dyn FnMut(Slot)) {
        let has = |cell: Point| laid.shape.binary_search(&cell).is_ok();
        for &cell in laid.shape {
            for (side, &offset) in SIDES.iter().enumerate() {
                let corner = minus(cell, offset);
                let is_outer = SIDES.iter().all(|&other| other == offset || !has(plus(corner, other)));
                if is_outer && is_inner(puzzle, plus(corner, laid.shift)) {
                    claim(claim_on(puzzle, plus(corner, laid.shift), side));
                }
            }
        }
    }

    fn fillers(&self, host: Point, fill: &mut dyn FnMut(&[Slot])) {
        for claims in 1..1 << SIDES.len() {
            let indices = (0..SIDES.len()).filter(|side| claims >> side & 1 == 1).map(|side| side + 1);
            let slots = [OWN_ITEM].into_iter().chain(indices).map(|index| Slot { host, index });
            fill(&SmallVec::<[Slot; 5]>::from_iter(slots));
        }
    }

    fn image(&self, puzzle: &Puzzle, Slot { host, index }: Slot, symmetry: Symmetry) -> Slot {
        let cells = SIDES.map(|side| symmetry.apply(plus(host, side)));
        let corner = cells.into_iter().max().expect("there are four");
        if index == OWN_ITEM {
            return Slot { index, ..claim_on(puzzle, corner, 0) };
        }
        let side = SIDES.iter().position(|&side| plus(corner, side) == cells[index - 1]);
        claim_on(puzzle, corner, side.expect("a symmetry keeps the cells around a point"))
    }
}

/// Whether the point at the top left of `corner` lies between four free cells.
fn is_inner(puzzle: &Puzzle, corner: Point) -> bool {
    let is_free =
        |side| puzzle.cell_under(plus(corner, side)).is_some_and(|(row, column)| puzzle.board.is_free(row, column));
    SIDES.into_iter().all(is_free)
}

/// The claim of the cell on `side` to the inner point at the top left of `corner`.
fn claim_on(puzzle: &Puzzle, corner: Point, side: usize) -> Slot {
    let (host, is_flipped) = puzzle.wrap.fold_corner(corner, puzzle.board.extent()).expect("it is an inner point");
    let side = if is_flipped { side ^ 2 } else { side };
    Slot { host, index: side + 1 }
}
