//! Makes one tile of all the entries that have its shape.

use super::entry::{Copies, Tile};
use hashbrown::HashMap;

/// Where an entry comes from. Limits from one kind of place add up, and a later kind overrides them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// A family whose members depend on the board.
    Fitting,
    Family,
    File,
    /// A family or a file with `:0`.
    Removal,
    /// A name or a drawing of its own.
    Named,
}

/// What a tile of a set was made of.
#[derive(Clone)]
pub struct Provenance {
    pub origin: Origin,
    /// The names of the entries that it took in.
    pub other_names: Vec<String>,
}

#[derive(Clone)]
pub struct Entry {
    pub tile: Tile,
    pub provenance: Provenance,
}

impl Entry {
    pub fn new(tile: Tile, origin: Origin) -> Self {
        Self { tile, provenance: Provenance { origin, other_names: Vec::new() } }
    }

    fn take_in(&mut self, mut other: Self) {
        if other.provenance.origin > self.provenance.origin {
            std::mem::swap(self, &mut other);
        }
        if other.provenance.origin == self.provenance.origin {
            let (a, b) = (self.tile.copies, other.tile.copies);
            let max = a.max.zip(b.max).map(|(a, b)| a.saturating_add(b));
            self.tile.copies = Copies { min: a.min.saturating_add(b.min), max };
        }
        self.provenance.other_names.push(other.tile.name);
        self.provenance.other_names.append(&mut other.provenance.other_names);
    }
}

/// One entry for each shape, in the order in which the shapes first come.
pub fn merge(entries: Vec<Entry>) -> Vec<Entry> {
    let mut by_shape = HashMap::new();
    let positions = Vec::from_iter(entries.iter().map(|entry| {
        let next = by_shape.len();
        *by_shape.entry(&entry.tile.orientations[0]).or_insert(next)
    }));
    drop(by_shape);
    let mut merged = Vec::<Entry>::new();
    for (entry, position) in entries.into_iter().zip(positions) {
        match merged.get_mut(position) {
            Some(known) => known.take_in(entry),
            None => merged.push(entry),
        }
    }
    merged
}
