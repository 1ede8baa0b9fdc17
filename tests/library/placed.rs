//! Tiles that are laid already. `rules.rs` mixes them with every other rule.

use crate::{puzzles, seeded, tile_sets};
use boardcover::{Board, Counter, Error, Reader, Wrap, reference};
use proptest::prelude::*;

fn board(text: &str) -> Board {
    Reader::new(text.as_bytes()).placed(true).next().unwrap().unwrap()
}

fn counter(spec: &str) -> Counter {
    Counter::new().tiles(spec.parse().unwrap())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn hints_keep_exactly_the_covers_that_have_them((tiles, board) in puzzles(tile_sets(true), 5), pick: prop::sample::Index, mask: u8) {
        let mut covers = Vec::new();
        reference::for_each_cover(&board, &tiles, |cover| covers.push(cover.to_vec()));
        prop_assume!(!covers.is_empty());
        let hints = Vec::from_iter(pick.get(&covers).iter().zip(0..8).filter(|(_, bit)| mask >> bit & 1 == 1));
        let letter = |row, column| hints.iter().find(|(hint, _)| hint.1.contains(&(row, column))).map(|(_, bit)| char::from(b'a' + bit));
        let (hinted, counter) = (board.with_placed(letter), Counter::new().tiles(tiles));
        let expected = covers.iter().filter(|cover| hints.iter().all(|(hint, _)| cover.contains(hint))).count();
        prop_assert_eq!(counter.count(&hinted).unwrap(), expected as u64);
        for cover in counter.covers(&hinted).unwrap().iter().take(20).map(Result::unwrap) {
            prop_assert!(hints.iter().all(|(hint, _)| cover.pieces().any(|piece| piece.cells == hint.1)));
        }
    }
}

#[test]
fn a_symmetry_must_keep_the_laid_tiles_and_not_just_their_cells() {
    // A quarter turn keeps the middle square, but not the two dominoes on it.
    let (dominoes, distinct) = (board("....\n.aa.\n.bb.\n....\n"), counter("domino").distinct(true));
    assert_eq!(distinct.count(&dominoes).unwrap(), 2);
    assert_eq!(counter("domino,O4:1").distinct(true).count(&board("....\n.aa.\n.aa.\n....\n")).unwrap(), 1);
}

#[test]
fn a_group_goes_round_a_joined_edge() {
    assert_eq!(counter("domino").wrap(Wrap::Cylinder).count(&board("a..a\n")).unwrap(), 1);
    assert!(
        matches!(counter("domino").count(&board("a..a\n")), Err(Error::Unsupported(cause)) if cause.to_string().contains("no tile"))
    );
}

#[test]
fn a_laid_tile_uses_up_a_copy() {
    assert_eq!(counter("L3:1,monomino").count(&board("aa.\na..\n")).unwrap(), 1);
    assert!(
        matches!(counter("L3:1").count(&board("aab\nabb\n")), Err(Error::Unsupported(cause)) if cause.to_string().contains("no copy"))
    );
}

#[test]
fn large_boards_keep_their_hints_when_solved_and_packed() {
    let hint = [(20, 20), (20, 21), (21, 21)];
    let board = Board::open(60, 60).unwrap().with_placed(|row, column| hint.contains(&(row, column)).then_some('a'));
    let covers = [Counter::new().solve(&board).unwrap().cover().cloned(), Counter::new().pack(&board).unwrap().cover];
    for cover in covers.map(Option::unwrap) {
        assert!(cover.pieces().len() == 1200 && cover.pieces().any(|piece| piece.cells == hint));
    }
}
