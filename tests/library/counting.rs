//! Counts against the reference, over random boards, tiles and options.

use crate::{boards, puzzles, seeded, tile_sets};
use boardcover::{Board, Counter, Engine, Method, TileSet, reference};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use std::cell::Cell;
use std::ops::ControlFlow::Continue;

#[test]
fn every_engine_equals_the_reference_and_most_boards_have_a_cover() {
    let covered = Cell::new(0);
    let check = |(tiles, board): (TileSet, Board)| {
        let expected = reference::count(&board, &tiles);
        covered.set(covered.get() + usize::from(expected > 0));
        for engine in [Engine::Auto, Engine::Hashed, Engine::Packed, Engine::Plain]
            .into_iter()
            .filter(|engine| engine.check(&tiles).is_ok())
        {
            let counter = Counter::new().tiles(tiles.clone()).engine(engine);
            let report = counter.report_on(&board).unwrap();
            prop_assert_eq!(report.count.clone(), expected);
            prop_assert_eq!(report.method, counter.explain(&board).unwrap().method);
            let ran = match report.method {
                Method::Hashed | Method::Folded | Method::Tree => Engine::Hashed,
                Method::Packed => Engine::Packed,
                Method::Plain => Engine::Plain,
                Method::Pruning if expected < 2 => engine,
                _ => Engine::Auto,
            };
            prop_assert!(engine == Engine::Auto || ran == engine, "{:?} ran {:?}", engine, report.method);
        }
        Ok(())
    };
    TestRunner::new(seeded(300)).run(&puzzles(Just(TileSet::default()), 8), check).unwrap();
    assert!(covered.take() > 225);
    TestRunner::new(seeded(600)).run(&puzzles(tile_sets(true), 5), check).unwrap();
    assert!(covered.get() > 300, "{covered:?}");
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn turns_flips_threads_and_moduli_change_nothing_else(
        (_, board) in puzzles(Just(TileSet::default()), 22),
        turn in 1..8usize,
        threads in 1..5usize,
        modulus in prop_oneof![1..1000u64, 1..=u64::MAX, Just(u64::MAX)],
    ) {
        let count = Counter::new().count(&board).unwrap();
        let other = Counter::new().threads(threads.try_into().unwrap());
        prop_assert_eq!(&other.count(&boards::turned(&board, turn)).unwrap(), &count);
        let residue = num_bigint::BigUint::from_bytes_le(&count.to_le_bytes()) % modulus;
        prop_assert_eq!(other.modulo(modulus.try_into().unwrap()).count(&board).unwrap().to_string(), residue.to_string());
    }

    #[test]
    fn verification_passes_on_any_tile_set((tiles, board) in puzzles(tile_sets(true), 8), distinct: bool) {
        let report = Counter::new().tiles(tiles).distinct(distinct).verify(true).report_on(&board).unwrap();
        prop_assert!(report.confirmed_by.is_some());
    }
}

/// The covers up to symmetry, found by listing each class. It shares nothing with Burnside's lemma.
fn classes(board: &Board, tiles: &TileSet) -> u64 {
    let side = board.height();
    let mut covers = std::collections::BTreeSet::new();
    let image = |cover: &[Vec<(usize, usize)>], turn: usize| {
        let moved = |&(row, column): &(usize, usize)| {
            let (row, column) = (
                if turn & 1 == 0 { row } else { side - 1 - row },
                if turn & 2 == 0 { column } else { board.width() - 1 - column },
            );
            if turn & 4 == 0 { (row, column) } else { (column, row) }
        };
        let mut pieces: Vec<Vec<_>> = cover.iter().map(|cells| cells.iter().map(moved).collect()).collect();
        pieces.iter_mut().for_each(|cells| cells.sort_unstable());
        pieces.sort_unstable();
        pieces
    };
    reference::for_each_cover(board, tiles, |cover| {
        _ = covers.insert(image(&Vec::from_iter(cover.iter().map(|laid| laid.1.clone())), 0))
    });
    covers
        .iter()
        .filter(|&cover| (1..8).map(|turn| image(cover, turn)).all(|other| other >= *cover || !covers.contains(&other)))
        .count() as u64
}

#[test]
fn distinct_counts_are_the_classes_of_covers() {
    for (spec, height, width) in [
        ("L3", 6, 6),
        ("domino", 4, 4),
        ("tetrominoes", 4, 4),
        ("trominoes", 3, 5),
        ("L3,monomino:1", 5, 5),
        ("monomino,domino", 1, 7),
    ] {
        let (tiles, board) = (spec.parse::<TileSet>().unwrap(), Board::open(height, width).unwrap());
        assert_eq!(
            Counter::new().tiles(tiles.clone()).distinct(true).count(&board).unwrap(),
            classes(&board, &tiles),
            "{spec}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn distinct_counts_equal_the_reference(tiles in tile_sets(true), height in 2..6usize, width in 2..5usize, hole: bool, modulus in 1..17u64) {
        // The blocked margin must not hide the symmetry.
        let is_free = |row, column| row < height && column < width && !(hole && (row, column) == (height / 2, width / 2));
        let (board, counter) = (Board::from_fn(height + 1, width + 2, is_free).unwrap(), Counter::new().tiles(tiles).distinct(true));
        let expected = counter.clone().engine(Engine::Backtrack).count(&board).unwrap().to_u64().unwrap();
        prop_assert_eq!(counter.count(&board).unwrap(), expected);
        prop_assert_eq!(counter.modulo(modulus.try_into().unwrap()).count(&board).unwrap(), expected % modulus);
    }
}

#[test]
fn a_batch_answers_in_order_with_slow_boards_among_quick_ones() {
    let mut boards: Vec<_> = boardcover::judge::Limits::default().boards(1).take(3000).collect();
    for at in [0, 700, 701, 2999] {
        boards[at] = Board::open(15, 15).unwrap();
    }
    let expected: Vec<_> =
        boards.iter().zip(1..).map(|(board, case)| (case, boardcover::count(board).unwrap())).collect();
    for threads in [1, 2, 5] {
        let mut found = Vec::new();
        let flow = Counter::new().threads(threads.try_into().unwrap()).batch(
            |feed| boards.iter().try_for_each(|board| feed.push(board.clone())),
            |answers| {
                found.extend(answers.iter().map(|answer| (answer.case, answer.report.clone().unwrap().count)));
                Continue(())
            },
        );
        assert!(flow.is_continue() && found == expected);
    }
}
