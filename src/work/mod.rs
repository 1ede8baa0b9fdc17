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
use std::sync::{Mutex, MutexGuard};
use std::time::Instant;

/// The surroundings of one count.
pub(crate) struct Work<'a> {
    pub budget: &'a Budget,
    pub pool: &'a Pool,
    monitor: Option<&'a dyn Monitor>,
    /// The number of the board within its batch.
    pub case: u64,
    pub deadline: Option<Instant>,
    /// When [`Progress::early`] stops growing.
    pub halfway: Option<Instant>,
    progress: Mutex<Progress>,
}

/// In the planner's units of cost.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    pub done: f64,
    /// What was done by [`Work::halfway`].
    pub early: f64,
    /// The peak of the budget by then, and by now.
    pub early_peak: u64,
    pub peak: u64,
    announced: f64,
}

impl<'a> Work<'a> {
    pub fn new(budget: &'a Budget, pool: &'a Pool, monitor: Option<&'a dyn Monitor>, case: u64) -> Self {
        Self { budget, pool, monitor, case, deadline: None, halfway: None, progress: Mutex::default() }
    }

    /// It is kept only for a monitor, or for a trial with a [`Work::halfway`].
    pub fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().expect("no holder panics")
    }

    /// Announces more work, in the planner's units of cost.
    pub fn expect(&self, cost: f64) {
        if self.monitor.is_some() {
            self.progress().announced += cost;
        }
    }

    /// Reports announced work as done, and fails if the count is late, cancelled, or has outgrown its budget.
    pub fn advance(&self, cost: f64) -> Result<()> {
        if cost > 0.0 && (self.monitor.is_some() || self.halfway.is_some()) {
            let mut progress = self.progress();
            progress.done += cost;
            progress.peak = self.budget.peak();
            if self.halfway.is_some_and(|halfway| Instant::now() < halfway) {
                (progress.early, progress.early_peak) = (progress.done, progress.peak);
            }
            if let Some(monitor) = self.monitor {
                monitor.progress(self.case, (progress.done / progress.announced).min(1.0));
            }
        }
        if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            return Err(Error::Deadline);
        }
        self.budget.check_process(0)?;
        if self.monitor.is_some_and(Monitor::is_cancelled) { Err(Error::Cancelled) } else { Ok(()) }
    }
}
