//! Undoes a short run of placements. The states that can lead to the requested ones form a small
//! cone; only those at its far end need looking up in a table.
//!
//! Taking a placement up is laying it on the complement: on the cells that are not covered, and with
//! the copies that are not used. So the cone is the general sweep, over the complements of states.

use super::forks::{Arcs, Forks};
use super::request::{Requests, State};
use crate::engine::hashed::padded;
use crate::error::Result;
use crate::number::words::{has_bit, set_bit};
use crate::problem::{NONE, Problem};
use crate::sweep::{Moves, Shape, States, Sweep};
use crate::work::Work;
use dashu_int::UBig;
use std::ops::Range;

/// A cone takes in no further stage once it has this many states, and some more for each request.
const MAX_STATES: usize = 8000;
const STATES_PER_REQUEST: usize = 64;
/// The bytes of the budget that must be free for each of those states.
const ROOM_PER_STATE: u64 = 3200;

struct Cone<'a> {
    problem: &'a Problem,
    /// The first placement of the table.
    start: u32,
    /// The cells that have a bit, in rising order.
    cells: Vec<u32>,
    shape: Shape,
}

/// Moves `requests` back over some last stages of those between `marks`, in a table whose
/// placements begin at `start`. `look_up` gets the first stage undone, and gives the counts of
/// states before it. Returns that stage.
pub fn undo(
    problem: &Problem,
    start: u32,
    marks: &[u32],
    requests: &mut Requests,
    chosen: &mut [Vec<u32>],
    work: &Work,
    look_up: impl FnOnce(usize, &[State]) -> Result<Vec<UBig>>,
) -> Result<usize> {
    let last = marks.len() - 1;
    let cone = Cone::new(problem, start, marks[0]..marks[last], &requests.states);
    let wanted = (MAX_STATES + STATES_PER_REQUEST * requests.states.len()) as u64;
    let widest = work.budget.room_for(wanted * ROOM_PER_STATE) / ROOM_PER_STATE;

    let mut arcs = Arcs::new(requests.states.len());
    let mut sweep = Sweep::from_states(&problem.quota, cone.shape, cone.tips(&requests.states, marks[last]), work);
    let (mut moves, mut stage) = (Moves::new(&problem.quota, cone.shape), last);
    // At least one placement is undone, and then whole stages, for as long as the cone stays narrow.
    while stage > 0
        && (marks[stage] == marks[last] || marks[stage - 1] == marks[stage] || sweep.live() as u64 <= widest)
    {
        stage -= 1;
        let mut left = marks[stage]..marks[stage + 1];
        while !left.is_empty() {
            left.end = cone.list_moves(left.clone(), &mut moves);
            let states = sweep.take_waiting();
            sweep.advance(states, &moves, &mut arcs, work)?;
        }
    }

    let far_end = sweep.take_waiting();
    let mut states = Vec::from_iter(far_end.iter(cone.shape.words()).map(|(key, _)| cone.state(key)));
    let forks = Forks::new(arcs, &far_end.values, look_up(stage, &states)?, work)?;
    let mut numbers = vec![NONE; states.len()];
    requests.states.clear();
    for request in &mut requests.ways {
        let end = forks.walk(request.state, &mut request.index, &mut chosen[request.cover as usize]);
        if numbers[end] == NONE {
            numbers[end] = requests.states.len() as u32;
            requests.states.push(std::mem::take(&mut states[end]));
        }
        request.state = numbers[end];
    }
    Ok(stage)
}

impl<'a> Cone<'a> {
    fn new(problem: &'a Problem, start: u32, undone: Range<u32>, requested: &[State]) -> Self {
        let touched = undone.flat_map(|placement| &problem.placements[placement]);
        let mut cells = Vec::from_iter(touched.chain(requested.iter().flat_map(|state| &state.covered)).copied());
        cells.sort_unstable();
        cells.dedup();
        Self { problem, start, shape: Shape::standing(&problem.quota, cells.len()), cells }
    }

    fn bit(&self, cell: u32) -> usize {
        self.cells.partition_point(|&other| other < cell)
    }

    /// The complements of the `requested` states, which come after all placements before `end`. Each has its number.
    fn tips(&self, requested: &[State], end: u32) -> States<u32> {
        let counters = self.shape.counters;
        let mut open = vec![0; self.shape.standing];
        for (bit, &cell) in self.cells.iter().enumerate() {
            if !self.problem.is_closed(cell, &(self.start..end)) {
                set_bit(&mut open, bit);
            }
        }
        let (mut tips, mut key) = (States::default(), Vec::new());
        for (state, number) in requested.iter().zip(0..) {
            key.clear();
            key.extend(padded(&state.counters, counters));
            key.extend(&open);
            self.problem.quota.complement(&mut key);
            for bit in state.covered.iter().map(|&cell| self.bit(cell)) {
                key[counters + bit / 64] &= !(1 << (bit % 64));
            }
            tips.entry(&key, || number);
        }
        tips
    }

    /// The state of which `key` is the complement.
    fn state(&self, key: &[u64]) -> State {
        let (counters, uncovered) = key.split_at(self.shape.counters);
        let covered = self.cells.iter().enumerate().filter(|&(bit, _)| !has_bit(uncovered, bit));
        let mut state = State { covered: covered.map(|(_, &cell)| cell).collect(), counters: counters.into() };
        self.problem.quota.complement(&mut state.counters);
        state
    }

    /// Lists the last of `placements` that all share a cell, of which one at most was laid, and returns the first of them.
    fn list_moves(&self, placements: Range<u32>, moves: &mut Moves) -> u32 {
        let problem = self.problem;
        let mut first = placements.end - 1;
        let mut shared = problem.placements[first].to_vec();
        while first > placements.start {
            shared.retain(|cell| problem.placements[first - 1].contains(cell));
            if shared.is_empty() {
                break;
            }
            first -= 1;
        }
        moves.clear();
        moves.push(NONE, &[], []);
        for placement in first..placements.end {
            let cells = &problem.placements[placement];
            moves.push(placement, &problem.tiles[placement], cells.iter().map(|&cell| self.bit(cell)));
            // Before its first placement, a cell cannot be covered.
            let is_first =
                |&&cell: &&u32| problem.covering[cell].iter().find(|&&it| it >= self.start) == Some(&placement);
            cells.iter().filter(is_first).for_each(|&cell| moves.require(self.bit(cell)));
        }
        first
    }
}
