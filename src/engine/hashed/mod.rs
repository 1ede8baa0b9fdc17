//! The hashed table: only the states that occur, keyed by their frontier bits.
//!
//! A sweep runs in passes of several steps. The table is dealt into shards by the bits that a pass
//! leaves alone, so each shard runs the whole pass within the cache, on any thread, with no lock.

mod bucket;
mod deal;
mod join;
mod layout;
mod lookahead;
mod memo;
mod pass;
mod rows;
mod shard;
mod stride;
mod table;
mod vector;

pub use layout::{Key, Layout, Renaming, padded};
pub use rows::{Store, next_index};
pub use table::Table;

use super::Tuning;
use crate::error::Result;
use crate::number::Modulus;
use crate::plan::Step;
use crate::problem::Problem;
use crate::work::Work;
use deal::Deal;
use rows::{Format, Writer};
use shard::{Scratch, Worker};
use std::{ops::Range, sync::Mutex};
use stride::PassMode;

/// Runs steps and joins on the placements of one problem.
pub struct Sweeper<'a> {
    pub problem: &'a Problem,
    pub work: &'a Work<'a>,
    pub modulus: Modulus,
    pub tuning: Tuning,
    store: &'a Store<'a>,
    scratch: Mutex<Vec<Scratch<'a>>>,
}

impl<'a> Sweeper<'a> {
    pub fn new(problem: &'a Problem, store: &'a Store<'a>, modulus: Modulus, work: &'a Work<'a>) -> Self {
        Self { problem, work, modulus, tuning: Tuning::default(), store, scratch: Mutex::default() }
    }

    /// Runs `steps` on a table whose placements begin at `start`, and reports `cost` as it goes.
    pub fn sweep(&self, mut table: Table<'a>, steps: &[Step], start: u32, cost: f64) -> Result<Table<'a>> {
        let mut rest = steps;
        while let Some(next) = rest.first() {
            let rows = table.len();
            let stride = self.stride(&table, rows, rest);
            let (some, later) = rest.split_at(stride.steps);
            table = self.pass(table, some, stride.mode, &(start..next.placements.start))?;
            self.work.advance(cost * some.len() as f64 / steps.len() as f64)?;
            rest = later;
        }
        Ok(table)
    }

    fn pass(&self, table: Table<'a>, steps: &[Step], mode: PassMode, laid: &Range<u32>) -> Result<Table<'a>> {
        let rows = table.len();
        let pass = self.compile(&table, rows, steps, mode.is_memoized, laid);
        let format = Format { key: pass.layout.words(), limbs: table.limbs() };
        let deal = Deal { format, mask: pass.passive.clone(), base: None };
        let parts = self.deal(table, &pass.layout, &deal, self.fanout(rows / mode.shard_scale, format))?;
        let spare_scratch = || self.scratch.lock().expect("no holder panics");
        let start = || {
            let scratch = spare_scratch().pop().unwrap_or_else(|| Scratch::new(self.work.budget.empty_lease()));
            Worker { scratch, memo: None, output: Writer::new(self.store) }
        };
        let workers = self.work.pool.share(true, parts.into_iter(), start, |worker, part| {
            self.work.advance(0.0)?;
            let shards = self.refanout(&part, format, mode.shard_scale);
            self.redeal(part, &deal, shards)?.into_iter().try_for_each(|shard| self.run_shard(&pass, shard, worker))
        })?;
        let mut table = Table { layout: pass.layout, blocks: Vec::new() };
        steps.iter().filter(|step| step.retires).for_each(|step| table.layout.retire(step.pivot));
        // Each thread's buffers grow to the largest shard that it ever met, which a tight budget cannot spare.
        let is_ample = self.work.budget.allows(self.work.budget.used().saturating_mul(4));
        for Worker { scratch, output, .. } in workers {
            spare_scratch().extend(is_ample.then_some(scratch));
            table.blocks.extend(output.blocks);
        }
        Ok(table)
    }
}
