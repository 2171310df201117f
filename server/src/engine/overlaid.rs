//! Writes a slice with an [`Overlay`], for a REPL in the host.

use std::time::Duration;

use super::attempt::Check;
use super::part::Part;
use super::round::Round;
use super::slicer::{cost_of, cost_within};
use crate::graph::{ItemRef, Overlay, Slice, Treatment};

/// With a file's number, the module that holds its copies. Its local commands end there.
const MODULE: &str = "MutantsOverlay";

/// The host's items before the overlay.
pub(super) fn way<'a>(round: &'a Round, check: &Check, overlay: &Overlay) -> Vec<Part<'a>> {
    Part::all_in(round, &Check { edit: None, ..*check }, overlay.at.file(), ..overlay.at)
}

/// The overlay itself.
pub(super) fn copies<'a>(round: &'a Round, check: &Check, overlay: &Overlay) -> Vec<Part<'a>> {
    let copy = |&item: &ItemRef| requalified(overlay, Part::of(round, check, item, in_passing(round, item)));
    let mut parts = Vec::new();
    for copies in overlay.copies.chunk_by(|one, next| one.file == next.file) {
        let command = |verb: &str| {
            let sentence = format!("{verb} {MODULE}{}.", copies[0].file);
            Part { steps: vec![sentence.into_bytes().into()], ..Part::default() }
        };
        parts.push(command("Module"));
        parts.extend(copies.iter().map(copy));
        parts.extend(["End", "Import"].map(command));
    }
    parts
}

/// The host's items after the overlay.
pub(super) fn rest<'a>(round: &'a Round, check: &Check, overlay: &Overlay) -> Vec<Part<'a>> {
    let parts = Part::all_in(round, check, overlay.at.file(), overlay.at..);
    parts.into_iter().map(|part| requalified(overlay, part)).collect()
}

/// Coq qualifies a name that is shadowed.
pub(super) fn shows_an_original(overlay: &Overlay, message: &str) -> bool {
    overlay.qualified_in(message.as_bytes()).iter().any(|(word, _)| !is_copy(word.as_str()))
}

pub(super) fn is_copy(qualified_name: &str) -> bool {
    qualified_name.contains(MODULE)
}

/// A guess at the time that Coq takes for each mutant.
pub(super) fn cost(round: &Round, slice: &Slice, overlay: &Overlay) -> Duration {
    let of_copies: Duration = overlay.copies.iter().map(|&item| cost_of(round, item, in_passing(round, item))).sum();
    of_copies + cost_within(round, slice, overlay.at..)
}

/// A qualified name would still mean the original.
fn requalified<'a>(overlay: &Overlay, mut part: Part<'a>) -> Part<'a> {
    for step in &mut part.steps {
        let qualified = overlay.qualified_in(step).into_iter().rev();
        let changes = qualified.map(|(word, file)| (word.span.clone(), format!("{MODULE}{file}.{}", word.label())));
        for (span, name) in Vec::from_iter(changes) {
            step.to_mut().splice(span, name.into_bytes());
        }
    }
    part
}

fn in_passing(round: &Round, item: ItemRef) -> Treatment {
    round.unit(item.file()).in_passing(item.item())
}
