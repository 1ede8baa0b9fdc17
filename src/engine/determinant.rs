//! Counts domino covers of a flat board as Kasteleyn's determinant.
//!
//! The matrix has a row for each black cell and a column for each white one. A domino that lies
//! along a row has the entry 1. One that stands has (−1)^k, where k cells lie to its left in the
//! upper row. All covers then have the same sign, holes or not.
//!
//! Elimination follows the sweep, and keeps each white cell as a sum of a few *unknowns*:
//!
//! ```text
//! for each black cell, whose row says that a signed sum of its neighbours is 0:
//!     if some neighbours are new: the last is minus the sum of the others, which are new unknowns
//!     else: solve the row for one unknown, and substitute that in every white cell still needed
//! ```
//!
//! The first case has the pivot ±1 and only adds. On an open board it is nearly every row.

use crate::costs;
use crate::error::Result;
use crate::grid::Cell;
use crate::number::residue::{Crt, inverse, primes_below};
use crate::problem::{NONE, Problem};
use crate::work::Work;
use dashu_int::{UBig, ops::UnsignedAbs};
use fearless_simd::{Level, dispatch};

/// Sums of two residues fit 32 bits.
const PRIME_LIMIT: u64 = 1 << 31;

pub struct Kasteleyn {
    /// For each black cell in the order of the sweep: its white neighbours, each with whether its sign is minus.
    rows: Vec<smallvec::SmallVec<[(u32, bool); 4]>>,
    /// For each white cell, the last row that it is in.
    last_rows: Vec<u32>,
    /// The most white cells needed at once.
    pub frontier: usize,
    /// The rows with no new neighbour.
    hard_rows: usize,
    /// The count is below 2^`bits`, by Hadamard's inequality.
    pub bits: f64,
    pub by_columns: bool,
    /// The first cell of its region.
    pub origin: Cell,
}

impl Kasteleyn {
    /// `None` unless each placement is two cells side by side, and no two are the same.
    pub fn new(problem: &Problem, by_columns: bool) -> Option<Self> {
        let place =
            |item| if by_columns { (problem.place(item).1, problem.place(item).0) } else { problem.place(item) };
        let is_domino = |items: &[u32]| matches!(*items, [a, b] if place(a).0.abs_diff(place(b).0) + place(a).1.abs_diff(place(b).1) == 1);
        if !problem.quota.is_empty() || !problem.placements.iter().all(is_domino) || !problem.is_flat() {
            return None;
        }
        let mut cells = Vec::from_iter(0..problem.item_count());
        cells.sort_by_key(|&cell| place(cell));
        let (mut is_odd, mut columns, mut whites) = (vec![false; cells.len()], vec![NONE; cells.len()], 0);
        for row in cells.chunk_by(|&a, &b| place(a).0 == place(b).0) {
            row.iter().enumerate().for_each(|(index, &cell)| is_odd[cell as usize] = index % 2 == 1);
        }
        for &cell in cells.iter().filter(|&&cell| (place(cell).0 + place(cell).1) % 2 == 1) {
            (columns[cell as usize], whites) = (whites, whites + 1);
        }
        let mut matrix = Self {
            rows: Vec::new(),
            last_rows: vec![NONE; whites as usize],
            frontier: 0,
            hard_rows: 0,
            bits: 1.0,
            by_columns,
            origin: problem.place(0),
        };
        for &black in cells.iter().filter(|&&cell| columns[cell as usize] == NONE) {
            let entry = |&placement: &u32| {
                let white = problem.placements[placement][0] ^ problem.placements[placement][1] ^ black;
                let upper = if place(white) < place(black) { white } else { black };
                (columns[white as usize], place(white).0 != place(black).0 && is_odd[upper as usize])
            };
            let mut row: smallvec::SmallVec<[_; 4]> = problem.covering[black].iter().map(entry).collect();
            row.sort_unstable();
            if row.windows(2).any(|pair| pair[0].0 == pair[1].0) {
                return None;
            }
            matrix.push(row);
        }
        let mut needed = 0;
        let mut is_met = vec![false; whites as usize];
        for (row, index) in matrix.rows.iter().zip(0..) {
            needed += row.iter().filter(|it| !std::mem::replace(&mut is_met[it.0 as usize], true)).count();
            matrix.frontier = matrix.frontier.max(needed);
            needed -= row.iter().filter(|it| matrix.last_rows[it.0 as usize] == index).count();
        }
        Some(matrix)
    }

