//! Which files of a project a file requires or loads.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::process::Cancel;
use crate::project::{FileRole, PrivateCopy, Project, SupportFile, file_read_by, has_extension, read_source};
use crate::prover::Prover;
use crate::syntax::{Command, Document, Kind, Source};

/// The project's support files, and those of its sources that a `Load` may name.
pub(super) fn support(project: &Project, documents: &[&Document]) -> Vec<SupportFile> {
    let mut loaded: Vec<String> = Vec::new();
    let mut is_loaded = vec![false; documents.len()];
    let mut pending: Vec<usize> =
        (0..documents.len()).filter(|&file| project.files[file].role != FileRole::Unlisted).collect();
    while let Some(file) = pending.pop() {
        let known = loaded.len();
        loaded.extend(loaded_stems(documents[file]));
        for other in (0..documents.len()).filter(|_| loaded.len() > known) {
            if has_stem(&project.files[other].path, &loaded) && !std::mem::replace(&mut is_loaded[other], true) {
                pending.push(other);
            }
        }
    }
    let sources = project.files.iter().zip(is_loaded).filter(|(_, is_loaded)| *is_loaded);
    let sources = sources.map(|(file, _)| SupportFile { path: file.path.clone(), origin: file.origin.clone() });
    project.support.iter().cloned().chain(sources).collect()
}

/// Only the `Require`s of a file and of those that it loads. `coqdep` then needs to run only when
/// they change, and a half-written sentence elsewhere does not stop it.
pub(super) fn stub(document: &Document, support: &[SupportFile]) -> Vec<u8> {
    let requires = |document: &Document| -> Vec<u8> {
        let is_require = |text: &[u8]| Command::read(text).is_require();
        let sentences = document.sentences.iter().filter(|it| it.text.contains_str("Require") && is_require(&it.text));
        sentences.flat_map(|sentence| [&sentence.text[..], b"\n"].concat()).collect()
    };
    let (mut stub, mut stems) = (requires(document), loaded_stems(document));
    let mut unread: Vec<&SupportFile> = support.iter().collect();
    while let Some(index) = unread.iter().position(|file| has_stem(&file.path, &stems)) {
        let bytes = read_source(&unread.swap_remove(index).origin).unwrap_or_default();
        let loaded = Document::parse(Arc::new(Source::new(&bytes)), Vec::new());
        stub.extend(requires(&loaded));
        stems.extend(loaded_stems(&loaded));
    }
    stub
}

/// For each file, those that its stub requires.
pub(super) fn resolve(
    prover: &Prover,
    project: &Project,
    copy: &PrivateCopy,
    stubs: &[Vec<u8>],
    cancel: &Cancel,
) -> Result<Vec<Vec<usize>>> {
    let folder = copy.folder()?;
    let mut by_flags: BTreeMap<&[String], Vec<&Path>> = BTreeMap::new();
    for (file, stub) in project.files.iter().zip(stubs) {
        folder.write(&file.path, stub)?;
        by_flags.entry(&file.flags).or_default().push(&file.path);
    }
    // coqdep spells a path in its own way.
    let real = |path: &Path| folder.root.join(path).canonicalize().ok();
    let numbers: FxHashMap<_, _> =
        project.files.iter().enumerate().map(|(index, file)| (real(&file.path), index)).collect();
    let mut requires = vec![Vec::new(); stubs.len()];
    for (flags, files) in by_flags {
        for (file, needs) in prover.requirements(&folder.root, &files, flags, cancel)? {
            if let Some(&file) = numbers.get(&real(&file)) {
                requires[file] = needs.iter().filter_map(|need| numbers.get(&real(need)).copied()).collect();
            }
        }
    }
    Ok(requires)
}

fn loaded_stems(document: &Document) -> Vec<String> {
    let loads = (0..document.items.len()).filter(|&item| document.items[item].command.kind == Kind::Load);
    let files = loads.filter_map(|item| file_read_by(document.statement(item)));
    files.filter_map(|file| Some(file.file_stem()?.to_str()?.to_owned())).collect()
}

fn has_stem(path: &Path, stems: &[String]) -> bool {
    has_extension(path, "v") && stems.iter().any(|stem| path.file_stem() == Some(stem.as_ref()))
}
