//! The turns, flips and shifts that map a puzzle onto itself.
//!
//! A wrapped board has as many shifts as cells. So most of its symmetries are never checked cell by
//! cell, but found as products of a few that were.

mod classes;
mod mover;
mod trial;

pub use classes::Class;
pub use mover::Mover;

use super::Placer;
use crate::error::Result;
use crate::grid::{Motion, Point, Probe, Symmetry, Wrap, minus};
use crate::rule::Puzzle;
use crate::work::Work;
use hashbrown::HashSet;
use trial::Trial;

/// The bytes for each symmetry while a group is found or sorted into classes.
const SYMMETRY_BYTES: u64 = 250;

const PROBE: Probe = Symmetry::PROBE;

/// The products of some symmetries, each known by where it takes [`PROBE`].
struct Products {
    generators: Vec<Symmetry>,
    probes: HashSet<Probe>,
}

impl Products {
    fn new() -> Self {
        Self { generators: Vec::new(), probes: HashSet::from([PROBE]) }
    }

    fn contains(&self, symmetry: Symmetry, puzzle: &Puzzle) -> bool {
        self.probes.contains(&puzzle.moved_probe(PROBE, symmetry))
    }

    fn add(&mut self, generator: Symmetry, puzzle: &Puzzle, work: &Work) -> Result<()> {
        self.generators.push(generator);
        let mut pending = Vec::from_iter(self.probes.iter().copied());
        while let Some(probe) = pending.pop() {
            let products = self.generators.iter().map(|&generator| puzzle.moved_probe(probe, generator));
            pending.extend(products.filter(|&product| self.probes.insert(product)));
            work.advance(0.0)?;
        }
        work.budget.check_room(SYMMETRY_BYTES * self.probes.len() as u64)
    }
}

impl Puzzle<'_> {
    /// The symmetries that the board and the tiles share, the identity first. Several may move
    /// every tile alike, as on a board of one row.
    pub fn symmetries(&self, work: &Work) -> Result<Vec<Symmetry>> {
        let motions = Motion::all(self.grid());
        let mut found = vec![Symmetry { motion: motions[0], shift: [0; 3] }];
        let Some(first) = self.board.points().next() else { return Ok(found) };
        // Whatever is done with them takes a placer, so a board with no room for one is refused before the long checks.
        work.budget.check_room(Placer::bytes(self))?;
        let (mut trial, mut products) = (Trial::new(self), Products::new());
        for &motion in &motions {
            for symmetry in self.candidates(motion, first) {
                work.advance(0.0)?;
                if motion == motions[0] && symmetry.shift == [0; 3] {
                    continue;
                } else if self.wrap != Wrap::None && products.contains(symmetry, self) {
                    found.push(symmetry);
                } else if trial.passes(symmetry) {
                    found.push(symmetry);
                    if self.wrap != Wrap::None {
                        products.add(symmetry, self, work)?;
                    }
                }
            }
        }
        Ok(found)
    }

    /// Each way to shift the board after `motion` that might bring it onto itself.
    fn candidates(&self, motion: Motion, first: Point) -> impl Iterator<Item = Symmetry> {
        let is_wrapped = self.wrap != Wrap::None;
        // With no wrap, the cell that comes first after the motion must go to the first place.
        let new_first = if is_wrapped { None } else { self.board.points().map(|point| motion.apply(point)).min() };
        let to_first_place = new_first.map(|new_first| minus(first, new_first));
        let places = self.board.points().take_while(move |_| is_wrapped);
        let to_any_place = places.map(move |place| minus(place, motion.apply(first)));
        let shifts = to_first_place.into_iter().chain(to_any_place);
        shifts.filter(|&shift| self.grid().phase(shift) == 0).map(move |shift| Symmetry { motion, shift })
    }

    fn moved_probe(&self, probe: Probe, symmetry: Symmetry) -> Probe {
        symmetry.moved_probe(probe, self.wrap, self.board.extent())
    }

    /// The cells of a tile's image, as [`Placer`] would list them.
    pub fn image_of(&self, points: impl Iterator<Item = Point>, symmetry: Symmetry) -> Vec<Point> {
        let mut image = Vec::from_iter(points.map(|point| symmetry.apply(point)));
        self.wrap.bring_home(&mut image, self.board.extent());
        image.sort_unstable();
        image
    }
}

#[test]
fn products_and_witnesses_find_what_a_check_of_each_candidate_finds() {
    use crate::{Board, Grid, TileReader};
    use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

    let (budget, pool, mut rng) = (Default::default(), Default::default(), ChaCha8Rng::seed_from_u64(1));
    let (work, mut largest) = (Work::new(&budget, &pool, None, 1), 0);
    for _ in 0..400 {
        let grid = [Grid::Square, Grid::Hex, Grid::Triangle][rng.random_range(0..3)];
        let wrap = [Wrap::Cylinder, Wrap::Torus, Wrap::Mobius, Wrap::Klein][rng.random_range(0..4)];
        let [height, width, period, slope] = [9, 13, 5, 4].map(|most| rng.random_range(1..most));
        let flaw = (rng.random_range(0..2 * height), rng.random_range(0..width));
        let is_free = |row, column| ((row + slope * column) % period < 2) != ((row, column) == flaw);
        let (board, tiles) = (Board::build(height, width, is_free), TileReader::new().grid(grid).usual());
        let puzzle = Puzzle { wrap, ..Puzzle::plain(&board, &tiles) }.with(crate::rule::Wrapping(wrap));
        let (Some(first), None) = (board.points().next(), wrap.misfit(grid, board.extent())) else { continue };

        let candidates = Motion::all(grid).into_iter().flat_map(|motion| puzzle.candidates(motion, first));
        let expected = candidates.filter(|&candidate| Trial::new(&puzzle).passes(candidate));
        let found = puzzle.symmetries(&work).unwrap();
        let probe = |symmetry: Symmetry| puzzle.moved_probe(PROBE, symmetry);
        assert!(found.iter().copied().map(probe).eq(expected.map(probe)), "{grid} {wrap:?} {board:?}");
        let sizes = puzzle.classes(&found, &work).unwrap().into_iter().map(|class| class.size);
        assert_eq!(sizes.sum::<u64>(), found.len() as u64);
        largest = largest.max(found.len());
    }
    assert!(largest > 100);
}
