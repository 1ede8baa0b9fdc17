//! Hands the checkers covers and proofs that are false in one way each.

use super::check::{area_proof_holds, area_rules_out, has_stranded_cell, holds, is_cover};
use crate::grid::{Cell, Wrap};
use crate::rule::Puzzle;
use crate::{Board, Counter, Grid, Orientations, Piece, Proof, Solution, TileSet};

fn counter(spec: &str) -> Counter {
    Counter::new().tiles(spec.parse().unwrap())
}

fn on<T>(counter: &Counter, rows: &str, ask: impl FnOnce(&Puzzle) -> T) -> T {
    let rows = Vec::from_iter(rows.split('/').map(str::as_bytes));
    let board = Board::from_fn(rows.len(), rows[0].len(), |row, column| rows[row][column] != b'#').unwrap();
    let board = board.with_optional(|row, column| rows[row][column] == b'?');
    ask(&counter.options.rules.puzzle(&board, &counter.budget).unwrap())
}

fn accepts(counter: &Counter, rows: &str, pieces: &[(usize, &[Cell])]) -> bool {
    let pieces = Vec::from_iter(pieces.iter().map(|&(tile, cells)| Piece { cells: cells.into(), tile, id: 0 }));
    on(counter, rows, |puzzle| is_cover(&pieces, puzzle))
}

fn proves(spec: &str, rows: &str, proof: &Proof) -> bool {
    on(&counter(spec), rows, |puzzle| holds(proof, puzzle).unwrap())
}

#[test]
fn a_cover_has_each_needed_cell_once_and_no_other() {
    let (dominoes, top, bottom) = (counter("domino"), (0, &[(0, 0), (0, 1)][..]), (0, &[(1, 0), (1, 1)][..]));
    assert!(accepts(&dominoes, "../..", &[top, bottom]));
    assert!(accepts(&dominoes, "../??", &[top]));
    assert!(!accepts(&dominoes, "../.?", &[top]));
    assert!(!accepts(&dominoes, "../..", &[top, bottom, top]));
    assert!(!accepts(&dominoes, "../.#", &[top, bottom]));
    assert!(!accepts(&dominoes, "..", &[top, bottom]));
    assert!(!accepts(&dominoes, "##/##/?.", &[]));
}

#[test]
fn each_piece_is_its_tile_in_an_allowed_place() {
    let bent: &[Cell] = &[(0, 0), (0, 1), (1, 0)];
    assert!(accepts(&counter("I3,L3"), "../.#", &[(1, bent)]));
    for tile in [0, 2] {
        assert!(!accepts(&counter("I3,L3"), "../.#", &[(tile, bent)]));
    }
    assert!(!accepts(&counter("domino"), "../.#", &[(0, bent)]));
    assert!(!accepts(&counter("domino"), ".#/#.", &[(0, &[(0, 0), (1, 1)])]));
    let level = Counter::new().tiles(TileSet::parse("##", Orientations::Fixed).unwrap());
    assert!(!accepts(&level, "./.", &[(0, &[(0, 0), (1, 0)])]));
    let upward = Counter::new().tiles(TileSet::parse_on(Grid::Triangle, "#", Orientations::Fixed).unwrap());
    assert_ne!(accepts(&upward, ".#", &[(0, &[(0, 0)])]), accepts(&upward, "#.", &[(0, &[(0, 1)])]));
}

#[test]
fn a_piece_crosses_only_a_joined_edge() {
    let (cylinder, ends) = (counter("domino").wrap(Wrap::Cylinder), (0, &[(0, 0), (0, 3)][..]));
    assert!(accepts(&cylinder, ".##.", &[ends]));
    assert!(!accepts(&counter("domino"), ".##.", &[ends]));
    assert!(!accepts(&cylinder, ".#.#", &[(0, &[(0, 0), (0, 2)])]));
    // The tile would lie twice on one cell, and miss the other.
    assert!(!accepts(&cylinder, "./#/.", &[(0, &[(0, 0), (2, 0)])]));
}

#[test]
fn a_cover_keeps_every_rule() {
    let singles: [(usize, &[Cell]); 4] = [(0, &[(0, 0)]), (0, &[(0, 1)]), (0, &[(1, 0)]), (0, &[(1, 1)])];
    assert!(accepts(&counter("monomino:4"), "../..", &singles));
    for counter in
        [counter("monomino:0-3"), counter("monomino:5-6"), counter("monomino:0,L3"), counter("monomino").tatami(true)]
    {
        assert!(!accepts(&counter, "../..", &singles), "{counter:?}");
    }
    assert!(!accepts(&counter("monomino").tatami(true).wrap(Wrap::Cylinder), "..#/..#", &singles));
    assert!(!accepts(&counter("monomino:0-3").wrap(Wrap::Torus), "../..", &singles));
    // These can lie either way round, and the limit still counts.
    let rings: [(usize, &[Cell]); 2] = [(0, &[(0, 0), (0, 1)]), (0, &[(1, 0), (1, 1)])];
    assert!(accepts(&counter("domino").wrap(Wrap::Cylinder), "../..", &rings));
    assert!(accepts(&counter("domino").wrap(Wrap::Cylinder).tatami(true), "../..", &rings));
    assert!(!accepts(&counter("domino:1").wrap(Wrap::Cylinder), "../..", &rings));
}

