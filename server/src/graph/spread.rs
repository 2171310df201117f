//! How a mutant reaches later items without an edge.

use std::collections::BTreeMap;
use std::sync::Arc;

use bstr::ByteSlice;

use super::cue::Cue;
use super::discarded::{can_infer, is_inferable};
use super::erasure::Erasure;
use super::impact::Arrival;
use super::unit::elaborates;
use super::{Health, ItemRef, Unit};
use crate::syntax::{Kind, ProofEnd, words};

#[derive(Debug, Default)]
pub(super) struct Spread {
    /// An instance, a coercion or a canonical structure has changed.
    implicit: bool,
    /// Their cues, for the terms that are thrown away.
    inferable: BTreeMap<ItemRef, Arc<[Cue]>>,
    /// The same for changed classes, whose fields give instances only once the class has one.
    idle_classes: BTreeMap<ItemRef, Arc<[Cue]>>,
    /// Something that only tactics use has changed.
    hints: bool,
    pub everything: bool,
    /// Up to this item, a changed hypothesis is in the context of every proof.
    pub hypothesis_end: usize,
    /// Up to this item, any term can hold the mutated `Let`, which leaves no name behind.
    pub let_end: usize,
}

impl Spread {
    /// From a file that this one requires.
    pub fn inherit(&mut self, required: &Self) {
        self.implicit |= required.implicit;
        self.inferable.extend(required.inferable.clone());
        self.idle_classes.extend(required.idle_classes.clone());
        self.hints |= required.hints;
        self.everything |= required.everything;
    }

    /// Whether a changed instance, coercion or hint can act on the item without its terms showing that.
    pub fn can_hide_in(&self, unit: &Unit, index: usize) -> bool {
        let (item, node) = (unit.item(index), &unit.nodes[index]);
        let runs_no_tactic = || {
            let has_script = item.proof.is_some() || item.command.program;
            let is_known = unit.has_terms(index) || item.command.kind == Kind::Let || item.command.declares_literals();
            !has_script && is_known && !unit.document.statement(index).text.contains_str("ltac")
        };
        let is_stale = elaborates(item) && !node.is_current;
        let is_hidden = is_stale || has_unknown_terms(unit, index) || node.erasure != Erasure::None;
        (is_hidden && (self.implicit || (self.hints && (is_stale || !runs_no_tactic()))))
            || (node.near.is_some() && self.inferable.values().any(|cues| can_infer(unit, index, cues)))
    }

    pub fn add_unnamed(&mut self, unit: &Unit, index: usize, cues: Arc<[Cue]>) {
        if is_for_tactics(unit, index) {
            self.hints = true;
        } else if unit.item(index).command.keyword == "Class" {
            self.idle_classes.insert(ItemRef::new(unit.file, index), cues);
        } else {
            self.implicit = true;
            if is_inferable(unit, index) {
                self.inferable.insert(ItemRef::new(unit.file, index), cues);
            }
        }
    }

    pub fn absorb(&mut self, unit: &Unit, index: usize, arrival: &Arrival) {
        let (item, mark) = (unit.item(index), arrival.mark);
        let command = &item.command;
        let has_commands = item.proof.is_some_and(|proof| proof.has_commands);
        self.implicit |= arrival.is_reached && has_commands;
        if mark.is_changed && !self.idle_classes.is_empty() && can_give_an_instance(unit, index) {
            self.implicit = true;
            self.inferable.append(&mut self.idle_classes);
        }

        let feeds_search =
            (command.implicit && mark.is_unguarded) || (command.kind == Kind::Hint && arrival.names_unguarded);
        let is_foreign = command.redefines || matches!(command.kind, Kind::Other | Kind::ProofMark);
        // A proof without an end that still builds holds nested proofs, and goes on in later items.
        let goes_on = item.proof_end() == Some(ProofEnd::Missing) && unit.health(index) == Health::Sound;
        self.everything |= feeds_search
            || command.kind == Kind::Load
            || (is_foreign && mark.distance.is_some())
            || (goes_on && arrival.is_reached);

        let section_end = item.section.and_then(|section| unit.item(section).partner).unwrap_or(0);
        match (command.kind, mark.distance) {
            (Kind::Variable, distance) if distance.is_some() || self.can_hide_in(unit, index) => {
                self.hypothesis_end = self.hypothesis_end.max(section_end);
            }
            (Kind::Let, Some(0)) => self.let_end = section_end,
            _ => {}
        }
    }
}

fn can_give_an_instance(unit: &Unit, item: usize) -> bool {
    let (command, text) = (&unit.item(item).command, &unit.document.statement(item).text);
    match command.kind {
        Kind::Hint => words(&text[command.keyword_end..]).next().is_none_or(|verb| !verb.is("Mode")),
        Kind::Variable | Kind::Let | Kind::Axiom | Kind::Other => true,
        _ => command.implicit && command.keyword != "Class",
    }
}

fn is_for_tactics(unit: &Unit, item: usize) -> bool {
    let text = &unit.document.statement(item).text;
    let is_hint = unit.item(item).command.kind == Kind::Hint && !text.contains_str("typeclass_instances");
    is_hint || text.starts_with(b"Add Ring") || text.starts_with(b"Add Field")
}

pub(super) fn has_unknown_terms(unit: &Unit, item: usize) -> bool {
    elaborates(unit.item(item)) && !unit.has_terms(item) && !unit.nodes[item].is_inlined
}
