//! `series`, `table`, `show`, `generate`, `tiles` and the generated help files.

use crate::{SAMPLE, run, run_with};
use boardcover::Reader;
use serde_json::json;
use sha2::{Digest, Sha256};

#[test]
fn the_table_reproduces_the_b_file_of_a351322() {
    let digest = Sha256::digest(run("table --antidiagonals 30 --step 3", "").out);
    assert_eq!(
        String::from_iter(digest.iter().map(|byte| format!("{byte:02x}"))),
        "dfe1475cc7e18d7b318b23cf5a19268f3c80d1d6ed56eeafe76307a464eff92e"
    );
}

#[test]
fn series_and_grids_have_their_forms() {
    run("series --width 2 --step 3 --length 2", "").is(0, "0 1\n1 2\n2 4\n", &[]);
    run("table --size 3 --tiles domino --orientations fixed", "").is(
        0,
        "\t1\t2\t3\n1\t0\t1\t0\n2\t0\t1\t0\n3\t0\t1\t0\n",
        &[],
    );
    let recurrence = &run("series --width 5 --step 3 --recurrence --json --verify", "").json()[0];
    assert_eq!(
        [&recurrence["order"], &recurrence["coefficients"], &recurrence["from"]],
        [&json!(4), &json!(["2", "103", "280", "380"]), &json!(5)]
    );
    run("series --width 4 --recurrence --mod 7", "").is(2, "", &["over the integers"]);
}

#[test]
fn show_picks_covers_and_reports_their_absence() {
    let all = run("show --case 3 --all --json", SAMPLE).json();
    assert_eq!(
        (all.len(), &all[7]["case"], &all[7]["index"], &all[7]["tiles"][0]["tile"]),
        (1514, &json!(3), &json!("7"), &json!("L3"))
    );
    assert_eq!(run("show --case 3 --index 7 --json", SAMPLE).json(), all[7..8]);
    assert_eq!(run("show --case 3 --limit 5 --json", SAMPLE).json(), all[..5]);
    assert!(
        run("show --case 3 --random 9 --seed 1 --json", SAMPLE)
            .json()
            .iter()
            .filter(|cover| all.contains(cover))
            .count()
            == 9
    );
    assert_eq!(run("show", SAMPLE).code, 0);
    run("show --case 1", SAMPLE).is(1, "", &["no cover"]);
    run("show --case 4", SAMPLE).is(2, "", &["no case 4"]);
    run("show --rect 2x3 --index 2", "").is(2, "", &["no cover 2"]);
}

#[test]
fn boards_are_drawn_as_they_were_read() {
    let picture = "case 1: triangle grid, 2x4, 4 cells\n# # ^ #\n# ^ v ^\n";
    run("boards --grid triangle", " ^\n^v^\n").is(0, picture, &["triangles point as they are drawn"]);
    let hinted = "case 1: square grid, 2x3, 6 cells, 1 optional, 3 under tiles\na a .\na . ?\n";
    run("boards --placed", "aa.\na.?\n").is(0, hinted, &["one letter"]);
    let kit = &run("boards --json tests/data/cases/dominoes.xmpuzzle", "").json()[0];
    assert_eq!((&kit["grid"], &kit["layers"], &kit["tiles"][0]["min_copies"]), (&"cube".into(), &2.into(), &4.into()));
}

#[test]
fn every_command_takes_a_board_with_its_own_pieces() {
    let kit = "tests/data/cases/dominoes.xmpuzzle";
    assert_eq!(run(&format!("show --all --json {kit}"), "").json().len(), 9);
    assert_eq!(run(&format!("solve --json {kit}"), "").json()[0]["tiles"][3]["tile"], "S1");
    run(&format!("pack --ways {kit}"), "").is(0, "4 9\n", &[]);
    run(&format!("{kit} tests/data/sample.txt"), "").is(0, "9\n0\n2\n1514\n", &[]);
    run("--format dlx", run("export --format puzzle", "XXX\nXXX\n\nXXX\nX\n\nXX").out).is(0, "4\n", &[]);
    run(&format!("--tiles L3 {kit}"), "").is(2, "", &["its own pieces"]);
    run(&format!("--placed {kit}"), "").is(2, "", &["--placed"]);
}

