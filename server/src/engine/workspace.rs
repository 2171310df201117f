//! The project's text at one moment, in dependency order. Each file is read once, so one that
//! changes during a run cannot get another text's verdicts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::BString;

use super::Engine;
use super::environment::environment;
use super::requirements::{self, stub, support};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::graph::FileOrder;
use crate::process::Cancel;
use crate::project::{FileRole, PrivateCopy, Project, ProjectFile, read_source};
use crate::prover::Prover;
use crate::syntax::{Document, Source};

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

impl Workspace {
    pub fn read(engine: &Engine, prover: &Prover, project: &Project, cancel: &Cancel) -> Result<Self> {
        let mut parsed = project.files.iter().map(|file| parse(engine, file)).collect::<Result<Vec<_>>>()?;
        let documents: Vec<&Document> = parsed.iter().map(|(document, _)| document.as_ref()).collect();
        let copy = PrivateCopy::new(engine.scratch.path(), project, &support(project, &documents))?;
        let environment = environment(engine, project, &copy);

        let stubs: Vec<Vec<u8>> = documents.iter().map(|document| stub(document, &copy.support)).collect();
        let described: Vec<_> = project.files.iter().map(|file| (&file.path, &file.flags)).collect();
        let key = Digest::of(("requirements", environment, described, &stubs));
        let requires = match engine.cache.get(key) {
            Some(requires) => requires,
            None => {
                requirements::resolve(prover, project, &copy, &stubs, cancel).inspect(|it| engine.cache.put(key, it))?
            }
        };
        let wanted = (0..project.files.len()).filter(|&file| project.files[file].role != FileRole::Unlisted);
        let order = FileOrder::new(&requires, wanted).map_err(|file| {
            Error::Unbuildable(format!("{} requires itself, directly or not", project.files[file].path.display()))
        })?;

        let mut files: Vec<File> = Vec::new();
        let mut passes_on_program_mode: Vec<bool> = Vec::new();
        for (&original, requires) in order.original.iter().zip(&order.requires) {
            let ProjectFile { path, flags, role, .. } = project.files[original].clone();
            let inherited = requires.iter().flat_map(|&file| files[file].document.dotted.iter().cloned());
            let (document, text) = &mut parsed[original];
            if let Some(reparsed) = with_keywords(document, inherited) {
                (*text, *document) = (text_of(&reparsed), reparsed);
            }
            let in_program_mode = flags.iter().any(|flag| flag.starts_with("Program Mode"))
                || requires.iter().any(|&file| passes_on_program_mode[file]);
            if in_program_mode != document.starts_in_program_mode {
                *document =
                    Document::parse_in_mode(document.source.clone(), document.dotted.clone(), in_program_mode).into();
            }
            passes_on_program_mode.push(document.passes_on_program_mode());
            let environment = Digest::of((environment, &path, &flags));
            files.push(File { path, flags, role, document: document.clone(), text: *text, environment });
        }
        engine.memory.lock().documents = project.files.iter().map(|file| file.path.clone()).zip(parsed).collect();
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
        dotted.extend_from_slice(&document.dotted);
        Arc::new(Document::parse_in_mode(document.source.clone(), dotted, document.starts_in_program_mode))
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
