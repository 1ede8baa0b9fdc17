//! Finds an order for a sweep, with no geometry to go by.
//!
//! Some items, such as the pieces of a puzzle, meet nearly all others, and go last. The rest are
//! taken one by one: always an item that opens the fewest new ones, and of those the one that has
//! been open longest. Several starts are tried, and the order with the narrowest cuts is kept.

use crate::error::Result;
use crate::problem::Lists;
use crate::work::Work;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// About how many pairs of neighbours all starts together may read.
const MOST_PAIRS: usize = 2_000_000;
const MOST_STARTS: usize = 24;
/// The most items of an option that are all each other's neighbours.
const LINK_ITEMS: usize = 64;
/// The bytes for a neighbour in its list, which may have just doubled, and in the queue.
const NEIGHBOUR_BYTES: u64 = 16;

/// The place of each of so many `items` in a good order, and the number of pieces. The items from
/// `needed` on are optional. They stay last, with the pieces before them.
pub fn ranks(options: &Lists, items: usize, needed: usize, work: &Work) -> Result<(Vec<u32>, usize)> {
    let (covering, all_neighbours) = (options.inverse(items), Neighbours::new(options, items));
    let is_global = global_items(options, &covering, &all_neighbours, needed, work)?;
    let (mut neighbours, mut seen, mut lease) = (Lists::default(), vec![u32::MAX; items], work.budget.empty_lease());
    for item in 0..items as u32 {
        let are_local = |other: &u32| !is_global[item as usize] && !is_global[*other as usize];
        neighbours.push(all_neighbours.of(item, &mut seen).filter(are_local));
        lease.grow_to(NEIGHBOUR_BYTES * neighbours.total() as u64)?;
        work.advance(0.0)?;
    }
    let local = Vec::from_iter((0..items as u32).filter(|&item| !is_global[item as usize]));
    let mut starts = local.clone();
    starts.sort_by_key(|&item| covering[item].len());
    let tries = (MOST_PAIRS / neighbours.total().max(1)).clamp(1, MOST_STARTS);
    let orders =
        starts.iter().take(4).flat_map(|&start| (0..MOST_STARTS / 4).map(move |turn| (start, turn))).take(tries);
    let orders = orders.map(|(start, turn)| grow(&neighbours, &starts, start, turn));
    let with_ranks = |order: Vec<u32>| {
        let (mut ranks, global) = (vec![0; items], (0..items as u32).filter(|&item| is_global[item as usize]));
        order.into_iter().chain(global).zip(0..).for_each(|(item, rank)| ranks[item as usize] = rank);
        ranks
    };
    let spread = |ranks: &Vec<u32>| {
        let span = |option: &[u32]| {
            let ranks = option.iter().filter(|&&it| !is_global[it as usize]).map(|&it| u64::from(ranks[it as usize]));
            ranks.clone().max().unwrap_or(0) - ranks.min().unwrap_or(0)
        };
        options.iter().map(|option| span(option).pow(2)).sum::<u64>()
    };
    let piece_count = needed - local.len();
    let best = [local].into_iter().chain(orders).map(with_ranks).min_by_key(spread);
    Ok((best.expect("the given order is one"), piece_count))
}

/// Which items share an option. A long option counts as a chain of short links, or its pairs would not fit in memory.
struct Neighbours {
    links: Lists,
    links_of_items: Lists,
}

impl Neighbours {
    fn new(options: &Lists, items: usize) -> Self {
        let mut links = Lists::default();
        for option in options.iter() {
            for start in (0..option.len()).step_by(LINK_ITEMS - 1).filter(|&it| it == 0 || it + 1 < option.len()) {
                links.push(option[start..].iter().copied().take(LINK_ITEMS));
            }
        }
        Self { links_of_items: links.inverse(items), links }
    }

    /// Each neighbour once, and `item` itself. `seen` has, for each item, the last one that it was given for.
    fn of(&self, item: u32, seen: &mut [u32]) -> impl Iterator<Item = u32> {
        let near = self.links_of_items[item].iter().flat_map(|&link| &self.links[link]).copied();
        near.filter(move |&other| std::mem::replace(&mut seen[other as usize], item) != item)
    }
}

/// The optional items, and the pieces: a set of items of which no option has two, and which each meet most others.
fn global_items(
    options: &Lists,
    covering: &Lists,
    neighbours: &Neighbours,
    needed: usize,
    work: &Work,
) -> Result<Vec<bool>> {
    let (mut seen, items) = (vec![u32::MAX; covering.len()], covering.len());
    let reach = |item: u32| work.advance(0.0).map(|()| neighbours.of(item, &mut seen).count());
    let reaches = (0..items as u32).map(reach).collect::<Result<Vec<_>>>()?;
    let mut widest = Vec::from_iter((0..needed as u32).filter(|&item| 2 * reaches[item as usize] > items));
    widest.sort_by_key(|&item| Reverse(reaches[item as usize]));
    let (mut is_global, mut is_claimed) =
        (Vec::from_iter((0..items).map(|item| item >= needed)), vec![false; options.len()]);
    for item in widest {
        if covering[item].iter().all(|&option| !is_claimed[option as usize]) {
            covering[item].iter().for_each(|&option| is_claimed[option as usize] = true);
            is_global[item as usize] = true;
        }
    }
    Ok(is_global)
}

/// The order from `start`, whose second item is its neighbour number `turn`.
fn grow(neighbours: &Lists, items: &[u32], start: u32, turn: usize) -> Vec<u32> {
    let mut unopened = Vec::from_iter(neighbours.iter().map(<[u32]>::len));
    let (mut opened_at, mut is_done) = (vec![None; unopened.len()], vec![false; unopened.len()]);
    let (mut order, mut queue, mut seeds) = (Vec::new(), BinaryHeap::new(), items.iter().copied());
    let (mut changed, mut has_changed) = (Vec::new(), vec![false; unopened.len()]);
    let mut nearest = Vec::from_iter(neighbours[start].iter().copied().filter(|&it| it != start));
    nearest.sort_by_key(|&item| unopened[item as usize]);
    let mut forced = nearest.get(turn).copied().into_iter().chain([start]).collect::<Vec<_>>();
    while let Some(item) =
        forced.pop().or_else(|| queue.pop().map(|Reverse((_, _, item))| item)).or_else(|| seeds.next())
    {
        if std::mem::replace(&mut is_done[item as usize], true) {
            continue;
        }
        order.push(item);
        for &opened in &neighbours[item] {
            if opened_at[opened as usize].is_some() {
                continue;
            }
            opened_at[opened as usize] = Some(order.len());
            for &other in &neighbours[opened] {
                unopened[other as usize] -= 1;
                if !std::mem::replace(&mut has_changed[other as usize], true) {
                    changed.push(other);
                }
            }
        }
        for other in changed.drain(..) {
            has_changed[other as usize] = false;
            if let Some(since) = opened_at[other as usize].filter(|_| !is_done[other as usize]) {
                queue.push(Reverse((unopened[other as usize], since, other)));
            }
        }
    }
    order
}
