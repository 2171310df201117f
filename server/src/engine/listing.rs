//! Finds a definition's mutants, and gives each its id and its place in the file.

use std::time::Instant;

use rustc_hash::FxHashMap;

use super::job::Job;
use super::ledger::Edits;
use super::round::Extent;
use super::worker::Worker;
use super::{MutantOutcome, Verdict, selection};
use crate::digest::Digest;
use crate::error::Result;
use crate::graph::Unit;
use crate::mutate::{Edit, skip_reason};
use crate::process::retried;
use crate::prover::Failure;

/// The edits, and whether they may be stored. Before its file is built, a failure here can be the
/// user's own, and is left to the next round.
pub(super) fn find_edits(worker: &mut Worker, unit: &Unit, item: usize) -> Result<(Option<Edits>, bool)> {
    let (round, started) = (worker.round, Instant::now());
    let with_further = round.job.request.settings.operators.has_further();
    if !with_further && unit.has_no_place_for_mcoq(item) {
        return Ok((Some(Ok(Vec::new())), true));
    }
    let find = || {
        let seat = match worker.park(unit.file, item)? {
            Ok(seat) => seat,
            Err(failure) => return Ok(Err(Failure::Lost(format!("the file could not be read up to it: {failure}")))),
        };
        let walked = started.elapsed().as_secs_f64();
        let edits = match seat.finder(round, item)? {
            Ok((finder, repl)) => {
                let limit = round.job.time_limit(unit.cpu(item));
                finder.edits(repl, &unit.document, item, with_further, limit, round.job.cancel)
            }
            Err(failure) => Ok(Err(failure)),
        };
        tracing::debug!(spent = "walking to definitions", seconds = walked);
        let seconds = started.elapsed().as_secs_f64() - walked;
        tracing::debug!(spent = "finding mutants", seconds, definition = unit.document.name(item));
        edits
    };
    let found = retried(find, |found| found.as_ref().is_err_and(Failure::is_lost) && round.extent == Extent::All)?;
    let is_lasting = matches!(found, Ok(_) | Err(Failure::Rejected(_)));
    Ok((
        Some(found.map_err(|failure| failure.to_string())).filter(|it| it.is_ok() || round.extent == Extent::All),
        is_lasting,
    ))
}

/// Each wanted edit with its mutant, which is pending unless it is skipped.
pub(super) fn mutants(job: &Job, unit: &Unit, item: usize, edits: &[Edit]) -> Vec<(Edit, MutantOutcome)> {
    let (document, name) = (&unit.document, unit.document.name(item));
    let mut mutants = Vec::new();
    let settings = &job.request.settings;
    let namesake = |&other: &usize| {
        let (one, another) = (unit.item(other), unit.item(item));
        one.command.names.first().map(|it| &it.text) == another.command.names.first().map(|it| &it.text)
            && one.is_mutable()
            && document.name(other) == name
    };
    let namesakes = if edits.is_empty() { 0 } else { (0..item).filter(namesake).count() };
    let prefix = selection::id_prefix(&job.workspace.files[unit.file].path);
    let mut counts = FxHashMap::default();
    for edit in edits.iter().filter(|edit| settings.operators.contains(edit.operator)) {
        let number: u32 = *counts.entry(edit.operator).and_modify(|count| *count += 1).or_default();
        let id =
            format!("{prefix}{:.8}", Digest::of((&name, namesakes as u32, edit.operator.code(), number)).to_string());
        let (span, replacement) = edit.in_file(document.statement(item), &document.source);
        let by_setting = || (!settings.includes_definition(&name)).then(|| "left out by the settings".to_owned());
        let skipped = skip_reason(document, item, edit.operator, span.start).or_else(by_setting);
        let (replacement, verdict) =
            (String::from_utf8_lossy_owned(replacement), skipped.map_or(Verdict::Pending, Verdict::Skipped));
        let (operator, explanation) = (edit.operator, Default::default());
        mutants.push((edit.clone(), MutantOutcome { id, operator, span, replacement, verdict, explanation }));
    }
    mutants
}
