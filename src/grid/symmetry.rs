//! A turn or a flip, and then a shift.

use super::{Extent, Motion, Point, Wrap, plus};

/// Some points, by whose images a symmetry is known.
pub type Probe = [Point; 4];

#[derive(Clone, Copy)]
pub struct Symmetry {
    pub motion: Motion,
    pub shift: Point,
}

impl Symmetry {
    /// Points that no two symmetries move alike.
    pub const PROBE: Probe = [[0, 0, 0], [0, 0, 2], [0, 2, 0], [1, 0, 0]];

    pub fn apply(self, point: Point) -> Point {
        plus(self.motion.apply(point), self.shift)
    }

    /// The image of a probe, in the copy of it that starts on a board of this `extent`.
    pub fn moved_probe(self, probe: Probe, wrap: Wrap, extent: Extent) -> Probe {
        let mut image = probe.map(|point| self.apply(point));
        wrap.bring_home(&mut image, extent);
        image
    }
}
