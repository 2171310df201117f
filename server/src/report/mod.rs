//! Verdicts to terminal text, JSON, HTML, SARIF, Markdown and annotations, all drawn from one `Report`.

mod github;
mod html;
mod json;
pub mod markdown;
mod merge;
mod sarif;
mod summary;
pub mod terminal;
pub mod wording;

use std::path::PathBuf;

use crate::engine::{Analysis, DefinitionOutcome, FileOutcome, MutantOutcome, Score, Shard};
use crate::mutate::OperatorSet;
use crate::syntax::Position;
pub use merge::merge;
pub use summary::Remark;

/// A JSON report holds all of it, so that merged reports can take any format.
#[derive(Clone, Debug)]
pub struct Report {
    analysis: Analysis,
    parameters: Parameters,
}

/// What a run was asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameters {
    pub operators: OperatorSet,
    pub shard: Option<Shard>,
    /// A digest of everything else that decides the mutants and their verdicts.
    pub fingerprint: String,
    /// The release of rocq-mutants that gave the verdicts.
    pub release: String,
    /// The release of Coq.
    pub prover: String,
    /// Where the project's root is in its repository. Code hosts name files from there.
    pub path_in_repository: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Human,
    Json,
    Html,
    Sarif,
    Markdown,
    Github,
}

/// A mutant with what surrounds it.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub file: &'a FileOutcome,
    pub definition: &'a DefinitionOutcome,
    pub mutant: &'a MutantOutcome,
}

impl Report {
    /// Puts everything in the order of the source, so that equal verdicts give equal reports.
    pub fn new(mut analysis: Analysis, parameters: Parameters) -> Self {
        analysis.files.sort_by(|a, b| a.path.cmp(&b.path));
        for file in &mut analysis.files {
            file.definitions.sort_by_key(|definition| (definition.span.start, definition.name_span.start));
            for definition in &mut file.definitions {
                definition.mutants.sort_by_key(|mutant| (mutant.span.start, mutant.operator, mutant.id.clone()));
            }
        }
        Self { analysis, parameters }
    }

    pub fn from_json(text: &str) -> Result<Self, String> {
        json::read(text)
    }

    /// Only the human format has `colour`.
    pub fn render(&self, format: Format, colour: bool) -> String {
        match format {
            Format::Human => terminal::report(self, colour),
            Format::Json => json::write(self),
            Format::Html => html::write(self),
            Format::Sarif => sarif::write(self),
            Format::Markdown => markdown::write(self),
            Format::Github => github::write(self),
        }
    }

    pub fn score(&self) -> Score {
        Score::of(self.analysis.mutants())
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.analysis.files.iter().flat_map(Entry::all_in)
    }

    /// Notes come after warnings.
    fn live(&self) -> impl Iterator<Item = Entry<'_>> {
        let mut live: Vec<_> = self.entries().filter(|entry| entry.mutant.verdict.is_live()).collect();
        live.sort_by_key(|entry| entry.mutant.is_note());
        live.into_iter()
    }

    fn brittle(&self) -> impl Iterator<Item = Entry<'_>> {
        self.entries().filter(|entry| entry.mutant.is_brittle())
    }

    fn path_in_repository(&self, file: &FileOutcome) -> String {
        path_clean::clean(self.parameters.path_in_repository.join(&file.path)).to_string_lossy().into_owned()
    }
}

impl<'a> Entry<'a> {
    fn all_in(file: &'a FileOutcome) -> impl Iterator<Item = Self> {
        let definitions = file.definitions.iter();
        definitions
            .flat_map(move |definition| definition.mutants.iter().map(move |mutant| Self { file, definition, mutant }))
    }

    fn start(&self) -> Position {
        self.file.source.position(self.mutant.span.start)
    }

    fn end(&self) -> Position {
        self.file.source.position(self.mutant.span.end)
    }

    /// Such as `Order.v:8:38`.
    fn place(&self) -> String {
        let Position { line, column } = self.start();
        format!("{}:{line}:{column}", self.file.path.display())
    }

    fn description(&self) -> String {
        wording::describe(&self.file.source, self.mutant)
    }

    /// The description, then a line for each thing that explains it.
    fn full_description(&self) -> String {
        [vec![self.description()], wording::plain_explanation(self.mutant)].concat().join("\n")
    }

    /// The words that introduce the fix, and its lines.
    fn fix(&self) -> Option<(String, String)> {
        let fix = self.mutant.explanation.fix.as_ref()?;
        let line = self.file.source.line(fix.offset.saturating_sub(1));
        let lines: Vec<_> = fix.text.trim().lines().map(|line| wording::printable(line.trim())).collect();
        Some((format!("this example after line {line} kills it; {}", wording::FIX_CAVEAT), lines.join("\n")))
    }

    fn diff(&self) -> String {
        wording::diff(&self.file.source, self.mutant)
    }
}
