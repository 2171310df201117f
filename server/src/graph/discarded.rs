//! Terms that Coq reads and then throws away, such as that of a `change`. No compiled term shows
//! which instances it inferred for them.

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

/// Whether Coq can infer it for a term. An instance of `Proper` only serves to rewrite.
pub(super) fn is_inferable(unit: &Unit, index: usize) -> bool {
    let (item, text) = (unit.item(index), &unit.document.statement(index).text);
    let is_proper =
        || words(text).skip_while(|word| word.depth > 0 || !word.is(":")).nth(1).is_some_and(|it| it.is("Proper"));
    item.command.implicit && item.command.kind != Kind::Hint && !is_proper()
}

/// If the item can throw a term away, the items that tell what Coq can infer for that.
pub(super) fn near(
    unit: &Unit,
    index: usize,
    edges: &[Edge],
    notations: &[(ItemRef, bool)],
    names: &mut Names,
) -> Option<FxHashSet<ItemRef>> {
    let own = subjects(unit, index, edges, notations, names);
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
fn subjects(
    unit: &Unit,
    index: usize,
    edges: &[Edge],
    notations: &[(ItemRef, bool)],
    names: &mut Names,
) -> Option<Vec<ItemRef>> {
    let (item, statement) = (unit.item(index), unit.document.statement(index));
    let may_discard = match item.command.kind {
        _ if has_argument_converted(unit, edges, names) => true,
        Kind::Tactic => {
            // Most tactics convert only what they find in a goal, which the terms do show.
            return Some(names.all_named(unit, index, converted_names(statement))).filter(|named| !named.is_empty());
        }
        Kind::Variable => true,
        Kind::Hint if statement.text.contains_str("Extern") => converts(statement),
        Kind::Hint => statement.text.contains(&b'('),
        _ => drops_a_scrutinee(statement) || unit.document.script(index).iter().any(converts),
    };
    may_discard.then(|| edges.iter().map(|edge| edge.to).chain(notations.iter().map(|&(it, _)| it)).collect())
}

/// Whether it is a tactic that converts a term of its caller's, or may pass that on to one that does.
pub(super) fn converts_an_argument(unit: &Unit, index: usize, edges: &[Edge], names: &Names) -> bool {
    let (command, statement) = (&unit.item(index).command, unit.document.statement(index));
    let Some(sign) = command.body_sign.filter(|_| command.kind == Kind::Tactic) else { return false };
    // The first is the name of an `Ltac`, or the second keyword of a `Tactic Notation`.
    let header = words(&statement.text[command.keyword_end..sign]).skip(1);
    let parameters = Vec::from_iter(header.filter(|word| word.kind == WordKind::Name).map(|word| word.text));
    (!parameters.is_empty() && has_argument_converted(unit, edges, names))
        || converted_names(statement).iter().any(|word| parameters.contains(&word.text))
}

fn has_argument_converted(unit: &Unit, edges: &[Edge], names: &Names) -> bool {
    edges.iter().any(|edge| names.unit(unit, edge.to.file()).nodes[edge.to.item()].converts_an_argument)
}

fn converted_names(tactic: &Sentence) -> Vec<Word<'_>> {
    let mut is_converted = false;
    let is_wanted = |word: &Word| {
        is_converted = is_conversion(word) || (is_converted && !matches!(word.text, b";" | b"|" | b"end"));
        is_converted && word.kind == WordKind::Name && !is_conversion(word)
    };
    words(&tactic.text).filter(is_wanted).collect()
}

/// SSReflect writes `change` and `fold` with the first two.
fn converts(step: &Sentence) -> bool {
    ["]/", "-/", "constr:", "type of "].iter().any(|sign| step.text.contains_str(sign))
        || words(&step.text).any(|word| is_conversion(&word))
}

fn is_conversion(word: &Word) -> bool {
    matches!(word.text, b"change" | b"change_no_check" | b"now_show" | b"fold" | b"unify" | b"constr_eq")
}

/// Coq leaves out a term that is only matched against `_`, as the first branch then shows.
pub(super) fn drops_a_scrutinee(sentence: &Sentence) -> bool {
    let all = if sentence.text.contains_str("match") { Vec::from_iter(words(&sentence.text)) } else { Vec::new() };
    all.split(|word| word.is("with")).skip(1).any(|branches| {
        let first = branches.split(|word| word.text.starts_with(b"=>")).next().unwrap_or_default();
        let is_divider = |word: &Word| word.depth == first[0].depth && (word.is(",") || word.is("|"));
        first.split(is_divider).any(|pattern| matches!(pattern, [only] if only.is("_")))
    })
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