    fn push(&mut self, row: smallvec::SmallVec<[(u32, bool); 4]>) {
        self.hard_rows += usize::from(row.iter().all(|&(white, _)| self.last_rows[white as usize] != NONE));
        row.iter().for_each(|&(white, _)| self.last_rows[white as usize] = self.rows.len() as u32);
        self.bits += libm::log2(row.len().max(1) as f64) / 2.0;
        self.rows.push(row);
    }

    /// How many primes the exact count takes, with its sign.
    pub fn prime_count(&self) -> usize {
        (self.bits / 30.9) as usize + 2
    }

    pub fn cost(&self) -> f64 {
        let (rows, width) = (self.rows.len() as f64, self.frontier as f64);
        let entries = width / 2.0 * (rows + self.hard_rows as f64 * width);
        self.prime_count() as f64 * (costs::DETERMINANT_CELL * rows + costs::DETERMINANT_ENTRY * entries + 3000.0)
    }

    /// The memory that one thread takes.
    pub fn bytes(&self) -> u64 {
        (4 * (self.frontier + 8).pow(2) + 12 * self.rows.len()) as u64
    }

    /// The primes for the count. A second route takes the others by starting further down.
    pub fn primes(&self) -> impl Iterator<Item = u64> + use<> {
        primes_below(PRIME_LIMIT - if self.by_columns { PRIME_LIMIT / 64 } else { 0 })
    }

    pub fn count(&self, work: &Work) -> Result<UBig> {
        let (primes, mut count) = (Vec::from_iter(self.primes().take(self.prime_count())), Crt::default());
        work.expect(self.cost());
        let residues = work.pool.map(self.cost() > 3e5, primes.iter(), |&prime| self.residue(prime, work))?;
        residues.into_iter().zip(primes).for_each(|(residue, prime)| count.include(residue, prime));
        Ok(count.signed().unsigned_abs())
    }

    /// The determinant modulo `prime`: the count or its negative, but the same for every prime.
    pub fn residue(&self, prime: u64, work: &Work) -> Result<u64> {
        let _lease = work.budget.lease(self.bytes())?;
        let residue = if self.rows.len() == self.last_rows.len() && !self.last_rows.contains(&NONE) {
            dispatch!(Level::new(), _ => Elimination::new(self, prime as u32).run(self))
        } else {
            0
        };
        work.advance(self.cost() / self.prime_count() as f64)?;
        Ok(residue)
    }
}

/// The elimination modulo one prime.
struct Elimination {
    prime: u32,
    /// The white cell that each unknown stands for.
    unknowns: Vec<u32>,
    /// For each slot, the coefficients of the unknowns, with zeros up to `stride`.
    sums: Vec<u32>,
    stride: usize,
    /// The slot of each white cell that has been met, and the slots in use and free.
    slots: Vec<u32>,
    used: Vec<u32>,
    free: Vec<u32>,
}

impl Elimination {
    #[inline(always)]
    fn new(matrix: &Kasteleyn, prime: u32) -> Self {
        let stride = (matrix.frontier + 4).next_multiple_of(16);
        let (slots, free) = (vec![NONE; matrix.last_rows.len()], (0..matrix.frontier as u32).collect());
        Self {
            prime,
            unknowns: Vec::new(),
            sums: vec![0; stride * matrix.frontier],
            stride,
            slots,
            used: Vec::new(),
            free,
        }
    }

