//! The tiles and families that have names.

use super::fitting::Fitting;
use super::shape::{Orientations, Shape};
use crate::grid::{Extent, Grid};

/// Each tile as its upright letter.
pub const TILES: [(&str, &str); 23] = [
    ("monomino", "#"),
    ("domino", "##"),
    ("L3", "#./##"),
    ("I3", "#/#/#"),
    ("I4", "#/#/#/#"),
    ("L4", "#./#./##"),
    ("J4", ".#/.#/##"),
    ("O4", "##/##"),
    ("S4", ".##/##."),
    ("Z4", "##./.##"),
    ("T4", "###/.#."),
    ("F5", ".##/##./.#."),
    ("I5", "#/#/#/#/#"),
    ("L5", "#./#./#./##"),
    ("N5", ".#/.#/##/#."),
    ("P5", "##/##/#."),
    ("T5", "###/.#./.#."),
    ("U5", "#.#/###"),
    ("V5", "#../#../###"),
    ("W5", "#../##./.##"),
    ("X5", ".#./###/.#."),
    ("Y5", ".#/##/.#/.#"),
    ("Z5", "##./.#./.##"),
];

/// The seven pieces of the Soma cube. The last three are not flat.
const SOMA: [(&str, &str); 7] = [
    ("L3", "#./##"),
    ("L4", "#./#./##"),
    ("T4", "###/.#."),
    ("S4", ".##/##."),
    ("A", "##/#.|../#."),
    ("B", "##/#.|.#/.."),
    ("P", "##/#.|#./.."),
];

/// The connected shapes of one area, by their plural and singular names.
const FAMILIES: [(&str, &str, Grid, usize); 22] = [
    ("trominoes", "tromino", Grid::Square, 3),
    ("tetrominoes", "tetromino", Grid::Square, 4),
    ("pentominoes", "pentomino", Grid::Square, 5),
    ("hexominoes", "hexomino", Grid::Square, 6),
    ("heptominoes", "heptomino", Grid::Square, 7),
    ("octominoes", "octomino", Grid::Square, 8),
    ("nonominoes", "nonomino", Grid::Square, 9),
    ("decominoes", "decomino", Grid::Square, 10),
    ("tricubes", "tricube", Grid::Cube, 3),
    ("tetracubes", "tetracube", Grid::Cube, 4),
    ("pentacubes", "pentacube", Grid::Cube, 5),
    ("hexacubes", "hexacube", Grid::Cube, 6),
    ("dihexes", "dihex", Grid::Hex, 2),
    ("trihexes", "trihex", Grid::Hex, 3),
    ("tetrahexes", "tetrahex", Grid::Hex, 4),
    ("pentahexes", "pentahex", Grid::Hex, 5),
    ("lozenges", "lozenge", Grid::Triangle, 2),
    ("triamonds", "triamond", Grid::Triangle, 3),
    ("tetriamonds", "tetriamond", Grid::Triangle, 4),
    ("pentiamonds", "pentiamond", Grid::Triangle, 5),
    ("hexiamonds", "hexiamond", Grid::Triangle, 6),
    ("heptiamonds", "heptiamond", Grid::Triangle, 7),
];

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Tile(&'static str, &'static str),
    /// Height and width.
    Rectangle(usize, usize),
    Brick(Extent),
    Family(&'static str, Grid, usize),
    Soma,
    Fitting(Fitting),
}

pub fn meaning(name: &str) -> Option<Meaning> {
    let name = name.to_lowercase();
    let name = match name.as_str() {
        "v3" => "l3",
        "dominoes" => "domino",
        "monominoes" => "monomino",
        "soma" => return Some(Meaning::Soma),
        "squares" => return Some(Meaning::Fitting(Fitting::Squares)),
        "rectangles" => return Some(Meaning::Fitting(Fitting::Rectangles)),
        "bars" => return Some(Meaning::Fitting(Fitting::Bars)),
        "cubes" => return Some(Meaning::Fitting(Fitting::Cubes)),
        name => name,
    };
    if let Some(&(name, drawing)) = TILES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        return Some(Meaning::Tile(name, drawing));
    } else if let Some(&(_, singular, grid, area)) = FAMILIES.iter().find(|it| name == it.0 || name == it.1) {
        return Some(Meaning::Family(singular, grid, area));
    }
    let side = |side: &str| side.trim().parse().ok().filter(|&side| side > 0);
    if let Some(length) = name.strip_prefix('i') {
        return Some(Meaning::Rectangle(side(length)?, 1));
    }
    match name.split(['x', '×']).map(side).collect::<Option<Vec<_>>>()?[..] {
        [height, width] => Some(Meaning::Rectangle(height, width)),
        [layers, height, width] => Some(Meaning::Brick([layers, height, width])),
        _ => None,
    }
}

