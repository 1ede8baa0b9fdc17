//! A sheet of pictures as SVG, with one closed path for each tile.

use super::isometric;
use super::mosaic::{Mosaic, PALETTE};
use super::outline::{centre, outline, span};
use crate::board::Board;
use crate::cover::Cover;
use crate::grid::{Cell, Grid, Wrap, point_at};
use crate::problem::Colouring;
use crate::tile::{Shape, TileSet};
use std::io::{self, Write};

/// The pixels of a cell.
const SCALE: f64 = 24.0;
const BLOCKED: [u8; 3] = [0x55; 3];
const BARE: [u8; 3] = [0xff; 3];

/// One picture of a [`sheet`].
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Picture<'a> {
    /// A board with nothing on it.
    Board(&'a Board, Grid),
    /// A cover of a board.
    Cover(&'a Board, &'a Cover),
    /// The numbers of a colouring on a board.
    Colouring(&'a Board, Grid, &'a Colouring),
}

/// Writes covers side by side, in a sheet that is about as high as it is wide. Each tile's name is
/// the `<title>` of its path. A cover knows its own tiles, and is drawn on its own board if it does
/// not lie on the one beside it.
///
/// ```
/// use boardcover::{Board, Counter, TileSet, render};
///
/// let (board, counter) = (Board::open(2, 3)?, Counter::new());
/// let cover = counter.covers(&board)?.iter().next().unwrap()?;
/// let mut picture = Vec::new();
/// render::svg(&[(&board, &cover)], &TileSet::default(), &mut picture)?;
/// assert!(picture.starts_with(b"<svg"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Those of `out`.
pub fn svg(covers: &[(&Board, &Cover)], _tiles: &TileSet, out: impl Write) -> io::Result<()> {
    sheet(&Vec::from_iter(covers.iter().map(|&(board, cover)| Picture::Cover(board, cover))), out)
}

/// As [`svg`], for any pictures. Layers of cubes lie side by side, with a view from a corner. A
/// tile that is drawn in several parts has one letter on all of them.
///
/// # Errors
/// Those of `out`.
pub fn sheet(pictures: &[Picture], mut out: impl Write) -> io::Result<()> {
    let sizes = pictures.iter().map(|picture| Frame::of(picture).size());
    let (across, down) =
        sizes.fold((1.0, 1.0), |most: (f64, f64), size| (most.0.max(size.0 + 1.0), most.1.max(size.1 + 1.0)));
    let (across, down, count) = (across.ceil(), down.ceil(), pictures.len().max(1));
    let columns = ((count as f64 * down / across).ceil().sqrt().ceil() as usize).clamp(1, count);
    let (width, height) = (columns as f64 * across, count.div_ceil(columns) as f64 * down);
    let (pixels_wide, pixels_high) = (width * SCALE, height * SCALE);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{pixels_wide}" height="{pixels_high}" viewBox="-0.5 -0.5 {width} {height}" font-family="sans-serif" font-size="0.5" text-anchor="middle">"#
    )?;
    for (index, picture) in pictures.iter().enumerate() {
        let frame = Frame::of(picture);
        let (x, y) = ((index % columns) as f64 * across - frame.left, (index / columns) as f64 * down);
        writeln!(
            out,
            r##"<g transform="translate({x} {y})" stroke="#222" stroke-width="0.07" stroke-linejoin="round" fill-rule="evenodd">"##
        )?;
        frame.write(picture, &mut out)?;
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}

/// Where the cells of one board are drawn.
struct Frame<'a> {
    board: &'a Board,
    grid: Grid,
    /// The left edge, the width and the height of the layers side by side.
    left: f64,
    width: f64,
    height: f64,
}

impl<'a> Frame<'a> {
    fn of(picture: &Picture<'a>) -> Self {
        let (board, grid) = match *picture {
            Picture::Board(board, grid) | Picture::Colouring(board, grid, _) => (board, grid),
            Picture::Cover(board, cover) => (cover.board_or(board), cover.tiles().grid()),
        };
        let [layers, rows, columns] = board.extent();
        let (left, right, height) = match grid {
            Grid::Square | Grid::Cube => (0.0, (layers * (columns + 1) - 1) as f64, rows as f64),
            _ => span(grid, board.cells()),
        };
        Self { board, grid, left, width: right - left, height }
    }

