//! Definitions and scores in a few words, and as data for an editor's own views.

use super::extensions::{DefinitionResult, LiveMutant};
use super::view::{DefinitionView, FileView};
use crate::engine::{DefinitionOutcome, MutantOutcome, Score, Verdict};
use crate::report::wording::{count, printable};
use crate::syntax::one_line;

/// What an editor's side bar has room for.
const LONGEST_IN_LABEL: usize = 16;

/// For the status, which stands for many files.
pub fn of_mutants(mutants: &[&MutantOutcome]) -> String {
    let score = Score::of(mutants.iter().copied());
    match mutants.iter().filter(|mutant| mutant.verdict == Verdict::Pending).count() {
        0 => of_score(score),
        pending if score.total() == 0 => format!("{} not checked", count(pending, "mutant")),
        pending => format!("{}, {} not checked", of_score(score), count(pending, "mutant")),
    }
}

/// Such as "7 of 9 mutants killed, 2 proofs not counted".
pub fn of_definition(definition: &DefinitionView) -> String {
    let outcome = definition.outcome;
    if outcome.not_analysed.is_some() {
        return "mutants not analysed".to_owned();
    }
    let score = Score::of(&outcome.mutants);
    let waiting = if definition.file.is_being_checked { "being checked" } else { "not checked" };
    let remarks = [
        (pending(outcome), "mutant", waiting),
        (tally(outcome, |verdict| matches!(verdict, Verdict::Skipped(_))), "mutant", "skipped"),
        (tally(outcome, |verdict| matches!(verdict, Verdict::Error(_))), "mutant", "undecided"),
    ];
    let is_explained = remarks.iter().any(|(number, ..)| *number > 0);
    let remarks = remarks.into_iter().chain([(outcome.proofs_not_counted, "proof", "not counted")]);
    let remarks = remarks
        .filter(|(number, ..)| *number > 0)
        .map(|(number, noun, state)| format!("{} {state}", count(number, noun)));
    let score = (score.total() > 0 || !is_explained).then(|| of_score(score));
    let strict =
        Score::strict(&outcome.mutants).map(|strict| format!("strictly {} of {}", strict.detected, strict.total()));
    Vec::from_iter(score.into_iter().chain(strict).chain(remarks)).join(", ")
}

pub fn results(file: &FileView) -> Vec<DefinitionResult> {
    let result = |definition: DefinitionView| {
        let Score { detected, missed } = Score::of(&definition.outcome.mutants);
        let live = definition.live_mutants().map(|mutant| LiveMutant {
            id: mutant.id.clone(),
            operator: mutant.operator.code().into(),
            range: definition.range(&mutant.span),
            change: before_and_after(&definition, mutant, LONGEST_IN_LABEL).join(" → "),
        });
        DefinitionResult {
            name: definition.outcome.name.clone(),
            name_range: definition.name_range(),
            summary: of_definition(&definition),
            detected,
            missed,
            pending: pending(definition.outcome),
            live: live.collect(),
        }
    };
    file.definitions().map(result).collect()
}

/// The mutated term and its replacement, each on one line and cut after `longest` characters.
pub fn before_and_after(definition: &DefinitionView, mutant: &MutantOutcome, longest: usize) -> [String; 2] {
    [&*definition.source().slice(mutant.span.clone()), &mutant.replacement].map(|code| shortened(code, longest))
}

/// For where there is one line: without breaks or control characters, whatever the user's files hold.
pub fn label(text: &str) -> String {
    printable(&one_line(text))
}

pub fn pending(definition: &DefinitionOutcome) -> usize {
    tally(definition, |verdict| *verdict == Verdict::Pending)
}

fn of_score(score: Score) -> String {
    match score.total() {
        0 => "no valid mutants".to_owned(),
        total => format!("{} of {} killed", score.detected, count(total, "mutant")),
    }
}

fn shortened(code: &str, longest: usize) -> String {
    let code = label(code);
    code.char_indices().nth(longest).map(|(end, _)| format!("{}…", &code[..end])).unwrap_or(code)
}

fn tally(definition: &DefinitionOutcome, counts: fn(&Verdict) -> bool) -> usize {
    definition.mutants.iter().filter(|mutant| counts(&mutant.verdict)).count()
}
