//! Draws each item's edges from two sources. Its text gives every name that it can need, and too
//! many. Its compiled terms give what it really used, named or not.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cue::cues;
use super::discarded;
use super::erasure::{self, Erasure};
use super::hypotheses::name_takers;
use super::modules::{add_modules, holders, with_originals};
use super::names::Names;
use super::stamp::Stamper;
use super::unit::{Edge, Edges, add};
use super::{FileFacts, ItemRef, Node, Unit, identities};
use crate::digest::Digest;
use crate::syntax::{Command, Document, Kind, Word, WordKind, words};

/// What builds have told about a file.
#[derive(Clone, Debug, Default)]
pub struct Knowledge {
    pub facts: Arc<FileFacts>,
    /// If the file or its ancestors have changed since, each item's `check` at the time.
    pub checks_then: Option<Arc<Vec<Digest>>>,
}

impl Unit {
    /// `ancestors` are in order. `environment` covers the toolchain, the flags and whatever `Load` reads.
    pub fn link(
        file: usize,
        document: Arc<Document>,
        knowledge: &Knowledge,
        ancestors: &[Arc<Unit>],
        environment: Digest,
    ) -> Self {
        let known: FxHashMap<Digest, usize> =
            knowledge.facts.items.iter().enumerate().map(|(index, facts)| (facts.identity, index)).collect();
        let node = |identity| Node { identity, facts: known.get(&identity).copied(), ..Node::default() };
        let mut unit = Self {
            file,
            nodes: identities(&document).into_iter().map(node).collect(),
            document,
            facts: knowledge.facts.clone(),
            exports: Default::default(),
            context: Default::default(),
            binders: Default::default(),
        };
        unit.exports.add_modes(&unit.document);
        let mut names = Names::new(ancestors, &unit);
        let mut stamper = Stamper::new(environment, ancestors);
        let mut block = None;
        for index in 0..unit.nodes.len() {
            (unit.nodes[index].block, unit.nodes[index].erasure) = (block, erasure::by_computing(&unit, index));
            let notations = notations(&unit, index, &names);
            let edges = edges(&unit, index, &notations, &mut names);
            // The edges take no account of these, which would make a use of each name in a script.
            unit.nodes[index].erasure = erasure::by_steps(&unit, index, &edges, &names).max(unit.nodes[index].erasure);
            unit.nodes[index].is_evaluator = erasure::is_evaluator(&unit, index, &edges, &mut names);
            unit.nodes[index].near = discarded::near(&unit, index, &edges, &notations, &mut names);
            unit.nodes[index].converts_an_argument = discarded::converts_an_argument(&unit, index, &edges, &names);
            let node = |to: ItemRef| &names.unit(&unit, to.file()).nodes[to.item()];
            let leaves_no_trace = leaves_no_trace(&unit, index)
                || (unit.item(index).command.kind == Kind::Notation
                    && edges.iter().any(|edge| node(edge.to).leaves_no_trace));
            let (meaning, check) = stamper.stamp(&unit, index, edges.iter().map(|&edge| (edge, node(edge.to).meaning)));
            let takers = name_takers(&unit, index, &mut names).into_iter().map(|taker| (taker, false)).collect();
            let aids = [notations, modules(&unit, index, &names), takers].concat();
            let facts = unit.nodes[index].facts;
            let is_current = facts.is_some_and(|then| {
                knowledge.checks_then.as_ref().is_none_or(|checks| checks.get(then) == Some(&check))
            });
            let known = std::mem::take(&mut unit.nodes[index]);
            unit.nodes[index] = Node { meaning, check, is_current, edges, aids, leaves_no_trace, ..known };
            unit.nodes[index].cues = cues(&unit, index, &mut names).into();
            block = match (unit.item(index).command.kind, unit.item(index).partner) {
                (Kind::Section | Kind::Module, _) => Some(index),
                (Kind::End, Some(opener)) => unit.nodes[opener].block,
                _ => block,
            };
            let constants = facts.map_or_default(|facts| &knowledge.facts.items[facts].constants[..]);
            unit.exports.add(&unit.document, index, constants);
        }
        unit.context = stamper.finish();
        mark_inlined(&mut unit);
        discarded::forget_used_hypotheses(&mut unit);
        unit
    }

