//! Covers the open parts of a board by cutting them into *bricks*: small rectangles with a known cover.
//!
//! An open rectangle is cut up whole. Any other board keeps a *core* around its blocked cells, which
//! is searched, and only the four sides around that are cut.

use super::{SolveRoute, Verdict};
use crate::board::Board;
use crate::cover::Piece;
use crate::error::Result;
use crate::grid::{Bounds, Grid};
use crate::route::{Chooser, Search};
use crate::rule::{Puzzle, Shortcut};
use hashbrown::HashMap;

/// Smaller boards are searched whole.
const LEAST_AREA: usize = 600;
/// The longest side of a brick, and the widest margin around a core.
const MAX_SIDE: usize = 24;
/// Bricks up to this area are always looked for, and larger ones only if they would settle the matter.
const SMALL_BRICK: usize = 48;
/// Nanoseconds for each cell of a brick or a core.
const CELL_EFFORT: f64 = 2e6;

/// Height and width.
type Size = (usize, usize);

#[derive(Clone, Copy)]
enum Cut {
    Brick,
    /// So many strips of this height at the top, or of this width at the left, and then the rest.
    Rows(usize, usize),
    Columns(usize, usize),
}

#[derive(Default)]
struct Bricks {
    covers: HashMap<Size, Vec<Piece>>,
    cuts: HashMap<Size, Option<Cut>>,
}

impl Bricks {
    fn insert(&mut self, size: Size, cover: Vec<Piece>) {
        self.covers.insert(size, cover);
        self.cuts.clear();
    }

    /// Whether a rectangle can be cut into the bricks.
    fn fill(&mut self, size @ (height, width): Size) -> bool {
        if height == 0 || width == 0 || self.covers.is_empty() {
            return height == 0 || width == 0;
        } else if let Some(cut) = self.cuts.get(&size) {
            return cut.is_some();
        }
        // Many strips go at once, but they leave enough for any mix of bricks.
        let strips = |side: usize, strip: usize| (side.saturating_sub(2 * MAX_SIDE) / strip).max(1);
        let mut cut = self.covers.contains_key(&size).then_some(Cut::Brick);
        for strip in 1..=MAX_SIDE {
            let (rows, columns) = (strips(height, strip), strips(width, strip));
            if cut.is_none() && strip < height && self.fill((strip, width)) && self.fill((height - rows * strip, width))
            {
                cut = Some(Cut::Rows(rows, strip));
            }
            if cut.is_none()
                && strip < width
                && self.fill((height, strip))
                && self.fill((height, width - columns * strip))
            {
                cut = Some(Cut::Columns(columns, strip));
            }
        }
        self.cuts.insert(size, cut);
        cut.is_some()
    }

    /// Lays a rectangle that [`Bricks::fill`] has just accepted.
    fn lay(&self, area @ Bounds { top, left, height, width }: Bounds, pieces: &mut Vec<Piece>) {
        match self.cuts.get(&(height, width)).copied().flatten() {
            None => {}
            Some(Cut::Brick) => pieces.extend(self.covers[&(height, width)].iter().map(|piece| shifted(piece, area))),
            Some(Cut::Rows(count, strip)) => {
                (0..count)
                    .for_each(|index| self.lay(Bounds { top: top + index * strip, height: strip, ..area }, pieces));
                self.lay(Bounds { top: top + count * strip, height: height - count * strip, ..area }, pieces);
            }
            Some(Cut::Columns(count, strip)) => {
                (0..count)
                    .for_each(|index| self.lay(Bounds { left: left + index * strip, width: strip, ..area }, pieces));
                self.lay(Bounds { left: left + count * strip, width: width - count * strip, ..area }, pieces);
            }
        }
    }
}

fn shifted(piece: &Piece, by: Bounds) -> Piece {
    Piece { cells: piece.cells.iter().map(|(row, column)| (row + by.top, column + by.left)).collect(), ..*piece }
}

pub fn suits(puzzle: &Puzzle) -> bool {
    puzzle.board.area() >= LEAST_AREA && puzzle.grid() == Grid::Square && puzzle.allows(Shortcut::Cutting)
}

