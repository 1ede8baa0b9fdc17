//! What is asked, as a value: an exact-cover problem, with items and the placements that cover them.
//!
//! Placements are made in the user's coordinates. Later stages only drop and reorder them, so no
//! choice of sweep direction can mirror a chiral tile. An optional item has a *filler*, a placement
//! that covers it alone, so to a table every item is covered exactly once.

mod automorphisms;
pub mod colouring;
mod lists;
mod partial;
mod pieces;
mod placer;
mod proof;
mod prune;
mod quota;
mod quotient;
mod regions;
mod symmetry;

pub use colouring::Colouring;
pub use lists::Lists;
pub use partial::{Mark, Partial};
pub use pieces::Pieces;
pub use placer::Placer;
pub use proof::{Proof, area_proof};
pub use prune::Pruning;
pub use quota::Quota;
pub use quotient::Permutation;
pub use symmetry::{Class, Mover};

use crate::error::{Error, Excess, Result};
use crate::grid::{Bounds, Cell, Point, Wrap};
use crate::rule::{Demand, Puzzle};
use crate::work::{Lease, Work};
use std::sync::Arc;

/// Stands for no item or placement.
pub const NONE: u32 = u32::MAX;

/// The bytes charged for each item of each placement, and for each placement: the problem, its
/// regions, and their plans.
const BYTES_PER_INCIDENCE: u64 = 32;
const BYTES_PER_PLACEMENT: u64 = 56;
const CHARGED_AT_ONCE: u64 = 64 << 10;

/// Something to be covered.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// Where it lies. Sweeps take this as a hint for their order.
    pub place: Point,
    /// Whether it is the cell at that place, rather than part of a rule.
    pub is_cell: bool,
    pub demand: Demand,
}

#[derive(Clone, Debug, Default)]
pub struct Problem {
    /// In reading order.
    pub items: Vec<Item>,
    /// The items of each placement, in rising order.
    pub placements: Lists,
    /// The tiles that each placement lays: one or none, or an orbit of them in a quotient.
    pub tiles: Lists,
    /// The number that each placement had in the whole problem.
    pub ids: Vec<u32>,
    /// The placements over each item, in rising order.
    pub covering: Lists,
    pub quota: Arc<Quota>,
    /// What the filler of an optional cell lays in place of a tile.
    pub gap: u32,
    /// A hint for the order of a sweep.
    pub wrap: Wrap,
}

impl Problem {
    /// Lists the placements of all tiles, and then the fillers, charging their memory to `lease`.
    pub fn new(placer: &Placer, lease: &Lease, work: &Work) -> Result<Self> {
        Self::with_quota(placer, Quota::of(placer.puzzle, placer.puzzle.board.area() as u64), lease, work)
    }

    /// The same under the limits of another area than the board's.
    pub fn with_quota(placer: &Placer, quota: Quota, lease: &Lease, work: &Work) -> Result<Self> {
        let gap = placer.puzzle.gap();
        let has_room = Vec::from_iter((0..=gap).map(|tile| quota.has_room_for(tile)));
        let (mut placements, mut tiles) = (Lists::default(), Lists::default());
        let (mut scratch, mut charged) = (Vec::new(), 0);
        for item in 0..placer.items.len() as u32 {
            placer.placements_at(item, &mut scratch, |laid, items| {
                if has_room[laid.tile] {
                    placements.push(items.iter().copied());
                    tiles.push([laid.tile as u32]);
                }
            });
            if Self::bytes(&placements) > charged + CHARGED_AT_ONCE {
                Self::charge(&placements, &mut charged, lease)?;
            }
            if item % 16 == 15 {
                work.advance(0.0)?;
            }
        }
        for (item, number) in placer.items.iter().zip(0..) {
            if item.demand == Demand::AtMostOnce && (!item.is_cell || has_room[gap as usize]) {
                placements.push([number]);
                tiles.push(item.is_cell.then_some(gap));
            }
            if item.is_cell {
                placer.fillers_at(item.place, |items| {
                    placements.push(items.iter().copied());
                    tiles.push([]);
                });
            }
            if Self::bytes(&placements) > charged + CHARGED_AT_ONCE {
                Self::charge(&placements, &mut charged, lease)?;
            }
        }
        Self::charge(&placements, &mut charged, lease)?;
        let empty = Self { quota: quota.into(), gap, wrap: placer.puzzle.wrap, ..Self::default() };
        Ok(empty.derive(placer.items.clone(), (0..placements.len() as u32).collect(), placements, tiles))
    }

