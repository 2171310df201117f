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
        if let Some(document) = self.documents.get(uri) {
            return self.view_at(&document.path, uri.clone());
        }
        let path = path_of(uri)?;
        self.view_at(&path, self.uri_of(&path)?)
    }

    /// `uri` is one of the file's names.
    pub fn view_at(&self, path: &Path, uri: Uri) -> Option<FileView<'_>> {
        // In reverse, the innermost of nested projects comes first.
        let (root, session, results) =
            self.sessions.iter().rev().find_map(|(root, session)| {
                Some((root, session, session.results.get(path.strip_prefix(root).ok()?)?))
            })?;
        Some(FileView {
            version: self.documents.get(&uri).map(|document| document.version),
            text: self.text_of(&uri, &results.shown().source),
            uri,
            root,
            outcome: results.shown(),
            conjectures: &session.conjectures,
            settings: &session.settings,
            is_being_checked: session.is_working(),
        })
    }

    /// What the editor has for a file, or would have on opening `saved`.
    pub fn text_of(&self, uri: &Uri, saved: &Source) -> Cow<'_, Text> {
        match self.documents.get(uri) {
            Some(document) => Cow::Borrowed(&document.text),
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

    /// How many definitions before it have its name, as anonymous instances of one class do.
    pub fn namesakes(&self) -> usize {
        let earlier = self.file.outcome.definitions.iter().filter(|other| other.span.start < self.outcome.span.start);
        earlier.filter(|other| other.name == self.outcome.name).count()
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
