//! How the answers of `count`, `series` and `table` are written. Part files store this, so its form is fixed.

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::lines::{Lines, count_json, sides_json};
use crate::{Error, Report};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::time::Duration;

#[derive(Serialize, Deserialize)]
pub struct Layout {
    pub json: bool,
    pub form: Form,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// The sides of each board.
    Count(Vec<Vec<u64>>),
    /// The section is empty for a named shape.
    Series {
        section: Vec<u64>,
        step: u64,
    },
    Grid {
        size: u64,
        step: u64,
    },
    Antidiagonals {
        last: u64,
        step: u64,
    },
}

impl Form {
    /// The boards of a table, in order.
    pub fn rectangles(&self) -> Box<dyn Iterator<Item = (u64, u64)>> {
        match *self {
            Self::Grid { size, step } => {
                Box::new((1..=size).flat_map(move |n| (1..=size).map(move |k| (n, step.saturating_mul(k)))))
            }
            Self::Antidiagonals { last, step } => {
                Box::new((0..=last).flat_map(move |sum| (0..=sum).map(move |n| (n, step.saturating_mul(sum - n)))))
            }
            Self::Count(_) | Self::Series { .. } => Box::new(std::iter::empty()),
        }
    }
}

impl Layout {
    /// One count on each line.
    pub fn plain() -> Self {
        Self { json: false, form: Form::Count(Vec::new()) }
    }

    pub fn write(&self, reports: impl Iterator<Item = Result<Report, Error>>, mut lines: Lines) -> Outcome {
        let mut rectangles = self.form.rectangles();
        if let (&Form::Grid { size, step }, false) = (&self.form, self.json) {
            lines.printer.text = String::from_iter((1..=size).map(|k| format!("\t{}", step * k))) + "\n";
        }
        for (index, report) in reports.enumerate() {
            match (&self.form, rectangles.next()) {
                (Form::Count(sides), _) => {
                    lines.answer(index as u64 + 1, sides.get(index).map_or(&[], |it| it), &report, Duration::ZERO)
                }
                (Form::Series { .. }, _) => lines.printer.text += &self.term(index as u64, &report?),
                (_, Some(sides)) => lines.printer.text += &self.entry(index, sides, report, lines.console)?,
                (_, None) => break,
            }
            if let Form::Count(_) = self.form { lines.printer.spill() } else { lines.printer.flush() }?;
        }
        lines.finish()
    }

    /// The line of a series for `n`.
    pub fn term(&self, n: u64, report: &Report) -> String {
        match &self.form {
            Form::Series { section, step } if self.json => {
                let sides =
                    if section.is_empty() { Vec::new() } else { [&[n.saturating_mul(*step)], &section[..]].concat() };
                format!("{{\"n\":{n}{}{}}}\n", sides_json(&sides), count_json(report))
            }
            _ => format!("{n} {report}\n"),
        }
    }

    /// The text of one entry of a table.
    fn entry(
        &self,
        index: usize,
        (height, width): (u64, u64),
        report: Result<Report, Error>,
        console: &Console,
    ) -> Outcome<String> {
        if let Err(error) = &report {
            let failure = Failure::from(error.clone()).about(format_args!("{height}x{width}"));
            // A b-file may have no hole, so it ends here.
            if *error == Error::Cancelled || (!self.json && matches!(self.form, Form::Antidiagonals { .. })) {
                return Err(failure);
            }
            console.fail(failure);
        }
        let text = report.as_ref().map_or("?".into(), ToString::to_string);
        Ok(match self.form {
            _ if self.json => {
                let refusal = |error: Error| format!(r#","count":null,"error":{}"#, json!(error.to_string()));
                format!(
                    "{{\"index\":{index}{}{}}}\n",
                    sides_json(&[height, width]),
                    report.map_or_else(refusal, |it| count_json(&it))
                )
            }
            Form::Grid { size, step } => {
                let label = if width == step { height.to_string() } else { String::new() };
                format!("{label}\t{text}{}", if width == step * size { "\n" } else { "" })
            }
            _ => format!("{index} {text}\n"),
        })
    }
}
