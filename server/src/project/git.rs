//! What git knows of a project's earlier state. Git only reads its store here: `git diff` and
//! `git status` would run the filters and monitors that a repository's configuration names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;

use super::{Project, SETTINGS_FILE, locate, tree};
use crate::error::{Error, Result};
use crate::process::{Cancel, Invocation, Launcher, Priority, find_program};
use crate::syntax::Source;

pub enum Changes {
    /// Each changed source file's earlier text, or `None` if it is new.
    Sources(BTreeMap<PathBuf, Option<Arc<Source>>>),
    /// This file changed, and any verdict may depend on it.
    Everything(PathBuf),
}

/// The empty path if `root` is at the top of a repository, or in none.
pub fn path_in_repository(root: &Path) -> PathBuf {
    repository_of(root).and_then(|top| root.strip_prefix(top).ok()).unwrap_or(Path::new("")).to_owned()
}

/// Compares the files as they are on disk with those of `revision`.
pub fn changes_since(project: &Project, revision: &str, cancel: &Cancel) -> Result<Changes> {
    let past = Snapshot::take(&project.root, revision, cancel)?;
    let sources = project.files.iter().map(|file| &file.path);
    let folders = sources.flat_map(|path| path.ancestors().skip(1)).collect::<std::collections::BTreeSet<_>>();
    let names = locate::DESCRIPTION_FILES.iter().chain([&SETTINGS_FILE]);
    let descriptions = folders.iter().flat_map(|folder| names.clone().map(|name| folder.join(name)));
    // Support files that git does not track are build products.
    let support = project.support.iter().map(|file| file.path.clone());
    let support = support.filter(|path| past.blob(&project.root.join(path)).is_some());
    let earlier = past.blobs.keys().filter_map(|path| path.strip_prefix(&project.root).ok());
    let deleted = earlier.filter(|path| tree::is_module(path) && !project.root.join(path).exists()).map(PathBuf::from);
    for path in descriptions.chain(support).chain(deleted) {
        let origin = project.root.join(&path);
        if !same_text(past.read(&origin)?.as_deref(), std::fs::read(&origin).ok().as_deref()) {
            return Ok(Changes::Everything(path));
        }
    }
    let mut changed = BTreeMap::new();
    for file in &project.files {
        let (before, now) = (past.read(&file.origin)?, super::read_source(&file.origin)?);
        if !same_text(before.as_deref(), Some(&now)) {
            // Git may store line feeds where the checkout has CRLF.
            let before =
                before.map(|text| with_line_breaks(&text, if now.contains_str("\r\n") { "\r\n" } else { "\n" }));
            changed.insert(file.path.clone(), before.map(|text| Arc::new(Source::new(&text))));
        }
    }
    Ok(Changes::Sources(changed))
}

struct Snapshot<'a> {
    git: Invocation,
    launcher: Launcher,
    cancel: &'a Cancel,
    /// Each file's object name, by absolute path.
    blobs: BTreeMap<PathBuf, String>,
}

impl<'a> Snapshot<'a> {
    fn take(root: &Path, revision: &str, cancel: &'a Cancel) -> Result<Self> {
        let top = repository_of(root).ok_or_else(|| {
            Error::Setup(format!("--since needs a git repository, and {} is in none", root.display()))
        })?;
        // With no protocol allowed, a partial clone cannot start a transport to fetch what it lacks.
        let git = Invocation::new(find_program("git", "--since")?).in_folder(top).env("GIT_ALLOW_PROTOCOL", "");
        let mut snapshot =
            Self { git, launcher: Launcher::new(None, Priority::Normal), cancel, blobs: BTreeMap::new() };
        let listing =
            snapshot.ask(&["ls-tree", "-r", "-z", "--end-of-options", revision]).map_err(|error| match error {
                Error::Setup(cause) => Error::Setup(format!(
                    "cannot read the revision `{revision}` (a shallow clone may lack it): {cause}"
                )),
                other => other,
            })?;
        let blobs = listing.split_str("\0").filter_map(|entry| {
            let (object, path) = entry.split_once_str("\t")?;
            Some((top.join(path.to_path().ok()?), object.to_str().ok()?.split_once(" blob ")?.1.to_owned()))
        });
        snapshot.blobs = blobs.collect();
        Ok(snapshot)
    }

    fn blob(&self, path: &Path) -> Option<&String> {
        self.blobs.get(&path.canonicalize().unwrap_or_else(|_| path.to_owned()))
    }

    fn read(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        self.blob(path).map(|name| self.ask(&["cat-file", "blob", name])).transpose()
    }

    fn ask(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let finished = self.launcher.run(self.git.clone().args(arguments), None, self.cancel)?;
        let complaint = || Error::Setup(format!("git says: {}", finished.stderr.trim().as_bstr()));
        if finished.succeeded() { Ok(finished.stdout) } else { Err(complaint()) }
    }
}

fn repository_of(root: &Path) -> Option<&Path> {
    root.ancestors().find(|folder| folder.join(".git").exists())
}

fn same_text(a: Option<&[u8]>, b: Option<&[u8]>) -> bool {
    a.map(|text| with_line_breaks(text, "\n")) == b.map(|text| with_line_breaks(text, "\n"))
}

fn with_line_breaks(text: &[u8], line_break: &str) -> Vec<u8> {
    text.replace("\r\n", "\n").replace("\n", line_break)
}
