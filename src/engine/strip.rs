//! An endless strip, swept by repeating one row, or one layer of cubes. The board is never built,
//! and nothing here depends on where it ends.

use super::hashed::{Key, Layout, Renaming, Store, Sweeper, Table};
use super::{Tuning, packed};
use crate::board::Board;
use crate::error::Result;
use crate::number::{Counts, Modulus};
use crate::plan::{Blocks, Line, Step};
use crate::problem::{Placer, Problem, Quota};
use crate::rule::Rules;
use crate::work::{Lease, Work};
use dashu_int::UBig;
use num_integer::Integer;
use std::ops::ControlFlow::{self, Break, Continue};

pub struct Strip<'a> {
    /// The top of the strip, deep enough to hold all that its first rows' tiles can meet.
    pub problem: Problem,
    /// The steps of the rows after which the grid repeats, with one for each cell.
    steps: Vec<Step>,
    /// The cells of a row.
    pub width: usize,
    /// The first three rows as blocks, if the packed table can take them. The third one repeats.
    pub blocks: Option<Blocks>,
    /// Whether the packed table sweeps exact counts, and whether it sweeps residues.
    pub packs: [bool; 2],
    /// The count of no rows at all.
    pub empty_count: UBig,
    _lease: Lease<'a>,
}

/// What a row of the hashed sweep has come to.
pub struct Row<'r, 'a> {
    sweeper: &'r Sweeper<'a>,
    table: &'r Table<'a>,
    /// The same layout for every row.
    layout: &'r Layout,
}

impl Row<'_, '_> {
    /// The covers of the rectangle that ends here.
    pub fn covers(&self) -> Counts {
        self.sweeper.finished_covers(self.table)
    }

    pub fn state_count(&self) -> usize {
        self.table.len()
    }

    /// The keys of the states, comparable from row to row.
    pub fn states(&self) -> impl Iterator<Item = Key> {
        let renaming = Renaming::new(&self.table.layout, self.layout);
        self.table.rows().map(move |(key, _)| {
            let mut renamed = smallvec::smallvec![0; self.layout.words()];
            renaming.apply(key, &mut renamed);
            renamed
        })
    }
}

impl<'a> Strip<'a> {
    /// A strip with the sides `section` across, for up to `area` cells. Its top and bottom must not be joined.
    pub fn new(section: &[usize], rules: &Rules, area: u64, work: &Work<'a>) -> Result<Self> {
        let (width, longest) = (section.iter().product::<usize>(), section.iter().copied().max().unwrap_or(1));
        let tiles = rules.tiles_for(&[&[longest], section].concat(), work.budget)?;
        let period = tiles.grid().period();
        let rows = 2 * (tiles.reach()[2 - section.len()] + period - 1) + period;
        let board = match *section {
            [height, width] => Board::open(rows.saturating_mul(height), width)?.in_layers(rows)?,
            _ => Board::open(rows, width)?,
        };
        let (rules, lease) = (rules.with_tiles(tiles.into_owned()), work.budget.empty_lease());
        let puzzle = rules.puzzle(&board, work.budget)?;
        let problem = Problem::with_quota(&Placer::new(&puzzle, &lease)?, Quota::of(&puzzle, area), &lease, work)?;
        assert!(problem.has_only_cells(), "a rule with items allows no strips");
        let starting = Line::in_reading_order(&problem).by_first_item(&problem);
        let mut end = 0;
        let step = |pivot| {
            let start = end;
            end += starting[pivot].len() as u32;
            Step { pivot, placements: start..end, retires: true }
        };
        let steps = (0..(period * width) as u32).map(step).collect();
        let problem = problem.select(starting.iter().flatten().copied());
        let is_full = period == 1 && problem.covering.iter().all(|placements| !placements.is_empty());
        let blocks =
            is_full.then(|| Blocks::new(&problem, &Vec::from_iter(0..problem.placement_count()), false)).flatten();
        let blocks = blocks.map(|(blocks, _)| blocks).filter(|_| problem.quota.is_empty());
        let empty_count = problem.quota.is_met(&problem.quota.start()).into();
        Ok(Self { problem, steps, width, blocks, packs: [false; 2], empty_count, _lease: lease })
    }

    /// The number that divides the area of every placement.
    pub fn area_unit(&self) -> u64 {
        self.problem.placements.iter().fold(0, |unit, cells| unit.gcd(&(cells.len() as u64))).max(1)
    }

    pub fn estimated_states(&self) -> f64 {
        Line::in_reading_order(&self.problem).estimated_states(&self.problem, self.problem.item_count())
    }

    pub fn is_packed(&self, modulus: Modulus) -> bool {
        self.packs[usize::from(modulus.is_some())]
    }

    /// Passes `visit` the counts of 1 to `rows` rows, until it breaks.
    pub fn sweep(
        &self,
        rows: u64,
        modulus: Modulus,
        work: &Work,
        mut visit: impl FnMut(u64, Counts) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut row = 0;
        work.expect(rows as f64);
        let mut next = |counts| {
            row += 1;
            work.advance(1.0)?;
            Ok(if visit(row, counts).is_break() || row >= rows { Break(()) } else { Continue(()) })
        };
        let Some(blocks) = self.blocks.as_ref().filter(|_| self.is_packed(modulus)) else {
            return self.sweep_hashed(modulus, work, |row| next(row.covers()));
        };
        let (mut table, gates) = (packed::Table::new(blocks, modulus, Tuning::default(), work)?, blocks.gates());
        for row in 0usize.. {
            table.advance(&gates[row.min(2) * blocks.width..][..blocks.width], 0.0)?;
            if next(Counts::from(table.entry(0, |position| position % blocks.width < self.width)).reduced(modulus))?
                .is_break()
            {
                break;
            }
        }
        Ok(())
    }

    /// Passes `visit` the table after 1, 2, 3, … rows until it breaks.
    pub fn sweep_hashed(
        &self,
        modulus: Modulus,
        work: &Work,
        mut visit: impl FnMut(Row) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let store = Store::new(work.budget);
        let sweeper = Sweeper::new(&self.problem, &store, modulus, work);
        let layout = Layout::new(&self.problem, (0..self.problem.item_count() / 2).collect());
        let mut table = sweeper.start()?;
        for (steps, row) in self.steps.chunks(self.width).cycle().zip(1usize..) {
            table = sweeper.sweep(table, steps, 0, 0.0)?;
            if row % (self.steps.len() / self.width) == 0 {
                table.layout.relabel(|cell| cell - self.steps.len() as u32);
            }
            if visit(Row { sweeper: &sweeper, table: &table, layout: &layout })?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// After how many rows its steps repeat.
    pub fn period(&self) -> u64 {
        (self.steps.len() / self.width) as u64
    }
}
