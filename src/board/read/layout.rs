//! Where the marks of a drawing lie: in the fields of a spreadsheet, spaced out, or as they stand.
//!
//! Each function rewrites a drawing with one character for each cell, and a blank for an empty one.

use super::scan::is_blank;

/// The marks of a line, each with its column.
pub fn marks(line: &str) -> impl Iterator<Item = (usize, char)> + Clone {
    let visible = line.chars().filter(|&it| !matches!(it, '\u{feff}' | '\u{200b}'));
    visible.enumerate().filter(|&(_, mark)| !is_blank(mark))
}

/// The rows with no blanks at all.
pub fn squeezed(lines: &[String]) -> Vec<String> {
    lines.iter().map(|line| marks(line).map(|(_, mark)| mark).collect()).collect()
}

/// The rows of a spreadsheet's file, or `None` if this is not one. Characters in `cells` never
/// split fields. The error is the row of a field that is too long, and that field.
pub fn sheet(lines: &[String], cells: &str) -> Option<Result<Vec<String>, (usize, String)>> {
    let splits = |&mark: &char| !cells.contains(mark) && lines.iter().any(|line| line.contains(mark));
    let separator = [',', ';', '\t'].into_iter().find(splits)?;
    // The reader would skip an empty line, which is a row of blocked cells.
    let text = lines.join(" \n") + " ";
    let mut format = csv::ReaderBuilder::new();
    let mut reader = format.delimiter(separator as u8).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let row = |(index, record): (usize, csv::StringRecord)| {
        let cell = |field: &str| match Vec::from_iter(marks(field).take(2))[..] {
            [] => Ok(' '),
            [(_, mark)] => Ok(mark),
            _ => Err((index, field.trim().to_owned())),
        };
        record.iter().map(cell).collect()
    };
    let rows: Result<Vec<String>, _> = reader.records().flatten().enumerate().map(row).collect();
    // A quote that is never closed swallows the rows below it.
    let open_quote = || (lines.iter().position(|line| line.contains('"')).unwrap_or(0), "\"".to_owned());
    let rows = rows.and_then(|rows| if rows.len() == lines.len() { Ok(rows) } else { Err(open_quote()) });
    // Tabs around longer runs of cells are mere blanks.
    (separator != '\t' || rows.is_ok()).then_some(rows)
}

/// The rows of a drawing with a blank between every two cells, or `None` if this is not one. If it
/// `is_slanted`, each row stands one character to the right of the one above.
pub fn spaced(lines: &[String], is_slanted: bool) -> Option<Vec<String>> {
    let columns = |row: usize| {
        let shift = if is_slanted { lines.len() - row } else { 0 };
        marks(&lines[row]).map(move |(column, mark)| (column + shift, mark))
    };
    let all = (0..lines.len()).flat_map(columns).map(|(column, _)| column);
    let first = all.clone().min()?;
    let has_neighbours = |row| columns(row).zip(columns(row).skip(1)).any(|(left, right)| left.0 + 2 == right.0);
    if all.clone().any(|column| (column - first) % 2 == 1) || !(0..lines.len()).any(has_neighbours) {
        return None;
    }
    let origin = if is_slanted { first } else { first % 2 };
    Some((0..lines.len()).map(|row| row_of(columns(row).map(|(column, mark)| ((column - origin) / 2, mark)))).collect())
}

/// The rows as they stand. The error is a row whose tabs leave its columns in doubt.
pub fn literal(lines: &[String]) -> Result<Vec<String>, usize> {
    let tabs = lines.iter().map(|line| line.len() - line.trim_start_matches('\t').len()).min().unwrap_or(0);
    let row = |(index, line): (usize, &String)| {
        if line[tabs..].trim_end().contains('\t') { Err(index) } else { Ok(row_of(marks(&line[tabs..]))) }
    };
    lines.iter().enumerate().map(row).collect()
}

fn row_of(marks: impl Iterator<Item = (usize, char)>) -> String {
    let (mut row, mut length) = (String::new(), 0);
    for (column, mark) in marks {
        row.extend(std::iter::repeat_n(' ', column - length).chain([mark]));
        length = column + 1;
    }
    row
}

/// The layers of lines that `|` splits, one below the other, and how many there are.
pub fn stacked(lines: &[String]) -> (Vec<String>, usize) {
    let separator = if lines.iter().all(|line| line.contains(" | ")) { " | " } else { "|" };
    let layers = lines.iter().map(|line| line.split(separator).count()).max().unwrap_or(1);
    let layer = |layer| lines.iter().map(move |line| line.split(separator).nth(layer).unwrap_or("").to_owned());
    ((0..layers).flat_map(layer).collect(), layers)
}
