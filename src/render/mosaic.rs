//! Which piece lies on each cell, and its colour and letter.

use crate::board::Board;
use crate::cover::Cover;
use crate::grid::{Cell, Grid, Wrap, point_at};

/// Light colours that stay apart, after Paul Tol's "light" scheme for colour-blind readers.
pub const PALETTE: [[u8; 3]; 8] = [
    [0x77, 0xaa, 0xdd],
    [0xee, 0x88, 0x66],
    [0xee, 0xdd, 0x88],
    [0x44, 0xbb, 0x99],
    [0xff, 0xaa, 0xbb],
    [0x99, 0xdd, 0xff],
    [0xbb, 0xcc, 0x33],
    [0xaa, 0xaa, 0x00],
];

pub struct Mosaic<'a> {
    pub board: &'a Board,
    pub grid: Grid,
    pub wrap: Wrap,
    owners: Vec<Option<u32>>,
    /// For each piece, a colour and a letter that differ from those of its earlier neighbours.
    looks: Vec<(usize, usize)>,
}

impl<'a> Mosaic<'a> {
    pub fn new<'c>(board: &'a Board, grid: Grid, wrap: Wrap, pieces: impl Iterator<Item = &'c [Cell]>) -> Self {
        let (extent, width) = (board.extent(), board.width());
        let mut mosaic = Self { board, grid, wrap, owners: vec![None; board.height() * width], looks: Vec::new() };
        for (cells, piece) in pieces.zip(0..) {
            let around = cells.iter().flat_map(|&cell| grid.neighbours(point_at(cell, extent)));
            let around = around.filter_map(|point| mosaic.owner(board.cell_at(wrap.fold(point, extent)?.0)));
            let taken = Vec::from_iter(around.map(|other| mosaic.looks[other as usize]));
            let pick = |choices: usize, of: fn(&(usize, usize)) -> usize| {
                let in_turn = (0..choices).map(|step| (piece as usize + step) % choices);
                in_turn.min_by_key(|&choice| taken.iter().filter(|look| of(look) == choice).count()).unwrap_or(0)
            };
            mosaic.looks.push((pick(PALETTE.len(), |look| look.0), pick(26, |look| look.1)));
            cells.iter().for_each(|&(row, column)| mosaic.owners[row * width + column] = Some(piece));
        }
        mosaic
    }

    pub fn of(board: &'a Board, cover: &Cover) -> Self {
        Self::new(board, cover.tiles().grid(), cover.wrap(), cover.pieces().map(|piece| &piece.cells[..]))
    }

    pub fn owner(&self, (row, column): Cell) -> Option<u32> {
        self.contains((row, column)).then(|| self.owners[row * self.board.width() + column]).flatten()
    }

    pub fn contains(&self, (row, column): Cell) -> bool {
        row < self.board.height() && column < self.board.width()
    }

    pub fn colour(&self, piece: u32) -> [u8; 3] {
        PALETTE[self.looks[piece as usize].0]
    }

    pub fn letter(&self, piece: u32) -> char {
        char::from(b'A' + self.looks[piece as usize].1 as u8)
    }
}
