//! Counts in parts: `--part`, `merge` and `--checkpoint`.

use crate::{BINARY, Output, run, run_with};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

fn write_parts(args: &str, parts: usize, folder: &Path) -> Vec<PathBuf> {
    let write = |part| {
        let (output, path) = (run(&format!("{args} --part {part}/{parts}"), ""), folder.join(format!("{part}.json")));
        assert_eq!(output.code, 0, "{output:?}");
        std::fs::write(&path, output.out).unwrap();
        path
    };
    (1..=parts).map(write).collect()
}

fn merge(paths: &[PathBuf]) -> Output {
    run_with(["merge"].into_iter().chain(paths.iter().map(|path| path.to_str().unwrap())), "")
}

fn part_files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "json")).collect()
}

#[test]
fn parts_merge_to_the_unsplit_answer() {
    let folder = tempfile::tempdir().unwrap();
    for args in [
        "--rect 18x18",
        "--rect 15x18 --mod 1000000007 --json",
        "--rect 40x40 --tiles domino",
        "--rect 4x15 --tiles pentominoes:1 --distinct",
        "--rect 8x8 --tiles domino,monomino --by domino",
        "--rect 6x6 --wrap torus",
        "tests/data/sample.txt",
        "table --size 9",
        "table --size 6 --tiles L4,I3 --orientations fixed",
        "series --width 6 --length 20",
    ] {
        let mut parts = write_parts(args, 5, folder.path());
        parts.reverse();
        let answer = |output: Output| output.out.split(",\"method").next().unwrap().to_string();
        assert_eq!(answer(merge(&parts)), answer(run(args, "")), "{args}");
    }
}

#[test]
fn a_machine_too_small_for_the_parts_cuts_the_job_in_the_same_way() {
    let fingerprint = |memory: &str| {
        let part = run(&format!("--rect 24x24 --part 20/20 --memory {memory}"), "").out;
        serde_json::from_str::<serde_json::Value>(&part).unwrap()["fingerprint"].as_str().unwrap().to_owned()
    };
    assert_eq!(fingerprint("20M"), fingerprint("1G"));
    assert!(run("--rect 36x36 --explain", "").out.contains("parts are useful"));
}

#[test]
fn missing_foreign_and_damaged_parts_are_errors() {
    let (ours, theirs) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (parts, others) = (write_parts("--rect 18x18", 2, ours.path()), write_parts("--rect 18x15", 2, theirs.path()));
    merge(&parts[..1]).is(2, "", &["missing"]);
    assert_eq!(merge(&[parts[0].clone(), others[1].clone()]).code, 2);
    let text = std::fs::read_to_string(&parts[1]).unwrap();
    let digit = text.find("values").unwrap() + text[text.find("values").unwrap()..].rfind('7').unwrap();
    for damaged in [text[..text.len() / 2].to_string(), format!("{}8{}", &text[..digit], &text[digit + 1..])] {
        std::fs::write(&parts[1], damaged).unwrap();
        merge(&parts).is(2, "", &["2.json"]);
    }
}

#[test]
fn files_of_version_1_still_merge() {
    for name in ["square", "puzzle", "table", "terms"] {
        let folder = Path::new("tests/data/parts-1").join(name);
        merge(&part_files(&folder)).is(0, &std::fs::read_to_string(folder.join("merged.txt")).unwrap(), &[]);
    }
}

#[test]
fn a_killed_count_resumes_and_loses_no_finished_part() {
    let count = |folder: &Path| {
        let mut command = Command::new(BINARY);
        command.args(["--rect", "18x48", "--checkpoint"]).arg(folder).stdout(Stdio::piped());
        command.stderr(Stdio::null()).spawn().unwrap()
    };
    let (expected, mut rng) = (run("--rect 18x48", "").out, ChaCha8Rng::seed_from_u64(16));
    let (whole, start) = (tempfile::tempdir().unwrap(), Instant::now());
    count(whole.path()).wait().unwrap();
    let duration = start.elapsed();
    assert!(part_files(whole.path()).len() > 2);
    for _ in 0..20 {
        let folder = tempfile::tempdir().unwrap();
        let mut child = count(folder.path());
        std::thread::sleep(duration.mul_f64(rng.random()));
        child.kill().unwrap();
        child.wait().unwrap();
        let finished = part_files(folder.path());
        let times = || Vec::from_iter(finished.iter().map(|path| path.metadata().unwrap().modified().unwrap()));
        let before = times();
        assert_eq!(count(folder.path()).wait_with_output().unwrap().stdout, expected.as_bytes());
        assert_eq!(times(), before);
    }
}

/// A limit on the size of files fails a write as a full disk does.
#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_earlier_parts_whole() {
    let folder = tempfile::tempdir().unwrap();
    let count = |limit: &str| {
        let script = format!("trap '' XFSZ; ulimit -f {limit}; exec \"$0\" --rect 18x48 --checkpoint \"$1\"");
        Output::from(Command::new("sh").args(["-c", &script, BINARY]).arg(folder.path()).output().unwrap())
    };
    let expected = count("unlimited").out;
    std::fs::remove_file(&part_files(folder.path())[0]).unwrap();
    let contents =
        || std::collections::BTreeSet::from_iter(part_files(folder.path()).iter().map(|it| std::fs::read(it).unwrap()));
    let before = contents();
    let failed = count("0");
    assert!(failed.code == 2 && failed.out.is_empty() && contents() == before, "{failed:?}");
    assert_eq!(count("unlimited").out, expected);
}
