//! Any text gives a tile set or a well-formed error, as a spec and as a tile file, and a tile reads
//! back from its own drawing.
#![no_main]

use boardcover::{Grid, Orientations, TileReader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&options, text)) = bytes.split_last() else { return };
    let (options, text) = (usize::from(options), String::from_utf8_lossy(text));
    let rule = [Orientations::Free, Orientations::OneSided, Orientations::Fixed, Orientations::Mirrored][options % 4];
    let mut reader = TileReader::new().orientations(rule).disconnected(options & 4 != 0);
    if let Some(&grid) = [Grid::Square, Grid::Cube, Grid::Hex, Grid::Triangle].get(options >> 3 & 7) {
        reader = reader.grid(grid);
    }
    // Without `@`, a spec opens no file.
    for parsed in [reader.spec(&text.replace('@', "")), reader.drawings(&text)] {
        match parsed {
            Ok(tiles) => {
                _ = tiles.for_sides(&[2, 2, 2]);
                // A family such as `squares` has no tile until it meets a board.
                let Some(tile) = tiles.tiles().first() else { continue };
                let again = reader.grid(tiles.grid()).disconnected(true).spec(&tile.shape().to_string()).unwrap();
                assert_eq!(again.tiles()[0].orientations(), tile.orientations());
            }
            Err(error) => assert!(error.fault.excerpt.get(error.fault.span.clone()).is_some()),
        }
    }
});
