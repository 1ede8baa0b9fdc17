//! Lists the placements of a puzzle's tiles, cell by cell.

use super::placed::{Misplaced, Placed};
use super::rules::Puzzle;
use super::tatami::{self, ITEMS_PER_POINT};
use super::{Item, NONE};
use crate::error::Result;
use crate::grid::{Extent, Point, Wrap, minus, plus};
use crate::tile::Shape;
use crate::work::Lease;

pub struct Placer<'a> {
    pub puzzle: &'a Puzzle<'a>,
    /// The free cells in reading order, each followed by the items of any point that it hosts.
    pub items: Vec<Item>,
    /// The item of each cell of the board, or `NONE` where it is blocked.
    numbers: Vec<u32>,
    extent: Extent,
    stamps: Vec<Stamp<'a>>,
    placed: Option<Placed>,
}

/// A shape, ready to be laid with its first cell anywhere.
struct Stamp<'a> {
    tile: u32,
    shape: &'a Shape,
    /// How far each cell comes after the first, in the board's reading order.
    offsets: Vec<usize>,
    /// For the tatami rule, its outer corners.
    corners: Vec<(Point, usize)>,
}

/// A tile in its place.
pub struct Placement<'a> {
    pub tile: u32,
    /// In rising order.
    pub items: &'a [u32],
    pub shape: &'a Shape,
    /// Where the shape's origin lies.
    pub shift: Point,
}

impl<'a> Placer<'a> {
    pub fn new(puzzle: &'a Puzzle<'a>, lease: &Lease) -> Result<Self> {
        let (board, extent) = (&*puzzle.board, puzzle.board.extent());
        lease.grow_by(Self::bytes(puzzle))?;
        let numbers = vec![NONE; board.height() * board.width()];
        let (items, placed) = (Vec::with_capacity(board.area()), puzzle.placed().map_err(Misplaced::error)?);
        let mut placer = Self { puzzle, items, numbers, extent, stamps: Vec::new(), placed };
        for place in board.points() {
            let index = placer.index(place);
            placer.numbers[index] = placer.items.len() as u32;
            placer.items.push(Item { place, is_cell: true });
            if puzzle.tatami && tatami::is_inner_point(puzzle, place) {
                placer.items.extend([Item { place, is_cell: false }; ITEMS_PER_POINT]);
            }
        }
        let stamp = |(tile, shape): (usize, &'a Shape)| {
            let first = placer.index(shape.points()[0]);
            let offsets = shape.points().iter().map(|&point| placer.index(point).wrapping_sub(first)).collect();
            let corners = if puzzle.tatami { tatami::outer_corners(shape.points()) } else { Vec::new() };
            Stamp { tile: tile as u32, shape, offsets, corners }
        };
        let may_fit = |(_, shape): &(usize, &Shape)| {
            puzzle.wrap != Wrap::None || (0..3).all(|axis| shape.extent()[axis] < extent[axis] + puzzle.grid().period())
        };
        placer.stamps = puzzle.tiles.shapes().filter(may_fit).map(stamp).collect();
        Ok(placer)
    }

    pub fn bytes(puzzle: &Puzzle) -> u64 {
        let (board, items_per_cell) = (&puzzle.board, 1 + usize::from(puzzle.tatami) * ITEMS_PER_POINT);
        (4 * board.height() * board.width() + 48 * items_per_cell * board.area()) as u64
    }

    #[inline]
    fn index(&self, [layer, row, column]: Point) -> usize {
        (layer as usize * self.extent[1] + row as usize) * self.extent[2] + column as usize
    }

    /// The item of the free cell at a point of the endless grid.
    #[inline]
    pub fn item_at(&self, point: Point) -> Option<u32> {
        let (point, _) = self.puzzle.wrap.fold(point, self.extent)?;
        Some(self.numbers[self.index(point)]).filter(|&item| item != NONE)
    }

