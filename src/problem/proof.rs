//! Why a board has no cover.

use super::{Colouring, Placer, Problem, Quota};
use crate::error::Result;
use crate::grid::Cell;
use crate::rule::Puzzle;
use crate::tile::{Copies, TileSet};
use crate::work::Work;
use num_integer::Integer;
use std::fmt;

/// A proof that a board has no cover. It displays as words that a person can check, with rows and
/// columns from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Proof {
    /// The tiles cannot have the board's area.
    #[non_exhaustive]
    Area {
        /// The cells that must be covered.
        needed: u128,
        /// The cells that may be, the needed ones included.
        free: u128,
        /// The least area of the tiles, under their limits.
        least: u128,
        /// Their greatest area, if all are limited.
        most: Option<u128>,
        /// The area of the tiles goes up in multiples of this.
        unit: u128,
    },
    /// No tile fits over this cell.
    Stranded(Cell),
    /// A tile that must be laid fits nowhere.
    #[non_exhaustive]
    Misfit {
        /// Its index in the set.
        tile: usize,
        /// Its name.
        name: String,
    },
    /// No tile crosses the edge of a part of the board, and its area does not suit them.
    #[non_exhaustive]
    Pocket {
        /// A cell of the part.
        cell: Cell,
        /// Its area.
        area: usize,
        /// What divides the area of every tile that fits in it.
        unit: usize,
    },
    /// Under a repeating pattern of numbers, the board has a sum that the tiles cannot have.
    Colouring(Colouring),
    /// Each tile has two cells, and some cells have too few neighbours to pair up with.
    #[non_exhaustive]
    Matching {
        /// Cells of which no tile covers two.
        cells: Vec<Cell>,
        /// All the cells that a tile could pair them with, which are fewer.
        partners: Vec<Cell>,
    },
    /// Following the placements that are forced leaves a cell with none.
    Forced,
    /// A complete search found no cover.
    Search,
}

/// The proof by area, for a board with `needed` cells to cover among `free` ones.
pub fn area_proof(tiles: &TileSet, needed: u128, free: u128) -> Option<Proof> {
    let (mut least, mut most, mut unit) = (0u128, Some(0u128), 0u128);
    for tile in tiles.tiles() {
        let (size, Copies { min, max }) = (tile.area() as u128, tile.copies());
        least += size * u128::from(min);
        most = most.zip(max).map(|(most, max)| most + size * u128::from(max));
        if max != Some(min) {
            unit = unit.gcd(&size);
        }
    }
    let enough = least + needed.saturating_sub(least).next_multiple_of(unit.max(1));
    (enough > free.min(most.unwrap_or(free))).then_some(Proof::Area { needed, free, least, most, unit })
}

impl Puzzle<'_> {
    pub fn area_proof(&self) -> Option<Proof> {
        let free = self.board.area() as u128;
        area_proof(&self.tiles, free - self.board.optional_area() as u128, free)
    }

    /// The plainest reason why pruning found that `problem`, which is this puzzle's, has no cover.
    pub fn diagnose(&self, problem: &Problem, work: &Work) -> Result<Proof> {
        if self.has_only_cells() && (0..=self.gap()).all(|tile| problem.quota.has_room_for(tile)) {
            return Ok(self.plainest_reason(problem));
        }
        // A person checks a reason by where the tiles fit, so it must hold with no other item or counter.
        let mut relaxed = self.clone();
        relaxed.rules.retain(|rule| rule.items().is_none());
        let lease = work.budget.empty_lease();
        let problem = Problem::with_quota(&Placer::new(&relaxed, &lease)?, Quota::default(), &lease, work)?;
        Ok(self.plainest_reason(&problem))
    }

    fn plainest_reason(&self, problem: &Problem) -> Proof {
        let cell = |item: u32| self.board.cell_at(problem.items[item as usize].place);
        if let Some(item) = (0..problem.item_count()).find(|&item| problem.covering[item].is_empty()) {
            return Proof::Stranded(cell(item));
        }
        let mut is_lacking = Vec::from_iter(self.tiles.tiles().iter().map(|tile| tile.copies().min > 0).chain([false]));
        problem.tiles.iter().flatten().for_each(|&tile| is_lacking[tile as usize] = false);
        if let Some(tile) = is_lacking.iter().position(|&is_lacking| is_lacking) {
            return Proof::Misfit { tile, name: self.tiles.tiles()[tile].name().into() };
        }
        match problem.regions(&vec![true; problem.placements.len()]) {
            Err(pocket) => Proof::Pocket { cell: cell(pocket.item), area: pocket.area, unit: pocket.unit },
            Ok(_) => Proof::Forced,
        }
    }
}

impl Proof {
    /// Whether it is a proof by area that rests on the tiles' limits.
    pub fn rests_on_limits(&self) -> bool {
        matches!(self, Self::Area { least, most, .. } if *least > 0 || most.is_some())
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = |(row, column): &Cell| format!("row {row}, column {column}");
        match self {
            &Self::Area { needed, free, least, most, unit } => {
                let board = if needed == free { free.to_string() } else { format!("{needed} to {free}") };
                write!(f, "the board has {board} cells to cover, but the tiles cover ")?;
                match most {
                    Some(most) if most == least => write!(f, "{least}"),
                    Some(most) if most < needed => write!(f, "at most {most}"),
                    _ if least > free => write!(f, "at least {least}"),
                    _ if least == 0 => write!(f, "a multiple of {unit}"),
                    _ => write!(f, "{least} plus a multiple of {unit}"),
                }
            }
            Self::Stranded(cell) => write!(f, "no tile fits over the cell at {}", at(cell)),
            Self::Misfit { name, .. } => write!(f, "the tile {name:?} must be laid, but fits nowhere"),
            Self::Pocket { cell, area, unit } => write!(
                f,
                "no tile leads out of the {area} cells around {}, and the tiles that fit there cover a multiple of {unit}",
                at(cell)
            ),
            Self::Colouring(colouring) => colouring.fmt(f),
            Self::Matching { cells, partners } => write!(
                f,
                "{} cells, the first at {}, each need a partner, but have only {} neighbours between them",
                cells.len(),
                at(&cells[0]),
                partners.len()
            ),
            Self::Forced => f.write_str(
                "whichever way the tightest cells are covered, the moves that follow leave a cell with no tile",
            ),
            Self::Search => f.write_str("a complete search found no cover"),
        }
    }
}
