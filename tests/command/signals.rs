//! The signals that stop a run.

use crate::BINARY;
use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

const SIGNALS: [Signal; 3] = [Signal::INT, Signal::TERM, Signal::HUP];

/// Starts the command with every signal at its default, whatever the tests inherited, but for `more`.
fn spawn(more: &[&str], args: &[&str]) -> Child {
    let mut command = Command::new("env");
    command.arg("--default-signal").args(more).arg(BINARY).args(args);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
}

#[test]
fn a_count_writes_its_finished_answers_and_ends_by_the_signal() {
    for signal in SIGNALS {
        let mut child = spawn(&[], &["--engine", "backtrack", "--threads", "2"]);
        let (small, endless) = ("...\n...\n\n", format!("{}\n", ".".repeat(18)).repeat(18));
        child.stdin.take().unwrap().write_all(format!("{small}{endless}\n{small}").as_bytes()).unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert_eq!(lines.next().unwrap(), "2");
        // The third answer waits behind the endless board.
        std::thread::sleep(std::time::Duration::from_millis(500));
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(Vec::from_iter(lines), ["?", "2"]);
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
    }
}

#[test]
fn an_interrupted_checkpoint_leaves_no_lock() {
    let folder = tempfile::tempdir().unwrap();
    let mut child =
        spawn(&[], &["--rect", "18x18", "--engine", "backtrack", "--checkpoint", folder.path().to_str().unwrap()]);
    let files = || folder.path().read_dir().unwrap().count();
    while files() == 0 {
        std::thread::yield_now();
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!((child.wait().unwrap().signal(), files()), (Some(Signal::INT.as_raw()), 0));
}

#[test]
fn stress_leaves_no_child() {
    for signal in SIGNALS {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("pid");
        let script = r#"echo $$ > "$0"; exec sleep 100"#;
        let mut child = spawn(&[], &["stress", "--timeout", "100", "--", "sh", "-c", script, file.to_str().unwrap()]);
        let read_pid = || std::fs::read_to_string(&file).ok()?.strip_suffix('\n')?.parse().ok();
        let solution = std::iter::repeat_with(read_pid).flatten().next().and_then(Pid::from_raw).unwrap();
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
        assert!(test_kill_process(solution).is_err());
    }
}

#[test]
fn an_inherited_ignore_stays() {
    let mut child = spawn(&["--ignore-signal=HUP"], &[]);
    let (mut input, mut lines) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for _ in 0..2 {
        input.write_all(b"2 3\n...\n...\n").unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), "2");
        kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}
