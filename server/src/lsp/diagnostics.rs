//! Live mutants as warnings, as few as tell the whole story.

use tower_lsp_server::ls_types::{Diagnostic, DiagnosticSeverity, NumberOrString, Range};

use super::extensions::NAME;
use super::placement::Placement;
use super::view::{DefinitionView, FileView};
use crate::engine::{MutantOutcome, Verdict, misspelt_comments};
use crate::explain::Difference;
use crate::report::wording::{self, count};

pub fn of(file: &FileView) -> Vec<Diagnostic> {
    let cap = file.settings.warnings_per_definition;
    let warnings = |definition| {
        let live = unspecified(&definition).into_iter().chain(underspecified(&definition, cap));
        live.chain(brittle(&definition)).take(cap)
    };
    file.definitions().flat_map(warnings).chain(super::conjectures::diagnostics(file)).chain(misspelt(file)).collect()
}

/// Those comments that have not been edited since the save.
fn misspelt<'a>(file: &'a FileView) -> impl Iterator<Item = Diagnostic> + 'a {
    misspelt_comments(&file.outcome.source).into_iter().filter_map(|(comment, fault)| {
        let place = Placement::of(&file.outcome.source, &comment, &file.text)?.map(&comment);
        Some(warning(file.text.range(place), "misspelt", wording::printable(&fault)))
    })
}

/// One warning stands for all mutants of a definition that no lemma depends on.
fn unspecified(definition: &DefinitionView) -> Option<Diagnostic> {
    let outcome = definition.outcome;
    let live: Vec<_> = definition.live_mutants().filter(|mutant| mutant.verdict == Verdict::Unspecified).collect();
    let excuse = live.first()?.explanation.excuse.map(|it| format!("\n{}", wording::excuse(it))).unwrap_or_default();
    let lemma = if outcome.proofs_not_counted > 0 { "finished proof" } else { "lemma" };
    let message = format!("no {lemma} depends on `{}` ({}){excuse}", outcome.name, count(live.len(), "live mutant"));
    Some(ranked(warning(definition.name_range(), "unspecified", message), &live))
}

/// One warning for each of the first `cap` spots. The last one counts the mutants that were left out.
fn underspecified(definition: &DefinitionView, cap: usize) -> Vec<Diagnostic> {
    let live: Vec<_> = definition.live_mutants().filter(|mutant| mutant.verdict != Verdict::Unspecified).collect();
    let mut spots: Vec<_> = live.chunk_by(|one, next| one.span == next.span).collect();
    // The many mutants of the further operators are not to crowd out mCoq's few.
    spots.sort_by_key(|spot| (is_note(spot), spot[0].operator.is_further()));
    let mut spots = spots.into_iter();
    let mut warnings: Vec<_> = spots.by_ref().take(cap).map(|spot| at_spot(definition, spot)).collect();
    if let (Some(last), left_out @ 1..) = (warnings.last_mut(), spots.flatten().count()) {
        let more = count(left_out, "more live mutant");
        last.message +=
            &format!("\n{more}: hover over `{}`", definition.source().slice(definition.outcome.name_span.clone()));
    }
    warnings
}

fn at_spot(definition: &DefinitionView, mutants: &[&MutantOutcome]) -> Diagnostic {
    let (source, first) = (definition.source(), mutants[0]);
    let others = mutants[1..].iter().map(|mutant| format!(", or if {}", wording::change(source, mutant)));
    let mut message = wording::describe(source, first) + &others.collect::<String>();
    // Why there is no witness is for the hover.
    let has_finding = |mutant: &&&MutantOutcome| {
        mutant.is_note() || !matches!(mutant.explanation.difference, Some(Difference::Unknown(_)))
    };
    for mutant in mutants.iter().filter(has_finding) {
        let which = if mutants.len() > 1 { format!("if {}: ", wording::change(source, mutant)) } else { String::new() };
        message.extend(wording::plain_explanation(mutant).iter().map(|finding| format!("\n{which}{finding}")));
    }
    ranked(warning(definition.range(&first.span), first.operator.code(), message), mutants)
}

/// Those of mutants that do not mean the same as the original.
fn brittle(definition: &DefinitionView) -> Vec<Diagnostic> {
    let is_equivalent =
        |mutant: &MutantOutcome| matches!(mutant.explanation.difference, Some(Difference::Equivalent(_)));
    let mutants = definition.mutants().into_iter().filter(|mutant| mutant.is_brittle() && !is_equivalent(mutant));
    let code = Some(NumberOrString::String("brittle".into()));
    mutants.map(|mutant| Diagnostic { code: code.clone(), ..at_spot(definition, &[mutant]) }).collect()
}

fn ranked(warning: Diagnostic, mutants: &[&MutantOutcome]) -> Diagnostic {
    if is_note(mutants) { Diagnostic { severity: Some(DiagnosticSeverity::INFORMATION), ..warning } } else { warning }
}

fn is_note(mutants: &[&MutantOutcome]) -> bool {
    mutants.iter().all(|mutant| mutant.is_note())
}

pub fn warning(range: Range, code: &str, message: String) -> Diagnostic {
    Diagnostic {
        range,
        severity: Some(DiagnosticSeverity::WARNING),
        code: Some(NumberOrString::String(code.into())),
        source: Some(NAME.into()),
        message,
        ..Default::default()
    }
}
