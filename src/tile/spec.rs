//! Parses tile specs.

use super::entry::{Copies, Entry, Tile};
use super::excerpt::{Excerpt, SpecError};
use super::names::{self, Fitting, Meaning};
use super::{Orientations, Shape, file};
use crate::board::is_blank;
use crate::grid::Grid;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, Read};

const MAX_FILE_BYTES: u64 = 1_000_000;

/// The items of a spec, before equal tiles are merged.
#[derive(Default)]
pub struct Items {
    pub entries: Vec<Entry>,
    pub fitting: Vec<(Fitting, Copies)>,
}

/// The grid that the first family of other cells than squares belongs to.
pub fn implied_grid(spec: &str) -> Grid {
    let grid = |item: &str| names::meaning(item.split(':').next()?.trim_matches(is_blank))?.grid();
    spec.split(',').filter_map(grid).find(|&grid| grid != Grid::Square).unwrap_or_default()
}

pub fn parse(spec: &str, grid: Grid, rule: Orientations) -> Result<Items, SpecError> {
    let (whole, mut items) = (Excerpt::whole(spec, 1), Items::default());
    for item in spec.split(',').map(|item| whole.part(item)) {
        let (body, copies) = match item.split_copies() {
            // A path may hold a colon.
            Err(_) if item.text.starts_with('@') => (item, None),
            split => split?,
        };
        let copies = copies.unwrap_or(Copies::ANY);
        if let Some(path) = body.text.strip_prefix('@') {
            let text = read_file(path).map_err(|error| body.fault(format!("cannot read {path}: {error}")))?;
            let tiles = file::parse(&text, grid, rule, copies)
                .map_err(|error| SpecError { file: Some(path.into()), ..error })?;
            items.entries.extend(tiles.into_iter().map(|tile| (tile, false)));
            continue;
        }
        let (members, in_family) = if body.text.is_empty() {
            return Err(body.fault("expected a tile: a name, a family, a drawing or @FILE"));
        } else if body.text.starts_with(['#', '.', '/', '|']) {
            let shape = drawing(body, grid)?;
            (vec![(shape.to_string(), shape)], false)
        } else {
            match meaning(body, grid)? {
                Meaning::Tile(name, drawing) => (vec![(name.into(), Shape::drawn(grid, drawing))], false),
                Meaning::Rectangle(height, width) => {
                    body.check_sides(&[height, width])?;
                    (vec![names::rectangle(height, width)], false)
                }
                Meaning::Family(name, own_grid, area) => (names::family(name, own_grid, area, rule), true),
                Meaning::Soma => (names::soma(), true),
                Meaning::Fitting(family) => {
                    items.fitting.push((family, copies));
                    continue;
                }
            }
        };
        items.entries.extend(members.into_iter().map(|member| (Tile::new(member, grid, rule, copies), in_family)));
    }
    Ok(items)
}

fn meaning(name: Excerpt, grid: Grid) -> Result<Meaning, SpecError> {
    let shown: String = name.text.chars().take(40).collect();
    let unknown = || name.fault(format!("unknown tile {shown:?}; {}", names::advice(&shown)));
    let meaning = names::meaning(name.text).ok_or_else(unknown)?;
    match meaning.grid() {
        Some(own) if own != grid && (own, grid) != (Grid::Square, Grid::Cube) => {
            Err(name.fault(format!("{shown} belongs to the {own} grid, and this is the {grid} grid")))
        }
        _ => Ok(meaning),
    }
}

fn read_file(path: &str) -> io::Result<String> {
    let decoder = DecodeReaderBytesBuilder::new().build(std::fs::File::open(path)?);
    let mut bytes = Vec::new();
    if decoder.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("a tile file may have {MAX_FILE_BYTES} bytes")));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The shape of a drawing on one line, where blanks mean nothing.
fn drawing(body: Excerpt, grid: Grid) -> Result<Shape, SpecError> {
    if let Some((at, mark)) = body.text.char_indices().find(|&(_, mark)| !"#./|".contains(mark) && !is_blank(mark)) {
        let cause = format!("unexpected character {mark:?}: a drawing has `#` for its cells and `.` for gaps");
        return Err(body.part(&body.text[at..at + mark.len_utf8()]).fault(cause));
    }
    let marks = body.text.replace(is_blank, "");
    let is_uneven = |text: &str| text.split(['/', '|']).any(|row| Some(row) != text.split(['/', '|']).next());
    let has_uneven_blanks = is_uneven(&body.text.replace(" / ", "/").replace('.', "#"));
    let is_indented =
        body.line.starts_with(is_blank) && body.line.trim_start_matches(is_blank).as_ptr() == body.text.as_ptr();
    let may_be_gaps =
        is_uneven(&marks.replace('.', "#")) || (!marks.contains('.') && (has_uneven_blanks || is_indented));
    if may_be_gaps && marks.contains('/') && (is_indented || marks.len() < body.text.len()) {
        return Err(body.fault("these blanks might be gaps or mean nothing: write `.` for each gap, and no blank"));
    }
    body.checked(Shape::drawn(grid, &marks))
}
