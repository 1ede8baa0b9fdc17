//! `boardcover export`

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::options::BoardOptions;
use crate::cli::values;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardcover export --rect 6x10 --tiles pentominoes:1 > puzzle.dlx")]
pub struct Args {
    /// Take board N of the file, from 1, if it has several
    #[arg(long, value_name = "N", value_parser = values::between(1, u32::MAX.into()))]
    case: Option<usize>,
    #[command(flatten)]
    boards: BoardOptions,
}

impl Args {
    pub fn run(self, console: &Arc<Console>) -> Outcome {
        let counter = self.boards.counter(console)?;
        let (mut cases, mut last) = (0, None);
        self.boards.input.read(self.boards.reading(&counter, console), &|| (), &mut |read| {
            (cases, last) = (cases + 1, Some(read));
            if cases == self.case.unwrap_or(2) { Break(()) } else { Continue(()) }
        });
        match (last, self.case) {
            _ if console.has_failed() => Ok(()),
            (Some(read), wanted) if cases == wanted.unwrap_or(1) => {
                let given = read?;
                console.print(counter.for_subject(given.subject())?.export(given.board())?.to_string())
            }
            (_, Some(wanted)) => Err(Failure::usage(format!("there is no case {wanted}: the input has {cases}"))),
            (_, None) => Err(Failure::usage("a DLX file holds one board; pick one with --case")),
        }
    }
}