    fn size(&self) -> (f64, f64) {
        let (width, height) =
            if self.board.layers().is_some() { isometric::size(self.board.extent()) } else { (-1.0, 0.0) };
        (self.width + 1.0 + width, self.height.max(height))
    }

    /// Where a cell lies once the layers are side by side.
    fn spread(&self, cell: Cell) -> Cell {
        let [layer, row, column] = point_at(cell, self.board.extent()).map(|it| it as usize);
        (row, layer * (self.board.width() + 1) + column)
    }

    fn path(
        &self,
        cells: impl Iterator<Item = Cell>,
        [red, green, blue]: [u8; 3],
        inside: &str,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let path = outline(self.grid, cells.map(|cell| self.spread(cell)));
        writeln!(out, r##"<path d="{path}" fill="#{red:02x}{green:02x}{blue:02x}">{inside}</path>"##)
    }

    fn label(&self, cell: Cell, text: impl std::fmt::Display, out: &mut impl Write) -> io::Result<()> {
        let (x, y) = centre(self.grid, self.spread(cell));
        writeln!(out, r#"<text x="{x:.2}" y="{:.2}" stroke="none">{text}</text>"#, y + 0.18)
    }

    fn write(&self, picture: &Picture, out: &mut impl Write) -> io::Result<()> {
        let board = self.board;
        if matches!(self.grid, Grid::Square | Grid::Cube) {
            let [layers, rows, columns] = board.extent();
            for left in (0..layers).map(|layer| layer * (columns + 1)) {
                writeln!(
                    out,
                    r##"<rect x="{left}" width="{columns}" height="{rows}" fill="#{0:x}{0:x}{0:x}"/>"##,
                    BLOCKED[0]
                )?;
            }
        }
        match *picture {
            Picture::Board(..) => self.write_bare(board.cells(), "?", out),
            Picture::Cover(_, cover) => self.write_cover(cover, out),
            Picture::Colouring(_, _, colouring) => board.cells().try_for_each(|cell| {
                let [layer, row, column] = point_at(cell, board.extent()).map(|it| it as usize);
                let number = colouring.number(layer, row, column);
                let fill = number.checked_sub(1).map_or(BARE, |number| PALETTE[number as usize % PALETTE.len()]);
                self.path([cell].into_iter(), fill, "", out).and_then(|()| self.label(cell, number, out))
            }),
        }
    }

    fn write_bare(&self, cells: impl Iterator<Item = Cell>, if_optional: &str, out: &mut impl Write) -> io::Result<()> {
        for cell in cells {
            self.path([cell].into_iter(), BARE, "", out)?;
            if self.board.is_optional(cell.0, cell.1) || if_optional != "?" {
                self.label(cell, if_optional, out)?;
            }
        }
        Ok(())
    }

    fn write_cover(&self, cover: &Cover, out: &mut impl Write) -> io::Result<()> {
        let mosaic = Mosaic::of(self.board, cover);
        self.write_bare(self.board.cells().filter(|&cell| mosaic.owner(cell).is_none()), "·", out)?;
        for (piece, number) in cover.pieces().zip(0..) {
            let tile = &cover.tiles().tiles()[piece.tile];
            self.path(
                piece.cells.iter().copied(),
                mosaic.colour(number),
                &format!("<title>{}</title>", escaped(tile.name())),
                out,
            )?;
            let drawn = || Shape::new(self.grid, piece.cells.iter().map(|&cell| point_at(self.spread(cell), [1; 3])));
            let may_be_split =
                cover.wrap() != Wrap::None || self.board.layers().is_some() || !tile.shape().is_connected(self.grid);
            if may_be_split && !drawn().is_connected(self.grid) {
                piece.cells.iter().try_for_each(|&cell| self.label(cell, mosaic.letter(number), out))?;
            }
        }
        self.board.layers().map_or(Ok(()), |_| isometric::write(&mosaic, self.width + 1.0, out))
    }
}

/// `text` as XML character data. Characters that XML cannot hold are replaced.
fn escaped(text: &str) -> String {
    let is_illegal = |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(is_illegal, "\u{fffd}")
}
