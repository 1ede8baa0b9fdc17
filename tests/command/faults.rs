//! Pipes, limits and failed writes.

use crate::BINARY;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};

fn spawn(args: &str) -> Child {
    let mut command = Command::new(BINARY);
    command.args(args.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn an_answer_comes_while_the_input_is_still_open() {
    let mut child = spawn("count");
    child.stdin.as_mut().unwrap().write_all(b"2\n2 3\n...\n...\n").unwrap();
    assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(), "2");
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for args in [
        "show --rect 12x12 --all --json",
        "series --width 6 --length 1000000000",
        "generate --cases 1000000000 --seed 1",
    ] {
        let mut child = spawn(args);
        child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{args}: {output:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for args in [
        "tests/data/sample.txt",
        "--rect 2x3",
        "show --rect 2x3",
        "table --size 3",
        "series --width 2 --length 9",
        "tiles",
    ] {
        let output = Command::new(BINARY)
            .args(args.split(' '))
            .stdout(std::fs::File::create("/dev/full").unwrap())
            .output()
            .unwrap();
        assert!(
            output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("cannot write"),
            "{args}"
        );
    }
}

#[cfg(unix)]
#[test]
fn an_endless_line_is_refused() {
    crate::run("/dev/zero", "").is(2, "", &["longer than the limit"]);
    crate::run("--rect 2x2 --tiles @/dev/zero", "").is(2, "", &["a tile file may have"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_small_address_space_gives_an_answer_or_a_refusal() {
    for (kilobytes, threads) in [(50_000, 64), (150_000, 2), (500_000, 8), (1_000_000, 16)] {
        let script =
            format!(r#"ulimit -v {kilobytes}; exec "$0" --threads {threads} --rect 10x10 --tiles tetrominoes"#);
        let output = crate::Output::from(Command::new("sh").args(["-c", &script, BINARY]).output().unwrap());
        assert!((output.code == 0 && output.out.len() > 10) || (output.code == 3 && kilobytes < 500_000), "{output:?}");
    }
}

#[test]
fn an_answer_that_is_plain_is_not_searched_for() {
    use crate::run;
    run("--rect 1x20000 --wrap cylinder --tiles domino --distinct", "").is(0, "1\n", &[]);
    let torus = run("solve --rect 100x100 --wrap torus --tiles domino --unique --distinct --json", "").json();
    assert_eq!(torus[0]["unique"], false);
    assert_eq!(run("solve --rect 20x20 --tiles domino,I22:1 --json", "").json()[0]["status"], "impossible");
    assert!(run("pack --rect 7x10 --tiles domino:35 --tatami", "").err.contains("do not fit"));
    run("series --width 4 --step 1000000000000 --recurrence", "").is(3, "", &["2^32 rows"]);
}

#[test]
fn a_verification_that_runs_out_of_time_is_no_success() {
    let late = crate::run("solve --rect 50x50 --tiles I4 --verify --time-limit 0.000001 --json", "");
    assert_eq!((late.code, &late.json()[0]["status"]), (3, &"unknown".into()));
}

#[test]
fn slurm_sets_the_default_budget() {
    let mut command = Command::new(BINARY);
    command.args(["--rect", "60x60"]).env("SLURM_MEM_PER_CPU", "40").env("SLURM_CPUS_PER_TASK", "2");
    crate::Output::from(command.env_remove("SLURM_MEM_PER_NODE").output().unwrap()).is(3, "?\n", &["73.4 MB"]);
}
