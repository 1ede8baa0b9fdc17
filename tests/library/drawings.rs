//! Boards and tiles, written in every form: each gives the clean result or an error.

use crate::forms::{Figure, Form, GRIDS, pick};
use boardcover::{Board, Grid, Layout, Orientations, Reader, TileReader, TileSet, Wrap};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

/// The boards of a text, or the message of its first error.
fn read(reader: Reader<&[u8]>) -> Result<Vec<Board>, String> {
    reader.collect::<Result<_, _>>().map_err(|error| error.to_string())
}

fn on(grid: Grid, text: &str) -> Reader<&[u8]> {
    Reader::new(text.as_bytes()).grid(grid)
}

#[test]
fn boards_in_any_mix_of_forms_are_themselves_or_an_error() {
    let mut rng = ChaCha8Rng::seed_from_u64(crate::seed(1));
    for grid in GRIDS {
        let (mut alone, mut with_cells, rounds) = (0, 0, 5000);
        for _ in 0..rounds {
            let has_sizes = rng.random_bool(0.4);
            let amount = if grid == Grid::Cube && !has_sizes { 1 } else { pick(&mut rng, &[1, 1, 2, 3]) };
            let figures = Vec::from_iter((0..amount).map(|_| Figure::board(&mut rng, grid)));
            let first = Form::of_board(&mut rng, grid);
            let mut text = if has_sizes && rng.random() { format!("{amount}\n") } else { String::new() };
            for figure in &figures {
                let form = if rng.random_bool(0.2) { first.in_another_layout(&mut rng, grid) } else { first };
                text += &if has_sizes { form.with_sizes(figure) } else { form.bare(figure, &mut rng) + "\n" };
            }
            let text = crate::forms::as_saved(&text, &mut rng);
            let is_read = |reader| {
                let boards = read(reader).map(|it| Vec::from_iter(it.iter().map(|board| Figure::of(board, grid))));
                boards.inspect(|boards| assert_eq!(*boards, figures, "on the {grid} grid:\n{text}")).is_ok()
            };
            alone += usize::from(is_read(on(grid, &text)));
            with_cells += usize::from(is_read(on(grid, &text).cells(first.cells())));
        }
        assert!(2 * alone > rounds && 10 * with_cells > 8 * rounds, "{grid}: {alone} and {with_cells} are read");
    }
}

#[test]
fn tiles_in_any_mix_of_forms_are_themselves_or_an_error() {
    let mut rng = ChaCha8Rng::seed_from_u64(crate::seed(2));
    for grid in GRIDS {
        let (reader, mut accepted, rounds) = (TileReader::new().grid(grid).orientations(Orientations::Fixed), 0, 5000);
        for _ in 0..rounds {
            let (first, mut spec, mut text) = (Form::of_tile(&mut rng, grid), Vec::new(), String::new());
            let has_names = rng.random();
            for _ in 0..rng.random_range(1..4) {
                let form = if rng.random_bool(0.2) { first.in_another_layout(&mut rng, grid) } else { first };
                let tiles = Vec::from_iter((0..pick(&mut rng, &[1, 1, 2, 3])).map(|_| Figure::tile(&mut rng, grid)));
                let copies = Vec::from_iter(
                    tiles.iter().map(|_| if has_names { pick(&mut rng, &[":", ":2", ": 0-3"]) } else { "" }),
                );
                spec.extend(tiles.iter().zip(&copies).map(|(tile, copies)| tile.spec() + copies.trim_end_matches(':')));
                let names = Vec::from_iter(
                    copies.iter().map(|copies| format!("{}{copies}", pick(&mut rng, &["a", "hook", "7", "X"]))),
                );
                text += &form.side_by_side(&tiles, has_names.then_some(&names[..]), &mut rng);
                text += "\n";
            }
            let text = crate::forms::as_saved(&text, &mut rng);
            let limits = |set: TileSet| {
                let mut tiles =
                    Vec::from_iter(set.tiles().iter().map(|it| (it.shape().clone(), it.copies().min, it.copies().max)));
                tiles.sort();
                tiles
            };
            if let Ok(tiles) = reader.drawings(&text) {
                assert_eq!(limits(tiles), limits(reader.spec(&spec.join(",")).unwrap()), "on the {grid} grid:\n{text}");
                accepted += 1;
            }
        }
        assert!(10 * accepted > 6 * rounds, "{grid}: {accepted} are read");
    }
}

