//! Makes a board of lines that are not clean rows of `.` and `#`.

use super::error::ParseError;
use super::layout::{self, marks};
use crate::board::Board;
use crate::grid::Grid;
use std::collections::BTreeMap;
use std::ops::Range;

type Outcome<T> = Result<T, ParseError>;

/// How a file draws its boards.
#[derive(Default)]
pub struct Style {
    /// The characters that the user named as the cells.
    pub cells: Option<String>,
    pub grid: Grid,
    /// The mark of a free cell, once a board has shown it.
    pub mark: Option<char>,
    /// Every mark seen so far.
    pub seen: Vec<char>,
}

impl Style {
    pub fn named_cells(&self) -> &str {
        self.cells.as_deref().unwrap_or("")
    }

    /// Whether a line is made of marks that the boards so far have used.
    pub fn is_like_a_row(&self, line: &[u8]) -> bool {
        let is_known = |mark| self.seen.contains(&mark) || ".#?,;".contains(mark) || self.named_cells().contains(mark);
        marks(&String::from_utf8_lossy(line)).all(|(_, mark)| is_known(mark))
    }
}

/// The lines of one board, each with its number.
#[derive(Default)]
pub struct Drawing {
    pub lines: Vec<String>,
    pub numbers: Vec<u64>,
    /// The declared width, and the line that declares it.
    pub declared: Option<(usize, u64)>,
}

impl Drawing {
    pub fn push(&mut self, line: &[u8], number: u64) {
        self.lines.push(String::from_utf8_lossy(line).into_owned());
        self.numbers.push(number);
    }

