//! Runs all parts of a job, and keeps each in a folder as it ends.

use super::{Part, Split};
use crate::error::Error;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Why a job with a checkpoint stopped. The parts that it had kept are whole.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// A count failed.
    #[error(transparent)]
    Count(#[from] Error),
    /// The folder could not be written.
    #[error("cannot write {}: {}", .0.display(), .1)]
    Io(PathBuf, #[source] io::Error),
}

impl Split<'_> {
    /// All parts: those that `folder` holds already, and the others, which are worked out and kept
    /// there. `progress` is told how many are done, at the start and after each.
    ///
    /// Several runs may share a folder, for the same job or for others. Those of one job share its
    /// work where the file system has locks.
    ///
    /// # Errors
    /// Those of [`Split::run`], and a failed write.
    pub fn run_all(&self, folder: &Path, mut progress: impl FnMut(usize)) -> Result<Vec<Part>, CheckpointError> {
        let failed = |error| CheckpointError::Io(folder.into(), error);
        fs::create_dir_all(folder).map_err(failed)?;
        let path = |number, extension| {
            folder.join(format!("{:.16}-{number}-of-{}.{extension}", self.fingerprint, self.parts()))
        };
        // A part that is damaged, or was refused for want of memory, is worked out again.
        let load = |number| {
            let part = Part::from_json(&fs::read_to_string(path(number, "json")).ok()?).ok()?;
            (part.fingerprint == self.fingerprint && part.number() == number && part.refusal().is_none())
                .then_some(part)
        };
        let mut parts = Vec::from_iter((1..=self.parts()).map(load));
        progress(parts.iter().flatten().count());
        // First the parts that no other run has in hand, and then those that are still missing.
        for waits in [false, true] {
            for number in (1..=self.parts()).filter(|number| parts[number - 1].is_none()).collect::<Vec<_>>() {
                let lock = File::create(path(number, "lock")).map_err(failed)?;
                if waits {
                    lock.lock().ok();
                } else if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
                    continue;
                }
                let part = match load(number) {
                    Some(part) => part,
                    None => self
                        .run(number)
                        .map_err(CheckpointError::from)
                        .and_then(|part| store(&part, &path(number, "json")).map(|()| part).map_err(failed))?,
                };
                // A lock only spares work, so it does no harm if another run still holds this file.
                fs::remove_file(path(number, "lock")).ok();
                parts[number - 1] = Some(part);
                progress(parts.iter().flatten().count());
            }
        }
        Ok(parts.into_iter().flatten().collect())
    }
}

/// Writes a part so that its file is there whole, or not at all.
fn store(part: &Part, path: &Path) -> io::Result<()> {
    // Others may read it, as they may any file that the user makes.
    let create = |name: &Path| File::create_new(name);
    let mut file = tempfile::Builder::new().make_in(path.parent().unwrap_or(Path::new(".")), create)?;
    file.write_all(part.to_json().as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|error| error.error)
}
