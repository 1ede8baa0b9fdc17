//! `--part` and `--checkpoint`, for `count`, `series` and `table`.

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::layout::Layout;
use crate::cli::lines::Lines;
use crate::parts::{self, CheckpointError};
use crate::{Counter, Subject};
use std::path::PathBuf;

const MAX_PARTS: usize = 1_000_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Long counts")]
pub struct LongOptions {
    /// Work out only part I of N, and write it as JSON for `merge`
    #[arg(long, value_name = "I/N", value_parser = part, conflicts_with = "verify")]
    part: Option<(usize, usize)>,
    /// Keep finished parts in this folder, so that the same command resumes
    #[arg(long, value_name = "DIR", conflicts_with_all = ["part", "verify"])]
    checkpoint: Option<PathBuf>,
}

fn part(text: &str) -> Result<(usize, usize), String> {
    let numbers =
        text.split_once('/').and_then(|(part, of)| Some((part.trim().parse().ok()?, of.trim().parse().ok()?)));
    let is_sound = |&(part, of): &(usize, usize)| (1..=of).contains(&part) && of <= MAX_PARTS;
    numbers.filter(is_sound).ok_or(format!("expected I/N, like 3/8, with I from 1 to N and N up to {MAX_PARTS}"))
}

impl LongOptions {
    pub fn are_given(&self) -> bool {
        self.part.is_some() || self.checkpoint.is_some()
    }

    pub fn run(&self, counter: &Counter, subjects: &[Subject], layout: &Layout, console: &Console) -> Outcome {
        let split = counter.split(subjects, self.part.map(|(_, of)| of), serde_json::json!(layout))?;
        let Some(folder) = &self.checkpoint else {
            let part = split.run(self.part.map_or(1, |(part, _)| part))?;
            console.print(part.to_json())?;
            return part.refusal().map_or(Ok(()), |cause| Err(Failure::Plain(Status::PastLimit, cause.into())));
        };
        let mut is_start = true;
        let progress = |done: usize| {
            if std::mem::take(&mut is_start) && done > 0 {
                console.note(format_args!("resuming with {done} of {} parts done", split.parts()));
            }
            console.progress.task("parts", done as f64 / split.parts() as f64);
        };
        let parts = split.run_all(folder, progress).map_err(|error| match error {
            CheckpointError::Count(error) => error.into(),
            error => Failure::usage(error.to_string()),
        })?;
        let reports = parts::merge(&parts).map_err(|error| Failure::usage(error.to_string()))?;
        layout.write(reports.into_iter(), Lines::new(console, layout.json))
    }
}
