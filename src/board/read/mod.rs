//! Reads boards from text, one at a time: the forms of a file, and what may stand around them.

mod candidates;
mod drawing;
mod error;
mod layouts;
mod legend;
mod lines;
mod opening;
mod rows;
mod scan;
mod style;

pub use error::{Note, ParseError, ReadError};
pub(crate) use legend::cells_option;
pub(crate) use lines::Lines;

use super::Board;
use crate::drawing::Layout;
use crate::grid::{Grid, Wrap};
use scan::{Content, Numbers};
use std::{io::Read, ops::Range, str::FromStr};
use style::Style;

/// A board, with the tile that BOARDCOVER2's input draws below it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    /// The board.
    pub board: Board,
    /// The tile, as a board whose free cells are the tile's own.
    pub tile: Option<Box<Board>>,
}

impl From<Board> for Case {
    fn from(board: Board) -> Self {
        Self { board, tile: None }
    }
}

#[derive(Clone, Copy)]
enum Form {
    Unknown,
    /// The judge's form, with the case count and its line.
    Counted {
        cases: u64,
        line: u64,
    },
    Sized,
    Bare,
    Finished,
}

/// Streams the boards of a text: the judge's form, sizes and rows alone, or bare rows.
///
/// It takes files as people save them: any line ending, a byte-order mark, UTF-16, stray blanks,
/// spreadsheets, and drawings in any one mark. Where a drawing could be read in several ways,
/// the error shows them. It stops after the first error, unless that [is past a limit](ReadError::is_past_limit).
/// Time is linear, and memory is that of one board.
///
/// ```
/// let text = "2\n2 3\n...\n...\n1 2\n#.\n";
/// let boards: Vec<_> = boardcover::Reader::new(text.as_bytes()).collect::<Result<_, _>>()?;
/// assert_eq!(boards[1].area(), 1);
/// # Ok::<(), boardcover::ReadError>(())
/// ```
pub struct Reader<R> {
    lines: Lines<R>,
    /// How much of the current line has been used.
    at: usize,
    form: Form,
    /// The boards begun so far.
    case: u64,
    eager: bool,
    /// The height of the last board and the line that declared it.
    declared: (u64, u64),
    style: Style,
    notes: Vec<Note>,
    /// The bytes that one board may take while it is read.
    room: u64,
    /// For each row of the last board with tiles on it, the number and the text of its line.
    sources: Vec<(u64, String)>,
}

impl<R: Read> Reader<R> {
    /// A reader of `source`, which needs no buffering of its own.
    pub fn new(source: R) -> Self {
        let lines = Lines::new(source);
        Self {
            lines,
            at: 0,
            form: Form::Unknown,
            case: 0,
            eager: false,
            declared: (0, 0),
            style: Style::default(),
            notes: Vec::new(),
            room: u64::MAX,
            sources: Vec::new(),
        }
    }

    /// Yields a board as soon as its declared rows are in, as suits a pipe or a terminal.
    /// Otherwise it waits for the next line, which could show that the board has too many rows.
    pub fn eager(self, eager: bool) -> Self {
        Self { eager, ..self }
    }

    /// Takes these characters as the cells to cover, and every other one, and every blank or
    /// missing cell, as blocked. If `?` is among them, it is an optional cell.
    ///
    /// ```
    /// let board = boardcover::Reader::new("1,0\n1,1".as_bytes()).cells("1").next().unwrap()?;
    /// assert_eq!(board.to_string(), ".#\n..\n");
    /// # Ok::<(), boardcover::ReadError>(())
    /// ```
    pub fn cells(mut self, cells: &str) -> Self {
        self.style.cells = Some(cells.into());
        self
    }

    /// Reads drawings on this grid: hexagons may be staggered, triangles drawn in `^` and `v`, and
    /// on cubes, bare blocks of rows between blank lines are the layers of one board.
    pub fn grid(mut self, grid: Grid) -> Self {
        self.style.grid = grid;
        self
    }

    /// Reads drawings in this layout, where they could have several.
    pub fn layout(mut self, layout: Layout) -> Self {
        self.style.layout = Some(layout);
        self
    }

    /// Refuses a drawing whose edges could not be joined in this way as they are drawn.
    pub fn wrap(mut self, wrap: Wrap) -> Self {
        self.style.wrap = wrap;
        self
    }

