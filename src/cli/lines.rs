//! The line that is written for each count: plain, in a b-file, in a table, or as JSON.

use crate::cli::console::{Console, Printer};
use crate::cli::failure::{Failure, Outcome};
use crate::{Board, Error, Method, Report};
use serde_json::{Value, json};
use std::fmt::Write;
use std::time::Duration;

pub fn plural(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The keys of a board's sides.
pub fn sides_json(sides: &[u64]) -> String {
    let keys = ["layers", "height", "width"].into_iter().skip(3usize.saturating_sub(sides.len()));
    String::from_iter(keys.zip(sides).map(|(key, side)| format!(r#","{key}":{side}"#)))
}

/// The keys of a count.
pub fn count_json(report: &Report) -> String {
    let counts = report.counts.as_ref().map(|counts| json!(Vec::from_iter(counts.iter().map(ToString::to_string))));
    format!(r#","count":"{}"{}"#, report.count, counts.map_or(String::new(), |counts| format!(r#","counts":{counts}"#)))
}

pub fn sides(board: &Board) -> Vec<u64> {
    board.sides().into_iter().map(|side| side as u64).collect()
}

/// The sides of the board of an answer.
pub fn sides_of<T>(answer: &crate::Answer<T>) -> smallvec::SmallVec<[u64; 3]> {
    let rows = answer.height / answer.layers.unwrap_or(1);
    answer.layers.into_iter().chain([rows, answer.width]).map(|side| side as u64).collect()
}

/// Writes one line for each board.
pub struct Lines<'a> {
    pub printer: Printer<'a>,
    pub console: &'a Console,
    pub json: bool,
    checked_by_reference: usize,
    has_noted_area: bool,
}

impl<'a> Lines<'a> {
    pub fn new(console: &'a Console, json: bool) -> Self {
        Self { printer: Printer::new(console), console, json, checked_by_reference: 0, has_noted_area: false }
    }

    pub fn answer(&mut self, case: u64, sides: &[u64], report: &Result<Report, Error>, time: Duration) {
        let report = match report {
            Ok(report) => report,
            Err(error) => return self.refusal(case, sides, error, "; `solve` may still find a cover"),
        };
        if self.json {
            let (count, method, seconds) = (count_json(report), report.method, time.as_secs_f64());
            self.open_object(case, sides);
            _ = write!(self.printer.text, r#"{count},"method":"{method}","seconds":{seconds:.6}"#);
            if !report.abandoned.is_empty() {
                let methods = Vec::from_iter(report.abandoned.iter().map(Method::to_string));
                _ = write!(self.printer.text, r#","abandoned":{}"#, json!(methods));
            }
            self.close_object(
                report.confirmed_by.map_or(Value::Null, |route| json!({ "verified_by": route.to_string() })),
            );
        } else {
            _ = writeln!(self.printer.text, "{report}");
        }
        if let Some(proof) = report.proof.as_ref().filter(|proof| proof.rests_on_limits() && !self.has_noted_area) {
            self.console.note(format_args!("case {case}: {proof}"));
            self.has_noted_area = true;
        }
        match report.confirmed_by {
            Some(route) if route.method == Method::Backtracking => self.checked_by_reference += 1,
            Some(route) => self.console.note(format_args!("case {case}: verified by {route}")),
            None => {}
        }
    }

    /// Writes `?` or its JSON, and reports the error, with `advice` if memory is short.
    pub fn refusal(&mut self, case: u64, sides: &[u64], error: &Error, advice: &str) {
        if self.json {
            self.open_object(case, sides);
            self.close_object(json!({ "count": null, "error": error.to_string() }));
        } else {
            self.printer.text += "?\n";
        }
        self.console.fail(Failure::advised(error.clone(), advice).about(format_args!("case {case}")));
    }

    pub fn open_object(&mut self, case: u64, sides: &[u64]) {
        _ = write!(self.printer.text, r#"{{"case":{case}{}"#, sides_json(sides));
    }

    pub fn close_object(&mut self, more: Value) {
        for (key, value) in more.as_object().into_iter().flatten() {
            _ = write!(self.printer.text, r#","{key}":{value}"#);
        }
        self.printer.text += "}\n";
    }

    pub fn finish(mut self) -> Outcome {
        if self.checked_by_reference > 0 {
            self.console.note(format_args!(
                "verified {} by the reference backtracker",
                plural(self.checked_by_reference, "board")
            ));
        }
        if self.printer.text.is_empty() { Ok(()) } else { self.printer.flush() }
    }
}
