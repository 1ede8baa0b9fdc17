//! A board, with the tiles and the rules as they apply to it.

use super::{Items, Laid, Limit, Rule, Shortcut};
use crate::board::Board;
use crate::grid::{Cell, Grid, Motion, Point, Wrap};
use crate::tile::{Shape, TileSet};
use std::borrow::Cow;
use std::sync::Arc;

#[derive(Clone)]
pub struct Puzzle<'a> {
    pub board: Cow<'a, Board>,
    pub tiles: Cow<'a, TileSet>,
    pub wrap: Wrap,
    /// For each tile, whether covers are counted by it.
    pub tallied: Option<Vec<bool>>,
    pub rules: Vec<Arc<dyn Rule>>,
}

impl<'a> Puzzle<'a> {
    /// Under no rule but the tiles' own limits.
    pub fn plain(board: &'a Board, tiles: &'a TileSet) -> Self {
        let rules = Vec::from_iter(super::limits::Limits::of(tiles).map(|limits| Arc::new(limits) as Arc<dyn Rule>));
        Self { board: Cow::Borrowed(board), tiles: Cow::Borrowed(tiles), wrap: Wrap::None, tallied: None, rules }
    }

    pub fn with(mut self, rule: impl Rule) -> Self {
        self.rules.push(Arc::new(rule));
        self
    }

    pub fn into_owned(self) -> Puzzle<'static> {
        let Self { board, tiles, wrap, tallied, rules } = self;
        Puzzle { board: Cow::Owned(board.into_owned()), tiles: Cow::Owned(tiles.into_owned()), wrap, tallied, rules }
    }

    pub fn allows(&self, shortcut: Shortcut) -> bool {
        self.rules.iter().all(|rule| rule.allows(shortcut))
    }

    #[inline]
    pub fn admits(&self, laid: Laid) -> bool {
        self.rules.iter().all(|rule| rule.admits(self, laid))
    }

    /// The limits of all rules that can bind within `area` cells.
    pub fn limits(&self, area: u64) -> impl Iterator<Item = Limit> {
        self.rules.iter().flat_map(move |rule| rule.limits(self, area))
    }

    /// The items of each rule that has some.
    pub fn rule_items(&self) -> impl Iterator<Item = &dyn Items> {
        self.rules.iter().filter_map(|rule| rule.items())
    }

    pub fn has_only_cells(&self) -> bool {
        self.rule_items().next().is_none()
    }

    pub fn grid(&self) -> Grid {
        self.tiles.grid()
    }

    /// The cell of the board that a point of the endless grid repeats.
    pub fn cell_under(&self, point: Point) -> Option<Cell> {
        self.wrap.fold(point, self.board.extent()).map(|(point, _)| self.board.cell_at(point))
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

    /// The same puzzle, mirrored in the main diagonal. It must be flat, and allow [`Shortcut::Turning`].
    pub fn transposed(&self) -> Self {
        let board = Cow::Owned(self.board.transposed());
        let tiles = Cow::Owned(self.tiles.moved(Motion::TRANSPOSE));
        Self { board, tiles, wrap: self.wrap, tallied: self.tallied.clone(), rules: self.rules.clone() }
    }
}
