//! Replaces a definition's body, a field of the record that it is, or else a part of it, with a default value.

use super::Choice;
use super::sorts::{self, Hole, Sort};
use super::subterm::Subterm;
use super::survey::{LAMBDAS, Survey, label};
use crate::error::Result;
use crate::mutate::Operator;
use crate::mutate::edit::Piece;
use crate::mutate::place::{fit, text};
use crate::mutate::probe::Prober;
use crate::syntax::{Form, NodeId, level};

/// Of a record's fields, and of a body's parts, this many are looked at.
const MOST_BODIES: usize = 4;
const MOST_VARIABLES: usize = 2;

/// The plain choices, and those for a definition that has no other mutant. The latter keep the old
/// body as dead code, since the definition's type can depend on what that mentions.
pub(super) fn choices(survey: &Survey, prober: &mut Prober) -> Result<(Vec<Choice>, Vec<Choice>)> {
    replacements(whole(survey).take(MOST_BODIES), prober)
}

/// For a body whose type has no default value: its outermost parts. Other operators see to variables.
pub(super) fn for_parts(survey: &Survey, prober: &mut Prober) -> Result<Vec<Choice>> {
    let tried: Vec<NodeId> = whole(survey).map(|at| at.node()).collect();
    let is_part = |at: &Subterm| {
        let is_variable = matches!(at.form(), Form::Name) && at.head().is_empty();
        at.own_type().is_some() && !at.site.applied && !is_variable && !tried.contains(&at.node())
    };
    Ok(replacements(survey.subterms().filter(is_part).take(MOST_BODIES), prober)?.0)
}

fn replacements<'a>(
    places: impl Iterator<Item = Subterm<'a>>,
    prober: &mut Prober,
) -> Result<(Vec<Choice>, Vec<Choice>)> {
    let (mut plain, mut guarded) = (Vec::new(), Vec::new());
    for at in places {
        let write = |pieces, level| at.replace(Operator::DefaultBody, fit(pieces, level, at.site.limit));
        let guard = |condition: bool, term: &str| {
            let pieces =
                [text(&format!("if {condition} then ")), vec![Piece::Copy(at.span())], text(&format!(" else {term}"))];
            write(pieces.concat(), level::ANY)
        };
        let Some(hole) = Hole::of(&guard(true, sorts::HOLE), prober)? else { continue };
        let terms = defaults(&hole, at.survey, prober)?;
        plain.push(terms.iter().map(|it| write(text(it), if it.contains(' ') { level::ANY } else { 1 })).collect());
        guarded.push(terms.iter().filter(|it| *it != at.survey.source(at.node())).map(|it| guard(false, it)).collect());
    }
    Ok((plain, guarded))
}

fn whole<'a>(survey: &'a Survey) -> impl Iterator<Item = Subterm<'a>> {
    survey.subterms().filter(|at| at.site.parent.is_none()).flat_map(bodies)
}

/// Inside the `fun`, `fix` and record braces that a body starts with. Nothing for what Coq is left to infer.
fn bodies(at: Subterm<'_>) -> Vec<Subterm<'_>> {
    let source = at.survey.source(at.node());
    let inner: Vec<NodeId> = match at.form() {
        Form::Parentheses(inner) => vec![*inner],
        Form::Notation { operands, .. } if LAMBDAS.contains(&at.sign()) => {
            Vec::from_iter(operands.last().map(|it| it.0))
        }
        Form::Other(parts) if source.starts_with("fix ") => vec![parts[0]],
        Form::Other(fields) if source.starts_with("{|") => fields.clone(),
        _ => return Vec::from_iter((source != "_").then_some(at)),
    };
    at.survey.subterms().filter(|it| inner.contains(&it.node())).flat_map(bodies).collect()
}

/// Constants, then variables. Where a function is expected, they stand under a `fun`.
fn defaults(hole: &Hole, survey: &Survey, prober: &mut Prober) -> Result<Vec<String>> {
    let constants = match &hole.result {
        Sort::Proof | Sort::Type => return Ok(Vec::new()),
        Sort::Proposition => vec!["True".to_owned()],
        Sort::Value(printed) => constants(printed.split(' ').next().unwrap_or_default(), survey, prober)?,
    };
    let function = |value: &String| {
        let binders = hole.arguments.iter().map(|argument| if argument == value { "x " } else { "_ " });
        let result = if hole.arguments.contains(value) { "x" } else { value };
        if hole.arguments.is_empty() { value.clone() } else { format!("fun {}=> {result}", String::from_iter(binders)) }
    };
    Ok(constants.iter().chain(hole.variables.iter().take(MOST_VARIABLES)).map(function).collect())
}

fn constants(of_type: &str, survey: &Survey, prober: &mut Prober) -> Result<Vec<String>> {
    let of_type = of_type.trim_start_matches('@');
    Ok(match label(of_type) {
        "bool" => vec!["false".to_owned(), "true".to_owned()],
        number @ ("nat" | "N" | "Z" | "Q" | "R") => vec!["0".to_owned(), format!("0%{number}")],
        "positive" => vec!["1".to_owned(), "1%positive".to_owned()],
        "Qc" => vec!["0%Qc".to_owned()],
        "ordinal" => vec!["ord0".to_owned()],
        "simpl_fun" => vec!["pred0".to_owned()],
        "set_type" => vec!["set0".to_owned()],
        _ => {
            let constant = sorts::constructors(of_type, prober)?.into_iter().find(|(_, arity)| *arity == 0);
            let empty = survey.grammar.has_keyword("∅").then(|| "∅".to_owned());
            Vec::from_iter(constant.map(|(name, _)| name).or(empty))
        }
    })
}
