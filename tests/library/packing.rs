//! The most tiles that fit, against a count of all packings by their number of tiles.

use crate::{seeded, tile_sets};
use boardcover::{Board, Counter, Engine, Method, Search};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use std::cell::RefCell;
use std::collections::BTreeMap;

#[test]
fn no_packing_has_more_tiles_on_boards_up_to_8x8() {
    let searches = RefCell::new(BTreeMap::<Search, usize>::new());
    let boards = (3..=8usize, 3..=8usize, 0.0..0.3, any::<u64>()).prop_map(|(height, width, blocked, seed)| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        Board::from_fn(height, width, |_, _| !rng.random_bool(blocked)).unwrap()
    });
    let check = |(tiles, board)| {
        let counter = Counter::new().tiles(tiles).threads(1.try_into().unwrap());
        // The sweep that counts has no bound and no beam, which are what a packing's proof rests on.
        let by_tiles = counter.clone().engine(Engine::Hashed).gaps(true).by("all").report_on(&board).unwrap();
        // Gaps change no packing, but as a rule they keep a board from the kernel for small ones.
        for counter in [counter.clone(), counter.gaps(true)] {
            let packing = counter.pack(&board).unwrap();
            prop_assert_eq!(packing.tiles + 1, by_tiles.counts.as_ref().unwrap().len());
            prop_assert_eq!(packing.cover.is_some(), by_tiles.count != 0);
            if let Method::Search(search) = packing.method {
                *searches.borrow_mut().entry(search).or_default() += 1;
            }
        }
        Ok(())
    };
    TestRunner::new(seeded(400)).run(&(tile_sets(true), boards), check).unwrap();
    let searches = searches.into_inner();
    for search in [Search::Complete, Search::Beam, Search::Matching, Search::Greedy] {
        assert!(searches.get(&search) >= Some(&3), "{searches:?}");
    }
}
