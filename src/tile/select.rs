//! Picks some tiles of a set by their names.

use super::reader::TileReader;
use super::set::TileSet;
use crate::error::{Error, Misuse, Result};
use hashbrown::HashSet;

impl TileSet {
    /// Which tiles `spec` names: `all`, or a list of tiles, families and names in this set.
    pub(crate) fn select(&self, spec: &str) -> Result<Vec<bool>> {
        let mut chosen = vec![false; self.tiles().len()];
        for item in spec.split(',').map(str::trim) {
            let is_all = item.eq_ignore_ascii_case("all");
            let by_name =
                [self.with_name(|name| is_all || name == item), self.with_name(|it| it.eq_ignore_ascii_case(item))];
            let matches = match by_name.into_iter().find(|matches| is_all || matches.contains(&true)) {
                Some(matches) => matches,
                None => self.with_shape_in(item)?,
            };
            chosen.iter_mut().zip(matches).for_each(|(chosen, is_match)| *chosen |= is_match);
        }
        Ok(chosen)
    }

    fn with_name(&self, is_it: impl Fn(&str) -> bool) -> Vec<bool> {
        (0..self.tiles().len()).map(|tile| self.names_of(tile).any(&is_it)).collect()
    }

    fn with_shape_in(&self, item: &str) -> Result<Vec<bool>> {
        let reader = TileReader::new().grid(self.grid()).orientations(self.orientations()).disconnected(true);
        let named = reader.spec(item).map_err(|error| Error::Unsupported(Misuse::Tiles(error.fault.cause)))?;
        let shapes = HashSet::<_>::from_iter(named.tiles().iter().map(|tile| tile.orientations()));
        let is_named = |tile: &super::Tile| {
            shapes.contains(&tile.orientations())
                || named.fitting().iter().any(|(family, _)| family.contains(tile.shape()))
        };
        let matches = Vec::from_iter(self.tiles().iter().map(is_named));
        // A tile too large for the board is not among its `squares`, and has no copies.
        if !matches.contains(&true) && !named.depends_on_board() && !self.is_fitted() {
            return Err(Error::Unsupported(Misuse::Tiles(format!(
                "cannot count by {item:?}: it is not among the tiles"
            ))));
        }
        Ok(matches)
    }
}
