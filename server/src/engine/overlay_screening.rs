//! Tries a mutant on its likeliest killers in overlays. The originals are still there and can help a
//! proof, so a pass shows nothing. A failure counts if it comes after the copies, they mean what
//! they would in their own places, and they pass unmutated.

use std::time::Duration;

use super::attempt::{self, Attempt, Check, ScreenedKill};
use super::round::Round;
use super::slicer::{Slicer, cost, cost_within, is_worth_sparing};
use super::stages::Stages;
use super::suspects::Suspects;
use super::term::Term;
use super::worker::Worker;
use super::{control, likeness, overlaid};
use crate::error::Result;
use crate::graph::{Impact, ItemRef, Overlay, Slice, Target};
use crate::mutate::Edit;
use crate::prover::Failure;

/// How many files are considered as hosts, since each costs a slice.
const MOST_HOSTS: usize = 3;

pub(super) enum Screened {
    /// Provided that the mutant is this term in its own place too.
    Killed(ScreenedKill, Term),
    /// It is for other checks to decide, which go on from here.
    Passed(Stages),
    /// No overlay can stand for it.
    Untried,
}

/// `open` are the targets of `impact` that the mutant has not passed yet.
pub(super) fn screen(
    worker: &mut Worker,
    impact: &Impact,
    mut open: Vec<Target>,
    edit: &Edit,
    (slicer, suspects): (&mut Slicer, &Suspects),
) -> Result<Screened> {
    let (round, definition) = (worker.round, impact.definition());
    let (mut stages, mut hosts) = (Stages::new(definition), 0..MOST_HOSTS);
    while !hosts.is_empty() {
        let targets = stages.likeliest(round, &open, suspects.of(edit));
        let Some(host) = targets.first().map(|target| target.file) else { break };
        let slice = slicer.slice(round, &targets, edit);
        let Some(overlay) = plan(round, impact, &slice, &targets, edit, stages.passing()) else {
            open.retain(|target| target.item.file != host);
            hosts.next();
            continue;
        };
        let slice = slice.up_to(overlay.last);
        let check = Check { overlay: Some(&overlay), ..Check::new(definition, &slice, edit) };
        if !control::are_faithful(worker, &check, &overlay)? {
            break;
        }
        match attempt::attempt(worker, &check)? {
            Attempt::Passed(_) => {
                let tried = &targets[..targets.partition_point(|&target| target <= overlay.last)];
                stages.put_last(tried, suspects.of(edit).any(|suspect| targets == [suspect]));
            }
            // Most likely it is invalid, which takes no fork to find out.
            Attempt::Failed(culprit, ..) if culprit == definition => return Ok(Screened::Passed(stages)),
            Attempt::Failed(culprit, _, failure) if culprit < overlay.at || may_blame_originals(&overlay, &failure) => {
                break;
            }
            Attempt::Failed(.., failure) if slice.is_thin && failure.lacks_instance() => {
                slicer.distrust(&slice, &failure)
            }
            Attempt::Failed(culprit, sentence, failure) => {
                if control::passed(worker, &check, culprit, sentence)?.is_some()
                    && let Some(term) = likeness::in_overlay(worker, &check, &overlay)?
                {
                    let ran = slice.up_to(culprit).run();
                    return Ok(Screened::Killed(ScreenedKill { culprit, failure, ran }, term));
                }
                break;
            }
        }
    }
    Ok(if stages.has_screened() { Screened::Passed(stages) } else { Screened::Untried })
}

/// An overlay that pays for a mutant which passes `targets` with this likelihood.
fn plan(
    round: &Round,
    impact: &Impact,
    slice: &Slice,
    targets: &[ItemRef],
    edit: &Edit,
    passing: f64,
) -> Option<Overlay> {
    let (job, first) = (round.job, *targets.first()?);
    let order = &job.workspace.order;
    let pays = |own: Duration| is_worth_sparing(cost(round, slice).saturating_sub(own), own, passing);
    let can_load = || order.ancestors[first.file()].iter().all(|&file| job.build_of(file).is_some());
    (pays(cost_within(round, slice, first..)) && can_load())
        .then(|| Overlay::plan(slice, targets, impact, edit, order, |file| &**round.unit(file)))?
        .filter(|overlay| pays(overlaid::cost(round, slice, overlay)))
}

/// A search can loop among the originals, and their universes are bound to those of the copies.
fn may_blame_originals(overlay: &Overlay, failure: &Failure) -> bool {
    let Failure::Rejected(message) = failure else { return true };
    failure.is_about_universes() || overlaid::shows_an_original(overlay, message)
}
