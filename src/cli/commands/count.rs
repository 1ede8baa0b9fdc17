//! `boardcover count`

use crate::cli::console::Console;
use crate::cli::explain::{self, Asked};
use crate::cli::failure::Outcome;
use crate::cli::input::{Given, Input, Reading};
use crate::cli::layout::{Form, Layout};
use crate::cli::lines::{Lines, sides, sides_of};
use crate::cli::options::CountOptions;
use crate::cli::values::Sides;
use crate::{Counter, ExactCover, Subject};
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;
use std::time::Instant;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  boardcover count input.txt\n  boardcover count --rect 9x999999999999999999 --mod 10000007"
)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    options: CountOptions,
}

impl Args {
    pub fn run(self, console: &Arc<Console>) -> Outcome {
        let counter = self.options.counter(self.input.has_layers(), console)?;
        let mut lines = Lines::new(console, self.options.json);
        let reading = Reading { console, counter: &counter, tiles: &self.options.rules.tiles, takes_tiles: false };
        let problems = self.input.exact_covers(reading)?;
        if self.options.explain {
            return explain::each(Asked::Count, problems, &self.input, reading, self.options.json);
        } else if self.options.long.are_given() {
            return self.count_in_parts(&counter, problems.as_deref(), reading);
        } else if let Some(problems) = &problems {
            for (problem, case) in problems.iter().zip(1..) {
                answer(&counter, case, &[], Subject::ExactCover(problem), &mut lines);
                lines.printer.flush()?;
            }
        } else if let Some(Sides(sides)) = &self.input.rect {
            answer(&counter, 1, sides, Subject::Open(sides), &mut lines);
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

    fn count_in_parts(&self, counter: &Counter, problems: Option<&[ExactCover]>, reading: Reading) -> Outcome {
        let (mut boards, console) = (Vec::new(), reading.console);
        let (subjects, sides) = if let Some(Sides(sides)) = &self.input.rect {
            (vec![Subject::Open(sides)], vec![sides.clone()])
        } else if let Some(problems) = problems {
            (problems.iter().map(Subject::ExactCover).collect(), Vec::new())
        } else {
            self.input.read(reading, &|| (), &mut |read| {
                read.map(|given| boards.push(given))
                    .and_then(|()| counter.budget.check_process(0))
                    .map_err(|error| console.fail(error.into()))
                    .map_or(Break(()), Continue)
            });
            // Every part repeats the layout, and only JSON tells the sides.
            let shown = if self.options.json { &boards[..] } else { &[] };
            (boards.iter().map(Given::subject).collect(), shown.iter().map(|it| sides(it.board())).collect())
        };
        // Parts of a faulty input would not be parts of the job that was meant.
        if console.has_failed() {
            return Ok(());
        }
        self.options.long.run(
            counter,
            &subjects,
            &Layout { json: self.options.json, form: Form::Count(sides) },
            console,
        )
    }
}

fn answer(counter: &Counter, case: u64, sides: &[u64], subject: Subject, lines: &mut Lines) {
    let (start, report) = (Instant::now(), counter.report_on(subject));
    lines.answer(case, sides, &report, start.elapsed());
}
