//! Which items can behave differently once a definition is mutated.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use rustc_hash::FxHashSet;

use super::cue::Cue;
use super::unit::{Edge, Erasure, elaborates};
use super::{Health, ItemRef, Unit};
use crate::syntax::{Kind, ProofEnd, words};

#[derive(Debug)]
pub struct Impact<'a> {
    /// What has to pass before a mutant is live, in order. The definition itself comes first.
    pub targets: Vec<Target>,
    /// The proved lemmas that really depend on the definition.
    pub lemmas: Vec<ItemRef>,
    /// The lemmas that would, were they not broken or admitted.
    pub unproved: Vec<ItemRef>,
    definition: ItemRef,
    is_value: bool,
    files: BTreeMap<usize, FileMarks<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub item: ItemRef,
    /// How many definitions lie between it and the mutated one, if it really depends on that.
    pub distance: Option<u16>,
}

#[derive(Debug)]
struct FileMarks<'a> {
    unit: &'a Unit,
    items: Vec<Mark>,
    spread: Spread<'a>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    /// Its meaning may change.
    is_changed: bool,
    /// Its meaning does depend on the definition, through this many steps.
    distance: Option<u16>,
    /// A search can newly succeed with it on a goal that has not changed.
    is_unguarded: bool,
}

/// How the change arrives at one item.
#[derive(Default)]
struct Reach {
    mark: Mark,
    is_reached: bool,
    /// Through its proof too, unlike that of its mark.
    distance: Option<u16>,
    names_unguarded: bool,
}

/// What reaches later items without an edge.
#[derive(Debug, Default)]
struct Spread<'a> {
    /// Those of the instances, coercions and canonical structures that have changed.
    cues: Vec<&'a Cue>,
    /// Something that only tactics use has changed.
    hints: bool,
    /// A proof that holds commands was reached.
    commands: bool,
    everything: bool,
    /// Up to this item, a changed hypothesis is in the context of every proof.
    hypothesis_end: usize,
    /// Up to this item, any term can hold the mutated `Let`, which leaves no name behind.
    let_end: usize,
}

impl<'a> Impact<'a> {
    /// The impact inside the definition's own file.
    pub fn new(unit: &'a Unit, definition: usize) -> Self {
        let definition = ItemRef::new(unit.file, definition);
        let mut impact = Self {
            targets: Vec::new(),
            lemmas: Vec::new(),
            unproved: Vec::new(),
            definition,
            is_value: is_value(unit, definition.item()),
            files: BTreeMap::new(),
        };
        impact.extend(unit, &[]);
        impact
    }

    /// Adds a later file. The files that it `requires` have been added, if they can be affected.
    pub fn extend(&mut self, unit: &'a Unit, requires: &[usize]) {
        let mut own = FileMarks { unit, items: vec![Mark::default(); unit.nodes.len()], spread: Spread::default() };
        for required in requires.iter().filter_map(|file| self.files.get(file)) {
            own.spread.cues.extend(&required.spread.cues);
            own.spread.hints |= required.spread.hints;
            own.spread.commands |= required.spread.commands;
            own.spread.everything |= required.spread.everything;
        }
        own.spread.cues.sort_unstable_by_key(|&cue| std::ptr::from_ref(cue));
        own.spread.cues.dedup_by_key(|cue| std::ptr::from_ref(*cue));
        let first = if unit.file == self.definition.file() { self.definition.item() } else { 0 };
        for index in first..unit.nodes.len() {
            let mut reach = self.by_edges(unit, index, &own);
            if self.hides_inference(unit, index, &own.spread) {
                reach.add_inferred(unit, index);
            }
            reach.add_unnamed(unit, index, &own.spread);
            if unit.health(index) != Health::Rejected {
                own.items[index] = reach.mark;
                own.spread.absorb(unit, index, &reach);
                if reach.mark.is_changed && unit.item(index).command.implicit {
                    self.add_implicit(unit, index, &mut own);
                }
            }
            if reach.is_reached {
                self.record(unit, Target { item: ItemRef::new(unit.file, index), distance: reach.distance });
            }
        }
        self.files.insert(unit.file, own);
    }

    /// For a changed item that acts without being named.
    fn add_implicit(&self, unit: &'a Unit, index: usize, own: &mut FileMarks<'a>) {
        let (command, text) = (&unit.item(index).command, &unit.document.statement(index).text);
        let is_changed = |item: &ItemRef| self.mark(*item, unit, own).is_some_and(|mark| mark.is_changed);
        // Whatever meets such a cue has an edge to something changed.
        let is_hidden = |cue: &&Cue| !cue.groups().any(|group| group.iter().all(is_changed));
        let cues: Vec<&Cue> = unit.nodes[index].cues.iter().filter(is_hidden).collect();
        let is_for_tactics = (command.kind == Kind::Hint && !text.contains_str("typeclass_instances"))
            || text.starts_with(b"Add Ring")
            || text.starts_with(b"Add Field");
        if is_for_tactics { own.spread.hints |= !cues.is_empty() } else { own.spread.cues.extend(cues) }
    }

