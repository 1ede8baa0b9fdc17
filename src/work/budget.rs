//! One memory budget, shared by all threads.

use super::heap;
use super::machine::available_memory;
use crate::error::{Error, Result};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Any machine has this much, so small jobs need not ask the system.
const SURELY_AVAILABLE: u64 = 4 << 20;
/// The heap that is not charged to the budget: the program's own, and its buffers.
const FREE_HEAP: u64 = 1_500_000;
/// How long a measurement of the machine is trusted.
const MEASUREMENT_LIFE: Duration = Duration::from_millis(200);

/// The bytes that tables and plans may hold at once.
#[derive(Default)]
pub struct Budget {
    stated_limit: Option<u64>,
    /// What stands in for a limit that is not stated.
    measured_limit: Mutex<Option<Measurement>>,
    leased: AtomicU64,
    peak: AtomicU64,
    covers_process: AtomicBool,
}

#[derive(Clone, Copy)]
struct Measurement {
    bytes: u64,
    taken: Instant,
}

impl Budget {
    /// A budget of `bytes`, or of what is available if that is less.
    pub fn with_limit(bytes: u64) -> Self {
        let limit = if bytes <= SURELY_AVAILABLE { bytes } else { bytes.min(available_memory()) };
        Self { stated_limit: Some(limit), ..Self::default() }
    }

    /// A budget with the same limit, of which nothing has been held.
    pub fn unused_copy(&self) -> Self {
        Self {
            stated_limit: self.stated_limit,
            covers_process: self.covers_process.load(Relaxed).into(),
            ..Self::default()
        }
    }

    /// Charges it with all that the process holds, leased or not.
    #[cfg(feature = "cli")]
    pub fn cover_process(&self) {
        self.covers_process.store(true, Relaxed);
        self.stated_limit.inspect(|&limit| heap::fit_to(limit));
    }

    pub fn stated_limit(&self) -> Option<u64> {
        self.stated_limit
    }

    pub fn peak(&self) -> u64 {
        self.peak.load(Relaxed)
    }

    pub fn limit(&self) -> u64 {
        self.stated_limit.unwrap_or_else(|| self.measured_limit())
    }

    /// Other programs come and go, so the machine is measured anew whenever we hold next to nothing.
    fn measured_limit(&self) -> u64 {
        let mut last = self.measured_limit.lock().expect("no holder panics");
        last.take_if(|last| self.used() <= SURELY_AVAILABLE && last.taken.elapsed() > MEASUREMENT_LIFE);
        let measure = || {
            let bytes = available_memory() / 8 * 7;
            if self.covers_process.load(Relaxed) {
                heap::fit_to(bytes);
            }
            Measurement { bytes, taken: Instant::now() }
        };
        last.get_or_insert_with(measure).bytes
    }

    /// Whether `bytes` would fit if nothing else were held.
    pub fn allows(&self, bytes: u64) -> bool {
        (bytes <= SURELY_AVAILABLE && self.stated_limit.is_none()) || bytes <= self.limit()
    }

    /// Fails unless `bytes` fit beside all that is held.
    pub fn check_room(&self, bytes: u64) -> Result<()> {
        let total = self.used().saturating_add(bytes);
        if self.allows(total) { Ok(()) } else { Err(self.refusal(total)) }
    }

    /// Fails if what the process really holds leaves no room for `bytes` more, whatever the leases say.
    pub fn check_process(&self, bytes: u64) -> Result<()> {
        let total = self.held_by_process().saturating_add(bytes);
        if !self.covers_process.load(Relaxed) || self.allows(total) { Ok(()) } else { Err(self.refusal(total)) }
    }

    fn held_by_process(&self) -> u64 {
        if self.covers_process.load(Relaxed) { heap::held().saturating_sub(FREE_HEAP) } else { 0 }
    }

    /// The bytes that are not held, up to `wanted`.
    pub fn room_for(&self, wanted: u64) -> u64 {
        let used = self.used();
        if self.allows(used.saturating_add(wanted)) { wanted } else { self.limit().saturating_sub(used) }
    }

    pub fn used(&self) -> u64 {
        self.leased.load(Relaxed).max(self.held_by_process())
    }

    pub fn refusal(&self, needed: u64) -> Error {
        Error::Memory { needed, budget: self.limit() }
    }

    pub fn empty_lease(&self) -> Lease<'_> {
        Lease { budget: self, bytes: AtomicU64::new(0) }
    }

    pub fn lease(&self, bytes: u64) -> Result<Lease<'_>> {
        let lease = self.empty_lease();
        lease.grow_by(bytes)?;
        Ok(lease)
    }
}

/// A share of the budget, given back when dropped.
pub struct Lease<'a> {
    budget: &'a Budget,
    bytes: AtomicU64,
}

impl Lease<'_> {
    /// An empty lease on the same budget.
    pub fn sibling(&self) -> Self {
        self.budget.empty_lease()
    }

    /// Takes over the share of a sibling.
    pub fn absorb(&mut self, mut other: Self) {
        *self.bytes.get_mut() += std::mem::take(other.bytes.get_mut());
    }

    /// Makes the lease at least `bytes` in all.
    #[inline]
    pub fn grow_to(&mut self, bytes: u64) -> Result<()> {
        let held = *self.bytes.get_mut();
        if bytes <= held { Ok(()) } else { self.grow_by(bytes - held) }
    }

    pub fn grow_by(&self, more: u64) -> Result<()> {
        let (budget, held) = (self.budget, self.budget.held_by_process());
        let total = |leased: u64| leased.max(held).saturating_add(more);
        let take = |leased: u64| budget.allows(total(leased)).then(|| leased + more);
        let before = budget.leased.fetch_update(Relaxed, Relaxed, take).map_err(|it| budget.refusal(total(it)))?;
        self.bytes.fetch_add(more, Relaxed);
        budget.peak.fetch_max(before + more, Relaxed);
        Ok(())
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.budget.leased.fetch_sub(*self.bytes.get_mut(), Relaxed);
    }
}
