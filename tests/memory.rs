//! Every command stays within `--memory` and the slack that the manual gives, as an allocator counts it.
//! Planes are mapped rather than allocated, so the peak of resident memory is held to it too.
#![cfg(target_os = "linux")]

use boardcover::cli::CountingAllocator;
use peak_alloc::PeakAlloc;
use std::process::{Command, Stdio};

#[cfg_attr(not(feature = "python"), global_allocator)]
static ALLOCATOR: CountingAllocator<PeakAlloc> = CountingAllocator(PeakAlloc);

const SLACK: usize = 10_000_000;
/// The pages of the program's own code, which is far larger in a test.
const CODE: usize = 15_000_000;
/// Holds the arguments for a copy of this test that is to run the command.
const ARGUMENTS: &str = "BOARDCOVER_TEST_ARGUMENTS";

/// Megabytes of budget, the exit code, and the arguments.
const RUNS: &[(usize, u8, &str)] = &[
    (60, 0, "--rect 18x600"),
    (20, 3, "--rect 12x12 --tiles tetrominoes"),
    (30, 3, "--rect 10x12 --tiles pentominoes --distinct"),
    (20, 0, "tests/data/boards/scattered-64.txt --verify"),
    (20, 0, "--rect 60x60 --tiles domino"),
    (20, 0, "series --width 15 --length 60"),
    (20, 0, "series --width 9 --recurrence"),
    (20, 0, "table --size 15"),
    (30, 0, "show --rect 8x8 --tiles ####/####/####,monomino"),
    (30, 3, "show --rect 10x10 --tiles I5,monomino"),
    (20, 0, "solve --rect 120x120 --tiles Y5"),
    (20, 0, "pack --rect 12x12 --tiles V5"),
    (20, 0, "show --rect 12x12 --random 10000 --seed 1 --json"),
    (30, 0, "show tests/data/boards/scattered-48.txt --random 60 --seed 1 --json"),
    (20, 3, "show --rect 12x12 --limit 60000 --output SHEET"),
    (20, 0, "show --rect 12x12 --limit 5000 --output SHEET"),
    (50, 3, "--rect 6000x6000 --distinct"),
    (50, 3, "--rect 245x245 --tiles squares"),
    (50, 3, "series --shape square --length 10000 --part 1/2"),
    (20, 3, "table --size 900 --tiles octominoes"),
    (20, 0, "LONG_OPTION --format dlx"),
    (
        1,
        3,
        "tests/data/cases/small-budget.txt --tiles #.#/.#.,##/.#,.#./#.#/.#./#..,##,#./.#/#.,#./## \
         --orientations one-sided --wrap torus --tatami --distinct --by all",
    ),
    (20, 0, "generate --cases 100000 --seed 1"),
];

#[test]
fn every_command_keeps_to_its_budget() {
    if let Ok(arguments) = std::env::var(ARGUMENTS) {
        let code = boardcover::cli::run(arguments.split(' ').map(Into::into).collect());
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let resident = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap().trim_end_matches("kB");
        return eprintln!("\n{code} {} {resident}", ALLOCATOR.0.peak_usage());
    }
    let sheet = format!("{}/sheet.svg", env!("CARGO_TARGET_TMPDIR"));
    let long_option = format!("{}/long-option.txt", env!("CARGO_TARGET_TMPDIR"));
    let items = Vec::from_iter((0..8000).map(|item| item.to_string())).join(" ");
    std::fs::write(&long_option, format!("{items}\n{items}\n")).unwrap();
    for &(megabytes, code, arguments) in RUNS {
        let budget = if arguments.starts_with("generate") {
            String::new()
        } else {
            format!(" --memory {megabytes}M --threads 2")
        };
        let mut copy = Command::new(std::env::current_exe().unwrap());
        let arguments = arguments.replace("SHEET", &sheet).replace("LONG_OPTION", &long_option);
        copy.arg("--nocapture").env(ARGUMENTS, format!("boardcover {arguments}{budget}"));
        let said = String::from_utf8(copy.stdout(Stdio::null()).output().unwrap().stderr).unwrap();
        let figures =
            Vec::from_iter(said.lines().last().unwrap().split_whitespace().map(|it| it.parse::<usize>().expect(&said)));
        let allowed = megabytes * 1_000_000 + SLACK;
        assert!(
            figures[0] == usize::from(code) && figures[1] <= allowed && figures[2] << 10 <= allowed + CODE,
            "{arguments}: {said}"
        );
    }
}
