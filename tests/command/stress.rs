//! `stress`, on right, wrong, crashing and hanging programs.

use crate::{Output, run_with};
use boardcover::Reader;

fn stress(options: &[&str], command: &[&str]) -> Output {
    run_with(["stress", "--seed", "1"].iter().chain(options).chain(&["--"]).chain(command).copied(), "")
}

#[test]
fn a_right_solution_passes_and_common_faults_are_shrunk() {
    let folder = tempfile::tempdir().unwrap();
    let solution = folder.path().join("solution");
    let built = std::process::Command::new("rustc")
        .args(["--edition=2024", "-O", "tests/support/solution.rs", "-o"])
        .arg(&solution)
        .status();
    assert!(built.unwrap().success());
    let solution = solution.to_str().unwrap();
    stress(&[], &[solution]).is(0, "", &["no difference"]);
    stress(&["--rounds", "2"], &[solution, "empty-is-0"]).is(0, "", &["prints 0 for a board with no free cell"]);
    stress(&["--rounds", "30", "--mod", "256"], &[solution, "modulo-256"]).is(0, "", &["no difference"]);
    assert!(stress(&[], &[solution, "modulo-256"]).err.contains("shrunk to 1 case"));
    assert_eq!(stress(&["--tiles", "domino"], &[solution]).code, 1);
    let detaching = ["sh", "-c", r#"setsid sleep 2 & exec "$0""#, solution];
    stress(&["--rounds", "2"], &detaching).is(0, "", &["no difference"]);
    for fault in ["missing-orientation", "wrong-offset", "stale-state", "swapped-sizes", "case-index", "same-size"] {
        let output = stress(&[], &[solution, fault]);
        assert!(output.code == 1 && output.err.contains("expected") && output.err.contains("received"), "{output:?}");
        let areas: Vec<_> = Reader::new(output.out.as_bytes()).map(|board| board.unwrap().area()).collect();
        assert!(!areas.contains(&0) && areas.iter().sum::<usize>() <= 12, "{output:?}");
        let again = assert_cmd::Command::new(solution).arg(fault).write_stdin(output.out.clone()).output().unwrap();
        assert_ne!(String::from_utf8(again.stdout).unwrap(), crate::run("", output.out).out, "{fault}");
    }
}

#[test]
fn crashes_floods_and_missing_programs_are_told_apart() {
    stress(&[], &["sh", "-c", "echo oops >&2; exit 7"]).is(1, "1\n1 1\n.\n", &["crash", "7", "oops"]);
    stress(&[], &["yes"]).is(1, "1\n1 1\n.\n", &["endless output"]);
    stress(&[], &["no-such-program; true"]).is(2, "", &["cannot run"]);
}

#[test]
fn a_hung_child_is_killed_with_its_children() {
    let folder = tempfile::tempdir().unwrap();
    let survivor = folder.path().join("survivor");
    let script = r#"(sleep 1; touch "$0") & sleep 100"#;
    stress(&["--timeout", "0.05"], &["sh", "-c", script, survivor.to_str().unwrap()]).is(
        1,
        "1\n1 1\n.\n",
        &["no wrong answer", "--timeout"],
    );
    std::thread::sleep(std::time::Duration::from_millis(1300));
    assert!(!survivor.exists());
}
