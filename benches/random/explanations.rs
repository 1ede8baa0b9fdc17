//! Holds the explanation of a random question against asking it.
//!
//! It should take at most a second, and name the method that runs. For jobs over 0.5 s, nine in ten
//! of the times that it gives should be within a factor of 5.

use crate::draw::{Problem, pick, spread};
use boardcover::{Counter, Error, Method, Question, Result, Section, Series, Solution, Subject};
use rand::rngs::ChaCha8Rng;
use std::ops::ControlFlow::Continue;
use std::time::{Duration, Instant};

const MOST_SECONDS: f64 = 1.0;
const LONG_JOB: f64 = 0.5;
const FACTOR: f64 = 5.0;

#[derive(Default)]
pub struct Results {
    questions: usize,
    slowest: f64,
    late: usize,
    undecided: usize,
    misnamed: usize,
    /// Jobs over [`LONG_JOB`], by what was said of their time. One that was cut off may leave that open.
    untold: usize,
    within: usize,
    off: usize,
    open: usize,
}

/// Asks the question, and gives the method that it reports, if it does.
fn ask(counter: &Counter, question: Question) -> Result<Option<Method>> {
    let mut last = None;
    match question {
        Question::Count(subject) => last = Some(counter.report_on(subject)?.method),
        Question::Covers(subject) => _ = counter.covers(&*subject.board()?)?.get(&0u64.into())?,
        Question::Pack(subject) => last = Some(counter.pack(&*subject.board()?)?.method),
        Question::Solve(subject) => match counter.solve(&*subject.board()?)? {
            Solution::Covered { search, .. } => last = Some(Method::Search(search)),
            Solution::Impossible(_) => {}
            Solution::Unknown => return Err(Error::Deadline),
        },
        Question::Series(series, length) => counter.terms(series, length, |_, report| {
            last = Some(report.method);
            Continue(())
        })?,
        Question::Table(sizes) => counter.table(sizes).try_for_each(|report| report.map(drop))?,
        Question::Recurrence(section, step) => _ = counter.recurrence(section.clone(), step)?,
        _ => unreachable!("no other question is drawn"),
    }
    Ok(last)
}

impl Results {
    pub fn add(&mut self, name: &str, problem: &Problem, limit: f64, rng: &mut ChaCha8Rng) {
        let (board, counting, plain) = (Subject::Board(&problem.board), problem.for_counting(), &problem.counter);
        let across = if problem.board.layers().is_some() {
            vec![2, spread(rng, 1, 4) as u64]
        } else {
            vec![spread(rng, 2, 12) as u64]
        };
        let (section, series) = (Section::from(&across[..]), Series::Strip { section: across, step: 2 });
        let size = spread(rng, 3, 14) as u64;
        let sizes = Vec::from_iter((1..=size).flat_map(|height| (1..=size).map(move |width| (height, width))));
        let export = plain.export(&problem.board).ok();
        let questions = [
            ("count", &counting, Question::Count(board)),
            ("count", &counting, Question::Count(board)),
            (
                "count of its export",
                &Counter::new().memory(plain.memory_limit()),
                Question::Count(export.as_ref().map_or(board, Subject::from)),
            ),
            ("show", plain, Question::Covers(board)),
            ("solve", plain, Question::Solve(board)),
            ("pack", plain, Question::Pack(board)),
            ("series", &counting, Question::Series(&series, spread(rng, 5, 200) as u64)),
            ("table", &counting, Question::Table(&sizes)),
            ("recurrence", plain, Question::Recurrence(&section, 2)),
        ];
        let (command, counter, question) = pick(rng, &questions);
        for fault in self.check(counter, question, limit) {
            println!("Problem {name}, {command}, {}: {fault}", problem.describe());
            problem.save(name);
        }
    }

    fn check(&mut self, counter: &Counter, question: Question, limit: f64) -> Vec<String> {
        let (start, mut faults) = (Instant::now(), Vec::new());
        let explanation = counter.explain(question);
        let explaining = start.elapsed().as_secs_f64();
        self.slowest = self.slowest.max(explaining);
        if explaining > MOST_SECONDS {
            self.late += 1;
            faults.push(format!("explaining takes {explaining:.2} s"));
        }
        let Ok(explanation) = explanation else { return faults };
        self.questions += 1;

        let start = Instant::now();
        let outcome = ask(&counter.clone().time_limit(Duration::from_secs_f64(limit)), question);
        let (seconds, is_cut_off) = (start.elapsed().as_secs_f64(), outcome == Err(Error::Deadline));
        match outcome {
            _ if explanation.method == Method::Undecided => self.undecided += 1,
            // A search is a list of stages, any of which may be the last.
            Ok(Some(method @ Method::Search(_))) if explanation.strategy.contains(&method.to_string()) => {}
            Ok(Some(method)) if method != explanation.method => {
                self.misnamed += 1;
                faults.push(format!("it names {}, and {method} ran", explanation.method));
            }
            _ => {}
        }
        match explanation.seconds {
            _ if seconds <= LONG_JOB || (outcome.is_err() && !is_cut_off) => {}
            None => self.untold += 1,
            Some(told) if told * FACTOR < seconds || (told > seconds * FACTOR && !is_cut_off) => {
                self.off += 1;
                faults.push(format!("it says {told:.2} s for {seconds:.2} s or more"));
            }
            Some(_) if is_cut_off => self.open += 1,
            Some(_) => self.within += 1,
        }
        faults
    }

    pub fn print(self) {
        let Self { questions, slowest, late, undecided, misnamed, untold, within, off, open } = self;
        println!(
            "Of {questions} explanations, {late} take over {MOST_SECONDS} s (the slowest {slowest:.2} s), {undecided} name no \
             method, and {misnamed} name another.\nFor jobs over {LONG_JOB} s, {within} times are within {FACTOR}×, {off} are \
             not, {open} are of jobs that were cut off, and {untold} jobs get none."
        );
    }
}
