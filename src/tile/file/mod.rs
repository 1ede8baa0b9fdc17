//! Parses tile files: drawings with blank lines between them, each under an optional heading.

mod blocks;
mod coordinates;
mod heading;
mod layouts;
mod pieces;

use super::entry::Copies;
use super::excerpt::{Excerpt, SpecError};
use super::shape::Shape;
use crate::drawing::{Layout, Notation, has_pointers, is_blank, is_wrapping, marks};
use crate::grid::Grid;
use blocks::{Drawing, cell_marks};
use heading::Heading;
use pieces::{Arrangement, Pieces};

/// A tile as a file gives it.
#[derive(Clone)]
pub struct Drawn {
    pub name: String,
    pub shape: Shape,
    /// The limit in its heading, if it has one.
    pub copies: Option<Copies>,
}

/// What a file is read with.
#[derive(Clone, Copy)]
pub struct Settings {
    pub grid: Grid,
    pub allows_disconnected: bool,
    /// The most rows and columns that a drawing may span.
    pub longest_side: usize,
}

/// The drawings of a file, which mean something only on a grid.
pub struct File<'a> {
    drawings: Vec<Drawing<'a>>,
}

/// The tiles of a file.
pub struct Contents {
    pub tiles: Vec<Drawn>,
    /// How the file was read, unless it is in the plain form.
    pub note: Option<String>,
}

/// The lines of a text, with any line endings. One that only wraps the content is empty.
pub fn lines(text: &str) -> Vec<Excerpt<'_>> {
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let content = |line: &'_ str| !is_wrapping(line.trim_start_matches('\u{feff}').as_bytes());
    lines.zip(1..).map(|(line, number)| Excerpt::whole(if content(line) { line } else { &line[..0] }, number)).collect()
}

impl<'a> File<'a> {
    pub fn new(lines: &[Excerpt<'a>]) -> Result<Self, SpecError> {
        Ok(Self { drawings: blocks::drawings(lines)? })
    }

    fn rows(&self) -> impl Iterator<Item = &Excerpt<'a>> {
        self.drawings.iter().flat_map(|drawing| &drawing.lines)
    }

    /// The grid that its marks call for, if that is not the square one.
    pub fn implied_grid(&self) -> Option<Grid> {
        if self.rows().any(|row| row.text.contains('|')) {
            Some(Grid::Cube)
        } else {
            has_pointers(self.rows().flat_map(|row| row.text.chars())).then_some(Grid::Triangle)
        }
    }

    pub fn read(&self, settings: Settings) -> Result<Contents, SpecError> {
        let reader = pieces::Reader { settings, marks_touch: self.rows().any(marks_touch) };
        let has_letters = cell_marks(self.rows()).len() > 1 && self.implied_grid() != Some(Grid::Triangle);
        let drawings = self.with_lone_marks_as_names(&reader)?;
        let (mut tiles, mut note) = (Vec::new(), None);
        for (index, drawing) in drawings.iter().enumerate() {
            let pieces = reader.read(drawing)?;
            if settings.grid == Grid::Cube && index > 0 {
                refuse_layer_below(&drawings[index - 1], drawing)?;
            }
            note = note.or_else(|| describe(drawing, &pieces, settings.grid));
            tiles.extend(named(drawing, pieces, has_letters)?);
        }
        Ok(Contents { tiles, note })
    }

    /// The drawings, where a mark on its own at the top of one may prove to be its name.
    fn with_lone_marks_as_names(&self, reader: &pieces::Reader) -> Result<Vec<Drawing<'a>>, SpecError> {
        let mut drawings = self.drawings.clone();
        let (mut has_names, mut in_doubt) = (false, Vec::new());
        for drawing in &mut drawings {
            let Some(named) = drawing.under_its_first_mark().filter(|named| reader.read(named).is_ok()) else {
                continue;
            };
            if reader.read(drawing).is_ok() {
                in_doubt.push(named);
            } else {
                *drawing = named;
                has_names = true;
            }
        }
        let doubtful = in_doubt.iter().find(|named| has_names || named.is_padded());
        doubtful.and_then(|named| named.heading).map_or(Ok(drawings), |line| Err(line.fault(blocks::NAME_OR_ROW)))
    }
}

/// Whether a row has two cells or gaps with nothing between them.
fn marks_touch(row: &Excerpt) -> bool {
    let columns = marks(row.line).filter(|&(_, mark)| !"|/,;\"".contains(mark)).map(|(column, _)| column);
    columns.clone().zip(columns.skip(1)).any(|(left, right)| left + 1 == right)
}

/// Fails if a drawing with no name, below one of its size that has a name, may be a layer of that.
fn refuse_layer_below(above: &Drawing, drawing: &Drawing) -> Result<(), SpecError> {
    let is_flat = |drawing: &Drawing| drawing.lines.iter().all(|line| !line.text.contains('|'));
    let is_like = above.lines.len() == drawing.lines.len() && is_flat(above) && is_flat(drawing);
    if above.heading.is_some() && drawing.heading.is_none() && is_like {
        let cause =
            "this might be another tile, or a layer of the one above: give it a name, or put `|` on the blank line";
        return Err(drawing.lines[0].fault(cause));
    }
    Ok(())
}

/// The pieces of one drawing with their names: from its heading, their letters or their shapes.
fn named(drawing: &Drawing, pieces: Pieces, has_letters: bool) -> Result<Vec<Drawn>, SpecError> {
    let heading = Heading(drawing.heading);
    let names = heading.names(pieces.shapes.len(), pieces.arrangement == Arrangement::SideBySide)?;
    let drawn = |((mark, shape), heading::Name { text, copies }): ((char, Shape), heading::Name)| {
        let name = match text {
            "" if has_letters => mark.to_string(),
            "" => shape.to_string(),
            name => name.to_owned(),
        };
        Drawn { name, shape, copies }
    };
    Ok(pieces.shapes.into_iter().zip(names).map(drawn).collect())
}

/// How a drawing was read, unless it is in the plain form.
fn describe(drawing: &Drawing, pieces: &Pieces, grid: Grid) -> Option<String> {
    let is_plain_row = |row: &Excerpt| row.line.trim_end_matches(is_blank).chars().all(|mark| "#./|".contains(mark));
    if drawing.lines.iter().all(is_plain_row) && pieces.layout != Layout::Staggered {
        return None;
    }
    let marks = cell_marks(&drawing.lines);
    let has_pointers = grid == Grid::Triangle && has_pointers(marks.iter().copied());
    let notation = Notation {
        mark: marks.first().copied().filter(|_| marks.len() == 1),
        layout: pieces.layout,
        layers: 1,
        has_pointers,
        has_letters: marks.len() > 1 && !has_pointers,
    };
    let side_by_side = match pieces.arrangement {
        Arrangement::Layers => ", and drawings side by side are layers",
        Arrangement::SideBySide if grid == Grid::Square => {
            ", and on a flat board drawings side by side are one tile each"
        }
        Arrangement::SideBySide => ", and drawings side by side are one tile each",
        Arrangement::Alone | Arrangement::Picture => "",
    };
    Some(format!("{notation}{side_by_side}"))
}
