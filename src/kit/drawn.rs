//! Reads a file of drawings, of which the largest is the board and the others are its pieces.
//!
//! The board may be drawn as a piece is, or as a board is, or only be given by the sizes in a
//! heading. All of those are tried. Where some have the area of their pieces, the others are dropped.

use super::{Kit, fault};
use crate::board::{Board, ReadError, Reader, cells_option};
use crate::drawing::{Reading, has_pointers, is_pointer, list_readings, marks};
use crate::grid::Grid;
use crate::tile::file::{self, Contents, Drawn, File, Settings};
use crate::tile::{Copies, Excerpt, SpecError, TileReader, read_text};
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io::Read;

/// A piece that is padded with `.` can take more room in a file than the board.
const MOST_TRIED_BLOCKS: usize = 6;

/// One way to tell the board from its pieces.
struct Division {
    board: Board,
    pieces: Contents,
    /// Where the board is, in words.
    source: String,
    picked_by: String,
}

/// A file, with its heading blanked out.
struct Drawings<'a> {
    lines: Vec<Excerpt<'a>>,
    heading: Vec<Excerpt<'a>>,
    settings: Settings,
}

fn read_error(error: SpecError) -> ReadError {
    error.fault.into()
}

impl Kit {
    /// Reads one file of drawings. The largest is the board, and the others are pieces, which are
    /// used once each unless their headings say otherwise. `cells` names the marks of the board's
    /// cells, as for [`Reader::cells`].
    ///
    /// # Errors
    /// A [`ReadError`] that names the line and the cause.
    pub fn from_drawings(source: impl Read, reader: TileReader, cells: Option<&str>) -> Result<Self, ReadError> {
        let text = read_text(source)?;
        let mut lines = file::lines(&text);
        let heading = take_heading(&mut lines);
        let has_layers = lines.iter().any(|line| line.text.contains('|'));
        let settings = reader.settings(has_layers.then_some(Grid::Cube));
        let drawings = Drawings { lines, heading, settings };
        let Division { board, pieces, source, .. } = drawings.the_only_division(cells)?;

        let mut note = format!("the board is {source}, and there are {} pieces", pieces.tiles.len());
        note.extend(pieces.note.map(|how| format!(": {how}")));
        note.extend(
            drawings.heading.first().map(|line| format!("; the heading from line {} on is skipped", line.number)),
        );
        let once = |piece: Drawn| Drawn { copies: piece.copies.or(Some(Copies::ONE)), ..piece };
        let tiles = reader.grid(settings.grid).shapes(pieces.tiles.into_iter().map(once).collect());
        Ok(Self { board, tiles: tiles.map_err(read_error)?, note: Some(note) })
    }
}

/// Blanks out the lines of numbers and words at the top, and returns them.
fn take_heading<'a>(lines: &mut [Excerpt<'a>]) -> Vec<Excerpt<'a>> {
    let distinct = |line: &Excerpt| BTreeSet::from_iter(marks(line.text).map(|(_, mark)| mark));
    let mut heading = Vec::new();
    for index in 0..lines.len() {
        let (line, own) = (lines[index], distinct(&lines[index]));
        let below = lines.get(index + 1).map(distinct).unwrap_or_default();
        let is_text = own.iter().all(|mark| mark.is_alphanumeric() || ",×'-".contains(*mark));
        let digits = Vec::from_iter(own.iter().copied().filter(char::is_ascii_digit));
        let is_a_mark =
            |digit: char| lines[index + 1..].iter().any(|line| line.text.contains(digit) && !line.text.contains(':'));
        let is_drawn_in_digit = digits.len() == 1 && !own.iter().any(|it| it.is_alphabetic()) && is_a_mark(digits[0]);
        let has_number = !digits.is_empty() && !is_drawn_in_digit;
        // Most letters in a row of a picture go on in the next row.
        let goes_on = 2 * own.intersection(&below).count() >= own.len();
        if is_text && (has_number || own.len() > 2) && !goes_on {
            heading.push(line);
            lines[index] = Excerpt::whole("", line.number);
        } else if !own.is_empty() {
            break;
        }
    }
    heading
}

