//! The library, through its public interface.

#[path = "../support/boards.rs"]
mod boards;
mod counting;
mod covers;
mod drawings;
mod explaining;
mod forms;
mod formulas;
mod kits;
mod known_counts;
mod options;
mod packing;
mod pieces;
mod placed;
mod rules;
mod series;
mod solving;
mod specs;

use boardcover::{Board, Orientations, TileSet};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand::{SeedableRng, rngs::ChaCha8Rng};

/// A test's usual seed, unless `BOARDCOVER_SEED` asks for other cases.
fn seed(usual: u64) -> u64 {
    std::env::var("BOARDCOVER_SEED").map_or(usual, |seed| seed.parse().unwrap())
}

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(seed(2027)), failure_persistence: None, ..Config::default() }
}

/// One to three tiles, chiral ones among them, under any rule, some with copy limits.
fn tile_sets(with_limits: bool) -> impl Strategy<Value = TileSet> {
    let grown = prop::collection::vec((0..5usize, 0..4usize), 1..5).prop_map(|moves| {
        let mut cells = vec![(4, 4)];
        for (from, direction) in moves {
            let (row, column) = cells[from % cells.len()];
            cells.push([(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)][direction]);
        }
        let row = |row| String::from_iter((0..9).map(|column| if cells.contains(&(row, column)) { '#' } else { '.' }));
        Vec::from_iter((0..9).map(row)).join("/")
    });
    let tile = prop_oneof![
        grown,
        prop::sample::select(&["L3", "domino", "trominoes", "L4", "J4", "S4", "O4"][..]).prop_map(String::from)
    ];
    let copies =
        prop::sample::select(if with_limits { &["", "", "", "", ":1", ":2", ":0-2", ":1-4"][..] } else { &[""] });
    let rule = prop::sample::select(&[Orientations::Free, Orientations::OneSided, Orientations::Fixed][..]);
    (prop::collection::vec((tile, copies), 1..4), rule).prop_map(|(items, rule)| {
        TileSet::parse(&Vec::from_iter(items.into_iter().map(|(tile, copies)| tile + copies)).join(","), rule).unwrap()
    })
}

/// A tile set and a board of up to `side`×`side` that usually has a cover. Some boards are open.
fn puzzles(tiles: impl Strategy<Value = TileSet>, side: usize) -> impl Strategy<Value = (TileSet, Board)> {
    (tiles, 3..=side, 3..=side, any::<u64>()).prop_map(|(tiles, height, width, seed)| {
        let dropped = boards::dropped(&mut ChaCha8Rng::seed_from_u64(seed), &tiles, height, width, 1.0);
        (tiles, if seed % 5 == 0 { Board::open(height, width).unwrap() } else { dropped })
    })
}