impl Chooser<'_> {
    pub(super) fn cut(self, puzzle: &Puzzle) -> Result<Verdict<Piece>> {
        let board = &puzzle.board;
        let frame = Bounds::around(board.cells());
        let inside = (frame.top..frame.top + frame.height)
            .flat_map(|row| (frame.left..frame.left + frame.width).map(move |column| (row, column)));
        let holes = Bounds::around(inside.filter(|&(row, column)| !board.is_free(row, column)));
        if 2 * holes.height * holes.width > frame.height * frame.width {
            return Ok(Verdict::Undecided);
        }
        let (mut bricks, mut pieces) = (self.bricks(puzzle, frame, holes.height == 0)?, Vec::new());
        if holes.height == 0 && bricks.fill((frame.height, frame.width)) {
            bricks.lay(frame, &mut pieces);
            return Ok(Verdict::Cover { pieces, method: Search::Cutting });
        }
        let holes = if holes.height == 0 { Bounds { height: 1, width: 1, ..frame } } else { holes };
        let mut last = frame;
        for margin in (2..=MAX_SIDE).step_by(3) {
            let (core, sides) = peel(frame, holes, margin, &mut bricks);
            if std::mem::replace(&mut last, core) == core || core == frame {
                continue;
            }
            if let Some(cover) = self.cover_part(puzzle, &board.part(core))? {
                pieces.extend(cover.iter().map(|piece| shifted(piece, core)));
                sides.into_iter().for_each(|side| bricks.lay(side, &mut pieces));
                return Ok(Verdict::Cover { pieces, method: Search::Cutting });
            }
        }
        Ok(Verdict::Undecided)
    }

    fn cover_part(self, puzzle: &Puzzle, part: &Board) -> Result<Option<Vec<Piece>>> {
        let part = Puzzle::plain(part, &puzzle.tiles);
        let effort = CELL_EFFORT * part.board.area().min(MAX_SIDE * MAX_SIDE) as f64;
        Ok(SolveRoute::choose(&part, effort).without_cutting().run(self)?.answer.into_cover())
    }

    /// Finds the small bricks, and for an open `frame` those that it needs.
    fn bricks(self, puzzle: &Puzzle, frame: Bounds, is_open: bool) -> Result<Bricks> {
        let (mut bricks, target) = (Bricks::default(), (frame.height, frame.width));
        let mut sizes = Vec::from_iter(
            (1..=frame.height.min(MAX_SIDE))
                .flat_map(|height| (1..=frame.width.min(MAX_SIDE)).map(move |width| (height, width))),
        );
        sizes.retain(|&size| (size.0 * size.1).is_multiple_of(puzzle.tiles.area_unit()));
        sizes.sort_by_key(|&(height, width)| height * width);
        // The area of the first brick, whose like are wanted too.
        let mut always = usize::MAX;
        for size @ (height, width) in sizes {
            if is_open && bricks.fill(target) {
                break;
            }
            let settles = |bricks: &Bricks| {
                let mut with_it = Bricks { covers: bricks.covers.clone(), ..Bricks::default() };
                with_it.insert(size, Vec::new());
                with_it.fill(target)
            };
            if !bricks.fill(size)
                && (height * width <= always || (is_open && settles(&bricks)))
                && let Some(cover) = self.cover_part(puzzle, &Board::open(height, width)?)?
            {
                bricks.insert(size, cover);
                always = always.min(SMALL_BRICK.max(height * width));
            }
        }
        Ok(bricks)
    }
}

/// The core, and the four sides around it: each as deep as the bricks can fill, up to `margin` from the holes.
fn peel(frame: Bounds, holes: Bounds, margin: usize, bricks: &mut Bricks) -> (Bounds, [Bounds; 4]) {
    let mut deepest = |room: usize, size: &dyn Fn(usize) -> Size| {
        (0..=room.saturating_sub(margin)).rev().take(2 * MAX_SIDE).find(|&depth| bricks.fill(size(depth))).unwrap_or(0)
    };
    let above = deepest(holes.top - frame.top, &|depth| (depth, frame.width));
    let below = deepest(frame.top + frame.height - holes.top - holes.height, &|depth| (depth, frame.width));
    let band = Bounds { top: frame.top + above, height: frame.height - above - below, ..frame };
    let before = deepest(holes.left - frame.left, &|depth| (band.height, depth));
    let after = deepest(frame.left + frame.width - holes.left - holes.width, &|depth| (band.height, depth));
    let core = Bounds { left: frame.left + before, width: frame.width - before - after, ..band };
    let sides = [
        Bounds { height: above, ..frame },
        Bounds { top: band.top + band.height, height: below, ..frame },
        Bounds { width: before, ..band },
        Bounds { left: core.left + core.width, width: after, ..band },
    ];
    (core, sides)
}
