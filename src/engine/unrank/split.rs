//! Undoes a join: finds the pair of states that each request came from.

use super::request::{Request, Requests, State, locate, starts};
use crate::engine::hashed::{Key, Layout, Renaming, Table};
use crate::error::Result;
use crate::number::limbs;
use crate::problem::Problem;
use crate::work::Work;
use dashu_int::{UBig, ops::DivRem};
use hashbrown::{HashMap, HashSet};
use std::ops::Range;

/// The bytes charged for a row that may matter, with its places in lists, apart from its key.
const ROW_BYTES: u64 = 200;

fn masked(key: &[u64], mask: &[u64]) -> Key {
    key.iter().zip(mask).map(|(key, mask)| key & mask).collect()
}

/// The requests for the two sides of a join. Pairs are ordered by their left keys.
pub fn split(
    problem: &Problem,
    sides: [&Table; 2],
    laid: &Range<u32>,
    requests: Requests,
    work: &Work,
) -> Result<[Requests; 2]> {
    work.advance(0.0)?;
    let lease = work.budget.empty_lease();
    let mut cells: Vec<_> = sides.iter().flat_map(|side| side.layout.cells()).collect();
    cells.sort_unstable();
    cells.dedup();
    let layout = Layout::new(problem, cells);
    let closed: Vec<_> = layout.cells().filter(|&cell| problem.is_closed(cell, laid)).collect();
    let targets: Vec<_> = requests.states.iter().map(|state| state.key(&layout, &closed)).collect();
    let all_cells = layout.mask(layout.words(), layout.cells());
    // Only rows that agree with some target on the cells that are their side's alone can matter.
    let [(left_own, left), (_, right)] = [0, 1].map(|side| {
        let own = layout.mask(
            layout.words(),
            sides[side].layout.cells().filter(|&cell| sides[1 - side].layout.bit(cell).is_none()),
        );
        let wanted: HashSet<_> = targets.iter().map(|target| masked(target, &own)).collect();
        let (renaming, mut key) = (Renaming::new(&sides[side].layout, &layout), own.clone());
        let rows = sides[side].rows().filter_map(|(old_key, count)| {
            renaming.apply(old_key, &mut key);
            wanted.contains(&masked(&key, &own)).then(|| (key.clone(), count))
        });
        let rows: Result<Vec<_>> =
            rows.map(|row| lease.grow_by(ROW_BYTES + 24 * own.len() as u64).map(|()| row)).collect();
        (own, rows)
    });
    let (mut left, right) = (left?, right?);
    left.sort_by_cached_key(|(key, _)| (masked(key, &left_own), key.clone()));
    let right: HashMap<_, _> = right.into_iter().collect();

    let mut ways = requests.ways;
    ways.sort_by_key(|request| request.state);
    let (mut halves, mut numbers) = (<[Requests; 2]>::default(), [HashMap::new(), HashMap::new()]);
    for group in ways.chunk_by_mut(|a, b| a.state == b.state) {
        let target = &targets[group[0].state as usize];
        let own = masked(target, &left_own);
        let candidates = left[left.partition_point(|(key, _)| masked(key, &left_own) < own)..].iter();
        let pair = |(key, count): &(Key, &[u64])| {
            let covered = masked(key, &all_cells);
            let mut partner: Key = target.iter().zip(&covered).map(|(target, covered)| target ^ covered).collect();
            let fits = masked(target, &covered) == covered && problem.quota.subtract(&mut partner, key);
            let partner_count = limbs::to_big(right.get(&partner).filter(|_| fits)?);
            Some((limbs::to_big(count) * &partner_count, partner_count, [key.clone(), partner]))
        };
        let pairs: Vec<(UBig, UBig, [Key; 2])> =
            candidates.take_while(|(key, _)| masked(key, &left_own) == own).filter_map(pair).collect();
        let starts = starts(pairs.iter().map(|(ways, ..)| ways));
        for request in group {
            let (_, partner_count, keys) = &pairs[locate(&starts, &mut request.index)];
            let indices: [UBig; 2] = (&request.index).div_rem(partner_count).into();
            for (((half, numbers), key), index) in halves.iter_mut().zip(&mut numbers).zip(keys).zip(indices) {
                let state = *numbers.entry(key.clone()).or_insert_with(|| {
                    half.states.push(State::of(key, &layout, |_| true));
                    half.states.len() as u32 - 1
                });
                half.ways.push(Request { cover: request.cover, state, index });
            }
        }
    }
    Ok(halves)
}
