//! Any bytes give the problems of a BurrTools file, or a well-formed error.
#![no_main]

use boardcover::{Kit, ReadError, TileReader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Kit::from_burrtools(bytes, TileReader::new().disconnected(bytes.len() % 2 == 0), 50_000_000) {
        Ok(kits) => assert!(kits.iter().all(|kit| kit.board.layers().is_some())),
        Err(ReadError::Parse(fault)) => assert!(fault.excerpt.get(fault.span.clone()).is_some()),
        Err(_) => {}
    }
});
