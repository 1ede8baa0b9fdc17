//! Reads the rows of one board. Clean ones go straight into its bits, and others into a [`Drawing`].

use super::drawing::{Drawing, Drawn, ONLY_HASHES};
use super::layouts::Declared;
use super::legend::Legend;
use super::{Content, Note, ParseError, ReadError, Reader, scan};
use crate::board::{Bits, Board};
use crate::drawing::{Reading, Stack, list_readings};
use crate::grid::Grid;
use std::io::{self, Read};
use std::ops::Range;

/// The bytes that a drawing takes while it is read, for each of its own and for each line.
const DRAWN_BYTES: u64 = 24;
const LINE_BYTES: u64 = 256;
/// Fewer hexagons under declared sizes may look staggered by chance.
const FEWEST_STAGGERED: usize = 6;

/// What a board has taken so far, in cells and in bytes.
#[derive(Default)]
struct Size {
    cells: usize,
    bytes: u64,
}

impl Size {
    /// Bits, with room to grow.
    fn of_clean(cells: usize) -> Self {
        Self { cells, bytes: cells as u64 / 4 }
    }

    fn of_drawn(cells: usize, bytes: usize, lines: usize) -> Self {
        Self { cells, bytes: DRAWN_BYTES * bytes as u64 + LINE_BYTES * lines as u64 }
    }
}

impl<R: Read> Reader<R> {
    /// Reads `height` rows of `width` cells, from the rest of the current line on.
    pub(super) fn sized_board(&mut self, height: usize, width: usize) -> Result<Board, ReadError> {
        let (mut free, mut rows) = (Bits::default(), 0);
        while rows < height && self.style.takes_plain_rows() {
            if self.at == self.lines.current().len() && scan::push_clean_row(self.lines.ahead(), width, &mut free) {
                self.lines.take(width);
                self.at = width;
                rows += 1;
            } else {
                self.find_row(rows, height, width)?;
                let Some(more) = self.untidy_rows(rows, height, width, &mut free)? else { break };
                rows += more;
            }
            if let Some(refusal) = self.refusal(Size::of_clean(free.len)) {
                return self.pass_over(rows..height, width).and(Err(refusal));
            }
        }
        let board = Board { height: rows, width, free, ..Board::default() };
        if rows == height {
            self.style.mark = Some('.');
            return Ok(board);
        }
        let mut drawing = Drawing { declared: Some(Declared { width, line: self.declared.1 }), ..Drawing::default() };
        let mut bytes = rows * width;
        for row in rows..height {
            self.find_row(row, height, width)?;
            let length = self.lines.current().len();
            bytes += length.max(width.min(Board::MAX_CELLS));
            // Sizes alone are never trusted, so a short row counts only once there are many.
            let is_borne_out = length >= width || row > 0;
            let size = Size::of_drawn((row + 1).saturating_mul(width), bytes, row + 1);
            if let Some(refusal) = self.refusal(size).filter(|_| is_borne_out) {
                return self.pass_over(row..height, width).and(Err(refusal));
            }
            if row == rows {
                board.to_string().lines().for_each(|line| drawing.push(line.as_bytes(), self.declared.1));
            }
            // An indent is part of a row, unless sizes stand before it.
            let start = if scan::skip_blanks(self.lines.current(), 0) == self.at { 0 } else { self.at };
            drawing.push(&self.lines.current()[start..], self.lines.number);
            self.at = self.lines.current().len();
            if self.is_surely_wrong(&drawing, width) {
                break;
            }
        }
        self.drawn_board(drawing)
    }

    /// Whether the last row of `drawing` is at fault whatever follows, so that the error can name it.
    fn is_surely_wrong(&self, drawing: &Drawing, width: usize) -> bool {
        let (line, mut cells) = (drawing.lines[drawing.lines.len() - 1].as_bytes(), 0);
        let is_dotted = scan::cells(line, 0, |run| cells += run.len()) == line.len();
        let may_be_staggered = self.style.grid == Grid::Hex;
        self.style.takes_plain_rows() && is_dotted && cells != width && !line.contains(&b'\t') && !may_be_staggered
    }

