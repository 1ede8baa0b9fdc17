//! What a symmetry does to the items and placements of a problem.

use super::Symmetry;
use crate::error::Result;
use crate::grid::{Point, plus};
use crate::problem::tatami::SIDES;
use crate::problem::{Permutation, Placer, Problem};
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
            placer.placements_at(item, &mut items, |placement| {
                if problem.quota.charge(&[placement.tile], &mut problem.quota.start()) {
                    points.push(placement.shape.points().iter().map(|&point| plus(point, placement.shift)).collect());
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
        let placer = self.placer;
        let mut images = Vec::with_capacity(placer.items.len());
        while let Some(item) = placer.items.get(images.len()) {
            if item.is_cell {
                images.push(placer.item_at(symmetry.apply(item.place)).expect("a symmetry keeps the cells"));
                continue;
            }
            let cells = SIDES.map(|side| symmetry.apply(plus(item.place, side)));
            let corner = cells.into_iter().max().expect("there are four");
            let side = |cell| SIDES.iter().position(|&side| plus(corner, side) == cell);
            let claim = |cell| side(cell).and_then(|side| placer.claim(corner, side));
            let claims = cells.map(|cell| claim(cell).expect("a symmetry keeps the points"));
            images.extend(claims.iter().min().map(|first| first - 1).into_iter().chain(claims));
        }
        images
    }
}
