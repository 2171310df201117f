//! A mutant in plain words and as a diff, for every report and for editors.

use similar::TextDiff;

use crate::engine::{MutantOutcome, Verdict};
use crate::syntax::{Source, Span};

/// Longer code is shortened when it is quoted in a sentence.
const LONGEST_QUOTE: usize = 40;

/// Such as "every proof still passes if this `false` is `true`".
pub fn describe(source: &Source, mutant: &MutantOutcome) -> String {
    let change = change(source, mutant);
    match &mutant.verdict {
        Verdict::Pending => format!("not checked yet: {change}"),
        Verdict::Killed(killer) => format!("`{}` fails if {change}", killer.name),
        Verdict::Timeout(killer) => format!("`{}` runs out of time if {change}", killer.name),
        Verdict::Underspecified => format!("every proof still passes if {change}"),
        Verdict::Unspecified => format!("no lemma depends on this definition, so nothing fails if {change}"),
        Verdict::Invalid(_) => format!("Coq rejects the definition if {change}"),
        Verdict::Skipped(_) => format!("skipped: {change}"),
        Verdict::Error(_) => format!("Coq gave no answer on what happens if {change}"),
    }
}

/// Such as "this `false` is `true`".
pub fn change(source: &Source, mutant: &MutantOutcome) -> String {
    let original = source.slice(mutant.span.clone());
    match [&*original, &mutant.replacement].map(one_line) {
        [from, to] if from.chars().count().max(to.chars().count()) <= LONGEST_QUOTE => {
            format!("this `{from}` is `{to}`")
        }
        _ => format!("you {} here", mutant.operator.summary()),
    }
}

/// The lines that the mutant touches, each after `-`, and what they become, each after `+`.
pub fn diff(source: &Source, mutant: &MutantOutcome) -> String {
    let lines = touched_lines(source, &mutant.span);
    let (head, tail) = (source.slice(lines.start..mutant.span.start), source.slice(mutant.span.end..lines.end));
    let (before, after) = (source.slice(lines), format!("{head}{}{tail}", mutant.replacement));
    let (before, after): (Vec<_>, Vec<_>) = (before.lines().collect(), after.lines().collect());
    let diff = TextDiff::from_slices(&before, &after);
    diff.iter_all_changes().map(|change| format!("{}{}\n", change.tag(), change.value())).collect()
}

/// The whole lines that `span` reaches into.
pub fn touched_lines(source: &Source, span: &Span) -> Span {
    source.line_span(span.start).start..source.line_span(span.end).end
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Such as "1 mutant" and "2 mutants".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