    /// Whether the item depends on something of each of the cue's groups.
    fn meets(&self, cue: &Cue, unit: &Unit, index: usize) -> bool {
        let unit_of = |file: usize| if file == unit.file { Some(unit) } else { Some(self.files.get(&file)?.unit) };
        let depends_on = |group: &Vec<ItemRef>| {
            let (mut seen, mut pending) = (FxHashSet::default(), vec![ItemRef::new(unit.file, index)]);
            while let Some(item) = pending.pop().filter(|item| !group.contains(item)) {
                let edges = unit_of(item.file()).into_iter().flat_map(|it| &it.nodes[item.item()].edges);
                pending.extend(edges.map(|it| it.to).filter(|to| group.iter().any(|it| it <= to) && seen.insert(*to)));
            }
            group.iter().any(|it| unit_of(it.file()).is_none() || seen.contains(it))
        };
        cue.groups().all(depends_on)
    }

    /// Whether a changed instance, coercion or hint can act on the item without its terms showing that.
    fn hides_inference(&self, unit: &Unit, index: usize, spread: &Spread) -> bool {
        let (item, node) = (unit.item(index), &unit.nodes[index]);
        let is_stale = elaborates(item) && !node.is_current;
        if !is_stale && !has_unknown_terms(unit, index) && node.erasure == Erasure::None {
            return false;
        }
        let is_evaluation = item.proof.is_none() && !item.command.program && unit.has_terms(index) && {
            let text = &unit.document.statement(index).text;
            text.contains_str("Eval") && !text.contains_str("ltac")
        };
        spread.commands
            || (spread.hints && !is_evaluation)
            || spread.cues.iter().any(|cue| is_stale || self.meets(cue, unit, index))
    }

    /// `own` has the marks of `unit`, which is being added.
    fn mark(&self, item: ItemRef, unit: &Unit, own: &FileMarks) -> Option<Mark> {
        let marks = if item.file() == unit.file { own } else { self.files.get(&item.file())? };
        Some(marks.items[item.item()])
    }

    fn by_edges(&self, unit: &Unit, index: usize, own: &FileMarks) -> Reach {
        let (item, node) = (unit.item(index), &unit.nodes[index]);
        if ItemRef::new(unit.file, index) == self.definition {
            let mark = Mark { is_changed: true, distance: Some(0), is_unguarded: false };
            return Reach { mark, is_reached: true, distance: Some(0), names_unguarded: false };
        }
        let mut reach = Reach::default();
        let (mut in_premise, mut in_conclusion) = (false, false);
        for edge in node.edges.iter().rev().take_while(|edge| edge.to >= self.definition) {
            let Some(target) = self.mark(edge.to, unit, own).filter(|it| it.is_changed) else { continue };
            let further = target.distance.filter(|_| edge.has(Edge::USE)).map(|steps| steps.saturating_add(1));
            reach.is_reached = true;
            reach.distance = reach.distance.into_iter().chain(further).min();
            reach.names_unguarded |= target.is_unguarded;
            reach.mark.is_changed |= edge.has(Edge::MEANING) || (!node.is_current && edge.has(Edge::STATEMENT));
            if edge.has(Edge::MEANING) {
                reach.mark.distance = reach.mark.distance.into_iter().chain(further).min();
                in_premise |= edge.has(Edge::PREMISE);
            }
            in_conclusion |= edge.has(Edge::CONCLUSION);
        }
        let states = item.proof.is_some()
            || matches!(item.command.kind, Kind::Lemma | Kind::Axiom | Kind::Hint)
            || item.command.keyword == "Instance";
        let can_capture = if in_conclusion { self.is_value && reach.mark.distance.is_some() } else { in_premise };
        reach.mark.is_unguarded = states && can_capture;
        reach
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
        if !matches!(unit.item(index).command.kind, Kind::Notation | Kind::Tactic) {
            self.targets.push(target);
        }
    }
}

impl Reach {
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

impl Spread<'_> {
    fn absorb(&mut self, unit: &Unit, index: usize, reach: &Reach) {
        let (item, mark) = (unit.item(index), reach.mark);
        let command = &item.command;
        let has_commands = item.proof.is_some_and(|proof| proof.has_commands);
        self.commands |= reach.is_reached && has_commands;

        let feeds_search =
            (command.implicit && mark.is_unguarded) || (command.kind == Kind::Hint && reach.names_unguarded);
        let is_foreign = command.redefines || matches!(command.kind, Kind::Other | Kind::ProofMark);
        // A proof without an end that still builds holds nested proofs, and goes on in later items.
        let goes_on = item.proof_end() == Some(ProofEnd::Missing) && unit.health(index) == Health::Sound;
        self.everything |= feeds_search
            || command.kind == Kind::Load
            || (is_foreign && mark.distance.is_some())
            || (goes_on && reach.is_reached);

        let section_end = item.section.and_then(|section| unit.item(section).partner).unwrap_or(0);
        match (command.kind, mark.distance) {
            (Kind::Variable, Some(_)) => self.hypothesis_end = self.hypothesis_end.max(section_end),
            (Kind::Let, Some(0)) => self.let_end = section_end,
            _ => {}
        }
    }
}

fn has_unknown_terms(unit: &Unit, item: usize) -> bool {
    elaborates(unit.item(item)) && !unit.has_terms(item) && !unit.nodes[item].is_inlined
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
