//! Which items can behave differently once a definition is mutated.

use std::collections::BTreeMap;
use std::sync::Arc;

use bstr::ByteSlice;

use super::cue::Cue;
use super::erasure::Erasure;
use super::spread::{Spread, has_unknown_terms};
use super::unit::{Edge, elaborates};
use super::{Health, ItemRef, Unit};
use crate::syntax::{Kind, words};

#[derive(Debug)]
pub struct Impact {
    /// What has to pass before a mutant is live, in order. The definition itself comes first.
    pub targets: Vec<Target>,
    /// The proved lemmas that really depend on the definition.
    pub lemmas: Vec<ItemRef>,
    /// The lemmas that would, were they not broken or admitted.
    pub unproved: Vec<ItemRef>,
    definition: ItemRef,
    is_value: bool,
    /// A mutant can take away one of its names.
    has_constructors: bool,
    files: BTreeMap<usize, FileMarks>,
}

#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub item: ItemRef,
    /// How many definitions lie between it and the mutated one, if it really depends on that.
    pub distance: Option<u16>,
}

#[derive(Debug)]
struct FileMarks {
    items: Vec<Mark>,
    spread: Spread,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mark {
    /// Its meaning may change.
    pub is_changed: bool,
    /// Its meaning does depend on the definition, through this many steps.
    pub distance: Option<u16>,
    /// A search can newly succeed with it on a goal that has not changed.
    pub is_unguarded: bool,
    has_changed_premise: bool,
    is_type: bool,
}

/// How the change arrives at one item.
#[derive(Default)]
pub(super) struct Arrival {
    pub mark: Mark,
    pub is_reached: bool,
    /// Through its proof too, unlike that of its mark.
    distance: Option<u16>,
    pub names_unguarded: bool,
}

impl Impact {
    /// The impact inside the definition's own file.
    pub fn new(unit: &Unit, definition: usize) -> Self {
        let definition = ItemRef::new(unit.file, definition);
        let mut impact = Self {
            targets: Vec::new(),
            lemmas: Vec::new(),
            unproved: Vec::new(),
            definition,
            is_value: is_value(unit, definition.item()),
            has_constructors: matches!(
                &*unit.item(definition.item()).command.keyword,
                "Inductive" | "CoInductive" | "Variant"
            ),
            files: BTreeMap::new(),
        };
        impact.extend(unit, &[]);
        impact
    }

    /// Adds a later file. The files that it `requires` have been added, if they can be affected.
    pub fn extend(&mut self, unit: &Unit, requires: &[usize]) {
        let mut own = FileMarks { items: vec![Mark::default(); unit.nodes.len()], spread: Spread::default() };
        let required = requires.iter().filter_map(|file| self.files.get(file));
        required.for_each(|required| own.spread.inherit(&required.spread));
        let first = if unit.file == self.definition.file() { self.definition.item() } else { 0 };
        for index in first..unit.nodes.len() {
            let mut arrival = self.by_edges(unit, index, &own);
            if own.spread.can_hide_in(unit, index) {
                arrival.add_inferred(unit, index);
            }
            arrival.add_unnamed(unit, index, &own.spread);
            if unit.health(index) != Health::Rejected {
                own.items[index] = Mark { is_type: unit.item(index).command.kind == Kind::Type, ..arrival.mark };
                own.spread.absorb(unit, index, &arrival);
                if arrival.mark.is_changed && self.acts_unnamed(unit, index, &own) {
                    let cues = self.loosened_cues(unit, index, &own);
                    own.spread.add_unnamed(unit, index, cues);
                }
            }
            if arrival.is_reached {
                self.record(unit, Target { item: ItemRef::new(unit.file, index), distance: arrival.distance });
            }
        }
        self.files.insert(unit.file, own);
    }

    pub fn definition(&self) -> ItemRef {
        self.definition
    }

    /// Whether a mutant can change what the item means.
    pub fn changes(&self, item: ItemRef) -> bool {
        self.files.get(&item.file()).is_some_and(|marks| marks.items[item.item()].is_changed)
    }

    /// Whether a changed item can act on one that has no edge to anything changed. It cannot if it
    /// is only ever about a changed type or class, or about the arity of a changed constant.
    fn acts_unnamed(&self, unit: &Unit, index: usize, own: &FileMarks) -> bool {
        let is_changed_type =
            |item: &ItemRef| self.mark(*item, unit, own).is_some_and(|mark| mark.is_changed && mark.is_type);
        let is_hidden = |cue: &Cue| !cue.groups().any(|group| group.iter().all(is_changed_type));
        unit.item(index).command.implicit && !unit.tells_arity(index) && unit.nodes[index].cues.iter().any(is_hidden)
    }

    /// Its cues without the changed constants, which Coq can unfold to fit a goal that does not have them.
    fn loosened_cues(&self, unit: &Unit, index: usize, own: &FileMarks) -> Arc<[Cue]> {
        let can_unfold =
            |item: &ItemRef| self.mark(*item, unit, own).is_some_and(|mark| mark.is_changed && !mark.is_type);
        let loosen = |cue: &Cue| {
            let mut cue = cue.clone();
            cue.in_goals.retain(|group| !group.iter().any(can_unfold));
            cue
        };
        unit.nodes[index].cues.iter().map(loosen).collect()
    }

