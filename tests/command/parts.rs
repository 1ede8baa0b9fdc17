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
        "series --shape aztec --length 6 --tiles domino",
        "tests/data/cases/dominoes.xmpuzzle",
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
fn stored_files_of_every_version_still_merge() {
    for version in ["parts-1", "parts-2"] {
        for job in std::fs::read_dir(Path::new("tests/data").join(version)).unwrap() {
            let folder = job.unwrap().path();
            merge(&part_files(&folder)).is(0, &std::fs::read_to_string(folder.join("merged.txt")).unwrap(), &[]);
        }
    }
}

#[test]
fn a_checkpoint_never_gives_the_answer_of_another_job() {
    let folder = tempfile::tempdir().unwrap();
    let count = |args: &str| run(&format!("{args} --checkpoint {}", folder.path().display()), "").out;
    let by_file = folder.path().join("by.tiles");
    for tile in ["#", "##"] {
        std::fs::write(&by_file, tile).unwrap();
        let args = format!("--rect 3x3 --tiles domino,monomino --by @{}", by_file.display());
        assert_eq!(count(&args), run(&args, "").out);
    }
    assert_eq!(count("--rect 3x3 --by a --tiles @tests/data/cases/a-is-domino.tiles"), "1,12,44,56,18\n");
    assert_eq!(count("--rect 3x3 --by a --tiles @tests/data/cases/a-is-monomino.tiles"), "0,18,0,56,0,44,0,12,0,1\n");
    for tiles in ["squares", "rectangles", "bars", "squares:0-1"] {
        let args = format!("--rect 3x3 --tiles {tiles}");
        assert_eq!(count(&args), run(&args, "").out);
    }
}

/// The folder holds what release 0.2.0 wrote for the other tile file, and one of its lock files.
#[test]
fn a_checkpoint_of_the_first_release_is_merged_but_not_resumed() {
    let (old, folder) = (Path::new("tests/data/parts-1/checkpoint"), tempfile::tempdir().unwrap());
    let mut files = vec![folder.path().join("0123456789abcdef-1-of-1.lock")];
    std::fs::write(&files[0], "").unwrap();
    for part in part_files(old) {
        files.push(folder.path().join(part.file_name().unwrap()));
        std::fs::copy(part, &files[files.len() - 1]).unwrap();
    }
    merge(&files).is(0, "1,12,44,56,18\n", &[]);
    let args = "--rect 3x3 --by a --tiles @tests/data/cases/a-is-monomino.tiles --checkpoint";
    run(&format!("{args} {}", folder.path().display()), "").is(0, "0,18,0,56,0,44,0,12,0,1\n", &[]);
}

#[test]
fn a_part_survives_a_tool_that_keeps_numbers_as_floats() {
    fn round(value: &mut serde_json::Value) {
        match value {
            serde_json::Value::Number(number) => *value = (number.as_f64().unwrap() as u64).into(),
            serde_json::Value::Array(values) => values.iter_mut().for_each(round),
            serde_json::Value::Object(values) => values.values_mut().for_each(round),
            _ => {}
        }
    }
    let folder = tempfile::tempdir().unwrap();
    for args in ["--rect 40x40 --tiles domino", "--rect 3x999999999999999998 --mod 2^61-1 --json"] {
        let parts = write_parts(args, 2, folder.path());
        let expected = merge(&parts).out;
        for path in &parts {
            let mut part: serde_json::Value = std::fs::read_to_string(path).unwrap().parse().unwrap();
            round(&mut part);
            std::fs::write(path, format!("{part:#}")).unwrap();
        }
        merge(&parts).is(0, &expected, &[]);
    }
}

#[test]
fn a_checkpointed_batch_takes_few_and_small_files() {
    let (folder, input) = (tempfile::tempdir().unwrap(), run("generate --cases 20000 --seed 1", "").out);
    let kept = run(&format!("--memory 50M --checkpoint {}", folder.path().display()), input.clone());
    kept.is(0, &run("", input).out, &[]);
    let sizes = Vec::from_iter(folder.path().read_dir().unwrap().map(|file| file.unwrap().metadata().unwrap().len()));
    assert!(sizes.len() < 5 && sizes.iter().sum::<u64>() < 40 * 20_000, "{sizes:?}");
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
