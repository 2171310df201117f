//! The folder that an engine works in. It is inside the cache, so that stored libraries can be linked.

use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;

use crate::error::{AtPath, Result};
use crate::project::create_private;

/// The full stop hides the copies from the user's own tools, in case the cache is inside the project.
const PREFIX: &str = ".run";

pub(super) struct Scratch {
    folder: TempDir,
    /// Held for as long as the folder is in use, however its owner ends.
    _lock: File,
}

impl Scratch {
    pub fn new(cache_folder: &Path) -> Result<Self> {
        let all = std::path::absolute(cache_folder.join("scratch")).at(cache_folder)?;
        create_private(&all)?;
        Self::sweep(cache_folder);
        let folder = TempDir::with_prefix_in(PREFIX, &all).at(&all)?;
        let lock = File::open(folder.path()).and_then(|lock| lock.lock().map(|()| lock)).at(folder.path())?;
        Ok(Self { folder, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Removes the folders whose owners were killed.
    pub fn sweep(cache_folder: &Path) {
        // A folder that has just been made may not be locked yet.
        const YOUNG: Duration = Duration::from_secs(2);
        for entry in fs::read_dir(cache_folder.join("scratch")).into_iter().flatten().flatten() {
            let age = entry.metadata().and_then(|it| it.modified()).ok().and_then(|time| time.elapsed().ok());
            let is_ours = entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes());
            if is_ours
                && age.is_some_and(|age| age > YOUNG)
                && File::open(entry.path()).is_ok_and(|it| it.try_lock().is_ok())
            {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }
}
