//! Parts of a spec or a tile file that know their place, for error messages.

use super::entry::Copies;
use super::shape::Shape;
use crate::board::ParseError;
use crate::drawing::{Fault, excerpt, is_blank};
use crate::grid::Grid;
use std::path::PathBuf;

pub const MAX_TILE_SIDE: usize = 64;

/// A fault in a tile spec, or in a file that it names.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{fault}", .file.as_ref().map_or(String::new(), |file| format!("{}: ", file.display())))]
#[non_exhaustive]
pub struct SpecError {
    /// The tile file at fault, or `None` for the text that was passed in.
    pub file: Option<PathBuf>,
    /// The place and the cause.
    pub fault: Box<ParseError>,
}

/// A part of a line.
#[derive(Clone, Copy)]
pub struct Excerpt<'a> {
    pub text: &'a str,
    pub line: &'a str,
    pub number: u64,
}

impl<'a> Excerpt<'a> {
    pub fn whole(line: &'a str, number: u64) -> Self {
        Self { text: line, line, number }.part(line)
    }

    /// The excerpt for `text`, a slice of this one, without the blanks around it.
    pub fn part(self, text: &'a str) -> Self {
        Self { text: text.trim_matches(is_blank), ..self }
    }

    pub fn fault(self, cause: impl Into<String>) -> SpecError {
        let start = self.text.as_ptr().addr() - self.line.as_ptr().addr();
        let fault = ParseError::new(cause.into(), self.number, self.line.as_bytes(), start..start + self.text.len());
        SpecError { file: None, fault: fault.into() }
    }

    /// The error for a fault on this line.
    pub fn located(self, fault: Fault) -> SpecError {
        self.part(&self.line[fault.span(self.line)]).fault(fault.cause)
    }

    /// Splits off a final `:N`, `:N-` or `:A-B`.
    pub fn split_copies(self) -> Result<(Self, Option<Copies>), SpecError> {
        let Some((head, tail)) = self.text.rsplit_once(':') else { return Ok((self, None)) };
        let number = |text| {
            let part = self.part(text);
            part.text
                .parse::<u64>()
                .map_err(|_| part.fault("expected copies as N, N- or A-B, in whole numbers below 2^64"))
        };
        let (min, max) = tail.split_once(['-', '–']).unwrap_or((tail, tail));
        let (min, max) = (number(min)?, (!self.part(max).text.is_empty()).then(|| number(max)).transpose()?);
        Ok((self.part(head), Some(self.part(tail).checked_copies(Copies { min, max })?)))
    }

    pub fn checked_copies(self, copies: Copies) -> Result<Copies, SpecError> {
        if copies.max.is_some_and(|max| copies.min > max) {
            return Err(self.fault("this range of copies is empty: put the smaller number first"));
        }
        Ok(copies)
    }

    /// The shape that was drawn here, if it is within the limits.
    pub fn checked(self, shape: Shape) -> Result<Shape, SpecError> {
        if shape.cells().is_empty() {
            Err(self.fault("this drawing has no cell: a tile's own cells are `#`"))
        } else {
            self.check_sides(&shape.extent()).map(|()| shape)
        }
    }

    pub fn check_sides(self, sides: &[usize]) -> Result<(), SpecError> {
        if sides.iter().any(|&side| side > MAX_TILE_SIDE) {
            return Err(self.fault(spans_too_much()));
        }
        Ok(())
    }
}

pub fn spans_too_much() -> String {
    format!("a tile may span {MAX_TILE_SIDE} rows and columns, and this one spans more")
}

pub fn falls_apart(shape: &Shape, grid: Grid) -> String {
    let picture = excerpt(&shape.picture(grid));
    format!("this tile falls apart; if it is meant to, add --disconnected. It was read as:{picture}")
}
