//! The progress bar, on a terminal only, and only once the work proves long.

use indicatif::{ProgressBar, ProgressStyle};
use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::{Duration, Instant};

const DELAY: Duration = Duration::from_millis(500);
const TICKS: u64 = 10_000;

/// What the bar measures: a whole task, such as reading the input, or one board.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Task(&'static str),
    Board(u64),
}

struct State {
    started: Instant,
    /// The subject on show, and when it last moved.
    subject: Option<(Subject, Instant)>,
    bar: Option<ProgressBar>,
}

pub struct Progress(Option<Mutex<State>>);

impl Default for Progress {
    fn default() -> Self {
        Self(
            std::io::stderr()
                .is_terminal()
                .then(|| Mutex::new(State { started: Instant::now(), subject: None, bar: None })),
        )
    }
}

impl Progress {
    pub fn board(&self, case: u64, fraction: f64) {
        self.update(Subject::Board(case), fraction);
    }

    pub fn task(&self, name: &'static str, fraction: f64) {
        self.update(Subject::Task(name), fraction);
    }

    /// A subject keeps the bar for as long as it keeps moving.
    fn update(&self, subject: Subject, fraction: f64) {
        let Some(mut state) = self.0.as_ref().and_then(|state| state.lock().ok()) else { return };
        let is_new = state.subject.is_none_or(|(shown, _)| shown != subject);
        if is_new && state.subject.is_some_and(|(_, moved)| moved.elapsed() < DELAY) {
            return;
        }
        state.subject = (fraction < 1.0).then(|| (subject, Instant::now()));
        if state.started.elapsed() < DELAY {
            return;
        }
        let position = (fraction * TICKS as f64) as u64;
        let is_fresh = state.bar.is_none();
        let bar = state.bar.get_or_insert_with(|| {
            let style =
                ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left").expect("the template is valid");
            ProgressBar::new(TICKS).with_style(style)
        });
        let restarts = is_new || is_fresh || position < bar.position();
        bar.set_position(position);
        if restarts {
            bar.reset_eta();
            bar.set_message(match subject {
                Subject::Board(case) => format!("case {case}"),
                Subject::Task(name) => name.into(),
            });
        }
    }

    /// Runs `write` with the bar out of its way.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        match self.0.as_ref().and_then(|state| state.lock().ok()?.bar.clone()) {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn clear(&self) {
        if let Some(bar) = self.0.as_ref().and_then(|state| state.lock().ok()?.bar.take()) {
            bar.finish_and_clear();
        }
    }
}
