//! Finds colourings that prove a board to have no cover.
//!
//! The board is folded onto a small torus. A *colouring* gives each cell there a number modulo some
//! prime power, so that a tile sums to the same wherever it lies: to 0, unless its copies are fixed.
//!
//! ```text
//! start with the generators of all numberings
//! for each folded placement:
//!     combine the generators so that each sums to 0 on it
//! any generator under which the board's sum differs from that of the fixed copies is a proof
//! ```

use crate::grid::{Point, Wrap, plus};
use crate::number::residue::inverse;
use crate::rule::Puzzle;
use num_integer::Integer;
use std::fmt;

const MAX_PERIOD: i32 = 12;
const MAX_CLASSES: i32 = 216;
/// Primes with their highest power to try. The last stands in for sums over the integers.
const MODULI: [(u64, u32); 6] = [(2, 6), (3, 3), (5, 2), (7, 2), (11, 1), (1_000_003, 1)];

/// A pattern of numbers that repeats over a board, and shows that it has no cover.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Colouring {
    period: [i32; 3],
    numbers: Vec<u64>,
    modulus: u64,
    /// For each tile, what it covers wherever it lies.
    tile_sums: Vec<u64>,
    /// The sum over the board, and over the tiles with a fixed number of copies.
    board_sum: u64,
    fixed_sum: u64,
}

impl Colouring {
    /// The number on a cell.
    pub fn number(&self, layer: usize, row: usize, column: usize) -> u64 {
        self.numbers[class([layer, row, column].map(|it| it as i32), self.period)]
    }

    /// What the sums are taken modulo.
    pub fn modulus(&self) -> u64 {
        self.modulus
    }

    /// For each tile, the sum of the numbers under it, wherever it lies.
    pub fn tile_sums(&self) -> &[u64] {
        &self.tile_sums
    }
}

impl fmt::Display for Colouring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { period: [_, rows, columns], modulus, board_sum, fixed_sum, .. } = *self;
        let row = |numbers: &[u64]| Vec::from_iter(numbers.iter().map(u64::to_string)).join(" ");
        let layer = |numbers: &[u64]| Vec::from_iter(numbers.chunks(columns as usize).map(row)).join(" / ");
        let pattern = Vec::from_iter(self.numbers.chunks((rows * columns) as usize).map(layer)).join(" | ");
        write!(f, "number the cells by repeating the pattern {pattern}; modulo {modulus}, ")?;
        if self.tile_sums.iter().all(|&sum| sum == 0) {
            write!(f, "every tile covers a sum of 0")?;
        } else {
            write!(f, "each tile covers the same sum wherever it lies, and together they cover {fixed_sum}")?;
        }
        write!(f, ", but the board's sum is {board_sum}")
    }
}

fn class([layer, row, column]: Point, period: [i32; 3]) -> usize {
    ((layer % period[0] * period[1] + row % period[1]) * period[2] + column % period[2]) as usize
}

/// A board on a torus: its cells to cover in each class, and the classes that have optional cells.
pub struct Folded {
    needed: Vec<u128>,
    optional: Vec<bool>,
}

impl Folded {
    /// An open box, which need not be built.
    pub fn open(extent: [u64; 3], period: [i32; 3]) -> Self {
        let along =
            |axis: usize, at: i32| u128::from(extent[axis].saturating_sub(at as u64).div_ceil(period[axis] as u64));
        let needed =
            Vec::from_iter(points(period).map(|[a, b, c]| along(0, a).saturating_mul(along(1, b) * along(2, c))));
        Self { optional: vec![false; needed.len()], needed }
    }

    fn of(puzzle: &Puzzle, period: [i32; 3]) -> Self {
        let mut folded = Self::open([0; 3], period);
        for point in puzzle.board.points() {
            let (row, column) = puzzle.board.cell_at(point);
            folded.needed[class(point, period)] += 1;
            folded.optional[class(point, period)] |= puzzle.board.is_optional(row, column);
        }
        folded
    }
}

fn points(period: [i32; 3]) -> impl Iterator<Item = Point> {
    (0..period[0] * period[1] * period[2])
        .map(move |it| [it / period[2] / period[1], it / period[2] % period[1], it % period[2]])
}

