//! The rows for counting and showing covers on the square grid.

use crate::{Check, Row, boards, inputs};
use boardcover::judge;
use num_bigint::BigUint;

const FLAT_TABLE: Option<&str> = Some("flat_table 21 21");

pub fn row(name: &str, args: &str, baseline: Option<&str>, check: Check) -> Row {
    Row { name: name.into(), args: args.into(), input: None, baseline: baseline.map(String::from), check }
}

pub fn equals(expected: &'static str) -> Check {
    Check::Holds(Box::new(move |output| output == expected))
}

impl Row {
    pub fn reading(self, input: impl Fn() -> String + 'static) -> Self {
        Self { input: Some(Box::new(input)), ..self }
    }
}

/// A row for a sample board, checked against its known residue.
fn sample(board: &'static str, args: &str, baseline: Option<&str>) -> Row {
    let known = boards::table("boards/counts.tsv").into_iter().find(|row| row[0] == format!("{board}.txt")).unwrap();
    let check = move |output: &str| (output.parse::<BigUint>().unwrap() % ((1u64 << 61) - 1)).to_string() == known[2];
    row(format!("{board} {args}").trim(), args, baseline, Check::Holds(Box::new(check)))
        .reading(move || boards::data(&format!("boards/{board}.txt")))
}

fn family(name: &str, cells: usize, height: usize, width: usize) -> Row {
    let (args, baseline) =
        (format!("--tiles {name} --rect {height}x{width}"), format!("sorted_table {cells} {height} {width}"));
    row(&format!("{name} {height}×{width}"), &args, Some(&baseline), Check::Baseline)
}

/// Checks that a listing has `covers` lines, each with `cells` different cells.
fn lists(covers: usize, cells: usize) -> Check {
    let is_cover = move |line: &str| {
        let cover: serde_json::Value = serde_json::from_str(line).unwrap();
        let all = cover["tiles"].as_array().unwrap().iter().flat_map(|tile| tile["cells"].as_array().unwrap());
        std::collections::HashSet::<_>::from_iter(all.map(ToString::to_string)).len() == cells
    };
    Check::Holds(Box::new(move |output| output.lines().count() == covers && output.lines().step_by(1000).all(is_cover)))
}

/// Another question about the boards of the row "100,000 ragged blobs".
fn judge_batch(args: &str, check: fn(&str) -> bool) -> Row {
    row(&format!("100,000 ragged blobs, {args}"), args, None, Check::Holds(Box::new(check))).reading(inputs::blobs)
}

fn has_a_line_for_each(output: &str) -> bool {
    output.lines().count() == 100_000 && !output.contains('?') && !output.contains("unknown")
}

pub fn all() -> Vec<Row> {
    let (backtrack, tensors) = (Some("backtrack"), Some("tensor_network"));
    vec![
        row("the sample", "", None, equals("0\n2\n1514")).reading(|| boards::data("sample.txt")),
        row("100,000 ragged blobs", "", backtrack, Check::Baseline).reading(inputs::blobs),
        row("100,000 ragged blobs, verified", "--verify", backtrack, Check::Baseline).reading(inputs::blobs),
        row("100,000 compact boards", "", backtrack, Check::Baseline).reading(inputs::compact),
        judge_batch("solve --json", has_a_line_for_each),
        judge_batch("show --json", |output| {
            output.lines().all(|line| line.contains(r#""index":"0""#)) && !output.is_empty()
        }),
        judge_batch("pack", has_a_line_for_each),
        row("100,000 ragged blobs, --distinct", "--distinct", None, Check::Verify).reading(inputs::blobs),
        row("open 21×21", "--rect 21x21", FLAT_TABLE, Check::Baseline),
        sample("holed-21", "", FLAT_TABLE),
        sample("holed-21", "--engine hashed", FLAT_TABLE),
        sample("holed-23", "", None),
        sample("disc-24", "", None),
        row("open 24×24", "--rect 24x24", None, equals("51284875773874959866203992448684609141454191271572829334670")),
        row("open 27×27", "--rect 27x27", FLAT_TABLE, Check::Verify),
        row("open 21×21, AVX2", "--rect 21x21", FLAT_TABLE, Check::Baseline),
        row("open 27×27, AVX2", "--rect 27x27", None, Check::Verify),
        row("27×27, modulo", "--rect 27x27 --mod 1000000007", None, Check::Verify),
        row("22×22 with one monomino", "--rect 22x22 --tiles L3,monomino:1", None, Check::Verify),
        row("T4 32×32", "--rect 32x32 --tiles T4", None, Check::Verify),
        row("all squares on 16×16", "--rect 16x16 --tiles squares", None, Check::Verify),
        sample("scattered-48", "", tensors),
        sample("band-90", "", tensors),
        sample("rooms-41", "", tensors),
        sample("ring-60", "", None),
        sample("scattered-64", "", None),
        sample("scattered-80", "", None),
        sample("scattered-300", "", None),
        row("scattered 1000×1000, 60% free", "", None, Check::Verify).reading(|| inputs::scattered(1000, 0.6)),
        row("corridor of 10^6 cells", "", None, Check::Verify).reading(|| judge::input(&[boards::corridor(166_667)])),
        row("corridor of 10^6 cells, modulo", "--mod 1000000007", None, Check::Verify)
            .reading(|| judge::input(&[boards::corridor(166_667)])),
        family("tetrominoes", 4, 10, 10),
        family("tetrominoes", 4, 14, 10),
        family("trominoes", 3, 15, 14),
        family("pentominoes", 5, 15, 8),
        family("pentominoes", 5, 10, 9),
        row("pentominoes 10×10", "--tiles pentominoes --rect 10x10", None, Check::Verify),
        row("the b-file of A351322", "table --antidiagonals 30 --step 3", None, Check::Verify),
        row("recurrence of width 12", "series --width 12 --recurrence", None, Check::Verify),
        row("9×(10^18 − 1), modulo", "--rect 9x999999999999999999 --mod 10000007", None, Check::Verify),
        row("6×10^6, exact", "--rect 6x1000000", None, Check::Verify),
        row("a random cover of 18×18", "show --rect 18x18 --random 1 --seed 1 --json", None, lists(1, 324)),
        row("a random cover of 24×24", "show --rect 24x24 --random 1 --seed 1 --json", None, lists(1, 576)),
        row("a random cover of scattered-64", "show --random 1 --seed 1 --json", None, lists(1, 3072))
            .reading(|| boards::data("boards/scattered-64.txt")),
        row("all covers of 9×9 as JSON", "show --rect 9x9 --all --json", None, lists(1_193_600, 81)),
    ]
}
