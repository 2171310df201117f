//! What a front end asks of the engine, and what it hears while the engine works.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{DefinitionOutcome, FileOutcome};
use crate::project::Settings;
use crate::syntax::Source;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub settings: Settings,
    /// The files to mutate, relative to the root, the most urgent first. Proofs count wherever they are.
    pub files: Vec<PathBuf>,
    pub mode: Mode,
    /// Definitions, by file and name, whose stored verdicts are not to be used.
    pub check_again: Vec<(PathBuf, String)>,
    pub kills: Questioned,
    /// Only this share of `files`.
    pub shard: Option<Shard>,
    /// Only the mutant with this id is checked; the others keep what the cache knows.
    pub only_mutant: Option<String>,
    /// Only the definitions that these changes can affect: each changed file's earlier text, if it had one.
    pub since: Option<BTreeMap<PathBuf, Option<Arc<Source>>>>,
}

/// The definitions whose kills are to be tested for being brittle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Questioned {
    /// By file and name.
    Of(Vec<(PathBuf, String)>),
    All,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Fast,
    /// Plain `coqc` on the file and its reverse dependencies.
    ReverseDependencies,
    /// Plain `coqc` on the file and every later one.
    All,
    /// Find the mutants and check none.
    List,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Shard {
    /// Counts from 1.
    pub number: usize,
    pub count: usize,
}

/// Whom the engine works for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// The whole project must build.
    Batch,
    /// Broken proofs are worked around, Coq runs at low priority, and REPLs stay parked between requests.
    Editor,
}

#[derive(Clone, Debug)]
pub enum Event {
    /// Replaces all that was said of a file. Definitions whose mutants are not known yet are missing.
    File(FileOutcome),
    /// Adds or replaces, by span, a definition of the last `File` with this path.
    /// `checked` counts its mutants that Coq has checked for this request.
    Definition { path: PathBuf, outcome: DefinitionOutcome, checked: usize },
    /// Replaces a definition whose verdicts are out.
    Explained { path: PathBuf, outcome: DefinitionOutcome },
    /// `done` grows from 0 to 1, roughly in step with time.
    Progress { done: f64, activity: String },
}

impl Default for Questioned {
    fn default() -> Self {
        Self::Of(Vec::new())
    }
}

impl Questioned {
    pub fn include(&self, path: &Path, definition: &str) -> bool {
        match self {
            Self::Of(chosen) => chosen.iter().any(|(file, name)| file == path && name == definition),
            Self::All => true,
        }
    }
}
