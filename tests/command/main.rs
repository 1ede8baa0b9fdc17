//! The command, through the real binary.

#[path = "../support/boards.rs"]
#[allow(dead_code)]
mod boards;
mod cases;
mod count;
mod faults;
mod input;
mod others;
mod parts;
#[cfg(target_os = "linux")]
mod signals;
#[cfg(unix)]
mod stress;

const SAMPLE: &str = include_str!("../data/sample.txt");
const BINARY: &str = env!("CARGO_BIN_EXE_boardcover");

#[derive(Debug)]
struct Output {
    code: i32,
    out: String,
    err: String,
}

/// Runs the command with arguments that are separated by spaces.
fn run(args: &str, input: impl Into<Vec<u8>>) -> Output {
    run_with(args.split_whitespace(), input)
}

fn run_with<'a>(args: impl IntoIterator<Item = &'a str>, input: impl Into<Vec<u8>>) -> Output {
    assert_cmd::Command::new(BINARY).args(args).write_stdin(input).output().unwrap().into()
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Output {
    #[track_caller]
    fn is(&self, code: i32, out: &str, said: &[&str]) {
        assert!(self.code == code && self.out == out, "{self:?}");
        assert!(
            said.iter().all(|words| self.err.contains(words)) && said.is_empty() == self.err.is_empty(),
            "{self:?}"
        );
    }

    fn json(&self) -> Vec<serde_json::Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

#[test]
fn the_examples_in_the_docs_are_true() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}
