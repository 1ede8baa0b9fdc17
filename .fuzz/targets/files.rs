//! Any text gives an exact-cover problem, a matrix, a part or an error, and a problem reads back from its own text.
#![no_main]

use boardcover::{ExactCover, parts};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for problem in [ExactCover::read(bytes), ExactCover::from_matrix(bytes)].into_iter().flatten() {
        // A row of zeros is an option with no item, which the text leaves out.
        let options = (0..problem.option_count()).filter(|&option| problem.option(option).next().is_some());
        assert_eq!(problem.to_string().parse::<ExactCover>().unwrap().option_count(), options.count());
    }
    if let Ok(part) = parts::Part::from_json(&String::from_utf8_lossy(bytes)) {
        _ = parts::merge(&[part]);
    }
});
