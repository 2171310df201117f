//! Checks a mutant in a REPL that already stands before its definition, or close to it.

use super::attempt::{Attempt, WHOLE, at_end, has_drifted};
use super::joined::{self, Part};
use super::round::Round;
use super::script::steps;
use super::worker::{Worker, cpu_of};
use crate::digest::Digest;
use crate::error::Result;
use crate::graph::{ItemRef, Slice, Treatment};
use crate::mutate::Edit;
use crate::prover::{Failure, Repl, suggested_using};
use crate::syntax::Kind;

pub(super) fn in_file(
    worker: &mut Worker,
    definition: ItemRef,
    treatments: &[Treatment],
    until: usize,
    edit: Option<&Edit>,
) -> Result<Attempt> {
    let (round, file) = (worker.round, definition.file());
    let unit = round.unit(file);
    let repl = match worker.park(file, definition.item())? {
        Ok(seat) => &mut seat.parked.repl,
        Err(failure) => return Ok(Attempt::Failed(definition, 0, failure)),
    };
    let part = |(item, &treatment): (usize, &Treatment)| {
        let here = ItemRef::new(file, item);
        Part { item: Some(here), steps: steps(unit, item, treatment, edit.filter(|_| here == definition)) }
    };
    let parts: Vec<Part> = treatments.iter().enumerate().skip(definition.item()).map(part).collect();
    let outcome = read(round, definition, repl, &parts, until)?;
    // Unlike `coqc`, the REPL lets obligations stay open.
    let items = items(&parts);
    let has_program = items.iter().any(|item| unit.item(item.item()).command.program);
    let comes_later = unit.document.items[treatments.len()..].iter().any(|it| it.command.kind == Kind::Obligation);
    if matches!(outcome, Attempt::Failed(..)) || !has_program || comes_later || until != WHOLE {
        return Ok(outcome);
    }
    Ok(match repl.open_obligations(round.job.cancel)? {
        Ok(None) => outcome,
        Ok(Some(open)) => at_end(round, definition, &items, Failure::Rejected(open)),
        Err(failure) => at_end(round, definition, &items, failure),
    })
}

/// What comes before the definition is read only where it differs from the last joined slice.
pub(super) fn joined(
    worker: &mut Worker,
    definition: ItemRef,
    slice: &Slice,
    until: usize,
    edit: Option<&Edit>,
) -> Result<Attempt> {
    let round = worker.round;
    let parts = joined::parts(round, slice, edit.map(|edit| (definition, edit)));
    let before = parts.iter().rposition(|part| part.item == Some(definition)).unwrap_or(0);
    let route: Vec<Digest> = parts[..before].iter().map(|part| Digest::of(&part.steps)).collect();
    let rewound = worker.joined_repl(definition.file())?.and_then(|parked| Ok((parked.rewind(&route)?, parked)));
    let (passed, parked) = match rewound {
        Ok(rewound) => rewound,
        Err(failure) => return Ok(Attempt::Failed(definition, 0, failure)),
    };
    for index in passed..before {
        match read(round, definition, &mut parked.repl, &parts[index..=index], WHOLE)? {
            Attempt::Passed(_) => parked.passed(route[index]),
            failed => return Ok(failed),
        }
    }
    read(round, definition, &mut parked.repl, &parts[before..], until)
}

/// The last item is read up to sentence `until`.
fn read(round: &Round, definition: ItemRef, repl: &mut Repl, parts: &[Part], until: usize) -> Result<Attempt> {
    let (job, mut drifted) = (round.job, Vec::new());
    let last = parts.iter().rposition(|part| part.item.is_some());
    for (index, Part { item, steps }) in parts.iter().enumerate() {
        let (unit, number) = round.units(item.unwrap_or(definition));
        for (sentence, step) in steps.iter().enumerate() {
            match (repl.send(step, job.time_limit(cpu_of(unit, number)), job.cancel)?, *item) {
                (Ok(printed), _) => {
                    drifted.extend(item.filter(|_| has_drifted(unit, number, suggested_using(&printed))))
                }
                (Err(failure), Some(item)) => return Ok(Attempt::Failed(item, sentence, failure)),
                (Err(failure), None) => return Ok(at_end(round, definition, &items(&parts[..index]), failure)),
            }
            if Some(index) == last && sentence == until {
                return Ok(Attempt::Passed(drifted));
            }
        }
    }
    Ok(Attempt::Passed(drifted))
}

fn items(parts: &[Part]) -> Vec<ItemRef> {
    parts.iter().filter(|part| !part.steps.is_empty()).filter_map(|part| part.item).collect()
}
