//! The project's text at one moment, in dependency order. Each file is read once, so one that
//! changes during a run cannot get another text's verdicts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::BString;
use rustc_hash::FxHashMap;

use super::Engine;
use super::build::Build;
use super::environment::environment;
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::graph::{FileOrder, Unit};
use crate::process::Cancel;
use crate::project::{FileRole, PrivateCopy, Project, ProjectFile, SupportFile, read_source};
use crate::prover::Prover;
use crate::syntax::{Document, Kind, Source, words};

pub(super) struct Workspace {
    pub files: Vec<File>,
    pub order: FileOrder,
    pub copy: PrivateCopy,
}

pub(super) struct File {
    pub path: PathBuf,
    pub flags: Arc<[String]>,
    pub role: FileRole,
    pub document: Arc<Document>,
    /// Of its sentences, without comments and layout.
    pub text: Digest,
    /// Of the toolchain, the installed libraries, and its own path and flags.
    pub environment: Digest,
}

/// What an engine keeps of each file between requests, so as not to redo it.
#[derive(Default)]
pub(super) struct Memory {
    documents: FxHashMap<PathBuf, (Arc<Document>, Digest)>,
    pub builds: FxHashMap<PathBuf, Arc<Build>>,
    /// With a hash of all that it was linked from.
    pub units: FxHashMap<PathBuf, (Digest, Arc<Unit>)>,
}

impl Workspace {
    pub fn read(engine: &Engine, prover: &Prover, project: &Project, cancel: &Cancel) -> Result<Self> {
        let mut parsed = project.files.iter().map(|file| parse(engine, file)).collect::<Result<Vec<_>>>()?;
        let documents: Vec<&Document> = parsed.iter().map(|(document, _)| document.as_ref()).collect();
        let support = support(project, &documents);
        let copy = PrivateCopy::new(engine.scratch.path(), project, &support)?;
        let environment = environment(engine, project, &copy);

        let stubs: Vec<Vec<u8>> = documents.iter().map(|document| stub(document, &support)).collect();
        let described: Vec<_> = project.files.iter().map(|file| (&file.path, &file.flags)).collect();
        let key = Digest::of(("requirements", environment, described, &stubs));
        let requires = match engine.cache.get(key) {
            Some(requires) => requires,
            None => requirements(prover, project, &copy, &stubs, cancel).inspect(|it| engine.cache.put(key, it))?,
        };
        let wanted = (0..project.files.len()).filter(|&file| project.files[file].role != FileRole::Unlisted);
        let order = FileOrder::new(&requires, wanted).map_err(|file| {
            Error::Unbuildable(format!("{} requires itself, directly or not", project.files[file].path.display()))
        })?;

        let mut files: Vec<File> = Vec::new();
        for (&original, requires) in order.original.iter().zip(&order.requires) {
            let ProjectFile { path, flags, role, .. } = project.files[original].clone();
            let inherited = requires.iter().flat_map(|&file| files[file].document.dotted.iter().cloned());
            let (document, text) = &mut parsed[original];
            if let Some(reparsed) = with_keywords(document, inherited) {
                (*text, *document) = (text_of(&reparsed), reparsed);
            }
            let environment = Digest::of((environment, &path, &flags));
            files.push(File { path, flags, role, document: document.clone(), text: *text, environment });
        }
        let mut memory = engine.memory.lock();
        memory.documents = project.files.iter().map(|file| file.path.clone()).zip(parsed).collect();
        let Memory { documents, builds, units } = &mut *memory;
        builds.retain(|path, _| documents.contains_key(path));
        units.retain(|path, _| documents.contains_key(path));
        Ok(Self { files, order, copy })
    }

    pub fn index_of(&self, path: &Path) -> Option<usize> {
        self.files.iter().position(|file| file.path == path)
    }
}

/// The document split again, if some of these keywords that end in a full stop are new to it.
pub(super) fn with_keywords(document: &Document, keywords: impl Iterator<Item = BString>) -> Option<Arc<Document>> {
    let mut dotted: Vec<BString> = keywords.filter(|keyword| !document.dotted.contains(keyword)).collect();
    (!dotted.is_empty()).then(|| {
        dotted.sort();
        dotted.dedup();
        Arc::new(Document::parse(document.source.clone(), [dotted, document.dotted.clone()].concat()))
    })
}

fn parse(engine: &Engine, file: &ProjectFile) -> Result<(Arc<Document>, Digest)> {
    let source = Source::new(&read_source(&file.origin)?);
    let known =
        engine.memory.lock().documents.get(&file.path).filter(|(document, _)| *document.source == source).cloned();
    Ok(known.unwrap_or_else(|| {
        let document = Document::parse(Arc::new(source), Vec::new());
        let text = text_of(&document);
        (Arc::new(document), text)
    }))
}

fn text_of(document: &Document) -> Digest {
    let tail = document.unfinished.map(|start| &document.source.bytes()[start..]);
    Digest::of((document.sentences.iter().map(|sentence| &sentence.text).collect::<Vec<_>>(), tail))
}

/// The project's support files, and those of its sources that a `Load` may name.
fn support(project: &Project, documents: &[&Document]) -> Vec<SupportFile> {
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

fn loaded_stems(document: &Document) -> Vec<String> {
    let loads = (0..document.items.len()).filter(|&item| document.items[item].command.kind == Kind::Load);
    let stem = |item| {
        let name = words(&document.statement(item).text).filter(|word| !word.is(".")).last()?;
        Some(name.as_str().trim_matches('"').rsplit('/').next()?.trim_end_matches(".v").to_owned())
    };
    loads.filter_map(stem).collect()
}

fn has_stem(path: &Path, stems: &[String]) -> bool {
    path.extension().is_some_and(|it| it == "v") && stems.iter().any(|stem| path.file_stem() == Some(stem.as_ref()))
}

/// Only the `Require`s of a file and of those that it loads. `coqdep` then needs to run only when
/// they change, and a half-written sentence elsewhere does not stop it.
fn stub(document: &Document, support: &[SupportFile]) -> Vec<u8> {
    let requires = |document: &Document| -> Vec<u8> {
        let is_require = |text: &[u8]| crate::syntax::Command::read(text).is_require();
        let sentences = document
            .sentences
            .iter()
            .filter(|it| bstr::ByteSlice::contains_str(&it.text[..], "Require") && is_require(&it.text));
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

fn requirements(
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
