//! The vector loops, written once over the CPU's own vector width.
//!
//! They work in place on a [`Slab`]: the rows that agree on all high bits outside the pass.

use super::addressing::{Addressing, MAX_LOW_BITS, next_subset, subsets};
use super::schedule::{Action, Operation};
use super::word::{Graded, Lanes, Word, with_word};
use crate::engine::gate::{self, BLOCKED, DOMINOES, MONOMINO, TROMINOES};
use crate::plan::Gate;
use fearless_simd::{Level, dispatch, prelude::*};
use std::{marker::PhantomData, ops::Range};

const ALL_SHAPES: u16 = u16::MAX;
/// The most lanes of a vector.
const MAX_LANES: usize = 32;

/// The planes of a table, borrowed whole, so that threads can work on disjoint slabs of them.
pub struct Planes<'a> {
    /// Each limb of degree 0, then each of degree 1, and so on.
    starts: Vec<*mut u8>,
    pub limbs: usize,
    addressing: &'a Addressing,
    /// What narrow words are reduced by, and what a degree adds to the class of a state.
    modulus: u64,
    class_step: usize,
    borrow: PhantomData<&'a mut [u8]>,
}

// SAFETY: the words are reached only through slabs, and `Planes::slab` requires those to be disjoint.
unsafe impl Sync for Planes<'_> {}

impl<'a> Planes<'a> {
    pub fn new(
        planes: impl Iterator<Item = &'a mut [u8]>,
        limbs: usize,
        addressing: &'a Addressing,
        modulus: u64,
        class_step: usize,
    ) -> Self {
        let start = |plane: &mut [u8]| {
            assert!(plane.len() as u64 >= addressing.plane_bytes() && plane.as_ptr().cast::<u64>().is_aligned());
            plane.as_mut_ptr()
        };
        Self { starts: planes.map(start).collect(), limbs, addressing, modulus, class_step, borrow: PhantomData }
    }

    pub fn degrees(&self) -> usize {
        self.starts.len() / self.limbs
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
    coming: *const u8,
    coming_row: u64,
}

/// # Safety
/// A vector's worth of words from `at` must be ours to read.
#[inline(always)]
unsafe fn load<W: Word, S: Simd>(simd: S, at: *const W) -> W::Vector<S> {
    // SAFETY: as the caller promises.
    W::Vector::from_slice(simd, unsafe { std::slice::from_raw_parts(at, W::Vector::<S>::LEN) })
}

/// # Safety
/// A vector's worth of words from `at` must be ours to write.
#[inline(always)]
unsafe fn store<W: Word, S: Simd>(at: *mut W, vector: W::Vector<S>) {
    // SAFETY: as the caller promises.
    vector.store_slice(unsafe { std::slice::from_raw_parts_mut(at, W::Vector::<S>::LEN) });
}

/// Asks for a cache line that the processor would not foresee by itself.
#[inline(always)]
fn prefetch<W>(_at: *const W) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address, and every x86-64 has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_at.cast());
    }
}

