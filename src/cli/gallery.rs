//! What `show`, `solve` and `pack` share. Each board's answer is made into a page on the thread that
//! found it, and the pages go out in order.

use crate::cli::console::{Console, Printer};
use crate::cli::cover_json::TilesJson;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::input::Reading;
use crate::cli::options::BoardOptions;
use crate::cli::sheet::{Exhibit, Sheet};
use crate::cli::{explain, values};
use crate::{Answer, Board, Counter, Error, ExactCover, render};
use std::fmt::{Arguments, Write};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct GalleryOptions {
    /// Confirm each answer by another route; a cover that a search finds is always checked
    #[arg(long)]
    pub verify: bool,
    /// Say within a second which route would answer
    #[arg(long, conflicts_with_all = ["verify", "output"])]
    pub explain: bool,
    /// Write the pictures to this file as one SVG sheet
    #[arg(long, value_name = "NAME.svg", conflicts_with = "json", value_parser = values::svg_path)]
    pub output: Option<PathBuf>,
    /// Write one JSON object per line
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub boards: BoardOptions,
}

/// How many boards got an answer, and how many of those have no cover.
#[derive(Default)]
pub struct Totals {
    pub boards: u64,
    pub answered: u64,
    pub coverless: u64,
}

impl GalleryOptions {
    pub fn counter(&self, console: &Arc<Console>) -> Outcome<Counter> {
        Ok(self.boards.counter(console)?.verify(self.verify))
    }

    pub fn explain(&self, asked: explain::Asked, problems: Option<Vec<ExactCover>>, reading: Reading) -> Outcome {
        explain::each(asked, problems, &self.boards.input, reading, self.json)
    }

    pub fn blank_page(&self, console: &Console) -> Page {
        let form = match (self.json, &self.output) {
            (true, _) => Form::Json,
            (false, Some(_)) => Form::Sheet,
            (false, None) => Form::Terminal { has_colour: console.has_colour() },
        };
        Page { form, text: String::new(), exhibits: Vec::new(), is_coverless: false, note: None, error: None }
    }

    /// Has `answer` fill a page for each board and its number. Where that fails, `refuse` does, and words the failure.
    pub fn publish(
        &self,
        reading: Reading,
        answer: impl Fn(&Counter, &Board, u64, &mut Page) -> crate::Result<()> + Sync,
        refuse: impl Fn(&Answer<Page>, &Error, &mut Page) -> Failure + Sync,
    ) -> Outcome<Totals> {
        let Reading { console, counter, .. } = reading;
        let blank = self.blank_page(console);
        let mut gallery =
            Gallery { printer: Printer::new(console), sheet: Sheet::new(counter), totals: Totals::default() };
        let question = |counter: &Counter, board: &Board, case| {
            let mut page = blank.clone();
            answer(counter, board, case, &mut page).map(|()| page)
        };
        let sink = |answers: &[Answer<Page>]| {
            for answer in answers {
                gallery.totals.boards += 1;
                let outcome = match &answer.report {
                    Ok(page) => gallery.add(page),
                    Err(error) => {
                        let mut page = blank.clone();
                        let failure = refuse(answer, error, &mut page);
                        gallery.printer.text += &page.text;
                        Err(failure)
                    }
                };
                if let Err(failure) = outcome {
                    gallery.printer.tell_notes();
                    console.fail(failure.about(format_args!("case {}", answer.case)));
                }
            }
            gallery.printer.deliver()
        };
        counter.each(question, |feed| self.boards.input.feed(reading, feed), sink);
        gallery.sheet.write(self.output.as_deref()).map(|()| gallery.totals)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Terminal { has_colour: bool },
    Json,
    Sheet,
}

/// All that is said of one board.
#[derive(Clone)]
pub struct Page {
    form: Form,
    pub text: String,
    exhibits: Vec<Exhibit>,
    pub is_coverless: bool,
    pub note: Option<String>,
    /// Why the answer is not whole.
    pub error: Option<Error>,
}

impl Page {
    pub fn is_json(&self) -> bool {
        self.form == Form::Json
    }

    /// Writes a `line`, or else some `json`.
    pub fn say(&mut self, line: Arguments, json: Arguments) {
        _ = if self.is_json() { self.text.write_fmt(json) } else { writeln!(self.text, "{line}") };
    }

    pub fn end_object(&mut self) {
        self.text += if self.is_json() { "}\n" } else { "" };
    }

    pub fn draw(&mut self, exhibit: Exhibit) {
        /// The likely bytes of a cell in JSON.
        const CELL_BYTES: usize = 20;
        match (self.form, &exhibit) {
            (Form::Sheet, _) => self.exhibits.push(exhibit),
            (Form::Json, Exhibit::Cover(cover)) => {
                self.text.reserve(CELL_BYTES * cover.board().area());
                TilesJson::default().write(cover, &mut self.text);
            }
            (Form::Json, Exhibit::Colouring(..)) => {}
            (Form::Terminal { has_colour }, Exhibit::Cover(cover)) => {
                self.text += &render::text(cover.board(), cover, has_colour);
            }
            (Form::Terminal { has_colour }, Exhibit::Colouring(board, grid, colouring)) => {
                self.text += &render::colouring(board, *grid, colouring, has_colour);
            }
        }
    }
}

struct Gallery<'a> {
    printer: Printer<'a>,
    sheet: Sheet<'a>,
    totals: Totals,
}

impl Gallery<'_> {
    fn add(&mut self, page: &Page) -> Outcome {
        self.totals.answered += 1;
        self.totals.coverless += u64::from(page.is_coverless);
        self.printer.text += &page.text;
        if let Some(note) = &page.note {
            self.printer.note(note);
        }
        for exhibit in &page.exhibits {
            self.sheet.add(exhibit.board(), 1, [Ok(exhibit.clone())].into_iter())?;
        }
        page.error.clone().map_or(Ok(()), |error| Err(error.into()))
    }
}
