//! What every running count needs: threads, memory, and someone to report to.

mod budget;
mod cgroup;
pub(crate) mod heap;
mod machine;
mod monitor;
mod pool;
mod slurm;

pub(crate) use budget::{Budget, Lease};
pub use monitor::Monitor;
pub(crate) use pool::Pool;

use crate::error::{Error, Result};
use std::sync::Mutex;
use std::time::Instant;

/// The surroundings of one count.
pub(crate) struct Work<'a> {
    pub budget: &'a Budget,
    pub pool: &'a Pool,
    monitor: Option<&'a dyn Monitor>,
    /// The number of the board within its batch.
    pub case: u64,
    /// When to give up, as if cancelled.
    pub deadline: Option<Instant>,
    /// Estimated cost done so far, and in all.
    progress: Mutex<(f64, f64)>,
}

impl<'a> Work<'a> {
    pub fn new(budget: &'a Budget, pool: &'a Pool, monitor: Option<&'a dyn Monitor>, case: u64) -> Self {
        Self { budget, pool, monitor, case, deadline: None, progress: Mutex::default() }
    }

    /// Announces more work, in the planner's units of cost.
    pub fn expect(&self, cost: f64) {
        if self.monitor.is_some() {
            self.progress.lock().expect("no holder panics").1 += cost;
        }
    }

    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }

    /// Reports announced work as done, and fails if the count is cancelled or has outgrown its budget.
    pub fn advance(&self, cost: f64) -> Result<()> {
        if self.is_late() {
            return Err(Error::Cancelled);
        }
        self.budget.check_process(0)?;
        let Some(monitor) = self.monitor else { return Ok(()) };
        if cost > 0.0 {
            let mut progress = self.progress.lock().expect("no holder panics");
            progress.0 += cost;
            monitor.progress(self.case, (progress.0 / progress.1).min(1.0));
        }
        if monitor.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}
