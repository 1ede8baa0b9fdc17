//! What a walk backwards asks of a table: states, and one of the ways to each.

use crate::engine::hashed::{Key, Layout, padded};
use dashu_int::UBig;

/// A state of a table, free of any layout.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct State {
    /// The open cells that are covered, in rising order.
    pub covered: Vec<u32>,
    /// A key with only the copy counters set.
    pub counters: Key,
}

impl State {
    pub fn of(key: &[u64], layout: &Layout, is_open: impl Fn(u32) -> bool) -> Self {
        let mut covered: Vec<_> = layout.cells().filter(|&cell| is_open(cell) && layout.covers(key, cell)).collect();
        covered.sort_unstable();
        Self { covered, counters: layout.counters(key) }
    }

    /// The key of this state, with the cells `closed` covered too.
    pub fn key(&self, layout: &Layout, closed: &[u32]) -> Key {
        let mut key = layout.mask(layout.words(), self.covered.iter().chain(closed).copied());
        key.iter_mut().zip(padded(&self.counters, layout.words())).for_each(|(word, counters)| *word |= counters);
        key
    }
}

/// For each cover being worked out: which state it reaches, and which of the ways to it it takes.
#[derive(Default)]
pub struct Requests {
    pub states: Vec<State>,
    pub ways: Vec<Request>,
}

pub struct Request {
    pub cover: u32,
    pub state: u32,
    pub index: UBig,
}

/// Where each of some consecutive runs of indices starts.
pub fn starts<'a>(lengths: impl Iterator<Item = &'a UBig>) -> Vec<UBig> {
    let mut total = UBig::ZERO;
    lengths
        .map(|length| {
            let end = &total + length;
            std::mem::replace(&mut total, end)
        })
        .collect()
}

/// Finds the run that holds `index`, and makes `index` count from that run's start.
pub fn locate(starts: &[UBig], index: &mut UBig) -> usize {
    let run = starts.partition_point(|start| start <= index) - 1;
    *index -= &starts[run];
    run
}
