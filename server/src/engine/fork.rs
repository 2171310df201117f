//! Much can lie between a definition and the first item that uses it. Several mutants then go
//! through that stretch together with the original, each as a twin under marked names, and Coq reads
//! it once. From the fork on, the slice is read for one twin at a time.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::Duration;

use super::part::Part;
use super::renaming::{Renaming, Twinned, decoy};
use super::round::Round;
use super::script::steps;
use super::slicer::cost_within;
use crate::graph::{ItemRef, Slice, Treatment};
use crate::mutate::Edit;
use crate::syntax::{Command, Kind};

/// The least that the shared stretch has to take.
const WORTH_FORKING: Duration = Duration::from_millis(30);
const MOST_TWINS: usize = 32;

pub(super) struct Fork {
    /// The first item that is read for one twin only.
    pub at: ItemRef,
    /// Twin 0 is the original, and these follow.
    pub edits: Vec<Edit>,
    /// Tells its way up to the fork from any other that a REPL has taken.
    pub id: u64,
    /// The definition, and the items before the fork that name a twin. Each twin has its own copy.
    copied: Vec<ItemRef>,
    /// The twins that failed before the fork.
    failed: RefCell<BTreeSet<usize>>,
}

impl Fork {
    /// A fork for the first of `edits`, if one pays. `run` are the slice's targets, in order.
    pub fn plan(round: &Round, definition: ItemRef, slice: &Slice, run: &[ItemRef], edits: &[&Edit]) -> Option<Self> {
        let first_target = *run.iter().find(|&&target| target > definition)?;
        if !slice.is_replayed(definition) || cost_within(round, slice, definition..first_target) < WORTH_FORKING {
            return None;
        }
        let (mut names, mut at, mut copied) = (Twinned::default(), None, Vec::new());
        for (item, treatment) in slice.items().filter(|&(item, _)| item >= definition) {
            let (unit, index) = round.units(item);
            let (command, statement) = (&unit.item(index).command, &unit.document.statement(index).text);
            let steps = steps(unit, index, treatment, None);
            if command.kind == Kind::Load || steps.iter().any(|step| names.are_unsafe_in(step)) {
                return None;
            }
            let names_a_twin = || item == definition || steps.iter().any(|step| names.occur_in(step));
            if at.is_some() || (item < first_target && !names_a_twin()) {
                continue;
            }
            if item < first_target && (unit.is_reached_by_name(index) || names.are_registered_by(command, statement)) {
                names.add(command, statement);
                copied.push(item);
            } else {
                at = Some(item);
            }
        }
        let at = at.filter(|&at| at > definition)?;
        let of_copies: Duration = copied.iter().map(|&item| cost_within(round, slice, item..=item)).sum();
        let shared = cost_within(round, slice, definition..at).saturating_sub(of_copies);
        // A twin that passes has cost this for nothing.
        let of_a_twin = of_copies + cost_within(round, slice, at..);
        let statement = &round.unit(definition.file()).document.statement(definition.item()).text;
        let keeps_names = |edit: &Edit| declared(&edit.apply(statement)) == declared(statement);
        if shared < WORTH_FORKING.max(of_a_twin) || !keeps_names(edits.first()?) {
            return None;
        }
        let edits = edits.iter().copied().filter(|edit| keeps_names(edit)).take(MOST_TWINS).cloned().collect();
        Some(Self { at, edits, id: fastrand::u64(..), copied, failed: RefCell::default() })
    }

    /// Takes the unmutated `parts` from the definition on. Returns those that all twins share, and the rest.
    pub fn split<'a>(&self, round: &'a Round, parts: Vec<Part<'a>>, twin: usize) -> (Vec<Part<'a>>, Vec<Part<'a>>) {
        let (mut names, mut shared, mut own) = (Twinned::default(), Vec::new(), Vec::new());
        for (position, part) in parts.into_iter().enumerate() {
            let renaming = |twin, declares| Some(Renaming { names: names.clone(), twin, declares });
            let is_shared = own.is_empty() && part.item.is_none_or(|item| item < self.at);
            // The start of a joined file is laid to its first item too.
            let is_copied = |item: &ItemRef| {
                self.copied.contains(item) && (position == 0 || part.steps.iter().any(|step| names.occur_in(step)))
            };
            match part.item.filter(is_copied) {
                _ if !is_shared => own.push(Part { renaming: renaming(twin, false), ..part }),
                Some(item) => {
                    let (unit, index) = round.units(item);
                    for (twin, edit) in [None].into_iter().chain(self.edits.iter().map(Some)).enumerate() {
                        let steps =
                            if position == 0 { steps(unit, index, Treatment::Run, edit) } else { part.steps.clone() };
                        shared.push(Part { renaming: renaming(twin, true), ..Part::new(item, steps) });
                    }
                    let command = &unit.item(index).command;
                    shared.push(Part::new(item, command.names.iter().map(|name| decoy(&name.text).into()).collect()));
                    names.add(command, &unit.document.statement(index).text);
                }
                None => shared.push(part),
            }
        }
        (shared, own)
    }

    pub fn twin(&self, edit: Option<&Edit>) -> usize {
        self.edits.iter().position(|other| Some(other) == edit).map_or(0, |index| index + 1)
    }

    /// Takes a twin out of the rest of the stretch.
    pub fn fail(&self, twin: usize) {
        self.failed.borrow_mut().insert(twin);
    }

    pub fn has_failed(&self, twin: usize) -> bool {
        self.failed.borrow().contains(&twin)
    }
}

fn declared(sentence: &[u8]) -> BTreeSet<String> {
    Command::read(sentence).names.into_iter().map(|name| name.text).collect()
}
