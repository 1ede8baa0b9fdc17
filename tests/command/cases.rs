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
            (_, Some((count, word))) => output.code == 0 && output.out.trim() == count && output.err.contains(word),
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
