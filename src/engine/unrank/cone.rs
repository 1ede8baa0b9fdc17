//! Undoes a short run of placements. The states that can lead to the requested ones form a small
//! cone; only those at its far end need looking up in a table.

use super::request::{Requests, State};
use crate::engine::hashed::{Key, Layout};
use crate::error::Result;
use crate::problem::{NONE, Problem};
use crate::work::Budget;
use dashu_int::UBig;
use hashbrown::HashMap;

/// A state of the cone. Its ways are those without `placement`, and then those with it.
#[derive(Clone)]
struct Fork {
    /// `NONE` at the far end, where `without` numbers the state.
    placement: u32,
    without: u32,
    with: u32,
    ways_without: UBig,
}

const END: Fork = Fork { placement: NONE, without: NONE, with: NONE, ways_without: UBig::ZERO };

/// A cone takes in no further stage once it has this many states, and some more for each request.
const MAX_STATES: usize = 8000;
const STATES_PER_REQUEST: usize = 64;
/// The bytes charged for a fork, with its state and its count.
const FORK_BYTES: u64 = 200;

/// Moves `requests` back over some last stages of those between `marks`, in a table whose
/// placements begin at `start`. `look_up` gets the first stage undone, and gives the counts of
/// states before it. Returns that stage.
pub fn undo(
    problem: &Problem,
    start: u32,
    marks: &[u32],
    requests: &mut Requests,
    chosen: &mut [Vec<u32>],
    budget: &Budget,
    look_up: impl FnOnce(usize, &[State]) -> Result<Vec<UBig>>,
) -> Result<usize> {
    let undone = marks[0]..marks[marks.len() - 1];
    let touched = undone.clone().flat_map(|placement| &problem.placements[placement]);
    let mut cells: Vec<_> = touched.chain(requests.states.iter().flat_map(|state| &state.covered)).copied().collect();
    cells.sort_unstable();
    cells.dedup();
    let layout = Layout::new(problem, cells);
    let words = layout.words();
    let closed: Vec<_> = layout.cells().filter(|&cell| problem.is_closed(cell, &(start..undone.end))).collect();

    let mut nodes = vec![END; requests.states.len()];
    let mut layer: HashMap<Key, u32> =
        requests.states.iter().map(|state| state.key(&layout, &closed)).zip(0..).collect();
    let (mut forks, mut fresh) = (Vec::new(), Vec::new());
    let wanted = (MAX_STATES + STATES_PER_REQUEST * nodes.len()) as u64 * FORK_BYTES;
    let (widest, mut lease) = (budget.room_for(16 * wanted) / 16 / FORK_BYTES, budget.empty_lease());
    let mut stage = marks.len() - 1;
    for placement in undone.rev() {
        if placement < marks[stage] {
            if stage + 1 < marks.len() && layer.len() as u64 > widest {
                break;
            }
            stage = marks.partition_point(|&mark| mark <= placement) - 1;
        }
        lease.grow_to(nodes.len() as u64 * FORK_BYTES)?;
        let cells = &problem.placements[placement];
        let mask = layout.mask(words, cells.iter().copied());
        // Before its first placement, a cell cannot be covered.
        let is_first = |&cell: &u32| problem.covering[cell].iter().find(|&&other| other >= start) == Some(&placement);
        let first = layout.mask(words, cells.iter().copied().filter(is_first));
        layer.retain(|key, node| {
            if key.iter().zip(&mask).all(|(key, mask)| key & mask == *mask) {
                let mut before: Key = key.iter().zip(&mask).map(|(key, mask)| key ^ mask).collect();
                if problem.quota.refund(&problem.tiles[placement], &mut before) {
                    fresh.push((std::mem::replace(node, nodes.len() as u32), nodes.len() as u32, before));
                    nodes.push(END);
                }
            }
            key.iter().zip(&first).all(|(key, first)| key & first == 0)
        });
        for (fork, without, before) in fresh.drain(..) {
            let with = *layer.entry(before).or_insert_with(|| {
                nodes.push(END);
                nodes.len() as u32 - 1
            });
            nodes[fork as usize] = Fork { placement, without, with, ..END };
            forks.push(fork as usize);
        }
    }

    // Stages with no placement are undone too.
    let stage = marks.partition_point(|&mark| mark < marks[stage]);
    let (mut states, ends): (Vec<_>, Vec<_>) =
        layer.iter().map(|(key, &node)| (State::of(key, &layout, |_| true), node as usize)).unzip();
    let mut ways = vec![UBig::ZERO; nodes.len()];
    for ((node, count), state) in ends.into_iter().zip(look_up(stage, &states)?).zip(0..) {
        (ways[node], nodes[node].without) = (count, state);
    }
    for fork in forks.into_iter().rev() {
        let (without, with) = (nodes[fork].without as usize, nodes[fork].with as usize);
        ways[fork] = &ways[without] + &ways[with];
        // A fork with nothing on one side is skipped, which shortens every walk through it.
        nodes[fork] = if ways[with].is_zero() {
            nodes[without].clone()
        } else {
            Fork { ways_without: ways[without].clone(), ..nodes[fork] }
        };
    }

    let mut numbers = vec![NONE; states.len()];
    requests.states.clear();
    for request in &mut requests.ways {
        let mut node = &nodes[request.state as usize];
        while node.placement != NONE {
            if request.index < node.ways_without {
                node = &nodes[node.without as usize];
            } else {
                if !node.ways_without.is_zero() {
                    request.index -= &node.ways_without;
                }
                chosen[request.cover as usize].push(node.placement);
                node = &nodes[node.with as usize];
            }
        }
        let end = node.without as usize;
        if numbers[end] == NONE {
            numbers[end] = requests.states.len() as u32;
            requests.states.push(std::mem::take(&mut states[end]));
        }
        request.state = numbers[end];
    }
    Ok(stage)
}
