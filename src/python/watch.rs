//! Runs long work off the interpreter's thread, which alone can see Ctrl-C.

use crate::Monitor;
use pyo3::prelude::*;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

const POLL: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Watch {
    /// Gets the fraction done.
    callback: Option<Py<PyAny>>,
    progress: Mutex<Progress>,
    is_cancelled: AtomicBool,
}

#[derive(Default)]
struct Progress {
    done: f64,
    /// For a count in parts, the stretch of the whole that the running part stands for.
    stage: Option<Range<f64>>,
}

impl Monitor for Watch {
    fn progress(&self, _: u64, fraction: f64) {
        let progress = &mut *self.progress.lock().expect("no holder panics");
        progress.done = match &progress.stage {
            Some(stage) => progress.done.max(stage.start + fraction * (stage.end - stage.start)).min(1.0),
            None => fraction,
        };
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

impl Watch {
    pub fn new(callback: Option<Py<PyAny>>) -> Self {
        Self { callback, ..Self::default() }
    }

    /// Says that so many of `parts` are `done`, and that further progress is that of the next.
    pub fn enter_stage(&self, done: usize, parts: usize) {
        let share = |done: usize| done as f64 / parts as f64;
        self.progress.lock().expect("no holder panics").stage = Some(share(done)..share(done + 1));
        self.progress(1, 0.0);
    }

    /// Runs `work` without the GIL. An exception from a signal's handler or the callback cancels it.
    pub fn run<T: Send>(&self, python: Python, work: impl FnOnce() -> T + Send) -> PyResult<T> {
        self.is_cancelled.store(false, Relaxed);
        let poll = |python: Python| {
            python.check_signals()?;
            let done = self.progress.lock().expect("no holder panics").done;
            self.report(python, done)
        };
        let (sender, receiver) = mpsc::channel();
        let receiver = Mutex::new(receiver);
        let result = python.detach(|| {
            std::thread::scope(|threads| {
                let worker = std::thread::Builder::new().spawn_scoped(threads, move || {
                    let _hangs_up_at_the_end = sender;
                    work()
                })?;
                while receiver.lock().expect("no holder panics").recv_timeout(POLL)
                    == Err::<(), _>(mpsc::RecvTimeoutError::Timeout)
                {
                    // An interpreter that is shutting down cannot be entered, and wants no answer.
                    let polled = Python::try_attach(poll);
                    if !matches!(polled, Some(Ok(()))) {
                        self.is_cancelled.store(true, Relaxed);
                    }
                    polled.transpose()?;
                }
                PyResult::Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })?;
        self.report(python, 1.0).map(|()| result)
    }

    fn report(&self, python: Python, fraction: f64) -> PyResult<()> {
        self.callback.as_ref().map_or(Ok(()), |callback| callback.call1(python, (fraction,)).map(drop))
    }
}
