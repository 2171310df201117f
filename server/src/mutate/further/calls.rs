//! The operators on data and calls: literals, constructors, arguments and variables.

use rustc_hash::FxHashSet;

use super::counterparts::{has_stem, is_comparison};
use super::logic::{CONNECTIVES, NEGATIONS};
use super::subterm::Subterm;
use super::survey::Survey;
use super::{Choice, sorts};
use crate::error::Result;
use crate::mutate::Operator;
use crate::mutate::resolver::Resolver;
use crate::prover::Located;
use crate::syntax::{self, Form, NodeId};

/// Other operators see to these constructors, and to calls with these stems.
const PLAIN_CONSTRUCTORS: [&str; 10] = ["true", "false", "O", "S", "nil", "cons", "Some", "None", "Z0", "N0"];
const COVERED: [&str; 13] =
    ["eq", "S", "succ", "add", "plus", "sub", "minus", "mul", "mult", "min", "max", "app", "cat"];
const COMMUTATIVE: [&str; 28] = [
    "add",
    "plus",
    "mul",
    "mult",
    "min",
    "max",
    "gcd",
    "lcm",
    "coprime",
    "and",
    "or",
    "xor",
    "land",
    "lor",
    "lxor",
    "iff",
    "eq",
    "equiv",
    "not",
    "neg",
    "union",
    "intersection",
    "disjoint",
    "meet",
    "join",
    "setU",
    "setI",
    "Permutation",
];
/// These return their argument, and only keep tactics from unfolding it.
const LOCKS: [&str; 3] = ["locked", "locked_with", "nosimpl"];
/// How many variables that the body never mentions are tried, in as many places.
const MOST_UNUSED: usize = 2;

pub(super) fn choices(at: &Subterm, resolver: &mut Resolver) -> Result<Vec<Choice>> {
    let (node, operands) = (at.node(), at.operands());
    if matches!(at.form(), Form::Number) {
        let value = at.survey.source(node).parse::<u64>().ok().filter(|&value| value > 0).map(u128::from);
        let near = value.into_iter().flat_map(|value| [value + 1, value - 1]);
        return Ok(vec![near.map(|value| at.put(Operator::OffByOne, node, &value.to_string())).collect()]);
    }
    let mut choices = vec![sibling_constructors(at, resolver)?];
    match at.label() {
        "Some" if !operands.is_empty() => choices.push(vec![at.put(Operator::SomeToNone, node, "None")]),
        "cons" if at.sign().starts_with('[') => choices.extend(dropped_elements(at, &operands)),
        "cons" => {}
        // After `@`, implicit arguments cannot be told from the others.
        _ if at.text[at.span().start] == b'@' || !at.tree[node].binds.is_empty() => {}
        _ => choices.extend([call_to_argument(at, &operands), swapped_arguments(at, &operands)]),
    }
    Ok(choices)
}

/// One choice for each variable, at its first use that has any.
pub(super) fn other_variables(survey: &Survey, resolver: &mut Resolver) -> Result<Vec<Choice>> {
    let mut uses = Vec::new();
    for at in survey.subterms().filter(|at| matches!(at.form(), Form::Name) && at.text[at.span().start] != b'@') {
        let name = survey.source(at.node());
        let is_own = resolver.prober.command.names.iter().any(|own| own.text == name);
        let is_bound = at.site.scope.binds(name, false);
        let is_variable = if is_bound {
            resolver.is_variable(name)?
        } else {
            matches!(resolver.locate(name)?, Located::Inductive(_) | Located::Other)
        };
        uses.extend(kind_of_use(&at).filter(|_| is_variable && !is_own).map(|kind| (at, name, kind, is_bound)));
    }
    let (mut choices, mut replaced) = (Vec::new(), FxHashSet::default());
    for (at, name, kind, _) in &uses {
        let alike = uses.iter().filter(|(_, other, other_kind, is_bound)| {
            other != name && other_kind == kind && (!is_bound || at.site.scope.binds(other, false))
        });
        let mut tried = FxHashSet::default();
        let others = alike.map(|(_, other, ..)| *other).filter(|other| tried.insert(*other)).take(2);
        let choice: Choice = others.map(|other| at.put(Operator::OtherVariable, at.node(), other)).collect();
        if !choice.is_empty() && replaced.insert(*name) {
            choices.push(choice);
        }
    }
    // Nothing tells the type of a variable that is written only where it is bound.
    let is_unused =
        |name: &&str| name != &"_" && crate::syntax::words(survey.text).filter(|it| it.is(name)).count() == 1;
    for (at, ..) in uses.iter().filter(|(_, name, ..)| replaced.insert(*name)).take(MOST_UNUSED) {
        let mut choice = Vec::new();
        for other in
            at.site.scope.names().filter(is_unused).filter(|&it| it != resolver.prober.name()).collect::<Vec<_>>()
        {
            if choice.len() < MOST_UNUSED && resolver.is_variable(other)? {
                choice.push(at.put(Operator::OtherVariable, at.node(), other));
            }
        }
        choices.push(choice);
    }
    Ok(choices)
}

