//! Keeps two runs from working out the same part. A lock only spares work, so where none can be had, a run goes on without.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

pub struct Lock {
    path: PathBuf,
    _file: Option<File>,
}

impl Lock {
    /// The lock for the file at `part`; `None` while another run holds it.
    pub fn try_take(part: &Path) -> Option<Self> {
        // A hidden name stays out of `merge FOLDER/*` even if a crash leaves it behind.
        let path = part.with_file_name(format!(".{}.lock", part.file_stem().unwrap_or_default().display()));
        // Another user's file can be locked, though not written.
        let file = File::create(&path).or_else(|_| File::open(&path)).ok();
        match file.as_ref().map(File::try_lock) {
            Some(Err(TryLockError::WouldBlock)) => None,
            _ => Some(Self { path, _file: file }),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}