    pub fn of(puzzle: &Puzzle, lease: &Lease, work: &Work) -> Result<Self> {
        Self::new(&Placer::new(puzzle, lease)?, lease, work)
    }

    /// The memory that a problem with these placements is charged.
    pub fn bytes(placements: &Lists) -> u64 {
        placements.total() as u64 * BYTES_PER_INCIDENCE + placements.len() as u64 * BYTES_PER_PLACEMENT
    }

    fn charge(placements: &Lists, charged: &mut u64, lease: &Lease) -> Result<()> {
        if placements.total() > 1 << 30 {
            return Err(Error::Limit(Excess::Tiles(
                "the placements of the tiles have more than 2^30 cells in all".into(),
            )));
        }
        lease.grow_by(Self::bytes(placements) - std::mem::replace(charged, Self::bytes(placements)))
    }

    /// A problem under the same rules, with other items and placements.
    pub fn derive(&self, items: Vec<Item>, ids: Vec<u32>, placements: Lists, tiles: Lists) -> Self {
        let covering = placements.inverse(items.len());
        Self { items, placements, tiles, ids, covering, quota: self.quota.clone(), gap: self.gap, wrap: self.wrap }
    }

    /// The same items with only the given placements, numbered in the given order.
    pub fn select(&self, order: impl IntoIterator<Item = u32>) -> Self {
        self.renumbered(self.items.clone(), order, |item| item)
    }

    /// The placements whose items are all `inside`, on the items that they cover, with no limits.
    pub fn within(&self, inside: impl Fn(u32) -> bool) -> Self {
        let is_kept = |&placement: &u32| self.placements[placement].iter().all(|&item| inside(item));
        let kept = Vec::from_iter((0..self.placement_count()).filter(is_kept));
        let mut covered = Vec::from_iter(kept.iter().flat_map(|&placement| &self.placements[placement]).copied());
        covered.sort_unstable();
        covered.dedup();
        let items = covered.iter().map(|&item| self.items[item as usize]).collect();
        let number = |item| covered.partition_point(|&other| other < item) as u32;
        Self { quota: Arc::default(), ..self.renumbered(items, kept, number) }
    }

    /// The given placements on other `items`, where `number` keeps the order of items.
    fn renumbered(&self, items: Vec<Item>, order: impl IntoIterator<Item = u32>, number: impl Fn(u32) -> u32) -> Self {
        let (mut placements, mut tiles, mut ids) = (Lists::default(), Lists::default(), Vec::new());
        for placement in order {
            placements.push(self.placements[placement].iter().map(|&item| number(item)));
            tiles.push(self.tiles[placement].iter().copied());
            ids.push(self.ids[placement as usize]);
        }
        self.derive(items, ids, placements, tiles)
    }

    pub fn item_count(&self) -> u32 {
        self.items.len() as u32
    }

    pub fn placement_count(&self) -> u32 {
        self.placements.len() as u32
    }

    /// Whether a placement leaves an optional cell uncovered.
    pub fn is_gap(&self, placement: u32) -> bool {
        self.tiles[placement] == [self.gap]
    }

    /// Whether a placement lays a tile, or an option of an exact-cover problem.
    pub fn lays_tile(&self, placement: u32) -> bool {
        self.tiles[placement].iter().any(|&tile| tile != self.gap)
    }

    pub fn has_only_cells(&self) -> bool {
        self.items.iter().all(|item| item.is_cell)
    }

    /// The row and column of an item, within its layer.
    pub fn place(&self, item: u32) -> Cell {
        let [_, row, column] = self.items[item as usize].place;
        (row as usize, column as usize)
    }

    pub fn bounds(&self, items: impl IntoIterator<Item = u32>) -> Bounds {
        Bounds::around(items.into_iter().map(|item| self.place(item)))
    }

    /// Whether each item is a cell of one layer, with a place to itself.
    pub fn is_flat(&self) -> bool {
        self.items.iter().all(|item| item.is_cell && item.place[0] == self.items[0].place[0])
    }

    /// Whether it is flat, is not wrapped, and has nine tenths of the cells of its bounds.
    pub fn fills_its_bounds(&self) -> bool {
        let bounds = self.bounds(0..self.item_count());
        self.is_flat() && self.wrap == Wrap::None && 10 * self.items.len() >= 9 * bounds.height * bounds.width
    }

    /// Whether `placements` holds every placement over `item`, so that nothing else can cover it.
    #[inline]
    pub fn is_closed(&self, item: u32, placements: &std::ops::Range<u32>) -> bool {
        let covering = &self.covering[item];
        placements.start <= covering[0] && covering[covering.len() - 1] < placements.end
    }
}
