//! `boardcover stress`

use crate::cli::child::{self, Ending, Trial};
use crate::cli::console::Console;
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::lines::plural;
use crate::cli::options::{self, ResourceOptions};
use crate::cli::trial_input::{Judge, TrialInput};
use crate::cli::values;
use crate::judge::{self, Limits};
use crate::{Board, Case, Counter, Monitor, render};
use std::ffi::OsString;
use std::num::NonZeroU64;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The first rounds allow only this many free cells, since small failures are quick to shrink.
const FIRST_AREAS: [usize; 6] = [6, 6, 9, 12, 12, 24];
/// Shrinking stops after this long, or after this many timeouts if that is longer. An input that is
/// merely slow gets only the timeouts.
const SHRINK_TIME: Duration = Duration::from_secs(30);
const SHRINK_TIMEOUTS: u32 = 10;
/// How much of the program's output is quoted.
const QUOTED: usize = 400;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  boardcover stress -- ./solution > failing.txt\n  boardcover stress --seed 1 --timeout 5 -- python3 solution.py"
)]
pub struct Args {
    /// The seed of the first round [default: a fresh one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = values::between(1, u32::MAX.into()))]
    rounds: usize,
    /// The time allowed for each input
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = values::seconds)]
    timeout: Duration,
    /// The boards in each input
    #[arg(long, value_name = "N", default_value_t = judge::MAX_CASES, value_parser = values::between(1, 10_000))]
    cases: usize,
    /// The solution and its arguments, run without a shell
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
    /// Expect the counts modulo M
    #[arg(long = "mod", value_name = "M", value_parser = values::modulus)]
    modulus: Option<NonZeroU64>,
    #[command(flatten)]
    input: TrialInput,
    #[command(flatten)]
    resources: ResourceOptions,
}

/// A run that went wrong.
struct Fault {
    cases: Vec<Case>,
    expected: Vec<String>,
    trial: Trial,
}

impl Fault {
    fn is_slow(&self) -> bool {
        self.trial.ending == Ending::TimedOut
    }

    /// The cases that were answered wrongly, if the program gave one answer for each.
    fn wrong_cases(&self) -> Vec<usize> {
        let received = Vec::from_iter(self.trial.output.split_whitespace());
        let is_whole =
            received.len() == self.expected.len() && matches!(self.trial.ending, Ending::Exited(it) if it.success());
        (0..self.expected.len()).filter(|&case| is_whole && received[case] != self.expected[case]).collect()
    }
}

/// One run of the command.
struct Stress<'a> {
    args: &'a Args,
    counter: Counter,
    /// The same with no modulus, for pictures.
    exact: Counter,
    console: &'a Console,
}

impl Args {
    pub fn run(self, console: &Arc<Console>) -> Outcome {
        let exact = self.resources.apply(Counter::new().tiles(self.input.tiles(console)?), console);
        if self.modulus.is_some() && self.input.problem == Judge::Boardcover2 {
            return Err(Failure::usage("boardcover2 asks for a number of tiles, so --mod does not apply"));
        }
        let counter = self.modulus.map_or(exact.clone(), |modulus| exact.clone().modulo(modulus));
        let stress = Stress { args: &self, counter, exact, console };
        let Some((round, fault)) = stress.find_fault(options::seed(self.seed, console))? else {
            console.note(format_args!(
                "no difference in {} of {}",
                plural(self.rounds, "round"),
                plural(self.cases, "case")
            ));
            return stress.note_empty_board();
        };
        console.set_status(Status::Different);
        let fault = stress.shrink(fault);
        console.print(judge::input_with_tiles(&fault.cases))?;
        stress.report(round, &fault)
    }
}

