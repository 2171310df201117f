//! Has Coq read a slice of the project, with or without a mutant: in the parked REPL if the slice
//! stays in the definition's file, and else with `coqc`, since Coq checks the digests of libraries.

use std::time::{Duration, Instant};

use super::ledger::skips_script;
use super::round::Round;
use super::script::{Script, steps};
use super::worker::{Worker, cpu_of};
use super::{Audience, Mode};
use crate::error::Result;
use crate::graph::{ItemRef, Slice, Treatment, Unit};
use crate::mutate::Edit;
use crate::prover::{Failure, suggested_using};
use crate::syntax::{Kind, words};

/// What `coqc` may spend before its first sentence and after its last.
const START_UP: Duration = Duration::from_secs(1);
/// Ends a compilation whose library nobody needs.
const STOP: &str = "mutants_stop_here";

pub(super) enum Ending {
    Passed,
    /// The item, whether in its first sentence, and how.
    Failed(ItemRef, bool, Failure),
    /// It passed, but a proof used other section variables than before, which changes its
    /// statement for later items.
    Drifted,
}

/// The slice that checks `targets`, which are in order.
pub(super) fn slice(round: &Round, definition: ItemRef, targets: &[ItemRef]) -> Slice {
    let order = &round.job.workspace.order;
    let last = targets.last().copied().unwrap_or(definition);
    let run: Vec<ItemRef> =
        targets.iter().copied().filter(|&target| !skips_script(round, target)).chain([definition]).collect();
    if last.file == definition.file {
        return Slice::new(&[(round.unit(last.file()), last.item() + 1)], &run, targets, definition);
    }
    let mut files = order.with_ancestors(targets.iter().map(|target| target.file()));
    files.retain(|&file| file == definition.file() || order.ancestors[file].binary_search(&definition.file()).is_ok());
    let extent = |file: usize| {
        let unit: &Unit = round.unit(file);
        let is_required = order.descendants[file].iter().any(|later| files.binary_search(later).is_ok());
        // Only the end of a file shows that obligations are left open.
        let has_program =
            targets.iter().any(|target| target.file() == file && unit.item(target.item()).command.program);
        let last = targets.iter().rfind(|target| target.file() == file).filter(|_| !is_required && !has_program);
        (unit, last.map_or(unit.nodes.len(), |last| last.item() + 1))
    };
    let units: Vec<_> = files.iter().map(|&file| extent(file)).collect();
    Slice::new(&units, &run, targets, ItemRef::new(definition.file(), 0))
}

pub(super) fn attempt(worker: &mut Worker, definition: ItemRef, slice: &Slice, edit: Option<&Edit>) -> Result<Ending> {
    let (round, started) = (worker.round, Instant::now());
    let ending = if slice.files.len() == 1 && slice.from == definition {
        in_repl(worker, definition, &slice.files[&definition.file()], edit)?
    } else {
        let script = |file: usize| {
            let (unit, mut script, mut cpu) = (round.unit(file), Script::default(), Duration::ZERO);
            for (item, &treatment) in slice.files[&file].iter().enumerate().filter(|(_, it)| **it != Treatment::Omit) {
                script.add(item, steps(unit, item, treatment, edit.filter(|_| ItemRef::new(file, item) == definition)));
                cpu += cpu_of(unit, item);
            }
            if slice.files[&file].len() < unit.nodes.len() {
                script.text.extend(format!("Print {STOP}.\n").bytes());
            } else {
                script.close_blocks(&unit.document);
            }
            (script, cpu)
        };
        compile(round, definition, &slice.files.keys().copied().collect::<Vec<_>>(), &script, true)?
    };
    let kept = slice.files.values().flatten().filter(|it| **it != Treatment::Omit).count();
    let (unit, item) = round.units(definition);
    let spent = match (slice.files.len(), edit, &ending) {
        (1, None, _) => "controls in the file",
        (1, _, Ending::Passed) => "passes in the file",
        (1, ..) => "failures in the file",
        (_, None, _) => "controls across files",
        (.., Ending::Passed) => "passes across files",
        _ => "failures across files",
    };
    let (seconds, mutant) = (started.elapsed().as_secs_f64(), edit.map_or("none", |edit| edit.operator.code()));
    tracing::debug!(spent, seconds, files = slice.files.len(), kept, mutant, definition = unit.document.name(item));
    Ok(ending)
}

/// The files that a plain rebuild compiles.
pub(super) fn rebuilt_files(round: &Round, file: usize) -> Vec<usize> {
    let job = round.job;
    let later = if job.request.mode == Mode::All {
        (file + 1..job.builds.len()).collect()
    } else {
        job.workspace.order.descendants[file].clone()
    };
    [file].into_iter().chain(later).filter(|&file| job.builds[file].get().is_none_or(|built| built.is_ok())).collect()
}

