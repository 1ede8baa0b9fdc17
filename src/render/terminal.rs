//! Pictures in text: outlines in box-drawing characters for flat squares, and letters for the rest.

use super::mosaic::{Mosaic, PALETTE};
use crate::board::Board;
use crate::cover::Cover;
use crate::grid::{Cell, Grid, Wrap};
use crate::problem::Colouring;
use crate::tile::Shape;

/// The junction for each set of arms: up is 1, down 2, left 4 and right 8.
const JUNCTIONS: [char; 16] = [' ', '╵', '╷', '│', '╴', '┘', '┐', '┤', '╶', '└', '┌', '├', '─', '┴', '┬', '┼'];

/// A colouring is drawn on at most this many rows and columns of each layer.
const MAX_COLOURED: usize = 40;

/// Draws a cover of `board`, with blocked cells shaded and a dot for each gap. On other boards than
/// flat squares each tile is a letter, in lower case on a triangle that points down.
/// With `colour`, tiles are filled by ANSI codes.
///
/// ```
/// let board: boardcover::Board = "..\n.#".parse()?;
/// let counter = boardcover::Counter::new();
/// let cover = counter.covers(&board)?.iter().next().unwrap()?;
/// let picture = "\
/// ┌───────┐
/// │       │
/// │   ┌───┘
/// │   │░░░
/// └───┘
/// ";
/// assert_eq!(boardcover::render::text(&board, &cover, false), picture);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A cover that does not lie on `board` is drawn on its own.
pub fn text(board: &Board, cover: &Cover, colour: bool) -> String {
    draw(&Mosaic::of(cover.board_or(board), cover), '░', colour)
}

/// Draws a board with nothing but its own marks: hexagons slanted, layers side by side, and free
/// triangles as `^` and `v`.
///
/// ```
/// use boardcover::{Board, Grid, render};
///
/// assert_eq!(render::board(&Board::open(2, 2)?, Grid::Hex), ". .\n . .\n");
/// # Ok::<(), boardcover::Error>(())
/// ```
pub fn board(board: &Board, grid: Grid) -> String {
    lay_out(board, grid, usize::MAX, |(row, column)| match board.mark((row, column)) {
        '.' if grid == Grid::Triangle => ["^", "v"][(row + column) % 2].into(),
        mark => mark.into(),
    })
}

/// About how many bytes a picture of `board` takes while it is made.
#[cfg(feature = "cli")]
pub(crate) fn text_bytes(board: &Board, grid: Grid) -> u64 {
    let (height, width) = (board.height() as u64, board.width() as u64);
    // Each row of hexagons starts further to the right.
    let indents = if grid == Grid::Hex { height * height } else { 0 };
    16 * height * width + 80 * width + indents
}

/// Draws the outline of one shape of squares or cubes.
pub fn shape(shape: &Shape, colour: bool) -> String {
    shape_on(Grid::Square, shape, colour)
}

/// Draws one shape on its grid.
pub fn shape_on(grid: Grid, shape: &Shape, colour: bool) -> String {
    draw(&Mosaic::new(&shape.board(), grid, Wrap::None, [shape.cells()].into_iter()), ' ', colour)
}

/// Draws the numbers of a colouring on `board`, or on the top left corner of a large one.
pub fn colouring(board: &Board, grid: Grid, colouring: &Colouring, colour: bool) -> String {
    let (rows, digits) = (board.extent()[1], (colouring.modulus() - 1).to_string().len());
    lay_out(board, grid, MAX_COLOURED, |(row, column)| {
        let number = board.is_free(row, column).then(|| colouring.number(row / rows, row % rows, column));
        let fill =
            number.filter(|&number| colour && number > 0).map(|number| PALETTE[(number - 1) as usize % PALETTE.len()]);
        filled(&number.map_or("░".repeat(digits), |number| format!("{number:>digits$}")), fill)
    })
}

fn fill_code(fill: Option<[u8; 3]>) -> String {
    fill.map_or("\x1b[0m".into(), |[red, green, blue]| format!("\x1b[30;48;2;{red};{green};{blue}m"))
}

fn filled(text: &str, fill: Option<[u8; 3]>) -> String {
    if fill.is_some() { format!("{}{text}{}", fill_code(fill), fill_code(None)) } else { text.into() }
}

fn draw(mosaic: &Mosaic, blocked: char, colour: bool) -> String {
    if matches!(mosaic.grid, Grid::Square | Grid::Cube) && mosaic.wrap == Wrap::None && mosaic.board.extent()[0] == 1 {
        return outlines(mosaic, blocked, colour);
    }
    lay_out(mosaic.board, mosaic.grid, usize::MAX, |(row, column)| match mosaic.owner((row, column)) {
        Some(piece) => {
            let (letter, points_down) =
                (mosaic.letter(piece), mosaic.grid == Grid::Triangle && (row + column) % 2 == 1);
            filled(
                &if points_down { letter.to_ascii_lowercase() } else { letter }.to_string(),
                colour.then(|| mosaic.colour(piece)),
            )
        }
        None if mosaic.board.is_free(row, column) => "·".into(),
        None if mosaic.grid == Grid::Square || mosaic.grid == Grid::Cube => blocked.into(),
        None => " ".into(),
    })
}

/// Sets out the text of each cell, with hexagons slanted and layers side by side.
fn lay_out(board: &Board, grid: Grid, most: usize, cell: impl Fn(Cell) -> String) -> String {
    let ([layers, rows, columns], mut picture) = (board.extent(), String::new());
    for row in 0..rows.min(most) {
        let of_layer =
            |layer| Vec::from_iter((0..columns.min(most)).map(|column| cell((layer * rows + row, column)))).join(" ");
        picture += &" ".repeat(if grid == Grid::Hex { row } else { 0 });
        picture += Vec::from_iter((0..layers).map(of_layer)).join(" | ").trim_end();
        picture.push('\n');
    }
    picture
}

/// Walks a lattice in which odd coordinates are cells, and even ones the lines between them.
fn outlines(mosaic: &Mosaic, blocked: char, colour: bool) -> String {
    let mut picture = String::new();
    for y in 0..=2 * mosaic.board.height() {
        let mut filling = None;
        for x in 0..=2 * mosaic.board.width() {
            let (above, below, left, right) = (y.wrapping_sub(1) / 2, y / 2, x.wrapping_sub(1) / 2, x / 2);
            let [a, b, c, d] =
                [(above, left), (above, right), (below, left), (below, right)].map(|cell| mosaic.owner(cell));
            let arms =
                usize::from(a != b) | usize::from(c != d) << 1 | usize::from(a != c) << 2 | usize::from(b != d) << 3;
            let is_bare = |cell: Cell| mosaic.contains(cell) && !mosaic.board.is_free(cell.0, cell.1);
            let is_blocked = [(above, left), (above, right), (below, left), (below, right)].into_iter().all(is_bare);
            let is_gap = x % 2 == 1 && y % 2 == 1 && a.is_none() && !is_blocked;
            let fill = a.filter(|_| colour && arms == 0).map(|piece| mosaic.colour(piece));
            if std::mem::replace(&mut filling, fill) != fill {
                picture += &fill_code(fill);
            }
            if is_gap {
                picture += " · ";
            } else {
                picture.extend(std::iter::repeat_n(if is_blocked { blocked } else { JUNCTIONS[arms] }, 1 + x % 2 * 2));
            }
        }
        picture.truncate(picture.trim_end_matches(' ').len());
        picture.push('\n');
    }
    picture
}
