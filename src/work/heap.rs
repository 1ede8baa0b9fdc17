//! The memory that the whole process holds, as its allocator counts it.
//!
//! A lease tells of a large allocation before it is made. This count catches those that no lease foresaw.

use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

static HELD: AtomicIsize = AtomicIsize::new(0);

/// The bytes that are allocated or mapped. Without [`CountingAllocator`], only the mapped ones.
pub fn held() -> u64 {
    HELD.load(Relaxed).max(0) as u64
}

/// Makes the allocator give large blocks back to the system. By itself glibc keeps those of up to
/// 32 MB when they are freed, which can take a process to half as much again as a small `budget`.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "glibc has no safe interface")]
pub fn fit_to(budget: u64) {
    const LARGEST_KEPT: u64 = 32 << 20;
    let large = (budget / 512).max(128 << 10);
    if large < LARGEST_KEPT {
        // SAFETY: `mallopt` takes any values, and locks what it changes.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, large as i32);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * large as i32);
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn fit_to(_budget: u64) {}

/// Counts bytes that were mapped past the allocator, until it is dropped.
pub struct Mapped(isize);

impl Mapped {
    pub fn new(bytes: usize) -> Self {
        HELD.fetch_add(bytes as isize, Relaxed);
        Self(bytes as isize)
    }
}

impl Drop for Mapped {
    fn drop(&mut self) {
        HELD.fetch_sub(self.0, Relaxed);
    }
}

#[cfg(feature = "cli")]
pub use allocator::CountingAllocator;

#[cfg(feature = "cli")]
#[expect(unsafe_code, reason = "an allocator has no safe interface")]
mod allocator {
    use super::{HELD, Relaxed};
    use std::alloc::{GlobalAlloc, Layout};
    use std::cell::Cell;

    /// A thread keeps changes to itself up to this many bytes. The allocators on crates.io update
    /// one shared counter at every call, which makes threads wait for each other.
    const MOST_UNREPORTED: isize = 32 << 10;
    /// About what the system keeps beside each block.
    const BLOCK_OVERHEAD: isize = 16;

    thread_local! {
        static UNREPORTED: Cell<isize> = const { Cell::new(0) };
    }

    #[inline]
    fn count(change: isize) {
        let unreported = UNREPORTED.get() + change;
        if unreported.abs() < MOST_UNREPORTED {
            UNREPORTED.set(unreported);
        } else {
            UNREPORTED.set(0);
            HELD.fetch_add(unreported, Relaxed);
        }
    }

    /// An allocator that counts what it hands out.
    pub struct CountingAllocator<A>(pub A);

    // SAFETY: each method passes its arguments on to the inner allocator, and returns its result.
    // Counting neither allocates nor unwinds.
    unsafe impl<A: GlobalAlloc> GlobalAlloc for CountingAllocator<A> {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            count(layout.size() as isize + BLOCK_OVERHEAD);
            // SAFETY: the caller keeps the contract of this same method.
            unsafe { self.0.alloc(layout) }
        }

        unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
            count(layout.size() as isize + BLOCK_OVERHEAD);
            // SAFETY: as above.
            unsafe { self.0.alloc_zeroed(layout) }
        }

        unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
            count(new_size as isize - layout.size() as isize);
            // SAFETY: as above.
            unsafe { self.0.realloc(block, layout, new_size) }
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            count(-(layout.size() as isize) - BLOCK_OVERHEAD);
            // SAFETY: as above.
            unsafe { self.0.dealloc(block, layout) }
        }
    }
}