pub fn soma_piece(name: &str) -> Option<Meaning> {
    SOMA.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(name, drawing)| Meaning::Tile(name, drawing))
}

impl Meaning {
    /// The grid that it belongs to; `None` if it means the same on all.
    pub fn grid(self) -> Option<Grid> {
        match self {
            Self::Tile("monomino" | "domino", _) => None,
            Self::Family(_, grid, _) => Some(grid),
            Self::Tile(_, drawing) if drawing.contains('|') => Some(Grid::Cube),
            Self::Soma | Self::Brick(_) | Self::Fitting(Fitting::Cubes) => Some(Grid::Cube),
            _ => Some(Grid::Square),
        }
    }
}

pub fn soma() -> Vec<(String, Shape)> {
    SOMA.map(|(name, drawing)| (name.into(), Shape::drawn(Grid::Cube, drawing))).into()
}

/// The shapes of `area` cells on `grid` that are distinct under `rule`. One that no name reaches
/// under that rule goes by its drawing, or by the family's `name` if it is the only one.
pub fn family(name: &str, grid: Grid, area: usize, rule: Orientations) -> Vec<(String, Shape)> {
    let mut unclaimed = Shape::all(grid, area);
    let named = TILES.iter().filter(|_| matches!(grid, Grid::Square | Grid::Cube));
    let mut named = named.map(|(name, drawing)| (name.to_string(), Shape::drawn(grid, drawing)));
    let mut members = Vec::new();
    while let Some((name, shape)) = named.next().or_else(|| unclaimed.first().map(|it| (it.to_string(), it.clone()))) {
        if unclaimed.contains(&shape) {
            shape.images(grid, rule).iter().for_each(|image| _ = unclaimed.remove(image));
            members.push((name, shape));
        }
    }
    if let [only] = &mut members[..] {
        only.0 = name.into();
    }
    members
}

/// The name of a box: that of the named tile with its shape, or else its sides.
pub fn brick(extent: Extent) -> (String, Shape) {
    let shape = Shape::brick(extent);
    let known = TILES.iter().find(|(_, drawing)| shape.cells().len() <= 5 && shape.to_string() == *drawing);
    let sides = match extent {
        [1, height, 1] => format!("I{height}"),
        [1, height, width] => format!("{height}x{width}"),
        [layers, height, width] => format!("{layers}x{height}x{width}"),
    };
    (known.map_or(sides, |(name, _)| name.to_string()), shape)
}

/// What to try in place of an unknown `name`.
pub fn advice(name: &str) -> String {
    let name = name.to_lowercase();
    let has_letter = |known: &&str| known.len() == 2 && name.len() == 1 && known.to_lowercase().starts_with(&name);
    let lettered = Vec::from_iter(TILES.iter().map(|tile| tile.0).filter(has_letter));
    if !lettered.is_empty() {
        return format!("add its number of cells: {}", lettered.join(", "));
    }
    let families = FAMILIES.iter().map(|family| family.0).chain(["soma", "squares", "rectangles", "bars", "cubes"]);
    let distance = |known: &&str| strsim::damerau_levenshtein(&known.to_lowercase(), &name);
    match TILES.iter().map(|tile| tile.0).chain(families).min_by_key(distance) {
        Some(nearest) if 4 * distance(&nearest) <= nearest.len() => format!("did you mean `{nearest}`?"),
        _ => "`boardcover tiles` lists the names".into(),
    }
}