    /// Moves to the start of the next row, of which `done` have been read.
    fn find_row(&mut self, done: usize, height: usize, width: usize) -> Result<(), ReadError> {
        // A spreadsheet's row of empty fields is a row, though it holds only tabs.
        while scan::skip_blanks(self.lines.current(), self.at) == self.lines.current().len() && self.next_line()? {
            let line = self.lines.current();
            let has_fields = self.style.cells.is_some() || self.style.mark != Some('.');
            if has_fields && width > 1 && line.len() + 1 == width && line.iter().all(|&byte| byte == b'\t') {
                return Ok(());
            }
        }
        self.at = scan::skip_blanks(self.lines.current(), self.at);
        let (line, declared) = (self.lines.current(), self.declared.1);
        let is_matrix_row = || {
            let digits = scan::digits(line, self.style.named_cells());
            digits.is_some_and(|it| it.are_one_run || (it.are_marks && (it.are_apart || self.style.cells.is_some())))
        };
        let is_row =
            self.at < line.len() && (!matches!(scan::classify(line, self.at), Content::Numbers(_)) || is_matrix_row());
        match done {
            _ if is_row => Ok(()),
            0 => Err(self.fault_here(format!(
                "line {declared} has sizes but no rows; for an open board, use --rect {height}x{width}"
            ))),
            _ => Err(self.fault_here(format!("too few rows: line {declared} declares {height}, but there are {done}"))),
        }
    }

    /// Reads the next row, or all of them run together, and returns how many that was. `None` if
    /// the line is not such rows of `.` and `#`.
    fn untidy_rows(
        &mut self,
        done: usize,
        height: usize,
        width: usize,
        free: &mut Bits,
    ) -> Result<Option<usize>, ReadError> {
        let (line, declared) = (self.lines.current(), self.declared.1);
        let (mut cells, mut spaced_cells, mut whole_rows) = (0, true, true);
        let end = scan::cells(line, self.at, |run| {
            cells += run.len();
            spaced_cells &= run.len() == 1;
            whole_rows &= run.len().is_multiple_of(width);
        });
        let is_whole_board = done == 0 && Some(cells) == height.checked_mul(width);
        // A paste of several boards leaves the next sizes, or a tile, on the same line.
        let rows = match line.get(end) {
            Some(next) if !(is_whole_board && next.is_ascii_digit()) => return Ok(None),
            // Hexagons with blanks between them may be staggered.
            _ if self.style.grid == Grid::Hex && spaced_cells && cells > 1 && cells <= width => return Ok(None),
            _ if cells == width => 1,
            _ if is_whole_board && (spaced_cells || whole_rows) => height,
            _ if is_whole_board => {
                return Err(self.fault_here(format!(
                    "these rows do not each have the {width} cells that line {declared} declares"
                )));
            }
            _ if done == 0 && cells == height => {
                return Err(self.fault_here(format!(
                    "the sizes on line {declared} look swapped: the height comes first, and this row has {cells} cells"
                )));
            }
            _ => return Ok(None),
        };
        scan::cells(line, self.at, |run| line[run].iter().for_each(|&cell| free.push((cell == b'.').into(), 1)));
        self.at = end;
        Ok(Some(rows))
    }

    /// Why a board of this size is not read, if it is past a limit.
    #[inline]
    fn refusal(&self, size: Size) -> Option<ReadError> {
        let line = self.lines.number;
        if size.cells > Board::MAX_CELLS {
            Some(ReadError::TooLarge { line })
        } else if size.bytes > self.room {
            let cause = format!("line {line}: reading this board takes more memory than the budget");
            Some(io::Error::new(io::ErrorKind::OutOfMemory, cause).into())
        } else {
            None
        }
    }

    /// Passes over the remaining `rows` of a board that is too large.
    fn pass_over(&mut self, rows: Range<usize>, width: usize) -> Result<(), ReadError> {
        for row in rows.clone() {
            self.find_row(row, rows.end, width)?;
            self.at = self.lines.current().len();
        }
        Ok(())
    }

