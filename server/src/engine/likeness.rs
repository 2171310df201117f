//! The scopes, notations and instances at an overlay can give a text another meaning than it has in its
//! own place. So Coq prints both terms, and they have to be alike.

use std::time::Duration;

use super::attempt::Check;
use super::part::Part;
use super::round::Round;
use super::script::{Step, steps};
use super::slicer::cost_of;
use super::term::{Term, is_in};
use super::worker::Worker;
use super::{overlaid, replay};
use crate::error::Result;
use crate::graph::{ItemRef, Overlay, Treatment};
use crate::mutate::Edit;
use crate::prover::Repl;
use crate::syntax::{Kind, label};

const PRINTING: [&str; 2] = ["Set Printing All.", "Set Printing Depth 1000000."];

/// Whether the names that the copies take over mean the originals, and the unmutated copies are those again.
pub(super) fn copies_are_faithful(worker: &mut Worker, check: &Check, overlay: &Overlay) -> Result<bool> {
    let (round, unmutated) = (worker.round, &Check { edit: None, ..*check });
    let Some(repl) = replay::before_overlay(worker, unmutated, overlay)? else { return Ok(false) };
    if !names_mean_originals(round, overlay, repl)? {
        return Ok(false);
    }
    let lasting = lasting(round, &overlay.changed);
    let originals = printed(round, repl, &lasting)?;
    let has_copies = originals.is_some() && read(round, repl, &overlaid::copies(round, unmutated, overlay))?;
    Ok(has_copies && names_mean_copies(round, overlay, repl)? && printed(round, repl, &lasting)? == originals)
}

/// The mutant's term, to be given to [`is_the_same_in_place`]. Nothing if Coq infers other terms for its users' copies.
pub(super) fn in_overlay(worker: &mut Worker, check: &Check, overlay: &Overlay) -> Result<Option<Term>> {
    let (round, parts) = (worker.round, overlaid::copies(worker.round, check, overlay));
    let end = parts.iter().position(|part| part.item == Some(check.definition)).map_or(0, |index| index + 1);
    let Some(repl) = replay::before_overlay(worker, check, overlay)? else { return Ok(None) };
    let users = lasting(round, &overlay.changed[1..]);
    let originals = printed(round, repl, &users)?;
    let term = term_after(round, repl, &parts[..end], check.definition, overlay.at)?;
    let are_alike = read(round, repl, &parts[end..])? && printed(round, repl, &users)? == originals;
    Ok(term.filter(|_| are_alike && originals.is_some()))
}

/// False for an invalid mutant.
pub(super) fn is_the_same_in_place(worker: &mut Worker, definition: ItemRef, edit: &Edit, term: &Term) -> Result<bool> {
    let (round, (unit, item)) = (worker.round, worker.round.units(definition));
    let Ok(seat) = worker.park(unit.file, item)? else { return Ok(false) };
    let mutant = Part::new(definition, steps(unit, item, Treatment::Run, Some(edit)));
    Ok(term_after(round, &mut seat.parked.repl, &[mutant], definition, term.at)?.as_ref() == Some(term))
}

fn term_after(
    round: &Round,
    repl: &mut Repl,
    parts: &[Part],
    definition: ItemRef,
    at: ItemRef,
) -> Result<Option<Term>> {
    let text = if read(round, repl, parts)? { printed(round, repl, &[definition])? } else { None };
    text.map(|text| Term::read(round, repl, &text, definition, at)).transpose()
}

/// Otherwise a copy would bring a name into scope, or hide an installed namesake.
fn names_mean_originals(round: &Round, overlay: &Overlay, repl: &mut Repl) -> Result<bool> {
    let seen = round.job.workspace.order.with_ancestors([overlay.at.file()]);
    for spelling in &overlay.spellings {
        let (written, plain) =
            (repl.locate(spelling, round.job.cancel)?, repl.locate(label(spelling), round.job.cancel)?);
        if written != plain || !plain.full_name().is_some_and(|full| is_in(round, &seen, full)) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The host's options can keep Coq from deriving an induction principle.
fn names_mean_copies(round: &Round, overlay: &Overlay, repl: &mut Repl) -> Result<bool> {
    for spelling in &overlay.spellings {
        if !repl.locate(label(spelling), round.job.cancel)?.full_name().is_some_and(overlaid::is_copy) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A `Let` is gone after its section, and shows in its users.
fn lasting(round: &Round, items: &[ItemRef]) -> Vec<ItemRef> {
    items.iter().copied().filter(|item| round.unit(item.file()).item(item.item()).command.kind != Kind::Let).collect()
}

fn read(round: &Round, repl: &mut Repl, parts: &[Part]) -> Result<bool> {
    let cpu: Duration = parts.iter().filter_map(|part| Some(cost_of(round, part.item?, Treatment::Run))).sum();
    let all: Vec<Step> = parts.iter().flat_map(|part| part.steps.clone()).collect();
    Ok(repl.send_all(&all, round.job.time_limit(cpu), round.job.cancel)?.is_ok())
}

/// What later items can see of the constants that `items` declare.
fn printed(round: &Round, repl: &mut Repl, items: &[ItemRef]) -> Result<Option<String>> {
    let queries = items.iter().flat_map(|&item| {
        let (unit, index) = round.units(item);
        let it = unit.item(index);
        let names = match it.command.kind {
            Kind::Definition | Kind::Lemma => &it.command.names[..],
            // A type is printed with its constructors.
            Kind::Type | Kind::Let => it.command.names.get(..1).unwrap_or_default(),
            _ => &[],
        };
        let verbs: &[&str] = if it.hides_proof() { &["Check @", "Print Implicit "] } else { &["Print Term "] };
        names.iter().flat_map(move |name| verbs.iter().map(move |verb| format!("{verb}{}.", name.text)))
    });
    let mut all = String::new();
    for sentence in PRINTING.map(str::to_owned).into_iter().chain(queries) {
        match repl.send(sentence.as_bytes(), round.job.time_limit(Duration::ZERO), round.job.cancel)? {
            Ok(answer) => all += &answer,
            Err(_) => return Ok(None),
        }
    }
    Ok(Some(all))
}
