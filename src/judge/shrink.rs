//! Makes a failing input as small as it will go, in few runs of the program that fails.

use super::{Limits, MAX_CASES};
use crate::board::{Board, Case};
use crate::tile::TileSet;

/// The sides of the random boards that are tried first, in place of the whole input.
const TINY_SIDES: [(usize, usize); 4] = [(2, 2), (2, 3), (3, 3), (4, 4)];

/// Shrinks `boards` for as long as `fails` holds: to fewer cases, smaller boards and fewer free
/// cells. At least one case is left, and every board keeps a free cell.
///
/// ```
/// use boardcover::{Board, judge};
///
/// let has_a_cover = |boards: &[Board]| boards.iter().any(|it| boardcover::count(it).unwrap() != 0);
/// let small = judge::shrink(vec![Board::open(5, 5)?, Board::open(6, 6)?], has_a_cover);
/// assert_eq!((small.len(), small[0].area()), (1, 3));
/// # Ok::<(), boardcover::Error>(())
/// ```
pub fn shrink(boards: Vec<Board>, mut fails: impl FnMut(&[Board]) -> bool) -> Vec<Board> {
    let boards_of = |cases: &[Case]| Vec::from_iter(cases.iter().map(|case| case.board.clone()));
    let faults = |cases: &[Case]| fails(&boards_of(cases)).then(Vec::new);
    boards_of(&shrink_cases(boards.into_iter().map(Case::from).collect(), &[], &TileSet::default(), faults))
}

/// As [`shrink`], where a failure may name the cases that were answered wrongly, as `wrong` does
/// for `cases`. Many candidates then share one run. `faults` gives `None` for a run that passes.
pub fn shrink_cases(
    cases: Vec<Case>,
    wrong: &[usize],
    tiles: &TileSet,
    faults: impl FnMut(&[Case]) -> Option<Vec<usize>>,
) -> Vec<Case> {
    let mut shrinker = Shrinker { cases, wrong: wrong.to_vec(), faults };
    shrinker.try_tiny_inputs(tiles);
    loop {
        let before = shrinker.cases.clone();
        shrinker.drop_cases();
        while shrinker.shrink_alone() || shrinker.shrink_together() {}
        if shrinker.cases == before || shrinker.cases.len() == 1 {
            return shrinker.cases;
        }
    }
}

struct Shrinker<F> {
    /// The smallest failing input so far, and its wrong answers if they are known.
    cases: Vec<Case>,
    wrong: Vec<usize>,
    faults: F,
}

fn size(case: &Case) -> (usize, usize) {
    (case.board.area(), case.board.height() * case.board.width())
}

impl<F: FnMut(&[Case]) -> Option<Vec<usize>>> Shrinker<F> {
    /// Takes `cases` in place of the input if they fail too.
    fn adopt(&mut self, cases: Vec<Case>) -> bool {
        let Some(wrong) = (!cases.is_empty()).then(|| (self.faults)(&cases)).flatten() else { return false };
        (self.cases, self.wrong) = (cases, wrong);
        true
    }

    /// The biggest cut of all: another input, of tiny boards.
    fn try_tiny_inputs(&mut self, tiles: &TileSet) {
        let largest = |side: fn(&Board) -> usize| self.cases.iter().map(|case| side(&case.board)).max().unwrap_or(0);
        let (most_rows, most_columns, amount) = (largest(Board::height), largest(Board::width), self.cases.len());
        for (height, width) in
            TINY_SIDES.into_iter().filter(|&(height, width)| height < most_rows && width < most_columns)
        {
            let limits = Limits { height, width, free: 12 };
            let tiny = match self.cases[0].tile {
                Some(_) => limits.packing_cases(0).take(amount).collect(),
                None => limits.boards_for(tiles, 0).map(Case::from).take(amount).collect(),
            };
            if self.adopt(tiny) {
                return;
            }
        }
    }