    /// Reads rows up to a blank line or the end. On cubes, a blank line only ends a layer.
    pub(super) fn bare_board(&mut self) -> Result<Board, ReadError> {
        let first_line = self.lines.number;
        let mut clean = Board { width: self.lines.current().len(), ..Board::default() };
        let (mut drawing, mut refusal) = (Drawing::default(), None);
        let (mut cells, mut bytes, mut has_tabs, mut has_bars) = (0, 0, false, false);
        loop {
            let line = self.lines.current();
            let is_empty_fields = has_tabs && line.contains(&b'\t');
            let ends_a_block = scan::skip_blanks(line, 0) == line.len() && !is_empty_fields;
            let divider = self.lines.number;
            if ends_a_block && (self.style.grid != Grid::Cube || has_bars || !self.skip_blanks(true)?) {
                break;
            }
            let line = self.lines.current();
            cells += line.iter().filter(|&&byte| byte > b' ' && byte & 0xc0 != 0x80 && !b",;".contains(&byte)).count();
            bytes += line.len();
            has_tabs |= line.contains(&b'\t');
            has_bars |= line.contains(&b'|');
            let is_clean = self.style.takes_plain_rows()
                && drawing.lines.is_empty()
                && !ends_a_block
                && line.len() == clean.width
                && line.iter().all(|it| b".#".contains(it));
            let lines = (self.lines.number - first_line) as usize;
            let size = if is_clean { Size::of_clean(cells) } else { Size::of_drawn(cells, bytes, lines) };
            refusal = refusal.or_else(|| self.refusal(size));
            if refusal.is_none() && is_clean {
                let more = self.clean_rows(&mut clean);
                cells += more;
                bytes += more;
            } else if refusal.is_none() {
                if drawing.lines.is_empty() {
                    let text = clean.to_string();
                    text.lines().zip(first_line..).for_each(|(line, number)| drawing.push(line.as_bytes(), number));
                }
                if ends_a_block {
                    drawing.push(b"|", divider);
                }
                drawing.push(line, self.lines.number);
            }
            self.next_line()?;
        }
        if let Some(refusal) = refusal {
            return Err(refusal);
        } else if !drawing.lines.is_empty() {
            return self.drawn_board(drawing).and_then(|board| self.check_stagger(&board, false).map(|()| board));
        } else if clean.area() == 0 {
            let row = "#".repeat(clean.width.min(80));
            return Err(self.in_this_case(ParseError::new(ONLY_HASHES.into(), first_line, row.as_bytes(), 0..80)));
        }
        self.style.mark = Some('.');
        self.check_stagger(&clean, false).map(|()| clean)
    }

    /// Appends the current line, which is a clean row, and some more such rows if they have arrived.
    /// Returns the cells of those.
    fn clean_rows(&mut self, board: &mut Board) -> usize {
        self.lines.current().iter().for_each(|&cell| board.free.push((cell == b'.').into(), 1));
        let mut rows = 0;
        while scan::push_clean_row(self.lines.ahead(), board.width, &mut board.free) {
            self.lines.take(board.width);
            rows += 1;
        }
        board.height += 1 + rows;
        rows * board.width
    }

    fn drawn_board(&mut self, drawing: Drawing) -> Result<Board, ReadError> {
        let was_plain = self.style.notation.is_none();
        let drawn = drawing.read(&mut self.style).map_err(|fault| self.in_this_case(fault))?;
        let Drawn { board, sources } = drawn.ok_or(ReadError::TooLarge { line: self.lines.number })?;
        self.notes.extend(self.style.notation.filter(|_| was_plain).map(Note::Notation));
        self.sources = sources;
        Ok(board)
    }

    /// Fails if hexagons in the plain form could also be staggered ones, with `#` as their padding.
    #[inline]
    pub(super) fn check_stagger(&self, board: &Board, is_declared: bool) -> Result<(), ReadError> {
        if self.style.grid != Grid::Hex || !self.style.takes_plain_rows() {
            return Ok(());
        }
        let mut colours = board.cells().map(|(row, column)| (row + column) % 2);
        let is_checkered = colours.next().is_some_and(|first| colours.all(|colour| colour == first));
        if !is_checkered || (is_declared && board.area() < FEWEST_STAGGERED) {
            return Ok(());
        }
        let is_cell = |mark| mark == '.' || mark == '?';
        let columns = Stack::flat(&Vec::from_iter(board.to_string().lines().map(String::from))).columns();
        let Some(staggered) = columns.staggered(is_cell).filter(|_| columns.has_neighbours(2, is_cell)) else {
            return Ok(());
        };
        let staggered = Legend::named(".?", false).board(&staggered, staggered.width()).unwrap_or_default();
        let readings = list_readings(&[
            Reading { picked_by: "--layout columns".into(), picture: board.drawing() },
            Reading { picked_by: "--layout staggered".into(), picture: staggered.drawing() },
        ]);
        let cause = format!("the board that ends here can be read in several ways; pick one{readings}");
        Err(self.fault_here(cause))
    }
}
