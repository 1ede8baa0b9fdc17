//! Lines ended by LF, CRLF or CR, from a stream.

use super::scan::skip_blanks;
use crate::drawing::is_wrapping;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use std::io::{self, ErrorKind, Read};
use std::ops::Range;

/// Longer lines are refused, so that an endless one cannot fill the memory.
const MAX_LINE: usize = 40_000_000;
const BUFFER: usize = 128 << 10;

pub struct Lines<R> {
    source: DecodeReaderBytes<R, Vec<u8>>,
    buffer: Vec<u8>,
    /// The current line, in the buffer.
    line: Range<usize>,
    /// The bytes of the buffer that follow the current line.
    unread: Range<usize>,
    /// The current line ended with a CR, so an LF next belongs to it.
    after_cr: bool,
    finished: bool,
    /// The number of the current line, from 1.
    pub number: u64,
    /// The first line that only wraps the content. Such lines are given as empty ones.
    pub wrapping: Option<u64>,
}

impl<R: Read> Lines<R> {
    pub fn new(source: R) -> Self {
        let source = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        let buffer = vec![0; 4096];
        Self { source, buffer, line: 0..0, unread: 0..0, after_cr: false, finished: false, number: 0, wrapping: None }
    }

    pub fn current(&self) -> &[u8] {
        &self.buffer[self.line.clone()]
    }

    /// The bytes from the start of the next line that have already arrived.
    #[inline]
    pub fn ahead(&mut self) -> &[u8] {
        if self.after_cr && !self.unread.is_empty() {
            self.unread.start += usize::from(self.buffer[self.unread.start] == b'\n');
            self.after_cr = false;
        }
        &self.buffer[self.unread.clone()]
    }

    /// Moves to the next line, given that its line break is `ahead()[len]`.
    #[inline]
    pub fn take(&mut self, len: usize) {
        self.line = self.unread.start..self.unread.start + len;
        self.after_cr = self.buffer[self.line.end] == b'\r';
        self.unread.start = self.line.end + 1;
        self.number += 1;
    }

    /// Whether the next line can be had without waiting for the source.
    pub fn is_ready(&mut self) -> bool {
        self.finished || memchr::memchr2(b'\n', b'\r', self.ahead()).is_some()
    }

    /// Moves to the next line, if there is one.
    pub fn advance(&mut self) -> io::Result<bool> {
        let mut searched = 0;
        loop {
            if let Some(offset) = memchr::memchr2(b'\n', b'\r', &self.ahead()[searched..]) {
                self.take(searched + offset);
                if is_wrapping(self.current()) {
                    self.wrapping.get_or_insert(self.number);
                    self.line.start = self.line.end;
                }
                return Ok(true);
            }
            self.line = self.unread.start..self.unread.start;
            if self.finished {
                return Ok(false);
            }
            searched = self.unread.len();
            if searched > MAX_LINE {
                let cause = format!("line {} is longer than the limit of {MAX_LINE} bytes", self.number + 1);
                return Err(io::Error::new(ErrorKind::InvalidData, cause));
            }
            self.refill()?;
        }
    }

    /// Finds the first of the coming lines, blank ones apart, for which `judge` has an answer. It
    /// uses none of them up.
    pub fn look_ahead<T>(&mut self, mut judge: impl FnMut(&[u8]) -> Option<T>) -> io::Result<Option<T>> {
        let (mut start, mut searched) = (0, 0);
        loop {
            let ahead = &self.buffer[self.unread.clone()];
            match memchr::memchr2(b'\n', b'\r', &ahead[searched..]) {
                Some(length) => {
                    let line = &ahead[start..searched + length];
                    let has_content = skip_blanks(line, 0) < line.len() && !is_wrapping(line);
                    let answer = has_content.then(|| judge(line)).flatten();
                    if answer.is_some() {
                        return Ok(answer);
                    }
                    start = searched + length + 1;
                    searched = start;
                }
                None if self.finished || ahead.len() > MAX_LINE => return Ok(None),
                None => {
                    searched = ahead.len();
                    self.refill()?;
                }
            }
        }
    }

    /// Reads more, and keeps the current line and all after it.
    fn refill(&mut self) -> io::Result<()> {
        let (dropped, kept) = (self.line.start, self.unread.end - self.line.start);
        let was_full = self.unread.end == self.buffer.len();
        if dropped > 0 {
            self.buffer.copy_within(dropped..self.unread.end, 0);
        }
        (self.line, self.unread) = (0..self.line.len(), self.unread.start - dropped..kept);
        if was_full && self.buffer.len() < kept + BUFFER / 2 {
            self.buffer.resize(kept + BUFFER, 0);
        }
        match self.source.read(&mut self.buffer[kept..]) {
            Ok(0) => {
                self.finished = true;
                let is_unended = self.buffer[self.unread.clone()].last().is_some_and(|last| !b"\r\n".contains(last));
                self.buffer[kept] = b'\n';
                self.unread.end += usize::from(is_unended);
            }
            Ok(count) => self.unread.end += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
