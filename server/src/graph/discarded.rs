//! Terms that Coq reads and then throws away, such as that of a `change`. No compiled term shows
//! which instances it inferred for them, and only one that it can unfold makes a difference.

use bstr::ByteSlice;
use rustc_hash::FxHashSet;

use super::cue::Cue;
use super::names::Names;
use super::unit::Edge;
use super::{ItemRef, Unit};
use crate::syntax::{Kind, Sentence, Word, WordKind, words};

/// Whether Coq can infer something with these cues for a term that the item throws away.
pub(super) fn can_infer(unit: &Unit, index: usize, cues: &[Cue]) -> bool {
    let Some(near) = &unit.nodes[index].near else { return false };
    let facts = unit.facts(index).filter(|_| unit.has_terms(index));
    let is_used =
        |constant| facts.is_none_or(|it| it.visible.foreign.contains(constant) || it.hidden.foreign.contains(constant));
    let is_near = |group: &Vec<ItemRef>| group.iter().any(|item| near.contains(item));
    cues.iter().any(|cue| cue.groups().all(is_near) && cue.foreign.iter().all(is_used))
}

/// Whether Coq can infer it, and then compute with it. An instance of `Proper` is only a proof.
pub(super) fn is_unfoldable(unit: &Unit, index: usize) -> bool {
    let (item, text) = (unit.item(index), &unit.document.statement(index).text);
    item.command.implicit && item.command.kind != Kind::Hint && !item.hides_proof() && !text.contains_str(": Proper ")
}

/// If the item can throw a term away, the items that tell what Coq can infer for that.
pub(super) fn near(unit: &Unit, index: usize, edges: &[Edge], names: &mut Names) -> Option<FxHashSet<ItemRef>> {
    let own = subjects(unit, index, edges, names);
    let kind = |item: ItemRef| names.unit(unit, item.file()).item(item.item()).command.kind;
    let node = |item: ItemRef| &names.unit(unit, item.file()).nodes[item.item()];
    let tactics = edges.iter().filter(|edge| kind(edge.to) == Kind::Tactic);
    let mut found = FxHashSet::from_iter(tactics.filter_map(|edge| node(edge.to).near.as_ref()).flatten().copied());
    let Some(mut pending) = own else { return (!found.is_empty()).then_some(found) };
    let blocks = std::iter::successors(unit.nodes[index].block, |&opener| unit.nodes[opener].block);
    found.extend(blocks.map(|opener| ItemRef::new(unit.file, opener)));
    let mut opened = FxHashSet::default();
    while let Some(item) = pending.pop() {
        let needs = node(item).edges.iter().filter(|edge| edge.is_needed()).map(|edge| edge.to);
        match kind(item) {
            Kind::Tactic => {}
            _ if !opened.insert(item) => {}
            Kind::Notation => pending.extend(needs),
            _ => found.extend(needs.chain([item])),
        }
    }
    Some(found)
}

/// If its own text can throw a term away, what that term can be made of.
fn subjects(unit: &Unit, index: usize, edges: &[Edge], names: &mut Names) -> Option<Vec<ItemRef>> {
    let (item, statement) = (unit.item(index), unit.document.statement(index));
    let may_discard = match item.command.kind {
        Kind::Tactic => return Some(converted_by_tactic(unit, index, names)).filter(|named| !named.is_empty()),
        Kind::Variable => true,
        Kind::Hint if statement.text.contains_str("Extern") => converts(statement),
        Kind::Hint => statement.text.contains(&b'('),
        _ => drops_a_scrutinee(statement) || unit.document.script(index).iter().any(converts),
    };
    let notations = unit.document.sentences[item.sentences.clone()].iter().flat_map(|it| names.notations(&it.text));
    let earlier = notations.filter(|&notation| notation < ItemRef::new(unit.file, index));
    may_discard.then(|| edges.iter().map(|edge| edge.to).chain(earlier).collect())
}

/// Most tactics convert only what they find in a goal, which the terms do show.
fn converted_by_tactic(unit: &Unit, tactic: usize, names: &mut Names) -> Vec<ItemRef> {
    let all = Vec::from_iter(words(&unit.document.statement(tactic).text));
    let is_end = |word: &Word| matches!(word.text, b";" | b"|" | b"end");
    let terms = all.split(is_conversion).skip(1).flat_map(|rest| rest.iter().take_while(|word| !is_end(word)));
    let named =
        terms.filter(|word| word.kind == WordKind::Name).flat_map(|word| names.named(unit, tactic, word.as_str()));
    named.filter(|&item| item < ItemRef::new(unit.file, tactic)).collect()
}

/// The last two are how SSReflect writes `change` and `fold`.
fn converts(step: &Sentence) -> bool {
    words(&step.text).any(|word| is_conversion(&word)) || step.text.contains_str("]/") || step.text.contains_str("-/")
}

fn is_conversion(word: &Word) -> bool {
    matches!(word.text, b"change" | b"fold" | b"unify" | b"constr_eq")
}

/// Coq leaves out a term that is only matched against `_`.
pub(super) fn drops_a_scrutinee(sentence: &Sentence) -> bool {
    sentence.text.contains_str("with _ =>") || sentence.text.contains_str("with | _ =>")
}

/// The terms of a hypothesis's users show what Coq inferred for it.
pub(super) fn forget_used_hypotheses(unit: &mut Unit) {
    let (mut needed, mut used) = (FxHashSet::default(), FxHashSet::default());
    let (document, facts) = (unit.document.clone(), unit.facts.clone());
    for (index, node) in unit.nodes.iter_mut().enumerate().rev() {
        let command = &document.items[index].command;
        let is_unused = !needed.contains(&ItemRef::new(unit.file, index))
            && command.names.iter().any(|name| !used.contains(name.text.as_bytes()));
        if command.kind == Kind::Variable && !is_unused {
            node.near = None;
        }
        needed.extend(node.edges.iter().filter(|edge| edge.is_needed()).map(|edge| edge.to));
        let using = node.facts.and_then(|known| facts.items[known].using.as_ref());
        used.extend(using.into_iter().flat_map(|using| words(using.as_bytes())).map(|word| word.text));
    }
}
