//! What changed, what to check in which order, and the verdicts. It knows neither front end.

mod attempt;
mod build;
mod cache;
mod conjectures;
mod control;
mod cut_off;
mod definition;
mod dependents;
mod environment;
mod excuses;
mod explanations;
mod fallout;
mod fate;
mod fixes;
mod fork;
mod fork_screening;
mod guest;
mod job;
mod joined;
mod ledger;
mod likeness;
mod listing;
mod memory;
mod misspelt;
mod outcome;
mod overlaid;
mod overlay_screening;
mod part;
mod placeholders;
mod recompile;
mod renaming;
mod repair;
mod replay;
mod request;
mod requirements;
mod round;
mod schedule;
mod scratch;
mod script;
mod seat;
mod selection;
mod slicer;
mod stages;
mod suspects;
mod term;
mod testing_library;
mod threads;
mod trial;
mod twinned;
mod users;
mod visit;
mod worker;
mod workspace;

use std::path::Path;

use parking_lot::Mutex;

use crate::error::Result;
use crate::pool::Pool;
use crate::process::{Cancel, Launcher, Priority};
use crate::project::Project;
use crate::prover::Toolchain;
use cache::Cache;
pub use cache::clean_cache;
pub use conjectures::{Conjectures, Statements, Tested};
pub use excuses::Excuse;
use job::Job;
pub use misspelt::misspelt_comments;
pub use outcome::*;
pub use request::*;
use scratch::Scratch;
pub use visit::{Visit, Visited};

/// Serves one project for as long as a front end needs it.
pub struct Engine {
    toolchain: Toolchain,
    audience: Audience,
    cache: Cache,
    pool: Pool,
    launcher: Launcher,
    memory: Mutex<memory::Memory>,
    /// Last, so that the processes in it have ended before it is removed.
    scratch: Scratch,
}

impl Engine {
    pub fn new(toolchain: Toolchain, cache_folder: &Path, audience: Audience) -> Result<Self> {
        let scratch = Scratch::new(cache_folder)?;
        let priority = if audience == Audience::Editor { Priority::Background } else { Priority::Normal };
        Ok(Self {
            toolchain,
            audience,
            cache: Cache::open(cache_folder)?,
            pool: Pool::default(),
            launcher: Launcher::new(Some(scratch.path()), priority),
            memory: Mutex::default(),
            scratch,
        })
    }

    /// Reads the project's files from disk, and redoes only what their changes affect.
    pub fn analyse(
        &mut self,
        project: &Project,
        request: &Request,
        cancel: &Cancel,
        emit: &(dyn Fn(Event) + Sync),
    ) -> Result<Analysis> {
        Job::new(self, project, request, cancel, emit)?.analyse()
    }

    /// False once somebody has removed its folder, with the cache. Only a new engine can go on.
    pub fn is_intact(&self) -> bool {
        self.scratch.path().is_dir()
    }

    /// Ends the parked Coq processes. The next request starts new ones.
    pub fn release_processes(&mut self) {
        self.pool.shrink_to(0);
    }
}
