//! Asks about a stream of boards on all threads, and delivers the answers in order.
//!
//! Small boards go to the pool in bundles. A board that needs a plan goes to one of the *lanes*,
//! plain threads that call on the pool for their large tables. So a slow board holds up only its
//! own lane, and a thread waiting inside one count never gets buried under another.

use super::Report;
use crate::board::{Board, Case};
use crate::counter::Counter;
use crate::error::{Error, Result};
use crate::kit::Kit;
use crate::route::Subject;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, RwLock, mpsc};
use std::time::{Duration, Instant};

const BUNDLE: usize = 512;
/// Smaller bundles are counted at once, by the thread that feeds them.
const SHARED_BUNDLE: usize = 64;
/// The feed waits while the boards not yet counted take this many bytes.
const MAX_WAITING_BYTES: usize = 2 << 20;
/// It also waits while it is this many boards ahead of a slow one.
const MAX_LEAD: u64 = 200_000;
/// Under a stated budget it is ahead by one board for so many bytes, so that waiting answers take a small share.
const BUDGET_PER_LEAD: u64 = 16_000;

/// Up to this area, a board shares a thread with others, whatever is asked.
const SMALL_AREA: usize = 64;

/// The outcome for one board of a batch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer<T = Report> {
    /// The board's number in the batch, from 1.
    pub case: u64,
    /// The board's rows.
    pub height: usize,
    /// The board's columns.
    pub width: usize,
    /// Its layers, if it is a board of cubes. `height` counts the rows of them all.
    pub layers: Option<usize>,
    /// What was asked, such as its count, or why there is none.
    pub report: Result<T>,
    /// The time spent on it. Small boards are timed together, and each gets the mean.
    pub time: Duration,
}

/// Takes the boards of a [`Counter::batch`].
pub struct Feed<'a> {
    bundle: RefCell<Vec<Job>>,
    next_case: Cell<u64>,
    submit: &'a dyn Fn(u64, Vec<Job>) -> ControlFlow<()>,
}

impl Feed<'_> {
    /// Adds a board, waiting if the counting is far behind. Breaks once the sink has.
    pub fn push(&self, board: Board) -> ControlFlow<()> {
        self.push_case(Ok(board.into()))
    }

    /// The same for a board that may have a tile of its own, or for the reason why one was not
    /// read, which then takes its place among the answers.
    pub fn push_case(&self, case: Result<Case>) -> ControlFlow<()> {
        self.push_job(case.map(Task::Case).map_err(Box::new))
    }

    /// The same for a board with its own tiles, which take the place of the counter's.
    pub fn push_kit(&self, kit: Kit) -> ControlFlow<()> {
        self.push_job(Ok(Task::Kit(kit.into())))
    }

    #[inline]
    fn push_job(&self, job: Job) -> ControlFlow<()> {
        let is_large = weight(&job) > 1000;
        self.bundle.borrow_mut().push(job);
        if is_large || self.bundle.borrow().len() >= BUNDLE { self.flush() } else { ControlFlow::Continue(()) }
    }

    /// Starts on the boards pushed so far. Call it before waiting for more input.
    pub fn flush(&self) -> ControlFlow<()> {
        let bundle = self.bundle.replace(Vec::with_capacity(BUNDLE));
        (self.submit)(self.next_case.replace(self.next_case.get() + bundle.len() as u64), bundle)
    }
}

type Job = Result<Task, Box<Error>>;

enum Task {
    Case(Case),
    Kit(Box<Kit>),
}

impl Task {
    fn board(&self) -> &Board {
        match self {
            Self::Case(case) => &case.board,
            Self::Kit(kit) => &kit.board,
        }
    }

    fn subject(&self) -> Subject<'_> {
        match self {
            Self::Case(case) => case.into(),
            Self::Kit(kit) => Subject::Kit(kit),
        }
    }
}

fn weight(job: &Job) -> usize {
    size_of::<Job>() + job.as_ref().map_or(0, |task| task.board().height() * task.board().width() / 8)
}

fn answer<T>(case: u64, job: &Job, report: Result<T>) -> Answer<T> {
    let board = job.as_ref().ok().map(Task::board);
    let (height, width) = board.map_or((0, 0), |board| (board.height(), board.width()));
    Answer { case, height, width, layers: board.and_then(Board::layers), report, time: Duration::ZERO }
}

type Asker<'a, T> = &'a (dyn Fn(&Counter, Subject) -> T + Sync);

/// What a batch asks of each board.
struct Askers<'a, T> {
    /// The answer for a board that is quick enough to share a thread with others.
    quick: Asker<'a, Option<Result<T>>>,
    full: Asker<'a, Result<T>>,
}

