//! Sorts a shard's rows into batches of groups that are likely to meet the same nodes.

use super::LANES;
use super::graph::{Graph, Pattern};
use crate::engine::hashed::bucket::Bucket;
use crate::engine::hashed::pass::Pass;
use crate::engine::hashed::rows::{Block, Format};
use crate::error::Result;
use crate::number::words::hash;
use crate::work::Lease;
use hashbrown::HashTable;

/// The bytes charged for a group, with its places in lists.
const GROUP_BYTES: usize = 96;
/// Groups with fewer rows than this, on average, are not worth sorting.
const SORTED_SIZE: usize = 12;

/// The rows that agree on the passive bits.
struct Group {
    passive: u64,
    size: u32,
    least: Pattern,
}

#[derive(Default)]
pub struct Batches {
    /// The rows, batch by batch. Each key is replaced by the row's node times `LANES`, plus its lane.
    rows: Bucket,
    /// The word at which each batch ends.
    ends: Vec<usize>,
    /// The passive bits of each lane of each batch.
    passives: Vec<[u64; LANES]>,
    /// For each row as it came, its group and its node.
    tags: Bucket,
}

impl Batches {
    pub fn iter(&self) -> impl Iterator<Item = (&[u64; LANES], &[u64])> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        self.passives.iter().zip(starts.zip(&self.ends).map(|(start, &end)| &self.rows.words[start..end]))
    }

    pub fn fill<const KEY: usize, const LIMBS: usize>(
        &mut self,
        pass: &Pass,
        shard: &[Block],
        format: Format,
        graph: &mut Graph,
        lease: &Lease,
    ) -> Result<()> {
        let (stride, len) = (format.known::<KEY, LIMBS>().stride(), shard.iter().map(Block::len).sum());
        let mut tags = self.tags.next_row(len, lease)?.iter_mut();
        let (mut groups, mut index, mut group_lease) = (Vec::<Group>::new(), HashTable::new(), lease.sibling());
        for block in shard {
            for (row, tag) in block.words.chunks_exact(stride).zip(&mut tags) {
                let passive = row[0] & pass.passive[0];
                let node = graph.node(row[0] ^ passive, pass.next_step(&row[..1], 0))?;
                let number = match index.find(hash([passive], 0), |&(other, _)| other == passive) {
                    Some(&(_, number)) => number,
                    None => {
                        group_lease.grow_to((groups.len().next_multiple_of(64) * GROUP_BYTES) as u64)?;
                        index.insert_unique(hash([passive], 0), (passive, groups.len()), |it| hash([it.0], 0));
                        groups.push(Group { passive, size: 0, least: node });
                        groups.len() - 1
                    }
                };
                let group = &mut groups[number];
                (group.size, group.least) = (group.size + 1, group.least.min(node));
                *tag = (number as u64) << 32 | u64::from(node.0);
            }
        }

        // The first nodes are the commonest, so groups with the same least one tend to share more.
        let mut order = Vec::from_iter(0..groups.len());
        if len >= SORTED_SIZE * groups.len() {
            order.sort_unstable_by_key(|&number| {
                u64::from(groups[number].least.0) << 32 | u64::from(groups[number].size)
            });
        }
        let (mut places, mut end) = (vec![0; groups.len()], 0);
        self.ends.clear();
        self.passives.clear();
        for (batch, numbers) in order.chunks(LANES).enumerate() {
            let mut passives = [0; LANES];
            self.ends.push(end);
            for (lane, &number) in numbers.iter().enumerate() {
                (places[number], passives[lane]) = (batch * LANES + lane, groups[number].passive);
                end += stride * groups[number].size as usize;
            }
            self.passives.push(passives);
        }

        let (rows, mut tags) = (self.rows.next_row(end, lease)?, self.tags.words.iter());
        for block in shard {
            for (row, tag) in block.words.chunks_exact(stride).zip(&mut tags) {
                let place = places[(tag >> 32) as usize];
                let end = &mut self.ends[place / LANES];
                let sorted = &mut rows[*end..*end + stride];
                sorted[0] = u64::from(*tag as u32) * LANES as u64 + (place % LANES) as u64;
                sorted[1..].copy_from_slice(&row[1..]);
                *end += stride;
            }
        }
        Ok(())
    }
}
