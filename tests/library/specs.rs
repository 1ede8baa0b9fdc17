//! Tile specs and tile files.

use boardcover::{Board, Copies, Counter, Orientations, Orientations::*, TileSet};

fn parse(spec: &str, rule: Orientations) -> TileSet {
    TileSet::parse(spec, rule).unwrap()
}

#[test]
fn families_hold_the_shapes_that_are_distinct_under_the_rule() {
    for (family, sizes) in [
        ("trominoes", [2, 2, 6]),
        ("TETROMINOES", [5, 7, 19]),
        ("pentominoes", [12, 18, 63]),
        ("hexominoes", [35, 60, 216]),
    ] {
        assert_eq!([Free, OneSided, Fixed].map(|rule| parse(family, rule).tiles().len()), sizes);
    }
}

#[test]
fn limits_add_and_a_name_overrides_its_family() {
    assert_eq!(parse("L4,J4", Free), parse("l4", Free));
    assert_eq!(parse("L4:1, J4:1", Free), parse("L4:2", Free));
    assert_eq!(parse("L4:1-2,J4", Free).tiles()[0].copies(), Copies { min: 1, max: None });
    assert_eq!(parse("V3", Free), TileSet::default());
    for spec in ["tetrominoes:1,T4:0", "T4:0,tetrominoes:1"] {
        let tiles = parse(spec, Free);
        assert!(tiles.tiles().iter().all(|tile| tile.copies().max == Some((tile.name() != "T4").into())));
    }
}

#[test]
fn a_chiral_tile_is_never_mirrored_by_the_direction_of_the_sweep() {
    let (upright, lying): (Board, Board) = (".#\n.#\n..".parse().unwrap(), "...\n##.".parse().unwrap());
    let count = |spec, rule, board| Counter::new().tiles(parse(spec, rule)).count(board).unwrap();
    assert_eq!(
        [
            count("L4", Fixed, &upright),
            count("J4", OneSided, &upright),
            count("L4", OneSided, &lying),
            count("J4", OneSided, &lying)
        ],
        [1, 0, 0, 1]
    );
}

#[test]
fn faults_are_marked_and_explained() {
    for (spec, column, cause) in [
        ("L3,pentominos", 4, "did you mean `pentominoes`"),
        ("tetris", 1, "lists the names"),
        ("L", 1, "L3, L4, L5"),
        ("L3,hexiamonds", 1, "square grid"),
        (" ##/##", 2, "might be gaps"),
        ("L3,,O4", 4, "expected a tile"),
        ("L3:x", 4, "expected copies"),
        ("L3:99999999999999999999", 4, "expected copies"),
        ("L3:5-2", 4, "range"),
        ("##/#x", 5, "unexpected character"),
        ("..", 1, "no cell"),
        ("@no-such-file", 1, "cannot read"),
        (&"#".repeat(65), 1, "may span"),
    ] {
        let fault = TileSet::parse(spec, Free).unwrap_err().fault;
        assert!(fault.column == column && fault.cause.contains(cause), "{spec}: {fault}");
    }
}

#[test]
fn tile_files_are_read_as_people_save_them() {
    let read = |text: &str| TileSet::from_drawings(text, Free);
    let clean = read("corner:2\n#.\n##\n\n###\n").unwrap();
    assert_eq!((clean.tiles()[0].name(), clean.tiles()[0].copies().min, clean.tiles()[1].name()), ("corner", 2, "###"));
    for text in [
        "corner:2\r\n#.\r\n##\r\n\r\n###",
        "corner:2\r#.\r##\r\r###",
        "\u{feff}\n corner : 2 \n\n # .\n # #\t\n\n\n###",
        "corner:2\n#\n##\n\n###",
    ] {
        assert_eq!(read(text).unwrap(), clean, "{text:?}");
    }
    for (text, line) in
        [("", 1), ("name\n", 1), ("11\n10", 1), ("L\nXX\nX", 1), ("ABA\nBBB", 1), ("a\n##\nb\n#", 3), ("#x\n##", 1)]
    {
        assert_eq!(read(text).unwrap_err().fault.line, line, "{text:?}");
    }
}
