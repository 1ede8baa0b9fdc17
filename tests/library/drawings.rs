//! Boards and tiles, written in every form: each gives the clean result or an error.

use boardcover::{Board, Grid, Orientations, Reader, TileSet};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

/// The marks of a free and of a blocked cell, and what stands between two cells.
const FORMS: [(&str, &str, &str); 19] = [
    (".", "#", ""),
    (".", "#", " "),
    (".", "#", ","),
    (".", "#", "\t"),
    (".", " ", ""),
    (".", "", ";"),
    (".", "", "\t"),
    ("X", " ", ""),
    ("*", " ", " "),
    ("█", " ", ""),
    ("0", " ", ""),
    ("1", " ", ""),
    ("x", "", ","),
    ("\"x\"", "", ","),
    ("1", "", "\t"),
    ("1", "0", ""),
    ("1", "0", " "),
    ("0", "1", ","),
    ("o", "-", ""),
];

/// A board with a free cell in every row and column, two of which are side by side.
fn random_board(rng: &mut ChaCha8Rng) -> Board {
    let (height, width, share) =
        (rng.random_range(2..7), rng.random_range(2..7), [0.6, 0.8, 1.0][rng.random_range(0..3)]);
    let is_usable = |board: &Board| {
        (0..height).all(|row| board.cells().any(|cell| cell.0 == row))
            && (0..width).all(|column| board.cells().any(|cell| cell.1 == column))
            && board.cells().any(|(row, column)| board.is_free(row, column + 1))
    };
    std::iter::repeat_with(|| Board::from_fn(height, width, |_, _| rng.random_bool(share)).unwrap())
        .find(is_usable)
        .unwrap()
}

fn drawn(board: &Board, (free, blocked, between): (&str, &str, &str)) -> String {
    let cells =
        |row| Vec::from_iter((0..board.width()).map(|column| if board.is_free(row, column) { free } else { blocked }));
    (0..board.height()).map(|row| format!("{}\n", cells(row).join(between).trim_end_matches(' '))).collect()
}

#[test]
fn a_board_in_any_form_is_itself_or_an_error() {
    let (mut rng, mut read, mut read_with_cells) = (ChaCha8Rng::seed_from_u64(1), 0, 0);
    for form in FORMS.into_iter().cycle().take(19 * 400) {
        let board = random_board(&mut rng);
        let sizes = ["", "H W\n", "1\nH W\n"][rng.random_range(0..3)];
        let text = sizes.replace('H', &board.height().to_string()).replace('W', &board.width().to_string())
            + &drawn(&board, form);
        let is_read = |reader: Reader<&[u8]>| {
            reader
                .collect::<Result<Vec<_>, _>>()
                .inspect(|it| assert_eq!(it, std::slice::from_ref(&board), "{text}"))
                .is_ok()
        };
        read += usize::from(is_read(Reader::new(text.as_bytes())));
        read_with_cells += usize::from(is_read(Reader::new(text.as_bytes()).cells(form.0.trim_matches('"'))));
    }
    assert!(read > 5000 && read_with_cells > 7400, "{read}, {read_with_cells}");
}

#[test]
fn a_tile_in_any_form_is_itself_or_an_error() {
    let (mut rng, mut read) = (ChaCha8Rng::seed_from_u64(2), 0);
    let forms = [
        ("#", ".", ""),
        ("#", " ", ""),
        ("#", ".", " "),
        ("X", " ", ""),
        ("*", ".", ""),
        ("o", " ", " "),
        ("1", "", ","),
        ("x", "", "\t"),
    ];
    for form in forms.into_iter().cycle().take(2400) {
        let (tile, heading) = (random_board(&mut rng), ["", "0:\n", "hook:\n", "Piece 7\n"][rng.random_range(0..4)]);
        let clean =
            TileSet::from_cells(Grid::Square, [(tile.cells(), boardcover::Copies::ANY)], Orientations::Fixed).unwrap();
        let text = format!("{heading}{}", drawn(&tile, form));
        if let Ok(tiles) = TileSet::from_drawings(&text, Orientations::Fixed) {
            assert_eq!(Vec::from_iter(tiles.tiles().iter().map(|it| it.shape())), [clean.tiles()[0].shape()], "{text}");
            read += 1;
        }
    }
    assert!(read > 2300, "{read}");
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
    assert_eq!(";".parse::<Board>().unwrap(), Board::from_fn(1, 1, |_, _| false).unwrap());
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
