//! The rules of covering, and the puzzle that they make of a board.

use super::Misplaced;
use super::quota::{Limit, Quota};
use crate::board::Board;
use crate::error::{Error, Result};
use crate::grid::{Grid, Motion, Wrap};
use crate::tile::{Copies, Shape, TileSet};
use crate::work::Budget;
use std::borrow::Cow;

/// The copies of a tile set that a count may hold: its own, a turned one, and one without limits.
const TILE_SET_COPIES: u64 = 3;

/// What a cover is, on any board.
#[derive(Clone, Debug, Default, Hash)]
pub struct Rules {
    pub tiles: TileSet,
    pub wrap: Wrap,
    /// Whether every cell is optional.
    pub gaps: bool,
    /// Whether no four tiles may meet at a point.
    pub tatami: bool,
    /// The tiles by whose number covers are counted.
    pub by: Option<String>,
}

/// A board, with the rules as they apply to it.
#[derive(Clone)]
pub struct Puzzle<'a> {
    pub board: Cow<'a, Board>,
    pub tiles: Cow<'a, TileSet>,
    pub wrap: Wrap,
    pub tatami: bool,
    /// For each tile, whether covers are counted by it.
    pub tallied: Option<Vec<bool>>,
    /// The most cells that may be wasted, as [`Puzzle::waste`] counts them.
    pub most_waste: Option<u64>,
}

impl Rules {
    /// Whether the tiles are all there is to them.
    #[inline]
    pub fn are_plain(&self) -> bool {
        self.wrap == Wrap::None && !self.gaps && !self.tatami && self.by.is_none()
    }

    /// The tiles on a board with these `sides`, unless a family such as `squares` would outgrow the budget.
    pub fn tiles_for(&self, sides: &[usize], budget: &Budget) -> Result<Cow<'_, TileSet>> {
        if self.tiles.depends_on_board() {
            budget.check_room(TILE_SET_COPIES * self.tiles.bytes_for_sides(sides)?)?;
        }
        self.tiles.for_sides(sides)
    }

    pub fn puzzle<'a>(&'a self, board: &'a Board, budget: &Budget) -> Result<Puzzle<'a>> {
        let puzzle = self.unchecked_puzzle(board, budget)?;
        puzzle.placed().map_err(Misplaced::error)?;
        Ok(puzzle)
    }

    /// The first tile on `board` that cannot be laid, if the rules suit the board at all.
    #[cfg(feature = "cli")]
    pub fn misplaced(&self, board: &Board, budget: &Budget) -> Option<Misplaced> {
        self.unchecked_puzzle(board, budget).ok()?.placed().err()
    }

    fn unchecked_puzzle<'a>(&'a self, board: &'a Board, budget: &Budget) -> Result<Puzzle<'a>> {
        let (sides, unsupported) = (board.sides(), |cause: &str| Err(Error::Unsupported(cause.into())));
        let tiles = self.tiles_for(&sides, budget)?;
        if self.tatami && tiles.grid() != Grid::Square {
            return unsupported("the tatami rule is for flat boards of squares, where four tiles can meet at a point");
        } else if let Some(cause) = self.wrap.misfit(tiles.grid(), board.extent()) {
            return unsupported(cause);
        } else if self.wrap.is_twisted()
            && tiles
                .images(Motion::upside_down(tiles.grid()))
                .is_none_or(|images| !images.iter().copied().eq(0..images.len()))
        {
            return unsupported(
                "a tile that goes round this board comes back mirrored, so each tile must be allowed to flip",
            );
        }
        let tallied = self.by.as_ref().map(|spec| tiles.select(spec)).transpose()?;
        let board = if self.gaps { Cow::Owned(board.clone().with_optional(|_, _| true)) } else { Cow::Borrowed(board) };
        Ok(Puzzle { board, tiles, wrap: self.wrap, tatami: self.tatami, tallied, most_waste: None })
    }
}

impl<'a> Puzzle<'a> {
    pub fn plain(board: &'a Board, tiles: &'a TileSet) -> Self {
        let (board, tiles) = (Cow::Borrowed(board), Cow::Borrowed(tiles));
        Self { board, tiles, wrap: Wrap::None, tatami: false, tallied: None, most_waste: None }
    }

    pub fn grid(&self) -> Grid {
        self.tiles.grid()
    }

    /// What stands in place of a tile's index for a cell that is left uncovered.
    pub fn gap(&self) -> u32 {
        self.tiles.tiles().len() as u32
    }

    /// The area of the smallest tile that may be laid.
    pub fn least_area(&self) -> usize {
        self.tiles.shapes().map(|(_, shape)| shape.cells().len()).min().unwrap_or(1)
    }

    /// For each tile, and then for a gap, its cells beyond those that make a smallest tile. The
    /// less a cover wastes, the more tiles it has.
    pub fn waste(&self) -> Vec<u64> {
        let least = self.least_area();
        self.tiles.tiles().iter().map(|tile| tile.area().saturating_sub(least) as u64).chain([1]).collect()
    }

    /// At most how many cells all placements have together.
    pub fn incidence_bound(&self) -> f64 {
        let (extent, area) = (self.board.extent(), self.board.area());
        let incidences = |(_, shape): (usize, &Shape)| {
            let room = |axis: usize| (extent[axis] + 1).saturating_sub(shape.extent()[axis]);
            let corners = if self.wrap == Wrap::None { room(0) * room(1) * room(2) } else { usize::MAX };
            corners.min(area) as f64 * shape.cells().len() as f64
        };
        self.tiles.shapes().map(incidences).sum()
    }

    /// The same puzzle, mirrored in the main diagonal. It must be flat, and not wrapped.
    pub fn transposed(&self) -> Self {
        let board = self.board.transposed();
        Self { board: Cow::Owned(board), tiles: Cow::Owned(self.tiles.moved(Motion::TRANSPOSE)), ..self.clone() }
    }

    /// The limits that can bind within `area` cells.
    pub fn quota(&self, area: u64) -> Quota {
        let (tiles, mut limits) = (self.tiles.tiles(), Vec::new());
        let is_tallied =
            |tile: &usize| self.tallied.as_ref().is_some_and(|it| it[*tile]) && tiles[*tile].copies().max != Some(0);
        let tallied = Vec::from_iter((0..tiles.len()).filter(is_tallied));
        let room = |tile: usize| area / tiles[tile].area() as u64;
        let most =
            |tile: usize| tiles[tile].copies().max.unwrap_or(u64::MAX).min(room(tile).max(tiles[tile].copies().min));
        for (tile, Copies { min, .. }) in tiles.iter().map(|tile| tile.copies()).enumerate() {
            let (max, is_tally) = (most(tile), tallied == [tile]);
            if max > 0 && (min > 0 || max < room(tile) || is_tally) {
                limits.push(Limit { weights: vec![(tile, 1)], min, max, is_tally });
            }
        }
        if tallied.len() > 1 {
            let allowed = tallied.iter().fold(0u64, |sum, &tile| sum.saturating_add(most(tile)));
            let max = allowed.min(tallied.iter().map(|&tile| room(tile)).fold(0, u64::max));
            limits.push(Limit {
                weights: tallied.iter().map(|&tile| (tile, 1)).collect(),
                min: 0,
                max,
                is_tally: true,
            });
        }
        if let Some(max) = self.most_waste {
            let weights = self.waste().into_iter().enumerate().filter(|&(_, waste)| waste > 0).collect();
            limits.push(Limit { weights, min: 0, max, is_tally: false });
        }
        Quota::new(limits)
    }
}
