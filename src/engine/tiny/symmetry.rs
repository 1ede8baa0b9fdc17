//! Counts the covers of a tiny board up to symmetry, by Burnside's lemma.

use super::{BLOCKED, MAX_CELLS, Stamps, Tiny, TooHard, ones};
use crate::grid::{Motion, minus};

/// The bit to which each bit goes.
type Images = [u8; MAX_CELLS];

impl Tiny {
    /// `all` is the number of all covers.
    pub fn distinct(&self, all: u64, stamps: &Stamps) -> Result<u64, TooHard> {
        let (mut fixed, mut symmetries) = (u128::from(all), 1);
        for images in stamps.motions.iter().filter_map(|&motion| self.images(motion)) {
            fixed += u128::from(self.count_with(|cells| orbit(cells, &images))?);
            symmetries += 1;
        }
        Ok((fixed / symmetries) as u64)
    }

    /// What a motion does to the cells, if it keeps the board.
    fn images(&self, motion: Motion) -> Option<Images> {
        let (top, left) = (self.bounds.top as i32, self.bounds.left as i32);
        let far_corner = [0, self.bounds.height as i32 - 1, self.bounds.width as i32 - 1];
        let moved_corner = motion.apply(far_corner);
        if moved_corner.map(i32::abs) != far_corner {
            return None;
        }
        let origin = moved_corner.map(|coordinate| coordinate.min(0));
        let mut images = [BLOCKED; MAX_CELLS];
        for (image, &(row, column)) in images.iter_mut().zip(&self.cells) {
            let [_, row, column] = minus(motion.apply([0, row as i32 - top, column as i32 - left]), origin);
            *image = Some(self.bits[row as usize * self.stride + column as usize]).filter(|&bit| bit != BLOCKED)?;
        }
        Some(images)
    }
}

/// The cells of a placement and of all its images; `None` if those overlap.
fn orbit(cells: u64, images: &Images) -> Option<u64> {
    let (mut all, mut last) = (cells, cells);
    loop {
        last = ones(last).fold(0, |image, bit| image | 1 << images[bit]);
        if last == cells {
            return Some(all);
        } else if last & all != 0 {
            return None;
        }
        all |= last;
    }
}
