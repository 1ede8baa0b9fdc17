//! Keys of a few words, as every table has them.

/// Mixes the words of a key. Each `salt` gives an unrelated hash.
#[inline(always)]
pub fn hash(words: impl IntoIterator<Item = u64>, salt: u64) -> u64 {
    // A loop, since `fold` is not sure to be inlined.
    let mut state = salt.wrapping_mul(0xd6e8_feb8_6659_fd93);
    for word in words {
        let product = u128::from(state ^ word) * 0x9e37_79b9_7f4a_7c15;
        state = product as u64 ^ (product >> 64) as u64;
    }
    state
}

/// Compares keys word by word, which unrolls where `==` on slices would call `memcmp`.
#[inline(always)]
pub fn same(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b)
}

pub fn set_bit(words: &mut [u64], bit: usize) {
    words[bit / 64] |= 1 << (bit % 64);
}

pub fn has_bit(words: &[u64], bit: usize) -> bool {
    words[bit / 64] >> (bit % 64) & 1 == 1
}
