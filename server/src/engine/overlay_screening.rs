//! Tries a mutant on its likeliest killers in overlays. The originals are still there and can help a
//! proof, so a pass shows nothing. A failure counts if it comes after the copies, and the unmutated copies pass.

use std::time::Duration;

use super::attempt::{self, Attempt, Check};
use super::round::Round;
use super::slicer::{Slicer, cost, cost_within};
use super::stages::Stages;
use super::suspects::Suspects;
use super::worker::Worker;
use super::{control, overlaid};
use crate::error::Result;
use crate::graph::{Impact, ItemRef, Overlay, Slice, Target};
use crate::mutate::Edit;
use crate::prover::Failure;

/// The least that an overlay has to spare each mutant.
const WORTH_OVERLAYING: Duration = Duration::from_millis(30);
/// How many files are considered as hosts, since each costs a slice.
const MOST_HOSTS: usize = 3;

pub(super) enum Screened {
    Killed(ItemRef, Failure),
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
        let (targets, passing) = stages.likeliest(round, &open, suspects.of(edit));
        let Some(host) = targets.first().map(|target| target.file) else { break };
        let slice = slicer.slice(round, &targets, edit);
        let Some(overlay) = plan(round, impact, &slice, &targets, passing) else {
            open.retain(|target| target.item.file != host);
            hosts.next();
            continue;
        };
        let slice = slice.up_to(overlay.last);
        let check = Check { overlay: Some(&overlay), ..Check::new(definition, &slice, edit) };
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
            Attempt::Failed(culprit, sentence, failure) => match control::passed(worker, &check, culprit, sentence)? {
                Some(_) => return Ok(Screened::Killed(culprit, failure)),
                None => break,
            },
        }
    }
    Ok(if stages.has_screened() { Screened::Passed(stages) } else { Screened::Untried })
}

/// An overlay that pays for a mutant which passes `targets` with this likelihood.
fn plan(round: &Round, impact: &Impact, slice: &Slice, targets: &[ItemRef], passing: f64) -> Option<Overlay> {
    let (job, first) = (round.job, *targets.first()?);
    let order = &job.workspace.order;
    // A kill spares the way to the overlay, and a pass has cost the overlay for nothing.
    let pays = |own: Duration| {
        let spared = cost(round, slice).saturating_sub(own);
        spared >= WORTH_OVERLAYING && spared.mul_f64(1.0 - passing) >= own.mul_f64(passing)
    };
    let can_load = || order.ancestors[first.file()].iter().all(|&file| job.build_of(file).is_some());
    (pays(cost_within(round, slice, first..)) && can_load())
        .then(|| Overlay::plan(slice, targets, impact, order, |file| &**round.unit(file)))?
        .filter(|overlay| pays(overlaid::cost(round, slice, overlay)))
}

/// A search can loop among the originals, and their universes are bound to those of the copies.
fn may_blame_originals(overlay: &Overlay, failure: &Failure) -> bool {
    let Failure::Rejected(message) = failure else { return true };
    failure.is_about_universes() || overlaid::shows_an_original(overlay, message)
}
