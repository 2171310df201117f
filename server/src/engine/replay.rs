//! Checks a mutant in a REPL that already stands before its definition, or close to it.

use super::attempt::{Attempt, Check, WHOLE, at_end, has_drifted};
use super::part::Part;
use super::round::Round;
use super::worker::Worker;
use super::{joined, overlaid};
use crate::digest::Digest;
use crate::error::Result;
use crate::graph::{ItemRef, Overlay};
use crate::pool::Parked;
use crate::prover::{Failure, Repl, Reply, suggested_using};
use crate::syntax::Kind;

/// The parts of one check.
struct Reading<'a> {
    round: &'a Round<'a>,
    check: &'a Check<'a>,
    /// Those that the next check may have too, each with its hash. A REPL keeps them.
    shared: Vec<Part<'a>>,
    stretch: &'a [Part<'a>],
    route: Vec<Digest>,
    own: Vec<Part<'a>>,
}

pub(super) fn in_file(worker: &mut Worker, check: &Check) -> Result<Attempt> {
    let (round, definition, file) = (worker.round, check.definition, check.definition.file());
    let (unit, treatments) = (round.unit(file), &check.slice.files[&file]);
    let parts = Part::all_in(round, check, file, ..);
    let items = items(&parts);
    let reading = Reading::new(round, check, Vec::new(), parts);
    let (parked, passed) = match reading.position(worker)? {
        Ok(position) => position,
        Err(failure) => return Ok(Attempt::Failed(definition, 0, failure)),
    };
    let outcome = reading.go_on(parked, passed)?;
    // Unlike `coqc`, the REPL lets obligations stay open.
    let has_program = items.iter().any(|item| unit.item(item.item()).command.program);
    let comes_later = unit.document.items[treatments.len()..].iter().any(|it| it.command.kind == Kind::Obligation);
    if matches!(outcome, Attempt::Failed(..)) || !has_program || comes_later || check.until != WHOLE {
        return Ok(outcome);
    }
    Ok(match parked.repl.open_obligations(round.job.cancel)? {
        Ok(None) => outcome,
        Ok(Some(open)) => at_end(round, definition, &items, Failure::Rejected(open)),
        Err(failure) => at_end(round, definition, &items, failure),
    })
}

/// What comes before the definition is read only where it differs from the last joined slice.
pub(super) fn joined(worker: &mut Worker, check: &Check) -> Result<Attempt> {
    let (round, definition) = (worker.round, check.definition);
    let mut before = joined::parts(round, check.slice, check.edit_in_place().map(|edit| (definition, edit)));
    let rest = before.split_off(before.iter().rposition(|part| part.item == Some(definition)).unwrap_or(0));
    let reading = Reading::new(round, check, before, rest);
    match reading.position(worker)? {
        Ok((parked, passed)) => reading.go_on(parked, passed),
        Err(failure) => Ok(Attempt::Failed(definition, 0, failure)),
    }
}

pub(super) fn overlaid(worker: &mut Worker, check: &Check, overlay: &Overlay) -> Result<Attempt> {
    let (round, definition) = (worker.round, check.definition);
    let own = overlaid::copies(round, check, overlay).into_iter().chain(overlaid::rest(round, check, overlay));
    let reading = Reading::new(round, check, Vec::new(), own.collect());
    match before_overlay(worker, check, overlay)? {
        Some(repl) => reading.read(repl, &reading.own, check.until),
        None => Ok(Attempt::Failed(definition, 0, Failure::Rejected("it fails before the overlay".to_owned()))),
    }
}

/// A REPL that stands where the copies go. It reads only what differs from the way that it last took.
pub(super) fn before_overlay<'w>(
    worker: &'w mut Worker,
    check: &Check,
    overlay: &Overlay,
) -> Result<Option<&'w mut Repl>> {
    let reading = Reading::new(worker.round, check, overlaid::way(worker.round, check, overlay), Vec::new());
    let Ok((parked, passed)) = reading.position(worker)? else { return Ok(None) };
    Ok(matches!(reading.read_shared(parked, passed)?, Attempt::Passed(_)).then_some(&mut parked.repl))
}

