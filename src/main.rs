//! The `boardcover` command.

fn main() -> std::process::ExitCode {
    boardcover::cli::run(std::env::args_os().collect()).into()
}
