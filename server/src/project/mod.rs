//! Which files a project has, with which flags, and its settings.

mod settings;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::Result;
use crate::prover::Toolchain;
pub use settings::Settings;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    /// Absolute, without symbolic links.
    pub root: PathBuf,
    /// Sorted by path.
    pub files: Vec<ProjectFile>,
    /// Other files that Coq may read, such as those for `Load`, plugins and prebuilt libraries.
    pub support: Vec<SupportFile>,
    /// Folders that the flags name and that the private copy must have, even if they are empty.
    pub folders: Vec<PathBuf>,
    /// Absolute folders of compiled libraries that the flags name, and that are read in place.
    pub external: Vec<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProjectFile {
    /// Relative to the root. Only its first components can be `..`.
    pub path: PathBuf,
    /// Where its bytes are. For a generated file that is not `root/path`.
    pub origin: PathBuf,
    /// What `coqc` gets when it runs in the root of the private copy.
    pub flags: Arc<[String]>,
    pub role: FileRole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    Listed,
    /// Built and checked, but not mutated.
    Generated,
    /// In the load path but not in the project file: built only if a listed file requires it.
    Unlisted,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SupportFile {
    pub path: PathBuf,
    pub origin: PathBuf,
}

impl Project {
    /// The root of the project that `start`, a file or a folder, belongs to.
    pub fn root_of(_start: &Path) -> Result<PathBuf> {
        todo!()
    }

    /// Reads the project that `start` belongs to, as it is on disk now.
    pub fn load(_start: &Path, _toolchain: &Toolchain) -> Result<Self> {
        todo!()
    }
}
