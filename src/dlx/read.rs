//! Reads the format of DLX1.

use super::{ExactCover, matrix};
use crate::board::{Lines, ParseError, ReadError};
use crate::drawing::{is_blank, is_wrapping};
use crate::problem::Lists;
use hashbrown::HashMap;
use std::io::Read;

/// The most items in all options together.
const MAX_INCIDENCES: usize = 100_000_000;

/// A word that is at fault, and the cause.
type Fault<'a> = (&'a str, String);

/// The error for the part `text` of a `line` with this `number`.
pub(super) fn fault(line: &str, number: u64, text: &str, cause: &str) -> ReadError {
    let start = text.as_ptr().addr() - line.as_ptr().addr();
    Box::new(ParseError::new(cause.into(), number, line.as_bytes(), start..start + text.len())).into()
}

pub(super) fn empty_input() -> ReadError {
    Box::new(ParseError::new("the input is empty: it names no item".into(), 1, b"", 0..0)).into()
}

/// Whether a line that started with this name would not be read.
pub(super) fn is_skipped(name: &str) -> bool {
    name.starts_with("//") || is_wrapping(name.as_bytes())
}

/// A problem, as far as it has been read.
struct Reader {
    problem: ExactCover,
    numbers: HashMap<String, u32>,
    /// For each item, the number of the last option that has it, from 1.
    last_option: Vec<usize>,
}

impl ExactCover {
    /// Reads a problem, with any line endings, and a byte-order mark or none.
    ///
    /// # Errors
    /// A [`ReadError`] that names the line and the cause.
    pub fn read(source: impl Read) -> Result<Self, ReadError> {
        let problem = Self { names: Vec::new(), needed: 0, options: Lists::default() };
        let (mut lines, mut reader) =
            (Lines::new(source), Reader { problem, numbers: HashMap::new(), last_option: Vec::new() });
        let mut may_be_matrix = true;
        while lines.advance()? {
            let line = String::from_utf8_lossy(lines.current());
            may_be_matrix &= matrix::is_row(&line);
            reader.take(&line).map_err(|(word, cause)| {
                let advice = if may_be_matrix { "; for rows of 0 and 1, use --format matrix" } else { "" };
                fault(&line, lines.number, word, &(cause + advice))
            })?;
        }
        if reader.problem.names.is_empty() { Err(empty_input()) } else { Ok(reader.problem) }
    }

    pub(super) fn push_option(&mut self, items: impl IntoIterator<Item = u32>) -> Result<(), String> {
        self.options.push(items);
        if self.options.total() > MAX_INCIDENCES {
            return Err(format!("the options may have {MAX_INCIDENCES} items in all"));
        }
        Ok(())
    }
}

impl Reader {
    fn take<'a>(&mut self, line: &'a str) -> Result<(), Fault<'a>> {
        let words = line.split(is_blank).filter(|word| !word.is_empty());
        let words = Vec::from_iter(words.take_while(|word| !word.starts_with("//")));
        let is_binary = |mark: char| mark.is_control() || mark == char::REPLACEMENT_CHARACTER;
        if words.first().is_none_or(|first| first.starts_with('|')) {
            Ok(())
        } else if let Some(word) = words.iter().find(|word| word.contains(':')) {
            Err((
                word,
                "this item has a colour or a multiplicity, as in DLX2 and DLX3; only DLX1's format is read".into(),
            ))
        } else if let Some(word) = words.iter().find(|word| word.contains(is_binary)) {
            Err((word, "is this text, in UTF-8 or in UTF-16 with its byte-order mark?".into()))
        } else if self.problem.names.is_empty() {
            self.take_items(&words)
        } else {
            self.take_option(&words)
        }
    }

    fn take_items<'a>(&mut self, words: &[&'a str]) -> Result<(), Fault<'a>> {
        if words[0].starts_with('<') && words.iter().any(|word| word.ends_with('>')) {
            let cause = "DLX1 has no `<` and `>` around its items, and no `;` after an option: remove them, and put \
                         `|` before the optional items";
            return Err((words[0], cause.into()));
        }
        let bar = words.iter().position(|&word| word == "|");
        self.problem.needed = bar.unwrap_or(words.len());
        for (_, &word) in words.iter().enumerate().filter(|&(index, _)| Some(index) != bar) {
            if word.contains('|') {
                return Err((
                    word,
                    "one `|`, with blanks around it, splits the needed items from the optional ones".into(),
                ));
            } else if is_skipped(word) {
                return Err((word, "an option could not start with this name; choose another".into()));
            } else if self.numbers.insert(word.into(), self.problem.names.len() as u32).is_some() {
                return Err((word, "this item is named twice".into()));
            }
            self.problem.names.push(word.into());
        }
        self.last_option.resize(self.problem.names.len(), 0);
        Ok(())
    }

    fn take_option<'a>(&mut self, words: &[&'a str]) -> Result<(), Fault<'a>> {
        let (option, mut items) = (self.problem.options.len() + 1, Vec::with_capacity(words.len()));
        for &word in words {
            let &item = self.numbers.get(word).ok_or_else(|| (word, "this item is not on the first line".into()))?;
            if std::mem::replace(&mut self.last_option[item as usize], option) == option {
                return Err((word, "this option has the item twice".into()));
            }
            items.push(item);
        }
        self.problem.push_option(items).map_err(|cause| (words[0], cause))
    }
}

impl std::str::FromStr for ExactCover {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Self::read(text.as_bytes())
    }
}
