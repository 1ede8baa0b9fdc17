//! Finds an order for a sweep, with no geometry to go by.
//!
//! Some items, such as the pieces of a puzzle, meet nearly all others, and go last. The rest are
//! taken one by one: always an item that opens the fewest new ones, and of those the one that has
//! been open longest. Several starts are tried, and the order with the narrowest cuts is kept.

use crate::problem::Lists;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// About how many pairs of neighbours all starts together may read.
const MOST_PAIRS: usize = 2_000_000;
const MOST_STARTS: usize = 24;

/// The place of each of so many `items` in a good order, and the number of pieces. The items from
/// `needed` on are optional. They stay last, with the pieces before them.
pub fn ranks(options: &Lists, items: usize, needed: usize) -> (Vec<u32>, usize) {
    let covering = options.inverse(items);
    let is_global = global_items(options, &covering, needed);
    let mut seen = vec![u32::MAX; items];
    let mut neighbours = Lists::default();
    for item in 0..items as u32 {
        let near = covering[item].iter().filter(|_| !is_global[item as usize]).flat_map(|&option| &options[option]);
        neighbours.push(
            near.copied()
                .filter(|&it| !is_global[it as usize] && std::mem::replace(&mut seen[it as usize], item) != item),
        );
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
    (best.expect("the given order is one"), piece_count)
}

/// The optional items, and the pieces: a set of items of which no option has two, and which each meet most others.
fn global_items(options: &Lists, covering: &Lists, needed: usize) -> Vec<bool> {
    let (mut seen, items) = (vec![u32::MAX; covering.len()], covering.len());
    let mut reach = |item: u32| {
        covering[item]
            .iter()
            .flat_map(|&it| &options[it])
            .filter(|&&it| std::mem::replace(&mut seen[it as usize], item) != item)
            .count()
    };
    let reaches = Vec::from_iter((0..items as u32).map(&mut reach));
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
    is_global
}

/// The order from `start`, whose second item is its neighbour number `turn`.
fn grow(neighbours: &Lists, items: &[u32], start: u32, turn: usize) -> Vec<u32> {
    let mut unopened = Vec::from_iter(neighbours.iter().map(<[u32]>::len));
    let (mut opened_at, mut is_done) = (vec![None; unopened.len()], vec![false; unopened.len()]);
    let (mut order, mut queue, mut seeds) = (Vec::new(), BinaryHeap::new(), items.iter().copied());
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
                if let Some(since) = opened_at[other as usize].filter(|_| !is_done[other as usize]) {
                    queue.push(Reverse((unopened[other as usize], since, other)));
                }
            }
        }
    }
    order
}
