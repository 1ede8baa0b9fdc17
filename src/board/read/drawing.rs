//! Makes a board of lines that are not clean rows of `.` and `#`.

use super::error::ParseError;
use super::layouts::{Declared, Marks};
use super::legend::{Legend, Tally};
use super::style::Style;
use crate::board::Board;
use crate::drawing::{Fault, Layout, Notation, Reading, Stack, list_readings};
use crate::grid::Grid;

pub const ONLY_HASHES: &str =
    "these rows have only `#`, which is a blocked cell; if it marks the cells, add --cells '#'";

/// The lines of one board, each with its number.
#[derive(Default)]
pub struct Drawing {
    pub lines: Vec<String>,
    pub numbers: Vec<u64>,
    pub declared: Option<Declared>,
}

/// A board as it was drawn.
pub struct Drawn {
    pub board: Board,
    /// For each row of a board with tiles on it, the number of its line and that line's text.
    pub sources: Vec<(u64, String)>,
}

impl Drawing {
    pub fn push(&mut self, line: &[u8], number: u64) {
        self.lines.push(String::from_utf8_lossy(line).into_owned());
        self.numbers.push(number);
    }

    /// `None` if it has more than [`Board::MAX_CELLS`] cells.
    pub fn read(&self, style: &mut Style) -> Result<Option<Drawn>, ParseError> {
        self.try_read(style).map_err(|fault| {
            let line = &self.lines[fault.line];
            ParseError::new(fault.cause.clone(), self.numbers[fault.line], line.as_bytes(), fault.span(line))
        })
    }

    fn try_read(&self, style: &mut Style) -> Result<Option<Drawn>, Fault> {
        let has_layers = self.declared.is_none() && !style.named_cells().contains('|');
        let stack = if has_layers { Stack::in_layers(&self.lines)? } else { Stack::flat(&self.lines) };
        let sheet = stack.sheet(style.named_cells())?;
        let columns = sheet.as_ref().map_or_else(|| stack.columns(), |sheet| sheet.sketch.clone());
        let mut tally = Tally::new();
        columns.marks().for_each(|(_, mark)| *tally.entry(mark).or_default() += 1);
        self.check_characters(&tally, style)?;

        let unnamed = Legend::named("", false);
        let marks = Marks {
            stack: &stack,
            sheet: sheet.as_ref(),
            columns: &columns,
            declared: self.declared,
            first_line: self.numbers[0],
            legend: &unnamed,
            style,
        };
        let Some(legend) = Legend::of(&tally, style) else { return Err(self.unclear_marks(&tally, &marks)) };
        let marks = Marks { legend: &legend, ..marks };
        if legend.is_plain && self.declared.is_none() && tally.keys().eq(&['#']) {
            return Err(Fault::new(0, "", ONLY_HASHES));
        }
        let Some((candidate, board)) = marks.the_only_board()? else { return Ok(None) };
        if self.declared.is_some() && may_have_sizes_for_a_row(&board, &tally) {
            let cause = "the sizes above these rows have only the digit that marks the cells, so they might be a row too: \
                         draw the cells as `.`";
            return Err(Fault::new(0, "", cause));
        }

        let notation = Notation {
            mark: legend.mark(),
            layout: candidate.layout,
            layers: stack.layers,
            has_pointers: candidate.has_pointers,
            has_letters: board.has_placed(),
        };
        let is_plain = legend.is_plain && matches!(notation.layout, Layout::Columns | Layout::Squeezed);
        if !is_plain || notation.layers > 1 || notation.has_letters {
            style.notation.get_or_insert(notation);
        }
        style.marks_touch |= sheet.is_none() && columns.has_neighbours(1, |_| true);
        style.mark = style.mark.or(legend.mark().filter(|_| style.cells.is_none()));
        let new = Vec::from_iter(tally.keys().filter(|mark| !style.seen.contains(mark)));
        style.seen.extend(new);
        let source = |&line: &usize| (self.numbers[line], self.lines[line].clone());
        let sources = if board.has_placed() { stack.lines.iter().map(source).collect() } else { Vec::new() };
        Ok(Some(Drawn { board, sources }))
    }

    fn check_characters(&self, tally: &Tally, style: &Style) -> Result<(), Fault> {
        let cells = style.named_cells();
        // A keyboard left in full-width mode types a twin of the mark that was meant.
        let is_twin = |&mark: &char| narrow(mark).is_some_and(|it| cells.contains(it) && !cells.contains(mark));
        let marks = tally.keys().copied();
        if let Some(mark) = marks.clone().find(|&mark| mark.is_control() || mark == char::REPLACEMENT_CHARACTER) {
            Err(self.unexpected(mark, "is this text, in UTF-8 or in UTF-16 with its byte-order mark?"))
        } else if let Some(mark) = marks.clone().find(is_twin) {
            Err(self.unexpected(mark, "it is the full-width form of a mark in --cells; type it anew, or add it there"))
        } else if style.grid != Grid::Triangle && ['^', 'v'].iter().all(|mark| tally.contains_key(mark)) {
            Err(self.unexpected('^', "`^` and `v` draw triangles, which need --grid triangle"))
        } else {
            Ok(())
        }
    }

    fn unclear_marks(&self, tally: &Tally, marks: &Marks) -> Fault {
        let reading = |(option, legend): (String, Legend)| {
            let board = Marks { legend: &legend, ..*marks }.the_only_board().ok().flatten();
            Reading { picked_by: option, picture: board.map_or(String::new(), |(_, board)| board.drawing()) }
        };
        let readings = Vec::from_iter(Legend::offers(tally, marks.style).into_iter().map(reading));
        let mut hint =
            format!("it is unclear which marks are the cells to cover; add one of{}", list_readings(&readings));
        if tally.keys().any(|mark| mark.is_alphabetic()) {
            hint += "\nor --format puzzle, if the file draws a board and its pieces";
        }
        let odd = tally.keys().copied().filter(|mark| !".#?".contains(*mark));
        let rarest = odd.min_by_key(|mark| tally[mark]).or(tally.keys().next().copied());
        self.unexpected(rarest.unwrap_or(' '), &hint)
    }

    fn unexpected(&self, mark: char, hint: &str) -> Fault {
        let line = self.lines.iter().position(|line| line.contains(mark)).unwrap_or(0);
        Fault::new(line, mark, format!("unexpected character {mark:?}: {hint}"))
    }
}

/// Whether a board is drawn in the only digit of its own sizes, and not so fully that they must be sizes.
fn may_have_sizes_for_a_row(board: &Board, tally: &Tally) -> bool {
    let digits = format!("{}{}", board.height(), board.width());
    let is_borne_out = board.height() > 2 && board.area() == board.height() * board.width();
    tally.len() == 1 && digits.chars().all(|digit| tally.contains_key(&digit)) && !is_borne_out
}

/// The ASCII character of which `mark` is the full-width form.
fn narrow(mark: char) -> Option<char> {
    char::from_u32(u32::from(mark).checked_sub(0xfee0)?).filter(char::is_ascii_graphic)
}
