//! Reads the format of DLX1.

use super::ExactCover;
use crate::board::{Lines, ParseError, ReadError, is_blank};
use crate::problem::Lists;
use hashbrown::HashMap;
use std::io::Read;

/// The most items in all options together.
const MAX_INCIDENCES: usize = 100_000_000;

impl ExactCover {
    /// Reads a problem, with any line endings, and a byte-order mark or none.
    ///
    /// # Errors
    /// A [`ReadError`] that names the line and the cause.
    pub fn read(source: impl Read) -> Result<Self, ReadError> {
        let (mut lines, mut numbers) = (Lines::new(source), HashMap::<String, u32>::new());
        let mut problem = Self { names: Vec::new(), needed: 0, options: Lists::default() };
        // For each item, the last line that named it.
        let mut named_at = Vec::new();
        while lines.advance()? {
            let text = String::from_utf8_lossy(lines.current());
            let fault = |word: &str, cause: &str| {
                let start = word.as_ptr().addr() - text.as_ptr().addr();
                ReadError::from(Box::new(ParseError::new(
                    cause.into(),
                    lines.number,
                    text.as_bytes(),
                    start..start + word.len(),
                )))
            };
            let words = Vec::from_iter(text.split(is_blank).filter(|word| !word.is_empty()));
            if words.first().is_none_or(|first| first.starts_with('|')) {
                continue;
            } else if let Some(word) = words.iter().find(|word| word.contains(':')) {
                return Err(fault(
                    word,
                    "this item has a colour or a multiplicity, as in DLX2 and DLX3; only DLX1's format is read",
                ));
            } else if let Some(word) =
                words.iter().find(|word| word.contains(|it: char| it.is_control() || it == char::REPLACEMENT_CHARACTER))
            {
                return Err(fault(word, "is this text, in UTF-8 or in UTF-16 with its byte-order mark?"));
            }
            if problem.names.is_empty() {
                let bar = words.iter().position(|&word| word == "|");
                problem.needed = bar.unwrap_or(words.len());
                for (_, &word) in words.iter().enumerate().filter(|&(index, _)| Some(index) != bar) {
                    if word.contains('|') {
                        return Err(fault(
                            word,
                            "one `|`, with blanks around it, splits the needed items from the optional ones",
                        ));
                    } else if numbers.insert(word.into(), problem.names.len() as u32).is_some() {
                        return Err(fault(word, "this item is named twice"));
                    }
                    problem.names.push(word.into());
                }
                named_at.resize(problem.names.len(), 0);
                continue;
            }
            let item = |&word: &&str| match numbers.get(word) {
                None => Err(fault(word, "this item is not on the first line")),
                Some(&item) if std::mem::replace(&mut named_at[item as usize], lines.number) == lines.number => {
                    Err(fault(word, "this option has the item twice"))
                }
                Some(&item) => Ok(item),
            };
            problem.options.push(words.iter().map(item).collect::<Result<Vec<_>, _>>()?);
            if problem.options.total() > MAX_INCIDENCES {
                return Err(fault(words[0], &format!("the options may have {MAX_INCIDENCES} items in all")));
            }
        }
        if problem.names.is_empty() {
            return Err(Box::new(ParseError::new("the input is empty: it names no item".into(), 1, b"", 0..0)).into());
        }
        Ok(problem)
    }
}

impl std::str::FromStr for ExactCover {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Self::read(text.as_bytes())
    }
}
