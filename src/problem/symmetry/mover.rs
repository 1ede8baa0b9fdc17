//! What a symmetry does to the items and placements of a problem.

use crate::error::Result;
use crate::grid::{Point, Symmetry};
use crate::problem::{Permutation, Placer, Problem};
use crate::rule::Slot;
use crate::work::{Lease, Work};
use hashbrown::{HashMap, HashSet};
use std::rc::Rc;

/// The bytes for each placement, and for each of its cells.
const PLACEMENT_BYTES: usize = 80;
const CELL_BYTES: usize = size_of::<Point>();

pub struct Mover<'a> {
    placer: &'a Placer<'a>,
    problem: &'a Problem,
    /// The cells of each placement of a tile, on the endless grid. Fillers come after these placements.
    points: Vec<Rc<[Point]>>,
    tiles_by_points: HashMap<Rc<[Point]>, u32>,
    fillers_by_items: HashMap<&'a [u32], u32>,
    work: &'a Work<'a>,
    _lease: Lease<'a>,
}

impl<'a> Mover<'a> {
    /// For the `problem` that `placer` gave.
    pub fn new(placer: &'a Placer<'a>, problem: &'a Problem, work: &'a Work<'a>) -> Result<Self> {
        let bytes = PLACEMENT_BYTES * problem.placements.len() + CELL_BYTES * problem.placements.total();
        let _lease = work.budget.lease(bytes as u64)?;
        let (mut points, mut items) = (Vec::<Rc<[Point]>>::new(), Vec::new());
        for item in 0..problem.item_count() {
            work.advance(0.0)?;
            placer.placements_at(item, &mut items, |laid, _| {
                if problem.quota.has_room_for(laid.tile as u32) {
                    points.push(laid.points().collect());
                }
            });
        }
        let tiles_by_points = points.iter().cloned().zip(0..).collect();
        let fillers = points.len() as u32..problem.placement_count();
        let fillers_by_items = fillers.map(|filler| (&problem.placements[filler], filler)).collect();
        Ok(Self { placer, problem, points, tiles_by_points, fillers_by_items, work, _lease })
    }

    /// The image of a placement that lays a tile.
    pub fn tile_image(&self, placement: u32, symmetry: Symmetry) -> u32 {
        let image = self.placer.puzzle.image_of(self.points[placement as usize].iter().copied(), symmetry);
        self.tiles_by_points[&image[..]]
    }

    /// The permutation that `symmetry` is, whose memory is charged to `lease`.
    pub fn permutation(&self, symmetry: Symmetry, lease: &Lease) -> Result<Permutation> {
        self.work.advance(0.0)?;
        lease.grow_by(8 * (self.problem.items.len() + self.problem.placements.len()) as u64)?;
        let items = self.item_images(symmetry);
        let image = |placement: u32| {
            if (placement as usize) < self.points.len() {
                return self.tile_image(placement, symmetry);
            }
            let mut image = Vec::from_iter(self.problem.placements[placement].iter().map(|&item| items[item as usize]));
            image.sort_unstable();
            self.fillers_by_items[&image[..]]
        };
        let placements = (0..self.problem.placement_count()).map(image).collect();
        Ok(Permutation { items, placements })
    }

    /// The permutations that `symmetries` are. Equal ones come once.
    pub fn permutations(&self, symmetries: &[Symmetry], lease: &Lease) -> Result<Vec<Permutation>> {
        let (mut permutations, mut seen) = (Vec::new(), HashSet::new());
        for &symmetry in symmetries {
            let permutation = self.permutation(symmetry, lease)?;
            if seen.insert(permutation.clone()) {
                permutations.push(permutation);
            }
        }
        Ok(permutations)
    }

    fn item_images(&self, symmetry: Symmetry) -> Vec<u32> {
        let (placer, puzzle) = (self.placer, self.placer.puzzle);
        let mut images = Vec::with_capacity(placer.items.len());
        for host in puzzle.board.points() {
            images.push(placer.item_at(symmetry.apply(host)).expect("a symmetry keeps the cells"));
            for hosting in &placer.hostings {
                let slots = (0..hosting.rule.hosted_by(puzzle, host).len()).map(|index| Slot { host, index });
                images.extend(slots.map(|slot| placer.item_in(hosting, hosting.rule.image(puzzle, slot, symmetry))));
            }
        }
        images
    }
}
