//! The memory of one limb of every entry.

use super::addressing::Addressing;
use super::word::{widen, with_word};
use crate::error::Result;
use crate::work::{Lease, Work, heap};
use memmap2::MmapMut;

/// The rows that one thread copies at a time.
const COPIED_ROWS: usize = 4096;

pub struct Plane<'a> {
    pub memory: MmapMut,
    /// The bytes of a word, and the words of a row.
    pub word_bytes: usize,
    pub lanes: usize,
    _lease: Lease<'a>,
    _mapped: heap::Mapped,
}

impl<'a> Plane<'a> {
    pub fn zeroed(addressing: &Addressing, work: &Work<'a>) -> Result<Self> {
        let length = addressing.mapped_bytes();
        let lease = work.budget.lease(length)?;
        let memory = usize::try_from(length).ok().and_then(|length| MmapMut::map_anon(length).ok());
        let memory = memory.ok_or_else(|| work.budget.refusal(work.budget.used()))?;
        // This is only advice: without huge pages the table is slower, but as right.
        #[cfg(target_os = "linux")]
        memory.advise(memmap2::Advice::HugePage).ok();
        let _mapped = heap::Mapped::new(memory.len());
        // Another thread may have taken the same room. No page has been touched yet.
        work.budget.check_process(0)?;
        Ok(Self { memory, word_bytes: addressing.word_bytes, lanes: addressing.lanes, _lease: lease, _mapped })
    }

    pub fn words<W: bytemuck::Pod>(&self) -> &[W] {
        bytemuck::cast_slice(&self.memory)
    }

    pub fn word(&self, row: usize, lane: usize) -> u64 {
        with_word!(self.word_bytes, W => widen(self.words::<W>()[row * self.lanes + lane]))
    }

    /// A copy in the words of `addressing`: the same as its own, or of 64 bits in place of 32.
    pub fn copy(&self, addressing: &Addressing, work: &Work<'a>) -> Result<Self> {
        let mut plane = Self::zeroed(addressing, work)?;
        let pieces = self.memory.chunks(COPIED_ROWS * self.lanes * self.word_bytes);
        let used = &mut plane.memory[..addressing.plane_bytes() as usize];
        work.pool.map(true, used.chunks_mut(COPIED_ROWS * addressing.row_bytes()).zip(pieces), |(copy, piece)| {
            if addressing.word_bytes == self.word_bytes {
                copy.copy_from_slice(&piece[..copy.len()]);
                return Ok(());
            }
            let rows = bytemuck::cast_slice::<_, u32>(piece).chunks(self.lanes);
            for (wide, narrow) in bytemuck::cast_slice_mut::<_, u64>(copy).chunks_mut(addressing.lanes).zip(rows) {
                wide.iter_mut().zip(narrow).for_each(|(wide, &narrow)| *wide = narrow.into());
            }
            Ok(())
        })?;
        Ok(plane)
    }
}
