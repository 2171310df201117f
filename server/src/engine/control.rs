//! A failure is a kill only if the same steps pass without the mutant. Those runs are shared by
//! all of a round's mutants.

use std::time::Instant;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::attempt::{self, Attempt, Check, WHOLE};
use super::slicer::cost;
use super::worker::Worker;
use super::{likeness, overlaid};
use crate::digest::Digest;
use crate::error::Result;
use crate::graph::{ItemRef, Overlay, Slice};
use crate::process::retried;

#[derive(Default)]
pub(super) struct Controls {
    of_slices: Mutex<FxHashMap<Digest, Control>>,
    faithful_overlays: Mutex<FxHashMap<Digest, bool>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Control {
    /// A sentence of the slice's last item.
    PassedUpTo(usize),
    Failed,
}

/// For a check that failed at this sentence of `culprit`: its slice up to there, if that passes without the edit.
pub(super) fn passed(worker: &mut Worker, failed: &Check, culprit: ItemRef, sentence: usize) -> Result<Option<Slice>> {
    let slice = failed.slice.up_to(culprit).for_last(|file| &**worker.round.unit(file));
    Ok(passes(worker, &Check { slice: &slice, until: sentence, edit: None, ..*failed })?.then_some(slice))
}

/// Whether the overlay's unmutated copies stand for the originals.
pub(super) fn are_faithful(worker: &mut Worker, check: &Check, overlay: &Overlay) -> Result<bool> {
    let (controls, started) = (&worker.round.controls.faithful_overlays, Instant::now());
    let key = Digest::of((overlay, check.slice.up_to(overlay.at)));
    let known = controls.lock().get(&key).copied();
    if let Some(known) = known {
        return Ok(known);
    }
    let is_faithful = likeness::copies_are_faithful(worker, check, overlay)?;
    tracing::debug!(spent = "comparing copies", seconds = started.elapsed().as_secs_f64(), is_faithful);
    controls.lock().insert(key, is_faithful);
    Ok(is_faithful)
}

fn passes(worker: &mut Worker, check: &Check) -> Result<bool> {
    let Check { definition, slice, until: sentence, fork, overlay, .. } = *check;
    let (round, key) = (worker.round, Digest::of((slice, fork.map(|fork| fork.id), overlay)));
    let known = round.controls.of_slices.lock().get(&key).copied();
    // Another mutant may fail further on, so only a dear proof is worth leaving unfinished.
    let whole = || overlay.map_or_else(|| cost(round, slice), |overlay| overlaid::cost(round, slice, overlay));
    let is_dear = |last: ItemRef| round.unit(last.file()).cpu(last.item()) * 2 > whole();
    let until = match known {
        Some(Control::PassedUpTo(last)) if last >= sentence => return Ok(true),
        Some(Control::Failed) => return Ok(false),
        None if (overlay.is_some() || slice.is_replayed(definition)) && slice.last().is_some_and(is_dear) => sentence,
        _ => WHOLE,
    };
    let result = match retried(|| attempt::attempt(worker, &Check { until, ..*check }), Attempt::is_lost)? {
        Attempt::Passed(_) => Control::PassedUpTo(until),
        Attempt::Failed(item, _, failure) => {
            tracing::info!("{} fails unmutated: {failure}", round.unit(item.file()).document.name(item.item()));
            Control::Failed
        }
    };
    round.controls.of_slices.lock().insert(key, result);
    Ok(result != Control::Failed)
}
