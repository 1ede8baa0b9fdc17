//! Parses tile specs.

use super::entry::{Copies, Tile};
use super::excerpt::{Excerpt, SpecError, falls_apart};
use super::file::{self, Drawn, File, Settings};
use super::fitting::Fitting;
use super::merge::{Entry, Origin};
use super::names::{self, Meaning};
use super::{Orientations, Shape};
use crate::drawing::{Stack, has_pointers, is_blank, is_pointer, pointing_as_drawn};
use crate::grid::Grid;
use std::collections::BTreeMap;

/// The text of each file that a spec names, by its path.
pub type Files = BTreeMap<String, String>;

/// What a spec lists, before equal tiles are merged.
#[derive(Default)]
pub struct Listing {
    pub entries: Vec<Entry>,
    pub fitting: Vec<(Fitting, Copies)>,
    /// How each file was read that is not in the plain form.
    pub notes: Vec<String>,
}

/// One item of a spec.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub body: Excerpt<'a>,
    copies: Copies,
}

impl<'a> Item<'a> {
    pub fn path(&self) -> Option<&'a str> {
        self.body.text.strip_prefix('@')
    }

    fn is_drawing(&self) -> bool {
        let text = self.body.text;
        text.starts_with(['#', '.', '/', '|']) || (text.starts_with(is_pointer) && has_pointers(text.chars()))
    }
}

pub fn items(spec: &str) -> Result<Vec<Item<'_>>, SpecError> {
    let whole = Excerpt::whole(spec, 1);
    let item = |text| {
        let item = whole.part(text);
        let (body, copies) = match item.split_copies() {
            // A path may hold a colon.
            Err(_) if item.text.starts_with('@') => (item, None),
            split => split?,
        };
        if body.text.is_empty() {
            return Err(body.fault("expected a tile: a name, a family, a drawing or @FILE"));
        }
        Ok(Item { body, copies: copies.unwrap_or(Copies::ANY) })
    };
    spec.split(',').map(item).collect()
}

/// A spec whose files have been split into drawings.
pub struct Spec<'a> {
    items: Vec<Item<'a>>,
    files: BTreeMap<&'a str, File<'a>>,
}

fn in_file(path: &str) -> impl Fn(SpecError) -> SpecError {
    move |error| SpecError { file: Some(path.into()), ..error }
}

impl<'a> Spec<'a> {
    pub fn new(spec: &'a str, files: &'a Files) -> Result<Self, SpecError> {
        let file = |(path, text): (&'a String, &'a String)| {
            Ok((path.as_str(), File::new(&file::lines(text)).map_err(in_file(path))?))
        };
        Ok(Self { items: items(spec)?, files: files.iter().map(file).collect::<Result<_, _>>()? })
    }

    /// The grid of the first item that is not made of squares. A name may be a file's, and then says nothing.
    pub fn implied_grid(&self) -> Option<Grid> {
        let grid = |item: &Item| match item.path() {
            Some(path) => self.files[path].implied_grid(),
            None if item.is_drawing() && item.body.text.contains('|') => Some(Grid::Cube),
            None if item.is_drawing() => has_pointers(item.body.text.chars()).then_some(Grid::Triangle),
            None => self.meaning(item.body.text)?.grid().filter(|&grid| grid != Grid::Square),
        };
        self.items.iter().find_map(grid)
    }

    /// Soma's letters mean its pieces beside `soma`. With no file, `A` and `B` do so anyway.
    fn meaning(&self, name: &str) -> Option<Meaning> {
        let is_soma = |name: &str| match names::meaning(name) {
            Some(meaning) => meaning == Meaning::Soma,
            None => self.files.is_empty() && ["A", "B"].iter().any(|it| it.eq_ignore_ascii_case(name)),
        };
        let has_soma = self.items.iter().any(|item| is_soma(item.body.text));
        names::meaning(name).or_else(|| names::soma_piece(name).filter(|_| has_soma))
    }

    pub fn list(&self, settings: Settings, rule: Orientations) -> Result<Listing, SpecError> {
        let (mut listing, mut files) = (Listing::default(), BTreeMap::new());
        for (&path, file) in &self.files {
            let contents = file.read(settings).map_err(in_file(path))?;
            listing.notes.extend(contents.note.map(|note| format!("{path}: {note}")));
            files.insert(path, contents.tiles);
        }
        let in_files = Vec::from_iter(files.values().flatten());
        let named = Vec::from_iter(self.items.iter().map(|item| with_name(&in_files, item)));
        let tile =
            |name: &str, shape: &Shape, copies| Tile::new((name.into(), shape.clone()), settings.grid, rule, copies);
        let overridden = Vec::from_iter(named.iter().flatten().map(|it| tile(&it.name, &it.shape, Copies::ANY)));
        for (item, named) in self.items.iter().zip(&named) {
            let Some(path) = item.path() else {
                match &named[..] {
                    [] => self.list_item(item, settings, rule, &mut listing)?,
                    _ => listing.entries.extend(
                        named.iter().map(|it| Entry::new(tile(&it.name, &it.shape, item.copies), Origin::Named)),
                    ),
                }
                continue;
            };
            for drawn in &files[path] {
                let is_removed = item.copies == Copies::NONE;
                let tile = tile(&drawn.name, &drawn.shape, drawn.copies.filter(|_| !is_removed).unwrap_or(item.copies));
                // A name overrides its own entry, and leaves others of the same shape their copies.
                let origin = match overridden.iter().find(|it| it.orientations == tile.orientations) {
                    _ if overridden.iter().any(|it| it.name == tile.name) => Origin::File,
                    _ if is_removed => Origin::Removal,
                    Some(_) => Origin::Named,
                    None => Origin::File,
                };
                listing.entries.push(Entry::new(tile, origin));
            }
        }
        Ok(listing)
    }

