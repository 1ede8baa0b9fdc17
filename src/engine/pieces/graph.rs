//! The frontiers that lie on the way to a cover if pieces may repeat, and the moves between them.

use super::first_capacity;
use super::moves::{Moves, Taken, words};
use crate::engine::Tuning;
use crate::error::{Error, Excess, Result};
use crate::problem::Lists;
use crate::sweep::States;
use crate::work::{Lease, Work};
use fearless_simd::{dispatch, prelude::*};

/// The bits of a link that hold its piece.
const PIECE_BITS: u32 = 5;
/// The frontiers whose moves are listed before any is made.
const BATCH: usize = 64;
/// The bytes charged for a node and for an edge, in all lists that they come into.
const NODE_BYTES: u64 = 48;
const EDGE_BYTES: u64 = 24;

/// The node at the other end of an edge, and the piece that the edge lays.
#[derive(Clone, Copy)]
pub struct Link(pub u32);

impl Link {
    fn new(node: u32, piece: u32) -> Self {
        Self(node << PIECE_BITS | piece)
    }

    pub fn node(self) -> usize {
        (self.0 >> PIECE_BITS) as usize
    }

    pub fn piece(self) -> u32 {
        self.0 % (1 << PIECE_BITS)
    }
}

pub struct Graph<'a> {
    /// The live nodes by their covered area, with no empty layer. The start and the end are alone in theirs.
    pub layers: Vec<Vec<u32>>,
    /// The links of each node.
    pub incoming: Lists,
    pub outgoing: Lists,
    _lease: Lease<'a>,
}

/// A frontier that waits for its moves.
#[derive(Clone, Copy)]
struct Waiting {
    node: u32,
    /// The pieces that every way to it has used.
    used: u32,
}

/// A move that is listed.
#[derive(Clone, Copy, Default)]
struct Listed {
    source: u32,
    piece: u32,
    reached: Taken,
}

/// The sweep that finds the nodes, by rising area.
struct Builder<'a> {
    by_area: Vec<States<Waiting>>,
    /// The area of each node.
    areas: Vec<u8>,
    /// In the order of the areas of their sources.
    edges: Vec<(u32, Link)>,
    lease: Lease<'a>,
}

impl<'a> Graph<'a> {
    pub fn new(moves: &Moves, start: Taken, work: &Work<'a>) -> Result<Self> {
        let by_area = Vec::from_iter((0..=moves.cell_count).map(|_| States::default()));
        let capacity = first_capacity(work);
        let (edges, lease) = (Vec::with_capacity(capacity), work.budget.lease(8 * capacity as u64)?);
        let mut builder = Builder { by_area, areas: Vec::new(), edges, lease };
        builder.arrive(start);
        dispatch!(Tuning::default().level, simd => builder.sweep(simd, moves, work))?;

        let Builder { areas, mut edges, lease, .. } = builder;
        let mut is_live = Vec::from_iter(areas.iter().map(|&area| usize::from(area) == moves.cell_count));
        let mut kept = edges.len();
        for index in (0..edges.len()).rev() {
            let (source, target) = edges[index];
            edges[kept - 1] = (source, target);
            is_live[source as usize] |= is_live[target.node()];
            kept -= usize::from(is_live[target.node()]);
        }
        let live = (0..areas.len()).filter(|&node| is_live[node]).map(|node| (areas[node].into(), node as u32));
        let layers = Lists::gather(moves.cell_count + 1, live);
        let edges = edges[kept..].iter();
        let reversed = edges.clone().map(|&(source, to)| (to.node() as u32, Link::new(source, to.piece()).0));
        Ok(Self {
            layers: layers.iter().filter(|layer| !layer.is_empty()).map(Vec::from).collect(),
            incoming: Lists::gather(areas.len(), reversed),
            outgoing: Lists::gather(areas.len(), edges.map(|&(source, target)| (source, target.0))),
            _lease: lease,
        })
    }
}

impl Builder<'_> {
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, moves: &Moves, work: &Work) -> Result<()> {
        let mut tables = self.lease.sibling();
        tables.grow_by((BATCH * moves.most_at_once() * size_of::<Listed>()) as u64)?;
        let (mut listed, mut done) = (vec![Listed::default(); BATCH * moves.most_at_once()], 0);
        for area in 0..moves.cell_count {
            let mut states = std::mem::take(&mut self.by_area[area]);
            if states.values.is_empty() {
                continue;
            }
            for first in (0..states.values.len()).step_by(BATCH) {
                let mut count = 0;
                for (state, &Waiting { node, used }) in states.values.iter().enumerate().skip(first).take(BATCH) {
                    let key = states.key(state, 2);
                    let cells = u128::from(key[0]) | u128::from(key[1]) << 64;
                    moves.for_each(simd, Taken { cells, pieces: used }, |next, is_hopeful| {
                        let reached = Taken { cells: cells | next.cells, pieces: used | next.pieces };
                        listed[count] = Listed { source: node, piece: next.pieces.trailing_zeros(), reached };
                        count += usize::from(is_hopeful);
                    });
                }
                for &Listed { source, piece, reached } in &listed[..count] {
                    let target = self.arrive(reached);
                    self.edges.push((source, Link::new(target, piece)));
                }
                let (nodes, edges) = (self.areas.len() as u64, self.edges.len() as u64);
                if nodes >> (32 - PIECE_BITS) != 0 || edges >> 32 != 0 {
                    return Err(Error::Limit(Excess::Table("the graph of a puzzle has more than 2^27 frontiers")));
                }
                self.lease.grow_to(nodes * NODE_BYTES + edges * EDGE_BYTES)?;
                tables.grow_to((nodes - done) * States::<Waiting>::bytes_each(2))?;
                work.advance(0.0)?;
            }
            done += states.values.len() as u64;
            // Fresh memory is dear, so the table serves again, for the area that is likely to start next.
            if let Some(later) = self.by_area.get_mut(area + 2 * moves.least_area).filter(|it| it.values.is_empty()) {
                states.clear();
                *later = states;
            }
        }
        Ok(())
    }

    /// The node of the cells that are `taken`, which is made if it is new.
    #[inline(always)]
    fn arrive(&mut self, taken: Taken) -> u32 {
        let (area, node) = (taken.cells.count_ones() as u8, self.areas.len() as u32);
        let fresh = || Waiting { node, used: taken.pieces };
        let (waiting, is_new) = self.by_area[usize::from(area)].entry(&words(taken.cells), fresh);
        waiting.used &= taken.pieces;
        if is_new {
            self.areas.push(area);
        }
        waiting.node
    }
}
