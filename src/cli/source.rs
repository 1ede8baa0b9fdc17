//! A file or standard input.

use crate::Counter;
use crate::cli::console::Console;
use crate::cli::failure::{Failure, Outcome};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// A source of bytes that measures progress.
pub struct Source<'a> {
    /// What messages call it.
    pub name: String,
    inner: Box<dyn Read>,
    console: &'a Console,
    before_read: &'a dyn Fn(),
    /// The counter whose budget must hold all that is made of the bytes.
    counter: Option<&'a Counter>,
    /// The length of a regular file.
    length: Option<u64>,
    done: u64,
}

/// The path at which the file system has what `path` stands for.
pub fn on_disk(path: &Path) -> &Path {
    if path == Path::new("-") { Path::new("/dev/stdin") } else { path }
}

impl<'a> Source<'a> {
    pub fn open(path: &Path, console: &'a Console) -> Outcome<Self> {
        let is_standard = path == Path::new("-");
        let name = if is_standard { "standard input".into() } else { path.display().to_string() };
        let inner: Box<dyn Read> = if is_standard {
            Box::new(io::stdin().lock())
        } else {
            Box::new(File::open(path).map_err(|error| Failure::reading(&name, error.into()))?)
        };
        let length = on_disk(path).metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        Ok(Self { name, inner, console, before_read: &|| (), counter: None, length, done: 0 })
    }

    /// Calls `before_read` before each read, since a read may wait.
    pub fn warning(self, before_read: &'a dyn Fn()) -> Self {
        Self { before_read, ..self }
    }

    /// Fails once what has been read outgrows the budget of `counter`.
    pub fn within_budget(self, counter: &'a Counter) -> Self {
        Self { counter: Some(counter), ..self }
    }

    /// Whether it is a pipe or a terminal.
    pub fn is_stream(&self) -> bool {
        self.length.is_none()
    }
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (self.before_read)();
        if let Some(counter) = self.counter {
            counter.budget.check_process(0).map_err(|error| io::Error::new(io::ErrorKind::OutOfMemory, error))?;
        }
        let count = self.inner.read(buffer)?;
        self.done += count as u64;
        if let Some(length) = self.length {
            self.console.progress.task("input", self.done as f64 / length.max(1) as f64);
        }
        Ok(count)
    }
}
