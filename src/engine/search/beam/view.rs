//! The track, as it looks from one position.

use super::track::{Spot, Track};
use super::window::Window;
use crate::sweep::Moves;

pub struct View<'t, W> {
    pub track: &'t Track<'t>,
    position: u32,
    pub needed: W,
    optional: W,
    pub blocked: W,
    /// One for each pattern of the track.
    cursors: Vec<Cursor<W>>,
    /// The patterns that start within the window.
    near: Vec<NearPattern<'t, W>>,
}

struct Cursor<W> {
    cells: W,
    /// Where the pattern starts within the window.
    starts: W,
    /// How many of its starts have come into the window.
    seen: usize,
}

struct NearPattern<'t, W> {
    offsets: &'t [u32],
    starts: W,
    tiles: &'t [u32],
}

impl<'t, W: Window> View<'t, W> {
    pub fn new(track: &'t Track<'t>) -> Self {
        let cursor = |offsets: &[u32]| Cursor { cells: W::of(offsets.iter().copied()), starts: W::ZERO, seen: 0 };
        let cursors = track.patterns.iter().map(|pattern| cursor(&pattern.offsets)).collect();
        Self { track, position: 0, needed: W::ZERO, optional: W::ZERO, blocked: W::ZERO, cursors, near: Vec::new() }
    }

    pub fn items(&self) -> W {
        self.needed | self.optional
    }

    /// `position` is 0, or the one after the last.
    pub fn move_to(&mut self, position: u32) {
        let (track, end) = (self.track, position + W::BITS);
        let bit = |at: u32| W::low(1) << (at - position);
        self.position = position;
        for window in [&mut self.needed, &mut self.optional, &mut self.blocked] {
            *window = *window >> 1;
        }
        let first_new = if position == 0 { 0 } else { end - 1 };
        for at in first_new..end.min(track.length()) {
            let window = match track.spots[at as usize] {
                Spot::Needed => &mut self.needed,
                Spot::Optional(_) => &mut self.optional,
                Spot::Blocked => &mut self.blocked,
            };
            *window = *window | bit(at);
        }
        self.near.clear();
        for (pattern, cursor) in track.patterns.iter().zip(&mut self.cursors) {
            cursor.starts = cursor.starts >> 1;
            while let Some(&start) = pattern.starts.get(cursor.seen).filter(|&&start| start < end) {
                cursor.starts = cursor.starts | bit(start);
                cursor.seen += 1;
            }
            if cursor.starts != W::ZERO {
                let tiles = &track.problem.tiles[pattern.placement];
                self.near.push(NearPattern { offsets: &pattern.offsets, starts: cursor.starts, tiles });
            }
        }
    }

    /// The gap here, if there may be one, and the placements that start here.
    pub fn list_moves(&self, moves: &mut Moves) {
        let track = self.track;
        moves.clear();
        if let Spot::Optional(filler) = track.spots[self.position as usize] {
            moves.push(filler, &[], [0]);
        }
        for &placement in &track.starting[self.position] {
            let cells = self.cursors[track.pattern_of[placement as usize] as usize].cells;
            moves.push_with(placement, &track.problem.tiles[placement], |window| cells.store(window));
        }
    }

    /// The cells among `watched` that no placement can cover once `taken` are. `is_left` tells whether
    /// the copies for some tiles are.
    #[inline(always)]
    pub fn dead_cells(&self, taken: W, watched: W, mut is_left: impl FnMut(&[u32]) -> bool) -> W {
        let mut dead = watched & !taken;
        for &NearPattern { offsets, starts, tiles } in &self.near {
            let fitting = offsets.iter().fold(starts, |fitting, &offset| fitting & !(taken >> offset));
            if is_left(tiles) {
                dead = offsets.iter().fold(dead, |dead, &offset| dead & !(fitting << offset));
                if dead == W::ZERO {
                    break;
                }
            }
        }
        dead
    }
}
