//! Runs a pass by a memo of its moves, where a table is much wider than the bits that it touches.
//!
//! States that agree on the passive bits form a group, and all groups move through the same graph
//! of active bits. Each node's moves are worked out once, when it is first reached. Eight groups
//! then go through the graph together, one to a vector lane, so that a move is one vector addition
//! with no test and no hashing.

mod batches;
mod graph;

pub use batches::Batches;

use super::bucket::Bucket;
use super::pass::Pass;
use super::rows::Format;
use super::vector::Vector;
use crate::error::Result;
use crate::number::Modulus;
use crate::work::{Budget, Lease};
use fearless_simd::{prelude::*, u64x8};
use graph::{Explorer, Graph, Pattern};

pub const LANES: usize = 8;

/// The graph of one pass, for keys of one word, and the counts of the batch that is going through.
pub struct Memo<'a> {
    pub graph: Graph<'a>,
    limbs: usize,
    /// Each limb of each node, for all lanes.
    counts: Vec<Vector>,
    /// For each node, a bit for each lane that has reached it. A node with any is queued.
    reached: Vec<u8>,
    /// For each step, room for all its nodes and one more, and how many are queued.
    queues: Vec<(Vec<Pattern>, usize)>,
    lease: Lease<'a>,
}

impl<'a> Memo<'a> {
    pub fn new(pass: &Pass, limbs: usize, budget: &'a Budget) -> Self {
        Self {
            graph: Graph::new(pass.steps.len(), budget.empty_lease()),
            limbs,
            counts: Vec::new(),
            reached: Vec::new(),
            queues: vec![(Vec::new(), 0); pass.steps.len() + 1],
            lease: budget.empty_lease(),
        }
    }

    /// Whether it has gathered so many rare patterns that a fresh one would be faster.
    pub fn is_bloated(&self) -> bool {
        self.counts.len() > 1 << 22
    }

    pub fn limbs(&self) -> usize {
        self.limbs
    }

    /// Makes room for the nodes that the graph has gained.
    #[inline(always)]
    fn keep_up(&mut self) -> Result<()> {
        let nodes = self.graph.keys.len();
        if nodes > self.reached.len() {
            if nodes * self.limbs > self.counts.capacity() {
                self.lease.grow_to((2 * nodes * self.limbs * size_of::<Vector>()) as u64)?;
                self.counts.reserve_exact(2 * nodes * self.limbs - self.counts.len());
            }
            self.counts.resize(nodes * self.limbs, Vector::default());
            self.reached.resize(nodes, 0);
            for ((queue, _), size) in self.queues.iter_mut().zip(&self.graph.sizes) {
                queue.resize(size + 1, Pattern::default());
            }
        }
        Ok(())
    }

    /// Appends the rows that `batches` lead to, and tells whether every count fits its limbs.
    #[inline(always)]
    pub fn run<const KEY: usize, const LIMBS: usize, S: Simd>(
        &mut self,
        simd: S,
        batches: &Batches,
        modulus: Modulus,
        explorer: Explorer,
        result: &mut Bucket,
        result_lease: &Lease,
    ) -> Result<bool> {
        let limbs = Format { key: 1, limbs: self.limbs }.known::<KEY, LIMBS>().limbs;
        let (steps, zero) = (self.queues.len() - 1, u64x8::splat(simd, 0));
        let (mut overflow, mut long_ways) = (zero, vec![zero; limbs]);
        self.keep_up()?;
        for (passives, rows) in batches.iter() {
            for row in rows.chunks_exact(1 + limbs) {
                let (node, lane) = (Pattern((row[0] / LANES as u64) as u32), row[0] as usize % LANES);
                let count = &mut self.counts[node.number() * limbs..][..limbs];
                count.iter_mut().zip(&row[1..]).for_each(|(lanes, &limb)| lanes.0[lane] = limb);
                reach(&mut self.reached, &mut self.queues, node, 1 << lane);
            }
            for step in 0..steps {
                self.graph.explore(&self.queues[step].0[..self.queues[step].1], step, explorer)?;
                self.keep_up()?;
                let (queue, queued) = std::mem::take(&mut self.queues[step]);
                let (counts, reached, queues) = (&mut self.counts[..], &mut self.reached[..], &mut self.queues[..]);
                for &node in &queue[..queued] {
                    let mut short_ways = [zero; LIMBS];
                    let ways = if LIMBS > 0 { &mut short_ways[..] } else { &mut long_ways[..] };
                    for (ways, limb) in ways.iter_mut().zip(&mut counts[node.number() * limbs..][..limbs]) {
                        *ways = std::mem::take(limb).load(simd);
                    }
                    let lanes = std::mem::take(&mut reached[node.number()]);
                    for &target in self.graph.targets(node) {
                        reach(reached, queues, target, lanes);
                        overflow |= add(simd, &mut counts[target.number() * limbs..][..limbs], ways, modulus);
                    }
                }
                self.queues[step].0 = queue;
            }
            let (queue, queued) = &mut self.queues[steps];
            for node in &queue[..std::mem::take(queued)] {
                let (key, lanes) = (self.graph.keys[node.number()], std::mem::take(&mut self.reached[node.number()]));
                let count = &mut self.counts[node.number() * limbs..][..limbs];
                let (room, mut filled) = (result.next_row(LANES * (1 + limbs), result_lease)?, 0);
                // Every lane is written, and the next one overwrites it if it was not reached.
                for (lane, passive) in passives.iter().enumerate() {
                    let row = &mut room[filled..filled + 1 + limbs];
                    row[0] = key | passive;
                    row[1..].iter_mut().zip(&*count).for_each(|(limb, lanes)| *limb = lanes.0[lane]);
                    filled += (1 + limbs) * usize::from(lanes >> lane & 1);
                }
                result.filled += filled;
                count.fill(Vector::default());
            }
        }
        Ok(overflow.simd_eq(0).all_true())
    }
}

/// Marks `node` as reached by `lanes`, and queues it if they are the first.
#[inline(always)]
fn reach(reached: &mut [u8], queues: &mut [(Vec<Pattern>, usize)], node: Pattern, lanes: u8) {
    let (queue, queued) = &mut queues[node.step()];
    queue[*queued] = node;
    *queued += usize::from(reached[node.number()] == 0);
    reached[node.number()] |= lanes;
}

/// Adds `term` to `sum` in each lane, and returns the carries out of the top limb.
#[inline(always)]
fn add<S: Simd>(simd: S, sum: &mut [Vector], term: &[u64x8<S>], modulus: Modulus) -> u64x8<S> {
    let mut carry = u64x8::splat(simd, 0);
    if let ([sum], Some(modulus)) = (&mut *sum, modulus) {
        // Comparing first never overflows, even with a modulus near 2^64.
        let (old, room) = (sum.load(simd), u64x8::splat(simd, modulus.get()) - term[0]);
        old.simd_ge(room).select(old - room, old + term[0]).store_array(&mut sum.0);
        return carry;
    }
    for (limb, &other) in sum.iter_mut().zip(term) {
        let old = limb.load(simd);
        let new = old + other + carry;
        carry = (old & other | (old | other) & !new) >> 63;
        new.store_array(&mut limb.0);
    }
    carry
}
