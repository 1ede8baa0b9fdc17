//! The threads of a counter.

use super::machine::{cores, most_workers};
use crate::error::Result;
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

/// A `rayon` pool that starts only when there is work to share.
#[derive(Default)]
pub struct Pool {
    wanted: Option<usize>,
    size: OnceLock<usize>,
    threads: OnceLock<Option<Threads>>,
}

struct Threads {
    pool: ThreadPool,
    /// The process that started them. The child of a fork has none of its parent's threads.
    process: u32,
}

impl Pool {
    pub fn with_size(size: usize) -> Self {
        Self { wanted: Some(size), ..Self::default() }
    }

    pub fn size(&self) -> usize {
        *self.size.get_or_init(|| self.wanted.unwrap_or_else(cores).min(most_workers()))
    }

    /// `None` if the calling thread is to do all the work: it is the only one, or no other is to be had.
    pub fn threads(&self) -> Option<&ThreadPool> {
        let start = || {
            let pool = ThreadPoolBuilder::new().num_threads(self.size()).build().ok()?;
            Some(Threads { pool, process: std::process::id() })
        };
        let threads = self.threads.get_or_init(|| if self.size() > 1 { start() } else { None }).as_ref()?;
        (threads.process == std::process::id()).then_some(&threads.pool)
    }

    /// Hands out `items` to one worker per thread, or to a single one unless `parallel`, and
    /// returns the workers' final states. The first error stops them all.
    pub fn share<I: Iterator + Send, S: Send>(
        &self,
        parallel: bool,
        items: I,
        start: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, I::Item) -> Result<()> + Sync,
    ) -> Result<Vec<S>> {
        let workers = match items.size_hint().1.unwrap_or(usize::MAX) {
            most @ 2.. if parallel => self.size().min(most),
            _ => 1,
        };
        let (items, failed) = (Mutex::new(items), AtomicBool::new(false));
        let next = || items.lock().expect("no holder panics").next().filter(|_| !failed.load(Relaxed));
        let worker = |_| {
            let mut state = start();
            while let Some(item) = next() {
                work(&mut state, item).inspect_err(|_| failed.store(true, Relaxed))?;
            }
            Ok(state)
        };
        match (workers > 1).then(|| self.threads()).flatten() {
            Some(threads) => threads.install(|| (0..workers).into_par_iter().map(worker).collect()),
            None => Ok(vec![worker(0)?]),
        }
    }

    /// Maps `items` in order, on all threads if `parallel`.
    pub fn map<I: Iterator + Send, T: Send>(
        &self,
        parallel: bool,
        items: I,
        work: impl Fn(I::Item) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let parts = self.share(parallel, items.enumerate(), Vec::new, |done, (index, item)| {
            done.push((index, work(item)?));
            Ok(())
        })?;
        let mut done: Vec<_> = parts.into_iter().flatten().collect();
        done.sort_by_key(|&(index, _)| index);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }
}
