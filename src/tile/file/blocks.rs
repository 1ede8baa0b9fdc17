//! Splits a tile file into drawings, and tells their headings from their rows.

use super::coordinates;
use crate::drawing::{has_pointers, is_pointer, marks};
use crate::tile::excerpt::{Excerpt, SpecError};
use std::collections::BTreeSet;

/// Characters that are never cells: gaps, and what splits rows, layers and fields.
const NOT_CELLS: &str = "./|,;\"";

pub const NAME_OR_ROW: &str =
    "this might be a name or a row: put `:` after a name, pad a row with `.`, or put a blank line below a tile";

#[derive(Clone)]
pub struct Drawing<'a> {
    pub heading: Option<Excerpt<'a>>,
    pub lines: Vec<Excerpt<'a>>,
}

impl Drawing<'_> {
    /// The drawing with its first row as its name, if that row is just the letter that it is drawn in.
    pub fn under_its_first_mark(&self) -> Option<Self> {
        let (first, rest) = self.lines.split_first().filter(|_| self.heading.is_none())?;
        let letter = first.text.parse::<char>().ok().filter(|mark| mark.is_alphanumeric())?;
        let is_indented = !first.line.trim_start_matches('\u{feff}').starts_with(letter);
        (!is_indented && cell_marks(rest) == BTreeSet::from([letter]))
            .then(|| Self { heading: Some(*first), lines: rest.to_vec() })
    }

    /// Whether its rows are filled up with `.` to one length.
    pub fn is_padded(&self) -> bool {
        let length = |line: &Excerpt| marks(line.text).count();
        self.lines.iter().any(|line| line.text.ends_with('.'))
            && self.lines.iter().all(|line| length(line) == length(&self.lines[0]))
    }
}

pub fn cell_marks<'a, 'b: 'a>(lines: impl IntoIterator<Item = &'a Excerpt<'b>>) -> BTreeSet<char> {
    let all = lines.into_iter().flat_map(|line| marks(line.text)).map(|(_, mark)| mark);
    all.filter(|mark| !NOT_CELLS.contains(*mark)).collect()
}

pub fn drawings<'a>(lines: &[Excerpt<'a>]) -> Result<Vec<Drawing<'a>>, SpecError> {
    let uses_hashes = lines.iter().any(|line| cell_marks([line]) == BTreeSet::from(['#']));
    let uses_pointers = lines.iter().any(is_row_of_pointers);
    // A spreadsheet writes an empty row as its separators. Only a layer can have one within it.
    let has_layers = lines.iter().any(|line| line.text == "|");
    let is_empty = |line: &Excerpt| {
        marks(line.text).all(|(_, mark)| ",;".contains(mark)) && !(has_layers && line.line.contains([',', ';', '\t']))
    };
    let blocks = Vec::from_iter(lines.split(is_empty).filter(|block| !block.is_empty()));
    let mut drawings = Vec::<Drawing>::new();
    for block in &blocks {
        coordinates::refuse(block)?;
        // Where a line has `/` between its rows, each line is a whole drawing.
        let has_whole_lines = block
            .iter()
            .any(|line| line.text.contains('/') && cell_marks([line]).len() < 3 && !line.text.contains(':'));
        for (index, &line) in block.iter().enumerate() {
            let is_heading = if uses_hashes {
                is_heading_among_hashes(line, index == 0)?
            } else if uses_pointers {
                line.text.contains(':') || (index == 0 && is_heading_among_pointers(block))
            } else {
                line.text.contains(':') || (index == 0 && is_heading_among_letters(block, blocks.len())?)
            };
            let is_one_mark_repeated = cell_marks([&line]).len() == 1 && marks(line.text).count() > 1;
            if is_heading && block.len() == 1 && is_one_mark_repeated {
                return Err(line.fault(NAME_OR_ROW));
            }
            match drawings.last_mut() {
                Some(last) if is_heading && last.lines.is_empty() => return Err(no_drawing(last)),
                _ if is_heading => drawings.push(Drawing { heading: Some(line), lines: Vec::new() }),
                Some(last) if last.lines.is_empty() || (index > 0 && !has_whole_lines) => last.lines.push(line),
                _ => drawings.push(Drawing { heading: None, lines: vec![line] }),
            }
        }
    }
    match drawings.last() {
        None => Err(Excerpt::whole("", 1).fault("the file is empty: it holds no drawing")),
        Some(last) if last.lines.is_empty() => Err(no_drawing(last)),
        Some(_) => Ok(drawings),
    }
}

fn is_row_of_pointers(line: &Excerpt) -> bool {
    let marks = cell_marks([line]);
    has_pointers(marks.iter().copied()) && marks.into_iter().all(is_pointer)
}

/// Whether the first line of a `block` is a name. That may have a `v`, but only among other letters.
fn is_heading_among_pointers(block: &[Excerpt]) -> bool {
    let (pointers, others): (Vec<_>, Vec<_>) = cell_marks(&block[..1]).into_iter().partition(|&mark| is_pointer(mark));
    let is_new = others.iter().any(|mark| !cell_marks(&block[1..]).contains(mark));
    is_new && (pointers.is_empty() || (others.len() > 1 && !has_pointers(pointers.into_iter())))
}

fn no_drawing(drawing: &Drawing) -> SpecError {
    drawing.heading.expect("a drawing starts with a heading or a row").fault("expected a drawing under this name")
}

/// A row with a typo must not pass for a heading.
fn is_heading_among_hashes(line: Excerpt, starts_block: bool) -> Result<bool, SpecError> {
    let Some(odd) = cell_marks([&line]).into_iter().find(|&mark| mark != '#') else { return Ok(false) };
    let is_like_a_row = line.text.contains('#') && !line.text.contains(':');
    let has_words = marks(line.text).filter(|&(_, mark)| mark.is_alphanumeric()).count() > 1;
    let is_comment = starts_block && has_words && (line.text.contains(' ') || !line.text.starts_with(['#', '.']));
    if (is_like_a_row && !is_comment) || !(starts_block || line.text.contains(':')) {
        let at = line.text.find(odd).unwrap_or(0);
        let cause =
            format!("unexpected character {odd:?}: this drawing has `#` for its cells, and `.` or blanks for gaps");
        return Err(line.part(&line.text[at..at + odd.len_utf8()]).fault(cause));
    }
    Ok(true)
}

/// Whether the first line of a `block`, one of so many `blocks`, is a name rather than a row.
fn is_heading_among_letters(block: &[Excerpt], blocks: usize) -> Result<bool, SpecError> {
    let (first, rest) = (cell_marks(&block[..1]), cell_marks(&block[1..]));
    let kind = |mark: &char| (mark.is_uppercase(), mark.is_lowercase(), mark.is_numeric());
    let Some(mark) = rest.first().filter(|_| rest.len() == 1 && first != rest) else {
        // A word on its own names the drawing below it.
        return Ok(rest.is_empty() && first.len() > 1);
    };
    if first.iter().any(|other| kind(other) != kind(mark)) || (blocks > 1 && !first.is_empty()) {
        Ok(true)
    } else if !first.is_empty() && !first.contains(mark) {
        Err(block[0].fault(NAME_OR_ROW))
    } else {
        Ok(false)
    }
}
