//! The broken-profile DP in its general form, over any value that its states carry.
//!
//! ```text
//! a state is the copy counters, and which items are covered from its first uncovered one on
//! for each position, and each state that waits there:
//!     for each move that starts there and fits:
//!         pass the state's value on to the successor, which waits at its own first uncovered item
//! ```
//!
//! The caller owns the loop. It takes the states that wait, may thin them out, and hands them back
//! with the moves of that position. So this one transition counts, packs, measures and walks backwards.
//! The tuned kernels of `engine/` are special cases of it.

mod moves;
mod states;

pub use moves::{Moves, Shape};
pub use states::States;

use crate::error::Result;
use crate::problem::{NONE, Quota};
use crate::work::{Lease, Work};
use std::collections::VecDeque;

/// The states between two looks at the budget and the clock.
const STATES_PER_CHECK: usize = 64;

/// What states carry, and what a move does to that.
pub trait Cargo {
    type Value;

    /// The value of a state that no move has reached yet.
    fn empty(&mut self) -> Self::Value;

    /// Whether a move that fits is worth making.
    fn takes(&self, _from: &Self::Value, _label: u32) -> bool {
        true
    }

    /// Adds what a move makes of `from` to the value of the state that it reaches.
    fn carry(&mut self, from: &Self::Value, step: Step, into: &mut Self::Value);

    /// The bytes that it takes beside the values themselves, with so many `states`.
    fn bytes(&self, _states: usize) -> usize {
        0
    }
}

/// A move that is made.
#[derive(Clone, Copy)]
pub struct Step {
    /// The label of the move, or `NONE` where the first item was covered already and the state only moves on.
    pub label: u32,
    /// The position at which the successor waits.
    pub target: u32,
}

/// States alone, with no value.
impl Cargo for () {
    type Value = ();

    fn empty(&mut self) {}

    fn carry(&mut self, (): &(), _: Step, (): &mut ()) {}
}

pub struct Sweep<'a, V> {
    quota: &'a Quota,
    shape: Shape,
    position: u32,
    /// The states that wait at each position from this one on.
    waiting: VecDeque<States<V>>,
    /// An empty table, kept for its memory.
    spare: States<V>,
    live: usize,
    successor: Vec<u64>,
    lease: Lease<'a>,
}

impl<'a, V> Sweep<'a, V> {
    /// A sweep whose only state has nothing covered.
    pub fn new(quota: &'a Quota, shape: Shape, value: V, work: &Work<'a>) -> Self {
        let mut first = States::default();
        first.entry(&vec![0; shape.words()], || value);
        Self::from_states(quota, shape, first, work)
    }

    pub fn from_states(quota: &'a Quota, shape: Shape, first: States<V>, work: &Work<'a>) -> Self {
        Self {
            quota,
            shape,
            position: 0,
            live: first.len(),
            waiting: VecDeque::from([first]),
            spare: States::default(),
            successor: vec![0; shape.words()],
            lease: work.budget.empty_lease(),
        }
    }

    pub fn position(&self) -> u32 {
        self.position
    }

    /// How many states wait, here or further on.
    pub fn live(&self) -> usize {
        self.live
    }

    /// Takes out the states that wait here. [`Sweep::advance`] must follow, unless this is the end.
    pub fn take_waiting(&mut self) -> States<V> {
        let states = self.waiting.pop_front().unwrap_or_default();
        self.live -= states.len();
        states
    }

