//! Splits the lines of a drawing into layers.

use super::{Fault, is_blank, marks};

/// The rows of all layers of a drawing, one layer below the other.
pub struct Stack {
    pub rows: Vec<String>,
    pub layers: usize,
    /// For each row, the index of the line that it stands on.
    pub lines: Vec<usize>,
}

impl Stack {
    /// One layer, in which `|` is a mark like any other.
    pub fn flat(lines: &[String]) -> Self {
        Self { rows: lines.to_vec(), layers: 1, lines: (0..lines.len()).collect() }
    }

    /// Splits layers at each `|`: within the lines, or on a line of its own.
    pub fn in_layers(lines: &[String]) -> Result<Self, Fault> {
        let is_divider = |&index: &usize| lines[index].trim_matches(is_blank) == "|";
        let indices = Vec::from_iter(0..lines.len());
        let mut stack = Self { rows: Vec::new(), layers: 0, lines: Vec::new() };
        let mut height = None;
        for block in indices.split(is_divider) {
            let Some(&first) = block.first() else {
                let divider = indices.iter().copied().find(is_divider).unwrap_or(0);
                return Err(Fault::new(divider, "|", "a `|` on a line of its own stands between two layers"));
            };
            let height = *height.get_or_insert(block.len());
            if block.len() != height {
                let cause = format!(
                    "the first layer has {height} rows and this one has {}, so it is unclear where it lies: \
                     draw each layer with the same rows",
                    block.len()
                );
                return Err(Fault::new(first, "", cause));
            }
            stack.push_side_by_side(&lines[first..][..height], first)?;
        }
        Ok(stack)
    }

    /// Adds the layers that `|` splits within `lines`, the first of which has the index `first`.
    fn push_side_by_side(&mut self, lines: &[String], first: usize) -> Result<(), Fault> {
        let is_framed = |line: &String| line.trim_matches(is_blank).starts_with('|') && line.trim_end().ends_with('|');
        if lines.iter().all(is_framed) {
            return Err(Fault::new(first, "|", "`|` splits layers of cubes, so remove this frame around the drawing"));
        }
        let pieces =
            Vec::from_iter(lines.iter().map(|line| Vec::from_iter(line.trim_start_matches('\u{feff}').split('|'))));
        let layers = pieces.iter().map(Vec::len).fold(1, usize::max);
        let margin = pieces.iter().flat_map(|line| line.windows(2)).filter_map(margin).min().unwrap_or(0);
        let Some(indent) = indent(&pieces, margin) else {
            let cause = "it is unclear how the layers line up: remove the indent, or give the gaps a mark";
            return Err(Fault::new(first, "", cause));
        };
        for layer in 0..layers {
            for (line, index) in pieces.iter().zip(first..) {
                let piece = line.get(layer).unwrap_or(&"");
                self.rows.push(piece.chars().skip(if layer == 0 { indent } else { margin }).collect());
                self.lines.push(index);
            }
        }
        self.layers += layers;
        Ok(())
    }
}

/// How many blanks stand on both sides of the `|` between two pieces; `None` if neither has a mark.
fn margin(pieces: &[&str]) -> Option<usize> {
    let before = pieces[0].chars().rev().position(|it| it != ' ');
    let after = pieces[1].chars().position(|it| it != ' ');
    before.into_iter().chain(after).min()
}

/// How many of the blanks before the first layer are a mere indent, which the layers to its right do
/// not have; `None` if that is unclear. The others are gaps.
fn indent(lines: &[Vec<&str>], margin: usize) -> Option<usize> {
    let blanks = lines.iter().filter_map(|pieces| pieces[0].chars().position(|it| it != ' ')).min().unwrap_or(0);
    let Some(split) = lines.iter().filter(|pieces| pieces.len() > 1).max_by_key(|pieces| pieces.len()) else {
        return Some(0);
    };
    let mut marks = lines.iter().flatten().flat_map(|piece| marks(piece)).map(|(_, mark)| mark);
    let gaps_have_a_mark = marks.next().is_some_and(|first| marks.any(|mark| mark != first));
    if blanks == 0 || gaps_have_a_mark {
        return Some(blanks);
    }
    // Each layer is as wide as one between two bars, or else at least as wide as the last one's marks reach.
    let length = |piece: &str| piece.chars().count();
    let is_between_bars = split.len() > 2;
    let last_reach = lines.iter().filter_map(|pieces| pieces.get(1)).map(|piece| length(piece.trim_end())).max()?;
    let width_and_margins = if is_between_bars { length(split[1]) } else { last_reach + margin };
    let most = (length(split[0]) + margin).checked_sub(width_and_margins)?;
    (most == 0 || (is_between_bars && most <= blanks)).then_some(most)
}
