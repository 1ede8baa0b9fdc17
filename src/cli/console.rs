//! Standard output for results, standard error for the rest, Ctrl-C, and the exit code.

use crate::Monitor;
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::progress::Progress;
use crate::cli::signals;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

#[derive(Default)]
pub struct Console {
    pub progress: Progress,
    status: Mutex<Option<Status>>,
    is_output_closed: AtomicBool,
}

impl Console {
    pub fn new() -> Arc<Self> {
        let console = Arc::new(Self::default());
        let handler = console.clone();
        signals::watch(move || handler.progress.clear());
        console
    }

    /// Writes results, at once.
    pub fn print(&self, text: impl AsRef<[u8]>) -> Outcome {
        let mut out = io::stdout().lock();
        let mut write = || out.write_all(text.as_ref()).and_then(|()| out.flush());
        let written = if io::stdout().is_terminal() { self.progress.suspend(write) } else { write() };
        written.map_err(|error| {
            self.is_output_closed.store(true, Relaxed);
            Failure::writing("the output", &error)
        })
    }

    /// Whether standard output wants colour, which `NO_COLOR` turns off.
    pub fn has_colour(&self) -> bool {
        // Making the stream switches ANSI codes on in a Windows console.
        let choice = anstream::AutoStream::auto(io::stdout()).current_choice();
        choice == anstream::ColorChoice::AlwaysAnsi
    }

    /// Writes to standard error. If that fails there is no one left to tell.
    pub fn tell(&self, text: impl Display) {
        self.progress.suspend(|| anstream::stderr().write_all(format!("{text}\n").as_bytes()).ok());
    }

    pub fn note(&self, text: impl Display) {
        self.tell(format_args!("note: {text}"));
    }

    /// Reports a failure, which need not end the run.
    pub fn fail(&self, failure: Failure) {
        if let Some((status, message)) = failure.describe() {
            self.tell(message);
            self.set_status(status);
        }
    }

    pub fn set_status(&self, status: Status) {
        let mut lowest = self.status.lock().expect("no holder panics");
        *lowest = Some(lowest.map_or(status, |lowest| lowest.min(status)));
    }

    pub fn has_failed(&self) -> bool {
        self.status.lock().expect("no holder panics").is_some()
    }

    pub fn exit_code(&self) -> u8 {
        self.progress.clear();
        signals::pass_on();
        self.status.lock().expect("no holder panics").map_or(0, |status| status as u8)
    }
}

impl Monitor for Console {
    fn progress(&self, case: u64, fraction: f64) {
        self.progress.board(case, fraction);
    }

    fn is_cancelled(&self) -> bool {
        signals::has_come() || self.is_output_closed.load(Relaxed)
    }
}

/// Gathers many small results into large writes.
pub struct Printer<'a> {
    console: &'a Console,
    pub text: String,
    notes: String,
}

impl<'a> Printer<'a> {
    pub fn new(console: &'a Console) -> Self {
        Self { console, text: String::new(), notes: String::new() }
    }

    /// Keeps a note until the next flush, since a batch may have one for each board.
    pub fn note(&mut self, note: &str) {
        self.notes.extend([if self.notes.is_empty() { "note: " } else { "\nnote: " }, note]);
    }

    pub fn tell_notes(&mut self) {
        if !self.notes.is_empty() {
            self.console.tell(std::mem::take(&mut self.notes));
        }
    }

    /// Writes the text once there is enough of it. Fails after Ctrl-C.
    pub fn spill(&mut self) -> Outcome {
        if self.text.len() >= 60 << 10 {
            self.flush()?;
        }
        if self.console.is_cancelled() { self.flush().and(Err(Failure::Stopped)) } else { Ok(()) }
    }

    /// Flushes for a sink, which stops its batch if that fails.
    pub fn deliver(&mut self) -> ControlFlow<()> {
        self.flush().map_err(|failure| self.console.fail(failure)).map_or(ControlFlow::Break(()), ControlFlow::Continue)
    }

    pub fn flush(&mut self) -> Outcome {
        let printed = self.console.print(&self.text);
        self.text.clear();
        self.tell_notes();
        printed
    }
}
