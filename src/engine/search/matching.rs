//! Tiles of two cells, as a largest matching in a bipartite graph.

use crate::error::Result;
use crate::problem::{NONE, Problem};
use crate::work::Work;

pub struct Matching<'a> {
    problem: &'a Problem,
    is_left: Vec<bool>,
    /// The placement over each item, or `NONE`.
    owners: Vec<u32>,
}

impl<'a> Matching<'a> {
    /// A largest matching, with fillers left aside. `None` if a tile is limited or has not two cells,
    /// or the cells do not fall into two sides.
    pub fn largest(problem: &'a Problem, work: &Work) -> Result<Option<Self>> {
        let is_pair = |placement: u32| problem.placements[placement].len() == 2 || problem.is_gap(placement);
        if !problem.quota.is_empty() || !problem.has_only_cells() || !(0..problem.placement_count()).all(is_pair) {
            return Ok(None);
        }
        let mut matching = Self { problem, is_left: Vec::new(), owners: vec![NONE; problem.items.len()] };
        let Some(sides) = matching.sides() else { return Ok(None) };
        matching.is_left = sides;
        for item in 0..problem.item_count() {
            let free = matching.edges(item).find(|&(_, other)| matching.is_free(item) && matching.is_free(other));
            if let Some((placement, other)) = free {
                (matching.owners[item as usize], matching.owners[other as usize]) = (placement, placement);
            }
        }
        while matching.augment() {
            work.advance(0.0)?;
        }
        Ok(Some(matching))
    }

    /// The placements over `item`, each with its other item.
    fn edges(&self, item: u32) -> impl Iterator<Item = (u32, u32)> + use<'a> {
        let problem = self.problem;
        let edge = move |&placement: &u32| {
            if let [a, b] = problem.placements[placement] { Some((placement, a ^ b ^ item)) } else { None }
        };
        problem.covering[item].iter().filter_map(edge)
    }

    fn is_free(&self, item: u32) -> bool {
        self.owners[item as usize] == NONE
    }

    fn partner(&self, item: u32) -> u32 {
        self.problem.placements[self.owners[item as usize]].iter().fold(item, |other, it| other ^ it)
    }

    fn sides(&self) -> Option<Vec<bool>> {
        let (mut sides, mut stack) = (vec![None; self.owners.len()], Vec::new());
        for seed in 0..self.problem.item_count() {
            stack.extend(sides[seed as usize].is_none().then_some((seed, true)));
            while let Some((item, side)) = stack.pop() {
                match sides[item as usize].replace(side) {
                    None => stack.extend(self.edges(item).map(|(_, other)| (other, !side))),
                    Some(known) if known != side => return None,
                    Some(_) => {}
                }
            }
        }
        sides.into_iter().collect()
    }

    /// Grows a forest of alternating paths from all free left items, and flips one path in each tree
    /// that reaches a free right item. Tells whether any did.
    fn augment(&mut self) -> bool {
        let roots = (0..self.problem.item_count()).filter(|&item| self.is_left[item as usize] && self.is_free(item));
        let mut queue = std::collections::VecDeque::from_iter(roots.map(|root| (root, root)));
        // For each right item reached, the placement by which it was.
        let (mut arrivals, mut has_grown) = (vec![NONE; self.owners.len()], false);
        while let Some((left, root)) = queue.pop_front() {
            for (placement, right) in self.edges(left) {
                if !self.is_free(root) || arrivals[right as usize] != NONE {
                    continue;
                }
                arrivals[right as usize] = placement;
                if !self.is_free(right) {
                    queue.push_back((self.partner(right), root));
                    continue;
                }
                let mut end = Some(right);
                while let Some(right) = end {
                    self.owners[right as usize] = arrivals[right as usize];
                    let left = self.partner(right);
                    end = (left != root).then(|| self.partner(left));
                    self.owners[left as usize] = arrivals[right as usize];
                }
                has_grown = true;
            }
        }
        has_grown
    }

    pub fn placements(&self) -> Vec<u32> {
        let lefts = self.owners.iter().zip(&self.is_left).filter(|&(&owner, &is_left)| is_left && owner != NONE);
        lefts.map(|(&owner, _)| owner).collect()
    }

    /// If an item is left over: some items with too few neighbours, and those neighbours.
    pub fn shortage(&self) -> Option<[Vec<u32>; 2]> {
        let mut items = vec![(0..self.problem.item_count()).find(|&item| self.is_free(item))?];
        let (mut neighbours, mut is_met, mut next) = (Vec::new(), vec![false; self.owners.len()], 0);
        while let Some(&item) = items.get(next) {
            for (_, other) in
                self.edges(item).filter(|&(_, other)| !std::mem::replace(&mut is_met[other as usize], true))
            {
                neighbours.push(other);
                items.push(self.partner(other));
            }
            next += 1;
        }
        Some([items, neighbours])
    }
}
