//! Any text gives a tile set or a well-formed error, as a spec and as a tile file, and a tile reads
//! back from its own drawing.
#![no_main]

use boardcover::{Orientations, TileSet};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let rule = [Orientations::Free, Orientations::OneSided, Orientations::Fixed][text.len() % 3];
    // Without `@`, a spec opens no file.
    for parsed in [TileSet::parse(&text.replace('@', ""), rule), TileSet::from_drawings(text, rule)] {
        match parsed {
            Ok(tiles) => {
                // `squares` and `rectangles` have no tile until they meet a board.
                let Some(tile) = tiles.tiles().first() else { continue };
                let again = TileSet::parse_on(tiles.grid(), &tile.shape().to_string(), rule).unwrap();
                assert_eq!(again.tiles()[0].orientations(), tile.orientations());
            }
            Err(error) => assert!(error.fault.excerpt.get(error.fault.span.clone()).is_some()),
        }
    }
});
