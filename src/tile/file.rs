//! Parses tile files: drawings with blank lines between them, each under an optional heading.

use super::entry::{Copies, Tile};
use super::excerpt::{Excerpt, SpecError};
use super::{Orientations, Shape};
use crate::board::layout::{self, marks};
use crate::grid::{Grid, Point};
use std::collections::{BTreeMap, BTreeSet};

/// Characters that are never cells: gaps, and what splits rows, layers and fields.
const NOT_CELLS: &str = "./|,;";

struct Drawing<'a> {
    heading: Option<Excerpt<'a>>,
    lines: Vec<Excerpt<'a>>,
}

/// The tiles of a file. Those with no limit of their own get `copies`.
pub fn parse(text: &str, grid: Grid, rule: Orientations, copies: Copies) -> Result<Vec<Tile>, SpecError> {
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let lines = Vec::from_iter(lines.zip(1..).map(|(line, number)| Excerpt::whole(line, number)));
    let drawings = drawings(&lines)?;
    let all_marks = cell_marks(drawings.iter().flat_map(|drawing| &drawing.lines));
    let mut tiles = Vec::new();
    for Drawing { heading, lines } in &drawings {
        let (names, own_copies) = match heading {
            Some(heading) if heading.text.ends_with(':') => {
                (heading.part(&heading.text[..heading.text.len() - 1]).text, None)
            }
            Some(heading) => heading.split_copies().map(|(name, copies)| (name.text, copies))?,
            None => ("", None),
        };
        let pieces = pieces(lines, grid)?;
        let words = Vec::from_iter(names.split_whitespace());
        for (index, (mark, points)) in pieces.iter().enumerate() {
            let shape = lines[0].checked(Shape::new(grid, points.iter().copied()))?;
            let name = match pieces.len() {
                1 if !names.is_empty() => names.into(),
                count if count == words.len() => words[index].into(),
                _ if all_marks.len() > 1 => mark.to_string(),
                _ => shape.to_string(),
            };
            tiles.push(Tile::new((name, shape), grid, rule, own_copies.unwrap_or(copies)));
        }
    }
    Ok(tiles)
}

fn cell_marks<'a>(lines: impl IntoIterator<Item = &'a Excerpt<'a>>) -> BTreeSet<char> {
    let all = lines.into_iter().flat_map(|line| marks(line.text)).map(|(_, mark)| mark);
    all.filter(|mark| !NOT_CELLS.contains(*mark)).collect()
}