#[test]
fn a_proof_by_area_has_the_true_figures() {
    let area = |needed, free, least, most, unit| Proof::Area { needed, free, least, most, unit };
    assert!(proves("L3", "../..", &area(4, 4, 0, None, 3)));
    assert!(proves("L3", "../../?#", &area(4, 5, 0, None, 3)));
    assert!(proves("L3:1,domino", "../..", &area(4, 4, 3, None, 2)));
    assert!(proves("L3:2", "../..", &area(4, 4, 6, Some(6), 0)));
    assert!(proves("domino:0-1", "../..", &area(4, 4, 0, Some(2), 2)));
    assert!(!proves("L3", "../..", &area(5, 5, 0, None, 3)));
    assert!(!proves("L3", "../..", &area(4, 4, 0, None, 5)));
    assert!(!proves("L3", "../.?", &area(3, 4, 0, None, 3)));
    assert!(!proves("L3,domino", "../..", &area(4, 4, 0, None, 3)));
    assert!(!proves("L3:1", "../.#", &area(3, 3, 3, Some(3), 0)));
    assert!(!proves("L3:1,domino", "../../.#", &area(5, 5, 3, None, 2)));
    assert!(!area_proof_holds(&Proof::Search, &TileSet::default(), 4, 4));
}

#[test]
fn the_area_rules_out_what_the_fast_path_says() {
    for spec in ["L3", "domino,L3", "O4,domino:1", "L3:2", "L3:1-2,O4:0-1", "O4,I6", "monomino:0-1,L3:1"] {
        for (needed, optional) in (1..14).flat_map(|needed| [(needed, 0), (needed, 1)]) {
            let row = ".".repeat(needed) + &"?".repeat(optional);
            on(&counter(spec), &row, |puzzle| {
                assert_eq!(area_rules_out(puzzle), puzzle.area_proof().is_some(), "{spec} {row}")
            });
        }
    }
}

#[test]
fn a_stranded_cell_is_free_and_has_no_tile() {
    assert!(proves("L3", "...#./..###", &Proof::Stranded((0, 4))));
    for cell in [(0, 2), (0, 3), (7, 7)] {
        assert!(!proves("L3", "...#./..###", &Proof::Stranded(cell)));
    }
    assert!(!proves("L3", "?", &Proof::Stranded((0, 0))));
    assert!(!on(&counter("O4"), "..../..../...#", has_stranded_cell));
    assert!(on(&counter("O4"), "..../...#/...#", has_stranded_cell));
}

#[test]
fn a_misfit_is_needed_and_fits_nowhere() {
    let misfit = |tile| Proof::Misfit { tile, name: String::new() };
    assert!(proves("domino,L3:1", ".....", &misfit(1)));
    assert!(!proves("domino,L3:0-1", ".....", &misfit(1)));
    assert!(!proves("domino:1,L3:1", ".....", &misfit(0)));
}

#[test]
fn a_pocket_is_closed_and_has_the_stated_area() {
    let pocket = |cell, area, unit| Proof::Pocket { cell, area, unit };
    assert!(proves("domino", "...#...", &pocket((0, 0), 3, 2)));
    assert!(!proves("domino", "...#...", &pocket((0, 0), 5, 2)));
    assert!(!proves("domino", "...#...", &pocket((0, 3), 1, 2)));
    assert!(!proves("domino", "....#..", &pocket((0, 0), 4, 2)));
    assert!(!proves("domino,I3", "...#...", &pocket((0, 0), 3, 2)));
    assert!(!proves("domino", "..?#...", &pocket((0, 0), 3, 2)));
}

#[test]
fn cells_that_lack_partners_have_no_others() {
    let matching =
        |cells: &[Cell], partners: &[Cell]| Proof::Matching { cells: cells.into(), partners: partners.into() };
    let ends = matching(&[(0, 0), (0, 2)], &[(0, 1)]);
    assert!(proves("domino", ".../#.#", &ends));
    for rows in [".../.##", "?../#.#", "#../#.#"] {
        assert!(!proves("domino", rows, &ends), "{rows}");
    }
    assert!(!proves("domino,I3", ".../#.#", &ends));
    assert!(!proves("domino", "..", &matching(&[(0, 0)], &[(0, 1)])));
    assert!(!proves("domino", "..", &matching(&[(0, 0), (0, 1)], &[])));
}

#[test]
fn a_colouring_holds_only_for_its_own_board_and_tiles() {
    let rows = |height, width| vec![".".repeat(width); height].join("/");
    let proof_for = |spec, side| match counter(spec).solve(&Board::open(side, side).unwrap()).unwrap() {
        Solution::Impossible(proof @ Proof::Colouring(_)) => proof,
        other => panic!("{other:?}"),
    };
    let bars = proof_for("I4", 14);
    assert!(proves("I4", &rows(14, 14), &bars));
    assert!(proves("I4:49", &vec![".".repeat(14) + "#"; 14].join("/"), &bars));
    assert!(!proves("I4", &rows(12, 14), &bars));
    assert!(!proves("O4", &rows(14, 14), &bars));
    assert!(!proves("I4", &rows(14, 14).replace('.', "?"), &bars));

    // Here the one square has a sum that is not 0, so its copies matter.
    let with_a_square = proof_for("I4,O4:1", 16);
    assert!(proves("I4,O4:1", &rows(16, 16), &with_a_square));
    for spec in ["I4,O4:0-1", "I4,O4:1-2", "I4,O4:0", "I4,O4:4"] {
        assert!(!proves(spec, &rows(16, 16), &with_a_square), "{spec}");
    }
    assert!(!proves("I4,O4:1", &rows(14, 14), &with_a_square));
}

#[test]
fn the_word_of_a_search_cannot_be_checked() {
    for proof in [Proof::Forced, Proof::Search] {
        assert_eq!(on(&counter("L3"), "...", |puzzle| holds(&proof, puzzle)), None);
    }
}
