//! Reads an exact-cover problem as a matrix of 0 and 1, with a row for each option.

use super::ExactCover;
use super::read::{empty_input, fault, is_skipped};
use crate::board::{Lines, ReadError};
use crate::drawing::is_blank;
use crate::problem::Lists;
use hashbrown::HashSet;
use std::io::Read;

/// Whether a character only stands between or around the entries of a row.
fn is_punctuation(mark: char) -> bool {
    is_blank(mark) || ",;\"[]".contains(mark)
}

/// Whether a line could be a row of a matrix.
pub(super) fn is_row(line: &str) -> bool {
    line.chars().all(|mark| is_punctuation(mark) || mark == '0' || mark == '1')
}

impl ExactCover {
    /// Reads rows of 0 and 1, with commas, blanks or nothing between them. Each row is an option, and
    /// each column an item. The items are numbered from 1, unless a first line names them.
    ///
    /// ```
    /// let problem = boardcover::ExactCover::from_matrix("1,1,0\n0,0,1\n".as_bytes())?;
    /// assert_eq!(problem.to_string(), "1 2 3\n1 2\n3\n");
    /// # Ok::<(), boardcover::ReadError>(())
    /// ```
    ///
    /// # Errors
    /// A [`ReadError`] that names the line and the cause.
    pub fn from_matrix(source: impl Read) -> Result<Self, ReadError> {
        let (mut lines, mut first_line) = (Lines::new(source), 0);
        let mut problem = Self { names: Vec::new(), needed: 0, options: Lists::default() };
        let mut ends_are_empty = true;
        while lines.advance()? {
            let line = String::from_utf8_lossy(lines.current());
            let fault = |text: &str, cause: &str| fault(&line, lines.number, text, cause);
            if line.chars().all(is_punctuation) {
                continue;
            }
            ends_are_empty &= fields(&line).last() == Some(&"");
            if problem.names.is_empty() {
                first_line = lines.number;
                problem.names =
                    names(&line).map_err(|name| fault(name, "expected 0, 1, or a new name for this column"))?;
                problem.needed = problem.names.len();
                if entries(&line).is_err() {
                    continue;
                }
            }
            let entries = entries(&line).map_err(|field| fault(field, "expected 0 or 1"))?;
            if entries.len() != problem.needed {
                let cause =
                    format!("this row has {} entries, but line {first_line} has {}", entries.len(), problem.needed);
                return Err(fault(&line, &cause));
            }
            let items = (0..).zip(entries).filter_map(|(item, is_one)| is_one.then_some(item));
            problem.push_option(items).map_err(|cause| fault(&line, &cause))?;
        }
        // A separator at the end of every line makes no column.
        if ends_are_empty && problem.names.pop().is_some() {
            problem.needed -= 1;
        } else if problem.names.last().is_some_and(String::is_empty) {
            let no_text = "";
            return Err(fault(no_text, first_line, no_text, "the last column has entries, but no name"));
        }
        if problem.names.is_empty() { Err(empty_input()) } else { Ok(problem) }
    }
}

/// The fields of a line. A spreadsheet may leave some empty.
fn fields(line: &str) -> Vec<&str> {
    let trimmed = |field| str::trim_matches(field, is_punctuation);
    // A list in a program ends each row with `],`.
    let line = line.trim_end().strip_suffix("],").unwrap_or(line);
    match [',', ';', '\t'].into_iter().find(|&separator| line.contains(separator)) {
        Some(separator) => line.split(separator).map(trimmed).collect(),
        None => line.split(is_blank).map(trimmed).filter(|field| !field.is_empty()).collect(),
    }
}

/// Which entries of a row are 1. An empty field is 0. The error is a field that is neither.
fn entries(line: &str) -> Result<Vec<bool>, &str> {
    match fields(line)[..] {
        [run] if is_row(run) => Ok(run.chars().filter(|&mark| !is_punctuation(mark)).map(|mark| mark == '1').collect()),
        ref fields => fields.iter().map(|&field| entry(field).ok_or(field)).collect(),
    }
}

/// Programs write 0 and 1 as `0.0` and `1.000e+00` too.
fn entry(field: &str) -> Option<bool> {
    match if field.is_empty() { 0.0 } else { field.parse().ok()? } {
        0.0 => Some(false),
        1.0 => Some(true),
        _ => None,
    }
}

/// The names of the columns, from the first line. The error is a field that cannot be one.
fn names(line: &str) -> Result<Vec<String>, &str> {
    if let Ok(entries) = entries(line) {
        return Ok((1..=entries.len()).map(|number| number.to_string()).collect());
    }
    let (fields, mut seen) = (fields(line), HashSet::new());
    let named = fields.strip_suffix(&[""]).unwrap_or(&fields);
    // A row with a typo must not pass for names, and names must be fit for a DLX file.
    let is_odd = |mark: char| mark.is_control() || "|:<\u{fffd}".contains(mark);
    let counts_from = |first: usize| named.iter().zip(first..).all(|(field, number)| field.parse() == Ok(number));
    let are_numbered = named.len() > 2 && (counts_from(0) || counts_from(1));
    let is_unfit = |field: &&str| {
        let is_entry = (is_row(field) || entry(field).is_some()) && !are_numbered;
        is_entry || field.contains(is_odd) || is_skipped(field) || !seen.insert(field.replace(is_blank, "_"))
    };
    match named.iter().copied().find(is_unfit) {
        Some(field) => Err(field),
        None => Ok(fields.iter().map(|field| field.replace(is_blank, "_")).collect()),
    }
}