    /// Lists an item that has nothing to do with a file.
    fn list_item(
        &self,
        item: &Item,
        settings: Settings,
        rule: Orientations,
        listing: &mut Listing,
    ) -> Result<(), SpecError> {
        let (grid, Item { body, copies }) = (settings.grid, *item);
        let family = if copies == Copies::NONE { Origin::Removal } else { Origin::Family };
        let (members, origin) = if item.is_drawing() {
            let shape = drawing(body, settings)?;
            (vec![(shape.to_string(), shape)], Origin::Named)
        } else {
            match self.meaning_on(grid, body)? {
                Meaning::Tile(name, drawing) => (vec![(name.into(), Shape::drawn(grid, drawing))], Origin::Named),
                Meaning::Rectangle(height, width) => {
                    body.check_sides(&[height, width])?;
                    (vec![names::brick([1, height, width])], Origin::Named)
                }
                Meaning::Brick(extent) => {
                    body.check_sides(&extent)?;
                    (vec![names::brick(extent)], Origin::Named)
                }
                Meaning::Family(name, own_grid, area) => (names::family(name, own_grid, area, rule), family),
                Meaning::Soma => (names::soma(), family),
                Meaning::Fitting(family) => {
                    listing.fitting.push((family, copies));
                    return Ok(());
                }
            }
        };
        listing.entries.extend(members.into_iter().map(|it| Entry::new(Tile::new(it, grid, rule, copies), origin)));
        Ok(())
    }

    fn meaning_on(&self, grid: Grid, name: Excerpt) -> Result<Meaning, SpecError> {
        let shown: String = name.text.chars().take(40).collect();
        let unknown = || name.fault(format!("unknown tile {shown:?}; {}", names::advice(&shown)));
        let meaning = self.meaning(name.text).ok_or_else(unknown)?;
        match meaning.grid() {
            Some(own) if own != grid && (own, grid) != (Grid::Square, Grid::Cube) => {
                Err(name.fault(format!("{shown} belongs to the {own} grid, and this is the {grid} grid")))
            }
            _ => Ok(meaning),
        }
    }
}

/// The tiles of files that an item names, each shape once. Letter case counts only where it tells some apart.
fn with_name<'d>(tiles: &[&'d Drawn], item: &Item) -> Vec<&'d Drawn> {
    if item.is_drawing() || item.path().is_some() {
        return Vec::new();
    }
    let name = item.body.text;
    let is_exact = tiles.iter().any(|tile| tile.name == name);
    let matches = |tile: &&Drawn| if is_exact { tile.name == name } else { tile.name.eq_ignore_ascii_case(name) };
    let by_shape = BTreeMap::from_iter(tiles.iter().copied().filter(matches).map(|tile| (&tile.shape, tile)));
    by_shape.into_values().collect()
}

/// The shape of a drawing on one line, where blanks mean nothing.
fn drawing(body: Excerpt, settings: Settings) -> Result<Shape, SpecError> {
    let grid = settings.grid;
    let has_pointers = grid == Grid::Triangle && has_pointers(body.text.chars());
    let is_cell = |mark: char| if has_pointers { is_pointer(mark) } else { mark == '#' };
    let is_odd = |&(_, mark): &(usize, char)| !is_cell(mark) && !"./|".contains(mark) && !is_blank(mark);
    if let Some((at, mark)) = body.text.char_indices().find(is_odd) {
        let cause = format!("unexpected character {mark:?}: a drawing has `#` for its cells and `.` for gaps");
        return Err(body.part(&body.text[at..at + mark.len_utf8()]).fault(cause));
    } else if body.text.contains('|') && grid != Grid::Cube {
        return Err(body.fault("only cubes come in layers"));
    }
    let marks = body.text.replace(is_blank, "");
    if blanks_may_be_gaps(body, &marks) {
        return Err(body.fault("these blanks might be gaps or mean nothing: write `.` for each gap, and no blank"));
    }
    let stack = Stack::flat(&Vec::from_iter(marks.split('/').map(String::from)));
    let shape = match pointing_as_drawn(&stack.columns(), &stack, is_cell).map_err(|fault| body.fault(fault.cause))? {
        Some(sketch) => Shape::new(grid, sketch.points().filter(|&(_, mark)| is_cell(mark)).map(|(point, _)| point)),
        None => Shape::drawn(grid, &marks),
    };
    let shape = body.checked(shape)?;
    // Which triangles touch cannot be seen in a drawing, so a gap there is likely a slip.
    if grid == Grid::Triangle && !settings.allows_disconnected && !shape.is_connected(grid) {
        return Err(body.fault(falls_apart(&shape, grid)));
    }
    Ok(shape)
}

/// Whether the blanks of a drawing, whose other characters are `marks`, would change it as gaps.
fn blanks_may_be_gaps(body: Excerpt, marks: &str) -> bool {
    let is_uneven = |text: &str| {
        let pattern = |row: &str| Vec::from_iter(row.chars().map(is_blank));
        let mut rows = text.split(['/', '|']).map(pattern);
        rows.next().is_some_and(|first| rows.any(|row| row != first))
    };
    let is_indented =
        body.line.starts_with(is_blank) && body.line.trim_start_matches(is_blank).as_ptr() == body.text.as_ptr();
    let has_blanks = is_indented || marks.len() < body.text.len();
    let has_uneven_blanks = is_indented || is_uneven(&body.text.replace(" / ", "/"));
    has_blanks && marks.contains('/') && (is_uneven(marks) || (!marks.contains('.') && has_uneven_blanks))
}
