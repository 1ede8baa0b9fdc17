//! Files that hold a board with its pieces, and matrices.

use crate::forms::{Figure, Form, GRIDS, pick};
use boardcover::{Counter, ExactCover, Grid, Kit, Subject, TileReader};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use std::io::Write;

fn count(kit: &Kit) -> u64 {
    Counter::new().report_on(Subject::Kit(kit)).unwrap().count.to_u64().unwrap()
}

fn drawn(text: &str) -> Result<Kit, String> {
    Kit::from_drawings(text.as_bytes(), TileReader::new(), None).map_err(|error| error.to_string())
}

#[test]
fn a_puzzle_in_any_form_is_itself_or_an_error() {
    let mut rng = ChaCha8Rng::seed_from_u64(crate::seed(3));
    for grid in GRIDS {
        let (reader, mut accepted, rounds) = (TileReader::new().grid(grid), 0, 1000);
        for _ in 0..rounds {
            let pieces = Vec::from_iter((0..rng.random_range(2..5)).map(|_| Figure::tile(&mut rng, grid)));
            let board = Figure::grown(&mut rng, grid, pieces.iter().map(Figure::area).sum());
            let form = Form::of_tile(&mut rng, grid);
            let board_form = if rng.random() { form } else { Form::of_board(&mut rng, grid) };
            let mut drawings = Vec::from_iter(pieces.chunks(1).map(|piece| form.side_by_side(piece, None, &mut rng)));
            let drawing = board_form.side_by_side(std::slice::from_ref(&board), None, &mut rng);
            drawings.insert(pick(&mut rng, &[0, 0, 1, 2]), drawing);
            let text =
                pick(&mut rng, &["", "", "Puzzle 12\n\n", "5 11 12\nDEFAULT\n"]).to_owned() + &drawings.join("\n");
            let Ok(kit) = Kit::from_drawings(text.as_bytes(), reader, None) else { continue };
            let clean = reader.spec(&Vec::from_iter(pieces.iter().map(|it| it.spec() + ":1")).join(",")).unwrap();
            let limits = |tiles: &boardcover::TileSet| {
                Vec::from_iter(tiles.tiles().iter().map(|it| (it.orientations().to_vec(), it.copies())))
            };
            assert_eq!((Figure::of(&kit.board, grid), limits(&kit.tiles)), (board, limits(&clean)), "{grid}:\n{text}");
            accepted += 1;
        }
        assert!(10 * accepted > 6 * rounds, "{grid}: {accepted} are read");
    }
}

#[test]
fn the_board_of_a_puzzle_is_told_from_its_pieces() {
    for (text, covers) in [
        ("...\n...\n\n##\n#.\n\n##\n.#\n", 2),
        ("board\n...#\n...#\n\ncorner:2\n##\n#\n", 2),
        ("ZZZ  ZZ  ZZ\nZZZ  Z    Z\n", 2),
        ("2 3 2\nDEFAULT\nP\nPP\nQQ\n Q\n", 2),
        ("2 3 2\nCUSTOM\nXXX\nXXX\nP\nPP\nQQ\n Q\n", 2),
        ("...\n..?\n\n##\n#.\n\n##\n", 2),
        ("oo|oo\noo|oo\n\nslab:2\noo\noo\n", 3),
    ] {
        assert_eq!(drawn(text).as_ref().map(count), Ok(covers), "{text}");
    }
    for (text, cause) in
        [("XX\nX\n\nXXX\n\nXX\n", "no drawing is larger"), ("XXX\nXXX\n", "no piece"), ("", "no drawing")]
    {
        assert!(drawn(text).unwrap_err().contains(cause), "{text}");
    }
    let both = "...##\n...##\n\ncorner:1-2\n##\n#.\n\nunit:0-1\n#\n";
    assert!(drawn(both).is_err_and(|message| message.contains("--cells '.'") && message.contains("--cells '#'")));
    assert_eq!(Kit::from_drawings(both.as_bytes(), TileReader::new(), Some(".")).unwrap().board.area(), 6);
}

