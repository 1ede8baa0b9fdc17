//! The tiles and the rules that the user has chosen, for any board.

use super::limits::Limits;
use super::placed::{Misplaced, Placed};
use super::{Puzzle, Rule, Shortcut, Tally, Wrapping};
use crate::board::Board;
use crate::error::Result;
use crate::grid::Wrap;
use crate::tile::TileSet;
use crate::work::Budget;
use std::any::Any;
use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// The copies of a tile set that a count may hold: its own, a turned one, and one for a strip.
const TILE_SET_COPIES: u64 = 3;

#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub tiles: TileSet,
    /// At most one of each type, in an order that does not depend on how they were given.
    chosen: Vec<Arc<dyn Rule>>,
}

impl Rules {
    /// Puts `rule` in the place of any other of its type.
    pub fn set<R: Rule>(&mut self, rule: Option<R>) {
        self.chosen.retain(|other| !(&**other as &dyn Any).is::<R>());
        self.chosen.extend(rule.map(|rule| Arc::new(rule) as Arc<dyn Rule>));
        self.chosen.sort_by_cached_key(|rule| format!("{rule:?}"));
    }

    pub fn get<R: Rule>(&self) -> Option<&R> {
        self.chosen.iter().find_map(|rule| (&**rule as &dyn Any).downcast_ref())
    }

    pub fn with_tiles(&self, tiles: TileSet) -> Self {
        Self { tiles, chosen: self.chosen.clone() }
    }

    pub fn wrap(&self) -> Wrap {
        self.get::<Wrapping>().map_or(Wrap::None, |wrapping| wrapping.0)
    }

    pub fn has_tally(&self) -> bool {
        self.get::<Tally>().is_some()
    }

    /// Whether the tiles are all there is to them.
    #[inline]
    pub fn are_only_tiles(&self) -> bool {
        self.chosen.is_empty()
    }

    /// Whether a shortcut is right on any board that has no tiles on it.
    pub fn allow(&self, shortcut: Shortcut) -> bool {
        self.chosen.iter().all(|rule| rule.allows(shortcut))
            && Limits::of(&self.tiles).is_none_or(|limits| limits.allows(shortcut))
    }

    /// The tiles on a board with these `sides`, unless a family such as `squares` would outgrow the budget.
    pub fn tiles_for(&self, sides: &[usize], budget: &Budget) -> Result<Cow<'_, TileSet>> {
        if self.tiles.depends_on_board() {
            budget.check_room(TILE_SET_COPIES * self.tiles.bytes_for_sides(sides)?)?;
        }
        self.tiles.for_sides(sides)
    }

    pub fn puzzle<'a>(&'a self, board: &'a Board, budget: &Budget) -> Result<Puzzle<'a>> {
        let puzzle = self.puzzle_without_letters(board, budget)?;
        Ok(match Placed::on(&puzzle).map_err(Misplaced::error)? {
            Some(placed) => puzzle.with(placed),
            None => puzzle,
        })
    }

    /// The first tile on `board` that cannot be laid, if the rules suit the board at all.
    #[cfg(feature = "cli")]
    pub fn misplaced(&self, board: &Board, budget: &Budget) -> Option<Misplaced> {
        Placed::on(&self.puzzle_without_letters(board, budget).ok()?).err()
    }

    fn puzzle_without_letters<'a>(&'a self, board: &'a Board, budget: &Budget) -> Result<Puzzle<'a>> {
        let tiles = self.tiles_for(&board.sides(), budget)?;
        let mut rules = self.chosen.clone();
        rules.extend(Limits::of(&tiles).map(|limits| Arc::new(limits) as Arc<dyn Rule>));
        let mut puzzle = Puzzle { board: Cow::Borrowed(board), tiles, wrap: self.wrap(), tallied: None, rules };
        for rule in &self.chosen {
            rule.prepare(&mut puzzle)?;
        }
        Ok(puzzle)
    }
}

impl Hash for Rules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.tiles, format!("{:?}", self.chosen)).hash(state);
    }
}
