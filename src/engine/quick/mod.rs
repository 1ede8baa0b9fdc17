//! Sweeps for small boards, which take less time than making a plan would. They crop the board,
//! cross its narrow side, and allocate nothing once a thread's buffers have grown.

mod dense;
mod sparse;

use crate::board::Board;
use crate::grid::{Grid, Motion};
use crate::tile::TileSet;
use dense::Dense;
use fearless_simd::{Level, dispatch};
use std::cell::RefCell;

const MAX_SIDE: usize = 62;

thread_local! {
    static SPARSE: RefCell<sparse::Buffers> = RefCell::default();
    static DENSE: RefCell<Box<[dense::Array; 2]>> = RefCell::default();
}

/// A tile set, prepared for lines that are rows and for lines that are columns.
pub struct Quick {
    masks: [Vec<Option<Vec<u64>>>; 2],
    dense: [Option<Dense>; 2],
    /// The number that divides every area with a cover.
    unit: usize,
    pub level: Level,
}

impl Quick {
    /// `None` if the set is not plain polyominoes with no limits, or so many shapes that a plan always pays.
    pub fn new(tiles: &TileSet) -> Option<Self> {
        let is_simple = tiles.grid() == Grid::Square && !tiles.has_limits() && !tiles.depends_on_board();
        // A gap in a tile could step over the blocked bit that ends a line.
        if !is_simple
            || tiles.shapes().count() > 256
            || !tiles.tiles().iter().all(|it| it.shape().is_connected(Grid::Square))
        {
            return None;
        }
        let both = [tiles, &tiles.moved(Motion::TRANSPOSE)];
        let masks = both.map(|tiles| (0..=MAX_SIDE).map(|length| sparse::masks(tiles, length)).collect());
        Some(Self { masks, dense: both.map(Dense::new), unit: tiles.area_unit(), level: Level::new() })
    }

    /// The count, or `None` if the board proves too large for these sweeps.
    pub fn count(&self, board: &Board) -> Option<u64> {
        if board.height().max(board.width()) > MAX_SIDE {
            return None;
        }
        let area = board.area();
        if area == 0 || !area.is_multiple_of(self.unit) {
            return Some((area == 0).into());
        }
        let (mut rows, mut used_columns, mut used_rows) = ([0; MAX_SIDE], 0, 0u64);
        for (index, row) in rows[..board.height()].iter_mut().enumerate() {
            *row = board.row_bits(index);
            used_columns |= *row;
            used_rows |= u64::from(*row != 0) << index;
        }
        let rows = &rows[used_rows.trailing_zeros() as usize..=used_rows.ilog2() as usize];
        let columns = used_columns.trailing_zeros() as usize..used_columns.ilog2() as usize + 1;
        let (by_columns, length) = (rows.len() < columns.len(), rows.len().min(columns.len()));
        let lines = &mut [0; MAX_SIDE][..rows.len().max(columns.len())];
        for (index, line) in lines.iter_mut().enumerate() {
            *line = match by_columns {
                true => rows.iter().rfold(0, |line, row| line << 1 | row >> (columns.start + index) & 1),
                false => rows[index] >> columns.start,
            };
        }
        if let Some(dense) =
            self.dense[usize::from(by_columns)].as_ref().filter(|dense| dense.suits(lines.len(), length, area))
        {
            return Some(
                DENSE.with_borrow_mut(|arrays| dispatch!(self.level, simd => dense.count(simd, lines, length, arrays))),
            );
        }
        let masks = self.masks[usize::from(by_columns)][length].as_ref()?;
        SPARSE.with_borrow_mut(|buffers| dispatch!(self.level, _ => buffers.sweep(lines, length, masks)))
    }
}