impl Puzzle<'_> {
    /// A colouring of the board, if about `effort` nanoseconds find one.
    pub fn colouring(&self, effort: f64) -> Option<Colouring> {
        let folding = 6.0 * self.board.area() as f64;
        self.colouring_of(effort, folding, |period| Folded::of(self, period))
    }

    /// The same for another board, which `fold` folds in `folding` nanoseconds.
    pub fn colouring_of(&self, mut effort: f64, folding: f64, fold: impl Fn([i32; 3]) -> Folded) -> Option<Colouring> {
        let [layers, height, width] = self.board.extent();
        let cells: usize = self.tiles.shapes().map(|(_, shape)| shape.cells().len()).sum();
        for side in (2..=MAX_PERIOD).step_by(self.grid().period()).filter(|_| !self.wrap.is_twisted()) {
            let period = [if layers > 1 { side } else { 1 }, side, side];
            let classes = period[0] * side * side;
            let suits_wrap = (self.wrap == Wrap::None || width.is_multiple_of(side as usize))
                && (!self.wrap.joins_rows() || height.is_multiple_of(side as usize));
            if classes > MAX_CLASSES || !suits_wrap {
                continue;
            }
            // The first period is nearly free, and the likeliest to serve.
            effort -= folding + 4.0 * f64::from(classes * classes) * (cells as f64 + f64::from(classes));
            if effort < 0.0 && side > 2 {
                return None;
            }
            if let Some(colouring) = self.colouring_with_period(period, &fold(period)) {
                return Some(colouring);
            }
        }
        None
    }

    fn colouring_with_period(&self, period: [i32; 3], folded: &Folded) -> Option<Colouring> {
        let (tiles, classes) = (self.tiles.tiles(), folded.needed.len());
        // The unknowns are the classes, and then minus the sum of each tile with fixed copies.
        let is_fixed = |&tile: &usize| tiles[tile].copies().max == Some(tiles[tile].copies().min);
        let fixed = Vec::from_iter((0..tiles.len()).filter(is_fixed).take(MAX_CLASSES as usize * 2));
        let mut rows = Vec::from_iter((0..classes).filter(|&class| folded.optional[class]).map(|class| vec![class]));
        for (tile, shape) in self.tiles.shapes() {
            for shift in points(period).filter(|&shift| self.grid().phase(shift) == 0) {
                let cells = shape.points().iter().map(|&point| class(plus(point, shift), period));
                rows.push(cells.chain(fixed.binary_search(&tile).ok().map(|index| classes + index)).collect());
            }
        }
        let copies = fixed.iter().map(|&tile| u128::from(tiles[tile].copies().min));
        let target = Vec::from_iter(folded.needed.iter().copied().chain(copies));
        let find = |prime: u64, power: u32| separate(&rows, &target, prime, prime.pow(power));
        let serving = MODULI.iter().filter(|&&(prime, highest)| find(prime, highest).is_some());
        let lowest = |&(prime, highest): &(u64, u32)| {
            (1..=highest).find_map(|power| Some((prime.pow(power), find(prime, power)?)))
        };
        let (modulus, numbers) = serving.filter_map(lowest).min()?;
        let mut tile_sums = vec![0; tiles.len()];
        fixed.iter().zip(&numbers[classes..]).for_each(|(&tile, sum)| tile_sums[tile] = (modulus - sum) % modulus);
        let board_sum = dot(&numbers[..classes], &target, modulus);
        let fixed_sum = (modulus - dot(&numbers[classes..], &target[classes..], modulus)) % modulus;
        Some(Colouring { period, numbers: numbers[..classes].to_vec(), modulus, tile_sums, board_sum, fixed_sum })
    }
}

fn dot(numbers: &[u64], amounts: &[u128], modulus: u64) -> u64 {
    numbers.iter().zip(amounts).map(|(number, amount)| number * (amount % u128::from(modulus)) as u64).sum::<u64>()
        % modulus
}

/// Numbers modulo a power of `prime` that sum to 0 on each of `rows`, but not on `target`.
fn separate(rows: &[Vec<usize>], target: &[u128], prime: u64, modulus: u64) -> Option<Vec<u64>> {
    let unit = |index| Vec::from_iter((0..target.len()).map(|other| u64::from(other == index)));
    let mut generators = Vec::from_iter((0..target.len()).map(unit));
    for row in rows {
        let sums =
            Vec::from_iter(generators.iter().map(|it| row.iter().map(|&index| it[index]).sum::<u64>() % modulus));
        // The sum with the fewest factors of the prime divides all the others.
        let Some(pivot) = (0..sums.len()).filter(|&it| sums[it] != 0).min_by_key(|&it| sums[it].gcd(&modulus)) else {
            continue;
        };
        let (shared, chosen) = (sums[pivot].gcd(&modulus), generators[pivot].clone());
        let scale = inverse(sums[pivot] / shared, modulus);
        for (index, generator) in generators.iter_mut().enumerate().filter(|&(index, _)| sums[index] != 0) {
            let factor =
                if index == pivot { modulus / shared - 1 } else { modulus - sums[index] / shared * scale % modulus };
            generator
                .iter_mut()
                .zip(&chosen)
                .for_each(|(number, other)| *number = (*number + factor * other) % modulus);
        }
        generators.retain(|generator| generator.iter().any(|&number| number != 0));
    }
    let proofs = generators.into_iter().filter(|generator| dot(generator, target, modulus) != 0);
    let mut plainest = proofs.min_by_key(|generator| generator.iter().filter(|&&number| number != 0).count())?;
    let first = plainest.iter().copied().find(|number| number % prime != 0).map_or(1, |first| inverse(first, modulus));
    plainest.iter_mut().for_each(|number| *number = *number * first % modulus);
    Some(plainest)
}
