//! Undoes a whole sweep, stage by stage. Each stage needs the table before it, and those are
//! remade from a few kept ones, by halving: logarithmic memory, and a logarithmic factor in time.

use super::cone;
use super::request::{Requests, State};
use crate::engine::hashed::{Sweeper, Table, padded};
use crate::engine::{Tuning, packed};
use crate::error::{Error, Result};
use crate::number::limbs;
use crate::plan::{Blocks, Gate, Node, Plan, Step};
use crate::problem::Problem;
use crate::work::Work;
use dashu_int::UBig;
use hashbrown::HashMap;
use std::ops::Range;

/// A sweep that can be run again from any stage.
pub trait Replay {
    type Table;

    /// The first placement of the table, which may precede those of the sweep.
    fn start(&self) -> u32;
    /// The first placement of each stage, and the end of the last.
    fn marks(&self) -> &[u32];
    /// How many stages one cone may take in.
    fn span(&self) -> usize;
    fn first_table(&self) -> Result<Self::Table>;
    fn copy(&self, table: &Self::Table) -> Result<Self::Table>;
    fn advance(&self, table: Self::Table, stages: Range<usize>) -> Result<Self::Table>;
    /// The counts of `states` in the table before `stage`.
    fn look_up(&self, table: &Self::Table, stage: usize, states: &[State]) -> Vec<UBig>;
}

/// Moves `requests` from the end of a sweep to its start, and records the placements on the way.
pub fn rewind<R: Replay>(
    replay: &R,
    problem: &Problem,
    mut requests: Requests,
    chosen: &mut [Vec<u32>],
    work: &Work,
) -> Result<Requests> {
    let (marks, mut kept) = (replay.marks(), Vec::new());
    let mut end = marks.len() - 1;
    while end > 0 {
        let first = (end - 1) / replay.span() * replay.span();
        let look_up = |stage: usize, states: &[State]| {
            let table = table_before(replay, first + stage, &mut kept)?;
            Ok(replay.look_up(&table, first + stage, states))
        };
        end = first + cone::undo(problem, replay.start(), &marks[first..=end], &mut requests, chosen, work, look_up)?;
    }
    Ok(requests)
}

/// The table before `stage`. `kept` holds earlier tables, with their stages, in rising order.
fn table_before<R: Replay>(replay: &R, stage: usize, kept: &mut Vec<(usize, R::Table)>) -> Result<R::Table> {
    loop {
        let (before, table) = kept.pop().map_or_else(|| replay.first_table().map(|table| (0, table)), Ok)?;
        if before == stage {
            return Ok(table);
        }
        let halfway = (before + stage).div_ceil(2).next_multiple_of(replay.span()).min(stage);
        match replay.copy(&table).and_then(|copy| replay.advance(copy, before..halfway)) {
            Ok(later) => kept.extend([(before, table), (halfway, later)]),
            // Short of memory, time has to do: forget the earliest table, or keep none at all.
            Err(Error::Memory { .. }) if kept.is_empty() => return replay.advance(table, before..stage),
            Err(Error::Memory { .. }) => {
                kept.remove(0);
                kept.push((before, table));
            }
            Err(error) => return Err(error),
        }
    }
}

pub struct HashedReplay<'a, 't> {
    sweeper: &'t Sweeper<'a>,
    input: Table<'a>,
    stages: Vec<&'t [Step]>,
    marks: Vec<u32>,
    start: u32,
}

impl<'a, 't> HashedReplay<'a, 't> {
    /// A stage ends after this many placements.
    const STAGE: u32 = 4;
    /// A cone takes in about this many.
    const SPAN: usize = 40;

    pub fn new(sweeper: &'t Sweeper<'a>, input: Table<'a>, steps: &'t [Step], start: u32) -> Self {
        // An empty step belongs with the one that closed its cell.
        let mut first = steps[0].placements.start;
        let stages = steps.chunk_by(|_, next| {
            let goes_on = next.placements.is_empty() || next.placements.start - first < Self::STAGE;
            first = if goes_on { first } else { next.placements.start };
            goes_on
        });
        let stages: Vec<_> = stages.collect();
        let marks = stages
            .iter()
            .map(|stage| stage[0].placements.start)
            .chain([steps[steps.len() - 1].placements.end])
            .collect();
        Self { sweeper, input, stages, marks, start }
    }
}

