//! Takes the tester to a project's statements, and keeps what it finds in the cache.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::environment::BINARY;
use super::{Engine, Visit, Visited};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::process::Cancel;
use crate::project::{Project, Settings};
use crate::syntax::{Document, Kind, ProofEnd, Source, Span, confine, label};
use crate::testing::{Budget, Census, Count, Directives, Finding, Tester, TestingLibrary};

pub struct Conjectures<'a> {
    pub project: &'a Project,
    pub settings: &'a Settings,
    /// Relative to the root.
    pub files: &'a [PathBuf],
    pub budget: Budget,
}

/// Which statements to test.
#[derive(Clone, Copy, Debug)]
pub enum Statements<'a> {
    /// Conjectures, and lemmas whose proof is admitted, aborted or unfinished.
    Unproved,
    /// With or without their modules.
    Named(&'a [String]),
    /// Conjectures and lemmas, proved or not.
    All,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tested {
    /// Relative to the root.
    pub path: PathBuf,
    pub source: Arc<Source>,
    /// Qualified by the modules around it in its file.
    pub name: String,
    pub name_span: Span,
    /// The whole sentence.
    pub span: Span,
    pub finding: Finding,
}

impl Engine {
    /// Hands each result to `emit` as it comes.
    pub fn test(
        &mut self,
        request: &Conjectures,
        statements: Statements,
        cancel: &Cancel,
        emit: &mut dyn FnMut(Tested),
    ) -> Result<()> {
        let select = |document: &Document, item| !statements.among(document, item).is_empty();
        self.visit_with_library(request, &select, cancel, &mut |mut visited, library| {
            let (document, item) = (visited.document, visited.item);
            let folder = request.project.root.join(visited.path.parent().unwrap_or(Path::new("")));
            let directives = Directives::before(document, item, &folder);
            for (name, name_span) in statements.among(document, item) {
                let finding = match &directives {
                    Ok(directives) => test(&mut visited, library, &name, directives, request, cancel)?,
                    Err(reason) => Finding::Untestable { reason: reason.clone() },
                };
                let (path, span) = (visited.path.to_owned(), document.statement(item).span.clone());
                emit(Tested { path, source: document.source.clone(), name, name_span, span, finding });
            }
            Ok(())
        })
    }

    /// Counts at the end of the request's one file.
    pub fn count(&mut self, request: &Conjectures, census: &Census, cancel: &Cancel) -> Result<Count> {
        let mut count = Count::Impossible("the file is empty".to_owned());
        let is_last = |document: &Document, item| item + 1 == document.items.len();
        self.visit_with_library(request, &is_last, cancel, &mut |mut visited, library| {
            let document = visited.document;
            let last = &document.sentences[document.items[visited.item].sentences.clone()];
            let (counted, _) = visited.answer(|visited| {
                let repl = match visited.repl_with(library)? {
                    Ok(repl) => repl,
                    Err(failure) => return Ok(Err(failure)),
                };
                for sentence in last {
                    if let Err(failure) = repl.send(&confine(&sentence.text), request.budget.time, cancel)? {
                        return Ok(Err(failure));
                    }
                }
                Tester { repl, budget: request.budget, cancel }.count(census).map(Ok)
            })?;
            count =
                counted.map_err(|failure| Error::Setup(format!("Coq cannot reach the end of the file: {failure}")))?;
            Ok(())
        })?;
        Ok(count)
    }

    fn visit_with_library(
        &mut self,
        &Conjectures { project, settings, files, .. }: &Conjectures,
        select: &dyn Fn(&Document, usize) -> bool,
        cancel: &Cancel,
        visitor: &mut dyn FnMut(Visited, &TestingLibrary) -> Result<()>,
    ) -> Result<()> {
        let library = self.testing_library()?;
        // A reflection lemma is trusted only if Coq has seen its proof.
        let visit = Visit { project, settings, files, select, flags: &library.flags(), run_proofs: true };
        self.visit(&visit, cancel, &mut |visited| visitor(visited, &library))
    }
}

impl Statements<'_> {
    /// The names of those that the item states, and where they stand.
    fn among(self, document: &Document, index: usize) -> Vec<(String, Span)> {
        let item = &document.items[index];
        let is_conjecture = matches!(item.command.keyword.as_str(), "Conjecture" | "Conjectures");
        let is_lemma = item.command.kind == Kind::Lemma;
        let is_unproved = matches!(item.proof_end(), Some(ProofEnd::Admitted | ProofEnd::Aborted | ProofEnd::Missing));
        let is_wanted = match self {
            Self::Unproved => is_conjecture || (is_lemma && is_unproved),
            Self::All => is_conjecture || is_lemma,
            Self::Named(_) => is_lemma || item.command.kind == Kind::Axiom || item.proof.is_some(),
        };
        if !is_wanted {
            return Vec::new();
        }
        let mut names = match item.command.kind {
            Kind::Axiom => {
                let place = |span: &Span| document.statement(index).locate(document.source.bytes(), span.clone());
                item.command
                    .names
                    .iter()
                    .map(|name| (format!("{}{}", item.modules, name.text), place(&name.span)))
                    .collect()
            }
            _ => vec![(document.name(index), document.name_span(index))],
        };
        if let Self::Named(wanted) = self {
            names.retain(|(name, _)| wanted.iter().any(|wanted| Self::is_called(name, wanted)));
        }
        names
    }

    pub fn is_called(name: &str, wanted: &str) -> bool {
        name.strip_suffix(wanted).is_some_and(|modules| modules.is_empty() || modules.ends_with('.'))
    }
}

fn test(
    visited: &mut Visited,
    library: &TestingLibrary,
    name: &str,
    directives: &Directives,
    &Conjectures { budget, settings, .. }: &Conjectures,
    cancel: &Cancel,
) -> Result<Finding> {
    let sentence = &visited.document.statement(visited.item).text;
    let key = Digest::of((
        "finding",
        *BINARY,
        library.key,
        visited.context_key,
        sentence,
        name,
        directives,
        (budget, settings.memory),
    ));
    if let Some(finding) = visited.recall(key) {
        return Ok(finding);
    }
    let (finding, is_lasting) = visited.answer(|visited| match visited.repl_with(library)? {
        Ok(repl) => Tester { repl, budget, cancel }.test_statement(sentence, label(name), directives),
        Err(failure) => Ok(Finding::Untestable { reason: format!("Coq cannot reach it: {failure}") }),
    })?;
    // A lost process or a generator's missing program may not be the case next time.
    if (is_lasting && directives.generators.is_empty()) || !matches!(finding, Finding::Untestable { .. }) {
        visited.remember(key, &finding);
    }
    Ok(finding)
}
