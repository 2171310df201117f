//! Where an item can use an instance, a coercion or a hint that its compiled terms do not show.

use bstr::ByteSlice;

use super::Unit;
use super::discarded::drops_a_scrutinee;
use super::names::Names;
use super::unit::Edge;
use crate::syntax::{Command, Kind, ProofEnd, Sentence, Word, words};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Erasure {
    #[default]
    None,
    InProof,
    InMeaning,
}

/// As far as its own text computes.
pub(super) fn by_computing(unit: &Unit, index: usize) -> Erasure {
    let item = unit.item(index);
    let computes = |sentence: &Sentence| {
        evaluates(sentence)
            || words(&sentence.text).any(|word| matches!(word.text, b"Eval" | b"ltac" | b"ltac2"))
            || (item.command.kind == Kind::Notation && drops_a_scrutinee(sentence))
    };
    let statement = unit.document.statement(index);
    // MathComp's idiom only exposes a structure's constructor.
    let exposed =
        statement.text.split_once_str("Eval hnf in ").and_then(|(_, term)| term.trim_start_with(|c| c == '@').first());
    let is_harmless = exposed.is_some_and(|first| {
        matches!(item.command.keyword.as_str(), "Canonical" | "Coercion")
            || *first == b'['
            || first.is_ascii_uppercase()
    });
    let can_erase = matches!(
        item.command.kind,
        Kind::Definition | Kind::Type | Kind::Let | Kind::Lemma | Kind::Axiom | Kind::Notation
    );
    match unit.document.script(index).iter().any(evaluates) {
        _ if can_erase && !is_harmless && computes(statement) => Erasure::InMeaning,
        true if item.hides_proof() => Erasure::InProof,
        true => Erasure::InMeaning,
        false => Erasure::None,
    }
}

/// Through steps that leave no term, or through a tactic or a notation that evaluates.
pub(super) fn by_steps(unit: &Unit, index: usize, edges: &[Edge], names: &Names) -> Erasure {
    let (item, script) = (unit.item(index), unit.document.script(index));
    let is_given_up = item.proof_end() == Some(ProofEnd::Admitted)
        && script.iter().any(|step| Command::read(&step.text).kind != Kind::ProofMark);
    let is_run = !matches!(item.command.kind, Kind::Tactic | Kind::Notation);
    let calls = Vec::from_iter(edges.iter().filter(|edge| is_run && calls_evaluator(unit, edge, names)));
    if calls.iter().any(|edge| edge.has(Edge::MEANING)) {
        Erasure::InMeaning
    } else if is_given_up || !calls.is_empty() || item.has_checks || script.iter().any(asserts_only) {
        Erasure::InProof
    } else {
        Erasure::None
    }
}

/// Whether it is a tactic or a notation that evaluates a term for which Coq can infer instances.
pub(super) fn is_evaluator(unit: &Unit, index: usize, edges: &[Edge], names: &mut Names) -> bool {
    let by_itself = match unit.item(index).command.kind {
        Kind::Tactic => evaluates_a_constant(unit, index, names),
        Kind::Notation => evaluates(unit.document.statement(index)),
        _ => return false,
    };
    by_itself || edges.iter().any(|edge| calls_evaluator(unit, edge, names))
}

fn calls_evaluator(unit: &Unit, edge: &Edge, names: &Names) -> bool {
    names.unit(unit, edge.to.file()).nodes[edge.to.item()].is_evaluator
}

/// Most tactics evaluate only what they find in a goal, which the terms do show.
fn evaluates_a_constant(unit: &Unit, tactic: usize, names: &mut Names) -> bool {
    let all = Vec::from_iter(words(&unit.document.statement(tactic).text));
    let is_end = |word: &Word| matches!(word.text, b"in" | b";" | b"|" | b"end");
    let terms = all
        .split(|word| word.is("eval"))
        .skip(1)
        .flat_map(|rest| rest.iter().skip_while(|word| !word.is("in")).skip(1).take_while(|word| !is_end(word)));
    !names.all_named(unit, tactic, terms.cloned()).is_empty()
}

/// Without an `in` after it, `eval` is a name of the user's.
fn evaluates(sentence: &Sentence) -> bool {
    sentence.text.contains_str("eval ")
        && words(&sentence.text).skip_while(|word| !word.is("eval")).any(|word| word.is("in"))
}

fn asserts_only(step: &Sentence) -> bool {
    ["assert_fails", "assert_succeeds"].iter().any(|tactic| step.text.contains_str(tactic))
}
