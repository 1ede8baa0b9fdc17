//! What the symmetries of a board are good for: counting up to them, and counting faster.

use super::{Chooser, Engine, Strategy};
use crate::error::Result;
use crate::problem::{Permutation, Placer, Problem, Symmetry};
use crate::tile::Copies;
use crate::work::Lease;
use hashbrown::HashSet;

const ONE_COPY: Copies = Copies { min: 1, max: Some(1) };

impl<'a> Chooser<'a> {
    /// Counts up to `symmetries`, by Burnside's lemma: the mean number of covers that one fixes.
    pub(super) fn with_symmetries(
        self,
        placer: &Placer,
        problem: &Problem,
        symmetries: &[Symmetry],
        lease: &Lease,
    ) -> Result<Strategy<'a>> {
        if symmetries.len() < 2 {
            return self.all_covers(placer, problem, lease);
        }
        // The mean needs a division, which a composite modulus does not allow, so all is exact.
        let exact = Self { modulus: None, ..self };
        let all = exact.all_covers(placer, problem, lease)?;
        if matches!(all, Strategy::Zero(_)) && !self.is_check() {
            return Ok(all);
        }
        let group = permutations(placer, problem, symmetries, lease)?;
        let for_quotients =
            Self { engine: if self.engine == Engine::Packed { Engine::Auto } else { self.engine }, ..exact };
        let (mut terms, mut seen) = (vec![(1, all)], HashSet::new());
        for symmetry in &group[1..] {
            // Conjugate symmetries fix equally many covers. A second route does not rely on that.
            let others = if self.is_check() { &group[..1] } else { &group[..] };
            let class = (!seen.contains(symmetry))
                .then(|| others.iter().filter(|other| seen.insert(conjugate(symmetry, other))).count());
            if let Some(class) = class {
                let quotient = problem.quotient(symmetry);
                lease.grow_by(Problem::bytes(&quotient.placements) / 2)?;
                terms.push((class as u64, for_quotients.problem(&quotient)?));
            }
        }
        Ok(Strategy::Sum { terms, divisor: group.len() as u64 })
    }

    /// Holds a piece that is used once to one placement from each orbit, and weighs each by its orbit.
    fn all_covers(self, placer: &Placer, problem: &Problem, lease: &Lease) -> Result<Strategy<'a>> {
        let tiles = placer.puzzle.tiles.tiles();
        let pieces = Vec::from_iter((0..tiles.len() as u32).filter(|&tile| tiles[tile as usize].copies() == ONE_COPY));
        let is_puzzle = 2 * pieces.iter().map(|&tile| tiles[tile as usize].area()).sum::<usize>() > problem.items.len();
        if !self.purpose.takes_shortcuts() || self.engine != Engine::Auto || !is_puzzle || pieces.len() < SLICED_PIECES
        {
            return self.problem(problem);
        }
        let group = permutations(placer, problem, &placer.puzzle.symmetries(), lease)?;
        let orbits = pieces.iter().map(|&piece| (piece, orbits(problem, piece, &group)));
        let (piece, orbits) = orbits.min_by_key(|(_, orbits)| orbits.len()).expect("there are pieces");
        let slices = self.work.pool.map(true, orbits.into_iter(), |(held, weight)| {
            let overlaps =
                |other: u32| problem.placements[other].iter().any(|item| problem.placements[held].contains(item));
            let is_kept = |&other: &u32| other == held || !(problem.tiles[other] == [piece] || overlaps(other));
            let slice = problem.select((0..problem.placement_count()).filter(is_kept));
            lease.grow_by(Problem::bytes(&slice.placements) / 2)?;
            Ok((weight, self.problem(&slice)?))
        })?;
        Ok(Strategy::Sum { terms: slices, divisor: 1 })
    }
}

/// Puzzles of fewer pieces are quick without slices.
const SLICED_PIECES: usize = 9;

fn permutations(
    placer: &Placer,
    problem: &Problem,
    symmetries: &[Symmetry],
    lease: &Lease,
) -> Result<Vec<Permutation>> {
    let each = 12 * (problem.items.len() + problem.placements.len());
    lease.grow_by((symmetries.len() * each + 16 * problem.placements.total()) as u64)?;
    Ok(placer.permutations(problem, symmetries))
}

/// The first placement of each orbit of a piece, with the orbit's size.
fn orbits(problem: &Problem, piece: u32, group: &[Permutation]) -> Vec<(u32, u64)> {
    let orbit = |placement: u32| {
        let images = group.iter().map(|symmetry| symmetry.placements[placement as usize]);
        let own = HashSet::<u32>::from_iter(images.filter(|&image| problem.tiles[image] == [piece]));
        own.iter().all(|&image| image >= placement).then_some((placement, own.len() as u64))
    };
    (0..problem.placement_count()).filter(|&placement| problem.tiles[placement] == [piece]).filter_map(orbit).collect()
}

/// `symmetry`, as it looks after `other`.
fn conjugate(symmetry: &Permutation, other: &Permutation) -> Permutation {
    let conjugate = |inner: &[u32], outer: &[u32]| {
        let mut images = vec![0; inner.len()];
        outer.iter().zip(inner).for_each(|(&from, &to)| images[from as usize] = outer[to as usize]);
        images
    };
    Permutation {
        items: conjugate(&symmetry.items, &other.items),
        placements: conjugate(&symmetry.placements, &other.placements),
    }
}