impl Stress<'_> {
    /// The first wrong answer or crash, with its round. A timeout only makes the later boards
    /// smaller, and is given if nothing else turns up.
    fn find_fault(&self, seed: u64) -> Outcome<Option<(usize, Fault)>> {
        let (args, mut limits, mut slow) = (self.args, self.args.input.limits(), None);
        for round in 0..args.rounds {
            self.console.progress.task("rounds", round as f64 / args.rounds as f64);
            let cap = FIRST_AREAS.get(round).filter(|_| args.rounds > 2 * FIRST_AREAS.len());
            let free = cap.map_or(limits.free, |&cap| cap.min(limits.free));
            let cases =
                args.input.cases(Limits { free, ..limits }, self.counter.tile_set(), seed.wrapping_add(round as u64));
            match self.attempt(&Vec::from_iter(cases.take(args.cases)))? {
                Some(fault) if fault.is_slow() => {
                    (slow, limits.free) = (Some((round + 1, fault)), free * 3 / 4);
                    if limits.free == 0 {
                        break;
                    }
                    let (round, timeout, free) = (round + 1, args.timeout, plural(limits.free, "free cell"));
                    self.console.note(format_args!(
                        "round {round} passed the --timeout of {timeout:?}; going on with at most {free}"
                    ));
                }
                Some(fault) => return Ok(Some((round + 1, fault))),
                None => {}
            }
        }
        Ok(slow)
    }

    fn attempt(&self, cases: &[Case]) -> Outcome<Option<Fault>> {
        let answer = |case: &Case| match self.args.input.problem {
            Judge::Boardcover => self.counter.count(&case.board).map(|count| count.to_string()),
            Judge::Boardcover2 => self
                .counter
                .for_subject(case)
                .and_then(|it| it.pack(&case.board))
                .map(|packing| packing.tiles.to_string()),
        };
        let (expected, command) = (cases.iter().map(answer).collect::<Result<Vec<_>, _>>()?, &self.args.command);
        let trial = child::run(command, judge::input_with_tiles(cases), self.args.timeout, self.console);
        let trial = trial.map_err(|error| Failure::usage(format!("cannot run {}: {error}", command[0].display())))?;
        if self.console.is_cancelled() {
            return Err(Failure::Stopped);
        }
        let is_right = matches!(trial.ending, Ending::Exited(status) if status.success())
            && trial.output.split_whitespace().eq(&expected);
        Ok((!is_right).then(|| Fault { cases: cases.to_vec(), expected, trial }))
    }

    /// Accepted solutions disagree on a board with no free cell, so it is no fault.
    fn note_empty_board(&self) -> Outcome {
        let blocked = [Board::from_fn(1, 1, |_, _| false)?.into()];
        let fault =
            (self.args.input.problem == Judge::Boardcover).then(|| self.attempt(&blocked)).transpose()?.flatten();
        if fault.is_some_and(|fault| fault.trial.output.trim() == "0") {
            self.console.note("it prints 0 for a board with no free cell, which has 1 cover, the empty one");
        }
        Ok(())
    }

    /// The smallest fault of the same kind. Ctrl-C ends the search, and keeps what it has.
    fn shrink(&self, mut fault: Fault) -> Fault {
        let timeouts = self.args.timeout.saturating_mul(SHRINK_TIMEOUTS);
        let (start, allowed) =
            (Instant::now(), if fault.is_slow() { timeouts.max(SHRINK_TIME / 10) } else { timeouts.max(SHRINK_TIME) });
        let size = |fault: &Fault| {
            fault.cases.iter().map(|it| 1000 * it.board.area() + it.board.height() * it.board.width()).sum::<usize>()
        };
        judge::shrink_cases(fault.cases.clone(), &fault.wrong_cases(), self.counter.tile_set(), |cases| {
            self.console.progress.task("shrinking", start.elapsed().div_duration_f64(allowed));
            let may_go_on = start.elapsed() < allowed && !self.console.is_cancelled();
            let other = may_go_on
                .then(|| self.attempt(cases).ok())
                .flatten()
                .flatten()
                .filter(|it| it.is_slow() == fault.is_slow())?;
            let wrong = other.wrong_cases();
            if size(&other) <= size(&fault) {
                fault = other;
            }
            Some(wrong)
        });
        fault
    }

    fn report(&self, round: usize, Fault { cases, expected, trial }: &Fault) -> Outcome {
        let (console, timeout) = (self.console, self.args.timeout);
        let verdict = match trial.ending {
            Ending::Exited(status) if status.success() => "wrong answer".into(),
            Ending::Exited(status) => format!("crash ({status})"),
            Ending::TimedOut => format!("no wrong answer, but a timeout after {timeout:?}"),
            Ending::Flooded => "endless output".into(),
        };
        let cells = plural(cases.iter().map(|case| case.board.area()).sum(), "free cell");
        console
            .tell(format_args!("{verdict} in round {round}, shrunk to {} with {cells}", plural(cases.len(), "case")));
        if trial.ending == Ending::TimedOut {
            console.tell("it may only be slow, or the machine busy: --timeout gives it longer");
            return Ok(());
        }
        console.tell(format_args!("expected: {}\nreceived: {}", expected.join(" "), quote(&trial.output)));
        if !trial.errors.trim().is_empty() {
            console.tell(format_args!("its standard error: {}", quote(&trial.errors)));
        }
        let mut received = trial.output.split_whitespace();
        let index = expected.iter().position(|count| received.next() != Some(count)).unwrap_or(0);
        let (kind, cover) = match self.args.input.problem {
            Judge::Boardcover => ("a cover", self.exact.covers(&cases[index].board)?.iter().next().transpose()?),
            Judge::Boardcover2 => {
                ("a best packing", self.exact.for_subject(&cases[index])?.pack(&cases[index].board)?.cover)
            }
        };
        if let Some(cover) = cover {
            console.tell(format_args!(
                "{kind} of case {}:\n{}",
                index + 1,
                render::text(&cases[index].board, &cover, true).trim_end()
            ));
        }
        Ok(())
    }
}

/// The start of a program's output on one line, with no control character left in it.
fn quote(output: &str) -> String {
    let words =
        output.split_whitespace().take(QUOTED).collect::<Vec<_>>().join(" ").replace(char::is_control, "\u{fffd}");
    match words.char_indices().nth(QUOTED) {
        Some((end, _)) => format!("{}…", &words[..end]),
        None if words.is_empty() => "nothing".into(),
        None => words,
    }
}
