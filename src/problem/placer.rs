//! Lists the items of a puzzle, and the placements of its tiles, cell by cell.

use super::{Item, NONE};
use crate::error::Result;
use crate::grid::{Extent, Point, Wrap, minus, plus};
use crate::rule::{Demand, Items, Laid, Puzzle, Slot};
use crate::tile::Shape;
use crate::work::Lease;

/// The bytes for each item, with all that planning keeps for it.
const ITEM_BYTES: usize = 48;

pub struct Placer<'a> {
    pub puzzle: &'a Puzzle<'a>,
    /// The free cells in reading order, each followed by the items that it hosts.
    pub items: Vec<Item>,
    /// The item of each cell of the board, or `NONE` where it is blocked.
    numbers: Vec<u32>,
    pub hostings: Vec<Hosting<'a>>,
    extent: Extent,
    stamps: Vec<Stamp<'a>>,
}

/// Where the items of one rule are.
pub struct Hosting<'a> {
    pub rule: &'a dyn Items,
    /// For each cell of the board, the first item that it hosts, or `NONE`.
    firsts: Vec<u32>,
}

/// A shape, ready to be laid with its first cell anywhere.
struct Stamp<'a> {
    tile: usize,
    shape: &'a Shape,
    /// How far each cell comes after the first, in the board's reading order.
    offsets: Vec<usize>,
}

impl<'a> Placer<'a> {
    pub fn new(puzzle: &'a Puzzle<'a>, lease: &Lease) -> Result<Self> {
        let (board, extent) = (&*puzzle.board, puzzle.board.extent());
        lease.grow_by(Self::bytes(puzzle))?;
        let nothing = || vec![NONE; board.height() * board.width()];
        let hostings = puzzle.rule_items().map(|rule| Hosting { rule, firsts: nothing() }).collect();
        let items = Vec::with_capacity(board.area());
        let mut placer = Self { puzzle, items, numbers: nothing(), hostings, extent, stamps: Vec::new() };
        for place in board.points() {
            placer.add_cell(place, lease)?;
        }
        let stamp = |(tile, shape): (usize, &'a Shape)| {
            let first = placer.index(shape.points()[0]);
            let offsets = shape.points().iter().map(|&point| placer.index(point).wrapping_sub(first)).collect();
            Stamp { tile, shape, offsets }
        };
        let may_fit = |(_, shape): &(usize, &Shape)| {
            puzzle.wrap != Wrap::None || (0..3).all(|axis| shape.extent()[axis] < extent[axis] + puzzle.grid().period())
        };
        placer.stamps = puzzle.tiles.shapes().filter(may_fit).map(stamp).collect();
        Ok(placer)
    }

    /// The bytes that it takes before any rule's items.
    pub fn bytes(puzzle: &Puzzle) -> u64 {
        let (board, tables) = (&puzzle.board, 1 + puzzle.rule_items().count());
        (tables * size_of::<u32>() * board.height() * board.width() + ITEM_BYTES * board.area()) as u64
    }

    #[inline]
    fn add_cell(&mut self, place: Point, lease: &Lease) -> Result<()> {
        let (index, (row, column)) = (self.index(place), self.puzzle.board.cell_at(place));
        let demand = if self.puzzle.board.is_optional(row, column) { Demand::AtMostOnce } else { Demand::Once };
        self.numbers[index] = self.items.len() as u32;
        self.items.push(Item { place, is_cell: true, demand });
        for hosting in &mut self.hostings {
            let demands = hosting.rule.hosted_by(self.puzzle, place);
            if !demands.is_empty() {
                lease.grow_by((ITEM_BYTES * demands.len()) as u64)?;
                hosting.firsts[index] = self.items.len() as u32;
                self.items.extend(demands.iter().map(|&demand| Item { place, is_cell: false, demand }));
            }
        }
        Ok(())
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

    pub fn item_in(&self, hosting: &Hosting, slot: Slot) -> u32 {
        let first = hosting.firsts[self.index(slot.host)];
        assert_ne!(first, NONE, "a rule names only the items that it has put there");
        first + slot.index as u32
    }

    /// The most by which two cells of one placement differ, if the board is not wrapped.
    pub fn reach(&self) -> usize {
        self.stamps.iter().flat_map(|stamp| stamp.offsets.last().copied()).max().unwrap_or(0)
    }

    pub fn shape_count(&self) -> usize {
        self.stamps.len()
    }

    /// Passes `visit` every tile whose first cell is `item`, with its items in rising order, and none
    /// if that is no cell. On a wrapped board, that is the first cell of the copy that
    /// [`Wrap::bring_home`] gives. `items` is scratch space.
    pub fn placements_at(&self, item: u32, items: &mut Vec<u32>, mut visit: impl FnMut(Laid<'a>, &[u32])) {
        let Item { place, is_cell: true, .. } = self.items[item as usize] else { return };
        let is_wrapped = self.puzzle.wrap != Wrap::None;
        for stamp in &self.stamps {
            let mut shift = minus(place, stamp.shape.points()[0]);
            items.clear();
            let fits = match is_wrapped {
                true => self.lay_wrapped(stamp, &mut shift, items),
                false => self.lay_flat(stamp, place, shift, items),
            };
            let laid = Laid { tile: stamp.tile, shape: stamp.shape.points(), shift };
            if !fits || self.puzzle.grid().phase(shift) != 0 || !self.puzzle.admits(laid) {
                continue;
            }
            for hosting in &self.hostings {
                hosting.rule.claims(self.puzzle, laid, &mut |slot| items.push(self.item_in(hosting, slot)));
            }
            if is_wrapped || !self.hostings.is_empty() {
                items.sort_unstable();
            }
            if items.windows(2).all(|pair| pair[0] != pair[1]) {
                visit(laid, items);
            }
        }
    }

    /// Passes `visit` the items, in rising order, of each placement of no tile that the rules add at a cell.
    pub fn fillers_at(&self, cell: Point, mut visit: impl FnMut(&[u32])) {
        for hosting in self.hostings.iter().filter(|hosting| hosting.firsts[self.index(cell)] != NONE) {
            hosting.rule.fillers(cell, &mut |slots| {
                let mut items = Vec::from_iter(slots.iter().map(|&slot| self.item_in(hosting, slot)));
                items.sort_unstable();
                visit(&items);
            });
        }
    }

    #[inline]
    fn lay_flat(&self, stamp: &Stamp, place: Point, shift: Point, items: &mut Vec<u32>) -> bool {
        let ends_inside = |axis: usize| shift[axis] + stamp.shape.extent()[axis] as i32 <= self.extent[axis] as i32;
        // A shape of triangles may leave its column 0 empty.
        let starts_inside = shift[0] >= 0
            && shift[1] >= 0
            && (shift[2] >= 0 || (shift[2] == -1 && stamp.shape.points().iter().all(|point| point[2] > 0)));
        let start = self.index(place);
        let is_free = |offset: &usize| {
            items.push(self.numbers[start + offset]);
            self.numbers[start + offset] != NONE
        };
        starts_inside && (0..3).all(ends_inside) && stamp.offsets.iter().all(is_free)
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
        let points = stamp.shape.points();
        items.extend(points.iter().map_while(|&point| self.item_at(plus(point, *shift))));
        items.len() == points.len()
    }
}
