//! Input for the BOARDCOVER and BOARDCOVER2 judges: random boards, and the smallest input that a solution fails.

mod generate;
mod shrink;

pub use generate::Limits;
pub use shrink::{shrink, shrink_cases};

use crate::board::{Board, Case};

/// The most cases in the judge's input.
pub const MAX_CASES: usize = 30;

/// One case in the judge's form: its sizes, then its rows.
pub fn case(board: &Board) -> String {
    format!("{board:?}")
}

/// The same for a case that may have a tile, as BOARDCOVER2's do.
pub fn case_with_tile(Case { board, tile }: &Case) -> String {
    let Some(tile) = tile else { return case(board) };
    let drawing = Board::build(tile.height(), tile.width(), |row, column| !tile.is_free(row, column));
    format!("{} {} {} {}\n{board}{drawing}", board.height(), board.width(), tile.height(), tile.width())
}

/// A whole input of such cases.
pub fn input_with_tiles(cases: &[Case]) -> String {
    format!("{}\n{}", cases.len(), String::from_iter(cases.iter().map(case_with_tile)))
}

/// A whole input in the judge's form.
///
/// ```
/// let boards = [boardcover::Board::open(2, 3)?];
/// assert_eq!(boardcover::judge::input(&boards), "1\n2 3\n...\n...\n");
/// # Ok::<(), boardcover::Error>(())
/// ```
pub fn input(boards: &[Board]) -> String {
    format!("{}\n{}", boards.len(), String::from_iter(boards.iter().map(case)))
}
