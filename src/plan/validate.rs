//! Checks a plan against the rules that make its count right.

use super::{Kind, Plan};
use crate::problem::Problem;
use std::collections::BTreeSet;

fn sorted_placements(problem: &Problem) -> Vec<(&[u32], &[u32])> {
    let mut placements: Vec<_> = problem.placements.iter().zip(problem.tiles.iter()).collect();
    placements.sort();
    placements
}

impl Plan {
    /// Panics unless every placement of `problem` is laid exactly once, by a step whose pivot it
    /// covers, and every cell is retired once, just when its last placement has been laid.
    pub fn validate(&self, problem: &Problem) {
        assert_eq!(sorted_placements(&self.problem), sorted_placements(problem));
        let problem = &self.problem;
        let cells_of = |placement| problem.placements[placement].iter().copied();
        let (mut stack, mut next, mut retired) = (Vec::<(u32, BTreeSet<u32>)>::new(), 0, BTreeSet::new());
        for node in &self.nodes {
            let (start, mut open) = match node.kind {
                Kind::Start | Kind::Packed(_) => (next, BTreeSet::new()),
                _ => stack.pop().expect("a node has its inputs"),
            };
            if let Kind::Sweep(steps) | Kind::Fold(steps) = &node.kind {
                for step in &self.steps[steps.clone()] {
                    assert_eq!(step.placements.start, next);
                    next = step.placements.end;
                    assert!(
                        step.placements.clone().all(|placement| cells_of(placement).any(|cell| cell == step.pivot))
                    );
                    open.extend(step.placements.clone().flat_map(cells_of));
                    assert_eq!(step.retires, problem.covering[step.pivot].iter().all(|it| (start..next).contains(it)));
                    assert!(!step.retires || (open.remove(&step.pivot) && retired.insert(step.pivot)));
                }
            }
            if let Kind::Fold(_) = node.kind {
                let last = problem.item_count() - 1;
                let image = |placement| BTreeSet::from_iter(cells_of(placement).map(|cell| last - cell));
                let half = BTreeSet::from_iter((0..node.placements.end - next).map(image));
                assert_eq!(half, (next..node.placements.end).map(|placement| cells_of(placement).collect()).collect());
            }
            let mut start = start;
            if let Kind::Join = node.kind {
                let (left_start, left) = stack.pop().expect("a join has two inputs");
                start = left_start;
                open.extend(left);
            }
            if let Kind::Join | Kind::Fold(_) | Kind::Packed(_) = node.kind {
                open.extend((next..node.placements.end).flat_map(cells_of));
                next = node.placements.end;
                open.retain(|&cell| !problem.is_closed(cell, &(start..next)) || !retired.insert(cell));
            }
            assert_eq!(node.placements, start..next);
            assert_eq!(Vec::from_iter(open.iter().copied()), self.open_cells(&node.placements));
            stack.push((start, open));
        }
        assert_eq!((stack.len(), next, retired.len() as u32), (1, problem.placement_count(), problem.item_count()));
    }
}
