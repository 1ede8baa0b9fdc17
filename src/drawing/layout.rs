//! Where the marks of a drawing lie: as they stand, spaced out, or in the fields of a spreadsheet.

use super::{Fault, Sketch, Stack, marks};
use num_integer::Integer;

/// How the characters of a drawing stand for cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Layout {
    /// Each character is a cell, and a blank is a blocked one.
    Columns,
    /// Blanks mean nothing.
    Squeezed,
    /// The cells stand in evenly spaced columns.
    Spaced,
    /// Hexagons stand two characters apart, and between those of the row above.
    Staggered,
    /// Each field of a spreadsheet is a cell, and an empty one is blocked.
    Sheet,
}

impl std::fmt::Display for Layout {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// The rows of a spreadsheet's file.
pub struct Sheet {
    pub sketch: Sketch,
    /// The first row that has another number of fields than the one at the top.
    pub ragged_row: Option<usize>,
}

impl Stack {
    /// The marks in the columns where they stand, with a tab as one blank.
    pub fn columns(&self) -> Sketch {
        Sketch::new(self.rows.iter().map(|row| marks(row)), self.layers)
    }

    /// Fails if a tab leaves the columns in doubt. An indent that all rows share does not.
    pub fn check_tabs(&self, advice: &str) -> Result<(), Fault> {
        let shared = self.rows.iter().map(|row| row.len() - row.trim_start_matches('\t').len()).min().unwrap_or(0);
        match self.rows.iter().position(|row| row[shared..].trim_end().contains('\t')) {
            Some(row) => Err(Fault::new(self.lines[row], "\t", format!("a tab has no fixed width: {advice}"))),
            None => Ok(()),
        }
    }

    /// `None` if these are not the rows of a spreadsheet. The characters `cells` never split fields.
    pub fn sheet(&self, cells: &str) -> Result<Option<Sheet>, Fault> {
        let splits = |&mark: &char| !cells.contains(mark) && self.rows.iter().any(|row| row.contains(mark));
        match [',', ';', '\t'].into_iter().find(splits) {
            None => Ok(None),
            // Tabs around longer runs of cells are mere blanks.
            Some('\t') => Ok(self.fields(b'\t').ok()),
            Some(separator) => self.fields(separator as u8).map(Some),
        }
    }

    fn fields(&self, separator: u8) -> Result<Sheet, Fault> {
        // The reader would skip an empty line, which is a row of blocked cells.
        let text = self.rows.join(" \n") + " ";
        let mut format = csv::ReaderBuilder::new();
        let mut reader = format.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
        let (mut rows, mut lengths) = (Vec::new(), Vec::new());
        for (record, &line) in reader.records().flatten().zip(&self.lines) {
            if let Some(long) = record.iter().find(|field| marks(field).nth(1).is_some()) {
                return Err(Fault::new(
                    line,
                    long.trim(),
                    "a field holds one cell, and this one has several characters",
                ));
            }
            rows.push(String::from_iter(record.iter().map(|field| marks(field).next().map_or(' ', |(_, it)| it))));
            lengths.push(record.len());
        }
        if rows.len() != self.rows.len() {
            let row = self.rows.iter().position(|row| row.contains('"')).unwrap_or(0);
            return Err(Fault::new(self.lines[row], "\"", "this quote is never closed"));
        }
        let sketch = Sketch::new(rows.iter().map(|row| marks(row)), self.layers);
        Ok(Sheet { sketch, ragged_row: lengths.iter().position(|&length| length != lengths[0]) })
    }
}

impl Sketch {
    /// How many columns apart the marks stand, if they do so evenly and never touch.
    pub fn pitch(&self) -> Option<usize> {
        let ((_, first), _) = self.marks().next()?;
        let pitch = self.marks().fold(0, |pitch: usize, ((_, column), _)| pitch.gcd(&column.abs_diff(first)));
        (pitch > 1 && self.has_neighbours(pitch, |_| true)).then_some(pitch)
    }

    /// The sketch whose cells stand `pitch` columns apart in this one.
    pub fn unspaced(&self, pitch: usize) -> Self {
        self.rearranged(|(_, column), _| Some(column / pitch))
    }
}
