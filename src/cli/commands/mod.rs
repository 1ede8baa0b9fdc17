//! The commands, one to a file.

mod boards;
mod count;
mod export;
mod generate;
mod merge;
mod pack;
mod series;
mod show;
mod solve;
mod stress;
mod table;
mod tiles;

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Outcome};
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use std::ffi::OsString;

const EXAMPLES: &str = "\
Examples:
  boardcover < input.txt                    count each board of a BOARDCOVER input
  boardcover --rect 24x24                   count an open board
  boardcover --rect 6x10 --tiles pentominoes:1 --distinct
  boardcover series --width 7 --step 3 --recurrence
  boardcover show --rect 12x12 --random 4 --output covers.svg
  boardcover solve --rect 100x100 --tiles Y5 --output cover.svg
  boardcover pack --rect 12x12 --tiles V5   the most that fit
  boardcover stress -- ./my-solution        find an input that it gets wrong

Exit codes:
  0  done; a count of 0 is an answer
  1  --verify failed, stress found a difference, or show or solve found no cover
  2  bad input or usage, or a failed write
  3  a board is past a limit; its line is `?`";

/// Counts exactly the ways to cover a board with tiles
///
/// In a board, `.` is a free cell, to be covered exactly once, and `#` is blocked. With no command, it counts.
#[derive(Parser)]
#[command(name = "boardcover", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub count: count::Args,
}

impl Cli {
    /// Parses a command line in which options may stand before the command's name.
    pub fn parse_in_any_order(mut arguments: Vec<OsString>) -> Self {
        let root = Self::command();
        let takes_value = |word: &str| {
            let mut options = root.get_subcommands().flat_map(clap::Command::get_arguments);
            options.any(|option| option.get_long() == word.strip_prefix("--") && option.get_action().takes_values())
        };
        let mut at = 1;
        while let Some(word) = arguments.get(at).and_then(|word| word.to_str()) {
            if word.starts_with("--") && word != "--" {
                at += 1 + usize::from(takes_value(word));
                continue;
            }
            if root.find_subcommand(word).is_some() {
                arguments[1..=at].rotate_right(1);
            }
            break;
        }
        Self::parse_from(arguments)
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Count the covers of each board (the default)
    Count(count::Args),
    /// Count every length of a strip, or prove its recurrence
    Series(series::Args),
    /// Count a whole table of rectangles
    Table(table::Args),
    /// Draw covers
    Show(show::Args),
    /// Find one cover of each board, or say why there is none
    Solve(solve::Args),
    /// Find the most tiles that fit each board
    Pack(pack::Args),
    /// Write the answers of a count that was made in parts
    Merge(merge::Args),
    /// Write a board and its tiles as an exact-cover problem, in the format of Knuth's DLX1
    Export(export::Args),
    /// Write random judge input
    Generate(generate::Args),
    /// Find a small input that a solution gets wrong
    Stress(stress::Args),
    /// Draw each board as it was read
    Boards(boards::Args),
    /// Draw the named tiles, or what a spec means
    Tiles(tiles::Args),
    /// Write the completion script for a shell
    Completions { shell: Shell },
    /// Write the man page
    Man,
}

pub fn completions(shell: Shell, console: &Console) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "boardcover", &mut script);
    console.print(script)
}

/// One page, with a section for each command.
pub fn man_page(console: &Console) -> Outcome {
    let mut page = Vec::new();
    let mut write = || {
        let main = clap_mangen::Man::new(Cli::command());
        main.render_title(&mut page)?;
        main.render_name_section(&mut page)?;
        main.render_synopsis_section(&mut page)?;
        main.render_description_section(&mut page)?;
        page.extend(b".SH SUBCOMMANDS\n");
        for command in Cli::command().get_subcommands() {
            let (name, about) = (command.get_name(), command.get_about().unwrap_or_default());
            page.extend(format!(".TP\n.B boardcover {name}\n{about}\n").bytes());
        }
        for command in Cli::command().get_subcommands() {
            page.extend(
                format!(".SH \"COMMAND: {}\"\n{}\n", command.get_name(), command.get_about().unwrap_or_default())
                    .bytes(),
            );
            let mut options = Vec::new();
            clap_mangen::Man::new(command.clone()).render_options_section(&mut options)?;
            page.extend(String::from_utf8_lossy(&options).replace("\n.SH ", "\n.SS ").bytes());
        }
        main.render_extra_section(&mut page)
    };
    write().map_err(|error| Failure::writing("the man page", &error))?;
    console.print(page)
}
