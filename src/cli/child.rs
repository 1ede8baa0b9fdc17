//! Runs the user's program once, within limits of time and output.

use crate::Monitor;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

/// Output past this many bytes is cut off.
const MAX_OUTPUT: usize = 1 << 20;
/// How long a process that escaped its group may keep the pipes open.
const LINGER: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
}

pub struct Trial {
    pub ending: Ending,
    pub output: String,
    pub errors: String,
}

/// Runs `command`, with no shell, on `input`. Whatever it started is killed afterwards.
pub fn run(command: &[OsString], input: String, timeout: Duration, monitor: &dyn Monitor) -> io::Result<Trial> {
    let mut builder = Command::new(&command[0]);
    builder.args(&command[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut builder, 0);
    let (mut child, start) = (builder.spawn()?, Instant::now());
    let mut stdin = child.stdin.take().expect("it is piped");
    // A program need not read all of its input.
    let feeder = thread::Builder::new().spawn(move || stdin.write_all(input.as_bytes()).ok());
    let (stdout, stderr) = (child.stdout.take().expect("it is piped"), child.stderr.take().expect("it is piped"));
    let captures = feeder.and_then(|_| Ok((Capture::start(stdout)?, Capture::start(stderr)?)));
    let (outputs, errors) = captures.inspect_err(|_| kill_with_descendants(&mut child))?;
    let ending = loop {
        match child.try_wait()? {
            Some(status) => break Ending::Exited(status),
            None if outputs.is_flooded() => break Ending::Flooded,
            None if start.elapsed() > timeout || monitor.is_cancelled() => break Ending::TimedOut,
            None => thread::sleep((start.elapsed() / 32).clamp(Duration::from_micros(100), Duration::from_millis(10))),
        }
    };
    kill_with_descendants(&mut child);
    child.wait()?;
    let deadline = Instant::now() + LINGER;
    let (output, errors) = (outputs.text(deadline), errors.text(deadline));
    Ok(Trial { ending: if outputs.is_flooded() { Ending::Flooded } else { ending }, output, errors })
}

/// The start of what comes through a pipe. The rest is discarded, so that no writer blocks.
struct Capture {
    bytes: Arc<Mutex<Vec<u8>>>,
    /// Hangs up when the pipe closes.
    end: Receiver<()>,
}

impl Capture {
    fn start(mut pipe: impl Read + Send + 'static) -> io::Result<Self> {
        let (bytes, (ending, end)) = (Arc::<Mutex<Vec<u8>>>::default(), channel());
        let (kept, mut buffer) = (bytes.clone(), [0; 8192]);
        thread::Builder::new().spawn(move || {
            while let Ok(count @ 1..) = pipe.read(&mut buffer) {
                let mut kept = kept.lock().expect("no holder panics");
                let room = MAX_OUTPUT - kept.len();
                kept.extend(&buffer[..count.min(room)]);
            }
            drop(ending);
        })?;
        Ok(Self { bytes, end })
    }

    fn is_flooded(&self) -> bool {
        self.bytes.lock().expect("no holder panics").len() == MAX_OUTPUT
    }

    /// What has come by the pipe's end or the `deadline`, since a detached process may hold it open.
    fn text(&self, deadline: Instant) -> String {
        self.end.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok();
        String::from_utf8_lossy(&self.bytes.lock().expect("no holder panics")).into_owned()
    }
}

/// Killing fails only if they are all gone already.
fn kill_with_descendants(child: &mut Child) {
    #[cfg(unix)]
    rustix::process::kill_process_group(rustix::process::Pid::from_child(child), rustix::process::Signal::KILL).ok();
    child.kill().ok();
}
