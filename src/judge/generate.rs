//! Seeded random boards: with many covers, with few, and with none.

use crate::board::{Board, Case};
use crate::grid::{Bounds, Cell};
use crate::tile::TileSet;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use std::collections::BTreeSet;

/// The largest boards to make. The default is the judge's: 20×20, with 50 free cells.
///
/// ```
/// let limits = boardcover::judge::Limits::default();
/// assert!(limits.boards(7).take(30).all(|board| (1..=50).contains(&board.area())));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most rows, taken as 1 to 1000.
    pub height: usize,
    /// The most columns, taken as 1 to 1000.
    pub width: usize,
    /// The most free cells, taken as at least 1.
    pub free: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { height: 20, width: 20, free: 50 }
    }
}

impl Limits {
    /// Endless boards within the limits, the same for a seed on every machine. Each has a free
    /// cell, since accepted solutions disagree on a board with none.
    pub fn boards(self, seed: u64) -> impl Iterator<Item = Board> {
        self.boards_for(&TileSet::default(), seed)
    }

    /// The same, with areas and outlines that suit other tiles.
    pub fn boards_for(self, tiles: &TileSet, seed: u64) -> impl Iterator<Item = Board> + use<> {
        let mut maker = self.maker(seed);
        if *tiles != TileSet::default() {
            maker.shapes = tiles.shapes().map(|(_, shape)| shape.cells().to_vec()).collect();
            maker.unit = tiles.area_unit().max(1);
        }
        std::iter::repeat_with(move || maker.board())
    }

    /// Endless cases of BOARDCOVER2: boards from open to crowded, each with a tile of up to 10 cells.
    pub fn packing_cases(self, seed: u64) -> impl Iterator<Item = Case> {
        let mut maker = self.maker(seed);
        std::iter::repeat_with(move || maker.packing_case())
    }

    fn maker(self, seed: u64) -> Maker {
        let (height, width) = (self.height.clamp(1, 1000), self.width.clamp(1, 1000));
        let limits = Self { height, width, free: self.free.clamp(1, height * width) };
        Maker { limits, rng: ChaCha8Rng::seed_from_u64(seed), shapes: Vec::new(), unit: 3 }
    }
}

struct Maker {
    limits: Limits,
    rng: ChaCha8Rng,
    /// The tiles, unless they are L-trominoes, and what divides their areas.
    shapes: Vec<Vec<Cell>>,
    unit: usize,
}

impl Maker {
    fn between(&mut self, low: usize, high: usize) -> usize {
        self.rng.random_range(low as u32..=high as u32) as usize
    }

    fn board(&mut self) -> Board {
        let free = self.limits.free;
        let area = self.between(1, free).max(self.between(1, free));
        // Most areas are multiples of the tiles', or the answer would be an easy zero.
        let area = if self.between(0, 9) == 0 { area } else { (area / self.unit * self.unit).max(free.min(self.unit)) };
        let cells = match self.between(0, 9) {
            0..3 => self.worn_block(area),
            3..5 => self.blob(area, 1, 1),
            5..8 => self.blob(area, 3, 1),
            _ => self.blob(area, 3, 4),
        };
        let bounds = Bounds::around(cells.iter().copied());
        let (height, top) = self.frame(bounds.height, self.limits.height);
        let (width, left) = self.frame(bounds.width, self.limits.width);
        let source = |row: usize, column: usize| {
            ((row + bounds.top).wrapping_sub(top), (column + bounds.left).wrapping_sub(left))
        };
        Board::build(height, width, |row, column| cells.contains(&source(row, column)))
    }

    fn packing_case(&mut self) -> Case {
        let Limits { height, width, mut free } = self.limits;
        let [height, width] = [height, width].map(|side| self.between(1, side).max(self.between(1, side)));
        let blocked_tenths = self.between(0, 4);
        let board = Board::build(height, width, |_, _| {
            let is_free = free > 0 && self.between(0, 9) >= blocked_tenths;
            free -= usize::from(is_free);
            is_free
        });
        let (mut cells, area) = (vec![(10, 10)], self.between(1, 10).min(self.between(2, 10)));
        while cells.len() < area {
            let (row, column) = cells[self.between(0, cells.len() - 1)];
            let next = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)][self.between(0, 3)];
            cells.extend(Some(next).filter(|next| !cells.contains(next)));
        }
        Case { board, tile: Some(Board::build(21, 21, |row, column| cells.contains(&(row, column))).cropped().into()) }
    }

    /// A side of the board, and where `span` cells start on it: often right at an edge.
    fn frame(&mut self, span: usize, limit: usize) -> (usize, usize) {
        let side = [span, (span + 2).min(limit), self.between(span, limit), limit][self.between(0, 3)];
        (side, [0, side - span, self.between(0, side - span)][self.between(0, 2)])
    }

    /// A nearly full rectangle, which tends to have many covers.
    fn worn_block(&mut self, area: usize) -> BTreeSet<Cell> {
        let shortest = area.div_ceil(self.limits.width);
        let height = self.between(area.isqrt().div_ceil(2), 2 * area.isqrt()).clamp(shortest, self.limits.height);
        let width = area.div_ceil(height);
        let mut cells: BTreeSet<_> = (0..height * width).map(|cell| (cell / width, cell % width)).collect();
        while cells.len() > area {
            cells.remove(&(self.between(0, height - 1), self.between(0, width - 1)));
        }
        cells
    }

    /// Grows a shape by single cells, or by tiles so that it has a cover. Each `piece` lands
    /// within `reach` of an earlier cell.
    fn blob(&mut self, area: usize, piece: usize, reach: usize) -> BTreeSet<Cell> {
        let Limits { height, width, .. } = self.limits;
        let (mut cells, mut grown) = (BTreeSet::new(), Vec::new());
        let seed = (self.between(0, height - 1), self.between(0, width - 1));
        for _ in 0..30 * area {
            let (row, column) = if grown.is_empty() { seed } else { grown[self.between(0, grown.len() - 1)] };
            let mut near = |at: usize| (at + self.between(0, 2 * reach + piece / 3)).wrapping_sub(reach + piece / 3);
            let (row, column) = (near(row), near(column));
            let missing = self.between(0, 3);
            let corners = (0..4).filter(|&corner| corner != missing).take(piece);
            let mut new = Vec::from_iter(corners.map(|corner| (corner / 2, corner % 2)));
            if piece > 1 && !self.shapes.is_empty() {
                let shape = self.between(0, self.shapes.len() - 1);
                new.clone_from(&self.shapes[shape]);
            }
            new.iter_mut().for_each(|cell| *cell = (row.wrapping_add(cell.0), column.wrapping_add(cell.1)));
            if grown.len() + new.len() <= area
                && new.iter().all(|cell| cell.0 < height && cell.1 < width && !cells.contains(cell))
            {
                cells.extend(&new);
                grown.extend(new);
            }
        }
        if cells.is_empty() { [seed].into() } else { cells }
    }
}
