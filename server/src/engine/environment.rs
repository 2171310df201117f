//! One hash of everything outside the project's sources that a verdict depends on.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::SystemTime;

use super::Engine;
use crate::digest::Digest;
use crate::project::{PrivateCopy, Project, has_extension};

/// Raised with any change to how a file is split into items, or to what is stored of its build.
const BUILD_FORMAT: u32 = 11;

/// Tells two binaries of one version apart, which may disagree about mutants or verdicts.
pub(super) static BINARY: LazyLock<Option<u64>> =
    LazyLock::new(|| Some(fs::metadata(std::env::current_exe().ok()?).ok()?.len()));

pub(super) fn environment(engine: &Engine, project: &Project, copy: &PrivateCopy) -> Digest {
    let toolchain = &engine.toolchain;
    let product = (env!("CARGO_PKG_VERSION"), BUILD_FORMAT);
    let folders = toolchain.library_folders().into_iter().chain(project.external.iter().cloned());
    let mut libraries: Vec<(PathBuf, u64, Option<SystemTime>)> = Vec::new();
    for folder in folders {
        let walk = ignore::WalkBuilder::new(folder).standard_filters(false).follow_links(true).build().flatten();
        let is_read = |entry: &ignore::DirEntry| match entry.depth() {
            0 => entry.path().is_file(),
            _ => ["vo", "cmxs"].iter().any(|extension| has_extension(entry.path(), extension)),
        };
        for entry in walk.filter(is_read) {
            libraries.extend(entry.metadata().map(|it| (entry.into_path(), it.len(), it.modified().ok())));
        }
    }
    libraries.sort_unstable();
    // Times differ between two installations of the same files, so they only key the real hash.
    let key = Digest::of(("libraries", &libraries));
    let contents = engine.cache.get(key).unwrap_or_else(|| {
        let contents =
            Digest::of(libraries.iter().map(|(path, size, _)| (path, size, ending(path, *size))).collect::<Vec<_>>());
        engine.cache.put(key, &contents);
        contents
    });
    Digest::of((
        product,
        toolchain.version.to_string(),
        &toolchain.program,
        contents,
        copy.support_digest,
        &project.folders,
    ))
}

/// A `.vo` file ends with the checksums of its parts. Any other has to be read whole.
fn ending(path: &PathBuf, size: u64) -> Option<Digest> {
    let length = if has_extension(path, "vo") { size.min(1024) } else { size };
    let mut bytes = vec![0; length as usize];
    File::open(path).and_then(|file| file.read_exact_at(&mut bytes, size - length)).ok()?;
    Some(Digest::of(bytes))
}
