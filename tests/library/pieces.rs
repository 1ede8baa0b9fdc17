//! Puzzles in which every tile is used once: the piece graph, and slices.

use crate::boards::shuffled;
use boardcover::{
    Board, Copies, Counter, Engine, ExactCover, Figure, Grid, Method, Orientations, Subject, TileSet, Wrap,
};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};

fn counter(spec: &str) -> Counter {
    Counter::new().tiles(spec.parse().unwrap())
}

fn read(text: &str) -> ExactCover {
    text.parse().unwrap()
}

/// Cuts a board into so many pieces, of all sizes, by growing each from a cell.
fn cut(rng: &mut ChaCha8Rng, board: &Board, count: usize) -> Vec<Vec<(usize, usize)>> {
    let mut rest = Vec::from_iter(board.cells());
    rest.shuffle(rng);
    let mut pieces = Vec::from_iter(rest.drain(..count).map(|cell| vec![cell]));
    while let Some(&(row, column)) = rest.first() {
        let touches = |piece: &&mut Vec<(usize, usize)>| {
            piece.iter().any(|cell| cell.0.abs_diff(row) + cell.1.abs_diff(column) == 1)
        };
        match pieces.iter_mut().filter(touches).min_by_key(|piece| piece.len()) {
            Some(piece) => piece.push(rest.remove(0)),
            None => rest.rotate_left(1),
        }
    }
    pieces
}

#[test]
fn random_puzzles_equal_the_plain_sweep_as_boards_and_as_files() {
    let (mut rng, mut on_the_graph) = (ChaCha8Rng::seed_from_u64(1), [0; 2]);
    for round in 0..24 {
        let board = Board::open(4, rng.random_range(9..11)).unwrap();
        let grid = [Grid::Square, Grid::Square, Grid::Hex][round % 3];
        let rule = [Orientations::Free, Orientations::OneSided][round / 2 % 2];
        // Equal pieces become one tile with more copies, which is no puzzle of single pieces.
        let tiles = std::iter::repeat_with(|| {
            let pieces = cut(&mut rng, &board, 9).into_iter().map(|cells| (cells, Copies { min: 1, max: Some(1) }));
            TileSet::from_cells(grid, pieces, rule).unwrap()
        })
        .find(|tiles| tiles.tiles().len() == 9)
        .unwrap();
        let counter = Counter::new().tiles(tiles).wrap(if round % 20 == 4 { Wrap::Cylinder } else { Wrap::None });
        let expected = counter.clone().engine(Engine::Plain).count(&board).unwrap();
        assert_ne!(expected, 0);
        let file = read(&shuffled(&counter.export(&board).unwrap().to_string(), &mut rng));
        let reports = [counter.report_on(&board), Counter::new().report_on(Subject::ExactCover(&file))];
        for (report, on_the_graph) in reports.map(Result::unwrap).iter().zip(&mut on_the_graph) {
            assert_eq!(report.count, expected, "round {round}");
            *on_the_graph += usize::from(report.method == Method::PieceGraph);
        }
    }
    assert!(on_the_graph.iter().all(|&count| count >= 16), "{on_the_graph:?}");
}

#[test]
fn puzzles_on_other_grids_have_their_published_counts() {
    let rhombus = Figure::Rhombus.board(Grid::Triangle, 6).unwrap();
    let report = counter("hexiamonds:1").distinct(true).report_on(&rhombus).unwrap();
    assert_eq!((report.method, report.count), (Method::PieceGraph, 156u64.into()));
    for (sides, method, count) in [([2, 5, 6], Method::PieceGraph, 2112u64), ([3, 4, 5], Method::Hashed, 31520)] {
        let report = counter("pentominoes:1").report_on(Subject::Open(&sides)).unwrap();
        assert_eq!((report.method, report.count), (method, count.into()));
    }
}

/// The 46 solutions are from Knuth's "Dancing Links". A mirror swaps twelve of these pieces in pairs.
#[test]
fn one_sided_pentominoes_are_counted_and_confirmed_on_the_graph() {
    let counter = Counter::new().tiles(TileSet::parse("pentominoes:1", Orientations::OneSided).unwrap());
    let report = counter.distinct(true).verify(true).rectangle(3, 30).unwrap();
    assert_eq!((report.method, report.count), (Method::PieceGraph, 46u64.into()));
    assert_eq!(report.confirmed_by.unwrap().method, Method::PieceGraph);
}

#[test]
fn a_shuffled_file_is_sliced_by_the_symmetries_of_its_board() {
    let (board, pentominoes) = (Board::open(10, 6).unwrap().in_layers(2).unwrap(), counter("pentominoes:1"));
    let file = read(&shuffled(&pentominoes.export(&board).unwrap().to_string(), &mut ChaCha8Rng::seed_from_u64(1)));
    let subject = Subject::ExactCover(&file);
    assert_eq!(Counter::new().explain(subject).unwrap().parts, pentominoes.explain(&board).unwrap().parts);
    assert_eq!(Counter::new().report_on(subject).unwrap().count, 2112);
}

#[test]
fn a_puzzle_that_outgrows_the_budget_runs_in_slices() {
    let (ample, budget) = (counter("pentominoes:1"), 3_000_000);
    let tight = ample.clone().memory(budget);
    assert_eq!([&ample, &tight].map(|counter| counter.rectangle(6, 10).unwrap().count), [9356, 9356]);
    assert!(ample.peak_memory() > 2 * budget, "{}", ample.peak_memory());
}

#[test]
fn ways_that_outgrow_the_entries_of_the_graph_are_counted_in_full() {
    // Each of 12 pieces has 50 ways onto each of 12 pairs of cells.
    let items = String::from_iter((0..12).map(|piece| format!("a{piece} b{piece} p{piece} ")));
    let options = (0..12).flat_map(|piece| (0..12).map(move |pair| format!("a{pair} b{pair} p{piece}\n").repeat(50)));
    let file = read(&format!("{items}\n{}", String::from_iter(options)));
    let report = Counter::new().report_on(Subject::ExactCover(&file)).unwrap();
    let expected = (1..=12).map(|piece| 50 * piece).product::<u128>();
    assert_eq!(report.count.to_string(), expected.to_string());
    assert_eq!((report.method, report.abandoned), (Method::Hashed, vec![Method::PieceGraph]));
}
