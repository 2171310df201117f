//! A mutant in plain words and as a diff, for every report and for editors.

use similar::TextDiff;

use crate::engine::{MutantOutcome, Verdict};
use crate::syntax::{Source, Span};

/// Longer code is not quoted in a sentence.
const LONGEST_QUOTE: usize = 40;

/// Such as "every proof still passes if this `false` is `true`". Backticks come in pairs, around code.
pub fn describe(source: &Source, mutant: &MutantOutcome) -> String {
    let change = change(source, mutant);
    match &mutant.verdict {
        Verdict::Pending => format!("not yet checked whether a proof fails if {change}"),
        Verdict::Killed(killer) => format!("`{}` fails if {change}", killer.name),
        Verdict::Timeout(killer) => format!("`{}` runs out of time if {change}", killer.name),
        Verdict::Underspecified => format!("every proof still passes if {change}"),
        Verdict::Unspecified => format!("no lemma depends on this definition, so nothing fails if {change}"),
        Verdict::Invalid(_) => format!("Coq rejects the definition if {change}"),
        Verdict::Skipped(_) => format!("not checked whether a proof fails if {change}"),
        Verdict::Error(_) => format!("Coq gave no answer on what happens if {change}"),
    }
}

/// The verdict in a word.
pub fn word(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Pending => "pending",
        Verdict::Killed(_) => "killed",
        Verdict::Timeout(_) => "timeout",
        Verdict::Underspecified => "underspecified",
        Verdict::Unspecified => "unspecified",
        Verdict::Invalid(_) => "invalid",
        Verdict::Skipped(_) => "skipped",
        Verdict::Error(_) => "error",
    }
}

/// Coq's message, or why the mutant was left out.
pub fn reason(verdict: &Verdict) -> Option<&str> {
    match verdict {
        Verdict::Pending | Verdict::Underspecified | Verdict::Unspecified => None,
        Verdict::Killed(killer) | Verdict::Timeout(killer) => Some(&killer.message),
        Verdict::Invalid(reason) | Verdict::Skipped(reason) | Verdict::Error(reason) => Some(reason),
    }
}

/// Such as "this `false` is `true`".
pub fn change(source: &Source, mutant: &MutantOutcome) -> String {
    let original = source.slice(mutant.span.clone());
    let is_quotable = |code: &str| code.chars().count() <= LONGEST_QUOTE && !code.contains('`');
    match [&*original, &mutant.replacement].map(one_line) {
        [from, to] if is_quotable(&from) && is_quotable(&to) => format!("this `{from}` is `{to}`"),
        [_, to] if is_quotable(&to) => format!("this is `{to}`"),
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

/// Spells out the control characters that could steer a terminal or start a line of their own.
pub fn printable(text: &str) -> String {
    let spell = |c: char| if c.is_control() && c != '\t' { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spell).collect()
}
