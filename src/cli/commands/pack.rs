//! `boardcover pack`

use crate::cli::console::Console;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::gallery::{Exhibit, Gallery, OutputOptions};
use crate::cli::input::Reading;
use crate::cli::lines::{sides_json, sides_of};
use crate::cli::options::BoardOptions;
use crate::cli::values;
use crate::{Answer, Board, Packing};
use serde_json::json;
use std::num::NonZeroU64;
use std::sync::Arc;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  boardcover pack < boardcover2-input.txt\n  boardcover pack --rect 12x12 --tiles V5 --show"
)]
pub struct Args {
    /// Also give the number of packings with that many tiles
    #[arg(long)]
    ways: bool,
    /// Count the ways up to the symmetries that the board and the tiles share
    #[arg(long, requires = "ways")]
    distinct: bool,
    /// Count the ways modulo M
    #[arg(long = "mod", value_name = "M", value_parser = values::modulus, requires = "ways")]
    modulus: Option<NonZeroU64>,
    /// Draw a packing; --output does so too
    #[arg(long)]
    show: bool,
    /// Confirm by a count that no packing has more tiles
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
        let counter = self.modulus.map_or(counter.clone(), |modulus| counter.modulo(modulus));
        // A case's own tile would silently take the place of the options.
        let reading =
            Reading { takes_tiles: !self.boards.rules.tiles.are_given(), ..self.boards.reading(&counter, console) };
        let (mut gallery, mut verified) = (Gallery::new(&self.output, &counter, console), 0);
        counter.pack_batch(
            self.ways,
            |feed| self.boards.input.feed(reading, feed),
            |answers| {
                for answer in answers {
                    verified += usize::from(self.verify && answer.report.is_ok());
                    if let Err(failure) = self.write(answer, &mut gallery, console) {
                        console.fail(failure.about(format_args!("case {}", answer.case)));
                    }
                }
                gallery.printer.deliver()
            },
        );
        if verified > 0 {
            console.note("each packing given was checked, and a count of those with one more tile is 0");
        }
        gallery.finish()
    }

    fn write(&self, answer: &Answer<(Board, Packing)>, gallery: &mut Gallery, console: &Console) -> Outcome {
        let start = if self.output.json {
            format!(r#"{{"case":{}{}"#, answer.case, sides_json(&sides_of(answer)))
        } else {
            String::new()
        };
        let (board, Packing { tiles, cover, ways }) = answer.report.as_ref().map_err(|error| {
            gallery.say(
                format_args!("?"),
                format_args!("{start},\"most\":null,\"error\":{}}}\n", json!(error.to_string())),
            );
            Failure::from(error.clone())
        })?;
        let [line, key] =
            ways.as_ref().map(|ways| [format!(" {ways}"), format!(r#","ways":"{ways}""#)]).unwrap_or_default();
        let shown = cover.as_ref().filter(|_| self.show || self.output.output.is_some());
        gallery.say(
            format_args!("{tiles}{line}"),
            format_args!(r#"{start},"most":{tiles}{key}{}"#, shown.map_or("", |_| r#","tiles":"#)),
        );
        let drawn = shown.map_or(Ok(()), |cover| gallery.draw(board, Exhibit::Cover(cover.clone())));
        gallery.end_object();
        if cover.is_none() {
            console.note(format_args!(
                "case {}: the copies that the tiles must have do not fit; `:0-1` makes a tile optional",
                answer.case
            ));
        }
        drawn
    }
}
