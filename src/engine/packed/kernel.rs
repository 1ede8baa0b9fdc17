//! The vector loops, written once over the CPU's own vector width.
//!
//! They work in place on a [`Slab`]: the rows that agree on all high bits outside the pass.

use super::addressing::{Addressing, LINE, next_subset, subsets};
use super::schedule::{Action, Operation};
use crate::engine::gate::{self, OPEN_TROMINOES};
use crate::plan::Gate;
use fearless_simd::{Level, dispatch, prelude::*};
use std::{marker::PhantomData, ops::Range};

/// The planes of a table, borrowed whole, so that threads can work on disjoint slabs of them.
pub struct Planes<'a> {
    starts: Vec<*mut u64>,
    addressing: &'a Addressing,
    borrow: PhantomData<&'a mut [u64]>,
}

// SAFETY: the words are reached only through slabs, and `Planes::slab` requires those to be disjoint.
unsafe impl Sync for Planes<'_> {}

impl<'a> Planes<'a> {
    pub fn new(planes: impl Iterator<Item = &'a mut [u64]>, addressing: &'a Addressing) -> Self {
        let start = |plane: &mut [u64]| {
            assert!(8 * plane.len() as u64 >= addressing.plane_bytes());
            plane.as_mut_ptr()
        };
        Self { starts: planes.map(start).collect(), addressing, borrow: PhantomData }
    }

    /// The rows `outer | inner`, for every subset `inner` of `bits`.
    ///
    /// # Safety
    /// No other slab that shares a row with it may exist at the same time.
    pub unsafe fn slab(&self, outer: u64, bits: u64) -> Slab<'_> {
        assert!(outer & bits == 0 && (outer | bits) >> self.addressing.high_bits == 0);
        Slab { planes: self, outer, bits, coming: self.starts[0], coming_row: bits }
    }
}

pub struct Slab<'a> {
    planes: &'a Planes<'a>,
    outer: u64,
    bits: u64,
    /// The plane of a slab that is fetched from memory while gates run, and how far that has got.
    coming: *const u64,
    coming_row: u64,
}

/// # Safety
/// A vector's worth of words from `at` must be ours to read.
#[inline(always)]
unsafe fn load<S: Simd>(simd: S, at: *const u64) -> S::u64s {
    // SAFETY: as the caller promises.
    S::u64s::from_slice(simd, unsafe { std::slice::from_raw_parts(at, S::u64s::LEN) })
}

/// # Safety
/// A vector's worth of words from `at` must be ours to write.
#[inline(always)]
unsafe fn store<S: Simd>(at: *mut u64, vector: S::u64s) {
    // SAFETY: as the caller promises.
    vector.store_slice(unsafe { std::slice::from_raw_parts_mut(at, S::u64s::LEN) });
}

/// Asks for a cache line that the processor would not foresee by itself.
#[inline(always)]
fn prefetch(_at: *const u64) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address, and every x86-64 has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_at.cast());
    }
}

