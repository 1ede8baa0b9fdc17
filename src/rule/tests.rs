//! Rules that no other file knows of, and that allow no shortcut. Every question must obey them.

use super::{Demand, Items, Laid, Limit, Puzzle, Rule, Slot};
use crate::grid::{Point, point_at};
use crate::{Board, Counter, Cover, Engine, Error, Result, Solution, Subject, Uniqueness, parts, reference};
use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;

fn is_upright(laid: &Laid) -> bool {
    let columns = BTreeSet::from_iter(laid.points().map(|[_, _, column]| column));
    columns.len() < laid.shape.len()
}

fn first_cell(laid: &Laid) -> Point {
    laid.points().next().expect("a tile has a cell")
}

/// A veto: no tile that is upright ends in the last row and in column 1, 5, 9, …
#[derive(Clone, Copy, Debug)]
struct SoreSpots;

impl Rule for SoreSpots {
    fn holds(&self, puzzle: &Puzzle, cover: &[Laid]) -> bool {
        cover.iter().all(|&laid| self.admits(puzzle, laid))
    }

    fn admits(&self, puzzle: &Puzzle, laid: Laid) -> bool {
        let [_, row, column] = laid.points().last().expect("a tile has a cell");
        !(is_upright(&laid) && row as usize + 1 == puzzle.board.height() && column % 4 == 1)
    }
}

/// Items: in rows 1, 4, 7, … at most one upright tile starts.
#[derive(Clone, Copy, Debug)]
struct CalmRows;

impl CalmRows {
    fn row_of(laid: &Laid) -> Option<i32> {
        Some(first_cell(laid)[1]).filter(|row| is_upright(laid) && row % 3 == 1)
    }
}

impl Rule for CalmRows {
    fn holds(&self, _: &Puzzle, cover: &[Laid]) -> bool {
        let mut rows = BTreeSet::new();
        cover.iter().filter_map(Self::row_of).all(|row| rows.insert(row))
    }

    fn items(&self) -> Option<&dyn Items> {
        Some(self)
    }
}

impl Items for CalmRows {
    fn hosted_by(&self, _: &Puzzle, [_, row, column]: Point) -> &[Demand] {
        if row % 3 == 1 && column == 0 { &[Demand::AtMostOnce] } else { &[] }
    }

    fn claims(&self, _: &Puzzle, laid: Laid, claim: &mut dyn FnMut(Slot)) {
        if let Some(row) = Self::row_of(&laid) {
            claim(Slot { host: [0, row, 0], index: 0 });
        }
    }
}

/// A counter: the first tile is laid at most once for each column.
#[derive(Clone, Copy, Debug)]
struct Rationed;

impl Rule for Rationed {
    fn holds(&self, puzzle: &Puzzle, cover: &[Laid]) -> bool {
        cover.iter().filter(|laid| laid.tile == 0).count() <= puzzle.board.width()
    }

    fn limits(&self, puzzle: &Puzzle, _: u64) -> Vec<Limit> {
        vec![Limit { weights: vec![(0, 1)], min: 0, max: puzzle.board.width() as u64, is_tally: false }]
    }
}

/// The covers that keep `rule`, among those of the reference that knows nothing of it.
fn kept_covers(rule: &impl Rule, board: &Board, counter: &Counter) -> BTreeSet<Vec<reference::Laid>> {
    let (puzzle, mut kept) = (Puzzle::plain(board, counter.tile_set()), BTreeSet::new());
    reference::for_each_cover(board, counter.tile_set(), |cover| {
        let shapes = Vec::from_iter(
            cover.iter().map(|(_, cells)| Vec::from_iter(cells.iter().map(|&it| point_at(it, board.extent())))),
        );
        let laid = cover.iter().zip(&shapes).map(|(&(tile, _), shape)| Laid { tile, shape, shift: [0; 3] });
        if rule.holds(&puzzle, &Vec::from_iter(laid)) {
            kept.insert(cover.to_vec());
        }
    });
    kept
}

fn laid(cover: &Cover) -> Vec<reference::Laid> {
    cover.pieces().map(|piece| (piece.tile, piece.cells.clone())).collect()
}

