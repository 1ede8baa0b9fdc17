//! Boards of up to 64 free cells, as the judge's are. A set of cells is one word, so every question
//! is a short recursion with a memo, and allocates nothing once a thread's buffers have grown.

mod covers;
mod pack;
mod stamps;
mod symmetry;

pub use stamps::Stamps;

use crate::board::Board;
use crate::cover::Piece;
use crate::grid::{Bounds, Cell};
use covers::Memo;
use std::cell::RefCell;

const MAX_CELLS: usize = 64;
/// The longest side of a board, with its blocked cells.
const MAX_SIDE: usize = 62;
/// Marks a blocked cell among the bits of cells.
const BLOCKED: u8 = u8::MAX;

thread_local! {
    static BUFFERS: RefCell<Tiny> = RefCell::default();
}

/// A board and its placements. Bits are in the order of a sweep across its narrow side.
#[derive(Default)]
pub struct Tiny {
    /// The rectangle around the free cells.
    bounds: Bounds,
    /// The cell of each bit.
    cells: Vec<Cell>,
    /// The bit of each cell of `bounds`, row by row, with a margin that tiles can reach into.
    bits: Vec<u8>,
    stride: usize,
    margin: usize,
    /// In the order of [`Piece`]: by their cells.
    placements: Vec<Placement>,
    /// The placements whose lowest bit is `b` are `moves[starts[b]..starts[b + 1]]`.
    moves: Vec<Move>,
    starts: Vec<u32>,
    memo: RefCell<Memo>,
}

#[derive(Clone, Copy)]
struct Placement {
    cells: u64,
    tile: u32,
}

#[derive(Clone, Copy, Default)]
struct Move {
    cells: u64,
    placement: u32,
}

/// A search met more states than a board should for which no plan is made.
pub struct TooHard;

impl Tiny {
    pub fn takes(board: &Board) -> bool {
        board.height() <= MAX_SIDE && (1..=MAX_SIDE).contains(&board.width()) && board.area() <= MAX_CELLS
    }

    /// Passes `ask` the board with its placements; `None` if it is too large.
    pub fn with<T>(board: &Board, stamps: &Stamps, ask: impl FnOnce(&Self) -> T) -> Option<T> {
        if !Self::takes(board) {
            return None;
        }
        BUFFERS.with_borrow_mut(|tiny| {
            tiny.number_cells(board, stamps.reach);
            tiny.list_placements(stamps);
            Some(ask(tiny))
        })
    }

    fn number_cells(&mut self, board: &Board, margin: usize) {
        self.cells.clear();
        for row in 0..board.height() {
            self.cells.extend(ones(board.row_bits(row)).map(|column| (row, column)));
        }
        self.bounds = Bounds::around(self.cells.iter().copied());
        if self.bounds.height < self.bounds.width {
            self.cells.sort_unstable_by_key(|&(row, column)| column * MAX_CELLS + row);
        }
        self.margin = margin;
        self.stride = self.bounds.width + margin;
        self.bits.clear();
        self.bits.resize((self.bounds.height + margin + 1) * self.stride + margin, BLOCKED);
        for bit in 0..self.cells.len() {
            let index = self.index(self.cells[bit]);
            self.bits[index] = bit as u8;
        }
    }

    /// Where a cell within the bounds is in `bits`.
    fn index(&self, (row, column): Cell) -> usize {
        (row - self.bounds.top) * self.stride + column - self.bounds.left
    }

    fn list_placements(&mut self, stamps: &Stamps) {
        self.placements.clear();
        self.starts.clear();
        self.starts.resize(self.cells.len() + 2, 0);
        for first in (0..self.bounds.height * self.stride).filter(|&index| self.bits[index] != BLOCKED) {
            for stamp in &stamps.stamps {
                let add_cell = |cells: u64, &[down, across]: &[isize; 2]| {
                    let bit = self.bits[first.wrapping_add_signed(down * self.stride as isize + across)];
                    (bit != BLOCKED).then(|| cells | 1 << bit)
                };
                if let Some(cells) = stamp.offsets.iter().try_fold(1 << self.bits[first], add_cell) {
                    self.placements.push(Placement { cells, tile: stamp.tile });
                    self.starts[cells.trailing_zeros() as usize + 2] += 1;
                }
            }
        }
        // A counting sort, in which each start serves as the cursor of the list before it.
        for bit in 2..self.starts.len() {
            self.starts[bit] += self.starts[bit - 1];
        }
        self.moves.resize(self.placements.len(), Move::default());
        for (&Placement { cells, .. }, placement) in self.placements.iter().zip(0..) {
            let next = &mut self.starts[cells.trailing_zeros() as usize + 1];
            self.moves[*next as usize] = Move { cells, placement };
            *next += 1;
        }
    }

    /// The bits of all cells.
    fn all(&self) -> u64 {
        u64::MAX.unbounded_shr((MAX_CELLS - self.cells.len()) as u32)
    }

    /// The moves that lie within `open`, on its first cell. There is one.
    #[inline(always)]
    fn moves_in(&self, open: u64) -> impl Iterator<Item = Move> {
        let first = open.trailing_zeros() as usize;
        let moves = &self.moves[self.starts[first] as usize..self.starts[first + 1] as usize];
        moves.iter().copied().filter(move |it| it.cells & !open == 0)
    }

    pub fn placement_count(&self) -> u32 {
        self.placements.len() as u32
    }

    /// The piece that a placement lays, with the placement's number as its id.
    pub fn piece(&self, placement: u32) -> Piece {
        let Placement { cells, tile } = self.placements[placement as usize];
        let mut cells = Vec::from_iter(ones(cells).map(|bit| self.cells[bit]));
        cells.sort_unstable();
        Piece { cells, tile: tile as usize, id: placement as usize }
    }

    /// The first cell among `cells`, in reading order.
    pub fn first_of(&self, cells: u64) -> Option<Cell> {
        ones(cells).map(|bit| self.cells[bit]).min()
    }

    /// The cells over which no tile fits.
    pub fn stranded(&self) -> u64 {
        self.placements.iter().fold(self.all(), |stranded, placement| stranded & !placement.cells)
    }

    /// The sets of cells that placements link, apart from the stranded cells.
    pub fn regions(&self) -> impl Iterator<Item = u64> + use<> {
        let mut links = [0; MAX_CELLS];
        for placement in &self.placements {
            ones(placement.cells).for_each(|bit| links[bit] |= placement.cells);
        }
        let mut left = self.all() & !self.stranded();
        std::iter::from_fn(move || {
            let (mut region, mut visited) = (left & left.wrapping_neg(), 0);
            while let Some(bit) = ones(region & !visited).next() {
                region |= links[bit];
                visited |= 1 << bit;
            }
            left &= !region;
            (region != 0).then_some(region)
        })
    }
}

/// The indices of the bits that are set, from the lowest.
fn ones(mut bits: u64) -> impl ExactSizeIterator<Item = usize> {
    (0..bits.count_ones()).map(move |_| {
        let lowest = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        lowest
    })
}
