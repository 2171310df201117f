//! A mutant in plain words and as a diff, for every report and for editors.

use similar::TextDiff;

use crate::engine::{Excuse, Kill, MutantOutcome, Refutation, Verdict};
use crate::explain::{Difference, Witness};
use crate::syntax::{Source, Span, one_line};
use crate::testing::cases;

/// Longer code is not quoted in a sentence.
const LONGEST_QUOTE: usize = 40;

/// Goes with every offer of a fix.
pub const FIX_CAVEAT: &str = "it records today's behaviour, which you should check, and a general lemma is stronger";

/// Such as "every proof still passes if this `false` is `true`". Backticks come in pairs, around code.
pub fn describe(source: &Source, mutant: &MutantOutcome) -> String {
    let change = change(source, mutant);
    match &mutant.verdict {
        Verdict::Pending => format!("not yet checked whether a proof fails if {change}"),
        Verdict::Killed(killer) => format!("`{}` fails if {change}", killer.name),
        Verdict::Timeout(killer) => format!("`{}` runs out of time if {change}", killer.name),
        Verdict::Underspecified => format!("every proof still passes if {change}"),
        Verdict::Unspecified => format!("no lemma depends on this definition, so nothing fails if {change}"),
        Verdict::Equivalent => format!("the definition means the same if {change}"),
        Verdict::Invalid(_) => format!("Coq rejects the definition if {change}"),
        Verdict::Skipped(_) => format!("not checked whether a proof fails if {change}"),
        Verdict::Error(_) => format!("Coq gave no answer on what happens if {change}"),
    }
}

/// What was worked out after the verdict, a sentence for each finding. `code` marks up the user's text.
pub fn explanation(mutant: &MutantOutcome, code: &dyn Fn(&str) -> String) -> Vec<String> {
    let refuted = |Refutation { counterexample, .. }: &Refutation| match counterexample.as_str() {
        "" => "is false of the mutant".to_owned(),
        values => format!("is false of the mutant for {}", code(values)),
    };
    let explanation = &mutant.explanation;
    let kill = explanation.kill.iter().map(|kill| match kill {
        Kill::Refuted(refutation) => format!("refuted: {} {}", code(&refutation.lemma), refuted(refutation)),
        Kill::Brittle { statements } => {
            format!("only the script broke: every dependent statement passed testing ({statements} in all)")
        }
        Kill::Unknown { reason } => format!("unknown whether a statement is false of the mutant: {}", code(reason)),
    });
    let difference = explanation.difference.iter().map(|difference| match difference {
        Difference::Equivalent(method) => format!("Coq proved it equal to the original, by {method}"),
        Difference::Witness(Witness { input, original, mutant }) => {
            let code = |term: &str| code(&printable(term));
            let on = if input.is_empty() { String::new() } else { format!("on {} ", code(input)) };
            format!("{on}the definition gives {}, the mutant {}", code(original), code(mutant))
        }
        Difference::NoneFound(tried) => format!("no difference in {}, so it may be equivalent", cases(*tried, "")),
        Difference::Unknown(reason) => format!("testing was inconclusive: {}", code(reason)),
        Difference::Postponed => "there was no time to look for a witness".to_owned(),
    });
    let would_kill = explanation.would_kill.iter();
    let would_kill = would_kill.map(|it| format!("{} would kill it once proved: it {}", code(&it.lemma), refuted(it)));
    kill.chain(difference).chain(would_kill).chain(explanation.excuse.map(excuse)).collect()
}

pub fn excuse(excuse: Excuse) -> String {
    let reason = match excuse {
        Excuse::Inhabitant => "any value shows that the type has one",
        Excuse::Lawful => "the mutant meets the laws of its class too",
        Excuse::Fallback => "this only stands in for a missing value",
        Excuse::Dummy => "your comment says that this value does not matter",
        Excuse::ErrorDetail => "on this input, only the details of a failure differ",
        Excuse::Coercion => "it only converts between types",
        Excuse::Constant => "it is a constant, so a lemma could only repeat it",
        Excuse::Shorthand => "it is only shorthand",
        Excuse::View => "this type states a lemma, and no proof needs that part of it",
        Excuse::Phantom => "it only steers type inference",
        Excuse::ForTactics => "it serves a tactic, whose results Coq checks",
        Excuse::ForNotations => "it only fills in a part of a notation",
        Excuse::ForInstances => "it only steers the search for instances",
        Excuse::Loop => "it is the loop of another function, which is the one to specify",
        Excuse::Symmetric => "the order of the sides matters only for a relation that is not symmetric",
        Excuse::ForProofs => "it is private, and only lemmas use it",
        Excuse::Encoding => "any encoding that can be undone will do",
    };
    format!("this may be as you meant it: {reason}")
}

/// The same in plain text.
pub fn plain_explanation(mutant: &MutantOutcome) -> Vec<String> {
    // A reason has code of its own.
    explanation(mutant, &|text| if text.contains('`') { text.to_owned() } else { format!("`{text}`") })
}

/// The verdict in a word.
pub fn word(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Pending => "pending",
        Verdict::Killed(_) => "killed",
        Verdict::Timeout(_) => "timeout",
        Verdict::Underspecified => "underspecified",
        Verdict::Unspecified => "unspecified",
        Verdict::Equivalent => "equivalent",
        Verdict::Invalid(_) => "invalid",
        Verdict::Skipped(_) => "skipped",
        Verdict::Error(_) => "error",
    }
}

/// Coq's message, or why the mutant was left out.
pub fn reason(verdict: &Verdict) -> Option<&str> {
    match verdict {
        Verdict::Pending | Verdict::Underspecified | Verdict::Unspecified => None,
        Verdict::Equivalent => Some("equivalent: no proof could tell it from the original"),
        Verdict::Killed(killer) | Verdict::Timeout(killer) => Some(&killer.message),
        Verdict::Invalid(reason) | Verdict::Skipped(reason) | Verdict::Error(reason) => Some(reason),
    }
}

/// Such as "this `false` is `true`".
pub fn change(source: &Source, mutant: &MutantOutcome) -> String {
    let original = source.slice(mutant.span.clone());
    let is_quotable = |code: &str| code.chars().count() <= LONGEST_QUOTE && !code.contains('`');
    match [&*original, &mutant.replacement].map(one_line) {
        [from, to] if to.is_empty() && is_quotable(&from) => format!("you drop this `{from}`"),
        [from, to] if is_quotable(&from) && is_quotable(&to) => format!("this `{from}` is `{to}`"),
        [_, to] if is_quotable(&to) && !to.is_empty() => format!("this is `{to}`"),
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

/// Such as "1 mutant" and "2 mutants".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Spells out the control characters that could steer a terminal or start a line of their own.
pub fn printable(text: &str) -> String {
    let spell = |c: char| if c.is_control() && c != '\t' { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spell).collect()
}