impl Slab<'_> {
    /// The start of a row. It and the row's other lanes are ours if `inner` is within the slab and
    /// `W` is the table's word.
    #[inline(always)]
    fn row<W>(&self, degree: usize, limb: usize, inner: u64) -> *mut W {
        self.planes.starts[degree * self.planes.limbs + limb]
            .cast::<W>()
            .wrapping_add(self.planes.addressing.offset(self.outer | inner))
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
    pub fn fetch_ahead(&mut self, limb: usize, outer: Option<u64>) {
        let offset = self.planes.addressing.offset(outer.unwrap_or(self.outer)) * self.planes.addressing.word_bytes;
        (self.coming, self.coming_row) = (self.planes.starts[limb].wrapping_add(offset), 0);
    }

    /// The next row to fetch, or the last one again.
    #[inline(always)]
    fn next_coming<W>(&mut self) -> *const W {
        if self.coming_row != self.bits {
            self.coming_row = next_subset(self.coming_row, self.bits);
        }
        self.coming.cast::<W>().wrapping_add(self.planes.addressing.offset(self.coming_row))
    }

    /// Runs `operation` on the rows that have the bits `base`.
    pub fn run(&mut self, level: Level, limbs: Range<usize>, operation: &Operation, base: u64) {
        // The rows of an operation are then distinct rows of this slab.
        let all = operation.mask() | operation.others;
        assert!((all | base) & !self.bits == 0 && all & base == 0);
        assert_eq!(all.count_ones(), operation.others.count_ones() + operation.bits.len() as u32);
        self.outer ^= base;
        with_word!(self.planes.addressing.word_bytes, W => match &operation.action {
            Action::Exchange(class) => dispatch!(level, simd => self.exchange::<W, _>(simd, limbs, operation, *class)),
            Action::Gates(gates) => match gates[..] {
                [gate] if self.planes.degrees() > 1 => self.choose_graded::<W>(level, limbs, operation, gate),
                [gate] => self.choose_kernel::<W, 1, 8>(level, limbs, operation, [gate]),
                [first, second] => self.choose_kernel::<W, 2, 16>(level, limbs, operation, [first, second]),
                _ => unreachable!("the schedule fuses no more gates"),
            },
        });
        self.outer ^= base;
    }

    /// Runs the kernel with the fewest shapes and masks that can take `gates`.
    fn choose_kernel<W: Word, const N: usize, const ROWS: usize>(
        &mut self,
        level: Level,
        limbs: Range<usize>,
        operation: &Operation,
        gates: [Gate; N],
    ) {
        // With one degree, a counted placement would pass the limit.
        let flags = gates.map(|gate| gate::flags(gate) & !gate.counted);
        macro_rules! run {
            ($shapes:expr, $is_masked:expr) => {
                dispatch!(level, simd => self.gates::<W, _, N, ROWS, { $shapes }, $is_masked>(simd, limbs, operation, flags))
            };
        }
        match flags {
            _ if flags == [TROMINOES; N] => run!(TROMINOES, false),
            _ if flags.iter().all(|flags| flags & !(TROMINOES | BLOCKED) == 0) => run!(TROMINOES | BLOCKED, true),
            _ if flags.iter().all(|flags| flags & !(DOMINOES | MONOMINO | BLOCKED) == 0) => {
                run!(DOMINOES | MONOMINO | BLOCKED, true)
            }
            _ => run!(ALL_SHAPES, true),
        }
    }

    /// Runs `N` gates in registers on each set of `ROWS = 4 << N` rows.
    #[inline(always)]
    fn gates<W: Word, S: Simd, const N: usize, const ROWS: usize, const SHAPES: u16, const IS_MASKED: bool>(
        &mut self,
        simd: S,
        limbs: Range<usize>,
        operation: &Operation,
        flags: [u16; N],
    ) {
        let (mut offsets, modulus) = ([0; ROWS], self.planes.modulus);
        self.spread(&operation.bits[..N + 2], &mut offsets);
        let (first_gate, last_gate) = (
            Lanes::<W, S, SHAPES, IS_MASKED>::new(simd, flags[0], modulus),
            Lanes::<W, S, SHAPES, IS_MASKED>::new(simd, flags[N - 1], modulus),
        );
        for (limb, others) in operation.row_sets(limbs) {
            let first = self.row::<W>(0, limb, others);
            // At this pace, the eight gates of a lap fetch the whole of the coming plane.
            let coming: [[*const W; 2]; N] = std::array::from_fn(|_| [self.next_coming(), self.next_coming()]);
            for lane in (0..self.planes.addressing.lanes).step_by(W::Vector::<S>::LEN) {
                coming.as_flattened().iter().for_each(|row| prefetch(row.wrapping_add(lane)));
                let mut entries = [W::Vector::splat(simd, W::truncate(0)); ROWS];
                for row in 0..ROWS {
                    // SAFETY: `run` checked that the rows are the slab's, and a row is whole vectors.
                    entries[row] = unsafe { load(simd, first.add(offsets[row] + lane)) };
                }
                // Written out, since a loop would keep the entries in memory.
                gate::apply(&mut entries, 0, 1, &first_gate);
                if N == 2 {
                    gate::apply(&mut entries, 8, 1, &first_gate);
                    gate::apply(&mut entries, 0, 2, &last_gate);
                    gate::apply(&mut entries, 1, 2, &last_gate);
                }
                for row in 0..ROWS {
                    // SAFETY: these are the places that were just read.
                    unsafe { store::<W, S>(first.add(offsets[row] + lane), entries[row]) };
                }
            }
        }
    }

    fn choose_graded<W: Word>(&mut self, level: Level, limbs: Range<usize>, operation: &Operation, gate: Gate) {
        let flags = [gate::flags(gate) & !gate.counted, gate.counted];
        if flags[0] & !(TROMINOES | BLOCKED) == 0 && flags[1] & !MONOMINO == 0 {
            dispatch!(level, simd => self.graded_gate::<W, _, { TROMINOES | BLOCKED }, MONOMINO>(simd, limbs, operation, flags))
        } else {
            dispatch!(level, simd => self.graded_gate::<W, _, ALL_SHAPES, { !BLOCKED }>(simd, limbs, operation, flags))
        }
    }

    /// Runs a gate on every degree, from the highest down, so that each reads lower ones that are still old.
    #[inline(always)]
    fn graded_gate<W: Word, S: Simd, const PLAIN: u16, const COUNTED: u16>(
        &mut self,
        simd: S,
        limbs: Range<usize>,
        operation: &Operation,
        flags: [u16; 2],
    ) {
        let (mut offsets, modulus, zero) = ([0; 8], self.planes.modulus, W::Vector::splat(simd, W::truncate(0)));
        self.spread(&operation.bits[..3], &mut offsets);
        let gate = Graded {
            plain: Lanes::<W, S, PLAIN, true>::new(simd, flags[0], modulus),
            counted: Lanes::<W, S, COUNTED, true>::new(simd, flags[1], modulus),
        };
        for (limb, others) in operation.row_sets(limbs) {
            for degree in (0..self.planes.degrees()).rev() {
                let firsts = [0, 1, 2].map(|below| self.row::<W>(degree.saturating_sub(below), limb, others));
                // Degrees below 0 read degree 0, and are masked out.
                let (lower, lowest) = (if degree >= 1 { !zero } else { zero }, if degree >= 2 { !zero } else { zero });
                for lane in (0..self.planes.addressing.lanes).step_by(W::Vector::<S>::LEN) {
                    let mut entries = [[zero; 3]; 8];
                    for row in 0..8 {
                        let at = offsets[row] + lane;
                        // SAFETY: `run` checked that the rows are the slab's, and a row is whole vectors.
                        entries[row] = unsafe {
                            [
                                load(simd, firsts[0].add(at)),
                                load(simd, firsts[1].add(at)) & lower,
                                load(simd, firsts[2].add(at)) & lowest,
                            ]
                        };
                    }
                    gate::apply(&mut entries, 0, 1, &gate);
                    for row in 0..8 {
                        // SAFETY: these are places that were just read.
                        unsafe { store::<W, S>(firsts[0].add(offsets[row] + lane), entries[row][0]) };
                    }
                }
            }
        }
    }

    /// The rows of one class and the lanes of the matching class form a square. Transposing it
    /// into the rows of that matching class trades the low bits for the operation's bits.
    #[inline(always)]
    fn exchange<W: Word, S: Simd>(&mut self, simd: S, limbs: Range<usize>, operation: &Operation, class: usize) {
        let (addressing, width) = (self.planes.addressing, W::Vector::<S>::LEN);
        let mut offsets = [0; 1 << MAX_LOW_BITS];
        self.spread(&operation.bits, &mut offsets);
        // Stands in for the rows past the end of a class, and stays zero as their lanes do.
        let mut padding = vec![W::truncate(0); addressing.lanes];
        let padding = padding.as_mut_ptr();
        let mut rows = [vec![padding; addressing.lanes], vec![padding; addressing.lanes]];
        for (degree, (limb, others)) in
            (0..self.planes.degrees()).flat_map(|degree| operation.row_sets(limbs.clone()).map(move |it| (degree, it)))
        {
            let first = self.row::<W>(degree, limb, others);
            let total = addressing.rest_class(class + degree * self.planes.class_step, self.outer | others);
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
                                store::<W, S>(upper[row].add(j), from_lower[row]);
                                store::<W, S>(lower[row].add(i), from_upper[row]);
                            }
                        }
                    }
                }
            }
        }
    }

    /// Carries between the planes, so that all but the top one have `bits` bits, and returns the
    /// union of the top limbs. With `fold`, the limbs of 2^(bits × planes) modulo some number, the
    /// top plane's overflow is folded back in. With a `crown`, it goes there, and the union is the crown's.
    #[inline(always)]
    pub fn carry<S: Simd>(
        &mut self,
        simd: S,
        degree: usize,
        live: u64,
        bits: u32,
        fold: Option<&[u64]>,
        mut crown: Option<&mut Slab>,
    ) -> u64 {
        assert_eq!(self.planes.addressing.word_bytes, 8);
        let (top, mask, zero) = (self.planes.limbs - 1, (1u64 << bits) - 1, S::u64s::splat(simd, 0));
        let (mut union, mut carries) = (zero, vec![zero; self.planes.addressing.lanes / S::u64s::LEN]);
        let mut crown_union = 0;
        for inner in subsets(self.bits & live) {
            let highest = self.row::<u64>(degree, top, inner);
            // A row at a time, since the same lane of many planes falls into one cache set.
            for plane in 0..top {
                let row = self.row::<u64>(degree, plane, inner);
                for (carry, lane) in carries.iter_mut().zip((0..).step_by(S::u64s::LEN)) {
                    // SAFETY: `lane` starts a vector of one of the slab's rows, in every plane.
                    unsafe {
                        let limb = load(simd, row.add(lane));
                        let mut sum = (limb & mask) + *carry;
                        if let Some(fold) = fold {
                            sum += (load(simd, highest.add(lane)) >> bits) * fold[plane];
                        }
                        *carry = (limb >> bits) + (sum >> bits);
                        store::<u64, S>(row.add(lane), sum & mask);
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
                unsafe { store::<u64, S>(highest.add(lane), limb) };
            }
            if let Some(crown) = &mut crown {
                for (limb, above) in self.words::<u64>(top, inner).iter_mut().zip(crown.words::<u32>(0, inner)) {
                    *above += (*limb >> bits) as u32;
                    *limb &= mask;
                    crown_union |= *above;
                }
            }
        }
        if crown.is_some() { crown_union.into() } else { union.as_slice().iter().fold(0, |union, lane| union | lane) }
    }

    /// One row of degree 0.
    #[inline(always)]
    fn words<W: Word>(&mut self, limb: usize, inner: u64) -> &mut [W] {
        assert!(inner & !self.bits == 0 && size_of::<W>() == self.planes.addressing.word_bytes);
        // SAFETY: it is a row of this slab, which is borrowed for as long.
        unsafe { std::slice::from_raw_parts_mut(self.row(0, limb, inner), self.planes.addressing.lanes) }
    }
}

/// The transpose of the square that starts at `lane` of a vector's width of rows.
///
/// # Safety
/// A vector from `lane` on must be ours to read in each row.
#[inline(always)]
unsafe fn transposed<W: Word, S: Simd>(simd: S, rows: &[*mut W], lane: usize) -> [W::Vector<S>; MAX_LANES] {
    let width = W::Vector::<S>::LEN;
    let mut square = [W::Vector::splat(simd, W::truncate(0)); MAX_LANES];
    for row in 0..width {
        // SAFETY: as the caller promises.
        square[row] = unsafe { load(simd, rows[row].add(lane)) };
    }
    for _ in 0..width.ilog2() {
        let mut after = square;
        for row in 0..width / 2 {
            (after[2 * row], after[2 * row + 1]) = square[row].interleave(square[row + width / 2]);
        }
        square[..width].copy_from_slice(&after[..width]);
    }
    square
}
