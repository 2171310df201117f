//! A file's results laid over the text that the editor has now. Diagnostics, lenses, hovers and actions all read this.

use std::borrow::Cow;
use std::path::Path;

use tower_lsp_server::ls_types::{Range, Uri};

use super::documents::path_of;
use super::placement::Placement;
use super::state::State;
use super::text::Text;
use crate::engine::{DefinitionOutcome, FileOutcome, MutantOutcome, Tested};
use crate::project::Settings;
use crate::syntax::{Source, Span};

pub struct FileView<'a> {
    pub uri: Uri,
    /// Of the document, if the file is open.
    pub version: Option<i32>,
    pub text: Cow<'a, Text>,
    pub root: &'a Path,
    pub outcome: &'a FileOutcome,
    /// Of the whole project.
    pub conjectures: &'a [Tested],
    pub settings: &'a Settings,
    pub is_being_checked: bool,
}

/// A definition that has not been edited since it was analysed.
pub struct DefinitionView<'a> {
    pub file: &'a FileView<'a>,
    pub outcome: &'a DefinitionOutcome,
    placement: Placement<'a>,
}

impl State {
    pub fn view_of(&self, uri: &Uri) -> Option<FileView<'_>> {
        self.view_at(&self.documents.get(uri).map(|document| document.path.clone()).or_else(|| path_of(uri))?)
    }

    pub fn view_at(&self, path: &Path) -> Option<FileView<'_>> {
        let document = self.document_at(path).map(|(_, document)| document);
        // In reverse, the innermost of nested projects comes first.
        let (root, session, results) =
            self.sessions.iter().rev().find_map(|(root, session)| {
                Some((root, session, session.results.get(path.strip_prefix(root).ok()?)?))
            })?;
        Some(FileView {
            uri: self.uri_of(path)?,
            version: document.map(|document| document.version),
            text: self.text_at(path, &results.shown().source),
            root,
            outcome: results.shown(),
            conjectures: &session.conjectures,
            settings: &session.settings,
            is_being_checked: session.is_working(),
        })
    }

    /// What the editor has for a file, or would have on opening `saved`.
    pub fn text_at(&self, path: &Path, saved: &Source) -> Cow<'_, Text> {
        match self.document_at(path) {
            Some((_, document)) => Cow::Borrowed(&document.text),
            None => Cow::Owned(Text::new(&saved.text(), self.editor.encoding)),
        }
    }
}

impl FileView<'_> {
    /// Those that have something to show.
    pub fn definitions(&self) -> impl Iterator<Item = DefinitionView<'_>> {
        let definitions = self.outcome.definitions.iter();
        definitions.filter(|outcome| !outcome.mutants.is_empty() || outcome.not_analysed.is_some()).filter_map(
            |outcome| {
                let placement = Placement::of(&self.outcome.source, &outcome.span, &self.text)?;
                Some(DefinitionView { file: self, outcome, placement })
            },
        )
    }
}

impl<'a> DefinitionView<'a> {
    pub fn source(&self) -> &'a Source {
        &self.file.outcome.source
    }

    /// Where a span of the definition is in the editor's text.
    pub fn place(&self, span: &Span) -> Span {
        self.placement.map(span)
    }

    pub fn range(&self, span: &Span) -> Range {
        self.file.text.range(self.place(span))
    }

    pub fn name_range(&self) -> Range {
        self.range(&self.outcome.name_span)
    }

    pub fn mutant(&self, id: &str) -> Option<&'a MutantOutcome> {
        self.outcome.mutants.iter().find(|mutant| mutant.id == id)
    }

    /// In the order of the text.
    pub fn mutants(&self) -> Vec<&'a MutantOutcome> {
        let mut mutants = Vec::from_iter(&self.outcome.mutants);
        mutants.sort_by_key(|mutant| (mutant.span.start, mutant.span.end));
        mutants
    }

    pub fn live_mutants(&self) -> impl Iterator<Item = &'a MutantOutcome> + use<'a> {
        self.mutants().into_iter().filter(|mutant| mutant.verdict.is_live())
    }
}
