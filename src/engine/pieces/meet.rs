//! Carries sets of pieces along the graph from both ends, and pairs them where they meet.

use super::graph::{Graph, Link};
use super::{MAX_PIECES, first_capacity};
use crate::engine::hashed::next_index;
use crate::error::{Error, Excess, Result};
use crate::problem::Lists;
use crate::work::{Lease, Work};
use std::ops::Range;

/// An entry has a set of pieces in its low bits, and above them the ways to lay that set.
const SET_MASK: u64 = (1 << MAX_PIECES) - 1;
/// The nodes between two looks at the monitor.
const BATCH: usize = 64;

/// The lists that have been carried from one end.
struct Side<'g, 'a> {
    links: &'g Lists,
    /// The node at that end, and the pieces that are used there.
    root: u32,
    used: u32,
    /// Where each node's list lies in `entries`. It is empty until the side gets there.
    lists: Vec<Range<u32>>,
    entries: Vec<u64>,
    lease: Lease<'a>,
}

/// The list of one node, while it is added up.
struct Tally {
    /// The ways for each set.
    ways: Vec<u64>,
    /// The first `len` are the sets that have some.
    sets: Vec<u32>,
    len: usize,
}

/// The covers, where the pieces `used` lie on the board at the start.
pub fn count(graph: &Graph, used: u32, piece_count: usize, work: &Work) -> Result<u128> {
    let [start, .., end] = &graph.layers[..] else { return Ok(0) };
    let _lease = work.budget.lease(12 << piece_count)?;
    let mut tally = Tally { ways: vec![0; 1 << piece_count], sets: vec![0; (1 << piece_count) + 1], len: 0 };
    let mut forward = Side::new(&graph.incoming, start[0], used, work);
    let mut backward = Side::new(&graph.outgoing, end[0], 0, work);
    // The side with less goes on. The last layer between them is the largest, and is never stored.
    let (mut low, mut high) = (0, graph.layers.len() - 1);
    while low < high {
        if forward.entries.len() <= backward.entries.len() {
            forward.store(&graph.layers[low], &mut tally, work)?;
            low += 1;
        } else {
            backward.store(&graph.layers[high], &mut tally, work)?;
            high -= 1;
        }
    }
    // Each cover has exactly one edge that leaves the forward side.
    let (mut covers, all) = (0, (1 << piece_count) - 1);
    for nodes in graph.layers[low..].iter().flat_map(|layer| layer.chunks(BATCH)) {
        work.advance(0.0)?;
        for &node in nodes.iter().filter(|&&node| forward.arrivals(node).any(|(_, list)| !list.is_empty())) {
            backward.gather(node, &mut tally);
            for (piece, list) in forward.arrivals(node) {
                for &entry in list {
                    let (set, ways) = (entry & SET_MASK, entry >> MAX_PIECES);
                    let partners = tally.ways[(all ^ (set | piece)) as usize];
                    covers += u128::from(ways * u64::from(set & piece == 0)) * u128::from(partners);
                }
            }
            tally.drain(|_| ())?;
        }
    }
    Ok(covers)
}

impl<'g, 'a> Side<'g, 'a> {
    fn new(links: &'g Lists, root: u32, used: u32, work: &Work<'a>) -> Self {
        let (lists, lease) = (vec![0..0; links.len()], work.budget.empty_lease());
        Self { links, root, used, lists, entries: Vec::new(), lease }
    }

    /// For each edge from this side into `node`, the bit of its piece, and the list that it brings.
    #[inline(always)]
    fn arrivals(&self, node: u32) -> impl Iterator<Item = (u64, &[u64])> {
        self.links[node].iter().map(|&link| {
            let Range { start, end } = self.lists[Link(link).node()];
            (1 << Link(link).piece(), &self.entries[start as usize..end as usize])
        })
    }

    #[inline(always)]
    fn gather(&self, node: u32, tally: &mut Tally) {
        if node == self.root {
            tally.add(self.used.into(), 1);
        }
        for (piece, list) in self.arrivals(node) {
            list.iter().for_each(|&entry| {
                tally.add(entry & SET_MASK | piece, (entry >> MAX_PIECES) * u64::from(entry & piece == 0));
            });
        }
    }

    fn store(&mut self, layer: &[u32], tally: &mut Tally, work: &Work) -> Result<()> {
        for nodes in layer.chunks(BATCH) {
            work.advance(0.0)?;
            for &node in nodes {
                self.gather(node, tally);
                let (start, end) = (self.entries.len(), self.entries.len() + tally.len);
                if end > self.entries.capacity() {
                    let capacity = (end + end / 2).max(first_capacity(work));
                    self.lease.grow_to(8 * capacity as u64)?;
                    self.entries.reserve_exact(capacity - start);
                }
                self.lists[node as usize] = start as u32..next_index(end)?;
                tally.drain(|entry| self.entries.push(entry))?;
            }
        }
        Ok(())
    }
}

impl Tally {
    /// Ways may be zero, which spares the caller a branch that cannot be predicted.
    #[inline(always)]
    fn add(&mut self, set: u64, ways: u64) {
        let sum = &mut self.ways[set as usize];
        self.sets[self.len] = set as u32;
        self.len += usize::from((*sum == 0) & (ways != 0));
        *sum = sum.saturating_add(ways);
    }

    /// Passes on the entries, and is then empty.
    #[inline(always)]
    fn drain(&mut self, mut visit: impl FnMut(u64)) -> Result<()> {
        let mut union = 0;
        for &set in &self.sets[..std::mem::take(&mut self.len)] {
            let ways = std::mem::take(&mut self.ways[set as usize]);
            union |= ways;
            visit(ways << MAX_PIECES | u64::from(set));
        }
        if union >> (64 - MAX_PIECES) != 0 {
            return Err(Error::Limit(Excess::Table("half of a puzzle has 2^40 covers or more")));
        }
        Ok(())
    }
}