#[test]
fn an_ambiguous_board_shows_each_reading_with_the_option_that_picks_it() {
    let text = " ..#\n#..\n";
    let message = read(on(Grid::Square, text)).unwrap_err();
    assert!(message.ends_with("--layout squeezed:\n    ..#\n    #..\n--cells '.':\n    #..#\n    #..#"), "{message}");
    assert_eq!(read(on(Grid::Square, text).layout(Layout::Squeezed)).unwrap()[0].to_string(), "..#\n#..\n");
    assert_eq!(read(on(Grid::Square, text).cells(".")).unwrap()[0].to_string(), "#..#\n#..#\n");
    for (grid, text, advice) in [
        (Grid::Hex, "#.#.#\n.#.#.\n", "--layout staggered"),
        (Grid::Hex, "XXX\n XXX\n  XXX\n", "--layout staggered"),
        (Grid::Triangle, " XXXXX\nXXXXXXX\nXXXXXXX\n XXXXX\n", "`^` and `v`"),
        (Grid::Triangle, "^v^\n^v^\n", "in turn"),
        (Grid::Square, "^v^\nv^v\n", "--grid triangle"),
        (Grid::Cube, "oo oo\noo oo\n", "put `|` between"),
        (Grid::Cube, "ooo\nooo\n\noo\n", "same rows"),
        (Grid::Square, "|..|\n|..|\n", "frame"),
        (Grid::Square, "2 4\n####\n#  #\n", "--cells '#'"),
        (Grid::Square, "XX\nX\n\nX X\nX X\n", "--layout spaced"),
    ] {
        let message = read(on(grid, text)).unwrap_err();
        assert!(message.contains(advice), "{text}{message}");
    }
}

#[test]
fn edges_are_joined_only_where_they_are_drawn() {
    assert_eq!(read(on(Grid::Square, "  XXX\n  XXX\n")), Ok(vec![Board::open(2, 3).unwrap()]));
    for (grid, straight, crooked) in
        [(Grid::Hex, "o o\n o o\n  o o\n", "o o\n o o\no o\n"), (Grid::Triangle, "^v\nv^\n", "v^\n^v\n")]
    {
        assert!(read(on(grid, crooked)).is_ok() && read(on(grid, straight).wrap(Wrap::Cylinder)).is_ok());
        assert!(read(on(grid, crooked).wrap(Wrap::Cylinder)).unwrap_err().contains("joined"));
    }
}

#[test]
fn a_board_past_the_budget_costs_no_other_its_place() {
    let text = format!("{}\nXXX\n", format!("{}\n", "X".repeat(100)).repeat(100));
    let outcomes = Vec::from_iter(Reader::new(text.as_bytes()).memory(100_000));
    assert!(outcomes[0].as_ref().is_err_and(|error| error.is_past_limit()));
    assert_eq!(outcomes[1].as_ref().unwrap().area(), 3);
}

#[test]
fn an_indented_parallelogram_keeps_its_shape() {
    let text = String::from_iter((0..6).map(|row| format!("{}XXXXXXXXXX\n", " ".repeat(row))));
    let counter = boardcover::Counter::new().tiles("pentominoes:1".parse().unwrap());
    assert_eq!(counter.count(&text.parse().unwrap()).unwrap(), 312);
    assert!(text.replace('X', ".").parse::<Board>().unwrap_err().to_string().contains("--cells '.'"));
}

#[test]
fn empty_fields_and_rows_of_a_sheet_keep_their_places() {
    assert_eq!(".,,.\n,,\n.,,.".parse::<Board>().unwrap().to_string(), ".#.\n###\n.#.\n");
    let tiles = |text| boardcover::TileSet::from_drawings(text, boardcover::Orientations::Fixed).unwrap();
    assert_eq!(tiles("#,#|\n#,|#").tiles()[0].shape(), tiles("##|..\n#.|#.").tiles()[0].shape());
}

#[test]
fn a_full_width_digit_is_neither_a_title_nor_a_blocked_cell() {
    for text in ["１,1,1\n1,1,1\n1,1,1\n1,1,1\n", "1;1;1\n1;１;1\n"] {
        for mut reader in [Reader::new(text.as_bytes()), Reader::new(text.as_bytes()).cells("1")] {
            assert!(reader.next().unwrap().unwrap_err().to_string().contains("'１'"), "{text}");
        }
    }
}
