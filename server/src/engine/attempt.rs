//! Has Coq read a slice of the project, with or without a mutant: in the parked REPL if the slice
//! stays in the definition's file, and else with `coqc`, on all the files on the way.

use std::time::{Duration, Instant};

use super::joined::{self, JOINED};
use super::round::Round;
use super::script::{Script, steps};
use super::worker::{Worker, cpu_of};
use super::{Audience, Mode};
use crate::error::Result;
use crate::graph::{ItemRef, Slice, Treatment, Unit};
use crate::mutate::Edit;
use crate::prover::{Failure, Timed, suggested_using};
use crate::syntax::{Kind, words};

/// What `coqc` may spend before its first sentence and after its last.
const START_UP: Duration = Duration::from_secs(1);
/// Ends a compilation whose library nobody needs.
const STOP: &str = "mutants_stop_here";

/// In place of a sentence's number: all of an item, with the check for open obligations.
pub(super) const WHOLE: usize = usize::MAX;

/// In a script, the number of a sentence that belongs to no item.
const NO_ITEM: usize = usize::MAX;

/// One run of `coqc`.
#[derive(Default)]
struct Source {
    /// Several are joined.
    files: Vec<usize>,
    script: Script,
    /// What the script's numbers for items stand for.
    items: Vec<ItemRef>,
}

pub(super) enum Ending {
    /// With the proofs that drifted: they used other section variables than before, which changes
    /// their statements for later items.
    Passed(Vec<ItemRef>),
    /// The item, the number of the sentence in it, and how.
    Failed(ItemRef, usize, Failure),
}

/// The slice's last item need only be read up to sentence `until`.
pub(super) fn attempt(
    worker: &mut Worker,
    definition: ItemRef,
    slice: &Slice,
    until: usize,
    edit: Option<&Edit>,
) -> Result<Ending> {
    let (round, started) = (worker.round, Instant::now());
    let ending = if slice.starts_at(definition) {
        in_repl(worker, definition, &slice.files[&definition.file()], until, edit)?
    } else {
        compile(round, definition, &sources(round, definition, slice, edit), true)?
    };
    let (kept, thin, joined) = (slice.size(), slice.is_thin, slice.is_joined);
    let (unit, item) = round.units(definition);
    let spent = match (slice.files.len(), edit, &ending) {
        (1, None, _) => "controls in the file",
        (1, _, Ending::Passed(_)) => "passes in the file",
        (1, ..) => "failures in the file",
        (_, None, _) => "controls across files",
        (.., Ending::Passed(_)) => "passes across files",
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
        mutant,
        definition = unit.document.name(item)
    );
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
    let source = |file: usize| {
        let unit = round.unit(file);
        let mutant = (file == definition.file()).then_some((definition.item(), edit));
        let tidy = round.job.engine.audience == Audience::Editor;
        Source {
            files: vec![file],
            script: Script::verbatim(&unit.document, &|item| unit.health(item), mutant, tidy),
            items: (0..unit.nodes.len()).map(|item| ItemRef::new(file, item)).collect(),
        }
    };
    compile(round, definition, &Vec::from_iter(rebuilt_files(round, definition.file()).into_iter().map(source)), false)
}

fn sources(round: &Round, definition: ItemRef, slice: &Slice, edit: Option<&Edit>) -> Vec<Source> {
    let mut sources: Vec<Source> = Vec::new();
    for (&file, treatments) in &slice.files {
        sources.extend((sources.is_empty() || !slice.is_joined).then(Source::default));
        let (unit, Some(source)) = (round.unit(file), sources.last_mut()) else { continue };
        let steps =
            |item, treatment| steps(unit, item, treatment, edit.filter(|_| ItemRef::new(file, item) == definition));
        let parts = if slice.is_joined {
            joined::as_module(round, slice, file, steps)
        } else {
            let kept = treatments.iter().enumerate().filter(|(_, it)| **it != Treatment::Omit);
            kept.map(|(item, &treatment)| (item, steps(item, treatment))).collect()
        };
        source.files.push(file);
        for (item, steps) in parts {
            source.script.add(source.items.len(), steps);
            source.items.push(ItemRef::new(file, item));
        }
        if treatments.len() < unit.nodes.len() {
            source.script.text.extend(format!("Print {STOP}.\n").bytes());
            continue;
        }
        source.script.close_blocks(&unit.document);
        if slice.is_joined {
            // Open obligations fail here, and not in the item before.
            source.script.add(NO_ITEM, vec![format!("\nEnd {}.", joined::module(round, file)).into_bytes().into()]);
        }
    }
    sources
}

