//! Shows the ways in which a drawing can be read.

use std::fmt::Write;

/// How much of a picture a message shows.
const MOST_ROWS: usize = 12;
const MOST_COLUMNS: usize = 60;

/// One way to read a drawing.
pub struct Reading {
    /// The option that picks it, or what to write instead.
    pub picked_by: String,
    /// What it gives, in the plain form.
    pub picture: String,
}

/// The readings one below the other, to end a message with.
pub fn list_readings(readings: &[Reading]) -> String {
    let mut text = String::new();
    for Reading { picked_by, picture } in readings {
        _ = write!(text, "\n{picked_by}:{}", excerpt(picture));
    }
    text
}

/// The top left of a picture, indented, with a line break before each row.
pub fn excerpt(picture: &str) -> String {
    let mut text = String::new();
    for (index, row) in picture.lines().take(MOST_ROWS + 1).enumerate() {
        text += "\n    ";
        text.extend(row.chars().take(if index < MOST_ROWS { MOST_COLUMNS } else { 0 }));
        text.extend((index == MOST_ROWS || row.chars().count() > MOST_COLUMNS).then_some('…'));
    }
    text
}
