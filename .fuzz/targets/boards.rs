//! Any bytes give boards or a well-formed error, under any options and however they are cut into
//! reads, and a board reads back from its own text.
#![no_main]

use boardcover::{Board, Counter, Grid, Layout, ReadError, Reader, TileReader, Wrap, judge};
use std::io::Read;

const GRIDS: [Grid; 4] = [Grid::Square, Grid::Cube, Grid::Hex, Grid::Triangle];
const LAYOUTS: [Layout; 5] = [Layout::Columns, Layout::Squeezed, Layout::Spaced, Layout::Staggered, Layout::Sheet];

/// The bits of `options` choose those of the reader.
fn read(source: impl Read, options: usize) -> Vec<Result<Board, String>> {
    let mut reader = Reader::new(source).memory(200_000).grid(GRIDS[options % 4]).placed(options & 4 != 0);
    if let Some(cells) = ["#", ".?", "1X"].get(options >> 3 & 7) {
        reader = reader.cells(cells);
    }
    if let Some(&layout) = LAYOUTS.get(options >> 6 & 15) {
        reader = reader.layout(layout);
    }
    let describe = |error: ReadError| {
        if let ReadError::Parse(fault) = &error {
            assert!(fault.excerpt.get(fault.span.clone()).is_some() && fault.line > 0 && fault.column > 0);
        }
        error.to_string()
    };
    reader.wrap(if options >> 10 & 7 == 0 { Wrap::Torus } else { Wrap::None }).map(|it| it.map_err(describe)).collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((bytes, &options)) = bytes.split_last_chunk() else { return };
    // One short row under a width of millions is a board that takes seconds to compare.
    if bytes.windows(7).any(|run| run.iter().all(u8::is_ascii_digit) && run.iter().any(|&digit| digit > b'1')) {
        return;
    }
    let options = usize::from(u16::from_le_bytes(options));
    let boards = read(bytes, options);
    let (head, tail) = bytes.split_at(bytes.len() / 2);
    assert_eq!(read(head.chain(tail), options), boards);
    for board in boards.into_iter().flatten() {
        let text = judge::input(std::slice::from_ref(&board));
        let has_letters = board.to_string().contains(|mark| !".#?\n".contains(mark));
        // Tiles that are drawn in a digit can leave it unclear which line has the sizes.
        match Reader::new(text.as_bytes()).placed(has_letters).next().unwrap() {
            Ok(again) => assert_eq!(again, board),
            Err(_) => assert!(text.lines().skip(2).any(|row| row.contains(char::is_numeric))),
        }
        if has_letters && board.area() < 12 {
            _ = Counter::new().tiles(TileReader::new().grid(GRIDS[options % 4]).usual()).count(&board);
        }
    }
});
