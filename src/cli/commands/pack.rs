//! `boardcover pack`

use crate::cli::console::Console;
use crate::cli::explain::Asked;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::gallery::{GalleryOptions, Page};
use crate::cli::input::Reading;
use crate::cli::lines::{sides, sides_json, sides_of};
use crate::cli::sheet::Exhibit;
use crate::cli::values;
use crate::{Answer, Board, Counter, Error, Packing};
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
    #[command(flatten)]
    gallery: GalleryOptions,
}

impl Args {
    pub fn run(self, console: &Arc<Console>) -> Outcome {
        let mut counter = self.gallery.counter(console)?.distinct(self.distinct).ways(self.ways);
        if let Some(modulus) = self.modulus {
            counter = counter.modulo(modulus);
        }
        // A case's own tile would silently take the place of the options.
        let boards = &self.gallery.boards;
        let reading = Reading { takes_tiles: !boards.rules.tiles.are_given(), ..boards.reading(&counter, console) };
        if self.gallery.explain {
            return self.gallery.explain(Asked::Pack, None, reading);
        }
        let totals = self.gallery.publish(
            reading,
            |counter, board, case, page| self.answer(counter, board, case, page),
            refuse,
        )?;
        if self.gallery.verify && totals.answered > 0 {
            console.note("each packing given was checked, and a count of those with one more tile is 0");
        }
        Ok(())
    }

    fn answer(&self, counter: &Counter, board: &Board, case: u64, page: &mut Page) -> crate::Result<()> {
        let Packing { tiles, cover, ways, .. } = counter.pack(board)?;
        if cover.is_none() {
            page.note = Some(format!(
                "case {case}: the copies that the tiles must have do not fit; `:0-1` makes a tile optional"
            ));
        }
        let shown = cover.filter(|_| self.show || self.gallery.output.is_some());
        let sides = if page.is_json() { sides_json(&sides(board)) } else { String::new() };
        let [line, key] = ways.map(|ways| [format!(" {ways}"), format!(r#","ways":"{ways}""#)]).unwrap_or_default();
        page.say(
            format_args!("{tiles}{line}"),
            format_args!(
                r#"{{"case":{case}{sides},"most":{tiles}{key}{}"#,
                shown.as_ref().map_or("", |_| r#","tiles":"#)
            ),
        );
        if let Some(cover) = shown {
            page.draw(Exhibit::Cover(cover));
        }
        page.end_object();
        Ok(())
    }
}

fn refuse(answer: &Answer<Page>, error: &Error, page: &mut Page) -> Failure {
    let (sides, cause) = (sides_json(&sides_of(answer)), json!(error.to_string()));
    page.say(format_args!("?"), format_args!(r#"{{"case":{}{sides},"most":null,"error":{cause}"#, answer.case));
    page.end_object();
    error.clone().into()
}
