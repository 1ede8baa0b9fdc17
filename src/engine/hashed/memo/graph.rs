//! The patterns of active bits that a pass has met, and the moves between them.

use crate::engine::hashed::rows::next_index;
use crate::error::{Error, Excess, Result};
use crate::number::words::hash;
use crate::work::Lease;
use hashbrown::HashTable;
use std::ops::Range;

const STEP_BITS: u32 = 6;
/// The bytes charged for a node: its key, and its places in lists.
const NODE_BYTES: usize = 72;

/// Takes rows of a key and a tag, all at one step, and passes on each successor's next step, its
/// key and the tag of its source.
pub type Explorer<'e> = &'e mut dyn FnMut(&[u64], usize, &mut dyn FnMut(usize, &[u64]) -> Result<()>) -> Result<()>;

/// A node's number and its step, in one word.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pattern(pub u32);

impl Pattern {
    #[inline(always)]
    pub fn number(self) -> usize {
        (self.0 >> STEP_BITS) as usize
    }

    #[inline(always)]
    pub fn step(self) -> usize {
        self.0 as usize % (1 << STEP_BITS)
    }
}

pub struct Graph<'a> {
    /// The active bits of each node.
    pub keys: Vec<u64>,
    /// How many nodes each step has.
    pub sizes: Vec<usize>,
    /// Where each node's targets lie in `edges`. Until it is explored, that is `UNKNOWN`.
    ranges: Vec<Range<u32>>,
    edges: Vec<Pattern>,
    index: HashTable<(u64, Pattern)>,
    lease: Lease<'a>,
}

const UNKNOWN: Range<u32> = u32::MAX..u32::MAX;

impl<'a> Graph<'a> {
    pub fn new(steps: usize, lease: Lease<'a>) -> Self {
        let sizes = vec![0; steps + 1];
        Self { keys: Vec::new(), sizes, ranges: Vec::new(), edges: Vec::new(), index: HashTable::new(), lease }
    }

    /// The node for `key` at `step`, which is made if it is new.
    #[inline(always)]
    pub fn node(&mut self, key: u64, step: usize) -> Result<Pattern> {
        let is_it = |&(other, node): &(u64, Pattern)| other == key && node.step() == step;
        self.index.find(hash([key], 0), is_it).map(|&(_, node)| Ok(node)).unwrap_or_else(|| self.add(key, step))
    }

    #[cold]
    fn add(&mut self, key: u64, step: usize) -> Result<Pattern> {
        let node = u32::try_from(self.keys.len() << STEP_BITS | step)
            .map_err(|_| Error::Limit(Excess::Table("one shard of the table has more than 2^26 patterns")))?;
        if self.keys.len().is_multiple_of(64) {
            self.lease.grow_by(64 * NODE_BYTES as u64)?;
        }
        self.keys.push(key);
        self.ranges.push(UNKNOWN);
        self.sizes[step] += 1;
        self.index.insert_unique(hash([key], 0), (key, Pattern(node)), |&(key, _)| hash([key], 0));
        Ok(Pattern(node))
    }

    /// The targets of a node that has been explored.
    #[inline(always)]
    pub fn targets(&self, node: Pattern) -> &[Pattern] {
        let range = &self.ranges[node.number()];
        &self.edges[range.start as usize..range.end as usize]
    }

    /// Works out the edges of those of `nodes`, all at `step`, that are new.
    pub fn explore(&mut self, nodes: &[Pattern], step: usize, explorer: Explorer) -> Result<()> {
        for nodes in nodes.chunks(1024) {
            let new = Vec::from_iter(nodes.iter().map(|it| it.number()).filter(|&it| self.ranges[it] == UNKNOWN));
            if new.is_empty() {
                continue;
            }
            let rows = Vec::from_iter(new.iter().zip(0..).flat_map(|(&number, tag)| [self.keys[number], tag]));
            let (mut found, mut degrees) = (Vec::new(), vec![0; new.len()]);
            explorer(&rows, step, &mut |step, rows| {
                for &[key, tag] in rows.as_chunks().0 {
                    found.push((new[tag as usize], self.node(key, step)?));
                    degrees[tag as usize] += 1;
                }
                Ok(())
            })?;
            next_index(self.edges.len() + found.len())?;
            self.lease.grow_by(8 * found.len() as u64)?;
            let mut end = self.edges.len() as u32;
            for (&number, degree) in new.iter().zip(degrees) {
                self.ranges[number] = end..end;
                end += degree;
            }
            self.edges.resize(end as usize, Pattern::default());
            for (source, target) in found {
                self.edges[self.ranges[source].end as usize] = target;
                self.ranges[source].end += 1;
            }
        }
        Ok(())
    }
}
