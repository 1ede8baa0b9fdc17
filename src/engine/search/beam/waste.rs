//! How much a state may have wasted, and how little any can have. A packing's proof rests on both.

use super::Track;

#[derive(Clone, Copy)]
pub struct Allowance<'a> {
    /// The most waste in all.
    pub total: u32,
    /// The most before the middle of the track.
    pub early: u32,
    /// The [`Beam::least_waste`](super::Beam::least_waste) of a sweep from the other end, or nothing.
    pub unavoidable_at_end: &'a [u32],
}

impl Allowance<'_> {
    pub fn of(total: u32) -> Self {
        Self { total, early: total, unavoidable_at_end: &[] }
    }

    /// The most waste of a state at `position`; `None` if the far end alone wastes too much.
    pub(super) fn at(&self, position: u32, track: &Track) -> Option<u32> {
        // This sweep sees one reach ahead, and the other one's bounds take in one reach too.
        let cells_at_end = track.length().checked_sub(position + 2 * (track.reach + 1));
        let bound = |cells: u32| self.unavoidable_at_end.get(cells as usize).or(self.unavoidable_at_end.last());
        let most = self.total.checked_sub(cells_at_end.and_then(bound).copied().unwrap_or(0))?;
        Some(if self.is_early(position, track) { most.min(self.early) } else { most })
    }

    /// How many cells from `position` on may be charged as gaps. Those past the middle are no early waste.
    pub(super) fn horizon(&self, position: u32, track: &Track) -> u32 {
        let reach = track.reach + 1;
        if self.is_early(position, track) { reach.min(track.middle - position) } else { reach }
    }

    fn is_early(&self, position: u32, track: &Track) -> bool {
        position < track.middle && self.early < self.total
    }
}

/// Bounds below the waste up to each position. Any packing either passes through a state that the
/// sweep saw arrive, or through one that it dropped.
pub struct Bounds {
    /// The least waste of the states that have arrived at each position.
    arrived: Vec<u32>,
    /// The least waste of any state that was dropped so far.
    dropped: u32,
    least: Vec<u32>,
}

impl Bounds {
    pub fn new(positions: u32) -> Self {
        let mut arrived = vec![u32::MAX; positions as usize + 1];
        arrived[0] = 0;
        Self { arrived, dropped: u32::MAX, least: Vec::new() }
    }

    #[inline(always)]
    pub fn note_arrival(&mut self, position: u32, waste: u32) {
        let least = &mut self.arrived[position as usize];
        *least = waste.min(*least);
    }

    pub fn note_dropped(&mut self, waste: u32) {
        self.dropped = self.dropped.min(waste);
    }

    /// Fixes the bound for `position`, from which on states that waste more than is `allowed` are dropped.
    pub fn enter(&mut self, position: u32, reach: u32, allowed: u32) {
        let waiting = self.arrived[position as usize..].iter().take(reach as usize + 2);
        self.least.push(waiting.fold(self.dropped, |least, &waste| least.min(waste)));
        self.note_dropped(allowed + 1);
    }

    pub fn into_least(self) -> Vec<u32> {
        self.least
    }
}