    /// The item that stands for a claim, by the cell on `side`, to the point at the top left of `corner`.
    pub fn claim(&self, corner: Point, side: usize) -> Option<u32> {
        let (host, is_flipped) = self.puzzle.wrap.fold_corner(corner, self.extent)?;
        let point = self.item_at(host)? + 1;
        let is_inner = self.items.get(point as usize).is_some_and(|item| !item.is_cell);
        is_inner.then(|| point + 1 + tatami::side_in_copy(side, is_flipped) as u32)
    }

    /// The most by which two items of one placement differ, if the board is not wrapped.
    pub fn reach(&self) -> usize {
        self.stamps.iter().flat_map(|stamp| stamp.offsets.last().copied()).max().unwrap_or(0)
    }

    pub fn shape_count(&self) -> usize {
        self.stamps.len()
    }

    /// Passes `visit` every placement whose first cell is `item`, and none if that is no cell. On a
    /// wrapped board, that is the first cell of the copy that [`Wrap::bring_home`] gives.
    pub fn placements_at(&self, item: u32, items: &mut Vec<u32>, mut visit: impl FnMut(Placement)) {
        let Item { place, is_cell: true } = self.items[item as usize] else { return };
        let start = self.index(place);
        for stamp in &self.stamps {
            let mut shift = minus(place, stamp.shape.points()[0]);
            items.clear();
            let fits = if self.puzzle.wrap == Wrap::None {
                let is_inside = |axis: usize| {
                    shift[axis] >= -1 && shift[axis] + stamp.shape.extent()[axis] as i32 <= self.extent[axis] as i32
                };
                let is_free = |offset: &usize| {
                    items.push(self.numbers[start + offset]);
                    self.numbers[start + offset] != NONE
                };
                (0..3).all(is_inside) && self.starts_inside(stamp, shift) && stamp.offsets.iter().all(is_free)
            } else {
                self.lay_wrapped(stamp, &mut shift, items)
            };
            if fits && self.puzzle.grid().phase(shift) == 0 && self.suits_placed(stamp.tile, items) {
                items.extend(stamp.corners.iter().filter_map(|&(corner, side)| self.claim(plus(corner, shift), side)));
                if self.puzzle.tatami || self.puzzle.wrap != Wrap::None {
                    items.sort_unstable();
                }
                if items.windows(2).all(|pair| pair[0] != pair[1]) {
                    visit(Placement { tile: stamp.tile, items, shape: stamp.shape, shift });
                }
            }
        }
    }

    #[inline]
    fn suits_placed(&self, tile: u32, cells: &[u32]) -> bool {
        let cells = cells.iter().map(|&item| self.puzzle.board.cell_at(self.items[item as usize].place));
        self.placed.as_ref().is_none_or(|placed| placed.allows(tile as usize, cells))
    }

    /// A shape of triangles may leave its column 0 empty.
    #[inline]
    fn starts_inside(&self, stamp: &Stamp, shift: Point) -> bool {
        shift[1] >= 0 && (shift[2] >= 0 || stamp.shape.points().iter().all(|point| point[2] + shift[2] >= 0))
    }

    /// Each placement on a wrapped board has one copy whose bounds start on the board. That copy's
    /// first cell may lie in the next copy of the board, where it is met at the same distance from the left edge.
    fn lay_wrapped(&self, stamp: &Stamp, shift: &mut Point, items: &mut Vec<u32>) -> bool {
        let [_, height, width] = self.extent.map(|side| side as i32);
        let indent = stamp.shape.points().iter().map(|point| point[2]).min().unwrap_or(0);
        let copies_left = -(shift[2] + indent).div_euclid(width);
        shift[2] += copies_left * width;
        if self.puzzle.wrap.is_twisted() && copies_left % 2 != 0 {
            let first_row = stamp.shape.points()[0][1];
            shift[1] = height - 1 - (shift[1] + first_row) - first_row;
        }
        if self.puzzle.wrap.joins_rows() {
            shift[1] = shift[1].rem_euclid(height);
        }
        stamp
            .shape
            .points()
            .iter()
            .all(|&point| self.item_at(plus(point, *shift)).map(|item| items.push(item)).is_some())
    }
}
