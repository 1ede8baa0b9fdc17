//! A pass: several steps that each shard runs on its own, compiled to masks.

use super::layout::{Key, Layout, padded};
use super::lookahead::{Hits, Lookahead};
use super::{Sweeper, Table};
use crate::engine::conflicts::Conflicts;
use crate::plan::Step;
use fearless_simd::dispatch;
use std::ops::Range;

/// The pivot of step `i` is bit `first_pivot + i`, so a state finds its next step in one go.
pub struct Pass {
    pub layout: Layout,
    pub first_pivot: usize,
    /// For each step, its moves, and whether its pivot retires.
    pub steps: Vec<(Range<usize>, bool)>,
    /// What each move adds to a key.
    pub additions: Vec<u64>,
    /// The bits that rule out each move.
    pub conflicts: Conflicts,
    pub bias: Key,
    pub guards: Key,
    /// The bits that no move changes.
    pub passive: Key,
    /// Judges each new state, given the hits of each move.
    pub lookahead: Option<(Lookahead, Vec<Hits>)>,
    /// Judges the states at the end, where the first look cannot see all: a memo knows no passive
    /// bits, and a step that does not retire uses up ways to cover its pivot.
    pub last_look: Option<Lookahead>,
    pub is_memoized: bool,
}

impl Sweeper<'_> {
    pub(super) fn cells_of(&self, step: &Step) -> impl Iterator<Item = u32> {
        step.placements.clone().flat_map(|placement| &self.problem.placements[placement]).copied()
    }

    /// Compiles `steps`, for a table of `rows` rows that has laid the placements `laid`.
    pub(super) fn compile(
        &self,
        table: &Table,
        rows: usize,
        steps: &[Step],
        is_memoized: bool,
        laid: &Range<u32>,
    ) -> Pass {
        let (problem, quota) = (self.problem, &*self.problem.quota);
        // Slots in the order of retirement make the next renaming a plain shift.
        let mut others: Vec<_> =
            table.layout.cells().chain(steps.iter().flat_map(|step| self.cells_of(step))).collect();
        others.sort_unstable();
        others.dedup();
        others.retain(|&cell| steps.iter().all(|step| step.pivot != cell));
        if rows > 64 {
            others.sort_by_key(|&cell| problem.covering[cell].last());
        }
        let layout = Layout::new(problem, steps.iter().map(|step| step.pivot).chain(others).collect());
        let words = layout.words();
        let single_use = padded(&quota.single_use, words);
        let (mut additions, mut conflicts, mut active) = (Vec::new(), Vec::new(), padded(&[], words));
        let mut ranges = Vec::with_capacity(steps.len());
        for step in steps {
            let first = conflicts.len() / words;
            for placement in step.placements.clone() {
                let cells = layout.mask(words, problem.placements[placement].iter().copied());
                let mut addition = cells.clone();
                quota.charge(&problem.tiles[placement], &mut addition);
                for word in 0..words {
                    conflicts.push(cells[word] | addition[word] & single_use[word]);
                    active[word] |= cells[word];
                }
                additions.extend(addition);
            }
            ranges.push((first..conflicts.len() / words, step.retires));
        }
        let mut passive = layout.mask(words, layout.cells());
        passive.iter_mut().zip(&active).for_each(|(passive, active)| *passive &= !active);

        let is_worth_a_look = self.is_worth_a_look(rows * additions.len(), &layout);
        let look = |laid: &Range<u32>, sees_all| {
            is_worth_a_look.then(|| Lookahead::new(problem, &layout, laid, &active, sees_all)).flatten()
        };
        let lookahead = look(laid, !is_memoized).map(|lookahead| {
            let mut hits = vec![Hits::default(); additions.len() / words * lookahead.vectors];
            for (addition, hits) in additions.chunks(words).zip(hits.chunks_mut(lookahead.vectors)) {
                dispatch!(self.tuning.level, simd => lookahead.hits(simd, addition, hits));
            }
            (lookahead, hits)
        });
        let last_look = steps
            .last()
            .filter(|_| is_memoized || steps.iter().any(|step| !step.retires))
            .and_then(|last| look(&(laid.start..last.placements.end), true));
        let (bias, guards) = (padded(&quota.bias, words), padded(&quota.guards, words));
        Pass {
            layout,
            first_pivot: quota.bits,
            steps: ranges,
            additions,
            conflicts: Conflicts::new(&conflicts, words),
            bias,
            guards,
            passive,
            lookahead,
            last_look,
            is_memoized,
        }
    }

    /// Whether `work` tries of a move pay for building a lookahead.
    pub(super) fn is_worth_a_look(&self, work: usize, layout: &Layout) -> bool {
        work >= self.tuning.lookahead_work
            && work
                >= self.tuning.lookahead_work / 256
                    * layout.cells().map(|cell| self.problem.covering[cell].len()).sum::<usize>()
    }
}
