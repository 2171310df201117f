//! Has Coq read a slice of the project, with or without a mutant.

use std::time::Instant;

use super::fork::Fork;
use super::round::Round;
use super::worker::Worker;
use super::{recompile, replay};
use crate::error::Result;
use crate::graph::{ItemRef, Overlay, Slice, Unit};
use crate::mutate::Edit;
use crate::prover::Failure;
use crate::syntax::words;

/// In place of a sentence's number: all of an item, with the check for open obligations.
pub(super) const WHOLE: usize = usize::MAX;

pub(super) enum Attempt {
    /// With the proofs that drifted: they used other section variables than before, which changes
    /// their statements for later items.
    Passed(Vec<ItemRef>),
    /// The item, the number of the sentence in it, and how.
    Failed(ItemRef, usize, Failure),
}

impl Attempt {
    pub fn is_lost(&self) -> bool {
        matches!(self, Self::Failed(.., failure) if failure.is_lost())
    }
}

/// A failure in an overlay or after a fork.
pub(super) struct ScreenedKill {
    pub culprit: ItemRef,
    pub failure: Failure,
    /// The items that Coq ran up to there.
    pub ran: Vec<ItemRef>,
}

/// What Coq is to read.
#[derive(Clone, Copy)]
pub(super) struct Check<'a> {
    pub definition: ItemRef,
    pub slice: &'a Slice,
    /// A REPL need only read the slice's last item up to this sentence.
    pub until: usize,
    pub edit: Option<&'a Edit>,
    pub fork: Option<&'a Fork>,
    pub overlay: Option<&'a Overlay>,
}

impl<'a> Check<'a> {
    /// All of a slice, with a mutant in its own place.
    pub fn new(definition: ItemRef, slice: &'a Slice, edit: &'a Edit) -> Self {
        Self { definition, slice, until: WHOLE, edit: Some(edit), fork: None, overlay: None }
    }

    /// The edit, unless a twin has it.
    pub fn edit_in_place(&self) -> Option<&Edit> {
        self.edit.filter(|_| self.fork.is_none())
    }

    /// Whether thinning or joining can have caused this failure, although a control would pass.
    pub fn may_blame_shortcut(&self, culprit: ItemRef, failure: &Failure) -> bool {
        let slice = self.slice;
        // What fails across files in the definition's own has passed there, and its control is not joined.
        let is_back = culprit.file == self.definition.file && slice.files.len() > 1;
        ((slice.is_thin || slice.is_joined) && is_back) || (slice.is_thin && failure.lacks_instance())
    }
}

pub(super) fn attempt(worker: &mut Worker, check: &Check) -> Result<Attempt> {
    let Check { definition, slice, edit, .. } = *check;
    let (round, started) = (worker.round, Instant::now());
    let outcome = if let Some(overlay) = check.overlay {
        replay::overlaid(worker, check, overlay)?
    } else if slice.starts_at(definition) {
        replay::in_file(worker, check)?
    } else if slice.is_joined {
        replay::joined(worker, check)?
    } else {
        worker.make_room();
        recompile::slice(round, definition, slice, edit)?
    };
    let (kept, thin, joined) = (slice.size(), slice.is_thin, slice.is_joined);
    let (unit, item) = round.units(definition);
    let spent = match (slice.files.len(), edit, &outcome) {
        (1, None, _) => "controls in the file",
        (1, _, Attempt::Passed(_)) => "passes in the file",
        (1, ..) => "failures in the file",
        (_, None, _) => "controls across files",
        (.., Attempt::Passed(_)) => "passes across files",
        _ => "failures across files",
    };
    let (seconds, mutant) = (started.elapsed().as_secs_f64(), edit.map_or("none", |edit| edit.operator.code()));
    tracing::debug!(
        spent,
        seconds,
        files = slice.files.len(),
        kept,
        thin,
        joined,
        overlaid = check.overlay.is_some(),
        forked = check.fork.is_some(),
        mutant,
        definition = unit.document.name(item)
    );
    Ok(outcome)
}

/// For a failure that belongs to no item, which is an open obligation: the program among `items`
/// that it names, or else the last one.
pub(super) fn at_end(round: &Round, definition: ItemRef, items: &[ItemRef], failure: Failure) -> Attempt {
    let command = |item: &ItemRef| &round.unit(item.file()).item(item.item()).command;
    let (message, mut programs) = (failure.to_string(), items.iter().filter(|item| command(item).program));
    let is_named = |item: &&ItemRef| {
        command(item).names.first().is_some_and(|name| words(message.as_bytes()).any(|word| word.is(&name.text)))
    };
    Attempt::Failed(*programs.clone().find(is_named).or(programs.next_back()).unwrap_or(&definition), WHOLE, failure)
}

pub(super) fn has_drifted(unit: &Unit, item: usize, suggested: Option<String>) -> bool {
    let known = unit.facts(item).filter(|_| unit.item(item).hides_proof()).and_then(|facts| facts.using.as_ref());
    let drift = suggested.zip(known).filter(|(suggested, known)| suggested != *known);
    drift
        .inspect(|(now, before)| tracing::info!("{} uses `{now}` instead of `{before}`", unit.document.name(item)))
        .is_some()
}