/// Plain `coqc` on the text as the user wrote it. The unmutated build is its control.
pub(super) fn rebuild(round: &Round, definition: ItemRef, edit: &Edit) -> Result<Ending> {
    let script = |file: usize| {
        let unit = round.unit(file);
        let mutant = (file == definition.file()).then_some((definition.item(), edit));
        let tidy = round.job.engine.audience == Audience::Editor;
        let cpu = (0..unit.nodes.len()).map(|item| cpu_of(unit, item)).sum();
        (Script::verbatim(&unit.document, &|item| unit.health(item), mutant, tidy), cpu)
    };
    compile(round, definition, &rebuilt_files(round, definition.file()), &script, false)
}

fn in_repl(worker: &mut Worker, definition: ItemRef, treatments: &[Treatment], edit: Option<&Edit>) -> Result<Ending> {
    let (round, file) = (worker.round, definition.file());
    let (job, unit) = (round.job, round.unit(file));
    let repl = match worker.park(file, definition.item())? {
        Ok(seat) => &mut seat.parked.repl,
        Err(failure) => return Ok(Ending::Failed(definition, true, failure)),
    };
    let mut passed = Ending::Passed;
    let mut programs = Vec::new();
    for (item, &treatment) in treatments.iter().enumerate().skip(definition.item()) {
        let here = ItemRef::new(file, item);
        for (number, step) in steps(unit, item, treatment, edit.filter(|_| here == definition)).iter().enumerate() {
            match repl.send(step, job.time_limit(cpu_of(unit, item)), job.cancel)? {
                Ok(printed) if has_drifted(unit, item, suggested_using(&printed)) => passed = Ending::Drifted,
                Ok(_) => programs.extend(unit.item(item).command.program.then_some(item)),
                Err(failure) => return Ok(Ending::Failed(here, number == 0, failure)),
            }
        }
    }
    let comes_later = unit.document.items[treatments.len()..].iter().any(|it| it.command.kind == Kind::Obligation);
    if programs.is_empty() || comes_later {
        return Ok(passed);
    }
    let failure = match repl.open_obligations(job.cancel)? {
        Ok(None) => return Ok(passed),
        Ok(Some(open)) => Failure::Rejected(open),
        Err(failure) => failure,
    };
    let owner = owner_of_obligation(unit, &programs, &failure).unwrap_or(definition.item());
    Ok(Ending::Failed(ItemRef::new(file, owner), false, failure))
}

/// The one of `programs` that the failure names, or else the last.
fn owner_of_obligation(unit: &Unit, programs: &[usize], failure: &Failure) -> Option<usize> {
    let message = failure.to_string();
    let is_named = |item: &&usize| {
        unit.item(**item)
            .command
            .names
            .first()
            .is_some_and(|name| words(message.as_bytes()).any(|word| word.is(&name.text)))
    };
    programs.iter().find(is_named).or(programs.last()).copied()
}

/// Compiles `files` in order, each from `script`, which also gives its unmutated CPU time.
fn compile(
    round: &Round,
    definition: ItemRef,
    files: &[usize],
    script: &dyn Fn(usize) -> (Script, Duration),
    is_slice: bool,
) -> Result<Ending> {
    let job = round.job;
    let mut unchanged = job.workspace.order.with_ancestors(files.iter().copied());
    unchanged.retain(|file| files.binary_search(file).is_err());
    let folder = job.folder_with(unchanged)?;
    let mut passed = Ending::Passed;
    for &file in files {
        let (source, unit, (script, cpu)) = (&job.workspace.files[file], round.unit(file), script(file));
        folder.write(&source.path, &script.text)?;
        let compilation = job.prover.compile(
            &folder.root,
            &source.path,
            &source.flags,
            Some(job.time_limit(cpu + START_UP)),
            job.cancel,
        )?;
        let drifts = |step: &crate::prover::Timed| {
            script.sentence_at(step.span.start).is_some_and(|(item, _)| has_drifted(unit, item, step.using.clone()))
        };
        if is_slice && compilation.steps.iter().any(drifts) {
            passed = Ending::Drifted;
        }
        match &compilation.reply {
            Ok(()) => {}
            Err(Failure::Rejected(message)) if is_slice && message.contains(STOP) => {}
            Err(failure) => {
                // What fails at the end of a file is an open obligation.
                let programs: Vec<usize> =
                    (0..unit.nodes.len()).filter(|&item| unit.item(item).command.program).collect();
                let at_end = || owner_of_obligation(unit, &programs, failure).map(|item| (item, 1));
                let culprit = script.culprit(&compilation).or_else(at_end);
                let (item, number) =
                    culprit.map_or((definition, 1), |(item, number)| (ItemRef::new(file, item), number));
                return Ok(Ending::Failed(item, number == 0, failure.clone()));
            }
        }
    }
    Ok(passed)
}

fn has_drifted(unit: &Unit, item: usize, suggested: Option<String>) -> bool {
    let known = unit.facts(item).filter(|_| unit.item(item).hides_proof()).and_then(|facts| facts.using.as_ref());
    let drift = suggested.zip(known).filter(|(suggested, known)| suggested != *known);
    drift
        .inspect(|(now, before)| tracing::info!("{} uses `{now}` instead of `{before}`", unit.document.name(item)))
        .is_some()
}
