//! The keys of `rocq-mutants.toml`, which editors send too.

use std::path::Path;

use crate::error::Result;
use crate::mutate::OperatorSet;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub operators: OperatorSet,
    /// Coq processes at work at once. By default every core, and in an editor all but one.
    pub jobs: Option<usize>,
    /// Megabytes that all Coq processes together may hold.
    pub memory: u64,
    /// CPU seconds that a check may take beyond `timeout_factor` times its unmutated time.
    pub timeout: f64,
    pub timeout_factor: f64,
    /// The most warnings that an editor shows for one definition.
    pub warnings_per_definition: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            operators: OperatorSet::default(),
            jobs: None,
            memory: 4096,
            timeout: 10.0,
            timeout_factor: 5.0,
            warnings_per_definition: 5,
        }
    }
}

impl Settings {
    /// Reads `rocq-mutants.toml` in `root`, if there is one. The keys of `overrides` win.
    pub fn load(_root: &Path, _overrides: &serde_json::Value) -> Result<Self> {
        Ok(Self::default())
    }

    pub fn includes_file(&self, _path: &Path) -> bool {
        true
    }

    /// `name` is qualified by the modules around it in its file.
    pub fn includes_definition(&self, _name: &str) -> bool {
        true
    }
}
