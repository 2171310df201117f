//! A REPL that remembers its way through a file, and so can return to any item that it passed.

use std::path::PathBuf;

use crate::digest::Digest;
use crate::project::Folder;
use crate::prover::{Repl, Reply, State};

#[derive(Debug)]
pub struct Parked {
    pub repl: Repl,
    pub(super) file: PathBuf,
    /// Covers the file's path, its flags and the libraries that it can load.
    pub(super) place: Digest,
    top: State,
    /// For each item passed, a hash of what was sent, and the state after it if the REPL stopped there.
    trail: Vec<(Digest, Option<State>)>,
    /// What it held when it was first seen over its share.
    needed_bytes: Option<u64>,
    _folder: Folder,
}

impl Parked {
    pub fn new(repl: Repl, folder: Folder, file: PathBuf, place: Digest) -> Self {
        Self { top: repl.state(), repl, file, place, trail: Vec::new(), needed_bytes: None, _folder: folder }
    }

    pub fn items_passed(&self) -> usize {
        self.trail.len()
    }

    /// Goes back to the last stop that it reached as `route` has it. Returns how many items lie before that.
    pub fn rewind(&mut self, route: &[Digest]) -> Reply<usize> {
        let shared = self.trail.iter().zip(route).take_while(|((passed, _), wanted)| passed == *wanted).count();
        let stop = (0..shared).rev().find_map(|index| Some((index + 1, self.trail[index].1?)));
        let (kept, state) = stop.unwrap_or((0, self.top));
        self.trail.truncate(kept);
        self.repl.back_to(state).map(|()| kept)
    }

    /// Notes that the REPL now stands after these further items.
    pub fn passed(&mut self, items: &[Digest]) {
        let stop = |index: usize| (index + 1 == items.len()).then(|| self.repl.state());
        self.trail.extend(items.iter().enumerate().map(|(index, &item)| (item, stop(index))));
    }

    /// Rollbacks leak. A REPL is worth replacing once it is over `share` and has grown by half since it
    /// first was, which a fresh one on a large file may be too.
    pub fn is_bloated(&mut self, share: u64) -> bool {
        let held = self.repl.usage().memory_bytes;
        held > share && held > *self.needed_bytes.get_or_insert(held) * 3 / 2
    }
}
