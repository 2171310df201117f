//! Checks a mutant with `coqc`, which has to compile every file on the way, since Coq checks the
//! digests of libraries.

use std::time::Duration;

use super::attempt::{Attempt, at_end, has_drifted};
use super::round::Round;
use super::script::{Script, steps};
use super::{Audience, Mode};
use crate::error::Result;
use crate::graph::{ItemRef, Slice, Treatment};
use crate::mutate::Edit;
use crate::prover::{Failure, Timed};

/// What `coqc` may spend before its first sentence and after its last.
const START_UP: Duration = Duration::from_secs(1);
/// Ends a compilation whose library nobody needs.
const STOP: &str = "mutants_stop_here";

pub(super) fn slice(round: &Round, definition: ItemRef, slice: &Slice, edit: Option<&Edit>) -> Result<Attempt> {
    let script = |(&file, treatments): (&usize, &Vec<Treatment>)| {
        let (unit, mut script) = (round.unit(file), Script::default());
        for (item, &treatment) in treatments.iter().enumerate() {
            script.add(item, steps(unit, item, treatment, edit.filter(|_| ItemRef::new(file, item) == definition)));
        }
        if treatments.len() < unit.nodes.len() {
            script.text.extend(format!("Print {STOP}.\n").bytes());
        } else {
            script.close_blocks(&unit.document);
        }
        (file, script)
    };
    compile(round, definition, &Vec::from_iter(slice.files.iter().map(script)), true)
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

/// The text as the user wrote it. The unmutated build is its control.
pub(super) fn rebuild(round: &Round, definition: ItemRef, edit: &Edit) -> Result<Attempt> {
    let script = |file: usize| {
        let unit = round.unit(file);
        let mutant = (file == definition.file()).then_some((definition.item(), edit));
        let tidy = round.job.engine.audience == Audience::Editor;
        (file, Script::verbatim(&unit.document, &|item| unit.health(item), mutant, tidy))
    };
    compile(round, definition, &Vec::from_iter(rebuilt_files(round, definition.file()).into_iter().map(script)), false)
}

fn compile(round: &Round, definition: ItemRef, scripts: &[(usize, Script)], is_slice: bool) -> Result<Attempt> {
    let job = round.job;
    let files: Vec<usize> = scripts.iter().map(|(file, _)| *file).collect();
    let folder = job.folder_with(job.workspace.order.imports_of(&files))?;
    let mut drifted = Vec::new();
    for &(file, ref script) in scripts {
        let (source, unit) = (&job.workspace.files[file], round.unit(file));
        folder.write(&source.path, &script.text)?;
        let cpu: Duration = script.items().map(|item| unit.cpu(item)).sum();
        let limit = Some(job.time_limit(cpu + START_UP));
        let compilation = job.prover.compile(&folder.root, &source.path, &source.flags, limit, job.cancel)?;
        let drifts = |step: &Timed| {
            let (item, _) = script.sentence_at(step.span.start).filter(|_| is_slice)?;
            has_drifted(unit, item, step.using.clone()).then_some(ItemRef::new(file, item))
        };
        drifted.extend(compilation.steps.iter().filter_map(drifts));
        match (compilation.reply.clone(), script.culprit(&compilation)) {
            (Ok(()), _) => {}
            (Err(Failure::Rejected(message)), _) if is_slice && message.contains(STOP) => {}
            (Err(failure), Some((item, number))) => {
                return Ok(Attempt::Failed(ItemRef::new(file, item), number, failure));
            }
            (Err(failure), None) => {
                let items: Vec<ItemRef> = script.items().map(|item| ItemRef::new(file, item)).collect();
                return Ok(at_end(round, definition, &items, failure));
            }
        }
    }
    Ok(Attempt::Passed(drifted))
}