fn in_repl(
    worker: &mut Worker,
    definition: ItemRef,
    treatments: &[Treatment],
    until: usize,
    edit: Option<&Edit>,
) -> Result<Ending> {
    let (round, file) = (worker.round, definition.file());
    let (job, unit) = (round.job, round.unit(file));
    let repl = match worker.park(file, definition.item())? {
        Ok(seat) => &mut seat.parked.repl,
        Err(failure) => return Ok(Ending::Failed(definition, 0, failure)),
    };
    let mut drifted = Vec::new();
    let mut programs = Vec::new();
    for (item, &treatment) in treatments.iter().enumerate().skip(definition.item()) {
        let here = ItemRef::new(file, item);
        for (number, step) in steps(unit, item, treatment, edit.filter(|_| here == definition)).iter().enumerate() {
            if number > until && item + 1 == treatments.len() {
                break;
            }
            match repl.send(step, job.time_limit(cpu_of(unit, item)), job.cancel)? {
                Ok(printed) if has_drifted(unit, item, suggested_using(&printed)) => drifted.push(here),
                Ok(_) => programs.extend(unit.item(item).command.program.then_some(here)),
                Err(failure) => return Ok(Ending::Failed(here, number, failure)),
            }
        }
    }
    let comes_later = unit.document.items[treatments.len()..].iter().any(|it| it.command.kind == Kind::Obligation);
    if programs.is_empty() || comes_later || until != WHOLE {
        return Ok(Ending::Passed(drifted));
    }
    let failure = match repl.open_obligations(job.cancel)? {
        Ok(None) => return Ok(Ending::Passed(drifted)),
        Ok(Some(open)) => Failure::Rejected(open),
        Err(failure) => failure,
    };
    let owner = owner_of_obligation(round, &programs, &failure).unwrap_or(definition);
    Ok(Ending::Failed(owner, WHOLE, failure))
}

/// The one of `programs` that the failure names, or else the last.
fn owner_of_obligation(round: &Round, programs: &[ItemRef], failure: &Failure) -> Option<ItemRef> {
    let message = failure.to_string();
    let is_named = |item: &&ItemRef| {
        let name = round.unit(item.file()).item(item.item()).command.names.first();
        name.is_some_and(|name| words(message.as_bytes()).any(|word| word.is(&name.text)))
    };
    programs.iter().find(is_named).or(programs.last()).copied()
}

fn compile(round: &Round, definition: ItemRef, sources: &[Source], is_slice: bool) -> Result<Ending> {
    let job = round.job;
    let files: Vec<usize> = sources.iter().flat_map(|source| &source.files).copied().collect();
    let mut unchanged = job.workspace.order.with_ancestors(files.iter().copied());
    unchanged.retain(|file| files.binary_search(file).is_err());
    let folder = job.folder_with(unchanged)?;
    let mut drifted = Vec::new();
    for Source { files, script, items } in sources {
        let first = &job.workspace.files[files[0]];
        let path = if files.len() > 1 { first.path.with_file_name(format!("{JOINED}.v")) } else { first.path.clone() };
        folder.write(&path, &script.text)?;
        let cpu: Duration = items.iter().map(|item| cpu_of(round.unit(item.file()), item.item())).sum();
        let limit = Some(job.time_limit(cpu + START_UP));
        let compilation = job.prover.compile(&folder.root, &path, &first.flags, limit, job.cancel)?;
        let drifts = |step: &Timed| {
            let item = *items.get(script.sentence_at(step.span.start).filter(|_| is_slice)?.0)?;
            has_drifted(round.unit(item.file()), item.item(), step.using.clone()).then_some(item)
        };
        drifted.extend(compilation.steps.iter().filter_map(drifts));
        match &compilation.reply {
            Ok(()) => {}
            Err(Failure::Rejected(message)) if is_slice && message.contains(STOP) => {}
            Err(failure) => {
                // What fails at the end of a file is an open obligation.
                let is_program = |item: &&ItemRef| round.unit(item.file()).item(item.item()).command.program;
                let programs: Vec<ItemRef> = items.iter().filter(is_program).copied().collect();
                let at_end = || owner_of_obligation(round, &programs, failure).map(|item| (item, WHOLE));
                let culprit =
                    script.culprit(&compilation).and_then(|(index, number)| Some((*items.get(index)?, number)));
                let (item, number) = culprit.or_else(at_end).unwrap_or((definition, WHOLE));
                return Ok(Ending::Failed(item, number, failure.clone()));
            }
        }
    }
    Ok(Ending::Passed(drifted))
}

fn has_drifted(unit: &Unit, item: usize, suggested: Option<String>) -> bool {
    let known = unit.facts(item).filter(|_| unit.item(item).hides_proof()).and_then(|facts| facts.using.as_ref());
    let drift = suggested.zip(known).filter(|(suggested, known)| suggested != *known);
    drift
        .inspect(|(now, before)| tracing::info!("{} uses `{now}` instead of `{before}`", unit.document.name(item)))
        .is_some()
}
