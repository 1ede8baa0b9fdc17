//! `boardcover table`

use crate::cli::console::Console;
use crate::cli::explain;
use crate::cli::failure::Outcome;
use crate::cli::layout::{Form, Layout};
use crate::cli::lines::Lines;
use crate::cli::options::CountOptions;
use crate::{Question, Subject};
use clap::value_parser;
use std::sync::Arc;

/// The bytes for each board while the table is laid out.
const BOARD_BYTES: u64 = 40;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  boardcover table --size 12\n  boardcover table --antidiagonals 30 --step 3")]
pub struct Args {
    /// Write a labelled, tab-separated grid of the boards n x (STEP*k), for n and k from 1 to N
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1000), required_unless_present = "antidiagonals")]
    size: Option<u64>,
    /// Write the lines "index count" for the boards n x (STEP*k) with n + k from 0 to N, n rising
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=1000), conflicts_with = "size")]
    antidiagonals: Option<u64>,
    /// The columns that each k stands for
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u64).range(1..=1_000_000))]
    step: u64,
    #[command(flatten)]
    options: CountOptions,
}

impl Args {
    pub fn run(self, console: &Arc<Console>) -> Outcome {
        let (counter, step) = (self.options.counter(false, console)?, self.step);
        let antidiagonals = Form::Antidiagonals { last: self.antidiagonals.unwrap_or(0), step };
        let layout =
            Layout { json: self.options.json, form: self.size.map_or(antidiagonals, |size| Form::Grid { size, step }) };
        let boards = layout.form.rectangles().count();
        counter.budget.check_room(BOARD_BYTES * boards as u64)?;
        let mut sizes = Vec::with_capacity(boards);
        sizes.extend(layout.form.rectangles());
        if self.options.explain {
            return explain::one(&counter, Question::Table(&sizes), layout.json, console);
        } else if self.options.long.are_given() {
            let sides = Vec::from_iter(sizes.into_iter().map(|(height, width)| [height, width]));
            return self.options.long.run(
                &counter,
                &Vec::from_iter(sides.iter().map(|sides| Subject::Open(sides))),
                &layout,
                console,
            );
        }
        layout.write(counter.table(&sizes), Lines::new(console, layout.json))?;
        self.options.note_verification(console);
        Ok(())
    }
}
