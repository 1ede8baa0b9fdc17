//! The plain sweep, row by row or column by column, and its folded form.

use super::{Plan, draft::Draft, estimate};
use crate::grid::Point;
use crate::problem::{Lists, Problem};

/// The order in which a sweep meets the items.
pub struct Line {
    /// Each item's place in that order.
    pub ranks: Vec<u32>,
}

impl Line {
    /// Layer by layer, and row by row.
    pub const READING_ORDER: [usize; 3] = [0, 1, 2];

    /// The sweep that moves most slowly along the first of `axes`, and fastest along the last.
    pub fn new(problem: &Problem, axes: [usize; 3], backwards: bool) -> Self {
        Self::by(
            problem,
            (axes != Self::READING_ORDER).then_some(|place: Point| axes.map(|axis| place[axis])),
            backwards,
        )
    }

    /// The two sweeps along the diagonals of a layer, which on triangles and hexagons are straight lines too.
    pub fn diagonals(problem: &Problem) -> [Self; 2] {
        [-1, 1].map(|slope| {
            Self::by(problem, Some(|[layer, row, column]: Point| [column + slope * row, row, layer]), false)
        })
    }

    /// With no `key`, the order is that of the items.
    fn by(problem: &Problem, key: Option<impl Fn(Point) -> Point>, backwards: bool) -> Self {
        let mut items: Vec<_> = (0..problem.item_count()).collect();
        if let Some(key) = key {
            items.sort_by_key(|&item| key(problem.items[item as usize].place));
        }
        if backwards {
            items.reverse();
        }
        let mut ranks = vec![0; items.len()];
        items.iter().zip(0..).for_each(|(&item, rank)| ranks[item as usize] = rank);
        Self { ranks }
    }

    pub fn in_reading_order(problem: &Problem) -> Self {
        Self::new(problem, Self::READING_ORDER, false)
    }

    /// The most states that the estimate gives this sweep before it reaches `rank`.
    pub fn estimated_states(&self, problem: &Problem, rank: u32) -> f64 {
        estimate::peak_states(problem, self.by_first_item(problem).iter().take(rank as usize).flatten().copied())
    }

    /// The ranks of a placement's first and last cells.
    pub fn span(&self, cells: &[u32]) -> (u32, u32) {
        let ranks = cells.iter().map(|&cell| self.ranks[cell as usize]);
        ranks.fold((u32::MAX, 0), |(first, last), rank| (first.min(rank), last.max(rank)))
    }

    /// The sum of the squared spans of the placements: a quick guess at which of two lines is the better.
    pub fn spread(&self, problem: &Problem) -> u64 {
        let spans = problem.placements.iter().map(|items| self.span(items));
        spans.map(|(first, last)| u64::from(last - first).pow(2)).sum()
    }

    /// For each rank, the placements that start there.
    pub fn by_first_item(&self, problem: &Problem) -> Lists {
        let firsts = problem.placements.iter().map(|cells| self.span(cells).0);
        Lists::gather(self.ranks.len(), firsts.zip(0..))
    }

    fn order(&self, problem: &Problem) -> Vec<u32> {
        self.by_first_item(problem).iter().flatten().copied().collect()
    }

    pub fn plan(&self, problem: &Problem) -> Plan {
        let mut draft = Draft::default();
        draft.start();
        draft.lay(self.order(problem));
        draft.finish(problem)
    }

    /// The plan that sweeps one half and lets it serve twice, if a half turn maps every placement
    /// onto one of the same tile.
    pub fn folded_plan(&self, problem: &Problem) -> Option<Plan> {
        let images = problem.reversal()?.placements;
        // Of each pair of images, the one whose centre comes first goes in the swept half.
        let centre = |placement: u32| {
            let (first, last) = self.span(&problem.placements[placement]);
            (first + last, placement)
        };
        let (mut half, mut middle, mut image) = (Vec::new(), Vec::new(), Vec::new());
        for placement in self.order(problem) {
            match centre(placement).cmp(&centre(images[placement as usize])) {
                std::cmp::Ordering::Less => half.push(placement),
                std::cmp::Ordering::Equal => middle.push(placement),
                std::cmp::Ordering::Greater => image.push(placement),
            }
        }
        let mut draft = Draft::default();
        draft.start();
        draft.lay(half);
        draft.fold(middle, image);
        Some(draft.finish(problem))
    }
}
