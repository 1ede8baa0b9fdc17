//! Each search on its own, against the reference.

use super::{CompleteSearch, Finding, Goal, Matching, Repair, Track};
use crate::board::Board;
use crate::problem::Problem;
use crate::reference;
use crate::rule::Puzzle;
use crate::tile::TileSet;
use crate::work::{Budget, Pool, Work};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

/// Passes `check` small problems with their count, of which many are zero and many not.
fn for_problems(specs: &[&str], check: impl Fn(&Problem, u64, &Work)) {
    let (budget, pool, mut rng, mut covered) = (Budget::default(), Pool::with_size(1), ChaCha8Rng::seed_from_u64(1), 0);
    let work = Work::new(&budget, &pool, None, 1);
    for spec in specs.iter().cycle().take(1500) {
        let tiles: TileSet = spec.parse().unwrap();
        let board = Board::build(rng.random_range(2..6), rng.random_range(2..7), |_, _| rng.random_bool(0.93));
        let puzzle = Puzzle::plain(&board, &tiles);
        let (problem, count) =
            (Problem::of(&puzzle, &budget.empty_lease(), &work).unwrap(), reference::count(&board, &tiles));
        covered += usize::from(count > 0);
        check(&problem, count, &work);
    }
    assert!((150..1350).contains(&covered), "{covered}");
}

fn is_cover(problem: &Problem, placements: &[u32]) -> bool {
    let mut items = Vec::from_iter(placements.iter().flat_map(|&placement| &problem.placements[placement]).copied());
    items.sort_unstable();
    items.into_iter().eq(0..problem.item_count())
}

const SPECS: [&str; 4] = ["L3", "trominoes", "L3,O4:1-2", "tetrominoes:0-1,domino:2"];

#[test]
fn the_complete_search_lists_every_cover() {
    for_problems(&SPECS, |problem, count, work| {
        let (mut search, mut found) = (CompleteSearch::new(problem, &[], 1), 0);
        while let Finding::Cover(cover) = search.next(f64::INFINITY, work).unwrap() {
            assert!(is_cover(problem, &cover));
            found += 1;
        }
        assert_eq!(found, count);
    });
}

#[test]
fn a_complete_beam_decides_and_a_narrow_one_never_lies() {
    for_problems(&SPECS, |problem, count, work| {
        for (width, backwards) in [(1, false), (3, true), (usize::MAX, false)] {
            let goal = Goal::any_cover(width, 1);
            let beam = Track::new(problem, [0, 1, 2], backwards).unwrap().sweep(goal, work).unwrap();
            assert!(beam.is_complete || width < usize::MAX);
            assert!(
                beam.best.map_or(!beam.is_complete || count == 0, |it| count > 0 && is_cover(problem, &it.placements))
            );
        }
    });
}

#[test]
fn wide_windows_agree() {
    let (budget, pool, tiles) = (Budget::default(), Pool::with_size(1), TileSet::default());
    let work = Work::new(&budget, &pool, None, 1);
    for width in [60, 90, 180, 300, 600] {
        let problem =
            Problem::of(&Puzzle::plain(&Board::open(2, width).unwrap(), &tiles), &budget.empty_lease(), &work).unwrap();
        let goal = Goal::any_cover(30, 1);
        let beam = Track::new(&problem, [0, 1, 2], false).unwrap().sweep(goal, &work).unwrap();
        assert!(is_cover(&problem, &beam.best.unwrap().placements), "{width}");
    }
}

#[test]
fn the_repairing_sweep_finds_a_cover_if_there_is_one() {
    for_problems(&SPECS[..2], |problem, count, work| {
        let finding =
            Repair::new(problem, 1).map(|mut repair| repair.run(if count > 0 { 1e9 } else { 1e5 }, work).unwrap());
        assert_eq!(matches!(finding, Some(Finding::Cover(cover)) if is_cover(problem, &cover)), count > 0);
    });
}

#[test]
fn a_matching_is_a_cover_or_shows_a_shortage() {
    for_problems(&["domino"], |problem, count, work| {
        let matching = Matching::largest(problem, work).unwrap().unwrap();
        assert_eq!(is_cover(problem, &matching.placements()), count > 0);
        assert_eq!(matching.shortage().is_some_and(|[items, neighbours]| neighbours.len() < items.len()), count == 0);
    });
}
