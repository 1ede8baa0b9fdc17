//! The moves of a sweep as a graph, on which the index of a way leads to its placements.

use crate::error::Result;
use crate::problem::NONE;
use crate::sweep::{Cargo, Step};
use crate::work::{Lease, Work};
use dashu_int::UBig;

/// Numbers the states of a sweep, and notes each move between them.
pub struct Arcs {
    states: u32,
    /// Those from one state lie together, and before those from any state that it leads to.
    arcs: Vec<Arc>,
}

struct Arc {
    from: u32,
    /// `NONE` if nothing is laid.
    placement: u32,
    to: u32,
}

impl Arcs {
    /// The first states have the numbers below `first_states`.
    pub fn new(first_states: usize) -> Self {
        Self { states: first_states as u32, arcs: Vec::new() }
    }
}

impl Cargo for Arcs {
    type Value = u32;

    fn empty(&mut self) -> u32 {
        self.states += 1;
        self.states - 1
    }

    #[inline(always)]
    fn carry(&mut self, &from: &u32, step: Step, &mut to: &mut u32) {
        self.arcs.push(Arc { from, placement: step.label, to });
    }

    fn bytes(&self, _: usize) -> usize {
        2 * size_of_val(&self.arcs[..])
    }
}

/// A choice between the ways without a placement, which come first, and those with it.
struct Fork {
    /// `NONE` at a last state, whose index is `without`.
    placement: u32,
    without: u32,
    with: u32,
    ways: UBig,
}

/// Only the moves that lead to some way are kept, which shortens every walk.
pub struct Forks<'a> {
    forks: Vec<Fork>,
    /// The fork at which each state's ways begin, or `NONE` if it has none.
    entries: Vec<u32>,
    _lease: Lease<'a>,
}

impl<'a> Forks<'a> {
    /// The states `last` have so many `ways` each.
    pub fn new(Arcs { states, arcs }: Arcs, last: &[u32], ways: Vec<UBig>, work: &Work<'a>) -> Result<Self> {
        let (mut forks, mut entries) = (Vec::new(), vec![NONE; states as usize]);
        let longest = ways.iter().map(|ways| size_of_val(ways.as_words())).max().unwrap_or(0);
        let _lease = work.budget.lease(((size_of::<Fork>() + longest) * (arcs.len() + last.len())) as u64)?;
        for ((&state, ways), index) in last.iter().zip(ways).zip(0..).filter(|((_, ways), _)| !ways.is_zero()) {
            entries[state as usize] = forks.len() as u32;
            forks.push(Fork { placement: NONE, without: index, with: NONE, ways });
        }
        for from_one_state in arcs.chunk_by(|a, b| a.from == b.from).rev() {
            let mut entry = NONE;
            for &Arc { placement, to, .. } in from_one_state {
                let with = entries[to as usize];
                if placement == NONE {
                    entry = with;
                } else if with != NONE {
                    let ways_with = &forks[with as usize].ways;
                    let ways = forks.get(entry as usize).map_or_else(|| ways_with.clone(), |it| &it.ways + ways_with);
                    forks.push(Fork { placement, without: entry, with, ways });
                    entry = forks.len() as u32 - 1;
                }
            }
            entries[from_one_state[0].from as usize] = entry;
        }
        Ok(Self { forks, entries, _lease })
    }

    /// Follows way `index` of a first state, and adds its placements to `chosen`. Returns the index of the last
    /// state that it comes to, and makes `index` that of one of its ways.
    pub fn walk(&self, state: u32, index: &mut UBig, chosen: &mut Vec<u32>) -> usize {
        let mut fork = &self.forks[self.entries[state as usize] as usize];
        while fork.placement != NONE {
            match self.forks.get(fork.without as usize) {
                Some(without) if *index < without.ways => fork = without,
                without => {
                    without.inspect(|without| *index -= &without.ways);
                    chosen.push(fork.placement);
                    fork = &self.forks[fork.with as usize];
                }
            }
        }
        fork.without as usize
    }
}
