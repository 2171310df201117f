//! Takes all twins of a fork through a slice. Marked names can make a text fail or pass for reasons
//! of their own, so only a failure after the fork counts, and only if the original's twin passes.

use super::attempt::{self, Attempt, Check, ScreenedKill};
use super::control;
use super::fork::Fork;
use super::renaming::without_marks;
use super::worker::Worker;
use crate::error::Result;
use crate::graph::{ItemRef, Slice};
use crate::mutate::Edit;
use crate::prover::Failure;

/// The mutants that the slice kills. Of the others, nothing is known.
pub(super) fn kills(
    worker: &mut Worker,
    definition: ItemRef,
    slice: &Slice,
    fork: &Fork,
) -> Result<Vec<(Edit, ScreenedKill)>> {
    let mut kills = Vec::new();
    for edit in &fork.edits {
        let (check, twin) = (Check { fork: Some(fork), ..Check::new(definition, slice, edit) }, fork.twin(Some(edit)));
        let Attempt::Failed(culprit, sentence, failure) = attempt::attempt(worker, &check)? else { continue };
        let is_lost = failure.is_lost();
        // Universes are global, so one twin's constraints bind the others.
        let is_doubtful = check.may_blame_shortcut(culprit, &failure) || failure.is_about_universes();
        if !is_lost && (fork.has_failed(twin) || (culprit >= fork.at && is_doubtful)) {
            continue;
        }
        if is_lost || culprit < fork.at || control::passed(worker, &check, culprit, sentence)?.is_none() {
            tracing::info!("twins cannot stand for the definition: {failure}");
            break;
        }
        let failure = match failure {
            Failure::Rejected(message) => Failure::Rejected(without_marks(&message, twin)),
            other => other,
        };
        kills.push((edit.clone(), ScreenedKill { culprit, failure, ran: slice.up_to(culprit).run() }));
    }
    Ok(kills)
}