fn assert_is_obeyed(rule: impl Rule + Copy) -> Result<()> {
    let mut covers_lost = 0;
    for spec in ["L3", "domino", "domino,L3"] {
        let free = Counter::new().tiles(spec.parse().unwrap());
        let mut counter = free.clone();
        counter.options.rules.set(Some(rule));
        let sizes =
            Vec::from_iter((1..=6).flat_map(|height| [2, 3, 4].map(|width| (height, width))).chain([(3, 6), (2, 9)]));
        let mut counts = Vec::new();
        for &(height, width) in &sizes {
            let board = Board::open(height as usize, width as usize)?;
            let kept = kept_covers(&rule, &board, &counter);
            assert_board_obeys(&counter, &board, &kept)?;
            covers_lost += free.count(&board)?.to_u64().unwrap() - kept.len() as u64;
            counts.push(kept.len() as u64);
        }
        assert_eq!(counter.rectangles(&sizes).collect::<Result<Vec<_>>>()?, counts, "{spec}");
        let mut terms = Vec::new();
        counter.series(3, 1, 6, |_, count| {
            terms.push(count);
            Continue(())
        })?;
        assert_eq!(terms[1..], Vec::from_iter(counts[1..18].iter().copied().step_by(3)), "{spec}");
        assert!(matches!(counter.recurrence(3, 2), Err(Error::Unsupported(_))));
    }
    assert!(covers_lost > 1000, "the rule must matter");
    Ok(())
}

fn assert_board_obeys(counter: &Counter, board: &Board, kept: &BTreeSet<Vec<reference::Laid>>) -> Result<()> {
    let (count, sides) = (kept.len() as u64, [board.height() as u64, board.width() as u64]);
    for counter in
        [counter.clone().verify(true), counter.clone().engine(Engine::Hashed), counter.clone().distinct(true)]
    {
        assert_eq!(counter.count(board)?, count, "{board}");
        assert_eq!(counter.report_on(Subject::Open(&sides))?.count, count);
    }
    let subjects = [board.into()];
    let split = counter.split(&subjects, Some(2), serde_json::Value::Null)?;
    assert_eq!(parts::merge(&[split.run(1)?, split.run(2)?]).unwrap().remove(0)?.count, count);
    assert_eq!(counter.covers(board)?.iter().map(|cover| Ok(laid(&cover?))).collect::<Result<BTreeSet<_>>>()?, *kept);
    match counter.clone().unique(true).verify(true).solve(board)? {
        Solution::Covered { cover, uniqueness, .. } => {
            assert!(kept.contains(&laid(&cover)));
            assert_eq!(matches!(uniqueness, Some(Uniqueness::Unique)), count == 1);
        }
        _ => assert_eq!(count, 0),
    }
    match counter.export(board) {
        Ok(problem) => assert_eq!(Counter::new().report_on(&problem)?.count, count),
        Err(error) => assert!(error.to_string().contains("no counters"), "{error}"),
    }
    if board.area() <= 18 {
        let by_tiles = counter.clone().engine(Engine::Backtrack).gaps(true).by("all").report_on(board)?.counts.unwrap();
        let packing = counter.clone().ways(true).verify(true).pack(board)?;
        assert_eq!((packing.tiles, packing.ways.as_ref()), (by_tiles.len() - 1, by_tiles.last()));
    }
    Ok(())
}

#[test]
fn a_veto_is_obeyed() -> Result<()> {
    assert_is_obeyed(SoreSpots)
}

#[test]
fn items_are_obeyed() -> Result<()> {
    assert_is_obeyed(CalmRows)
}

#[test]
fn a_counter_is_obeyed() -> Result<()> {
    assert_is_obeyed(Rationed)
}

/// Without the rule, this board would be cut up or matched. Each cover is checked against the rule.
#[test]
fn a_large_board_takes_no_shortcut() -> Result<()> {
    let mut counter = Counter::new().tiles("domino".parse().unwrap());
    counter.options.rules.set(Some(CalmRows));
    let board = Board::open(40, 40)?;
    assert_eq!(counter.solve(&board)?.cover().map(|cover| cover.pieces().len()), Some(800));
    Ok(())
}
