//! Exact-cover problems in the format of Knuth's DLX1, with no geometry.

mod builder;
mod matrix;
mod order;
mod read;

pub use builder::ExactCoverBuilder;

use crate::error::{Error, Misuse, Result};
use crate::grid::Point;
use crate::problem::{Item, Lists, Pieces, Problem};
use crate::rule::{Demand, Puzzle};
use crate::tile::Copies;
use crate::work::{Lease, Work};
use std::fmt;

/// The longest name of an item that DLX1 takes.
const MAX_NAME: usize = 8;

/// Any exact-cover problem: items, and options that each cover some of them.
///
/// It is read from, and displays as, the format of Knuth's DLX1. The first line names the items,
/// with the optional ones after a `|`. Each further line is an option. A line that starts with `|`
/// is a comment, and so is all that follows `//`.
///
/// ```
/// use boardcover::{Counter, ExactCover, Subject};
///
/// let problem: ExactCover = "a b | c\na c\nb c\na\nb\n".parse()?;
/// assert_eq!(Counter::new().report_on(Subject::ExactCover(&problem))?.count, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Hash)]
pub struct ExactCover {
    /// The first `needed` items are covered exactly once, and the others at most once.
    names: Vec<String>,
    needed: usize,
    options: Lists,
}

impl ExactCover {
    /// The number of options.
    pub fn option_count(&self) -> usize {
        self.options.len()
    }

    /// The items of an option, which are numbered from 0.
    ///
    /// # Panics
    /// If there is no such option.
    pub fn option(&self, index: usize) -> impl Iterator<Item = &str> {
        self.options[index as u32].iter().map(|&item| &*self.names[item as usize])
    }

    /// Whether some options cover each needed item once, and no item twice.
    pub(crate) fn is_solved_by(&self, options: &[usize]) -> bool {
        let mut uses = vec![0; self.names.len()];
        options.iter().flat_map(|&option| &self.options[option as u32]).for_each(|&item| uses[item as usize] += 1);
        uses.iter().enumerate().all(|(item, &uses)| uses == 1 || (uses == 0 && item >= self.needed))
    }

    /// What stands in place of an option's number for a filler.
    fn gap(&self) -> u32 {
        self.options.len() as u32
    }

    /// The problem in which each option is a tile of its own, and its pieces if it is a puzzle. As in DLX1, an option with only
    /// optional items is never chosen.
    pub(crate) fn problem(&self, lease: &Lease, work: &Work) -> Result<(Problem, Option<Pieces>)> {
        lease.grow_by(2 * Problem::bytes(&self.options) + 200 * self.names.len() as u64)?;
        let (ranks, piece_count) = order::ranks(&self.options, self.names.len(), self.needed, work)?;
        let (mut placements, mut tiles) = (Lists::default(), Lists::default());
        for (items, option) in
            self.options.iter().zip(0..).filter(|(items, _)| items.iter().any(|&it| (it as usize) < self.needed))
        {
            let mut items = Vec::from_iter(items.iter().map(|&item| ranks[item as usize]));
            items.sort_unstable();
            placements.push(items);
            tiles.push([option]);
        }
        for &rank in &ranks[self.needed..] {
            placements.push([rank]);
            tiles.push([self.gap()]);
        }
        let item = |rank: usize| {
            let demand = if rank < self.needed { Demand::Once } else { Demand::AtMostOnce };
            Item { place: [0, rank as i32, 0], is_cell: false, demand }
        };
        let items = (0..ranks.len()).map(item).collect();
        let problem = Problem { gap: self.gap(), ..Problem::default() }.derive(
            items,
            (0..placements.len() as u32).collect(),
            placements,
            tiles,
        );
        let pieces = Pieces::from_items(&problem, (self.needed - piece_count) as u32);
        Ok((problem, pieces))
    }

    /// A puzzle's problem, with the cells across its narrow side first, and then an item for each
    /// piece that is used once, or at most once.
    pub(crate) fn of(puzzle: &Puzzle, problem: &Problem, ranks: &[u32]) -> Result<Self> {
        let tiles = puzzle.tiles.tiles();
        let is_free = |tile: usize| {
            tiles[tile].copies().min == 0
                && tiles[tile]
                    .copies()
                    .max
                    .is_none_or(|max| max == 0 || max as usize >= puzzle.board.area() / tiles[tile].area())
        };
        let pieces = Vec::from_iter((0..tiles.len()).filter(|&tile| !is_free(tile)));
        if let Some(&tile) =
            pieces.iter().find(|&&tile| !matches!(tiles[tile].copies(), Copies { min: 0 | 1, max: Some(1) }))
        {
            let name = tiles[tile].name();
            return Err(Error::Unsupported(Misuse::Tiles(format!(
                "the DLX format can limit a tile only to 1 or 0-1 copies, and {name:?} has other limits"
            ))));
        }
        if !problem.quota.limits_only_copies(&puzzle.tiles) {
            return Err(Error::Unsupported(Misuse::Rule("the DLX format has no counters, which these rules need")));
        }
        // An optional cell is a needed item with an option of its own, so that every option has one.
        let axes = usize::from(puzzle.board.layers().is_none())..;
        let coordinates = |place: Point| Vec::from_iter(place[axes.clone()].iter().map(i32::to_string)).join(",");
        let are_short = coordinates(puzzle.board.extent().map(|side| side as i32 - 1)).len() <= MAX_NAME;
        let mut names = vec![String::new(); ranks.len()];
        for (item, &rank) in problem.items.iter().zip(ranks) {
            names[rank as usize] = match item.is_cell {
                true if are_short => coordinates(item.place),
                true => format!("c{rank:x}"),
                false => format!("p{rank:x}"),
            };
        }
        let (needed_pieces, optional_pieces): (Vec<usize>, Vec<usize>) =
            pieces.iter().partition(|&&tile| tiles[tile].copies().min == 1);
        let (needed, mut piece_items) = (names.len() + needed_pieces.len(), vec![None; tiles.len() + 1]);
        for tile in needed_pieces.into_iter().chain(optional_pieces) {
            piece_items[tile] = Some(names.len() as u32);
            let name = tiles[tile].name();
            // A tile's own name may be any text.
            let is_plain = name.len() == 2
                && name.starts_with(|it: char| it.is_ascii_uppercase())
                && name.ends_with(|it: char| it.is_ascii_digit());
            names.push(if is_plain && !names[ranks.len()..].iter().any(|it| it == name) {
                name.into()
            } else {
                format!("t{tile}")
            });
        }
        let mut options = Lists::default();
        for (items, laid) in problem.placements.iter().zip(problem.tiles.iter()) {
            options.push(
                items
                    .iter()
                    .map(|&item| ranks[item as usize])
                    .chain(laid.iter().filter_map(|&tile| piece_items[tile as usize])),
            );
        }
        Ok(Self { names, needed, options })
    }
}

impl fmt::Display for ExactCover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (needed, optional) = self.names.split_at(self.needed);
        writeln!(f, "{}{}{}", needed.join(" "), if optional.is_empty() { "" } else { " | " }, optional.join(" "))?;
        (0..self.option_count()).try_for_each(|option| writeln!(f, "{}", Vec::from_iter(self.option(option)).join(" ")))
    }
}