    /// Tries the first wrong case alone, and then without each half of the cases, each quarter, and so on.
    fn drop_cases(&mut self) {
        if let Some(&first) = self.wrong.first().filter(|_| self.cases.len() > 1) {
            _ = self.adopt(self.cases[first..=first].to_vec())
                || (first + 1 < self.cases.len() && self.adopt(self.cases[..=first].to_vec()));
        }
        let mut size = self.cases.len().next_power_of_two() / 2;
        while size > 0 {
            let mut start = 0;
            while start < self.cases.len() {
                let rest = [&self.cases[..start], &self.cases[self.cases.len().min(start + size)..]].concat();
                start += if self.adopt(rest) { 0 } else { size };
            }
            size /= 2;
        }
    }

    /// Makes one case smaller. If it fails on its own, its candidates are first tried many to a run.
    fn shrink_alone(&mut self) -> bool {
        (0..self.cases.len()).any(|index| {
            let current = self.cases[index].clone();
            let mut candidates = smaller_boards(&current.board)
                .filter(|board| board.area() > 0)
                .map(|board| Case { board, ..current.clone() });
            loop {
                let mut some = Vec::from_iter(candidates.by_ref().take(MAX_CASES));
                if some.is_empty() {
                    return false;
                } else if self.cases.len() == 1 && !self.wrong.is_empty() {
                    match (self.faults)(&some) {
                        Some(wrong) if wrong.is_empty() => {}
                        wrong => some = wrong.into_iter().flatten().map(|index| some[index].clone()).collect(),
                    }
                    some.sort_by_key(size);
                }
                let mut with = |case| self.adopt([&self.cases[..index], &[case], &self.cases[index + 1..]].concat());
                if some.into_iter().any(&mut with) {
                    return true;
                }
            }
        })
    }

    /// Makes the same cut in all boards, for a fault that needs their sizes to stay equal.
    fn shrink_together(&mut self) -> bool {
        let cases = self.cases.clone();
        let sides = |case: &Case| (case.board.height(), case.board.width());
        if cases.len() < 2 || cases.iter().any(|case| sides(case) != sides(&cases[0])) {
            return false;
        }
        let mut cuts = Vec::from_iter(
            cases.iter().map(|case| fewer_lines(&case.board).map(|board| Case { board, ..case.clone() })),
        );
        let inputs = std::iter::from_fn(|| cuts.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>());
        inputs.filter(|input| input.iter().all(|case| case.board.area() > 0)).any(|input| self.adopt(input))
    }
}

/// The board without some rows or columns, with the boldest cuts first.
fn fewer_lines(board: &Board) -> impl Iterator<Item = Board> + '_ {
    let (height, width) = (board.height(), board.width());
    let cuts = |side: usize| {
        [8, 4, 3, 2, 1]
            .into_iter()
            .filter(move |&size| size < side)
            .flat_map(move |size| (0..=side - size).step_by(size).map(move |at| (at, size)))
    };
    let past = |index: usize, (at, size): (usize, usize)| if index < at { index } else { index + size };
    let fewer_rows = cuts(height)
        .map(move |cut| Board::build(height - cut.1, width, |row, column| board.is_free(past(row, cut), column)));
    let fewer_columns = cuts(width)
        .map(move |cut| Board::build(height, width - cut.1, |row, column| board.is_free(row, past(column, cut))));
    fewer_rows.chain(fewer_columns)
}

/// Boards with fewer free cells, or as many in less room.
fn smaller_boards(board: &Board) -> impl Iterator<Item = Board> + '_ {
    let (height, width) = (board.height(), board.width());
    let cropped = Some(board.cropped()).filter(|cropped| cropped != board);
    let without = move |cells: &[(usize, usize)]| {
        Board::build(height, width, |row, column| board.is_free(row, column) && !cells.contains(&(row, column)))
    };
    // Taking out a whole tile can leave a cover, where taking out one cell never does.
    let tiles = board.cells().flat_map(|(row, column)| {
        let arms = move |y: usize, x: usize| [(row, column), (y, column), (row, x)];
        [row.wrapping_sub(1), row + 1]
            .into_iter()
            .flat_map(move |y| [arms(y, column.wrapping_sub(1)), arms(y, column + 1)])
    });
    let fewer_tiles = tiles
        .filter(|cells| cells.iter().all(|&(row, column)| board.is_free(row, column)))
        .map(move |cells| without(&cells));
    let fewer_cells = board.cells().map(move |cell| without(&[cell]));
    cropped.into_iter().chain(fewer_lines(board)).chain(fewer_tiles).chain(fewer_cells)
}
