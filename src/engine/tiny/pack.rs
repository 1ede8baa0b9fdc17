//! Packs a tiny board: region by region, with ever more waste allowed, so the first packing found is a best one.

use super::covers::Memo;
use super::{Stamps, Tiny, TooHard};

impl Tiny {
    /// Adds the placements of a packing with the most tiles to `chosen`.
    pub fn best_packing(&self, stamps: &Stamps, chosen: &mut Vec<u32>) -> Result<(), TooHard> {
        let (memo, unit) = (&mut *self.memo.borrow_mut(), stamps.least_area);
        memo.clear();
        for region in self.regions() {
            let mut waste = region.count_ones() % unit;
            while !self.pack(region, waste, unit, memo, chosen)? {
                waste += unit;
            }
        }
        Ok(())
    }

    /// Whether `open` can be packed with at most so much `waste`: cells beyond `unit` for each tile.
    /// The memo has the most waste that has proved too little.
    fn pack(&self, open: u64, waste: u32, unit: u32, memo: &mut Memo, chosen: &mut Vec<u32>) -> Result<bool, TooHard> {
        if open.count_ones() <= waste {
            return Ok(true);
        } else if memo.get(open).is_some_and(|too_little| too_little >= waste.into()) {
            return Ok(false);
        }
        for next in self.moves_in(open) {
            if let Some(left) = waste.checked_sub(next.cells.count_ones() - unit)
                && self.pack(open ^ next.cells, left, unit, memo, chosen)?
            {
                chosen.push(next.placement);
                return Ok(true);
            }
        }
        let without_first = open & (open - 1);
        if waste > 0 && self.pack(without_first, waste - 1, unit, memo, chosen)? {
            return Ok(true);
        }
        memo.set(open, waste.into()).map(|()| false)
    }
}