/// A variable's type. For a function that is applied, the types of its arguments and its result.
fn kind_of_use<'a>(at: &Subterm<'a>) -> Option<Vec<&'a str>> {
    let parts = match at.site.parent.filter(|_| at.site.applied) {
        Some(call) => at.tree.children(call).into_iter().skip(1).map(|(part, _)| part).chain([call]).collect(),
        None => vec![at.node()],
    };
    parts.into_iter().map(|part| Some(at.survey.type_of(part)?.text.as_str())).collect()
}

/// The next constructors that take as many arguments, or else none.
fn sibling_constructors(at: &Subterm, resolver: &mut Resolver) -> Result<Choice> {
    let (operator, label) = (Operator::SiblingConstructor, at.label());
    let is_named = at.function().is_some() && !label.is_empty() && !PLAIN_CONSTRUCTORS.contains(&label);
    let Some(own_type) = at.own_type().filter(|_| is_named) else { return Ok(Vec::new()) };
    if !matches!(resolver.locate(at.head())?, Located::Constructor(_)) {
        return Ok(Vec::new());
    }
    let mut siblings = sorts::constructors(&own_type.head, &mut resolver.prober)?;
    let Some(own) = siblings.iter().position(|(name, _)| syntax::label(name) == label) else {
        return Ok(Vec::new());
    };
    siblings.rotate_left(own);
    let (_, own_arity) = siblings.remove(0);
    let qualifier = &at.head()[..at.head().len() - label.len()];
    let with = |wanted: usize| {
        siblings.iter().filter(move |(_, arity)| *arity == wanted).map(|(name, _)| syntax::label(name)).take(2)
    };
    let alike = with(own_arity).filter_map(|name| at.relabel(operator, name));
    let constants = with(0).map(|name| at.put(operator, at.node(), &format!("{qualifier}{name}")));
    Ok(alike.chain(constants).collect())
}

/// The first and the last.
fn dropped_elements(at: &Subterm, elements: &[NodeId]) -> Vec<Choice> {
    let span = |index: usize| &at.tree[elements[index]].span;
    let dropped = match elements.len() {
        0 => Vec::new(),
        1 => vec![span(0).clone()],
        count => vec![span(0).start..span(1).start, span(count - 2).end..span(count - 1).end],
    };
    dropped.into_iter().map(|part| vec![at.change(Operator::DropElement, part, Vec::new())]).collect()
}

/// The last argument of the call's own type, since that is most often the one that it works on.
fn call_to_argument(at: &Subterm, operands: &[NodeId]) -> Choice {
    let label = at.label();
    let is_covered = has_stem(label, &COVERED) || [&CONNECTIVES[..], &NEGATIONS, &LOCKS].concat().contains(&label);
    let Some(own_type) = at.own_type().filter(|it| !is_covered && it.text != "Prop") else { return Vec::new() };
    let fits = |&&operand: &&NodeId| at.survey.type_of(operand) == Some(own_type) && !is_constant(at, operand);
    // A division and its like work on their left side.
    let found = if at.infix().is_some() { operands.iter().find(fits) } else { operands.iter().rfind(fits) };
    found.map(|&operand| at.keep_operand(Operator::CallToArgument, operand)).unwrap_or_default()
}

fn swapped_arguments(at: &Subterm, operands: &[NodeId]) -> Choice {
    if has_stem(at.label(), &COMMUTATIVE)
        || at.label().ends_with("_eq")
        || is_comparison(at)
        || at.sign().starts_with('[')
    {
        return Vec::new();
    }
    let survey = at.survey;
    let pairs = (0..operands.len()).rev().flat_map(|later| (0..later).rev().map(move |earlier| (earlier, later)));
    let alike = pairs.map(|(earlier, later)| (operands[earlier], operands[later])).filter(|&(one, other)| {
        survey.type_of(one).is_some_and(|it| it.text != "Prop" && survey.type_of(other) == Some(it))
            && survey.source(one) != survey.source(other)
            && !(is_constant(at, one) && is_constant(at, other))
    });
    alike.take(2).map(|(one, other)| at.swap(Operator::SwapArguments, one, other)).collect()
}

/// Other operators change these where they stand.
fn is_constant(at: &Subterm, operand: NodeId) -> bool {
    matches!(at.tree[at.survey.bare(operand)].form, Form::Number)
        || ["true", "false", "O", "nil", "None"].contains(&at.survey.label(operand))
}
