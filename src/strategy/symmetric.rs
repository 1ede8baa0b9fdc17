//! Counts up to the symmetries of a board.

use super::{Chooser, Engine, Strategy};
use crate::error::Result;
use crate::problem::{Permutation, Pieces, Placer, Problem, Symmetry};
use crate::work::Lease;
use hashbrown::HashSet;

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

    fn all_covers(self, placer: &Placer, problem: &Problem, lease: &Lease) -> Result<Strategy<'a>> {
        let symmetries = || permutations(placer, problem, &placer.puzzle.symmetries(), lease);
        self.sliced(problem, Pieces::of(placer.puzzle, problem), symmetries)
    }
}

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
