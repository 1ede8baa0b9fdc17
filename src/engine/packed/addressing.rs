//! Where the packed table keeps each state.
//!
//! A state's bits are split into a few *low* ones and the *high* rest. The high bits choose a row.
//! The number of covered cells is fixed modulo `unit`, so a row holds the low masks of just one
//! class, by rank. Gates touch only high bits, and treat a row as an opaque vector.

/// Rows are whole cache lines of this many bytes.
const LINE: usize = 64;
/// With more, the rows of one exchange would not stay in the cache.
pub const MAX_LOW_BITS: usize = 9;

pub const HUGE_PAGE: u64 = 2 << 20;

#[derive(Clone)]
pub struct Addressing {
    pub low_bits: usize,
    pub high_bits: usize,
    pub unit: usize,
    /// The bytes of a word: 2, 4 or 8.
    pub word_bytes: usize,
    /// The words in a row; those past the size of its class stay zero.
    pub lanes: usize,
    /// The low masks of each class, by rank.
    pub classes: Vec<Vec<u16>>,
    /// The rank of each low mask within its class.
    pub ranks: Vec<u16>,
}

impl Addressing {
    /// The addressing with the longest rows, up to `max_row_bytes`, that leaves room for an exchange.
    pub fn new(slots: usize, unit: usize, word_bytes: usize, max_row_bytes: usize) -> Self {
        let with_low_bits = |low_bits: usize| {
            let (mut classes, mut ranks) = (vec![Vec::new(); unit], Vec::new());
            for mask in 0..1u16 << low_bits {
                let class = &mut classes[mask.count_ones() as usize % unit];
                ranks.push(class.len() as u16);
                class.push(mask);
            }
            Self { low_bits, high_bits: slots - low_bits, unit, word_bytes, lanes: 0, classes, ranks }
                .with_word_bytes(word_bytes)
        };
        let mut candidates = (1..=((slots - 3) / 2).min(MAX_LOW_BITS - word_bytes / 8)).rev().map(with_low_bits);
        candidates.find(|addressing| addressing.row_bytes() <= max_row_bytes).expect("one low bit fits a line")
    }

    /// The same rows and ranks, in words of another size.
    pub fn with_word_bytes(&self, word_bytes: usize) -> Self {
        let ranks = self.classes.iter().map(Vec::len).max().unwrap_or(1);
        Self { word_bytes, lanes: ranks.next_multiple_of(LINE / word_bytes), ..self.clone() }
    }

    pub fn row_bytes(&self) -> usize {
        self.lanes * self.word_bytes
    }

    /// The word at which a row starts.
    #[inline(always)]
    pub fn offset(&self, high: u64) -> usize {
        row_number(high) * self.lanes
    }

    /// The bytes of one plane; `u64::MAX` stands for more.
    pub fn plane_bytes(&self) -> u64 {
        if self.high_bits > 48 {
            return u64::MAX;
        }
        row_number(1 << self.high_bits) as u64 * self.row_bytes() as u64
    }

    /// The memory that one plane takes. A large one is whole huge pages, which the kernel aligns.
    pub fn mapped_bytes(&self) -> u64 {
        let bytes = self.plane_bytes();
        if bytes < HUGE_PAGE / 2 { bytes } else { bytes.checked_next_multiple_of(HUGE_PAGE).unwrap_or(u64::MAX) }
    }

    /// The class that the remaining bits must have, where all together have class `total`.
    #[inline(always)]
    pub fn rest_class(&self, total: usize, known: u64) -> usize {
        (total + 64 * self.unit - known.count_ones() as usize) % self.unit
    }
}

/// Where a row lies. It is additive over disjoint bits. The small extra terms keep rows that differ in
/// far bits out of each other's cache sets.
#[inline(always)]
pub fn row_number(high: u64) -> usize {
    (high + (high >> 7) + (high >> 14) + (high >> 21)) as usize
}

/// Every subset of the bits of `mask`, in rising order.
#[inline(always)]
pub fn subsets(mask: u64) -> impl Iterator<Item = u64> + Clone {
    std::iter::successors(Some(0u64), move |&subset| Some(next_subset(subset, mask)).filter(|&next| next != 0))
}

/// The subset of `mask` that follows `subset`; the last is followed by the first.
#[inline(always)]
pub fn next_subset(subset: u64, mask: u64) -> u64 {
    subset.wrapping_sub(mask) & mask
}
