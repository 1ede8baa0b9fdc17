//! Listing, indexing and sampling.

use crate::{boards, puzzles, seeded, tile_sets};
use boardcover::{Board, Count, Counter, Cover, TileSet, reference};
use proptest::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

fn laid(cover: &Cover) -> Vec<reference::Laid> {
    cover.pieces().map(|piece| (piece.tile, piece.cells.clone())).collect()
}

pub fn assert_valid(cover: &Cover, board: &Board, tiles: &TileSet) {
    let mut cells: Vec<_> = cover.pieces().flat_map(|piece| piece.cells.clone()).collect();
    cells.sort_unstable();
    assert_eq!(cells, Vec::from_iter(board.cells()));
    for piece in cover.pieces() {
        let left = piece.cells.iter().map(|cell| cell.1).min().unwrap();
        let shape: Vec<_> = piece.cells.iter().map(|(row, column)| (row - piece.cells[0].0, column - left)).collect();
        assert!(tiles.tiles()[piece.tile].orientations().iter().any(|known| known.cells() == shape));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_list_is_the_references_and_an_index_picks_from_it((tiles, board) in puzzles(tile_sets(true), 5), pick: prop::sample::Index) {
        let counter = Counter::new().tiles(tiles.clone());
        let covers = counter.covers(&board).unwrap();
        prop_assume!(covers.count().to_u64().unwrap() < 20_000);
        let listed: Vec<_> = covers.iter().map(|cover| laid(&cover.unwrap())).collect();
        let mut expected = BTreeSet::new();
        reference::for_each_cover(&board, &tiles, |cover| _ = expected.insert(cover.to_vec()));
        prop_assert_eq!(listed.len(), expected.len());
        prop_assert_eq!(BTreeSet::from_iter(listed.clone()), expected);
        let index = pick.index(listed.len() + 1);
        prop_assert_eq!(covers.get(&Count::from(index as u64)).unwrap().as_ref().map(laid), listed.get(index).cloned());
    }
}

#[test]
fn large_boards_give_valid_and_distinct_covers_whatever_the_resources() {
    let sample = |name: &str| boards::data(name).parse().unwrap();
    for (spec, board) in [
        ("L3", sample("boards/scattered-48.txt")),
        ("L3", Board::open(15, 18).unwrap()),
        ("tetrominoes", Board::open(8, 8).unwrap()),
    ] {
        let tiles: TileSet = spec.parse().unwrap();
        let draw = |counter: Counter| {
            let counter = counter.tiles(tiles.clone());
            let covers = counter.covers(&board).unwrap();
            let drawn: Vec<_> = covers.sample(20, 7).chain(covers.iter().take(200)).map(Result::unwrap).collect();
            drawn.iter().for_each(|cover| assert_valid(cover, &board, &tiles));
            assert_eq!(laid(&covers.get(drawn[3].index()).unwrap().unwrap()), laid(&drawn[3]));
            drawn.iter().map(laid).collect::<Vec<_>>()
        };
        let drawn = draw(Counter::new());
        assert_eq!(BTreeSet::from_iter(&drawn).len(), 220);
        assert_eq!(
            draw(Counter::new().threads(1.try_into().unwrap()).memory(if board.height() == 15 {
                2_500_000
            } else {
                30_000_000
            })),
            drawn
        );
    }
}

#[test]
fn samples_are_uniform() {
    let counter = Counter::new();
    let mut tally = BTreeMap::new();
    for cover in counter.covers(&Board::open(6, 6).unwrap()).unwrap().sample(162 * 200, 1) {
        *tally.entry(laid(&cover.unwrap())).or_insert(0.0) += 1.0;
    }
    let chi_squared: f64 = tally.values().map(|seen: &f64| (seen - 200.0).powi(2) / 200.0).sum();
    // With 161 degrees of freedom, 99.8% of fair samples fall in this range.
    assert!(tally.len() == 162 && (111.0..222.0).contains(&chi_squared), "{chi_squared}");
}
