//! Bounds on the number of tiles in a packing.

use crate::grid::Point;
use crate::problem::Problem;
use crate::tile::TileSet;

/// The longest period of a colouring.
const MAX_PERIOD: i32 = 6;

/// How many cells have each colour.
type Tally = [u32; (MAX_PERIOD * MAX_PERIOD) as usize];

#[derive(Clone, Copy)]
enum Pattern {
    /// Each cell of a block has a colour of its own.
    Blocks,
    Diagonals,
    Antidiagonals,
}

impl Pattern {
    fn colour(self, [layer, row, column]: Point, period: i32) -> usize {
        (match self {
            Self::Blocks => row % period * period + column % period,
            Self::Diagonals => (layer + row - column).rem_euclid(period),
            Self::Antidiagonals => (layer + row + column) % period,
        }) as usize
    }
}

pub fn most_by_copies(tiles: &TileSet) -> u32 {
    let most = tiles.tiles().iter().try_fold(0u64, |sum, tile| sum.checked_add(tile.copies().max?));
    most.and_then(|most| most.try_into().ok()).unwrap_or(u32::MAX)
}

/// If every tile covers some cells of one colour, only so many can fit.
pub fn most_by_colours(problem: &Problem) -> u32 {
    let patterns = [Pattern::Blocks, Pattern::Diagonals, Pattern::Antidiagonals];
    let bounds = (2..=MAX_PERIOD).flat_map(|period| patterns.map(|pattern| most_by_pattern(problem, pattern, period)));
    bounds.flatten().min().unwrap_or(u32::MAX)
}

fn most_by_pattern(problem: &Problem, pattern: Pattern, period: i32) -> Option<u32> {
    let tally = |items: &mut dyn Iterator<Item = u32>| {
        let mut tally: Tally = [0; _];
        for item in items.map(|item| problem.items[item as usize]).filter(|item| item.is_cell) {
            tally[pattern.colour(item.place, period)] += 1;
        }
        tally
    };
    let mut fewest_under_a_tile: Tally = [u32::MAX; _];
    for placement in (0..problem.placement_count()).filter(|&placement| problem.lays_tile(placement)) {
        let under_it = tally(&mut problem.placements[placement].iter().copied());
        for (fewest, cells) in fewest_under_a_tile.iter_mut().zip(under_it) {
            *fewest = cells.min(*fewest);
        }
        if fewest_under_a_tile.iter().all(|&cells| cells == 0) {
            return None;
        }
    }
    let on_board = tally(&mut (0..problem.item_count()));
    on_board.into_iter().zip(fewest_under_a_tile).filter_map(|(cells, each)| cells.checked_div(each)).min()
}

#[test]
fn bounds_have_their_known_values() {
    use crate::{Board, Counter};
    let bound = |spec: &str, board: Board| {
        let counter = Counter::new().tiles(spec.parse().unwrap()).gaps(true);
        let puzzle = counter.options.rules.puzzle(&board, &counter.budget).unwrap();
        most_by_colours(&Problem::of(&puzzle, &counter.budget.empty_lease(), &counter.work()).unwrap())
    };
    let open = |height, width| Board::open(height, width).unwrap();
    // Each is the true maximum, and less than the area allows.
    assert_eq!(bound("O4", open(5, 7)), 6);
    assert_eq!(bound("I4", open(10, 10)), 24);
    for corner in [0, 7] {
        assert_eq!(bound("I3", Board::from_fn(8, 8, |row, column| (row, column) != (0, corner)).unwrap()), 20);
    }
    assert_eq!(most_by_copies(&"L3:0-2,O4:3".parse().unwrap()), 5);
    assert_eq!(most_by_copies(&"L3:0-2,O4".parse().unwrap()), u32::MAX);
}
