//! A growing buffer of rows, charged to the budget.

use crate::error::Result;
use crate::work::Lease;

/// Rows in a buffer that never shrinks, so that writing one takes no more than a bounds check.
#[derive(Default)]
pub struct Bucket {
    pub words: Vec<u64>,
    pub filled: usize,
}

impl Bucket {
    /// The place of the next row, which counts once `filled` has moved past it.
    #[inline(always)]
    pub fn next_row(&mut self, stride: usize, lease: &Lease) -> Result<&mut [u64]> {
        if self.filled + stride > self.words.len() {
            self.grow(stride, lease)?;
        }
        Ok(&mut self.words[self.filled..self.filled + stride])
    }

    #[cold]
    fn grow(&mut self, stride: usize, lease: &Lease) -> Result<()> {
        let more = (self.words.len() / 2).max(self.words.len().min(1 << 14)).max(stride + 16);
        lease.grow_by(8 * more as u64)?;
        self.words.reserve_exact(more);
        self.words.resize(self.words.len() + more, 0);
        Ok(())
    }

    /// The place of a further row.
    #[inline(always)]
    pub fn push_row(&mut self, stride: usize, lease: &Lease) -> Result<&mut [u64]> {
        self.next_row(stride, lease)?;
        self.filled += stride;
        Ok(&mut self.words[self.filled - stride..self.filled])
    }

    pub fn rows(&self) -> &[u64] {
        &self.words[..self.filled]
    }
}
