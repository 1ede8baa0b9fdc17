//! Runs all parts of a job, and keeps each in a folder as it ends.

use super::lock::Lock;
use super::{Part, Split};
use crate::error::Error;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How often a run looks whether another has let go of the parts that are left.
const LOCK_POLL: Duration = Duration::from_millis(50);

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
        let path = |number| folder.join(format!("{:.16}-{number}-of-{}.json", self.fingerprint, self.parts()));
        let (mut parts, mut missing) = (Vec::new(), Vec::new());
        for number in 1..=self.parts() {
            match self.load(number, &path(number)) {
                Some(part) => parts.push(part),
                None => missing.push(number),
            }
        }
        progress(parts.len());
        while !missing.is_empty() {
            for number in std::mem::take(&mut missing) {
                let Some(_lock) = Lock::try_take(&path(number)) else {
                    missing.push(number);
                    continue;
                };
                let part = match self.load(number, &path(number)) {
                    Some(part) => part,
                    None => {
                        let part = self.run(number)?;
                        store(&part, &path(number)).map_err(failed)?;
                        part
                    }
                };
                parts.push(part);
                progress(parts.len());
            }
            if !missing.is_empty() {
                self.counter.work().advance(0.0)?;
                std::thread::sleep(LOCK_POLL);
            }
        }
        parts.sort_by_key(Part::number);
        Ok(parts)
    }

    /// A part that is damaged, or was refused for want of memory, is not taken.
    fn load(&self, number: usize, path: &Path) -> Option<Part> {
        let part = Part::from_json(&fs::read_to_string(path).ok()?).ok()?;
        let is_sound = part.fingerprint == self.fingerprint && part.number == number && part.refusal().is_none();
        is_sound.then(|| Part { job: self.job.clone(), ..part })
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
