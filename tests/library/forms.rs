//! Random boards and tiles, and the many forms in which people write them.

use boardcover::{Board, Grid};
use rand::{RngExt, rngs::ChaCha8Rng};
use std::collections::BTreeSet;

pub const GRIDS: [Grid; 4] = [Grid::Square, Grid::Hex, Grid::Triangle, Grid::Cube];

/// Layer, row and column.
type Point = [i32; 3];

pub fn pick<T: Copy>(rng: &mut ChaCha8Rng, choices: &[T]) -> T {
    choices[rng.random_range(0..choices.len())]
}

/// Some cells, moved up against the origin as far as their grid allows.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    grid: Grid,
    cells: BTreeSet<Point>,
}

impl Figure {
    fn new(grid: Grid, cells: Vec<Point>) -> Self {
        let mut least = [0, 1, 2].map(|axis| cells.iter().map(|cell| cell[axis]).min().unwrap_or(0));
        if grid == Grid::Triangle {
            least[2] -= (least[1] + least[2]).rem_euclid(2);
        }
        Self { grid, cells: cells.iter().map(|cell| [0, 1, 2].map(|axis| cell[axis] - least[axis])).collect() }
    }

    pub fn of(board: &Board, grid: Grid) -> Self {
        let rows = board.height() / board.layers().unwrap_or(1);
        Self::new(
            grid,
            board.cells().map(|(row, column)| [row / rows, row % rows, column].map(|it| it as i32)).collect(),
        )
    }

    /// A connected shape with two cells side by side. With none, a drawing shows no scale.
    pub fn tile(rng: &mut ChaCha8Rng, grid: Grid) -> Self {
        let area = rng.random_range(2..8);
        Self::grown(rng, grid, area)
    }

    pub fn grown(rng: &mut ChaCha8Rng, grid: Grid, area: usize) -> Self {
        let first = rng.random_range(0..2);
        let mut cells = vec![[0, 0, first], [0, 0, first + 1]];
        while cells.len() < area {
            let cell = pick(rng, &cells);
            let steps: &[Point] = match grid {
                Grid::Hex => &[[0, 1, 0], [0, -1, 0], [0, 1, -1], [0, -1, 1]],
                Grid::Triangle if (cell[1] + cell[2]) % 2 == 0 => &[[0, 1, 0]],
                Grid::Triangle => &[[0, -1, 0]],
                Grid::Cube => &[[0, 1, 0], [0, -1, 0], [1, 0, 0]],
                _ => &[[0, 1, 0], [0, -1, 0]],
            };
            let step = pick(rng, &[steps, &[[0, 0, 1], [0, 0, -1]]].concat());
            let next = [0, 1, 2].map(|axis| cell[axis] + step[axis]);
            cells.extend((!cells.contains(&next)).then_some(next));
        }
        Self::new(grid, cells)
    }

    /// A board with holes, which need not be connected. Each row has a cell, and two are side by side.
    pub fn board(rng: &mut ChaCha8Rng, grid: Grid) -> Self {
        let layers = if grid == Grid::Cube { rng.random_range(2..4) } else { 1 };
        let (height, width, share) = (rng.random_range(2..6), rng.random_range(3..7), pick(rng, &[0.6, 0.8, 1.0]));
        let mut cells = vec![[0, 0, 0], [0, 0, 1]];
        for (layer, row) in (0..layers).flat_map(|layer| (0..height).map(move |row| (layer, row))) {
            cells.push([layer, row, rng.random_range(0..width)]);
            cells.extend((0..width).filter(|_| rng.random_bool(share)).map(|column| [layer, row, column]));
        }
        let flips = rng.random();
        Self::new(
            grid,
            cells
                .into_iter()
                .map(|[layer, row, column]| [layer, row, if flips { 7 - column } else { column }])
                .collect(),
        )
    }

    pub fn area(&self) -> usize {
        self.cells.len()
    }

    fn sides(&self) -> Point {
        [0, 1, 2].map(|axis| self.cells.iter().map(|cell| cell[axis] + 1).max().unwrap())
    }

