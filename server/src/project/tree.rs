//! Walks folders as Coq does, and names what it finds relative to a project's root.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use path_clean::PathClean;

use crate::error::{Error, Result};
use crate::syntax::is_identifier;

/// Far above any real load path, and reached within a second or two by a walk that strayed.
const MOST_ENTRIES: usize = 200_000;
const NEVER_SOURCES: [&str; 5] = ["CVS", "_darcs", "_build", "_opam", "node_modules"];

/// The files that Coq sees below `root/folder`: it skips the folders that no `Require` can name.
pub fn files_below(root: &Path, folder: &Path, depth: Option<usize>) -> Result<Vec<PathBuf>> {
    walk(root, folder, depth, |name| is_identifier(name) && !NEVER_SOURCES.contains(&name))
}

/// The regular files that are not hidden, links followed, relative to `root` and sorted.
pub fn walk(root: &Path, folder: &Path, depth: Option<usize>, enters: fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let top = root.join(folder).clean();
    // Some CI services can only keep a cache that is inside the project.
    let cache = super::cache_folder().ok().and_then(|folder| folder.canonicalize().ok());
    let mut walk = WalkBuilder::new(&top);
    walk.standard_filters(false).hidden(true).follow_links(true).max_depth(depth).filter_entry(move |entry| {
        !entry.file_type().is_some_and(|kind| kind.is_dir())
            || (enters(&entry.file_name().to_string_lossy()) && cache.as_deref() != Some(entry.path()))
    });
    let mut files = Vec::new();
    // Broken links, loops and unreadable folders hold nothing that Coq could read.
    for (count, entry) in walk.build().flatten().enumerate() {
        if count >= MOST_ENTRIES {
            return Err(Error::Setup(format!(
                "{} holds more than {MOST_ENTRIES} files: name the folders of the sources in a _CoqProject",
                top.display()
            )));
        }
        if entry.file_type().is_some_and(|kind| kind.is_file()) {
            files.extend(pathdiff::diff_paths(entry.path(), root));
        }
    }
    files.sort();
    Ok(files)
}

/// `path` is absolute, or relative to `root`. Links inside the project keep their own names.
pub fn relative(root: &Path, path: &Path) -> PathBuf {
    let path = root.join(path).clean();
    let is_root = |folder: &&Path| *folder == root || folder.canonicalize().is_ok_and(|real| real == root);
    let top = if path.starts_with(root) { root } else { path.ancestors().find(is_root).unwrap_or(root) };
    pathdiff::diff_paths(&path, top).unwrap_or(path)
}

/// Whether a search for projects and dune's files enters a folder of this name.
pub fn is_searched(name: &str) -> bool {
    !name.starts_with('_') && !NEVER_SOURCES.contains(&name)
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}

/// Whether a `Require` can name it.
pub fn is_module(path: &Path) -> bool {
    has_extension(path, "v") && path.file_stem().is_some_and(|stem| is_identifier(&stem.to_string_lossy()))
}
