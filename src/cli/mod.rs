//! The `boardcover` command: a thin layer over the library.

mod child;
mod commands;
mod console;
mod cover_json;
mod explain;
mod failure;
mod gallery;
mod input;
mod layout;
mod lines;
mod long;
mod options;
mod progress;
mod sheet;
mod signals;
mod source;
mod trial_input;
pub(crate) mod values;

pub use crate::work::heap::CountingAllocator;

use commands::{Cli, Command};
use console::Console;
use std::ffi::OsString;

/// Runs the command on `arguments`, the first of which is its own name, and returns its exit code.
pub fn run(arguments: Vec<OsString>) -> u8 {
    let cli = Cli::parse_in_any_order(arguments);
    let console = Console::new();
    let outcome = match cli.command.unwrap_or(Command::Count(cli.count)) {
        Command::Count(args) => args.run(&console),
        Command::Series(args) => args.run(&console),
        Command::Table(args) => args.run(&console),
        Command::Show(args) => args.run(&console),
        Command::Solve(args) => args.run(&console),
        Command::Pack(args) => args.run(&console),
        Command::Merge(args) => args.run(&console),
        Command::Export(args) => args.run(&console),
        Command::Generate(args) => args.run(&console),
        Command::Stress(args) => args.run(&console),
        Command::Boards(args) => args.run(&console),
        Command::Tiles(args) => args.run(&console),
        Command::Completions { shell } => commands::completions(shell, &console),
        Command::Man => commands::man_page(&console),
    };
    if let Err(failure) = outcome {
        console.fail(failure);
    }
    console.exit_code()
}
