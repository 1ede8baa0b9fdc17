//! `boardcover series`

use crate::cli::console::Console;
use crate::cli::explain;
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::layout::{Form, Layout};
use crate::cli::options::CountOptions;
use crate::cli::values::{self, Sides};
use crate::{Count, Counter, Figure, Question, Recurrence, Series, Subject};
use serde_json::json;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

const MAX_SPLIT_LENGTH: u64 = 100_000;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  boardcover series --width 6 --length 30\n  boardcover series --width 7 --step 3 --recurrence"
)]
pub struct Args {
    /// The columns of the strip, or HEIGHTxWIDTH for a box of cubes
    #[arg(long, value_name = "N", value_parser = values::section, required_unless_present = "shape")]
    width: Option<Sides>,
    /// Run over the sizes of a named board instead
    #[arg(long, value_name = "NAME", value_enum, ignore_case = true, conflicts_with_all = ["width", "step", "recurrence"])]
    shape: Option<Figure>,
    /// Write the lines "n count" for n from 0 to N
    #[arg(long, value_name = "N", required_unless_present = "recurrence", conflicts_with = "recurrence")]
    length: Option<u64>,
    /// The board for n has STEP times n rows, or layers
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    step: u64,
    /// Write the shortest linear recurrence, proved, and the generating function
    #[arg(long, conflicts_with_all = ["part", "checkpoint"])]
    recurrence: bool,
    #[command(flatten)]
    options: CountOptions,
}

impl Args {
    pub fn run(self, console: &Arc<Console>) -> Outcome {
        let section = self.width.as_ref().map_or(&[][..], |sides| &sides.0);
        let counter = self.options.counter(section.len() == 2 || self.shape == Some(Figure::Cube), console)?;
        let series = self.shape.map_or(Series::Strip { section: section.into(), step: self.step }, Series::Figure);
        let layout =
            Layout { json: self.options.json, form: Form::Series { section: section.into(), step: self.step } };
        if self.options.explain {
            let section = section.into();
            let question = self
                .length
                .map_or(Question::Recurrence(&section, self.step), |length| Question::Series(&series, length));
            return explain::one(&counter, question, layout.json, console);
        }
        match self.length {
            Some(length) if self.options.long.are_given() => {
                self.count_in_parts(&counter, length, section, &layout, console)?
            }
            Some(length) => {
                let mut printed = Ok(());
                let counted = counter.terms(&series, length, |n, report| {
                    printed = console.print(layout.term(n, &report));
                    if printed.is_ok() { Continue(()) } else { Break(()) }
                });
                printed.and(counted.map_err(Into::into))?;
            }
            None => console.print(self.formula(&counter.recurrence(section, self.step)?))?,
        }
        self.options.note_verification(console);
        Ok(())
    }

    fn count_in_parts(
        &self,
        counter: &Counter,
        length: u64,
        section: &[u64],
        layout: &Layout,
        console: &Console,
    ) -> Outcome {
        if length > MAX_SPLIT_LENGTH {
            return Err(Failure::Plain(
                Status::PastLimit,
                format!("a series in parts may have a length of {MAX_SPLIT_LENGTH}"),
            ));
        }
        let Some(figure) = self.shape else {
            let sides = Vec::from_iter((0..=length).map(|n| [&[n.saturating_mul(self.step)], section].concat()));
            return self.options.long.run(
                counter,
                &Vec::from_iter(sides.iter().map(|sides| Subject::Open(sides))),
                layout,
                console,
            );
        };
        let grid = counter.tile_set().grid();
        // If the largest can be built, all can.
        figure.board(grid, length)?;
        let subjects = Vec::from_iter((0..=length).map(|n| Subject::Figure(figure, grid, n)));
        self.options.long.run(counter, &subjects, layout, console)
    }

    fn formula(&self, recurrence: &Recurrence) -> String {
        let (order, from, function) = (recurrence.order(), recurrence.holds_from(), recurrence.generating_function());
        let terms: Vec<_> = recurrence.initial_terms().iter().map(Count::to_string).collect();
        if self.options.json {
            let object = json!({
                "order": order, "coefficients": recurrence.coefficients(), "from": from,
                "initial_terms": terms, "generating_function": function, "order_bound": recurrence.order_bound(),
            });
            return format!("{object}\n");
        }
        let (terms, bound) = (terms.join(", "), recurrence.order_bound());
        format!(
            "order: {order}\nrecurrence: {recurrence}\nholds from: n = {from}\ninitial terms: {terms}\n\
             generating function: {function}\nproof: the order is at most {bound}, and that many terms in a row agree\n"
        )
    }
}