struct Queue<T, S> {
    sink: S,
    /// Runs of answers that wait for an earlier one, by their first case.
    early: BTreeMap<u64, Vec<Answer<T>>>,
    next_case: u64,
    waiting_bytes: usize,
    is_stopped: bool,
}

struct Batch<'a, T, S> {
    counter: &'a Counter,
    askers: Askers<'a, T>,
    queue: Mutex<Queue<T, S>>,
    changed: Condvar,
    /// Held shared by each count, and exclusively by one that is tried again alone.
    memory: RwLock<()>,
    started: AtomicU64,
    finished: AtomicU64,
}

impl Counter {
    /// Counts the boards that `source` pushes, and passes the answers to `sink`, in order, as soon
    /// as they are known. It returns what `source` does, once every board is answered.
    ///
    /// Memory does not grow with the number of boards. One that does not fit the budget beside
    /// others is tried again alone, and a refusal costs no other board its answer.
    ///
    /// ```
    /// use boardcover::{Board, Counter};
    /// use std::ops::ControlFlow;
    ///
    /// let mut counts = Vec::new();
    /// let _ = Counter::new().batch(
    ///     |feed| (1..=3).try_for_each(|n| feed.push(Board::open(2, 3 * n).unwrap())),
    ///     |answers| {
    ///         counts.extend(answers.iter().map(|answer| answer.report.clone().unwrap().count));
    ///         ControlFlow::Continue(())
    ///     },
    /// );
    /// assert_eq!(counts, [2, 4, 8]);
    /// ```
    pub fn batch<T>(
        &self,
        source: impl FnOnce(&Feed) -> T,
        sink: impl FnMut(&[Answer]) -> ControlFlow<()> + Send,
    ) -> T {
        let quick = |counter: &Self, subject: Subject| match counter.quick_report(subject) {
            None if self.options.verify && !self.options.distinct && is_small(subject) => {
                Some(counter.report_on(subject))
            }
            report => report.map(Ok),
        };
        self.ask(Askers { quick: &quick, full: &|counter, subject| counter.report_on(subject) }, source, sink)
    }

    /// As [`Counter::batch`], for any `question`. That gets the counter for a board, the board and its
    /// number. It runs on the threads, so it is also the place to turn an answer into text.
    ///
    /// ```
    /// use boardcover::{Board, Counter};
    /// use std::ops::ControlFlow;
    ///
    /// let mut most = Vec::new();
    /// let _ = Counter::new().each(
    ///     |counter, board, _| counter.pack(board).map(|packing| packing.tiles),
    ///     |feed| (2..=4).try_for_each(|side| feed.push(Board::open(side, side).unwrap())),
    ///     |answers| {
    ///         most.extend(answers.iter().map(|answer| answer.report.clone().unwrap()));
    ///         ControlFlow::Continue(())
    ///     },
    /// );
    /// assert_eq!(most, [1, 2, 5]);
    /// ```
    pub fn each<T: Send, R>(
        &self,
        question: impl Fn(&Self, &Board, u64) -> Result<T> + Sync,
        source: impl FnOnce(&Feed) -> R,
        sink: impl FnMut(&[Answer<T>]) -> ControlFlow<()> + Send,
    ) -> R {
        let full = |counter: &Self, subject: Subject| {
            question(&*counter.for_subject(subject)?, &*subject.board()?, counter.earlier_cases + 1)
        };
        let quick = |counter: &Self, subject: Subject| is_small(subject).then(|| full(counter, subject));
        self.ask(Askers { quick: &quick, full: &full }, source, sink)
    }

    fn ask<T: Send, R>(
        &self,
        askers: Askers<T>,
        source: impl FnOnce(&Feed) -> R,
        sink: impl FnMut(&[Answer<T>]) -> ControlFlow<()> + Send,
    ) -> R {
        let queue =
            Mutex::new(Queue { sink, early: BTreeMap::new(), next_case: 1, waiting_bytes: 0, is_stopped: false });
        let batch = Batch {
            counter: self,
            askers,
            queue,
            changed: Condvar::new(),
            memory: RwLock::new(()),
            started: 0.into(),
            finished: 0.into(),
        };
        let (sender, receiver) = mpsc::channel();
        let (batch, receiver, lanes) = (&batch, &Mutex::new(receiver), &OnceLock::new());
        let next_large = move || receiver.lock().expect("no holder panics").recv().ok();
        std::thread::scope(|threads| {
            let defer = move |case: u64, job: Job| {
                let lane = move || std::iter::from_fn(next_large).for_each(|(case, job)| batch.count_large(case, job));
                let start = |_: &usize| std::thread::Builder::new().spawn_scoped(threads, lane).is_ok();
                if self.pool.size() > 1 && *lanes.get_or_init(|| (0..self.pool.size()).filter(start).count()) > 0 {
                    sender.send((case, job)).expect("the receiver outlives the batch");
                } else {
                    batch.count_large(case, job);
                }
            };
            let run = |spawn: &dyn Fn(u64, Vec<Job>)| {
                let submit = |first: u64, boards: Vec<Job>| {
                    batch.admit(first, &boards)?;
                    if boards.len() < SHARED_BUNDLE {
                        batch.count_bundle(first, boards, &defer)
                    } else {
                        spawn(first, boards)
                    }
                    ControlFlow::Continue(())
                };
                let feed = Feed { bundle: RefCell::default(), next_case: Cell::new(1), submit: &submit };
                let result = source(&feed);
                _ = feed.flush();
                result
            };
            let defer = &defer;
            match self.pool.threads() {
                Some(pool) => pool.in_place_scope_fifo(|scope| {
                    run(&|first, boards| scope.spawn_fifo(move |_| batch.count_bundle(first, boards, defer)))
                }),
                _ => run(&|first, boards| batch.count_bundle(first, boards, defer)),
            }
        })
    }
}