/// Tells the headings from the rows.
fn drawings<'a>(lines: &[Excerpt<'a>]) -> Result<Vec<Drawing<'a>>, SpecError> {
    let uses_hashes = lines.iter().any(|line| cell_marks([line]) == BTreeSet::from(['#']));
    let blocks = Vec::from_iter(lines.split(|line| line.text.is_empty()).filter(|block| !block.is_empty()));
    let mut drawings = Vec::<Drawing>::new();
    for block in &blocks {
        for (index, &line) in block.iter().enumerate() {
            let is_heading = if uses_hashes {
                is_heading_among_hashes(line, index == 0)?
            } else {
                line.text.contains(':') || (index == 0 && is_heading_among_letters(block, blocks.len())?)
            };
            match drawings.last_mut() {
                Some(last) if is_heading && last.lines.is_empty() => return Err(no_drawing(last)),
                _ if is_heading => drawings.push(Drawing { heading: Some(line), lines: Vec::new() }),
                Some(last) if index > 0 || last.lines.is_empty() => last.lines.push(line),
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

fn no_drawing(drawing: &Drawing) -> SpecError {
    drawing.heading.expect("a drawing starts with a heading or a row").fault("expected a drawing under this name")
}

/// A row with a typo must not pass for a heading.
fn is_heading_among_hashes(line: Excerpt, starts_block: bool) -> Result<bool, SpecError> {
    let Some(odd) = cell_marks([&line]).into_iter().find(|&mark| mark != '#') else { return Ok(false) };
    let is_like_a_row = line.text.contains('#') && !line.text.contains(':');
    let is_comment = starts_block && (line.text.contains(' ') || !line.text.starts_with(['#', '.']));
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
        Err(block[0].fault(
            "this might be a name or a row of a picture: put `:` after a name, or a blank line below a row that is a tile",
        ))
    } else {
        Ok(false)
    }
}

/// The tiles of one drawing, each with its mark: one for each letter, and for each run of columns.
fn pieces(lines: &[Excerpt], grid: Grid) -> Result<Vec<(char, Vec<Point>)>, SpecError> {
    let (rows, layers) = rows(lines, grid)?;
    let (mut pieces, height) = (BTreeMap::<_, Vec<Point>>::new(), rows.len() / layers);
    let used = BTreeSet::from_iter(rows.iter().flat_map(|row| marks(row)).map(|(column, _)| column));
    let starts = Vec::from_iter(used.iter().filter(|&&column| column == 0 || !used.contains(&(column - 1))));
    let all_marks = cell_marks(lines);
    if all_marks == BTreeSet::from(['0', '1']) {
        return Err(lines[0].fault("it is unclear whether 0 or 1 marks the cells: write `.` for the gaps"));
    }
    for (index, row) in rows.iter().enumerate() {
        for (column, mark) in marks(row).filter(|&(_, mark)| mark != '.') {
            let run = starts.partition_point(|&&start| start <= column);
            pieces.entry((run, mark)).or_default().push([index / height, index % height, column].map(|it| it as i32));
        }
    }
    let is_picture = all_marks.len() > 1;
    for (&(_, mark), points) in pieces.iter().filter(|_| is_picture) {
        if !mark.is_alphanumeric() || !Shape::new(grid, points.iter().copied()).is_connected(grid) {
            let cause =
                format!("in a picture each letter is one connected tile, and {mark:?} is not: write `.` for gaps");
            return Err(lines.iter().find(|line| line.text.contains(mark)).unwrap_or(&lines[0]).fault(cause));
        }
    }
    if pieces.is_empty() {
        return Err(lines[0].fault("this drawing has no cell: a tile's own cells are `#`"));
    }
    Ok(pieces.into_iter().map(|((_, mark), points)| (mark, points)).collect())
}

/// The rows of all layers, with one character for each cell, and the number of layers.
fn rows(lines: &[Excerpt], grid: Grid) -> Result<(Vec<String>, usize), SpecError> {
    if let [line] = lines
        && line.text.contains('/')
    {
        let layers = Vec::from_iter(line.text.split('|').map(|layer| Vec::from_iter(layer.split('/'))));
        let height = layers.iter().map(Vec::len).max().unwrap_or(1);
        let rows = layers.iter().flat_map(|rows| (0..height).map(|row| rows.get(row).unwrap_or(&"").to_string()));
        return Ok((layout::squeezed(&Vec::from_iter(rows)), layers.len()));
    }
    let (rows, layers) =
        layout::stacked(&Vec::from_iter(lines.iter().flat_map(|it| it.line.split('/')).map(String::from)));
    let line_of = |row: usize| lines[row % lines.len()];
    if let Some(sheet) = layout::sheet(&rows, "") {
        return Ok((
            sheet.map_err(|(row, _)| line_of(row).fault("a field holds one cell, and this line has a longer one"))?,
            layers,
        ));
    }
    let slanted = (grid == Grid::Hex).then(|| layout::spaced(&rows, true)).flatten();
    if let Some(rows) = slanted.or_else(|| layout::spaced(&rows, false)) {
        return Ok((rows, layers));
    }
    // Where full rows have `.` for their gaps, an indent means nothing.
    let squeezed = layout::squeezed(&rows);
    let is_full = squeezed.iter().all(|row| row.len() == squeezed[0].len()) && rows.iter().any(|row| row.contains('.'));
    if is_full && rows.iter().zip(&squeezed).all(|(row, squeezed)| row.contains(squeezed.as_str())) {
        return Ok((squeezed, layers));
    }
    Ok((
        layout::literal(&rows).map_err(|row| line_of(row).fault("a tab has no fixed width: write `.` for each gap"))?,
        layers,
    ))
}