impl Drawings<'_> {
    fn the_only_division(&self, cells: Option<&str>) -> Result<Division, ReadError> {
        let (mut attempts, mut unread_board) = (Vec::new(), None);
        for (block, cells) in self.possible_boards(cells) {
            match self.board_in(block, &cells) {
                Ok(board) => attempts.push(self.with_board_apart(board, block, &cells)),
                Err(fault) => unread_board = unread_board.or(Some(fault)),
            }
        }
        if cells.is_none() {
            attempts.push(self.with_board_as_piece());
            attempts.extend(self.with_board_from_heading());
        }
        let (mut divisions, mut first_fault) = (Vec::<Division>::new(), None);
        for attempt in attempts {
            match attempt {
                Ok(it) if divisions.iter().any(|other| other.board.is_shifted(&it.board, self.settings.grid)) => {}
                Ok(division) => divisions.push(division),
                Err(fault) => first_fault = first_fault.or(Some(fault)),
            }
        }
        if divisions.iter().any(Division::adds_up) {
            divisions.retain(Division::adds_up);
        } else if let Some(fault) = unread_board {
            // That may be the board that was meant.
            return Err(fault);
        }
        if divisions.len() > 1 {
            let reading = |it: Division| Reading { picked_by: it.picked_by, picture: it.board.drawing() };
            let readings = list_readings(&Vec::from_iter(divisions.into_iter().map(reading)));
            return Err(self.fault_at_start(format!("the board can be read in several ways; pick one{readings}")));
        }
        divisions.pop().ok_or_else(|| first_fault.unwrap_or_else(|| self.fault_at_start("the file holds no drawing")))
    }

    fn fault_at_start(&self, cause: impl Into<String>) -> ReadError {
        let first = self.lines.iter().find(|line| !line.text.is_empty());
        fault(cause, first.map_or(1, |line| line.number), first.map_or("", |line| line.line))
    }

    fn pieces(&self, lines: &[Excerpt], settings: Settings) -> Result<Contents, ReadError> {
        File::new(lines).and_then(|file| file.read(settings)).map_err(read_error)
    }

    /// The largest blocks of rows, each with every choice of marks that could be its cells.
    fn possible_boards(&self, cells: Option<&str>) -> Vec<(&[Excerpt<'_>], String)> {
        let blocks = self.lines.split(|line| line.text.is_empty()).map(without_name);
        let mut blocks = Vec::from_iter(blocks.filter(|block| !block.is_empty() && !block[0].text.contains('/')));
        blocks.sort_by_key(|block| Reverse(block.iter().map(|line| marks(line.text).count()).sum::<usize>()));
        let is_elsewhere = |block: &[Excerpt], mark: char| {
            let is_outside =
                |line: &&Excerpt| !(block[0].number..=block[block.len() - 1].number).contains(&line.number);
            self.lines.iter().filter(is_outside).any(|line| line.text.contains(mark))
        };
        let choices = |block: &[Excerpt]| {
            let marks = block.iter().flat_map(|line| marks(line.text)).map(|(_, mark)| mark);
            let marks = BTreeSet::from_iter(marks.filter(|mark| !"?|,;\"".contains(*mark)));
            let optional = if block.iter().any(|line| line.text.contains('?')) { "?" } else { "" };
            match cells {
                Some(cells) => vec![cells.to_owned()],
                None if has_pointers(marks.iter().copied()) => {
                    vec![String::from_iter(marks.iter().filter(|&&mark| is_pointer(mark))) + optional]
                }
                None if marks.len() > 2 => Vec::new(),
                // Beside `#`, a dot is a cell of a board. Beside the mark of the pieces, it is a gap.
                None if marks.len() == 2
                    && !marks.contains(&'#')
                    && marks.iter().all(|&it| it == '.' || is_elsewhere(block, it)) =>
                {
                    marks.iter().filter(|&&mark| mark != '.').map(|mark| format!("{mark}{optional}")).collect()
                }
                None => marks.iter().rev().map(|mark| format!("{mark}{optional}")).collect(),
            }
        };
        let largest = blocks.into_iter().take(MOST_TRIED_BLOCKS);
        largest.flat_map(|block| choices(block).into_iter().map(move |cells| (block, cells))).collect()
    }

    fn board_in(&self, block: &[Excerpt], cells: &str) -> Result<Board, ReadError> {
        // Blank lines above it keep the numbers of its own.
        let above = "\n".repeat(block[0].number as usize - 1);
        let rows = above + &Vec::from_iter(block.iter().map(|line| line.line)).join("\n");
        let mut reader = Reader::new(rows.as_bytes()).cells(cells).grid(self.settings.grid);
        reader.next().unwrap_or_else(|| Err(self.fault_at_start("these numbers are no drawing")))
    }

    /// The `board` that a `block` of its own draws in the marks `cells`.
    fn with_board_apart(&self, board: Board, block: &[Excerpt], cells: &str) -> Result<Division, ReadError> {
        let (first, last) = (block[0].number, block[block.len() - 1].number);
        let start =
            self.lines[..first as usize - 1].iter().rposition(|line| line.text.is_empty()).map_or(0, |it| it + 1);
        let others = [&self.lines[..start], &self.lines[last as usize..]].concat();
        if others.iter().all(|line| line.text.is_empty()) {
            return self.with_board_as_piece();
        }
        let pieces = self.pieces(&others, self.settings)?;
        let source = format!("drawn in `{cells}` from line {first} on");
        Division { board, pieces, source, picked_by: cells_option(cells) }.checked(self)
    }

    /// The largest of all drawings as the board, wherever it stands.
    fn with_board_as_piece(&self) -> Result<Division, ReadError> {
        let mut pieces = self.pieces(&self.lines, Settings { longest_side: usize::MAX, ..self.settings })?;
        let largest = (0..pieces.tiles.len()).max_by_key(|&index| pieces.tiles[index].shape.cells().len());
        let board = pieces.tiles.remove(largest.expect("a file has a drawing")).shape.board();
        let (source, picked_by) = ("the largest drawing".into(), "put blank lines around the board".into());
        Division { board, pieces, source, picked_by }.checked(self)
    }

    /// The open board whose height and width start the heading, if all drawings together have its area.
    fn with_board_from_heading(&self) -> Option<Result<Division, ReadError>> {
        let words = self.heading.first()?.text.split(|mark: char| !mark.is_ascii_digit());
        let mut numbers = words.filter_map(|word| word.parse::<u16>().ok().map(usize::from));
        let (height, width) = (numbers.next()?, numbers.next()?);
        let pieces = self.pieces(&self.lines, self.settings).ok()?;
        let source = format!("the open {height}x{width} of the heading");
        let board = (area(&pieces).0 == (height * width) as u64).then(|| Board::open(height, width).ok())??;
        Some(Ok(Division { board, pieces, source, picked_by: "draw the board".into() }))
    }
}

