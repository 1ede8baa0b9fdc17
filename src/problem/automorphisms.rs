//! Finds the symmetries of a problem that has no geometry.
//!
//! ```text
//! count, for each two items, the placements that have both
//! map the items one by one, in each way that keeps all those numbers
//! keep the mappings that take each placement to a placement
//! ```

use super::{NONE, Permutation, Problem};
use crate::error::Result;
use crate::work::Lease;
use hashbrown::HashMap;

/// The search gives up past so many items, tries of an image, or mappings.
const MOST_ITEMS: usize = 256;
const MOST_TRIES: usize = 2_000_000;
const MOST_MAPPINGS: usize = 64;

struct Search {
    /// For each two items, the placements that have both.
    shared: Vec<Vec<u32>>,
    /// The image of each item so far, or `NONE`.
    images: Vec<u32>,
    tries: usize,
    mappings: Vec<Vec<u32>>,
}

impl Problem {
    /// All symmetries that move only the first `movable` items, or none if there are too many to list.
    /// Some of them would be of no use, since their orbits must be those of a group.
    pub fn automorphisms(&self, movable: u32, lease: &Lease) -> Result<Vec<Permutation>> {
        let size = self.items.len();
        let by_items: HashMap<&[u32], u32> = self.placements.iter().zip(0..).collect();
        if size > MOST_ITEMS || by_items.len() < self.placements.len() {
            return Ok(Vec::new());
        }
        let mut shared = vec![vec![0; size]; size];
        for items in self.placements.iter() {
            for &item in items {
                items.iter().for_each(|&other| shared[item as usize][other as usize] += 1);
            }
        }
        let images = Vec::from_iter((0..size as u32).map(|item| if item < movable { NONE } else { item }));
        let mut search = Search { shared, images, tries: 0, mappings: Vec::new() };
        if search.extend(movable as usize).is_none() {
            return Ok(Vec::new());
        }
        lease.grow_by((4 * search.mappings.len() * self.placements.len()) as u64)?;
        let permutation = |items: Vec<u32>| {
            let image = |placement: &[u32]| {
                let mut image = Vec::from_iter(placement.iter().map(|&item| items[item as usize]));
                image.sort_unstable();
                by_items.get(&image[..]).copied()
            };
            let placements = self.placements.iter().map(image).collect::<Option<_>>()?;
            Some(Permutation { items, placements })
        };
        Ok(search.mappings.into_iter().filter_map(permutation).collect())
    }
}

impl Search {
    /// Maps the first `left` items in every way; `None` if it gives up.
    fn extend(&mut self, left: usize) -> Option<()> {
        let Some(item) = left.checked_sub(1) else {
            self.mappings.push(self.images.clone());
            return (self.mappings.len() <= MOST_MAPPINGS).then_some(());
        };
        for image in 0..self.images.len() {
            self.tries += 1;
            if self.tries > MOST_TRIES {
                return None;
            }
            let keeps = |other: usize| {
                let other_image = self.images[other] as usize;
                other_image != image && self.shared[item][other] == self.shared[image][other_image]
            };
            if (left..self.images.len()).all(keeps) {
                self.images[item] = image as u32;
                self.extend(item)?;
            }
        }
        Some(())
    }
}
