//! Writes a slice with an [`Overlay`], for a REPL in the host.

use std::time::Duration;

use super::attempt::Check;
use super::part::Part;
use super::round::Round;
use super::script::{Step, steps};
use super::slicer::{cost_of, cost_within};
use crate::error::Result;
use crate::graph::{ItemRef, Overlay, Slice, Treatment};
use crate::mutate::Edit;
use crate::prover::Repl;

/// With a file's number, the module that holds its copies. Its local commands end there.
const MODULE: &str = "MutantsOverlay";

/// The host's items before the overlay, and then the overlay with all that follows it.
pub(super) fn parts<'a>(round: &'a Round, check: &Check, overlay: &Overlay) -> (Vec<Part<'a>>, Vec<Part<'a>>) {
    let (slice, at) = (check.slice, overlay.at);
    let part = |item: ItemRef, treatment: Treatment, edit: Option<&Edit>| {
        Part::new(item, steps(round.unit(item.file()), item.item(), treatment, edit))
    };
    let in_host = slice.files[&at.file()].iter().enumerate().map(|(item, it)| (ItemRef::new(at.file(), item), *it));
    let in_host = in_host.filter(|(item, _)| *item >= slice.from).map(|(item, treatment)| part(item, treatment, None));
    let (before, rest): (Vec<Part>, Vec<Part>) = in_host.partition(|part| part.item < Some(at));
    let mut own = Vec::new();
    for copies in overlay.copies.chunk_by(|one, next| one.file == next.file) {
        let command = |verb: &str| {
            let sentence = format!("{verb} {MODULE}{}.", copies[0].file);
            Part { steps: vec![sentence.into_bytes().into()], ..Part::default() }
        };
        let edit = |item: ItemRef| check.edit.filter(|_| item == check.definition);
        own.push(command("Module"));
        own.extend(copies.iter().map(|&item| part(item, in_passing(round, item), edit(item))));
        own.extend(["End", "Import"].map(command));
    }
    own.extend(rest);
    own.iter_mut().flat_map(|part| &mut part.steps).for_each(|step| requalify(overlay, step));
    (before, own)
}

/// Whether a name that will mean a copy means something outside the project where `repl` stands.
pub(super) fn hides_an_installed_name(round: &Round, overlay: &Overlay, repl: &mut Repl) -> Result<bool> {
    let files = round.job.workspace.order.with_ancestors([overlay.at.file()]);
    let is_ours = |full: &str| {
        files.iter().any(|&file| full.strip_prefix(round.unit(file).library()).is_some_and(|it| it.starts_with('.')))
    };
    overlay.spellings.iter().try_fold(false, |so_far, name| {
        Ok(so_far || repl.locate(name, round.job.cancel)?.full_name().is_some_and(|full| !is_ours(full)))
    })
}

/// Coq qualifies a name that is shadowed.
pub(super) fn shows_an_original(overlay: &Overlay, message: &str) -> bool {
    overlay.qualified_in(message.as_bytes()).iter().any(|(word, _)| !word.as_str().contains(MODULE))
}

/// A guess at the time that Coq takes for each mutant.
pub(super) fn cost(round: &Round, slice: &Slice, overlay: &Overlay) -> Duration {
    let of_copies: Duration = overlay.copies.iter().map(|&item| cost_of(round, item, in_passing(round, item))).sum();
    of_copies + cost_within(round, slice, overlay.at..)
}

/// A qualified name would still mean the original.
fn requalify(overlay: &Overlay, step: &mut Step) {
    let qualified = overlay.qualified_in(step).into_iter().rev();
    let changes = qualified.map(|(word, file)| (word.span.clone(), format!("{MODULE}{file}.{}", word.label())));
    for (span, name) in Vec::from_iter(changes) {
        step.to_mut().splice(span, name.into_bytes());
    }
}

fn in_passing(round: &Round, item: ItemRef) -> Treatment {
    round.unit(item.file()).in_passing(item.item())
}
