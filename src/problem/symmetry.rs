//! The turns, flips and shifts that map a puzzle onto itself.

use super::rules::Puzzle;
use super::tatami::SIDES;
use super::{Permutation, Placer, Problem};
use crate::grid::{Cell, Motion, Point, Wrap, minus, plus, point_at};
use hashbrown::HashMap;

#[derive(Clone, Copy)]
pub struct Symmetry {
    pub motion: Motion,
    shift: Point,
}

impl Symmetry {
    pub fn apply(self, point: Point) -> Point {
        plus(self.motion.apply(point), self.shift)
    }
}

impl Puzzle<'_> {
    /// The symmetries that the board and the tiles share, the identity first. Several may move
    /// every tile alike, as on a board of one row.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        let (grid, points) = (self.grid(), Vec::from_iter(self.board.points()));
        let motions = Motion::all(grid);
        let Some(&first) = points.first() else { return vec![Symmetry { motion: motions[0], shift: [0; 3] }] };
        let placed = self.placed().ok().flatten();
        let keeps_groups = |symmetry: Symmetry| {
            let image = |&cell: &Cell| self.cell_under(symmetry.apply(point_at(cell, self.board.extent())));
            let moved = |group: &Vec<Cell>| group.iter().map(image).collect::<Option<_>>();
            placed
                .as_ref()
                .is_none_or(|it| it.groups.iter().all(|group| moved(group).is_some_and(|cells| it.is_group(cells))))
        };
        let mut found = Vec::new();
        for motion in motions {
            let shifts = match self.wrap {
                Wrap::None => {
                    vec![minus(first, points.iter().map(|&point| motion.apply(point)).min().unwrap_or(first))]
                }
                _ => points.iter().map(|&point| minus(point, motion.apply(first))).collect(),
            };
            let candidates =
                shifts.into_iter().filter(|&shift| grid.phase(shift) == 0).map(|shift| Symmetry { motion, shift });
            let kept = Vec::from_iter(
                candidates.filter(|&it| self.keeps_wrapping(it) && self.keeps_cells(it, &points) && keeps_groups(it)),
            );
            if !kept.is_empty() && self.keeps_tiles(motion) {
                found.extend(kept);
            }
        }
        found
    }

    fn keeps_tiles(&self, motion: Motion) -> bool {
        let keeps_tally = |images: Vec<usize>| {
            self.tallied
                .as_ref()
                .is_none_or(|tallied| images.iter().zip(tallied).all(|(&image, &it)| tallied[image] == it))
        };
        self.tiles.images(motion).is_some_and(keeps_tally)
    }

    fn keeps_cells(&self, symmetry: Symmetry, points: &[Point]) -> bool {
        let (board, extent) = (&self.board, self.board.extent());
        let kind = |point| {
            let (row, column) = board.cell_at(point);
            (board.is_free(row, column), board.is_optional(row, column), board.placed(row, column).is_some())
        };
        points.iter().all(|&point| {
            self.wrap.fold(symmetry.apply(point), extent).is_some_and(|(image, _)| kind(image) == kind(point))
        })
    }

    /// Whether copies of a lopsided tile go to copies of one tile.
    fn keeps_wrapping(&self, symmetry: Symmetry) -> bool {
        let (probe, extent) = ([[0, 0, 0], [0, 0, 2], [0, 2, 0], [1, 0, 0]], self.board.extent());
        let image = |points: [Point; 4]| {
            let mut image = points.map(|point| symmetry.apply(point));
            self.wrap.bring_home(&mut image, extent);
            image
        };
        let copy = |index| probe.map(|point| self.wrap.copies(point, extent).nth(index).unwrap_or(point));
        image(copy(0)) == image(probe) && image(copy(1)) == image(probe)
    }

    /// The cells of a tile's image, as [`Placer`] would list them.
    pub fn image_of(&self, points: impl Iterator<Item = Point>, symmetry: Symmetry) -> Vec<Point> {
        let mut image = Vec::from_iter(points.map(|point| symmetry.apply(point)));
        self.wrap.bring_home(&mut image, self.board.extent());
        image.sort_unstable();
        image
    }
}

impl Placer<'_> {
    /// What `symmetries` do to the `problem` that this placer gave. Equal ones come once.
    pub fn permutations(&self, problem: &Problem, symmetries: &[Symmetry]) -> Vec<Permutation> {
        let (mut tiles, mut items) = (Vec::new(), Vec::new());
        for item in 0..problem.item_count() {
            self.placements_at(item, &mut items, |placement| {
                if problem.quota.charge(&[placement.tile], &mut problem.quota.start()) {
                    tiles.push(Vec::from_iter(
                        placement.shape.points().iter().map(|&point| plus(point, placement.shift)),
                    ));
                }
            });
        }
        let by_points: HashMap<&[Point], u32> = tiles.iter().map(Vec::as_slice).zip(0..).collect();
        let fillers = tiles.len() as u32..problem.placement_count();
        let by_items: HashMap<&[u32], u32> = fillers.clone().map(|it| (&problem.placements[it], it)).collect();
        let permutation = |&symmetry: &Symmetry| {
            let items = self.item_images(symmetry);
            let tile = |points: &Vec<Point>| by_points[&self.puzzle.image_of(points.iter().copied(), symmetry)[..]];
            let filler = |placement: u32| {
                let mut image = Vec::from_iter(problem.placements[placement].iter().map(|&item| items[item as usize]));
                image.sort_unstable();
                by_items[&image[..]]
            };
            let placements = tiles.iter().map(tile).chain(fillers.clone().map(filler)).collect();
            Permutation { items, placements }
        };
        let mut seen = hashbrown::HashSet::new();
        symmetries.iter().map(permutation).filter(|it| seen.insert(it.clone())).collect()
    }

    fn item_images(&self, symmetry: Symmetry) -> Vec<u32> {
        let mut images = Vec::with_capacity(self.items.len());
        while let Some(item) = self.items.get(images.len()) {
            if item.is_cell {
                images.push(self.item_at(symmetry.apply(item.place)).expect("a symmetry keeps the cells"));
                continue;
            }
            let cells = SIDES.map(|side| symmetry.apply(plus(item.place, side)));
            let corner = cells.into_iter().max().expect("there are four");
            let side = |cell| SIDES.iter().position(|&side| plus(corner, side) == cell);
            let claims = cells
                .map(|cell| side(cell).and_then(|side| self.claim(corner, side)).expect("a symmetry keeps the points"));
            images.extend(claims.iter().min().map(|first| first - 1).into_iter().chain(claims));
        }
        images
    }
}
