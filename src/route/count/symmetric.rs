//! Counts up to the symmetries of a board.

use super::{CountRoute, Term};
use crate::error::Result;
use crate::grid::Symmetry;
use crate::problem::{Class, Mover, Pieces, Placer, Problem};
use crate::route::{Chooser, Engine, Policy};
use crate::work::Lease;
use hashbrown::HashMap;

impl<'a> Chooser<'a> {
    /// Counts up to `symmetries`, by Burnside's lemma: the mean number of covers that one fixes.
    pub(super) fn with_symmetries(
        self,
        placer: &Placer,
        problem: &Problem,
        symmetries: &[Symmetry],
        lease: &Lease,
    ) -> Result<CountRoute<'a>> {
        if symmetries.len() < 2 {
            return self.all_covers(placer, problem, lease);
        }
        // The mean needs a division, which a composite modulus does not allow, so all is exact.
        let exact = self.under(Policy::exact);
        let all = exact.all_covers(placer, problem, lease)?;
        if matches!(all, CountRoute::Zero(_)) && self.policy.uses_symmetry {
            return Ok(all);
        }
        // A second route does not rely on the members of a class fixing equally many covers.
        let classes = if !self.policy.uses_symmetry {
            symmetries.iter().map(|&member| Class { member, size: 1 }).collect()
        } else {
            placer.puzzle.classes(symmetries, self.work)?
        };
        // A quotient is no flat board, so the packed table cannot take it.
        let engine = if self.policy.engine == Engine::Packed { Engine::Auto } else { self.policy.engine };
        let for_quotients = exact.under(|policy| Policy { engine, ..policy });
        let (mover, permutations_lease) = (Mover::new(placer, problem, self.work)?, lease.sibling());
        let mut terms = vec![Term { weight: 1, route: all }];
        let mut term_of = HashMap::new();
        term_of.insert(mover.permutation(symmetries[0], &permutations_lease)?, 0);
        for class in &classes[1..] {
            let permutation = mover.permutation(class.member, &permutations_lease)?;
            if let Some(&term) = term_of.get(&permutation) {
                terms[term].weight += class.size;
                continue;
            }
            let quotient = problem.quotient(&permutation);
            lease.grow_by(Problem::bytes(&quotient.placements) / 2)?;
            term_of.insert(permutation, terms.len());
            terms.push(Term { weight: class.size, route: for_quotients.problem(&quotient)? });
        }
        Ok(CountRoute::Sum { terms, divisor: symmetries.len() as u64 })
    }

    fn all_covers(self, placer: &Placer, problem: &Problem, lease: &Lease) -> Result<CountRoute<'a>> {
        let symmetries =
            || Mover::new(placer, problem, self.work)?.permutations(&placer.puzzle.symmetries(self.work)?, lease);
        self.sliced(problem, Pieces::of(placer.puzzle, problem), symmetries)
    }
}
