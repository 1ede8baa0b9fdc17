//! `boardcover solve`

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::gallery::{Exhibit, Gallery, OutputOptions};
use crate::cli::options::BoardOptions;
use crate::cli::values;
use crate::{Answer, Board, ExactCover, Proof, Selection, Solution, SolveOptions, Uniqueness};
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
    /// Confirm by another route that a board has no cover; a cover is always checked
    #[arg(long)]
    verify: bool,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    boards: BoardOptions,
}

impl Args {
    pub fn run(self, console: &Arc<Console>) -> Outcome {
        let counter = self.boards.counter(console)?.distinct(self.distinct).verify(self.verify);
        let options = SolveOptions { unique: self.unique, seed: self.seed, time_limit: self.time_limit };
        let reading = self.boards.reading(&counter, console);
        let mut gallery = Gallery::new(&self.output, &counter, console);
        if let Some(problems) = self.boards.input.exact_covers(reading)? {
            if self.output.output.is_some() || self.verify {
                return Err(Failure::usage(
                    "a DLX file has no picture, and `count --verify` confirms that it has no solution",
                ));
            }
            for (problem, case) in problems.iter().zip(1..) {
                self.write_selection(case, problem, &counter.select(problem, options)?, &mut gallery, console);
                gallery.printer.flush()?;
            }
            return Ok(());
        }
        counter.solve_batch(
            options,
            |feed| self.boards.input.feed(reading, feed),
            |answers| {
                for answer in answers {
                    if let Err(failure) = write(answer, &mut gallery, console) {
                        console.fail(failure.about(format_args!("case {}", answer.case)));
                    }
                }
                gallery.printer.deliver()
            },
        );
        gallery.finish()
    }

    fn write_selection(
        &self,
        case: u64,
        problem: &ExactCover,
        selection: &Selection,
        gallery: &mut Gallery,
        console: &Console,
    ) {
        let lists =
            |options: &[usize]| Vec::from_iter(options.iter().map(|&option| Vec::from_iter(problem.option(option))));
        let lines =
            |options: &[usize]| String::from_iter(lists(options).iter().map(|items| format!("\n{}", items.join(" "))));
        let (text, object) = match selection {
            Selection::Covered { options, second } => {
                let mut object = json!({ "case": case, "status": "covered", "options": lists(options) });
                let mut text = format!(
                    "case {case}, {}{}",
                    if self.unique && second.is_none() { "the only cover" } else { "a cover" },
                    lines(options)
                );
                if self.unique {
                    object["unique"] = second.is_none().into();
                }
                if let Some(second) = second {
                    object["second"] = json!(lists(second));
                    text += &format!("\ncase {case}, a second cover{}", lines(second));
                }
                (text, object)
            }
            Selection::Impossible => {
                console.set_status(Status::Different);
                let reason = Proof::Search.to_string();
                (
                    format!("case {case} has no cover: {reason}"),
                    json!({ "case": case, "status": "impossible", "reason": reason }),
                )
            }
            Selection::Unknown => {
                console.set_status(Status::PastLimit);
                (
                    format!("case {case}: unknown"),
                    json!({ "case": case, "status": "unknown", "reason": "the time limit passed" }),
                )
            }
        };
        gallery.say(format_args!("{text}"), format_args!("{object}\n"));
    }
}

fn write(Answer { case, report, .. }: &Answer<(Board, Solution)>, gallery: &mut Gallery, console: &Console) -> Outcome {
    let unknown = |gallery: &mut Gallery, cause: &str| {
        gallery.say(
            format_args!("case {case}: unknown"),
            format_args!("{{\"case\":{case},\"status\":\"unknown\",\"reason\":{}}}\n", json!(cause)),
        );
    };
    let (board, solution) =
        report.as_ref().inspect_err(|error| unknown(gallery, &error.to_string())).map_err(Clone::clone)?;
    let late = || Failure::Plain(Status::PastLimit, "the time limit passed".into());
    match solution {
        Solution::Unknown => {
            unknown(gallery, "the time limit passed");
            Err(late())
        }
        Solution::Impossible(proof) => {
            console.set_status(Status::Different);
            let object =
                format_args!("{{\"case\":{case},\"status\":\"impossible\",\"reason\":{}}}\n", json!(proof.to_string()));
            gallery.say(format_args!("case {case} has no cover: {proof}"), object);
            if let Proof::Colouring(colouring) = proof {
                gallery.draw(board, Exhibit::Colouring(colouring.clone()))
            } else {
                Ok(())
            }
        }
        Solution::Covered { cover, search, uniqueness } => {
            let (words, unique) = match uniqueness {
                None => ("a cover", ""),
                Some(Uniqueness::Unique) => ("the only cover", r#""unique":true,"#),
                Some(Uniqueness::Second(_)) => ("a cover", r#""unique":false,"#),
                Some(Uniqueness::Unknown) => ("a cover, which may not be the only one", r#""unique":null,"#),
            };
            gallery.say(
                format_args!("case {case}, {words}"),
                format_args!(r#"{{"case":{case},"status":"covered","method":"{search}",{unique}"tiles":"#),
            );
            let mut drawn = gallery.draw(board, Exhibit::Cover(cover.clone()));
            if let Some(Uniqueness::Second(second)) = uniqueness {
                gallery.say(format_args!("case {case}, a second cover"), format_args!(r#","second":"#));
                drawn = drawn.and(gallery.draw(board, Exhibit::Cover(second.clone())));
            }
            gallery.end_object();
            if let Some(Uniqueness::Unknown) = uniqueness { Err(late()) } else { drawn }
        }
    }
}
