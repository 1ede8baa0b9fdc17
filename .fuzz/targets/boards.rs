//! Any bytes give boards or a well-formed error, however they are cut into reads, and a board
//! reads back from its own text.
#![no_main]

use boardcover::{Board, ReadError, Reader, judge};
use std::io::Read;

fn read(source: impl Read) -> Vec<Result<Board, String>> {
    let describe = |error: ReadError| {
        if let ReadError::Parse(fault) = &error {
            assert!(fault.excerpt.get(fault.span.clone()).is_some() && fault.line > 0 && fault.column > 0);
        }
        error.to_string()
    };
    Reader::new(source).map(|board| board.map_err(describe)).collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let boards = read(bytes);
    let (head, tail) = bytes.split_at(bytes.len() / 2);
    assert_eq!(read(head.chain(tail)), boards);
    for board in boards.into_iter().flatten() {
        assert_eq!(judge::input(std::slice::from_ref(&board)).parse::<Board>().unwrap(), board);
        if board.layers().is_none() {
            assert_eq!(board.to_string().parse::<Board>().unwrap(), board);
        }
    }
});
