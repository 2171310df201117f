//! On a definition's name, all its mutants and their fates. On a mutated term, those of that term.

use tower_lsp_server::ls_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use super::capabilities::Editor;
use super::summary;
use super::view::{DefinitionView, FileView};
use crate::engine::{MutantOutcome, Verdict};
use crate::report::markdown;
use crate::report::wording;

/// Longer code is cut short.
const LONGEST_CODE: usize = 48;

/// Writes in the format that the editor prefers. All that comes from a user's file goes through `code` or `block`.
#[derive(Clone, Copy)]
struct Markup {
    is_markdown: bool,
}

pub fn at(file: &FileView, position: Position, editor: &Editor) -> Option<Hover> {
    let offset = file.text.offset(position);
    let definition =
        file.definitions().find(|definition| definition.place(&definition.outcome.span).contains(&offset))?;
    let markup = Markup { is_markdown: editor.prefers_markdown };
    let (span, paragraphs) = if offset < definition.place(&definition.outcome.name_span).end {
        (definition.outcome.span.start..definition.outcome.name_span.end, overview(&definition, markup))
    } else {
        let mut mutants = shown_mutants(&definition);
        let around = mutants.iter().map(|mutant| &mutant.span).filter(|span| definition.place(span).contains(&offset));
        let spot = around.min_by_key(|span| span.len())?.clone();
        mutants.retain(|mutant| mutant.span == spot);
        (spot, mutants.iter().map(|mutant| detail(&definition, mutant, markup)).collect())
    };
    let kind = if markup.is_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
    let contents = HoverContents::Markup(MarkupContent { kind, value: paragraphs.join("\n\n") });
    Some(Hover { contents, range: Some(definition.range(&span)) })
}

fn overview(definition: &DefinitionView, markup: Markup) -> Vec<String> {
    let outcome = definition.outcome;
    let title = format!("{}: {}", markup.code(&outcome.name), summary::of_definition(definition));
    let entry = |mutant: &MutantOutcome| {
        let line = definition.range(&mutant.span).start.line + 1;
        format!("- line {line}: {}\n", fate(definition, mutant, markup))
    };
    let mut mutants = shown_mutants(definition);
    mutants.sort_by_key(|mutant| !mutant.verdict.is_live());
    let cause = outcome.not_analysed.as_ref().map(|cause| markup.block("text", cause));
    vec![title, cause.unwrap_or_else(|| mutants.into_iter().map(entry).collect())]
}

/// A live mutant's warning already says what it is in words.
fn detail(definition: &DefinitionView, mutant: &MutantOutcome, markup: Markup) -> String {
    let subject = if mutant.verdict.is_live() {
        markup.block("diff", &wording::diff(definition.source(), mutant))
    } else {
        format!("Mutant {}", fate(definition, mutant, markup))
    };
    let findings = wording::explanation(mutant, &|text| markup.code(text));
    let fix = mutant.explanation.fix.as_ref();
    let fix = fix.map(|fix| format!("the quick fix adds {}; {}", markup.code(fix.sentence()), wording::FIX_CAVEAT));
    [subject].into_iter().chain(findings).chain(fix).collect::<Vec<_>>().join("\n\n")
}

fn fate(definition: &DefinitionView, mutant: &MutantOutcome, markup: Markup) -> String {
    let fate = match &mutant.verdict {
        Verdict::Pending => "is not checked yet".to_owned(),
        Verdict::Killed(killer) if mutant.is_brittle() => {
            format!("only breaks the script of {}", markup.code(&killer.name))
        }
        Verdict::Killed(killer) => format!("is killed by {}", markup.code(&killer.name)),
        Verdict::Timeout(killer) => format!("makes {} run out of time", markup.code(&killer.name)),
        Verdict::Underspecified | Verdict::Unspecified => format!("is {}", markup.strong("live")),
        Verdict::Equivalent => "is equivalent".to_owned(),
        Verdict::Invalid(_) => "is invalid".to_owned(),
        Verdict::Skipped(reason) if reason.is_empty() => "is skipped".to_owned(),
        Verdict::Skipped(reason) => format!("is skipped: {}", markup.code(reason)),
        Verdict::Error(cause) => format!("is undecided: {}", markup.code(cause)),
    };
    let [from, to] = summary::before_and_after(definition, mutant, LONGEST_CODE).map(|code| markup.code(&code));
    format!("{from} → {to} {fate}")
}

/// Invalid and equivalent mutants say nothing about the specification.
fn shown_mutants<'a>(definition: &DefinitionView<'a>) -> Vec<&'a MutantOutcome> {
    let is_shown = |mutant: &&MutantOutcome| !matches!(mutant.verdict, Verdict::Invalid(_) | Verdict::Equivalent);
    definition.mutants().into_iter().filter(is_shown).collect()
}

impl Markup {
    fn strong(self, words: &'static str) -> String {
        if self.is_markdown { format!("**{words}**") } else { words.to_owned() }
    }

    fn code(self, text: &str) -> String {
        let text = summary::label(text);
        if self.is_markdown { markdown::code(&text) } else { format!("`{text}`") }
    }

    fn block(self, language: &str, text: &str) -> String {
        let (fence, text) = (markdown::fence(text, 3), text.trim_end());
        if self.is_markdown { format!("{fence}{language}\n{text}\n{fence}") } else { text.to_owned() }
    }
}