#[test]
fn exported_names_fit_dlx1() {
    let problem = run("export --rect 101x101x11 --tiles monomino", "").out;
    assert_eq!(problem.split_whitespace().map(str::len).max(), Some(6));
    run("--format dlx", problem).is(0, "1\n", &[]);
}

#[test]
fn tile_names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let (tiles, picture) = (folder.path().join("tiles.txt"), folder.path().join("cover.svg"));
    std::fs::write(&tiles, Vec::from_iter("\u{feff}<b>\"&\x1b\r\n##\r\n".encode_utf16().flat_map(u16::to_le_bytes)))
        .unwrap();
    let spec = format!("@{}", tiles.display());
    let show = |more: &[&str]| run_with(["show", "--rect", "1x2", "--tiles", &spec].iter().chain(more).copied(), "");
    assert_eq!(show(&["--json"]).json()[0]["tiles"], json!([{ "tile": "<b>\"&\x1b", "cells": [[0, 0], [0, 1]] }]));
    show(&["--output", picture.to_str().unwrap()]).is(0, "", &[]);
    let svg = std::fs::read_to_string(picture).unwrap();
    assert!(svg.contains("<title>&lt;b&gt;\"&amp;\u{fffd}</title>") && svg.contains(r#"d="M0 0H2V1H0Z""#), "{svg}");
    assert!(!run_with(["tiles", &spec], "").out.contains('\x1b'));
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let has_colour = |variables: &[&str]| {
        let mut command = assert_cmd::Command::new(crate::BINARY);
        command.args(["show", "--rect", "2x3"]).env_clear().envs(variables.iter().map(|name| (name, "1")));
        command.output().unwrap().stdout.contains(&0x1b)
    };
    assert_eq!(
        [has_colour(&[]), has_colour(&["CLICOLOR_FORCE"]), has_colour(&["CLICOLOR_FORCE", "NO_COLOR"])],
        [false, true, false]
    );
}

#[test]
fn generated_input_is_seeded_varied_and_within_the_limits() {
    let text = run("generate --cases 600 --seed 1", "").out;
    assert!(
        text == run("generate --cases 600 --seed 1", "").out && text != run("generate --cases 600 --seed 2", "").out
    );
    let boards: Vec<_> = Reader::new(text.as_bytes()).map(Result::unwrap).collect();
    assert!(
        boards.len() == 600
            && boards.iter().all(|it| it.height() <= 20 && it.width() <= 20 && (1..=50).contains(&it.area()))
    );
    for counts in [0..1, 1..5, 50..u64::MAX] {
        assert!(
            boards.iter().filter(|board| counts.contains(&boardcover::count(board).unwrap().to_u64().unwrap())).count()
                > 15,
            "{counts:?}"
        );
    }
    assert!(boards.iter().filter(|board| board.cells().any(|(row, column)| row == 0 || column == 0)).count() > 100);
    run("generate --cases 1 --seed 1 --height 1 --width 1", "").is(0, "1\n1 1\n.\n", &[]);
}

#[test]
fn tiles_completions_and_the_man_page_are_written() {
    assert_eq!(run("tiles --json", "").json().len(), 23);
    assert!(run("completions bash", "").out.contains("--antidiagonals"));
    assert!(run("man", "").out.contains(".B boardcover series"));
    assert!(run("man", "").out.contains(r"\-\-antidiagonals"));
}

#[test]
fn a_b_file_ends_at_its_first_refusal() {
    let output = run("table --antidiagonals 60 --memory 1M --mod 1000", "");
    assert!(output.code == 3 && !output.out.contains('?'), "{output:?}");
    assert!(output.out.lines().zip(0..).all(|(line, index)| line.starts_with(&format!("{index} "))));
}

#[test]
fn a_board_past_the_limit_costs_no_later_board_its_answer() {
    let huge = format!("{}\n", ".".repeat(10_001)).repeat(10_000);
    run("", format!("3\n2 3\n...\n...\n10000 10001\n{huge}1 1\n#\n")).is(
        3,
        "2\n?\n1\n",
        &["case 2", "100000000 cells"],
    );
}
