//! The operators that drop a part of a formula: an operand, a negation, a premise, a constructor.

use bstr::ByteSlice;

use super::Choice;
use super::subterm::Subterm;
use super::survey::{ARROWS, FORALLS};
use crate::mutate::{Edit, Operator};
use crate::syntax::{Body, NodeId, Span};

pub(super) const CONNECTIVES: [&str; 5] = ["and", "or", "andb", "orb", "implb"];
pub(super) const NEGATIONS: [&str; 2] = ["not", "negb"];
/// MathComp's `[/\ a, b & c]` and its like, each with the operand that changes nothing.
const BRACKETED: [(&str, &str); 4] = [("/\\", "True"), ("\\/", "False"), ("&&", "true"), ("||", "false")];

pub(super) fn choices(at: &Subterm) -> Vec<Choice> {
    let mut edits = dropped_operands(at);
    if let (true, &[negated]) = (NEGATIONS.contains(&at.label()) && !at.is_condition(), &at.operands()[..]) {
        edits.push(at.keep(Operator::DropNegation, negated));
    }
    edits.extend(dropped_premises(at));
    edits.into_iter().map(|edit| vec![edit]).collect()
}

/// For predicates. Without a constructor of a data type, its users would only be ill typed.
pub(super) fn dropped_constructors(text: &[u8], body: &Body) -> Vec<Choice> {
    let without = |&Span { start, end }: &Span| {
        // The next one keeps its bar, without which `c {x : A}` would start a record.
        let start = text[..start].trim_end().strip_suffix(b"|").map_or(start, <[u8]>::len);
        vec![Edit { operator: Operator::DropConstructor, span: start..end, pieces: Vec::new() }]
    };
    body.constructors.iter().filter(|constructors| constructors.len() > 1).flatten().map(without).collect()
}

fn dropped_operands(at: &Subterm) -> Vec<Edit> {
    let (operator, operands) = (Operator::DropOperand, at.operands());
    let opening = at.survey.source(at.node()).strip_prefix('[').filter(|_| at.sign().starts_with('['));
    let bracketed = BRACKETED.iter().find(|(sign, _)| opening.is_some_and(|it| it.trim_start().starts_with(sign)));
    match (bracketed, &operands[..]) {
        (Some((_, neutral)), _) => operands.iter().map(|&operand| at.put(operator, operand, neutral)).collect(),
        (None, &[_, conclusion]) if at.label() == "implb" => vec![at.keep(Operator::DropPremise, conclusion)],
        (None, &[left, right]) if CONNECTIVES.contains(&at.label()) => {
            // In a chain, each operand is dropped on its own.
            let is_link = |it| at.survey.label(it) == at.label() && at.survey.sign(at.survey.bare(it)) == at.sign();
            let single = [(left, right), (right, left)].into_iter().filter(|&(it, _)| !is_link(it));
            single.map(|(_, kept)| at.keep(operator, kept)).collect()
        }
        _ => Vec::new(),
    }
}

/// A premise that has a name, and a record's field, become `True`.
fn dropped_premises(at: &Subterm) -> Vec<Edit> {
    let (operator, operands) = (Operator::DropPremise, at.operands());
    let mut named: Vec<NodeId> = Vec::new();
    if at.survey.is_inductive && at.site.parent.is_none() {
        named.push(at.node());
    }
    if FORALLS.contains(&at.sign()) {
        named.extend(&operands[..operands.len() - 1]);
    }
    let stated = named.into_iter().filter(|&premise| at.survey.states_something(premise));
    let mut edits: Vec<Edit> = stated.map(|premise| at.put(operator, premise, "True")).collect();
    if let Some((premise, _, rest)) = at.infix().filter(|_| ARROWS.contains(&at.sign()))
        && at.survey.states_something(premise)
    {
        edits.push(Edit { operator, span: at.span().start..at.tree[rest].span.start, pieces: Vec::new() });
    }
    edits
}
