//! `boardcover merge`

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::layout::Layout;
use crate::cli::lines::Lines;
use crate::cli::source::Source;
use crate::parts::{self, Part, PartError};
use encoding_rs_io::DecodeReaderBytes;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  parallel -j 2 'boardcover --rect 27x27 --threads 1 --memory 2G --part {}/8 > part-{}.json' ::: {1..8}\n  boardcover merge part-*.json"
)]
pub struct Args {
    /// The files that `--part` wrote, or those of a checkpoint
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

fn read(path: &Path, console: &Console) -> Outcome<Part> {
    let file = Source::open(path, console)?;
    let name = file.name.clone();
    let text =
        std::io::read_to_string(DecodeReaderBytes::new(file)).map_err(|error| Failure::reading(&name, error.into()))?;
    Part::from_json(&text).map_err(|error| Failure::usage(format!("{name}: {error}")))
}

impl Args {
    pub fn run(mut self, console: &Console) -> Outcome {
        // The checkpoints of release 0.2.0 may hold empty lock files.
        let is_lock = |path: &Path| {
            path.extension().is_some_and(|it| it == "lock") && path.metadata().is_ok_and(|file| file.len() == 0)
        };
        self.files.retain(|path| !is_lock(path));
        let parts = Vec::from_iter(
            self.files.iter().filter_map(|path| read(path, console).map_err(|failure| console.fail(failure)).ok()),
        );
        if parts.len() < self.files.len() {
            return Ok(());
        }
        let reports = parts::merge(&parts).map_err(|error| match error {
            PartError::Foreign(index) | PartError::Conflicting(index) => {
                Failure::usage(format!("{}: {error}", self.files[index].display()))
            }
            _ => Failure::usage(error.to_string()),
        })?;
        // Parts that a program made with the library may have a layout of its own.
        let layout = serde_json::from_value(parts[0].layout().clone()).unwrap_or_else(|_| Layout::plain());
        layout.write(reports.into_iter(), Lines::new(console, layout.json))
    }
}
