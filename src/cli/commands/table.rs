//! `boardcover table`

use crate::Error;
use crate::cli::console::Console;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::lines::{count_json, sides_json};
use crate::cli::options::CountOptions;
use clap::value_parser;
use serde_json::json;
use std::sync::Arc;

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
        let (counter, step) = (self.options.counter(console)?, self.step);
        let sizes: Vec<_> = match self.size {
            Some(size) => (1..=size).flat_map(|n| (1..=size).map(move |k| (n, step * k))).collect(),
            None => (0..=self.antidiagonals.unwrap_or(0))
                .flat_map(|sum| (0..=sum).map(move |n| (n, step * (sum - n))))
                .collect(),
        };
        if let (Some(size), false) = (self.size, self.options.json) {
            console.print(String::from_iter((1..=size).map(|k| format!("\t{}", step * k))) + "\n")?;
        }
        for (index, (&(height, width), report)) in sizes.iter().zip(counter.table(&sizes)).enumerate() {
            match &report {
                Err(error @ (Error::Cancelled | Error::Unsupported(_))) if index == 0 || *error == Error::Cancelled => {
                    return Err(error.clone().into());
                }
                Err(error) => console.fail(Failure::from(error.clone()).about(format_args!("{height}x{width}"))),
                Ok(_) => {}
            }
            console.print(match (self.size, report) {
                (_, report) if self.options.json => {
                    let refusal = |error: Error| format!(r#","count":null,"error":{}"#, json!(error.to_string()));
                    format!(
                        "{{\"index\":{index}{}{}}}\n",
                        sides_json(&[height, width]),
                        report.map_or_else(refusal, |it| count_json(&it))
                    )
                }
                (Some(size), report) => {
                    let label = if width == step { height.to_string() } else { String::new() };
                    let text = report.map_or("?".into(), |report| report.to_string());
                    format!("{label}\t{text}{}", if width == step * size { "\n" } else { "" })
                }
                (None, Ok(report)) => format!("{index} {report}\n"),
                // A b-file may have no hole, so it ends here.
                (None, Err(_)) => return Ok(()),
            })?;
        }
        self.options.note_verification(console);
        Ok(())
    }
}