impl<'a> Reading<'a> {
    /// `rest` starts with the definition.
    fn new(round: &'a Round<'a>, check: &'a Check<'a>, shared: Vec<Part<'a>>, rest: Vec<Part<'a>>) -> Self {
        let mut route: Vec<Digest> = shared.iter().map(|part| Digest::of(&part.steps)).collect();
        let Some(fork) = check.fork else { return Self { round, check, shared, stretch: &[], route, own: rest } };
        let (stretch, own) = fork.split(round, rest, fork.twin(check.edit));
        route.extend(&stretch.route);
        Self { round, check, shared, stretch: &stretch.parts, route, own }
    }

    /// The REPL for it, and how many of the shared parts that has passed.
    fn position<'w>(&self, worker: &'w mut Worker) -> Result<Reply<(&'w mut Parked, usize)>> {
        let Check { definition, slice, overlay, .. } = *self.check;
        if slice.starts_at(definition) {
            return Ok(worker.park_beyond(definition.file(), definition.item(), &self.route)?.map(|seat| {
                let passed = seat.parked.items_passed() - definition.item();
                (&mut seat.parked, passed)
            }));
        }
        let parked = match overlay {
            Some(overlay) => worker.host_repl(overlay.at.file())?,
            None => worker.joined_repl(definition.file())?,
        };
        Ok(parked.and_then(|parked| parked.rewind(&self.route).map(|passed| (parked, passed))))
    }

    /// For a REPL that stands after the first `passed` shared parts.
    fn go_on(&self, parked: &mut Parked, passed: usize) -> Result<Attempt> {
        let Check { definition, edit, fork, until, .. } = *self.check;
        match self.read_shared(parked, passed)? {
            Attempt::Passed(_) if fork.is_some_and(|fork| fork.has_failed(fork.twin(edit))) => {
                Ok(Attempt::Failed(definition, 0, Failure::Rejected("it fails before the fork".to_owned())))
            }
            Attempt::Passed(_) => self.read(&mut parked.repl, &self.own, until),
            failed => Ok(failed),
        }
    }

    fn read_shared(&self, parked: &mut Parked, passed: usize) -> Result<Attempt> {
        let fork = self.check.fork;
        let has_failed = |twin: Option<usize>| fork.zip(twin).is_some_and(|(fork, twin)| fork.has_failed(twin));
        for (part, &leg) in self.shared.iter().chain(self.stretch).zip(&self.route).skip(passed) {
            let before = parked.repl.state();
            let parts = if has_failed(part.twin()) { &[] } else { std::slice::from_ref(part) };
            match (self.read(&mut parked.repl, parts, WHOLE)?, fork.zip(part.twin())) {
                (Attempt::Passed(_), _) => {}
                (_, Some((fork, twin @ 1..))) if parked.repl.back_to(before).is_ok() => fork.fail(twin),
                (failed, _) => return Ok(failed),
            }
            parked.passed(&[leg]);
        }
        Ok(Attempt::Passed(Vec::new()))
    }

    /// The last item is read up to sentence `until`.
    fn read(&self, repl: &mut Repl, parts: &[Part], until: usize) -> Result<Attempt> {
        let (round, job, definition, mut drifted) = (self.round, self.round.job, self.check.definition, Vec::new());
        let last = parts.iter().rposition(|part| part.item.is_some());
        for (index, Part { item, steps, renaming }) in parts.iter().enumerate() {
            let (unit, number) = round.units(item.unwrap_or(definition));
            let renamed = renaming.as_ref().map(|renaming| renaming.apply(steps, repl, job.cancel)).transpose()?;
            let renamed = match renamed.transpose() {
                Ok(renamed) => renamed,
                Err(failure) => return Ok(Attempt::Failed(item.unwrap_or(definition), 0, failure)),
            };
            for (sentence, step) in renamed.as_ref().unwrap_or(steps).iter().enumerate() {
                match (repl.send(step, job.time_limit(unit.cpu(number)), job.cancel)?, *item) {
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
}

fn items(parts: &[Part]) -> Vec<ItemRef> {
    parts.iter().filter(|part| !part.steps.is_empty()).filter_map(|part| part.item).collect()
}
