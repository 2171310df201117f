//! The unmutated build of one file, which gives its library and its facts.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use bstr::{BString, ByteSlice};
use serde::{Deserialize, Serialize};

use super::job::Job;
use super::round::Round;
use super::script::Script;
use super::workspace::with_keywords;
use super::{Audience, repair};
use crate::digest::Digest;
use crate::error::{AtPath, Error, Result};
use crate::graph::{FileFacts, Health, ItemFacts};
use crate::process::retried;
use crate::project::Folder;
use crate::prover::{Compilation, Failure, Library};
use crate::syntax::Document;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Build {
    pub key: Digest,
    pub library: Digest,
    library_bytes: u64,
    pub facts: Arc<FileFacts>,
    /// Keywords from installed libraries that end in a full stop, as Coq's own splitting showed.
    pub dotted: Vec<BString>,
}

/// The error is why the file cannot be loaded.
pub(super) type Built = std::result::Result<Arc<Build>, String>;

impl Job<'_> {
    pub fn build_of(&self, file: usize) -> Option<&Arc<Build>> {
        self.builds[file].get()?.as_ref().ok()
    }

    /// Whether it, or a file that it requires, is known not to load.
    pub fn is_blocked(&self, file: usize) -> bool {
        self.workspace.order.ancestors[file]
            .iter()
            .chain([&file])
            .any(|&it| matches!(self.builds[it].get(), Some(Err(_))))
    }

    /// Takes the file's build from the cache, if its requirements are built and it is there.
    pub fn recall_build(&self, file: usize) -> bool {
        let path = &self.workspace.files[file].path;
        let recall = |key: Digest| {
            let known = self.engine.memory.lock().builds.get(path).filter(|build| build.key == key).cloned();
            let build = known.or_else(|| self.engine.cache.get(key).map(Arc::new))?;
            let library = self.library_path(&build);
            // It is a link to the cache's copy. Coq reports any damage that keeps its size.
            let is_there = library.metadata().is_ok_and(|file| file.len() == build.library_bytes);
            (is_there || self.engine.cache.get_library(build.library, &library)).then_some(build)
        };
        let kinds = [false, true].into_iter().filter(|&repaired| !repaired || self.engine.audience == Audience::Editor);
        kinds
            .filter_map(|repaired| self.build_key(file, repaired))
            .find_map(recall)
            .map(|build| self.adopt(file, Ok(build)))
            .is_some()
    }

    /// A fresh folder with the libraries of `files`, which are built.
    pub fn folder_with(&self, files: impl IntoIterator<Item = usize>) -> Result<Folder> {
        let folder = self.workspace.copy.folder()?;
        for file in files {
            let path = &self.workspace.files[file].path;
            let build =
                self.build_of(file).ok_or_else(|| Error::Internal(format!("{} is not built", path.display())))?;
            folder.link(&path.with_extension("vo"), &self.library_path(build))?;
        }
        Ok(folder)
    }

    /// Covers all that a file can load.
    pub fn imports_key(&self, file: usize) -> Option<Digest> {
        let requires = self.workspace.order.requires[file].iter().map(|&other| Some(self.build_of(other)?.library));
        Some(Digest::of((self.workspace.files[file].environment, requires.collect::<Option<Vec<_>>>()?)))
    }

    fn build_key(&self, file: usize, repaired: bool) -> Option<Digest> {
        Some(Digest::of(("build", self.imports_key(file)?, self.workspace.files[file].text, repaired)))
    }

    pub fn library_path(&self, build: &Build) -> PathBuf {
        self.engine.scratch.path().join(format!("{}.vo", build.library))
    }

    fn adopt(&self, file: usize, built: Built) {
        if let Ok(build) = &built {
            self.cut_off_users(file, build);
            let replaced =
                self.engine.memory.lock().builds.insert(self.workspace.files[file].path.clone(), build.clone());
            if let Some(old) = replaced.filter(|old| old.library != build.library) {
                let _ = fs::remove_file(self.library_path(&old));
            }
        }
        let _ = self.builds[file].set(built);
    }
}

/// Its requirements have been built, or found to be blocked.
pub(super) fn build(round: &Round, file: usize) -> Result<()> {
    let job = round.job;
    let mut loaded = job.workspace.order.requires[file].iter().chain([&file]);
    let blocked = loaded.find_map(|&it| job.builds[it].get()?.as_ref().err());
    if let Some(cause) = blocked {
        job.adopt(file, Err(cause.clone()));
    } else if !job.recall_build(file) {
        job.count(|work| work.files_built += 1);
        let started = std::time::Instant::now();
        job.adopt(file, compile_or_repair(round, file)?);
        tracing::debug!(spent = "building", seconds = started.elapsed().as_secs_f64());
    }
    Ok(())
}

