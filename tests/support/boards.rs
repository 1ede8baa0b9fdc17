//! Seeded boards of the kinds that the tests and the benchmarks share.

use boardcover::{Board, TileSet};
use rand::{RngExt, rngs::ChaCha8Rng, seq::SliceRandom};

/// Drops tiles at random until they cover `share` of the board, or no longer land. The covered
/// cells are the free ones, so the board has a cover unless copies are limited.
pub fn dropped(rng: &mut ChaCha8Rng, tiles: &TileSet, height: usize, width: usize, share: f64) -> Board {
    let shapes: Vec<_> = tiles.tiles().iter().flat_map(|tile| tile.orientations()).collect();
    let (mut free, mut area) = (vec![false; height * width], 0);
    for _ in 0..200 * height * width {
        let shape = shapes[rng.random_range(0..shapes.len())];
        let (top, left) = (rng.random_range(0..height), rng.random_range(0..width));
        let cells = shape.cells().iter().map(|(row, column)| (top + row) * width + left + column);
        if top + shape.height() <= height && left + shape.width() <= width && cells.clone().all(|cell| !free[cell]) {
            cells.for_each(|cell| free[cell] = true);
            area += shape.cells().len();
        }
        if area as f64 >= share * (height * width) as f64 {
            break;
        }
    }
    Board::from_fn(height, width, |row, column| free[row * width + column]).unwrap()
}

/// One of the eight turns and flips of a board.
pub fn turned(board: &Board, turn: usize) -> Board {
    let (height, width) = (board.height(), board.width());
    let is_free = |row, column| {
        board.is_free(
            if turn & 1 == 0 { row } else { height - 1 - row },
            if turn & 2 == 0 { column } else { width - 1 - column },
        )
    };
    if turn & 4 == 0 {
        Board::from_fn(height, width, is_free)
    } else {
        Board::from_fn(width, height, |row, column| is_free(column, row))
    }
    .unwrap()
}

/// A corridor six cells wide, with a tile's worth of cells blocked now and then.
pub fn corridor(length: usize) -> Board {
    let is_notch = |row: usize, column| row + 6 < length && matches!((row % 51, column), (3, 0 | 1) | (4, 0));
    Board::from_fn(length, 6, |row, column| !is_notch(row, column)).unwrap()
}

/// An exact-cover file with its items, its options and their words in another order.
pub fn shuffled(text: &str, rng: &mut ChaCha8Rng) -> String {
    let mut mix = |words: &str| {
        let mut words = Vec::from_iter(words.split_whitespace());
        words.shuffle(rng);
        words.join(" ")
    };
    let lines = text.lines().filter(|line| !line.starts_with('|'));
    let mut lines = Vec::from_iter(lines.map(|line| Vec::from_iter(line.split('|').map(&mut mix)).join(" | ")));
    lines[1..].shuffle(rng);
    lines.join("\n")
}

/// The rows of a tab-separated file of the test data, without its heading.
pub fn table(name: &str) -> Vec<Vec<String>> {
    data(name).lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
}

pub fn data(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}