    /// Takes letters as tiles that are [laid already](Board::with_placed).
    ///
    /// ```
    /// let board = boardcover::Reader::new("bb.\nb..".as_bytes()).placed(true).next().unwrap()?;
    /// assert_eq!(boardcover::count(&board)?, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn placed(mut self, placed: bool) -> Self {
        self.style.has_placed = placed;
        self
    }

    /// Passes over a board that would take more than `bytes` to read, with an error of the kind
    /// [`OutOfMemory`](std::io::ErrorKind::OutOfMemory).
    pub fn memory(self, bytes: u64) -> Self {
        Self { room: bytes, ..self }
    }

    /// How the text was read so far, wherever it is not in the plain form.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// A fault at a `cell` of the last board, on which a tile is laid as this `letter`.
    #[cfg(feature = "cli")]
    pub(crate) fn fault_at_letter(&self, (row, _): crate::grid::Cell, letter: char, cause: String) -> ReadError {
        let (number, line) = &self.sources[row];
        let start = line.find(letter).unwrap_or(0);
        self.in_this_case(ParseError::new(cause, *number, line.as_bytes(), start..start + letter.len_utf8()))
    }

    /// The next board, with its tile if the input is BOARDCOVER2's, where the sizes are `H W R C`.
    pub fn next_case(&mut self) -> Option<Result<Case, ReadError>> {
        self.advance(true)
    }

    #[inline]
    fn advance(&mut self, takes_tiles: bool) -> Option<Result<Case, ReadError>> {
        if let Form::Finished = self.form {
            return None;
        }
        let case = self.case(takes_tiles).transpose();
        if !matches!(&case, Some(outcome) if outcome.as_ref().err().is_none_or(ReadError::is_past_limit)) {
            self.form = Form::Finished;
        }
        if let Some(line) = self.lines.wrapping.filter(|&line| !self.notes.contains(&Note::Wrapping(line))) {
            self.notes.push(Note::Wrapping(line));
        }
        case
    }

    fn case(&mut self, takes_tiles: bool) -> Result<Option<Case>, ReadError> {
        if let Form::Unknown = self.form {
            self.form = self.opening()?;
        }
        let content = self.peek()?;
        match (self.form, content) {
            (Form::Counted { cases, line }, None) if self.case < cases => {
                let found = self.case;
                self.case += 1;
                Err(self.fault_here(format!(
                    "too few cases: line {line} declares {cases}, but the input ends after {found}"
                )))
            }
            (Form::Counted { cases: 0, .. }, None) => {
                self.notes.push(Note::NoCases);
                Ok(None)
            }
            (_, None) => Ok(None),
            (Form::Bare, _) => {
                self.case += 1;
                self.bare_board().map(|board| Some(board.into()))
            }
            (Form::Counted { cases: 0, line }, _) => Err(self.more_cases(0, line)),
            (_, Some(content)) if self.case > 0 && self.is_row(content) => Err(self.extra_row()),
            (Form::Counted { cases, .. }, _) if self.case == cases => self.trailer().map(|()| None),
            (_, Some(Content::Numbers(sizes))) if (2..=4).contains(&sizes.values().len()) => {
                self.sized_case(sizes, takes_tiles).map(Some)
            }
            (Form::Sized, _) => self.trailer().map(|()| None),
            _ => {
                self.case += 1;
                Err(self.expected_sizes())
            }
        }
    }

    /// Reads the case whose `sizes` are `H W`, `L H W` or `H W R C`.
    fn sized_case(&mut self, sizes: Numbers, takes_tiles: bool) -> Result<Case, ReadError> {
        self.case += 1;
        let (values, span) = (sizes.values(), self.at..sizes.end);
        if values.contains(&0) {
            let sides = Vec::from_iter(values.iter().map(u64::to_string)).join("x");
            return Err(self.fault(format!("a board of {sides} has no cells"), span));
        } else if values.len() == 4 && !takes_tiles {
            return Err(self.fault(
                "four sizes start a case of BOARDCOVER2, which only `pack` reads, with no option for tiles".into(),
                span,
            ));
        }
        let side = |index: usize| usize::try_from(values[index]).unwrap_or(usize::MAX);
        let layers = (values.len() == 3).then(|| side(0));
        let (height, width) = layers.map_or((side(0), side(1)), |layers| (layers.saturating_mul(side(1)), side(2)));
        (self.declared, self.at) = ((height as u64, self.lines.number), sizes.end);
        let board = self.sized_board(height, width);
        let mut tile = None;
        if values.len() == 4 && board.as_ref().err().is_none_or(ReadError::is_past_limit) {
            self.declared.0 = self.declared.0.saturating_add(values[2]);
            let gaps = self.sized_board(side(2), side(3))?;
            tile = Some(Board::build(gaps.height, gaps.width, |row, column| !gaps.is_free(row, column)).into());
        }
        let board = Board { layers, ..board? };
        self.check_stagger(&board, true)?;
        if self.skip_blanks(!self.eager)?
            && (self.style.mark != Some('.') || !self.lines.current()[self.at].is_ascii_digit())
            && self.is_row(scan::classify(self.lines.current(), self.at))
        {
            return Err(self.extra_row());
        }
        Ok(Case { board, tile })
    }

    /// Whether the current line, which stands where sizes might, is a row.
    #[inline]
    fn is_row(&self, content: Content) -> bool {
        match content {
            Content::Row => true,
            Content::Numbers(sizes) if (2..=4).contains(&sizes.values().len()) && !sizes.values().contains(&0) => false,
            _ => {
                let line = &self.lines.current()[self.at..];
                self.style.is_like_a_row(line) && !line.iter().all(|byte| b",;".contains(byte))
            }
        }
    }

    /// Passes over the text after the last case, unless it hides another board.
    fn trailer(&mut self) -> Result<(), ReadError> {
        let (first, mut suspect) = (self.lines.number, None);
        self.case += 1;
        if let Form::Sized = self.form {
            suspect = Some(self.expected_sizes());
        }
        while let Some(content) = self.peek()? {
            match (self.form, content) {
                _ if self.is_row(content) => suspect.take().map_or(Ok(()), Err)?,
                (Form::Counted { cases, line }, Content::Numbers(sizes)) if sizes.values().len() > 1 => {
                    suspect = Some(self.more_cases(cases, line));
                    self.at = sizes.end;
                    continue;
                }
                (Form::Counted { .. }, _) => suspect = None,
                _ => {}
            }
            self.at = self.lines.current().len();
        }
        self.notes.push(Note::Trailer(first));
        Ok(())
    }

    /// Moves to the next character that is not a blank, and tells whether there is one.
    #[inline]
    fn skip_blanks(&mut self, wait: bool) -> Result<bool, ReadError> {
        loop {
            self.at = scan::skip_blanks(self.lines.current(), self.at);
            if self.at < self.lines.current().len() {
                return Ok(true);
            }
            if !(wait || self.lines.is_ready()) || !self.next_line()? {
                return Ok(false);
            }
        }
    }

    fn next_line(&mut self) -> Result<bool, ReadError> {
        self.at = 0;
        Ok(self.lines.advance()?)
    }

    fn peek(&mut self) -> Result<Option<Content>, ReadError> {
        Ok(self.skip_blanks(true)?.then(|| scan::classify(self.lines.current(), self.at)))
    }

    #[cold]
    fn fault(&self, cause: String, span: Range<usize>) -> ReadError {
        self.in_this_case(ParseError::new(cause, self.lines.number.max(1), self.lines.current(), span))
    }

    fn in_this_case(&self, fault: ParseError) -> ReadError {
        Box::new(ParseError { case: Some(self.case.max(1)), ..fault }).into()
    }

    fn fault_here(&self, cause: String) -> ReadError {
        self.fault(cause, self.at..self.lines.current().len())
    }

    fn expected_sizes(&self) -> ReadError {
        self.fault_here("expected the sizes of a board, as HEIGHT WIDTH".into())
    }

    fn extra_row(&self) -> ReadError {
        let (height, line) = self.declared;
        self.fault_here(format!("more rows than the {height} that line {line} declares"))
    }

    fn more_cases(&self, cases: u64, line: u64) -> ReadError {
        self.fault_here(format!("more cases than the {cases} that line {line} declares"))
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Board, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance(false).map(|case| case.map(|case| case.board))
    }
}

/// Parses a text that holds exactly one board, in any form that [`Reader`] takes.
impl FromStr for Board {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        let mut reader = Reader::new(text.as_bytes());
        match (reader.next().transpose()?, reader.next().transpose()?) {
            (Some(board), None) => Ok(board),
            _ => Err(reader.fault_here("expected exactly one board".into())),
        }
    }
}
