//! Reads the rows of one board. Clean ones go straight into its bits, and others into a [`Drawing`].

use super::drawing::Drawing;
use super::{Content, Note, ReadError, Reader, scan};
use crate::board::{Bits, Board};
use std::io::Read;

impl<R: Read> Reader<R> {
    /// Reads `height` rows of `width` cells, from the rest of the current line on.
    pub(super) fn sized_board(&mut self, height: usize, width: usize) -> Result<Board, ReadError> {
        let (mut free, mut rows) = (Bits::default(), 0);
        while rows < height && self.style.cells.is_none() && self.style.mark.is_none_or(|mark| mark == '.') {
            if self.at == self.lines.current().len() && scan::push_clean_row(self.lines.ahead(), width, &mut free) {
                self.lines.take(width);
                self.at = width;
                rows += 1;
            } else {
                self.find_row(rows, height, width)?;
                let Some(more) = self.untidy_rows(rows, height, width, &mut free)? else { break };
                rows += more;
            }
            if free.len > Board::MAX_CELLS {
                return self.pass_over(rows..height, width);
            }
        }
        let board = Board { height: rows, width, free, ..Board::default() };
        if rows == height {
            self.style.mark = Some('.');
            return Ok(board);
        }
        let mut drawing = Drawing { declared: Some((width, self.declared.1)), ..Drawing::default() };
        if rows > 0 {
            board.to_string().lines().for_each(|line| drawing.push(line.as_bytes(), self.declared.1));
        }
        for row in rows..height {
            self.find_row(row, height, width)?;
            if (row + 1).saturating_mul(width) > Board::MAX_CELLS && self.lines.current().len() >= width {
                return self.pass_over(row..height, width);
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
        self.style.cells.is_none() && is_dotted && cells != width && !line.contains(&b'\t')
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

    /// Passes over the remaining `rows` of a board that is too large.
    fn pass_over(&mut self, rows: std::ops::Range<usize>, width: usize) -> Result<Board, ReadError> {
        let line = self.lines.number;
        for row in rows.clone() {
            self.find_row(row, rows.end, width)?;
            self.at = self.lines.current().len();
        }
        Err(ReadError::TooLarge { line })
    }

    /// Reads rows up to a blank line or the end.
    pub(super) fn bare_board(&mut self) -> Result<Board, ReadError> {
        let first_line = self.lines.number;
        let (mut board, mut drawing) =
            (Board { width: self.lines.current().len(), ..Board::default() }, Drawing::default());
        let is_dotted = self.style.cells.is_none() && self.style.mark.is_none_or(|mark| mark == '.');
        let (mut cells, mut too_large, mut has_tabs) = (0, None, false);
        loop {
            let line = self.lines.current();
            let is_empty_fields = has_tabs && line.contains(&b'\t');
            if scan::skip_blanks(line, 0) == line.len() && !is_empty_fields {
                break;
            }
            cells += line.iter().filter(|&&byte| byte > b' ' && byte & 0xc0 != 0x80 && !b",;".contains(&byte)).count();
            has_tabs |= line.contains(&b'\t');
            if cells > Board::MAX_CELLS {
                too_large.get_or_insert(self.lines.number);
            } else if is_dotted
                && drawing.lines.is_empty()
                && line.len() == board.width
                && line.iter().all(|it| b".#".contains(it))
            {
                line.iter().for_each(|&cell| board.free.push((cell == b'.').into(), 1));
                board.height += 1;
                while cells < Board::MAX_CELLS / 2
                    && scan::push_clean_row(self.lines.ahead(), board.width, &mut board.free)
                {
                    self.lines.take(board.width);
                    (board.height, cells) = (board.height + 1, cells + board.width);
                }
            } else {
                if drawing.lines.is_empty() {
                    board
                        .to_string()
                        .lines()
                        .zip(first_line..)
                        .for_each(|(line, number)| drawing.push(line.as_bytes(), number));
                }
                drawing.push(line, self.lines.number);
            }
            self.next_line()?;
        }
        if let Some(line) = too_large {
            return Err(ReadError::TooLarge { line });
        } else if drawing.lines.is_empty() {
            self.style.mark = Some('.');
        } else {
            board = self.drawn_board(drawing)?;
        }
        if is_dotted && board.area() == 0 && !self.notes.iter().any(|note| matches!(note, Note::OnlyHashes(_))) {
            self.notes.push(Note::OnlyHashes(first_line));
        }
        Ok(board)
    }

    fn drawn_board(&mut self, drawing: Drawing) -> Result<Board, ReadError> {
        let board = drawing.board(&mut self.style).map_err(|fault| self.in_this_case(fault))?;
        board.ok_or(ReadError::TooLarge { line: self.lines.number })
    }
}
