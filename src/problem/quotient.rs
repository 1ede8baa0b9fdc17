//! Symmetries of a problem, and the problem whose covers are those that one leaves unchanged.

use super::{Lists, NONE, Problem};

/// Where a symmetry takes each item and each placement.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Permutation {
    pub items: Vec<u32>,
    pub placements: Vec<u32>,
}

impl Problem {
    /// The symmetry that numbers the items backwards, if that is one: on a board, the half turn.
    pub fn reversal(&self) -> Option<Permutation> {
        let items = Vec::from_iter((0..self.item_count()).rev());
        let mut is_taken = vec![false; self.placements.len()];
        let by_first_item = Lists::gather(items.len(), self.placements.iter().map(|items| items[0]).zip(0..));
        let image = |placement: u32| {
            let moved = self.placements[placement].iter().rev().map(|&item| items[item as usize]);
            let is_image = |&&other: &&u32| {
                !is_taken[other as usize]
                    && self.placements[other].iter().copied().eq(moved.clone())
                    && (self.quota.is_empty() || self.tiles[other] == self.tiles[placement])
            };
            let &image = by_first_item[moved.clone().next()?].iter().find(is_image)?;
            is_taken[image as usize] = true;
            Some(image)
        };
        let placements = (0..self.placement_count()).map(image).collect::<Option<_>>()?;
        Some(Permutation { items, placements })
    }

    /// Its items are the orbits of items, and its placements are the orbits of placements that do
    /// not overlap themselves.
    pub fn quotient(&self, symmetry: &Permutation) -> Self {
        let (mut items, mut orbits) = (Vec::new(), vec![NONE; self.items.len()]);
        for item in 0..self.item_count() {
            if orbits[item as usize] == NONE {
                orbit(item, &symmetry.items).for_each(|member| orbits[member as usize] = items.len() as u32);
                items.push(self.items[item as usize]);
            }
        }
        let (mut placements, mut tiles, mut ids) = (Lists::default(), Lists::default(), Vec::new());
        let mut is_in_earlier_orbit = vec![false; self.placements.len()];
        for placement in 0..self.placement_count() {
            if is_in_earlier_orbit[placement as usize] {
                continue;
            }
            let members = orbit(placement, &symmetry.placements);
            members.clone().for_each(|member| is_in_earlier_orbit[member as usize] = true);
            let mut covered: Vec<_> = members.clone().flat_map(|member| &self.placements[member]).copied().collect();
            covered.sort_unstable();
            let laid: Vec<_> = members.flat_map(|member| &self.tiles[member]).copied().collect();
            let overlaps = covered.windows(2).any(|pair| pair[0] == pair[1]);
            if !overlaps && self.quota.charge(&laid, &mut self.quota.start()) {
                covered.iter_mut().for_each(|item| *item = orbits[*item as usize]);
                covered.sort_unstable();
                covered.dedup();
                placements.push(covered);
                tiles.push(laid);
                ids.push(self.ids[placement as usize]);
            }
        }
        self.derive(items, ids, placements, tiles)
    }
}

fn orbit(start: u32, images: &[u32]) -> impl Iterator<Item = u32> + Clone {
    std::iter::successors(Some(start), move |&member| Some(images[member as usize]).filter(|&next| next != start))
}
