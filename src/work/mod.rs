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
    progress: Mutex<Progress>,
}

/// In the planner's units of cost.
#[derive(Default)]
struct Progress {
    done: f64,
    announced: f64,
}

impl<'a> Work<'a> {
    pub fn new(budget: &'a Budget, pool: &'a Pool, monitor: Option<&'a dyn Monitor>, case: u64) -> Self {
        Self { budget, pool, monitor, case, deadline: None, progress: Mutex::default() }
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().expect("no holder panics")
    }

    /// Announces more work, in the planner's units of cost.
    pub fn expect(&self, cost: f64) {
        if self.monitor.is_some() {
            self.progress().announced += cost;
        }
    }

    /// The units that have been reported as done. They are kept only for a monitor, or under a deadline.
    pub fn done(&self) -> f64 {
        self.progress().done
    }

    /// Reports announced work as done, and fails if the count is late, cancelled, or has outgrown its budget.
    pub fn advance(&self, cost: f64) -> Result<()> {
        if cost > 0.0 && (self.monitor.is_some() || self.deadline.is_some()) {
            let mut progress = self.progress();
            progress.done += cost;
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