    /// `own` has the marks of `unit`, which is being added.
    fn mark(&self, item: ItemRef, unit: &Unit, own: &FileMarks) -> Option<Mark> {
        let marks = if item.file() == unit.file { own } else { self.files.get(&item.file())? };
        Some(marks.items[item.item()])
    }

    fn by_edges(&self, unit: &Unit, index: usize, own: &FileMarks) -> Arrival {
        let (item, node) = (unit.item(index), &unit.nodes[index]);
        if ItemRef::new(unit.file, index) == self.definition {
            let mark = Mark { is_changed: true, distance: Some(0), ..Mark::default() };
            return Arrival { mark, is_reached: true, distance: Some(0), names_unguarded: false };
        }
        let mut arrival = Arrival::default();
        let (mut in_premise, mut in_conclusion) = (false, false);
        let recent = node.edges.iter().rev().take_while(|edge| edge.to >= self.definition);
        for edge in recent.filter(|edge| !node.only_copies(edge)) {
            let Some(target) = self.mark(edge.to, unit, own).filter(|it| it.is_changed) else { continue };
            let further = target.distance.filter(|_| edge.has(Edge::USE)).map(|steps| steps.saturating_add(1));
            arrival.is_reached = true;
            arrival.distance = arrival.distance.into_iter().chain(further).min();
            arrival.names_unguarded |=
                target.is_unguarded || (target.has_changed_premise && rewrites_on_condition(unit, index));
            arrival.mark.is_changed |= edge.has(Edge::MEANING) || (!node.is_current && edge.is_needed());
            if edge.has(Edge::MEANING) {
                arrival.mark.distance = arrival.mark.distance.into_iter().chain(further).min();
                in_premise |= edge.has(Edge::PREMISE);
            }
            in_conclusion |= edge.has(Edge::CONCLUSION);
        }
        let states = item.proof.is_some()
            || matches!(item.command.kind, Kind::Lemma | Kind::Axiom | Kind::Hint)
            || item.command.keyword == "Instance";
        let can_capture = if in_conclusion { self.is_value && arrival.mark.distance.is_some() } else { in_premise };
        arrival.mark.has_changed_premise = in_premise;
        arrival.mark.is_unguarded = states && can_capture;
        arrival
    }

    /// Takes the proofs of files that cannot be loaded out of the count.
    pub fn exclude(&mut self, is_blocked: impl Fn(usize) -> bool) {
        self.targets.retain(|target| !is_blocked(target.item.file()));
        self.unproved.extend(self.lemmas.extract_if(.., |lemma| is_blocked(lemma.file())));
    }

    fn record(&mut self, unit: &Unit, target: Target) {
        let index = target.item.item();
        if target.distance.is_some() && unit.item(index).is_lemma() {
            if unit.is_unproved(index) { &mut self.unproved } else { &mut self.lemmas }.push(target.item);
        }
        // Defining a notation or a tactic checks nothing but its names.
        let can_lose_a_name = self.has_constructors && unit.nodes[index].edge_to(self.definition).is_some();
        if can_lose_a_name || !matches!(unit.item(index).command.kind, Kind::Notation | Kind::Tactic) {
            self.targets.push(target);
        }
    }
}

impl Arrival {
    fn add_inferred(&mut self, unit: &Unit, index: usize) {
        let (item, node) = (unit.item(index), &unit.nodes[index]);
        let defines = matches!(item.command.kind, Kind::Definition | Kind::Type | Kind::Lemma);
        self.is_reached = true;
        self.mark.is_changed |= (elaborates(item) && !node.is_current)
            || (has_unknown_terms(unit, index) && defines)
            || node.erasure == Erasure::InMeaning;
    }

    fn add_unnamed(&mut self, unit: &Unit, index: usize, spread: &Spread) {
        let item = unit.item(index);
        if index < spread.let_end && elaborates(item) {
            (self.is_reached, self.mark.is_changed) = (true, true);
        }
        let sees_hypothesis = index < spread.hypothesis_end && item.proof.is_some();
        self.is_reached |= spread.everything || sees_hypothesis || item.command.kind == Kind::Load;
    }
}

/// Such a hint is tried on any goal that has one side of its equation, whether or not the other has changed.
fn rewrites_on_condition(unit: &Unit, item: usize) -> bool {
    let text = &unit.document.statement(item).text;
    unit.item(item).command.kind == Kind::Hint && ["Rewrite", "using"].iter().all(|word| text.contains_str(word))
}

/// Whether the definition reads like a plain value, which a mutant can turn into another known one.
fn is_value(unit: &Unit, item: usize) -> bool {
    let command = &unit.item(item).command;
    let rest = &unit.document.statement(item).text[command.names.first().map_or(0, |name| name.span.end)..];
    let is_function = words(rest).any(|word| ["->", "→", "fun", "λ", "forall", "∀"].contains(&word.as_str()));
    command.keyword == "Definition"
        && words(rest).next().is_some_and(|word| word.text.starts_with(b":"))
        && !is_function
}
