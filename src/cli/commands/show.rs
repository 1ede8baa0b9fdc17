//! `boardcover show`

use crate::cli::console::{Console, Printer};
use crate::cli::cover_json::TilesJson;
use crate::cli::explain::Asked;
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::gallery::{GalleryOptions, Page, Totals};
use crate::cli::input::{Given, Reading};
use crate::cli::options;
use crate::cli::sheet::{Exhibit, Sheet};
use crate::{Board, Count, Counter, Cover, Covers, Error, Monitor, render};
use std::fmt::Write as _;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

/// With up to so many covers of each, boards share the threads. More are written as they come.
const FEW_COVERS: usize = 8;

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
    #[command(flatten)]
    gallery: GalleryOptions,
}

/// Which covers of each board are drawn.
#[derive(Clone, Copy)]
enum Pick<'a> {
    First(usize),
    At(&'a Count),
    Random { amount: usize, seed: u64 },
}

impl Pick<'_> {
    /// How many of the `covers` that is.
    fn amount(self, covers: &Covers) -> usize {
        match self {
            Self::First(most) => covers.count().to_u64().map_or(most, |count| most.min(count as usize)),
            Self::At(_) => 1,
            Self::Random { amount, .. } => amount,
        }
    }

    fn of<'c>(self, covers: &'c Covers) -> Box<dyn Iterator<Item = crate::Result<Cover>> + 'c> {
        match self {
            Self::First(most) => Box::new(covers.starting_at(&Count::default(), most.min(64)).take(most)),
            Self::At(index) => Box::new(covers.starting_at(index, 1).take(1)),
            Self::Random { amount, seed } => Box::new(covers.sample(amount, seed)),
        }
    }
}

/// Writes covers of one board.
struct Writer<'a> {
    case: u64,
    count: &'a Count,
    /// `None` for the terminal.
    json: Option<TilesJson>,
    has_colour: bool,
}

impl Writer<'_> {
    fn write(&mut self, cover: &Cover, text: &mut String) {
        let (case, index) = (self.case, cover.index());
        if let Some(json) = &mut self.json {
            _ = write!(text, r#"{{"case":{case},"index":"{index}","tiles":"#);
            json.write(cover, text);
            text.push_str("}\n");
        } else {
            let picture = render::text(cover.board(), cover, self.has_colour);
            _ = write!(text, "case {case}, cover {index} of {}\n{picture}", self.count);
        }
    }
}

impl Args {
    pub fn run(self, console: &Arc<Console>) -> Outcome {
        let counter = self.gallery.counter(console)?;
        let reading = self.gallery.boards.reading(&counter, console);
        if self.gallery.explain {
            return self.gallery.explain(Asked::Covers, None, reading);
        }
        let pick = match (&self.index, self.random) {
            (Some(index), _) => Pick::At(index),
            (None, Some(amount)) => Pick::Random { amount, seed: options::seed(self.seed, console) },
            (None, None) => Pick::First(self.limit.unwrap_or(if self.all { usize::MAX } else { 1 })),
        };
        let are_few = matches!(pick, Pick::First(..=FEW_COVERS) | Pick::Random { amount: ..=FEW_COVERS, .. });
        let totals = match are_few && self.case.is_none() && self.gallery.output.is_none() {
            true => self.show_side_by_side(pick, reading)?,
            false => self.show_in_turn(pick, reading)?,
        };
        if totals.boards > 0 && totals.coverless == totals.boards {
            console.set_status(Status::Different);
        }
        Ok(())
    }

    fn writer<'a>(&self, case: u64, covers: &'a Covers, has_colour: bool) -> Writer<'a> {
        Writer { case, count: covers.count(), json: self.gallery.json.then(TilesJson::default), has_colour }
    }

    fn show_side_by_side(&self, pick: Pick, reading: Reading) -> Outcome<Totals> {
        let has_colour = reading.console.has_colour();
        let answer = |counter: &Counter, board: &Board, case, page: &mut Page| {
            let covers = counter.covers(board)?;
            if covers.count().is_zero() {
                page.is_coverless = true;
                page.note = Some(format!("case {case} has no cover"));
                return Ok(());
            }
            let mut writer = self.writer(case, &covers, has_colour);
            pick.of(&covers).try_for_each(|cover| cover.map(|cover| writer.write(&cover, &mut page.text)))
        };
        self.gallery.publish(reading, answer, |_, error, _| advised(error.clone()))
    }

    fn show_in_turn(&self, pick: Pick, reading: Reading) -> Outcome<Totals> {
        let Reading { console, counter, .. } = reading;
        let (mut case, mut totals, mut sheet) = (0, Totals::default(), Sheet::new(counter));
        self.gallery.boards.input.read(reading, &|| (), &mut |read| {
            case += 1;
            if self.case.is_none_or(|wanted| wanted == case) {
                totals.boards += 1;
                match read.map_err(Failure::from).and_then(|given| self.show(case, &given, pick, reading, &mut sheet)) {
                    Ok(has_cover) => totals.coverless += u64::from(!has_cover),
                    Err(failure) => console.fail(failure.about(format_args!("case {case}"))),
                }
            }
            if self.case == Some(case) || console.is_cancelled() { Break(()) } else { Continue(()) }
        });
        if let Some(wanted) = self.case.filter(|&wanted| wanted > case) {
            return Err(Failure::usage(format!("there is no case {wanted}: the input has {case}")));
        }
        sheet.write(self.gallery.output.as_deref()).map(|()| totals)
    }

    /// Tells whether the board has a cover.
    fn show(&self, case: u64, given: &Given, pick: Pick, reading: Reading, sheet: &mut Sheet) -> Outcome<bool> {
        let Reading { console, counter, .. } = reading;
        let counter = counter.for_subject(given.subject())?;
        let covers = counter.covers(given.board()).map_err(advised)?;
        if covers.count().is_zero() {
            console.note(format_args!("case {case} has no cover"));
            return Ok(false);
        } else if let Pick::At(index) = pick
            && index >= covers.count()
        {
            return Err(Failure::usage(format!(
                "there is no cover {index}: there are {}, indexed from 0",
                covers.count()
            )));
        }
        if self.gallery.output.is_some() {
            sheet.add(given.board(), pick.amount(&covers), pick.of(&covers).map(|cover| cover.map(Exhibit::Cover)))?;
            return Ok(true);
        }
        let (mut printer, mut writer) = (Printer::new(console), self.writer(case, &covers, console.has_colour()));
        let printed = pick.of(&covers).try_for_each(|cover| {
            writer.write(&cover?, &mut printer.text);
            printer.spill()
        });
        printer.flush().and(printed).map(|()| true)
    }
}

fn advised(error: Error) -> Failure {
    Failure::advised(error, "; `show` counts all covers first, and `solve` finds one without that")
}