fn compile_or_repair(round: &Round, file: usize) -> Result<Built> {
    let job = round.job;
    let document = &job.workspace.files[file].document;
    let sound = vec![Health::Sound; document.items.len()];
    if job.engine.audience == Audience::Batch {
        return compile(job, file, &sound, false)?.map(Ok).map_err(Error::Unbuildable);
    }
    let known = round.link(file);
    let was_broken = (0..sound.len()).any(|item| known.nodes[item].is_current && known.health(item) != Health::Sound);
    if !was_broken && let Ok(build) = compile(job, file, &sound, false)? {
        return Ok(Ok(build));
    }
    let mut built = Err(String::new());
    // What the last build knew makes the search quick. If that misleads, everything is run.
    for trust in [true, false] {
        let examine = || repair::examine(job, &known, trust);
        built = match retried(examine, |found| matches!(found, Err((_, Failure::Lost(_)))))? {
            Ok(health) => compile(job, file, &health, true)?,
            Err((place, failure)) => return Ok(Err(format!("{place}: {failure}"))),
        };
        if built.is_ok() {
            break;
        }
    }
    Ok(built)
}

fn compile(job: &Job, file: usize, health: &[Health], repaired: bool) -> Result<Built> {
    let source = &job.workspace.files[file];
    let script = Script::verbatim(&source.document, &|item| health[item], None, repaired);
    let folder = job.folder_with(job.workspace.order.ancestors[file].iter().copied())?;
    folder.write(&source.path, &script.text)?;
    let limit = (job.engine.audience == Audience::Editor).then_some(repair::FILE_LIMIT);
    let run = || job.prover.compile(&folder.root, &source.path, &source.flags, limit, job.cancel);
    let compilation = retried(run, Compilation::is_lost)?;
    let path = source.path.display();
    match (&compilation.reply, compilation.place) {
        (Ok(()), _) => {}
        (Err(Failure::Lost(cause)), _) => return Err(Error::Setup(format!("{path} could not be compiled: {cause}"))),
        (Err(failure), Some((line, _))) if !repaired => {
            return Ok(Err(format!("File \"{path}\", line {line}:\nError: {failure}")));
        }
        (Err(failure), _) => return Ok(Err(format!("File \"{path}\":\nError: {failure}"))),
    }

    let dotted = if repaired { Vec::new() } else { missed_keywords(&script, &compilation) };
    let (document, script) = match with_keywords(&source.document, dotted.iter().cloned()) {
        Some(document) => (document.clone(), Script::verbatim(&document, &|_| Health::Sound, None, false)),
        None => (source.document.clone(), script),
    };
    let product = folder.root.join(source.path.with_extension("vo"));
    let bytes = fs::read(&product).at(&product)?;
    let library = Library::read(&bytes).unwrap_or_default();
    let project: Vec<&str> = job.workspace.order.ancestors[file]
        .iter()
        .filter_map(|&it| Some(job.build_of(it)?.facts.library.as_str()))
        .collect();
    let facts = FileFacts::new(&document, timed(&document, &script, &compilation, health), library, |name| {
        project.contains(&name)
    });
    let key = job.build_key(file, repaired).ok_or_else(|| Error::Internal(format!("{path} was built too early")))?;
    let build =
        Build { key, library: Digest::of(&bytes), library_bytes: bytes.len() as u64, facts: Arc::new(facts), dotted };
    fs::rename(&product, job.library_path(&build)).at(&product)?;
    job.engine.cache.put_library(build.library, &job.library_path(&build));
    job.engine.cache.put(key, &build);
    Ok(Ok(Arc::new(build)))
}

fn timed(document: &Document, script: &Script, compilation: &Compilation, health: &[Health]) -> Vec<ItemFacts> {
    let facts = |item| ItemFacts::with_health(health.get(item).copied().unwrap_or_default());
    let mut items: Vec<ItemFacts> = (0..document.items.len()).map(facts).collect();
    for step in &compilation.steps {
        if let Some((item, _)) = script.sentence_at(step.span.start) {
            items[item].cpu += step.cpu;
            items[item].using = step.using.clone().or(items[item].using.take());
        }
    }
    items
}

/// The words after which we ended a sentence and Coq did not.
fn missed_keywords(script: &Script, compilation: &Compilation) -> Vec<BString> {
    let inside = |step: &crate::prover::Timed| {
        let text = script.text.get(step.span.clone())?;
        let is_split = script.sentence_at(step.span.start) != script.sentence_at(step.span.end.saturating_sub(1));
        is_split.then(|| crate::syntax::split(text, &mut Vec::new()).sentences)
    };
    let mut keywords = Vec::new();
    for sentences in compilation.steps.iter().filter_map(inside) {
        let early = sentences.split_last().map_or_default(|(_, early)| early);
        let last_word = |text: &BString| crate::syntax::words(text).last().map(|word| BString::from(word.text));
        keywords.extend(
            early.iter().filter_map(|it| last_word(&it.text)).filter(|word| !word.trim_with(|c| c == '.').is_empty()),
        );
    }
    keywords
}
