//! Any bytes give a board with its pieces, or a well-formed error.
#![no_main]

use boardcover::{Grid, Kit, ReadError, TileReader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&options, bytes)) = bytes.split_last() else { return };
    let options = usize::from(options);
    let mut reader = TileReader::new().disconnected(options & 1 != 0);
    if let Some(&grid) = [Grid::Square, Grid::Cube, Grid::Hex, Grid::Triangle].get(options >> 1 & 7) {
        reader = reader.grid(grid);
    }
    match Kit::from_drawings(bytes, reader, ["#", "."].get(options >> 4 & 7).copied()) {
        Ok(kit) => assert!(kit.board.area() > 0 && !kit.tiles.tiles().is_empty()),
        Err(ReadError::Parse(fault)) => assert!(fault.excerpt.get(fault.span.clone()).is_some()),
        Err(_) => {}
    }
});
