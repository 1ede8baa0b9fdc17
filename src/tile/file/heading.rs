//! The line above a drawing: one name with its copies, or one for each of the tiles side by side.

use crate::drawing::is_blank;
use crate::tile::entry::Copies;
use crate::tile::excerpt::{Excerpt, SpecError};
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Heading<'a>(pub Option<Excerpt<'a>>);

#[derive(Clone, Copy, Default)]
pub struct Name<'a> {
    /// Empty where there is none.
    pub text: &'a str,
    pub copies: Option<Copies>,
}

fn is_gap(mark: char) -> bool {
    is_blank(mark) || ",;\"".contains(mark)
}

impl<'a> Heading<'a> {
    /// Its parts, if it has one for each of so many `tiles`, and whether they clearly stand apart.
    pub fn parts(self, tiles: usize) -> Option<(Vec<Excerpt<'a>>, bool)> {
        let line = self.0.filter(|_| tiles > 1)?;
        let (words, mut phrases) = (words(line.text), Vec::<Range<usize>>::new());
        for word in &words {
            match phrases.last_mut() {
                Some(last) if &line.text[last.end..word.start] == " " => last.end = word.end,
                _ => phrases.push(word.clone()),
            }
        }
        let stand_apart = phrases.len() == tiles || words.iter().all(|word| line.text[word.clone()].contains(':'));
        let parts = [phrases, words].into_iter().find(|parts| parts.len() == tiles)?;
        Some((parts.into_iter().map(|part| line.part(&line.text[part])).collect(), stand_apart))
    }

    /// A name for each of so many `tiles`, which may be `side_by_side`.
    pub fn names(self, tiles: usize, side_by_side: bool) -> Result<Vec<Name<'a>>, SpecError> {
        let Some(line) = self.0 else { return Ok(vec![Name::default(); tiles]) };
        if let Some((parts, stand_apart)) = self.parts(tiles).filter(|_| side_by_side) {
            let names = parts.into_iter().map(name).collect::<Result<Vec<_>, _>>()?;
            if !stand_apart && names.iter().position(|name| name.copies.is_some()) == Some(tiles - 1) {
                return Err(line.fault("these copies might be for the last tile or for all: give each its own"));
            }
            return Ok(names);
        }
        let whole = name(line.part(line.text.trim_matches(is_gap)))?;
        if words(line.text).into_iter().filter(|word| line.text[word.clone()].contains(':')).count() > 1 {
            let cause = format!("this line has several names, which do not match the {tiles} drawings below it");
            return Err(line.fault(cause));
        }
        Ok(vec![Name { text: if tiles == 1 { whole.text } else { "" }, ..whole }; tiles])
    }
}

fn name(part: Excerpt<'_>) -> Result<Name<'_>, SpecError> {
    match part.text.strip_suffix(':') {
        Some(text) => Ok(Name { text: part.part(text).text, copies: None }),
        None => part.split_copies().map(|(name, copies)| Name { text: name.text, copies }),
    }
}

/// Where the words of a line are. A name and its copies are one, even with blanks around the colon.
fn words(line: &str) -> Vec<Range<usize>> {
    let mut words = Vec::<Range<usize>>::new();
    for word in line.split(is_gap).filter(|word| !word.is_empty()) {
        let start = word.as_ptr().addr() - line.as_ptr().addr();
        let is_number = word.chars().all(|mark| mark.is_ascii_digit() || "-–".contains(mark));
        match words.last_mut() {
            Some(last) if word.starts_with(':') || (is_number && line[last.clone()].ends_with(':')) => {
                last.end = start + word.len();
            }
            _ => words.push(start..start + word.len()),
        }
    }
    words
}
