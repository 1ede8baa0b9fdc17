//! `boardcover count`

use crate::cli::console::Console;
use crate::cli::failure::Outcome;
use crate::cli::input::{Input, Reading};
use crate::cli::lines::{Lines, sides_of};
use crate::cli::options::CountOptions;
use crate::cli::values::Sides;
use crate::{Counter, Monitor, Subject};
use std::ops::ControlFlow::Break;
use std::sync::Arc;
use std::time::Instant;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  boardcover count input.txt\n  boardcover count --rect 9x999999999999999999 --mod 10000007"
)]
pub struct Args {
    /// Say which strategy would count, without running it
    #[arg(long, conflicts_with = "verify")]
    explain: bool,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    options: CountOptions,
}

impl Args {
    pub fn run(self, console: &Arc<Console>) -> Outcome {
        let (counter, mut lines) = (self.options.counter(console)?, Lines::new(console, self.options.json));
        let reading = Reading { console, grid: counter.tile_set().grid(), takes_tiles: false };
        if let Some(Sides(sides)) = &self.input.rect {
            self.answer(&counter, 1, sides, Subject::Open(sides), &mut lines);
        } else if self.explain {
            let mut case = 0;
            self.input.read(reading, &|| (), &mut |read| {
                case += 1;
                match read {
                    Ok(read) => {
                        let sides = Vec::from_iter(read.board.sides().into_iter().map(|side| side as u64));
                        self.answer(&counter, case, &sides, (&read.board).into(), &mut lines);
                    }
                    Err(error) => lines.refusal(case, &[], &error, ""),
                }
                if console.is_cancelled() { Break(()) } else { lines.printer.deliver() }
            });
        } else {
            counter.batch(
                |feed| self.input.feed(reading, feed),
                |answers| {
                    answers.iter().for_each(|it| lines.answer(it.case, &sides_of(it), &it.report, it.time));
                    lines.printer.deliver()
                },
            );
        }
        lines.finish()
    }

    fn answer(&self, counter: &Counter, case: u64, sides: &[u64], subject: Subject, lines: &mut Lines) {
        if self.explain {
            return lines.explanation(case, sides, counter.explain_on(subject));
        }
        let (start, report) = (Instant::now(), counter.report_on(subject));
        lines.answer(case, sides, &report, start.elapsed());
    }
}
