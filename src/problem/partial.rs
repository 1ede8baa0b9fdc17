//! Some placements laid, with what they leave possible. Pruning and the searches work on this.

use super::{NONE, Problem};

/// Looking ahead follows at most this many forced placements.
const FORCED_DEPTH: usize = 48;
/// It branches only on an item with at most this many options.
const WIDEST_BRANCH: u32 = 6;

/// A method that returns `None` has left an item with no option. Only [`Partial::undo`] may follow.
pub struct Partial<'a> {
    pub problem: &'a Problem,
    /// The placements that are laid, or still fit.
    pub alive: Vec<bool>,
    /// How many of them cover each item.
    pub options: Vec<u32>,
    /// The placement laid over each item, or `NONE`.
    pub owners: Vec<u32>,
    /// Items that are down to one option.
    pending: Vec<u32>,
    dropped: Vec<u32>,
    /// The placements laid since the last [`Partial::commit`].
    pub laid: Vec<u32>,
    /// The placements dropped so far, as a measure of effort.
    pub drops: u64,
}

/// A moment to go back to.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    dropped: usize,
    pub laid: usize,
}

impl<'a> Partial<'a> {
    /// Nothing laid yet; `None` if some item has no placement.
    pub fn new(problem: &'a Problem) -> Option<Self> {
        let options: Vec<_> = problem.covering.iter().map(|list| list.len() as u32).collect();
        (!options.contains(&0)).then(|| Self {
            problem,
            alive: vec![true; problem.placements.len()],
            owners: vec![NONE; options.len()],
            pending: (0..problem.item_count()).filter(|&item| options[item as usize] == 1).collect(),
            options,
            dropped: Vec::new(),
            laid: Vec::new(),
            drops: 0,
        })
    }

    #[inline]
    pub fn is_open(&self, item: u32) -> bool {
        self.owners[item as usize] == NONE
    }

    /// The placements that can still cover `item`.
    pub fn live(&self, item: u32) -> impl Iterator<Item = u32> {
        self.problem.covering[item].iter().copied().filter(|&placement| self.alive[placement as usize])
    }

    pub fn mark(&self) -> Mark {
        Mark { dropped: self.dropped.len(), laid: self.laid.len() }
    }

    /// Makes all that was done so far final.
    pub fn commit(&mut self) {
        self.dropped.clear();
        self.laid.clear();
    }

    pub fn lay(&mut self, placement: u32) -> Option<()> {
        let problem = self.problem;
        self.laid.push(placement);
        problem.placements[placement].iter().for_each(|&item| self.owners[item as usize] = placement);
        for &item in &problem.placements[placement] {
            for &rival in &problem.covering[item] {
                if rival != placement && self.alive[rival as usize] {
                    self.drop_placement(rival)?;
                }
            }
        }
        Some(())
    }

    #[inline]
    pub fn drop_placement(&mut self, placement: u32) -> Option<()> {
        self.alive[placement as usize] = false;
        self.dropped.push(placement);
        self.drops += 1;
        let mut stranded = false;
        for &item in &self.problem.placements[placement] {
            let options = &mut self.options[item as usize];
            *options -= 1;
            stranded |= *options == 0;
            if *options == 1 && self.owners[item as usize] == NONE {
                self.pending.push(item);
            }
        }
        (!stranded).then_some(())
    }

    /// Lays up to `depth` forced placements.
    pub fn follow(&mut self, mut depth: usize) -> Option<()> {
        let mut next = 0;
        while let Some(&item) = self.pending.get(next).filter(|_| depth > 0) {
            next += 1;
            if self.is_open(item) {
                let only = self.live(item).next()?;
                self.lay(only)?;
                depth -= 1;
            }
        }
        self.pending.clear();
        Some(())
    }

    /// Lays `placement` and what it forces, if some way on survives `levels` further choices.
    pub fn try_lay(&mut self, placement: u32, levels: usize) -> Option<()> {
        self.lay_and_look(placement, levels, self.dropped.len())
    }

    /// Branches on the tightest item that has lost an option since `first_drop`.
    fn lay_and_look(&mut self, placement: u32, levels: usize, first_drop: usize) -> Option<()> {
        self.lay(placement)?;
        self.follow(FORCED_DEPTH)?;
        if levels == 0 {
            return Some(());
        }
        let problem = self.problem;
        let touched = self.dropped[first_drop..].iter().flat_map(|&dropped| &problem.placements[dropped]);
        let tightest = touched.filter(|&&item| self.is_open(item)).min_by_key(|&&item| self.options[item as usize]);
        let Some(&item) = tightest.filter(|&&item| self.options[item as usize] <= WIDEST_BRANCH) else {
            return Some(());
        };
        let mark = self.mark();
        let survives = |&next: &u32| {
            self.alive[next as usize] && {
                let outcome = self.lay_and_look(next, levels - 1, first_drop);
                self.undo(mark);
                outcome.is_some()
            }
        };
        problem.covering[item].iter().any(survives).then_some(())
    }

    pub fn undo(&mut self, mark: Mark) {
        self.pending.clear();
        for placement in self.dropped.drain(mark.dropped..) {
            self.alive[placement as usize] = true;
            self.problem.placements[placement].iter().for_each(|&item| self.options[item as usize] += 1);
        }
        for placement in self.laid.drain(mark.laid..) {
            self.problem.placements[placement].iter().for_each(|&item| self.owners[item as usize] = NONE);
        }
    }

    /// Takes up a placement that was committed, whenever it was laid.
    pub fn lift(&mut self, placement: u32) {
        let problem = self.problem;
        problem.placements[placement].iter().for_each(|&item| self.owners[item as usize] = NONE);
        for &rival in problem.placements[placement].iter().flat_map(|&item| &problem.covering[item]) {
            if !self.alive[rival as usize] && problem.placements[rival].iter().all(|&item| self.is_open(item)) {
                self.alive[rival as usize] = true;
                problem.placements[rival].iter().for_each(|&item| self.options[item as usize] += 1);
            }
        }
    }
}
