//! REPLs parked at places in the project, within a memory budget.

mod parked;

use std::path::Path;

use parking_lot::Mutex;

use crate::digest::Digest;
pub use parked::Parked;

/// Holds the REPLs that no worker is using, the most recently used last.
#[derive(Debug, Default)]
pub struct Pool {
    idle: Mutex<Vec<(Parked, u64)>>,
}

impl Pool {
    /// The REPL for this `place` that has come furthest.
    pub fn take(&self, place: Digest) -> Option<Parked> {
        let mut idle = self.idle.lock();
        let matching = idle.iter().enumerate().filter(|(_, (parked, _))| parked.place == place);
        let (index, _) = matching.max_by_key(|(_, (parked, _))| parked.items_passed())?;
        Some(idle.remove(index).0)
    }

    /// Keeps it if it is alive, and ends those that an older version of its file's imports started.
    pub fn put(&self, parked: Parked) {
        let mut idle = self.idle.lock();
        idle.retain(|(other, _)| other.file != parked.file || other.place == parked.place);
        if parked.repl.is_alive() {
            let bytes = parked.repl.usage().memory_bytes;
            idle.push((parked, bytes));
        }
    }

    /// Ends the REPLs of all other files.
    pub fn keep_files(&self, is_kept: impl Fn(&Path) -> bool) {
        self.idle.lock().retain(|(parked, _)| is_kept(&parked.file));
    }

    /// Ends the least recently used REPLs until the rest hold at most `bytes`.
    pub fn shrink_to(&self, bytes: u64) {
        let mut idle = self.idle.lock();
        while !idle.is_empty() && idle.iter().map(|(_, held)| held + 1).sum::<u64>() > bytes {
            idle.remove(0);
        }
    }
}
