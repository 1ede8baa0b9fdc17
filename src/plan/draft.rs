//! Turns an order of placements and joins into a plan, by finding its steps.

use super::{Blocks, Kind, Node, Plan, Step, estimate};
use crate::problem::{NONE, Problem};
use std::ops::Range;

/// How far a step may reach ahead in the order for placements that share its pivot.
const REACH: u32 = 12;

/// A plan being written, in postfix order.
#[derive(Default)]
pub struct Draft {
    order: Vec<u32>,
    nodes: Vec<Node>,
    /// The places in the order that no step reaches across.
    breaks: Vec<u32>,
}

impl Draft {
    pub fn start(&mut self) {
        self.push(Kind::Start, self.nodes.len());
    }

    /// Adds placements to the sweep of the top table.
    pub fn lay(&mut self, placements: impl IntoIterator<Item = u32>) {
        self.order.extend(placements);
        let top = self.nodes.last_mut().expect("a table was started");
        if let Kind::Sweep(_) = top.kind {
            top.placements.end = self.order.len() as u32;
        } else {
            let first = top.first;
            self.push(Kind::Sweep(0..0), first);
        }
    }

    /// Keeps the placements so far out of the steps of later ones.
    pub fn end_step(&mut self) {
        self.breaks.push(self.order.len() as u32);
    }

    pub fn join(&mut self) {
        let right = &self.nodes[self.nodes.len() - 1];
        self.push(Kind::Join, self.nodes[right.first - 1].first);
    }

    /// Ends the plan with the `middle` placements and the `image` of all before them.
    pub fn fold(&mut self, middle: impl Iterator<Item = u32>, image: impl Iterator<Item = u32>) {
        self.order.extend(middle.chain(image));
        self.push(Kind::Fold(0..0), 0);
    }

    /// Pushes a packed area, whose `placements` are in the order of its gates.
    pub fn packed(&mut self, blocks: Blocks, placements: &[u32]) {
        self.start();
        self.order.extend(placements);
        let node = self.nodes.last_mut().expect("just pushed");
        (node.kind, node.placements.end) = (Kind::Packed(blocks.into()), self.order.len() as u32);
    }

    fn push(&mut self, kind: Kind, first: usize) {
        let end = self.order.len() as u32;
        let start = self.nodes.get(first).map_or(end, |node| node.placements.start);
        self.nodes.push(Node { kind, placements: start..end, first, cost: 0.0 });
    }

    pub fn finish(self, problem: &Problem) -> Plan {
        let Self { order, mut nodes, breaks } = self;
        let mut positions = vec![NONE; order.len()];
        order.iter().zip(0..).for_each(|(&placement, position)| positions[placement as usize] = position);
        let mut grouper = Grouper {
            problem,
            breaks,
            positions,
            taken: vec![false; order.len()],
            grouped: Vec::new(),
            steps: Vec::new(),
        };
        for node in &mut nodes {
            let done = grouper.grouped.len() as u32;
            let Range { start, end } = node.placements;
            match &mut node.kind {
                Kind::Sweep(steps) => *steps = grouper.group(&order, start, done..end),
                Kind::Fold(steps) => *steps = grouper.group(&order, start, done..end - done),
                _ => {}
            }
            grouper.grouped.extend(&order[grouper.grouped.len()..end as usize]);
        }
        let problem = problem.select(grouper.grouped);
        let mut steps = Vec::with_capacity(problem.item_count() as usize);
        for node in &mut nodes {
            if let Kind::Sweep(range) | Kind::Fold(range) = &mut node.kind {
                let first = steps.len();
                for step in &grouper.steps[range.clone()] {
                    push_with_retirements(&mut steps, step, &problem, node.placements.start);
                }
                *range = first..steps.len();
            }
        }
        let mut plan = Plan { problem, nodes, steps, estimate: Default::default(), meets: true };
        estimate::annotate(&mut plan);
        plan
    }
}

/// Gathers neighbouring placements of an order into steps.
struct Grouper<'a> {
    problem: &'a Problem,
    /// Where each placement stands in the drafted order.
    positions: Vec<u32>,
    breaks: Vec<u32>,
    taken: Vec<bool>,
    grouped: Vec<u32>,
    steps: Vec<Step>,
}

impl Grouper<'_> {
    /// Groups `order[run]`, for a table whose placements begin at `start`.
    fn group(&mut self, order: &[u32], start: u32, run: Range<u32>) -> Range<usize> {
        let first_step = self.steps.len();
        for position in run.clone() {
            let placement = order[position as usize];
            if self.taken[placement as usize] {
                continue;
            }
            let next_break = self.breaks.get(self.breaks.partition_point(|&at| at <= position));
            let end = next_break.map_or(run.end, |&at| at.min(run.end));
            let reach = |cell: u32| position..end.min(position + REACH.max(self.problem.covering[cell].len() as u32));
            // Best is a pivot that retires, and soon; failing that, one shared by many placements.
            let merit = |&cell: &u32| {
                let (reach, mut retires, mut last, mut shared) = (reach(cell), true, 0, 0);
                for &other in &self.problem.covering[cell] {
                    let at = self.positions[other as usize];
                    retires &= (start..reach.end).contains(&at);
                    last = last.max(at);
                    shared += u32::from(reach.contains(&at) && !self.taken[other as usize]);
                }
                if retires { u32::MAX - last } else { shared }
            };
            let pivot =
                self.problem.placements[placement].iter().copied().rev().max_by_key(merit).expect("tiles have cells");
            let (reach, first) = (reach(pivot), self.grouped.len() as u32);
            for &other in &self.problem.covering[pivot] {
                if reach.contains(&self.positions[other as usize])
                    && !std::mem::replace(&mut self.taken[other as usize], true)
                {
                    self.grouped.push(other);
                }
            }
            self.steps.push(Step { pivot, placements: first..self.grouped.len() as u32, retires: false });
        }
        first_step..self.steps.len()
    }
}

/// Pushes `step`, and an empty step for each other cell that it closes.
fn push_with_retirements(steps: &mut Vec<Step>, step: &Step, problem: &Problem, start: u32) {
    let laid = start..step.placements.end;
    steps.push(Step { retires: problem.is_closed(step.pivot, &laid), ..step.clone() });
    for placement in step.placements.clone() {
        for &cell in &problem.placements[placement] {
            if cell != step.pivot && problem.covering[cell].last() == Some(&placement) && problem.is_closed(cell, &laid)
            {
                steps.push(Step { pivot: cell, placements: laid.end..laid.end, retires: true });
            }
        }
    }
}
