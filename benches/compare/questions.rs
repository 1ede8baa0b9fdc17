//! The rows for solving, packing, dominoes and other grids.

use crate::rows::{equals, row};
use crate::{Check, Row, boards};
use boardcover::{Board, Counter, Figure, Grid, judge};
use rand::{SeedableRng, rngs::ChaCha8Rng};

fn open(side: usize) -> impl Fn() -> String {
    move || judge::input(&[Board::open(side, side).unwrap()])
}

fn file(name: &'static str) -> impl Fn() -> String {
    move || boards::data(&format!("boards/{name}.txt"))
}

/// A cover has passed the reference's check before it is written, so its status says enough.
fn solve(name: &str, args: &str, baseline: Option<&str>, status: &'static str) -> Row {
    let has_status = move |output: &str| output.starts_with(&format!(r#"{{"case":1,"status":"{status}""#));
    row(&format!("solve {name}"), &format!("solve --json {args}"), baseline, Check::Holds(Box::new(has_status)))
}

/// The baseline reads the export of the same puzzle.
fn puzzle(name: &str, board: Board, sides: &str, tiles: &'static str) -> Row {
    let export = move || Counter::new().tiles(tiles.parse().unwrap()).export(&board).unwrap().to_string();
    row(name, &format!("{sides} --tiles {tiles}"), Some("exact_cover"), Check::Baseline).reading(export)
}

fn shuffled_export() -> String {
    let export = Counter::new().tiles("pentominoes:1".parse().unwrap()).export(&Board::open(6, 10).unwrap());
    boards::shuffled(&export.unwrap().to_string(), &mut ChaCha8Rng::seed_from_u64(1))
}

pub fn all() -> Vec<Row> {
    let sat = Some("solvers sat");
    let deficient = |side| move || judge::input(&[Board::from_fn(side, side, |y, x| (y, x) != (300, 77)).unwrap()]);
    let rhombus = Figure::Rhombus.board(Grid::Triangle, 6).unwrap();
    let solid = Board::open(10, 6).unwrap().in_layers(2).unwrap();
    vec![
        solve("deficient-128", "", sat, "covered").reading(file("deficient-128")),
        solve("blocked-100", "", sat, "covered").reading(file("blocked-100")),
        solve("blocked-200", "", None, "covered").reading(file("blocked-200")),
        solve("blocked-500", "", None, "covered").reading(file("blocked-500")),
        solve("1024×1024 less a cell", "", None, "covered").reading(deficient(1024)),
        solve("Y5 25×25", "--rect 25x25 --tiles Y5", None, "covered"),
        solve("T4 100×100", "--rect 100x100 --tiles T4", None, "covered"),
        solve("an Aztec diamond of order 200", "--shape aztec:200 --tiles domino", None, "covered"),
        solve(
            "one-sided pentominoes 9×10",
            "--rect 9x10 --tiles pentominoes:1 --orientations one-sided",
            None,
            "covered",
        ),
        solve("20 sets of pentominoes 30×40", "--rect 30x40 --tiles pentominoes:20", None, "covered"),
        solve("hexomino-frame", "--tiles hexominoes:1", None, "covered").reading(file("hexomino-frame")),
        solve("mutilated-40", "--tiles domino", None, "impossible").reading(file("mutilated-40")),
        solve("I4 50×50", "--rect 50x50 --tiles I4", None, "impossible"),
        row("dominoes 40×40", "--tiles domino", Some("solvers determinant"), Check::Baseline).reading(open(40)),
        row("dominoes 256×256", "--rect 256x256 --tiles domino", None, Check::Verify),
        row("pack boardcover2-200", "pack", Some("most_copies"), Check::Baseline).reading(file("boardcover2-200")),
        row("pack T4 14×14", "pack --tiles T4", Some("solvers pack ###/.#."), equals("48")).reading(open(14)),
        row("pack V5 12×12", "pack --tiles V5", Some("solvers pack #../#../###"), equals("27")).reading(open(12)),
        row("pack S4 14×14", "pack --rect 14x14 --tiles S4", None, equals("46")),
        row("pack V5 18×18", "pack --rect 18x18 --tiles V5", None, equals("62")),
        row("pack L3 1000×1000", "pack --rect 1000x1000", None, equals("333333")),
        row("matchings of 12×12 by size", "--rect 12x12 --tiles domino,monomino --by domino", None, Check::Verify),
        puzzle("the 12 pentominoes on 6×10", Board::open(6, 10).unwrap(), "--rect 6x10", "pentominoes:1"),
        puzzle("the 12 pentominoes on 2×5×6", solid, "--rect 2x5x6", "pentominoes:1"),
        row("the 12 pentominoes on 3×4×5", "--rect 3x4x5 --tiles pentominoes:1", None, equals("31520")),
        puzzle("the 12 hexiamonds on a rhombus", rhombus, "--shape rhombus:6", "hexiamonds:1"),
        row("the 12 pentominoes on 6×10, shuffled", "--format dlx", None, equals("9356")).reading(shuffled_export),
        row(
            "the 18 one-sided pentominoes on 9×10",
            "--rect 9x10 --tiles pentominoes:1 --orientations one-sided --distinct",
            None,
            equals("10440433"),
        ),
        row("a cylinder of 18×18", "--rect 18x18 --wrap cylinder", None, Check::Verify),
        row("a torus of 9×9", "--rect 9x9 --wrap torus", None, Check::Verify),
        row("lozenges on a hexagon of side 50", "--shape hexagon:50 --tiles lozenge", None, Check::Verify),
    ]
}