impl Slab<'_> {
    /// The start of a row. It and the row's other lanes are ours if `inner` is within the slab.
    #[inline(always)]
    fn row(&self, plane: usize, inner: u64) -> *mut u64 {
        self.planes.starts[plane].wrapping_add(self.planes.addressing.offset(self.outer | inner))
    }

    /// Writes the offset of each subset of `bits`, indexed by the subset.
    #[inline(always)]
    fn spread(&self, bits: &[u64], offsets: &mut [usize]) {
        for (index, &bit) in bits.iter().enumerate() {
            let offset = self.planes.addressing.offset(bit);
            (0..1 << index).for_each(|lower| offsets[lower | 1 << index] = offsets[lower] + offset);
        }
    }

    /// Names the plane that will be needed next, of this slab or of the one at `outer`.
    pub fn fetch_ahead(&mut self, plane: usize, outer: Option<u64>) {
        let offset = self.planes.addressing.offset(outer.unwrap_or(self.outer));
        (self.coming, self.coming_row) = (self.planes.starts[plane].wrapping_add(offset), 0);
    }

    /// The next row to fetch, or the last one again.
    #[inline(always)]
    fn next_coming(&mut self) -> *const u64 {
        if self.coming_row != self.bits {
            self.coming_row = next_subset(self.coming_row, self.bits);
        }
        self.coming.wrapping_add(self.planes.addressing.offset(self.coming_row))
    }

    pub fn run(&mut self, level: Level, planes: Range<usize>, operation: &Operation) {
        // The rows of an operation are then distinct rows of this slab.
        let all = operation.bits.iter().fold(operation.others, |all, bit| all | bit);
        assert!(
            all & !self.bits == 0 && all.count_ones() == operation.others.count_ones() + operation.bits.len() as u32
        );
        match &operation.action {
            Action::Exchange(class) => dispatch!(level, simd => self.exchange(simd, planes, operation, *class)),
            Action::Gates(gates) => match (gates.len(), gates.iter().all(|&gate| gate == OPEN_TROMINOES)) {
                (1, true) => {
                    dispatch!(level, simd => self.gates::<_, 1, 8>(simd, planes, operation, [OPEN_TROMINOES; 1]))
                }
                (2, true) => {
                    dispatch!(level, simd => self.gates::<_, 2, 16>(simd, planes, operation, [OPEN_TROMINOES; 2]))
                }
                (1, false) => dispatch!(level, simd => self.gates::<_, 1, 8>(simd, planes, operation, [gates[0]])),
                (2, false) => {
                    dispatch!(level, simd => self.gates::<_, 2, 16>(simd, planes, operation, [gates[0], gates[1]]))
                }
                _ => unreachable!("the schedule fuses no more gates"),
            },
        }
    }

    /// Runs `N` gates in registers on each set of `ROWS = 4 << N` rows.
    #[inline(always)]
    fn gates<S: Simd, const N: usize, const ROWS: usize>(
        &mut self,
        simd: S,
        planes: Range<usize>,
        operation: &Operation,
        gates: [Gate; N],
    ) {
        let (mut offsets, mut switches) = ([0; ROWS], [[0; 16]; N]);
        self.spread(&operation.bits[..N + 2], &mut offsets);
        for index in 0..N {
            switches[index] = gate::switches(gates[index]);
        }
        for (plane, others) in operation.row_sets(planes) {
            let first = self.row(plane, others);
            // At this pace, the eight gates of a pass fetch the whole of the coming plane.
            let coming: [[_; 2]; N] = std::array::from_fn(|_| [self.next_coming(), self.next_coming()]);
            for lane in (0..self.planes.addressing.lanes).step_by(S::u64s::LEN) {
                coming.as_flattened().iter().for_each(|row| prefetch(row.wrapping_add(lane)));
                let mut entries = [S::u64s::splat(simd, 0); ROWS];
                for row in 0..ROWS {
                    // SAFETY: `run` checked that the rows are the slab's, and a row is whole vectors.
                    entries[row] = unsafe { load(simd, first.add(offsets[row] + lane)) };
                }
                // Written out, since a loop would keep the entries in memory.
                gate::apply(&mut entries, 0, 1, &switches[0]);
                if N == 2 {
                    gate::apply(&mut entries, 8, 1, &switches[0]);
                    gate::apply(&mut entries, 0, 2, &switches[N - 1]);
                    gate::apply(&mut entries, 1, 2, &switches[N - 1]);
                }
                for row in 0..ROWS {
                    // SAFETY: these are the places that were just read.
                    unsafe { store::<S>(first.add(offsets[row] + lane), entries[row]) };
                }
            }
        }
    }

    /// The rows of one class and the lanes of the matching class form a square. Transposing it
    /// into the rows of that matching class trades the low bits for the operation's bits.
    #[inline(always)]
    fn exchange<S: Simd>(&mut self, simd: S, planes: Range<usize>, operation: &Operation, class: usize) {
        let (addressing, width) = (self.planes.addressing, S::u64s::LEN);
        let mut offsets = [0; 256];
        self.spread(&operation.bits, &mut offsets);
        // Stands in for the rows past the end of a class, and stays zero as their lanes do.
        let mut padding = vec![0; addressing.lanes];
        let padding = padding.as_mut_ptr();
        let mut rows = [vec![padding; addressing.lanes], vec![padding; addressing.lanes]];
        for (plane, others) in operation.row_sets(planes) {
            let (first, total) = (self.row(plane, others), addressing.rest_class(class, self.outer | others));
            for one in 0..addressing.unit {
                let other = (total + addressing.unit - one) % addressing.unit;
                if other < one {
                    continue;
                }
                for (rows, class) in rows.iter_mut().zip([one, other]) {
                    rows.fill(padding);
                    rows.iter_mut()
                        .zip(&addressing.classes[class])
                        .for_each(|(row, &mask)| *row = first.wrapping_add(offsets[mask as usize]));
                }
                for i in (0..addressing.lanes).step_by(width) {
                    for j in (if one == other { i } else { 0 }..addressing.lanes).step_by(width) {
                        let (upper, lower) = (&rows[0][i..i + width], &rows[1][j..j + width]);
                        // SAFETY: each is a row of the slab or the padding, and `i` and `j` start vectors.
                        unsafe {
                            let (from_upper, from_lower) = (transposed(simd, upper, j), transposed(simd, lower, i));
                            for row in 0..width {
                                store::<S>(upper[row].add(j), from_lower[row]);
                                store::<S>(lower[row].add(i), from_upper[row]);
                            }
                        }
                    }
                }
            }
        }
    }

    /// Carries between the planes, so that all but the top one have `bits` bits, and returns the
    /// union of the top limbs. With `fold`, the limbs of 2^(bits × planes) modulo some number, the
    /// top plane's overflow is folded back in.
    #[inline(always)]
    pub fn carry<S: Simd>(&mut self, simd: S, live: u64, bits: u32, fold: Option<&[u64]>) -> u64 {
        let (top, mask, zero) = (self.planes.starts.len() - 1, (1u64 << bits) - 1, S::u64s::splat(simd, 0));
        let (mut union, mut carries) = (zero, vec![zero; self.planes.addressing.lanes / S::u64s::LEN]);
        for inner in subsets(self.bits & live) {
            let highest = self.row(top, inner);
            // A row at a time, since the same lane of many planes falls into one cache set.
            for plane in 0..top {
                let row = self.row(plane, inner);
                for (carry, lane) in carries.iter_mut().zip((0..).step_by(S::u64s::LEN)) {
                    // SAFETY: `lane` starts a vector of one of the slab's rows, in every plane.
                    unsafe {
                        let limb = load(simd, row.add(lane));
                        let mut sum = (limb & mask) + *carry;
                        if let Some(fold) = fold {
                            sum += (load(simd, highest.add(lane)) >> bits) * fold[plane];
                        }
                        *carry = (limb >> bits) + (sum >> bits);
                        store::<S>(row.add(lane), sum & mask);
                    }
                }
            }
            for (carry, lane) in carries.iter_mut().zip((0..).step_by(S::u64s::LEN)) {
                // SAFETY: as above.
                let mut limb = unsafe { load(simd, highest.add(lane)) };
                if let Some(fold) = fold {
                    limb = (limb & mask) + (limb >> bits) * fold[top];
                }
                limb += std::mem::replace(carry, zero);
                union |= limb;
                // SAFETY: this is the place that was just read.
                unsafe { store::<S>(highest.add(lane), limb) };
            }
        }
        union.as_slice().iter().fold(0, |union, lane| union | lane)
    }

    /// Divides the first plane by 2^`shift`, rounding up.
    #[inline(always)]
    pub fn shrink<S: Simd>(&mut self, simd: S, live: u64, shift: u32) {
        for inner in subsets(self.bits & live) {
            let row = self.row(0, inner);
            for lane in (0..self.planes.addressing.lanes).step_by(S::u64s::LEN) {
                // SAFETY: this is a vector of one of the slab's rows.
                unsafe { store::<S>(row.add(lane), (load(simd, row.add(lane)) + ((1u64 << shift) - 1)) >> shift) };
            }
        }
    }
}

/// The transpose of the square that starts at `lane` of a vector's width of rows.
///
/// # Safety
/// A vector from `lane` on must be ours to read in each row.
#[inline(always)]
unsafe fn transposed<S: Simd>(simd: S, rows: &[*mut u64], lane: usize) -> [S::u64s; LINE] {
    let width = S::u64s::LEN;
    let mut square = [S::u64s::splat(simd, 0); LINE];
    for row in 0..width {
        // SAFETY: as the caller promises.
        square[row] = unsafe { load(simd, rows[row].add(lane)) };
    }
    for _ in 0..width.ilog2() {
        let before = square;
        for row in 0..width / 2 {
            (square[2 * row], square[2 * row + 1]) = before[row].interleave(before[row + width / 2]);
        }
    }
    square
}
