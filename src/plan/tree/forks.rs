//! A bare binary tree, and the plan that it stands for.

use super::Leaves;
use crate::plan::{Plan, draft::Draft, estimate::Frontier};

/// A branch of at most this many placements is laid by steps, with no table of its own.
const INLINE: u32 = 10;

/// Nodes below `leaves` are leaves; node `leaves + i` is fork `i`.
#[derive(Clone)]
pub struct Tree {
    pub leaves: u32,
    pub forks: Vec<[u32; 2]>,
    pub root: u32,
}

impl Tree {
    pub fn fork(&mut self, left: u32, right: u32) -> u32 {
        self.forks.push([left, right]);
        self.leaves + self.forks.len() as u32 - 1
    }

    pub fn children(&self, node: u32) -> Option<[u32; 2]> {
        node.checked_sub(self.leaves).map(|fork| self.forks[fork as usize])
    }

    /// Every node, with children before their parent.
    pub fn bottom_up(&self) -> Vec<u32> {
        let (mut nodes, mut next) = (vec![self.root], 0);
        while let Some(&node) = nodes.get(next) {
            nodes.extend(self.children(node).into_iter().flatten());
            next += 1;
        }
        nodes.reverse();
        nodes
    }

    /// The sum of `leaf_size` under each node.
    fn sizes(&self, leaf_size: impl Fn(u32) -> u32) -> Vec<u32> {
        let mut sizes = vec![0; self.leaves as usize + self.forks.len()];
        for node in self.bottom_up() {
            sizes[node as usize] =
                self.children(node).map_or_else(|| leaf_size(node), |[a, b]| sizes[a as usize] + sizes[b as usize]);
        }
        sizes
    }

    fn larger_first(&self, node: u32, sizes: &[u32]) -> Option<[u32; 2]> {
        self.children(node).map(|[a, b]| if sizes[a as usize] >= sizes[b as usize] { [a, b] } else { [b, a] })
    }

    /// Cuts each long chain into pieces of about `1 / segments` of the tree, and joins those in a
    /// balanced order. Joins cost the cube of the states at a cut, so cuts wait for a narrow place.
    pub fn balance(&mut self, leaves: &Leaves, segments: usize) {
        let sizes = self.sizes(|_| 1);
        let piece_size = self.leaves / segments.max(1) as u32;
        let mut tops = vec![self.root];
        while let Some(top) = tops.pop() {
            if sizes[top as usize] < 2 * piece_size.max(1) {
                continue;
            }
            let (mut branches, mut node) = (Vec::new(), top);
            while let Some([larger, smaller]) = self.larger_first(node, &sizes) {
                branches.push(smaller);
                node = larger;
            }
            tops.extend(&branches);
            let (mut pieces, mut size, mut narrowest) = (vec![node], 0, u32::MAX);
            let mut chain = self.widened(Frontier::default(), node, leaves);
            for &branch in branches.iter().rev() {
                size += sizes[branch as usize];
                if size > 2 * piece_size || (size > piece_size && chain.weight <= narrowest) {
                    pieces.push(branch);
                    (size, narrowest) = (0, u32::MAX);
                } else {
                    let last = pieces.len() - 1;
                    pieces[last] = self.fork(pieces[last], branch);
                    narrowest = narrowest.min(chain.weight);
                }
                chain = self.widened(chain, branch, leaves);
            }
            while pieces.len() > 1 {
                pieces =
                    pieces.chunks(2).map(|pair| if let [a, b] = *pair { self.fork(a, b) } else { pair[0] }).collect();
            }
            self.forks[(top - self.leaves) as usize] = self.children(pieces[0]).expect("a chain has two leaves");
        }
    }

    /// `frontier` once the leaves under `node` are laid too.
    fn widened(&self, mut frontier: Frontier, node: u32, leaves: &Leaves) -> Frontier {
        let (mut stack, mut spare) = (smallvec::SmallVec::<[u32; 8]>::from_elem(node, 1), Frontier::default());
        while let Some(node) = stack.pop() {
            match self.children(node) {
                Some(children) => stack.extend(children),
                None => {
                    spare.merge(&frontier.cells, &leaves.frontier(node).cells, |cell| leaves.degree(cell));
                    std::mem::swap(&mut frontier, &mut spare);
                }
            }
        }
        frontier
    }

    pub fn plan(&self, leaves: &Leaves) -> Plan {
        enum Task {
            /// Pushes the table of a node.
            Build(u32),
            /// Lays a node's placements on the top table.
            Lay(u32),
            Join,
        }
        let room = |leaf: u32| (leaf as usize).checked_sub(leaves.loose.len()).map(|room| &leaves.rooms[room]);
        let sizes = self.sizes(|leaf| room(leaf).map_or(1, |room| room.placements.len() as u32));
        let (mut draft, mut tasks) = (Draft::default(), vec![Task::Build(self.root)]);
        while let Some(task) = tasks.pop() {
            match task {
                Task::Join => draft.join(),
                Task::Lay(node) => match self.larger_first(node, &sizes) {
                    Some([larger, smaller]) => tasks.extend([Task::Lay(smaller), Task::Lay(larger)]),
                    None => draft.lay([leaves.loose[node as usize]]),
                },
                Task::Build(node) => match self.larger_first(node, &sizes) {
                    Some([larger, smaller]) if sizes[smaller as usize] <= INLINE => {
                        tasks.extend([Task::Lay(smaller), Task::Build(larger)])
                    }
                    Some([larger, smaller]) => tasks.extend([Task::Join, Task::Build(smaller), Task::Build(larger)]),
                    None => match room(node) {
                        Some(room) => draft.packed(room.blocks.clone(), &room.placements),
                        None => {
                            draft.start();
                            tasks.push(Task::Lay(node));
                        }
                    },
                },
            }
        }
        draft.finish(leaves.problem)
    }
}
