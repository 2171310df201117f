//! What the server keeps for one project.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::engine_thread::EngineThread;
use super::progress::Progress;
use super::results::FileResults;
use crate::engine::Tested;
use crate::process::Cancel;
use crate::project::Settings;

/// Its paths are relative to the project's root.
pub struct Session {
    pub thread: EngineThread,
    /// The editor's settings for this project, once it has told them.
    pub overrides: Option<Value>,
    /// Those of the latest run.
    pub settings: Settings,
    pub kept: Kept,
    /// Stays until a run has finished, so that a save does not undo the request.
    pub check_again: Vec<(PathBuf, String)>,
    /// The definitions whose kills are tested, from the request on.
    pub questioned: Vec<(PathBuf, String)>,
    pub run: Option<Run>,
    pub results: BTreeMap<PathBuf, FileResults>,
    pub conjectures: Vec<Tested>,
    /// Why the latest run gave no results.
    pub failure: Option<String>,
    /// The file that the user turned to last, if the project does not list it.
    pub stranger: Option<PathBuf>,
}

/// The files that are analysed even while they are closed.
pub enum Kept {
    Files(BTreeSet<PathBuf>),
    Project,
}

/// One request to the engine. Dropping it cancels it.
pub struct Run {
    pub number: u64,
    pub cancel: Cancel,
    pub progress: Progress,
}

impl Session {
    pub fn new(thread: EngineThread) -> Self {
        Self {
            thread,
            overrides: None,
            settings: Settings::default(),
            kept: Kept::Files(BTreeSet::new()),
            check_again: Vec::new(),
            questioned: Vec::new(),
            run: None,
            results: BTreeMap::new(),
            conjectures: Vec::new(),
            failure: None,
            stranger: None,
        }
    }

    pub fn is_working(&self) -> bool {
        self.run.is_some() || self.overrides.is_none()
    }

    /// The one cause to tell the user, if something that they asked for cannot be analysed.
    pub fn obstacle(&self, open_files: &[PathBuf]) -> Option<String> {
        if open_files.is_empty() && self.kept.is_empty() {
            return None;
        }
        let stranger = self.stranger.as_ref().filter(|path| open_files.contains(path));
        let stranger = stranger.map(|path| format!("{} is not listed in its project", path.display()));
        let blocked = open_files.iter().chain(self.results.keys()).find_map(|path| {
            let cause = self.results.get(path)?.shown().blocked.as_ref()?;
            Some(format!("{} cannot be loaded: {cause}", path.display()))
        });
        self.failure.clone().or(stranger).or(blocked)
    }

    /// Stops the run for good: files that it had not finished are not taken up again at the next save.
    pub fn give_up(&mut self) {
        self.run = None;
        self.check_again.clear();
        self.questioned.clear();
        self.results.values_mut().for_each(FileResults::drop_outdated);
        let finished = self.results.iter().filter(|(path, results)| self.kept.contains(path) && results.is_complete());
        self.kept = Kept::Files(finished.map(|(path, _)| path.clone()).collect());
    }

    /// Returns the files whose results are gone.
    pub fn drop_results(&mut self, is_unwanted: impl Fn(&PathBuf, &Kept) -> bool) -> Vec<PathBuf> {
        let gone: Vec<PathBuf> = self.results.keys().filter(|path| is_unwanted(path, &self.kept)).cloned().collect();
        self.results.retain(|path, _| !gone.contains(path));
        gone
    }
}

impl Kept {
    pub fn contains(&self, path: &Path) -> bool {
        match self {
            Self::Files(files) => files.contains(path),
            Self::Project => true,
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Files(files) if files.is_empty())
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
