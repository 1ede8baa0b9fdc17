//! Runs long work off the interpreter's thread, which alone can see Ctrl-C.

use crate::Monitor;
use pyo3::prelude::*;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

const POLL: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Watch {
    /// Gets the fraction done.
    callback: Option<Py<PyAny>>,
    fraction: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Monitor for Watch {
    fn progress(&self, _: u64, fraction: f64) {
        self.fraction.store(fraction.to_bits(), Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

impl Watch {
    pub fn new(callback: Option<Py<PyAny>>) -> Self {
        Self { callback, ..Self::default() }
    }

    /// Runs `work` without the GIL. An exception from a signal's handler or the callback cancels it.
    pub fn run<T: Send>(&self, python: Python, work: impl FnOnce() -> T + Send) -> PyResult<T> {
        self.is_cancelled.store(false, Relaxed);
        let poll = |python: Python| {
            python.check_signals().and_then(|()| self.report(python, f64::from_bits(self.fraction.load(Relaxed))))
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
                    Python::attach(poll).inspect_err(|_| self.is_cancelled.store(true, Relaxed))?;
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
