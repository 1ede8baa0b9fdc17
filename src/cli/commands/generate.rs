//! `boardcover generate`

use crate::cli::console::{Console, Printer};
use crate::cli::failure::Outcome;
use crate::cli::trial_input::TrialInput;
use crate::cli::{options, values};
use crate::judge;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  boardcover generate --cases 30 --seed 1 > input.txt")]
pub struct Args {
    /// How many boards to write
    #[arg(long, value_name = "N", default_value_t = judge::MAX_CASES, value_parser = values::between(1, u32::MAX.into()))]
    cases: usize,
    /// The same seed gives the same boards everywhere [default: a fresh one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    input: TrialInput,
}

impl Args {
    pub fn run(self, console: &Console) -> Outcome {
        let (tiles, mut printer) = (self.input.tiles(console)?, Printer::new(console));
        printer.text = format!("{}\n", self.cases);
        for case in self.input.cases(self.input.limits(), &tiles, options::seed(self.seed, console)).take(self.cases) {
            printer.text += &judge::case_with_tile(&case);
            printer.spill()?;
        }
        printer.flush()
    }
}
