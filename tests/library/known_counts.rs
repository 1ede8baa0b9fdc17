//! Counts that others have published, and those of the sample boards.

use crate::boards;
use boardcover::{Board, Counter, Engine, Error, Method, Reader};

fn counter(spec: &str) -> Counter {
    Counter::new().tiles(spec.parse().unwrap())
}

#[test]
fn the_sample_gives_0_2_and_1514_on_every_engine() {
    for engine in [Engine::Auto, Engine::Hashed, Engine::Packed, Engine::Backtrack] {
        let count = |board: Result<Board, _>| Counter::new().engine(engine).count(&board.unwrap()).unwrap();
        assert_eq!(Vec::from_iter(Reader::new(boards::data("sample.txt").as_bytes()).map(count)), [0, 2, 1514]);
    }
}

#[test]
fn every_published_count_matches() {
    let rows = boards::table("published-counts.tsv");
    assert!(rows.len() > 250);
    for row in rows {
        let report = counter(&row[0]).rectangle(row[1].parse().unwrap(), row[2].parse().unwrap()).unwrap();
        assert_eq!(report.count.to_string(), row[3], "{row:?}");
    }
}

#[test]
fn every_sample_board_matches_when_turned() {
    for (row, turn) in boards::table("boards/counts.tsv").into_iter().zip(0..) {
        let board = boards::turned(&boards::data(&format!("boards/{}", row[0])).parse().unwrap(), turn % 8);
        let count = counter(&row[1]).count(&board).unwrap();
        let residue = num_bigint::BigUint::from_bytes_le(&count.to_le_bytes()) % ((1u64 << 61) - 1);
        assert_eq!(residue.to_string(), row[2], "{row:?}");
    }
}

#[test]
fn the_last_published_square_matches_in_any_budget() {
    for counter in [Counter::new(), Counter::new().memory(13_000_000)] {
        assert_eq!(
            counter.rectangle(21, 21).unwrap().count.to_string(),
            "72796760340615757195058314694227648489479296"
        );
    }
}

#[test]
fn the_pentomino_puzzles_have_their_classic_counts() {
    let holed = Board::from_fn(8, 8, |row, column| !((3..5).contains(&row) && (3..5).contains(&column))).unwrap();
    let open = |height, width| Board::open(height, width).unwrap();
    for (board, all, distinct) in [
        (open(6, 10), 9356, 2339),
        (open(5, 12), 4040, 1010),
        (open(4, 15), 1472, 368),
        (open(3, 20), 8, 2),
        (holed, 520, 65),
    ] {
        assert_eq!(counter("pentominoes:1").count(&board).unwrap(), all);
        assert_eq!(counter("pentominoes:1").distinct(true).count(&board).unwrap(), distinct);
    }
}

#[test]
fn a_board_is_refused_for_its_cost_and_never_for_its_size() {
    assert!(matches!(Counter::new().rectangle(60, 60), Err(Error::Memory { .. })));
    assert!(matches!(counter("tetrominoes").rectangle(24, 24), Err(Error::Memory { .. })));
    assert_eq!(Counter::new().rectangle(61, 61).unwrap().count, 0);
    assert_eq!(counter("O4").rectangle(60, 60).unwrap().count, 1);
    // Twenty separate corridors of 2×60, each with 2^20 covers.
    let corridors = Board::from_fn(60, 60, |row, _| row % 3 != 2).unwrap();
    assert_eq!(
        Counter::new().count(&corridors).unwrap().to_string(),
        (num_bigint::BigUint::from(1u8) << 400u32).to_string()
    );
}

#[test]
fn many_counters_are_kept() {
    let many_counters = counter("hexominoes:0-1");
    let board = Board::open(3, 6).unwrap();
    assert_eq!(many_counters.count(&board), many_counters.engine(Engine::Backtrack).count(&board));
}

#[test]
fn an_open_room_in_a_ragged_board_gets_the_packed_table() {
    // An 18×18 room, with a corridor that leaves it and comes back.
    let is_free = |row: usize, column: usize| {
        (row < 18 && column < 18) || (row < 2 && column < 60) || (58..60).contains(&column) || row >= 58 || column < 2
    };
    let board = Board::from_fn(60, 60, |row, column| {
        is_free(row, column) && (row, column) != (9, 9) && (row, column) != (5, 5)
    })
    .unwrap();
    let board = Board::from_fn(60, 60, |row, column| {
        board.is_free(row, column) && !(row == 12 && (3..3 + board.area() % 3).contains(&column))
    })
    .unwrap();
    let report = Counter::new().report_on(&board).unwrap();
    assert_eq!((report.method, report.count.is_zero()), (Method::TreeWithRooms, false));
    assert_eq!(Counter::new().engine(Engine::Hashed).count(&board).unwrap(), report.count);
    let counter = Counter::new();
    counter
        .covers(&board)
        .unwrap()
        .sample(3, 1)
        .for_each(|cover| crate::covers::assert_valid(&cover.unwrap(), &board, &Default::default()));
}

#[test]
fn a_long_corridor_is_counted_exactly() {
    let (board, prime) = (boards::corridor(30_000), 1_000_000_007u64);
    let exact = Counter::new().report_on(&board).unwrap();
    let residue = Counter::new().modulo(prime.try_into().unwrap()).count(&board).unwrap();
    assert_eq!(
        (num_bigint::BigUint::from_bytes_le(&exact.count.to_le_bytes()) % prime).to_string(),
        residue.to_string()
    );
    assert!(!exact.count.is_zero());
}

#[test]
fn a_long_tile_does_not_turn_the_sweep_across_the_wide_side() {
    // That way has a frontier of 3 × 17 cells and the lower estimate, but a hundred times the states.
    let plan = counter("1x13,1x4,1x3,domino,monomino").explain(&Board::open(6, 17).unwrap()).unwrap();
    assert!(plan.frontier > 60, "{plan:?}");
}
