//! The options of `count`.

use crate::{SAMPLE, run, run_with};
use serde_json::json;

#[test]
fn options_reach_the_count() {
    run("count --mod 1000 --threads 1 -", SAMPLE).is(0, "0\n2\n514\n", &[]);
    run("--engine backtrack --verify", SAMPLE).is(0, "0\n2\n1514\n", &["verified by"]);
    run("--verify", SAMPLE).is(0, "0\n2\n1514\n", &["verified 3 boards by the reference"]);
    run("--rect 11x12 --verify", "").is(0, "124693887784\n", &["no symmetry", "modulo"]);
    run("--rect 2x3 --tiles domino --orientations fixed", "").is(0, "0\n", &[]);
    run("--rect 3x2 --tiles domino --orientations fixed", "").is(0, "1\n", &[]);
    run("--rect 2x3 --distinct", "").is(0, "1\n", &[]);
    run("", "1\n1 2\n##\n").is(0, "1\n", &[]);
}

#[test]
fn bad_usage_exits_with_2() {
    for args in [
        "--mod 0",
        "--rect 3",
        "--threads 0",
        "--memory lots",
        "--memory 4",
        "--mod 2^64",
        "--rect 3x3 file",
        "show --rect 2x3 --mod 5",
        "series --width 3",
    ] {
        run(args, "").is(2, "", &["error"]);
    }
    run("--rect 4x4 --tiles I4 --engine packed", "").is(2, "", &["fit 2x2"]);
    run("--rect 4x4 --tiles L3,dominoe", "").is(2, "", &["did you mean `domino`", "^^^^^^^"]);
}

#[test]
fn cases_run_on_across_files_and_past_a_bad_one() {
    let output = run_with(["--json", "tests/data/sample.txt", "missing.txt", "-"], "..\n.#\n");
    let objects = output.json();
    assert!(output.code == 2 && output.err.contains("missing.txt"));
    assert_eq!(
        Vec::from_iter(objects.iter().map(|it| (it["case"].as_u64().unwrap(), it["count"].as_str().unwrap()))),
        [(1, "0"), (2, "2"), (3, "1514"), (4, "1")]
    );
    assert_eq!((&objects[2]["height"], &objects[2]["width"]), (&json!(8), &json!(10)));
}

#[test]
fn a_refusal_costs_no_other_board_its_answer() {
    let input = format!("...\n...\n\n{}\n...\n...\n", format!("{}\n", ".".repeat(36)).repeat(36));
    run("--memory 20M", input.clone()).is(3, "2\n?\n2\n", &["case 2", "memory"]);
    run("--memory 1B", input.clone()).is(3, "2\n?\n2\n", &["case 2"]);
    run("--memory 20M", input.clone() + "\n.x").is(2, "2\n?\n2\n", &["case 2", "case 4"]);
    let refused = &run("--memory 20M --json", input).json()[1];
    assert!(refused["count"].is_null() && refused["error"].is_string());
}

#[test]
fn boards_that_fit_only_alone_are_all_answered() {
    let board = format!("{}\n", format!("{}\n", ".".repeat(21)).repeat(21));
    run("--memory 13M --mod 1000 --threads 3", board.repeat(4)).is(0, &"296\n".repeat(4), &[]);
}

#[test]
fn explaining_does_not_count() {
    let plan = &run("--rect 30x30 --explain --json --memory 8G", "").json()[0];
    assert!(
        plan["regions"] == 1 && plan["frontier"].as_u64() >= Some(30) && plan["estimated_seconds"].as_f64() > Some(1.0)
    );
    assert!(run("--explain tests/data/boards/scattered-64.txt", "").out.contains("join tree"));
    assert!(run("--explain --rect 9x999999999999 --mod 7", "").out.contains("recurrence"));
}