    /// The earlier items that these texts can name, were they to stand at item `at`.
    pub fn named_by(&self, texts: &[Vec<u8>], at: usize, ancestors: &[Arc<Unit>]) -> Vec<ItemRef> {
        let mut names = Names::new(ancestors, self);
        let mut found: Vec<ItemRef> = texts.iter().flat_map(|text| names.notations(text)).collect();
        let all = texts.iter().flat_map(|text| words(text)).filter(|word| word.kind == WordKind::Name);
        for name in all.map(|word| word.as_str()).collect::<BTreeSet<_>>() {
            found.extend(names.named(self, at, name));
        }
        found.retain(|&item| item < ItemRef::new(self.file, at));
        found
    }
}

fn mark_inlined(unit: &mut Unit) {
    for index in (0..unit.nodes.len()).rev() {
        let is_known = unit.has_terms(index) || unit.nodes[index].is_inlined;
        let used = unit.nodes[index].edges.iter().map(|edge| edge.to).filter(|to| is_known && to.file() == unit.file);
        let lets: Vec<usize> =
            used.map(ItemRef::item).filter(|&item| unit.item(item).command.kind == Kind::Let).collect();
        lets.into_iter().for_each(|item| unit.nodes[item].is_inlined = true);
    }
}

/// The earlier notations that the item may use, each with whether its statement may.
fn notations(unit: &Unit, index: usize, names: &Names) -> Vec<(ItemRef, bool)> {
    if unit.item(index).command.keyword == "Reserved" {
        return Vec::new();
    }
    let mut found = BTreeMap::new();
    let in_script = unit.document.script(index).iter().map(|sentence| (sentence, !unit.item(index).hides_proof()));
    for (sentence, is_visible) in in_script.chain([(unit.document.statement(index), true)]) {
        found.extend(names.notations(&sentence.text).into_iter().map(|notation| (notation, is_visible)));
    }
    found.range(..ItemRef::new(unit.file, index)).map(|(&notation, &is_visible)| (notation, is_visible)).collect()
}

/// The modules that a command such as `Import` names.
fn modules(unit: &Unit, index: usize, names: &Names) -> Vec<(ItemRef, bool)> {
    if !matches!(unit.item(index).command.kind, Kind::Setting | Kind::Query | Kind::Other) {
        return Vec::new();
    }
    let mentioned = words(&unit.document.statement(index).text).filter(|word| word.kind == WordKind::Name);
    mentioned.flat_map(|word| names.modules(unit, word.as_str())).map(|opener| (opener, true)).collect()
}

fn edges(unit: &Unit, index: usize, notations: &[(ItemRef, bool)], names: &mut Names) -> Vec<Edge> {
    let mut edges = Edges::new();
    add_mentions(unit, index, notations, names, &mut edges);
    let body = add_modules(unit, index, names, &mut edges);
    let real = Edge::STATEMENT | Edge::MEANING | Edge::USE;
    if let Some(facts) = unit.facts(index) {
        let hidden = if unit.item(index).hides_proof() { Edge::USE } else { Edge::USE | Edge::STATEMENT };
        let mut places: FxHashMap<u32, u8> = FxHashMap::default();
        for outline in &facts.outlines {
            for (references, place) in
                [(&outline.in_premises, Edge::PREMISE), (&outline.in_conclusion, Edge::CONCLUSION)]
            {
                references.iter().for_each(|&reference| *places.entry(reference).or_default() |= place);
            }
        }
        for (references, flags) in [(&facts.visible, real), (&facts.hidden, hidden)] {
            for &reference in &references.own {
                let flags = flags | places.get(&reference).copied().unwrap_or(0);
                let reference = &unit.facts.references[reference as usize];
                let owners = names.referenced(unit, index, reference);
                let targets = with_originals(unit, index, names, &reference.name, owners);
                add(&mut edges, targets.into_iter().filter(|&target| !body.passes_on(target, reference)), flags);
            }
        }
    }
    if meets_obligations(unit, index) {
        let programs = (0..index).filter(|&item| unit.item(item).command.program);
        add(&mut edges, programs.map(|item| ItemRef::new(unit.file, item)), real);
    }
    let here = ItemRef::new(unit.file, index);
    edges.range(..here).map(|(&to, &flags)| Edge::new(to, flags)).collect()
}

fn meets_obligations(unit: &Unit, index: usize) -> bool {
    let (item, text) = (unit.item(index), &unit.document.statement(index).text);
    let tried = || Command::read(text[item.command.keyword_end..].trim_ascii_start()).kind;
    item.command.kind == Kind::Obligation || (item.command.only_checks() && tried() == Kind::Obligation)
}

