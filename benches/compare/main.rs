//! `cargo bench [FILTER]` prints one table: the whole command beside its baseline, in one run, with
//! every answer checked.

#[path = "../../tests/support/boards.rs"]
mod boards;
mod inputs;
mod questions;
mod rows;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");
const BASELINES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/baselines");

/// How a row's output is checked.
enum Check {
    /// It is the baseline's.
    Baseline,
    /// It is the same under `--verify`, which must succeed.
    Verify,
    Holds(Box<dyn Fn(&str) -> bool>),
}

struct Row {
    name: String,
    args: String,
    /// Makes the standard input of both programs.
    input: Option<Box<dyn Fn() -> String>>,
    /// The baseline's name and arguments.
    baseline: Option<String>,
    check: Check,
}

/// The best time of a few runs, or of one if it is long, and the output. It is wall time, unless the
/// program writes its own seconds, and nothing else, to standard error.
fn time(command: &mut Command, input: Option<&Path>) -> (f64, String) {
    let (mut best, mut spent, output) = (f64::INFINITY, 0.0, Path::new(SCRATCH).join("output"));
    for run in 0..20 {
        command.stdin(input.map_or(Stdio::null(), |path| std::fs::File::open(path).unwrap().into()));
        command.stdout(std::fs::File::create(&output).unwrap());
        let start = Instant::now();
        let ended = command.output().unwrap();
        let seconds = start.elapsed().as_secs_f64();
        // `solve` exits with 1 on a board that has no cover. The row's check tells that from a failure.
        assert!(matches!(ended.status.code(), Some(0 | 1)), "{command:?} failed");
        best = best.min(String::from_utf8_lossy(&ended.stderr).trim().parse().unwrap_or(seconds));
        spent += seconds;
        if spent > 7.0 || (run >= 2 && spent > 0.5) {
            break;
        }
    }
    (best, std::fs::read_to_string(output).unwrap())
}

/// The command for a baseline, or `None` if its Python packages are not installed.
fn baseline(line: &str) -> Option<Command> {
    let mut words = line.split(' ');
    let name = words.next().unwrap();
    let packages = match name {
        "tensor_network" => Some("import cotengra, cotengrust"),
        "solvers" => Some("import flint, ortools, pysat"),
        _ => None,
    };
    let mut command;
    if let Some(imports) = packages {
        Command::new("python3").args(["-c", imports]).output().ok().filter(|output| output.status.success())?;
        command = Command::new("python3");
        command.arg(format!("{BASELINES}/{name}.py"));
    } else {
        let (source, binary) = (format!("{BASELINES}/{name}.rs"), PathBuf::from(SCRATCH).join(name));
        let flags = ["--edition=2024", "-Copt-level=3", "-Ctarget-cpu=native", &source, "-o"];
        assert!(Command::new("rustc").args(flags).arg(&binary).status().unwrap().success());
        command = Command::new(binary);
    }
    command.args(words);
    Some(command)
}

/// The rate at which all cores can update a large array in place, in GB/s.
fn memory_bandwidth() -> f64 {
    let mut words = vec![1u64; 1 << 27];
    let share = words.len() / std::thread::available_parallelism().map_or(1, usize::from);
    let pass = |_| {
        let start = Instant::now();
        std::thread::scope(|threads| {
            words.chunks_mut(share).for_each(|part| _ = threads.spawn(|| part.iter_mut().for_each(|word| *word += 1)))
        });
        8e-9 * std::hint::black_box(&words).len() as f64 / start.elapsed().as_secs_f64()
    };
    (0..5).map(pass).fold(0.0, f64::max)
}

fn main() {
    let filters: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with("--")).collect();
    let mut known = HashMap::new();
    println!("| Work | boardcover | Baseline | Its time | Ratio |\n|---|--:|---|--:|--:|");
    for row in rows::all()
        .into_iter()
        .chain(questions::all())
        .filter(|row| filters.is_empty() || filters.iter().any(|filter| row.name.contains(filter)))
    {
        let input = row.input.as_ref().map(|make| {
            let path = Path::new(SCRATCH).join("input");
            std::fs::write(&path, make()).unwrap();
            path
        });
        let ours = |more: &[&str]| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_boardcover"));
            command.args(row.args.split_whitespace()).args(more);
            if row.name.ends_with("AVX2") {
                command.env("BOARDCOVER_VECTORS", "avx2");
            }
            command
        };
        let (seconds, output) = time(&mut ours(&[]), input.as_deref());
        // The tables read no input, so one timing serves every row.
        let theirs = row.baseline.as_ref().and_then(|line| {
            let measure = || baseline(line).map(|mut command| time(&mut command, input.as_deref()));
            if line.contains("_table") { known.entry(line.clone()).or_insert_with(measure).clone() } else { measure() }
        });
        let is_right = match (&row.check, &theirs) {
            (Check::Baseline, Some((_, expected))) => output == *expected,
            (Check::Holds(holds), _) => holds(output.trim()),
            _ => {
                let stdin = input.as_ref().map_or(Stdio::null(), |path| std::fs::File::open(path).unwrap().into());
                let verified = ours(&["--verify"]).stdin(stdin).output().unwrap();
                verified.status.success() && verified.stdout == output.as_bytes()
            }
        };
        assert!(is_right, "{}: wrong answer", row.name);
        let comparison = theirs.map_or("| |".into(), |(time, _)| {
            format!("`{}` | {time:.2} s | {:.1}×", row.baseline.unwrap(), time / seconds)
        });
        println!("| {} | {seconds:.*} s | {comparison} |", row.name, if seconds < 0.01 { 4 } else { 3 });
    }
    println!("\nUpdating memory in place: {:.1} GB/s", memory_bandwidth());
}
