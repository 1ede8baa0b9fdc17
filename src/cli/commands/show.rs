//! `boardcover show`

use crate::cli::console::{Console, Printer};
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::gallery::{Exhibit, OutputOptions, Sheet, TilesJson};
use crate::cli::options::{self, BoardOptions};
use crate::{Board, Count, Counter, Cover, Covers, Monitor, render};
use std::fmt::Write as _;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  boardcover show --rect 6x6\n  boardcover show input.txt --case 3 --random 6 --seed 1 --output covers.svg"
)]
pub struct Args {
    /// Take only board N of the file, from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    case: Option<u64>,
    /// Draw every cover
    #[arg(long)]
    all: bool,
    /// Draw the first N covers
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Draw the cover at this index, from 0
    #[arg(long, value_name = "I", conflicts_with_all = ["all", "limit", "random"])]
    index: Option<Count>,
    /// Draw N covers, each exactly uniform at random
    #[arg(long, value_name = "N", conflicts_with_all = ["all", "limit"])]
    random: Option<usize>,
    /// The seed for --random [default: a fresh one]
    #[arg(long, value_name = "S", requires = "random")]
    seed: Option<u64>,
    /// Confirm the number of covers by another route
    #[arg(long)]
    verify: bool,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    boards: BoardOptions,
}

impl Args {
    pub fn run(self, console: &Arc<Console>) -> Outcome {
        let counter = self.boards.counter(console)?.verify(self.verify);
        let (seed, mut sheet) = (self.random.map_or(0, |_| options::seed(self.seed, console)), Sheet::new(&counter));
        let (mut case, mut shown, mut coverless) = (0, 0, 0);
        let reading = self.boards.reading(&counter, console);
        self.boards.input.read(reading, &|| (), &mut |read| {
            case += 1;
            if self.case.is_none_or(|wanted| wanted == case) {
                shown += 1;
                match read
                    .map_err(Failure::from)
                    .and_then(|it| self.show(case, it.board(), seed, &it.counter(&counter), console, &mut sheet))
                {
                    Ok(has_cover) => coverless += usize::from(!has_cover),
                    Err(failure) => console.fail(failure.about(format_args!("case {case}"))),
                }
            }
            if self.case == Some(case) || console.is_cancelled() { Break(()) } else { Continue(()) }
        });
        if let Some(wanted) = self.case.filter(|&wanted| wanted > case) {
            return Err(Failure::usage(format!("there is no case {wanted}: the input has {case}")));
        } else if shown > 0 && coverless == shown {
            console.set_status(Status::Different);
        }
        sheet.write(&self.output)
    }

    /// Tells whether the board has a cover.
    fn show(
        &self,
        case: u64,
        board: &Board,
        seed: u64,
        counter: &Counter,
        console: &Console,
        sheet: &mut Sheet,
    ) -> Outcome<bool> {
        let advice = "; `show` counts all covers first, and `solve` finds one without that";
        let covers = counter.covers(board).map_err(|error| Failure::advised(error, advice))?;
        if covers.count().is_zero() {
            console.note(format_args!("case {case} has no cover"));
            return Ok(false);
        }
        let listed = self.limit.unwrap_or(if self.all { usize::MAX } else { 1 });
        let amount = self.random.unwrap_or(covers.count().to_u64().map_or(listed, |count| listed.min(count as usize)));
        let chosen: Box<dyn Iterator<Item = crate::Result<Cover>>> = match (&self.index, self.random) {
            (Some(index), _) => {
                let past_the_end = || {
                    Failure::usage(format!("there is no cover {index}: there are {}, indexed from 0", covers.count()))
                };
                Box::new(std::iter::once(Ok(covers.get(index)?.ok_or_else(past_the_end)?)))
            }
            (None, Some(_)) => Box::new(covers.sample(amount, seed)),
            (None, None) => Box::new(covers.iter().take(amount)),
        };
        if self.output.output.is_some() {
            sheet.add(board, amount, chosen.map(|cover| cover.map(Exhibit::Cover)))?;
        } else {
            let mut printer = Printer::new(console);
            let printed = self.print(case, board, &covers, chosen, console.has_colour(), &mut printer);
            printer.flush().and(printed)?;
        }
        Ok(true)
    }

    fn print(
        &self,
        case: u64,
        board: &Board,
        covers: &Covers,
        chosen: impl Iterator<Item = crate::Result<Cover>>,
        colour: bool,
        printer: &mut Printer,
    ) -> Outcome {
        let (count, mut tiles) = (covers.count().to_string(), None);
        for cover in chosen {
            let (cover, text) = (cover?, &mut printer.text);
            if self.output.json {
                _ = write!(text, r#"{{"case":{case},"index":"{}","tiles":"#, cover.index());
                tiles.get_or_insert_with(|| TilesJson::new(board, &cover, covers.pieces().len())).write(&cover, text);
                text.push_str("}\n");
            } else {
                _ = write!(
                    text,
                    "case {case}, cover {} of {count}\n{}",
                    cover.index(),
                    render::text(board, &cover, colour)
                );
            }
            printer.spill()?;
        }
        Ok(())
    }
}