fn add_mentions(unit: &Unit, index: usize, notations: &[(ItemRef, bool)], names: &mut Names, edges: &mut Edges) {
    let (document, item) = (&unit.document, unit.item(index));
    // `Require Import A(x)` fails without `x`.
    let names_only_libraries = item.command.is_require() && !document.statement(index).text.contains(&b'(');
    if matches!(item.command.kind, Kind::Section | Kind::End) || names_only_libraries {
        return;
    }
    let statement: Vec<Word> = words(&document.statement(index).text).collect();
    let has_terms = unit.has_terms(index);
    let is_declaration = matches!(item.command.kind, Kind::Declaration | Kind::ModuleExpression);
    let shows_uses = has_terms && !is_declaration && unit.nodes[index].erasure != Erasure::InMeaning;
    // A transparent script can call a tactic that computes.
    let is_plain =
        shows_uses && !statement.iter().any(|word| word.is("Eval")) && (item.proof.is_none() || item.hides_proof());
    let visible = Edge::STATEMENT | if is_plain { 0 } else { Edge::MEANING } | if shows_uses { 0 } else { Edge::USE };
    let in_script = match item.hides_proof() {
        true if has_terms && unit.nodes[index].erasure == Erasure::None => 0,
        true => Edge::USE,
        false => visible,
    };

    let mut mentioned: FxHashMap<&str, u8> = FxHashMap::default();
    let conclusion = conclusion(&statement, item.command.kind);
    for word in statement.iter().filter(|word| word.kind == WordKind::Name) {
        let part = if conclusion.contains(&word.span.start) { Edge::CONCLUSION } else { Edge::PREMISE };
        let is_declared = !item.command.redefines && item.command.names.iter().any(|name| name.span == word.span);
        if word.span.end > item.command.keyword_end && !is_declared {
            *mentioned.entry(word.as_str()).or_default() |= visible | part;
        }
    }
    let script = document.script(index);
    for word in script.iter().flat_map(|sentence| words(&sentence.text)).filter(|word| word.kind == WordKind::Name) {
        *mentioned.entry(word.as_str()).or_default() |= in_script;
    }

    let mut found: Vec<(ItemRef, u8)> = Vec::new();
    for (name, flags) in mentioned {
        let named = names.named(unit, index, name);
        found.extend(with_originals(unit, index, names, name, named).into_iter().map(|target| (target, flags)));
    }
    let is_traceless = |names: &Names, to: ItemRef| names.unit(unit, to.file()).nodes[to.item()].leaves_no_trace;
    for &(notation, is_visible) in notations {
        if !is_visible {
            found.push((notation, in_script));
        } else if !is_plain || is_traceless(names, notation) {
            found.push((notation, visible));
        }
    }
    for (target, flags) in found {
        let in_meaning = if flags & Edge::STATEMENT != 0 { Edge::MEANING } else { 0 };
        let flags = match names.unit(unit, target.file()).item(target.item()).command.kind {
            Kind::Variable if has_terms => flags & !(Edge::MEANING | Edge::USE),
            Kind::Tactic if flags & Edge::MEANING != 0 => flags | Edge::USE,
            _ if is_traceless(names, target) => flags | in_meaning | Edge::USE,
            _ => flags,
        };
        add(edges, [target], flags);
        if names.unit(unit, target.file()).item(target.item()).command.kind == Kind::Tactic
            || is_traceless(names, target)
        {
            add(edges, holders(unit, names, target), flags);
        }
    }
}

/// The part of a statement that decides whether a search tries it.
fn conclusion(statement: &[Word], kind: Kind) -> std::ops::Range<usize> {
    let mut top = statement.iter().filter(|word| word.depth == 0);
    if kind == Kind::Hint {
        // One side of an equivalence becomes a premise.
        if statement.array_windows().any(|[verb, sign]| verb.is("Resolve") && (sign.is("->") || sign.is("<-"))) {
            return 0..0;
        }
        return 0..top.find(|word| word.is("=>")).map_or(usize::MAX, |arrow| arrow.span.start);
    }
    let end = top.clone().find(|word| word.is_definition_sign()).map_or(usize::MAX, |sign| sign.span.start);
    let ends_premise = |word: &&Word| word.span.start < end && [":", "->", "→", ","].contains(&word.as_str());
    top.rfind(ends_premise).map_or(0, |word| word.span.end)..usize::MAX
}

/// A `Let` is inlined when its section ends, and a tactic can compute a definition away.
fn leaves_no_trace(unit: &Unit, index: usize) -> bool {
    match unit.item(index).command.kind {
        Kind::Let => true,
        Kind::Tactic => !unit.item(index).command.notations.is_empty(),
        Kind::Notation => unit.nodes[index].erasure == Erasure::InMeaning,
        _ => false,
    }
}