    /// Its drawing in a spec.
    pub fn spec(&self) -> String {
        let plain = Form { cell: "#", gap: ".", between: "", as_they_lie: false, indent: 0 };
        Vec::from_iter(plain.layers(self).iter().map(|rows| rows.join("/"))).join("|")
    }
}

#[derive(Clone, Copy)]
pub struct Form {
    cell: &'static str,
    gap: &'static str,
    between: &'static str,
    /// Whether hexagons are staggered, and triangles point.
    as_they_lie: bool,
    indent: usize,
}

impl Form {
    pub fn of_board(rng: &mut ChaCha8Rng, grid: Grid) -> Self {
        let marks = [
            (".", "#"),
            (".", "#"),
            (".", " "),
            ("X", " "),
            ("█", " "),
            ("0", " "),
            ("1", " "),
            ("1", "0"),
            ("o", "_"),
        ];
        Self::with_marks(rng, grid, &marks)
    }

    pub fn of_tile(rng: &mut ChaCha8Rng, grid: Grid) -> Self {
        Self::with_marks(
            rng,
            grid,
            &[("#", "."), ("#", " "), ("X", " "), ("*", "."), ("o", " "), ("1", "."), ("X", ".")],
        )
    }

    fn with_marks(rng: &mut ChaCha8Rng, grid: Grid, marks: &[(&'static str, &'static str)]) -> Self {
        let (cell, gap) = pick(rng, marks);
        let form = Self { cell, gap, between: "", as_they_lie: false, indent: 0 }.in_another_layout(rng, grid);
        if grid == Grid::Triangle && rng.random() { Self { as_they_lie: true, ..form } } else { form }
    }

    /// The same marks, set out in another way.
    pub fn in_another_layout(self, rng: &mut ChaCha8Rng, grid: Grid) -> Self {
        let between = pick(rng, &["", "", "", " ", " ", ",", ";", "\t"]);
        let indent = if between.trim_matches(' ').is_empty() { pick(rng, &[0, 0, 4]) } else { 0 };
        let as_they_lie =
            if grid == Grid::Hex { between.len() < 2 && between != "\t" && rng.random() } else { self.as_they_lie };
        Self { between, indent, as_they_lie, ..self }
    }

