//! Join trees, built from the board's own structure.
//!
//! A tree's leaves are placements and rooms. A greedy rule gives a first tree, annealing improves
//! it for as long as that is likely to pay, and small branches then become the steps of sweeps.

mod anneal;
mod forks;
mod greedy;

use super::{Plan, estimate::Frontier, rooms, rooms::Room};
use crate::costs;
use crate::error::Result;
use crate::problem::{Lists, Problem};
use crate::work::Work;
use anneal::Annealer;
use forks::Tree;
use smallvec::SmallVec;

/// Searches run side by side. The number is fixed, so that the plan never depends on the threads.
const SEARCHES: u64 = 2;
/// The search stops after this many nanoseconds, whatever the stakes.
const MAX_EFFORT: f64 = 2e10;
/// No round of annealing brings a tree of this cost within reach.
const HOPELESS: f64 = 1e22;
/// Trees rarely gain enough to overtake a rival that is this many times cheaper.
const MAX_LEAD: f64 = 1e3;
/// About how long the counts of one piece of a long chain may grow.
const PIECE_LIMBS: usize = 2;

/// What a tree joins: the placements outside rooms, and then the rooms.
struct Leaves<'a> {
    problem: &'a Problem,
    loose: Vec<u32>,
    rooms: Vec<Room>,
    /// The cells of each leaf; for a room, its doors.
    cells: Lists,
    /// The leaves over each cell.
    covering: Lists,
}

impl<'a> Leaves<'a> {
    fn new(problem: &'a Problem, rooms: Vec<Room>) -> Self {
        let mut is_loose = vec![true; problem.placements.len()];
        rooms.iter().flat_map(|room| &room.placements).for_each(|&placement| is_loose[placement as usize] = false);
        let loose: Vec<_> = (0..problem.placement_count()).filter(|&placement| is_loose[placement as usize]).collect();
        let mut cells = Lists::default();
        let lists = loose
            .iter()
            .map(|&placement| &problem.placements[placement])
            .chain(rooms.iter().map(|room| &room.doors[..]));
        lists.for_each(|list| cells.push(list.iter().copied()));
        Self { problem, loose, rooms, covering: cells.inverse(problem.item_count() as usize), cells }
    }

    fn degree(&self, cell: u32) -> u32 {
        self.covering[cell].len() as u32
    }

    fn frontier(&self, leaf: u32) -> Frontier {
        let (cells, mut frontier): (SmallVec<[_; 8]>, _) =
            (self.cells[leaf].iter().map(|&cell| (cell, 1)).collect(), Frontier::default());
        frontier.merge(&cells, &[], |cell| self.degree(cell));
        frontier
    }
}

/// Whether a count of `limbs` limbs is so long beside its tables that the chain is best cut up.
/// Adding long numbers at every step takes quadratic time, and joining halves does not.
pub fn is_long(limbs: f64, plan: &Plan) -> bool {
    limbs > 100.0 + plan.estimate.cost / f64::from(plan.problem.item_count()) / 2.0
}

/// The plan that lays a problem's placements in their order, in pieces that are then joined.
pub fn in_pieces(problem: &Problem, limbs: f64) -> Plan {
    let leaves = Leaves::new(problem, Vec::new());
    let mut tree = Tree { leaves: problem.placement_count(), forks: Vec::new(), root: 0 };
    tree.root = (1..tree.leaves).fold(0, |chain, leaf| tree.fork(chain, leaf));
    tree.balance(&leaves, limbs as usize / PIECE_LIMBS);
    tree.plan(&leaves)
}

/// The search for a good tree, one round at a time.
pub struct TreeSearch<'a> {
    leaves: Leaves<'a>,
    tree: Tree,
    /// The plan of the best tree so far.
    pub plan: Plan,
    seed: u64,
    round: u64,
    is_balanced: bool,
}

impl<'a> TreeSearch<'a> {
    /// Starts from a greedy tree, if about `effort` nanoseconds give one. The count has about `limbs` limbs.
    pub fn new(
        problem: &'a Problem,
        has_rooms: bool,
        seed: u64,
        limbs: f64,
        effort: f64,
        work: &Work,
    ) -> Result<Option<Self>> {
        let leaves = Leaves::new(problem, if has_rooms { rooms::find(problem) } else { Vec::new() });
        let Some(mut tree) = greedy::build(&leaves, seed, effort, work)? else { return Ok(None) };
        let mut plan = tree.plan(&leaves);
        let is_balanced = is_long(limbs, &plan);
        if is_balanced {
            drop(plan);
            tree.balance(&leaves, limbs as usize / PIECE_LIMBS);
            plan = tree.plan(&leaves);
        }
        Ok(Some(Self { leaves, tree, plan, seed, round: 0, is_balanced }))
    }

    /// Whether its joins are arranged for a long count, which the estimate gives no credit for.
    pub fn is_balanced(&self) -> bool {
        self.is_balanced
    }

    /// The nanoseconds that the next round takes. Each takes twice as long as the last.
    pub fn next_effort(&self) -> f64 {
        costs::ANNEALING_LEAF * self.leaves.cells.len() as f64 * (1u64 << self.round) as f64
    }

    /// Whether another round might bring it below a rival's estimated cost.
    pub fn may_overtake(&self, rival_cost: f64) -> bool {
        let (covering, cost) = (&self.leaves.problem.covering, self.plan.estimate.cost);
        let most = covering.iter().map(<[u32]>::len).max().unwrap_or(0);
        let is_open_board = 4 * covering.total() > 3 * most * covering.len() || self.leaves.problem.fills_its_bounds();
        let lead = if is_open_board && self.leaves.rooms.is_empty() { 1.0 } else { MAX_LEAD };
        !self.is_balanced && self.next_effort() < MAX_EFFORT && cost < (lead * rival_cost).min(HOPELESS)
    }

    pub fn improve(&mut self, work: &Work) -> Result<()> {
        let _lease = work.budget.lease(SEARCHES * 400 * self.leaves.cells.len() as u64)?;
        let found = work.pool.map(true, 0..SEARCHES, |search| {
            let seed = (self.seed << 32) + self.round * SEARCHES + search;
            let annealed = Annealer::new(&self.leaves, self.tree.clone(), seed).run(self.next_effort(), work)?;
            Ok((annealed.plan(&self.leaves), annealed))
        })?;
        for (plan, tree) in found {
            if plan.estimate.cost < self.plan.estimate.cost {
                (self.plan, self.tree) = (plan, tree);
            }
        }
        self.round += 1;
        Ok(())
    }
}

/// A plan from a tree of no merit, to show that every tree gives the same count.
#[cfg(test)]
pub fn random_plan(problem: &Problem, seed: u64) -> Plan {
    let leaves = Leaves::new(problem, Vec::new());
    let (budget, pool) = Default::default();
    let tree = greedy::build(&leaves, seed, f64::INFINITY, &Work::new(&budget, &pool, None, 1))
        .ok()
        .flatten()
        .expect("test boards are small");
    let mut tree = Annealer::new(&leaves, tree, seed).shuffled();
    tree.balance(&leaves, seed as usize % 4);
    tree.plan(&leaves)
}
