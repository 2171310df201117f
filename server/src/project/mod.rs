//! Which files a project has, with which flags, and its settings.

mod cache;
mod copy;
mod dune;
mod flags;
mod git;
mod layout;
mod locate;
mod project_file;
mod references;
mod settings;
mod source;
mod tree;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::process::Cancel;
use crate::prover::Toolchain;
pub use cache::{cache_folder, create_private};
pub use copy::{Folder, PrivateCopy};
pub use dune::remove_builds;
pub use git::{Changes, changes_since, path_in_repository};
pub use locate::DESCRIPTION_FILES;
use locate::Description;
pub use references::file_read_by;
pub use settings::{Patterns, SETTINGS_FILE, Settings};
pub use source::read_source;
pub use tree::has_extension;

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
    /// What is read in place: absolute folders of compiled libraries, and files that sources name by an absolute path.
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
    pub fn root_of(start: &Path) -> Result<PathBuf> {
        Ok(locate::locate(start)?.0)
    }

    /// Whether a file at or above `start` says where its project is.
    pub fn is_described(start: &Path) -> bool {
        locate::locate(start).is_ok_and(|(root, found)| found == Description::Dune || locate::is_root(&root))
    }

    /// Reads the project that `start` belongs to, as it is on disk now.
    pub fn load(start: &Path, toolchain: &Toolchain, cancel: &Cancel) -> Result<Self> {
        let (root, description) = locate::locate(start)?;
        match description {
            Description::File(name) => layout::described(&root, project_file::read(&root.join(name))?),
            Description::Template(name) => Err(Error::Setup(format!(
                "the project file must first be generated from {}: run the project's own set-up \
                 (often `./configure` or `make _CoqProject`)",
                root.join(name).display()
            ))),
            Description::Dune => dune::load(&root, toolchain, cancel),
            Description::Folder => layout::folder(&root),
            Description::LoneFile(name) => layout::lone_file(&root, &name),
        }
    }

    /// What the project calls the file or folder at `path`. The root itself is the empty path.
    pub fn relative(&self, path: &Path) -> PathBuf {
        tree::relative(&self.root, path)
    }

    /// The files that may be mutated.
    pub fn listed_files(&self) -> impl Iterator<Item = &ProjectFile> {
        self.files.iter().filter(|file| file.role == FileRole::Listed)
    }
}