    /// What `--cells` would be given for it.
    pub fn cells(self) -> &'static str {
        if self.as_they_lie && self.cell != "." { [self.cell, "^v"].concat().leak() } else { self.cell }
    }

    /// The rows of each layer, all of one length.
    fn layers(self, figure: &Figure) -> Vec<Vec<String>> {
        let [layers, height, width] = figure.sides();
        let gap = if self.between.trim_matches(' ').is_empty() { self.gap } else { self.gap.trim() };
        let mark = |point @ [_, row, column]: Point| match figure.cells.contains(&point) {
            true if self.as_they_lie && figure.grid == Grid::Triangle && self.cell != "." => {
                ["^", "v"][(row + column) as usize % 2]
            }
            true => self.cell,
            false => gap,
        };
        let row = |layer, row| {
            if !(self.as_they_lie && figure.grid == Grid::Hex) {
                // Triangles that show how they point need no gap to start with.
                let skips = self.as_they_lie && self.cell != "." && figure.cells.iter().all(|cell| cell[2] > 0);
                return Vec::from_iter((i32::from(skips)..width).map(|column| mark([layer, row, column])))
                    .join(self.between);
            }
            let places = figure.cells.iter().map(|[_, row, column]| 2 * column + row);
            let (padding, between) = if self.between == " " { (" ", "") } else { (gap, self.between) };
            let at = |place: i32| if (place - row) % 2 == 0 { mark([layer, row, (place - row) / 2]) } else { padding };
            Vec::from_iter((places.clone().min().unwrap()..=places.max().unwrap()).map(at)).join(between)
        };
        (0..layers).map(|layer| (0..height).map(|index| row(layer, index)).collect()).collect()
    }

    fn text(self, lines: impl IntoIterator<Item = String>) -> String {
        lines
            .into_iter()
            .map(|line| format!("{}{line}", " ".repeat(self.indent)).trim_end_matches(' ').to_owned() + "\n")
            .collect()
    }

    pub fn with_sizes(self, figure: &Figure) -> String {
        let sides = &figure.sides()[usize::from(figure.grid != Grid::Cube)..];
        let rows = Self { indent: 0, ..self }.text(self.layers(figure).concat());
        format!("{}\n{rows}", Vec::from_iter(sides.iter().map(i32::to_string)).join(" "))
    }

    pub fn bare(self, figure: &Figure, rng: &mut ChaCha8Rng) -> String {
        let layers = self.layers(figure);
        match rng.random_range(0..4) {
            0 => self.text(layers.join(&String::new())),
            1 => self.text(layers.join(&"|".to_owned())),
            _ => self.text(between_bars(&layers, rng)),
        }
    }

    /// One drawing of several tiles, under their `names`.
    pub fn side_by_side(self, tiles: &[Figure], names: Option<&[String]>, rng: &mut ChaCha8Rng) -> String {
        let is_in_columns = self.between.trim_matches(' ').is_empty();
        let heading = |index: usize| names.map(|names| names[index].clone());
        let is_flat = tiles.iter().all(|tile| tile.sides()[0] == 1);
        if tiles.len() > 1 && is_flat && is_in_columns && (self.as_they_lie || tiles[0].grid != Grid::Triangle) {
            let drawings = Vec::from_iter(tiles.iter().map(|tile| self.layers(tile).remove(0)));
            let heading = names.map(|names| names.join(pick(rng, &[" ", "   "])));
            return self.text(heading.into_iter().chain(beside(&drawings, pick(rng, &["   ", "     ", "    "]))));
        }
        let drawing = |(index, tile): (usize, &Figure)| {
            let mut layers = self.layers(tile);
            // A blank line ends a drawing, so an empty row needs a mark.
            if layers.iter().flatten().any(|row| row.trim_matches(' ').is_empty()) {
                layers = Self { gap: if self.cell == "." { "#" } else { "." }, ..self }.layers(tile);
            }
            let rows = match rng.random_range(0..4) {
                0 if names.is_some() && is_in_columns && self.gap == "." => beside(&layers, "   "),
                1 => layers.join(&"|".to_owned()),
                2 if self.between.is_empty() && self.gap == "." => {
                    vec![Vec::from_iter(layers.iter().map(|it| it.join("/"))).join("|")]
                }
                _ => between_bars(&layers, rng),
            };
            self.text(heading(index).into_iter().chain(rows))
        };
        Vec::from_iter(tiles.iter().enumerate().map(drawing)).join("\n")
    }
}

fn beside(drawings: &[Vec<String>], between: &str) -> Vec<String> {
    let height = drawings.iter().map(Vec::len).max().unwrap();
    let row_of = |rows: &Vec<String>, row: usize| rows.get(row).cloned().unwrap_or(" ".repeat(rows[0].chars().count()));
    (0..height).map(|row| Vec::from_iter(drawings.iter().map(|rows| row_of(rows, row))).join(between)).collect()
}

/// Layers side by side. Blanks that stand on both sides of every bar are a margin by definition, so
/// layers whose gaps would look like one go below each other.
fn between_bars(layers: &[Vec<String>], rng: &mut ChaCha8Rng) -> Vec<String> {
    let touches_a_bar = |pair: &[Vec<String>]| {
        pair[0].iter().any(|row| !row.ends_with(' ')) || pair[1].iter().any(|row| !row.starts_with(' '))
    };
    if layers.windows(2).any(touches_a_bar) {
        beside(layers, pick(rng, &["|", " | "]))
    } else {
        layers.join(&"|".to_owned())
    }
}

/// The text as an editor, a chat or a spreadsheet might save it.
pub fn as_saved(text: &str, rng: &mut ChaCha8Rng) -> String {
    let text = match rng.random_range(0..6) {
        0 => format!("```text\n{text}```\n"),
        1 => format!("\u{feff}{text}"),
        2 => text.trim_end_matches('\n').into(),
        _ => text.into(),
    };
    text.replace('\n', pick(rng, &["\n", "\n", "\r\n", "\r"]))
}
