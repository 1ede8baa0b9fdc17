//! Ctrl-C, and the signals by which a scheduler or a closing terminal stops a job.

use signal_hook::consts::{SIGINT, SIGTERM};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

/// The time that a run has to end by itself.
const GRACE: Duration = Duration::from_millis(500);

/// The signal that came, or 0.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Notes the stopping signals from now on, except those that our parent ignores for us, as
/// `nohup` does. If the run has not ended soon after one, it is ended after `clean_up`.
pub fn watch(clean_up: impl FnOnce() + Send + 'static) {
    let signals = Vec::from_iter(stopping_signals());
    // Without a handler a signal still ends the run, and all that was printed stands.
    for &signal in &signals {
        signal_hook::flag::register_usize(signal, RECEIVED.clone(), signal as usize).ok();
    }
    end_after_grace(&signals, clean_up);
}

pub fn has_come() -> bool {
    RECEIVED.load(Relaxed) != 0
}

/// Ends the process by the signal that came, if one did, so that a shell's loop stops too.
pub fn pass_on() {
    /// What Windows gives a program that Ctrl-C ends. A raised signal would exit with 3, which is our code for a limit.
    const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;
    if has_come() && cfg!(windows) {
        std::process::exit(STATUS_CONTROL_C_EXIT.cast_signed());
    } else if has_come() {
        signal_hook::low_level::emulate_default_handler(RECEIVED.load(Relaxed) as i32).ok();
    }
}

#[cfg(target_os = "linux")]
fn stopping_signals() -> impl Iterator<Item = i32> {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let is_heeded = move |signal: &i32| mask.unwrap_or(0) >> (signal - 1) & 1 == 0;
    [SIGINT, SIGTERM, signal_hook::consts::SIGHUP].into_iter().filter(is_heeded)
}

/// An inherited ignore cannot be seen here, so SIGHUP is left as it is.
#[cfg(not(target_os = "linux"))]
fn stopping_signals() -> impl Iterator<Item = i32> {
    [SIGINT, SIGTERM].into_iter()
}

/// A run that waits for input never looks at the flag, so another thread has to end it.
fn end_after_grace(signals: &[i32], clean_up: impl FnOnce() + Send + 'static) {
    let Some(wait_for_signal) = waiter(signals) else { return };
    let end = move || {
        wait_for_signal();
        std::thread::sleep(GRACE);
        clean_up();
        pass_on();
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(end).ok();
}

#[cfg(unix)]
fn waiter(signals: &[i32]) -> Option<impl FnOnce() + Send + 'static> {
    let mut signals = signal_hook::iterator::Signals::new(signals).ok()?;
    Some(move || _ = signals.forever().next())
}

/// Windows has nothing to wait on, and there a read from the console starts again after Ctrl-C.
#[cfg(not(unix))]
fn waiter(_: &[i32]) -> Option<impl FnOnce() + Send + 'static> {
    Some(|| {
        while !has_come() {
            std::thread::sleep(GRACE / 5);
        }
    })
}
