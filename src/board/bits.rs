//! A string of bits, kept inline up to the size of the judge's boards.

use smallvec::SmallVec;

/// A string of bits that grows at its end.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Bits {
    words: SmallVec<[u64; 8]>,
    pub len: usize,
}

impl Bits {
    /// Appends the low `count` bits, 1 to 64, of `bits`; the others must be clear.
    #[inline]
    pub fn push(&mut self, bits: u64, count: usize) {
        let used = self.len % 64;
        match self.words.last_mut() {
            Some(last) if used > 0 => {
                *last |= bits << used;
                if used + count > 64 {
                    self.words.push(bits >> (64 - used));
                }
            }
            _ => self.words.push(bits),
        }
        self.len += count;
    }

    pub fn count_ones(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The places of the ones, in rising order.
    pub fn ones(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(index, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| 64 * index + rest.trailing_zeros() as usize)
        })
    }

    #[inline]
    pub fn get(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    /// The 64 bits from `start` on, with zeros past the end.
    #[inline]
    pub fn window(&self, start: usize) -> u64 {
        let word = |index: usize| u128::from(self.words.get(index).copied().unwrap_or(0));
        ((word(start / 64) | word(start / 64 + 1) << 64) >> (start % 64)) as u64
    }
}