/// A block of rows without the name above them.
fn without_name<'b, 'a>(block: &'b [Excerpt<'a>]) -> &'b [Excerpt<'a>] {
    let Some((first, rows)) = block.split_first() else { return block };
    let letters = BTreeSet::from_iter(first.text.chars().filter(|mark| mark.is_alphanumeric()));
    let is_new = |letter: &char| rows.iter().all(|row| !row.text.contains(*letter));
    let is_word = !rows.is_empty()
        && (letters.len() > 2 || letters.iter().all(is_new))
        && !letters.is_empty()
        && !first.text.contains(['.', '#', '^']);
    if first.text.contains(':') || is_word { rows } else { block }
}

/// The least and the most cells that pieces cover.
fn area(pieces: &Contents) -> (u64, u64) {
    let (mut least, mut most) = (0u64, 0u64);
    for piece in &pieces.tiles {
        let (Copies { min, max }, cells) = (piece.copies.unwrap_or(Copies::ONE), piece.shape.cells().len() as u64);
        least = least.saturating_add(min.saturating_mul(cells));
        most = most.saturating_add(max.unwrap_or(u64::MAX).saturating_mul(cells));
    }
    (least, most)
}

impl Division {
    fn checked(self, drawings: &Drawings) -> Result<Self, ReadError> {
        let largest = self.pieces.tiles.iter().map(|piece| piece.shape.cells().len()).max();
        match largest {
            None => Err(drawings.fault_at_start("this is the only drawing, so there is a board but no piece")),
            Some(largest) if largest >= self.board.area() => Err(drawings.fault_at_start(
                "no drawing is larger than all others, so none is the board; put `|` between the layers of one",
            )),
            Some(_) => Ok(self),
        }
    }

    /// Whether the pieces can have the board's area.
    fn adds_up(&self) -> bool {
        let ((least, most), free) = (area(&self.pieces), self.board.area() as u64);
        least <= free && free - self.board.optional_area() as u64 <= most
    }
}