impl<'a> Replay for HashedReplay<'a, '_> {
    type Table = Table<'a>;

    fn start(&self) -> u32 {
        self.start
    }

    fn marks(&self) -> &[u32] {
        &self.marks
    }

    fn span(&self) -> usize {
        let placements = (self.marks[self.stages.len()] - self.marks[0]) as usize;
        (Self::SPAN * self.stages.len()).div_ceil(placements.max(1))
    }

    fn first_table(&self) -> Result<Table<'a>> {
        self.copy(&self.input)
    }

    fn copy(&self, table: &Table<'a>) -> Result<Table<'a>> {
        self.sweeper.copy(table)
    }

    fn advance(&self, table: Table<'a>, stages: Range<usize>) -> Result<Table<'a>> {
        self.sweeper.sweep(table, &self.stages[stages].concat(), self.start, 0.0)
    }

    fn look_up(&self, table: &Table, _: usize, states: &[State]) -> Vec<UBig> {
        let (layout, mut counts) = (&table.layout, vec![UBig::ZERO; states.len()]);
        let wanted: HashMap<_, _> = states.iter().map(|state| state.key(layout, &[])).zip(0..).collect();
        // Retired cells keep their bits until the next pass.
        let live = layout.live_bits();
        for (key, count) in table.rows() {
            let mut key = padded(key, live.len());
            key.iter_mut().zip(&live).for_each(|(key, live)| *key &= live);
            if let Some(&state) = wanted.get(&key) {
                counts[state] = limbs::to_big(count);
            }
        }
        counts
    }
}

pub struct PackedReplay<'a> {
    problem: &'a Problem,
    blocks: Blocks,
    gates: Vec<Gate>,
    span: usize,
    marks: Vec<u32>,
    work: &'a Work<'a>,
}

impl<'a> PackedReplay<'a> {
    /// The gates in a stage.
    const STAGE: usize = 4;

    /// The replay to the one state of `requests`.
    pub fn new(plan: &'a Plan, blocks: &Blocks, node: &Node, requests: &Requests, work: &'a Work<'a>) -> Self {
        // Long spans need fewer tables, but give each request a wider cone.
        let span = if blocks.width > 20 && requests.ways.len() <= 16 { 5 } else { 3 };
        let mut marks = vec![node.placements.start];
        for gates in blocks.gates().chunks(Self::STAGE) {
            marks.push(marks[marks.len() - 1] + gates.iter().map(|gate| gate.placements.count_ones()).sum::<u32>());
        }
        let doors = plan.open_cells(&node.placements);
        let blocks = blocks.without(|cell| doors.contains(&cell) && !requests.states[0].covered.contains(&cell));
        Self { problem: &plan.problem, gates: blocks.gates(), blocks, span, marks, work }
    }
}

impl<'a> Replay for PackedReplay<'a> {
    type Table = packed::Table<'a>;

    fn start(&self) -> u32 {
        self.marks[0]
    }

    fn marks(&self) -> &[u32] {
        &self.marks
    }

    fn span(&self) -> usize {
        self.span
    }

    fn first_table(&self) -> Result<Self::Table> {
        packed::Table::new(&self.blocks, None, Tuning::default(), self.work)
    }

    fn copy(&self, table: &Self::Table) -> Result<Self::Table> {
        table.try_clone()
    }

    fn advance(&self, mut table: Self::Table, stages: Range<usize>) -> Result<Self::Table> {
        table.advance(&self.gates[stages.start * Self::STAGE..stages.end * Self::STAGE], 0.0)?;
        Ok(table)
    }

    fn look_up(&self, table: &Self::Table, stage: usize, states: &[State]) -> Vec<UBig> {
        let laid = self.marks[0]..self.marks[stage];
        let is_covered = |state: &State, position: usize| {
            let cell = self.blocks.cells[position];
            self.blocks.is_free(position)
                && (self.problem.is_closed(cell, &laid) || state.covered.binary_search(&cell).is_ok())
        };
        states.iter().map(|state| table.entry(0, |position| is_covered(state, position))).collect()
    }
}
