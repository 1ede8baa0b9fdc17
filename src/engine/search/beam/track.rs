//! A problem laid out along a sweep, so that a shape is the same bits wherever it lies.

use crate::plan::Line;
use crate::problem::{Lists, Problem};
use hashbrown::HashMap;
use smallvec::SmallVec;

/// The most positions that a placement may span.
pub const MAX_REACH: u32 = 2047;
/// Blocked cells keep their positions, unless there would be more than this many for each item.
const MAX_SPARSENESS: usize = 8;

/// A shape of a tile, and where it may start.
pub struct Pattern {
    pub offsets: SmallVec<[u32; 8]>,
    /// One of its placements.
    pub placement: u32,
    /// In rising order.
    pub starts: Vec<u32>,
}

/// What a position holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Spot {
    Blocked,
    Needed,
    /// An item with this filler.
    Optional(u32),
}

pub struct Track<'a> {
    pub problem: &'a Problem,
    pub spots: Vec<Spot>,
    pub patterns: Vec<Pattern>,
    /// For each position, the placements that start there, apart from fillers.
    pub starting: Lists,
    /// The pattern of each placement.
    pub pattern_of: Vec<u32>,
    /// The largest offset, and that of the cell in the next line.
    pub reach: u32,
    pub line_length: u32,
    /// The position before which half of the items lie.
    pub middle: u32,
}

impl<'a> Track<'a> {
    /// `None` if placements reach too far, or if a counter counts gaps, which a beam leaves without a move.
    pub fn new(problem: &'a Problem, axes: [usize; 3], backwards: bool) -> Option<Self> {
        if problem.quota.charges(problem.gap) {
            return None;
        }
        let (mut positions, length, line_length) = positions(problem, axes);
        if backwards {
            positions.iter_mut().for_each(|position| *position = length - 1 - *position);
        }
        let mut spots = vec![Spot::Blocked; length as usize];
        positions.iter().for_each(|&position| spots[position as usize] = Spot::Needed);
        let (mut patterns, mut numbers, mut firsts) = (Vec::<Pattern>::new(), HashMap::new(), Vec::new());
        let mut pattern_of = vec![0; problem.placements.len()];
        for (items, placement) in problem.placements.iter().zip(0..) {
            let mut offsets: SmallVec<[u32; 8]> = items.iter().map(|&item| positions[item as usize]).collect();
            offsets.sort_unstable();
            let first = offsets[0];
            if problem.is_gap(placement) {
                spots[first as usize] = Spot::Optional(placement);
                continue;
            }
            offsets.iter_mut().for_each(|offset| *offset -= first);
            let tiles = if problem.quota.is_empty() { &[] } else { &problem.tiles[placement] };
            let number = *numbers.entry((offsets, tiles)).or_insert_with_key(|(offsets, _)| {
                patterns.push(Pattern { offsets: offsets.clone(), placement, starts: Vec::new() });
                patterns.len() - 1
            });
            patterns[number].starts.push(first);
            pattern_of[placement as usize] = number as u32;
            firsts.push((first, placement));
        }
        patterns.iter_mut().for_each(|pattern| pattern.starts.sort_unstable());
        let reach = patterns.iter().flat_map(|pattern| pattern.offsets.last().copied()).max().unwrap_or(0);
        let middle = *positions.select_nth_unstable(problem.items.len() / 2).1;
        let starting = Lists::gather(length as usize, firsts.iter().copied());
        (reach <= MAX_REACH).then_some(Self {
            problem,
            spots,
            patterns,
            starting,
            pattern_of,
            reach,
            line_length: line_length.min(reach),
            middle,
        })
    }

    pub fn length(&self) -> u32 {
        self.spots.len() as u32
    }
}

/// The position of each item, the number of positions, and the length of a line.
fn positions(problem: &Problem, axes: [usize; 3]) -> (Vec<u32>, u32, u32) {
    let along = |axis: usize| problem.items.iter().map(move |item| item.place[axis]);
    let least = axes.map(|axis| along(axis).min().unwrap_or(0));
    let sides = [0, 1, 2].map(|index| (along(axes[index]).max().unwrap_or(0) - least[index]) as usize + 1);
    let (length, line_length) = (sides[0] * sides[1] * sides[2], if sides[2] > 1 { sides[2] } else { sides[1] });
    if length > MAX_SPARSENESS * problem.items.len() || !problem.has_only_cells() {
        return (Line::new(problem, axes, false).ranks, problem.item_count(), line_length as u32);
    }
    let position =
        |place: [i32; 3]| (0..3).fold(0, |at, index| at * sides[index] + (place[axes[index]] - least[index]) as usize);
    (problem.items.iter().map(|item| position(item.place) as u32).collect(), length as u32, line_length as u32)
}
