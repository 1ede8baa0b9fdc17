//! What one line holds: numbers, cells, or other text.

use crate::board::Bits;
use crate::drawing::is_blank;

/// The character at `at`, with the replacement character for bytes that are not UTF-8.
pub fn character_at(line: &[u8], at: usize) -> Option<char> {
    match *line.get(at)? {
        byte @ ..0x80 => Some(byte.into()),
        _ => String::from_utf8_lossy(&line[at..line.len().min(at + 4)]).chars().next(),
    }
}

/// The position of the first character from `at` on that is not a blank.
#[inline]
pub fn skip_blanks(line: &[u8], mut at: usize) -> usize {
    while let Some(blank) = character_at(line, at).filter(|&character| is_blank(character)) {
        at += blank.len_utf8();
    }
    at
}

#[inline]
fn is_cell(byte: u8) -> bool {
    byte == b'.' || byte == b'#'
}

/// What the rest of a line starts with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Row,
    Numbers(Numbers),
    Text,
}

/// A case count, sizes, or both, alone on a line or followed by cells.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Numbers {
    values: [u64; 5],
    len: usize,
    /// The positions after the first number and after the last, with their blanks.
    pub first_end: usize,
    pub end: usize,
}

impl Numbers {
    pub fn values(&self) -> &[u64] {
        &self.values[..self.len]
    }
}

/// Classifies the line from `at`, where there is no blank.
#[inline]
pub fn classify(line: &[u8], at: usize) -> Content {
    match numbers(line, at) {
        Some(numbers) => Content::Numbers(numbers),
        None if cells(line, at, |_| ()) == line.len() => Content::Row,
        None => Content::Text,
    }
}

/// A number, and the position after it and its blanks.
#[inline]
fn number(line: &[u8], at: usize) -> Option<(u64, usize)> {
    let (mut value, mut end) = (0u64, at);
    while let Some(digit @ b'0'..=b'9') = line.get(end) {
        value = value.saturating_mul(10).saturating_add((digit - b'0').into());
        end += 1;
    }
    (end > at).then(|| (value, skip_blanks(line, end)))
}

#[inline]
fn numbers(line: &[u8], mut at: usize) -> Option<Numbers> {
    let mut found = Numbers::default();
    while let Some((value, end)) = number(line, at) {
        *found.values.get_mut(found.len)? = value;
        found.first_end = if found.len == 0 { end } else { found.first_end };
        (found.len, found.end, at) = (found.len + 1, end, end);
        if let Some(mark @ ('x' | 'X' | '×' | ',' | ';')) = character_at(line, at) {
            at = skip_blanks(line, at + mark.len_utf8());
        }
    }
    // A spreadsheet pads a line of numbers with empty fields.
    if found.len > 0 && line[found.end..].iter().all(|byte| b",;".contains(byte)) {
        return Some(Numbers { end: line.len(), ..found });
    }
    let after = cells(line, found.end, |_| ());
    let well_ended = after == line.len() || (after > found.end && line[after].is_ascii_digit());
    (found.len > 1 && well_ended).then_some(found)
}

/// A line of digits that might be a row of a matrix.
#[derive(Clone, Copy)]
pub struct Digits {
    pub count: usize,
    /// Whether something stands between every two digits. If not, some of them touch.
    pub are_apart: bool,
    pub are_one_run: bool,
    /// Whether each is 0, 1 or one of the `--cells`.
    pub are_marks: bool,
}

pub fn digits(line: &[u8], cells: &str) -> Option<Digits> {
    let text = std::str::from_utf8(line).ok()?;
    let runs = text.split(|it| is_blank(it) || matches!(it, ',' | ';')).filter(|run| !run.is_empty());
    let digits = runs.clone().flat_map(str::chars);
    digits.clone().all(|it| it.is_ascii_digit()).then(|| Digits {
        count: digits.clone().count(),
        are_apart: runs.clone().count() > 1 && runs.clone().all(|run| run.len() == 1),
        are_one_run: runs.count() == 1,
        are_marks: digits.clone().all(|it| it <= '1' || cells.contains(it)),
    })
}

/// Passes the range of each unbroken run of cells from `at` on to `run`, and returns the
/// position of the first character that is neither a cell nor a blank.
#[inline]
pub fn cells(line: &[u8], mut at: usize, mut run: impl FnMut(std::ops::Range<usize>)) -> usize {
    loop {
        at = skip_blanks(line, at);
        let len = line[at..].iter().take_while(|&&byte| is_cell(byte)).count();
        if len == 0 {
            return at;
        }
        run(at..at + len);
        at += len;
    }
}

/// Appends a row of up to 64 cells if `ahead` starts with exactly that and a line break.
/// Nearly all input takes this path, which reads eight cells at a time.
#[inline]
pub fn push_clean_row(ahead: &[u8], width: usize, free: &mut Bits) -> bool {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    const GATHER: u64 = 0x0102_0408_1020_4080;
    if width > 64 || ahead.len() < width + 8 || !matches!(ahead[width], b'\n' | b'\r') {
        return false;
    }
    let (mut row, mut wrong) = (0, 0);
    for (index, &chunk) in ahead[..width.next_multiple_of(8)].as_chunks::<8>().0.iter().enumerate() {
        let bytes = u64::from_le_bytes(chunk);
        let in_row = u64::MAX >> (8 * (8 * index + 8).saturating_sub(width));
        // Bit 2 is set in `.` and clear in `#`.
        let dots = bytes >> 2 & EACH_BYTE & in_row;
        wrong |= (bytes ^ (EACH_BYTE * u64::from(b'#') + dots * u64::from(b'.' - b'#'))) & in_row;
        row |= dots.wrapping_mul(GATHER) >> 56 << (8 * index);
    }
    if wrong == 0 {
        free.push(row, width);
    }
    wrong == 0
}
