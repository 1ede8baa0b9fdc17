//! Every grid, wrap and rule against the reference, mixed with limits, orientations and symmetry.

use crate::boards::shuffled;
use crate::seeded;
use boardcover::{
    Board, Counter, Engine, Error, ExactCover, Grid, Method, Orientations, Proof, Subject, TileSet, Wrap,
};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use std::cell::Cell;

/// A small board with tiles and rules.
#[derive(Clone, Debug)]
pub struct Question {
    pub board: Board,
    pub spec: String,
    pub tiles: TileSet,
    pub wrap: Wrap,
    pub tatami: bool,
    pub distinct: bool,
}

impl Question {
    pub fn counter(&self) -> Counter {
        let counter = Counter::new().threads(1.try_into().unwrap()).tiles(self.tiles.clone());
        counter.wrap(self.wrap).tatami(self.tatami).distinct(self.distinct)
    }

    pub fn reference(&self) -> Counter {
        self.counter().engine(Engine::Backtrack)
    }
}

pub fn questions() -> impl Strategy<Value = Question> {
    let grid = select(&[Grid::Square, Grid::Square, Grid::Square, Grid::Hex, Grid::Triangle, Grid::Cube][..]);
    let question = (grid, any::<u64>()).prop_map(|(grid, seed)| draw(grid, &mut ChaCha8Rng::seed_from_u64(seed)));
    question.prop_filter("these rules do not go together", |question| {
        !matches!(question.counter().count(&question.board), Err(Error::Unsupported(_)))
    })
}

fn draw(grid: Grid, rng: &mut ChaCha8Rng) -> Question {
    fn pick<T: Copy>(rng: &mut ChaCha8Rng, items: &[T]) -> T {
        items[rng.random_range(0..items.len())]
    }
    let names: &[&str] = match grid {
        Grid::Square => &["#", "##", "##", "L3", "L3", "I3", "O4", "S4", "L4", "T4"],
        Grid::Hex => &["#", "##", "##", "##/#.", "###", "##/.#"],
        Grid::Triangle => &["#", "##", "##", "###", "####"],
        _ => &["#", "##", "##", "##/#.", "###", "##/#.|#./.."],
    };
    let items = (0..rng.random_range(1..4))
        .map(|_| format!("{}{}", pick(rng, names), pick(rng, &["", "", "", "", "", ":1", ":0-1", ":0-2", ":1-3"])));
    let spec = Vec::from_iter(items).join(",");
    let rule = pick(rng, &[Orientations::Free, Orientations::Free, Orientations::OneSided, Orientations::Fixed]);
    let layers = if grid == Grid::Cube { rng.random_range(1..3) } else { 1 };
    let (height, width) = (rng.random_range(1..=4 / layers), rng.random_range(1..=4));
    let (blocked, optional) = (pick(rng, &[0.0, 0.0, 0.15]), pick(rng, &[0.0, 0.0, 0.3]));
    let board = Board::from_fn(layers * height, width, |_, _| !rng.random_bool(blocked)).unwrap();
    let board = board.with_optional(|_, _| rng.random_bool(optional));
    let wrap = pick(rng, &[Wrap::Cylinder, Wrap::Torus, Wrap::Mobius, Wrap::Klein]);
    let board = if grid == Grid::Cube { board.in_layers(layers).unwrap() } else { board };
    let tiles = TileSet::parse_on(grid, &spec, rule).unwrap();
    Question {
        board: if rng.random_bool(0.3) { with_hints(board, &tiles, rng) } else { board },
        tiles,
        spec,
        wrap: if rng.random_bool(0.5) { wrap } else { Wrap::None },
        tatami: rng.random_bool(0.2),
        distinct: rng.random_bool(0.3),
    }
}

/// The board with a tile or two drawn on it, which may well be cut off, and then no tiles.
fn with_hints(board: Board, tiles: &TileSet, rng: &mut ChaCha8Rng) -> Board {
    let shapes = Vec::from_iter(tiles.tiles().iter().flat_map(|tile| tile.orientations()));
    let mut letters = std::collections::BTreeMap::new();
    for letter in ['a', 'b'].into_iter().take(rng.random_range(1..3)) {
        let (top, left) = (rng.random_range(0..board.height()), rng.random_range(0..board.width()));
        let cells = shapes[rng.random_range(0..shapes.len())].cells().iter();
        letters.extend(
            cells.map(|(row, column)| (((top + row) % board.height(), (left + column) % board.width()), letter)),
        );
    }
    board.with_placed(|row, column| letters.get(&(row, column)).copied())
}

#[test]
fn counts_and_their_terms_equal_the_reference() {
    let covered = Cell::new(0);
    let check = |(question, by_all): (Question, bool)| {
        let board = &question.board;
        let expected = question.reference().report_on(board).unwrap();
        let is_ruled_out = matches!(expected.proof.as_deref(), Some(Proof::Area { .. }));
        prop_assert!(expected.method == Method::Backtracking || is_ruled_out);
        covered.set(covered.get() + usize::from(expected.count != 0));
        for engine in [Engine::Auto, Engine::Hashed] {
            prop_assert_eq!(&question.counter().engine(engine).count(board).unwrap(), &expected.count);
        }
        let by = if by_all { "all" } else { question.spec.split([',', ':']).next().unwrap() };
        let terms = question.counter().by(by).report_on(board).unwrap();
        prop_assert_eq!(terms.counts, question.reference().by(by).report_on(board).unwrap().counts);
        prop_assert_eq!(terms.count, expected.count);
        Ok(())
    };
    TestRunner::new(seeded(6000)).run(&(questions(), any::<bool>()), check).unwrap();
    assert!(covered.get() > 2000, "{covered:?}");
}

proptest! {
    #![proptest_config(seeded(700))]

    #[test]
    fn packings_are_the_last_term_of_the_reference(question in questions()) {
        let terms = question.reference().gaps(true).by("all").report_on(&question.board).unwrap().counts.unwrap();
        let packing = question.counter().ways(true).pack(&question.board).unwrap();
        prop_assert_eq!((packing.tiles, packing.ways.as_ref()), (terms.len() - 1, terms.last()));
        prop_assert_eq!(question.counter().distinct(false).verify(true).pack(&question.board).unwrap().tiles, packing.tiles);
    }

    #[test]
    fn exports_keep_the_count_in_any_order(mut question in questions(), seed: u64) {
        (question.distinct, question.tatami) = (false, false);
        let text = match question.counter().export(&question.board) {
            Err(Error::Unsupported(_)) => return Ok(()),
            export => export.unwrap().to_string(),
        };
        let expected = question.reference().count(&question.board).unwrap();
        for text in [shuffled(&text, &mut ChaCha8Rng::seed_from_u64(seed)), text] {
            let source = ExactCover::read(text.as_bytes()).unwrap();
            prop_assert_eq!(&Counter::new().report_on(Subject::ExactCover(&source)).unwrap().count, &expected, "{}", text);
        }
    }
}
