//! How much memory, and how many threads, the machine has room for.

use super::{cgroup, slurm};
use std::path::Path;
use sysinfo::System;

/// Assumed on a system that tells nothing about its memory.
const UNKNOWN_MEMORY: u64 = 1 << 30;
/// The address space of one worker: two threads, each with a stack and an allocator's arena of
/// 64 MiB, which takes twice that while it is being aligned.
const WORKER_ADDRESSES: u64 = 270 << 20;

/// The least of the machine's free memory, the room in our cgroups, Slurm's share, and half of our address space.
pub fn available_memory() -> u64 {
    let half_of_addresses = address_room().map(|bytes| bytes / 2);
    let limits = [free_memory(), cgroup::room(Path::new("/")), slurm::memory(&slurm::environment), half_of_addresses];
    limits.into_iter().flatten().min().unwrap_or(UNKNOWN_MEMORY)
}

/// The cores that we may use.
pub fn cores() -> usize {
    let present = std::thread::available_parallelism().map_or(1, usize::from);
    slurm::cores(&slurm::environment).map_or(present, |given| present.min(given as usize))
}

/// The most workers that fit the other half of our address space.
pub fn most_workers() -> usize {
    address_room().map_or(usize::MAX, |bytes| (bytes / 2 / WORKER_ADDRESSES).max(1) as usize)
}

fn free_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    // On macOS, "available" takes in the active memory of other programs.
    let unused = system.total_memory().saturating_sub(system.used_memory());
    (system.total_memory() > 0).then_some(system.available_memory().min(unused))
}

/// What `ulimit -v` and `ulimit -d` leave.
#[cfg(target_os = "linux")]
fn address_room() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    let room = |(resource, field): (Resource, &str)| {
        let limit = getrlimit(resource).current?;
        let taken = cgroup::field(Path::new("/proc/self/status"), field).unwrap_or(0);
        Some(limit.saturating_sub(taken << 10))
    };
    [(Resource::As, "VmSize:"), (Resource::Data, "VmData:")].into_iter().filter_map(room).min()
}

#[cfg(not(target_os = "linux"))]
fn address_room() -> Option<u64> {
    None
}
