//! `--explain`, for every command.

use crate::cli::console::Console;
use crate::cli::failure::Outcome;
use crate::cli::input::{Input, Reading};
use crate::cli::lines::{Lines, plural, sides};
use crate::cli::values::Sides;
use crate::{Counter, ExactCover, Explanation, Method, Monitor, Question, Subject};
use bytesize::ByteSize;
use serde_json::json;
use std::fmt::Write;
use std::ops::ControlFlow::Break;
use std::time::Duration;

/// What a command asks about each subject of its input.
#[derive(Clone, Copy)]
pub enum Asked {
    Count,
    Covers,
    Solve,
    Pack,
}

impl Asked {
    fn about(self, subject: Subject) -> Question {
        match self {
            Self::Count => Question::Count(subject),
            Self::Covers => Question::Covers(subject),
            Self::Solve => Question::Solve(subject),
            Self::Pack => Question::Pack(subject),
        }
    }
}

/// Explains a question that has no input.
pub fn one(counter: &Counter, question: Question, json: bool, console: &Console) -> Outcome {
    let mut lines = Lines::new(console, json);
    write(counter, question, 1, &[], &mut lines);
    lines.finish()
}

/// Explains what is `asked` about each of the `problems`, or else about each board of the `input`.
pub fn each(asked: Asked, problems: Option<Vec<ExactCover>>, input: &Input, reading: Reading, json: bool) -> Outcome {
    let (Reading { console, counter, .. }, mut case) = (reading, 0);
    let mut lines = Lines::new(console, json);
    if let Some(problems) = problems {
        for (problem, case) in problems.iter().zip(1..) {
            write(counter, asked.about(problem.into()), case, &[], &mut lines);
            lines.printer.flush()?;
        }
    } else if let Some(Sides(sides)) = &input.rect {
        write(counter, asked.about(Subject::Open(sides)), 1, sides, &mut lines);
    } else {
        input.read(reading, &|| (), &mut |read| {
            case += 1;
            match read {
                Ok(given) => write(counter, asked.about(given.subject()), case, &sides(given.board()), &mut lines),
                Err(error) => lines.refusal(case, &[], &error, ""),
            }
            if console.is_cancelled() { Break(()) } else { lines.printer.deliver() }
        });
    }
    lines.finish()
}

fn write(counter: &Counter, question: Question, case: u64, sides: &[u64], lines: &mut Lines) {
    match counter.explain(question) {
        Err(error) => lines.refusal(case, sides, &error, ""),
        Ok(plan) if lines.json => {
            lines.open_object(case, sides);
            lines.close_object(json!({
                "regions": plan.regions, "method": plan.method.to_string(), "frontier": plan.frontier,
                "estimated_seconds": plan.seconds, "estimated_bytes": plan.bytes, "strategy": plan.strategy,
                "parts": plan.parts, "part_bytes": plan.part_bytes,
            }));
        }
        Ok(plan) => {
            let text = &mut lines.printer.text;
            _ = writeln!(text, "case {case}: {}{}", route(&plan), forecast(&plan));
            plan.strategy.lines().for_each(|line| _ = writeln!(text, "  {line}"));
            if let Question::Count(_) = question {
                _ = writeln!(text, "  {}", parts(&plan));
            }
        }
    }
}

fn route(plan: &Explanation) -> String {
    match (plan.method, plan.frontier) {
        (Method::Undecided, _) => plan.method.to_string(),
        (method, 0) => format!("{}, {method}", plural(plan.regions, "region")),
        (method, frontier) => format!("{}, {method}, widest frontier {frontier} cells", plural(plan.regions, "region")),
    }
}

fn forecast(plan: &Explanation) -> String {
    let time = |seconds: f64| match Duration::try_from_secs_f64(seconds) {
        Ok(time) if seconds < 1e6 => format!("{time:.1?}"),
        _ => format!("{seconds:.0e}s"),
    };
    match (plan.seconds.map(time), plan.bytes.map(size)) {
        (Some(time), Some(memory)) => format!(", about {time} and {memory}"),
        (Some(time), None) => format!(", about {time}; its memory cannot be told"),
        (None, Some(memory)) => format!(", about {memory}; its time cannot be told"),
        (None, None) => "; its time and memory cannot be told".into(),
    }
}

fn parts(plan: &Explanation) -> String {
    match (plan.parts, plan.part_bytes.map(size)) {
        (None, _) => "how many parts are useful cannot be told".into(),
        (Some(1), _) => "it cannot be split into parts".into(),
        (Some(parts), Some(memory)) => format!("up to {parts} parts are useful, and each needs about {memory}"),
        (Some(parts), None) => format!("up to {parts} parts are useful"),
    }
}

fn size(bytes: u64) -> String {
    ByteSize(bytes).display().si().to_string()
}