fn is_small(subject: Subject) -> bool {
    matches!(subject, Subject::Board(board) | Subject::Case(Case { board, .. }) if board.area() <= SMALL_AREA)
}

fn may_fit_alone<T>(report: &Result<T>) -> bool {
    matches!(report, Err(Error::Memory { .. } | Error::Unverified(_)))
}

impl<T, S: FnMut(&[Answer<T>]) -> ControlFlow<()>> Batch<'_, T, S> {
    fn queue(&self) -> MutexGuard<'_, Queue<T, S>> {
        self.queue.lock().expect("the sink does not panic")
    }

    /// Waits until there is room for more boards.
    fn admit(&self, first: u64, boards: &[Job]) -> ControlFlow<()> {
        let affordable_lead = self.counter.budget.stated_limit().map_or(MAX_LEAD, |bytes| bytes / BUDGET_PER_LEAD);
        let lead = affordable_lead.clamp(BUNDLE as u64, MAX_LEAD);
        let is_full = |queue: &mut Queue<T, S>| {
            !queue.is_stopped && (queue.waiting_bytes > MAX_WAITING_BYTES || first - queue.next_case > lead)
        };
        let mut queue = self.changed.wait_while(self.queue(), is_full).expect("the sink does not panic");
        queue.waiting_bytes += boards.iter().map(weight).sum::<usize>();
        if queue.is_stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn count_bundle(&self, first: u64, jobs: Vec<Job>, defer: &dyn Fn(u64, Job)) {
        let (mut run, mut bytes, mut start) = (Vec::with_capacity(jobs.len()), 0, Instant::now());
        let mut counter = self.counter.clone();
        for (job, case) in jobs.into_iter().zip(first..) {
            counter.earlier_cases = case - 1;
            let report = match &job {
                Ok(task) => (self.askers.quick)(&counter, task.subject()),
                Err(error) => Some(Err(*error.clone())),
            };
            if let Some(report) = report.filter(|report| job.is_err() || !may_fit_alone(report)) {
                bytes += weight(&job);
                run.push(answer(case, &job, report));
            } else {
                self.deliver(run.split_off(0), std::mem::take(&mut bytes), start);
                defer(case, job);
                start = Instant::now();
            }
        }
        self.deliver(run, bytes, start);
    }

    fn count_large(&self, case: u64, job: Job) {
        let mut counter = self.counter.clone();
        counter.earlier_cases = case - 1;
        let count = || (self.askers.full)(&counter, job.as_ref().map_err(|error| *error.clone())?.subject());
        let (start, shared) = (Instant::now(), self.memory.read());
        let finished_before = self.finished.load(SeqCst);
        self.started.fetch_add(1, SeqCst);
        let mut report = if self.queue().is_stopped { Err(Error::Cancelled) } else { count() };
        let had_company = self.started.load(SeqCst) > finished_before + 1;
        self.finished.fetch_add(1, SeqCst);
        drop(shared);
        if had_company && may_fit_alone(&report) {
            let _alone = self.memory.write();
            report = count();
        }
        self.deliver(vec![answer(case, &job, report)], weight(&job), start);
    }

    /// Takes a run of answers that were begun at `start`, and passes on all that are due.
    fn deliver(&self, mut run: Vec<Answer<T>>, bytes: usize, start: Instant) {
        let Some(first) = run.first().map(|answer| answer.case) else { return };
        let time = start.elapsed() / run.len() as u32;
        run.iter_mut().for_each(|answer| answer.time = time);
        let queue = &mut *self.queue();
        queue.waiting_bytes -= bytes;
        queue.early.insert(first, run);
        while let Some(due) = queue.early.remove(&queue.next_case) {
            queue.next_case += due.len() as u64;
            queue.is_stopped = queue.is_stopped || (queue.sink)(&due).is_break();
        }
        self.changed.notify_all();
    }
}
