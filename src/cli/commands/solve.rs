//! `boardcover solve`

use crate::cli::console::Console;
use crate::cli::explain::Asked;
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::gallery::{GalleryOptions, Page};
use crate::cli::sheet::Exhibit;
use crate::cli::values;
use crate::{Answer, Board, Counter, Error, ExactCover, Proof, Selection, Solution, Uniqueness};
use serde_json::json;
use std::sync::Arc;
use std::time::Duration;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  boardcover solve --rect 100x100 --tiles Y5 --output cover.svg\n  boardcover solve puzzle.txt --tiles pentominoes:1 --unique --distinct"
)]
pub struct Args {
    /// Also find a second cover, or prove that there is none
    #[arg(long)]
    unique: bool,
    /// With --unique, take turned and flipped covers as the same
    #[arg(long, requires = "unique")]
    distinct: bool,
    /// Another seed may give another cover
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Give a board up as unknown after this long
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    gallery: GalleryOptions,
}

impl Args {
    pub fn run(self, console: &Arc<Console>) -> Outcome {
        let counter = self.gallery.counter(console)?.unique(self.unique).distinct(self.distinct);
        let counter = counter.seed(self.seed).time_limit(self.time_limit);
        let reading = self.gallery.boards.reading(&counter, console);
        let problems = self.gallery.boards.input.exact_covers(reading)?;
        if self.gallery.explain {
            return self.gallery.explain(Asked::Solve, problems, reading);
        } else if let Some(problems) = problems {
            return self.select_each(&problems, &counter, console);
        }
        if self.gallery.publish(reading, answer, refuse)?.coverless > 0 {
            console.set_status(Status::Different);
        }
        Ok(())
    }

    fn select_each(&self, problems: &[ExactCover], counter: &Counter, console: &Console) -> Outcome {
        if self.gallery.output.is_some() {
            return Err(Failure::usage("a DLX file has no picture"));
        }
        for (problem, case) in problems.iter().zip(1..) {
            let mut page = self.gallery.blank_page(console);
            match counter.select(problem)? {
                Selection::Covered { options, second } => {
                    self.say_options(case, problem, &options, second.as_deref(), &mut page)
                }
                Selection::Impossible => {
                    say_impossible(case, &Proof::Search, &mut page);
                    console.set_status(Status::Different);
                }
                Selection::Unknown => {
                    say_unknown(case, &Error::Deadline, &mut page);
                    console.set_status(Status::PastLimit);
                }
            }
            console.print(page.text)?;
        }
        Ok(())
    }

    fn say_options(
        &self,
        case: u64,
        problem: &ExactCover,
        options: &[usize],
        second: Option<&[usize]>,
        page: &mut Page,
    ) {
        let lists =
            |options: &[usize]| Vec::from_iter(options.iter().map(|&option| Vec::from_iter(problem.option(option))));
        let lines =
            |options: &[usize]| String::from_iter(lists(options).iter().map(|items| format!("\n{}", items.join(" "))));
        let words = if self.unique && second.is_none() { "the only cover" } else { "a cover" };
        let mut text = format!("case {case}, {words}{}", lines(options));
        let mut object = json!({ "case": case, "status": "covered", "options": lists(options) });
        if self.unique {
            object["unique"] = second.is_none().into();
        }
        if let Some(second) = second {
            object["second"] = json!(lists(second));
            text += &format!("\ncase {case}, a second cover{}", lines(second));
        }
        page.say(format_args!("{text}"), format_args!("{object}\n"));
    }
}

fn answer(counter: &Counter, board: &Board, case: u64, page: &mut Page) -> crate::Result<()> {
    match counter.solve(board)? {
        Solution::Unknown => return Err(Error::Deadline),
        Solution::Impossible(proof) => {
            say_impossible(case, &proof, page);
            if let Proof::Colouring(colouring) = proof {
                let grid = counter.tile_set().grid();
                page.draw(Exhibit::Colouring(board.clone().into(), grid, colouring));
            }
        }
        Solution::Covered { cover, search, uniqueness } => {
            let (words, unique) = match uniqueness {
                None => ("a cover", ""),
                Some(Uniqueness::Unique) => ("the only cover", r#""unique":true,"#),
                Some(Uniqueness::Second(_)) => ("a cover", r#""unique":false,"#),
                Some(Uniqueness::Unknown) => ("a cover, which may not be the only one", r#""unique":null,"#),
            };
            page.say(
                format_args!("case {case}, {words}"),
                format_args!(r#"{{"case":{case},"status":"covered","method":"{search}",{unique}"tiles":"#),
            );
            page.draw(Exhibit::Cover(cover));
            match uniqueness {
                Some(Uniqueness::Second(second)) => {
                    page.say(format_args!("case {case}, a second cover"), format_args!(r#","second":"#));
                    page.draw(Exhibit::Cover(second));
                }
                Some(Uniqueness::Unknown) => page.error = Some(Error::Deadline),
                _ => {}
            }
            page.end_object();
        }
    }
    Ok(())
}

fn refuse(answer: &Answer<Page>, error: &Error, page: &mut Page) -> Failure {
    say_unknown(answer.case, error, page);
    error.clone().into()
}

fn say_impossible(case: u64, proof: &Proof, page: &mut Page) {
    let reason = json!(proof.to_string());
    page.say(
        format_args!("case {case} has no cover: {proof}"),
        format_args!(r#"{{"case":{case},"status":"impossible","reason":{reason}"#),
    );
    page.end_object();
    page.is_coverless = true;
}

fn say_unknown(case: u64, cause: &Error, page: &mut Page) {
    let reason = json!(cause.to_string());
    page.say(
        format_args!("case {case}: unknown"),
        format_args!(r#"{{"case":{case},"status":"unknown","reason":{reason}"#),
    );
    page.end_object();
}
