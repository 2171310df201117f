//! What changed, what to check in which order, and the verdicts. It knows neither front end.

mod outcome;
mod request;

use std::path::Path;

use crate::error::Result;
use crate::process::Cancel;
use crate::project::Project;
use crate::prover::Toolchain;
pub use outcome::*;
pub use request::*;

/// Serves one project for as long as a front end needs it.
pub struct Engine {}

impl Engine {
    pub fn new(_toolchain: Toolchain, _cache_folder: &Path, _audience: Audience) -> Result<Self> {
        todo!()
    }

    /// Reads the project's files from disk, and redoes only what their changes affect.
    pub fn analyse(
        &mut self,
        _project: &Project,
        _request: &Request,
        _cancel: &Cancel,
        _emit: &(dyn Fn(Event) + Sync),
    ) -> Result<Analysis> {
        todo!()
    }

    /// Ends the parked Coq processes. The next request starts new ones.
    pub fn release_processes(&mut self) {}
}

/// `$ROCQ_MUTANTS_CACHE`, or our folder in the user's cache.
pub fn cache_folder() -> Result<std::path::PathBuf> {
    todo!()
}

/// Removes what we stored in the cache folder, and nothing else.
pub fn clean_cache(_cache_folder: &Path) -> Result<()> {
    todo!()
}
