//! The private copy. Each Coq process gets a fresh folder with the project's layout, which holds
//! only what that process may read.

use std::fs;
use std::path::{Component, Path, PathBuf};

use tempfile::TempDir;

use super::source::read_source;
use super::tree::has_extension;
use super::{Project, SupportFile};
use crate::digest::Digest;
use crate::error::{AtPath, Result};
use crate::syntax::{Source, confine, split};

#[derive(Debug)]
pub struct PrivateCopy {
    scratch: PathBuf,
    /// The last names of the root's path, enough of them for every `..` to stay inside.
    tail: PathBuf,
    folders: Vec<PathBuf>,
    /// As they were copied, whatever has become of the originals since.
    pub support: Vec<SupportFile>,
    pub support_digest: Digest,
    _stored_support: TempDir,
}

/// Removed when dropped.
#[derive(Debug)]
pub struct Folder {
    /// Stands for the project's root.
    pub root: PathBuf,
    _top: TempDir,
}

impl PrivateCopy {
    pub fn new(scratch: &Path, project: &Project, support: &[SupportFile]) -> Result<Self> {
        let paths = project.files.iter().map(|file| &file.path).chain(support.iter().map(|file| &file.path));
        let climb = |path: &PathBuf| path.components().take_while(|part| *part == Component::ParentDir).count();
        let depth = paths.chain(&project.folders).map(climb).max().unwrap_or(0);
        let names: Vec<_> = project.root.iter().skip(1).collect();
        let stored = TempDir::new_in(scratch).at(scratch)?;
        let store = |(index, file): (usize, &SupportFile)| {
            let copy = stored.path().join(index.to_string());
            let is_coq = has_extension(&file.path, "v");
            let bytes =
                if is_coq { confined(&read_source(&file.origin)?) } else { fs::read(&file.origin).at(&file.origin)? };
            fs::write(&copy, &bytes).at(&copy)?;
            Ok((SupportFile { path: file.path.clone(), origin: copy }, Digest::of((&file.path, bytes))))
        };
        let (support, digests): (Vec<_>, Vec<_>) = support.iter().enumerate().map(store).collect::<Result<_>>()?;
        Ok(Self {
            scratch: scratch.to_owned(),
            tail: names[names.len().saturating_sub(depth)..].iter().collect(),
            folders: project.folders.clone(),
            support,
            support_digest: Digest::of(digests),
            _stored_support: stored,
        })
    }

    pub fn folder(&self) -> Result<Folder> {
        // Coq ignores folders whose names start with a full stop.
        let top = TempDir::with_prefix_in("copy", &self.scratch).at(&self.scratch)?;
        let folder = Folder { root: top.path().join(&self.tail), _top: top };
        for path in std::iter::once(folder.root.clone()).chain(self.folders.iter().map(|path| folder.root.join(path))) {
            fs::create_dir_all(&path).at(&path)?;
        }
        for file in &self.support {
            folder.link(&file.path, &file.origin)?;
        }
        Ok(folder)
    }
}

impl Folder {
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let path = self.vacate(path)?;
        fs::write(&path, bytes).at(&path)
    }

    pub fn link(&self, path: &Path, original: &Path) -> Result<()> {
        let path = self.vacate(path)?;
        fs::hard_link(original, &path).at(&path)
    }

    /// What stood there may be a link that other folders share.
    fn vacate(&self, path: &Path) -> Result<PathBuf> {
        let path = self.root.join(path);
        let _ = fs::remove_file(&path);
        path.parent().map_or(Ok(()), fs::create_dir_all).at(&path)?;
        Ok(path)
    }
}

fn confined(bytes: &[u8]) -> Vec<u8> {
    let sentences = split(Source::new(bytes).bytes(), &mut Vec::new()).sentences;
    sentences.iter().flat_map(|sentence| [&confine(&sentence.text)[..], b"\n"].concat()).collect()
}