const BURRTOOLS: &str = r#"<?xml version="1.0"?>
<puzzle version="2"><gridType type="0"/><colors/><shapes>
<voxel x="2" y="1" z="1" type="0">##</voxel>
<voxel x="2" y="2" z="2" type="0">########</voxel>
<voxel x="3" y="1" z="1" name="row" type="0">+##</voxel>
<voxel x="1" y="1" z="1" name="unit" type="0">#</voxel>
</shapes><problems>
<problem><shapes><shape id="0" count="4"/></shapes><result id="1"/></problem>
<problem><shapes><shape id="0" min="0" max="1"/><shape id="3" min="1" max="2"/></shapes><result id="2"/></problem>
</problems></puzzle>"#;

fn burrtools(bytes: &[u8]) -> Result<Vec<u64>, String> {
    let kits = Kit::from_burrtools(bytes, TileReader::new(), 1 << 20).map_err(|error| error.to_string())?;
    Ok(kits.iter().map(count).collect())
}

fn compressed(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[test]
fn burrtools_files_give_a_case_for_each_problem() {
    assert_eq!(burrtools(BURRTOOLS.as_bytes()), Ok(vec![9, 3]));
    assert_eq!(burrtools(&compressed(BURRTOOLS.as_bytes())), Ok(vec![9, 3]));
    let kits = Kit::from_burrtools(BURRTOOLS.as_bytes(), TileReader::new(), 1 << 20).unwrap();
    assert_eq!((kits[1].tiles.grid(), kits[1].tiles.tiles()[1].name()), (Grid::Cube, "unit"));
}

#[test]
fn what_burrtools_has_and_we_do_not_is_refused_by_name() {
    for (from, to, cause) in [
        (">##<", ">#1#2<", "colours"),
        (r#"<gridType type="0""#, r#"<gridType type="2""#, "spheres"),
        (">##<", ">#+<", "optional cubes"),
        (">##<", ">###<", "one mark for each"),
        (r#"result id="2""#, r#"result id="4294967295""#, "no shape"),
        (r#"<problem><shapes><shape id="0" min"#, r#"<problem maxHoles="0"><shapes><shape id="0" min"#, "holes"),
        (r#"min="1" max="2""#, r#"min="3" max="2""#, "empty"),
        ("</puzzle>", "", "not a file of BurrTools"),
    ] {
        let message = burrtools(BURRTOOLS.replace(from, to).as_bytes()).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
    assert!(burrtools(&compressed(&[b' '; 1 << 22])).unwrap_err().contains("bytes of XML"));
}

#[test]
fn a_matrix_is_read_as_people_save_it() {
    let read =
        |text: &str| ExactCover::from_matrix(text.as_bytes()).map(|it| it.to_string()).map_err(|it| it.to_string());
    for text in
        ["110\n001\n", "1 1 0\r\n0 0 1", "sep=;\n1;1;\n;;1\n", "[[1, 1, 0],\n [0, 0, 1]]\n", "\"1\"\t1\t0\n\n0\t0\t1\n"]
    {
        assert_eq!(read(text).as_deref(), Ok("1 2 3\n1 2\n3\n"), "{text}");
    }
    for text in ["1,1,0,\n0,0,1,\n", "1.0 1.0 0.000e+00\n0.0 0.0 1.000e+00\n", "1,2,3,\n1,1,0,\n0,0,1,\n"] {
        assert_eq!(read(text).as_deref(), Ok("1 2 3\n1 2\n3\n"), "{text}");
    }
    for text in ["NaN,1,0\n0,0,1\n", "2,1,0\n0,0,1\n", "a,b,\n0,0,1\n"] {
        assert!(read(text).is_err(), "{text}");
    }
    assert_eq!(read("a,b c\n1,0\n").as_deref(), Ok("a b_c\na\n"));
    for (text, cause) in
        [("1,1\n1,0,1\n", "3 entries"), ("1,1\n1,2\n", "0 or 1"), ("1,O,1\n1,0,1\n", "new name"), ("", "empty")]
    {
        assert!(read(text).unwrap_err().contains(cause), "{text}");
    }
}
