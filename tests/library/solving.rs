//! One cover, uniqueness and proofs, against counts.

use crate::{boards, puzzles, rules::questions, seeded, tile_sets};
use boardcover::{Board, Count, Counter, Engine, Figure, Grid, Proof, Search, Solution, Uniqueness};
use proptest::prelude::*;

fn assert_agrees(counter: &Counter, board: &Board, count: &Count, seed: u64) {
    match counter.clone().unique(true).seed(seed).solve(board).unwrap() {
        Solution::Covered { uniqueness: Some(Uniqueness::Unique), .. } => assert_eq!(*count, 1),
        Solution::Covered { uniqueness: Some(Uniqueness::Second(_)), .. } => assert!(*count != 0 && *count != 1),
        Solution::Impossible(proof) => assert_eq!(*count, 0, "{proof}"),
        other => panic!("{other:?}"),
    }
}

proptest! {
    #![proptest_config(seeded(700))]

    #[test]
    fn solving_agrees_with_the_reference_under_every_rule(question in questions(), seed: u64) {
        let count = question.reference().count(&question.board).unwrap();
        assert_agrees(&question.counter().verify(true), &question.board, &count, seed);
    }

    #[test]
    fn solving_agrees_with_a_sweep_on_larger_boards((tiles, board) in puzzles(tile_sets(true), 8), seed: u64) {
        let count = Counter::new().tiles(tiles.clone()).engine(Engine::Hashed).count(&board).unwrap();
        assert_agrees(&Counter::new().tiles(tiles), &board, &count, seed % 2);
    }
}

fn solve(spec: &str, board: &Board) -> Solution {
    Counter::new().tiles(spec.parse().unwrap()).verify(true).solve(board).unwrap()
}

#[test]
fn each_search_answers_its_kind_of_board() {
    let open = |height, width| Board::open(height, width).unwrap();
    let sample = |name| boards::data(&format!("boards/{name}.txt")).parse().unwrap();
    let cases = [
        ("L3", Board::from_fn(2, 70, |row, column| row + column < 2).unwrap(), Search::Pruning),
        ("pentominoes:1", open(3, 20), Search::Beam),
        ("L3", sample("blocked-100"), Search::Repair),
        ("domino", Figure::Aztec.board(Grid::Square, 30).unwrap(), Search::Matching),
        ("Y5", open(100, 100), Search::Cutting),
        ("hexominoes:0-1,pentominoes:1", open(12, 12), Search::Complete),
    ];
    let found = cases.each_ref().map(|(spec, board, _)| match solve(spec, board) {
        Solution::Covered { search, .. } => search,
        other => panic!("{spec}: {other:?}"),
    });
    assert_eq!(found, cases.map(|case| case.2));
}

#[test]
fn colourings_rule_out_the_classic_boards() {
    let mutilated = Board::from_fn(40, 40, |row, column| ![(0, 0), (39, 39)].contains(&(row, column))).unwrap();
    let open = |height, width| Board::open(height, width).unwrap();
    for (spec, board) in [("domino", mutilated), ("I4", open(50, 50)), ("hexominoes:1", open(14, 15))] {
        assert!(matches!(solve(spec, &board), Solution::Impossible(Proof::Colouring(_))), "{spec}");
    }
}
