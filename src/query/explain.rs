//! Says how a question would be answered, within a second.
//!
//! The route is chosen as it is for the question itself. A time is given only where it follows from
//! the sizes of the tables, or where a short trial of the route has ended or got far enough to tell.

use super::{Section, Series, Solution, count, covers, pack, series, solve};
use crate::board::Board;
use crate::counter::Counter;
use crate::error::{Error, Result};
use crate::route::{Chooser, Forecast, Method, Outline, PackRoute, Policy, SolveRoute, Subject};
use std::ops::ControlFlow::Continue;
use std::time::{Duration, Instant};

/// When choosing is given up, and when a trial is at the latest. The rest of the second is for stopping.
const CHOOSING: Duration = Duration::from_millis(650);
const WHOLE: Duration = Duration::from_millis(750);
const TRIAL: Duration = Duration::from_millis(300);
/// A cover is checked whatever the clock says, so a board of more cells gets no trial of a search.
const MOST_TRIED_AREA: usize = 2_000_000;

/// What [`Counter::explain`] takes. A board or a [`Subject`] stands for its count.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Question<'a> {
    /// [`Counter::count`].
    Count(Subject<'a>),
    /// [`Counter::covers`], and the first of them.
    Covers(Subject<'a>),
    /// [`Counter::solve`], or for an exact-cover problem [`Counter::select`].
    Solve(Subject<'a>),
    /// [`Counter::pack`].
    Pack(Subject<'a>),
    /// [`Counter::terms`], with the length.
    Series(&'a Series, u64),
    /// [`Counter::table`].
    Table(&'a [(u64, u64)]),
    /// [`Counter::recurrence`], with the step.
    Recurrence(&'a Section, u64),
}

impl<'a> From<Subject<'a>> for Question<'a> {
    fn from(subject: Subject<'a>) -> Self {
        Self::Count(subject)
    }
}

impl<'a> From<&'a Board> for Question<'a> {
    fn from(board: &'a Board) -> Self {
        Self::Count(board.into())
    }
}

/// How a question would be answered. A figure is `None` where it cannot be told.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The regions that leave a choice after pruning.
    pub regions: usize,
    /// The method for the hardest region; [`Method::Undecided`] if choosing it takes too long.
    pub method: Method,
    /// The most cells that are open at once in any table.
    pub frontier: usize,
    /// About the time on the counter's threads.
    pub seconds: Option<f64>,
    /// About the memory of the tables.
    pub bytes: Option<u64>,
    /// The whole route as a tree, with a line for each part of it.
    pub strategy: String,
    /// For a count, the most [parts](crate::parts) that are of use, which is 1 if it cannot be split.
    pub parts: Option<usize>,
    /// About the memory of the largest of them.
    pub part_bytes: Option<u64>,
}

impl Explanation {
    fn of(Outline { method, tree, regions, frontier, forecast: _ }: Outline) -> Self {
        Self { regions, method, frontier, seconds: None, bytes: None, strategy: tree, parts: None, part_bytes: None }
    }
}

impl Counter {
    /// Chooses the route for a question, as asking it would, and describes it. That takes at most about a second.
    ///
    /// ```
    /// use boardcover::{Board, Counter, Method};
    ///
    /// let plan = Counter::new().explain(&Board::open(24, 24)?)?;
    /// assert_eq!((plan.method, plan.frontier), (Method::Packed, 25));
    /// # Ok::<(), boardcover::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of the question, if even its route is past a limit. [`Counter::verify`] does not apply.
    pub fn explain<'q>(&self, question: impl Into<Question<'q>>) -> Result<Explanation> {
        if self.options.verify {
            return Err(Error::inapplicable("verify", "an explanation"));
        }
        let (question, start) = (question.into(), Instant::now());
        let counter = match question {
            Question::Count(subject)
            | Question::Covers(subject)
            | Question::Solve(subject)
            | Question::Pack(subject) => self.for_subject(subject)?.with_own_peak(),
            _ => self.with_own_peak(),
        };
        let explainer = Explainer { counter: counter.until(start + CHOOSING), start };
        let explanation = match question {
            Question::Count(subject) => explainer.count(subject),
            _ => explainer.by_trial(question),
        };
        match explanation {
            Err(Error::Deadline) => Ok(Explanation::of(Outline::of(
                Method::Undecided,
                "choosing a route takes longer than an explanation may",
            ))),
            explanation => explanation,
        }
    }
}

struct Explainer {
    /// Its deadline is that for choosing.
    counter: Counter,
    start: Instant,
}

impl Explainer {
    fn trial_counter(&self) -> Counter {
        self.counter.clone().until((Instant::now() + TRIAL).min(self.start + WHOLE))
    }

    fn count(&self, subject: Subject) -> Result<Explanation> {
        let (options, work) = (&self.counter.options, self.counter.work());
        count::check(options)?;
        let choice = Chooser::new(options, &work).count(subject)?;
        let (choosing, outline) = (self.start.elapsed().as_secs_f64(), choice.route.outline(options.modulus));
        let (forecast, mut explanation) = (outline.forecast, Explanation::of(outline));
        let mut running = None;
        if let Forecast::Known { nanoseconds, bytes } = forecast {
            running = Some(nanoseconds / 1e9 / work.pool.size() as f64);
            explanation.bytes = Some(bytes.max(self.counter.peak_memory()));
        } else if !choice.route.is_refused() {
            let (counter, start) = (self.trial_counter(), Instant::now());
            let mut work = counter.work();
            work.halfway = work.deadline.map(|end| start + end.saturating_duration_since(start) / 2);
            match choice.route.run(options.modulus, &work) {
                Ok(taken) => {
                    running = Some(start.elapsed().as_secs_f64());
                    explanation.method = taken.method;
                    explanation.bytes = Some(counter.peak_memory());
                }
                Err(Error::Deadline) => {
                    let multiple = forecast.multiple_of_trial(*work.progress());
                    running = multiple.map(|multiple| start.elapsed().as_secs_f64() * multiple);
                }
                Err(error) if error.is_shortage() => explanation.strategy += &format!("it will be refused: {error}\n"),
                Err(error) => return Err(error),
            }
        }
        explanation.seconds = running.map(|seconds| choosing + seconds);
        drop(choice);
        // Choosing again takes about as long, and some of its stages do not look at the clock.
        if self.start.elapsed().as_secs_f64() + choosing > WHOLE.as_secs_f64() {
            return Ok(explanation);
        }
        match self.add_parts(subject, &mut explanation) {
            Err(Error::Cancelled) => Err(Error::Cancelled),
            _ => Ok(explanation),
        }
    }

    /// Parts take a route of their own, which is the same on every machine.
    fn add_parts(&self, subject: Subject, explanation: &mut Explanation) -> Result<()> {
        let counter = self.counter.clone().until(self.start + WHOLE);
        let (work, mut units) = (counter.work(), Vec::new());
        work.advance(0.0)?;
        let choice = Chooser::new(&counter.options, &work).under(Policy::in_parts).count(subject)?;
        choice.route.split(counter.options.modulus, choice.route.cost(), &mut units, &work)?;
        explanation.parts = Some(units.len().max(1));
        explanation.part_bytes = units.iter().try_fold(0, |most, unit| Some(unit.known_bytes()?.max(most)));
        Ok(())
    }

    /// For a question whose time follows from nothing but asking it.
    fn by_trial(&self, question: Question) -> Result<Explanation> {
        let mut explanation = Explanation::of(self.outline(question)?);
        if let Question::Solve(subject) | Question::Pack(subject) = question
            && subject.board().is_ok_and(|board| board.area() > MOST_TRIED_AREA)
        {
            return Ok(explanation);
        }
        let (counter, start) = (self.trial_counter(), Instant::now());
        match ask(&counter, question) {
            Ok(method) => {
                explanation.method = method.unwrap_or(explanation.method);
                explanation.seconds = Some(start.elapsed().as_secs_f64());
                explanation.bytes = Some(counter.peak_memory());
            }
            Err(Error::Deadline) => {}
            Err(error) if error.is_shortage() => explanation.strategy += &format!("it will be refused: {error}\n"),
            Err(error) => return Err(error),
        }
        Ok(explanation)
    }

    fn outline(&self, question: Question) -> Result<Outline> {
        let (counter, work) = (&self.counter, self.counter.work());
        let chooser = Chooser::new(&counter.options, &work);
        match question {
            Question::Count(subject) => Ok(chooser.count(subject)?.route.outline(counter.options.modulus)),
            Question::Covers(subject) => covers::outline(chooser, &*subject.board()?),
            Question::Solve(Subject::ExactCover(_)) => Ok(Outline::of_search()),
            Question::Solve(subject) => {
                solve::check(&counter.options)?;
                let board = subject.board()?;
                let puzzle = counter.options.rules.puzzle(&board, work.budget)?;
                Ok(match counter.options.quick_verdict(&board) {
                    Some(verdict) => Outline::of_small(verdict.method()),
                    None => SolveRoute::choose(&puzzle, f64::INFINITY).outline(),
                })
            }
            Question::Pack(subject) => {
                pack::check(&counter.options)?;
                let (board, rules) = (subject.board()?, pack::rules(&counter.options));
                let puzzle = rules.puzzle(&board, work.budget)?;
                Ok(match counter.options.quick_packing(&board) {
                    Some(taken) => Outline::of_small(taken.method),
                    None => PackRoute::choose(&puzzle).outline(),
                })
            }
            Question::Series(series, length) => series::outline_of_terms(chooser, series, length),
            Question::Table(sizes) => series::outline_of_table(chooser, sizes),
            Question::Recurrence(section, step) => Ok(series::recurrence_route(chooser, section, step)?.outline()),
        }
    }
}

/// Asks the question, and gives the method that answered it where that may differ from the outline's.
fn ask(counter: &Counter, question: Question) -> Result<Option<Method>> {
    match question {
        Question::Count(subject) => counter.report_on(subject).map(|report| Some(report.method)),
        Question::Covers(subject) => counter.covers(&*subject.board()?)?.get(&0u64.into()).map(|_| None),
        Question::Solve(Subject::ExactCover(problem)) => counter.selection(problem).map(|_| None),
        Question::Solve(subject) => match counter.solve(&*subject.board()?)? {
            Solution::Unknown | Solution::Covered { uniqueness: Some(super::Uniqueness::Unknown), .. } => {
                Err(Error::Deadline)
            }
            Solution::Covered { search, .. } => Ok(Some(Method::Search(search))),
            Solution::Impossible(proof) => Ok(Some(Method::of_proof(&proof))),
        },
        Question::Pack(subject) => counter.pack(&*subject.board()?).map(|packing| Some(packing.method)),
        Question::Series(series, length) => counter.terms(series, length, |_, _| Continue(())).map(|()| None),
        Question::Table(sizes) => counter.table(sizes).try_for_each(|report| report.map(drop)).map(|()| None),
        Question::Recurrence(section, step) => counter.recurrence(section.clone(), step).map(|_| None),
    }
}
