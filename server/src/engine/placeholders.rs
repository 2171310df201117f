//! Recognises a survivor that only changes a value which stands where there is no real result.

use super::{Excuse, MutantOutcome, Verdict};
use crate::explain::Difference;
use crate::syntax::{Document, Span, WordKind, words};

/// The first argument of each is its result when there is no other.
const WITH_FALLBACK: [&str; 3] = ["default", "odflt", "hd"];
/// How authors start a comment on a value that does not matter.
const DUMMY_REMARKS: [&str; 10] = [
    "dummy",
    "junk",
    "bogus",
    "arbitrary",
    "irrelevant",
    "impossible",
    "unreachable",
    "absurd",
    "cannot happen",
    "never happens",
];
/// A constructor for failures has one of them in its name, between underscores.
const FAILURES: [&str; 7] = ["nan", "err", "error", "fail", "failure", "exn", "exception"];

/// For a mutant of the definition `item`.
pub(super) fn excuse(document: &Document, item: usize, mutant: &MutantOutcome) -> Option<Excuse> {
    let before = &document.source.bytes()[document.statement(item).span.start..mutant.span.start];
    let is_fallback = mutant.verdict == Verdict::Underspecified
        && words(before).last().is_some_and(|word| WITH_FALLBACK.contains(&word.as_str()));
    match &mutant.explanation.difference {
        _ if is_fallback => Some(Excuse::Fallback),
        _ if is_called_a_dummy(document, &mutant.span) => Some(Excuse::Dummy),
        Some(Difference::Witness(witness)) => {
            let kind = failure(&witness.original)?;
            (failure(&witness.mutant) == Some(kind)).then_some(Excuse::ErrorDetail)
        }
        _ => None,
    }
}

/// Only a comment on the same line counts, and only if no other branch starts before it.
fn is_called_a_dummy(document: &Document, changed: &Span) -> bool {
    let source = &document.source;
    let next = document.comments.iter().find(|comment| comment.start >= changed.end);
    next.is_some_and(|comment| {
        let remark = source.slice(comment.clone()).trim_start_matches(['(', '*', ' ']).to_lowercase();
        source.line(comment.start) == source.line(changed.start)
            && !words(&source.bytes()[changed.start..comment.start]).any(|word| word.is("=>") || word.is("else"))
            && DUMMY_REMARKS.iter().any(|start| remark.starts_with(start))
    })
}

/// The constructor of a printed value, if it is one for failures. A proof can be packed with it.
fn failure(value: &str) -> Option<&str> {
    let head =
        words(value.as_bytes()).find(|word| word.kind == WordKind::Name && !word.is("exist") && !word.is("_"))?;
    Some(head.label()).filter(|label| label.to_lowercase().split('_').any(|part| FAILURES.contains(&part)))
}
