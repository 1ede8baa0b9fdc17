//! One memory budget, shared by all threads.

use super::machine::available_memory;
use crate::error::{Error, Result};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Any machine has this much, so small jobs need not ask the system.
const SURELY_AVAILABLE: u64 = 4 << 20;

/// The bytes that tables and plans may hold at once.
#[derive(Default)]
pub struct Budget {
    limit: OnceLock<u64>,
    used: AtomicU64,
    peak: AtomicU64,
}

impl Budget {
    /// A budget of `bytes`, or of what is available if that is less.
    pub fn with_limit(bytes: u64) -> Self {
        let limit = if bytes <= SURELY_AVAILABLE { bytes } else { bytes.min(available_memory()) };
        Self { limit: limit.into(), ..Self::default() }
    }

    pub fn stated_limit(&self) -> Option<u64> {
        self.limit.get().copied()
    }

    pub fn peak(&self) -> u64 {
        self.peak.load(Relaxed)
    }

    pub fn limit(&self) -> u64 {
        *self.limit.get_or_init(|| available_memory() / 8 * 7)
    }

    /// Whether `bytes` would fit if nothing else were held.
    pub fn allows(&self, bytes: u64) -> bool {
        (bytes <= SURELY_AVAILABLE && self.limit.get().is_none()) || bytes <= self.limit()
    }

    /// The bytes that are not held, up to `wanted`.
    pub fn room_for(&self, wanted: u64) -> u64 {
        let used = self.used();
        if self.allows(used.saturating_add(wanted)) { wanted } else { self.limit().saturating_sub(used) }
    }

    pub fn used(&self) -> u64 {
        self.used.load(Relaxed)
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
        let budget = self.budget;
        let take = |used: u64| Some(used.saturating_add(more)).filter(|&total| budget.allows(total));
        match budget.used.fetch_update(Relaxed, Relaxed, take) {
            Ok(used) => {
                self.bytes.fetch_add(more, Relaxed);
                budget.peak.fetch_max(used + more, Relaxed);
            }
            Err(used) => return Err(budget.refusal(used.saturating_add(more))),
        }
        Ok(())
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.budget.used.fetch_sub(*self.bytes.get_mut(), Relaxed);
    }
}
