//! Tells the form of a file from its first lines.

use super::scan::{self, Content, Numbers};
use super::{Form, Note, ReadError, Reader};
use crate::drawing::marks;
use std::collections::BTreeSet;
use std::io::Read;

/// A file with more lines than this before its first numbers has no title.
const MAX_TITLE_LINES: u64 = 100;

impl<R: Read> Reader<R> {
    /// Passes over a title and a case count.
    pub(super) fn opening(&mut self) -> Result<Form, ReadError> {
        let mut content =
            self.peek()?.ok_or_else(|| self.fault_here("the input is empty: it holds no board".into()))?;
        if content == Content::Text && self.has_title()? {
            self.notes.push(Note::Title(self.lines.number));
            while !matches!(content, Content::Numbers(_)) {
                self.at = self.lines.current().len();
                content = self.peek()?.expect("numbers follow a title");
            }
        }
        let Content::Numbers(numbers) = content else { return Ok(Form::Bare) };
        if self.is_matrix()? {
            return Ok(Form::Bare);
        }
        self.refuse_puzzle_heading()?;
        let starts_with_count = match numbers.values() {
            [_] | [_, _, _, _, _] => true,
            [_, _, _] => !self.has_layers(numbers)?,
            _ => false,
        };
        if !starts_with_count {
            return Ok(Form::Sized);
        }
        self.at = if numbers.values().len() == 1 { numbers.end } else { numbers.first_end };
        Ok(Form::Counted { cases: numbers.values()[0], line: self.lines.number })
    }

    /// Fails if a word follows the numbers on the current line, as it does in files of pieces.
    fn refuse_puzzle_heading(&mut self) -> Result<(), ReadError> {
        let is_word = |line: &[u8]| {
            let line = line.trim_ascii();
            Some(line.iter().all(u8::is_ascii_alphabetic) && BTreeSet::from_iter(line).len() > 3)
        };
        let may_have_letters = self.style.cells.is_some() || self.style.has_placed;
        let ends_its_line = !self.lines.current().iter().any(|byte| b".#".contains(byte));
        if !may_have_letters && ends_its_line && self.lines.look_ahead(is_word)? == Some(true) {
            let cause = "a word follows these numbers, and no board; if the file draws pieces, add --format puzzle, \
                         and if the letters are a row, --cells or --placed";
            return Err(self.fault_here(cause.into()));
        }
        Ok(())
    }

    /// Whether the current line starts some text above numbers, rather than a drawing.
    fn has_title(&mut self) -> Result<bool, ReadError> {
        let cells = self.style.named_cells();
        // Rows of digits, or of a sheet, can be followed by rows that look like sizes.
        if scan::digits(self.lines.current(), cells).is_some() || is_row_of_a_sheet(self.lines.current()) {
            return Ok(false);
        }
        let mut lines = 0;
        let judge = |line: &[u8]| {
            lines += 1;
            match scan::classify(line, scan::skip_blanks(line, 0)) {
                Content::Numbers(_) => {
                    Some(!scan::digits(line, cells).is_some_and(|it| it.are_marks && !cells.is_empty()))
                }
                Content::Text if lines < MAX_TITLE_LINES => None,
                _ => Some(false),
            }
        };
        Ok(self.lines.look_ahead(judge)? == Some(true))
    }

    /// Whether the numbers on the current line are the first row of a board drawn in digits.
    fn is_matrix(&mut self) -> Result<bool, ReadError> {
        let (line, cells) = (self.lines.current(), self.style.named_cells());
        let Some(first) = scan::digits(line, cells) else { return Ok(false) };
        if !(first.are_one_run || first.are_marks) {
            return Ok(false);
        }
        // Only sizes can follow a case count, and only a row can follow sizes.
        let has_zero_size = !first.are_one_run && line.contains(&b'0') && first.are_apart;
        let is_one_mark = !line.contains(&b'0') || !line.contains(&b'1');
        let starts_with_zero = line[self.at] == b'0';
        let has_fields = line.iter().any(|byte| b"\t,;".contains(byte));
        let mut are_sizes = false;
        let next = self.lines.look_ahead(|line| {
            are_sizes = matches!(scan::classify(line, scan::skip_blanks(line, 0)), Content::Numbers(it) if it.values().len() < 5);
            Some(scan::digits(line, cells))
        })?;
        Ok(match next {
            None => (first.count > 1 && first.are_marks) || !cells.is_empty(),
            Some(None) => false,
            Some(Some(next)) if first.are_one_run => {
                next.are_one_run
                    || starts_with_zero
                    || (next.are_marks && first.are_marks && (has_fields || !are_sizes))
            }
            Some(Some(next)) => {
                has_zero_size
                    || (first.are_apart && next.count > 1)
                    || (is_one_mark && next.count < 11 && (next.count != 1 || has_fields))
            }
        })
    }

    /// Whether three numbers are `L H W`, rather than a case count and the first sizes.
    fn has_layers(&mut self, numbers: Numbers) -> Result<bool, ReadError> {
        let line = self.lines.current();
        if line.get(numbers.first_end).is_some_and(|byte| !byte.is_ascii_digit()) {
            return Ok(true);
        } else if numbers.values()[0] < 2 || numbers.end < line.len() {
            return Ok(false);
        }
        let mut rows = numbers.values()[1];
        let cells = self.style.named_cells();
        let after_one_layer = |line: &[u8]| {
            let is_sizes = matches!(scan::classify(line, scan::skip_blanks(line, 0)), Content::Numbers(_))
                && !scan::digits(line, cells).is_some_and(|it| it.are_marks);
            let is_past = rows == 0;
            rows = rows.saturating_sub(1);
            (is_sizes || is_past).then_some(!is_sizes)
        };
        Ok(self.lines.look_ahead(after_one_layer)? == Some(true))
    }
}

/// Whether a line has several fields with a mark, and none with more than one.
fn is_row_of_a_sheet(line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(line);
    let lengths = line.split([',', ';', '\t']).map(|field| marks(field).count());
    lengths.clone().max() == Some(1) && lengths.sum::<usize>() > 1
}