    /// Makes each of `moves` that fits on each of `states`, and goes on to the next position.
    /// Returns how many moves were made.
    pub fn advance<C: Cargo<Value = V>>(
        &mut self,
        mut states: States<V>,
        moves: &Moves,
        cargo: &mut C,
        work: &Work,
    ) -> Result<usize> {
        // With a constant shape, the loops over words become straight code.
        const fn sliding(counters: usize, window: usize) -> Shape {
            Shape { counters, standing: 0, window }
        }
        let made = match self.shape {
            shape if shape == sliding(0, 1) => self.expand(sliding(0, 1), &states, moves, cargo, work),
            shape if shape == sliding(0, 2) => self.expand(sliding(0, 2), &states, moves, cargo, work),
            shape if shape == sliding(1, 1) => self.expand(sliding(1, 1), &states, moves, cargo, work),
            shape => self.expand(shape, &states, moves, cargo, work),
        }?;
        if !states.is_empty() {
            states.clear();
            self.spare = states;
        }
        self.position += 1;
        Ok(made)
    }

    #[inline(always)]
    fn expand<C: Cargo<Value = V>>(
        &mut self,
        shape: Shape,
        states: &States<V>,
        moves: &Moves,
        cargo: &mut C,
        work: &Work,
    ) -> Result<usize> {
        let (words, mut made) = (shape.words(), 0);
        for (state, from) in states.values.iter().enumerate() {
            let key = states.key(state, words);
            if shape.window > 0 && key[shape.window_start()] & 1 == 1 {
                self.successor[..words].copy_from_slice(key);
                self.arrive(shape, from, NONE, cargo);
            }
            for (addition, &label) in moves.additions.chunks_exact(words).zip(&moves.labels) {
                if self.fits(shape, key, addition, &moves.due) && cargo.takes(from, label) {
                    (0..words).for_each(|word| self.successor[word] = key[word] + addition[word]);
                    self.arrive(shape, from, label, cargo);
                    made += 1;
                }
            }
            if state % STATES_PER_CHECK == 0 {
                let held = self.live + states.len();
                self.lease.grow_to(held as u64 * States::<V>::bytes_each(words) + cargo.bytes(held) as u64)?;
                work.advance(0.0)?;
            }
        }
        Ok(made)
    }

    /// Whether a move overlaps nothing, passes no maximum, and leaves no item uncovered that is `due`.
    #[inline(always)]
    fn fits(&self, shape: Shape, key: &[u64], addition: &[u64], due: &[u64]) -> bool {
        let overlaps = |word: usize| key[word] & addition[word] != 0;
        let passes_maximum = |word: usize| {
            (key[word] + addition[word]).wrapping_add(self.quota.bias[word]) & self.quota.guards[word] != 0
        };
        let misses_due = |word: usize| due[word] & !(key[word] | addition[word]) != 0;
        !(shape.counters..shape.words()).any(overlaps)
            && !(0..shape.counters).any(passes_maximum)
            && !(shape.counters..shape.window_start()).any(misses_due)
    }

    /// Slides the successor's window on to its first uncovered item, and makes it wait there.
    #[inline(always)]
    fn arrive<C: Cargo<Value = V>>(&mut self, shape: Shape, from: &V, label: u32, cargo: &mut C) {
        let successor = &mut self.successor[..shape.words()];
        let ahead = if shape.window == 0 { 1 } else { skip_covered(&mut successor[shape.window_start()..]) };
        while self.waiting.len() < ahead {
            self.waiting.push_back(std::mem::take(&mut self.spare));
        }
        let (into, is_new) = self.waiting[ahead - 1].entry(successor, || cargo.empty());
        cargo.carry(from, Step { label, target: self.position + ahead as u32 }, into);
        self.live += usize::from(is_new);
    }
}

/// Shifts out the ones at the low end of `window`, and returns how many there were.
#[inline(always)]
fn skip_covered(window: &mut [u64]) -> usize {
    let whole = window.iter().take_while(|&&word| word == u64::MAX).count();
    let bits = window.get(whole).map_or(0, |word| word.trailing_ones());
    for index in 0..window.len() {
        let word = |index: usize| u128::from(window.get(index).copied().unwrap_or(0));
        window[index] = ((word(index + whole) | word(index + whole + 1) << 64) >> bits) as u64;
    }
    64 * whole + bits as usize
}
