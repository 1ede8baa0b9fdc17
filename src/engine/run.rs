//! Walks a plan's nodes on a stack of tables, with independent branches on all threads.

use super::hashed::{Layout, Store, Sweeper, Table};
use super::packed::Packed;
use crate::error::Result;
use crate::number::{Counts, Modulus};
use crate::plan::{Blocks, Kind, Node, Plan};
use crate::work::{Budget, Pool, Work};
use std::num::NonZeroU64;
use std::ops::Range;

/// Cheaper plans are not worth sharing out, in nanoseconds.
const SHARED_COST: f64 = 1e6;
/// A branch for one thread is at most this share of the plan.
const BRANCH_SHARE: f64 = 1.0 / 16.0;
/// A dearer branch has tables large enough to use all threads by itself.
const MAX_BRANCH_COST: f64 = 2e8;
/// The steps between two counts of the states.
const MEASURED_STEPS: usize = 8;

pub struct Runner<'a> {
    pub plan: &'a Plan,
    pub sweeper: Sweeper<'a>,
}

pub fn count_plan(plan: &Plan, modulus: Modulus, work: &Work) -> Result<Counts> {
    let store = Store::new(work.budget);
    Runner { plan, sweeper: Sweeper::new(&plan.problem, &store, modulus, work) }.count()
}

/// The most live states that a plan of one sweep has, or `None` if that is over `most`. It is the same
/// on every machine.
pub fn peak_states(plan: &Plan, most: usize, budget: &Budget) -> Result<Option<usize>> {
    let (store, pool) = (Store::new(budget), Pool::with_size(1));
    let work = Work::new(budget, &pool, None, 1);
    let mut sweeper = Sweeper::new(&plan.problem, &store, NonZeroU64::new(2), &work);
    sweeper.tuning.lookahead_work = 0;
    let (mut table, mut peak) = (sweeper.start()?, 1);
    for steps in plan.steps.chunks(MEASURED_STEPS) {
        table = sweeper.sweep(table, steps, 0, 0.0)?;
        peak = peak.max(table.len());
        if peak > most {
            return Ok(None);
        }
    }
    Ok(Some(peak))
}

impl<'a> Runner<'a> {
    pub fn count(&self) -> Result<Counts> {
        let nodes = &self.plan.nodes;
        self.sweeper.work.expect(self.plan.estimate.cost);
        if let Some(blocks) = self.plan.as_packed() {
            let by_degree = self.count_packed(blocks, self.plan.estimate.cost)?;
            let finished = by_degree.terms().iter().zip(0..).map(|(ways, degree)| ([degree], ways.clone()));
            return Ok(self.plan.problem.quota.counts(finished).reduced(self.sweeper.modulus));
        }
        let branches = self.branches();
        let tables = self.sweeper.work.pool.map(true, branches.iter(), |branch| {
            let mut stack = Vec::new();
            nodes[branch.clone()].iter().try_for_each(|node| self.apply(node, &mut stack))?;
            Ok(stack)
        })?;
        let (mut stack, mut next) = (Vec::new(), 0);
        for (branch, table) in branches.into_iter().zip(tables).chain([(nodes.len()..nodes.len(), Vec::new())]) {
            nodes[next..branch.start].iter().try_for_each(|node| self.apply(node, &mut stack))?;
            stack.extend(table);
            next = branch.end;
        }
        Ok(self.sweeper.finished_covers(&stack[0]))
    }

    /// The largest subtrees that are small shares of the plan, in order.
    fn branches(&self) -> Vec<Range<usize>> {
        let (nodes, total) = (&self.plan.nodes, self.plan.estimate.cost);
        if total < SHARED_COST || nodes.len() < 8 {
            return Vec::new();
        }
        let mut before = vec![0.0];
        nodes.iter().for_each(|node| before.push(before[before.len() - 1] + node.cost));
        let (mut branches, mut end) = (Vec::new(), nodes.len());
        while end > 0 {
            let first = nodes[end - 1].first;
            if before[end] - before[first] <= (BRANCH_SHARE * total).min(MAX_BRANCH_COST) {
                branches.push(first..end);
                end = first;
            } else {
                end -= 1;
            }
        }
        branches.reverse();
        branches
    }

    /// Replaces a node's inputs, on top of the stack, with its table.
    pub fn apply(&self, node: &Node, stack: &mut Vec<Table<'a>>) -> Result<()> {
        let (sweeper, laid) = (&self.sweeper, &node.placements);
        let mut pop = || stack.pop().expect("a node has its inputs");
        let table = match &node.kind {
            Kind::Start => sweeper.start()?,
            Kind::Sweep(steps) => sweeper.sweep(pop(), &self.plan.steps[steps.clone()], laid.start, node.cost)?,
            Kind::Join => sweeper.join(pop(), pop(), laid, node.cost)?,
            Kind::Fold(middle) => {
                let half = pop();
                let mut image = sweeper.copy(&half)?;
                image.layout.relabel(|cell| self.plan.problem.item_count() - 1 - cell);
                sweeper.join(
                    sweeper.sweep(half, &self.plan.steps[middle.clone()], laid.start, 0.0)?,
                    image,
                    laid,
                    0.0,
                )?
            }
            Kind::Packed(blocks) => self.room(blocks, node)?,
        };
        stack.push(table);
        sweeper.work.advance(if let Kind::Join | Kind::Fold(_) = node.kind { node.cost } else { 0.0 })
    }

    /// Counts a room once for each set of its door cells that it might cover.
    fn room(&self, blocks: &Blocks, node: &Node) -> Result<Table<'a>> {
        let doors = self.plan.open_cells(&node.placements);
        let layout = Layout::new(&self.plan.problem, doors.clone());
        let cost = node.cost * blocks.unit as f64 / f64::from(1 << doors.len());
        let entries = (0..1u64 << doors.len()).map(|covered| {
            let key = smallvec::smallvec![covered];
            let blocks = blocks.without(|cell| doors.contains(&cell) && !layout.covers(&[covered], cell));
            Ok((key, self.count_packed(&blocks, cost)?.total()))
        });
        let entries: Vec<_> = entries.collect::<Result<_>>()?;
        self.sweeper.table(layout, &entries)
    }

    fn count_packed(&self, blocks: &Blocks, cost: f64) -> Result<Counts> {
        let Sweeper { work, tuning, modulus, .. } = self.sweeper;
        Packed { blocks, meets: self.plan.meets, cost, tuning, work }.count(modulus)
    }
}
