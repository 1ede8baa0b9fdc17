//! Random problems, on every grid and under every rule.

use crate::boards;
use boardcover::{Board, Counter, Grid, Orientations, TileSet, Wrap, judge};
use rand::{RngExt, rngs::ChaCha8Rng};

pub struct Problem {
    /// The arguments that give the command the same counter.
    pub args: String,
    /// It has the rules, and none of the options that only counts take.
    pub counter: Counter,
    pub is_distinct: bool,
    pub is_tallied: bool,
    pub board: Board,
}

impl Problem {
    pub fn for_counting(&self) -> Counter {
        let counter = self.counter.clone().distinct(self.is_distinct);
        if self.is_tallied { counter.by("all") } else { counter }
    }

    pub fn describe(&self) -> String {
        format!("{}x{} {:.90}", self.board.height(), self.board.width(), self.args)
    }

    /// Keeps the board and the arguments in Cargo's scratch folder.
    pub fn save(&self, name: &str) {
        let path = format!("{}/random-{name}", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(format!("{path}.txt"), judge::input(std::slice::from_ref(&self.board))).unwrap();
        std::fs::write(format!("{path}.args"), &self.args).unwrap();
    }
}

pub fn pick<T: Copy>(rng: &mut ChaCha8Rng, items: &[T]) -> T {
    items[rng.random_range(0..items.len())]
}

/// A number from `low` to `high`, with each doubling as likely as the next.
pub fn spread(rng: &mut ChaCha8Rng, low: usize, high: usize) -> usize {
    rng.random_range((low as f64).ln()..(high as f64 + 1.0).ln()).exp() as usize
}

fn polyomino(rng: &mut ChaCha8Rng, most_cells: usize) -> String {
    let (area, mut cells) = (spread(rng, 2, most_cells), vec![(64, 64)]);
    if rng.random_bool(0.25) {
        let height = spread(rng, 1, area.isqrt());
        return format!("{height}x{}", area / height);
    }
    while cells.len() < area {
        let (row, column) = cells[rng.random_range(0..cells.len())];
        let next = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)][rng.random_range(0..4)];
        cells.extend(Some(next).filter(|next| !cells.contains(next)));
    }
    let tiles =
        TileSet::from_cells(Default::default(), [(cells, boardcover::Copies::ANY)], Orientations::Fixed).unwrap();
    tiles.tiles()[0].shape().to_string()
}

fn spec(rng: &mut ChaCha8Rng, grid: Grid) -> String {
    let (most_cells, limited) = (pick(rng, &[4, 6, 8, 16, 64]), pick(rng, &[0.0, 0.0, 0.3, 1.0]));
    let amount = spread(rng, 1, if grid == Grid::Square { 30 } else { 3 });
    let item = |_| {
        let tile = match grid {
            Grid::Square => polyomino(rng, most_cells),
            Grid::Hex => pick(rng, &["##", "###", "##/#.", "##/.#", "trihexes", "tetrahexes", "pentahexes"]).into(),
            Grid::Triangle => pick(rng, &["##", "###", "####", "tetriamonds", "pentiamonds", "hexiamonds"]).into(),
            _ => pick(rng, &["##", "L3", "I3", "T4", "Y5", "tetracubes", "pentominoes"]).into(),
        };
        tile + if rng.random_bool(limited) { pick(rng, &[":1", ":0-1", ":0-3", ":1-"]) } else { "" }
    };
    let mut items = Vec::from_iter((0..amount).map(item));
    items.extend(rng.random_bool(0.3).then(|| "#".into()));
    items.join(",")
}

fn board(rng: &mut ChaCha8Rng, tiles: &TileSet) -> Board {
    let (layers, sides) = if tiles.grid() == Grid::Cube { (spread(rng, 2, 6), (2, 8)) } else { (1, (4, 40)) };
    let (height, width) = (layers * spread(rng, sides.0, sides.1), spread(rng, sides.0, sides.1));
    let board = match pick(rng, &["open", "holed", "ragged"]) {
        "open" => Board::open(height, width).unwrap(),
        "ragged" if matches!(tiles.grid(), Grid::Square | Grid::Hex) => boards::dropped(rng, tiles, height, width, 1.0),
        _ => Board::from_fn(height, width, |_, _| rng.random_bool(0.96)).unwrap(),
    };
    if layers > 1 { board.in_layers(layers).unwrap() } else { board }
}

/// Its rules may not suit each other.
pub fn problem(rng: &mut ChaCha8Rng) -> Problem {
    let grid = if rng.random_bool(0.6) { Grid::Square } else { pick(rng, &[Grid::Hex, Grid::Triangle, Grid::Cube]) };
    let rules = [(Orientations::Free, "free"), (Orientations::OneSided, "one-sided"), (Orientations::Fixed, "fixed")];
    let (spec, (orientations, their_name)) = (spec(rng, grid), pick(rng, &rules));
    let tiles = TileSet::parse_on(grid, &spec, orientations).unwrap();
    let board = board(rng, &tiles);

    let joined = pick(rng, &[Wrap::Cylinder, Wrap::Torus, Wrap::Mobius, Wrap::Klein]);
    let wrap = if rng.random_bool(0.15) { joined } else { Wrap::None };
    let [gaps, tatami, is_distinct, is_tallied] = [0.1, 0.1, 0.2, 0.1].map(|chance| rng.random_bool(chance));
    let tatami = tatami && grid == Grid::Square;
    let flags = [(gaps, " --gaps"), (tatami, " --tatami"), (is_distinct, " --distinct"), (is_tallied, " --by all")];
    let flags = String::from_iter(flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag));
    let wrap_name = format!("{wrap:?}").to_lowercase();
    let args = format!("--grid {grid} --orientations {their_name} --wrap {wrap_name}{flags} --tiles '{spec}'");
    let counter = Counter::new().tiles(tiles).wrap(wrap).gaps(gaps).tatami(tatami).memory(8 << 30);
    Problem { args, counter, is_distinct, is_tallied, board }
}
