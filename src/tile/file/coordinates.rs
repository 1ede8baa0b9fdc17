//! Keeps lists of coordinates from being read as drawings in digits.

use crate::drawing::is_blank;
use crate::grid::Grid;
use crate::tile::excerpt::{Excerpt, SpecError};
use crate::tile::shape::Shape;

const BRACKETS: &str = "()[]{}";

/// Fails if the lines of numbers in a `block` list the cells of a tile: together, or one of them.
pub fn refuse(block: &[Excerpt]) -> Result<(), SpecError> {
    let lists = Vec::from_iter(block.iter().filter_map(|line| Some((line, numbers(line.text)?))));
    let Some(&(first, _)) = lists.first() else { return Ok(()) };
    let all = Vec::from_iter(lists.iter().flat_map(|(_, numbers)| numbers.iter().copied()));
    let is_a_list = |(line, numbers): &(&Excerpt, Vec<i32>)| {
        are_a_tile(numbers) || (numbers.len() > 1 && line.text.contains(|mark| BRACKETS.contains(mark)))
    };
    if are_a_tile(&all) || lists.iter().any(is_a_list) {
        return Err(first.fault("these look like coordinates, but a tile file holds drawings: write `#` for each cell"));
    }
    Ok(())
}

/// The numbers of a line, if it has some, and nothing else.
fn numbers(line: &str) -> Option<Vec<i32>> {
    let words = line.split(|mark| is_blank(mark) || BRACKETS.contains(mark) || ",;".contains(mark));
    let numbers = words.filter(|word| !word.is_empty()).map(|word| word.parse::<i16>().ok().map(i32::from));
    numbers.collect::<Option<Vec<_>>>().filter(|numbers| !numbers.is_empty())
}

/// Whether they are two or three coordinates each of some cells that hang together.
fn are_a_tile(numbers: &[i32]) -> bool {
    let in_space = numbers.chunks_exact(3).map(|it| [it[0], it[1], it[2]]);
    let in_a_plane = numbers.chunks_exact(2).map(|it| [0, it[0], it[1]]);
    let is_tile = |shape: Shape, axes: usize| {
        let area = shape.cells().len();
        area > 1 && area * axes == numbers.len() && shape.is_connected(Grid::Cube)
    };
    is_tile(Shape::new(Grid::Cube, in_space), 3) || is_tile(Shape::new(Grid::Cube, in_a_plane), 2)
}
