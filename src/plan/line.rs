//! The plain sweep, row by row or column by column, and its folded form.

use super::{Plan, draft::Draft, estimate};
use crate::problem::{Lists, Problem};
use smallvec::SmallVec;

/// The cell of a placement at which a sweep lays it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    /// All behind the sweep is covered, and tiles reach far ahead of it.
    First,
    /// Tiles reach half as far, and leave holes behind the sweep. Of rich sets of large tiles that
    /// takes far fewer states, and of rigid ones far more.
    Middle,
}

/// The order in which a sweep meets the items.
pub struct Line {
    /// Each item's place in that order.
    pub ranks: Vec<u32>,
    /// The axes that it follows, or nearly so, from the slowest.
    pub axes: [usize; 3],
}

impl Line {
    /// Layer by layer, and row by row.
    pub const READING_ORDER: [usize; 3] = [0, 1, 2];

    /// The sweep that moves most slowly along the first of `axes`, and fastest along the last.
    pub fn new(problem: &Problem, axes: [usize; 3], backwards: bool) -> Self {
        let mut items: Vec<_> = (0..problem.item_count()).collect();
        if axes != Self::READING_ORDER {
            items.sort_by_key(|&item| axes.map(|axis| problem.items[item as usize].place[axis]));
        }
        if backwards {
            items.reverse();
        }
        Self::through(&items, axes)
    }

    /// The two sweeps along the diagonals of a layer, which on triangles and hexagons are straight lines too.
    pub fn diagonals(problem: &Problem) -> [Self; 2] {
        [-1, 1].map(|slope| {
            let mut items: Vec<_> = (0..problem.item_count()).collect();
            items.sort_by_key(|&item| {
                let [_, row, column] = problem.items[item as usize].place;
                column + slope * row
            });
            Self::through(&items, [2, 1, 0])
        })
    }

    fn through(items: &[u32], axes: [usize; 3]) -> Self {
        let mut ranks = vec![0; items.len()];
        items.iter().zip(0..).for_each(|(&item, rank)| ranks[item as usize] = rank);
        Self { ranks, axes }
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

    /// The two middle ranks of a placement, which are the same if its cells are odd in number.
    fn middle(&self, cells: &[u32]) -> (u32, u32) {
        let mut ranks = SmallVec::<[u32; 16]>::from_iter(cells.iter().map(|&cell| self.ranks[cell as usize]));
        ranks.sort_unstable();
        (ranks[(ranks.len() - 1) / 2], ranks[ranks.len() / 2])
    }

    /// The ranks at which a placement is laid by this sweep, and by one from the other end.
    fn anchors(&self, cells: &[u32], anchor: Anchor) -> (u32, u32) {
        match anchor {
            Anchor::First => self.span(cells),
            Anchor::Middle => self.middle(cells),
        }
    }

    /// Starts a plan with the placements for which `is_laid`.
    fn draft(&self, problem: &Problem, anchor: Anchor, is_laid: impl Fn(&u32) -> bool) -> Draft {
        let anchors = Vec::from_iter(problem.placements.iter().map(|cells| self.anchors(cells, anchor).0));
        let mut draft = Draft::default();
        draft.start();
        for placements in Lists::gather(self.ranks.len(), anchors.iter().copied().zip(0..)).iter() {
            draft.lay(placements.iter().copied().filter(&is_laid));
            if anchor == Anchor::Middle {
                draft.end_step();
            }
        }
        draft
    }

    pub fn plan(&self, problem: &Problem, anchor: Anchor) -> Plan {
        self.draft(problem, anchor, |_| true).finish(problem)
    }

    /// The plan that sweeps one half and lets it serve twice, if a half turn maps every placement
    /// onto one of the same tile.
    pub fn folded_plan(&self, problem: &Problem, anchor: Anchor) -> Option<Plan> {
        let images = problem.reversal()?.placements;
        // Of each pair of images, the one whose centre comes first goes in the swept half.
        let anchors = problem.placements.iter().map(|cells| self.anchors(cells, anchor));
        let centres = Vec::from_iter(anchors.map(|(early, late)| early + late).zip(0u32..));
        let side = |placement: u32| centres[placement as usize].cmp(&centres[images[placement as usize] as usize]);
        let mut draft = self.draft(problem, anchor, |&placement| side(placement).is_lt());
        let all = 0..problem.placement_count();
        draft.fold(all.clone().filter(|&it| side(it).is_eq()), all.filter(|&it| side(it).is_gt()));
        Some(draft.finish(problem))
    }
}