    #[inline(always)]
    fn run(mut self, matrix: &Kasteleyn) -> u64 {
        let (prime, mut product, mut pivots) = (self.prime, 1u64, Vec::with_capacity(matrix.rows.len()));
        let mut total = vec![0u32; self.stride];
        for (row, index) in matrix.rows.iter().zip(0..) {
            let newest = row.iter().rposition(|&(white, _)| self.slots[white as usize] == NONE);
            // More unknowns than cells that hold them leave the matrix singular.
            if self.unknowns.len() > matrix.frontier {
                return 0;
            }
            total.fill(0);
            for (_, &(white, is_minus)) in row.iter().enumerate().filter(|&(at, _)| Some(at) != newest) {
                if self.slots[white as usize] == NONE {
                    let unknown = self.unknowns.len();
                    self.unknowns.push(white);
                    self.open(white)[unknown] = 1;
                }
                let length = self.unknowns.len().next_multiple_of(16);
                let sum = &self.sums[self.slots[white as usize] as usize * self.stride..][..length];
                for (total, &term) in total.iter_mut().zip(sum) {
                    *total = reduced(total.wrapping_add(if is_minus { prime.wrapping_sub(term) } else { term }), prime);
                }
            }
            let (white, pivot) = if let Some((white, is_minus)) = newest.map(|newest| row[newest]) {
                for (coefficient, &total) in self.open(white).iter_mut().zip(&total) {
                    *coefficient = if is_minus { total } else { reduced(prime - total, prime) };
                }
                (white, if is_minus { prime - 1 } else { 1 })
            } else {
                let Some(unknown) = total[..self.unknowns.len()].iter().rposition(|&it| it != 0) else { return 0 };
                (self.substitute(unknown, &total), total[unknown])
            };
            product = if pivot == 1 { product } else { product * u64::from(pivot) % u64::from(prime) };
            pivots.push(white);
            row.iter().filter(|it| matrix.last_rows[it.0 as usize] == index).for_each(|it| self.close(it.0));
        }
        if is_odd(pivots) { u64::from(prime) - product } else { product }
    }

    #[inline(always)]
    fn open(&mut self, white: u32) -> &mut [u32] {
        let slot = self.free.pop().expect("the frontier bounds the slots");
        self.slots[white as usize] = slot;
        self.used.push(slot);
        let sum = &mut self.sums[slot as usize * self.stride..][..self.stride];
        sum.fill(0);
        sum
    }

    #[inline(always)]
    fn close(&mut self, white: u32) {
        let slot = self.slots[white as usize];
        self.used.remove(self.used.iter().position(|&used| used == slot).expect("it was opened"));
        self.free.push(slot);
    }

    /// Removes `unknown` by the equation `total` = 0, and returns the white cell that it stood for.
    #[inline(always)]
    fn substitute(&mut self, unknown: usize, total: &[u32]) -> u32 {
        let (prime, last) = (self.prime, self.unknowns.len() - 1);
        let scale = u64::from(prime) - inverse(total[unknown].into(), prime.into());
        for &slot in &self.used {
            let sum = &mut self.sums[slot as usize * self.stride..][..(last + 1).next_multiple_of(16)];
            if sum[unknown] != 0 {
                // Shoup's product: a quotient for the fixed factor spares the division for each entry.
                let factor = (u64::from(sum[unknown]) * scale % u64::from(prime)) as u32;
                let quotient = ((u64::from(factor) << 32) / u64::from(prime)) as u32;
                for (coefficient, &term) in sum.iter_mut().zip(total) {
                    let multiple = ((u64::from(quotient) * u64::from(term)) >> 32) as u32;
                    let product = reduced(factor.wrapping_mul(term).wrapping_sub(multiple.wrapping_mul(prime)), prime);
                    *coefficient = reduced(*coefficient + product, prime);
                }
            }
            sum.swap(unknown, last);
        }
        self.unknowns.swap_remove(unknown)
    }
}

/// A number below twice `prime`, modulo it.
#[inline(always)]
fn reduced(value: u32, prime: u32) -> u32 {
    value.min(value.wrapping_sub(prime))
}

fn is_odd(mut permutation: Vec<u32>) -> bool {
    let mut is_odd = false;
    for start in 0..permutation.len() {
        while permutation[start] as usize != start {
            let target = permutation[start] as usize;
            permutation.swap(start, target);
            is_odd = !is_odd;
        }
    }
    is_odd
}