    /// `None` if it has more than [`Board::MAX_CELLS`] cells.
    pub fn board(mut self, style: &mut Style) -> Outcome<Option<Board>> {
        let mut layers = 1;
        if self.declared.is_none() && !style.named_cells().contains('|') && self.lines.iter().all(|it| it.contains('|'))
        {
            (self.lines, layers) = layout::stacked(&self.lines);
            self.numbers = self.numbers.repeat(layers);
        }
        let sheet = layout::sheet(&self.lines, style.named_cells()).transpose().map_err(|(row, field)| {
            self.fault_at(row, &field, "a field holds one cell, and this one has several characters".into())
        })?;
        let mark = self.free_mark(sheet.as_ref().unwrap_or(&self.lines), style)?;
        let rows = self.rows(sheet, mark == Some('.'), style.grid)?;
        let rows = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.trim_end().chars())));
        let width = self.declared.map_or(rows.iter().map(Vec::len).fold(1, usize::max), |(width, _)| width);
        if let Some(row) = rows.iter().position(|row| row.len() > width) {
            return Err(self.wrong_length(row, rows[row].len(), width));
        }
        let at = |row: usize, column: usize| rows[row].get(column).copied().unwrap_or(' ');
        let is_free = |cell: char| match mark {
            Some(mark) => cell == mark || cell == '?',
            None => cell != ' ' && style.named_cells().contains(cell),
        };
        let Ok(board) = Board::from_fn(rows.len(), width, |row, column| is_free(at(row, column))) else {
            return Ok(None);
        };
        let board = board.with_optional(|row, column| at(row, column) == '?');
        Ok(Some(Board { layers: (layers > 1).then_some(layers), ..board }))
    }

    /// The one mark of free cells, or `None` where the user has named them.
    fn free_mark(&self, rows: &[String], style: &mut Style) -> Outcome<Option<char>> {
        let mut tally = BTreeMap::new();
        rows.iter().flat_map(|row| marks(row)).for_each(|(_, mark)| *tally.entry(mark).or_insert(0usize) += 1);
        if let Some(&mark) = tally.keys().find(|&&mark| mark.is_control() || mark == char::REPLACEMENT_CHARACTER) {
            return Err(self.unexpected(mark, "is this text, in UTF-8 or in UTF-16 with its byte-order mark?"));
        }
        // A keyboard left in full-width mode types a twin of the mark that was meant.
        let is_twin = |&&mark: &&char| {
            narrow(mark).is_some_and(|it| style.named_cells().contains(it) && !style.named_cells().contains(mark))
        };
        if let Some(&mark) = tally.keys().find(is_twin) {
            return Err(
                self.unexpected(mark, "it is the full-width form of a mark in --cells; type it anew, or add it there")
            );
        }
        let new = Vec::from_iter(tally.keys().filter(|mark| !style.seen.contains(mark)));
        style.seen.extend(new);
        if style.cells.is_some() {
            return Ok(None);
        }
        let odd = tally.keys().copied().filter(|mark| !".#?".contains(*mark));
        let own = match (odd.clone().next(), tally.len() - usize::from(tally.contains_key(&'?'))) {
            (None, _) => Some('.'),
            (only, 1) => only,
            _ => None,
        };
        if own.is_some() && own == style.mark.or(own) {
            style.mark = own;
            return Ok(own);
        }
        let mut candidates =
            Vec::from_iter(tally.keys().copied().chain(style.mark.filter(|it| !tally.contains_key(it))));
        candidates.sort_by_key(|&mark| (mark != '.', mark == '#', std::cmp::Reverse(tally.get(&mark))));
        let options = Vec::from_iter(candidates.iter().take(3).map(|&mark| cells_option(mark))).join(" or ");
        let rarest = odd.min_by_key(|mark| tally[mark]).or(tally.keys().next().copied()).unwrap_or(' ');
        Err(self.unexpected(rarest, &format!("it is unclear which marks are the cells to cover; add {options}")))
    }

    /// The rows, with one character for each cell. Among dots, blanks have always meant nothing.
    fn rows(&self, sheet: Option<Vec<String>>, is_dotted: bool, grid: Grid) -> Outcome<Vec<String>> {
        let lines = &self.lines;
        let squeezed = layout::squeezed(sheet.as_ref().unwrap_or(lines));
        let lengths = Vec::from_iter(squeezed.iter().map(|row| row.chars().count()));
        let width = self.declared.map_or(lengths.first().copied().unwrap_or(0), |(width, _)| width);
        let uneven = lengths.iter().position(|&length| length != width);
        let slanted = (grid == Grid::Hex && sheet.is_none()).then(|| layout::spaced(lines, true)).flatten();
        let has_hashes = squeezed.iter().any(|row| row.contains('#'));
        match (uneven, slanted) {
            (None, _) if self.declared.is_some() => Ok(squeezed),
            (_, Some(rows)) if self.declared.is_none() => Ok(rows),
            (None, _) if is_dotted && has_hashes && sheet.is_none() => Ok(squeezed),
            (Some(row), _) if is_dotted && !(has_hashes && sheet.is_some()) => {
                Err(self.wrong_length(row, lengths[row], width))
            }
            (None, _) if is_dotted && !has_hashes => self.check_layout(width).map(|()| squeezed),
            _ => match sheet.or_else(|| layout::spaced(lines, false)) {
                Some(rows) => Ok(rows),
                None => layout::literal(lines).map_err(|row| {
                    self.fault_at(
                        row,
                        "\t",
                        "a tab has no fixed width: draw with blanks, or put one cell in each field".into(),
                    )
                }),
            },
        }
    }

    /// Fails unless all rows have their cells at the same, evenly spaced, columns.
    fn check_layout(&self, width: usize) -> Outcome<()> {
        let columns = |line| marks(line).filter(|(_, mark)| matches!(mark, '.' | '?')).map(|(column, _)| column);
        let first = Vec::from_iter(columns(&self.lines[0]));
        let is_even = (2..width).all(|index| first[index] - first[index - 1] == first[1] - first[0]);
        match self.lines.iter().position(|line| !is_even || !columns(line).eq(first.iter().copied())) {
            None => Ok(()),
            Some(row) => {
                let option = cells_option('.');
                let cause = format!("these rows have uneven indents or gaps; if those are blocked cells, add {option}");
                Err(self.fault(row, 0..usize::MAX, cause))
            }
        }
    }

    fn wrong_length(&self, row: usize, cells: usize, width: usize) -> ParseError {
        let source =
            self.declared.map_or(format!("line {} has", self.numbers[0]), |(_, line)| format!("line {line} declares"));
        let length = if cells < width { "short" } else { "long" };
        let mut cause = format!("this row is too {length}: it has {cells} cells, but {source} {width}");
        if self.declared.is_none() || cells < width {
            cause += &format!("; if blank and missing cells are blocked, add {}", cells_option('.'));
        }
        // Marks the first surplus cell, or the place of the first missing one.
        let line = self.lines[row].trim_end();
        let mut starts = line.char_indices().filter(|&(_, mark)| !super::is_blank(mark) && !",;".contains(mark));
        self.fault(row, starts.nth(width).map_or(line.len(), |(at, _)| at)..line.len(), cause)
    }

    fn unexpected(&self, mark: char, hint: &str) -> ParseError {
        let row = self.lines.iter().position(|line| line.contains(mark)).unwrap_or(0);
        self.fault_at(row, &mark.to_string(), format!("unexpected character {mark:?}: {hint}"))
    }

    fn fault_at(&self, row: usize, text: &str, cause: String) -> ParseError {
        let start = self.lines[row].find(text).unwrap_or(0);
        self.fault(row, start..start + text.len(), cause)
    }

    fn fault(&self, row: usize, span: Range<usize>, cause: String) -> ParseError {
        ParseError::new(cause, self.numbers[row], self.lines[row].as_bytes(), span)
    }
}

/// The ASCII character of which `mark` is the full-width form.
fn narrow(mark: char) -> Option<char> {
    char::from_u32(u32::from(mark).checked_sub(0xfee0)?).filter(char::is_ascii_graphic)
}

/// The option that names `mark` as the cells, as a shell reads it.
fn cells_option(mark: char) -> String {
    if mark == '\'' { r#"--cells "'""#.into() } else { format!("--cells '{mark}'") }
}
