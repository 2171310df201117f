//! Which items can behave differently once a definition is mutated.

use std::collections::BTreeMap;

use super::unit::{Edge, elaborates};
use super::{Health, ItemRef, Unit};
use crate::syntax::Kind;

#[derive(Debug)]
pub struct Impact {
    /// What has to pass before a mutant is live, in order. The definition itself comes first.
    pub targets: Vec<Target>,
    /// The proved lemmas that really depend on the definition.
    pub lemmas: Vec<ItemRef>,
    /// The lemmas that would, were they not broken or admitted.
    pub unproved: Vec<ItemRef>,
    definition: ItemRef,
    files: BTreeMap<usize, FileMarks>,
}

#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub item: ItemRef,
    /// How many definitions lie between it and the mutated one, if it really depends on that.
    pub distance: Option<u16>,
}

#[derive(Debug, Default)]
struct FileMarks {
    items: Vec<Mark>,
    spread: Spread,
}

#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    /// Its meaning may change.
    is_changed: bool,
    /// Its meaning does depend on the definition, through this many steps.
    distance: Option<u16>,
    /// Only its premises may change, so a search can newly succeed with it on an unchanged goal.
    is_unguarded: bool,
}

/// What reaches later items without an edge.
#[derive(Clone, Copy, Debug, Default)]
struct Spread {
    /// An instance, a coercion or a hint has changed.
    implicit: bool,
    everything: bool,
}

impl Impact {
    /// The impact inside the definition's own file.
    pub fn new(unit: &Unit, definition: usize) -> Self {
        let definition = ItemRef::new(unit.file, definition);
        let mut impact =
            Self { targets: Vec::new(), lemmas: Vec::new(), unproved: Vec::new(), definition, files: BTreeMap::new() };
        impact.extend(unit, &[]);
        impact
    }

    /// Adds a later file. The files that it `requires` have been added, if they can be affected.
    pub fn extend(&mut self, unit: &Unit, requires: &[usize]) {
        let inherited = requires.iter().filter_map(|file| self.files.get(file)).map(|marks| marks.spread);
        let spread = inherited.fold(Spread::default(), |all, one| Spread {
            implicit: all.implicit || one.implicit,
            everything: all.everything || one.everything,
        });
        let mut own = FileMarks { items: vec![Mark::default(); unit.nodes.len()], spread };
        let first = if unit.file == self.definition.file() { self.definition.item() } else { 0 };
        // A changed hypothesis is in the context of every proof up to here.
        let mut hypothesis_end = 0;
        for index in first..unit.nodes.len() {
            let (item, node, here) = (unit.item(index), &unit.nodes[index], ItemRef::new(unit.file, index));
            let is_root = here == self.definition;
            let mut mark = Mark { is_changed: is_root, distance: is_root.then_some(0), is_unguarded: false };
            let (mut is_reached, mut distance) = (is_root, mark.distance);
            let (mut in_premise, mut in_conclusion, mut names_unguarded) = (false, false, false);
            for edge in node.edges.iter().rev().take_while(|edge| edge.to >= self.definition) {
                let marks = if edge.to.file() == unit.file { Some(&own) } else { self.files.get(&edge.to.file()) };
                let Some(target) = marks.map(|marks| marks.items[edge.to.item()]).filter(|it| it.is_changed) else {
                    continue;
                };
                let nearer =
                    |known: Option<u16>| known.into_iter().chain(target.distance.map(|it| it.saturating_add(1))).min();
                is_reached = true;
                mark.is_changed |= edge.has(Edge::MEANING) || (!node.is_current && edge.has(Edge::STATEMENT));
                mark.distance = if edge.has(Edge::MEANING) { nearer(mark.distance) } else { mark.distance };
                distance = if edge.has(Edge::USE) { nearer(distance) } else { distance };
                in_premise |= edge.has(Edge::PREMISE) && edge.has(Edge::MEANING);
                in_conclusion |= edge.has(Edge::CONCLUSION);
                names_unguarded |= target.is_unguarded;
            }
            let kind = item.command.kind;
            if own.spread.implicit && elaborates(item) {
                is_reached |= !node.is_current || !(unit.has_terms(index) || node.is_inlined);
                let is_opaque_to_us =
                    !unit.has_terms(index) && matches!(kind, Kind::Definition | Kind::Type | Kind::Lemma);
                mark.is_changed |= !node.is_current || is_opaque_to_us;
            }
            let states = item.proof.is_some()
                || matches!(kind, Kind::Lemma | Kind::Axiom | Kind::Hint)
                || item.command.keyword == "Instance";
            mark.is_unguarded = states && in_premise && !in_conclusion;
            is_reached |=
                own.spread.everything || kind == Kind::Load || (index < hypothesis_end && item.proof.is_some());
            if unit.health(index) != Health::Rejected {
                let has_commands = item.proof.is_some_and(|proof| proof.has_commands);
                let feeds_search =
                    (item.command.implicit && mark.is_unguarded) || (kind == Kind::Hint && names_unguarded);
                own.spread.implicit |= mark.is_changed && item.command.implicit || (is_reached && has_commands);
                own.spread.everything |= feeds_search
                    || kind == Kind::Load
                    || (mark.distance.is_some()
                        && (item.command.redefines || matches!(kind, Kind::Other | Kind::ProofMark)));
                own.items[index] = mark;
            }
            if mark.distance.is_some() && kind == Kind::Variable {
                let end = item.section.and_then(|section| unit.item(section).partner);
                hypothesis_end = hypothesis_end.max(end.unwrap_or(0));
            }
            if is_reached {
                self.record(unit, Target { item: here, distance });
            }
        }

        self.files.insert(unit.file, own);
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
