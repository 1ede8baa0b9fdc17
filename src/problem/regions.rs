//! Splits a problem into parts that no placement links.

use super::{Lists, NONE, Problem, Pruning};
use crate::error::Result;
use crate::work::Work;
use num_integer::Integer;

/// The independent parts of a pruned problem. Its count is the product of theirs.
pub struct Regions<'a> {
    problem: &'a Problem,
    /// The cells and the live placements of each region, in rising order.
    cells: Lists,
    placements: Lists,
    /// Each cell's number within its region.
    numbers: Vec<u32>,
}

/// A region around `item`, whose `area` is no multiple of the `unit` that divides all its placements.
pub struct Pocket {
    pub item: u32,
    pub area: usize,
    pub unit: usize,
}

impl Problem {
    /// Prunes the problem and splits it; `None` if that shows it to have no cover.
    pub fn split(&self, pruning: Pruning, work: &Work) -> Result<Option<Regions<'_>>> {
        let alive = self.prune(pruning, work)?.filter(|alive| self.has_needed_tiles(alive));
        Ok(alive.and_then(|alive| self.regions(&alive).ok()))
    }

    /// Whether each tile that must be laid has a placement that is `alive`.
    pub fn has_needed_tiles(&self, alive: &[bool]) -> bool {
        let laid = self.tiles.iter().zip(alive).filter(|&(_, &is_alive)| is_alive).map(|(tiles, _)| tiles);
        self.quota.can_be_met_by(laid)
    }

    /// The regions under the placements that are `alive`, or one whose area rules out
    /// a cover. Copy limits tie the whole board together, so with them it is one region.
    pub fn regions(&self, alive: &[bool]) -> Result<Regions<'_>, Pocket> {
        let mut labels = vec![NONE; self.items.len()];
        let (mut count, mut stack, mut is_unvisited) = (0, Vec::new(), alive.to_vec());
        for seed in 0..self.item_count() {
            if labels[seed as usize] != NONE {
                continue;
            }
            let label = if self.quota.is_empty() { count } else { 0 };
            let (mut area, mut unit) = (0usize, 0);
            labels[seed as usize] = label;
            stack.push(seed);
            while let Some(cell) = stack.pop() {
                area += 1;
                for &placement in &self.covering[cell] {
                    if !std::mem::take(&mut is_unvisited[placement as usize]) {
                        continue;
                    }
                    let cells = &self.placements[placement];
                    if unit != cells.len() {
                        unit = unit.gcd(&cells.len());
                    }
                    stack.extend(
                        cells.iter().filter(|&&next| std::mem::replace(&mut labels[next as usize], label) == NONE),
                    );
                }
            }
            if !area.is_multiple_of(unit) {
                return Err(Pocket { item: seed, area, unit });
            }
            count = label + 1;
        }
        let cells = Lists::gather(count as usize, labels.iter().copied().zip(0..));
        let live = (0..self.placement_count()).filter(|&placement| alive[placement as usize]);
        let placements = Lists::gather(count as usize, live.map(|it| (labels[self.placements[it][0] as usize], it)));
        for region in cells.iter() {
            region.iter().zip(0..).for_each(|(&cell, number)| labels[cell as usize] = number);
        }
        Ok(Regions { problem: self, cells, placements, numbers: labels })
    }
}

impl Regions<'_> {
    /// Whether a region is a single forced placement, which needs no counting.
    fn is_forced(&self, region: u32) -> bool {
        self.placements[region].len() == 1 && self.problem.quota.is_empty()
    }

    /// The regions that leave a choice.
    pub fn unforced(&self) -> Vec<u32> {
        (0..self.cells.len() as u32).filter(|&region| !self.is_forced(region)).collect()
    }

    /// The ids of the placements that are regions to themselves.
    pub fn forced_ids(&self) -> Vec<u32> {
        let forced = (0..self.cells.len() as u32).filter(|&region| self.is_forced(region));
        forced.map(|region| self.problem.ids[self.placements[region][0] as usize]).collect()
    }

    pub fn extract(&self, region: u32) -> Problem {
        let items = self.cells[region].iter().map(|&item| self.problem.items[item as usize]).collect();
        self.problem.renumbered(items, self.placements[region].iter().copied(), |item| self.numbers[item as usize])
    }
}
