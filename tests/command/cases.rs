//! The rows of `tests/data/cases/cases.tsv`, and the terms of `tests/data/published-series.tsv`.

use crate::{BINARY, Output, boards};

fn run_in_cases(args: &str) -> Output {
    let words = args.split(' ').map(|word| word.trim_matches('\''));
    assert_cmd::Command::new(BINARY).current_dir("tests/data/cases").args(words).output().unwrap().into()
}

fn check_cases(kind: &str) {
    let rows = Vec::from_iter(boards::table("cases/cases.tsv").into_iter().filter(|row| row[0] == kind));
    assert!(rows.len() > 10);
    for row in rows {
        let output = run_in_cases(&row[1]);
        let holds = match (row[2].strip_prefix("error: "), row[2].split_once("; note: ")) {
            (Some(word), _) => output.code == 2 && output.out.is_empty() && output.err.contains(word),
            (_, Some((count, word))) => {
                output.code == 0
                    && output.out.trim() == count
                    && output.err.contains(word)
                    && output.err.lines().count() == 1
            }
            _ => output.code == 0 && output.out.split_whitespace().eq(row[2].split(' ')) && output.err.is_empty(),
        };
        assert!(holds, "{row:?}: {output:?}");
    }
}

#[test]
fn files_are_read_as_people_draw_them() {
    check_cases("reading");
}

#[test]
fn odd_tiles_and_boards_get_a_route() {
    check_cases("route");
}

/// The largest `n` that each slow sequence is taken to; `cargo test -- --ignored` takes all.
const QUICK_TERMS: &[(&str, usize)] = &[("A045846", 12), ("A182275", 6), ("A355477", 14), ("A214294", 14)];

fn check_series(limits: &[(&str, usize)]) {
    for row in boards::table("published-series.tsv") {
        let last = limits.iter().find(|(source, _)| *source == row[0]).map_or(usize::MAX, |limit| limit.1);
        for (term, n) in row[3].split(';').zip(row[2].parse().unwrap()..=last) {
            let args = row[1].replace("{n}", &n.to_string()).replace("{2n}", &(2 * n).to_string());
            let output = run_in_cases(&args);
            assert!(output.code == 0 && output.out.trim() == term, "{args} is not {term}: {output:?}");
        }
    }
}

#[test]
fn published_sequences_match() {
    check_series(QUICK_TERMS);
}

#[test]
#[ignore = "takes minutes"]
fn published_sequences_match_to_their_ends() {
    check_series(&[]);
}
