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
        ("nonominoes", [1285, 2500, 9910]),
        ("hexacubes", [166, 166, 3481]),
        ("heptiamonds", [24, 43, 250]),
        ("pentahexes", [22, 33, 186]),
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
fn decominoes_are_within_the_limit_unless_they_are_fixed() {
    assert_eq!([Free, OneSided].map(|rule| parse("decominoes", rule).tiles().len()), [4655, 9189]);
    assert!(TileSet::parse("decominoes", Fixed).unwrap_err().to_string().contains("36446"));
}

/// The tiles that may be laid on a board with these `sides`, by name, with their limits.
fn usable(spec: &str, rule: Orientations, sides: &[usize]) -> String {
    let set = parse(&spec.replace('@', "@tests/data/cases/"), rule);
    let set = set.for_sides(sides).unwrap();
    let entry = |tile: &boardcover::Tile| match tile.copies().max {
        Some(0) => None,
        Some(max) => Some(format!("{}:{max}", tile.name())),
        None => Some(tile.name().to_owned()),
    };
    Vec::from_iter(set.tiles().iter().filter_map(entry)).join(" ")
}

#[test]
fn names_override_and_a_zero_takes_out() {
    for (spec, tiles) in [
        ("@named.tiles:1,bar:3", "bar:3 bend:1"),
        ("BAR:3,@named.tiles:1", "bar:3 bend:1"),
        ("@named.tiles:1,L3:2", "bar:1 L3:2"),
        ("@named.tiles,bars:0", "bend"),
        ("@named.tiles,bars:0,bar:2", "bar:2 bend"),
        ("trominoes,domino,@named.tiles:0", "domino"),
        ("trominoes:1,@named.tiles:2", "bend:2 bar:2"),
        ("@twins.tiles,b:0", "a:1"),
        ("@twins.tiles,domino:0,L3", "L3"),
        ("rectangles:0-1,squares:0", "domino:1 1x3:1 2x3:1"),
        ("bars,trominoes:0", "monomino I2"),
        ("squares:0,O4", "O4"),
        ("soma:1,A:2,p:0,tetrominoes:0", "L3:1 A:2 B:1"),
    ] {
        assert_eq!(usable(spec, Free, &[2, 3]).replace("1x2", "domino"), tiles, "{spec}");
    }
}

#[test]
fn bricks_cubes_and_bars() {
    assert_eq!(usable("cubes", Free, &[3, 4, 5]), "monomino 2x2x2 3x3x3");
    assert_eq!(usable("bars", Fixed, &[2, 1, 3]), "monomino domino 1x3 2x1x1");
    assert_eq!([Free, Fixed].map(|rule| parse("1x2x4", rule).tiles()[0].orientations().len()), [6, 1]);
    // A254127 and A228267.
    assert_eq!(Counter::new().tiles(parse("bars", Free)).rectangle(5, 5).unwrap().count, 50796983);
    assert_eq!(
        Counter::new().tiles(parse("cubes", Free)).count(&Board::open(16, 4).unwrap().in_layers(4).unwrap()).unwrap(),
        2098
    );
}

#[test]
fn tiles_become_cubes_before_equal_ones_are_merged() {
    let screws = "##/.#|#./..:1,##/.#|../.#:1";
    assert_eq!(parse(screws, Free).tiles().len(), 2);
    assert_eq!(usable("tetrominoes:1,L4:0", OneSided, &[4, 4, 4]), "I4:1 O4:1 S4:2 T4:1");
    assert_eq!(usable("@layers-beside.tiles", Free, &[2, 2, 2]), "screw");
    assert_eq!(usable("@layers-beside.tiles", Free, &[2, 2]), "##/.# #");
}

#[test]
fn a_tally_takes_the_names_of_files_and_families() {
    let terms = |spec: &str, by, board: &Board| {
        let counter = Counter::new().tiles(parse(&spec.replace('@', "@tests/data/cases/"), Free)).by(by);
        counter.report_on(board).unwrap().to_string()
    };
    let board = Board::open(2, 3).unwrap();
    assert_eq!(terms("@named.tiles", "bar", &board), "2,0,1");
    assert_eq!(terms("@named.tiles,###:0-2", "bar", &board), "2,0,1");
    assert_eq!(terms("@twins.tiles,monomino", "b", &board), "0,0,11");
    assert_eq!(terms("soma", "A", &Board::open(4, 2).unwrap().in_layers(2).unwrap()), "10,0,6");
}

#[test]
fn a_minimum_above_the_maximum_is_an_error() {
    let tile = ([(0, 0)], Copies { min: 3, max: Some(2) });
    assert!(TileSet::from_cells(boardcover::Grid::Square, [tile], Free).unwrap_err().to_string().contains("empty"));
}

#[test]
fn a_doubtful_tile_file_says_what_to_write() {
    use boardcover::{Grid, TileReader};
    for (grid, text, advice) in [
        (Grid::Square, "#.#\n", "--disconnected"),
        (Grid::Square, "0 0\n0 1\n0 2\n", "coordinates"),
        (Grid::Square, "[(0,0),(5,1)]\n", "coordinates"),
        (Grid::Square, "T\nTTT\n.T.\n.T.\n", "a name or a row"),
        (Grid::Square, "my pieces:2\n## #\n#  #\n", "give each its own"),
        (Grid::Square, "a:1 b:2 c:3\n## #\n#  #\n", "several names"),
        (Grid::Square, "###\n\n# #\n# #\n", "several ways"),
        (Grid::Cube, "screw\n##\n.#\n\n#.\n..\n", "put `|`"),
        (Grid::Cube, "## ##\n## #.\n", "with `|` between the layers"),
        (Grid::Cube, "screw\n## #\n.#\n", "differ in width"),
        (Grid::Hex, "##|#.\n", "only cubes"),
    ] {
        let message = TileReader::new().grid(grid).drawings(text).unwrap_err().to_string();
        assert!(message.contains(advice), "{text}{message}");
    }
    assert_eq!(TileReader::new().disconnected(true).drawings("#.#").unwrap().tiles()[0].area(), 2);
    assert_eq!(TileSet::from_drawings("##/#.\n###\n", Free).unwrap().tiles().len(), 2);
    assert_eq!(parse("v^v/.v.", Fixed).tiles()[0].shape(), parse("triamond,.###/..#.", Fixed).tiles()[6].shape());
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
